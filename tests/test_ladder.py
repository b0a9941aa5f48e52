import attrs
import pytest

from redthread.checking.cases import staged_plan
from redthread_core import Case, Edit, ProviderError, Reply, Scene, Scope, Severity, Text, rung
from redthread_core.ladder import Judged, Ladder
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from redthread_core.verdict import Authorship
from tests.support import stranger, word_check
from trials.scripted import ScriptedModel, prose


def climb(registry, raw, writer=None, words=None, author=None):
    runner = Runner(registry)
    plan = staged_plan(Case(raw, spec={"words": words})) if words else None
    scene = Scene(Text(raw), planned=plan)
    ladder = Ladder(registry, runner.judge, writer, author)
    end = ladder.climb(Judged(scene, runner.judge(scene)))
    return end.scene.text.raw, ladder.steps


def replacing(name, replacement, cost=1, **options):
    def propose(repair):
        span = repair.finding.span
        return Edit(span.start, span.end, replacement)

    propose.__name__ = name
    return rung(Scope.SENTENCE, cost, **options)(propose)


def toy(*rungs):
    return Registry([stranger(checks=[word_check("cat"), word_check("dog")], rungs=rungs)])


def test_the_cheapest_rung_goes_first():
    text, _ = climb(toy(replacing("dear", "owl", 9), replacing("cheap", "hen", 2)), "A cat sat.")
    assert text == "A hen sat."


def test_trading_one_fault_for_another_is_reverted():
    text, steps = climb(toy(replacing("swap", "dog")), "A cat sat.")
    assert (text, steps[0].reason) == ("A cat sat.", "it brought dog")


def test_each_occurrence_counts_as_progress():
    text, _ = climb(toy(replacing("swap", "hen")), "A cat sat. A cat ran. A dog slept.")
    assert text == "A hen sat. A hen ran. A hen slept."


def test_a_model_rung_that_fails_twice_is_set_aside():
    useless = replacing("useless", "cat cat", needs_model=True)
    _, steps = climb(toy(useless), "A cat sat. The cat ran. One cat slept.", ScriptedModel())
    assert [step.outcome for step in steps] == ["reverted", "reverted"]


@pytest.mark.parametrize(("then", "cut"), [("It was stale.", False), ("Rain fell.", True)])
def test_a_tic_is_not_cut_from_under_the_next_sentence(registry, then, cut):
    things = ("door", "wall", "floor", "clock", "table", "fire")
    raw = f"The baron looked at the loaf. {then}"
    earlier = " ".join(f"Then, {n} times, we looked at the {t}." for n, t in enumerate(things * 2))
    text, _ = climb(registry, f"“{earlier}”\n\n{raw}")
    assert ("loaf" not in text) == cut


def test_returning_to_an_earlier_text_is_caught():
    _, steps = climb(toy(replacing("idle", "cat")), "A cat sat.")
    assert steps[0].reason == "it returned to an earlier version"


def test_no_rung_touches_the_authors_sentences():
    author = Authorship(sentences=frozenset({"A cat sat."}))
    text, _ = climb(toy(replacing("swap", "hen")), "A cat sat. A dog ran.", author=author)
    assert text == "A cat sat. A hen ran."


@pytest.mark.parametrize(
    "reply",
    [Reply(""), Reply("[rest unchanged]"), Reply(prose(95, "other") + " And then the", "length")],
    ids=["nothing", "placeholder", "cut off"],
)
def test_a_bad_shortening_keeps_the_original(registry, reply):
    raw = prose(200)
    text, steps = climb(registry, raw, ScriptedModel(lambda request: reply), words=100)
    assert text == raw
    assert steps and all(step.outcome != "kept" for step in steps)


def test_repair_requests_name_the_fault_and_never_repeat(registry):
    model, raw = ScriptedModel(lambda request: ""), prose(200)
    climb(registry, raw, model, words=100)
    prompts = [request.prompt for request in model.requests]
    assert len(prompts) == len(set(prompts)) > 2
    assert all(raw in prompt and "against 100 planned" in prompt for prompt in prompts)


def test_a_deletion_stands_only_if_the_length_is_made_up(registry):
    body = prose(100)
    raw = f"{body}\n\n{body}"
    assert climb(registry, raw, words=210)[0] == raw
    text, steps = climb(registry, raw, ScriptedModel(), words=210)
    assert [step.rung for step in steps if step.outcome == "kept"][:2] == ["delete", "expand"]
    assert text.count(body[:80]) == 1


def test_a_failed_call_is_not_mistaken_for_a_failed_repair(registry):
    def down(request):
        raise ProviderError("the server is gone")

    with pytest.raises(ProviderError):
        climb(registry, prose(200), ScriptedModel(down), words=100)


def test_the_catch_all_counts_only_for_scene_faults(registry):
    rewrite = next(rung for rung in registry.rungs if rung.id == "rewrite")
    kind = word_check("cat").kinds[0]
    assert rewrite.takes(kind) and not rewrite.covers(kind)
    assert rewrite.covers(attrs.evolve(kind, scope=Scope.SCENE))


def test_a_reply_that_echoes_the_request_is_not_used(builtin):
    registry = Registry([builtin, stranger(checks=[word_check("cat")])])
    echo = ScriptedModel(lambda request: "A hen sat. What is wrong: nothing.")
    text, steps = climb(registry, "It rained. A cat sat. Night fell.", echo)
    assert (text, steps[0].reason) == (
        "It rained. Night fell.",
        "the model handed the request back",
    )


@pytest.mark.parametrize("severity", [Severity.MAJOR, Severity.MINOR])
def test_a_repair_never_puts_narration_into_a_speakers_mouth(builtin, severity):
    objection = word_check("softly", severity=severity, best_effort=True)
    surgical = [rung for rung in builtin.rungs if rung.id == "surgical"]
    writer = ScriptedModel(lambda request: '"As he spoke, his eyes never left her face."')
    said = 'He said softly, "It was taken in my youth."'
    text, _ = climb(Registry([stranger(checks=[objection], rungs=surgical)]), said, writer)
    assert text == said and bool(writer.requests) == severity.blocks
