"""The labels that Word puts before numbered paragraphs, such as "Chapter 3"."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from redthread.manuscript.formats.archive import attribute, value_of

_ROMAN = (
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
)


class Numbering:
    def __init__(self, root: Element) -> None:
        shapes = {
            attribute(shape, "abstractNumId"): {
                attribute(one, "ilvl") or "": one for one in shape.iterfind("{*}lvl")
            }
            for shape in root.iterfind("{*}abstractNum")
        }
        self._levels = {
            attribute(one, "numId"): shapes.get(value_of(one, "abstractNumId"), {})
            for one in root.iterfind("{*}num")
        }
        #: How many paragraphs each list has had at each level.
        self._counts: dict[str, dict[str, int]] = {}

    def level_for(self, key: str, style: str | None) -> str:
        levels = self._levels.get(key, {}).items() if style else ()
        return next((level for level, shape in levels if value_of(shape, "pStyle") == style), "0")

    def next_label(self, key: str, level: str) -> str:
        shapes, counts = self._levels.get(key, {}), self._counts.get(key, {})
        kept = {
            n: count
            for n, count in counts.items()
            if n <= level or value_of(shapes.get(n), "lvlRestart") == "0"
        }
        counts = self._counts[key] = kept | {level: counts.get(level, 0) + 1}

        def number(slot: re.Match[str]) -> str:
            shape = shapes.get(at := str(int(slot[1]) - 1))
            numerals = value_of(shape, "numFmt") or ""
            if numerals == "none":
                return ""
            start = (value_of(shape, "start") or "")[:6]
            value = counts.get(at, 1) - 1 + (int(start) if start.isdecimal() else 1)
            return _roman(value) if "Roman" in numerals and value < 400 else str(value)

        template = value_of(shapes.get(level), "lvlText") or ""
        return re.sub("%([1-9])", number, template[:100]).strip()


def _roman(number: int) -> str:
    letters = ""
    for value, numeral in _ROMAN:
        times, number = divmod(number, value)
        letters += numeral * times
    return letters
