"""An author's waivers for a manuscript, kept in a file beside it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from attrs import frozen

from redthread.checking.places import is_usage
from redthread.config import toml_files
from redthread.decoding import read_text
from redthread.manuscript.drafts import SavedDraft
from redthread.manuscript.projects.finding import file_beside
from redthread.monitor import Monitor
from redthread_core import Finding, words_in
from redthread_core.records import to_data
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash
from redthread_core.verdict import Waiver

#: The kinds that doubt a name, which is their `about`.
OF_NAMES = ("continuity_name", "consistency_name")
WAIVERS = "waivers.toml"


@frozen
class _WaiverFile:
    waiver: tuple[Waiver, ...] = ()


def waiver_for(finding: Finding, reason: str, tic: bool) -> Waiver:
    """A tic or a usage is waived wherever it occurs; anything else, where these words stand."""
    if tic or is_usage(finding):
        return Waiver(finding.kind, "", reason, finding.about)
    return Waiver(finding.kind, finding.quote, reason, against=_against(finding))


def names_as_waivers(names: Iterable[str]) -> list[Waiver]:
    """A name that the author has listed is no slip for another."""
    words = sorted({word.strip(".") for name in names for word in name.split()})
    return [Waiver(kind, "", "it is in the bible", w) for w in words if w for kind in OF_NAMES]


def finding_id(finding: Finding) -> str:
    """Made of the finding's words, so that edits elsewhere do not change it."""
    words = words_in(finding.about if is_usage(finding) else f"{finding.quote} {_against(finding)}")
    return content_hash(" ".join((finding.kind, *words)))[:6]


def is_slip(finding: Finding) -> bool:
    return finding.kind.startswith(("continuity_", "timeline_"))


def _against(finding: Finding) -> str:
    """One sentence may be at odds with two others, and only one of those be a false alarm."""
    return finding.related[0].quote if finding.related and is_slip(finding) else ""


def read_waivers(draft: SavedDraft, monitor: Monitor) -> tuple[Waiver, ...]:
    paths = [own for path in draft.paths for own in (path / WAIVERS, file_beside(path, WAIVERS))]
    if inherited := draft.inherited(WAIVERS):
        monitor.notice(f"The waivers are those of an earlier draft, in {inherited}.")
        paths.append(inherited)
    files = (toml_files.load(path, _WaiverFile) for path in dict.fromkeys(paths) if path.is_file())
    return tuple(waiver for file in files for waiver in file.waiver)


def add_waivers(draft: SavedDraft, waivers: Iterable[Waiver]) -> Path:
    """The author's comments and layout stay as they are."""
    import tomlkit

    path = file_beside(draft.paths[0], WAIVERS)
    draft.take_over(WAIVERS, path)
    source = read_text(path) if path.is_file() else "# Findings that the author has dismissed.\n"
    document = tomlkit.parse(source.rstrip() + "\n\n")
    listed = document.setdefault("waiver", tomlkit.aot())
    for waiver in map(to_data, waivers):
        if waiver not in listed:
            listed.append(waiver)
    write_atomically(path, tomlkit.dumps(document))
    draft.stamp(path)
    return path
