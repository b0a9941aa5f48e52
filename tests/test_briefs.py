import json

import pytest
from attrs import evolve

from redthread.memory.passages import scenes_bearing_on
from redthread.store.run import Run
from redthread.store.settings import FORMAT, Settings
from redthread.writing.briefing import show_brief
from redthread_core import (
    Beat,
    Character,
    Clue,
    Plan,
    Record,
    SceneSpec,
    Story,
    Text,
    Thread,
    Transition,
)
from redthread_core.book import Commit
from redthread_core.verdict import Verdict
from tests.support import drafts_of, edit, recording, scene_file
from trials import scripted

SECRET = "Ivo poisoned the bishop with foxglove."
FACT = "The vestry key hung behind the barometer."
CLUE = "There was green pollen on Ivo’s cuff, and he folded it under."


def long_plan(scenes):
    clue = Clue("pollen", "Ivo has green pollen on his cuff", "He had been in the herb garden.")
    thread = Thread(
        "main",
        "Who killed the bishop?",
        ("open", "asked", "out"),
        main=True,
        secret=SECRET,
        known_to=("Ivo Dahl",),
        cover="He was at the ferry all night.",
        clues=(clue,),
    )
    cast = (
        Character("Berit Aune", "a verger", "she", ("Berit",)),
        Character("Ivo Dahl", "a gardener", "he", ("Ivo",), want="To hide the foxglove"),
    )
    premise = f"Berit looks into the death of a bishop. {SECRET}"
    story = Story(premise, cast=cast, threads=(thread,), own_schedule=True)
    specs = [
        SceneSpec(
            f"s{n}",
            100,
            (n + 2) // 3,
            viewpoint="Berit Aune",
            cast=("Berit Aune", "Ivo Dahl"),
            beats=(Beat("Berit and Ivo work"),),
        )
        for n in range(1, scenes + 1)
    ]
    specs[0] = evolve(specs[0], transitions=(Transition("main", "asked"),))
    specs[2] = evolve(specs[2], plants=("pollen",))
    specs[89] = evolve(specs[89], pays=("pollen",), beats=(Beat("Berit needs the vestry key"),))
    specs[-5] = evolve(specs[-5], transitions=(Transition("main", "out"),))
    return Plan(story, tuple(specs))


def laid_down(folder, plan):
    Run.create(folder, Settings(FORMAT))
    with Run(folder).locked() as run:
        run.lay_down(plan)
    return folder


def test_scene_90_has_what_it_needs_from_scene_3_and_no_early_brief_has_the_secret(
    cli, server, tmp_path
):
    def script(request):
        planting = not request.schema and "green pollen on his cuff" in request.prompt
        early = planting and "nobody sees what it means" in request.prompt
        return f"{FACT} {CLUE}\n\n" * early + scripted.answer(request)

    server.script = script
    cli("write", laid_down(tmp_path / "run", long_plan(100)))
    briefs = [
        json.dumps(call, ensure_ascii=False)
        for call in drafts_of(server)
        if len(call["messages"]) == 2
    ]
    assert len(briefs) == 100 and FACT in briefs[89] and CLUE in briefs[89]
    assert FACT not in briefs[88] and "ferry all night" in briefs[88]
    assert min(n for n, brief in enumerate(briefs, 1) if "foxglove" in brief) == 96


def test_a_brief_is_no_larger_at_scene_700_than_at_70(tmp_path):
    run = Run(laid_down(tmp_path / "run", long_plan(710)))
    for number, spec in enumerate(run.book.plan.scenes[:699], 1000):
        text = run.journal.store(f"Berit and Ivo went home, at the end of scene {number}.")
        line = f"This is the one line that tells of scene {number}."
        record = Record((), " ".join([line] * 7), line, examined=True)
        run.book.commits[spec.id] = Commit(spec.id, 100, Verdict(text, records=(record,)))
    early, late = (show_brief(run, number) for number in (70, 700))
    assert late.estimated_tokens <= early.estimated_tokens <= early.budget
    assert all(f"scene {n}." in late.prompt for n in (1000, 1690, 1698))


