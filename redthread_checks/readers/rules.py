"""The rules in data/reading.toml, and the facts that they read in a sentence."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from redthread_checks import lexicon
from redthread_checks.readers.discourse import Discourse
from redthread_checks.readers.numbers import value
from redthread_checks.readers.vouching import explains, folded, source_at
from redthread_core import Fact, FactKind, Source, Span

Rule = Mapping[str, Any]


def rules() -> list[Rule]:
    listed: list[Rule] = lexicon.table("reading")["rule"]
    return listed


@cache
def _cued(pattern: str) -> lexicon.Cued:
    return lexicon.Cued(pattern, lexicon.table("reading")["terms"])


def compiled(pattern: str) -> re.Pattern[str]:
    return _cued(pattern).whole


def read_by(rule: Rule, cue: str, sentence: Span, talk: Discourse) -> Iterator[Fact]:
    words = folded(talk.text, sentence).replace("*", " ").replace("_", " ")
    for pattern in map(_cued, rule["patterns"]):
        if pattern.may_match(words):
            for found in pattern.whole.finditer(talk.plain(sentence)):
                if fact := _fact(rule, cue, found, sentence, talk):
                    yield fact


def _fact(
    rule: Rule, cue: str, found: re.Match[str], sentence: Span, talk: Discourse
) -> Fact | None:
    def words_of(group: str) -> str:
        view = talk.text.raw if group == "name" else talk.text.folded
        said = view[sentence.start + found.start(group) : sentence.start + found.end(group)]
        return str(value(said)) if group == "count" else said

    parts = {group: words_of(group) if said else "" for group, said in found.groupdict().items()}
    never = rule.get("never", {}) | {"thing": "function"}
    if any(parts.get(group) in lexicon.words(listed) for group, listed in never.items()):
        return None
    lead = found.string[: found.start("who")] if parts.get("who") else ""
    if rule.get("leading") and lexicon.pattern("vouching.not_subject").search(lead):
        return None
    people = {
        group: talk.referent(sentence.start + found.start(group))
        for group in ("who", "other")
        if parts.get(group)
    }
    subject = rule.get("subject", "{who}")
    guess = "who" not in people and "unowned" not in rule
    who = talk.topic(sentence.start) if guess else people.get("who")
    source = source_at(talk.text, sentence.start + max(found.start(), found.end() - 1))
    if who is None and "unowned" in rule:
        subject = rule["unowned"]
    elif None in people.values() or (who is None and "{who}" in subject):
        return None
    if source is None or (who and (other := people.get("other")) and who.name == other.name):
        return None
    named = {group: person.name for group, person in people.items() if person}
    values = _Blank({group: lexicon.same(said) for group, said in parts.items()} | named)
    values |= {"cue": lexicon.same(cue), "who": who.name if who else ""}
    speaker = talk.speaker(sentence.start) if source is Source.SPEAKER else None
    return Fact(
        subject.format_map(values),
        rule["predicate"].format_map(values),
        " ".join(rule.get("object", "{value}{count}").format_map(values).split()),
        FactKind(rule.get("kind", "detail")),
        sentence.text,
        sentence.start,
        source,
        speaker.name if speaker else "",
        certain=bool(who and who.certain and rule.get("certain", True))
        and all(p and p.certain for p in people.values()),
        explained="changed" in rule
        and explains(talk.text, sentence.start, rule["changed"], who is not None),
    )


class _Blank(dict[str, str]):
    """Not every pattern of a rule has every group."""

    def __missing__(self, key: str) -> str:
        return ""
