"""Markdown, with the habits of Obsidian, pandoc and Jekyll, and of people who write fiction in it.

An indent is not code, and a list keeps its numbers and dashes, since a dash may open speech.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from redthread.manuscript.blocks import Block, Role, with_plain_spaces
from redthread.manuscript.comments import without_comments
from redthread.manuscript.inline import WRAP, Piece, marked, pieces_of, with_inline_rules
from redthread.manuscript.omissions import Aside
from redthread.manuscript.plain import hash_heading
from redthread.manuscript.structure.labels import could_be_title, is_ornament
from redthread.manuscript.wrapping import wrapping_of
from redthread.resources import data, patterns_in

#: Italics may run over this many lines that are not one paragraph, as they do in verse.
LONGEST_STANZA = 30
_pattern = patterns_in("markdown", re.NOFLAG)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True})
    parser.disable(["code", "list", "hr", "html_block", "inline", "text_join"])
    parser.use(front_matter_plugin).use(with_inline_rules)
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.before("fence", "ornament", _ornament, {"alt": interrupts})
    return parser


def _ornament(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    """Markdown's own rules would take ~~~ for a fence, and # for a heading."""
    found = is_ornament(state.src[state.bMarks[line] : state.eMarks[line]].strip())
    if found and not silent:
        state.push("hr", "", 0).map = [line, line + 1]
        state.line = line + 1
    return found


def metadata(source: str) -> dict[str, Any]:
    """The YAML at the top of a file. Every value is text."""
    import yaml

    found = _pattern("yaml").match(source)
    try:
        values = yaml.load(found[1], yaml.BaseLoader) if found else None
    except (yaml.YAMLError, RecursionError):
        return {}
    return values if isinstance(values, dict) else {}


def title_of(source: str) -> str:
    if pandoc := _pattern("title_block").match(source):
        return pandoc[0].partition("\n")[0].strip("% ")
    stated = _pattern("title").search(source[:5000]) if source.startswith(("---", "+++")) else None
    title = metadata(source).get("title") if stated else ""
    # A title with a colon in it is often left unquoted, which YAML refuses.
    return title if isinstance(title, str) else stated[1].strip("\"' ") if stated else ""


def order_of(source: str) -> float | None:
    front = _pattern("yaml").match(source)
    stated = _pattern("order").search(front[1]) if front else None
    return float(stated[1]) if stated else None


def blocks(source: str) -> list[Block]:
    source, found = _prepared(source)
    lines = source.split("\n")
    notes: dict[str, Any] = {}
    tokens = _parser().parse(source, notes)
    return [*found, *_Reader(lines, notes.get("references", {})).blocks(tokens)]


def _prepared(source: str) -> tuple[str, list[Block]]:
    """The source as markdown-it should see it, line for line, and what was taken out."""
    found = []
    if header := _pattern("title_block").match(source) or _pattern("toml").match(source):
        found.append(Block(header[0].strip("+%\n "), 1, aside=Aside.METADATA))
        source = "\n" * header[0].count("\n") + source[header.end() :]
    elif source.startswith("---") and not _pattern("yaml").match(source):
        source = f" {source}"  # a scene break, which must not open front matter
    marks = {row[0]: (row[1], Aside(row[2])) for row in data("markdown")["comments"]}
    source, comments = without_comments(source, marks)
    found += comments

    def set_aside(markup: re.Match[str]) -> str:
        found.append(Block(markup[0].strip(), 0, aside=Aside.MARKUP))
        return ""

    source = _pattern("markup").sub(set_aside, _pattern("critic_marks").sub("", source))
    for name, replacement in (("latex_italics", r"*\1*"), ("raised", r"\1\2")):
        source = _pattern(name).sub(replacement, source)
    return "\n".join(map(_regular, source.split("\n"))), found


def _regular(line: str) -> str:
    line = _pattern("deep_quote").sub("> ", line.rstrip())
    if tagged := _pattern("html_heading").fullmatch(line):
        return f"{'#' * int(tagged[1])} {tagged[2]}"
    level, title = hash_heading(line)
    return f"{'#' * level} {title}" if level else line


