"""Whom the names and pronouns of a scene mean."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.caching import for_the_same_object
from redthread_checks.readers.vouching import passage_at, passage_before
from redthread_core import NARRATOR, Character, Scene, Span, Text

#: A pronoun with no name in its paragraph is looked for in this many paragraphs before it.
PARAGRAPHS_BACK = 20
#: Somebody with no name may be meant by a pronoun for this many characters.
STRANGER_LASTS = 300
#: A speaker is traced back through this many untagged turns.
TURNS = 3
_CAPITALISED = re.compile(r"[A-ZÀ-ÖØ-ÞĀ-Ž](?<![^\W_].)(?:['’](?=[A-Z])|[^\W_]|-(?=[A-Z]))*\.?")
_GENDERED = re.compile(r"\b(?:(she|her|herself)|he|his|him|himself)\b")
_PERSON = re.compile(r"[A-Z][A-Z_]*|\b(?:s?he|his|her|i|my)\b|\b\w+(?='s )")


class Mention(NamedTuple):
    start: int
    end: int
    character: Character


class Referent(NamedTuple):
    name: str
    certain: bool = True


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
    talk = _latest[0] if _latest else None
    if talk is None or talk.text is not scene.text or talk.cast is not scene.cast:
        _latest[:] = [talk := Discourse(scene)]
    return talk


class Discourse:
    def __init__(self, scene: Scene) -> None:
        self.text: Text = scene.text
        self.cast = scene.cast
        self.directory, self._by_word = directory(scene.cast)
        self._scene = scene
        self._mentions: dict[tuple[int, int], list[Mention]] = {}
        self._plain: dict[tuple[int, int], str] = {}

    @cached_property
    def narrator(self) -> str:
        """Who says "I" here. A book may have several narrators."""
        scene = self._scene
        if scene.planned and scene.story.voice.person == "first" and scene.spec.viewpoint:
            return scene.spec.viewpoint
        named = (c for c in self.cast if c.role == NARRATOR and c.name != NARRATOR)
        if narrator := next(named, None):
            return narrator.name
        leads = (c for c in self.cast[:2] if c.name in self.people and c.name != NARRATOR)
        unseen = [
            c.name for c in leads if not any(n in self.text.narration for n in (c.name, *c.aliases))
        ]
        return unseen[0] if len(unseen) == 1 else NARRATOR

    @cached_property
    def people(self) -> list[str]:
        """Everyone whom the text may name. It errs towards too many."""
        words = self._by_word.keys() & self.text.vocabulary
        return sorted({name for word in words for name in self._by_word[word]})

    def mentions(self, paragraph: Span) -> list[Mention]:
        if (key := (paragraph.start, paragraph.end)) not in self._mentions:
            self._mentions[key] = self._find_mentions(paragraph)
        return self._mentions[key]

    def plain(self, sentence: Span) -> str:
        """The sentence in lower case, but with each name as one word in capitals: MRS__QUILL."""
        if (key := (sentence.start, sentence.end)) not in self._plain:
            plain = (
                self.text.folded[sentence.start : sentence.end].replace("*", " ").replace("_", " ")
            )
            for start, end in self._names_in(sentence):
                name = re.sub("[^A-Z]", "_", plain[start:end].upper()[: end - start])
                plain = f"{plain[:start]}{name[0].replace('_', 'X')}{name[1:]}{plain[end:]}"
            self._plain[key] = plain
        return self._plain[key]

    def _names_in(self, sentence: Span) -> list[tuple[int, int]]:
        """The cast's, and any other run of words with capitals that no sentence's start explains."""
        mentions = self.mentions(passage_at(self.text, sentence.start))
        spans = [
            (m.start - sentence.start, m.end - sentence.start)
            for m in mentions
            if sentence.start <= m.start and m.end <= sentence.end
        ]
        others: list[tuple[int, int]] = []
        for word in _CAPITALISED.finditer(sentence.text):
            start, name = word.start(), word[0].rstrip(".")
            if any(first <= start < last for first, last in spans) or not self._is_name(
                sentence, start, name
            ):
                continue
            joined = others and sentence.text[others[-1][1] : start] == " "
            others.append((others.pop()[0] if joined else start, start + len(name)))
        return spans + others

    def _is_name(self, sentence: Span, start: int, word: str) -> bool:
        lower, lead = word.lower(), sentence.text[:start].rstrip("*_")
        if lower in lexicon.words("function") or lower in lexicon.words("kin") or word.isupper():
            return False
        if lead[-2:-1].isalnum() or lead.endswith(", ") or lower in self._scene.names:
            return True
        apposed = lexicon.pattern("vouching.apposition").match(sentence.text, start + len(word))
        return bool(apposed) and lower not in lexicon.common_words()

    def topic(self, offset: int) -> Referent | None:
        """The first person whom the paragraph's narration names. This is always a guess."""
        mentions = self.mentions(passage_at(self.text, offset))
        named = [m for m in mentions if not self.text.is_spoken(m.start)]
        return Referent(named[0].character.name, False) if named else None

    def nearest(self, offset: int) -> Referent | None:
        """Whom the last name or pronoun before `offset` in its sentence means."""
        sentence = self.text.sentence_at(offset)
        lead = self.plain(sentence)[: offset - sentence.start]
        people = list(_PERSON.finditer(lead))
        if not people or (people[-1][0].islower() and lead.startswith("'s", people[-1].end())):
            return None
        return self.referent(sentence.start + people[-1].start())

    def described(self, offset: int) -> Referent | None:
        """Who is meant by "a small woman with ...", or by "he looked at them with ..."."""
        text, sentence = self.text, self.text.sentence_at(offset)
        other = lexicon.pattern("vouching.other_person").search(text.folded, sentence.start, offset)
        if other and not lexicon.pattern("vouching.being").search(
            text.folded, sentence.start, other.start() + 2
        ):
            gender = "she" if other["noun"] in lexicon.words("women") else "he"
            return self._named_next(offset, gender) if other["noun"] else None
        subject = _PERSON.match(self.plain(sentence))
        opens = subject and subject[0] not in ("i", "my", "his", "her")
        found = self.referent(sentence.start) if opens else self.nearest(offset)
        return Referent(found.name, False) if found and found.name != self.narrator else None

    def referent(self, offset: int) -> Referent | None:
        """Whom the name or pronoun at `offset` means."""
        paragraph, spoken = passage_at(self.text, offset), self.text.is_spoken(offset)
        for mention in self.mentions(paragraph):
            if mention.start <= offset < mention.end:
                return Referent(mention.character.name)
        if pronoun := _GENDERED.match(self.text.folded, offset):
            return None if spoken else self._antecedent(pronoun, paragraph)
        if spoken and self.text.folded.startswith("you", offset):
            return self._addressed(offset)
        if not re.match(r"(?:i|my)\b", self.text.folded[offset : offset + 3]):
            return None
        return (
            self.speaker(offset)
            if spoken
            else Referent(self.narrator, self._scene.planned is not None)
        )

    def speaker(self, offset: int, turns: int = 0) -> Referent | None:
        """A guess at who speaks in this paragraph. Untagged, two speakers take turns."""
        text, paragraph = self.text, passage_at(self.text, offset)
        named = (m for m in self.mentions(paragraph) if not text.is_spoken(m.start))
        tagged = next((m for m in named if self._is_tag(m)), None)
        doer = lexicon.pattern("vouching.doer").search(
            text.folded_narration, paragraph.start, paragraph.end
        )
        found = self.referent(doer.start("who")) if doer else self.topic(offset)
        if tagged or found:
            return Referent(tagged.character.name if tagged else found.name if found else "", False)
        last = passage_before(text, paragraph)
        earlier = passage_before(text, last)
        talking = earlier != last and all(
            "░" in text.narration[p.start : p.end] for p in (last, earlier)
        )
        return (
            self.speaker(earlier.start, turns + 1)
            if talking and turns < TURNS and not doer
            else None
        )

    def _is_tag(self, mention: Mention) -> bool:
        near = self.text.folded_narration[max(0, mention.start - 12) : mention.end + 12]
        return bool(lexicon.pattern("vouching.speaking").search(near))

    def _addressed(self, offset: int) -> Referent | None:
        """Whoever is called by name in the sentence, or else spoke last."""
        text, sentence = self.text, self.text.sentence_at(offset)
        for mention in self.mentions(passage_at(text, offset)):
            called = (
                text.raw.endswith(", ", 0, mention.start)
                and text.raw[mention.end : mention.end + 1] in ",.?!"
            )
            if (
                called
                and sentence.start <= mention.start < sentence.end
                and text.is_spoken(mention.start)
            ):
                return Referent(mention.character.name, False)
        last = passage_before(text, passage_at(text, offset))
        return (
            self.speaker(last.start)
            if last.end < offset and "░" in text.narration[last.start : last.end]
            else None
        )

    def _antecedent(self, pronoun: re.Match[str], paragraph: Span) -> Referent | None:
        text, offset, gender = self.text, pronoun.start(), "she" if pronoun[1] else "he"
        sentence = text.sentence_at(offset)
        fitting = [m for m in self.mentions(paragraph) if self._could_be(m, gender, paragraph)]
        # "Flinging her braid, Ana ..." names its subject afterwards.
        earlier = [m for m in fitting if m.end <= offset] or [
            m for m in fitting if m.start < sentence.end and not self._is_subject(pronoun)
        ]
        before = paragraph
        for _ in range(PARAGRAPHS_BACK):
            if earlier or not before.start:
                break
            before = passage_before(text, before)
            earlier = [m for m in self.mentions(before) if self._could_be(m, gender, before)]
        if not earlier:
            return self._named_next(offset, gender)
        rivals = len({mention.character.name for mention in earlier}) > 1
        last = self._foremost(earlier) if rivals else earlier[-1]
        strangers = lexicon.pattern("vouching.stranger")
        for rival in strangers.finditer(
            text.folded_narration, max(last.end, offset - STRANGER_LASTS), offset
        ):
            other_gender = rival["noun"] in lexicon.words("men" if gender == "she" else "women")
            apposed = re.fullmatch(r",? (?:was |is )?", text.folded[last.end : rival.start()])
            if not other_gender and not apposed:
                return self._named_next(offset, gender)
        near = text.sentence_at(max(paragraph.start, sentence.start - 2)).start
        first = pronoun.start() == sentence.start and last.start >= near
        close = (
            first
            or sentence.start <= last.start
            or (last.start >= near and not self._is_subject(pronoun))
        )
        return Referent(
            last.character.name,
            close and not rivals and last.character.pronoun == gender and self._leads(last),
        )

    def _named_next(self, offset: int, gender: str) -> Referent | None:
        """Somebody may be described first and named afterwards, if the book has not had them yet."""
        text = self.text
        end = min(len(text.raw) - 1, offset + 2 * STRANGER_LASTS)
        for mention in self.mentions(text.span(offset, end)):
            called = (mention.character.name, *mention.character.aliases)
            known = (text.raw[:offset], *(t.raw for t in self._scene.past.texts[-8:]))
            if mention.character.pronoun == gender and not any(
                n in raw for raw in known for n in called
            ):
                return Referent(mention.character.name, False)
        return None

    def _foremost(self, mentions: list[Mention]) -> Mention:
        """The subject of the last sentence that has one of them for its subject."""
        leading = [mention for mention in mentions if self._leads(mention)] or mentions
        start = self.text.sentence_at(leading[-1].start).start
        return next(mention for mention in leading if mention.start >= start)

    def _is_subject(self, pronoun: re.Match[str]) -> bool:
        return pronoun[0] in ("he", "she")

    def _leads(self, mention: Mention) -> bool:
        """Whether a name is likely to be its sentence's subject, which is what a pronoun takes up."""
        lead = self.text.folded[self.text.sentence_at(mention.start).start : mention.start]
        return not lexicon.pattern("vouching.before_object").search(lead)

    def _could_be(self, mention: Mention, gender: str, paragraph: Span) -> bool:
        if self.text.is_spoken(mention.start):
            return False
        if mention.character.pronoun:
            return mention.character.pronoun == gender
        first = _GENDERED.search(self.text.folded_narration, mention.end, paragraph.end)
        return first is None or bool(first[1]) == (gender == "she")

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
                    character := self.directory.get(
                        " ".join(raw[word.start() : end].replace(".", "").split())
                    )
                ):
                    lead = words[index - 1]
                    titled = lead.end() + 1 == word.start() and lead[0].lower().strip(".") in titles
                    found.append(Mention(lead.start() if titled else word.start(), end, character))
                    break
        return found
