"""Show, with no model, that rewording cannot clear a finding."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from redthread.checking.cases import staged_scene
from redthread_core import Case, Check, Edit, Finding, Scene, Text
from redthread_core.runner import Runner

#: Edits made in a row. Each clears one finding, and a case may plant several.
ROUNDS = 8


def outlasts_every_edit(check: Check, case: Case, runner: Runner) -> bool:
    """Whether the case's kind stays, whatever takes the place of the sentences that it quotes."""
    scene = staged_scene(case, check, runner)

    def blocking(text: Text) -> list[Finding]:
        found = runner.judge(evolve(scene, text=text)).blocking
        return [finding for finding in found if finding.kind == case.kind]

    def stays(replacement: str) -> bool:
        text = scene.text
        for _ in range(ROUNDS):
            span = next((finding.span for finding in blocking(text)), None)
            if span is None:
                return False
            place = text.sentences_around(span) if text.words else span
            edited = Text(Edit(place.start, place.end, replacement).apply(text.raw).strip())
            text = edited if edited.words else text
        return bool(blocking(text))

    planted = blocking(scene.text)
    return bool(planted) and all(map(stays, _replacements(check, case, scene, planted[0])))


def _replacements(check: Check, case: Case, scene: Scene, finding: Finding) -> Iterator[str]:
    """Nothing; what the check is known to accept; and any words that it might be asking for."""
    yield ""
    yield "It was so."
    yield from (clean.text for clean in check.cases if not clean.kind)
    yield from (character.name + " was there." for character in scene.cast)
    yield f"{finding.correction or ''} {finding.about} {finding.message}".strip()
    yield f"{' '.join(case.earlier)} {case.spec} {case.story} {case.options}."
