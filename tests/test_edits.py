"""Editing, rewriting, undoing, and getting past a hold."""

import io

import pytest

from redthread.store.run import Run
from tests.support import add_to_scene, edit, saying, scene_file, snapshot
from trials import scripted

BLUE, BROWN = "Dunstan’s eyes were blue.", "Dunstan’s eyes were brown."


def eyes(cli, folder):
    facts = cli("ledger", folder, "--entity", "Dunstan", "--json").json["facts"]
    return [(fact["scene"], fact["object"]) for fact in facts if fact["predicate"] == "eyes"]


def prose(folder):
    return {path.name: path.read_text("utf-8") for path in (folder / "scenes").iterdir()}


@pytest.fixture
def blue(cli, example, server):
    """Three scenes, each of which says that Dunstan's eyes are blue."""
    server.script = saying(BLUE)
    cli("write", example, "--until", 3)
    return example


def test_an_edit_is_noticed_before_anything_is_written(cli, blue, server):
    edit(scene_file(blue, 1), BLUE, BROWN)
    before, calls = snapshot(blue), len(server.calls)
    for command in (["write"], ["rewrite", "--scene", 2], ["note", "Rain."], ["undo"]):
        assert "redthread sync" in cli(command[0], blue, *command[1:], expect=2).err
    assert (snapshot(blue), len(server.calls)) == (before, calls)


def test_an_edit_made_during_a_run_stops_it_before_the_next_scene(cli, blue, server):
    def meddling(request):
        if BLUE in scene_file(blue, 1).read_text("utf-8"):
            edit(scene_file(blue, 1), BLUE, BROWN)
        return scripted.answer(request)

    server.script = meddling
    assert "has been edited" in cli("write", blue, expect=2).err
    assert Run(blue).book.gap() == 5


def test_sync_rereads_the_scene_and_lists_later_conflicts_with_both_quotes(cli, blue):
    edit(scene_file(blue, 1), BLUE, BROWN)
    said = cli("sync", blue).out
    assert "Now in conflict: scenes 2, 3" in said
    assert f"scene 3: {BLUE}\n    scene 1: {BROWN}" in said
    assert eyes(cli, blue)[0] == (1, "brown")
    assert Run(blue).book.commit_at(1).authored == (BROWN,)
    assert "eyes: brown" in cli("brief", blue, "--scene", 5).out
    add_to_scene(blue, 3, "It rained.")
    cli("sync", blue)  # a conflict that stood already does not bar an edit elsewhere
    assert "Contradictions (2)" in cli("check", blue, expect=1).out


def test_the_authors_sentences_are_waived_and_never_repaired(cli, written):
    mine = "Here is the scene you asked for, in about 800 words:"
    path = scene_file(written, 2)
    path.write_text(saved := f"{mine}\r\n\r\n{path.read_text('utf-8')}", "utf-8", newline="")
    assert "waived by authorship" in cli("sync", written).out
    assert path.read_bytes() == saved.encode()
    assert "authorship" in {w["reason"] for w in cli("check", written, "--json").json["waived"]}
    assert mine not in cli("check", written, "--diff").out.replace(f" {mine}", "")


def test_a_scene_cut_short_by_the_author_is_theirs_to_answer_for(cli, written):
    path = scene_file(written, 1)
    path.write_text("\n\n".join(path.read_text("utf-8").split("\n\n")[:5]), "utf-8")
    assert "waived by authorship: too_short" in cli("sync", written).out


def test_an_edit_that_faults_the_models_words_waits_for_a_waiver(cli, blue):
    path = scene_file(blue, 1)
    path.write_text(f"{BROWN}\n\n{path.read_text('utf-8')}", "utf-8")
    refused = cli("sync", blue, expect=1).out
    assert eyes(cli, blue)[0] == (1, "blue") and BROWN in path.read_text("utf-8")
    cli("waive", blue, refused.partition("[")[2][:6], "--reason", "They change with the light.")
    cli("sync", blue)


