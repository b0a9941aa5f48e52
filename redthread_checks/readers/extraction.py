"""One call gives a scene's record and its facts. Code finds each quote, or drops the claim."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from redthread_checks import lexicon, work
from redthread_checks.probes.judging import (
    NUMBER,
    TEXT,
    YES_OR_NO,
    answer_to,
    numbered,
    one_line,
    rows,
    wording,
)
from redthread_checks.readers.claimed_facts import SOURCES, fact_from, full_name
from redthread_checks.readers.placing import gap, located
from redthread_core import (
    Claim,
    Fact,
    FactKind,
    Need,
    Record,
    Request,
    Scene,
    Skip,
    object_schema,
    reader,
    words_in,
)

#: Each rule that a scene is held to, by the sort of claim that its breach is.
Rules = Sequence[tuple[Any, str]]


@reader(needs=[Need.MODEL], cases=lexicon.cases("records.control"), version="2")
def extraction(scene: Scene) -> Iterator[Fact | Record]:
    if not scene.text.words:
        raise Skip("the scene is empty")
    jobs, rules = (work.work(scene), _rules(scene)) if scene.planned else ([], [])
    facts = min(4 + scene.text.word_count // 150, 24)
    parts = [
        wording("record", passage=scene.text.raw, people=_people(scene), facts=facts),
        wording("record_work", items=numbered(jobs)) if jobs else "",
        wording("record_rules", items=numbered([wording(s, line=r) for s, r in rules]))
        if rules
        else "",
    ]
    request = Request(
        "read",
        "\n".join(filter(None, parts)),
        700 + 80 * facts + 60 * len(jobs),
        system=wording("recording"),
        schema=_schema(facts, len(jobs), len(rules)),
    )
    answer = answer_to(scene.model, request)
    yield from dict.fromkeys(filter(None, (fact_from(row, scene) for row in answer["facts"])))
    for row in answer["learnt"]:
        if (found := located(scene.text, row["quote"])) and words_in(row["what"]):
            who, what = full_name(scene, row["who"]), one_line(row["what"])
            yield Fact(who, "knows", what, FactKind.KNOWLEDGE, found.text, found.start)
    people = {character.name for character in scene.cast}
    present = dict.fromkeys(full_name(scene, name) for name in answer["present"])
    yield Record(
        (*_setting(scene, answer), *_work(scene, answer, jobs), *_noted(scene, answer, rules)),
        one_line(answer["summary"]),
        one_line(answer["line"]),
        tuple(name for name in present if name in people),
    )


def _rules(scene: Scene) -> Rules:
    secrets = work.kept_secret(scene.plan, scene.number)
    return [
        *(("forbidden", rule) for rule in work.forbidden(scene)),
        *(("secret", thread.secret) for thread in secrets),
        *(("departure", line) for line in (*work.given(scene), *work.the_dead(scene))),
    ]


def _people(scene: Scene) -> str:
    """Those whom the text names, and its narrator."""
    narrator = scene.spec.viewpoint if scene.planned else ""
    first_person = scene.voice and scene.voice.person == "first"
    return ", ".join(
        f'{c.name} (who says "I")' if c.name == narrator and first_person else c.name
        for c in scene.cast
        if c.name == narrator or any(name in scene.text.raw for name in (c.name, *c.aliases))
    )


def _schema(facts: int, jobs: int, rules: int) -> dict[str, Any]:
    fact = rows(
        facts,
        quote=TEXT,
        subject=TEXT,
        attribute=TEXT,
        value=TEXT,
        source={"type": "string", "enum": list(SOURCES)},
        lasting=YES_OR_NO,
        changed=YES_OR_NO,
    )
    return object_schema(
        summary=TEXT,
        line=TEXT,
        present={"type": "array", "items": TEXT, "maxItems": 20},
        place=TEXT,
        time=TEXT,
        facts=fact,
        learnt=rows(4, quote=TEXT, who=TEXT, what=TEXT),
        loose_ends=rows(2, quote=TEXT, what=TEXT),
        **({"work": rows(jobs, number=NUMBER, happens=YES_OR_NO, quote=TEXT)} if jobs else {}),
        **({"breaches": rows(min(rules, 4), number=NUMBER, quote=TEXT)} if rules else {}),
    )


def _setting(scene: Scene, answer: Mapping[str, Any]) -> Iterator[Claim]:
    if found := scene.text.locate(answer["place"]):
        yield Claim("place", one_line(found.text), found.text, found.start)
    if found := scene.text.locate(answer["time"]):
        yield Claim("time", one_line(found.text), found.text, found.start)


def _work(scene: Scene, answer: Mapping[str, Any], jobs: Sequence[str]) -> Iterator[Claim]:
    answered = {row["number"]: row for row in answer["work"]} if jobs else {}
    for number, job in enumerate(jobs, 1):
        if row := answered.get(number):
            found = located(scene.text, row["quote"])
            if row["happens"] == "no":
                yield gap(scene.text, job, found, scene.last)
            elif found:
                yield Claim("done", job, found.text, found.start)


def _noted(scene: Scene, answer: Mapping[str, Any], rules: Rules) -> Iterator[Claim]:
    for row in answer["loose_ends"]:
        if (found := located(scene.text, row["quote"])) and words_in(row["what"]):
            yield Claim("loose end", one_line(row["what"]), found.text, found.start)
    for row in answer["breaches"] if rules else ():
        if (found := located(scene.text, row["quote"])) and 0 < row["number"] <= len(rules):
            sort, rule = rules[row["number"] - 1]
            yield Claim(sort, rule, found.text, found.start)
