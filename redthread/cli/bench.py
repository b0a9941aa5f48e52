from __future__ import annotations

import click
from attrs import asdict

from redthread.cli.options import json_option
from redthread.cli.output import say, say_json, say_table
from redthread.cli.progress import logging_monitor
from redthread.models.profile import Profile, profile_folder
from redthread.writing.bench import bench_model


def _show(profile: Profile) -> None:
    def shown(value: float | None, form: str) -> str:
        return "not measured" if value is None else format(value, form)

    passed = [probe for probe, passes in profile.exams.items() if passes]
    sound = profile.sound_up_to and f"not seen up to {profile.sound_up_to:,} tokens"
    say(profile.model, bold=True)
    rows = [
        ("schema adherence", shown(profile.schema_adherence, ".0%")),
        ("length, of that asked", shown(profile.length, ".0%")),
        ("beats followed, by their words", shown(profile.beats_followed, ".0%")),
        ("output tokens a second", shown(profile.tokens_per_second, ".1f")),
        ("exams passed", (", ".join(passed) or "none") if profile.exams else "not measured"),
        (
            "degrades at a brief of",
            shown(profile.degrades_at, ",") if profile.degrades_at else sound or "not measured",
        ),
        ("`write` will draft", "beat by beat" if profile.by_beats else "whole scenes"),
        ("keeps a secret", {True: "yes", False: "no", None: "not measured"}[profile.keeps_secrets]),
        ("drafts to read", profile_folder(profile.model)),
    ]
    say_table(rows, "  ")


@click.command()
@click.option("--model", "names", metavar="SCHEME:NAME", multiple=True, help="May be repeated.")
@click.option(
    "--local", "local_names", metavar="NAME", multiple=True, help="Short for --model ollama:NAME."
)
@click.option(
    "--words", default=600, type=click.IntRange(100, 3000), help="The length of each draft."
)
@click.option("--quick", is_flag=True, help="One draft; no exams and no larger briefs.")
@json_option
def command(
    names: tuple[str, ...], local_names: tuple[str, ...], words: int, quick: bool, as_json: bool
) -> None:
    """Measure models on a real brief, and save the profiles that `write` goes by."""
    profiles = []
    chosen: list[str | None] = [*names, *(f"ollama:{name}" for name in local_names)]
    for name in chosen or [None]:
        profiles.append(bench_model(name, words, quick, logging_monitor()))
        if not as_json:
            _show(profiles[-1])
    if as_json:
        say_json(
            {"profiles": [asdict(profile) | {"by_beats": profile.by_beats} for profile in profiles]}
        )
