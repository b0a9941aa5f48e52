"""For a fixed text, adding a plugin never removes a blocking finding."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from redthread_core import (
    Character,
    Check,
    Fact,
    FactKind,
    Finding,
    Kind,
    Need,
    Reader,
    Scene,
    Scope,
    Severity,
    Source,
    Text,
)
from redthread_core.history import History
from redthread_core.plugins import Plugin
from redthread_core.registry import Registry
from redthread_core.runner import Runner

CAST = (Character("Ivo", pronoun="he"),)
BOOK = (
    "The scar on Ivo's left cheek was white. Ivo's eyes were green. It rained.",
    "The tide turned. Ivo died in the night.",
    "It was cold. The scar on Ivo's right cheek itched. Ivo's eyes were brown. Ivo opened up.",
)
CLAIMS = [
    ("scar", "left cheek"),
    ("scar", "right cheek"),
    ("eyes", "green"),
    ("eyes", "brown"),
    ("status", "alive"),
    ("status", "dead"),
]
#: Ways for a check to depend on facts. Most are silenced by one fact more.
RULES = {
    "few_facts": lambda scene: len(scene.facts) < 4,
    "many_facts": lambda scene: len(scene.facts) > 3,
    "even_ledger": lambda scene: len(list(scene.past.ledger)) % 2 == 0,
    "unexplained": lambda scene: not any(fact.explained for fact in scene.facts),
    "still_dead": lambda scene: (
        (f := scene.past.ledger.current("Ivo", "status")) and f.object == "dead"
    ),
    "scar_filed_first": lambda scene: scene.past.ledger.predicates("Ivo")[:1] == ("scar",),
    "crashes": lambda scene: 1 / (len(scene.facts) - 4) < 0,
}

claims = st.fixed_dictionaries(
    {
        "scene": st.integers(1, len(BOOK)),
        "sentence": st.integers(0, 3),
        "claim": st.sampled_from(CLAIMS),
        "kind": st.sampled_from(FactKind),
        "source": st.sampled_from([Source.NARRATOR, Source.SPEAKER, Source.MEMORY]),
        "explained": st.booleans(),
        "certain": st.booleans(),
        "times": st.sampled_from([1, 1, 40]),
        "if_ledger_is_even": st.booleans(),
    }
)
recipes = st.tuples(
    st.lists(claims, max_size=4),
    st.lists(st.tuples(st.sampled_from(sorted(RULES)), st.booleans()), max_size=2),
)


def claim(scene, what, **more):
    usual = {"sentence": 0, "kind": FactKind.DETAIL, "source": Source.NARRATOR, "times": 1}
    flags = {"explained": False, "certain": True, "if_ledger_is_even": False}
    return {"scene": scene, "claim": what, **usual, **flags, **more}


def plugin(name, claims, rules=()):
    def read(scene):
        odd = len(list(scene.past.ledger)) % 2
        for c in claims:
            if c["scene"] == scene.number and not (c["if_ledger_is_even"] and odd):
                span = scene.text.sentences[c["sentence"] % len(scene.text.sentences)]
                manner = {key: c[key] for key in ("source", "certain", "explained")}
                fact = Fact("Ivo", *c["claim"], c["kind"], span.text, span.start, **manner)
                yield from [fact] * c["times"]

    def check(number, rule, declares_facts):
        kind = Kind(f"{name}_{number}", Severity.MAJOR, Scope.SENTENCE, rule)

        def run(scene):
            if RULES[rule](scene):
                yield Finding(kind.id, scene.text.sentences[0], rule)

        needs = frozenset([Need.FACTS] * declares_facts)
        return Check(id=kind.id, kinds=(kind,), run=run, needs=needs)

    checks = tuple(check(number, *rule) for number, rule in enumerate(rules))
    return Plugin(name, checks=checks, readers=(Reader(id=name, run=read),))


def findings(*plugins, language="en"):
    runner, history, found = Runner(Registry(plugins)), History(), []
    for text in map(Text, BOOK):
        verdict = runner.judge(Scene(text, history.view(), CAST, language=language))
        history.append(text, verdict.facts)
        found += verdict.findings
    return found


def blocking(*plugins, **options):
    return {finding for finding in findings(*plugins, **options) if finding.blocks}


def test_the_book_has_something_to_lose(builtin):
    kinds = {finding.kind for finding in blocking(builtin)}
    assert kinds == {"continuity_mark", "continuity_appearance", "continuity_death"}


@settings(max_examples=150)
@given(
    st.lists(recipes, max_size=3), recipes, st.integers(0, 4), st.sampled_from(["en", "en", "fr"])
)
@example([], ([claim(3, CLAIMS[1], explained=True)], []), 1, "en")
@example([], ([claim(2, CLAIMS[4], sentence=1)], []), 1, "en")
@example(
    [([claim(1, ("born", "1901")), claim(3, ("born", "1911"))], [])],
    ([claim(2, ("born", "1911"), explained=True)], []),
    0,
    "en",
)
def test_adding_a_plugin_never_removes_a_blocking_finding(builtin, present, added, place, language):
    plugins = [builtin, *(plugin(f"p{number}", *recipe) for number, recipe in enumerate(present))]
    more = [*plugins[:place], plugin("added", *added), *plugins[place:]]
    assert blocking(*plugins, language=language) <= blocking(*more, language=language)


@pytest.mark.parametrize("second_reader", ["one", "two"])
def test_strangers_facts_still_bring_findings(builtin, second_reader):
    said = {"one": [claim(1, ("born", "1901"))], "two": []}
    said[second_reader].append(claim(3, ("born", "1911")))
    found = blocking(builtin, *(plugin(name, claims) for name, claims in said.items()))
    assert sum("born" in finding.message for finding in found) == 1


def test_a_finding_that_needs_three_other_plugins_facts_only_advises(builtin):
    readers = [plugin(f"p{n}", [claim(1, ("mood", f"sad {n}"))]) for n in range(3)]
    kind = Kind("moody", Severity.MAJOR, Scope.SENTENCE, "")

    def run(scene):
        if sum(fact.predicate == "mood" for fact in scene.facts) == 3:
            yield Finding("moody", scene.text.sentences[0], "")

    judge = Plugin("judge", checks=(Check(id="moody", kinds=(kind,), run=run),))
    found = findings(builtin, judge, *readers)
    assert [finding.severity for finding in found if finding.kind == "moody"] == ["minor"]
