"""The story as a whole: synopsis, cast, places and calendar. What the author gave stands."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from redthread.memory.people import holder_of, mentioned
from redthread.memory.wording import says, sentences, stems, unframed
from redthread.planning.asking import (
    TEXT,
    Planner,
    Question,
    Reading,
    Schema,
    choice,
    fault,
    lines,
    list_of,
    offer,
    one_line,
)
from redthread.planning.cast_list import described_traits, without_traits
from redthread.planning.names import as_spelt, is_taken, people_called, with_short_names
from redthread.planning.pronouns import pronoun_in_premise
from redthread.planning.scale import USUAL_REVEAL, Scale
from redthread.resources import prompt
from redthread_core import Character, Promise, Story, object_schema

#: A synopsis with less than this share of a twist's or an ending's words has left it out.
TOLD = 0.3
#: Each part of a character, and its key in a reply. Asked for a "role", a model tells the plot.
DESCRIPTION = {"role": "occupation", "want": "want", "speech": "speech", "ties": "ties"}


@frozen
class Told:
    story: Story
    #: Those through whom it is seen, the lead first.
    viewpoints: tuple[str, ...]


@frozen
class Groundwork:
    """What is settled before the model is asked for a story."""

    #: Those whom the author or an earlier book has described. They get no new traits.
    described: frozenset[str] = frozenset()
    outline: tuple[str, ...] = ()
    #: How the book stands, where this story continues one.
    so_far: str = ""
    #: How far through the book the hidden truth comes out.
    reveal_at: float = USUAL_REVEAL


def person_schema(name: Schema) -> Schema:
    return object_schema(
        name=name,
        status=choice(["alive", "dead", "absent"]),
        pronoun=choice(["she", "he", "they"]),
        occupation=TEXT,
        want=TEXT,
        speech=TEXT,
        ties=TEXT,
        looks=TEXT,
    )


def ask_for_story(planner: Planner, story: Story, scale: Scale, ground: Groundwork) -> Told:
    known = [person for person in story.cast if not person.want][: max(scale.cast, 12)]
    wanted = max(0, (1 if ground.outline else scale.cast) - len(story.cast))
    # A short synopsis has nothing to add to the author's ending, and a small model would turn it.
    endings = [] if scale.long else [p.text for p in story.promises if p.kind == "ending"]
    parts = {"opening": TEXT, "middle": list_of(TEXT, 1, scale.paragraphs - 2)}
    telling = object_schema(**parts, **({} if endings else {"ending": TEXT}))
    # Scenes written to order cannot mend a plot, and a strong model sees a draft's faults well.
    redrafts = scale.long and scale.ample and planner.discreet and not ground.outline
    draft = _first_draft(planner, story, scale, ground, telling) if redrafts else ()
    fields: dict[str, Schema] = {"faults": list_of(TEXT, 3, 5)} if draft else {}
    fields["synopsis"] = telling
    fields |= {part: TEXT for part in ("title", "setting") if not getattr(story, part)}
    fields |= {"calendar": TEXT, "place_names": list_of(TEXT, 1, scale.places)}
    # Each named person has a slot of their own, so no reply can leave one out.
    slots = {f"person_{n}": person for n, person in enumerate(known, 1)}
    fields |= {slot: person_schema(offer([person.name])) for slot, person in slots.items()}
    if wanted or not ground.outline:
        fields["others"] = list_of(person_schema(TEXT), wanted, wanted + max(2, wanted // 3))
    fields["viewpoints"] = list_of(TEXT, 1, scale.viewpoints)

    def read(answer: dict[str, Any]) -> Reading[Told]:
        said = answer["synopsis"]
        body, ending = [said["opening"], *said["middle"]], " ".join(endings) or said["ending"]
        lost = _left_out(story, " ".join((*body, ending)))
        twist = " ".join(promise.text for promise in lost if promise.kind == "secret")
        close = " ".join(promise.text for promise in lost if promise.kind == "ending")
        synopsis = lines((*body, twist, close or ending))
        filled = {p.name: _filled(p, answer[slot], story, ground) for slot, p in slots.items()}
        told = evolve(
            story,
            title=story.title or one_line(answer["title"]).strip('"“”'),
            setting=story.setting or one_line(answer["setting"]),
            synopsis="\n\n".join(synopsis),
            calendar=story.calendar or one_line(answer["calendar"]),
            places=tuple(dict.fromkeys((*story.places, *lines(answer["place_names"])))),
            cast=tuple(filled.get(person.name, person) for person in story.cast),
        )
        if not planner.discreet:
            places = tuple(as_spelt(place, story) for place in told.places)
            told = evolve(told, title=story.title or as_spelt(told.title, story), places=places)
        told = with_newcomers(told, answer["others"] if "others" in fields else [])
        if not (told.synopsis and told.cast):
            raise ValueError(fault("blank", what="the cast" if told.synopsis else "the synopsis"))
        # The author's words fill the gap, but a long plot must be built round them.
        faults = [fault("left_out", text=promise.text) for promise in lost if scale.long]
        if (found := len(told.cast) - len(story.cast)) < wanted // 2:
            faults.append(fault("too_few", found=found, what="new people", wanted=wanted))
        asked = answer["viewpoints"]
        asked = asked if planner.discreet else _led_as_in_the_premise(told, asked)
        return Reading(_with_viewpoints(told, asked, scale, ground), faults)

    def wording(full: bool) -> str:
        return prompt(
            "plan_story",
            scale=scale,
            ground=ground,
            slots=slots,
            wanted=wanted,
            fields=fields,
            endings=endings,
            draft=draft,
        )

    expected = 300 + 200 * scale.paragraphs + 30 * scale.places + 140 * (len(known) + wanted)
    return planner.ask(Question("the story", story, wording, fields, read, expected, 0.8))


def _first_draft(
    planner: Planner, story: Story, scale: Scale, ground: Groundwork, telling: Schema
) -> tuple[str, ...]:
    fields = {"draft": telling}

    def read(answer: dict[str, Any]) -> Reading[tuple[str, ...]]:
        said = answer["draft"]
        return Reading(lines((said["opening"], *said["middle"], said["ending"])))

    def wording(full: bool) -> str:
        return prompt("plan_story", scale=scale, ground=ground, fields=fields, endings=(), draft=())

    expected = 300 + 200 * scale.paragraphs
    return planner.ask(
        Question("a draft of the story", story, wording, fields, read, expected, 0.8)
    )


def described(person: Character, answer: dict[str, Any]) -> Character:
    """A person with their gaps filled from a reply."""
    filled: dict[str, Any] = {
        part: getattr(person, part) or _said(answer[key]) for part, key in DESCRIPTION.items()
    }
    return evolve(person, pronoun=person.pronoun or answer["pronoun"], **filled)


def _said(answer: str) -> str:
    return "" if says("nothing", answer) else one_line(answer)


def _with_looks(person: Character, answer: dict[str, Any]) -> Character:
    looks = _said(answer["looks"])
    # "Cropped brown hair" stays whole, since "cropped" alone says nothing.
    more = [part for part in looks.split(", ") if one_line(without_traits(part))]
    rest = {"looks": ", ".join(more).rstrip(".")} if more else {}
    return evolve(person, traits=described_traits(looks) | rest)


def _filled(
    person: Character, answer: dict[str, Any], story: Story, ground: Groundwork
) -> Character:
    filled = described(
        evolve(person, pronoun=person.pronoun or pronoun_in_premise(person, story)), answer
    )
    if person.name in ground.described:
        return filled
    return evolve(_with_looks(filled, answer), status=_status(person, answer["status"], story))


def _status(person: Character, answered: str, story: Story) -> Any:
    """A person whom the author named is dead or absent only if the author's words bear it out."""
    names = (person.name, *person.aliases)
    english = story.voice.language.startswith("en")
    about = " ".join(s for s in sentences(story.premise) if person.name in mentioned(s, story))
    if english and says("still_dying", about, names):
        return ""
    # The first sentence says how matters stand; a later death may be part of the plot.
    opening = "".join(sentences(story.premise)[:1])
    if english and says("already_dead", opening if answered == "alive" else about, names):
        return "dead"
    if answered == "alive" or (english and person is story.cast[0]):
        return ""
    if not english or (answered == "dead" and says("death", about)):
        return answered
    return "absent" if says("away", about) else ""


