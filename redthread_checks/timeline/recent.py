"""The times that were stated lately, and findings that set one against another."""

from collections.abc import Iterator
from typing import NamedTuple

from redthread_checks.continuity.comparing import Clash
from redthread_checks.continuity.nearby import recent_texts
from redthread_checks.readers.vouching import quotable
from redthread_checks.timeline.moments import Moment, moments
from redthread_core import Kind, Related, Scene, Scope, Severity, Span, Text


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


def slip(scene: Scene, span: Span, message: str, *others: tuple[int, Text, Span]) -> Clash:
    """It quotes whole sentences, since a repair may have to change any part of them."""
    here = quotable(scene.text, span)
    passages = dict.fromkeys((n, text.sentences_around(place)) for n, text, place in others)
    elsewhere = ((n, p) for n, p in passages if n != scene.number or not p.overlaps(here))
    related = tuple(Related(n, passage.text, passage.start) for n, passage in elsewhere)
    return Clash(here, message, related, "", None, False)


def place_of(placed: Placed) -> tuple[int, Text, Span]:
    return placed.scene, placed.text, placed.moment.span
