"""Every word is read or accounted for, and what is imported can be exported again."""

import itertools
import re
import tempfile
from html import escape
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redthread.manuscript.inline import marked, runs_of
from redthread.manuscript.reading import read_manuscript
from redthread_core import InputError
from tests.documents import H1, A, B, C, chapters, docx, epub, odt, para, put, rtf, run, texts

#: Each @ becomes a word that occurs nowhere else.
ANYWHERE = [
    "@ went down to the @ before dawn.", "“@,” said @.", "@", "@ @", "Chapter 1", "Chapter 2: @",
    "Part One: @", "1. @", "2. @", "3", "— @.", "Prologue", "Contents", "Dedication", "For @.",
    "Acknowledgements", "by @", "Copyright @", "THE END", "* * *", "", "Scene 1: @", "Scene 2: @",
]  # fmt: skip
MARKDOWN = [
    "# @", "## @", "### Chapter 3: @", "# Contents", "# Dedication", "#@", "---", "@\n===", "> @",
    "<!-- @ -->", "<!-- @", "%% @", "@ -->", "[@](@)", "![@](@)", "[[@|@]]", "[@]: @", "[^n]: @",
    "@^[@]", "```@", "```", "| @ | @ |", "> [!note] @", "> [!@] @", "*@", "**@**", "title: @",
    "- @", '<span class="@">@</span>', "[@]{.@}", "# @ {#@}", "{% @ %}", "% @", "[//]: # (@)",
    "::: @",
]  # fmt: skip
DOCX = [
    para("@", H1), para("@", '<w:pStyle w:val="Title"/>'), para("@", '<w:pStyle w:val="TOC1"/>'),
    para(run("@ ") + run("@", "<w:vanish/>")), para("@ ", '<w:framePr w:dropCap="drop"/>'),
    para("@ ", "<w:rPr><w:del/></w:rPr>"), para(f"<w:del>{run('@')}</w:del>"),
    para(run("@", "<w:b/>")), para(f"<w:r><w:pict>{para('@')}</w:pict></w:r>"),
    para("@", '<w:pStyle w:val="SceneBreak"/>'),
    para(f"<w:del><w:r><w:pict>{para('@')}</w:pict></w:r></w:del>"),
    f"<w:tbl><w:tr><w:tc>{para('@')}</w:tc><w:tc>{para('@')}</w:tc></w:tr></w:tbl>",
]  # fmt: skip
ODT = [
    "<h>@</h>", '<p style-name="Title">@</p>', "<p>@ <note><p>@</p></note></p>",
    "<p><frame><p>@</p></frame></p>", '<section display="none"><p>@</p></section>',
    "<list><list-item><p>@</p></list-item></list>", "<p>@<line-break/>@</p>",
]  # fmt: skip
EPUB = [
    "<h1>@</h1>", "<h2>@<br/>@</h2>", "<aside>@</aside>", "<p hidden>@</p>", " @ ",
    "<div>@<p>@</p>@</div>", "<figure><figcaption>@</figcaption></figure>",
    '<section epub:type="toc">@</section>', "<p>@ <i>@ ",
]  # fmt: skip
RTF = [
    r"{\outlinelevel0 @\par}", r"{\v @ }", r"{\deleted @\par }", r"{\footnote @\par @ }",
    r"{\header @\par}", r"{\field{\*\fldinst X}{\fldrslt @ }}", r"@\cell @\cell\row ", r"{\i @ }",
]  # fmt: skip


def saved(folder, suffix, body):
    if suffix in ("md", "txt", "rtf"):
        return put(folder, {f"b.{suffix}": rtf(body) if suffix == "rtf" else body}) / f"b.{suffix}"
    return {"docx": docx, "odt": odt, "epub": epub}[suffix](folder, body)


PIECES = {
    "md": [line + end for line in ANYWHERE + MARKDOWN for end in ("\n\n", "\n")],
    "txt": [line + end for line in ANYWHERE + MARKDOWN for end in ("\n\n", "\n")],
    "docx": [*map(para, ANYWHERE), *DOCX],
    "odt": [*(f"<p>{line}</p>" for line in ANYWHERE), *ODT],
    "epub": [*(f"<p>{line}</p>" for line in ANYWHERE), *EPUB],
    "rtf": [*(rf"{line}\par " for line in ANYWHERE if line.isascii()), *RTF],
}


