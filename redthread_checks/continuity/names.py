"""Names that drift."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from operator import attrgetter
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.caching import for_the_same_object
from redthread_checks.continuity.comparing import (
    EVER,
    between,
    contradiction,
    history,
    is_far_fetched,
    standing,
    stated,
)
from redthread_checks.continuity.nearby import first_recent, recent_texts
from redthread_checks.readers.mentions import directory
from redthread_checks.readers.vouching import explains, folded, passage_at, quotable
from redthread_core import Fact, Finding, Need, Related, Scene, Text, check, words_in

#: A form that the book uses more often than this is a name in its own right.
STRAY = 2
#: Shorter names that differ by a letter, such as Tam and Tim, are as likely two people.
LETTERS = 5
#: Two words this alike are one name misremembered, if a title or a given name ties them too.
ALIKE = 0.55
_NAME = re.compile(
    r"([A-Z](?<![^\W_].)[^\W\d_A-Z]+(?:[A-Z][a-z]+)?)(?![^\W_]|['’]t)(?:(?<=Dr|Mr|Ms)\.|(?<=Mrs)\.)?"
)

NAME_DRIFT = contradiction(
    "continuity_name",
    "A person, place, animal or ship has a slightly or wholly different name from before.",
    "Relatives with like names, an alias, or a name that someone gets wrong on purpose.",
    name="Name changes",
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


def _lower_case_words(text: Text) -> frozenset[str]:
    typed = (word.strip(".,;:!?\"'“”‘’*_") for word in set(text.raw.split()))
    return frozenset(filter(str.islower, typed))


def _uses(text: Text) -> tuple[Counter[str], list[Name]]:
    """How often each name comes, and its first use beside each pair of neighbours."""
    names = text.derive(names_in)
    firsts = {(name.word, *name[2:]): name for name in reversed(names)}
    return Counter(name.word for name in names), sorted(firsts.values(), key=attrgetter("start"))


class _Index:
    """Every capitalised word of some scenes."""

    def __init__(self, texts: Iterable[tuple[int, Text]]) -> None:
        self.texts = dict(texts)
        self.counts: Counter[str] = Counter()
        #: The words whose capital is somewhere not just a sentence's.
        self.inside: set[str] = set()
        #: The first use of each word that has a key, and its scene.
        self.sharing: dict[tuple[str, str], dict[str, tuple[int, Name]]] = {}
        for number, text in self.texts.items():
            counts, firsts = text.derive(_uses)
            self.counts.update(counts)
            for name in firsts:
                self.inside.update([name.word] * name.inside)
                for key in _keys(name):
                    self.sharing.setdefault(key, {}).setdefault(name.word, (number, name))
        self._lower: dict[str, bool] = {}

    def has_in_lower_case(self, word: str) -> bool:
        if word not in self._lower:
            likely = (text for text in self.texts.values() if word in text.vocabulary)
            self._lower[word] = any(word in text.derive(_lower_case_words) for text in likely)
        return self._lower[word]


@for_the_same_object
def _index_of_book(texts: tuple[Text, ...]) -> _Index:
    return _Index(enumerate(texts, 1))


def _index_for(scene: Scene) -> _Index:
    """A book that is being written is indexed afresh for each draft, so only its latest scenes."""
    return _index_of_book(scene.book) if scene.book else _Index(recent_texts(scene))


@check(
    NAME_DRIFT,
    needs=[Need.FACTS],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.names"),
)
def names(scene: Scene) -> Iterator[Finding]:
    text, taken = scene.text, set()
    for fact in stated(scene, EVER, "name".__eq__):
        if old := _name_before(scene, fact):
            taken.add(fact.start)
            # Somebody may have two dogs, but "her dog was called" speaks of the only one.
            sure = all(re.search(r"\b(?:called|named|name|born)\b", f.quote) for f in (fact, old))
            yield Finding("continuity_name", *between(scene, fact, old, sure))
    index, seen = _index_for(scene), set()
    for new in text.derive(names_in):
        if new.word in seen or not _is_stray(new, index, scene):
            continue
        if (sentence := text.sentence_at(new.start)).start in taken:
            continue
        seen.add(new.word)
        if found := _usual_form(scene, new, index):
            number, usual = found
            taken.add(sentence.start)
            there = index.texts[number].sentence_at(usual.start)
            message = f"{_whole(new, usual)} here, but {_whole(usual, new)} in scene {number}."
            related = (Related(number, there.text, there.start),)
            place = quotable(text, text.span(new.start, new.start + len(new.word)))
            yield Finding("continuity_name", place, message, related, new.word, certain=False)


def _name_before(scene: Scene, fact: Fact) -> Fact | None:
    """The other name that a dog or a boat had, unless the book has several of them."""
    noun, recent = fact.subject.rpartition(" ")[2], recent_texts(scene)
    lately = (one for one in history(scene, f"the {noun}", "name") if one.scene >= recent[0][0])
    old = (fact.subject != f"the {noun}" and standing(scene, fact)) or next(lately, None)
    if not old or set(words_in(fact.object)) <= set(words_in(old.object)):
        return None
    beside = old.object in fact.object or old.object in passage_at(scene.text, fact.start).text
    several = any(f"{noun}s" in near.vocabulary for _, near in recent)
    return None if beside or several or is_far_fetched(scene, fact, old) else old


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
        lower in lexicon.common_words()
        or lower in lexicon.words("titles")
        or lower in lexicon.words("places")
        or index.has_in_lower_case(lower)
    )


def _is_stray(name: Name, index: _Index, scene: Scene) -> bool:
    planned = scene.planned is not None and name.word.lower() in scene.names
    return index.counts[name.word] <= STRAY and not planned


def _usual_form(scene: Scene, new: Name, index: _Index) -> tuple[int, Name] | None:
    for key in _keys(new):
        for word, (number, usual) in index.sharing.get(key, {}).items():
            if (
                word != new.word
                and _is_established(scene, new, usual, number, index)
                and _has_drifted(scene, new, usual, index)
                and not _is_beside(new, index.texts[number].sentence_at(usual.start).text)
                and not _is_meant(scene, new, usual, index)
            ):
                return number, usual
    return None


def _is_beside(name: Name, sentence: str) -> bool:
    return name.word.lower() in words_in(sentence)


def _is_established(scene: Scene, new: Name, usual: Name, number: int, index: _Index) -> bool:
    """A form that is itself rare must have come first, and lately or with the same given name."""
    count = index.counts[usual.word]
    if (number, usual.start) > (scene.number, new.start):
        return count > 2 * STRAY
    paired = new.before == usual.before != "" and not _is_ordinary(new.before, index)
    near = paired or number >= first_recent(scene)
    return count > STRAY or (near and count >= index.counts[new.word])


def _is_meant(scene: Scene, new: Name, usual: Name, index: _Index) -> bool:
    """Both forms side by side are a correction or two people, and dialect bends names."""
    text = scene.text
    here = folded(text, passage_at(text, new.start))
    typed_amiss = index.counts[usual.word] > 2 * STRAY and _edits(new.word, usual.word) == 1
    near = folded(text, text.sentence_at(new.start)) if typed_amiss and "spel" not in here else here
    dialect = text.is_spoken(new.start) and lexicon.pattern("continuity.dialect").search(here)
    beside = re.search(rf"\b{re.escape(usual.word.lower())}\b", near)
    return bool(beside or dialect) or explains(text, new.start, "name_changed", weak=False)


def _has_drifted(scene: Scene, new: Name, usual: Name, index: _Index) -> bool:
    one, other = new.word, usual.word
    ordinary = _is_ordinary(one, index) or _is_ordinary(other, index)
    if one.rstrip("s") == other.rstrip("s"):
        return False
    if new.after == usual.after != "" and not _is_ordinary(new.after, index):
        # Gene Tuttle and Glen Tuttle, but not Tom Buchanan and Thomas Buchanan
        as_long = abs(len(one) - len(other)) < 2
        alike = _edits(one, other) == 1 if one[0] != other[0] else _likeness(one, other) >= ALIKE
        return not ordinary and as_long and alike and (one[0] == other[0] or len(one) >= LETTERS)
    titled = new.before == usual.before and new.before.lower() in lexicon.words("titles")
    short = one.endswith(("y", "ie")) or other.startswith(one) or one.startswith(other)
    if titled and short and _edits(one, other) > 2:
        return False  # a pet name
    tied = titled or (new.before == usual.before != "" and not one.startswith(other))
    if not tied and (_is_derived(one, other) or _is_derived(other, one)):
        return False
    if new.before == usual.before != "":
        if titled:
            ends = one[:3] == other[:3] or one[-5:] == other[-5:] or _edits(one, other) == 1
            return not ordinary and (ends or (one[0] == other[0] and _likeness(one, other) >= 0.7))
        no_place = lexicon.words("places").isdisjoint(map(str.lower, (new.before, one, other)))
        if no_place and (new.before in index.inside or not _is_ordinary(new.before, index)):
            first = new.before.lower()
            unusual = (
                not ordinary
                and first in directory(scene.cast).by_word
                and first not in lexicon.words("given_names")
            )
            alike = one[0] == other[0] and (
                _likeness(one, other) >= ALIKE or (unusual and index.counts[new.before] > 2 * STRAY)
            )
            italic = scene.text.raw.startswith(("*", "_"), new.start + len(one))
            return alike and not other.startswith(one) and (italic or not ordinary)
    return not ordinary and _is_misspelt(scene, new, usual, index)


def _is_misspelt(scene: Scene, new: Name, usual: Name, index: _Index) -> bool:
    """With no title or given name to tie them, only the spelling shows two words to be one."""
    one, other, text = new.word, usual.word, scene.text
    shorter, longer = sorted(map(len, (one, other)))
    firsts = {
        name.before for name in (new, usual) if name.before.lower() not in lexicon.words("titles")
    }
    different = len({new.after, usual.after} - {""}) > 1 or (len(firsts - {""}) > 1 and longer < 8)
    if (
        different
        or shorter < LETTERS - 1
        or longer < LETTERS
        or (one[0] != other[0] and (longer < 8 or one[1:] != other[1:]))
    ):
        return False
    if index.inside.isdisjoint((one, other)):
        return False
    edits, later = _edits(one, other), scene.book[scene.number :][:2]
    nearby = (*(near for _, near in recent_texts(scene)), *later)
    if not any(other.lower() in near.vocabulary for near in nearby) or (
        not new.inside and one.endswith("ing")
    ):
        return False
    if other.lower() not in directory(scene.cast).by_word:
        return edits == 1 and one[:-1] != other[:-1] and shorter > LETTERS
    if text.folded.endswith(("the ", "st. "), 0, new.start):
        return False
    on_stage = any(other.lower() in near.vocabulary for _, near in recent_texts(scene)[-2:])
    alike = one[:5] == other[:5] or (edits == 2 and one[:3] == other[:3])
    return edits == 1 or (
        on_stage and alike and longer > 7 and not one.endswith(("ish", "es", "ess"))
    )


def _is_derived(word: str, root: str) -> bool:
    """As with a plural, a pet name, or "Italian" from "Italy"."""
    stems = (root[: len(root) - cut] for cut in (0, 1, 2))
    endings = {word.removeprefix(stem) for stem in stems if word.startswith(stem)}
    longer = word.startswith(root) and len(word) > len(root) + 1
    return longer or not endings.isdisjoint(lexicon.words("name_endings"))


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def letters_changed(one: str, other: str) -> int:
    changes = [op for op in SequenceMatcher(None, one, other).get_opcodes() if op[0] != "equal"]
    return sum(max(end - start, to - at) for _, start, end, at, to in changes)


def _edits(one: str, other: str) -> int:
    """Two letters that have changed places count as one edit."""
    changed = letters_changed(one, other)
    return 1 if changed == 2 and sorted(one) == sorted(other) else changed
