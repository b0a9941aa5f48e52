"""What one short line says of itself: "Chapter 3: The Ford" has a word, a number and a title."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from attrs import evolve, frozen

from redthread.manuscript.wrapping import ENDS_SENTENCE
from redthread.resources import data, patterns_in

LONGEST_HEADING = 120
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_SEPARATOR = r"(?P<mark>\s*[.:,)|/•·—–-]+\s*|\s+|$)"
pattern = patterns_in("headings")


@frozen
class Label:
    #: The line without any ornament round it.
    line: str
    #: "part", "chapter", "scene", "opening", "middle" or "closing", if its word says so.
    kind: str = ""
    word: str = ""
    number: int | None = None
    #: How the number is written: "digits", "roman" or "words".
    numerals: str = ""
    title: str = ""
    #: What parts the number from the title, other than a space.
    mark: str = ""
    ornament: str = ""

    @property
    def is_named(self) -> bool:
        """Whether it is a prologue or the like."""
        return self.kind in ("opening", "middle", "closing")

    @property
    def is_bare(self) -> bool:
        return not self.kind and self.number is None

    @property
    def could_name_a_book(self) -> bool:
        """As "Catch 22" and "One Day" could, but not "1. The Lamp"."""
        counts = self.number in (0, 1) and (bool(self.mark) or not self.title)
        return not self.kind and not counts


def is_ornament(line: str) -> bool:
    return len(line) < 200 and pattern("ornament").fullmatch(line) is not None


def could_be_title(line: str) -> bool:
    return len(line) < 70 and not ENDS_SENTENCE.search(line)


def in_title_case(line: str) -> bool:
    words = [word for word in re.findall(r"[^\W\d_][\w'’]*", line) if len(word) > 3]
    return not line[:1].islower() and not any(word[0].islower() for word in words)


@cache
def _spelt() -> dict[str, int]:
    lists = {name: words.split() for name, words in data("headings")["numbers"].items()}
    small = {word: n for name in ("cardinals", "ordinals") for n, word in enumerate(lists[name])}
    tens = ((n, word) for name in ("tens", "ordinal_tens") for n, word in enumerate(lists[name], 2))
    return small | {word: 10 * n for n, word in tens}


@cache
def _foreign() -> dict[str, int]:
    lists = (
        data("headings")["numbers"][name] for name in ("french", "german", "spanish", "italian")
    )
    return {word: number for words in lists for number, word in enumerate(words.split(), 1)}


@cache
def _shapes() -> list[re.Pattern[str]]:
    """The ways in which a label is put together, the surest first."""
    words = data("headings")
    spelt = "|".join(sorted(_spelt(), key=len, reverse=True))
    tens = words["numbers"]["tens"].replace(" ", "|")
    number = (
        r"(?P<number>\d{1,6}(?:st|nd|rd|th|er|e)?"
        r"|(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=\w)"
        rf"|(?:(?:one|two|a) hundred(?: and)? )?(?:(?:{tens})[- ])?(?:{spelt})|(?:one |a )hundred)"
        r"(?![\w'’])"
    )
    known = "|".join(words[kind] for kind in ("part", "chapter", "scene"))
    named = "|".join(words[kind] for kind in ("opening", "middle", "closing"))
    rest, between = rf"{_SEPARATOR}(?P<title>.*)", r"(?:\.? ?[#№] ?|\.? no\.? ?|[.:]? |\.?(?=\d))"
    unknown = r"[^\W\d_]+(?:-[^\W\d_]+)*"
    shapes = (
        rf"(?P<word>{known}){between}(?:the )?{number}(?:\.\d+)?{rest}",
        rf"(?P<word>{known}) (?P<number>\d+)[a-d]\b{rest}",
        rf"(?P<word>{known}) (?P<unset>\?+|tbd|tk){rest}",
        rf"(?:the )?{number}\.? (?P<word>{known})\b(?! \w){rest}",
        rf"(?:the )?(?P<word>{named})\b(?: {number})?{rest}",
        rf"[#№§]? ?{number}(?![.:,/-]\d){rest}",
        rf"(?P<word>{unknown}){between}{number}(?![.:,/-]\d){rest}",
        # A number in another language's words.
        rf"(?P<word>{known}) (?P<foreign>{unknown}(?: (?:et|y|e) {unknown})?)(?! \w){rest}",
        rf"(?P<foreign>{unknown}) (?P<word>{known})\b(?! \w){rest}",
    )
    return [re.compile(shape, re.IGNORECASE) for shape in shapes]


def label_of(heading: str) -> Label:
    line, ornament = _trimmed(" ".join(heading.split()))
    if counted := pattern("counted_in_characters").fullmatch(line):
        kind = "part" if counted[2] in data("headings")["parts_in_characters"] else "chapter"
        number: int | None = _counted_in_characters(counted[1])
        return Label(line, kind, counted[2], number, "digits", counted[3], ":", ornament)
    for shape in _shapes():
        if not (found := shape.fullmatch(line)):
            continue
        parts = found.groupdict("")
        word = parts.get("word", "").lower()
        kinds = ("part", "chapter", "scene", "opening", "middle", "closing")
        kind = next((kind for kind in kinds if pattern(kind).fullmatch(word)), "")
        number, numerals = _value(parts.get("number", ""))
        if numerals == "roman" and not kind and not parts["number"].isupper():
            continue
        if "foreign" in parts:
            if pattern("english").fullmatch(word):
                continue
            number = _foreign().get(parts["foreign"].lower())
        if parts.get("unset"):
            numerals = "digits"
        # "Prelude to War" is a title like any other.
        if kind in kinds[3:] and parts["title"][:1].islower() and not parts["mark"].strip():
            continue
        label = Label(line, kind, word, number, numerals, parts["title"], parts["mark"].strip())
        inner = label_of(label.title) if kind == "part" and label.title else label
        # "Part One, Chapter 2" is a chapter.
        return evolve(inner if inner.kind == "chapter" else label, line=line, ornament=ornament)
    return Label(line, title=line, ornament=ornament)


def _trimmed(line: str) -> tuple[str, str]:
    """An ornament is the same on both sides. A dash on one side only opens speech."""
    core = line.strip(data("headings")["trimming"])
    before, _, after = line.partition(core) if core else ("", "", "")
    mirrored = after[::-1].translate(str.maketrans(">]】", "<[【"))
    even = before == mirrored or (len(before) > 2 and len(after) > 2)
    return (core, before.strip()[:1]) if before and even else (line, "")


def _counted_in_characters(numeral: str) -> int:
    total = digits = 0
    for value in (int(unicodedata.numeric(letter, 2)) for letter in numeral):
        if value < 10:
            digits = 10 * digits + value
        else:
            total, digits = total + (digits or 1) * value, 0
    return total + digits


def _value(number: str) -> tuple[int | None, str]:
    number = number.casefold()
    if digits := re.match(r"\d+", number):
        return int(digits[0]), "digits"
    if number and set(number) <= _ROMAN.keys():
        values = [_ROMAN[letter] for letter in number]
        after = [*values[1:], 0]
        return sum(-v if v < n else v for v, n in zip(values, after, strict=True)), "roman"
    total = 0
    for word in re.split("[- ]", number):
        total = max(total, 1) * 100 if word == "hundred" else total + _spelt().get(word, 0)
    return (total, "words") if number else (None, "")


def is_sure(label: Label) -> bool:
    """Whether the line is a heading wherever it stands. Any other needs a series."""
    if not label.kind or label.kind == "scene" or label.line[:1].islower():
        return False
    if not label.is_named and not label.numerals:
        return False
    finished = ENDS_SENTENCE.search(label.line) or label.line[-1] in ",;"
    if label.title[:1].islower():
        return label.mark in (":", "-") and not finished
    if not finished or label.line.isupper() or label.line.endswith("??"):
        return True
    spelt_in_passing = label.numerals == "words" and not label.line.split()[1].istitle()
    return in_title_case(label.title) and not spelt_in_passing and label.line[-1] not in ",;—"


def unless_unnamed(name: str) -> str:
    """Nothing, for what a program calls a document that its author has not named."""
    return "" if pattern("unnamed").fullmatch(name.strip()) else name.strip()


def is_chapter_heading(line: str) -> bool:
    """In an outline, where a heading may be a whole sentence."""
    label = label_of(line)
    counted = label.is_named or (label.kind in ("part", "chapter") and bool(label.numerals))
    return counted and (is_sure(label) or not label.title or label.mark not in ("", ","))


def chapter_title(heading: str) -> str:
    """A heading without its number: "Chapter 3: The Ford" gives "The Ford"."""
    label = label_of(heading)
    numbered = label.kind in ("chapter", "scene") or (not label.word and label.mark != "")
    lone_number = not label.word and not label.title
    return label.title if label.numerals and (numbered or lone_number) else heading
