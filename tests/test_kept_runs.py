"""A run among other programs: git, sync services, editors and pipes."""

import os
import shutil
import subprocess
import sys

import pytest

from redthread import Project
from redthread.store.run import Run
from tests.support import add_to_scene, edit, scene_file, snapshot
from trials import scripted

ROWED = "Ana rowed out past the slip before it was light, and the gulls followed her to the bar."
WAITED = "Bo waited on the quay with the lamp, counting the boats as they came in one by one."
MENDED = "In the morning the nets were spread on the wall, and nobody spoke of what had happened."


def chapters(path, *scenes):
    path.write_text("".join(f"# Chapter {n}\n\n{s}\n\n" for n, s in enumerate(scenes, 1)), "utf-8")
    return path


def everything(folder):
    return b"\0".join(snapshot(folder).values()).decode("utf-8", "replace")


def entries(run):
    return sorted((run / "journal").glob("*.json"))


def test_a_run_with_every_line_end_converted_is_the_same_run(cli, written):
    cli("scene", "move", written, 5, 6)
    cli("manuscript", written, "--out", written / "book.md")
    before = cli("status", written, "--json").json
    for path, content in snapshot(written).items():
        path.write_bytes(content.replace(b"\n", b"\r\n"))
    assert cli("status", written, "--json").json == before
    assert "kept" not in cli("manuscript", written, "--out", written / "book.md").out
    assert "Nothing has been edited" in cli("sync", written).out
    for command in (["verify"], ["undo"], ["write", "--until", 4], ["verify"]):
        cli(*command, written)
    assert not (written / "set-aside").exists()


@pytest.mark.parametrize("suffix", [" 2", " (conflicted copy)", ".sync-conflict-1", "-LAPTOP"])
def test_a_conflicted_copy_of_an_entry_is_ignored_and_a_rival_is_reported(cli, written, suffix):
    entry = entries(written)[1]
    copy = shutil.copy(entry, entry.with_stem(entry.stem + suffix))
    cli("write", written, "--until", 4)
    cli("verify", written)
    edit(copy, '"words": ', '"words": 1')
    assert copy.name in cli("verify", written, expect=1).out


def test_editors_own_files_are_no_scenes(cli, written):
    scene = scene_file(written, 1)
    scene.with_name(f".#{scene.name}").symlink_to("writer@laptop.4242")
    for name in (f"~${scene.name[2:]}", f"{scene.name}~", f".{scene.name}.swp", f"#{scene.name}#"):
        scene.with_name(name).write_bytes(b"\0\xff")
    cli("write", written, "--until", 5)
    assert cli("sync", written).out == "Nothing has been edited.\n"


def test_a_folder_with_only_the_systems_files_is_empty(cli, tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "desktop.ini").write_text("[.ShellClassInfo]")
    cli("example", tmp_path / "run")


@pytest.mark.parametrize("copies_kept", [True, False])
def test_entries_lost_from_the_end_stop_every_writer_until_recovered(cli, written, copies_kept):
    for entry in entries(written)[-2:]:
        entry.unlink()
    if not copies_kept:
        (written / ".copies").unlink()
    before = snapshot(written / "scenes")
    for command in (["sync"], ["write"], ["undo"], ["rewrite", "--scene", 1]):
        assert "may be lost" in cli(*command, written, expect=2).err
    assert "may be lost" in cli("status", written).err
    assert "may be lost" in cli("manuscript", written, "--out", written.parent / "b.md").err
    assert "Scene 3 is committed" in cli("sync", written, "--recover").out
    assert snapshot(written / "scenes") == before and Project(written).status().committed == 3
    cli("verify", written)


def test_a_lost_edit_is_not_replaced_by_the_text_before_it(cli, written):
    add_to_scene(written, 1, "Quill hummed.")
    cli("sync", written)
    entries(written)[-1].unlink()
    cli("sync", written, expect=2)
    assert "1 sentence of yours" in cli("sync", written, "--recover").out
    assert "Quill hummed." in scene_file(written, 1).read_text("utf-8")


