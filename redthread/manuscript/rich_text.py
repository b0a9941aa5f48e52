"""RTF. striprtf keeps only the text, so headings and italics are first marked in it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from redthread.manuscript.archive import MAX_NESTING
from redthread.manuscript.blocks import Block, TextRun, blocks_from
from redthread_core import InputError

_TOKEN = re.compile(
    r"\\(i|plain|deleted|outlinelevel|pard|s)(\d*)(?![a-z]) ?"
    r"|\\[a-z]+-?\d* ?|\\'..|\\.|[{}]|[^\\{}]+",
    re.DOTALL,
)
_HEADING_STYLE = re.compile(r"\\s(\d+)(?!\d)[^{};]{0,400}[ \n][Hh]eading \d;")
_ITALIC, _ROMAN, _HEADING = "\ue000", "\ue001", "\ue002"


def blocks(content: bytes, name: str) -> Iterator[Block]:
    from striprtf.striprtf import rtf_to_text

    source = content.decode("latin-1")
    page = re.search(r"\\ansicpg(\d+)", source[:500])
    try:
        text = rtf_to_text(_marked(source, name), f"cp{page[1]}" if page else "cp1252", "replace")
    except (LookupError, ValueError) as error:
        raise InputError(f"{name} is corrupt ({error}). Save it again, or as .docx.") from None
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    number, italic = 0, False
    for line in text.split("\n"):
        runs: list[TextRun] = []
        for part in re.split(f"([{_ITALIC}{_ROMAN}])", line.replace(_HEADING, "")):
            if part in (_ITALIC, _ROMAN):
                italic = part == _ITALIC
            elif part:
                runs.append((part, italic))
        found = blocks_from(runs, number + 1, int(_HEADING in line))
        number += bool(found)
        yield from found


def _marked(source: str, name: str) -> str:
    """The source without deleted text, and with a mark wherever italics or a heading begin."""
    heading_styles = set(_HEADING_STYLE.findall(source[:100_000]))
    #: For each open group: italic, deleted.
    groups, kept = [(False, False)], []
    for token in _TOKEN.finditer(source):
        word, value = token[1], token[2]
        was = italic, deleted = groups[-1]
        if token[0] == "{":
            groups.append(was)
        elif token[0] == "}" and len(groups) > 1:
            groups.pop()
        elif word in ("i", "deleted", "plain"):
            on = value != "0" and word != "plain"
            groups[-1] = (italic if word == "deleted" else on, deleted if word == "i" else on)
        if len(groups) > MAX_NESTING:
            raise InputError(f"{name} is nested more than {MAX_NESTING} deep, which is the limit.")
        if not deleted or token[0] in "{}":
            kept.append(token[0])
        if groups[-1][0] != italic and len(groups) > 1:
            kept.append(_escaped(_ROMAN if italic else _ITALIC))
        if (word == "outlinelevel" and value < "6") or (word == "s" and value in heading_styles):
            kept.append(_escaped(_HEADING))
    if len(groups) > 1:
        raise InputError(f"{name} is corrupt (it is cut short). Save or download it again.")
    return "".join(kept)


def _escaped(mark: str) -> str:
    return f"{{\\uc0\\u{ord(mark)} }}"
