import attrs
import pytest

from redthread.store.run import Run
from redthread_core import Finding, Skip, Text, check, gate
from redthread_core.attempt import Candidate, Draft, Observer
from redthread_core.book import Commit
from redthread_core.errors import GateError, StorageError
from tests.support import attempt, drafts, edit, pipeline_for, sound_text, stranger, word_check
from trials.scripted import ScriptedModel


def test_the_stages_run_in_order(example, builtin):
    transcript = []

    class Recorder(Observer):
        def stage(self, stage, verdict):
            transcript.append(stage)

    pipeline = pipeline_for(example, builtin, critic=ScriptedModel(), observer=Recorder())
    assert isinstance(attempt(pipeline, 1, drafts("Here is the scene:")), Commit)
    assert transcript == ["draft", "check", "repair", "read", "gate", "commit"]


def test_a_commit_moves_threads_and_files_located_facts(example, builtin):
    attempt(pipeline_for(example, builtin), 1, drafts("Ottilie entered the tide office."))
    book = Run(example).book
    assert book.thread_states() == {"tables": "noticed", "cart": "dormant"}
    fact = book.ledger().current("Ottilie", "location")
    assert fact.object == "the tide office"
    assert book.text(book.commit_at(1)).raw.startswith(fact.quote, fact.start)


def test_a_refused_scene_leaves_nothing(example, builtin):
    outcome = attempt(
        pipeline_for(example, builtin), 1, lambda _: Draft("Ottilie entered the office.")
    )
    assert isinstance(outcome, Candidate)
    book = Run(example).book
    assert book.journal.entries == []
    assert all(fact.scene == 0 for fact in book.ledger())
    assert book.thread_states()["tables"] == "dormant"


def test_scenes_are_committed_in_order(example, builtin):
    with pytest.raises(GateError, match="before scene 1"):
        attempt(pipeline_for(example, builtin), 2, drafts())


def test_an_unmet_precondition_is_refused_before_drafting(example, builtin):
    edit(example / "plan.toml", 'to = "noticed"', 'to = "noticed"\nrequires = { cart = "owing" }')
    with pytest.raises(GateError, match="needs thread cart to have reached 'owing'"):
        attempt(pipeline_for(example, builtin), 1, lambda scene: pytest.fail("it was drafted"))


def test_a_verdict_is_bound_to_its_text_ledger_and_plugins(example, builtin):
    pipeline = pipeline_for(example, builtin)
    book, registry = pipeline.book, pipeline.runner.registry
    text = Text(sound_text(book.scene(1, Text(""))))
    verdict = attrs.evolve(
        pipeline.runner.judge(book.scene(1, text)), basis=gate.basis(book, 1, registry)
    )
    with pytest.raises(GateError, match="another text"):
        gate.commit(book, 1, Text(text.raw + " "), verdict, registry)
    with pytest.raises(GateError, match="every check"):
        gate.commit(book, 1, text, attrs.evolve(verdict, checks=verdict.checks[:-1]), registry)
    more = pipeline_for(example, builtin, stranger(checks=[word_check("zebra")])).runner.registry
    with pytest.raises(GateError, match="changed since"):
        gate.commit(book, 1, text, verdict, more)
    book.record("alias", {"alias": "Otti", "entity": "Ottilie Garrow"})
    with pytest.raises(GateError, match="changed since"):
        gate.commit(book, 1, text, verdict, registry)


def test_a_check_that_gives_up_is_skipped_and_keeps_what_it_found(example, builtin):
    @check(*word_check("zebra").kinds)
    def half_done(scene):
        yield Finding("zebra", scene.text.sentences[0], "Seen before giving up.")
        raise Skip("ran out of patience")

    outcome = pipeline_for(example, builtin, stranger(checks=[half_done])).prepare(
        1, drafts(), repair=False
    )
    assert ("half_done", "skipped", "ran out of patience") in map(
        attrs.astuple, outcome.verdict.checks
    )
    assert [finding.kind for finding in outcome.verdict.blocking] == ["zebra"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:50]), "torn"),
        (lambda path: edit(path, '"words": ', '"words": 1'), "altered"),
        (lambda path: path.unlink(), "missing"),
    ],
)
def test_a_damaged_journal_is_named(written, damage, cause):
    damage(written / "journal" / "000002.json")
    with pytest.raises(StorageError, match=cause):
        Run(written).book.gap()
