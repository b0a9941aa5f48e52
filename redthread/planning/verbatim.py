"""Beats in the words of a scene's turn, which a weak planner would twist or clutter."""

from __future__ import annotations

import re

from redthread.memory.people import mentioned
from redthread.memory.wording import says, stems, unframed
from redthread.planning.keeping import CLAUSE_BREAK
from redthread.planning.pronouns import with_subject_named
from redthread.planning.views import SceneView
from redthread.resources import as_sentence, data
from redthread_core import Story


def verbatim_beats(view: SceneView, story: Story) -> tuple[str, ...]:
    """A scene's work, if it has no beats. The twist and the ending get one for each clause."""
    if view.spec.beats:
        return ()
    vital = {p.text for p in story.promises if p.kind in ("secret", "ending")}
    told = [with_subject_named(event, story) for event in view.events]
    if vital.isdisjoint(view.events):
        return tuple(dict.fromkeys(told))
    names = "|".join(re.escape(name) for c in story.cast for name in (c.name, *c.aliases))
    clauses = (clause for event in told for clause in _clauses(event, story))
    beats = (_staged(clause, names) for clause in clauses if stems(unframed(clause, "secret")))
    return tuple(dict.fromkeys(beats))


def _clauses(event: str, story: Story) -> list[str]:
    """One that has no subject takes the name that leads the clause before, or stays with it."""
    first, *rest = CLAUSE_BREAK.split(event)
    clauses = [first]
    for clause in rest:
        opening = unframed(clauses[-1], "ending").lstrip(" ,").partition(" ")[0]
        if not says("subjectless", clause):
            clauses.append(clause)
        elif subject := mentioned(opening, story):
            clauses.append(f"{story.short_name(subject[0])} {clause}")
        else:
            clauses[-1] += f", and {clause}"
    return clauses


def _staged(clause: str, names: str) -> str:
    """Without an opening such as "In the end", where a subject follows it."""
    frames = "|".join(data("planning")[f"{kind}_frame"] for kind in ("secret", "ending"))
    bare = re.sub(rf"(?i)^(?:{frames}),? (?=(?:{names}|it|they)\b)", "", clause)
    return as_sentence(bare)
