"""The reader that needs no model."""

from collections.abc import Iterator
from functools import cache

from redthread_checks import lexicon
from redthread_checks.cues import figures, sentences_with
from redthread_checks.readers import descriptions
from redthread_checks.readers.discourse import Discourse, discourse
from redthread_checks.readers.rules import read_by, rules
from redthread_core import Case, Fact, FactKind, Scene, Span, reader

#: Longer than this is not a sentence, and patterns would crawl over it.
LONGEST_SENTENCE = 1500


@cache
def _rules_by_cue() -> dict[str, list[int]]:
    """A cue is a word, or a word list such as <kin>."""
    by_cue: dict[str, list[int]] = {word: [] for word in descriptions.cues()}
    for index, rule in enumerate(rules()):
        for cue in rule["cues"].split():
            for word in lexicon.words(cue[1:-1]) if cue[0] == "<" else [cue]:
                by_cue.setdefault(word, []).append(index)
    del by_cue["one"]  # nearly always a pronoun
    return by_cue


def _cases() -> list[Case]:
    examples = (example for rule in rules() for example in rule["examples"])
    return [*lexicon.cases("continuity.attributes")(), *map(lexicon.case, examples)]


@reader(languages=lexicon.ENGLISH, cases=_cases)
def attributes(scene: Scene) -> Iterator[Fact]:
    talk, text = discourse(scene), scene.text
    cues = text.derive(figures).union(text.vocabulary.intersection(_rules_by_cue()))
    for sentence, words in sentences_with(text, cues).items():
        read = set()
        for fact in _facts(talk, sentence, words) if len(sentence.text) <= LONGEST_SENTENCE else ():
            key = fact.subject, fact.predicate, fact.object * (fact.kind is FactKind.EVENT)
            if key not in read:
                read.add(key)
                yield fact


def _facts(talk: Discourse, sentence: Span, cues: list[str]) -> Iterator[Fact]:
    by_cue = _rules_by_cue()
    if not descriptions.cues().isdisjoint(cues):
        yield from descriptions.descriptions(talk, sentence)
    tried = {index: word for word in cues[::-1] for index in by_cue.get(word, by_cue["two"])}
    for index, cue in sorted(tried.items()):
        yield from read_by(rules()[index], cue, sentence, talk)
