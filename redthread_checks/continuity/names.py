"""Names that drift."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import EVER, between, contradiction, standing, stated
from redthread_checks.readers.discourse import discourse, has_cue, passage_at
from redthread_core import Finding, Need, Related, Scene, Span, Text, check, words_in

#: Names this alike are more likely one name misremembered than two people.
ALIKE = 0.6
ALIKE_ALONE = 0.8
_FULL_NAME = (
    r"([A-Z](?<![\w'’-].)[a-z]+)(?:(?<=Dr|Mr|Ms)\.|(?<=Mrs)\.)? (?=([A-Z][a-z]{2,})\b(?![ -][A-Z]))"
)

NAME_DRIFT = contradiction(
    "continuity_name",
    "A person, animal or ship has a slightly or wholly different name from before.",
    "Relatives with like names, an alias, or a name that someone gets wrong on purpose.",
)


class FullName(NamedTuple):
    first: str
    last: str
    start: int

    def span(self, text: Text) -> Span:
        return text.span(
            self.start, text.raw.index(self.last, self.start + len(self.first)) + len(self.last)
        )


def full_names(text: Text) -> list[FullName]:
    ordinary, places = lexicon.words("function"), lexicon.words("places")
    return [
        FullName(found[1], found[2], found.start())
        for found in re.finditer(_FULL_NAME, text.raw)
        if ordinary.isdisjoint((found[1].lower(), found[2].lower()))
        and places.isdisjoint((found[1].lower(), found[2].lower()))
    ]


def name_keys(text: Text) -> tuple[str, ...]:
    names = text.derive(full_names)
    return tuple(
        {
            key
            for n in names
            for key in (f"{n.first} {n.last}", f"{n.first} ", f" {n.last}", n.last[:3])
        }
    )


@cache
def _everyday() -> frozenset[str]:
    return lexicon.common_words() | lexicon.words("given_names")


def _alike(one: str, other: str, ratio: float) -> bool:
    plural = one.rstrip("s") == other.rstrip("s")
    return not plural and (
        one[:4] == other[:4] or SequenceMatcher(None, one, other).ratio() >= ratio
    )


@check(
    NAME_DRIFT,
    needs=[Need.FACTS],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.names"),
)
def names(scene: Scene) -> Iterator[Finding]:
    text, taken = scene.text, set()
    for fact in stated(scene, EVER, "name".__eq__):
        old = standing(scene, fact)
        if (
            old
            and not set(words_in(fact.object)) <= set(words_in(old.object))
            and old.object not in fact.object
        ):
            taken.add(fact.start)
            yield Finding("continuity_name", *between(scene, fact, old))
    memory, seen = scene.past.memory(name_keys), set()
    for new in text.derive(full_names):
        whole = f"{new.first} {new.last}"
        if (
            whole in seen
            or memory.scenes(whole)
            or (
                scene.planned
                and new.last.lower() in scene.names
                and new.first.lower() in scene.names
            )
        ):
            continue
        seen.add(whole)
        sentence = text.sentence_at(new.start)
        if sentence.start not in taken and (found := _earlier_form(scene, new)):
            number, old_name = found
            source = scene.past.texts[number - 1]
            was = source.sentence_at(old_name.start)
            message = (
                f"{new.span(text).text} here, but {old_name.span(source).text} before (scene "
                f"{number})."
            )
            related = (Related(number, was.text, was.start),)
            yield Finding("continuity_name", sentence, message, related, about=whole, certain=False)


def _earlier_form(scene: Scene, new: FullName) -> tuple[int, FullName] | None:
    memory, text = scene.past.memory(name_keys), scene.text
    paragraph = passage_at(text, new.start)
    here = text.folded[paragraph.start : paragraph.end]
    if discourse(scene).explains(new.start, "name_changed") or has_cue(here, "another_bearer"):
        return None
    keys = (f"{new.first} ", f" {new.last}", new.last[:3])
    for number in sorted({number for key in keys for number in memory.scenes(key)[:4]}):
        source = scene.past.texts[number - 1]
        for old in source.derive(full_names):
            if old.first != new.first and old.last[:3] != new.last[:3]:
                continue
            # Both forms side by side are a correction, or two people.
            differing = old.last if old.last != new.last else old.first
            if differing.lower() not in here and _drifted(scene, new, old, here, source):
                return number, old
    return None


def _drifted(scene: Scene, new: FullName, old: FullName, here: str, source: Text) -> bool:
    titles, everyday = (
        lexicon.words("titles"),
        _everyday(),
    )
    titled = new.first.lower() in titles
    if new.last == old.last:
        untitled = (
            not titled
            and old.first.lower() not in titles
            and new.first.lower() not in lexicon.common_words()
        )
        return untitled and (
            _alike(new.first, old.first, ALIKE_ALONE) or _same_role(scene, new, old, source)
        )
    if (
        any(new.last.lower() in earlier.vocabulary for earlier in scene.past.texts)
        and new.last.lower() not in everyday
    ):
        return False
    if titled:
        known_here = old.first.lower() not in titles and old.first.lower() in here
        return (
            _alike(new.last, old.last, ALIKE)
            if known_here
            else new.first == old.first and _alike(new.last, old.last, ALIKE_ALONE)
        )
    if new.first != old.first or new.last.rstrip("s") == old.last.rstrip("s"):
        return False
    if new.first.lower() not in everyday:
        return True
    same_article = all(
        t.folded.endswith("the ", 0, n.start) for t, n in ((scene.text, new), (source, old))
    )
    return (
        _alike(new.last, old.last, ALIKE)
        or _same_role(scene, new, old, source)
        or (same_article and _same_owner(scene, here, old, source))
    )


def _same_role(scene: Scene, new: FullName, old: FullName, source: Text) -> bool:
    """Whether both are introduced as the same one of a kind: the vicar, the new schoolteacher."""
    roles = [
        {
            role
            for match in lexicon.pattern("continuity.role").finditer(
                t.folded[max(0, n.start - 60) : n.span(t).end + 50].replace(
                    n.span(t).text.lower(), "§"
                )
            )
            for role in match.groups()
            if role
        }
        for t, n in ((scene.text, new), (source, old))
    ]
    return bool(roles[0] & roles[1])


def _same_owner(scene: Scene, here: str, old: FullName, source: Text) -> bool:
    there = set(words_in(passage_at(source, old.start).text)) - {old.first.lower()}
    return bool(there & set(words_in(here)) & scene.names - lexicon.common_words())
