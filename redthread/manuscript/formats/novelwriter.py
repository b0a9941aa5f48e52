"""novelWriter's markup, which looks like Markdown and is not."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import evolve

from redthread.manuscript.blocks import Block, Role, Style, TextRun, blocks_from
from redthread.manuscript.omissions import Aside

_HEADING = re.compile(r"(#{1,4})(!?) +(.*)")
_ROLES = {"#!": Role.TITLE, "#": Role.PART, "##": Role.CHAPTER, "##!": Role.CHAPTER}
_HEADER = re.compile(r"\+\+\+\n(?:.*\n){0,50}?\+\+\+\n")
_COMMAND = re.compile(r"\[(?:new ?page|vspace(?::\d+)?)\]", re.IGNORECASE)
_ALIGNMENT = re.compile(r"^>>? ?| ?<<?$")
_MARK = re.compile(
    r"\\(?P<escaped>[*_~\[\]=])|\[(?P<code>/?(?:[ibsum]|su[bp])|br|(?:footnote|field):[^\]]*)\]"
    r"|(?<![\w\\])(?P<mark>\*\*|\*|_|~~|==)(?P<inside>\S(?:.{0,5000}?[^\s\\])??)(?P=mark)(?!\w)",
    re.IGNORECASE,
)


def blocks(source: str) -> list[Block]:
    found, first = [], 1
    if header := _HEADER.match(source):
        found.append(Block(header[0].strip("+\n"), 1, aside=Aside.METADATA))
        source, first = source[header.end() :], header[0].count("\n") + 1
    for number, line in enumerate(map(str.strip, source.split("\n")), first):
        if line.startswith(("%%~", "@")):
            found.append(Block(line.lstrip("%~"), number, aside=Aside.METADATA))
        elif line.startswith("%"):
            what = (
                Aside.NOTES if line[1:].lstrip().lower().startswith("footnote") else Aside.COMMENTS
            )
            found.append(Block(line.lstrip("%~ "), number, aside=what))
        elif heading := _HEADING.fullmatch(line):
            role = _ROLES.get(heading[1] + heading[2], Role.SCENE)
            title = "".join(text for text, _ in _runs(heading[3].lstrip("*"), Style()))
            found.append(Block(" ".join(title.split()), number, len(heading[1]), role=role))
        elif _COMMAND.fullmatch(line):
            found.append(Block(line, number, aside=Aside.MARKUP))
        else:
            prose = blocks_from(_runs(_ALIGNMENT.sub("", line), Style()), number, Style())
            found += [evolve(block, prominent=False) for block in prose]
    return found


def _runs(line: str, style: Style) -> Iterator[TextRun]:
    at = 0
    for found in _MARK.finditer(line):
        yield line[at : found.start()] + (found["escaped"] or ""), style
        at, code = found.end(), (found["code"] or "").lower()
        if found["mark"] and found["inside"].strip("*"):
            yield from _runs(
                found["inside"], style._replace(italic=style.italic or found["mark"] == "_")
            )
        elif found["mark"]:
            yield found[0], style
        elif code in ("i", "/i"):
            style = style._replace(italic=code == "i")
        elif code == "br":
            yield "\n", style
    yield line[at:], style
