"""Describe what redthread offers to other programs, as lines that can be compared as sets."""

import enum
import inspect
import json
from pathlib import Path

import click

import redthread_core
from redthread import testkit
from redthread.cli import redthread as main_command
from redthread_core import Finding, Kind, Scope, Severity, check, hooks
from tests.support import add_to_scene, attempt, drafts, pipeline_for, stranger
from trials import scripted

#: JSON objects whose keys come from the book or the run, and not from redthread.
KEYED_BY_DATA = ("threads", "skipped", "rungs", "requires", "answers", "sampler", "exams")


def python_lines():
    for module in (redthread_core, testkit):
        for name in module.__all__:
            yield from _object_lines(f"{module.__name__}.{name}", getattr(module, name))
    yield from (f"hook {name}" for name in vars(hooks) if name.startswith("redthread_"))


def _object_lines(path, value):
    yield path
    if inspect.isfunction(value):
        yield from _parameter_lines(path, value)
    if not inspect.isclass(value):
        return
    if issubclass(value, enum.Enum):
        yield from (f"{path}.{member.name} = {member.value}" for member in value)
    if issubclass(value, Exception):
        yield from (f"{path} is a {base.__name__}" for base in value.__mro__[1:])
    if inspect.isfunction(value.__init__) and not getattr(value, "_is_protocol", False):
        yield from _parameter_lines(path, value.__init__)
    ours = [vars(base) for base in value.__mro__ if base.__module__.startswith("redthread")]
    for name in {name for members in ours for name in members}:
        if not name.startswith("_") or name in ("__iter__", "__lt__"):
            member = inspect.getattr_static(value, name)
            yield from _object_lines(f"{path}.{name}", member if name[0] != "_" else None)


def _parameter_lines(path, function):
    required = []
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        by_keyword = parameter.kind is parameter.KEYWORD_ONLY
        yield f"{path} takes {parameter.name}" + ("" if by_keyword else f" at {place}")
        if parameter.default is parameter.empty:
            required.append(parameter.name)
        elif isinstance(parameter.default, str | int | float | tuple | None):
            yield f"{path} defaults {parameter.name} to {parameter.default!r}"
    yield f"{path} requires only ({', '.join(required)})"


def command_lines(command=main_command, path="redthread"):
    yield path
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    for place, argument in enumerate(arguments):
        yield f"{path} argument {place} takes one"
        yield from [f"{path} argument {place} takes many"] * (argument.nargs < 0)
    for option in (p for p in command.params if isinstance(p, click.Option)):
        for flag in option.opts:
            yield f"{path} {flag}" + ("" if option.is_flag else " VALUE")
            yield from [f"{path} {flag} repeats"] * option.multiple
            yield from (f"{path} {flag} {c}" for c in getattr(option.type, "choices", ()))
    needed = [p.opts[0] if p not in arguments else "ARG" for p in command.params if p.required]
    yield f"{path} requires only ({', '.join(sorted(needed))})"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_lines(command.get_command(context, name), f"{path} {name}")


def id_lines(registry):
    yield from (f"kind {kind}" for kind in registry.kinds)
    yield from (f"scheme {scheme}" for scheme in registry.providers)


def json_lines(cli, builtin):
    """Run every command that has --json in the current folder, on books with plenty to report."""
    Path("a.md").write_text(
        "Ana's eyes were blue.\n\n* * *\n\nAna's eyes were brown. Then she went to the"
    )
    for name in ("Berit", "Ivo"):
        scenes = (scripted.prose(500, (name, n), (name,)) for n in range(8))
        Path(f"{name}.md").write_text("\n\n* * *\n\n".join(scenes), "utf-8")
    cli("waive", "a.md", cli("check", "a.md", "--json", expect=1).json["findings"][0]["id"], *_WHY)
    cli("example", "run")
    cli("example", "flawed")
    plan = Path("flawed/plan.toml")
    plan.write_text(plan.read_text("utf-8").replace('to = "noticed"', ""), "utf-8")
    _commit_with_a_debt(Path("run"), builtin)
    cli("fact", "pin", "run", "Ottilie", "hair", "black")
    cli("waive", "run", cli("check", "run", "--json", expect=1).json["findings"][0]["id"], *_WHY)
    cli("sync", "run")
    add_to_scene(Path("run"), 1, "It rained.")
    cli("sample", "Berit.md", "Ivo.md", "--out", "sheet.md", "-n", 4, "--seed", 1)
    sheet = Path("sheet.md")
    sheet.write_text(sheet.read_text("utf-8").replace("Better: ", "Better: A"), "utf-8")
    cli("predict", "depends", "orphans", "None.", "--below", 1, "--out", "guess.json")
    for line in _REPORTING:
        words = line.split()
        printed = json.loads(cli(*words, "--json", expect=None).out)
        name = " ".join(words[: 1 + (words[0] == "plugins")])
        yield from (f"json {name}: {field}" for field in _fields(printed, ""))


def _commit_with_a_debt(folder, builtin):
    @check(Kind("unpaid", Severity.MINOR, Scope.SCENE, "", tags=("debt",)))
    def unpaid(scene):
        for _, event in scene.owed:
            yield Finding("unpaid", None, "Not done.", about=event)

    written = drafts("Here is the scene:", "Ottilie's hair was red.")
    attempt(pipeline_for(folder, builtin, stranger(checks=[unpaid])), 1, written)


_WHY = ("--reason", "It is meant.")
_REPORTING = (
    "check a.md",
    "check run",
    "status run",
    "ledger run",
    "outline run",
    "verify run",
    "audit flawed",
    "brief run --scene 3",
    "explain loop",
    "models --vram 8",
    "doctor",
    "bench --quick",
    "plugins list",
    "plugins verify redthread-fiction",
    "measures Berit.md --against Ivo.md",
    "depends run --prediction guess.json",
    "forecast Berit.md --out forecasts.json",
    "rate sheet.md",
    "walk run --scene 3 --model openai:novelist",
    "replicate run --out again -n 1 --until 1",
)


def _fields(value, path):
    if isinstance(value, list):
        for item in value:
            yield from _fields(item, f"{path}[]")
    for key, item in value.items() if isinstance(value, dict) else ():
        field = f"{path}.{'*' if path.rpartition('.')[2] in KEYED_BY_DATA else key}"
        yield field
        yield from _fields(item, field)
