"""What a book has chosen where there are two right ways, and where it strays from that."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from redthread_checks.consistency.concordance import Concordance, is_in_book
from redthread_core import Kind, Related, Scene, Scope, Severity, Span, Text, Usage


def inconsistency(kind_id: str, name: str, what: str, false_alarm: str) -> Kind:
    return Kind(
        kind_id,
        Severity.MINOR,
        Scope.SCENE,  # its places may be anywhere, and no model should reword them
        what=what,
        why="Either way may be right, but a book that has both looks unedited.",
        false_alarm=false_alarm,
        tags=("consistency", "usage"),
        best_effort=True,
        name=name,
    )


class Use(NamedTuple):
    scene: int
    span: Span
    #: What it is counted as, such as "grey" or "curly".
    form: str
    #: It counts for its form, and is right as it stands whichever form is usual.
    excused: bool = False


class Choice(NamedTuple):
    topic: str
    usual: Sequence[Use]
    strays: Sequence[Use]
    #: Gives a stray in the usual form, where that is safe.
    mend: Callable[[Use, str], str | None] = lambda stray, form: None
    #: What the forms are forms of, where they are descriptions and not words.
    subject: str = ""


class Query(NamedTuple):
    """A finding's fields, after its kind."""

    span: Span
    message: str
    related: tuple[Related, ...]
    about: str
    correction: str | None


#: Gives the choices that have strays or, for the style sheet, every one worth listing.
Chooser = Callable[[Concordance, bool], Iterable[Choice]]


def settled(book: Concordance, topic: str, uses: Iterable[Use]) -> Choice:
    """The commoner form is the usual one, or else the earlier. A draft has no say."""
    ordered = sorted(uses)
    earlier = [] if book.is_whole else [use for use in ordered if use.scene < len(book.texts)]
    votes = Counter(use.form for use in earlier or ordered)
    form = max(votes, key=votes.__getitem__, default="")
    strays = [use for use in ordered if use.form != form and not use.excused]
    return Choice(topic, [use for use in ordered if use.form == form], strays)


def side_by_side(book: Concordance, choice: Choice) -> bool:
    """Two spellings in one sentence are being told apart."""
    usual, strays = (
        {(use.scene, book.texts[use.scene - 1].sentence_at(use.span.start)) for use in uses}
        for uses in (choice.usual, choice.strays)
    )
    return not usual.isdisjoint(strays)


class Queries:
    """Called with a scene, it gives each choice whose first stray is there."""

    def __init__(self, heading: str, chooser: Chooser) -> None:
        self._heading, self._chooser = heading, chooser
        self._last: tuple[tuple[Text, ...], dict[int, list[Query]]] = (), {}

    def __call__(self, scene: Scene) -> list[Query]:
        if not is_in_book(scene):
            return self._by_scene(scene).get(scene.number, [])
        if (last := self._last)[0] is not scene.book:
            last = self._last = scene.book, self._by_scene(scene)
        return last[1].get(scene.number, [])

    def usages(self, scene: Scene) -> Iterator[Usage]:
        for choice in self._chooser(Concordance(scene), True):
            if choice.usual:
                yield Usage(self._heading, _counts(choice), choice.subject)

    def _by_scene(self, scene: Scene) -> dict[int, list[Query]]:
        book, found = Concordance(scene), dict[int, list[Query]]()
        for choice in self._chooser(book, False):
            strays = [use for use in choice.strays if book.is_whole or use.scene == scene.number]
            if strays and choice.usual:
                query = _query(choice._replace(strays=strays), book)
                found.setdefault(strays[0].scene, []).append(query)
        return found


def _counts(choice: Choice) -> tuple[tuple[str, int], ...]:
    others = Counter(use.form for use in choice.strays).most_common()
    return ((choice.usual[0].form, len(choice.usual)), *others)


def _query(choice: Choice, book: Concordance) -> Query:
    first, *others = choice.strays
    model = next((use for use in choice.usual if use.span.text == use.form), choice.usual[0])
    related = (
        Related(model.scene, model.span.text, model.span.start),
        *(Related(u.scene, u.span.text, u.span.start, choice.mend(u, model.form)) for u in others),
    )
    message = _message(choice, book.is_whole)
    return Query(first.span, message, related, choice.topic, choice.mend(first, model.form))


def _message(choice: Choice, counted: bool) -> str:
    """A draft is not held against every scene, so it gets no counts."""
    usual, *others = (
        (form if choice.subject or "“" in form else f"“{form}”") + f" {_times(count)}" * counted
        for form, count in _counts(choice)
    )
    lead = f"{choice.subject}: " * bool(choice.subject)
    if counted:
        return f"{lead}{' and '.join(others)}, but {usual}."
    return f"{lead}{' and '.join(others)} here, but {usual} before."


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