class _Reader:
    def __init__(self, lines: list[str], references: dict[str, Any]) -> None:
        self._lines = lines
        self._wrapping = wrapping_of(lines)
        self._has_hashes = sum(bool(re.match("#+ ", line)) for line in lines) > 1
        self._references = {
            label: link
            for label, link in references.items()
            if _pattern("address").search(link["href"])
        }

    def blocks(self, tokens: list[Token]) -> Iterator[Block]:
        #: Why each open quotation or note is left out, if it is.
        within: list[Aside | None] = [None]
        for index, token in enumerate(tokens):
            first, end = token.map or (0, 0)
            if token.type in ("blockquote_open", "footnote_reference_open"):
                note = token.type != "blockquote_open" or _pattern("note").match(self._lines[first])
                within.append(Aside.NOTES if note else within[-1])
            elif token.type in ("blockquote_close", "footnote_reference_close"):
                within.pop()
            elif within[-1] and token.content:
                yield Block(token.content, first + 1, aside=within[-1])
            elif token.type == "front_matter":
                yield Block(token.content, 1, aside=Aside.METADATA)
            elif token.type == "hr":
                yield Block("", first + 1, role=Role.BREAK)
            elif token.type == "definition":
                yield from self._definition(token, first, end)
            elif token.type == "fence":
                yield from self._fenced(token, first)
            elif token.type == "inline" and tokens[index - 1].type == "heading_open":
                yield from self._heading(tokens[index - 1], token.content, first)
            elif token.type == "inline":
                yield from self._paragraphs(token.content, first)

    def _definition(self, token: Token, first: int, end: int) -> Iterator[Block]:
        """`[Ana]: Hello` is a link's address to Markdown, and a line of chat to a novelist."""
        text = "\n".join(line.lstrip("> ") for line in self._lines[first:end])
        if _pattern("link_comment").match(text):
            yield Block(text.partition(":")[2].strip("#<> "), first + 1, aside=Aside.COMMENTS)
        elif token.meta["id"] in self._references:
            yield Block(text, first + 1, aside=Aside.MARKUP)
        else:
            yield from self._paragraphs(text, first)

    def _fenced(self, token: Token, first: int) -> Iterator[Block]:
        yield Block(token.info, first + 1, aside=Aside.MARKUP)
        if _pattern("program").match(token.info.strip()):
            yield Block(token.content, first + 2, aside=Aside.MARKUP)
        else:
            yield from self._paragraphs(token.content, first + 1)

    def _heading(self, opening: Token, content: str, first: int) -> Iterator[Block]:
        underlined = opening.markup in "-="
        # Where headings have hashes, --- under a line is a scene break typed too close.
        doubtful = not could_be_title(content) or (opening.markup == "-" and self._has_hashes)
        if underlined and ("\n" in content or doubtful):
            yield from self._paragraphs(content, first)
            yield Block("", first + 2 + content.count("\n"), role=Role.BREAK)
            return
        if attributes := _pattern("heading_attributes").search(content):
            yield Block(attributes[0].strip(), first + 1, aside=Aside.MARKUP)
            content = content[: attributes.start()]
        pieces = pieces_of(content, self._references)
        shown = [p for p in pieces if not p.aside and p.text.strip()]
        # A heading that is only a picture is named by the picture's description.
        wanted = None if shown else Aside.CAPTIONS
        yield from _asides([p for p in pieces if p.aside != wanted], first + 1)
        title = "".join(p.text for p in pieces if p.aside == wanted)
        yield Block(" ".join(title.split()), first + 1, int(opening.tag[1]))

    def _continues(self, previous: str, line: str) -> bool:
        """Some put each clause on a line of its own."""
        clause = previous.endswith((",", ";")) and line[:1].islower()
        return clause or self._wrapping.continues(previous, line)

    def _paragraphs(self, content: str, first: int) -> Iterator[Block]:
        """Markdown's paragraph is several of the author's if they put no blank lines between."""
        if callout := _pattern("callout").match(content):
            yield Block(callout[0], first + 1, aside=Aside.MARKUP)
        lines = [
            _without_layout(line) for line in content[callout.end() if callout else 0 :].split("\n")
        ]
        typed = self._lines[first : first + len(lines)]
        opens = [
            not (n and lines[n] and lines[n - 1] and self._continues(typed[n - 1], line))
            or _pattern("item").match(line) is not None
            for n, line in enumerate(typed)
        ]
        starts = [n for n, new in enumerate(opens) if new] if lines[LONGEST_STANZA:] else [0]
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
            pieces = pieces_of(text := "\n".join(lines[start:end]), self._references)
            mended = _pattern("space_in_marks").sub(r"\1\2\1 ", text) if "*" in text else text
            if mended != text and any("*" in piece.text for piece in pieces):
                pieces = pieces_of(mended, self._references)
            yield from _asides(pieces, first + start + 1)
            yield from _split(pieces, first + start + 1, opens[start + 1 : end])


def _without_layout(line: str) -> str:
    line = line.strip()
    if line.startswith("|"):
        cells = (cell.strip() for cell in re.split(r"(?<!\\)\|(?![^\[]{0,300}\]\])", line))
        return "" if _pattern("table_rule").fullmatch(line) else "<br>".join(filter(None, cells))
    return _pattern("bullet").sub("• ", line)


def _asides(pieces: list[Piece], line: int) -> Iterator[Block]:
    return (Block(piece.text.strip(), line, aside=piece.aside) for piece in pieces if piece.aside)


def _split(pieces: list[Piece], line: int, opens: list[bool]) -> Iterator[Block]:
    """Blocks, where `opens` says for each line after the first whether it starts one."""
    paragraphs: list[tuple[int, list[Piece]]] = [(line, [])]
    starts = iter(opens)
    for piece in (piece for piece in pieces if not piece.aside):
        for part in re.split(f"([\n{WRAP}])", piece.text):
            line += part == WRAP
            if part == "\n" or (part == WRAP and (next(starts, False) or not paragraphs[-1][1])):
                paragraphs.append((line, []))
            elif part:
                paragraphs[-1][1].append(piece._replace(text=part))
    for number, parts in paragraphs:
        text = with_plain_spaces(marked((part.text, part.italic) for part in parts)).strip()
        wraps = tuple(found.end() for found in re.finditer(WRAP, text))
        bold = all(part.bold for part in parts if part.text.strip())
        if text:
            yield Block(text.replace(WRAP, " "), number, wraps=wraps, prominent=bold)
        elif any("\u00a0" in part.text for part in parts):
            yield Block("", number, role=Role.GAP)