@pytest.mark.parametrize("suffix", PIECES)
@settings(max_examples=250)
@given(data=st.data())
def test_every_word_is_read_or_accounted_for(suffix, data):
    pieces = data.draw(st.lists(st.sampled_from(PIECES[suffix]), min_size=1, max_size=14))
    numbers = itertools.count()
    body = re.sub("@", lambda _: f"Word{next(numbers)}x", "".join(pieces))
    with tempfile.TemporaryDirectory() as folder:
        try:
            book = read_manuscript([saved(Path(folder), suffix, body)])
        except InputError as refusal:
            assert "there is no prose" in str(refusal)
            return
    seen = [text for s in book.sections for text in (s.part, s.chapter, s.title, s.text.raw)]
    seen += [text for omission in book.left_out for text in omission.texts]
    word = re.compile(r"Word\d+x")
    assert set(word.findall(" ".join(seen))) == set(word.findall(body))
    in_prose = word.findall(" ".join(texts(book)))
    assert in_prose == sorted(set(in_prose), key=body.index)


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.text("ab *_\\[]()<>`~=&;#.“!^", min_size=1, max_size=6), st.booleans()))
)
def test_any_text_survives_being_marked(runs):
    def letters(some):
        return [(c, italic and c.isalpha()) for text, italic in some for c in text]

    assert letters(runs_of(marked(runs))) == letters(runs)


BOOK = [
    ("Preface", C),
    ("Part One: Ebb", None),
    ("I. The Lamp", f"{A} She was *very* late."),
    ("II. Bread & <Salt>", "# of crates: 5 * 3, said the [sign](sic), 100%% f***ed."),
    ("Part Two", None),
    ("Nessa", f"{B}</p><h3>Later</h3><p>{C}"),
]


@pytest.mark.parametrize("suffix", [".md", ".docx", ".epub"])
def test_an_imported_book_is_exported_with_its_words_italics_and_chapters(cli, tmp_path, suffix):
    page = "".join(
        f"<h2>{escape(name)}</h2><p>{text.replace('*very*', '<i>very</i>')}</p>"
        if text
        else f"<h1>{name}</h1>"
        for name, text in BOOK
    )
    cli("import", source := epub(tmp_path, page), "--out", tmp_path / "run")
    cli("manuscript", tmp_path / "run", "--out", tmp_path / f"out{suffix}")
    before, after = (read_manuscript([path]) for path in (source, tmp_path / f"out{suffix}"))
    assert chapters(after) == [name for name, text in BOOK if text]
    assert [section.part for section in after.sections] == ["", "Part One: Ebb", "", "Part Two", ""]
    assert after.sections[-1].title == "Later"
    assert texts(after) == texts(before)
    assert "## I. The Lamp" in cli("outline", tmp_path / "run").out


def test_a_chapter_that_is_added_is_numbered_on_from_the_authors(cli, tmp_path):
    source = put(tmp_path, {"b.md": f"# Preface\n{A}\n# 7. The Lamp\n{B}\n# Bread\n{C}"}) / "b.md"
    cli("import", source, "--out", tmp_path / "run")
    with (tmp_path / "run/plan.toml").open("a") as plan:
        plan.write('\n[[scene]]\nid = "new"\nwords = 500\nchapter = 4\nchapter_title = "Dark"\n')
    cli("manuscript", tmp_path / "run", "--out", tmp_path / "out.md")
    found = chapters(read_manuscript([tmp_path / "out.md"]))
    assert found == ["Preface", "7. The Lamp", "Bread", "Chapter 9: Dark"]


def test_markup_that_a_run_holds_does_not_reach_the_export_or_bar_a_later_import(cli, tmp_path):
    line = f"{A} It said **No** and _never_."
    put(tmp_path, {"b.txt": line, "b.md": f"{line}\n\n* * *\n\n{B}"})
    cli("import", tmp_path / "b.txt", "--out", tmp_path / "run")
    assert "Imported 1 scene" in cli("import", tmp_path / "b.md", "--out", tmp_path / "run").out
    cli("manuscript", tmp_path / "run", "--out", tmp_path / "out.txt")
    assert "It said No and *never*." in (tmp_path / "out.txt").read_text("utf-8")
