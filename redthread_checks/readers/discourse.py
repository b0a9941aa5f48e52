"""Who a sentence is about, and who vouches for it."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.caching import for_the_same_object
from redthread_checks.readers.numbers import number_words
from redthread_core import Character, Scene, Source, Span, Text

NAME, NUMBER = "§", "№"
NARRATOR = "the narrator"
LONGEST_PARAGRAPH, PASSAGE_SENTENCES = 20_000, 12
_CAPITALISED = re.compile(r"[A-ZÀ-ÖØ-ÞĀ-Ž](?<!\w.)(?:['’](?=[A-Z])|[\w-])*\.?")
_TOKEN = re.compile(r"[a-z]+|\d[\d,]*\d(?:st|nd|rd|th)?|\d(?:st|nd|rd|th)?")
_GENDERED = re.compile(r"\b(?:(she|her|herself)|he|his|him|himself)\b")


class Mention(NamedTuple):
    start: int
    end: int
    character: Character


class Referent(NamedTuple):
    name: str
    certain: bool = True


@cache
def word_classes() -> dict[str, str]:
    """The symbol that stands for each word of a class in a masked sentence."""
    symbols: dict[str, str] = lexicon.table("reading")["classes"]
    masks = {word: symbol for name, symbol in symbols.items() for word in lexicon.words(name)}
    return masks | dict.fromkeys(number_words(), NUMBER)


def has_cue(folded: str, name: str, weak: bool = True) -> bool:
    """Whether one of a list's words is there, and not denied ("had never married")."""
    cues, words = lexicon.words(name), _words(folded)
    cues = cues if weak else cues - lexicon.words("weak_cues")
    return not cues.isdisjoint(words) and any(
        word in cues
        and {"never", "neither", "not", "no", "nor", "without"}.isdisjoint(
            words[max(0, at - 6) : at]
        )
        for at, word in enumerate(words)
    )


@lru_cache(maxsize=64)
def _words(folded: str) -> list[str]:
    return re.findall(r"[a-zé]+", folded)


class Directory(NamedTuple):
    by_name: dict[str, Character]
    #: The full names of those who may be meant by a folded word.
    by_word: dict[str, set[str]]


_latest: list[Discourse] = []


@for_the_same_object
def directory(cast: tuple[Character, ...]) -> Directory:
    names = {name.replace(".", ""): c for c in reversed(cast) for name in (*c.aliases, c.name)}
    words: dict[str, set[str]] = {}
    for name, character in names.items():
        word = name.rpartition(" ")[2].lower().replace("’", "'").split("-")[0]
        for form in (word, f"{word}'s"):
            words.setdefault(form, set()).add(character.name)
    return Directory(names, words)


def discourse(scene: Scene) -> Discourse:
    if not _latest or _latest[0].text is not scene.text or _latest[0].cast is not scene.cast:
        _latest[:] = [Discourse(scene)]
    return _latest[0]


def passage_at(text: Text, offset: int) -> Span:
    """The paragraph or, in one too long to be about one thing, some sentences of it."""
    paragraph = text.paragraph_at(offset)
    if len(paragraph.text) <= LONGEST_PARAGRAPH:
        return paragraph
    at = max(0, bisect_right(text.sentences, offset, key=lambda sentence: sentence.start) - 1)
    first = at - at % PASSAGE_SENTENCES
    some = text.sentences[first : first + PASSAGE_SENTENCES]
    return text.span(max(some[0].start, paragraph.start), min(some[-1].end, paragraph.end))


