from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from attrs import evolve

from redthread.api.manuscripts import check
from redthread.checking.places import further_places, place_of
from redthread.checking.ranking import Ranking, ranked
from redthread.checking.review import Review
from redthread.checking.waivers import finding_id, is_slip
from redthread.cli.focus_options import focus_options
from redthread.cli.full_speed import at_full_speed
from redthread.cli.options import PATH, json_option, model_options, reading_options
from redthread.cli.output import emit, printable, say, say_json, say_table
from redthread.cli.progress import logging_monitor
from redthread.phrasing import counted, shortened
from redthread_core import Finding, Kind

if TYPE_CHECKING:
    from redthread.checking.focus import Focus
    from redthread.models.options import ModelOptions

TICS_SHOWN, EACH_KIND_SHOWN, QUERIES_SHOWN, PLACES_SHOWN = 10, 3, 10, 4


def _show_finding(finding: Finding, review: Review, everything: bool) -> None:
    here = place_of(finding)
    new = "new: " * bool(review.news and finding in review.news.new)
    say(
        f"  {review.place(here.scene, here.start)}: {finding.severity}: {new}"
        f"{review.worded(finding)} [{finding_id(finding)}]",
        colour="red" if finding.blocks else None,
    )
    if finding.quote:
        say(f"      {shortened(review.in_context(here))}")
    for other in finding.related if is_slip(finding) else ():
        say(f"    against {review.place(other.scene, other.start)}:")
        say(f"      {shortened(review.shown(other.scene, other.quote))}")
    others = further_places(finding)
    if places := list(dict.fromkeys(review.place(other.scene, other.start) for other in others)):
        shown = places[: None if everything else PLACES_SHOWN]
        more = f"; and {len(places) - len(shown):,} more" * (shown != places)
        say(f"    also at {'; '.join(shown)}{more}")


def _show_kind(kind: Kind, findings: Sequence[Finding], review: Review, most: int | None) -> None:
    say(f"\n{kind.name} ({len(findings)}): {kind.id}", bold=True)
    for finding in findings[:most]:
        _show_finding(finding, review, most is None)


def _show(ranking: Ranking, review: Review, everything: bool) -> None:
    if ranking.contradictions:
        say(f"\nContradictions ({len(ranking.contradictions)})", bold=True)
    for finding in ranking.contradictions:
        _show_finding(finding, review, everything)
    for kind, findings in ranking.inconsistencies:
        _show_kind(kind, findings, review, None if everything else QUERIES_SHOWN)
    if ranking.tics:
        say(f"\nThis book's tics ({len(ranking.tics)})", bold=True)
        rows = [
            (
                repr(t.words),
                sum(t.uses),
                sum(map(bool, t.uses)),
                f"{t.rate:.1f}",
                f"{t.human_rate:g}",
                finding_id(t.findings[0]),
            )
            for t in ranking.tics[: None if everything else TICS_SHOWN]
        ]
        say_table(
            [("", "uses", "scenes", "in 10,000 words", "novelists, at most", "id"), *rows], "  "
        )
    for kind, findings in ranking.groups:
        _show_kind(kind, findings, review, None if everything else EACH_KIND_SHOWN)
    ran = sum(status.status == "ran" for status in review.checks)
    # A run's author has waived their own faults only at the gate, so those are listed too.
    listed = set(map(finding_id, review.findings))
    unlisted = sum(finding_id(waived.finding) not in listed for waived in review.waived)
    waived = f", {unlisted} waived" if unlisted else ""
    say(
        f"\n{counted(len(review.findings), 'finding')}{waived}; {ran} of {len(review.checks)} "
        "checks ran."
    )
    if news := review.news:
        counts = f"{len(news.new):,} new and {len(news.gone):,} gone"
        say(f"The book has {counts} since {news.name}, checked {news.time}.")
    for status in review.checks:
        if status.status == "failed":
            say(f"{status.id} FAILED: {status.reason}", colour="red")
        elif "failed its exam" in (status.reason or ""):
            say(f"{status.id} was skipped, since {status.reason}", colour="yellow")
    if review.findings and not everything:
        say(
            "--all lists every one. `explain KIND` explains; `waive PATH ID... --reason TEXT` "
            "dismisses."
        )


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--all", "everything", is_flag=True, help="List every finding.")
@click.option("--diff", is_flag=True, help="Print the repairs that need no model, as a patch.")
@click.option("--no-opinions", is_flag=True, help="Ask a model about continuity alone.")
@focus_options
@reading_options
@model_options
@json_option
def command(
    paths: Sequence[Path],
    everything: bool,
    diff: bool,
    no_opinions: bool,
    encoding: str | None,
    headings: tuple[str, ...],
    models: ModelOptions,
    focus: Focus,
    as_json: bool,
) -> int:
    """Check files, a folder, a project or a run. A model is used only if one is named here."""
    models = evolve(models, opinions=not no_opinions)
    with at_full_speed():
        review = check(
            *paths,
            encoding=encoding,
            headings=headings,
            model=models,
            monitor=logging_monitor(),
            focus=focus,
        )
    if diff:
        from redthread.checking.patch import patch

        emit(printable("".join(patch(review))))
    elif as_json:
        say_json(review.as_json())
    else:
        say(
            f"{review.title}: {review.words:,} words in {counted(len(review.sections), 'scene')}",
            bold=True,
        )
        if review.focus:
            chosen = (one.title for one in review.chapters if one.scenes[0] in review.focus)
            say(f"Only {shortened(', '.join(chosen))}, held against the whole.")
        if focus.new and review.news and review.news.gone and not review.focus:
            say(f"\nGone ({len(review.news.gone)})", bold=True)
            for line in review.news.gone[: None if everything else QUERIES_SHOWN]:
                say(f"  {line}")
        _show(ranked(review), review, everything or focus.new)
    return 0 if review.passes else 1
