"""An author's waivers for a manuscript, kept in a file beside it."""

from __future__ import annotations

from pathlib import Path

from attrs import frozen

from redthread.run import toml_files
from redthread_core import Finding, words_in
from redthread_core.records import to_data
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash
from redthread_core.verdict import Waiver


@frozen
class _WaiverFile:
    waiver: tuple[Waiver, ...] = ()


def waiver_for(finding: Finding, reason: str, tic: bool) -> Waiver:
    """A tic is waived wherever it occurs; anything else, where these words stand."""
    return Waiver(finding.kind, "" if tic else finding.quote, reason, finding.about if tic else "")


def finding_id(finding: Finding) -> str:
    """Made of the finding's words, so that edits elsewhere do not change it."""
    return content_hash(" ".join((finding.kind, *words_in(finding.quote))))[:6]


def waiver_path(manuscript: Path) -> Path:
    return (
        manuscript / "waivers.toml"
        if manuscript.is_dir()
        else manuscript.with_name(f"{manuscript.name}.waivers.toml")
    )


def read_waivers(manuscript: Path) -> tuple[Waiver, ...]:
    path = waiver_path(manuscript)
    return toml_files.load(path, _WaiverFile).waiver if path.is_file() else ()


def add_waiver(manuscript: Path, waiver: Waiver) -> None:
    waivers = to_data(_WaiverFile((*read_waivers(manuscript), waiver)))
    write_atomically(
        waiver_path(manuscript),
        toml_files.dumps(waivers, "Findings that the author has dismissed."),
    )
