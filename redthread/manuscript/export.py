"""A run's committed prose as a book."""

from __future__ import annotations

from pathlib import Path

from redthread_core import InputError
from redthread_core.book import Book
from redthread_core.storage import write_atomically


def export(book: Book, target: Path) -> None:
    if target.suffix.lower() != ".md":
        raise InputError(
            f"cannot export to {target.suffix or 'a file without an extension'}; use .md."
        )
    parts, chapter = [f"# {book.plan.story.title or 'Untitled'}"], 0
    for number, spec in enumerate(book.plan.scenes, 1):
        parts.append(f"## Chapter {spec.chapter}" if spec.chapter != chapter else "* * *")
        chapter, commit = spec.chapter, book.commit_at(number)
        parts.append(book.text(commit).raw if commit else f"[Scene {number} is not written yet.]")
    write_atomically(target, "\n\n".join(parts) + "\n")
