import json
import re

import pytest
from hypothesis import example as also
from hypothesis import given
from hypothesis import strategies as st

from redthread.planning.asking import gist, tidy
from redthread.planning.schedule import schedule
from redthread.store.run import Run
from redthread_core import Plan, Story
from tests.support import edit
from trials import scripted
from trials.loopback import as_request

PREMISE = "A ferryman finds a stranger's coat in his boat."


def scheduled(scenes, seed=0):
    threads, specs = schedule(scenes * 850, scenes, seed)
    return Plan(Story("", threads=threads), specs)


def assert_markers_hold(plan):
    count = len(plan.scenes)
    assert any(all(t.thread != "main" for t in spec.transitions) for spec in plan.scenes)
    for thread in plan.story.threads:
        turns = plan.turns(thread)
        assert tuple(state for _, state in turns) == thread.states[1:]
        assert any(count // 3 < number <= count - count // 3 for number, _ in turns)


@given(st.integers(6, 700), st.integers(0, 99))
@also(700, 0)
def test_both_markers_hold_by_construction(scenes, seed):
    plan = scheduled(scenes, seed)
    assert_markers_hold(plan)
    assert sum(spec.words for spec in plan.scenes) == scenes * 850
    payoffs = [plan.turns(thread)[-1][0] for thread in plan.story.threads]
    assert len(set(payoffs)) == len(payoffs)


def test_every_small_schedule_audits_clean(runner):
    for scenes in range(6, 130):
        assert_markers_hold(scheduled(scenes))
        assert not runner.audit(scheduled(scenes)).blocking


def test_half_the_scenes_of_a_novel_turn_something():
    assert sum(any(t.to for t in spec.transitions) for spec in scheduled(71).scenes) >= 36


def test_a_short_work_skips_the_markers(runner):
    statuses = {status.id: status.status for status in runner.audit(scheduled(3)).checks}
    assert statuses["subplot_marker"] == statuses["midpoint_marker"] == "skipped"


def structure(folder):
    plan = Run(folder).book.plan
    scenes = [
        (s.id, s.words, s.depends, [(t.thread, t.to, dict(t.requires)) for t in s.transitions])
        for s in plan.scenes
    ]
    return scenes, [(t.id, t.states, t.reveal, t.main) for t in plan.story.threads]


def test_junk_cannot_touch_the_structure(cli, server, tmp_path):
    cli("plan", PREMISE, "--out", tmp_path / "sane", "--words", 9000, "--seed", 1)

    def meddling(request):
        answer = json.loads(scripted.answer(request))
        junk = '"]\n[[scene]]\nid = "x" \x00\x1b {{ 7*7 }} ../..'
        spoilt = {k: junk if k in ("place", "outcome", "goal") else v for k, v in answer.items()}
        return json.dumps(spoilt | {"states": ["x"], "transitions": [], "words": 5, "id": "../x"})

    server.script = meddling
    cli("plan", PREMISE, "--out", tmp_path / "junk", "--words", 9000, "--seed", 1)
    assert structure(tmp_path / "junk") == structure(tmp_path / "sane")


def test_no_plan_stands_in_for_a_model_that_cannot_answer(cli, server, tmp_path):
    command = ("plan", PREMISE, "--out", tmp_path / "run", "--words", 1500)
    server.script = lambda request: '{"a":'
    assert "planning stopped at the world" in cli(*command, expect=3).err
    assert not (tmp_path / "run" / "plan.toml").exists()
    assert len(server.calls) == 5
    assert '{\\"a\\":' in (tmp_path / "run" / "calls.jsonl").read_text()
    server.script = scripted.answer
    cli(*command)


def test_beats_name_who_speaks_and_secrets_wait(cli, server, tmp_path):
    cli("plan", PREMISE, "--out", tmp_path / "run", "--words", 6000)
    plan = Run(tmp_path / "run").book.plan
    assert all(any(beat.who and beat.to for beat in spec.beats) for spec in plan.scenes)
    main = plan.story.threads[0]
    for number in range(1, plan.reveal_scene(main) + 1):
        brief = cli("brief", tmp_path / "run", "--scene", number).out
        assert (main.secret in brief) == (number == plan.reveal_scene(main))
    assert not any(name in json.dumps(server.calls) for name in ("Ottilie", "Quill", "Nora"))


def test_the_vaguest_scene_is_planned_again(cli, server, tmp_path):
    def vague_once(request):
        answer = json.loads(scripted.answer(request))
        if "the last scene" in request.prompt and "too vague" not in request.prompt:
            answer["outcome"] = (
                "Things change and the hidden truth about the past becomes important"
            )
        return json.dumps(answer)

    server.script = vague_once
    cli("plan", PREMISE, "--out", tmp_path / "run", "--words", 1500)
    assert "hidden truth" not in (tmp_path / "run" / "plan.toml").read_text()


def test_requests_about_form_are_kept_from_the_writer():
    premise = "Gothic\nWrite a short story to this prompt: The well sings. Aim for 9,000 words."
    assert gist(premise) == "Gothic. The well sings."


def test_the_example_audits_clean(cli, example):
    assert cli("audit", example, "--json").json["findings"] == []
    assert len(Run(example).book.plan.scenes) == 10


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (
            "plan.toml",
            "words = 700",
            'words = "many"',
            "scene 2, words: expected int, found 'many'",
        ),
        (
            "plan.toml",
            "words = 700",
            "wrods = 700",
            "scene 2, wrods: unknown key; did you mean 'words'?",
        ),
        (
            "plan.toml",
            'to = "owing"',
            'to = "owign"',
            "no cart state 'owign'; did you mean 'owing'?",
        ),
        ("plan.toml", 'viewpoint = "Dunstan Pell"', 'viewpoint = "Dunston Pell"', "no character"),
        ("plan.toml", 'id = "note"', 'id = "wrack"', "used twice"),
        ("plan.toml", 'id = "note"', 'id = "../note"', "letters, digits"),
        ("story.toml", 'title = "The Tide Tables"', "title = “Tides”", "straight quotation marks"),
        ("story.toml", 'tense = "past"', 'tense = "future"', "voice, tense"),
    ],
)
def test_a_mistake_gets_its_file_place_and_cause(cli, example, file, old, new, said):
    line = (example / file).read_text("utf-8").partition(old)[0].count("\n") + 1
    edit(example / file, old, new)
    error = cli("audit", example, expect=2).err
    assert f"{file}:{line}:" in error and said in error


