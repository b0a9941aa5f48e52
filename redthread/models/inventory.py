"""What the providers have installed, and whether it fits in memory."""

from __future__ import annotations

import os
from collections.abc import Sequence

from attrs import frozen

from redthread.models.machine import GIGABYTE, card_gigabytes, main_gigabytes, model_gigabytes
from redthread.models.profile import load_profile
from redthread.store.plugin_sets import load_registry
from redthread_core import Connection, InputError, Installed, ProviderError
from redthread_core.registry import Registry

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
    if model.size is None or model.remote:
        return None
    return (
        model.size + (model.cache_per_token or USUAL_CACHE_PER_TOKEN) * context + OVERHEAD
    ) / GIGABYTE


def crowding(registry: Registry, names: Sequence[str], context: int) -> str | None:
    """A warning, if these models would evict each other from memory between calls."""
    card = model_gigabytes()
    needed = [
        gigabytes_needed(model, context) or 0
        for scheme in {name.partition(":")[0] for name in names} & registry.providers.keys()
        for model in list_installed(registry, scheme).models
        if {f"{scheme}:{model.name}", f"{scheme}:{model.name.removesuffix(':latest')}"} & set(names)
    ]
    if len(needed) < 2 or sum(needed) <= card:
        return None
    return (
        f"warning: the writer and the critic need {sum(needed):.1f} GB together, and there is "
        f"room for {card:.1f}. They will not both fit; use one model, or a smaller critic."
    )


@frozen
class SizedModel:
    name: str
    #: With its context cache; None if the provider does not say.
    gigabytes: float | None
    #: None if its size is unknown, or it runs elsewhere.
    fits: bool | None
    embedding_only: bool
    cache_guessed: bool
    has_profile: bool
    #: It is set against main memory, since its provider cannot use the card.
    processor_only: bool


@frozen
class Inventory:
    vram: float | None
    #: The gigabytes of main memory that a model may take.
    memory: float
    models: tuple[SizedModel, ...]
    #: The providers that could not be asked, each with its reason.
    problems: tuple[str, ...]


def take_inventory(vram: float | None, context: int) -> Inventory:
    registry, card = load_registry(), vram or card_gigabytes()
    main = main_gigabytes()
    listings = [list_installed(registry, scheme) for scheme in registry.providers]

    def sized(name: str, model: Installed) -> SizedModel:
        needed = gigabytes_needed(model, context)
        room = main if model.processor_only else card or main
        return SizedModel(
            name,
            needed,
            fits=needed <= room if needed else None,
            embedding_only=model.embedding_only,
            cache_guessed=bool(needed and not model.cache_per_token),
            has_profile=load_profile(name) is not None,
            processor_only=model.processor_only,
        )

    return Inventory(
        card,
        main,
        tuple(sized(f"{one.scheme}:{m.name}", m) for one in listings for m in one.models),
        tuple(f"{one.scheme}: {one.problem}" for one in listings if one.problem),
    )
