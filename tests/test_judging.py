"""A model reads a finished book, and judges the passages that code sets side by side."""

import json
import threading

import pytest

from redthread import Monitor
from redthread.checking.probes import runner_with_critic
from redthread.checking.reviewing import review_manuscript
from redthread.events import ScenesRead
from redthread.manuscript.reading import read_manuscript
from redthread.models.call_log import CallLog
from redthread.models.metered import MeteredModel
from redthread.store.run import Run
from tests.support import judging
from trials import scripted

LEFT, BACK = "Marcus sailed for Boston until Monday.", "On Saturday Marcus mended the tap."


@pytest.fixture(autouse=True)
def every_exam_passed(monkeypatch):
    monkeypatch.setattr("redthread.models.exams.Exams.barred", lambda self, probe: None)
    monkeypatch.setattr("redthread.models.exams.Exams.examined", lambda self, probe: True)


@pytest.fixture
def book(tmp_path):
    def write(*scenes):
        (path := tmp_path / "book.md").write_text("\n\n* * *\n\n".join(scenes))
        return path

    return write


def checked(cli, path):
    return cli("check", path, "--model", "openai:novelist", "--no-opinions", "--json", expect=None)


def test_a_slip_is_reported_with_both_passages_and_fails_nothing(cli, server, book):
    server.script = judging({"mended the tap": "sailed for Boston"})
    result = checked(cli, book(LEFT, "It rained.", BACK))
    (found,) = result.json["findings"]
    assert (found["kind"], found["quote"], result.code) == ("continuity_judged", BACK, 0)
    assert [(other["scene"], other["quote"]) for other in found["related"]] == [(1, LEFT)]
    judged = server.calls[-1]["messages"][-1]["content"]
    assert "⟦sailed for Boston⟧" in judged and "⟦mended the tap⟧" in judged
    assert "recorded 3/3" in result.err and "compared 3/3" in result.err
    cli(
        "waive",
        book(LEFT, "It rained.", BACK),
        found["id"],
        "--reason",
        "So.",
        "--model",
        "openai:novelist",
    )
    assert checked(cli, book(LEFT, "It rained.", BACK)).json["findings"] == []


@pytest.mark.parametrize(
    ("against", "upheld"), [("sailed for Boston", "no"), ("flew to Denver", "yes")]
)
def test_a_pair_that_is_dismissed_or_misquoted_is_dropped(cli, server, book, against, upheld):
    server.script = judging({"mended the tap": against}, upheld)
    assert checked(cli, book(LEFT, BACK)).json["findings"] == []


def test_a_slip_that_code_has_found_is_not_reported_twice(cli, server, book):
    server.script = judging({"brown eyes": "green eyes"})
    found = checked(cli, book("Nora Quist had green eyes.", "Nora shut her brown eyes.")).json
    assert [finding["kind"] for finding in found["findings"]] == ["continuity_appearance"]


def test_the_model_is_told_what_the_author_says_is_right(cli, server, book):
    path, server.script = book(LEFT, BACK), judging({})
    path.with_name("book.md.bible.toml").write_text(
        '[[person]]\nname = "Marcus"\nright = { trade = "pilot" }'
    )
    checked(cli, path)
    assert "Marcus, trade: pilot" in server.calls[-1]["messages"][-1]["content"]


def test_a_far_passage_is_shown_for_what_it_shares_with_the_scene(cli, server, book):
    server.script = judging({"mended the harpsichord": "burnt the harpsichord"})
    between = [
        " ".join(f"Day {n} of week {week} was wet." for n in range(200)) for week in range(6)
    ]
    path = book("They burnt the harpsichord.", *between, "Marcus mended the harpsichord.")
    kinds = [finding["kind"] for finding in checked(cli, path).json["findings"]]
    assert "continuity_judged" in kinds
    assert max(len(json.dumps(call).split()) for call in server.calls) < 5000


def test_only_what_has_changed_is_read_again(cli, server, book):
    server.script = judging({})
    checked(cli, book(LEFT, "It rained.", BACK))
    asked = len(server.calls)
    checked(cli, book(LEFT, "It rained.", BACK))
    assert len(server.calls) == asked
    checked(cli, book(LEFT, "It rained.", "Marcus came home."))
    assert len(server.calls) == asked + 2  # the last scene's record, and its comparison


def test_scenes_are_read_side_by_side_where_the_server_has_slots(registry, book):
    meeting, answer, events = threading.Barrier(3, timeout=30), judging({}), []

    def script(request):
        meeting.wait()
        return answer(request)

    model = MeteredModel(scripted.ScriptedModel(script, slots=3), CallLog(), Monitor())
    runner = runner_with_critic(registry, model, Monitor(), opinions=False)
    manuscript = read_manuscript([book(LEFT, "It rained.", BACK)])
    review = review_manuscript(manuscript, runner, Monitor(events.append))
    assert {s.status for s in review.checks if s.id in ("extraction", "contradictions")} == {"ran"}
    progress = [(event.stage, event.done) for event in events if isinstance(event, ScenesRead)]
    assert progress == [(stage, n) for stage in ("recorded", "compared") for n in (1, 2, 3)]


def test_in_our_own_books_a_judged_slip_asks_for_a_repair_and_holds_no_scene(cli, example, server):
    lines, judge = iter([LEFT, BACK]), judging({"mended the tap": "sailed for Boston"})

    def script(request):
        if "What is wrong" in request.prompt:
            return BACK  # the repair fails
        first = "novelist" in request.system and not (request.history or request.schema)
        return (f"{next(lines, '')}\n\n" if first else "") + judge(request)

    server.script = script
    assert "on continuity_judged" in cli("write", example, "--until", 2).err
    kinds = [finding.kind for finding in Run(example).book.commit_at(2).verdict.findings]
    assert "continuity_judged" in kinds


def test_a_reason_of_several_lines_keeps_its_words_apart(cli, server, book):
    answer = judging({"mended the tap": "sailed for Boston"})

    def script(request):
        return answer(request).replace('"reason": "', '"reason": "He is\\naway. ')

    server.script = script
    (found,) = checked(cli, book(LEFT, BACK)).json["findings"]
    assert found["message"].startswith("He is away.")
