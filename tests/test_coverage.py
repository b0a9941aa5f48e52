"""Every blocking kind that the checks' source can emit has a rung that reaches it."""

import pytest

from redthread.testkit.coverage import coverage_problems
from redthread.testkit.emissions import emissions
from redthread_core import Severity


def test_every_blocking_kind_has_a_reachable_rung(builtin):
    assert list(coverage_problems(builtin, builtin.rungs)) == []


@pytest.mark.parametrize(
    ("removed", "stranded"),
    [
        ({"deseam", "reseam"}, "seam_echo"),
        ({"restate"}, "state_repeat"),
        ({"rewrite"}, "empty_scene"),
    ],
)
def test_it_fails_when_a_rung_is_removed(builtin, removed, stranded):
    rungs = [rung for rung in builtin.rungs if rung.id not in removed]
    assert any(stranded in problem for problem in coverage_problems(builtin, rungs))


@pytest.mark.parametrize(
    ("source", "kinds"),
    [
        ('Finding("a", span, "")', ["a"]),
        ('core.Finding(kind="a" if x else "b", span=None, message="")', ["a", "b"]),
        ('from redthread_core import Finding as F\nK = Kind("a")\nF(K.id)', ["a"]),
        ('NAME = "a"\nFinding(NAME)', ["a"]),
        ('NAME = "a"\ndef f(NAME): Finding(NAME)', [None]),
        ('Finding(f"a_{x}")', [None]),
        ("make = Finding", [None]),
        ('partial(Finding, "a")', [None]),
        ('evolve(Finding("a"), kind=x)', [None, "a"]),
    ],
)
def test_kinds_are_read_from_source(tmp_path, source, kinds):
    (tmp_path / "plugin.py").write_text(source)
    assert [emission.kind for emission in emissions([tmp_path / "plugin.py"])] == kinds


def test_every_kind_explains_itself_and_has_cases(registry):
    for check in registry.checks:
        assert any(not case.kind for case in check.cases), check.id
        for kind in check.kinds:
            assert kind.what and kind.why and kind.false_alarm, kind.id
            assert kind.by_eye or kind.severity is not Severity.BLOCKER, kind.id
            assert any(case.kind == kind.id for case in check.cases), kind.id
