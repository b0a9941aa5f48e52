"""The built-in rungs, one to a module."""

from importlib import import_module

from redthread_core import Rung, hookimpl

_MODULES = (
    "deseam",
    "delete",
    "snap",
    "surgical",
    "reseam",
    "trim",
    "expand",
    "rewrite",
    "plan.restate",
    "plan.uncouple",
    "plan.respace",
)


@hookimpl
def redthread_repairs() -> list[Rung]:
    return [
        getattr(import_module(f"{__name__}.{module}"), module.rpartition(".")[2])
        for module in _MODULES
    ]
