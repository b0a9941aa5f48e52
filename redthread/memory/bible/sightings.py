"""Find every form of name in a book, and note how it is used."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import define, field

from redthread.memory.bible.words import bare, is_given, is_title, listed
from redthread.resources import data, patterns_in
from redthread_core import Text

_CAPITAL = "A-ZÀ-ÖØ-ÞĀ-ŽА-Я"
_WORD = rf"[{_CAPITAL}](?:['’](?=[A-Z]\w))?[^\W\d_]*(?:-[{_CAPITAL}][^\W\d_]+)*"
_GAP = (
    r"(?:(?:(?<=\b[MDF][rs])|(?<=\b[SL]t)|(?<=\b(?:Mrs|Mme|Rev|Col|Gen|Sgt))"
    r"|(?<=\b(?:Capt|Prof|Mlle))|(?<=\b[A-HJ-Z]))\.|)"
    r"[ \u00a0](?:(?:de|van|von|der|du|del|di|la|le|bin|al) ){0,2}"
)
_RUN = re.compile(rf"{_WORD}(?:{_GAP}{_WORD}){{0,5}}")
_pattern = patterns_in("bible", 0)
#: How a form is used is judged from this many of its mentions.
STUDIED = 150


class Form(NamedTuple):
    """One way of naming somebody or something."""

    title: str
    names: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join(filter(None, (self.title, *self.names)))

    @classmethod
    def of(cls, words: Sequence[str]) -> Form:
        """Of several titles, as in "Detective Sergeant", the last is kept."""
        titles = 0
        while titles < len(words) and is_title(words[titles]):
            titles += 1
        if 1 < titles == len(words) and bare(words[-2]) in listed("plain", "married", "unmarried"):
            titles -= 1  # Mrs. King
        return cls(words[titles - 1] if titles else "", tuple(words[titles:]))


@define
class Usage:
    scenes: Counter[int] = field(factory=Counter)
    #: Each mention's sentence, as its scene and offset.
    sentences: set[tuple[int, int]] = field(factory=set)
    #: How many mentions showed each sign: "speaks", "article", "she" and so on.
    signs: Counter[str] = field(factory=Counter)
    #: The ways in which the form is typed, as with "Mr Hall" and "Mr. Hall".
    spellings: Counter[str] = field(factory=Counter)
    #: Whether the book also uses a word of it without a capital.
    ordinary: bool = False

    @property
    def count(self) -> int:
        return self.spellings.total()

    def add(self, other: Usage) -> None:
        self.scenes.update(other.scenes)
        self.sentences |= other.sentences
        self.signs.update(other.signs)
        self.spellings.update(other.spellings)

    def share(self, sign: str) -> float:
        return self.signs[sign] / max(1, self.signs["studied"])


class _Place(NamedTuple):
    scene: int
    start: int


def sightings(texts: Sequence[Text]) -> dict[Form, Usage]:
    """In the order of their first mention."""
    runs: dict[tuple[str, bool], list[_Place]] = defaultdict(list)
    for scene, text in enumerate(texts, 1):
        for run, opens, start in _runs(text.raw):
            runs[run, opens].append(_Place(scene, start))
    vocabulary = _Vocabulary(texts, {key: len(places) for key, places in runs.items()})
    usages: dict[Form, Usage] = defaultdict(Usage)
    for (run, opens), places in runs.items():
        for offset, words in vocabulary.names_in(run, opens):
            form = Form.of([word.replace("’", "'") for word in words])
            typed = " ".join(words[-len(form.names) - bool(form.title) :])
            size = len(" ".join(words))
            usage = usages[Form(form.title.rstrip(".") if form.title != "M." else "M.", form.names)]
            for scene, start in places:
                _note(usage, typed, texts[scene - 1], scene, start + offset, size)
    for form, usage in usages.items():
        usage.ordinary = any(map(vocabulary.is_ordinary, form.names))
    return {form: usage for form, usage in usages.items() if vocabulary.admits(form, usage)}


def _runs(raw: str) -> Iterator[tuple[str, bool, int]]:
    """Each run of capitalised words, and whether a capital was due there anyway."""
    for found in _RUN.finditer(raw):
        start, end = found.span()
        if end - start < 2 or raw[start - 1 : start].isalnum():
            continue
        run = found[0].replace("\u00a0", " ")
        if raw[end : end + 2] in ("'t", "’t"):
            run = run.rpartition(" ")[0]  # Don't
        if run.lower() in listed("names_too") and (
            _pattern("signs", "before_month").search(raw, max(0, start - 12), start)
            or _pattern("signs", "no_name").match(raw, start)
        ):
            continue
        lead = raw[max(0, start - 3) : start].rstrip("*_")
        inside = lead[-1:] == " " and (lead[-2:-1].isalnum() or lead[-2:-1] in (",", ";"))
        yield run, not inside, start


class _Vocabulary:
    """Which capitalised words are names, going by the rest of the book."""

    def __init__(self, texts: Sequence[Text], runs: dict[tuple[str, bool], int]) -> None:
        typed = set[str]().union(*(text.raw.split() for text in texts))
        self._lower = {word.strip(".,;:!?\"'“”‘’—()*_") for word in typed}
        self._texts, self._speakers = texts, dict[str, bool]()
        self._inside: Counter[str] = Counter()
        self._opening: Counter[str] = Counter()
        for (run, opens), count in runs.items():
            for at, word in enumerate(run.split()):
                (self._opening if opens and not at else self._inside)[word] += count

    def names_in(self, run: str, opens: bool) -> Iterator[tuple[int, list[str]]]:
        """The stretches of a run that are names, each with its offset."""
        words, start, at = list[str](), 0, 0
        parts = run.split()
        for index, word in enumerate(parts):
            if (
                words
                and bare(word) in listed("plain", "married", "unmarried")
                and not is_title(words[-1])
                and word != "M."
            ):
                yield start, words
                words = []
            if self._is_name(word, opens and not index, bool(words), parts[index + 1 :]):
                start = start if words else at
                words.append(word)
            elif words:
                yield start, words
                words = []
            at += len(word) + 1
        while words and (words[-1].islower() or len(words[-1].rstrip(".")) == 1):
            words.pop()
        if words:
            yield start, words

    def _is_name(self, word: str, opens: bool, goes_on: bool, rest: Sequence[str]) -> bool:
        lower = bare(word)
        if word.islower():
            return goes_on
        if not goes_on and lower in listed("epithets") and rest:
            return False
        if is_title(word):
            return len(word) < 4 or not word.isupper()
        if len(lower) == 1:
            return word.endswith(".")
        if lower in listed("names_too") and not self._is_somebody(word):
            return goes_on or (
                bool(rest) and (not opens or word in self._inside) and self._named(rest[0])
            )
        if lower in listed("names_too"):
            return True
        if word.isupper() or lower in _never():
            return goes_on and is_given(word)
        if not opens:
            return True
        if lower in self._lower:
            return self._inside[word] > (0 if rest or is_given(word) else self._opening[word] / 4)
        unlikely = lower.endswith(("ly", "ing", "ed")) and not is_given(word)
        return word in self._inside or not unlikely

    def _is_somebody(self, word: str) -> bool:
        """Whether a word such as Will or April speaks anywhere in the book."""
        if word not in self._speakers:
            speaks = re.compile(
                rf"{word}(?: (?:said|says|asked|asks)"
                rf"|(?<=(?:said|says|asks) {word})|(?<=asked {word}))\b"
            )
            self._speakers[word] = any(speaks.search(text.raw) for text in self._texts)
        return self._speakers[word]

    def is_ordinary(self, word: str) -> bool:
        return word[0].isupper() and word.lower() in self._lower and not is_given(word)

    def _named(self, word: str) -> bool:
        return bare(word) not in _never() and not is_title(word) and word.lower() not in self._lower

    def admits(self, form: Form, usage: Usage) -> bool:
        """A word that is seen only where a sentence opens needs some sign of being a name."""
        if form.title or len(form.names) > 1:
            return True
        word, signs = form.names[0], usage.signs
        if word.lower() in self._lower and usage.count < 2 and not signs["speaks"]:
            return is_given(word)
        acts = signs["speaks"] + signs["person"] + signs["possessive"]
        acts += signs["acts"] * (usage.count > 1 or bool(signs["she"] + signs["he"]))
        return word in self._inside or is_given(word) or acts > (word[-1] == "s") * usage.count / 2


def _never() -> frozenset[str]:
    return listed("not_names", "interjections", "openers", "calendar")


def _note(usage: Usage, typed: str, text: Text, scene: int, start: int, size: int) -> None:
    usage.spellings[typed] += 1
    usage.scenes[scene] += 1
    usage.sentences.add((scene, text.sentence_at(start).start))
    if usage.signs["studied"] < STUDIED:
        usage.signs.update(_signs(text, start, start + size))


def _signs(text: Text, start: int, end: int) -> Iterator[str]:
    raw, spoken = text.raw, text.is_spoken(start)
    lead = raw[max(0, start - 24) : start].rstrip("*_")
    unquoted = lead.rstrip('"“‘')
    words = unquoted.lower().split() if unquoted.endswith(" ") else []
    before = words[-1].lstrip("\"'“‘(") if words else ""
    after = _pattern("signs", "after").match(raw, end)
    possessive, following = (after[1], after[2] or "") if after else ("", "")
    yield "studied"
    if spoken:
        yield "spoken"
        set_off = not lead.strip() or lead.rstrip()[-1] in ",\"'“‘.!?"
        if set_off and raw.startswith(tuple(",?!" + "." * before.endswith(",")), end):
            yield "addressed"
    if before in listed("articles") or (before in listed("epithets") and words[-2:-1] == ["the"]):
        yield "article"
        before = words[-2] if words[1:] else ""
    if before == "old":
        yield "old"
    if possessive:
        yield "possessive"
        if following in listed("personal"):
            yield "person"
    elif before in listed("in_places") or before in ("to", "of", "on"):
        yield "located" if before in listed("in_places") else "directed"
    elif following in listed("speaking") or (before in listed("speaking") and before != "called"):
        yield "speaks"
    elif following in listed("feeling") or before in listed("addressing"):
        yield "person"
    elif following.endswith("ed") or following in listed("doing"):
        yield "acts"
    if before in listed("in_places", "before_objects"):
        return
    if tied := data("bible")["has"].get(before.rstrip(",")):
        yield tied
    elif tie := _pattern("signs", "tie").match(raw[end : end + 100]):
        yield tie[1] or tie[2]
    if not spoken and (pronoun := _pattern("signs", "pronoun").match(text.narration, end)):
        own = pronoun[1] or pronoun[2]
        yield from ["he" if pronoun[1] or pronoun[3] else "she"] * (2 if own else 1)
    elif not spoken and _pattern("signs", "their").match(raw, end):
        yield "they"
