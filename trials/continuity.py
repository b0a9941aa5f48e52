"""Planted contradictions and decoys in real novels: `python -m trials.continuity CORPUS`.

Each case's two paragraphs go chapters apart into a novel, twelve cases to a book. With `--model`,
the model reads only the scenes that hold them, cut down to those paragraphs, since a novel would
take it hours.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from redthread.checking.probes import runner_with_critic
from redthread.checking.reviewing import review_manuscript
from redthread.manuscript.reading import read_manuscript
from redthread.models.choosing import connect
from redthread.monitor import Monitor
from redthread.store.plugin_sets import load_registry
from redthread_core import Finding
from redthread_core.runner import Runner


def continuity_findings(book: str, runner: Runner) -> list[Finding]:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "book.md"
        path.write_text(book, "utf-8")
        review = review_manuscript(read_manuscript([path]), runner, Monitor())
    if failed := [status for status in review.checks if status.status == "failed"]:
        raise SystemExit(str(failed))
    return [finding for finding in review.findings if finding.kind.startswith("continuity_")]


def planted_in(novel: str, cases: Sequence[dict[str, Any]]) -> str:
    paragraphs = novel.split("\n\n")
    step = len(paragraphs) // (2 * len(cases) + 2)
    for index, case in enumerate(cases, 1):
        paragraphs[index * step] += "\n\n" + case["earlier"]
        paragraphs[(index + len(cases)) * step] += "\n\n" + case["later"]
    return "\n\n".join(paragraphs)


def about(finding: Finding, *passages: str) -> bool:
    quotes = (finding.quote, *(related.quote for related in finding.related))
    return any(quote in passage or passage in quote for quote in quotes for passage in passages)


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def planted(corpus: Path, cases: list[dict[str, Any]], runner: Runner, show: bool) -> None:
    novels = sorted((corpus / "human").glob("*.txt"))
    flagged, total, others = Counter[str](), Counter[str](), []
    for index, novel in enumerate(novels):
        own = cases[index :: len(novels)]
        book = planted_in(novel.read_text("utf-8"), own)
        if runner.critic:
            book = "\n\n* * *\n\n".join(case[part] for part in ("earlier", "later") for case in own)
        found = continuity_findings(book, runner) if own else []
        for case in own:
            group = case["id"].rpartition("-")[2] if case["is_error"] else "decoys"
            hit = any(about(finding, case["later"]) for finding in found)
            total[group] += 1
            flagged[group] += hit
            if show and hit != case["is_error"] and group != "oblique":
                print(f"{'flagged' if hit else 'missed'} {case['id']}")
        stray = [f for f in found if not any(about(f, case["later"]) for case in own)]
        others.append(len(stray))
        for finding in stray if show else ():
            print(f"  {novel.stem[:8]} {finding.severity} {finding.message}")
            print(f"     {finding.quote[:130]!r} / {finding.related[0].quote[:130]!r}")
    for group, count in total.items():
        print(f"{group}: {flagged[group]} of {count} flagged")
    print(f"other continuity findings in each book: {others}")


def constory(corpus: Path, runner: Runner) -> None:
    (path,) = (corpus / "continuity").glob("constory*.jsonl")
    records = rows(path)
    found = {text: continuity_findings(text, runner) for text in {r["text"] for r in records}}
    errors = [record for record in records if record["has_error"]]
    caught = sum(
        any(about(f, r["later_quote"], r["earlier_quote"]) for f in found[r["text"]])
        for r in errors
    )
    quiet = [len(found[record["text"]]) for record in records if not record["has_error"]]
    print(
        f"ConStory: {caught} of {len(errors)} errors caught; {sum(quiet)} findings in {len(quiet)} "
        "stories with none reported"
    )


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--model", metavar="SCHEME:NAME")
@click.option("--every", default=1, help="Take only every Nth case.")
@click.option("--cases", "case_file", type=Path, help="Cases other than the corpus's own.")
@click.option("--show", is_flag=True, help="Print each miss and false alarm.")
def main(corpus: Path, model: str | None, every: int, case_file: Path | None, show: bool) -> None:
    registry = load_registry()
    cases = rows(case_file or corpus / "continuity" / "planted.jsonl")[::every]
    with ExitStack() as stack:
        runner = Runner(registry)
        if model:
            critic = stack.enter_context(closing(connect(model, registry, Monitor(print))))
            runner = runner_with_critic(registry, critic, Monitor(print))
        planted(corpus, cases, runner, show)
    if not model and not case_file:
        constory(corpus, runner)


if __name__ == "__main__":
    main()
