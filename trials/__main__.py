"""Run every planted defect and clean control. A miss either way exits 1."""

import sys
from collections import Counter

import click

from redthread.calls.choosing import connect
from redthread.testkit.trial import reader_trials, trials
from redthread_core.plugins import discover
from redthread_core.registry import Registry
from trials.planted import planted_trials
from trials.thresholds import unpinned


@click.command()
@click.option("--model", metavar="SCHEME:NAME", help="Repair with this, not the cases' replies.")
def main(model: str | None) -> None:
    registry = Registry(discover(lambda name: name == "redthread-fiction"))
    writer = connect(model, registry, print) if model else None
    results = [trial for check in registry.checks for trial in trials(check, registry, writer)]
    results += [
        trial for reader in registry.readers for trial in reader_trials(reader, registry, writer)
    ]
    results += planted_trials(registry, writer)
    for trial in results:
        if trial.result == "failed":
            print(trial)
    for threshold in unpinned(registry):
        print(f"no trial notices a change to {threshold}")
    shown = {rung for trial in results for rung in trial.rungs}
    unproven = [rung.id for rung in registry.rungs if rung.id not in shown]
    if unproven:
        print(f"no trial shows these rungs clearing anything: {', '.join(unproven)}")
    counts = Counter(trial.result for trial in results)
    print(f"{counts['unmeasured']} trials need a model, and count as skipped")
    print(
        f"trials: {counts['passed']} passed, {counts['failed']} failed, {counts['unmeasured']} "
        "skipped"
    )
    sys.exit(bool(counts["failed"] or (unproven and not model)))


main()
