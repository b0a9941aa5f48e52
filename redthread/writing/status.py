"""A run's figures, derived from its records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import field, frozen

from redthread.config.user import read_config
from redthread.models.budget import cost_of
from redthread.models.call_log import PLANNING, Call, CallLog
from redthread.models.metered import GREETING
from redthread.store.holds import Hold
from redthread.store.revisions import REVISION
from redthread.store.run import Run
from redthread.store.working_copy import Unsynced
from redthread.writing.promised import Unkept, unkept_promises
from redthread_core import Story
from redthread_core.book import Commit
from redthread_core.ladder import Step
from redthread_core.records import from_data
from redthread_core.verdict import AUTHORSHIP, Verdict


@frozen
class Usage:
    calls: int
    prompt_tokens: int
    output_tokens: int
    cached_tokens: int
    reasoning_tokens: int
    seconds: float


@frozen
class Debt:
    thread: str
    scene: int
    obligation: str


@frozen
class SceneWaiver:
    scene: int
    kind: str
    quote: str
    reason: str


@frozen
class RungRecord:
    attempts: int
    successes: int


@frozen
class HeldScene:
    scene: int
    #: Its best draft, the file that holds it, and why the gate refused it.
    text: str
    path: Path
    verdict: Verdict
    locked: bool

    @classmethod
    def of(cls, run: Run, number: int, hold: Hold) -> HeldScene:
        best, locked = hold.best, run.book.plan.scenes[number - 1].locked
        return cls(number, best.draft.text, run.holds.draft_path(hold), best.verdict, locked)


@frozen
class RunStatus:
    story: Story
    planned: int
    committed: int
    words: int
    hold: HeldScene | None
    #: Everything after `plan`, and `plan` itself.
    writing: Usage
    planning: Usage
    #: None if no model that was used has a price.
    cost: float | None
    threads: Mapping[str, str]
    obligations: Mapping[str, int]
    debts: tuple[Debt, ...]
    amendments: tuple[str, ...]
    waivers: tuple[SceneWaiver, ...]
    waived_by_authorship: int
    unsynced: Unsynced
    #: The checks that the last scene skipped, with their reasons.
    skipped: Mapping[str, str | None]
    rungs: Mapping[str, RungRecord]
    unkept: tuple[Unkept, ...]
    #: Seconds of writing, by the calls' role. "prompt" has every call's wait for its first word.
    time: Mapping[str, float] = field(factory=dict, hash=False)

    @property
    def held(self) -> int | None:
        return self.hold.scene if self.hold else None

    @property
    def finished(self) -> bool:
        return self.committed == self.planned


def status_of(run: Run) -> RunStatus:
    book, plan, calls = run.book, run.book.plan, CallLog.of_run(run.path).calls
    commits = [commit for _, commit in book.committed()]
    owed = Counter(item.status for commit in commits for item in commit.owed)
    writing = [call for call in calls if call.role != PLANNING]
    prices = read_config().prices
    priced = any(call.model in prices for call in calls)
    return RunStatus(
        story=plan.story,
        planned=len(plan.scenes),
        committed=len(commits),
        words=sum(commit.words for commit in commits),
        hold=HeldScene.of(run, *held) if (held := run.hold()) else None,
        writing=_usage(writing),
        planning=_usage([call for call in calls if call.role == PLANNING]),
        cost=sum(cost_of(call, prices) for call in calls) if priced else None,
        threads=book.thread_states(),
        obligations={status: owed[status] for status in ("confirmed", "unmet", "not judged")},
        debts=tuple(
            Debt(thread.id, number, debt)
            for thread in plan.story.threads
            for number, unmet in [book.debts(thread.id, len(plan.scenes) + 1)]
            for debt in unmet
        ),
        amendments=(
            *(e.data["reason"] for e in run.journal.live(REVISION) if e.data.get("amendment")),
            *(
                f"scene {number} amended: {commit.provenance['amended']}"
                for number, commit in book.committed()
                if "amended" in commit.provenance
            ),
        ),
        waivers=tuple(
            SceneWaiver(number, waiver.kind, waiver.about or waiver.quote, waiver.reason)
            for number in plan.numbers.values()
            for waiver in book.authorship(number).waivers
        ),
        waived_by_authorship=sum(
            waived.reason == AUTHORSHIP for commit in commits for waived in commit.verdict.waived
        ),
        unsynced=run.copy.unsynced(),
        skipped={
            s.id: s.reason for c in commits[-1:] for s in c.verdict.checks if s.status == "skipped"
        },
        rungs=_rung_records(run, commits),
        unkept=tuple(unkept_promises(book)),
        time=_time(writing),
    )


def _usage(calls: Sequence[Call]) -> Usage:
    return Usage(
        len(calls),
        sum(call.reply.prompt_tokens for call in calls),
        sum(call.reply.output_tokens for call in calls),
        sum(call.reply.cached_tokens for call in calls),
        sum(call.reply.reasoning_tokens for call in calls),
        round(sum(call.seconds for call in calls), 1),
    )


def _time(calls: Sequence[Call]) -> dict[str, float]:
    seconds = defaultdict[str, float](float)
    for call in (call for call in calls if call.role != GREETING):
        seconds["prompt"] += call.waited
        seconds[call.role] += call.seconds - call.waited
    return {part: round(spent, 1) for part, spent in seconds.items() if spent}


def _rung_records(run: Run, commits: Sequence[Commit]) -> dict[str, RungRecord]:
    steps = [step for commit in commits for step in commit.steps]
    for commit in commits:
        steps += from_data(commit.provenance.get("discarded_steps", []), list[Step])
    if held := run.hold():
        steps += held[1].best.steps
    kept = Counter(step.rung for step in steps if step.outcome == "kept")
    tried = Counter(step.rung for step in steps)
    return {rung: RungRecord(count, kept[rung]) for rung, count in tried.most_common()}
