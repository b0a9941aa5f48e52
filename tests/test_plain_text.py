"""Text and Markdown as people save them."""

import textwrap

import pytest

from redthread.manuscript.language import guess_language
from redthread.manuscript.reading import Hints, read_manuscript
from redthread_core import InputError
from trials.scripted import prose

SCENES = [prose(120, number, ("Zoë", "Renée")) for number in range(3)]
BOOK = f"Chapter 1\n\n{SCENES[0]}\n\n* * *\n\n{SCENES[1]}\n\nChapter 2\n\n{SCENES[2]}\n"


def scenes_of(tmp_path, content, name="book.txt"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [section.text.raw for section in read_manuscript([tmp_path / name]).sections]


def wrapped(between, indent=""):
    paragraphs = BOOK.strip().split("\n\n")
    return between.join(
        textwrap.fill(p, 66, initial_indent=indent if len(p) > 20 else "") for p in paragraphs
    )


SAVED_AS = {
    "clean": BOOK,
    "crlf": BOOK.replace("\n", "\r\n"),
    "old mac": BOOK.replace("\n", "\r").encode("mac_roman"),
    "windows": BOOK.encode("cp1252"),
    "utf-8 with a mark": BOOK.encode("utf-8-sig"),
    "utf-16": BOOK.encode("utf-16"),
    "utf-16 with no mark": BOOK.encode("utf-16-le"),
    "decomposed": BOOK.replace("é", "e\u0301"),
    "no blank lines": BOOK.replace("\n\n", "\n"),
    "indents only": BOOK.replace("\n\n", "\n\t"),
    "hard-wrapped": wrapped("\n\n"),
    "hard-wrapped with indents only": wrapped("\n", "    "),
    "title page": f"THE FERRY\n\nby A. Writer\n\nCopyright 1999. All rights reserved.\n\n{BOOK}",
    "contents": f"THE FERRY\n\nContents\n\nChapter 1 ... 3\nChapter 2 ... 9\n\n{BOOK}\nTHE END\n",
    "markdown": "---\ntitle: Ferry\n---\n# Ferry\n<!-- draft -->\n"
    + BOOK.replace("Chapter", "## Chapter"),
    "setext": BOOK.replace("Chapter 1", "Arrival\n=======").replace("Chapter 2", "Night\n====="),
    "titles under numbers": BOOK.replace("Chapter 1", "I\n\nThe Ferry").replace(
        "Chapter 2", "II\n\nNIGHT"
    ),
    "asterism": BOOK.replace("* * *", "⁂"),
    "hash": BOOK.replace("* * *", "#"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_gives_the_same_scenes(tmp_path, way):
    assert scenes_of(tmp_path, SAVED_AS[way]) == SCENES


@pytest.mark.parametrize(
    "heading",
    ["Prologue", "CHAPTER II", "Three", "Chapter Twenty-One: The Gate", "**Chapter 4**", "12."],
)
def test_headings_split_and_lose_no_word(tmp_path, heading):
    assert scenes_of(tmp_path, f"{SCENES[0]}\n\n{heading}\n\n{SCENES[1]}") == SCENES[:2]


@pytest.mark.parametrize(
    "line",
    ["Three.", "“Three”", "Part two of the plan was harder.", "## Scene 2 (Ana's POV, 800 words)"],
)
def test_other_short_lines_stay_in_the_prose(tmp_path, line):
    whole = f"{SCENES[0]}\n\n{line}\n\n{SCENES[1]}"
    assert scenes_of(tmp_path, whole) == [whole]


def test_a_folder_is_read_in_natural_order(tmp_path):
    for name, scene in zip(("1.md", "2.md", "10.md"), SCENES, strict=True):
        (tmp_path / name).write_text(scene, "utf-8")
    assert [section.text.raw for section in read_manuscript([tmp_path]).sections] == SCENES


def test_a_finding_is_on_its_own_line_of_a_wrapped_paragraph(cli, tmp_path):
    content = wrapped("\n\n").split("\n")
    at = next(n for n in range(8, 30) if content[n - 1] and content[n])
    content[at] += " TODO"
    (tmp_path / "book.txt").write_text("\n".join(content), "utf-8")
    findings = cli("check", tmp_path / "book.txt", "--json", expect=1).json["findings"]
    assert [(f["line"], f["quote"]) for f in findings if f["kind"] == "placeholder"] == [
        (at + 1, "TODO")
    ]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"\x89PNG\0\0\0\r" * 9, "is not text"),
        (b"\n \n", "no prose"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, said):
    with pytest.raises(InputError, match=said):
        scenes_of(tmp_path, content)


def test_mixed_encodings_are_doubted_and_then_found(tmp_path):
    (path := tmp_path / "book.txt").write_bytes(BOOK.encode() + b"caf\xe9 ")
    assert "--encoding" in read_manuscript([path]).doubts[0]
    with pytest.raises(InputError, match=f":{BOOK.count(chr(10)) + 1}: .* mixes encodings"):
        read_manuscript([path], Hints("utf-8"))


def test_languages_are_told_apart():
    assert guess_language(SCENES[0]) == guess_language("Space western") == "en"
    assert (
        guess_language("Die Frau ging in das Haus und sie sagte nicht, was der Mann wollte.")
        == "de"
    )
    assert guess_language("她关上门，走到窗前。") == "und"
