"""The times that were stated lately, and findings that set one against another."""

from collections.abc import Callable, Iterator

from redthread_checks.continuity.comparing import Clash, contradiction
from redthread_checks.continuity.nearby import recent_texts
from redthread_checks.readers.vouching import quotable
from redthread_checks.timeline.moments import Date, Hour, Place, Placed, Step
from redthread_checks.timeline.parsing import moments
from redthread_core import Kind, Related, Scene, Severity, Span


def slip_of_time(kind_id: str, what: str, false_alarm: str, name: str) -> Kind:
    return contradiction(kind_id, what, false_alarm, Severity.MINOR, name=name)


def recent_moments(
    scene: Scene, wanted: Callable[[Date | Step | Hour], bool] | None = None
) -> Iterator[Placed]:
    """In order. There are none if the scene itself has no time of a sort that is `wanted`."""
    if wanted is None or any(wanted(moment.when) for moment in scene.text.derive(moments)):
        for number, text in recent_texts(scene):
            yield from (Placed(number, text, moment) for moment in text.derive(moments))


def slip(scene: Scene, span: Span, message: str, *others: Place) -> Clash:
    """It quotes whole sentences, since a repair may have to change any part of them."""
    here = quotable(scene.text, span)
    passages = dict.fromkeys((n, text.sentences_around(place)) for n, text, place in others)
    elsewhere = ((n, p) for n, p in passages if n != scene.number or not p.overlaps(here))
    related = tuple(Related(n, passage.text, passage.start) for n, passage in elsewhere)
    return Clash(here, message, related, "", None, False)
