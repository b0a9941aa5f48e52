"""The plan as a document to read: synopsis, people, threads, then every scene."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from redthread.manuscript.chapters import chapters_of
from redthread.memory.wording import share_in
from redthread.planning.views import SceneView, views
from redthread.resources import as_sentence, listed
from redthread_core import Character, Plan, Promise, Story, Thread
from redthread_core.book import Book

#: Beats with this share of an event's words tell it.
TOLD = 0.6


@frozen
class PlanOutline:
    plan: Plan
    #: The ids of the scenes that are committed.
    written: frozenset[str]

    @classmethod
    def of(cls, book: Book) -> PlanOutline:
        return cls(book.plan, frozenset(book.commits))

    @property
    def markdown(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        plan = self.plan
        opened = {chapter.scenes[0]: chapter for chapter in chapters_of(plan)}
        yield f"# {plan.story.title or 'Untitled'}"
        yield from section_lines(plan, (*story_sections(plan),))
        for view in views(plan, plan.numbers.values()):
            spec = view.spec
            if chapter := opened.get(view.number):
                yield from (f"\n## {line}" for line in (chapter.part, chapter.heading) if line)
            marks = ["written"] * (spec.id in self.written) + ["locked"] * spec.locked
            yield f"\n### Scene {view.number}" + f" ({', '.join(marks)})" * bool(marks) + "\n"
            yield from scene_lines(view, plan.story)


def story_sections(plan: Plan) -> dict[str, list[str]]:
    """Everything but the scenes, by heading."""
    story = plan.story
    sections = {
        "Synopsis": story.synopsis.splitlines(),
        "What you asked for": [_promise(p, plan) for p in story.promises if p.kind != "person"],
        "Cast": [line for person in story.cast for line in _person(person)],
        "Places": [f"- {place}" for place in story.places],
        "Notes": [f"- {note}" for note in _notes(story) if note],
        "Threads": [line for thread in story.threads for line in _thread(thread, plan)][1:],
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def section_lines(plan: Plan, headings: Sequence[str]) -> Iterator[str]:
    for heading, lines in story_sections(plan).items():
        if heading in headings:
            yield f"\n## {heading}\n"
            yield from lines


def _in_scenes(numbers: Sequence[int]) -> str:
    named = listed([str(number) for number in numbers])
    return f"scene{'s' * (len(numbers) > 1)} {named}" if numbers else "no scene"


def _promise(promise: Promise, plan: Plan) -> str:
    numbers = [n for n, spec in enumerate(plan.scenes, 1) if promise.id in spec.keeps]
    staged = promise.kind in ("event", "secret", "ending")
    return f"- {promise.text} ({promise.kind}{f', in {_in_scenes(numbers)}' * staged})"


def _person(person: Character) -> Iterator[str]:
    marks = ", ".join(filter(None, (person.pronoun, person.status)))
    traits = "".join(f"; {trait}: {value}" for trait, value in person.traits.items())
    role = person.role.rstrip(".") or "no description"
    yield f"- {person.name}{f' ({marks})' * bool(marks)}: {role}{traits}"
    parts = {"Wants": person.want, "Speech": person.speech, "Ties": person.ties}
    yield from (f"  - {label}: {said}" for label, said in parts.items() if said)


def _notes(story: Story) -> tuple[str, ...]:
    return (
        f"Told in the {story.voice.person} person and the {story.voice.tense} tense.",
        story.setting and f"Setting: {story.setting}",
        story.calendar and f"Calendar: {story.calendar}",
        *story.rules,
        *story.notes,
    )


def _thread(thread: Thread, plan: Plan) -> Iterator[str]:
    yield from ("", f"**{thread.id}:** {thread.name}", "")
    if thread.secret:
        reveal = [*filter(None, [plan.reveal_scene(thread)])]
        yield f"- Secret, out in {_in_scenes(reveal)}: {thread.secret}"
    if thread.known_to:
        yield f"- Known from the start to {listed(thread.known_to)}"
    if thread.cover:
        yield f"- What they say: {thread.cover}"
    for clue in thread.clues:
        planted = [n for n, spec in enumerate(plan.scenes, 1) if clue.id in spec.plants]
        paid = [n for n, spec in enumerate(plan.scenes, 1) if clue.id in spec.pays]
        yield (
            f"- Clue, seen in {_in_scenes(planted)} and explained in {_in_scenes(paid)}: "
            f"{as_sentence(clue.seen)} {as_sentence(clue.meaning)}".strip()
        )
    if turns := plan.turns(thread):
        yield "- Turns: " + "; ".join(f"{state} ({number})" for number, state in turns)
    if thread.payoff:
        yield f"- Ends: {thread.payoff}"


def scene_lines(view: SceneView, story: Story) -> list[str]:
    """An obligation is shown if it is in the author's words, or the beats do not tell it."""
    promised = {promise.text for promise in story.promises}
    spec = view.spec
    intents = [beat.intent for beat in spec.beats]
    turns = ", ".join(f"{turn.thread} to {turn.to}" for turn in spec.transitions if turn.to)
    company = ", ".join(name for name in spec.cast if name != spec.viewpoint)
    when = ("Flashback" * spec.flashback, f"Day {spec.day}" * bool(spec.day), spec.time)
    facts = (
        ", ".join(filter(None, when)),
        spec.setting and f"Setting: {spec.setting}",
        spec.viewpoint and f"POV: {spec.viewpoint}",
        company and f"With {company}",
        f"{spec.words} words",
        turns and f"Turns {turns}",
    )
    summary = ["", spec.summary] if spec.summary not in " ".join(intents) else []
    told = " ".join((spec.summary, *intents))
    owed = [e for e in view.events if e in promised or share_in(e, told) < TOLD]
    after = (
        *(f"Must happen: {event}" for event in owed),
        *(f"Clue seen: {clue.seen}" for clue in view.plants),
        *(f"Clue explained: {clue.seen}" for clue in view.pays),
        *(f"Dies: {name}" for name in spec.deaths),
        *([f"Changes: {spec.change}"] if spec.change else []),
    )
    return [
        " · ".join(filter(None, facts)),
        *summary,
        "",
        *(f"{at}. {intent}" for at, intent in enumerate(intents, 1)),
        *([""] if after else []),
        *(f"- {line}" for line in after),
    ]
