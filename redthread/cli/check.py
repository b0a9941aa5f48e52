from __future__ import annotations

from pathlib import Path

import click

from redthread.checking.review import review_manuscript, review_run
from redthread.cli.options import PATH, json_option
from redthread.cli.output import say, say_json, shortened, warn
from redthread.manuscript.reading import read_manuscript
from redthread.plugin_sets import BUILT_IN, load_registry
from redthread.run.folder import Run, is_run
from redthread_core.runner import Runner


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@json_option
def command(paths: tuple[Path, ...], as_json: bool) -> int:
    """Check files, a folder or a run."""
    run = Run(paths[0]) if is_run(paths[0]) else None
    runner = Runner(load_registry(run))
    for plugin in runner.registry.plugins:
        if plugin.distribution != BUILT_IN and not plugin.validated:
            warn(f"The plugin {plugin.distribution} is unvalidated: a check of its has no cases.")
    review = review_run(run, runner) if run else review_manuscript(read_manuscript(paths), runner)
    if as_json:
        say_json(review.as_json())
    else:
        for finding in review.findings:
            line = review.line(finding.scene, finding.span.start if finding.span else 0)
            where = f"{review.sections[finding.scene - 1].file}:{line}"
            say(f"{where}: {finding.severity} {finding.kind}: {finding.message}")
            say(f"    {shortened(finding.quote)}")
        say(f"{review.words:,} words, {len(review.findings)} findings.")
    return 0 if review.passes else 1
