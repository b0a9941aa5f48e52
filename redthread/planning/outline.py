"""Read an author's outline."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from redthread.manuscript.structure.labels import chapter_title
from redthread.planning.typed import Line, lines_of, pattern
from redthread.resources import as_sentence, data
from redthread_core import Beat, SceneSpec, count_words

#: A chapter's heading with more words than this says what happens, and is no title.
TITLE_WORDS = 7


@frozen
class Outline:
    title: str = ""
    #: Their ids are blank, and `words` is 0 where the author gave no length.
    scenes: tuple[SceneSpec, ...] = ()
    cast: tuple[Line, ...] = ()
    notes: tuple[str, ...] = ()


def read_outline(source: str) -> Outline:
    title, lines = _titled(lines_of(source))
    sections: dict[str, list[Line]] = {"cast": [], "notes": [], "scenes": []}
    section, depth = "scenes", 0
    for line in lines:
        if line.sort == "heading" and (section == "scenes" or line.depth <= depth):
            named = (
                name for name in ("cast", "notes") if pattern("sections", name).fullmatch(line.text)
            )
            section, depth = next(named, "scenes"), line.depth
            if section != "scenes" or pattern("no_title").fullmatch(line.text):
                continue
        if not pattern("beats").fullmatch(line.text):
            remark = (
                line.sort == "text"
                and section == "scenes"
                and pattern("remark").fullmatch(line.text)
            )
            sections["notes" if remark else section].append(line)
        elif line.text.lower().startswith(("beats", "steps")):
            sections[section].append(evolve(line, text=""))  # the items below are one scene's steps
    body = _without_parts(sections["scenes"])
    preface = _preface(body)
    notes = tuple(line.text for line in (*preface, *sections["notes"]))
    return Outline(title, tuple(_scenes(body[len(preface) :])), tuple(sections["cast"]), notes)


def _preface(body: list[Line]) -> list[Line]:
    """The lines above the first heading, or above a list that holds all the scenes."""
    first = next((n for n, line in enumerate(body) if line.sort != "text"), 0)
    listed = (
        body[first:] and body[first].apart and all(line.sort == "item" for line in body[first:])
    )
    return body[:first] if listed or (body and body[first].sort == "heading") else []


def _titled(lines: list[Line]) -> tuple[str, list[Line]]:
    """A first heading is the book's title if it has no peer and is not a chapter's."""
    if not lines[1:]:
        return "", lines
    head, *rest = lines
    named = (head.text.isupper() or head.text.istitle()) and head.text[-1].isalnum()
    if head.sort != "heading" and not (
        head.sort == "text" and named and count_words(head.text) <= TITLE_WORDS
    ):
        return "", lines
    peers = any(line.sort == "heading" and line.depth <= head.depth for line in rest)
    structural = chapter_title(head.text) != head.text or pattern("part").fullmatch(head.text)
    if peers or structural or pattern("sections", "cast").fullmatch(head.text):
        return "", lines
    title = re.sub(
        r"(?i)^outline(?: of| for)?[\s:–—-]*|[\s:(–—-]*(?:an )?outline\)?$", "", head.text
    )
    return "" if pattern("no_title").fullmatch(title) else title, rest


def _without_parts(lines: Sequence[Line]) -> list[Line]:
    """Acts and parts count as chapters only where they hold no chapters."""
    parts = [
        line for line in lines if line.sort == "heading" and pattern("part").fullmatch(line.text)
    ]
    others = any(
        line.sort == "heading" and line not in parts and not pattern("scene").match(line.text)
        for line in lines
    )
    return [line for line in lines if not (others and line in parts)]


def _scenes(lines: Sequence[Line]) -> Iterator[SceneSpec]:
    top = min((line.depth for line in lines if line.sort == "heading"), default=0)
    chapters: list[tuple[str, list[Line]]] = []
    for line in lines:
        if line.sort == "heading" and line.depth == top and not pattern("scene").match(line.text):
            chapters.append((line.text, []))
        else:
            chapters = chapters or [("", [])]
            chapters[-1][1].append(line)
    for number, (heading, body) in enumerate(chapters, 1):
        stated = [
            Line("text", f"POV: {name}")
            for found in pattern("aside").finditer(heading)
            for key, name in found.groupdict().items()
            if name and key.startswith("viewpoint")
        ]
        heading, body = pattern("aside").sub("", heading) if stated else heading, [*stated, *body]
        title = "" if pattern("part").fullmatch(heading) and body else chapter_title(heading)
        said = count_words(title) > TITLE_WORDS or title.endswith(".")
        if said or all(pattern("field").fullmatch(line.text) for line in body):
            body, title = [Line("heading", title), *body], "" if said else title
        shared = body[: _first_scene(body)]
        for index, group in enumerate(_grouped(body[len(shared) :])):
            spec = _scene(group[0], [*shared, *group[1:]])
            yield evolve(
                spec,
                chapter=number,
                chapter_title="" if index else pattern("length").sub("", title),
            )


def _first_scene(body: Sequence[Line]) -> int:
    """Fields such as `POV: Ana` straight under a chapter's heading hold for all its scenes."""
    told = (n for n, line in enumerate(body) if not pattern("field").fullmatch(line.text))
    return next(told, 0)


