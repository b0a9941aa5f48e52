import json
import re

import pytest

from redthread import check
from redthread.checking.probes import probes, runner_with_critic
from redthread.memory.bible.names import read_names
from redthread.monitor import Monitor
from redthread.store.run import Run
from redthread_checks.readers.discourse import discourse
from redthread_checks.readers.rules import read_by, rules
from redthread_core import Reply, Scene, Text
from tests.support import attempt, drafts, edit, pipeline_for
from trials import scripted


def opening_with(lines):
    """Scripts the nth first draft to open with the nth line."""
    remaining = iter(lines)

    def script(request):
        first = "novelist" in request.system and not (request.history or request.schema)
        return (f"{next(remaining, '')}\n\n" if first else "") + scripted.answer(request)

    return script


def test_a_planted_contradiction_is_repaired_and_never_reaches_the_ledger(cli, example, server):
    server.script = opening_with(
        [
            "Ottilie had a scar on her left cheek.",
            "",
            "The scar on Ottilie's right cheek was white.",
        ]
    )
    assert re.search("on continuity_mark: kept", cli("write", example, "--until", 3).err)
    repair = next(call for call in server.calls if "What is wrong" in json.dumps(call))["messages"][
        -1
    ]["content"]
    assert "right cheek was white" in repair and "Ottilie had a scar on her left cheek." in repair
    facts = cli("ledger", example, "--entity", "Miss Garrow", "--kind", "detail", "--json").json[
        "facts"
    ]
    assert [fact["object"] for fact in facts if fact["predicate"] == "scar"] == ["left cheek"]
    assert "The book says: Ottilie had a scar" in cli("brief", example, "--scene", 10).out


def test_a_new_state_supersedes_and_the_past_can_be_read(cli, example, builtin):
    pipeline = pipeline_for(example, builtin)
    attempt(
        pipeline,
        1,
        drafts("Ottilie entered the tide office. Ottilie learned that the clock was slow."),
    )
    attempt(pipeline, 2, drafts("Ottilie entered the print shop."))
    ledger = Run(example).book.ledger()
    assert ledger.current("Ottilie", "location").object == "the print shop"
    assert ledger.as_of(1).current("Ottilie", "location").object == "the tide office"
    assert "superseded" in cli("ledger", example, "--scene", 1).out
    assert "knows: the clock was slow" in cli("ledger", example, "--knows").out
    assert "did you mean" in cli("ledger", example, "--entity", "Otilie Garrow", expect=2).err


@pytest.mark.parametrize("verdict", ["yes", "no"])
@pytest.mark.parametrize("logprobs", [True, False])
def test_a_judge_with_one_answer_fails_every_exam(registry, verdict, logprobs):
    def stubborn(request):
        if request.logprobs:
            return Reply(verdict, logprobs=((verdict, -0.01),))
        quote = " ".join(request.prompt.split()[:3])
        return json.dumps({"answer": verdict, "quote": quote, "facts": []})

    judge = scripted.ScriptedModel(stubborn, logprobs=logprobs)
    first = runner_with_critic(registry, judge, Monitor())
    assert all("failed its exam" in first.barred(probe) for probe in probes(registry))
    calls = len(judge.requests)
    again = runner_with_critic(registry, judge, Monitor())
    assert all(again.barred(probe) for probe in probes(registry))
    assert len(judge.requests) == calls


def test_a_secret_is_cut_and_never_shown_to_the_model(cli, example, server):
    edit(example / "plan.toml", "words = 750", "words = 720")
    server.script = opening_with(
        ["Quill was going blind, and had guessed the readings all autumn."]
    )
    cli("write", example, "--until", 1)
    assert "blind" not in (example / "scenes" / "0001-wrack.md").read_text("utf-8")
    assert "guessed the gauge" not in json.dumps(server.calls)


@pytest.mark.parametrize("rule", rules(), ids=lambda rule: rule["name"])
def test_each_reading_rule_reads_its_own_example(rule):
    text = Text(rule["examples"][0]["text"])
    talk = discourse(Scene(text, cast=read_names([text]).cast))
    assert any(fact for sentence in text.sentences for fact in read_by(rule, "", sentence, talk))


def test_facts_are_read_through_italics(runner):
    text = Text("Nora Quist had *blue* eyes.")
    facts = runner.judge(Scene(text, cast=read_names([text]).cast)).facts
    assert [(fact.predicate, fact.object) for fact in facts] == [("eyes", "blue")]


def test_a_contradiction_beside_italics_is_quoted_as_it_was_typed(tmp_path):
    story = "Nora Quist had blue eyes.\n\n* * *\n\nNora's brown eyes went down the *Gazette*.\n"
    (path := tmp_path / "story.md").write_text(story)
    (finding,) = check(path).findings
    assert "brown eyes" in finding.quote
    assert finding.quote in story