class Discourse:
    def __init__(self, scene: Scene) -> None:
        self.text: Text = scene.text
        self.cast = scene.cast
        self.directory, self._by_word = directory(scene.cast)
        first_person = scene.planned and scene.story.voice.person == "first"
        self.narrator = (scene.spec.viewpoint if first_person else "") or NARRATOR
        self._mentions: dict[tuple[int, int], list[Mention]] = {}
        self._masked: dict[tuple[int, int], str] = {}

    @cached_property
    def people(self) -> list[str]:
        """Everyone whom the text may name. It errs towards too many."""
        words = self._by_word.keys() & self.text.vocabulary
        return sorted({name for word in words for name in self._by_word[word]})

    def folded(self, span: Span) -> str:
        return self.text.folded[span.start : span.end]

    def mentions(self, paragraph: Span) -> list[Mention]:
        if (key := (paragraph.start, paragraph.end)) not in self._mentions:
            self._mentions[key] = self._find_mentions(paragraph)
        return self._mentions[key]

    def masked(self, span: Span) -> str:
        """The folded words, with names and classed words replaced letter for letter by symbols."""
        if (span.start, span.end) not in self._masked:
            classes, masked = word_classes(), self.folded(span)
            for mention in self.mentions(passage_at(self.text, span.start)):
                if span.start <= mention.start and mention.end <= span.end:
                    start, end = mention.start - span.start, mention.end - span.start
                    masked = masked[:start] + NAME * (end - start) + masked[end:]

            def symbols(word: re.Match[str]) -> str:
                symbol = NUMBER if word[0][0].isdigit() else classes.get(word[0])
                return symbol * len(word[0]) if symbol else word[0]

            self._masked[span.start, span.end] = _TOKEN.sub(symbols, masked)
        return self._masked[span.start, span.end]

    def explains(self, offset: int, cues: str) -> bool:
        """Whether the text around `offset` accounts for a change."""
        sentence, paragraph = self.text.sentence_at(offset), passage_at(self.text, offset)
        near = self.folded(sentence)
        if lexicon.pattern("reading.going_on").match(self.text.folded, sentence.end):
            near += " " + self.folded(self.text.sentence_at(sentence.end + 1))
        return has_cue(near, cues) or has_cue(self.folded(paragraph), cues, weak=False)

    def topic(self, offset: int) -> Referent | None:
        """The first person whom the paragraph's narration names. This is always a guess."""
        mentions = self.mentions(passage_at(self.text, offset))
        named = [m for m in mentions if not self.text.is_spoken(m.start) and not self._is_thing(m)]
        return Referent(named[0].character.name, False) if named else None

    def nearest(self, offset: int) -> Referent | None:
        """Whom the last name or pronoun before `offset` in its sentence means."""
        sentence = self.text.sentence_at(offset)
        lead = self.masked(sentence)[: offset - sentence.start]
        people = list(re.finditer(rf"{NAME}+|\b(?:s?he|his|her|i|my)\b|\b\w+(?='s )", lead))
        if not people or (people[-1][0][0] != NAME and lead.startswith("'s", people[-1].end())):
            return None
        return self.referent(sentence.start + people[-1].start())

    def referent(self, offset: int) -> Referent | None:
        """Whom the name or pronoun at `offset` means."""
        paragraph, spoken = passage_at(self.text, offset), self.text.is_spoken(offset)
        for mention in self.mentions(paragraph):
            if mention.start <= offset < mention.end:
                return Referent(mention.character.name)
        pronoun = _GENDERED.match(self.text.folded, offset)
        if pronoun is None:
            return self.topic(offset) if spoken else Referent(self.narrator)
        return None if spoken else self._antecedent(pronoun, paragraph)

    def source(self, offset: int) -> Source | None:
        """Who asserts what stands at `offset`; None if it is supposed, denied or a lie."""
        text = self.text
        sentence, paragraph = text.sentence_at(offset), passage_at(self.text, offset)
        if lexicon.pattern("reading.unasserted").search(text.folded, sentence.start, offset + 1):
            return None
        if text.is_spoken(offset):
            doubted = has_cue(self.folded(paragraph), "lying") or "?" in sentence.text
            return None if doubted else Source.SPEAKER
        if text.narration[sentence.end - 1] == "?":
            return None
        before = passage_at(self.text, max(0, paragraph.start - 3))
        dreaming = lexicon.pattern("reading.dreaming")
        if has_cue(self.folded(paragraph), "dream") or dreaming.search(self.folded(before)):
            return Source.DREAM
        openings = (
            text.sentences[0],
            text.sentence_at(before.start),
            text.sentence_at(paragraph.start),
        )
        if lexicon.pattern("reading.recalled").search(self.folded(sentence)) or any(
            lexicon.pattern("reading.flashback").search(self.folded(opening))
            for opening in openings
        ):
            return Source.MEMORY
        return Source.NARRATOR

    def _antecedent(self, pronoun: re.Match[str], paragraph: Span) -> Referent | None:
        text, offset, gender = self.text, pronoun.start(), "she" if pronoun[1] else "he"
        sentence = text.sentence_at(offset)
        fitting = [m for m in self.mentions(paragraph) if self._could_be(m, gender, paragraph)]
        # "Flinging her braid, Ana ..." names its subject afterwards.
        earlier = [m for m in fitting if m.end <= offset] or [
            m for m in fitting if m.start < sentence.end
        ]
        if not earlier and paragraph.start and not self.mentions(paragraph):
            before = passage_at(self.text, max(0, paragraph.start - 3))
            known = [m for m in self.mentions(before) if self._could_be(m, gender, before)]
            earlier = [m for m in known if m.character.pronoun == gender]
        if len({mention.character.name for mention in earlier}) != 1:
            return None
        last = earlier[-1]
        for rival in lexicon.pattern("reading.stranger").finditer(
            text.folded_narration, last.end, offset
        ):
            other_gender = rival["noun"] in lexicon.words("men" if gender == "she" else "women")
            apposed = re.fullmatch(r",? (?:was |is )?", text.folded[last.end : rival.start()])
            if (
                not other_gender
                and not apposed
                and (rival.start() >= sentence.start or not last.character.pronoun)
            ):
                return None
        close = last.start >= text.sentence_at(max(0, sentence.start - 2)).start >= paragraph.start
        return Referent(last.character.name, close and last.character.pronoun == gender)

    def _could_be(self, mention: Mention, gender: str, paragraph: Span) -> bool:
        if self.text.is_spoken(mention.start) or self._is_thing(mention):
            return False
        if mention.character.pronoun:
            return mention.character.pronoun == gender
        first = _GENDERED.search(self.text.folded_narration, mention.end, paragraph.end)
        return first is None or bool(first[1]) == (gender == "she")

    def _is_thing(self, mention: Mention) -> bool:
        lead = self.text.folded[max(0, mention.start - 8) : mention.start].split()[-1:]
        return not mention.character.pronoun and not lexicon.words("before_places").isdisjoint(lead)

    def _find_mentions(self, paragraph: Span) -> list[Mention]:
        raw, titles = self.text.raw, lexicon.words("titles")
        words = list(_CAPITALISED.finditer(raw, paragraph.start, paragraph.end))
        found: list[Mention] = []
        for index, word in enumerate(words):
            if found and word.start() < found[-1].end:
                continue
            run = [word]
            for following in words[index + 1 : index + 4]:
                if following.start() > run[-1].end() + len(" van der "):
                    break
                run.append(following)
            for last in reversed(run):
                end = last.end() - (last[0][-1] == ".")
                if end - word.start() < 50 and (
                    character := self.directory.get(raw[word.start() : end].replace(".", ""))
                ):
                    lead = words[index - 1]
                    titled = lead.end() + 1 == word.start() and lead[0].lower().strip(".") in titles
                    found.append(Mention(lead.start() if titled else word.start(), end, character))
                    break
        return found
