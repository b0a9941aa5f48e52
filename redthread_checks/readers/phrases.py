"""The noun that an adjective describes, and whose it is. There is no parser, only word lists."""

import re
from functools import cache
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.readers.discourse import Discourse, Referent
from redthread_checks.readers.rules import compiled
from redthread_core import Span

_TOKEN = re.compile(r"[A-Z][A-Z_]*(?:'s?)?|\w+(?:'\w+)?|\S")
#: At most this many words and marks stand between an adjective and its article, or its noun.
REACH = 4


class Phrase(NamedTuple):
    noun: str
    #: "a", "the", "her", a name with its apostrophe, or nothing.
    article: str
    owner: Referent | None
    #: As in "the door was red", and not "the red door".
    predicated: bool = False

    @property
    def is_definite(self) -> bool:
        return self.article not in ("", "a", "an", "another", "some")


class Sentence:
    def __init__(self, talk: Discourse, span: Span) -> None:
        self._talk, self._span = talk, span
        self._plain = talk.plain(span)
        tokens = list(_TOKEN.finditer(self._plain))
        self.words = [token[0] for token in tokens]
        self.starts = [span.start + token.start() for token in tokens]

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def described_by(self, at: int) -> Phrase | None:
        """The phrase that the adjective at `at` belongs to."""
        if self.word(at + 1) == "-" and (noun := lexicon.same(self.word(at + 2))) in (
            "eyes",
            "hair",
        ):
            named = self.word(at + 3)[:1].isupper()  # red-haired Ana
            owner = self._talk.referent(self.starts[at + 3]) if named else self._holder(at)
            return Phrase(noun, "the", owner)
        if noun := self._noun_after(at):
            return self.headed(noun, at)
        verb = next(
            (i for i in range(at - 1, max(0, at - REACH - 2), -1) if not self._qualifies(i)), 0
        )
        denied = self.word(at + 1) in ("with", "from", "in") or self.word(at + 1) == "-"
        if denied or self.word(verb) not in lexicon.words("copulas"):
            return None
        lead = " ".join(self.words[max(0, verb - 3) : verb])
        head = verb - (4 if lead == ", and it" else 3 if lead.endswith(", which") else 1)
        return (
            self.headed(self.word(head), head)._replace(predicated=True)
            if _is_content(self.word(head))
            else None
        )

    def headed(self, noun: str, at: int) -> Phrase:
        """The phrase that has `noun`, and some word at `at`."""
        first = at
        while first > at - REACH and self._modifies(first - 1):
            first -= 1
        article = self.word(first - 1)
        if article in ("his", "her", "my") or (article[:1].isupper() and "'" in article):
            return Phrase(noun, article, self._talk.referent(self.starts[first - 1]))
        if article.endswith("'s") and self.word(first - 2) in lexicon.words("articles"):
            inherited = article[:-2] in lexicon.words("kin")  # she has her mother's eyes
            return Phrase(noun, article, self._holder(first - 2) if inherited else None)
        if article not in lexicon.words("articles"):
            a_pair_of = self.words[max(0, first - 3) : first : 2] == ["a", "of"]
            lead = first - 3 if a_pair_of else first
            owner = self._holder(lead)
            if (
                owner is None
                and self.word(lead - 1) in ("with", "and")
                and lexicon.same(noun) in ("eyes", "hair")
            ):
                owner = self._talk.described(self.starts[lead - 1])
            return Phrase(
                noun, "of" if self.word(first - 1) in ("of", "in") and lead == first else "", owner
            )
        if self.word(at + 2) == "of" and self.word(at + 3)[:1].isupper():
            return Phrase(noun, article, self._talk.referent(self.starts[at + 3]))
        return Phrase(noun, article, self._holder(first - 1))

    def _holder(self, at: int) -> Referent | None:
        """Ana, in "Ana had ..." and in "Ana was a small woman with ..."."""
        found = compiled("<holding>").search(self._plain[: self.starts[at] - self._span.start])
        return self._talk.referent(self._span.start + found.start("who")) if found else None

    def _modifies(self, at: int) -> bool:
        word = self.word(at)
        if word in (",", "and"):
            return self.word(at - 1) in _adjectives()
        participle = _is_verb(word) and not self._opens(at - 1)
        return word in ("-", "same", "own", "only", "one", "very") or (
            _is_content(word) and not participle
        )

    def _opens(self, at: int) -> bool:
        return self.word(at) in lexicon.words("articles") or self.word(at).endswith("'s")

    def _qualifies(self, at: int) -> bool:
        word = self.word(at)
        return word == "-" or word in lexicon.words("degrees") or word in _adjectives()

    def _noun_after(self, at: int) -> str:
        """The last noun of the words that follow: "van" in "white Renault van"."""
        adjectives, noun = _adjectives(), ""
        for index in range(at + 1, at + 1 + REACH):
            word = self.word(index)
            joins = word in (",", "and", "-") and self.word(index + 1) in adjectives
            if not noun and (joins or word in adjectives):
                continue
            if (not noun and word.isupper() and "'" not in word) or (
                _is_content(word) and _continues(noun, word)
            ):
                noun = word
            else:
                return "" if word == "-" else noun
        return noun


@cache
def _adjectives() -> frozenset[str]:
    return lexicon.words("adjectives") | lexicon.words("qualities")


def _is_known_noun(word: str) -> bool:
    return word in lexicon.words("durables") or lexicon.same(word) in ("eyes", "hair")


def _continues(noun: str, word: str) -> bool:
    """Whether a word is more of a noun, as in "fox terrier", and not its verb."""
    if _is_known_noun(noun) or (noun.islower() and noun.endswith("s")):
        return False
    verb = (
        _is_verb(word)
        or (bool(noun) and word in _adjectives())
        or word in lexicon.words("participles")
        or (bool(noun) and word.endswith("s"))
    )
    return _is_known_noun(word) or not verb


def _is_content(word: str) -> bool:
    return word.isalpha() and word.islower() and word not in lexicon.words("function")


def _is_verb(word: str) -> bool:
    return (len(word) > 4 and word.endswith(("ed", "ing", "ly"))) or word in lexicon.words(
        "past_verbs"
    )