def _grouped(body: Sequence[Line]) -> list[list[Line]]:
    """Each scene's first line, with the lines that belong under it."""
    groups: list[list[Line]] = []
    for line in body:
        if groups and _belongs_under(groups[-1][0], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _belongs_under(head: Line, line: Line) -> bool:
    if line.sort == "heading" or pattern("scene").match(line.text):
        return False
    if head.sort == "heading" or pattern("field").fullmatch(line.text):
        return True
    if head.sort == "text":
        return line.sort == "item" or pattern("scene").match(head.text) is not None
    # A paragraph may stand under its numbered title.
    told = line.sort == "text" and (line.text[-1:] in ".!?" or count_words(line.text) > TITLE_WORDS)
    titled = count_words(head.text) <= TITLE_WORDS and head.text[-1:].isalnum()
    return line.depth > head.depth or (told and (titled or not line.apart))


def _scene(head: Line, under: Sequence[Line]) -> SceneSpec:
    label = pattern("scene").match(head.text)
    texts = [evolve(head, text=head.text[label.end() :] if label else head.text), *under]
    fields: dict[str, str] = {}
    summary, beats = [], []
    for line in texts:
        asides = pattern("aside").finditer(line.text)
        stated = [
            (key.strip("_"), said)
            for found in asides
            for key, said in found.groupdict().items()
            if said
        ]
        text = pattern("aside").sub("", line.text)
        stated += [("words", found[1] or found[2]) for found in pattern("length").finditer(text)]
        text = pattern("length").sub("", text).strip(" :")
        if field := pattern("field").fullmatch(text):
            stated.append((field[1], field[2]))
        elif text and (line is texts[0] or line.sort == "text"):
            summary.append(text)
        elif text:
            beats.append(Beat(text))
        for key, value in stated:
            name = next(n for n, keys in data("outlines")["fields"].items() if key.lower() in keys)
            fields[name] = value.strip()
    summary += filter(None, [fields.get("summary")])
    named = summary[1:] and count_words(summary[0]) <= TITLE_WORDS // 2 and summary[0][-1] != "."
    if head.sort == "heading" and named:
        del summary[0]  # only the scene's name
    words = re.search(r"\d+", re.sub(r"[,.\s](?=\d{3}\b)", "", fields.get("words", "")))
    return SceneSpec(
        "",
        int(words[0]) if words else 0,
        viewpoint=fields.get("viewpoint", "").rstrip("."),
        cast=tuple(
            filter(None, re.split(r"\s*(?:,|&|\band\b)\s*", fields.get("cast", "").rstrip(".")))
        ),
        setting=fields.get("setting", ""),
        summary=" ".join(map(as_sentence, summary)) if summary[1:] else "".join(summary),
        beats=tuple(beats),
    )
