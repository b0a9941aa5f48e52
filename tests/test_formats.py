"""One book, saved every way, and taken away again."""

import subprocess
import zipfile
from html import escape

import docx
import pytest

from redthread.manuscript.reading import read_manuscript
from redthread.store.run import Run
from tests.documents import W, zipped
from tests.support import attempt, drafts, edit, installed, pipeline_for, snapshot

FIRST = "Łucja Brandt had green eyes. She was *very* late, & said “so”."
SECOND, THIRD = "The ferry had gone TODO.", "Łucja Brandt had brown eyes."


def tagged(opening, closing, text=FIRST):
    return escape(text).replace("*very*", f"{opening}very{closing}")


def as_docx(path):
    def paragraph(inside, style=""):
        return (
            f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{inside}</w:t></w:r></w:p>'
        )

    italic = tagged("</w:t></w:r><w:r><w:rPr><w:i/></w:rPr><w:t>", "</w:t></w:r><w:r><w:t>")
    tracked = (
        "The </w:t></w:r><w:del><w:r><w:delText>bus</w:delText></w:r></w:del>"
        '<w:ins><w:r><w:t>ferry</w:t></w:r></w:ins><w:r><w:footnoteReference w:id="1"/>'
        "<w:t> had gone TODO."
    )
    body = [paragraph("Arrival", "Heading1"), paragraph(italic), paragraph("#"), paragraph(tracked)]
    body += [paragraph("Night", "Heading1"), paragraph(THIRD)]
    document = f"<w:document {W}><w:body>{''.join(body)}</w:body></w:document>"
    return zipped(path, **{"word/document.xml": document, "word/footnotes.xml": "<x>A note.</x>"})


def as_odt(path):
    italic = tagged('<span style-name="T1">', "</span>")
    content = (
        '<doc><automatic-styles><style name="T1"><text-properties font-style="italic"/></style>'
        "</automatic-styles><tracked-changes><p>bus</p></tracked-changes>"
        f"<h>Arrival</h><p>{italic}</p><p>***</p><p>The<s/>ferry<note><p>A note.</p></note> had "
        f"gone<annotation><p>Cut?</p></annotation> TODO.</p><h>Night</h><p>{THIRD}</p></doc>"
    )
    return zipped(path, **{"content.xml": content})


def as_epub(path):
    one = (
        f"<body><h2>Arrival</h2><p>{tagged('<i>', '</i>')}</p><hr/><p>The ferry"
        '<a epub:type="noteref">1</a> had\n gone TODO.</p><aside><p>A note.</p></aside></body>'
    )
    package = (
        '<package><item id="b" href="b%20c.html"/><item id="a" href="a.html"/>'
        '<itemref idref="a"/><itemref idref="b"/></package>'
    )
    members = {
        "META-INF/container.xml": '<c><rootfile full-path="o/p.opf"/></c>',
        "o/p.opf": package,
    }
    return zipped(path, **members, **{"o/a.html": one, "o/b c.html": f"<h2>Night</h2><p>{THIRD}"})


def as_rtf(path):
    def escaped(text):
        return "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in text)

    first = escaped(FIRST).replace("*very*", r"{\i very}")
    path.write_text(
        rf"{{\rtf1\ansi{{\fonttbl{{\f0 Times;}}}}\outlinelevel0 Arrival\par"
        rf"\pard {first}\par * * *\par "
        rf"The {{\deleted bus}}ferry{{\footnote A note.}} had gone TODO.\par"
        rf"\outlinelevel0 Night\par\pard {escaped(THIRD)}\par}}"
    )
    return path


def as_markdown(path):
    path.write_text(f"# Arrival\n\n{FIRST}\n\n⁂\n\n{SECOND}\n\n# Night\n\n{THIRD}\n", "utf-8")
    return path


SAVERS = {".docx": as_docx, ".odt": as_odt, ".epub": as_epub, ".rtf": as_rtf, ".md": as_markdown}


