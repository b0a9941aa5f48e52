"""The times that were stated lately, and findings that set one against another."""

from collections.abc import Iterator
from typing import NamedTuple

from redthread_checks.continuity.nearby import recent_texts
from redthread_checks.readers.vouching import quotable
from redthread_checks.timeline.moments import Moment, moments
from redthread_core import Finding, Kind, Related, Scene, Scope, Severity, Span, Text


class Placed(NamedTuple):
    scene: int
    text: Text
    moment: Moment


def slip_of_time(kind_id: str, what: str, false_alarm: str) -> Kind:
    return Kind(
        kind_id,
        Severity.MINOR,
        Scope.SENTENCE,
        what=what,
        why="Some reader will do the sum, and will then trust the book less.",
        false_alarm=false_alarm,
        tags=("contradiction",),
        best_effort=True,
    )


def recent_moments(scene: Scene) -> Iterator[Placed]:
    for number, text in recent_texts(scene):
        for moment in text.derive(moments):
            yield Placed(number, text, moment)


def finding(
    kind: Kind, scene: Scene, span: Span, message: str, *others: tuple[int, Text, Span]
) -> Finding:
    """It quotes whole sentences, since a repair may have to change any part of them."""
    here = quotable(scene.text, span)
    passages = dict.fromkeys(
        (number, text.sentences_around(place)) for number, text, place in others
    )
    related = (
        Related(n, p.text, p.start)
        for n, p in passages
        if n != scene.number or not p.overlaps(here)
    )
    return Finding(kind.id, here, message, tuple(related), certain=False)


def place_of(placed: Placed) -> tuple[int, Text, Span]:
    return placed.scene, placed.text, placed.moment.span
