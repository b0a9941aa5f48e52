"""One compound as one word, with a hyphen, and as two."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.consistency.choices import Choice, Queries, Use, inconsistency, settled
from redthread_checks.consistency.concordance import Concordance
from redthread_checks.consistency.grammar import (
    NOUNS,
    describes_next,
    in_case_of,
    is_determined,
    is_determiner,
    is_hyphenated,
    is_known,
    is_mid_sentence,
    is_ordinary,
    listed,
    places,
    sort_of,
    word_after,
    word_before,
)
from redthread_core import Finding, Scene, Span, Text, check

HYPHEN = inconsistency(
    "consistency_hyphen",
    "Hyphen that comes and goes",
    "One compound is set in two ways, as watertight, water-tight and water tight are. A hyphen "
    "that grammar asks for, as in “a high-pressure hose” beside “at high pressure”, is left alone.",
    "Two words that only happen to meet, as in “he gave the dog food”.",
)
_HYPHENS = re.compile(r"-(?<=[^\W\d_]-)[^\W\d_]+(?:-[^\W\d_]+)*")
_IN_LAW = re.compile(r"\b[a-z]+ in law\b")
_LETTERS = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty")


class Sighting(NamedTuple):
    scene: int
    text: Text
    span: Span
    #: As it is folded, with its hyphens or spaces.
    form: str

    @property
    def parts(self) -> list[str]:
        return self.form.replace("-", " ").split()

    @property
    def is_name(self) -> bool:
        if self.span.text.isupper():
            return False
        if self.parts[1:]:
            return self.span.text.istitle()
        return self.span.text[0].isupper() and is_mid_sentence(self.text, self.span.start)

    @property
    def describes(self) -> bool:
        return describes_next(self.text, self.span.end)

    @property
    def determined(self) -> bool:
        return is_determined(self.text, self.span.start)


def _uses(found: Sequence[Sighting], excused: Container[Sighting] = ()) -> list[Use]:
    """A plural is counted with its singular."""
    written = [one.span.text if one.is_name else one.form for one in found]
    shortest = {form.rstrip("s"): form for form in sorted(written, reverse=True)}
    return [
        Use(one.scene, one.span, shortest[form.rstrip("s")], one in excused)
        for one, form in zip(found, written, strict=True)
    ]


def _forms(text: Text) -> dict[str, str]:
    """Every word, hyphenated word and likely pair of words, under its letters alone."""
    folded, idle = text.folded, lexicon.words("function")
    words = [word.removesuffix("'s") if "'" in word else word for word in text.words]
    forms = {word: word.rstrip("s") for word in set(words) if word[3:]}
    joinable = listed("joinable")
    for first, second in pairwise(words):
        if (first not in idle and second not in idle) or first + second in joinable:
            forms[f"{first} {second}"] = (first + second).rstrip("s")
    for found in _IN_LAW.finditer(folded) if "law" in text.vocabulary else ():
        forms[found[0]] = found[0].replace(" ", "")
    for found in _HYPHENS.finditer(folded):
        lead = _LETTERS.match(folded[max(0, found.start() - 30) : found.start()][::-1])
        form = (lead[0][::-1] if lead else "") + found[0]
        forms[form] = form.replace("-", "").rstrip("s")
    return forms


def _sightings(book: Concordance, topic: str, forms: list[str]) -> list[Sighting]:
    found = list(book.having(_forms, topic, forms))
    # Pairs that end in a particle, and longer phrases, are too many to index.
    for form in filter(_is_unindexed, {form.replace("-", " ") for form in forms if "-" in form}):
        words, scenes = set(form.split()), book.scenes(_forms, topic)
        found += [(number, text, form) for number, text in scenes if words <= text.vocabulary]
    return sorted(
        {
            (number, span): Sighting(number, text, span, form)
            for number, text, form in found
            for span in places(text, form)
            if not is_hyphenated(text, span)
        }.values(),
        key=lambda one: (one.scene, one.span),
    )


def _is_unindexed(form: str) -> bool:
    parts = form.split()
    return bool(parts[2:]) or not lexicon.words("function").isdisjoint(parts)


def _is_sounded_out(one: Sighting) -> bool:
    """As with "ab-so-lutely", "a-going" and a stammer."""
    first, *rest = one.parts
    if first in listed("prefixes") and not rest[1:]:
        return False
    broken = not all(map(is_known, one.parts)) or len(rest[-1]) < 2
    broken = broken and (is_ordinary("".join(one.parts)) or not one.span.text.islower())
    return len(first) < 2 or (broken and one.text.is_spoken(one.span.start))


def _is_noun_by_itself(one: Sighting) -> bool:
    """A hyphen here is a matter of spelling, and not of grammar."""
    first, last = one.parts[0], one.parts[-1]
    after = one.text.raw[one.span.end : one.span.end + 1]
    listing = after == "," or word_after(one.text, one.span.end) in ("and", "or", "but")
    if one.describes or (listing and not one.determined and sort_of(first) == "adjective"):
        return False
    if last in listed("particles"):
        return one.determined
    if listing and sort_of(first) == "adjective" and sort_of(last) != "unknown":
        return False
    noun = sort_of(last) in NOUNS or (sort_of(last) == "verb" and sort_of(first) in NOUNS)
    return noun and (one.determined or sort_of(first) in NOUNS or first.endswith("ing"))


def _is_open_compound(one: Sighting, beside_hyphen: bool) -> bool:
    """Whether two words stand for the one thing that they mean when they are joined."""
    first, last, text = one.parts[0], one.parts[-1], one.text
    before, after = word_before(text, one.span.start).lower(), word_after(text, one.span.end)
    if "".join(one.parts) in listed("joinable"):
        return not (first in ("some", "any", "every", "no") and (one.describes or after == "of"))
    if last in listed("particles"):
        ends = not after or after in listed("auxiliaries")
        return ends and before in ("a", "an", "the") and sort_of(first) in ("verb", "either")
    leads = sort_of(first) in NOUNS or (first.endswith("ing") and one.determined)
    if not leads or (len(first) < 3 and not beside_hyphen):
        return beside_hyphen and one.determined and not one.describes and sort_of(last) in NOUNS
    if first.endswith("s") and sort_of(first) != "unknown" and not first.endswith("ss"):
        return False
    if sort_of(last) in ("adjective", "past"):
        # "was water tight" and "a water tight box", but not "pulled the rope tight"
        return not beside_hyphen and (
            one.describes if one.determined else before in listed("before_a_quality")
        )
    if sort_of(last) in ("either", "verb"):
        everyday = sort_of(last) == "verb" and last in lexicon.words("plain_verbs")
        if (
            (first + last).rstrip("s") in listed("subject_and_verb")
            or everyday
            or last[-3:] == "ing"
        ):
            return before in ("a", "an", "at", "of") or after in listed("auxiliaries")
        return one.determined or sort_of(before) == "function" or sort_of(last) == "either"
    return sort_of(first) != "either" or one.determined or sort_of(before) == "function"


def _describes_without_hyphen(one: Sighting) -> bool:
    """As in "a high pressure hose"."""
    first, last = one.parts[0], one.parts[-1]
    plain = not first.endswith("ly") and last not in listed("particles") and not last.endswith("s")
    after = word_after(one.text, one.span.end)
    return (
        plain
        and is_determiner(word_before(one.text, one.span.start))
        and one.describes
        and after.islower()
        and sort_of(last) != "function"
    )


def _compared(found: list[Sighting]) -> list[Use]:
    """The uses that can be held against each other."""
    closed = [one for one in found if not one.parts[1:]]
    joined = [one for one in found if "-" in one.form and not _is_sounded_out(one)]
    apart = [one for one in found if " " in one.form and one.span.text[1:].islower()]
    if closed:
        apart = [one for one in apart if _is_open_compound(one, beside_hyphen=False)]
        return _uses([*closed, *joined, *apart])
    if any(map(_is_noun_by_itself, joined)):
        apart = [one for one in apart if _is_open_compound(one, beside_hyphen=True)]
        return _uses([*joined, *apart], {one for one in joined if one.describes})
    describing = (one for one in joined if one.describes)
    return _uses([*describing, *filter(_describes_without_hyphen, apart)])


def _is_plain_name(one: Sighting) -> bool:
    """Not a chapter's "A Long Way", nor a name that is sounded out."""
    if " " in one.form:
        return is_mid_sentence(one.text, one.span.start) and sort_of(one.parts[0]) != "function"
    return all(part[1:] for part in one.parts)