def test_rewrapping_a_file_is_no_edit_and_emptying_it_is_refused(cli, written):
    path = scene_file(written, 1)
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert "Nothing has been edited" in cli("sync", written).out
    path.write_text("\n")
    assert "is empty" in cli("sync", written, expect=2).err


def test_a_rewrite_knows_nothing_of_later_scenes_and_leads_to_the_next(cli, written, server):
    add_to_scene(written, 3, "Ottilie had a scar on her left cheek.")
    cli("sync", written)
    old = prose(written)
    server.received.clear()
    cli("rewrite", written, "--scene", 1, "--note", "Make it snow")
    asked = server.calls[0]["messages"][-1]["content"]
    assert "Make it snow" in asked and "must lead up to it" in asked and "scar" not in asked
    assert [name for name, text in prose(written).items() if text != old[name]] == [
        scene_file(written, 1).name
    ]


def test_a_rewrite_that_fails_leaves_the_scene_as_it_was(cli, written, server):
    old = prose(written)
    server.script = lambda request: "I'm sorry, but I can't help with that request."
    assert "stays as it was" in cli("rewrite", written, "--scene", 2, expect=1).out
    assert prose(written) == old and cli("status", written, "--json").json["held"] is None


@pytest.mark.parametrize(
    "command",
    [
        ["rewrite", "RUN", "--scene", 2],
        ["write", "RUN", "--until", 4],
        ["note", "RUN", "Keep Dunstan alive."],
        ["scene", "cut", "RUN", 2],
        ["scene", "move", "RUN", 3, 1],
        ["scene", "insert", "RUN", 2, "Dunstan feeds the horse."],
        ["scene", "replan", "RUN", 4, 6],
        ["scene", "extend", "RUN", "--words", 900],
        ["fact", "pin", "RUN", "Dunstan", "eyes", "green"],
        ["fact", "alias", "RUN", "the boy", "Dunstan"],
        ["rename", "RUN", "Dunstan", "Wystan", "--yes"],
    ],
    ids=lambda command: " ".join(command[:2]),
)
def test_undo_reverses_every_command_and_destroys_no_prose(cli, blue, command):
    def state():
        files = [(blue / name).read_bytes() for name in ("story.toml", "plan.toml")]
        return (
            files,
            prose(blue),
            list(Run(blue).book.ledger()),
            Run(blue).book.ledger().entity("the boy"),
        )

    before = state()
    cli(*(blue if word == "RUN" else word for word in command))
    cli("verify", blue)
    during = state()
    assert during != before
    cli("undo", blue)
    assert state() == before
    kept = {path.read_text("utf-8") for path in blue.rglob("*.md")}
    assert kept >= {*during[1].values(), *before[1].values()}


def test_undoing_a_sync_keeps_the_authors_text_aside(cli, blue):
    edit(scene_file(blue, 1), BLUE, BROWN)
    cli("sync", blue)
    aside = cli("undo", blue).out.rpartition("kept in ")[2].strip()
    assert eyes(cli, blue)[0] == (1, "blue") and BLUE in scene_file(blue, 1).read_text("utf-8")
    assert BROWN in (blue / aside).read_text("utf-8")


def test_undo_keeps_a_plan_file_that_was_edited_since(cli, written):
    cli("scene", "cut", written, 9)
    edit(written / "plan.toml", "words = 750", "words = 751")
    cli("undo", written)
    assert any(
        "words = 751" in path.read_text("utf-8") for path in (written / "set-aside").iterdir()
    )


def test_with_nothing_done_there_is_nothing_to_undo(cli, example):
    assert "nothing to undo" in cli("undo", example, expect=2).err


@pytest.fixture
def held(cli, written, tmp_path):
    """Scene 4 is held for a name that it lacks."""
    (tmp_path / "draft.md").write_text(
        scripted.prose(Run(written).book.plan.scenes[3].words, 4, ("Somebody",)), "utf-8"
    )
    said = cli("write", written, "--draft", tmp_path / "draft.md", expect=1).out
    assert all(
        hint in said for hint in ("cast_missing", "best draft", "redthread waive", "redthread sync")
    )
    return written


