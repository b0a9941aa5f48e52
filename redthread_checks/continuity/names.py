"""Names that drift."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.caching import for_the_same_object
from redthread_checks.continuity.comparing import (
    EVER,
    between,
    contradiction,
    history,
    standing,
    stated,
)
from redthread_checks.continuity.nearby import recent_texts
from redthread_checks.readers.discourse import directory
from redthread_checks.readers.vouching import explains, folded, passage_at, quotable
from redthread_core import Finding, Need, Related, Scene, Text, check, words_in

#: A form that the book uses more often than this is a name in its own right.
STRAY = 2
#: Shorter names that differ by a letter, such as Tam and Tim, are as likely two people.
LETTERS = 5
#: Two words this alike are one name misremembered, if a title or a given name ties them too.
ALIKE = 0.6
_NAME = re.compile(
    r"([A-Z](?<![^\W_].)[^\W\d_A-Z]+(?:[A-Z][a-z]+)?)(?![^\W_]|['’]t)(?:(?<=Dr|Mr|Ms)\.|(?<=Mrs)\.)?"
)

NAME_DRIFT = contradiction(
    "continuity_name",
    "A person, place, animal or ship has a slightly or wholly different name from before.",
    "Relatives with like names, an alias, or a name that someone gets wrong on purpose.",
)


class Name(NamedTuple):
    word: str
    start: int
    #: The capitalised words on either side of it, such as a title and a surname.
    before: str
    after: str
    #: Whether its capital is not just a sentence's.
    inside: bool


def names_in(text: Text) -> list[Name]:
    raw, function = text.raw, lexicon.words("function")
    words = [found for found in _NAME.finditer(raw) if found[1].lower() not in function]
    names = []
    for at, word in enumerate(words):
        before = words[at - 1][1] if at and raw[words[at - 1].end() : word.start()] == " " else ""
        following = words[at + 1] if at + 1 < len(words) else None
        after = following[1] if following and raw[word.end() : following.start()] == " " else ""
        lead = raw[max(0, word.start() - 3) : word.start()].rstrip("*_")
        inside = bool(before) or (
            lead[-1:] == " " and (lead[-2:-1].isalnum() or lead[-2:-1] == ",")
        )
        names.append(Name(word[1], word.start(), before, after, inside))
    return names


def _keys(name: Name) -> Iterator[tuple[str, str]]:
    """What a drifted form would still share with it."""
    yield "opens", name.word[:2]
    yield "ends", name.word[-4:]
    if name.before:
        yield "before", name.before
    if name.after:
        yield "after", name.after


class _Index:
    """Every capitalised word of some scenes. It grows with a book that is being written."""

    def __init__(self) -> None:
        self.texts: list[Text] = []
        self.counts: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()
        self.inside: set[str] = set()
        self.lower: set[str] = set()
        self.sharing: dict[tuple[str, str], dict[str, tuple[int, Name]]] = {}

    def add(self, text: Text) -> None:
        self.texts.append(text)
        self.lower.update(word.strip(".,;:!?\"'“”‘’*_") for word in set(text.raw.split()))
        for name in text.derive(names_in):
            self.counts[name.word] += 1
            self.pairs[name.word, name.after] += 1
            self.inside.update([name.word] * name.inside)
            for key in _keys(name):
                self.sharing.setdefault(key, {}).setdefault(name.word, (len(self.texts), name))


@for_the_same_object
def _index(texts: tuple[Text, ...]) -> _Index:
    index = _Index()
    for text in texts:
        index.add(text)
    return index


@check(
    NAME_DRIFT,
    needs=[Need.FACTS],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.names"),
)
def names(scene: Scene) -> Iterator[Finding]:
    text, taken = scene.text, set()
    for fact in stated(scene, EVER, "name".__eq__):
        old = standing(scene, fact) or next(
            history(scene, f"the {fact.subject.rpartition(' ')[2]}", "name"), None
        )
        if (
            old
            and not set(words_in(fact.object)) <= set(words_in(old.object))
            and old.object not in fact.object
            and old.object not in passage_at(text, fact.start).text
        ):
            taken.add(fact.start)
            yield Finding("continuity_name", *between(scene, fact, old, certain=False))
    index, seen = _index(scene.book or (*scene.past.texts, text)), set()
    for new in text.derive(names_in):
        sentence = text.sentence_at(new.start)
        if new.word in seen or sentence.start in taken or not _is_stray(new, index, scene):
            continue
        seen.add(new.word)
        if found := _usual_form(scene, new, index):
            number, usual = found
            taken.add(sentence.start)
            there = index.texts[number - 1].sentence_at(usual.start)
            message = f"{_whole(new, usual)} here, but {_whole(usual, new)} in scene {number}."
            related = (Related(number, there.text, there.start),)
            place = quotable(text, text.span(new.start, new.start + len(new.word)))
            yield Finding("continuity_name", place, message, related, new.word, certain=False)


def _whole(name: Name, other: Name) -> str:
    parts = (
        name.before * (name.before == other.before),
        name.word,
        name.after * (name.after == other.after),
    )
    return " ".join(filter(None, parts))


def _is_ordinary(word: str, index: _Index) -> bool:
    lower = word.lower()
    return lower not in lexicon.words("given_names") and (
        lower in index.lower
        or lower in lexicon.common_words()
        or lower in lexicon.words("titles")
        or lower in lexicon.words("places")
    )


def _is_stray(name: Name, index: _Index, scene: Scene) -> bool:
    planned = scene.planned is not None and name.word.lower() in scene.names
    return index.counts[name.word] <= STRAY and not planned


def _usual_form(scene: Scene, new: Name, index: _Index) -> tuple[int, Name] | None:
    text, people = scene.text, directory(scene.cast).by_word
    here = folded(text, passage_at(text, new.start))
    for key in _keys(new):
        for word, (number, usual) in index.sharing.get(key, {}).items():
            earlier, count = (number, usual.start) < (scene.number, new.start), index.counts[word]
            lately = (
                earlier and count >= index.counts[new.word] and number >= recent_texts(scene)[0][0]
            )
            if word == new.word or not (count > STRAY * (1 if earlier else 2) or lately):
                continue
            bearers = people.get(word.lower(), set())
            if bearers and text.folded.endswith("the ", 0, new.start):
                continue
            if not _has_drifted(new, usual, index, bool(bearers)):
                continue
            # Both forms side by side are a correction, or two people.
            typo = bool(bearers) and count > 2 * STRAY and _edits(new.word, word) == 1 and "spel" not in here
            beside = re.search(rf"\b{re.escape(word.lower())}\b", folded(text, text.sentence_at(new.start)) if typo else here)
            dialect = text.is_spoken(new.start) and lexicon.pattern("continuity.dialect").search(
                here
            )
            if not (beside or dialect or explains(text, new.start, "name_changed", weak=False)):
                return number, usual
    return None


def _has_drifted(new: Name, usual: Name, index: _Index, of_a_person: bool) -> bool:
    one, other = new.word, usual.word
    if one.rstrip("s") == other.rstrip("s"):
        return False
    ordinary = _is_ordinary(one, index) or _is_ordinary(other, index)
    titles, places, edits = lexicon.words("titles"), lexicon.words("places"), _edits(one, other)
    if new.after and new.after == usual.after and not _is_ordinary(new.after, index):
        # Gene Tuttle and Glen Tuttle, but not Tom Buchanan and Thomas Buchanan
        alike = (
            one[0] == other[0] and abs(len(one) - len(other)) < 2 and _likeness(one, other) >= ALIKE
        )
        return alike and not ordinary
    if _is_derived(one, other) or _is_derived(other, one):
        return False
    if new.before and new.before == usual.before:
        if new.before.lower() in titles:
            return not ordinary and (
                edits == 1 or (one[0] == other[0] and _likeness(one, other) >= (ALIKE - 0.05 if one[:3] == other[:3] else ALIKE + 0.1))
            )
        if new.before in index.inside and places.isdisjoint(
            w.lower() for w in (new.before, one, other)
        ):
            return (
                one[0] == other[0]
                and _likeness(one, other) >= ALIKE - 0.05
                and not other.startswith(one)
            )
    if ordinary or min(len(one), len(other)) < LETTERS - 1 or max(len(one), len(other)) < LETTERS:
        return False
    after = new.after and usual.after and new.after != usual.after
    before = (new.before and usual.before and new.before != usual.before and len(other) < 8 and titles.isdisjoint((new.before.lower(), usual.before.lower()))
    )
    if after or before or one[0] != other[0] or index.inside.isdisjoint((one, other)):
        return False
    if not of_a_person:
        return edits == 1 and one[:-1] != other[:-1] and len(other) > LETTERS
    return edits == 1 or (
        edits <= 3 and max(len(one), len(other)) > 7 and one[: 3 + edits % 2 * 2] == other[: 3 + edits % 2 * 2]
    )


def _is_derived(word: str, root: str) -> bool:
    """As with a plural, a pet name, or "Italian" from "Italy"."""
    return any(
        word == root[: len(root) - cut] + ending
        for cut in (0, 1, 2)
        for ending in lexicon.words("name_endings")
    ) or (word.startswith(root) and len(word) > len(root) + 1)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def _edits(one: str, other: str) -> int:
    """Two letters that have changed places count as one edit."""
    changes = [op for op in SequenceMatcher(None, one, other).get_opcodes() if op[0] != "equal"]
    changed = sum(max(end - start, to - at) for _, start, end, at, to in changes)
    return 1 if changed == 2 and sorted(one) == sorted(other) else changed
