"""A whole book held against itself, and what is then mended. The checks' cases have the grammar."""

import re
from itertools import product

import docx
import pytest

from redthread.store.run import Run
from redthread_checks.consistency.sounds import sounds
from tests.documents import A, B, C
from tests.support import attempt, drafts, pipeline_for
from trials.scripted import prose


def book(folder, *chapters, name="book.md"):
    text = "".join(f"# Chapter {n}\n\n{one}\n\n" for n, one in enumerate(chapters, 1))
    (folder / name).write_text(text, "utf-8")
    return folder / name


def queries(cli, path, *options):
    found = cli("check", path, "--json", *options, expect=None).json["findings"]
    return [finding for finding in found if finding["kind"].startswith("consistency_")]


def added(cli, path, *options):
    return re.findall(
        r"(?m)^\+(?!\+\+)(.*)", cli("check", path, "--diff", *options, expect=None).out
    )


def test_it_is_reported_once_with_both_counts_and_the_rarer_places(cli, tmp_path):
    path = book(tmp_path, "A gray sea.", "A grey sky, grey hills and a grey dog.", "Two grays.")
    (found,) = queries(cli, path)
    assert (found["severity"], found["message"]) == ("minor", "“gray” twice, but “grey” 3 times.")
    places = [(place["line"], place["quote"]) for place in (found, *found["related"])]
    assert places == [(3, "gray"), (7, "grey"), (11, "grays")]


def test_three_forms_are_one_finding(cli, tmp_path):
    forms = ("watertight", "water-tight", "watertight", "water tight")
    (found,) = queries(cli, book(tmp_path, *(f"The hull was {form}." for form in forms)))
    assert found["message"] == "“water-tight” once and “water tight” once, but “watertight” twice."


def test_a_name_is_reported_once_and_not_if_the_bible_lists_it(cli, tmp_path):
    thrice = "He saw Katherine. “Go,” said Katherine. Then Katherine went, and he let Katherine go."
    path = book(tmp_path, thrice, "He rang Katherine.", "At noon Katharine came back.")
    found = cli("check", path, "--json").json["findings"]
    assert [(f["kind"], f["quote"]) for f in found] == [("consistency_name", "Katharine")]
    assert "Katharine" not in cli("style", path).out
    path.with_name("book.md.bible.toml").write_text('[[person]]\nname = "Katharine"\n')
    assert cli("check", path, "--json").json["findings"] == []


@pytest.mark.parametrize("name", ["book.md", "book.txt"])
def test_the_diff_mends_every_safe_place_and_leaves_the_rest(cli, tmp_path, name):
    usual = (
        "“A grey sea—a grey sky—and a grey, watertight hull,” she said. It’s ‘grey’ and watertight."
    )
    stray = '"It\'s *gray* – so [gray](a.md)," he said to the the cat. It was water tight.'
    path = book(tmp_path, "Gray is a water-tight word.", f"{usual} “It’s so.”", stray, name=name)
    assert added(cli, path) == [
        "Grey is a watertight word.",
        "“It’s *grey*—so [grey](a.md),” he said to the cat. It was water tight.",
    ]
    assert len(added(cli, path, "--chapter", 1)) == 1


def test_a_waived_usage_is_not_mended(cli, tmp_path):
    path = book(tmp_path, "A grey sea and a grey sky.", "A gray dog.")
    cli("waive", path, queries(cli, path)[0]["id"], "--reason", "Her word.")
    path = book(tmp_path, "A grey sea and a grey sky and a grey hill.", "Two grays.", "A gray dog.")
    assert (queries(cli, path), added(cli, path)) == ([], [])


def test_a_draft_is_made_to_conform_to_the_scenes_before_it(example, builtin):
    first, second = (prose(800, seed, ("Ottilie", "Dunstan")) for seed in (1, 2))
    pipeline = pipeline_for(example, builtin)
    attempt(pipeline, 1, drafts(f"The harbour was grey. {first}"))
    stray = '"It\'s gray, gray and gray," he said to the the harbor.'
    attempt(pipeline, 2, drafts(f"{stray} {second}"))
    run = Run(example)
    mended = "“It’s grey, grey and grey,” he said to the harbour."
    assert run.book.text(run.book.commit_at(2)).raw.startswith(mended)


def test_the_style_sheet_has_the_books_choices_and_its_names(cli, tmp_path):
    talk = (
        "“The colour is grey,” said Nessa Holt. Nessa saw the look-out, and the look-out saw Nessa."
    )
    path = book(
        tmp_path, f"{talk} She sent for the Major—and the Major came.", f"{A} A gray dog.", B, C
    )
    shown = cli("style", path).out
    for line in (
        "Words like colour: -our (1)",
        "grey (1) or gray (1)",
        "look-out (2)",
        "Dashes: an em dash with no spaces (1)",
        "Speech: double marks (1)",
        "Nessa Holt (also Nessa)",
    ):
        assert f"\n  {line}\n" in shown
    cli("style", path, "--out", tmp_path / "sheet.docx")
    assert "look-out (2)" in [p.text for p in docx.Document(tmp_path / "sheet.docx").paragraphs]
    assert "manuscript itself" in cli("style", path, "--out", path, expect=2).err
    assert cli("style", path, "--json").json["people"][0] == {
        "name": "Nessa Holt",
        "aliases": ["Nessa"],
    }


def test_a_drafts_speech_takes_the_books_marks_with_no_model(example, builtin):
    first, second = (prose(800, seed, ("Ottilie", "Dunstan")) for seed in (1, 2))
    pipeline = pipeline_for(example, builtin)
    attempt(pipeline, 1, drafts(first.translate(str.maketrans("“”", "‘’"))))
    attempt(pipeline, 2, drafts(f'"Go," he said, "and don\'t wait." She left. "Why?"\n\n{second}'))
    book = Run(example).book
    text = book.text(book.commit_at(2)).raw
    assert text.startswith("‘Go,’ he said, ‘and don’t wait.’ She left. ‘Why?’") and "“" not in text


@pytest.mark.parametrize("rules", ["word", "name"])
def test_the_sound_of_a_word_owes_nothing_to_the_words_beside_it(rules):
    words = ["".join(letters) for n in (1, 2) for letters in product("aeyhckt", repeat=n)]
    alone = {word: sounds([word], rules)[0] for word in words}
    for pair in product(words, repeat=2):
        assert sounds(pair, rules) == [alone[word] for word in pair]