def with_newcomers(story: Story, answers: Sequence[dict[str, Any]]) -> Story:
    before = story.cast
    for answer in answers:
        name = one_line(answer["name"])
        if name and not is_taken(name, story):
            status: Any = "" if answer["status"] == "alive" else answer["status"]
            person = _with_looks(described(Character(name, status=status), answer), answer)
            story = evolve(story, cast=(*story.cast, person))
    if story.cast == before:
        return story
    # A newcomer may share a surname that was somebody's short name until now.
    known = {person.name for person in before}
    shared = {part for c in story.cast if c.name not in known for part in c.name.split()}
    cast = [
        evolve(c, aliases=tuple(a for a in c.aliases if a not in shared or a == c.short_name))
        for c in story.cast
    ]
    return evolve(story, cast=with_short_names(cast))


def _left_out(story: Story, synopsis: str) -> list[Promise]:
    """Words that the rest of the premise has too are no sign that a twist has been told."""
    lost = []
    for promise in (p for p in story.promises if p.kind in ("secret", "ending")):
        rest = " ".join(p.text for p in story.promises if p.kind != promise.kind)
        own = stems(promise.text) - stems(rest)
        if len(own & stems(synopsis)) < TOLD * len(own):
            lost.append(promise)
    return lost


def _in_the_dark(story: Story, lead: Sequence[str], living: Sequence[str]) -> Sequence[str]:
    """The lead, unless the twist is theirs to hide and the ending is somebody else's."""
    secret, ending = (
        " ".join(p.text for p in story.promises if p.kind == kind) for kind in ("secret", "ending")
    )
    if not ending or [holder_of(secret, story)] != lead:
        return lead
    pronoun = re.match(r"(?i)\W*(s?he)\b", unframed(ending, "ending"))
    ends_with = mentioned(ending, story)[:1]
    if pronoun:
        fitting = {c.name for c in story.cast if c.pronoun == pronoun[1].lower()}
        ends_with = [name for name in (*lead, *mentioned(story.premise, story)) if name in fitting]
    return [name for name in ends_with if name in living][:1] or lead


