"""Changing the plan, correcting the memory, renaming, importing."""

import json

import pytest

from redthread.editing.name_change import name_change
from redthread.store.run import Run
from redthread_core import Character, InputError, Story
from tests.support import add_to_scene, edit, scene_file
from trials import scripted


def facts(cli, folder, *options):
    return cli("ledger", folder, "--json", *options).json["facts"]


def test_a_note_replans_only_what_is_unwritten_and_unlocked(cli, written, server):
    cli("scene", "insert", written, 6, "Dunstan feeds the horse.")
    old = Run(written).book.plan
    server.received.clear()
    shown = cli("note", written, "keep Dunstan alive").out
    new = Run(written).book.plan
    changed = [n for n, (a, b) in enumerate(zip(old.scenes, new.scenes, strict=True), 1) if a != b]
    assert changed == [4, 5, 7, 8, 9, 10, 11]
    assert all(new.turns(thread) == old.turns(thread) for thread in old.story.threads)
    assert f"- {old.scenes[3].beats[0].intent}" in shown and f"+ {new.scenes[3].summary}" in shown
    assert all("Keep Dunstan alive" in call["messages"][-1]["content"] for call in server.calls)
    assert "Keep Dunstan alive" in cli("brief", written, "--scene", 6).out


def test_a_note_reaches_the_turns_that_it_overrules_and_bans_the_words_that_it_quotes(
    cli, written, server
):
    spec = Run(written).book.plan.scenes[3]
    turn = {"scene": 4, "thread": spec.transitions[0].thread, "event": "It is waived.", "name": ""}

    def script(request):
        asked = list((request.schema or {}).get("properties", ())) == ["turns"]
        return (
            json.dumps({"turns": [turn, turn | {"scene": 1}]})
            if asked
            else scripted.answer(request)
        )

    server.script, before = script, Run(written).book.plan
    cli("note", written, 'Dunstan never pays. Never use "suddenly" or "a beat".')
    plan = Run(written).book.plan
    assert plan.scenes[3].transitions[0].obligations == ("It is waived.",)
    assert plan.scenes[:3] == before.scenes[:3]
    assert plan.story.voice.banned[-2:] == ("suddenly", "a beat")


def test_written_scenes_keep_their_identity_and_the_plan_its_comments(cli, written):
    edit(written / "plan.toml", "words = 750", "words = 750 # no longer!")
    texts = [scene_file(written, n).read_text("utf-8") for n in (1, 2, 3)]
    cli("scene", "move", written, 1, 3)
    cli("scene", "insert", written, 2, "Ottilie and Quill mend the gauge.")
    cli("scene", "move", written, 10, 6)
    cli("scene", "cut", written, 11)
    assert "minor unpaid_thread" in cli("audit", written).out
    cli("write", written)
    cli("verify", written)
    assert [scene_file(written, n).read_text("utf-8") for n in (4, 1, 3)] == texts
    assert "# no longer!" in (written / "plan.toml").read_text("utf-8")
    assert "### Scene 2 (written, locked)" in cli("outline", written).out


def test_a_summary_edited_in_the_plan_reaches_the_brief(cli, example):
    edit(example / "plan.toml", Run(example).book.plan.scenes[0].summary, "A whale strands.")
    assert "A whale strands." in cli("brief", example, "--scene", 1).out


def test_a_pin_outranks_the_prose_and_a_retraction_survives_a_rename(cli, written):
    add_to_scene(written, 1, "Dunstan's eyes were blue. Dunstan had red hair.")
    cli("sync", written)
    assert "Now in conflict: scene 1" in cli("fact", "pin", written, "dunstan", "Eyes", "green").out
    hair = next(fact for fact in facts(cli, written, "--scene", 1) if fact["predicate"] == "hair")
    cli("fact", "retract", written, hair["id"])
    cli("rename", written, "Dunstan Pell", "Wystan Orr", "--yes")
    brief = cli("brief", written, "--scene", 5).out
    assert "Wystan Orr, eyes: green" in brief and "hair: red" not in brief
    assert "Dunstan" not in str(facts(cli, written))
    assert "has no fact" in cli("fact", "retract", written, hair["id"], expect=2).err


