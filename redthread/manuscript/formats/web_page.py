"""One XHTML page of an e-book, with its style sheets applied."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement

import cssselect2
import tinycss2

from redthread.manuscript.blocks import Role, Style, TextRun
from redthread.manuscript.formats.archive import attribute
from redthread.manuscript.formats.pages import Pages
from redthread.manuscript.limits import require_shallow
from redthread.manuscript.omissions import Aside
from redthread.resources import data, patterns_in

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "div", "dt"),
    *("figcaption", "figure", "footer", "header", "li", "nav", "p", "pre", "section", "td", "th"),
}
_VOID = {"area", "base", "br", "col", "hr", "img", "input", "link", "meta", "source", "wbr"}
_ASIDES = {
    "nav": Aside.CONTENTS,
    "aside": Aside.NOTES,
    "rt": Aside.NOTES,
    "figcaption": Aside.CAPTIONS,
}
_PROPERTIES = (
    "font",
    "font-style",
    "font-weight",
    "display",
    "visibility",
    "text-align",
    "font-family",
    "margin-top",
)
_DEFAULT_SHEET = """
    i, em, cite, dfn { font-style: italic } b, strong { font-weight: bold }
    center { text-align: center } [hidden] { display: none }
"""
#: A picture described in more words than this is an illustration, and parts no scenes.
ORNAMENT_WORDS = 3
_INITIAL = '[“‘"]?[A-ZÀ-Þ]'
_EPUB = "http://www.idpf.org/2007/ops"
_pattern = patterns_in("manuscripts")
Declarations = list[tuple[str, str, bool]]


class _Tree(HTMLParser):
    """E-books are often not the XML that they claim to be."""

    def __init__(self, source: str, name: str) -> None:
        super().__init__()
        self.root = Element("html")
        self._open, self._name = [self.root], name
        self.feed(source)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("p", "li") and self._open[-1].tag == tag:
            self._open.pop()
        named = {key.replace("epub:", f"{{{_EPUB}}}"): value or "" for key, value in attrs}
        element = SubElement(self._open[-1], tag, named)
        self._open += [] if tag in _VOID else [element]
        require_shallow(len(self._open), self._name)

    def handle_endtag(self, tag: str) -> None:
        at = max((n for n, element in enumerate(self._open) if element.tag == tag), default=0)
        del self._open[at or len(self._open) :]

    def handle_data(self, data: str) -> None:
        if len(parent := self._open[-1]):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data


def _declarations(source: object) -> Declarations:
    return [
        (one.lower_name, tinycss2.serialize(one.value).strip().lower(), one.important)
        for one in tinycss2.parse_blocks_contents(source)
        if one.type == "declaration" and one.lower_name in _PROPERTIES
    ]


@cache
def _matcher(sheets: tuple[str, ...]) -> cssselect2.Matcher:
    matcher = cssselect2.Matcher()
    for sheet in (_DEFAULT_SHEET, *sheets):
        for rule in tinycss2.parse_stylesheet(sheet):
            if rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
                try:
                    selectors = cssselect2.compile_selector_list(rule.prelude, {"epub": _EPUB})
                except cssselect2.SelectorError:
                    continue  # as a reading system does
                for selector in (one for one in selectors if not one.pseudo_element):
                    matcher.add_selector(selector, declarations)
    return matcher


def _with_property(style: Style, name: str, value: str) -> Style:
    if value == "inherit":
        return style
    if name in ("font", "font-style"):
        return style._replace(italic="italic" in value or "oblique" in value)
    if name == "font-family":
        return style._replace(italic=style.italic or "italic" in value.partition(",")[0])
    if name == "font-weight":
        return style._replace(bold=value in ("bold", "bolder", "600", "700", "800", "900"))
    return style._replace(centred=value == "center") if name == "text-align" else style


def _purpose(element: Element) -> Aside | None:
    stated = f"{attribute(element, 'type') or ''} {element.get('role', '')}".replace(
        "doc-", ""
    ).split()
    kinds = data("manuscripts")["epub_types"].items()
    found = (what for word in stated for what, words in kinds if re.fullmatch(words, word))
    classes = element.get("class", "")
    if _pattern("epub_classes", "page_number").search(classes):
        return Aside.MARKUP
    # An aside that has a class of its own may be a letter or a sign.
    styled = element.tag == "aside" and classes and "note" not in classes.lower()
    return next(map(Aside, found), None if styled else _ASIDES.get(element.tag))


class WebPage:
    def __init__(self, source: str, name: str, sheet_at: Callable[[str], str]) -> None:
        """`sheet_at` gives the style sheet that the page links to by an address."""
        self._root = _Tree(source, name).root
        self._matcher = _matcher(tuple(self._sheets(sheet_at)))
        self._runs: list[TextRun] = []
        self._pictures: list[str] = []

    def _sheets(self, sheet_at: Callable[[str], str]) -> Iterator[str]:
        for element in self._root.iter():
            if element.tag == "style":
                yield element.text or ""
            elif element.tag == "link" and element.get("rel", "").lower() == "stylesheet":
                yield sheet_at(element.get("href", ""))

    def add_to(self, pages: Pages, aside: Aside | None) -> None:
        self._pages = pages
        root = cssselect2.ElementWrapper.from_html_root(self._root)
        self._read(root, Style(aside=aside), Style())
        self._flush(Style(), None)

    def _styled(self, node: cssselect2.ElementWrapper, style: Style) -> tuple[Style, bool, bool]:
        """Its style, whether it is a block, and whether it has a line or more of space above."""
        element = node.etree_element
        declared = [one for match in self._matcher.match(node) for one in match[-1]]
        declared += _declarations(element.get("style")) if element.get("style") else []
        values = {name: value for name, value, _ in sorted(declared, key=lambda one: one[2])}
        for name, value in values.items():
            style = _with_property(style, name, value)
        hidden = values.get("display") == "none" or values.get("visibility") == "hidden"
        level = _HEADINGS.get(element.tag, style.level)
        # A heading is often hidden behind a picture of itself.
        aside = style.aside or _purpose(element) or (Aside.HIDDEN if hidden and not level else None)
        block = element.tag in _BLOCKS or values.get("display") == "block"
        spaced = re.match(r"(?:1\.[5-9]\d*|[2-9](?:\.\d+)?)em", values.get("margin-top", ""))
        return style._replace(level=level, aside=aside), block, bool(spaced)

    def _mark(self, node: cssselect2.ElementWrapper, block: bool, spaced: bool) -> None:
        """Note what an element stands for beside its text."""
        element = node.etree_element
        if element.tag == "hr" or (
            block and _pattern("epub_classes", "scene_break").search(element.get("class", ""))
        ):
            self._pages.mark(Role.BREAK)
        elif (
            spaced
            and element.tag == "p"
            and all(a.local_name != "blockquote" for a in node.ancestors)
        ):
            self._pages.mark(Role.GAP)
        if element.tag not in ("img", "svg"):
            return
        described = element.get("alt", "")
        if re.fullmatch(_INITIAL, described) and (element.tail or "")[:1].isalnum():
            self._runs.append((described, Style()))
        elif any(above.local_name == "figure" for above in node.ancestors):
            self._runs.append((described, Style(aside=Aside.CAPTIONS)))
        else:
            self._pictures.append(described)

    def _read(self, node: cssselect2.ElementWrapper, outer: Style, paragraph: Style) -> None:
        element = node.etree_element
        if element.tag in ("head", "script", "style", "title"):
            return
        style, block, spaced = self._styled(node, outer)
        if outer.level or element.tag == "br":
            self._runs.append(("\n" * (block or element.tag == "br"), style))
            block = False
        if block or element.tag == "hr":
            self._flush(paragraph, None)
        if style.aside is Aside.HIDDEN and re.fullmatch(_INITIAL, element.text or ""):
            style = style._replace(aside=outer.aside)  # the letter that a drop cap's picture shows
        if not style.aside:
            self._mark(node, block and not style.level, spaced)
        paragraph, newline = style if block else paragraph, "\n" if element.tag == "pre" else " "
        self._runs.append(((element.text or "").replace("\n", newline), style))
        for child in node.iter_children():
            self._read(child, style, paragraph)
            self._runs.append(((child.etree_element.tail or "").replace("\n", newline), style))
        if block:
            self._flush(paragraph, Role.GAP if element.tag == "p" else None)

    def _flush(self, style: Style, empty: Role | None) -> None:
        described = " ".join(self._pictures)
        if self._pictures and not any(text.strip() for text, look in self._runs if not look.aside):
            if style.level:
                self._runs.append((described, style))
                empty = Role.TEXT
            else:
                self._runs.append((described, style._replace(aside=Aside.CAPTIONS)))
                empty = Role.BREAK if len(described.split()) <= ORNAMENT_WORDS else None
        self._pages.add(self._runs, style, empty)
        self._runs, self._pictures = [], []
