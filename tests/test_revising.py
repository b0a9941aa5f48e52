from redthread.store.run import Run
from tests.plans import PREMISE, TWIST, answering, owed
from tests.support import edit

NEW_TWIST = "In truth Dr. Pike had cut the mooring rope, to hide a debt."


def blaming_the_doctor(answer, request):
    if "unmet" in answer:
        answer |= {
            "synopsis": ["The doctor did it."],
            "promises": [{"id": "p3", "text": NEW_TWIST}],
            "clues": [{"id": "main-clue1", "seen": "A scalpel.", "meaning": "It is the doctor's."}],
            "turns": [
                {"scene": n, "thread": "main", "event": "Pike owns up.", "name": "the doctor"}
                for n in (1, 6, 99)
            ],
            "scenes": [{"scene": n, "summary": "Pike frets."} for n in (1, 4, 5)],
            "unmet": "",
        }


def test_a_revision_is_previewed_paid_for_once_and_spares_what_is_written_or_locked(
    cli, planned, server, tmp_path
):
    run = tmp_path / "run"
    planned()
    cli("write", run, "--until", 3)
    edit(run / "plan.toml", 'id = "s4"', 'id = "s4"\nlocked = true')
    old, server.script = Run(run).book.plan, answering(blaming_the_doctor)
    preview = cli("revise", run, "make the doctor the culprit").out
    assert f"+ {NEW_TWIST}" in preview and "scene 1 and scene 4" in preview
    assert Run(run).book.plan == old
    server.received.clear()
    cli("revise", run, "make the doctor the culprit", "--yes")
    new = Run(run).book.plan
    assert server.calls == [] and new.scenes[:4] == old.scenes[:4]
    assert new.story.threads[0].secret == NEW_TWIST and TWIST not in new.story.premise
    assert owed(new.scenes[5])[:2] == ["Pike owns up.", NEW_TWIST]
    assert new.story.threads[0].reveal == "the doctor" and all(s.beats for s in new.scenes)
    clue, was = new.story.clues["main-clue1"], old.story.clues["main-clue1"]
    assert (clue.seen, clue.meaning) == (was.seen, "It is the doctor's.")
    assert "doctor the culprit" not in cli("brief", run, "--scene", 5).out
    cli("verify", run)
    cli("undo", run)
    assert Run(run).book.plan == old


def test_a_revised_premise_keeps_its_layout(cli, planned, server, tmp_path):
    wrapped = PREMISE.replace("mooring ", "mooring\n").replace(" Una cannot", "\n\nUna cannot")
    planned(premise=f"{wrapped} Make it 6,000 words.")
    server.script = answering(blaming_the_doctor)
    cli("revise", tmp_path / "run", "make the doctor the culprit", "--yes")
    premise = Run(tmp_path / "run").book.plan.story.premise
    assert f"storm. {NEW_TWIST} The reader" in premise
    assert "\n\nUna cannot" in premise and premise.endswith("Make it 6,000 words.")


def test_a_revision_that_changes_nothing_says_so(cli, example, server):
    server.script = answering(lambda answer, _: answer.update(unmet="It needs a new scene."))
    said = cli("revise", example, "add a wedding", "--yes").out
    assert "It needs a new scene." in said and "Nothing would change" in said
