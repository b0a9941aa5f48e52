"""Quotation marks, dashes and ellipses of more than one sort."""

import re
from collections.abc import Iterator
from functools import partial

from redthread_checks import lexicon
from redthread_checks.consistency import conventions
from redthread_checks.consistency.choices import Choice, Queries, Use, inconsistency, settled
from redthread_checks.consistency.concordance import Concordance
from redthread_core import Finding, Scene, Span, Text, check

QUOTATION_MARKS = inconsistency(
    "consistency_quotation_marks",
    "Mixed quotation marks",
    "Some quotation marks or apostrophes are curly and some straight, or some speech is in single "
    "marks and some in double.",
    "A second sort of mark that is kept for thoughts, or for one voice.",
)
DASH = inconsistency(
    "consistency_dash",
    "Mixed dashes",
    "Dashes of more than one sort do the same work.",
    "A letter or a text message in its writer's own style.",
)
ELLIPSIS = inconsistency(
    "consistency_ellipsis",
    "Mixed ellipses",
    "Some ellipses are one character and some are three full stops.",
    "A letter or a text message in its writer's own style.",
)
_SHAPE, _SPEECH = "Quotation marks and apostrophes", "Speech"
# Feet and inches are straight in any book.
_SHAPES = {"curly": re.compile("[“”‘’]"), "straight": re.compile(r"""["'](?<!\d.)""")}
_LETTERS = re.compile(r"""(?:[^\W_]|[.,!?…"'“”‘’])*""")
_SPOKEN = re.compile(r""".[*_]*[^\W\d_].*[.,!?…—–-][*_]*["”'’]""")


def _speeches(text: Text) -> Iterator[tuple[Span, str]]:
    """Those that open a sentence or have a comma beside them, as a word in quotes does not.

    What follows one in its paragraph, in the same marks, is the rest of it.
    """
    last = (-1, "")
    for span in (span for span in text.dialogue if span.text[0] in "\"“'‘"):
        lead = text.raw[max(0, span.start - 2) : span.start]
        form = "double marks" if span.text[0] in '"“' else "single marks"
        tagged = lead in (", ", ". ", "? ", "! ") or span.text[-2:-1] == "," or not lead.strip("\n")
        goes_on = form == last[1] and text.raw.find("\n", last[0], span.start) < 0
        if _SPOKEN.fullmatch(span.text) and (goes_on or (tagged and not span.text[1].islower())):
            last = span.end, form
            yield span, form


def _forms(text: Text) -> dict[str, str]:
    shapes = (form for form, pattern in _SHAPES.items() if pattern.search(text.raw))
    return dict.fromkeys(shapes, _SHAPE) | {form: _SPEECH for _, form in _speeches(text)}


def _marked_words(text: Text, form: str) -> Iterator[Span]:
    """Each word that has such a mark, with its punctuation."""
    end = 0
    for mark in _SHAPES[form].finditer(text.raw):
        if (at := mark.start()) >= end:
            before = _LETTERS.match(text.raw[max(end, at - 30) : at][::-1])
            after = _LETTERS.match(text.raw, at)
            assert before and after
            yield text.span(at - before.end(), end := after.end())


def _reshaped(book: Concordance, stray: Use, form: str) -> str | None:
    if form == "straight":
        return stray.span.text.translate(str.maketrans("“”‘’", "\"\"''"))
    text, letters = book.texts[stray.scene - 1], []
    for at, letter in enumerate(stray.span.text, stray.span.start):
        if letter in "\"'":
            before, after = text.raw[max(0, at - 1) : at], text.raw[at + 1 : at + 2]
            opens = not before.strip(" \n([\"'“‘") or (before in "—–-*_" and after.isalnum())
            if opens and (not after.strip() or (before == "'" and not after.isalnum())):
                return None
            if opens and letter == "'" and not any(s.start == at for s in text.dialogue):
                return None  # a quotation in speech, or the apostrophe of 'em
            letter = {'"': "”“", "'": "’‘"}[letter][opens]
        letters.append(letter)
    return "".join(letters)


def _requoted(stray: Use, form: str) -> str | None:
    """Not one with a quotation inside it, whose marks would have to change too."""
    opening, inside, closing = stray.span.text[0], stray.span.text[1:-1], stray.span.text[-1]
    swapped = str.maketrans("“”‘’\"'", "‘’“”'\"")
    if re.search(r"""["“”‘]|(?<!\w)'""", inside):
        return None
    return opening.translate(swapped) + inside + closing.translate(swapped)


def _quotation_marks(book: Concordance, everything: bool) -> Iterator[Choice]:
    topics = book.topics(_forms, 1 if everything else 2)
    if _SHAPE in topics:
        uses = (
            Use(number, span, form)
            for number, text, form in book.having(_forms, _SHAPE, topics[_SHAPE])
            for span in _marked_words(text, form)
        )
        yield settled(book, _SHAPE, uses)._replace(subject=_SHAPE, mend=partial(_reshaped, book))
    if _SPEECH in topics:
        uses = (
            Use(number, span, form)
            for number, text in book.scenes(_forms, _SPEECH)
            for span, form in _speeches(text)
        )
        choice = settled(book, _SPEECH, uses)._replace(subject=_SPEECH)
        # An author may keep the other marks for thoughts, but a model has only forgotten.
        yield choice if book.is_whole else choice._replace(mend=_requoted)


_MARKS = Queries("Punctuation", _quotation_marks)
_DASHES = Queries("Punctuation", partial(conventions.choices, "dash"))
_ELLIPSES = Queries("Punctuation", partial(conventions.choices, "ellipsis"))


@check(
    QUOTATION_MARKS,
    DASH,
    ELLIPSIS,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("consistency.punctuation"),
    usages=lambda scene: (u for one in (_MARKS, _DASHES, _ELLIPSES) for u in one.usages(scene)),
)
def punctuation(scene: Scene) -> Iterator[Finding]:
    yield from (Finding("consistency_quotation_marks", *query) for query in _MARKS(scene))
    yield from (Finding("consistency_dash", *query) for query in _DASHES(scene))
    yield from (Finding("consistency_ellipsis", *query) for query in _ELLIPSES(scene))
