"""Which forms of a thing a book has, and in which scenes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import cache
from itertools import compress

from redthread_checks.caching import for_the_same_object
from redthread_core import Past, Scene, Text

#: Gives each form that a text has, with the topic that it is a form of.
Reading = Callable[[Text], Mapping[str, str]]
#: A draft is held against this many of the first scenes that have a topic, and of the latest.
SCENES_HEARD = 6


class Concordance:
    """A whole book, or a draft with the scenes before it."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.is_whole = is_in_book(scene)
        self.texts = scene.book if self.is_whole else (*scene.past.texts, scene.text)
        self._indexes: dict[Reading, dict[str, list[int]]] = {}

    def topics(
        self, reading: Reading, fewest_forms: int = 2, or_marked: str = ""
    ) -> dict[str, list[str]]:
        """The forms of each topic that has enough of them, or has one with `or_marked` in it.

        Of a draft, only the topics that the draft itself has.
        """
        forms: dict[str, str] = {}
        for text in self.texts if self.is_whole else self.texts[-1:]:
            forms.update(text.derive(reading))
        if not self.is_whole:
            earlier = _kept_for(self.scene.past).setdefault(reading, {})
            topics = self._with_other_forms(reading, forms)
            for topic in topics - earlier.keys():
                earlier[topic] = self._earlier_forms(reading, topic)
            forms |= {form: topic for topic in topics for form in earlier[topic]}
        wanted = {topic for topic, n in Counter(forms.values()).items() if n >= fewest_forms}
        wanted.update([forms[form] for form in forms if or_marked in form] if or_marked else ())
        found: dict[str, list[str]] = {topic: [] for topic in sorted(wanted)}
        chosen = set(compress(forms, map(wanted.__contains__, forms.values())))
        for form in sorted(chosen):
            found[forms[form]].append(form)
        if self.is_whole:
            self._indexes[reading] = _index(self.texts, reading, chosen)
        return found

    def _with_other_forms(self, reading: Reading, forms: Mapping[str, str]) -> set[str]:
        """The topics that have been used more often than these forms of them account for."""
        left = self.scene.past.memory(_topics_of(reading)).counts(forms.values())
        for form, count in self.scene.past.memory(_forms_of(reading)).counts(forms).items():
            left[forms[str(form)]] -= count
        return {str(topic) for topic, count in left.items() if count}

    def _earlier_forms(self, reading: Reading, topic: str) -> set[str]:
        numbers = _heard(self.scene.past.memory(_topics_of(reading)).scenes(topic))
        by_topic = _by_topic(reading)
        return {form for n in numbers for form in self.texts[n - 1].derive(by_topic)[topic]}

    def scenes(self, reading: Reading, topic: str) -> Iterator[tuple[int, Text]]:
        """Those to search for a topic, in order."""
        numbers: Iterable[int] = range(1, len(self.texts) + 1)
        if not self.is_whole:
            before = self.scene.past.memory(_topics_of(reading)).scenes(topic)
            numbers = (*_heard(before), len(self.texts))
        return ((number, self.texts[number - 1]) for number in numbers)

    def having(
        self, reading: Reading, topic: str, forms: Collection[str]
    ) -> Iterator[tuple[int, Text, str]]:
        """Each scene with each of these forms that it has. They are among those of `topics`."""
        if self.is_whole:
            for form in forms:
                yield from ((n, self.texts[n - 1], form) for n in self._indexes[reading][form])
            return
        for number, text in self.scenes(reading, topic):
            own = text.derive(reading)
            yield from ((number, text, form) for form in forms if form in own)


def _index(texts: Iterable[Text], reading: Reading, forms: set[str]) -> dict[str, list[int]]:
    scenes = defaultdict(list)
    for number, text in enumerate(texts, 1):
        for form in forms.intersection(text.derive(reading)):
            scenes[form].append(number)
    return scenes


def is_in_book(scene: Scene) -> bool:
    """A scene that a rung has edited is a draft again."""
    return bool(scene.book) and scene.book[scene.number - 1].raw == scene.text.raw


@for_the_same_object
def _kept_for(past: Past) -> dict[Reading, dict[str, set[str]]]:
    """A draft is checked again after each repair, against the same past."""
    return {}


def _heard(numbers: tuple[int, ...]) -> list[int]:
    """So that a draft costs no more at the end of a long book than at its start."""
    ends = sorted({*numbers[: SCENES_HEARD**2], *numbers[-(SCENES_HEARD**2) :]})
    return sorted({*ends[:SCENES_HEARD], *ends[-SCENES_HEARD:]})


@cache
def _topics_of(reading: Reading) -> Callable[[Text], tuple[Hashable, ...]]:
    """Each topic, once for each form of it."""
    return lambda text: tuple(text.derive(reading).values())


@cache
def _forms_of(reading: Reading) -> Callable[[Text], tuple[Hashable, ...]]:
    return lambda text: tuple(text.derive(reading))


@cache
def _by_topic(reading: Reading) -> Callable[[Text], dict[str, tuple[str, ...]]]:
    """In tuples, which the garbage collector soon stops looking at."""

    def grouped(text: Text) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {}
        for form, topic in text.derive(reading).items():
            found[topic] = (*found.get(topic, ()), form)
        return found

    return grouped
