"""The reader that puts a scene's times in the ledger, for the timeline."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.timeline.moments import Date, Step
from redthread_checks.timeline.parsing import moments, spans_of_years
from redthread_core import TIMELINE, Fact, FactKind, Scene, reader


@reader(languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.times"))
def times(scene: Scene) -> Iterator[Fact]:
    """A time that is `certain` is where the story has got to. Any other is only spoken of."""
    text = scene.text
    for when, span, source, now in text.derive(moments):
        if isinstance(when, Step):
            sort, said = "span", span.text.lower() if when.days or when.long else ""
        else:
            sort, said = "date" if isinstance(when, Date) else "time of day", str(when)
        sentence = text.sentence_at(span.start)
        if said:
            yield Fact(
                TIMELINE,
                sort,
                said,
                FactKind.EVENT,
                sentence.text,
                sentence.start,
                source,
                certain=now,
            )
    for years, span, source in text.derive(spans_of_years):
        sentence = text.sentence_at(span.start)
        yield Fact(
            TIMELINE,
            "span",
            f"{years} years",
            FactKind.EVENT,
            sentence.text,
            sentence.start,
            source,
            certain=False,
        )
