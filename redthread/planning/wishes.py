"""What the author brings to the planner. None of it is ever overwritten."""

from __future__ import annotations

from attrs import evolve, frozen

from redthread.language import guess_language
from redthread.planning.scenes import is_dead
from redthread.writing.recall import standing
from redthread_core import Character, Fact, FactKind, InputError, SceneSpec, Source, Story, Voice
from redthread_core.book import Book
from redthread_core.records import from_data, to_data

#: States that outlast a book.
_LASTING = ("status", "destroyed", "dead relative", "missing")


@frozen
class Wishes:
    premise: str
    title: str = ""
    author: str = ""
    setting: str = ""
    rules: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    ending: str = ""
    cast: tuple[Character, ...] = ()
    outline: tuple[SceneSpec, ...] = ()
    person: str = ""
    tense: str = ""
    language: str = ""
    banned: tuple[str, ...] = ()
    samples: tuple[str, ...] = ()
    #: From an earlier book: its facts, and the people whom it left dead.
    facts: tuple[Fact, ...] = ()
    departed: tuple[Character, ...] = ()

    @property
    def chosen(self) -> dict[str, str]:
        """The parts of the voice that are not the planner's to choose."""
        return {
            part: value for part, value in (("person", self.person), ("tense", self.tense)) if value
        }

    def story(self) -> Story:
        outlined = " ".join(spec.summary for spec in self.outline)
        language = self.language or guess_language(f"{self.premise} {outlined}")
        voice = to_data(Voice(language=language, samples=self.samples, banned=self.banned))
        return Story(
            self.premise,
            self.title,
            self.author,
            self.setting,
            self.rules,
            self.notes,
            self.ending,
            voice=from_data(voice | self.chosen, Voice),
            cast=self.cast,
        )


def as_sequel(wishes: Wishes, earlier: Book) -> Wishes:
    if gap := earlier.gap():
        raise InputError(f"the earlier book is not finished: its scene {gap} is not written.")
    story, ledger = earlier.plan.story, earlier.ledger()
    named = {character.name for character in wishes.cast}
    # The facts take the cast sheet's place, since the prose may have changed what it says.
    returning = [evolve(c, traits={}) for c in story.cast if c.name not in named]
    given = {(c.name, trait) for c in wishes.cast for trait in c.traits}
    facts = [
        fact
        for subject in ledger.subjects()
        for predicate in ledger.predicates(subject)
        for history in [list(ledger.history(subject, predicate))]
        for fact in (
            history[::-1] if predicate in ("knows", "destroyed") else [standing(iter(history))]
        )
        if fact
        and fact.certain
        and (subject, predicate) not in given
        and predicate != "age"
        and (fact.kind in (FactKind.DETAIL, FactKind.KNOWLEDGE) or predicate in _LASTING)
    ]
    return evolve(
        wishes,
        author=wishes.author or story.author,
        setting=story.setting,
        rules=story.rules,
        cast=(*wishes.cast, *(c for c in returning if not is_dead(c.name, ledger))),
        departed=tuple(c for c in returning if is_dead(c.name, ledger)),
        person=wishes.person or story.voice.person,
        tense=wishes.tense or story.voice.tense,
        language=wishes.language or story.voice.language,
        banned=wishes.banned or story.voice.banned,
        samples=wishes.samples or story.voice.samples,
        facts=tuple(
            Fact(f.subject, f.predicate, f.object, f.kind, source=Source.AUTHOR) for f in facts
        ),
    )
