"""A name for "the main character", which a writer would copy from the plan into the prose."""

from __future__ import annotations

import re

from redthread.memory.wording import reworded
from redthread.resources import data
from redthread_core import Plan
from redthread_core.records import from_data, to_data


def with_the_lead_named(plan: Plan, authors_words: str) -> Plan:
    """A label that the author has used stays, since their words are never changed."""
    labels = [one for one in data("planning")["lead_labels"] if one not in authors_words.lower()]
    if not labels:
        return plan
    label = re.compile(rf"\b(?:{'|'.join(labels)})\b", re.IGNORECASE)
    lead = plan.story.cast[0].short_name
    return from_data(reworded(to_data(plan), lambda text: label.sub(lambda _: lead, text)), Plan)
