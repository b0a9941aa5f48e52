"""Everything that is tried for one scene before it is held."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from redthread.checking.connected import ConnectedRun
from redthread.models.call_log import REPLANNING
from redthread.models.parallel import run_parallel
from redthread.planning.asking import Planner, PlanningError
from redthread.planning.scene_form import Wishes
from redthread.planning.scenes import ask_for_scenes
from redthread.store import revisions
from redthread.store.holds import Hold
from redthread.writing.briefing import Briefing
from redthread.writing.drafter import Drafting
from redthread.writing.pressure import pressure_for
from redthread.writing.tuning import Tuning
from redthread_core import Kind, Rung, Scene, Text
from redthread_core.attempt import Candidate, Draft, Pipeline
from redthread_core.journal import Entry
from redthread_core.ladder import Step
from redthread_core.records import to_data
from redthread_core.runner import Runner


def rank(draft: Draft, scene: Scene, runner: Runner) -> tuple[int, int, int]:
    """Lower is better: blocking findings, then repetition in steps of 1%, then length error."""
    text = Text(draft.text)
    verdict = runner.judge(evolve(scene, text=text, instructions=draft.instructions))
    kinds = runner.registry.kinds
    repeated = sum(len(f.quote) for f in verdict.findings if "repetition" in kinds[f.kind].tags)
    repetition = 100 * repeated // max(1, len(text.raw))
    return len(verdict.blocking), repetition, abs(text.word_count - scene.spec.words)


def _harmless(rung: Rung, kind: Kind) -> bool:
    """A strong writer's sentences all carry something, and a short echo of its own is meant.

    The avoid-list curbs its tics; one "She had" reworded among twenty would not.
    """
    echo = {"expendable", "repetition"} <= {*kind.tags}
    return not (rung.id == "prune" or echo or "tic" in kind.tags)


def _within_its_powers(rung: Rung, kind: Kind) -> bool:
    """Asked to reword a tic, a led writer gives another."""
    return not rung.needs_model or {"worn", "ornament"}.isdisjoint(kind.tags)


def _gaps(candidate: Candidate) -> int:
    return sum(len(record.of("missing")) for record in candidate.verdict.records)


@frozen
class Escalation:
    connected: ConnectedRun
    pipeline: Pipeline
    number: int
    tuning: Tuning
    note: str = ""
    #: Repair every draft, and not only the most promising, so that the author has a choice.
    every_draft: bool = False
    #: How many times the author has asked for other drafts.
    take: int = 0

    def climb(self) -> list[Candidate] | Hold:
        """The drafts that would pass the gate, best first, or else a hold."""
        run, scene_id = self.connected.run, self.pipeline.book.plan.scenes[self.number - 1].id
        self.connected.writer.scene = self.connected.critic.scene = scene_id
        lap = run.holds.next_round(scene_id)
        take = f" take {self.take}" if self.take else ""
        version = f"version {self.pipeline.book.versions[scene_id]}{take}"
        failures: list[Candidate] = []
        replanned: list[Entry] = []
        for attempt, (manner, tuning) in enumerate(self._manners(lap, replanned)):
            if attempt:
                self.connected.monitor.notice(f"  escalating: {manner}")
            key = f"{run.settings.seed} {scene_id} {version} round {lap} attempt {attempt}"
            spent = [step for failure in failures for step in failure.steps]
            candidates = self._attempt(tuning, key, manner, spent)
            if passing := [candidate for candidate in candidates if candidate.passes]:
                return self._or_redrafted(passing, tuning, key, spent)
            failures.append(candidates[0])
            if candidates[0].verdict.failed:
                break  # a broken plugin is not the draft's fault
        if replanned:
            revisions.undo(run, replanned)
            failures.pop()  # it was written to a spec that no longer stands
        best = min(failures, key=lambda one: (not one.draft.text, len(one.verdict.blocking)))
        steps = tuple(step for failure in failures for step in failure.steps)
        # The author may release it by changing its spec, so it is next judged by the plan's own.
        draft = evolve(best.draft, spec=None, conversation=())
        return Hold(scene_id, evolve(best, draft=draft, steps=steps), lap)

    def _or_redrafted(
        self, passing: list[Candidate], tuning: Tuning, key: str, spent: list[Step]
    ) -> list[Candidate]:
        """A scene that has left most of its work undone is drafted once more."""
        kinds = self.connected.runner.registry.kinds
        tags = (tag for finding in passing[0].verdict.findings for tag in kinds[finding.kind].tags)
        if "redraft" not in tags or "escalation" in tuning.without:
            return passing
        self.connected.monitor.notice("  drafting again, for the work that was left undone")
        again = self._attempt(tuning, f"{key} again", "a redraft", [*spent, *passing[0].steps])
        drafts = [*passing, *(candidate for candidate in again if candidate.passes)]
        return sorted(drafts, key=_gaps)[: len(passing)]

    def _manners(self, lap: int, replanned: list[Entry]) -> Iterator[tuple[str, Tuning]]:
        by_beats = evolve(self.tuning, by_beats=True)
        yield "first draft", self.tuning
        if "escalation" in self.tuning.without:
            return
        yield "a fresh draft", self.tuning
        yield "drafting beat by beat", by_beats
        if entry := self._replan(lap):
            replanned.append(entry)
            yield "re-planning the scene", by_beats

    def _replan(self, lap: int) -> Entry | None:
        """New content for the scene. Its threads and length stay; an author's scene stays whole."""
        run, plan = self.connected.run, self.pipeline.book.plan
        old = plan.scenes[self.number - 1]
        if old.locked or self.pipeline.book.commit_at(self.number) or not plan.story.cast:
            return None
        connected, seed = self.connected, run.settings.seed
        planner = Planner(connected.writer, connected.runner, connected.monitor, seed, REPLANNING)
        try:
            plan = ask_for_scenes(planner, plan, [self.number], Wishes(key=f"round {lap}"))
        except PlanningError as error:
            connected.monitor.notice(f"  {error}")
            return None
        reason = f"scene {self.number} was re-planned after three drafts were refused"
        return revisions.revise(run, plan, reason, amendment=True)

    def _attempt(self, tuning: Tuning, key: str, manner: str, spent: list[Step]) -> list[Candidate]:
        connected, pipeline = self.connected, self.pipeline
        tuning = tuning.for_scene(pipeline.book, self.number)
        if tuning.trusted or tuning.led:
            worth_trying = _harmless if tuning.trusted else _within_its_powers
            pipeline = evolve(pipeline, worth_trying=worth_trying)
        history: dict[str, object] = {"escalation": manner, "discarded_steps": to_data(spent)}
        drafts: list[Draft] = []

        def next_best(scene: Scene) -> Draft:
            if not drafts:
                briefing = Briefing(pipeline.book, tuning, connected.runner.registry, self.note)
                briefed = briefing.brief(scene, connected.writer, f"take {self.take}")
                scene, brief = briefed.scene, briefed.brief
                history.update(briefed.changes)
                history["pressure"] = pressure = pressure_for(pipeline.book, scene)
                pressed = tuning.under(pressure)
                keys = (f"{key} draft {n}" for n in range(tuning.drafts))
                jobs = [
                    Drafting(scene, brief, connected.writer, connected.runner, pressed, k)
                    for k in keys
                ]
                # The author's note may overrule a beat, which must not then be written back in.
                spec = evolve(scene.spec, beats=()) if self.note else scene.spec
                written = run_parallel(connected.writer, [job.write for job in jobs])
                drafts.extend(evolve(draft, spec=spec) for draft in written)
                if len(drafts) > 1:
                    drafts.sort(key=lambda draft: rank(draft, scene, connected.runner))
            draft = drafts.pop(0)
            return evolve(draft, provenance={**draft.provenance, **history})

        repair, wanted = "repairs" not in tuning.without, tuning.drafts if self.every_draft else 1
        return [pipeline.prepare(self.number, next_best, repair=repair) for _ in range(wanted)]
