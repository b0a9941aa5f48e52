"""One Markdown novel, converted by pandoc and by LibreOffice, must read the same in every form.

python -m trials.conversions NOVEL.md
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from redthread.manuscript.inline import runs_of
from redthread.manuscript.reading import read_manuscript
from redthread_core import words_in

FORMATS = ("docx", "odt", "epub", "rtf")


def converted(novel: Path, folder: Path) -> Iterator[Path]:
    """By pandoc, and then by LibreOffice from each of pandoc's two word-processor files."""
    for suffix in FORMATS:
        target = folder / f"pandoc.{suffix}"
        command = ["pandoc", "--quiet", "--standalone", novel.name, "--output", str(target)]
        subprocess.run(command, cwd=novel.parent, check=True)
        yield target
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    for source in ("docx", "odt"):
        into = folder / f"libreoffice-from-{source}"
        for suffix in FORMATS:
            options = ["--convert-to", suffix, "--outdir", into, folder / f"pandoc.{source}"]
            subprocess.run([*office, *map(str, options)], check=True, capture_output=True)
            yield into / f"pandoc.{suffix}"


def reading_of(path: Path) -> dict[str, list[str]]:
    sections = read_manuscript([path]).sections
    runs = [
        run for s in sections for block in s.blocks for run in (*runs_of(block.text), (" ", False))
    ]
    return {
        "words": words_in("".join(text for text, _ in runs)),
        "italics": words_in(" ".join(text for text, italic in runs if italic)),
        "chapters": [
            " ".join(words_in(f"{s.part} {s.chapter}")) for s in sections if s.opens_chapter
        ],
        "scenes": [" ".join(section.text.words[:3]) for section in sections],
    }


def _compared(found: list[str], wanted: list[str]) -> str:
    if found == wanted:
        return "same"
    pairs = enumerate(zip(found, wanted, strict=False))
    at = next((n for n, (one, other) in pairs if one != other), min(len(found), len(wanted)))
    return f"{len(found):,}: {found[at : at + 3]} for {wanted[at : at + 3]}"


def main(novel: Path) -> int:
    wanted, differing = reading_of(novel), 0
    print(", ".join(f"{len(values):,} {name}" for name, values in wanted.items()))
    with tempfile.TemporaryDirectory() as folder:
        for path in converted(novel, Path(folder)):
            found = reading_of(path)
            differing += any(found[name] != wanted[name] for name in ("words", "chapters"))
            results = (f"{name} {_compared(found[name], wanted[name])}" for name in wanted)
            print(f"{path.relative_to(folder)}: {'; '.join(results)}")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