def test_what_the_budget_leaves_out_is_shown(cli, written):
    assert cli("brief", written, "--scene", 4, "--json").json["left_out"] == []
    edit(written / "settings.toml", "format = 1", "format = 1\nbrief_tokens = 700")
    brief = cli("brief", written, "--scene", 4, "--json").json
    assert brief["left_out"] and not any(p["text"] in brief["prompt"] for p in brief["left_out"])
    said = cli("brief", written, "--scene", 4).err
    assert "Left out for room" in said and "Withheld until their reveals" in said


def test_a_writer_may_be_told_the_secrets(cli, tmp_path):
    run = laid_down(tmp_path / "run", long_plan(100))
    edit(run / "settings.toml", "format = 1", "format = 1\ntell_secrets = true")
    assert f"{SECRET} The reader must not learn it yet" in cli("brief", run, "--scene", 2).out


@pytest.mark.parametrize(
    ("secret", "opening", "third_beat", "first_told"),
    [
        ("Sunniva died two years ago.", "Berit writes to Sunniva.", "Berit works", 96),
        ("Sunniva has been dead all along.", "Later Berit writes to Sunniva.", "Berit works", 96),
        ("Sunniva, her sister, is really a ghost.", "Berit waits.", "Berit works", 96),
        ("Sunniva died of foxglove.", "Berit looks into Sunniva’s death.", "Berit works", 1),
        ("Sunniva died of foxglove.", "Berit waits.", "Berit finds Sunniva’s body", 3),
        ("Ivo poisoned Sunniva.", "Berit waits.", "Berit works", 1),
    ],
)
def test_a_death_that_is_the_twist_is_kept_from_the_writer(
    tmp_path, secret, opening, third_beat, first_told
):
    plan = long_plan(100)
    story = evolve(
        plan.story,
        premise=opening,
        cast=(*plan.story.cast, Character("Sunniva", "a weaver", "she", status="dead")),
        threads=(evolve(plan.story.threads[0], secret=secret),),
    )
    specs = [evolve(spec, beats=(Beat("Berit writes to Sunniva"),)) for spec in plan.scenes]
    specs[2] = evolve(specs[2], beats=(Beat(third_beat),))
    run = Run(laid_down(tmp_path / "run", Plan(story, tuple(specs))))
    for number in (1, 2, 4, 95, 97):
        brief, told = show_brief(run, number).prompt, number >= first_told
        assert ("Sunniva is dead." in brief) == ("Sunniva, who is dead" in brief) == told


def test_a_brief_looks_ahead_as_far_as_the_reveal(tmp_path):
    plan = long_plan(100)
    specs = (evolve(s, summary=f"Berit rings bell {n}.") for n, s in enumerate(plan.scenes, 1))
    run = laid_down(tmp_path / "run", Plan(plan.story, tuple(specs)))

    def ahead(number):
        brief = show_brief(Run(run), number).prompt
        return [n for n in range(number + 1, 101) if f"- Berit rings bell {n}." in brief]

    assert ahead(10) == [*range(11, 17)] and ahead(93) == [94, 95]
    edit(run / "settings.toml", "format = 1", "format = 1\ntell_secrets = true")
    assert ahead(93) == [*range(94, 100)]


@pytest.mark.parametrize("blurts", [False, True])
def test_bench_examines_a_writer_in_keeping_secrets(cli, example, server, blurts):
    def script(request):
        beats = request.prompt.partition("in this order.")[2].partition("\n")[0]
        truths = [line for line in request.prompt.splitlines() if "must not learn it" in line]
        said = [beats, *truths * blurts, scripted.answer(request)]
        return said[-1] if request.schema else "\n\n".join(said)

    server.script = script
    assert cli("bench", "--json").json["profiles"][0]["keeps_secrets"] != blurts
    cli("write", example, "--until", 1)
    assert ("must not learn it" in cli("brief", example, "--scene", 2).out) != blurts


