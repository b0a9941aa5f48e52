"""A stored run must open, whole, for ever. Never edit or regenerate a fixture."""

import json
import shutil
from pathlib import Path

import pytest

from redthread.memory.so_far import record_of
from redthread.store.run import Run
from redthread.store.settings import FORMAT

FIXTURES = Path(__file__).parent / "fixtures"


def assert_holds(found, expected):
    """A later release may add keys, and may change nothing else."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    elif isinstance(expected, list):
        for one, other in zip(found, expected, strict=True):
            assert_holds(one, other)
    else:
        assert found == expected


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("format-1", {"commit", "revision", "waiver", "pin", "retract", "alias", "undo"}),
        ("format-1-records", {"commit", "revision", "begin", "end"}),
    ],
)
def test_it_opens_with_everything_that_it_had(cli, tmp_path, name, entries):
    stored = shutil.copytree(FIXTURES / name, tmp_path / "run")
    expected = json.loads((FIXTURES / f"{name}.json").read_text("utf-8"))
    for command in ("verify", "status", "ledger", "outline"):
        assert_holds(cli(command, stored, "--json").json, expected[command])
    assert {entry.type for entry in Run(stored).journal.entries} == entries
    cli("manuscript", stored, "--out", stored / "book.md")
    assert (stored / "book.md").read_text("utf-8") == expected["manuscript"]


@pytest.mark.parametrize(
    ("name", "last_act"), [("format-1", "fact alias"), ("format-1-records", "rename")]
)
def test_it_can_be_undone_and_finished(cli, tmp_path, server, name, last_act):
    stored = shutil.copytree(FIXTURES / name, tmp_path / "run")
    assert f"Undid: {last_act}" in cli("undo", stored).out
    cli("write", stored, "--model", "openai:novelist")
    cli("verify", stored)
    assert Run(stored).book.gap() is None


def test_its_records_and_promises_are_still_read():
    book = Run(FIXTURES / "format-1-records").book
    assert record_of(book.commit_at(1)).summary.startswith("It opens:")
    assert {"secret", "ending"} <= {promise.kind for promise in book.plan.story.promises}


def test_every_format_has_a_fixture():
    stored = {Run(path.parent).settings.format for path in FIXTURES.glob("*/settings.toml")}
    assert stored == set(range(1, FORMAT + 1))
