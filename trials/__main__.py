"""Run every built-in check's cases. A miss either way exits 1."""

import sys
from collections import Counter

from redthread.testkit.trial import trials
from redthread_core.plugins import discover
from redthread_core.registry import Registry

registry = Registry(discover(lambda name: name == "redthread-fiction"))
results = [trial for check in registry.checks for trial in trials(check, registry)]
for trial in results:
    if trial.result != "passed":
        print(trial)
counts = Counter(trial.result for trial in results)
print(
    f"trials: {counts['passed']} passed, {counts['failed']} failed, {counts['unmeasured']} skipped"
)
sys.exit(counts["failed"] > 0)
