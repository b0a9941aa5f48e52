"""What is new since an earlier draft was checked. The record is kept in the user's cache."""

from __future__ import annotations

import json
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from redthread.checking.review import News, Review
from redthread.checking.waivers import finding_id, is_usage
from redthread.config.user import cache_folder
from redthread.manuscript.drafts import KEPT, SavedDraft, share_kept
from redthread_core import Finding
from redthread_core.errors import StorageError
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

#: Of one folder, so many checks are remembered.
CHECKS_KEPT = 12


def compared_with_last(review: Review, draft: SavedDraft) -> News | None:
    """Remembers this check too. Checking the same text again compares with the same draft."""
    source = draft.paths[0].resolve()
    file = cache_folder() / "checks" / f"{content_hash(str(source.parent))[:16]}.json"
    text = content_hash("".join(text.hash for text in draft.texts))
    findings = (*review.findings, *(waived.finding for waived in review.waived))
    keys = [_key(review, finding) for finding in findings]
    now = {
        "name": source.name,
        "time": time.strftime("%Y-%m-%d %H:%M"),
        "text": text,
        "book": draft.sample,
        "findings": keys,
    }
    others = [check for check in _remembered(file) if check["text"] != text]
    with suppress(StorageError):  # without the record, only the next comparison is lost
        write_atomically(file, json.dumps([now, *others][:CHECKS_KEPT]))
    last = next((one for one in others if share_kept(one["book"], draft.marks) >= KEPT), None)
    return _news(review, keys, last) if last else None


def _remembered(file: Path) -> list[dict[str, Any]]:
    try:
        return list(json.loads(file.read_bytes()))
    except (OSError, ValueError):
        return []


def _key(review: Review, finding: Finding) -> str:
    """Its id, and then its sentence, which tells apart the findings that share an id."""
    text, span = review.sections[finding.scene - 1].text, finding.span
    placed = span and span.text and not is_usage(finding)
    sentence = text.sentence_at(span.start).text if span and placed else ""
    return f"{finding_id(finding)} {content_hash(sentence)[:6]}"


def _news(review: Review, keys: list[str], last: dict[str, Any]) -> News:
    before, now = (Counter(key[:6] for key in some) for some in (last["findings"], keys))
    known, more, new = set(last["findings"]), now - before, set()
    for finding, key in zip(review.findings, keys, strict=False):
        if key not in known and more[key[:6]]:
            more[key[:6]] -= 1
            new.add(finding)
    return News(last["name"], last["time"], frozenset(new), (before - now).total())
