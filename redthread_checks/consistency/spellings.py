"""One word, spelt two ways."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.consistency import conventions
from redthread_checks.consistency.choices import (
    Choice,
    Queries,
    Use,
    inconsistency,
    settled,
    side_by_side,
)
from redthread_checks.consistency.concordance import Concordance
from redthread_checks.consistency.grammar import (
    in_case_of,
    is_known,
    is_mid_sentence,
    is_ordinary,
    listed,
    places,
    word_after,
)
from redthread_checks.consistency.sounds import sounds, without_accents
from redthread_core import Finding, Scene, Span, Text, check

#: A book keeps to one side of a family if that has this many times the words of the other.
CLEAR_MAJORITY = 3

SPELLING = inconsistency(
    "consistency_spelling",
    "Spelt two ways",
    "One word is spelt two ways, as grey and gray are; or one word is American in a book whose "
    "like words are British, or the reverse.",
    "A letter or a sign quoted in its writer's own spelling.",
)
_ISE = re.compile(r"(\w{2,}[^aeiouw\W]i)([sz])(e[sdr]?|ers|ing(?:ly)?|ations?(?:al)?|abl[ey])")


class Variant(NamedTuple):
    family: str
    #: The word in each spelling, with no ending; British comes first, where that is the difference.
    lemmas: tuple[str, ...]
    #: The same with this use's ending, and which of them it is.
    words: tuple[str, ...]
    side: int


@cache
def _variants() -> dict[str, Variant]:
    found = {}
    for name, family in lexicon.table("spellings")["families"].items():
        endings = [ending.replace("-", "").split("|") for ending in family["endings"].split()]
        for stems in (entry.split("|") for entry in family["stems"].split()):
            spelt = [(stems[0] + ends[0], stems[-1] + ends[-1]) for ends in endings]
            for words in spelt:
                for side, word in enumerate(words):
                    found[word] = Variant(name, spelt[0], words, side)
    return found


def _variant(word: str) -> Variant | None:
    if word in _variants():
        return _variants()[word]
    found = _ISE.fullmatch(word)
    if not found or f"{found[1]}{found[2]}e".endswith(tuple(listed("one_way_only"))):
        return None
    lemmas, words = ((f"{found[1]}s{end}", f"{found[1]}z{end}") for end in ("e", found[3]))
    return Variant("ise", lemmas, words, "sz".index(found[2]))


def _known_variants(text: Text) -> dict[str, Variant]:
    words = {word.removesuffix("'s") for word in text.vocabulary}
    likely = (words & _variants().keys()) | {w for w in words if "is" in w or "iz" in w}
    return {word: variant for word in likely if (variant := _variant(word))}


def _by_family(text: Text) -> dict[str, str]:
    return {word: variant.family for word, variant in text.derive(_known_variants).items()}


def _by_lemma(text: Text) -> dict[str, str]:
    return {word: variant.lemmas[0] for word, variant in text.derive(_known_variants).items()}


def _by_sound(text: Text) -> dict[str, str]:
    words = [word for word in text.vocabulary if word[3:] and word.isalpha()]
    return dict(zip(words, sounds(words), strict=True))


def _is_name(book: Concordance, text: Text, span: Span) -> bool:
    """As with Mr Gray and the Labour Party."""
    if span.text.islower():
        return False
    named = span.text.lower() in book.scene.names or word_after(text, span.end).istitle()
    return named or is_mid_sentence(text, span.start)


def _uses(book: Concordance, found: Iterable[tuple[int, Text, str]]) -> Iterator[Use]:
    for number, text, word in found:
        variant = text.derive(_known_variants)[word]
        family = lexicon.table("spellings")["families"].get(variant.family, {})
        sense = lexicon.table("spellings")["senses"].get(word)
        for span in places(text, word):
            around = f"{text.folded[max(0, span.start - 30) : span.start]}@"
            around += text.folded[span.end : span.end + 20]
            if not (
                _is_name(book, text, span)
                or (family.get("heard") and text.is_spoken(span.start))
                or (sense and not re.search(sense, around))
            ):
                yield Use(number, span, variant.lemmas[variant.side])


def _respelt(stray: Use, _: str) -> str | None:
    """Not safe for a word with another sense, such as "check"."""
    word = stray.span.text.lower()
    variant = None if word in lexicon.table("spellings")["senses"] else _variant(word)
    return variant and in_case_of(stray.span.text, variant.words[1 - variant.side])


def _side(use: Use) -> int:
    variant = _variant(use.form)
    return variant.side if variant else 0


def _leaning(uses: Iterable[Use]) -> int | None:
    """The side that nearly all of these words are on."""
    sides = Counter(map(_side, {use.form: use for use in uses}.values()))
    clear = (side for side in (0, 1) if sides[side] >= max(1, CLEAR_MAJORITY * sides[1 - side]))
    return next(clear, None)


class _Families:
    """The uses of each family's words, found when they are first asked for."""

    def __init__(self, book: Concordance) -> None:
        self._book, self._found = book, dict[str, list[Use]]()

    def uses(self, family: str) -> list[Use]:
        if family not in self._found:
            found = (
                (number, text, word)
                for number, text in self._book.scenes(_by_family, family)
                for word, variant in text.derive(_known_variants).items()
                if variant.family == family
            )
            self._found[family] = sorted(_uses(self._book, found))
        return self._found[family]

    def precedent(self, variant: Variant) -> tuple[list[Use], int | None]:
        """The other words that say how this one would be spelt, and the side that they are on."""
        rules = lexicon.table("spellings")["precedents"]
        for families in rules.get(variant.family, ()):
            uses = [u for name in families for u in self.uses(name) if u.form not in variant.lemmas]
            side = _leaning(uses)
            akin = variant.family in families or len({use.form for use in uses}) > 1
            if side is not None and akin:
                return sorted(use for use in uses if _side(use) == side), side
            if variant.side in map(_side, uses):
                break
        return [], None