@pytest.mark.parametrize("suffix", SAVERS)
def test_every_format_gives_the_same_scenes_and_findings(cli, tmp_path, suffix):
    (folder := tmp_path / "books").mkdir()
    path = SAVERS[suffix](folder / f"book{suffix}")
    before = snapshot(folder)
    assert [s.text.raw for s in read_manuscript([path]).sections] == [FIRST, SECOND, THIRD]
    found = cli("check", path, "--json", expect=1).json
    seen = [(f["kind"], f["scene"], f["quote"]) for f in found["findings"]]
    assert (found["words"], seen) == (
        22,
        [("placeholder", 2, "TODO"), ("continuity_appearance", 3, THIRD)],
    )
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda path: path.write_bytes(as_docx(path).read_bytes()[:200]), "corrupt"),
        (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(99)), "encrypted"),
        (lambda path: path.write_bytes(b"%PDF-1.7"), "a PDF"),
        (lambda path: zipped(path, **{"word/document.xml": " " * 30_000_000}), "expands beyond"),
        (lambda path: zipped(path, **{"word/document.xml": "<a>" * 200 + "</a>" * 200}), "nested"),
        (
            lambda path: zipped(path, **{"content.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}),
            "entities",
        ),
        (lambda path: zipped(path, photo="x"), "unsupported"),
        (lambda path: path.write_bytes(b"{\\rtf1 " + b"{" * 500), "nested"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(cli, tmp_path, make, said):
    make(tmp_path / "book.docx")
    assert said in cli("check", tmp_path / "book.docx", expect=2).err


def test_too_many_words_are_refused(cli, tmp_path):
    (tmp_path / "book.txt").write_text("a " * 5_000_100)
    assert "5,000,000 words" in cli("check", tmp_path / "book.txt", expect=2).err


def test_a_waiver_survives_edits_elsewhere(cli, tmp_path):
    path = as_markdown(tmp_path / "book.md")
    for finding in cli("check", path, "--json", expect=1).json["findings"]:
        cli("waive", path, finding["id"], "--reason", "On purpose.")
    edit(path, "# Arrival\n", "# Arrival\n\nIt rained.\n")
    after = cli("check", path, "--json").json
    assert (after["findings"], after["waived"][0]["reason"]) == ([], "On purpose.")
    assert "no finding" in cli("waive", path, "ffffff", "--reason", "x", expect=2).err


def test_diff_prints_a_patch_and_changes_nothing(cli, tmp_path):
    path = tmp_path / "book.txt"
    path.write_text("Here is the scene:\n\nThey waited with baited breath.\n\nIt rained.\n")
    lines = cli("check", path, "--diff", expect=1).out.splitlines()
    assert [line for line in lines[2:] if line[:1] in "+-" and line[1:]] == [
        "-Here is the scene:",
        "-They waited with baited breath.",
        "+They waited with bated breath.",
    ]
    assert "baited" in path.read_text()


def test_a_recheck_with_a_model_pays_only_for_what_changed(cli, tmp_path, server, monkeypatch):
    monkeypatch.setattr("redthread.models.exams.Exams.barred", lambda self, probe: None)
    path = as_markdown(tmp_path / "book.md")
    cli("check", path, expect=1)
    assert server.calls == []
    cli("check", path, "--model", "openai:critic", expect=1)
    server.received.clear()
    edit(path, "had gone", "had sailed")
    cli("check", path, "--model", "openai:critic", expect=1)
    assert server.calls and all(
        "sailed" in call["messages"][-1]["content"] for call in server.calls
    )


def test_control_characters_never_reach_the_terminal(cli, tmp_path):
    (tmp_path / "book.txt").write_text("It rained. [insert \x1b[2J name]")
    assert "\x1b" not in cli("check", tmp_path / "book.txt", expect=1).out


@pytest.fixture
def two_scenes(example, builtin):
    edit(example / "plan.toml", "chapter = 1", 'chapter = 1\nchapter_title = "Wrack & <Ruin>"')
    pipeline = pipeline_for(example, builtin)
    attempt(pipeline, 1, drafts("Ottilie was *quite* sure that 2 < 3 & said so."))
    attempt(pipeline, 2, drafts())
    return example


@pytest.mark.parametrize("suffix", [".md", ".txt", ".docx", ".epub"])
def test_an_export_reads_back_as_the_same_prose(cli, two_scenes, tmp_path, suffix):
    cli("manuscript", two_scenes, "--out", tmp_path / f"out{suffix}")
    book, read = Run(two_scenes).book, read_manuscript([tmp_path / f"out{suffix}"])
    scenes = [section.text.raw for section in read.sections]
    assert scenes[:2] == [book.text(commit).raw for _, commit in book.committed()]
    assert scenes[2:] == [f"[Scene {number} is not written yet.]" for number in range(3, 11)]
    assert (read.title, read.sections[0].chapter) == (
        "The Tide Tables",
        "Chapter 1: Wrack & <Ruin>",
    )


def test_the_docx_is_in_manuscript_format(cli, two_scenes, tmp_path):
    cli("manuscript", two_scenes, "--out", tmp_path / "out.docx")
    normal = docx.Document(tmp_path / "out.docx").styles["Normal"]
    assert (normal.font.size.pt, normal.paragraph_format.line_spacing) == (12, 2)


def test_the_epub_passes_epubcheck(cli, two_scenes, tmp_path):
    cli("manuscript", two_scenes, "--out", tmp_path / "out.epub")
    program = installed("epubcheck")
    command = ["java", "-jar", program] if zipfile.is_zipfile(program) else [program]
    checked = subprocess.run([*command, tmp_path / "out.epub"], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_a_runs_report_draws_every_thread(cli, two_scenes, tmp_path):
    cli("report", two_scenes, "--out", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert (page.count("<path "), page.count('class="reveal"'), page.count('class="written"')) == (
        2,
        2,
        2,
    )
    assert "http" not in page.replace("http-equiv", "")
