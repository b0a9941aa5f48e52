import json
import re

import pytest

from redthread.checking.probes import probes, runner_with_critic
from redthread.memory.cast import infer_cast
from redthread.models.call_log import CallLog
from redthread.monitor import Monitor
from redthread.store.run import Run
from redthread_core import Reply, Text
from tests.support import drafts, edit, pipeline_for
from trials import scripted
from trials.loopback import Response, delta, events


def opening_with(lines):
    """Scripts the nth first draft to open with the nth line."""
    remaining = iter(lines)

    def script(request):
        first = "novelist" in request.system and not request.history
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
    pipeline.attempt(
        1, drafts("Ottilie entered the tide office. Ottilie learned that the clock was slow.")
    )
    pipeline.attempt(2, drafts("Ottilie entered the print shop."))
    ledger = Run(example).book.ledger()
    assert ledger.current("Ottilie", "location").object == "the print shop"
    assert ledger.as_of(1).current("Ottilie", "location").object == "the tide office"
    assert "superseded" in cli("ledger", example, "--scene", 1).out
    assert "knows: the clock was slow" in cli("ledger", example, "--knows").out
    assert "did you mean" in cli("ledger", example, "--entity", "Otilie Garrow", expect=2).err


def test_the_dead_are_written_out_of_later_scenes(cli, example, server):
    server.script = opening_with(["Hesper Noakes died in the night."])
    assert (
        "amended the plan: Hesper Noakes died in scene 1" in cli("write", example, "--until", 2).err
    )
    assert Run(example).book.plan.scenes[1].cast == ("Dunstan Pell",)
    assert "Hesper Noakes died" in cli("status", example).out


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


def test_a_failed_probe_is_skipped_in_every_verdict_at_no_further_cost(written, server):
    for _, commit in Run(written).book.committed():
        status = next(status for status in commit.verdict.checks if status.id == "obligations")
        assert status.status == "skipped" and "failed its exam" in status.reason
    assert [call.scene for call in CallLog.of_run(written).calls if call.role in ("probe", "read")][
        -1
    ] == "wrack"


@pytest.fixture
def strict_judge(server, registry):
    """Knows the obligation exam's answers, and otherwise says yes only to a scene that shouts."""
    exam = next(check for check in registry.checks if check.id == "obligations").cases
    met = [case.text for case in exam if not case.kind]

    def handler(received):
        if not (isinstance(received.body, dict) and received.body.get("logprobs")):
            return None
        prompt = received.body["messages"][-1]["content"]
        yes = "parrot" not in prompt and ("shouted" in prompt or prompt.startswith(tuple(met)))
        frame = delta("x", "length")
        frame["choices"][0]["logprobs"] = {
            "content": [{"token": "Yes" if yes else "No", "logprob": 0}]
        }
        return Response(events(frame))

    server.handler = handler


def test_an_unmet_obligation_becomes_a_debt_of_the_threads_next_scene(cli, example, strict_judge):
    assert "fulfil on unmet_obligation" in cli("write", example, "--until", 2).err
    status = cli("status", example, "--json").json
    assert status["obligations"] == {"confirmed": 0, "unmet": 2, "not judged": 0}
    assert status["threads"]["tables"] == "noticed"
    debt = "Ottilie told Quill that the printed table was wrong."
    assert status["debts"][0] == {"thread": "tables", "scene": 1, "obligation": debt}
    assert debt in cli("brief", example, "--scene", 3).out.partition("this has happened:")[2]


def test_fulfil_can_meet_an_obligation(cli, example, server, strict_judge):
    server.script = lambda r: (
        "“It is wrong,” Ottilie shouted."
        if "leaves something out" in r.prompt
        else scripted.answer(r)
    )
    cli("write", example, "--until", 1)
    status = cli("status", example, "--json").json
    assert (status["obligations"]["confirmed"], status["debts"]) == (1, [])


def test_a_model_fact_with_no_sentence_is_dropped(example, builtin):
    claims = [("occupation", "cartographer"), ("occupation", "astronaut"), ("eyes", "violet")]
    facts = [{"who": "Ottilie Garrow", "attribute": a, "value": v} for a, v in claims]
    critic = scripted.ScriptedModel(lambda request: json.dumps({"facts": facts}))
    outcome = pipeline_for(example, builtin, critic=critic).attempt(
        1, drafts("Ottilie was a cartographer.")
    )
    read = [(f.object, f.quote) for f in outcome.commit.verdict.facts if f.reader == "extraction"]
    assert read == [("cartographer", "Ottilie was a cartographer.")]


def test_a_secret_is_cut_and_never_shown_to_the_model(cli, example, server):
    edit(example / "plan.toml", "words = 750", "words = 720")
    server.script = opening_with(
        ["Quill was going blind, and had guessed the readings all autumn."]
    )
    cli("write", example, "--until", 1)
    assert "blind" not in (example / "scenes" / "0001-wrack.md").read_text("utf-8")
    assert "guessed the gauge" not in json.dumps(server.calls)


def test_the_cast_is_inferred_with_aliases_and_pronouns():
    text = (
        "Ivo Brandt took off his hat. Then Ivo sat, and he waited. Brandt lit his pipe. "
        "Mrs. Brandt came in. Rain fell, and the rain was cold. “Tea?” said Mrs. Brandt."
    )
    cast = {c.name: (c.pronoun, set(c.aliases)) for c in infer_cast([Text(text)])}
    assert cast == {"Ivo Brandt": ("he", {"Ivo", "Brandt"}), "Mrs. Brandt": ("she", set())}
