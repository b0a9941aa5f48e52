"""The style sheet: the forms that a book has settled on, and its names."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from redthread.checking.opening import review_paths
from redthread.checking.report.saving import require_apart
from redthread.checking.review import Review
from redthread.manuscript.edition import one_line
from redthread.manuscript.inline import marked
from redthread.manuscript.reading import Hints
from redthread.memory.bible.sorting import HEADINGS, Sort
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.outputs import write_output
from redthread_core import InputError, Usage
from redthread_core.errors import PluginError


@frozen
class StyleSheet:
    title: str
    usages: tuple[Usage, ...]
    review: Review
    #: The file that was written, if one was asked for.
    file: Path | None = None
    #: Where the file that was there is kept, unless it was an untouched style sheet.
    kept: Path | None = None

    def sections(self) -> Iterator[tuple[str, list[str]]]:
        """Each heading with its lines, in the order of the alphabet."""
        for heading in dict.fromkeys(usage.heading for usage in self.usages):
            own = (usage for usage in self.usages if usage.heading == heading)
            ordered = sorted(own, key=lambda u: (not u.subject, u.subject, u.forms[0][0].lower()))
            yield heading, list(map(_line, ordered))
        for sort, heading in HEADINGS.items():
            if names := self._names(sort):
                also = (f" (also {', '.join(others)})" * bool(others) for others in names.values())
                yield heading, [name + others for name, others in zip(names, also, strict=True)]

    def as_json(self) -> dict[str, Any]:
        usages = [
            {
                "heading": usage.heading,
                "subject": usage.subject,
                "forms": [{"form": form, "count": count} for form, count in usage.forms],
            }
            for usage in self.usages
        ]
        return {"usages": usages} | {
            heading.lower(): [{"name": n, "aliases": a} for n, a in self._names(sort).items()]
            for sort, heading in HEADINGS.items()
        }

    def _names(self, sort: Sort) -> dict[str, list[str]]:
        entries = sorted(self.review.names.of(sort), key=lambda entry: entry.name.casefold())
        return {entry.name: list(entry.aliases) for entry in self.review.settled(entries)}


def _line(usage: Usage) -> str:
    usual, *others = (f"{form} ({count:,})" for form, count in usage.forms)
    lead = f"{usage.subject}: " * bool(usage.subject)
    undecided = others and usage.forms[0][1] == usage.forms[1][1]
    return lead + usual + f"{' or' if undecided else ', not'} {' or '.join(others)}" * bool(others)


def style_sheet_of(review: Review) -> StyleSheet:
    ran = {status.id for status in review.checks if status.status == "ran"}
    usages: list[Usage] = []
    for check in review.registry.checks:
        if check.usages and check.id in ran:
            plugin = review.registry.owner(check)
            try:
                usages += check.usages(evolve(review.scenes[0], options=plugin.options))
            except Exception as error:
                cause = f"plugin {plugin.distribution}: the usages of {check.id} failed: {error}"
                raise PluginError(cause) from error
    return StyleSheet(review.title, tuple(usages), review)


def read_style_sheet(
    paths: Sequence[Path], target: Path | None, hints: Hints, monitor: Monitor
) -> StyleSheet:
    if target and target.suffix.lower() not in (".docx", ".md"):
        raise InputError(f"cannot tell a format from {target.name}; end it with .docx or .md.")
    run = require_apart(target, paths) if target else None
    sheet = style_sheet_of(review_paths(paths, hints, ModelOptions(), monitor))
    if target is None:
        return sheet
    kept = write_output(target, _as_file(sheet, target), run.path if run else None)
    return evolve(sheet, file=target, kept=kept)


def _as_file(sheet: StyleSheet, target: Path) -> str | bytes:
    title = one_line(f"Style sheet: {sheet.title}")
    if target.suffix.lower() == ".md":
        lines = [f"# {marked([(title, False)])}"]
        for heading, entries in sheet.sections():
            lines += ["", f"## {heading}", "", *(f"- {marked([(e, False)])}" for e in entries)]
        return "\n".join(lines) + "\n"
    from docx import Document

    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading(title, 0)
    for heading, entries in sheet.sections():
        document.add_heading(one_line(heading), 1)
        for entry in entries:
            document.add_paragraph(one_line(entry), "List Bullet")
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()
