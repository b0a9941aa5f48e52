"""What the author brings to the planner. None of it is ever overwritten."""

from __future__ import annotations

from attrs import evolve, frozen

from redthread.manuscript.language import guess_language
from redthread.memory.people import death_of
from redthread.memory.recall import standing
from redthread_core import Character, Fact, FactKind, InputError, SceneSpec, Source, Story, Voice
from redthread_core.book import Book
from redthread_core.records import from_data, to_data

#: States that outlast a book.
_LASTING = ("status", "destroyed", "dead relative", "missing")


@frozen
class AuthorInput:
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
            cast=(*self.cast, *(evolve(person, status="dead") for person in self.departed)),
        )


def as_sequel(author_input: AuthorInput, earlier: Book) -> AuthorInput:
    if gap := earlier.gap():
        raise InputError(f"the earlier book is not finished: its scene {gap} is not written.")
    story, ledger = earlier.plan.story, earlier.ledger()
    named = {character.name for character in author_input.cast}
    # The facts take the cast sheet's place, since the prose may have changed what it says.
    returning = [evolve(c, traits={}) for c in story.cast if c.name not in named]
    given = {(c.name, trait) for c in author_input.cast for trait in c.traits}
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
        author_input,
        author=author_input.author or story.author,
        setting=story.setting,
        rules=story.rules,
        cast=(*author_input.cast, *(c for c in returning if not death_of(c.name, ledger))),
        departed=tuple(c for c in returning if death_of(c.name, ledger)),
        person=author_input.person or story.voice.person,
        tense=author_input.tense or story.voice.tense,
        language=author_input.language or story.voice.language,
        banned=author_input.banned or story.voice.banned,
        samples=author_input.samples or story.voice.samples,
        facts=tuple(
            Fact(f.subject, f.predicate, f.object, f.kind, source=Source.AUTHOR) for f in facts
        ),
    )
