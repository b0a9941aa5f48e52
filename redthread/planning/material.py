"""Read what the author hands to the planner. A `str` is text, and a `Path` is a file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypedDict

from redthread.manuscript.plain import unwrapped
from redthread.manuscript.reading import read_as_markdown
from redthread.manuscript.structure.labels import label_of
from redthread.monitor import Monitor
from redthread.phrasing import did_you_mean
from redthread.planning.author_input import AuthorInput, as_sequel
from redthread.planning.cast_list import read_cast
from redthread.planning.outline import Outline, read_outline
from redthread.planning.typed import UNMARKED, Line, lines_of
from redthread.resources import data
from redthread.store.run import Run
from redthread_core import InputError, Text, count_words

#: The premise and the notes go into every brief, so each has a limit.
MOST_WORDS = 2000
SAMPLE_WORDS = 250

TextOrFile = str | Path
OneOrMore = TextOrFile | Sequence[TextOrFile]


class Material(TypedDict, total=False):
    """Everything beside the premise, named as the options of `redthread plan` are."""

    outline: TextOrFile | None
    cast: OneOrMore
    notes: OneOrMore
    ending: TextOrFile | None
    sample: OneOrMore
    ban: OneOrMore
    pov: str | None
    tense: str | None
    language: str | None
    title: str | None
    author: str | None
    sequel_to: str | Path | None
    encoding: str | None


def text_of(source: TextOrFile, encoding: str | None = None) -> str:
    return read_as_markdown(source, encoding) if isinstance(source, Path) else source


def texts_of(sources: OneOrMore | None, encoding: str | None = None) -> list[str]:
    listed = [sources] if isinstance(sources, str | Path) else sources or ()
    return [text_of(source, encoding) for source in listed]


def within_limit(text: str, what: str) -> str:
    if not 0 < count_words(text) <= MOST_WORDS:
        raise InputError(f"the {what} must have from 1 to {MOST_WORDS:,} words.")
    return text.strip()


def outline_from(source: TextOrFile | None) -> Outline:
    if source is None:
        return Outline()
    outline = read_outline(text_of(source))
    if not outline.scenes:
        raise InputError(
            "the outline has no scenes. Give each scene a line, a bullet or a heading."
        )
    return outline


def _entries(texts: Sequence[str]) -> tuple[str, ...]:
    """One for each line or bullet."""
    lines = (line for text in texts for line in lines_of(text))
    return tuple(line.text for line in lines if line.sort != "heading" or _says_something(line))


def _says_something(heading: Line) -> bool:
    """As "Chapter 3: keep it bleak" does, though in an outline it would be a heading."""
    label = label_of(heading.text)
    return heading.depth == UNMARKED and bool(label.kind and label.title)


def _banned(texts: Sequence[str]) -> tuple[str, ...]:
    """A file may hold them one to a line, or between commas."""
    listed = (line for text in texts for line in text.split("\n"))
    bare = (re.sub(r"^\s*(?:[-*+•]|\d+[.)])\s+", "", line) for line in listed if line[:1] != "#")
    phrases = (p for line in bare for p in (line.split(",") if line.count(",") > 1 else [line]))
    return tuple(dict.fromkeys(filter(None, (phrase.strip(' \t"“”,') for phrase in phrases))))


def _sample(sample: str, monitor: Monitor) -> str:
    text = Text(unwrapped(re.sub(r"(?m)^#.*", "", sample)))
    if not text.words:
        raise InputError("the voice sample is empty.")
    if text.word_count <= SAMPLE_WORDS:
        return text.raw
    monitor.notice(
        f"The voice sample is cut to its first {SAMPLE_WORDS} words, since every brief carries it."
    )
    overflowing = text.sentence_at(text.word_starts[: SAMPLE_WORDS + 1][-1])
    return text.raw[: overflowing.start or 1500].strip()


def _one_of(typed: str | None, option: str, choices: dict[str, str]) -> str:
    said = re.sub(
        r"[\s-]*(?:person|tense)\b.*|\s+(?:limited|omniscient)", "", (typed or "").strip().lower()
    )
    if said and said not in choices:
        raise InputError(
            f"{option} cannot be {typed!r}; {did_you_mean(said, dict.fromkeys(choices.values()))}"
        )
    return choices.get(said, "")


def _language(typed: str | None) -> str:
    codes = {name.lower(): code for code, name in data("languages")["names"].items()}
    said = (typed or "").strip().replace("_", "-")
    if re.fullmatch(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*", said):
        code, dash, region = said.partition("-")
        return code.lower() + dash + region
    return _one_of(typed, "--language", codes)


def read_material(premise: TextOrFile, material: Material, monitor: Monitor) -> AuthorInput:
    for name in material.keys() - Material.__optional_keys__:
        raise TypeError(
            f"unexpected argument {name!r}; {did_you_mean(name, Material.__annotations__)}"
        )
    encoding = material.get("encoding")

    def texts(name: Literal["outline", "cast", "notes", "ending", "sample", "ban"]) -> list[str]:
        return texts_of(material.get(name), encoding)

    outline = outline_from(next(iter(texts("outline")), None))
    notes = (*_entries(texts("notes")), *outline.notes)
    if notes:
        within_limit(" ".join(notes), "notes")
    listed = [read_cast(lines_of(text)) for text in texts("cast")]
    cast = {c.name.casefold(): c for people in (read_cast(outline.cast), *listed) for c in people}
    persons = {"first": "first", "third": "third", "1st": "first", "3rd": "third"}
    read = AuthorInput(
        within_limit(text_of(premise, encoding), "premise"),
        title=material.get("title") or outline.title,
        author=material.get("author") or "",
        notes=notes,
        ending=" ".join(_entries(texts("ending"))),
        cast=tuple(cast.values()),
        outline=outline.scenes,
        person=_one_of(material.get("pov"), "--pov", persons),
        tense=_one_of(material.get("tense"), "--tense", {"past": "past", "present": "present"}),
        language=_language(material.get("language")),
        banned=_banned(texts("ban")),
        samples=tuple(_sample(text, monitor) for text in texts("sample")),
    )
    earlier = material.get("sequel_to")
    return as_sequel(read, Run(Path(earlier)).book) if earlier else read
