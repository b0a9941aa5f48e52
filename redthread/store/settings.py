"""A run's settings.toml."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import evolve, field, frozen
from attrs.validators import ge, le, optional

from redthread.config import toml_files
from redthread.decoding import read_text
from redthread_core import InputError
from redthread_core.records import to_data
from redthread_core.storage import write_atomically

FORMAT = 1
#: What a study can switch off. The gate is not among them.
Mechanism = Literal[
    "facts",
    "tail",
    "story_so_far",
    "beat_refresh",
    "avoid_list",
    "length_make_up",
    "amendments",
    "sampler",
    "pressure",
    "streaming_checks",
    "continuation",
    "minor_repairs",
    "repairs",
    "escalation",
]


@frozen
class Settings:
    format: int
    model: str = ""
    critic: str = ""
    seed: int = 0
    #: The length asked for.
    words: int = 0
    #: None leaves it to the model and the machine's memory.
    context: int | None = field(default=None, validator=optional(ge(512)))
    #: The most that a brief may take; 0 leaves it to the model's profile.
    brief_tokens: int = field(default=0, validator=ge(0))
    drafts: int = field(default=1, validator=[ge(1), le(20)])
    drafting: Literal["auto", "scene", "beats"] = "auto"
    #: Whether the writer is told the secrets; None leaves it to the exam that `bench` sets.
    tell_secrets: bool | None = None
    #: Whether a model judges theme, allusion, resolution and tension.
    opinions: bool = False
    #: Whether a model with no result on record sits an exam. If not, its answers do not count.
    exams: bool = True
    stall_seconds: float = field(default=180.0, validator=ge(0.1))
    #: The third-party plugins that apply; None for all that are installed.
    plugins: tuple[str, ...] | None = None
    without: tuple[Mechanism, ...] = ()
    sampler: Mapping[str, float] = field(factory=dict, hash=False)
    options: Mapping[str, Mapping[str, Any]] = field(factory=dict, hash=False)

    def changed(self, **changes: Any) -> Settings:
        try:
            return evolve(self, **changes)
        except ValueError as error:
            raise InputError(f"{error.args[0]}.") from None


def read_settings(path: Path) -> Settings:
    data = toml_files.read_toml(path)
    version = data.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{path.parent} is a run of format {version}, and this redthread reads up to format "
            f"{FORMAT}. Upgrade redthread-fiction; the run has not been touched."
        )
    return toml_files.structure(data, Settings, path)


def write_settings(path: Path, settings: Settings) -> None:
    header = "How this book is written. Edit freely; the run format page lists every key."
    write_atomically(path, toml_files.dumps(to_data(settings), header))


def update_settings(path: Path, changes: Mapping[str, Any]) -> None:
    """Change some keys, and keep the user's comments and layout."""
    import tomlkit

    document = tomlkit.parse(read_text(path))
    document.update(changes)
    write_atomically(path, tomlkit.dumps(document))
