"""The manual's command lines, run in order against a scripted server."""

import re
import shlex
from pathlib import Path

import pytest

from redthread.cli import COMMANDS
from trials import scripted

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


@pytest.mark.parametrize("name", ["writing", "steering", "checking", "consistency", "studies"])
def test_every_example_runs(cli, server, tmp_path, monkeypatch, name):
    page = ROOT / "docs" / f"{name}.md"
    monkeypatch.chdir(tmp_path)
    for file, text in zip(("outline.md", "cast.md"), blocks(page, "markdown"), strict=False):
        Path(file).write_text(text, "utf-8")
    Path("premise.txt").write_text("A ferryman finds a coat.")
    Path("chapters").mkdir()
    for path in ("novel.md", "chapters/1.md"):
        Path(path).write_text(scripted.prose(600), "utf-8")
    cli("import", "novel.md", "--out", "source")
    cli("manuscript", "source", "--out", "novel.docx")
    lines = (
        "".join(blocks(page, "sh")).replace("\\\n", "").replace("my-model", "novelist").split("\n")
    )
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith("redthread ")]
    assert commands
    for command in commands:
        cli(*command[1 : command.index(">") if ">" in command else None])


def test_every_command_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    names = (name for section in COMMANDS.values() for name in section)
    assert [name for name in names if not re.search(rf"(?:redthread |`){name}\b", manual)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
