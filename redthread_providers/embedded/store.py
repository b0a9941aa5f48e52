"""Turn a model's name into a GGUF file on this machine."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from filelock import FileLock
from platformdirs import user_cache_path

from redthread_core import Connection, InputError, Installed, ProviderError
from redthread_providers.context import cache_per_token
from redthread_providers.embedded import conversion_check, hardware
from redthread_providers.failures import unknown_model

Notify = Callable[[str], None]

PREFERRED_QUANTS = ("Q4_K_M", "Q4_K_S", "Q4_0", "Q5_K_M", "Q8_0")
_REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::([\w.-]+))?")
_SHARD = re.compile(r"-\d{5}-of-\d{5}\.gguf$")
_SOURCE_FILES = re.compile(
    r"config\.json|tokenizer.*\.json|chat_template\.jinja|model.*\.safetensors"
)


class HubError(ProviderError):
    """The hub did not give us the model."""


def cache_folder() -> Path:
    return Path(os.environ.get("REDTHREAD_CACHE") or user_cache_path("redthread"))


def obtain(name: str, notify: Notify) -> Path:
    """The GGUF for a file, a model folder or `owner/repository[:QUANT]`."""
    path = Path(name).expanduser()
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise InputError(f"{path} is not a GGUF file. For safetensors, name their folder.")
        return path.resolve()
    if path.is_dir():
        return _from_folder(path.resolve(), notify)
    repository = _REPOSITORY.fullmatch(name)
    if not repository or name.endswith(".gguf"):
        raise InputError(f"{name!r} is not a file, a folder or a hub repository (owner/name).")
    # The pointer lets a model that was fetched once start with no network.
    pointer = cache_folder() / "models" / f"{quote(name, safe='')}.path"
    pointer.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(pointer.with_suffix(".lock")):
        if not (known := _follow(pointer)):
            known = _from_hub(repository[1], repository[2] or "", notify)
            pointer.write_text(str(known), "utf-8")
    return known


def installed(connection: Connection) -> Sequence[Installed]:
    found = _fetched()
    on_processor = bool(found and importlib.util.find_spec("xllamacpp")) and not hardware.has_card()
    return [
        Installed(
            name,
            size_of(path),
            cache_per_token(shape_of(path)) or None,
            processor_only=on_processor,
        )
        for name, path in found
    ]


def size_of(path: Path) -> int:
    """With its other shards."""
    stem = _SHARD.sub("", path.name)
    shards = [p for p in path.parent.iterdir() if _SHARD.sub("", p.name) == stem]
    return sum(shard.stat().st_size for shard in shards)


def shape_of(path: Path) -> dict[str, int]:
    if not importlib.util.find_spec("gguf"):
        return {}
    return hardware.shape_of(path, cache_folder() / "models" / f"{_identity([path])}.shape.json")


def _identity(files: Sequence[Path]) -> str:
    described = repr([(str(p), p.stat().st_size, p.stat().st_mtime_ns) for p in files])
    return hashlib.sha256(described.encode()).hexdigest()[:16]


def _fetched() -> list[tuple[str, Path]]:
    pointers = sorted((cache_folder() / "models").glob("*.path"))
    return [(unquote(pointer.stem), path) for pointer in pointers if (path := _follow(pointer))]


def _follow(pointer: Path) -> Path | None:
    target = Path(pointer.read_text("utf-8")) if pointer.exists() else None
    return target if target and target.is_file() else None


def _choose_gguf(files: Sequence[str], quant: str, where: str) -> list[str]:
    """The file to load, followed by its other shards."""
    weights = sorted(name for name in files if name.endswith(".gguf") and "mmproj" not in name)
    for wanted in (quant,) if quant else (*PREFERRED_QUANTS, ""):
        # F16 is not BF16, nor Q4_0 Q4_0_8_8. A part of a name, such as Q4, is the last resort.
        start = rf"(?i)(?<![a-z0-9]){re.escape(wanted)}" if wanted else ""
        exact = [name for name in weights if re.search(start + r"(?![a-z0-9_])", name)]
        if matching := exact or [name for name in weights if re.search(start, name)]:
            stem = _SHARD.sub("", matching[0])
            return [name for name in matching if _SHARD.sub("", name) == stem]
    if quant:
        raise InputError(f"{where} has no {quant} file. It has: {', '.join(weights) or 'no GGUF'}.")
    return []


def _from_folder(folder: Path, notify: Notify) -> Path:
    if chosen := _choose_gguf([path.name for path in folder.iterdir()], "", str(folder)):
        return folder / chosen[0]
    weights = sorted(folder.glob("*.safetensors"))
    if not weights:
        raise InputError(f"{folder} holds neither a .gguf file nor safetensors.")
    target = cache_folder() / "models" / f"{_identity(weights)}.gguf"
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            from redthread_providers.embedded.convert import convert

            notify(f"converting the weights to GGUF, once, into {target}")
            partial = target.with_suffix(".partial")
            convert(folder, partial)
            conversion_check.prepare(folder, target)
            partial.replace(target)
    return target


def _from_hub(repository: str, quant: str, notify: Notify) -> Path:
    from huggingface_hub import HfApi, hf_hub_download

    endpoint = os.environ.get("HF_ENDPOINT")
    try:
        listing = HfApi(endpoint).model_info(repository, timeout=30).siblings or []
        files = [sibling.rfilename for sibling in listing]
        ggufs = _choose_gguf(files, quant, repository)
        wanted = ggufs or [name for name in files if _SOURCE_FILES.fullmatch(name)]
        if not ggufs and not any(name.endswith(".safetensors") for name in wanted):
            raise InputError(f"{repository} holds neither a .gguf file nor safetensors.")
        paths = [
            Path(
                hf_hub_download(
                    repository, name, endpoint=endpoint, tqdm_class=_meter(name, notify)
                )
            )
            for name in wanted
        ]
    except InputError:
        raise
    except Exception as error:  # the hub client's errors share no base class
        cause = str(error).strip().partition("\n")[0].removesuffix(": None.")
        known = [name for name, _ in _fetched()]
        remedy = f"({cause}) Check its name, the network and HF_TOKEN."
        raise HubError(str(unknown_model(repository, "The hub", known, remedy))) from error
    return paths[0] if ggufs else _from_folder(paths[0].parent, notify)


def _meter(name: str, notify: Notify) -> Any:
    """A stand-in for tqdm that logs a line at each tenth, and so can be scrolled back through."""

    class Meter:
        def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
            self.total, self.n, self._tenths = total or 0, initial, -1

        def __enter__(self) -> Meter:
            self.update(0)
            return self

        def __exit__(self, *_: object) -> None:
            pass

        def __getattr__(self, _: str) -> Callable[..., None]:
            return lambda *arguments, **options: None

        def update_transfer(self, count: int = 1) -> None:
            """Without this method, Xet opens a second meter, for the bytes received."""

        def update(self, count: int = 1) -> None:
            self.n += count
            if self.total >= 10**6 and (tenths := 10 * self.n // self.total) > self._tenths:
                self._tenths = tenths
                notify(f"downloading {name} ({self.total / 1e6:,.0f} MB): {tenths * 10}%")

    return Meter
