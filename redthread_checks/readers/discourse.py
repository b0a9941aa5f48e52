"""Whom the pronouns of a scene mean, and who speaks."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.readers.mentions import Mention, Mentions
from redthread_checks.readers.vouching import passage_at, passage_before
from redthread_core import NARRATOR, Scene, Span

#: A pronoun with no name in its paragraph is looked for in this many paragraphs before it.
PARAGRAPHS_BACK = 20
#: Somebody with no name may be meant by a pronoun for this many characters.
STRANGER_LASTS = 300
#: A speaker is traced back through this many untagged turns.
TURNS = 3
_GENDERED = re.compile(r"\b(?:(she|her|herself)|he|his|him|himself)\b")
_PERSON = re.compile(r"[A-Z][A-Z_]*|\b(?:s?he|his|her|i|my)\b|\b\w+(?='s )")


class Referent(NamedTuple):
    name: str
    certain: bool = True


_latest: list[Discourse] = []


def discourse(scene: Scene) -> Discourse:
    talk = _latest[0] if _latest else None
    if talk is None or talk.text is not scene.text or talk.cast is not scene.cast:
        _latest[:] = [talk := Discourse(scene)]
    return talk


class Discourse(Mentions):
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
        sentence = self.text.sentence_at(offset)
        other = self._has("other_person", sentence.start, offset)
        if other and not self._has("being", sentence.start, other.start() + 2):
            gender = "she" if other["noun"] in lexicon.words("women") else "he"
            return self._named_next(offset, gender) if other["noun"] else None
        subject = _PERSON.match(self.plain(sentence))
        if subject and self.plain(sentence).startswith("'", subject.end()):
            return None  # "Ana's mother"
        opens = subject and subject[0] not in ("i", "my", "his", "her")
        found = self.referent(sentence.start) if opens else self.nearest(offset)
        return Referent(found.name, False) if found and found.name != self.narrator else None

    def referent(self, offset: int) -> Referent | None:
        """Whom the name or pronoun at `offset` means."""
        text, paragraph = self.text, passage_at(self.text, offset)
        for mention in self.mentions(paragraph):
            if mention.start <= offset < mention.end:
                return Referent(mention.character.name)
        first_person = re.match(r"(?:i|my)\b", text.folded[offset : offset + 3])
        if text.is_spoken(offset):
            if first_person:
                return self.speaker(offset)
            return self._addressed(offset) if text.folded.startswith("you", offset) else None
        if pronoun := _GENDERED.match(text.folded, offset):
            return self._antecedent(pronoun, paragraph)
        # Without a plan, the book may have narrators that we do not know of.
        return Referent(self.narrator, self._scene.planned is not None) if first_person else None

    def speaker(self, offset: int, turns: int = 0) -> Referent | None:
        """A guess at who speaks in this paragraph. Untagged, two speakers take turns."""
        paragraph = passage_at(self.text, offset)
        for mention in self.mentions(paragraph):
            if self._has(
                "speaking", max(paragraph.start, mention.start - 12), mention.end + 12
            ) and not self.text.is_spoken(mention.start):
                return Referent(mention.character.name, False)
        doer = self._has("doer", paragraph.start, paragraph.end)
        if found := self.referent(doer.start("who")) if doer else self.topic(offset):
            return Referent(found.name, False)
        last = None if doer or turns == TURNS else self._speech_before(paragraph)
        earlier = last and self._speech_before(last)
        return self.speaker(earlier.start, turns + 1) if earlier else None

    def _has(self, pattern: str, start: int, end: int) -> re.Match[str] | None:
        return lexicon.pattern(f"vouching.{pattern}").search(self.text.folded_narration, start, end)

    def _speech_before(self, paragraph: Span) -> Span | None:
        last = passage_before(self.text, paragraph)
        spoken = self.text.narration[last.start : last.end] != last.text
        return last if spoken and last != paragraph else None

    def _addressed(self, offset: int) -> Referent | None:
        """Whoever is called by name in the sentence, or else spoke last."""
        raw, sentence = self.text.raw, self.text.sentence_at(offset)
        paragraph = passage_at(self.text, offset)
        for start, end, character in self.mentions(paragraph):
            set_off = raw.endswith(", ", 0, start) and raw[end : end + 1] in ",.?!"
            if set_off and sentence.start <= start < sentence.end and self.text.is_spoken(start):
                return Referent(character.name, False)
        last = self._speech_before(paragraph)
        return self.speaker(last.start) if last else None

    def _antecedent(self, pronoun: re.Match[str], paragraph: Span) -> Referent | None:
        text, offset, gender = self.text, pronoun.start(), "she" if pronoun[1] else "he"
        sentence, is_subject = text.sentence_at(offset), pronoun[0] in ("he", "she")
        # "Flinging her braid, Ana ..." names its subject afterwards.
        named = self._named_before(
            offset, offset if is_subject else sentence.end, gender, paragraph
        )
        rivals = len({mention.character.name for mention in named}) > 1
        last = self._foremost(named) if rivals else named[-1] if named else None
        if last is None or self._has_stranger_since(last, offset, gender):
            return self._named_next(offset, gender)
        near = last.start >= text.sentence_at(max(paragraph.start, sentence.start - 2)).start
        close = sentence.start <= last.start or (
            near and (offset == sentence.start or not is_subject)
        )
        sure = close and not rivals and last.character.pronoun == gender and self._leads(last)
        return Referent(last.character.name, sure)

    def _named_before(self, offset: int, until: int, gender: str, paragraph: Span) -> list[Mention]:
        """Those who fit a pronoun, in the nearest paragraph that has any."""
        fitting = [m for m in self.mentions(paragraph) if self._could_be(m, gender, paragraph)]
        found = [m for m in fitting if m.end <= offset] or [m for m in fitting if m.start < until]
        for _ in range(PARAGRAPHS_BACK):
            if found or not paragraph.start:
                break
            paragraph = passage_before(self.text, paragraph)
            found = [m for m in self.mentions(paragraph) if self._could_be(m, gender, paragraph)]
        return found

    def _has_stranger_since(self, last: Mention, offset: int, gender: str) -> bool:
        text, others = self.text, lexicon.words("men" if gender == "she" else "women")
        start = max(last.end, offset - STRANGER_LASTS)
        return any(
            rival["noun"] not in others
            and not re.fullmatch(r",? (?:was |is )?", text.folded[last.end : rival.start()])
            for rival in lexicon.pattern("vouching.stranger").finditer(
                text.folded_narration, start, offset + 4
            )
        )

    def _named_next(self, offset: int, gender: str) -> Referent | None:
        """Somebody who is new to the book may be described first, and named afterwards."""
        text = self.text
        known = (
            *(one.raw for one in self._scene.past.texts[-8:]),
            text.raw[max(0, offset - 50_000) : offset],
        )
        for _, _, person in self.mentions(text.span(offset, offset + 2 * STRANGER_LASTS)):
            called = (person.name, *person.aliases)
            if person.pronoun == gender and not any(
                name in raw for raw in known for name in called
            ):
                return Referent(person.name, False)
        return None

    def _foremost(self, mentions: list[Mention]) -> Mention:
        """The subject of the last sentence that has one of them for its subject."""
        leading = [mention for mention in mentions if self._leads(mention)] or mentions
        start = self.text.sentence_at(leading[-1].start).start
        return next(mention for mention in leading if mention.start >= start)

    def _leads(self, mention: Mention) -> bool:
        """Whether a name is likely to be its sentence's subject, which a pronoun takes up."""
        return not self._has(
            "before_object", self.text.sentence_at(mention.start).start, mention.start
        )

    def _could_be(self, mention: Mention, gender: str, paragraph: Span) -> bool:
        if self.text.is_spoken(mention.start):
            return False
        if mention.character.pronoun:
            return mention.character.pronoun == gender
        first = _GENDERED.search(self.text.folded_narration, mention.end, paragraph.end)
        return first is None or bool(first[1]) == (gender == "she")
