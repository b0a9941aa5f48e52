"""Who passes an exam, how much of it is sat, and what is recorded."""

import random

import pytest
from attrs import evolve

from redthread import Monitor
from redthread.checking.probes import exams_of, probes, runner_with_critic
from redthread.models import marking
from redthread.models.marking import Mark
from redthread_checks import lexicon
from redthread_core import Reply
from tests.support import judging
from trials import scripted
from trials.loopback import Response, openai_stream

BOOK = "Ivo Brandt bowed. Ivo Brandt was clean-shaven.\n\n* * *\n\nIvo stroked his beard."


@pytest.fixture
def probe(registry):
    return next(probe for probe in probes(registry) if probe.id == "contradictions")


def judge(probe, false_claims=0, misses=0):
    """A script that knows the answers, and gets the first few of each sort wrong."""
    clean, planted = ([c for c in probe.cases if bool(c.kind) == sort] for sort in (False, True))
    suspected = {case.text: case.earlier[0] for case in (*clean[:false_claims], *planted[misses:])}
    return judging(suspected | {"stroked his beard": "was clean-shaven"})


def refusing_logprobs(received):
    return Response({"error": "no logprobs"}, 400) if "logprobs" in (received.body or ()) else None


def score(registry, probe, script):
    return exams_of(scripted.ScriptedModel(script), registry, Monitor()).sit(probe).score


def test_the_exam_on_contradictions_is_a_full_one(probe):
    planted = sum(bool(case.kind) for case in probe.cases)
    assert min(planted, len(probe.cases) - planted) >= 15
    assert (
        len({row["topic"] for row in lexicon.rows("contradictions.control")}) >= marking.FULL_EXAM
    )


@pytest.mark.parametrize(
    ("false_claims", "misses", "passes"),
    [(0, 0, True), (1, 0, True), (2, 0, False), (0, 9, True), (1, 9, True), (0, 10, False)],
)
def test_false_claims_are_judged_strictly_and_misses_as_coverage(
    registry, probe, false_claims, misses, passes
):
    result = score(registry, probe, judge(probe, false_claims, misses))
    assert (result.passed, result.false_claims) == (passes, false_claims)
    assert result.findable - result.found == misses or false_claims == 2


def test_it_stops_as_soon_as_the_result_is_settled(registry, probe):
    assert score(registry, probe, judge(probe, false_claims=99)).sat == 3
    assert score(registry, probe, judge(probe)).sat == 21 + 9


@pytest.mark.parametrize("rate", [0, 0.1, 0.2, 0.3, 0.5, 0.8, 1])
def test_a_judge_that_guesses_fails(probe, rate):
    dice, loaded = random.Random(rate), evolve(probe, cases=probe.cases)

    def guess(case):
        yes = dice.random() < rate
        return Mark(yes and bool(case.kind), yes and not case.kind)

    assert sum(marking.sit(loaded, guess).passed for _ in range(500)) <= 1


def test_a_short_exam_allows_a_reader_only_one_miss(registry):
    reader = next(probe for probe in probes(registry) if probe.id == "extraction")
    short = evolve(reader, cases=reader.cases[:6])
    assert not marking.sit(short, lambda case: Mark(min(1, len(case.expect)))).passed


def test_a_short_exam_allows_a_judge_no_miss(probe):
    short, missed = evolve(probe, cases=probe.cases[:6]), probe.cases[1]
    assert marking.sit(short, lambda case: Mark(bool(case.kind))).passed
    assert not marking.sit(short, lambda case: Mark(bool(case.kind) and case != missed)).passed


@pytest.mark.parametrize(("false_claims", "passes"), [(1, True), (2, False)])
def test_a_reader_may_miss_things_and_may_hardly_ever_claim_falsely(registry, false_claims, passes):
    reader = next(probe for probe in probes(registry) if probe.id == "extraction")
    wrong = [case for case in reader.cases if case.reject][:false_claims]
    assert len(reader.cases) >= marking.FULL_EXAM
    score = marking.sit(reader, lambda case: Mark(min(1, len(case.expect)), case in wrong))
    assert score.passed == passes


def test_a_reader_that_finds_nothing_is_soon_done(registry):
    reader = next(probe for probe in probes(registry) if probe.id == "extraction")
    score = marking.sit(reader, lambda case: Mark())
    assert not score.passed and score.sat <= score.controls / 3


@pytest.mark.parametrize(
    "reply", [Reply(""), Reply("", "refusal"), Reply("", "length", reasoning_tokens=9)]
)
def test_a_servers_fault_bars_the_probe_and_is_not_recorded(registry, probe, reply):
    model = scripted.ScriptedModel(lambda request: reply)
    assert "could not sit" in runner_with_critic(registry, model, Monitor()).barred(probe)
    model.script = judge(probe)
    assert runner_with_critic(registry, model, Monitor()).barred(probe) is None


def test_only_the_exams_that_a_job_needs_are_sat(cli, server, probe, tmp_path):
    (book := tmp_path / "book.md").write_text(BOOK)
    server.script = judge(probe)
    checked = cli("check", book, "--model", "openai:novelist", "--no-opinions", "--json")
    assert "exam: themes" not in checked.err and "exam: obligations" not in checked.err
    assert "exam: contradictions: passed" in checked.err
    assert [finding["kind"] for finding in checked.json["findings"]] == ["continuity_judged"]


def test_a_user_sees_the_results_and_has_the_model_sit_again(cli, server, probe):
    def outcomes(*arguments, **options):
        return [r["passed"] for r in cli("exams", *arguments, "--json", **options).json["results"]]

    assert "No result" in cli("exams").out
    server.handler = lambda r: openai_stream('{"answer": "no", "quote": ""}') if r.body else None
    assert outcomes("contradictions", "--sit") == outcomes() == [False]
    server.handler, server.script = refusing_logprobs, lambda request: ""
    assert outcomes("contradictions", "--sit", expect=3) == [] and outcomes() == [False]
    server.script = judge(probe)
    assert outcomes("contradictions", "--again") == outcomes("--model", "openai:novelist") == [True]
    assert outcomes("--model", "openai:other") == []
    assert "9 of 9" in cli("exams").out and "did you mean" in cli("exams", "theme", expect=2).err