def test_a_beat_in_the_wrong_tense_is_asked_for_again_and_no_verb_is_forced(cli, server, tmp_path):
    slipped = []

    def slipping(request):
        answer = json.loads(scripted.answer(request))
        if "action" in answer and not slipped:
            slipped.append(request.schema["properties"]["action"]["pattern"])
            answer["action"] = answer["action"].split()[0] + " opens the cellar door."
        return json.dumps(answer)

    server.script = slipping
    cli("plan", PREMISE, "--out", tmp_path / "run", "--words", 1500)
    assert "opens the cellar" not in (tmp_path / "run" / "plan.toml").read_text()
    assert "ed" not in slipped[0].partition(")")[2]


def test_a_second_character_cannot_take_the_firsts_initial(cli, server, tmp_path):
    cli("plan", PREMISE, "--out", tmp_path / "run", "--words", 1500)
    schemas = [as_request(call).schema["properties"] for call in server.calls]
    second = [fields["name"]["pattern"] for fields in schemas if "name" in fields][1]
    assert not re.match(second, Run(tmp_path / "run").book.plan.story.cast[0].name)


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        (
            "Ana sank the boat of the rich, and in the end, she went awa",
            "Ana sank the boat of the rich",
        ),
        ("Ana read the diary, which told of love between Bo and Lady", "Ana read the diary"),
        ("Bo whispered, 'It's alive, ma'am.", "Bo whispered, 'It's alive, ma'am.'"),
    ],
)
def test_a_planned_sentence_is_never_left_half_finished(answer, kept):
    assert tidy(answer, 52) == kept
