"""The reader that puts a scene's times in the ledger, for the timeline."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.timeline.moments import Date, Step
from redthread_checks.timeline.parsing import moments, spans_of_years
from redthread_core import TIMELINE, Fact, FactKind, Scene, Source, Span, Text, reader


@reader(languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.times"))
def times(scene: Scene) -> Iterator[Fact]:
    """A time that is `certain` is where the story has got to. Any other is only spoken of."""
    text = scene.text
    for sort, said, span, source, now in _stated(text):
        sentence = text.sentence_at(span.start)
        yield Fact(
            TIMELINE, sort, said, FactKind.EVENT, sentence.text, sentence.start, source, certain=now
        )


def _stated(text: Text) -> Iterator[tuple[str, str, Span, Source, bool]]:
    for when, span, source, now in text.derive(moments):
        if not isinstance(when, Step):
            yield "date" if isinstance(when, Date) else "time of day", str(when), span, source, now
        elif when.days or when.long:
            yield "span", span.text.lower(), span, source, now
    for years, span, source in text.derive(spans_of_years):
        yield "span", f"{years} years", span, source, False
