"""The repair loop. Rungs propose; the ladder applies, rechecks, and keeps or reverts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Literal

from attrs import evolve, frozen

from redthread_core.declarations import Repair, Rung
from redthread_core.errors import ContextError, PluginError, ProviderError, Skip, StorageError
from redthread_core.findings import Finding, Kind, Scope
from redthread_core.model import Model
from redthread_core.registry import Registry
from redthread_core.scene import Scene
from redthread_core.spans import Edit, Span
from redthread_core.text import Text
from redthread_core.verdict import Authorship, Status, Verdict

#: A rung that fails this often in a row is set aside for the rest of the draft.
STRIKES = 2
#: The ladder gives up after this many edits, kept or not.
MAX_STEPS = 120
#: Each rung may use the model this often in one draft for MINOR findings.
BEST_EFFORT_CALLS = 2
#: The seam is this share of the scene at either end.
SEAM_SHARE = 0.5


@frozen
class Step:
    rung: str
    kind: str
    outcome: Literal["kept", "reverted", "failed"]
    reason: str = ""
    #: The finding's `about`, and the beginning of its quote.
    about: str = ""
    quote: str = ""


@frozen
class Judged:
    scene: Scene
    verdict: Verdict


class Ladder:
    """The repairs of one draft."""

    def __init__(
        self,
        registry: Registry,
        recheck: Callable[[Scene], Verdict],
        writer: Model | None = None,
        author: Authorship | None = None,
        on_step: Callable[[Step, Judged], None] = lambda step, state: None,
        worth_trying: Callable[[Rung, Kind], bool] = lambda rung, kind: True,
    ) -> None:
        self.steps: list[Step] = []
        self._registry = registry
        self._recheck = recheck
        self._writer = writer
        self._author = author or Authorship()
        self._on_step = on_step
        self._worth_trying = worth_trying
        self._strikes: Counter[str] = Counter()
        self._tried: Counter[tuple[str, str, str]] = Counter()
        self._seen: set[str] = set()
        self._best_effort_calls: Counter[str] = Counter()
        self._vetted: Judged | None = (
            None  # so that an edit which a rung vetted is not judged again
        )

    def climb(self, start: Judged, best_effort: bool = True) -> Judged:
        """Repair until nothing is left to try. The result never has a new blocking finding."""
        current = safe = start
        self._vetted = None
        self._seen.add(start.scene.text.hash)
        while len(self.steps) < MAX_STEPS and not current.verdict.failed:
            proposal = next(self._candidates(current, best_effort and current is safe), None)
            if proposal is None:
                if current is safe:
                    break
                current = safe  # a side effect could not be cleared, so its cause is undone
                continue
            try:
                current = self._try(*proposal, current)
            except PluginError as error:
                failure = Status(proposal[0].id, "failed", str(error))
                checks = (*safe.verdict.checks, failure)
                return Judged(safe.scene, evolve(safe.verdict, checks=checks))
            if not self._side_effects(current, safe):
                safe = current
        return safe

    def _candidates(self, current: Judged, best_effort: bool) -> Iterator[tuple[Rung, Finding]]:
        """Blocking findings first; within those, the cheapest rung first."""
        kinds = self._registry.kinds
        wished = [f for f in current.verdict.findings if not f.blocks and kinds[f.kind].best_effort]
        if not best_effort or current.verdict.blocking:
            wished = []
        for finding_group in (current.verdict.blocking, wished):
            for rung in self._registry.rungs:
                for finding in finding_group:
                    if self._may_try(rung, finding, current.scene.text):
                        yield rung, finding

    def _may_try(self, rung: Rung, finding: Finding, text: Text) -> bool:
        kind = self._registry.kinds[finding.kind]
        if not rung.takes(kind) or finding.span is None:
            return False
        if not (finding.blocks or self._worth_trying(rung, kind)):
            return False
        tries = self._tried[rung.id, finding.kind, finding.quote]
        if not rung.needs_model:
            return tries == 0  # without a model, it would propose the same edit again
        if not finding.blocks and not rung.covers(kind):
            return False
        if not finding.blocks and (tries or self._best_effort_calls[rung.id] >= BEST_EFFORT_CALLS):
            return False
        if rung.reach is Scope.SCENE and not rung.handles and self._author.spans(text):
            return False
        return self._writer is not None and self._strikes[rung.id] < STRIKES and tries < STRIKES

    def _try(self, rung: Rung, finding: Finding, current: Judged) -> Judged:
        key = (rung.id, finding.kind, finding.quote)
        self._tried[key] += 1
        self._best_effort_calls[rung.id] += rung.needs_model and not finding.blocks
        edit, reason = self._propose(rung, finding, current)
        if edit is None and not rung.needs_model:
            return current
        result = current
        if edit is not None:
            result, reason = self._weigh(edit, finding, current)
        if reason:
            self._strikes[rung.id] += 1
        else:
            self._strikes[rung.id] = 0
            self._tried[key] = 0
            self._seen.add(result.scene.text.hash)
        outcome: Literal["kept", "reverted", "failed"] = "reverted" if edit else "failed"
        self.steps.append(
            Step(
                rung.id,
                finding.kind,
                outcome if reason else "kept",
                reason,
                finding.about,
                finding.quote[:60],
            )
        )
        self._on_step(self.steps[-1], result)
        return result

    def _propose(self, rung: Rung, finding: Finding, current: Judged) -> tuple[Edit | None, str]:
        plugin = self._registry.owner(rung)
        facts, records = current.verdict.facts, current.verdict.records
        repair = Repair(
            evolve(current.scene, options=plugin.options, facts=facts, records=records),
            finding,
            self._registry.kinds[finding.kind],
            lambda edit: self._faults(edit, finding, current),
            self._writer if rung.needs_model else None,
            attempt=len(self.steps),
        )
        try:
            edit = rung.run(repair)
        except (Skip, ContextError) as reason:
            return None, str(reason)
        except (ProviderError, StorageError):
            raise
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise PluginError(f"plugin {plugin.distribution}: {cause}") from error
        if edit is None:
            return None, "no usable edit"
        if not isinstance(edit, Edit) or not within_reach(edit, rung.reach, finding, repair.scene):
            raise PluginError(
                f"plugin {plugin.distribution}: it proposed something other than an edit "
                f"within its reach, the {rung.reach}"
            )
        return edit, ""

    def _edited(self, edit: Edit, current: Judged) -> Judged:
        raw = edit.apply(current.scene.text.raw)
        if self._vetted is None or self._vetted.scene.text.raw != raw:
            scene = evolve(current.scene, text=Text(raw))
            self._vetted = Judged(scene, self._recheck(scene))
        return self._vetted

    def _faults(self, edit: Edit, target: Finding, current: Judged) -> tuple[Finding, ...]:
        after = self._edited(edit, current).verdict
        return tuple(f for f in _brought(edit, target, current.verdict, after) if f.blocks)

    def _weigh(self, edit: Edit, target: Finding, current: Judged) -> tuple[Judged, str]:
        """The state after an edit, or the state before it and the reason for reverting."""
        edited = self._edited(edit, current)
        text = edited.scene.text
        if not text.words:
            return current, "it left no text"
        if text.hash in self._seen:
            return current, "it returned to an earlier version"
        authored = Counter(span.text for span in self._author.spans(current.scene.text))
        if any(text.raw.count(sentence) < count for sentence, count in authored.items()):
            return current, "it touched the author's words"
        if edited.verdict.failed:
            return current, f"{edited.verdict.failed[0].id} failed on the result"
        for finding in _brought(edit, target, current.verdict, edited.verdict):
            if finding.kind == target.kind and (finding.blocks or not target.blocks):
                return current, f"{finding.kind} remained"
            kind = self._registry.kinds[finding.kind]
            # Mending a MINOR fault is not worth even the suspicion of a grave one.
            serious = kind.severity.blocks or "contradiction" in kind.tags
            grave = finding.blocks or (serious and not target.blocks)
            if grave and not kind.side_effect:
                return current, f"it brought {finding.kind}"
        return edited, ""

    def _side_effects(self, current: Judged, safe: Judged) -> set[str]:
        now, before = ({f.kind for f in state.verdict.blocking} for state in (current, safe))
        return {kind for kind in now - before if self._registry.kinds[kind].side_effect}


def _brought(edit: Edit, target: Finding, before: Verdict, after: Verdict) -> Iterator[Finding]:
    """Findings after an edit that no earlier finding, other than the target, accounts for."""
    others = [finding for finding in before.findings if finding is not target]
    for finding in after.findings:
        twins = [o for o in others if o.kind == finding.kind and o.blocks == finding.blocks]
        twin = next((o for o in twins if _same_place(edit, o.span, finding.span)), None)
        twin = twin or next((o for o in twins if o.quote == finding.quote), None)
        if twin is None:
            yield finding
        else:
            others.remove(twin)


def _same_place(edit: Edit, old: Span | None, new: Span | None) -> bool:
    if old is None or new is None:
        return old is new
    start, end = edit.moved(old)
    return start < new.end and new.start < end


def within_reach(edit: Edit, reach: Scope, finding: Finding, scene: Scene) -> bool:
    """Whether an edit changes only what a rung of this reach may, white space aside."""
    text, span = scene.text, finding.span
    if span is None or not 0 <= edit.start <= edit.end <= len(text.raw):
        return False
    if reach is Scope.SCENE:
        return True
    allowed = text.paragraphs_around(span)
    if reach is Scope.SENTENCE:
        allowed = text.sentences_around(span)
    if reach is Scope.SEAM and span.start < len(text.raw) * SEAM_SHARE:
        allowed = text.span(0, allowed.end)
    elif reach is Scope.SEAM:
        allowed = text.span(allowed.start)
    outside = text.raw[edit.start : allowed.start] + text.raw[allowed.end : edit.end]
    return not outside.strip()
