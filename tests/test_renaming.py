"""`rename`: what it leaves, what it shows, and that it happens whole or not at all."""

import os
import re
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redthread import Project
from redthread.editing.name_change import NameChange
from redthread.manuscript.plain import unwrapped
from redthread.resources import data
from redthread.store import acts
from redthread.store.scene_notes import with_notes
from tests.support import add_to_scene, edit, scene_file

SCENES = (
    "May Garrow rowed out on the first of May. Bo watched May go, and May waved.",
    "Bo waited for May. “Come in,” said May.",
    "In the end May sold the boat. She had bought it in May.",
)


@pytest.fixture
def run(cli, tmp_path):
    (tmp_path / "book.md").write_text("\n\n* * *\n\n".join(SCENES), "utf-8")
    cli("import", tmp_path / "book.md", "--out", tmp_path / "run")
    story = tmp_path / "run" / "story.toml"
    head = story.read_text("utf-8").partition("[[cast]]")[0]
    story.write_text(
        f'{head}[[cast]]\nname = "May Garrow"\naliases = ["May"]\n\n[[cast]]\nname = "Bo"\n',
        "utf-8",
    )
    return tmp_path / "run"


def prose(run):
    return [scene_file(run, number).read_text("utf-8").strip() for number in (1, 2, 3)]


RENAMED = [
    "Edith Pike rowed out on the first of May. Bo watched Edith go, and Edith waved.",
    "Bo waited for Edith. “Come in,” said Edith.",
    "In the end Edith sold the boat. She had bought it in May.",
]
COMMAND = ("May Garrow", "Edith Pike", "--yes")


@pytest.mark.parametrize(
    "example", [e for rule in data("renaming")["sense"] for e in rule["examples"]]
)
def test_another_sense_of_the_word_is_left(example):
    name, text = re.search(r"\[(\w+)\]", example)[1], re.sub(r"[][]", "", example)
    assert [new for _, new in NameChange({name: "Edith"}).sightings(text)] == [None]


@pytest.mark.parametrize(
    "text",
    [
        "He believed in May.",
        "It was in May's coat.",
        "He thought of May.",
        "It was the first of May's letters.",
        "At last May spoke.",
        "He had not slept since May left.",
        "The letter was written by May.",
        "Early on, May lied.",
        "He gave May the first coat.",
        "May turned away.",
    ],
)
def test_the_name_is_changed_beside_words_of_time(text):
    assert NameChange({"May": "Edith"}).text(text) == text.replace("May", "Edith")


def test_italics_stammers_and_compounds_are_renamed():
    text = "_Tom_, __Tom__, “T-T-Tom?”, half-Tom, Tom-like; but not Mary-Tom, O'Tom or Tommy."
    renamed = "_Ned_, __Ned__, “N-N-Ned?”, half-Ned, Ned-like; but not Mary-Tom, O'Tom or Tommy."
    assert NameChange({"Tom": "Ned"}).text(text) == renamed


def test_the_preview_shows_every_use_and_changes_nothing(cli, run):
    shown = cli("rename", run, "May", "Edith").out.partition("scene 1")[2]
    assert shown.count("[May -> Edith]") == 6 and shown.count("left, as an ordinary word") == 2
    assert prose(run) == list(SCENES)


def test_notes_keep_their_places_through_a_rename_and_its_undoing(cli, run):
    edit(
        scene_file(run, 2),
        "Bo waited for May.",
        "<!-- too\nslow? -->\nBo waited<!-- long --> for May.",
    )
    noted = scene_file(run, 2).read_text("utf-8")
    cli("rename", run, *COMMAND)
    assert scene_file(run, 2).read_text("utf-8") == noted.replace("May", "Edith")
    assert "Nothing has been edited" in cli("sync", run).out
    cli("undo", run)
    assert scene_file(run, 2).read_text("utf-8") == noted


words = st.lists(
    st.sampled_from(["Ana", "rowed", "out.", "Bo's", "lamp,", "fell.\n\nThen"]), min_size=1
)


@given(words, words, st.integers(0, 30))
def test_any_new_prose_keeps_the_notes(old, new, place):
    saved, text = " ".join([*old[:place], "<!-- mine -->", *old[place:]]), " ".join(new)
    content = with_notes(saved, text)
    assert content.count("<!-- mine -->") == 1 and unwrapped(content).split() == text.split()


@pytest.mark.parametrize("killed", [False, True])
def test_interrupted_at_any_write_it_is_finished_by_the_same_command(cli, run, monkeypatch, killed):
    real, steps = os.replace, None

    def replace(source, target):
        real(source, target)
        if next(steps) == point:
            if killed:  # a killed process cannot tidy up
                patched.setattr(acts, "roll_back", lambda run: None)
            raise KeyboardInterrupt

    for point in count(1):  # noqa: B007
        with monkeypatch.context() as patched:
            steps = count(1)
            patched.setattr(os, "replace", replace)
            if cli("rename", run, *COMMAND, expect=None).code != 130:
                break
        exported = cli("manuscript", run, "--out", run.parent / "out.md", expect=None)
        book = "" if exported.code else (run.parent / "out.md").read_text("utf-8")
        assert "has not finished" in exported.err or book.count("Edith") in (0, 6)
        cli("rename", run, *COMMAND, expect=None)
        assert prose(run) == RENAMED
        cli("verify", run)
        cli("undo", run)
        assert prose(run) == list(SCENES)
    assert point > 10 and prose(run) == RENAMED


def test_a_file_saved_while_the_preview_is_up_stops_the_rename(cli, run):
    def confirm(preview):
        add_to_scene(run, 2, "May laughed.")
        return True

    with pytest.raises(Exception, match="has been edited"):
        Project(run).rename("May", "Edith", confirm=confirm)
    assert Project(run).status().story.cast[0].name == "May Garrow"
    cli("sync", run)
    cli("rename", run, *COMMAND)
    assert prose(run)[1].endswith("Edith laughed.")
