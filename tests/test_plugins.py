"""Strangers' packages, well and badly behaved, loaded through real entry points."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from redthread.store.run import Run
from redthread.testkit import assert_verified, provider_problems
from redthread_core import Connection, Provider, Reply
from tests.support import HONEST, edit
from tests.test_manual import blocks
from trials import scripted

ROOT = Path(__file__).parent.parent


@pytest.fixture
def zebra_drafts(server):
    def script(request):
        drafting = "novelist" in request.system and not request.history
        return "A zebra came in. " * drafting + scripted.answer(request)

    server.script = script


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import no_such_module", "failed to import"),
        ("require_api(99)", "needs plugin API 99"),
        ("@hookimpl(wrapper=True)\ndef redthread_readers():\n    return (yield)", "hook wrapper"),
        ("@hookimpl\ndef redthread_cheks():\n    return []", "unknown hook"),
        ("def redthread_readers():\n    return []", "lacks the @hookimpl"),
        ("@hookimpl\ndef redthread_readers():\n    return [print]", "not a Reader"),
        (HONEST.replace("zebras", "debris"), "also declares the check 'debris'"),
        (
            HONEST.replace("ZEBRA", "Kind('loop', Severity.MINOR, Scope.SCENE, '')"),
            "the kind 'loop'",
        ),
        (HONEST.replace("ZEBRA", "Kind('z', Severity.MAJOR, Scope.PLAN, '')"), "no rung handles z"),
        (HONEST.replace("ZEBRA", "Kind('z', Severity.BLOCKER, Scope.SCENE, '')"), "by_eye"),
    ],
)
def test_refused_at_load_before_any_call(cli, example, server, install, source, said):
    install(source)
    error = cli("write", example, expect=2).err
    assert "plugin stranger" in error and said in error
    assert server.received == []


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (HONEST.replace('"A zebra."', "1 / 0"), "ZeroDivisionError"),
        (HONEST.replace('"A zebra."', "exit(0)"), "SystemExit"),
        (HONEST.replace('Finding("zebra"', 'Finding("okapi"'), "undeclared kind 'okapi'"),
        (HONEST.replace(", span,", ", Span(0, 5, 'okapi'),"), "not in the text"),
        (HONEST.replace(", span,", ", None,"), "no place in the text"),
        (HONEST.replace("yield", "scene.text = Text(''); yield"), "FrozenInstanceError"),
        (HONEST + "@rung(Scope.SENTENCE, 0)\ndef greedy(r):\n    return Edit(0, 900)", "its reach"),
        (HONEST + "@rung(Scope.SENTENCE, 0)\ndef broken(r):\n    return [][0]", "IndexError"),
    ],
)
def test_a_plugin_that_misbehaves_holds_the_scene(
    cli, example, zebra_drafts, install, source, said
):
    install(source)
    shown = cli("write", example, expect=1).out
    assert "failed: plugin stranger" in shown and said in shown
    assert Run(example).book.commits == {}


def test_a_check_with_no_rung_of_its_own_is_repaired_in_a_run(cli, example, zebra_drafts, install):
    install(HONEST)
    assert "on zebra: kept" in cli("write", example, "--until", 1).err
    assert "zebra" not in (example / "scenes" / "0001-wrack.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (HONEST.replace('Finding("zebra"', 'Finding("ze" + "bra"'), "unverifiable"),
        (HONEST.replace("yield Finding", "yield globals()['Finding']"), "unverifiable"),
        (HONEST + "\ndef unused():\n    return Finding('okapi', None, '')", "emits okapi"),
        (
            HONEST.replace("ZEBRA,", "ZEBRA, Kind('z', Severity.MINOR, Scope.SCENE, ''),"),
            "nothing emits",
        ),
        (HONEST.replace('find("zebra")', 'find("okapi")'), "found nothing"),
        (HONEST.replace('find("zebra")', 'find("zebra|rained")'), "expected nothing"),
        (HONEST.replace("cases=CASES", "cases=CASES[:1]"), "no clean case"),
        (HONEST.replace(", cases=CASES", ""), "unvalidated"),
    ],
)
def test_verify_finds_what_a_plugin_only_claims(cli, install, source, said):
    install(source)
    assert said in cli("plugins", "verify", "stranger", expect=1).out
    with pytest.raises(AssertionError, match=said):
        assert_verified("stranger")


def test_a_plugin_without_cases_runs_and_is_labelled(cli, install, tmp_path):
    install(HONEST.replace(", cases=CASES", ""))
    (tmp_path / "book.txt").write_text("A zebra came in.")
    assert "unvalidated" in cli("plugins", "list").out
    assert "unvalidated" in cli("check", tmp_path / "book.txt", expect=1).err


def test_the_built_ins_get_the_same_proof(cli):
    assert cli("plugins", "verify", "redthread-fiction", "--json").json["verified"]
    listing = cli("plugins", "list", "--json").json
    assert all(kind["rungs"] for kind in listing["kinds"] if kind["severity"] != "minor")


def test_the_manuals_example_verifies(cli, install):
    install(manuals_sample(0), preamble="")
    assert "repaired by drop_filler" in cli("plugins", "verify", "stranger").out


def test_a_changed_or_missing_plugin_needs_leave(cli, example, server, install):
    install(HONEST)
    cli("write", example, "--until", 1)
    module = install(HONEST + "# changed\n")
    assert "stranger has other code" in cli("write", example, expect=2).err
    cli("write", example, "--until", 2, "--accept-plugins")
    shutil.rmtree(module.parent)
    assert "stranger is missing" in cli("write", example, expect=2).err
    assert Run(example).journal.live("plugins")[-1].data["accepted"] == ["stranger has other code"]


def test_a_run_chooses_its_plugins(cli, example, server, install):
    install("import no_such_module")
    edit(example / "settings.toml", "format = 1", "format = 1\nplugins = []")
    cli("write", example, "--until", 1)
    edit(example / "settings.toml", "[]", '["absent"]')
    assert "absent, which is not installed" in cli("write", example, expect=2).err


def test_the_conformance_kit_passes_ours_and_fails_a_careless_provider(registry, server):
    class Careless(scripted.ScriptedModel):
        def complete(self, request, watch=None):
            return Reply("Gulls.")

    server.script = lambda request: scripted.answer(request) if request.schema else "Gulls cried."
    assert provider_problems(registry.providers["openai"], Connection("novelist")) == []
    problems = provider_problems(Provider("scripted", lambda _: Careless()), Connection("x"))
    assert len(problems) == 4


@pytest.fixture
def pip_installed(tmp_path):
    """Install with pip into a folder of its own, and run commands that can see it."""
    site = tmp_path / "site"

    def run(*command, expect=0):
        environment = os.environ | {"PYTHONPATH": str(site)}
        words = [sys.executable, "-m", *map(str, command)]
        done = subprocess.run(words, env=environment, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == expect, done.stdout + done.stderr
        return done.stdout + done.stderr

    def put(folder):
        run(
            "pip",
            "install",
            "--no-deps",
            "--no-build-isolation",
            "--no-index",
            "--target",
            site,
            folder,
        )
        return run

    return put


def test_a_new_plugin_installs_verifies_and_passes_its_own_test(cli, tmp_path, pip_installed):
    cli("plugins", "new", tmp_path / "my-check")
    assert (
        len((tmp_path / "my-check/src/my_check/__init__.py").read_text("utf-8").splitlines()) <= 25
    )
    assert "1 passed" in pip_installed(tmp_path / "my-check")("pytest", "my-check")
    assert "already has" in cli("plugins", "new", tmp_path / "json", expect=2).err


def test_the_example_package_repairs_a_scene(example, server, pip_installed):
    run = pip_installed(ROOT / "trials" / "redthread-anachronisms")
    assert "is verified" in run("redthread", "plugins", "verify", "redthread_anachronisms")
    edit(
        example / "settings.toml",
        "format = 1",
        'format = 1\n[options.redthread-anachronisms]\nyear = "old"',
    )
    assert "year: expected int" in run("redthread", "write", example, expect=2)
    edit(example / "settings.toml", '"old"', "1880")
    server.script = lambda r: (
        "Quill lit a flashlight. " * ("novelist" in r.system and not r.history) + scripted.answer(r)
    )
    assert "backdate on anachronism: kept" in run("redthread", "write", example, "--until", 1)
    assert (
        (example / "scenes" / "0001-wrack.md").read_text("utf-8").startswith("Quill lit a lantern.")
    )


def test_a_draft_from_a_file_goes_through_the_gate_with_no_model(cli, example, install, tmp_path):
    install(HONEST)
    draft = tmp_path / "draft.md"
    draft.write_text("Too short.")
    assert "too_short" in cli("write", example, "--draft", draft, expect=1).out
    draft.write_text("A zebra came in. " + scripted.prose(750, 1, ("Ottilie", "Quill")), "utf-8")
    assert "excise on zebra: kept, at 'zebra'" in cli("write", example, "--draft", draft).err


def manuals_sample(number):
    return blocks(ROOT / "docs" / "plugins.md", "python")[number]


@pytest.mark.parametrize(
    ("edit_made", "said"), [("1 / 0", "ZeroDivisionError"), ('Edit(0, 5, "")', "within its reach")]
)
def test_a_rung_that_breaks_is_not_verified(cli, install, edit_made, said):
    install(re.sub(r"return Edit\(.*", f"return {edit_made}", manuals_sample(0)), preamble="")
    assert said in cli("plugins", "verify", "stranger", expect=1).out


def test_the_manuals_provider_conforms(cli, install):
    install(manuals_sample(1), preamble="")
    cli("plugins", "verify", "stranger", "--model", "parrot:grey")
