"""The marks inside a paragraph. Prose is kept as Markdown, in which only italics have meaning."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from redthread.manuscript.omissions import Aside

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

#: What stands in a `Piece` where its source line ends.
WRAP = "\r"
#: markdown-it slows on a long paragraph, so one is parsed in stretches of about this length.
STRETCH = 10_000
_MARKUP = re.compile(r"[*_\\\[`<]|~~|==|&#?\w+;")
_TO_ESCAPE = re.compile(r"[*_\\\[`<]|~(?=~)|=(?==)|&(?=#?\w+;)")
# Any other angle brackets are prose: some books set telepathy in them.
_TAG = re.compile(
    r"<(/?)(a|b|big|blockquote|br|center|cite|code|del|div|em|font|hr|i|img|ins|li|mark|ol|p|s"
    r"|section|small|span|strike|strong|sub|sup|u|ul)"
    r"""((?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s"'>]+))*)\s*/?>""",
    re.IGNORECASE,
)
_WIKI_LINK = re.compile(r"(!?)\[\[([^\[\]|\n]{1,300})(?:\|([^\[\]\n]{0,300}))?\]\]")
_HIGHLIGHT = re.compile(r"(?<![=\w\\])==(?![\s=])([^=]{1,2000})(?<![\s\\])==(?![=\w])")


class Piece(NamedTuple):
    text: str
    italic: bool = False
    bold: bool = False
    aside: Aside | None = None


def with_inline_rules(parser: MarkdownIt) -> None:
    from mdit_py_plugins.attrs import attrs_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    parser.enable("strikethrough").use(attrs_plugin, spans=True)
    parser.use(footnote_plugin, move_to_end=False, always_match_refs=True)
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt().use(with_inline_rules)


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if found and not silent:
        embedded, target, label = found.groups()
        token = state.push("wiki_link", "", 0)
        token.content = "" if embedded else label or target.partition("#")[0] or target[1:]
        token.attrs["href"] = f"{target} {label or ''}" if embedded else target
    if found:
        state.pos = found.end()
    return bool(found)


def pieces_of(source: str, references: dict[str, Any] | None = None) -> list[Piece]:
    """What a reader sees of some Markdown, and what is set aside. A line break is a newline."""
    if not _MARKUP.search(source):
        return [Piece(source.replace("\n", WRAP))]
    parser, pieces = _parser(), list[Piece]()
    for stretch in _stretches(_HIGHLIGHT.sub(r"\1", source)):
        notes: dict[str, Any] = {"references": references or {}}
        pieces += _pieces(parser.inline.parse(stretch, parser, notes, []), notes)
    return pieces


def _stretches(source: str) -> Iterator[str]:
    start = 0
    while start < len(source):
        end = start + STRETCH
        # Cut at a space outside italics, if there is one near.
        spaces = (s.end() for s in re.compile(" ").finditer(source, end, end + STRETCH // 4))
        clear = (at for at in spaces if not any(source.count(m, start, at) % 2 for m in "*_"))
        end = next(clear, end + STRETCH // 4)
        yield source[start:end]
        start = end


def _pieces(tokens: Iterable[Token], notes: dict[str, Any]) -> Iterator[Piece]:
    depth = {"em": 0, "strong": 0}
    for token in tokens:
        text = token.content
        tag = _TAG.fullmatch(text) if token.type == "html_inline" else None
        if address := token.attrs.get("href") or token.attrs.get("src") or (tag and tag[3].strip()):
            shown = address == text or token.markup == "autolink"
            yield Piece(
                "" if shown else f"{address} {token.attrs.get('title', '')} ", aside=Aside.MARKUP
            )
        if token.type == "span_open":
            yield Piece(" ".join(map(str, token.attrs.values())), aside=Aside.MARKUP)
        elif token.tag in depth:
            depth[token.tag] += token.nesting
        elif tag:
            name = {"i": "em", "cite": "em", "b": "strong"}.get(tag[2].lower(), tag[2].lower())
            if name in depth:
                depth[name] = max(0, depth[name] + (-1 if tag[1] else 1))
            yield Piece({"br": "\n", "p": "\n", "li": "\n", "hr": "\n* * *\n"}.get(name, ""))
        elif token.type == "image":
            yield Piece(f"{text} ", aside=Aside.CAPTIONS)
        elif token.type == "footnote_ref":
            note = notes["footnotes"]["list"][token.meta["id"]]
            yield Piece(note.get("content", ""), aside=Aside.NOTES)
        else:
            text = {"softbreak": WRAP, "hardbreak": f"\n{WRAP}"}.get(
                token.type, text.replace("\n", WRAP)
            )
            yield Piece(text, depth["em"] > 0, depth["strong"] > 0)


def runs_of(paragraph: str) -> list[tuple[str, bool]]:
    """A paragraph without its marks: each run of text, and whether it is in italics."""
    return _merged(
        (
            f" [{piece.text}]" if piece.aside else piece.text.replace("\n", " ").replace(WRAP, " "),
            piece.italic,
        )
        for piece in pieces_of(paragraph)
        if piece.text and piece.aside in (None, Aside.NOTES)
    )


def unmarked(paragraph: str) -> str:
    return "".join(text for text, _ in runs_of(paragraph))


def has_asides(paragraph: str) -> bool:
    """Whether `unmarked` would leave words out, such as a link's address."""
    return any(piece.aside and piece.text for piece in pieces_of(paragraph))


def shown_in(paragraph: str) -> list[tuple[int, int, bool]]:
    """Where the text between a paragraph's marks lies, and whether it is in italics."""
    spans, end = [], 0
    for piece in pieces_of(paragraph):
        if piece.text.strip("\n") and not piece.aside:
            if (start := paragraph.find(piece.text, end)) < 0:
                return [(0, len(paragraph), False)]
            spans.append((start, end := start + len(piece.text), piece.italic))
    return spans


def marked(runs: Iterable[tuple[str, bool]], escape: bool = True) -> str:
    """The reverse of `runs_of`. Nothing is escaped unless it would be taken for a mark."""
    merged = _merged(runs)
    bare = _with_marks(merged)
    if not escape or not any(_MARKUP.search(text) for text, _ in merged):
        return bare
    safe = _with_marks([(_TO_ESCAPE.sub(r"\\\g<0>", text), italic) for text, italic in merged])
    return bare if runs_of(bare) == runs_of(safe) else safe


def _merged(runs: Iterable[tuple[str, bool]]) -> list[tuple[str, bool]]:
    groups = groupby((run for run in runs if run[0]), key=lambda run: run[1])
    return [("".join(text for text, _ in group), italic) for italic, group in groups]


def _with_marks(runs: list[tuple[str, bool]]) -> str:
    parts = []
    for index, (text, italic) in enumerate(runs):
        before = runs[index - 1][0][-1] if index else " "
        after = runs[index + 1][0][0] if index + 1 < len(runs) else " "
        # Markdown sees no mark between a letter and punctuation, so the mark moves inwards.
        first, last = (r"[^\W_]" if edge.isalnum() else r"\S" for edge in (before, after))
        opening, closing = re.search(first, text), re.search(last, text[::-1])
        if italic and opening and closing:
            start, end = opening.start(), len(text) - closing.start()
            text = f"{text[:start]}*{text[start:end]}*{text[end:]}"
        parts.append(text)
    return "".join(parts)
