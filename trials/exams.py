"""Sit models for every probe's exam: `python -m trials.exams SCHEME:NAME...`."""

import sys
from contextlib import closing

from redthread.calls.choosing import connect
from redthread.calls.exams import Examiner
from redthread.plugin_sets import load_registry

if __name__ == "__main__":
    registry = load_registry()
    for name in sys.argv[1:]:
        with closing(connect(name, registry, print)) as model:
            examiner = Examiner(registry, model, lambda message: None)
            for probe in examiner.probes():
                print(f"{probe.id:16}{examiner.barred(probe) or f'{name} passed'}", flush=True)