def _listed_words(book: Concordance, everything: bool) -> Iterator[Choice]:
    families, endings = _Families(book), lexicon.table("spellings")["endings"]
    for lemma, words in book.topics(_by_lemma, 1).items():
        choice = settled(book, lemma, _uses(book, book.having(_by_lemma, lemma, words)))
        if not choice.usual or not (variant := _variant(choice.usual[0].form)):
            continue
        like, side = families.precedent(variant)
        against_the_book = side not in (None, variant.side)
        if against_the_book and choice.strays:
            if len(choice.strays) == len(choice.usual):
                yield Choice(lemma, choice.strays, choice.usual, _respelt)
            else:
                yield choice
        elif against_the_book and _outweighs(like, choice.usual, book):
            if not everything:
                yield _against(like, choice)
        elif choice.strays or (everything and variant.family not in endings):
            yield choice._replace(mend=_respelt)
    for family, (subject, *sides) in endings.items() if everything else ():
        uses = (use._replace(form=sides[_side(use)]) for use in families.uses(family))
        yield settled(book, family, uses)._replace(subject=subject)


def _outweighs(like: Sequence[Use], lone: Sequence[Use], book: Concordance) -> bool:
    earlier = like[0] < lone[0]
    if not book.is_whole:
        return earlier and lone[0].scene == len(book.texts)
    return (len(like), earlier) > (len(lone), False)


def _against(like: Sequence[Use], lone: Choice) -> Choice:
    examples = [f"“{form}”" for form, _ in Counter(use.form for use in like).most_common(3)]
    usual = [use._replace(form=f"spellings like {', '.join(examples)}") for use in like]
    return Choice(lone.topic, usual, lone.usual, _respelt)


def _sound_alikes(book: Concordance) -> Iterator[Choice]:
    """Words that no list has: invented ones, borrowed ones and misspellings."""
    lookalikes = lexicon.word_file("lookalikes")
    for sound, words in book.topics(_by_sound).items():
        accented = len(set(map(without_accents, words))) == 1
        distinct = lookalikes.issuperset(words) or (min(map(len, words)) < 5 and not accented)
        if distinct or any(word in _variants() or word in listed("spelt_apart") for word in words):
            continue
        uses = (
            Use(number, span, word)
            for number, text, word in book.having(_by_sound, sound, words)
            for span in places(text, word)
            if not _is_name(book, text, span) and not _is_drawn_out(word)
        )
        choice = settled(book, sound, uses)
        forms = {use.form for use in (*choice.usual, *choice.strays)}
        if choice.strays and not lookalikes.issuperset(forms):
            if accented:
                yield choice._replace(mend=_replaced)
            elif not _is_dialect(book, choice) and not side_by_side(book, choice):
                tied = len(choice.usual) == len(choice.strays)
                swap = tied and is_known(choice.strays[0].form) > is_known(choice.usual[0].form)
                yield Choice(sound, choice.strays, choice.usual) if swap else choice


def _replaced(stray: Use, form: str) -> str:
    return in_case_of(stray.span.text, form)


def _is_drawn_out(word: str) -> bool:
    return bool(re.search(r"(.)\1\1", word))


def _is_dialect(book: Concordance, choice: Choice) -> bool:
    """An everyday word whose other spelling is only ever spoken, as "watter" is."""
    sides = choice.usual, choice.strays
    return any(
        is_ordinary(plain[0].form)
        and all(book.texts[use.scene - 1].is_spoken(use.span.start) for use in odd)
        for plain, odd in (sides, sides[::-1])
    )


def _choices(book: Concordance, everything: bool) -> Iterator[Choice]:
    yield from _listed_words(book, everything)
    yield from _sound_alikes(book)
    yield from conventions.choices("spelling", book, everything)


_QUERIES = Queries("Spelling", _choices)


@check(
    SPELLING,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("consistency.spellings"),
    usages=_QUERIES.usages,
)
def spellings(scene: Scene) -> Iterator[Finding]:
    for query in _QUERIES(scene):
        yield Finding("consistency_spelling", *query)