def test_a_scene_saved_during_its_rewrite_is_kept_aside(cli, written, server):
    def script(request):
        if "Quill hummed." not in scene_file(written, 2).read_text("utf-8"):
            add_to_scene(written, 2, "Quill hummed.")
        return scripted.answer(request)

    server.script = script
    assert "You saved its file meanwhile" in cli("rewrite", written, "--scene", 2).out
    book = Run(written).book
    assert scene_file(written, 2).read_text("utf-8").strip() == book.text(book.commit_at(2)).raw
    assert "Quill hummed." in everything(written / "set-aside")
    assert "Nothing has been edited" in cli("sync", written).out


def test_a_file_in_an_unwritten_scenes_place_is_kept_aside(cli, written):
    Run(written).copy.path(4).write_text("My own start.")
    assert "is kept in" in cli("write", written, "--until", 4).out
    assert "My own start." in everything(written / "set-aside")
    assert Project(written).status().unsynced.edited == ()


def test_editing_a_written_scenes_turn_does_not_move_its_thread(cli, example, server):
    cli("write", example, "--until", 1)
    last = Run(example).book.plan.story.thread("tables").states[-1]
    edit(example / "plan.toml", 'to = "noticed"', f'to = "{last}"')
    assert Project(example).status().threads["tables"] == "noticed"
    assert "scene 1 took thread tables to 'noticed'" in cli("verify", example, expect=1).out
    cli("rename", example, "Quill", "Pike", "--yes")
    assert Project(example).status().threads["tables"] == "noticed"


def test_a_renamed_state_is_followed(cli, example, server):
    cli("write", example, "--until", 1)
    for path in (example / "plan.toml", example / "story.toml"):
        path.write_text(path.read_text("utf-8").replace('"noticed"', '"seen"'), "utf-8")
    assert Project(example).status().threads["tables"] == "seen"
    cli("verify", example)


@pytest.mark.parametrize(
    ("name", "scenes"),
    [
        ("book.md", (ROWED.replace("slip", "slipway"), WAITED)),
        ("v2.md", (ROWED.replace("slip", "slipway"), WAITED.replace("lamp", "torch"))),
        ("v2.md", (ROWED, f"{WAITED} {MENDED}")),
        ("book.md", (ROWED, MENDED)),
    ],
)
def test_importing_a_changed_scene_again_is_refused(cli, tmp_path, name, scenes):
    cli("import", chapters(tmp_path / "book.md", ROWED, WAITED), "--out", tmp_path / "run")
    before = snapshot(tmp_path / "run")
    error = cli(
        "import", chapters(tmp_path / name, *scenes), "--out", tmp_path / "run", expect=2
    ).err
    assert "changed version of scene" in error and snapshot(tmp_path / "run") == before


def test_importing_a_longer_file_adds_only_what_is_new(cli, tmp_path):
    run = tmp_path / "run"
    cli("import", chapters(tmp_path / "book.md", ROWED, WAITED), "--out", run)
    add_to_scene(run, 1, "It rained.")
    cli("sync", run)
    again = cli("import", chapters(tmp_path / "book.md", ROWED, WAITED, MENDED), "--out", run)
    assert "Imported 1 scene " in again.out


@pytest.mark.parametrize(
    "command",
    [
        "report book.md --out x.html",
        "report run --out x.html",
        "manuscript run --out x.txt",
        "depends run --plot x.svg",
    ],
)
def test_an_output_keeps_a_strangers_file_and_replaces_its_own(cli, written, monkeypatch, command):
    monkeypatch.chdir(written.parent)
    chapters(written.parent / "book.md", ROWED)
    (written.parent / command.split()[-1]).write_text("A week's work.")
    assert "is kept in" in cli(*command.split()).out
    assert "A week's work." in everything(written.parent)
    chapters(written.parent / "book.md", WAITED)
    cli("write", written, "--until", 4)
    assert "is kept in" not in cli(*command.split()).out


def test_an_unknown_extension_is_refused_before_anything_is_moved(cli, written):
    (target := written.parent / "book.pdf").write_text("Mine.")
    before = snapshot(written.parent)
    assert "cannot tell a format" in cli("manuscript", written, "--out", target, expect=2).err
    assert snapshot(written.parent) == before


