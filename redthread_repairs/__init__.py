"""The built-in rungs, one to a module."""

from importlib import import_module

from redthread_core import Rung, hookimpl

_MODULES = (
    "correct",
    "conform",
    "deseam",
    "prune",
    "delete",
    "snap",
    "surgical",
    "reseam",
    "excise",
    "rework",
    "cut",
    "trim",
    "fulfil",
    "expand",
    "rewrite",
    "plan.restate",
    "plan.uncouple",
    "plan.respace",
    "plan.pay",
    "plan.relink",
    "plan.reword_rule",
    "plan.replant",
    "plan.lay_to_rest",
)


@hookimpl
def redthread_repairs() -> list[Rung]:
    return [
        getattr(import_module(f"{__name__}.{module}"), module.rpartition(".")[2])
        for module in _MODULES
    ]
