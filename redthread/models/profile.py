"""A model's profile, kept in the user's cache. None means not measured."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from attrs import field, frozen

from redthread.config.user import cache_folder
from redthread_core.records import from_data, to_data
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

#: A model that manages less of a scene's length or beats in one go is led beat by beat.
WHOLE_SCENE_LENGTH, WHOLE_SCENE_BEATS = 0.7, 0.6


@frozen
class Profile:
    model: str
    #: Shares, from 0 to 1; `length` is words written over words asked for.
    schema_adherence: float | None = None
    length: float | None = None
    beats_followed: float | None = None
    tokens_per_second: float | None = None
    exams: Mapping[str, bool] = field(factory=dict, hash=False)
    #: The largest brief that it still followed, and the size at which it no longer did.
    sound_up_to: int | None = None
    degrades_at: int | None = None
    #: Overrides of the default sampler.
    sampler: Mapping[str, float] = field(factory=dict, hash=False)
    #: Whether it wrote scenes round the secrets that it was told, and gave none away.
    keeps_secrets: bool | None = None

    @property
    def by_beats(self) -> bool:
        short = self.length is not None and self.length < WHOLE_SCENE_LENGTH
        return short or (
            self.beats_followed is not None and self.beats_followed < WHOLE_SCENE_BEATS
        )


def profile_folder(model: str) -> Path:
    return cache_folder() / "profiles" / content_hash(model)[:16]


def save_profile(profile: Profile) -> None:
    write_atomically(
        profile_folder(profile.model) / "profile.json", json.dumps(to_data(profile), indent=1)
    )


def load_profile(model: str) -> Profile | None:
    try:
        return from_data(json.loads((profile_folder(model) / "profile.json").read_bytes()), Profile)
    except Exception:  # absent, torn or from another release; the defaults then apply
        return None
