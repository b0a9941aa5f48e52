"""Run every planted defect and clean control. A miss, or a gap in the proof, exits 1."""

import sys
from collections import Counter

import click

from redthread.config.installed import discover
from redthread.models.choosing import connect
from redthread.monitor import Monitor
from redthread.testkit.trial import reader_trials, trials, unproven
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from trials import boundaries
from trials.planted import planted_trials
from trials.thresholds import unpinned


@click.command()
@click.option("--model", metavar="SCHEME:NAME", help="Repair with this, not the cases' replies.")
def main(model: str | None) -> None:
    registry = Registry(discover(lambda name: name == "redthread-fiction"))
    writer = connect(model, registry, Monitor(print)) if model else None
    results = [trial for check in registry.checks for trial in trials(check, registry, writer)]
    results += [
        trial for reader in registry.readers for trial in reader_trials(reader, registry, writer)
    ]
    results += planted_trials(registry, writer)
    for trial in results:
        if trial.result == "failed":
            print(trial)
    shown = {rung for trial in results for rung in trial.rungs}
    gaps = [f"boundary: {failure}" for failure in boundaries.failures(Runner(registry))]
    gaps += [f"no trial notices a change to {threshold}" for threshold in unpinned(registry)]
    if not model:  # a real model may clear a case by another rung
        kinds = unproven(registry.kinds.values(), results)
        gaps += [f"no trial draws {kind} at its severity and clears it" for kind in kinds]
        idle = (rung.id for rung in registry.rungs if rung.id not in shown)
        gaps += [f"no trial shows the rung {rung} clearing anything" for rung in idle]
    for gap in gaps:
        print(gap)
    counts = Counter(trial.result for trial in results)
    print(
        f"trials: {counts['passed']} passed, {counts['failed']} failed, {counts['unmeasured']} "
        "skipped for want of a model"
    )
    sys.exit(bool(counts["failed"] or gaps))


if __name__ == "__main__":
    main()
