"""The built-in checks and fact readers."""

from redthread_checks import copying, debris, length, seams
from redthread_checks.plan import markers
from redthread_checks.readers import doings
from redthread_core import Check, Reader, hookimpl

_CHECK_MODULES = (debris, length, seams, copying, markers)


@hookimpl
def redthread_checks() -> list[Check]:
    declared = (value for module in _CHECK_MODULES for value in vars(module).values())
    return [value for value in declared if isinstance(value, Check)]


@hookimpl
def redthread_readers() -> list[Reader]:
    return [doings.doings]
