"""Write a run as Markdown, text, DOCX or EPUB."""

from __future__ import annotations

import io
import re
import uuid
import zipfile
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from redthread.manuscript.edition import SCENE_BREAK, Edition, edition_of
from redthread.manuscript.inline import marked, runs_of
from redthread_core import InputError
from redthread_core.book import Book

#: What would make Markdown take a paragraph for something else, or hide part of it.
_BLOCK_MARK = re.compile(r"^[#>|%:]|^\[(?=[^\]]*\]:)|(?<=%)%|(?<=\{)[%:>+-]|<(?=!--)")


def exported(book: Book, target: Path) -> str | bytes:
    """The book in the format that `target`'s extension names."""
    writers: dict[str, Callable[[Edition], str | bytes]] = {
        ".md": _markdown,
        ".txt": _text,
        ".docx": as_docx,
        ".epub": _epub,
    }
    if target.suffix.lower() not in writers:
        raise InputError(
            f"cannot tell a format from {target.name}; end it with {', '.join(writers)}."
        )
    return writers[target.suffix.lower()](edition_of(book))


def _body(edition: Edition) -> Iterator[tuple[int, str]]:
    """Each heading with its level from 1, and each paragraph with 0."""
    for chapter in edition.chapters:
        lines = [(1, chapter.part), (edition.chapter_level, chapter.heading)]
        for index, (title, paragraphs) in enumerate(chapter.scenes):
            lines.append(
                (edition.chapter_level + 1, title) if title else (0, SCENE_BREAK * bool(index))
            )
            lines += ((0, paragraph) for paragraph in paragraphs)
        yield from (line for line in lines if line[1])


def _lines(edition: Edition) -> Iterator[tuple[int, str]]:
    """The same, one level down, under the title."""
    yield from ((1, edition.title), (0, f"by {edition.author}" * bool(edition.author)))
    yield from ((level and level + 1, text) for level, text in _body(edition))


def _markdown(edition: Edition) -> str:
    def line(level: int, text: str) -> str:
        if level:
            return f"{'#' * level} {marked([(text, False)])}"
        return text if text == SCENE_BREAK else _BLOCK_MARK.sub(r"\\\g<0>", marked(runs_of(text)))

    return "\n\n".join(line(level, text) for level, text in _lines(edition) if text) + "\n"


def _text(edition: Edition) -> str:
    lines = (t if level else marked(runs_of(t), escape=False) for level, t in _lines(edition) if t)
    return "\n\n".join(lines) + "\n"


def as_docx(edition: Edition) -> bytes:
    """Standard manuscript format: 12-point Times, double spaced, inch margins, a running head."""
    from docx import Document
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Inches, Pt, RGBColor

    document = Document()
    document.core_properties.title, document.core_properties.author = (
        edition.title[:250],
        edition.author[:250],
    )
    document.core_properties.comments = ""
    section, styles = document.sections[0], document.styles
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = (
        Inches(1)
    )
    section.different_first_page_header_footer = True
    headings = [f"Heading {level}" for level in range(1, edition.chapter_level + 2)]
    for name in ("Front Matter", "Scene Break"):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    for name in ("Normal", "Title", *headings, "Front Matter", "Scene Break"):
        font, layout = styles[name].font, styles[name].paragraph_format
        for themed in styles[name].element.xpath(".//w:rFonts | .//w:pBdr"):
            themed.getparent().remove(themed)
        font.name, font.size, font.bold, font.color.rgb = (
            "Times New Roman",
            Pt(12),
            False,
            RGBColor(0, 0, 0),
        )
        layout.line_spacing, layout.space_after = 2, Pt(0)
        layout.first_line_indent = Inches(0.5 if name == "Normal" else 0)
        layout.space_before = Inches(3 if name == "Title" else 2 * (name in headings[:-1]))
        layout.alignment = (
            WD_ALIGN_PARAGRAPH.LEFT if name == "Normal" else WD_ALIGN_PARAGRAPH.CENTER
        )
        layout.page_break_before = name in headings[:-1] or None
    head, page = section.header.paragraphs[0], OxmlElement("w:fldSimple")
    head.text = " / ".join(filter(None, (edition.author.rpartition(" ")[2], edition.title, " ")))
    head.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    page.set(qn("w:instr"), "PAGE")
    head._p.append(page)
    document.add_paragraph(edition.title, "Title")
    for line in (
        f"by {edition.author}" * bool(edition.author),
        f"about {round(edition.words, -2):,} words",
    ):
        document.add_paragraph(line, "Front Matter")
    # Adding at the end, or by a style's name, searches the whole document every time.
    end, ids = document.add_paragraph(), {style.name: style.style_id for style in styles}

    def add(runs: Sequence[tuple[str, bool]], style: str = "") -> None:
        paragraph = end.insert_paragraph_before()
        paragraph._p.style = ids.get(style)
        for words, italic in runs:
            paragraph.add_run(words).italic = italic or None

    for level, text in _body(edition):
        if level:
            add([(text, False)], f"Heading {level}")
        elif text == SCENE_BREAK:
            add([("#", False)], "Scene Break")
        else:
            add(runs_of(text))
    document.element.body.remove(end._p)
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _epub(edition: Edition) -> bytes:
    from jinja2 import Environment, FileSystemLoader

    parts = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("epub_parts")), autoescape=True
    )
    values = {
        "book": edition,
        "identifier": uuid.uuid5(uuid.NAMESPACE_OID, f"{edition.title} {edition.author}").urn,
        "modified": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "runs_of": runs_of,
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        for name in ("META-INF/container.xml", "package.opf", "nav.xhtml", "style.css"):
            archive.writestr(name, parts.get_template(name.rpartition("/")[2]).render(values))
        for number, chapter in enumerate(edition.chapters, 1):
            archive.writestr(
                f"chapter-{number}.xhtml",
                parts.get_template("chapter.xhtml").render(values, chapter=chapter),
            )
    return buffer.getvalue()
