"""RTF. striprtf decodes the characters and keeps nothing else, so styles are first marked in it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from striprtf.striprtf import destinations, font_table_group, rtf_to_text

from redthread.manuscript.blocks import Block, Role, Style, TextRun, styled_as
from redthread.manuscript.formats.archive import corrupt
from redthread.manuscript.formats.pages import ORNAMENT_HEIGHT, Pages
from redthread.manuscript.limits import Allowance, require_shallow
from redthread.manuscript.omissions import Aside

_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_STYLE = re.compile(r"\\s(\d+)(?!\d)(?:[^{};]|\{[^{}]*\}){0,1000}?[ \n]([A-Za-z][^\\{};]{0,60});")
# A list's own numbers are layout, but "Chapter 3" is text.
_WORDED_LABEL = re.compile(r"[^{}]{0,400}?(?<![\\\w])[A-Z][A-Za-z]{2,} \w")
_ASIDES = {
    "footnote": Aside.NOTES,
    "annotation": Aside.COMMENTS,
    **{f"{edge}{side}": Aside.MARGINS for edge in ("header", "footer") for side in ("", *"lrf")},
}
#: Groups whose text is read, though striprtf would pass over them.
_READ = {"field", "fldrslt", "shp", "shpinst", "shptxt", "do", "dptxbxtext", "result", *_ASIDES}
_UNREAD = {"fonttbl", "colortbl", "stylesheet", "shprslt", "listtext", "pntext", *destinations}
_PARAGRAPH_ENDS = {"par", "cell", "nestcell", "sect"}
TWIPS_TO_THE_INCH = 1440
#: Noncharacters, which no text holds: a change of style, and the end of a paragraph.
_STYLED, _ENDED = "\ufdd0", "\ufdd1"


def blocks(content: bytes, name: str) -> list[Block]:
    pages = Pages()
    for runs, style, empty in paragraphs(content, name):
        pages.add(runs, style, empty)
    return pages.blocks


def paragraphs(content: bytes, name: str) -> Iterator[tuple[list[TextRun], Style, Role | None]]:
    """Each one's text and style, and what it stands for if it has no text."""
    source = content.decode("latin-1").replace("}¬}", "}}")  # Apple's mark for an attachment
    marker = _Marker(source, name)
    page = re.search(r"\\ansicpg(\d+)", source[:500])
    encoding = f"cp{page[1]}".replace("cp10000", "mac_roman") if page else "cp1252"
    try:
        text = rtf_to_text(f"{{{font_table_group(source)}{marker.marked()}}}", encoding, "replace")
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        styles, style = iter(marker.styles), Style()
        for paragraph, (layout, empty) in zip(text.split(_ENDED), marker.layouts, strict=False):
            first, *others = paragraph.split(_STYLED)
            runs = [(first, style), *((part, style := next(styles, style)) for part in others)]
            yield runs, layout, empty
    except (LookupError, ValueError) as error:
        raise corrupt(name, str(error)) from None


class _Marker:
    """Keeps the tokens that spell text, and notes the style at each mark that it leaves."""

    def __init__(self, source: str, name: str) -> None:
        self._source, self._name = source, name
        self._named = dict(
            _STYLE.findall(source[:200_000].partition("\\stylesheet")[2].partition("}}")[0])
        )
        self.styles: list[Style] = []
        self.layouts: list[tuple[Style, Role | None]] = []
        self._kept: list[str] = []
        self._empty: Role | None = Role.GAP
        self._drop_cap = False

    def _tokens(self) -> Iterator[re.Match[str]]:
        at = 0
        while token := _TOKEN.match(self._source, at):
            at = token.end() + (max(0, int(token[2] or 0)) if token[1] == "bin" else 0)
            yield token

    def marked(self) -> str:
        #: For each open group: its style, and whether it is passed over.
        groups, optional, allowance = [(Style(), False)], False, Allowance()
        last = Style()
        for token in self._tokens():
            text, word, (style, unread) = token[0], token[1], groups[-1]
            if text == "{":
                groups.append(groups[-1])
                require_shallow(len(groups), self._name)
                self._kept.append(text)
            elif text == "}":
                if groups[1:]:
                    self._kept.append(text)
                    groups.pop()
                    last = style
            elif word in ("pict", "shp", "NeXTGraphic"):
                self._empty = self._empty and Role.BREAK
                groups[-1] = style, unread or word != "shp"
            elif word in ("pichgoal", "shpbottom"):
                tall = int(token[2] or 0) > ORNAMENT_HEIGHT * TWIPS_TO_THE_INCH
                self._empty = None if tall else self._empty
            elif (
                unread
                or text == "\\*"
                or (word == "listtext" and _WORDED_LABEL.match(self._source, token.end()))
            ):
                pass
            elif word == "dropcapli":
                self._drop_cap = True
            elif word not in _READ and (optional or word in _UNREAD):
                groups[-1] = style, True
            elif word in _PARAGRAPH_ENDS or text in ("\\\n", "\\\r"):
                self._end(style)
            elif word and (changed := self._changed(style, word, token[2])) != style:
                groups[-1] = changed, False
            elif word in ("page", "pagebb"):
                self._empty = None
                self._show(style, "\\line " * (word == "page"))
            elif word not in ("row", "nestrow", "ansicpg", "bin", *_READ):
                allowance.spend([text.replace("\n", "")] if len(text) > 40 else (), self._name)
                self._show(style, text)
            optional = text == "\\*" or (optional and text.isspace())
        if groups[1:]:
            raise corrupt(self._name, "it is cut short")
        self.layouts.append((last._replace(aside=None), None))
        return "".join(self._kept)

    def _show(self, style: Style, text: str) -> None:
        if text and (not self.styles or self.styles[-1] != style):
            self.styles.append(style)
            self._kept.append(_escaped(_STYLED))
        self._kept.append(
            f"{text} " if text[:1] == "\\" and text[1:2].isalpha() and text[-1] != " " else text
        )

    def _end(self, style: Style) -> None:
        if style.aside in (*_ASIDES.values(), Aside.DELETED):
            self._show(style, " ")
        elif self._drop_cap:
            self._drop_cap = False
        else:
            self.layouts.append((style._replace(aside=None), self._empty))
            self._kept.append(_escaped(_ENDED))
            self._empty = Role.GAP

    def _changed(self, style: Style, word: str, value: str | None) -> Style:
        on, switches = value != "0", {"v": Aside.HIDDEN, "deleted": Aside.DELETED}
        match word:
            case "i":
                return style._replace(italic=on)
            case "b":
                return style._replace(bold=on)
            case "v" | "deleted" if style.aside in (None, switches[word]):
                return style._replace(aside=switches[word] if on else None)
            case "plain":
                aside = None if style.aside in switches.values() else style.aside
                return style._replace(italic=False, bold=False, aside=aside)
            case "pard":
                aside = None if style.aside in (Aside.CONTENTS, Aside.CAPTIONS) else style.aside
                return style._replace(centred=False, level=0, role=Role.TEXT, aside=aside)
            case "qc" | "ql" | "qj" | "qr":
                return style._replace(centred=word == "qc")
            case "s":
                return styled_as(self._named.get(value, "").strip(), style)
            case "outlinelevel" if style.role is not Role.TITLE:
                return style._replace(level=int(value) + 1 if value and value in "012345" else 0)
        return style._replace(aside=_ASIDES[word]) if word in _ASIDES else style


def _escaped(mark: str) -> str:
    return f"{{\\uc0\\u{ord(mark)} }}"
