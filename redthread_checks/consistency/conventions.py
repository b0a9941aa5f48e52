"""Choices whose forms a pattern can find, such as "Mr." and "Mr", or the sorts of dash."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.consistency.choices import Choice, Use, settled
from redthread_checks.consistency.concordance import Concordance
from redthread_core import Span, Text

_WORD = re.compile(r"[^\W_]*")


class Convention(NamedTuple):
    #: Which check it belongs to.
    group: str
    #: What each form is called, with its pattern and what a stray is changed to, if that is safe.
    forms: dict[str, tuple[str, str | None]]


@cache
def _conventions() -> dict[str, Convention]:
    return {
        subject: Convention(group, {f[0]: (f[1], (*f, None)[2]) for f in forms})
        for group, subjects in lexicon.table("conventions").items()
        for subject, forms in subjects.items()
    }


@cache
def _pattern(subject: str, form: str) -> re.Pattern[str]:
    return re.compile(_conventions()[subject].forms[form][0])


def _present(text: Text) -> dict[str, str]:
    return {
        f"{subject}\n{form}": subject
        for subject, convention in _conventions().items()
        for form in convention.forms
        if _pattern(subject, form).search(text.raw)
    }


def choices(group: str, book: Concordance, everything: bool) -> Iterator[Choice]:
    for subject, forms in book.topics(_present, 1 if everything else 2).items():
        if _conventions()[subject].group == group:
            uses = (
                Use(number, _with_its_word(text, span), form)
                for number, text, key in book.having(_present, subject, forms)
                for form in [key.partition("\n")[2]]
                for span in text.find(_pattern(subject, form))
            )
            mend = partial(_mended, book, subject)
            yield settled(book, subject, uses)._replace(subject=subject, mend=mend)


def _with_its_word(text: Text, span: Span) -> Span:
    """A mark alone is too little to quote. Only one side is taken, so that no two overlap."""
    before = _WORD.match(text.raw[max(0, span.start - 30) : span.start][::-1])
    after = _WORD.match(text.raw, span.end)
    assert before and after
    is_mark = bool(after[0]) and not span.text[0].isalnum()
    return text.span(span.start - before.end() * (not is_mark), after.end())


def _mended(book: Concordance, subject: str, stray: Use, form: str) -> str | None:
    raw, span = book.texts[stray.scene - 1].raw, stray.span
    template = _conventions()[subject].forms[form][1]
    found = _pattern(subject, stray.form).search(raw, span.start)
    if template is None or found is None:
        return None
    return raw[span.start : found.start()] + found.expand(template) + raw[found.end() : span.end]