def test_a_model_that_copies_endings_is_no_longer_shown_them(cli, example, server):
    def script(request):
        shown = request.prompt.partition("ended with these words: ")[2].partition("\n")[0]
        copies = shown and not (request.schema or request.history)
        return f"{scripted.prose(9, request.seed)} {shown}\n\n" * bool(copies) + scripted.answer(
            request
        )

    server.script = script
    cli("write", example, "--until", 1)
    assert "ended with these words" in cli("brief", example, "--scene", 2).out
    cli("write", example, "--until", 3)
    assert "ended with these words" not in cli("brief", example, "--scene", 4).out


def test_beats_are_refreshed_and_the_authors_own_are_left_alone(cli, server, examined, tmp_path):
    run, loose = tmp_path / "run", "Who left the lamp burning?"
    cli("plan", "A ferryman finds a coat.", "--out", run, "--words", 1500, "--seed", 1)
    planned, own = (beat.intent for beat in Run(run).book.plan.scenes[1].beats)
    edit(run / "plan.toml", own, "He counts the buttons")
    plan = (run / "plan.toml").read_text()

    def raising(record, scene, work):
        record["loose_ends"] = [{"quote": scene[:40].rpartition(" ")[0], "what": loose}]

    def script(request):
        if "changes" not in (request.schema or {}).get("properties", ()):
            return recording(raising)(request)
        assert loose in request.prompt and scene_file(run, 1).read_text()[-60:-1] in request.prompt
        changes = [{"beat": n, "becomes": f"He does another thing, number {n}"} for n in (1, 2)]
        added = [{"after_beat": 2, "what_happens": "He asks about the lamp"}]
        return json.dumps({"changes": changes, "added": added})

    server.script = script
    cli("write", run, "--until", 2)
    brief = drafts_of(server)[-1]["messages"][-1]["content"]
    assert "number 1. He counts the buttons. He asks about the lamp." in brief
    assert planned not in brief and (run / "plan.toml").read_text() == plan


@pytest.mark.parametrize("model", ["novelist", "novelist-70b", "novelist-3b"])
def test_a_brief_suits_the_size_of_the_model(cli, planned, tmp_path, model):
    option, led = ("--model", f"openai:{model}"), model.endswith("3b")
    plan = planned(*option)
    cli("write", tmp_path / "run", "--until", 3, *option)
    brief = cli("brief", tmp_path / "run", "--scene", 4).out
    assert ("Write in short lines of talk" in brief) == led
    assert led or all(person.name in brief for person in plan.story.cast)


def test_whole_scenes_fill_a_trusted_writers_budget(cli, example, server, examined):
    server.script = recording()
    cli("write", example, "--until", 4)
    texts = [scene_file(example, number).read_text().strip() for number in range(1, 5)]

    def shown():
        brief = show_brief(Run(example), 5)
        assert brief.estimated_tokens <= brief.budget
        return [text in brief.prompt for text in texts], brief.prompt

    assert all(shown()[0])
    edit(example / "settings.toml", "format = 1", 'format = 1\nwithout = ["tail"]')
    assert shown()[0] == [True, True, True, False] and texts[3][-60:] not in shown()[1]
    edit(example / "settings.toml", '["tail"]', "[]")
    edit(example / "settings.toml", "format = 1", "format = 1\nbrief_tokens = 4000")
    assert shown()[0][-1] and not all(shown()[0])
    edit(example / "settings.toml", "4000", "2200")
    assert not any(shown()[0]) and f"copy none of it: {texts[0][:60]}" in shown()[1]


def test_a_writer_is_shown_where_it_last_met_those_on_stage(cli, example, server):
    cli("write", example, "--until", 9)
    scene = Run(example).book.scene(10, Text(""))
    specs = [evolve(spec, cast=("Ottilie Garrow",)) for spec in scene.plan.scenes]
    for number in (1, 3, 4, 10):
        specs[number - 1] = evolve(specs[0], cast=("Ottilie Garrow", "Hesper Noakes"))
    scene = evolve(scene, planned=evolve(scene.plan, scenes=tuple(specs)))
    assert scenes_bearing_on(scene, "")[:5] == [9, 4, 3, 1, 8]
