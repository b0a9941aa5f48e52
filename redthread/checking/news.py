"""What is new since an earlier draft was checked. The record is kept in the user's cache."""

from __future__ import annotations

import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from redthread.checking.places import is_usage
from redthread.checking.review import News, Review, waived_or_not
from redthread.checking.waivers import finding_id
from redthread.config.user import cache_folder
from redthread.manuscript.drafts import KEPT, SavedDraft, share_kept
from redthread.phrasing import shortened
from redthread_core import Finding
from redthread_core.errors import StorageError
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

#: Of one folder, so many checks are remembered.
CHECKS_KEPT = 12


class Seen(NamedTuple):
    id: str
    #: A hash of its sentence, which tells apart the findings that share an id.
    sentence: str
    places: int
    summary: str


class _Check(NamedTuple):
    name: str
    time: str
    #: A hash of the text, and the sample by which its book is known.
    text: str
    sample: list[str]
    findings: list[Seen]


def compared_with_last(review: Review, draft: SavedDraft, remember: bool) -> News | None:
    """Checking the same text again compares it with the same earlier draft."""
    source = draft.paths[0].resolve()
    file = cache_folder() / "checks" / f"{content_hash(str(source.parent))[:16]}.json"
    text = content_hash("".join(text.hash for text in draft.texts))
    seen = [_seen(review, finding) for finding in waived_or_not(review)]
    others = [check for check in _remembered(file) if check.text != text]
    if remember:
        now = _Check(source.name, time.strftime("%Y-%m-%d %H:%M"), text, draft.sample, seen)
        with suppress(StorageError):  # without the record, only the next comparison is lost
            write_atomically(file, json.dumps([now, *others][:CHECKS_KEPT]))
    for last in others:
        # A chapter that was checked by itself is no earlier draft of the whole.
        whole = last.name == source.name or draft.is_covered_by(last.sample)
        if whole and share_kept(last.sample, draft.marks) >= KEPT:
            new = compress(review.findings, _added(last.findings, seen))
            gone = compress(last.findings, _added(seen, last.findings, by_places=False))
            return News(last.name, last.time, frozenset(new), tuple(one.summary for one in gone))
    return None


def _remembered(file: Path) -> list[_Check]:
    """A record that cannot be read is as good as none."""
    try:
        checks = [_Check(*one) for one in json.loads(file.read_bytes())]
        return [one._replace(findings=[Seen(*seen) for seen in one.findings]) for one in checks]
    except (OSError, ValueError, TypeError):
        return []


def _seen(review: Review, finding: Finding) -> Seen:
    text, span, usage = review.sections[finding.scene - 1].text, finding.span, is_usage(finding)
    sentence = text.sentence_at(span.start).text if span and span.text and not usage else ""
    summary = f"{review.scene_name(finding.scene)}: {review.worded(finding)}"
    places = len(finding.related) * usage
    where = content_hash(sentence)[:6]
    # The same typo in another sentence is another typo.
    typo = finding.kind == "consistency_doubled_word"
    return Seen(finding_id(finding) + where * typo, where, places, shortened(summary))


def _added(before: list[Seen], now: list[Seen], by_places: bool = True) -> Iterator[bool]:
    """Whether each of `now` is one more than `before` had, or has more places."""
    more = Counter(one.id for one in now) - Counter(one.id for one in before)
    places = {one[:2]: one.places for one in before}
    for one in now:
        is_added = one[:2] not in places and more[one.id] > 0
        more[one.id] -= is_added
        yield is_added or (by_places and one.places > places.get(one[:2], one.places))