def test_an_alias_files_facts_under_one_name(cli, written):
    cli("fact", "pin", written, "the carter's boy", "hair", "red")
    cli("fact", "alias", written, "the carter's boy", "Dunstan")
    (hair,) = (f for f in facts(cli, written, "--entity", "Dunstan") if f["predicate"] == "hair")
    cli("fact", "retract", written, hair["id"])
    assert hair not in facts(cli, written)
    assert "story.toml" in cli("fact", "alias", written, "Hesper", "Dunstan", expect=2).err


CAST = Story(
    "",
    cast=(
        Character("Ana Reyes", aliases=("Ana",)),
        Character("Bo Reyes", aliases=("Bo",)),
        Character("James"),
        Character("Will"),
    ),
)


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        (
            "ana",
            "Eva",
            "Ana's banana, Anabel, ANA! Mary-Ana. Ana’s",
            "Eva's banana, Anabel, EVA! Mary-Ana. Eva’s",
        ),
        (
            "Ana",
            "Eva Lind",
            "Ana Reyes, Bo Reyes, Reyes and Ana.",
            "Eva Lind, Bo Reyes, Reyes and Eva.",
        ),
        ("Reyes", "Lind", "Ana Reyes, Bo Reyes.", "Ana Lind, Bo Lind."),
        ("Hans", "Per", "Old Hans slept.", "Old Per slept."),
        ("James", "Tom", "James' coat. 'Go, James,' he said.", "Tom's coat. 'Go, Tom,' he said."),
        ("Will", "Łucja", "“Will you go?” Will will not.", "“Will you go?” Łucja will not."),
    ],
)
def test_a_rename_takes_whole_words_and_possessives_only(old, new, before, after):
    assert name_change(CAST, old, new, before).text(before) == after


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Ana", "Bo", "already"),
        ("Anna", "Eva", "did you mean"),
        ("Ana", "\\1", "not a name"),
    ],
)
def test_a_doubtful_rename_is_refused(old, new, said):
    with pytest.raises(InputError, match=said):
        name_change(CAST, old, new)


def test_a_rename_is_previewed_and_then_reaches_everything(cli, written):
    def mentions():
        files = [written / "story.toml", written / "plan.toml", *(written / "scenes").iterdir()]
        return sum(path.read_text("utf-8").count("Ottilie") for path in files) + str(
            facts(cli, written)
        ).count("Ottilie")

    before = mentions()
    assert "scene 1," in cli("rename", written, "Ottilie", "Odile").out
    assert mentions() == before > 0
    cli("rename", written, "Ottilie", "Odile", "--yes")
    assert mentions() == 0 and not Run(written).book.commit_at(1).authored
    cli("verify", written)


@pytest.fixture
def novel(tmp_path):
    scenes = [scripted.prose(300, n, ("Berit", "Ivo")) for n in range(3)]
    scenes[0] += "\n\nIvo's eyes were green. Berit had red hair."
    scenes[2] += "\n\nIvo died that night."
    path = tmp_path / "novel.md"
    path.write_text(
        f"# Prologue\n\n{scenes[0]}\n\n# Chapter 1: Ebb\n\n{scenes[1]}\n\n* * *\n\n{scenes[2]}\n",
        "utf-8",
    )
    return path


