"""How much context to give a model that runs on this machine."""

from __future__ import annotations

from redthread_core import Connection

#: Working buffers, beside the weights and the context cache.
OVERHEAD = 600 << 20
#: The cache may take this share of the memory that the weights leave.
CACHE_SHARE = 0.75
#: Less than this is of no use, so a model that does not fit spills out of its memory instead.
LEAST = 4096
#: A server reloads the model when its context changes, so the size moves only in steps.
STEP = 2048
#: For a model whose shape is unknown: about what an 8B model's cache takes.
USUAL_CACHE_PER_TOKEN = 147_456


def fitted_context(
    connection: Connection, trained: int, weights: int, per_token: int, memory: int | None
) -> int:
    """A size that is unknown is 0. If the model's own is, the connection's is used."""
    wanted = connection.context
    if connection.most_context > wanted and trained and memory:
        spare = (memory - weights - OVERHEAD) * CACHE_SHARE
        affordable = int(spare / (per_token or USUAL_CACHE_PER_TOKEN))
        wanted = min(connection.most_context, max(LEAST, affordable // STEP * STEP))
    return min(wanted, trained or wanted)


def cache_per_token(shape: dict[str, int]) -> int:
    """Keys and values, two bytes each, in every layer. `shape` has GGUF's names."""
    heads = shape.get("attention.head_count", 0)
    width = shape.get("attention.key_length") or shape.get("embedding_length", 0) // max(1, heads)
    return 4 * shape.get("block_count", 0) * (shape.get("attention.head_count_kv") or heads) * width
