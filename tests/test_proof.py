"""A blocking kind counts as verified only once a trial has drawn it and a rung has cleared it."""

import pytest
from attrs import evolve

from redthread.testkit import assert_verified
from redthread.testkit.trial import trials, unproven
from redthread_checks import presence
from redthread_core.registry import Registry
from tests.support import HONEST
from trials import boundaries
from trials.__main__ import main as run_trials
from trials.thresholds import unpinned

CURSED = """
CURSE = Kind("curse", Severity.BLOCKER, Scope.{scope}, "A curse.", by_eye="It is the last scene.")
PLANTED = Case("It rained. Nora slept. The cat came in.", "curse", last=True, reply={reply!r})
@check(CURSE, cases=[PLANTED, Case("It rained.")])
def curses(scene):
    if scene.last and scene.text.words:
        yield Finding("curse", {place}, "No edit lifts it.")
"""
GLOOMY = """
GLOOM = Kind("gloom", Severity.MAJOR, Scope.{scope}, "The sun is never mentioned.")
PLANTED = Case("It rained all day. Nora slept.", "gloom", reply={reply!r})
@check(GLOOM, cases=[PLANTED, Case("The sun came out.")])
def glooms(scene):
    if "sun" not in scene.text.words and scene.text.words:
        yield Finding("gloom", {place}, "It is dark.")
"""


def source(template, scope, reply=""):
    place = "scene.text.span()" if scope == "SCENE" else "scene.text.sentences[0]"
    return template.format(scope=scope, place=place, reply=reply)


def test_every_built_in_blocking_kind_is_proven_and_every_contradiction_is_repaired(registry):
    results = [trial for check in registry.checks for trial in trials(check, registry)]
    assert unproven(registry.kinds.values(), results) == []
    repaired = {trial.case.kind for trial in results if "repaired by" in trial.detail}
    assert {f"continuity_{k}" for k in ("mark", "object", "holder", "knowledge")} <= repaired


def test_a_case_that_draws_only_a_minor_finding_proves_nothing(registry):
    check = next(check for check in registry.checks if check.id == "marks")
    doubtful = evolve(check, cases=[case for case in check.cases if not case.reply])
    assert unproven(check.kinds, trials(doubtful, registry)) == ["continuity_mark"]


@pytest.mark.parametrize(
    "plugin",
    [
        source(CURSED, "SENTENCE"),
        source(CURSED, "PASSAGE"),
        source(CURSED, "SENTENCE", "The rain stopped."),
        source(CURSED, "SCENE", "The rain stopped. Nora woke. The cat went out."),
        source(GLOOMY, "SCENE", "It snowed all day. Nora woke."),
    ],
)
def test_a_kind_that_is_shown_not_to_clear_fails(cli, install, plugin):
    install(plugin)
    assert "is NOT verified" in cli("plugins", "verify", "stranger", expect=1).out


@pytest.mark.parametrize(
    ("plugin", "kind"),
    [
        (source(GLOOMY, "SCENE"), "gloom"),
        (source(GLOOMY, "SENTENCE"), "gloom"),
        (source(CURSED, "SCENE"), "curse"),
        (HONEST.replace('"A zebra.")', '"A zebra.", certain=False)'), "zebra"),
        (HONEST.replace("CASES", '[Case("A zebra came.", "zebra"), Case("It rained.")]'), "zebra"),
    ],
)
def test_a_kind_that_is_only_unproven_passes_and_is_named(cli, install, plugin, kind):
    install(plugin)
    shown = cli("plugins", "verify", "stranger").out
    assert f"Unproven: {kind}" in shown and "is verified" not in shown
    assert cli("plugins", "verify", "stranger", "--json").json["unproven"] == [kind]
    assert_verified("stranger")
    with pytest.raises(AssertionError, match="unproven"):
        assert_verified("stranger", proven=True)


@pytest.mark.parametrize(
    "plugin",
    [
        source(GLOOMY, "SCENE", "The sun shone all day. Nora slept."),
        source(GLOOMY, "SENTENCE", "The sun shone all day."),
    ],
)
def test_the_mended_text_proves_a_kind_whose_rung_needs_a_model(install, plugin):
    install(plugin)
    assert_verified("stranger", proven=True)


def test_an_unpinned_threshold_fails_the_trials(builtin, monkeypatch, capsys):
    monkeypatch.setattr(presence, "UNWATCHED", 12, raising=False)
    monkeypatch.setattr("trials.thresholds._modules", lambda registry: [presence])
    assert list(unpinned(Registry([builtin]))) == ["redthread_checks.presence.UNWATCHED = 12"]
    with pytest.raises(SystemExit) as exited:
        run_trials([])
    assert exited.value.code and "UNWATCHED" in capsys.readouterr().out


def test_a_moved_threshold_fails_its_boundary(runner, monkeypatch):
    monkeypatch.setattr(presence, "QUIET_UNDER", 0.01)
    assert [failure.partition(":")[0] for failure in boundaries.failures(runner)] == [
        "speech as 1.5% of a scene"
    ]
