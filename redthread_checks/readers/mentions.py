"""Where a scene names its people."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.caching import for_the_same_object
from redthread_checks.readers.vouching import folded, passage_at
from redthread_core import Character, Scene, Span

_CAPITALISED = re.compile(r"[A-ZÀ-ÖØ-ÞĀ-Ž](?<![^\W_].)(?:['’](?=[A-Z])|[^\W_]|-(?=[A-Z]))*\.?")


class Mention(NamedTuple):
    start: int
    end: int
    character: Character


class Directory(NamedTuple):
    by_name: dict[str, Character]
    #: The full names of those who may be meant by a folded word.
    by_word: dict[str, set[str]]
    #: The first letters of every name.
    openings: frozenset[str]


@for_the_same_object
def directory(cast: tuple[Character, ...]) -> Directory:
    names = {name.replace(".", ""): c for c in reversed(cast) for name in (*c.aliases, c.name)}
    words: dict[str, set[str]] = {}
    for name, character in names.items():
        word = name.rpartition(" ")[2].lower().replace("’", "'").split("-")[0]
        for form in (word, f"{word}'s"):
            words.setdefault(form, set()).add(character.name)
    return Directory(names, words, frozenset(name[:end] for name in names for end in (1, 2)))


class Mentions:
    def __init__(self, scene: Scene) -> None:
        self.text, self.cast, self._scene = scene.text, scene.cast, scene
        self.directory, self._by_word, self._openings = directory(scene.cast)
        self._mentions: dict[tuple[int, int], list[Mention]] = {}
        self._plain: dict[tuple[int, int], str] = {}

    @cached_property
    def people(self) -> list[str]:
        """Everyone whom the text may name. It errs towards too many."""
        words = self._by_word.keys() & self.text.vocabulary
        return sorted({name for word in words for name in self._by_word[word]})

    def mentions(self, paragraph: Span) -> list[Mention]:
        if (key := (paragraph.start, paragraph.end)) not in self._mentions:
            self._mentions[key] = self._find_mentions(paragraph)
        return self._mentions[key]

    def plain(self, sentence: Span) -> str:
        """The sentence in lower case, but with each name as one word in capitals: MRS__QUILL."""
        if (key := (sentence.start, sentence.end)) not in self._plain:
            plain = folded(self.text, sentence).replace("*", " ").replace("_", " ")
            for start, end in self._names_in(sentence):
                name = re.sub("[^A-Z]", "_", plain[start:end].upper()[: end - start])
                plain = f"{plain[:start]}{name[0].replace('_', 'X')}{name[1:]}{plain[end:]}"
            self._plain[key] = plain
        return self._plain[key]

    def _names_in(self, sentence: Span) -> list[tuple[int, int]]:
        """The cast's, and any other words whose capitals are not just a sentence's."""
        mentions = self.mentions(passage_at(self.text, sentence.start))
        spans = [
            (m.start - sentence.start, m.end - sentence.start)
            for m in mentions
            if sentence.start <= m.start and m.end <= sentence.end
        ]
        others: list[tuple[int, int]] = []
        for word in _CAPITALISED.finditer(sentence.text):
            start, name = word.start(), word[0].rstrip(".")
            if any(first <= start < last for first, last in spans) or not self._is_name(
                sentence, start, name
            ):
                continue
            joined = others and sentence.text[others[-1][1] : start] == " "
            others.append((others.pop()[0] if joined else start, start + len(name)))
        return spans + others

    def _is_name(self, sentence: Span, start: int, word: str) -> bool:
        lower, lead = word.lower(), sentence.text[:start].rstrip("*_")
        if lower in lexicon.words("function") or lower in lexicon.words("kin") or word.isupper():
            return False
        if lead[-2:-1].isalnum() or lead.endswith(", ") or lower in self._scene.names:
            return True
        apposed = lexicon.pattern("vouching.apposition").match(sentence.text, start + len(word))
        return bool(apposed) and lower not in lexicon.common_words()

    def _find_mentions(self, paragraph: Span) -> list[Mention]:
        raw, titles = self.text.raw, lexicon.words("titles")
        words = list(_CAPITALISED.finditer(raw, paragraph.start, paragraph.end))
        found: list[Mention] = []
        for index, word in enumerate(words):
            unknown = word[0][:2].rstrip(".") not in self._openings
            if unknown or (found and word.start() < found[-1].end):
                continue
            run = [word]
            for following in words[index + 1 : index + 4]:
                if following.start() > run[-1].end() + len(" van der "):
                    break
                run.append(following)
            for last in reversed(run):
                end = last.end() - (last[0][-1] == ".")
                if end - word.start() < 50 and (
                    character := self.directory.get(
                        " ".join(raw[word.start() : end].replace(".", "").split())
                    )
                ):
                    lead = words[index - 1]
                    titled = lead.end() + 1 == word.start() and lead[0].lower().strip(".") in titles
                    found.append(Mention(lead.start() if titled else word.start(), end, character))
                    break
        return found