def test_a_waiver_lets_a_held_scene_through_and_is_shown(cli, held, tmp_path):
    cli("waive", held, "--reason", "Nobody is named on purpose.")
    status = cli("status", held, "--json").json
    assert (status["committed"], status["held"]) == (4, None)
    assert "Nobody is named on purpose." in cli("status", held).out
    cli("report", held, "--out", tmp_path / "report.html")
    assert "Nobody is named on purpose." in (tmp_path / "report.html").read_text("utf-8")
    cli("undo", held)
    status = cli("status", held, "--json").json
    assert (status["held"], status["waivers"]) == (4, [])


@pytest.mark.parametrize("command", [["sync"], ["write", "--until", 4]])
def test_a_held_draft_that_the_author_mends_is_taken(cli, held, command):
    (draft,) = (held / "held").glob("*.md")
    draft.write_text(f"Ottilie came in.\n\n{draft.read_text('utf-8')}", "utf-8")
    cli(command[0], held, *command[1:])
    assert Run(held).book.commit_at(4).authored == ("Ottilie came in.",)


def test_review_commits_only_the_draft_that_is_chosen(cli, example, server, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("what?\nr more rain\n2\n"))
    shown = cli("write", example, "--review", "--drafts", 2).out
    book = Run(example).book
    assert book.gap() == 2 and "Stopped before scene 2" in shown
    assert book.text(book.commit_at(1)).raw in shown.split("Scene 1, draft 2")[2]
    assert len(list((example / "drafts").iterdir())) == 6
    assert any("ore rain" in call["messages"][-1]["content"] for call in server.calls)
    calls = len(server.calls)
    cli("write", example, "--review")
    assert len(server.calls) == calls


def test_an_estimate_comes_before_the_writing_and_alone_costs_nothing(cli, written, server):
    calls = len(server.calls)
    assert "by the scenes so far" in cli("write", written, "--estimate").out
    assert len(server.calls) == calls
    log = cli("write", written, "--until", 4).err
    assert log.index("output and") < log.index("scene 4/10")


def test_the_users_command_is_told_how_the_run_ended(cli, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("example", run := "a; touch hacked")
    tell = [
        "--on-finish",
        'echo "ok $REDTHREAD_EVENT" >> told',
        "--on-hold",
        'echo "$REDTHREAD_EVENT" >> told',
    ]
    cli("write", run, "--until", 1, *tell)
    server.script = lambda request: "I'm sorry, but I can't help with that request."
    cli("write", run, *tell, expect=1)
    assert (tmp_path / "told").read_text() == "ok paused\nheld\n" and not (
        tmp_path / "hacked"
    ).exists()


def test_a_file_that_the_author_adds_among_the_scenes_is_left_there(cli, written):
    (mine := written / "scenes" / "0011-epilogue.md").write_text("Years passed.")
    assert "redthread import" in cli("sync", written).out
    cli("write", written, "--until", 4)
    assert mine.read_text() == "Years passed."


def test_an_export_keeps_what_it_replaces_unless_that_was_an_export(cli, written, tmp_path):
    (target := tmp_path / "novel.md").write_text("Ten years of work.")
    kept = cli("manuscript", written, "--out", target).out.partition("kept in ")[2].split("\n")[0]
    assert (written / kept).read_text() == "Ten years of work."
    assert "kept in" not in cli("manuscript", written, "--out", target).out
    cli("manuscript", written, "--out", scene_file(written, 1), expect=2)


def test_a_draft_from_a_file_says_that_it_calls_no_model(cli, server, example, tmp_path):
    (draft := tmp_path / "draft.md").write_text("The tide went out.")
    said = cli("write", example, "--draft", draft, "--model", "openai:critic", expect=1).err
    assert "no model is called" in said and not server.calls


def test_a_draft_from_a_file_is_read_in_the_encoding_that_is_named(cli, example, tmp_path):
    (draft := tmp_path / "draft.md").write_text("He sailed for Þórshöfn.", "cp861")
    cli("write", example, "--draft", draft, "--encoding", "cp861", expect=1)
    assert "Þórshöfn" in next(example.glob("held/*.md")).read_text("utf-8")
