import json
import os
import re
import shutil

import pytest

from redthread.store.run import Run
from redthread_core import Finding, Kind, Scope, Severity, check
from redthread_core.attempt import Draft, Pipeline
from redthread_core.plugins import Plugin
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from trials import scripted
from trials.scripted import prose


def drafts_of(server):
    """The requests for prose that begin with a brief."""
    novelist = (c for c in server.calls if "You are a novelist" in c["messages"][0]["content"])
    return [call for call in novelist if "response_format" not in call]


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def snapshot(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.name != ".lock"}


def word_check(word, kind_id=None, scope=Scope.SENTENCE, severity=Severity.MAJOR, **options):
    """A check that objects to one word."""
    kind = Kind(kind_id or word, severity, scope, f"The word {word}.", **options)

    def objects(scene):
        for span in scene.text.find(rf"\b{word}\b"):
            yield Finding(kind.id, span, f"It says {word}.")

    objects.__name__ = f"no_{kind.id}"
    return check(kind)(objects)


def pipeline_for(folder, *plugins, writer=None, critic=None, **options):
    return Pipeline(Run(folder).book, Runner(Registry(plugins), critic), writer, **options)


def attempt(pipeline, number, drafter):
    """The scene's commit, or else the candidate that the gate refused."""
    candidate = pipeline.prepare(number, drafter)
    return pipeline.commit(number, candidate) if candidate.passes else candidate


def stranger(**declared):
    return Plugin("stranger", **{name: tuple(items) for name, items in declared.items()})


def sound_text(scene):
    names = tuple(scene.story.short_name(name) for name in scene.spec.cast)
    return prose(scene.spec.words, scene.number, names)


def drafts(before="", after=""):
    return lambda scene: Draft(f"{before}\n\n{sound_text(scene)}\n\n{after}".strip())


def scene_file(folder, number):
    return sorted((folder / "scenes").iterdir())[number - 1]


def add_to_scene(folder, number, sentence):
    path = scene_file(folder, number)
    path.write_text(f"{path.read_text('utf-8')}\n{sentence}\n", "utf-8")


def saying(sentence):
    """A script whose every scene ends with this sentence."""

    def script(request):
        drafted = request.system.startswith("You are a novelist") and not (
            request.prefill or request.schema
        )
        return scripted.answer(request) + f"\n\n{sentence}" * drafted

    return script


PREAMBLE = """
from redthread_core import *
ZEBRA = Kind("zebra", Severity.MAJOR, Scope.SENTENCE, "A zebra.")
CASES = [Case("It rained. A zebra came.", "zebra", "zebra"), Case("It rained.")]
@hookimpl
def redthread_checks():
    return [value for value in globals().values() if isinstance(value, Check)]
@hookimpl
def redthread_repairs():
    return [value for value in globals().values() if isinstance(value, Rung)]
"""
HONEST = """
@check(ZEBRA, cases=CASES)
def zebras(scene):
    for span in scene.text.find("zebra"):
        yield Finding("zebra", span, "A zebra.")
"""


def recording(change=lambda record, scene, work: None, prose=scripted.answer):
    """A script whose records find all the work done, until `change` alters them."""

    def script(request):
        if "summary" not in (request.schema or {}).get("properties", ()):
            return scripted.answer(request) if request.schema else prose(request)
        scene, _, questions = request.prompt.partition("\n\nMake the record")
        work = re.findall(r"(?m)^\d+\. (.*)", questions.partition('"breaches"')[0])
        opening = " ".join(scene.split()[:6])
        record = json.loads(scripted.answer(request))
        record |= {"summary": f"It opens: {opening}", "line": f"In a line: {opening}"}
        record["work"] = [
            {"number": number, "happens": "yes", "quote": opening}
            for number in range(1, len(work) + 1)
        ]
        change(record, scene, work)
        return json.dumps(record)

    return script


def judging(suspects, upheld="yes"):
    """A script that suspects each of some words of going against others, and then so rules."""

    def script(request):
        asked = (request.schema or {}).get("properties", {})
        if "slips" in asked:
            scene = request.prompt.rpartition("THE SCENE")[2]
            pairs = ((quote, other) for quote, other in suspects.items() if quote in scene)
            slips = [{"why": "So.", "quote": quote, "against": [other]} for quote, other in pairs]
            return json.dumps({"slips": slips})
        if "verdicts" in asked:
            verdict = {"number": 1, "reason": "Both cannot be.", "slip": upheld, "of_time": "no"}
            return json.dumps({"verdicts": [verdict]})
        return scripted.answer(request)

    return script


def installed(program):
    if not (path := shutil.which(program)) and not os.environ.get("CI"):
        pytest.skip(f"{program} is not installed")
    return path