def test_an_imported_manuscript_is_kept_whole_and_can_be_continued(cli, novel, server, tmp_path):
    run = tmp_path / "imported"
    cli("import", novel, "--out", run)
    assert server.calls == []
    assert "Imported 0 scenes" in cli("import", novel, "--out", run).out
    cli("manuscript", run, "--out", tmp_path / "out.md")
    exported = (tmp_path / "out.md").read_text("utf-8").replace("## ", "# ")
    assert exported.split()[2:] == novel.read_text("utf-8").split()
    cli("scene", "extend", run, "--words", 900)
    cli("write", run)
    book = Run(run).book
    assert (len(book.commits), book.thread_states()) == (
        6,
        {"main": book.plan.story.threads[0].states[-1]},
    )
    assert "Ivo" not in book.plan.scenes[3].cast and "Berit" in book.plan.scenes[3].cast
    assert "hair: red" in cli("brief", run, "--scene", 4).out


def test_importing_into_a_planned_book_leaves_its_story_alone(cli, novel, example):
    before = [(example / name).read_bytes() for name in ("story.toml", "plan.toml")]
    cli("import", novel, "--out", example)
    assert [(example / name).read_bytes() for name in ("story.toml", "plan.toml")] == before
    assert Run(example).book.gap() == 4
    cli("undo", example)
    assert Run(example).book.gap() == 1


def test_a_sequel_starts_from_the_cast_and_the_ledger(cli, novel, example, server, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    cli("import", novel, "--out", first)
    sequel = ("plan", "Ten years on.", "--out", second, "--words", 900, "--sequel-to")
    assert "not finished" in cli(*sequel, example, expect=2).err
    cli(*sequel, first)
    plan = Run(second).book.plan
    assert not any("Ivo" in spec.cast for spec in plan.scenes)
    assert "Berit, hair: red" in cli("brief", second, "--scene", 1).out
    (tmp_path / "ghost.md").write_text("Ivo opened the door.", "utf-8")
    cli("import", tmp_path / "ghost.md", "--out", second)
    waived = cli("check", second, "--json").json["waived"]
    assert "continuity_death" in {finding["kind"] for finding in waived}


def test_a_pin_goes_by_the_name_that_the_checks_know_or_says_that_none_does(cli, example):
    assert (
        "Ottilie Garrow, eyes: blue"
        in cli("fact", "pin", example, "Ottilie", "eye colour", "blue").out
    )
    assert "no check knows 'hat'" in cli("fact", "pin", example, "Ottilie", "hat", "felt").out


def test_writing_stops_where_the_authors_scene_needs_somebody_dead(cli, written):
    cli("scene", "insert", written, 4, "Dunstan confesses.")
    add_to_scene(written, 3, "Dunstan died that night.")
    cli("sync", written)
    said = cli("write", written, expect=1).err
    assert "Dunstan died that night." in said and Run(written).book.gap() == 4
    cli(*said.split("`")[1].split()[1:])
    cli("write", written, "--until", 4)


def test_an_outline_for_more_scenes_is_read_in_the_encoding_that_is_named(
    cli, server, example, tmp_path
):
    (outline := tmp_path / "more.txt").write_text("- Dunstan sails for Þórshöfn.\n", "cp861")
    extend = ("scene", "extend", example, "--words", 900, "--outline", outline)
    cli(*extend, "--encoding", "cp861", expect=None)
    assert "Þórshöfn" in (example / "plan.toml").read_text("utf-8")


def test_a_pinned_death_holds_from_the_last_scene_written(cli, written):
    assert "Now in conflict" not in cli("fact", "pin", written, "Dunstan", "status", "dead").out
    (death,) = Run(written).book.ledger().history("Dunstan", "status")
    assert death.scene == 3


def test_the_dead_do_not_act_in_an_authors_scene_that_only_names_them(cli, written, server):
    cli("scene", "insert", written, 4, "Ottilie brings the coat to Dunstan.")
    cli("fact", "pin", written, "Dunstan", "status", "dead")
    deed = "Dunstan opened the door. "
    server.script = lambda r: deed * (not r.schema and not r.history) + scripted.answer(r)
    cli("write", written, "--until", 4, expect=None)
    commit = Run(written).book.commit_at(4)
    assert commit is None or deed not in scene_file(written, 4).read_text("utf-8")
