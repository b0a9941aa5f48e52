"""The reader that needs no model. Its rules are in data/reading.toml."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import compress, count
from typing import Any

from redthread_checks import lexicon
from redthread_checks.readers.discourse import NUMBER, Discourse, discourse, word_classes
from redthread_checks.readers.numbers import value
from redthread_core import Fact, FactKind, Scene, Source, Span, reader

Rule = Mapping[str, Any]
#: Longer than this is not a sentence, and patterns would crawl over it.
LONGEST_SENTENCE = 1500


@cache
def _rules() -> list[Rule]:
    rules: list[Rule] = lexicon.table("reading")["rule"]
    return rules


@cache
def _rules_by_cue() -> dict[str, list[int]]:
    """Cues are words, the symbols of classes, or the name of one word list."""
    by_cue: dict[str, list[int]] = {}
    for index, rule in enumerate(_rules()):
        listed = rule["cues"] in lexicon.table("words")
        cues = set(lexicon.words(rule["cues"]) if listed else rule["cues"].split())
        for word in cues.union(word for word, symbol in word_classes().items() if symbol in cues):
            by_cue.setdefault(word, []).append(index)
    del by_cue["one"]  # nearly always a pronoun
    return by_cue


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    macros = lexicon.table("reading")["macros"]
    while (expanded := re.sub(r"<([A-Z]+)>", lambda name: macros[name[1]], pattern)) != pattern:
        pattern = expanded
    return re.compile(pattern)


def canonical(word: str) -> str:
    same: dict[str, str] = lexicon.table("reading")["same"]
    return same.get(word, word)


@reader(languages=lexicon.ENGLISH, cases=lexicon.cases("continuity.attributes"))
def attributes(scene: Scene) -> Iterator[Fact]:
    talk, by_cue = discourse(scene), _rules_by_cue()
    present = {word for word in scene.text.vocabulary if word in by_cue or word[0].isdigit()}
    cued: dict[Span, dict[int, str]] = {}
    for at in compress(count(), map(present.__contains__, scene.text.words)):
        word = scene.text.words[at]
        rules = cued.setdefault(scene.text.sentence_at(scene.text.word_starts[at]), {})
        for index in by_cue.get(word) or by_cue[NUMBER]:
            rules.setdefault(index, word)
    for sentence, rules in cued.items():
        if len(sentence.text) > LONGEST_SENTENCE:
            continue
        read = set()
        for index, cue in sorted(rules.items()):
            for fact in _apply(_rules()[index], cue, sentence, talk):
                key = (
                    fact.subject,
                    fact.predicate,
                    fact.object if fact.kind is FactKind.EVENT else "",
                )
                if key not in read:
                    read.add(key)
                    yield fact


def _apply(rule: Rule, cue: str, sentence: Span, talk: Discourse) -> Iterator[Fact]:
    text = talk.text
    if rule.get("runs_on") and text.folded.startswith(" it ", sentence.end):
        sentence = text.span(sentence.start, text.sentence_at(sentence.end + 1).end)
    masked = talk.masked(sentence)
    if "needs" in rule and not any(map(masked.__contains__, rule["needs"].split())):
        return
    for pattern in rule["patterns"]:
        for found in compiled(pattern).finditer(masked):
            if fact := _fact(rule, cue, found, sentence, talk):
                yield fact


def _fact(
    rule: Rule, cue: str, found: re.Match[str], sentence: Span, talk: Discourse
) -> Fact | None:
    def words_of(group: str) -> str:
        start, end = (sentence.start + offset for offset in found.span(group))
        if group == "name":
            return talk.text.raw[start:end]
        said = talk.text.folded[start:end]
        is_number = found[group][0] == found[group][-1] == NUMBER
        return str(value(said)) if group == "nth" or is_number else said

    parts = {group: words_of(group) if said else "" for group, said in found.groupdict().items()}
    for group, listed in rule.get("only", {}).items():
        if parts.get(group) and parts[group] not in lexicon.words(listed):
            return None
    if any(
        parts.get(group) in lexicon.words(listed) for group, listed in rule.get("never", {}).items()
    ):
        return None
    if parts.get("thing") in lexicon.words("function"):
        return None
    people = {
        group: talk.referent(sentence.start + found.start(group))
        for group in ("who", "other")
        if parts.get(group)
    }
    who = people.get("who", talk.topic(sentence.start))
    if "who" not in people and re.search(r"\bwho(?:se)?\b", found.string[: found.start()]):
        return None
    source = talk.source(
        sentence.start + max(found.start(), found.end() - 1 if rule.get("whole") else 0)
    )
    if (
        source is None
        or None in people.values()
        or (who is None and "{who}" in rule.get("subject", "{who}"))
    ):
        return None
    named = {group: person.name for group, person in people.items() if person}
    values = _Blank({group: canonical(said) for group, said in parts.items()} | named)
    values |= {"cue": canonical(cue), "who": who.name if who else ""}
    speaker = talk.topic(sentence.start) if source is Source.SPEAKER else None
    return Fact(
        rule.get("subject", "{who}").format_map(values),
        rule["predicate"].format_map(values),
        " ".join(rule.get("object", "{value}").format_map(values).split()),
        FactKind(rule.get("kind", "detail")),
        sentence.text,
        sentence.start,
        source,
        speaker.name if speaker else "",
        certain=bool(who and who.certain) and all(p and p.certain for p in people.values()),
        explained="changed" in rule and talk.explains(sentence.start, rule["changed"]),
    )


class _Blank(dict[str, str]):
    """Not every pattern of a rule has every group."""

    def __missing__(self, key: str) -> str:
        return ""
