"""Stories with the slips of a draft: `python -m trials.slips FOLDER [--model MODEL]`.

FOLDER holds NAME.md and NAME.json, which lists the slips and their mends. A slip is caught if a
finding quotes it, and goes when it is mended. Any other finding of contradiction or
inconsistency, in the story or in the mended story, is a false alarm.
"""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from redthread import ModelOptions, check
from redthread.checking.waivers import is_slip
from redthread_core import Finding


def slips_found(story: str, model: str | None) -> list[Finding]:
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "story.md").write_text(story, "utf-8")
        found = check(path, model=ModelOptions(model, opinions=False)).findings
        return [f for f in found if is_slip(f) or f.kind.startswith("consistency_")]


def quotes(finding: Finding, passage: str, story: str) -> bool:
    start = story.index(passage)
    for quote in (finding.quote, *(other.quote for other in finding.related)):
        near = story[max(0, start - len(quote) + 1) : start + len(passage) + len(quote) - 1]
        if quote in near:
            return True
    return False


def scored(key: Path, model: str | None) -> Counter[str]:
    story = mended = key.with_suffix(".md").read_text("utf-8")
    slips = [case for case in json.loads(key.read_text("utf-8"))["cases"] if case["is_error"]]
    for slip in slips:
        mended = mended.replace(slip["later"], slip["fixed"])
    alarms = slips_found(mended, model)
    remaining = {(alarm.message, alarm.quote) for alarm in alarms}
    found = [f for f in slips_found(story, model) if (f.message, f.quote) not in remaining]
    alarms += (f for f in found if not any(quotes(f, slip["later"], story) for slip in slips))
    tally = Counter(alarms=len(alarms), blocking=sum(alarm.blocks for alarm in alarms))
    for slip in slips:
        named = slip["kind"] in ("consistency", "timeline")
        sort = slip["kind"] if named else "plain" if slip["plain"] else "implied"
        tally[sort] += 1
        tally[f"{sort} caught"] += any(quotes(finding, slip["later"], story) for finding in found)
    return tally


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--model", metavar="SCHEME:NAME")
def main(folder: Path, model: str | None) -> None:
    keys, tally = sorted(folder.glob("*.json")), Counter[str]()
    for key in keys:
        tally.update(scored(key, model))
    for sort in ("consistency", "timeline", "plain", "implied"):
        print(f"{sort}: {tally[f'{sort} caught']} of {tally[sort]}")
    print(f"{tally['alarms']} false alarms, {tally['blocking']} blocking, in {len(keys)} stories")


if __name__ == "__main__":
    main()
