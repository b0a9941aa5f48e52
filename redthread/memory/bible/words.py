"""What the word lists say of a word in a name."""

from __future__ import annotations

from functools import cache

from redthread.resources import data


@cache
def listed(*names: str) -> frozenset[str]:
    """The words of some lists in bible.toml, names.toml and given_names.toml."""
    lists = data("names") | data("given_names") | data("bible")
    return frozenset(word for name in names for word in lists[name].split())


def bare(word: str) -> str:
    return word.lower().rstrip(".")


def is_title(word: str) -> bool:
    return word == "M." or bare(word) in listed(
        "titles", "her_titles", "his_titles", "her_kin", "his_kin"
    )


def is_given(word: str) -> bool:
    return word.lower() in listed("her", "his", "either")


def pronoun_of_title(title: str) -> str:
    if bare(title) in listed("her_titles", "her_kin"):
        return "she"
    return "he" if title == "M." or bare(title) in listed("his_titles", "his_kin") else ""


def pronoun_of_given(name: str) -> str:
    return "she" if name.lower() in listed("her") else "he" if name.lower() in listed("his") else ""