def _rejoined(stray: Use, form: str) -> str | None:
    """Only a hyphen is put in or taken out of one word. Two words may be meant as two."""
    if " " in stray.form + form or not form.islower():
        return None
    letters, joint = stray.span.text.replace("-", ""), form.rpartition("-")[0]
    last = letters[len(joint.replace("-", "")) :].lower()
    return in_case_of(letters, f"{joint}-{last}".lstrip("-"))


def _choices(book: Concordance, everything: bool) -> Iterator[Choice]:
    for topic, forms in book.topics(_forms, or_marked="-").items():
        hyphenated = any("-" in form for form in forms)
        if topic in listed("unlike") or not (hyphenated or len({f.count(" ") for f in forms}) > 1):
            continue
        if _NUMBER.match(topic):
            continue  # the check of numbers has these
        found = _sightings(book, topic, forms)
        named = topic in book.scene.names and not is_ordinary(topic)
        names = _uses([one for one in found if one.is_name and _is_plain_name(one)])
        for uses in (_compared([one for one in found if not (one.is_name or named)]), names):
            choice = settled(book, topic, uses)
            if choice.strays:
                yield choice._replace(mend=_rejoined)
            elif everything and choice.usual[1:] and "-" in choice.usual[0].form:
                yield choice


_QUERIES = Queries("Hyphens", _choices)


@check(
    HYPHEN,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("consistency.compounds"),
    usages=_QUERIES.usages,
)
def compounds(scene: Scene) -> Iterator[Finding]:
    for query in _QUERIES(scene):
        yield Finding("consistency_hyphen", *query)
