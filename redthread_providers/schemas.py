"""For servers that enforce only part of a schema, or none of it."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from attrs import evolve

from redthread_core import Request


def with_schema_in_prompt(request: Request) -> Request:
    if not request.schema:
        return request
    return evolve(request, prompt=f"{request.prompt}\n\nJSON schema: {json.dumps(request.schema)}")


def described(schema: Mapping[str, Any], unsupported: tuple[str, ...]) -> dict[str, Any]:
    """The schema with each unsupported keyword moved into a description, for the model to read."""
    moved = {key: schema[key] for key in unsupported if key in schema}
    if moved.get("minItems") in (0, 1):  # the one bound that Anthropic takes
        del moved["minItems"]
    kept = {key: value for key, value in schema.items() if key not in moved}
    if moved:
        kept["description"] = f"{schema.get('description', '')} {json.dumps(moved)}".strip()
    if "items" in kept:
        kept["items"] = described(kept["items"], unsupported)
    if "properties" in kept:
        kept["properties"] = {n: described(s, unsupported) for n, s in kept["properties"].items()}
    return kept
