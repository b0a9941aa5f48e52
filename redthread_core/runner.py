"""Run readers and checks, so that not knowing never looks like passing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from attrs import evolve, frozen

from redthread_core.declarations import Check, Need, Reader
from redthread_core.errors import PluginError, ProviderError, Skip, StorageError
from redthread_core.facts import Fact, Source
from redthread_core.findings import Finding, Scope, Severity
from redthread_core.model import Model
from redthread_core.registry import Registry
from redthread_core.scene import Scene
from redthread_core.story import Plan
from redthread_core.text import Text
from redthread_core.verdict import NO_AUTHOR, Authorship, Status, Verdict, Waived

T = TypeVar("T")


@frozen
class Runner:
    registry: Registry
    critic: Model | None = None
    #: Why the critic's answers do not count for a probe, or None once it has passed the exam.
    barred: Callable[[Check | Reader], str | None] = lambda probe: None
    #: Does independent jobs, perhaps at once, and gives their results in order.
    together: Callable[[Sequence[Callable[[], Any]]], list[Any]] = lambda jobs: [j() for j in jobs]

    def judge(
        self,
        scene: Scene,
        *,
        deep: bool = False,
        carried: Iterable[Fact] = (),
        author: Authorship = NO_AUTHOR,
    ) -> Verdict:
        """Read the facts, then run every check. Only a `deep` judgement calls the model.

        `carried` holds what the model read in an earlier version; what is still there counts.
        """
        statuses: list[Status] = []
        facts = list(_relocated(carried, scene))
        for reader in self.registry.readers:
            status, read = self.read(reader, scene, deep=deep)
            statuses.append(status)
            facts += read
        informed = bool(facts) or any(status.status == "ran" for status in statuses)
        scene = evolve(scene, facts=tuple(sorted(facts, key=lambda fact: fact.start)))
        findings, waived = [], []
        probes = [
            c
            for c in self.registry.checks
            if deep and informed and Need.MODEL in c.needs and not c.judges_plan
        ]
        answers = self.together([partial(self.run, probe, scene, deep) for probe in probes])
        probed = {probe.id: answer for probe, answer in zip(probes, answers, strict=True)}
        for check in self.registry.checks:
            if check.judges_plan:
                continue
            if Need.FACTS in check.needs and not informed:
                statuses.append(Status(check.id, "skipped", "no reader could read this text"))
                continue
            status, found = probed.get(check.id) or self.run(check, scene, deep=deep)
            statuses.append(status)
            for finding in found:
                if reason := author.excuse(finding, scene.text):
                    waived.append(Waived(finding, reason))
                else:
                    findings.append(finding)
        return Verdict(scene.text.hash, (*statuses,), (*findings,), (*waived,), scene.facts)

    def glance(self, scene: Scene) -> list[Finding]:
        """What the streaming checks see in an unfinished draft. This is advice, not a verdict."""
        streaming = (check for check in self.registry.checks if check.streams)
        return [finding for check in streaming for finding in self.run(check, scene)[1]]

    def audit(self, plan: Plan) -> Verdict:
        results = [self.run_on_plan(c, plan) for c in self.registry.checks if c.judges_plan]
        return Verdict(
            checks=tuple(status for status, _ in results),
            findings=tuple(finding for _, found in results for finding in found),
        )

    def run(self, check: Check, scene: Scene, deep: bool = False) -> tuple[Status, list[Finding]]:
        def findings() -> Iterator[Finding]:
            for finding in check.run(self._prepared(check, scene, deep)):
                yield _stamped(finding, check, scene)

        return self._guarded(check, findings)

    def run_on_plan(self, check: Check, plan: Plan) -> tuple[Status, list[Finding]]:
        def findings() -> Iterator[Finding]:
            _require_language(check, plan.story.voice.language)
            return (_stamped(finding, check, None) for finding in check.run(plan))

        return self._guarded(check, findings)

    def read(self, reader: Reader, scene: Scene, deep: bool = False) -> tuple[Status, list[Fact]]:
        def facts() -> Iterator[Fact]:
            for fact in reader.run(self._prepared(reader, scene, deep)):
                _require_quote(scene.text, fact.start, fact.quote)
                if fact.source is Source.AUTHOR:
                    raise PluginError("a reader cannot speak for the author")
                yield evolve(fact, scene=scene.number, reader=reader.id)

        return self._guarded(reader, facts)

    def _prepared(self, examiner: Check | Reader, scene: Scene, deep: bool) -> Scene:
        _require_language(examiner, scene.language)
        if scene.planned is None and examiner.needs & {Need.SPEC, Need.STORY}:
            raise Skip("needs a plan")
        if Need.MODEL in examiner.needs:
            if self.critic is None:
                raise Skip("needs a model")
            if not deep:
                raise Skip("waits for the code checks to pass")
            if reason := self.barred(examiner):
                raise Skip(reason)
            scene = evolve(scene, critic=self.critic)
        options = self.registry.owner(examiner).options
        return scene if options is None else evolve(scene, options=options)

    def _guarded(
        self, examiner: Check | Reader, work: Callable[[], Iterable[T]]
    ) -> tuple[Status, list[T]]:
        found: list[T] = []
        try:
            found.extend(work())
        except Skip as skip:
            # What it found before giving up still stands.
            return Status(examiner.id, "skipped", str(skip) or "nothing to examine"), found
        except (ProviderError, StorageError):
            raise
        except (Exception, SystemExit) as error:
            plugin = self.registry.owner(examiner).distribution
            cause = error if isinstance(error, PluginError) else f"{type(error).__name__}: {error}"
            return Status(examiner.id, "failed", f"plugin {plugin}: {cause}"), []
        return Status(examiner.id, "ran"), found


def _require_language(examiner: Check | Reader, language: str) -> None:
    known: Sequence[str] = examiner.languages
    if known and language.partition("-")[0].lower() not in known:
        raise Skip(f"knows only {', '.join(known)}, and the text's language is {language}")


def _require_quote(text: Text, start: int, quote: str) -> None:
    if not quote or start < 0 or not text.raw.startswith(quote, start):
        raise PluginError(f"the quote {quote[:60]!r} is not in the text at offset {start}")


def _stamped(finding: Finding, check: Check, scene: Scene | None) -> Finding:
    """Hold a finding to its check's declaration, and give it its severity."""
    if not isinstance(finding, Finding):
        raise PluginError(f"it yielded {finding!r:.60}, which is not a Finding")
    kind = next((kind for kind in check.kinds if kind.id == finding.kind), None)
    if kind is None:
        raise PluginError(f"it emitted the undeclared kind {finding.kind!r}")
    severity = kind.severity if finding.certain else Severity.MINOR
    if scene is None:
        return evolve(finding, severity=severity)
    span = finding.span
    if span is not None and span != scene.text.span(span.start, span.end):
        raise PluginError(f"the quote {span.text[:60]!r} is not in the text at {span.start}")
    if span is not None and (span.text or kind.scope is not Scope.SCENE):
        _require_quote(scene.text, span.start, span.text)
    if span is None and severity.blocks:
        raise PluginError(f"a blocking {kind.id} finding has no place in the text")
    return evolve(finding, severity=severity, scene=scene.number)


def _relocated(facts: Iterable[Fact], scene: Scene) -> Iterator[Fact]:
    for fact in facts:
        if (start := scene.text.raw.find(fact.quote)) >= 0:
            yield evolve(fact, start=start, scene=scene.number)
