import re

import pytest
from attrs import evolve

from redthread.models.size import is_small
from redthread.store.run import Run
from redthread.writing.briefing import preview
from tests.support import drafts_of, edit, scene_file
from trials import scripted

NAMES = ("Ottilie", "Dunstan", "Barnabas", "Hesper")
LAST_LINE = "“That will do,” somebody said at the door."


def writing(length):
    """A script whose replies have as many words as `length` makes of those asked for."""

    def script(request):
        if request.role == "repair" or request.schema or "novelist" not in request.system:
            return scripted.answer(request)
        asked = int(re.findall(r"(\d+) (?:more )?words", request.prompt)[-1])
        return scripted.prose(round(length(asked)), request.seed, NAMES)

    return script


@pytest.mark.parametrize("share", [0.6, 1.16, 1.9])
def test_a_scene_that_ends_by_itself_is_neither_cut_nor_padded(cli, example, server, share):
    text = f"{scripted.prose(round(750 * share), 1, NAMES)}\n\n{LAST_LINE}"
    server.script = lambda request: scripted.answer(request) if request.schema else text
    cli("write", example, "--until", 1)
    assert scene_file(example, 1).read_text("utf-8").strip() == text
    assert len(drafts_of(server)) == 1


@pytest.mark.parametrize(
    "length",
    [lambda n: 0.6 * n, lambda n: 1.4 * n, lambda n: min(n, 450), lambda n: 600],
    ids=["short", "long", "tiring", "deaf"],
)
def test_a_book_lands_within_a_tenth_of_its_length(cli, example, server, length):
    server.script = writing(length)
    cli("write", example)
    planned = sum(spec.words for spec in Run(example).book.plan.scenes)
    assert cli("status", example, "--json").json["words"] == pytest.approx(planned, rel=0.1)


def test_a_tiny_model_that_always_stops_short_still_brings_the_book_to_length(cli, example, server):
    plan = Run(example).book.plan
    for number, spec in enumerate(plan.scenes, 1):
        plan = plan.replacing(number, evolve(spec, beats=spec.beats[:1]))
    with (run := Run(example)).locked():
        run.lay_down(plan)
    server.script = writing(lambda asked: 130)
    cli("write", example, "--model", "openai:novelist-135m")
    planned = sum(spec.words for spec in plan.scenes)
    assert cli("status", example, "--json").json["words"] == pytest.approx(planned, rel=0.1)


@pytest.mark.parametrize("told", [False, True])
def test_a_scene_under_half_its_length_is_continued_with_what_it_lacks(cli, example, server, told):
    event = preview(Run(example), 1)[1].events[-1]
    scrambled = " ".join(reversed(event.lower().strip(".").split())).capitalize() + "."
    server.script = lambda request: (
        scripted.prose(300, request.seed, NAMES) + f" {scrambled}" * (told and not request.history)
    )
    cli("write", example, "--until", 1)
    assert (event in drafts_of(server)[1]["messages"][-1]["content"]) != told


def test_a_continuation_that_begins_by_saying_the_last_lines_again_loses_them(cli, example, server):
    said = "As the words on the page dissolved, the study around her seemed to expand and darken."
    again = "As the words on the page began to dissolve, the study around her shimmered, expanding."

    def script(request):
        text = scripted.prose(300, request.seed, NAMES)
        return f"{again} {text}" if request.history else f"{text} {said}"

    server.script = script
    cli("write", example, "--until", 1)
    scene = scene_file(example, 1).read_text("utf-8")
    assert said in scene and again not in scene and len(scene.split()) > 550


def test_the_book_is_asked_to_end_once(cli, example, server):
    cli("write", example)
    endings = [c for c in drafts_of(server) if "story to its end" in c["messages"][-1]["content"]]
    assert len(endings) == 1 and len(drafts_of(server)) == 10


def test_a_model_that_never_ends_is_stopped_and_led_to_the_books_ending(cli, example, server):
    def rambling(request):
        if request.schema:
            return scripted.answer(request)
        if request.history and "story to its end" in request.prompt:
            return LAST_LINE
        return scripted.prose(4000, request.seed, NAMES)

    server.script = rambling
    cli("write", example)
    assert scene_file(example, 10).read_text("utf-8").endswith(f"{LAST_LINE}\n")
    book = Run(example).book
    assert all(c.words < 1.5 * book.plan.scenes[n - 1].words for n, c in book.committed())


@pytest.mark.parametrize(
    ("name", "small"),
    [
        ("embedded:HuggingFaceTB/SmolLM2-360M-Instruct", True),
        ("ollama:qwen3:1.7b", True),
        ("embedded:ibm-granite/granite-3.3-2b-instruct", False),
        ("ollama:qwen3:30b-a3b", False),
        ("openai:gpt-4.1-mini", False),
    ],
)
def test_a_models_size_is_read_from_its_name(name, small):
    assert is_small(name) == small


def test_a_scene_is_not_stretched_until_its_brief_has_no_room(cli, example, server):
    edit(example / "settings.toml", "format = 1", "format = 1\ncontext = 3250")
    server.script = writing(lambda asked: 600)
    cli("write", example)
    assert not Run(example).book.gap()
