"""What the providers have installed, and whether it fits the card."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Sequence

from attrs import frozen

from redthread.config.user import read_config
from redthread.models.profile import load_profile
from redthread.store.plugin_sets import load_registry
from redthread_core import Connection, InputError, Installed, ProviderError
from redthread_core.registry import Registry

GIGABYTE = 2**30
#: Working buffers, beside weights and context cache.
OVERHEAD = 0.6 * GIGABYTE
#: For a model whose shape is unknown: about what an 8B model's cache takes.
USUAL_CACHE_PER_TOKEN = 147_456


@frozen
class Listing:
    scheme: str
    models: Sequence[Installed] = ()
    problem: str = ""


def list_installed(registry: Registry, scheme: str) -> Listing:
    listing = registry.providers[scheme].installed
    if listing is None or (scheme == "openai" and not os.environ.get("OPENAI_BASE_URL")):
        return Listing(scheme)
    try:
        return Listing(scheme, listing(Connection("")))
    except (ProviderError, InputError) as error:
        return Listing(scheme, problem=str(error))


def gigabytes_needed(model: Installed, context: int) -> float | None:
    if model.size is None:
        return None
    return (
        model.size + (model.cache_per_token or USUAL_CACHE_PER_TOKEN) * context + OVERHEAD
    ) / GIGABYTE


def card_gigabytes() -> float | None:
    """The user's setting, or else what nvidia-smi says."""
    if vram := read_config().vram:
        return vram
    if not (tool := shutil.which("nvidia-smi")):
        return None
    query = [tool, "--query-gpu=memory.total", "--format=csv,noheader,nounits"]
    try:
        return (
            sum(map(int, subprocess.run(query, capture_output=True, timeout=5).stdout.split()))
            / 1024
            or None
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


def crowding(registry: Registry, names: Sequence[str], context: int) -> str | None:
    """A warning, if these models would evict each other from the card between calls."""
    if not (card := card_gigabytes()):
        return None
    needed = [
        gigabytes_needed(model, context) or 0
        for scheme in {name.partition(":")[0] for name in names}
        for model in list_installed(registry, scheme).models
        if {f"{scheme}:{model.name}", f"{scheme}:{model.name.removesuffix(':latest')}"} & set(names)
    ]
    if len(needed) < 2 or sum(needed) <= card:
        return None
    return (
        f"warning: the writer and the critic need {sum(needed):.1f} GB together, and the card has "
        f"{card:.1f}. They will not both fit; use one model, or a smaller critic."
    )


@frozen
class SizedModel:
    name: str
    #: With its context cache; None if the provider does not say.
    gigabytes: float | None
    #: None if its size or the card's is unknown.
    fits: bool | None
    embedding_only: bool
    cache_guessed: bool
    has_profile: bool


@frozen
class Inventory:
    vram: float | None
    models: tuple[SizedModel, ...]
    #: The providers that could not be asked, each with its reason.
    problems: tuple[str, ...]


def take_inventory(vram: float | None, context: int) -> Inventory:
    registry, card = load_registry(), vram or card_gigabytes()
    listings = [list_installed(registry, scheme) for scheme in registry.providers]

    def sized(name: str, model: Installed) -> SizedModel:
        needed = gigabytes_needed(model, context)
        return SizedModel(
            name,
            needed,
            fits=needed <= card if needed and card else None,
            embedding_only=model.embedding_only,
            cache_guessed=bool(needed and not model.cache_per_token),
            has_profile=load_profile(name) is not None,
        )

    return Inventory(
        card,
        tuple(sized(f"{one.scheme}:{m.name}", m) for one in listings for m in one.models),
        tuple(f"{one.scheme}: {one.problem}" for one in listings if one.problem),
    )
