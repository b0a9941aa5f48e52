"""Days that do not follow."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.timeline.moments import Date, Placed, Step
from redthread_checks.timeline.recent import recent_moments, slip, slip_of_time
from redthread_core import Finding, Scene, Source, check

#: After scenes of this many words, days may well have passed without remark.
DAY_LASTS = 1200

WRONG_DAY = slip_of_time(
    "timeline_sequence",
    "A day does not follow from the last one, as when the morning after Monday is Wednesday.",
    "A day that has passed without remark.",
    name="Days out of order",
)


@check(WRONG_DAY, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.sequence"))
def sequence(scene: Scene) -> Iterator[Finding]:
    today, known, step = Date(), None, None
    for placed in recent_moments(scene, lambda when: isinstance(when, Step) and bool(when.days)):
        when, span, source, now = placed.moment
        if (
            known
            and sum(t.word_count for t in scene.past.texts[known.scene : placed.scene - 1])
            > DAY_LASTS
        ):
            today, known = Date(), None
        if isinstance(when, Step) and (now or _is_arranged(placed)):
            today, step = today.after(when.days) if when.days else Date(), placed
        elif isinstance(when, Date) and (when.weekday or when.day):
            named = step is not None and _names_the_day(step, placed)
            if (
                known
                and step
                and placed.scene == scene.number
                and when.differs_from(today)
                and (named or _is_today(known, step, placed))
            ):
                message = f"Going by {known.moment.when}, this should be {today}, not {when}."
                yield Finding(
                    "timeline_sequence", *slip(scene, span, message, known.place, step.place)
                )
            if named or (now and source is not Source.SPEAKER):
                today, known, step = _filled(when, today), placed, None


def _is_arranged(step: Placed) -> bool:
    """As in "we were to leave the next day", which still counts from today."""
    when, _, source, _ = step.moment
    exact = isinstance(when, Step) and bool(when.days)
    return (
        exact
        and source is Source.NARRATOR
        and not lexicon.pattern("times.looking_off").search(step.lead)
    )


def _names_the_day(step: Placed, date: Placed) -> bool:
    """As in "the next morning, Wednesday"."""
    gap = date.moment.span.start - step.moment.span.end
    return step.scene == date.scene and gap < min(25, len(date.lead))


def _is_today(known: Placed, step: Placed, date: Placed) -> bool:
    """As in "it was Wednesday", soon after the story has stepped on from another day."""
    soon = step.scene == date.scene <= known.scene + 1
    repeated = date.moment.when[0] == known.moment.when[0]
    return (
        soon
        and date.moment.now
        and not repeated
        and bool(lexicon.pattern("times.today_is").search(date.lead))
    )


def _filled(stated: Date, expected: Date) -> Date:
    """With the parts that it leaves out, if it is the day that was expected."""
    same = stated.weekday == expected.weekday != 0 or stated.day == expected.day != 0
    if not same or stated.differs_from(expected):
        return stated
    return Date(*(ours or theirs for ours, theirs in zip(stated, expected, strict=True)))
