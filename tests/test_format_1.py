"""A run stored in format 1 must open, whole, for ever. Never edit or regenerate the fixture."""

import json
import shutil
from pathlib import Path

import pytest

from redthread.store.run import Run

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FIXTURES / "format-1", tmp_path / "run")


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


def test_it_opens_with_everything_that_it_had(cli, stored):
    expected = json.loads((FIXTURES / "format-1.json").read_text("utf-8"))
    for command in ("verify", "status", "ledger", "outline"):
        assert_holds(cli(command, stored, "--json").json, expected[command])
    kinds = {entry.type for entry in Run(stored).journal.entries}
    assert kinds == {"commit", "revision", "waiver", "pin", "retract", "alias", "undo"}
    cli("manuscript", stored, "--out", stored / "book.md")
    assert (stored / "book.md").read_text("utf-8") == expected["manuscript"]


def test_it_can_be_undone_and_finished(cli, stored, server):
    assert "Undid: fact alias" in cli("undo", stored).out
    cli("write", stored, "--model", "openai:novelist")
    cli("verify", stored)
    assert Run(stored).book.gap() is None
