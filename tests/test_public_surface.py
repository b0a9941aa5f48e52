"""Nothing that a release offered may go. Add lines to the fixture; never change or remove one."""

from pathlib import Path

import pytest

import redthread_core
from tests import public_surface

RELEASED = (Path(__file__).parent / "fixtures" / "public-surface.txt").read_text("utf-8")


def missing(offered, *beginnings):
    released = {line for line in RELEASED.splitlines() if line.startswith(beginnings)}
    assert released
    return sorted(released - set(offered))


def python_missing():
    return missing(public_surface.python_lines(), "redthread_core.", "redthread.", "hook ")


def test_the_python_names_and_signatures_stay():
    assert python_missing() == []


def test_the_commands_and_options_stay():
    assert missing(public_surface.command_lines(), "redthread ") == []


def test_the_kind_ids_and_schemes_stay(registry):
    assert missing(public_surface.id_lines(registry), "kind ", "scheme ") == []


def test_the_json_fields_stay(cli, server, builtin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert missing(public_surface.json_lines(cli, builtin), "json ") == []


@pytest.mark.parametrize(
    ("replacement", "broken"),
    [
        (lambda text: 0, True),
        (lambda raw, language: 0, True),
        (lambda language="en", raw="": 0, True),
        (lambda raw, language="en": 0, False),
    ],
)
def test_a_changed_signature_is_noticed_and_an_addition_is_not(monkeypatch, replacement, broken):
    monkeypatch.setattr(redthread_core, "count_words", replacement)
    assert bool(python_missing()) == broken