def _led_as_in_the_premise(story: Story, asked: Sequence[str]) -> Sequence[str]:
    """Whoever the premise names first leads, if it names a weak planner's choice less often."""
    present = {person.name for person in story.cast if not person.status}
    named = [n for line in sentences(story.premise) for n in mentioned(line, story) if n in present]
    chosen = people_called(asked, story) or mentioned(" ".join(asked), story)
    if named and chosen and named.count(chosen[0]) < named.count(named[0]):
        return [named[0], *chosen[1:]]
    return asked


def _with_viewpoints(story: Story, asked: Sequence[str], scale: Scale, ground: Groundwork) -> Told:
    living = [person.name for person in story.cast if person.status != "dead"]
    style = " ".join(promise.text for promise in story.promises if promise.kind == "style")
    chosen = [name for name in mentioned(style, story) if name in living]
    given = [name for name in living[:1] if name in ground.described]
    named = people_called(asked, story) or mentioned(" ".join(asked), story)[:1]
    answered = [name for name in named if name in living]
    answered = [*_in_the_dark(story, (answered or living)[:1], living), *answered[1:]]
    most = 1 if story.voice.person == "first" else scale.viewpoints
    viewpoints = chosen or [*dict.fromkeys((*given, *answered))][:most]
    viewpoints = viewpoints or [story.cast[0].name]
    cast = [evolve(c, status="") if c.name in viewpoints else c for c in story.cast]
    if not given:
        cast.sort(key=lambda person: person.name != viewpoints[0])
    return Told(evolve(story, cast=tuple(cast)), tuple(viewpoints))