@pytest.mark.parametrize("start", ["", "# Mine.", "waiver = []  # none yet\r\n"])
def test_a_waivers_file_keeps_its_comments(cli, tmp_path, start):
    book = chapters(tmp_path / "book.md", f"{ROWED} Then she went to the", f"{WAITED} He took the")
    (waivers := tmp_path / "book.md.waivers.toml").write_bytes(start.encode())
    for number, finding in enumerate(cli("check", book, "--json", expect=1).json["findings"]):
        cli("waive", book, finding["id"], "--reason", "It breaks off on purpose.")
        waivers.write_text(f"{waivers.read_text('utf-8')}# Agreed, {number}.", "utf-8")
    kept = waivers.read_text("utf-8")
    assert all(comment in kept for comment in ("# Agreed, 0.", "# Agreed, 1.", start[-8:].strip()))
    assert len(cli("check", book, "--json").json["waived"]) == 2


def test_a_held_drafts_file_keeps_the_authors_notes(cli, example, tmp_path):
    (draft := tmp_path / "draft.md").write_text("Too short. Here is the scene:")
    cli("write", example, "--draft", draft, expect=1)
    held = Project(example).status().hold.path
    held.write_text(edited := held.read_text("utf-8") + "\n<!-- more -->\nOttilie ran.\n", "utf-8")
    Run(example).holds.keep(Run(example).hold()[1])
    assert edited in everything(example)


def test_planning_again_keeps_a_story_file_that_was_left(cli, tmp_path):
    run = tmp_path / "run"
    cli("example", run)
    (run / "plan.toml").unlink()
    story = (run / "story.toml").read_text("utf-8")
    cli("import", chapters(tmp_path / "book.md", ROWED), "--out", run)
    assert story in everything(run / "set-aside")


@pytest.mark.parametrize("options", [[], ["--json"], ["--diff"]])
@pytest.mark.parametrize(("ending", "code"), [("", 0), (" Then she went to the", 1)])
def test_a_closed_pipe_leaves_the_exit_code_alone(tmp_path, options, ending, code):
    reading, writing = os.pipe()
    os.close(reading)
    command = ["-m", "redthread", "check", chapters(tmp_path / "b.md", ROWED + ending), *options]
    done = subprocess.run([sys.executable, *command], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (code, b"")


def test_a_plan_saved_while_it_is_being_planned_again_stands(cli, written, server):
    plan = written / "plan.toml"
    saved = plan.read_text("utf-8") + '\n[[scene]]\nid = "coda"\nwords = 300\n'
    server.script = lambda request: plan.write_text(saved, "utf-8") and scripted.answer(request)
    assert "was saved while" in cli("note", written, "Keep it cold.", expect=2).err
    assert plan.read_text("utf-8") == saved


def test_a_plan_that_is_behind_the_journal_is_reported(cli, written):
    plan = written / "plan.toml"
    behind = plan.read_bytes()
    cli("scene", "insert", written, 2, "Ottilie waits for Quill.", "--words", 300)
    cli("write", written, "--until", 2)
    arrived = plan.read_bytes()
    plan.write_bytes(behind)
    assert "does not list" in cli("verify", written, expect=1).out
    assert "does not list" in cli("manuscript", written, "--out", written.parent / "b.md").err
    assert "Nothing has been edited" not in cli("sync", written).out
    plan.write_bytes(arrived)
    cli("sync", written)
    assert len(list((written / "scenes").iterdir())) == 4


def test_a_new_middle_scene_needs_its_place_and_a_cut_one_stays_cut(cli, tmp_path):
    run, book = tmp_path / "run", tmp_path / "book.md"
    cli("import", chapters(book, ROWED, MENDED), "--out", run)
    chapters(book, ROWED, WAITED, MENDED)
    assert "scene insert" in cli("import", book, "--out", run, expect=2).err
    cli("scene", "insert", run, 2, "Bo waits.")
    cli("import", book, "--out", run)
    assert scene_file(run, 2).read_text("utf-8").strip() == WAITED
    cli("scene", "cut", run, 2)
    assert "Imported 0 scenes" in cli("import", book, "--out", run).out
