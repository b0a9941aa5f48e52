"""The people whom a premise names, as it spells them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from attrs import evolve, frozen

from redthread.memory.bible.words import listed
from redthread.memory.wording import sentences
from redthread.resources import data
from redthread_core import Character, Story, count_words

_WORD = re.compile(r"[^\W\d_]+(?:(?:-|['’](?!s\b))[^\W\d_]+)*\.?")
#: What stands before the name in "Ana's old nurse, Bett".
_TIE = re.compile(r"^.+['’]s (?:[a-z-]+,? )+")
#: A line of at most this many words, with no full stop, is a heading such as "Space Western".
HEADING_WORDS = 7
#: Names of two words and of one, and how alike a misspelling of either is.
_NAMES, NEARLY = (re.compile(r"\b[A-Z]\w{3,} [A-Z]\w{3,}"), re.compile(r"\b[A-Z]\w{3,}")), 0.83


def _ordinary() -> frozenset[str]:
    return listed("not_names") - listed("names_too")


def _bare(word: str) -> str:
    return word.lower().strip(".")


def _is_title(word: str) -> bool:
    return _bare(word) in listed("titles", "her_titles", "his_titles")


def _untitled(name: str) -> list[str]:
    return [word for word in name.split() if not _is_title(word)]


@frozen
class _Sighting:
    name: str
    #: Whether the words round it suggest a place, a thing, or an ordinary word.
    doubtful: bool


def named_people(
    text: str, language: str, people: Sequence[str] = (), not_people: Sequence[str] = ()
) -> tuple[Character, ...]:
    """A model says which names are `people`. Code decides those that it missed, and the titled."""
    bare = (_TIE.sub("", name) for name in people)
    spelt = [name for name in bare if _is_spelt_in(text, name, language)]
    sighted = list(_sightings(text, unaided=not spelt))
    vouched, denied = (
        {part for name in names for part in _untitled(name)} for names in (spelt, not_people)
    )
    forms = []
    for sighting in sighted:
        parts = _untitled(sighting.name)
        doubted = all(other.doubtful for other in sighted if other.name == sighting.name)
        titled = len(parts) < len(sighting.name.split()) and not doubted
        # German capitalises every noun, so there only the model can tell.
        likely = not (doubted or language.startswith("de"))
        votes = likely + vouched.issuperset(parts) - denied.issuperset(parts)
        if titled or votes > 0:
            forms.append(sighting.name)
    missed = [
        name
        for name in spelt
        if name not in not_people and not any(_is_short_for(name, form) for form in forms)
    ]
    inside = [form for form in forms if not any(_is_padded(form, name) for name in spelt)]
    padded = [name for name in spelt if any(_is_padded(form, name) for form in forms)]
    return _merged(sorted([*inside, *padded, *missed], key=text.find))


def _is_spelt_in(text: str, name: str, language: str) -> bool:
    proper = _untitled(name) and not name[0].islower() and not name.split()[-1].islower()
    common = language.startswith("en") and _bare(name.partition(" ")[0]) in _ordinary()
    edge = r"\b" if name[:1].isupper() else ""
    return bool(proper and not common and re.search(f"{edge}{re.escape(name)}{edge}", text))


def _is_padded(form: str, name: str) -> bool:
    """As "Botanist Amara Reyes" is for "Amara Reyes"."""
    return form.endswith(f" {name}") and " " in name and not _is_title(form.split()[0])


def _is_short_for(short: str, full: str) -> bool:
    """Mrs. Garrow is not Edwin Garrow, but Garrow and Captain Garrow may be."""
    titles = {_bare(word) for word in short.split() if _is_title(word)}
    theirs = {_bare(word) for word in full.split() if _is_title(word)}
    parts, whole = _untitled(short), _untitled(full)
    wife = titles & listed("her_titles") and not titles <= theirs and parts[:1] != whole[:1]
    return set(parts) <= set(whole) and not wife and not (titles and theirs and titles != theirs)


def _merged(forms: Sequence[str]) -> tuple[Character, ...]:
    def fullest(form: str) -> str:
        fuller = (other for other in forms if _is_short_for(form, other))
        return max(fuller, key=lambda other: len(other.split()))

    groups: dict[str, list[str]] = {}
    for form in forms:
        groups.setdefault(fullest(form), []).append(form)
    cast = []
    for full, used in groups.items():
        proper = [part for part in _untitled(full) if part.lower() not in listed("particles")]
        name = " ".join(_untitled(full)) if proper[1:] else full
        # The first alias is what the prose will call them, so the author's own habit comes first.
        habit = [form for form in used if form != full] or used[1:2]
        aliases = dict.fromkeys(habit if proper[1:] or habit != [name] else ())
        cast.append(Character(name, aliases=tuple(aliases)))
    cast = list(with_short_names(cast))
    return tuple(
        evolve(c, aliases=tuple(dict.fromkeys((*c.aliases, full)))) if full != c.name else c
        for c, full in zip(cast, groups, strict=True)
    )


def _sightings(text: str, unaided: bool) -> Iterator[_Sighting]:
    """A word that only opens sentences is judged here if no model has listed anybody."""
    lower = {word.strip(".") for word in _WORD.findall(text) if word.islower()}
    inner = {w.strip(".") for line in sentences(text) for w in _WORD.findall(line)[1:]}
    for sentence in sentences(text):
        unfinished = sentence[-1].isalnum() or ":" in sentence
        heading = unfinished and count_words(sentence) <= HEADING_WORDS
        heading &= not any(len(word) > 3 for word in sentence.split() if word.islower())
        for start, end in _capitalised_runs(sentence):
            words, after = sentence[start:end].split(), sentence[end:]
            opens = not _WORD.search(sentence[:start]) or sentence[:start].rstrip()[-1] in ':"“'
            doubtful = heading or any(re.match(r"[A-Z]{2}", word) for word in words)
            while words and _is_ordinary(words, opens, sentence.endswith("?"), lower, inner):
                words, opens = words[1:], False
            if opens and len(words) == 1 and words[0] not in inner:
                doubtful |= not (unaided and re.match(data("names")["after_people"], after))
            beside = re.search(r"([^\W\d]+)[,'’]? ?$", sentence[: end - len(" ".join(words))])
            previous, following = beside[1].lower() if beside else "", after[1:].partition(" ")[0]
            doubtful |= previous in listed("before_things")
            doubtful |= bool(re.search(data("names")["before_others"], sentence[:start]))
            set_off = not sentence[:start].rstrip()[-1:].isalpha()
            doubtful |= set_off and bool(re.match(data("names")["after_places"], after))
            near = (previous, *words[1:], following if after[:1] == " " else "")
            doubtful |= any(_bare(word) in listed("things") for word in near)
            if _untitled(name := " ".join(words)):
                yield _Sighting(name, doubtful)


def _is_ordinary(
    words: Sequence[str], opens: bool, asks: bool, lower: set[str], inner: set[str]
) -> bool:
    """Whether the first of a run of capitalised words is no part of a name."""
    first = _bare(words[0])
    if _is_title(first):
        return False
    if first in _ordinary() or (opens and first in listed("before_things")):
        return opens or not words[1:] or first in listed("before_things")
    if opens and first in listed("names_too"):
        return asks
    trade = words[2:] and re.search(data("names")["trade"], first)
    return opens and words[0] not in inner and bool(first in lower or trade)


def _capitalised_runs(sentence: str) -> Iterator[tuple[int, int]]:
    run: list[re.Match[str]] = []
    for word in (*_WORD.finditer(sentence), None):
        joined = run and word and sentence[run[-1].end() : word.start()] == " "
        capital = word and any(map(str.isupper, word[0][:4]))
        if word and joined and (capital or word[0] in listed("particles")):
            run.append(word)
            continue
        while run and run[-1][0].islower():
            run.pop()
        if run:
            yield run[0].start(), run[-1].end() - run[-1][0].endswith(".")
        run = [word] if word and capital else []


def with_short_names(cast: Sequence[Character]) -> tuple[Character, ...]:
    """Plans use full names and prose uses short ones, so each unshared part becomes an alias."""
    parts = [part for character in cast for part in {*character.name.split(), *character.aliases}]

    def aliases(character: Character) -> tuple[str, ...]:
        untitled = _untitled(character.name)
        if untitled[1:] and untitled[0].lower() in _WORD.findall(character.role.rstrip(".")):
            del untitled[0]  # a title that no list has
        own = [p for p in untitled if parts.count(p) == 1 and p != character.name]
        usable = [p for p in own if p[0].isupper() and p.strip(".")[1:]]
        usable = [p for p in usable if p.lower() not in ("the", *listed("particles"))]
        titled = usable and not untitled[1:]
        return tuple(dict.fromkeys((*character.aliases, *[character.name] * bool(titled), *usable)))

    return tuple(evolve(character, aliases=aliases(character)) for character in cast)


def person_called(name: str, story: Story) -> Character | None:
    """The one member of the cast whom a reply can mean by a name."""
    folded = name.strip().casefold()
    exact = [c for c in story.cast if folded in map(str.casefold, (c.name, *c.aliases))]
    loose = [
        c
        for c in story.cast
        if _untitled(name) and (_is_short_for(name, c.name) or _is_short_for(c.name, name))
    ]
    return exact[0] if exact else loose[0] if len(loose) == 1 else None


def is_taken(name: str, story: Story) -> bool:
    """Beside Dr. Pike, Ada Pike is a relative. Beside Isobel, Isobel Garrow is the same woman."""
    given = "".join(_untitled(name)[:1])
    return not given or any(
        name.casefold() == c.name.casefold()
        or _is_short_for(name, c.name)
        or given == c.name
        or (_is_title(name.split()[0]) and _is_short_for(c.name, name))
        for c in story.cast
    )


def people_called(names: Sequence[str], story: Story) -> tuple[str, ...]:
    """Their full names, leaving out whoever is not in the cast."""
    found = (person_called(name, story) for name in names)
    return tuple(dict.fromkeys(person.name for person in found if person))


def as_spelt(words: str, story: Story) -> str:
    """With the author's spelling of a name that they nearly have. The writer would copy a slip."""
    given = " ".join((story.premise, *(person.name for person in story.cast)))
    for name in _NAMES:
        known = name.findall(given)

        def spelt(found: re.Match[str], known: list[str] = known) -> str:
            return next(iter(get_close_matches(found[0], known, 1, NEARLY)), found[0])

        words = name.sub(spelt, words)
    return words
