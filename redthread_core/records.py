"""Frozen values to and from plain data."""

from __future__ import annotations

import unicodedata
from enum import Enum
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

if TYPE_CHECKING:
    from cattrs import Converter

T = TypeVar("T")


@cache
def _converter() -> Converter:
    from cattrs import Converter

    converter = Converter(
        forbid_extra_keys=True,
        omit_if_default=True,
        unstruct_collection_overrides={tuple: list, frozenset: sorted},
    )

    def exactly(value: Any, wanted: type) -> Any:
        """cattrs would make True of "no" and "['a']" of a list; a person wants to be told."""
        if issubclass(wanted, Enum) or (wanted in (float, str) and type(value) is int):
            return wanted(value)
        if type(value) is not wanted:
            raise TypeError(f"expected {wanted.__name__}, found {value!r:.40}")
        return value

    def listed_strings(value: Any, _: type) -> tuple[str, ...]:
        items = [value] if isinstance(value, str) else value  # one name needs no brackets
        if not isinstance(items, list | tuple):
            raise TypeError(f"expected a list, found {value!r:.40}")
        return tuple(exactly(item, str) for item in items)

    def one_of(value: Any, wanted: Any) -> str:
        typed = unicodedata.normalize("NFKC", str(value)).strip(" .").lower()
        if typed not in get_args(wanted):
            raise ValueError(f"expected one of {get_args(wanted)}, found {value!r:.40}")
        return typed

    converter.register_structure_hook_func(_is_literal, one_of)
    for scalar in (str, int, float, bool):
        converter.register_structure_hook(scalar, exactly)
    converter.register_structure_hook_func(lambda cls: cls == tuple[str, ...], listed_strings)
    return converter


def _is_literal(annotation: Any) -> bool:
    return getattr(annotation, "__origin__", None) is Literal


def to_data(value: object) -> Any:
    """Plain data, leaving out whatever has its default value."""
    return _converter().unstructure(value)


def from_data(data: Any, wanted: type[T]) -> T:
    """Build a value, strictly. Raises cattrs' validation errors."""
    return _converter().structure(data, wanted)
