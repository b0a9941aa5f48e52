"""Sit models for every probe's exam: `python -m trials.exams SCHEME:NAME...`."""

import sys
from contextlib import closing

from redthread.checking.probes import probes, runner_with_critic
from redthread.models.choosing import connect
from redthread.monitor import Monitor
from redthread.store.plugin_sets import load_registry

if __name__ == "__main__":
    registry = load_registry()
    for name in sys.argv[1:]:
        with closing(connect(name, registry, Monitor(print))) as model:
            barred = runner_with_critic(registry, model, Monitor()).barred
            for probe in probes(registry):
                print(f"{probe.id:16}{barred(probe) or f'{name} passed'}", flush=True)
