"""A blind rating sheet of paired passages, and its key."""

from __future__ import annotations

import json
import random
import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path

from attrs import frozen

from redthread.resources import data
from redthread.studies.specimens import Specimen
from redthread_core import InputError, Span, Text, count_words
from redthread_core.records import from_data
from redthread_core.text import content_hash

CONTEXT_WORDS, PASSAGE_WORDS = 40, 120
_ITEM = re.compile(r"(?m)^\W*Item (\d+)\W*$")
_ANSWER = re.compile(r"(?mi)^\W{0,4}Better\W{0,2}:(.*(?:\n+[^\n#]{1,6}$)?)")
_TIES = ("=", "same", "tie", "equal", "neither", "both")


@frozen
class Passage:
    source: str
    scene: int
    context: str
    text: str

    def shown(self, letter: str) -> str:
        return f"> {self.context}\n\n**{letter}.** {self.text}"


@frozen
class Item:
    first: Passage
    second: Passage
    #: The letter that the first group's passage has on the sheet.
    first_is: str

    def shown(self, swapped: bool = False) -> str:
        pair = [self.first, self.second][:: 1 if (self.first_is == "A") != swapped else -1]
        return "\n\n".join(
            passage.shown(letter) for passage, letter in zip(pair, "AB", strict=True)
        )


@frozen
class Key:
    sheet: str
    first: str
    second: str
    items: tuple[Item, ...]


def key_path(sheet: Path) -> Path:
    return sheet.with_suffix(".key.json")


def read_key(path: Path) -> Key:
    if not path.is_file():
        raise InputError(f"there is no key at {path}. Name it with --key.")
    try:
        return from_data(json.loads(path.read_bytes()), Key)
    except Exception:  # JSON and cattrs errors alike
        raise InputError(f"{path} is not a key that `sample` wrote.") from None


def draw(groups: Sequence[Sequence[Specimen]], names: Sequence[str], count: int, seed: int) -> Key:
    dice = random.Random(seed)
    first, second = (list(islice(_shuffled(group, dice), count)) for group in groups)
    if (most := min(len(first), len(second))) < count:
        raise InputError(f"these books have only {most} separate passages to pair. Lower --items.")
    letters = [*"AB" * count][dice.randrange(2) :][:count]
    dice.shuffle(letters)
    items = tuple(map(Item, dice.sample(first, count), dice.sample(second, count), letters))
    return Key(content_hash(repr(items))[:8], names[0], names[1], items)


def _shuffled(group: Sequence[Specimen], dice: random.Random) -> Iterator[Passage]:
    """The books take turns, so that a long one does not speak for the group."""
    each = [dice.sample(found, len(found)) for found in (list(_passages(book)) for book in group)]
    return (passage for row in zip_longest(*each) for passage in row if passage)


def _passages(book: Specimen) -> Iterator[Passage]:
    """Stretches that do not overlap, and that neither begin nor end inside a speech."""
    for number, scene in enumerate(book.scenes, 1):
        scene, start, context = _double_quoted(scene), 0, ""
        for sentence in scene.sentences:
            stretch = scene.span(start, sentence.end)
            in_speech = any(s.start < sentence.end < s.end for s in scene.dialogue)
            if in_speech or count_words(stretch.text) < (
                PASSAGE_WORDS if context else CONTEXT_WORDS
            ):
                continue
            if context:
                yield Passage(str(book.path), number, context, _plain(stretch))
            start, context = sentence.end, "" if context else " ".join(_plain(stretch).split())


def _double_quoted(scene: Text) -> Text:
    marks = {at for speech in scene.dialogue for at in (speech.start, speech.end - 1)}
    return Text(
        "".join('"' if at in marks and c in "'‘’«»„" else c for at, c in enumerate(scene.raw))
    )


def _plain(stretch: Span) -> str:
    """One typography for all, or the quotation marks would give the source away."""
    text = stretch.text.strip().translate(str.maketrans("“”‘’", "\"\"''", "*_\u2060\ufeff"))
    text = re.sub(r" ?(?:—|--| – ) ?", "—", text.replace("…", "..."))
    # No line of a book may pass for a line of the sheet, or for markup.
    return re.sub(r"(?mi)^(?=#|>|\W{0,4}(?:Better\W{0,2}:|Item \d))", "... ... ", text).replace(
        "<", "\\<"
    )


def sheet_of(key: Key) -> str:
    items = (
        f"\n## Item {n}\n\n{item.shown()}\n\nBetter: \n" for n, item in enumerate(key.items, 1)
    )
    head: str = data("studies")["sheet"]
    return head.format(id=key.sheet) + "".join(items)


def read_answers(sheet: str, key: Key, name: str) -> dict[int, str]:
    """ "A", "B" or "=" for each item that is answered."""
    if f"sheet {key.sheet}" not in sheet:
        raise InputError(f"{name} is not the sheet {key.sheet} that this key belongs to.")
    pieces, answers = _ITEM.split(sheet), {}
    if sorted(map(int, pieces[1::2])) != list(range(1, len(key.items) + 1)):
        raise InputError(f"{name} should have items 1 to {len(key.items)}, once each.")
    for number, body in zip(pieces[1::2], pieces[2::2], strict=True):
        if not (lines := _ANSWER.findall(body)):
            raise InputError(f"{name}: item {number} has lost its `Better:` line.")
        typed = re.split(r"\s*[(,;:]|\s+[-–—]\s", lines[-1].strip(" \n*_[]().`\"'"))[0].lower()
        if typed in ("a", "b", *_TIES):
            answers[int(number)] = "=" if typed in _TIES else typed.upper()
        elif typed:
            raise InputError(f"{name}: item {number} is answered {typed[:30]!r}. Write A, B or =.")
    if not answers:
        raise InputError(
            f"no item of {name} is answered. Fill it in, or name a --model to rate it."
        )
    return answers
