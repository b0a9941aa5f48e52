"""Run readers and checks, so that not knowing never looks like passing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from attrs import evolve, frozen

from redthread_core.declarations import Check, Need, Reader
from redthread_core.errors import PluginError, ProviderError, Skip, StorageError
from redthread_core.fact_views import View, Views, seen_through
from redthread_core.facts import Fact, Source
from redthread_core.findings import Finding, Scope, Severity
from redthread_core.model import Model, Reply, Request, Watcher, WrappedModel
from redthread_core.registry import Registry
from redthread_core.scene import Scene
from redthread_core.scene_record import Record
from redthread_core.story import Plan
from redthread_core.text import Text
from redthread_core.verdict import NO_AUTHOR, Authorship, Status, Verdict, Waived, overall

T = TypeVar("T")


@frozen
class Runner:
    registry: Registry
    critic: Model | None = None
    #: Why the critic's answers do not count for a probe, or None once it has passed the exam.
    barred: Callable[[Check | Reader], str | None] = lambda probe: None
    #: Does independent jobs, perhaps at once, and gives their results in order.
    together: Callable[[Sequence[Callable[[], Any]]], list[Any]] = lambda jobs: [j() for j in jobs]
    #: Whether `barred` can answer for a probe without an exam being sat.
    examined: Callable[[Check | Reader], bool] = lambda probe: True

    def judge(
        self,
        scene: Scene,
        *,
        deep: bool = False,
        carried: Iterable[Fact | Record] = (),
        author: Authorship = NO_AUTHOR,
    ) -> Verdict:
        """Read the facts, then run every check. Only a `deep` judgement calls the model.

        `carried` holds what the model read in an earlier version; what is still there counts.
        """
        statuses: list[Status] = []
        read = list(_relocated(carried, scene))
        for reader in self.registry.readers:
            status, more = self.read(reader, _having(scene, read, facts=False), deep=deep)
            statuses.append(status)
            read += more
        scene = _having(scene, read)
        of_facts = {reader.id for reader in self.registry.readers if not reader.quotes_only}
        views = Views(scene, (s.id for s in statuses if s.status == "ran" and s.id in of_facts))
        checks = [check for check in self.registry.checks if not check.judges_plan]
        sets = {check.id: self.registry.reader_sets(check) for check in checks}
        shown = {each: [*views.through(each)] for each in set(sets.values())}
        jobs = {c.id: partial(self._run_on_all, c, shown[sets[c.id]], deep) for c in checks}
        probes = [check.id for check in checks if deep and Need.MODEL in check.needs]
        probed = dict(zip(probes, self.together([jobs[probe] for probe in probes]), strict=True))
        findings, waived = [], []
        for check in checks:
            status, found = probed.get(check.id) or jobs[check.id]()
            statuses.append(status)
            for finding in found:
                if reason := author.excuse(finding, scene.text):
                    waived.append(Waived(finding, reason))
                else:
                    findings.append(finding)
        verdict = Verdict(scene.text.hash, (*statuses,), (*findings,), (*waived,), scene.facts)
        return evolve(verdict, records=scene.records)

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

    def read(
        self, reader: Reader, scene: Scene, deep: bool = False
    ) -> tuple[Status, list[Fact | Record]]:
        def reading() -> Iterator[Fact | Record]:
            shown = seen_through(scene, self.registry.reader_sets(reader)[0])
            for read in reader.run(self._prepared(reader, shown, deep)):
                for claim in read.claims if isinstance(read, Record) else [read]:
                    _require_quote(scene.text, claim.start, claim.quote)
                if isinstance(read, Record):
                    kept = Record(read.claims) if reader.quotes_only else read
                    yield evolve(kept, reader=reader.id, examined=reader.sits_exam)
                elif read.source is Source.AUTHOR or reader.quotes_only:
                    raise PluginError("a reader cannot speak for the author, or without an exam")
                else:
                    yield evolve(read, scene=scene.number, reader=reader.id)

        return self._guarded(reader, reading)

    def _run_on_all(
        self, check: Check, views: Sequence[View], deep: bool
    ) -> tuple[Status, list[Finding]]:
        """What a check finds in any view. It has failed if it failed in one."""
        statuses: list[Status] = []
        findings: list[Finding] = []
        for view in views:
            if Need.FACTS in check.needs and not view.informed:
                continue
            status, found = self.run(check, view.scene, deep)
            statuses.append(status)
            if not view.may_block:
                new = (finding for finding in found if finding not in findings)
                found = [evolve(f, certain=False, severity=Severity.MINOR) for f in new]
            findings += [finding for finding in found if finding not in findings]
        unread = Status(check.id, "skipped", "no reader could read this text")
        return overall(statuses) if statuses else unread, findings

    def _prepared(self, inspector: Check | Reader, scene: Scene, deep: bool) -> Scene:
        _require_language(inspector, scene.language)
        if scene.planned is None and inspector.needs & {Need.SPEC, Need.STORY}:
            raise Skip("needs a plan")
        if Need.MODEL in inspector.needs:
            if self.critic is None:
                raise Skip("needs a model")
            if not deep:
                raise Skip("waits for the code checks to pass")
            scene = evolve(scene, critic=self.critic)
        if self.critic and inspector.sits_exam:
            if self.examined(inspector) and (reason := self.barred(inspector)):
                raise Skip(reason)
            examined = _Examined(self.critic, partial(self.barred, inspector))
            scene = evolve(scene, critic=examined)
        options = self.registry.owner(inspector).options
        return scene if options is None else evolve(scene, options=options)

    def _guarded(
        self, inspector: Check | Reader, work: Callable[[], Iterable[T]]
    ) -> tuple[Status, list[T]]:
        found: list[T] = []
        try:
            found.extend(work())
        except Skip as skip:
            # What it found before giving up still stands.
            return Status(inspector.id, "skipped", str(skip) or "nothing to examine"), found
        except (ProviderError, StorageError):
            raise
        except (Exception, SystemExit) as error:
            plugin = self.registry.owner(inspector).distribution
            cause = error if isinstance(error, PluginError) else f"{type(error).__name__}: {error}"
            return Status(inspector.id, "failed", f"plugin {plugin}: {cause}"), []
        if inspector.sits_exam and not self.examined(inspector):
            return Status(inspector.id, "skipped", "had nothing to ask the model"), found
        return Status(inspector.id, "ran"), found


def _require_language(inspector: Check | Reader, language: str) -> None:
    known: Sequence[str] = inspector.languages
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


def _relocated(carried: Iterable[Fact | Record], scene: Scene) -> Iterator[Fact | Record]:
    find = scene.text.raw.find
    for read in carried:
        if isinstance(read, Record):
            claims = (evolve(claim, start=find(claim.quote)) for claim in read.claims)
            yield evolve(read, claims=tuple(claim for claim in claims if claim.start >= 0))
        elif (start := find(read.quote)) >= 0:
            yield evolve(read, start=start, scene=scene.number)


def _having(scene: Scene, read: Sequence[Fact | Record], facts: bool = True) -> Scene:
    found = (one for one in read if facts and isinstance(one, Fact))
    records = tuple(one for one in read if isinstance(one, Record))
    return evolve(scene, facts=tuple(sorted(found, key=lambda fact: fact.start)), records=records)


class _Examined(WrappedModel):
    """Sits a probe's exam only when the probe first asks it something."""

    def __init__(self, inner: Model, barred: Callable[[], str | None]) -> None:
        super().__init__(inner)
        self._barred = barred

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        if reason := self._barred():
            raise Skip(reason)
        return self.inner.complete(request, watch)
