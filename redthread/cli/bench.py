from __future__ import annotations

from contextlib import closing

import click
from attrs import asdict

from redthread.calls.choosing import choose_writer, connect
from redthread.calls.log import CallLog
from redthread.calls.metered import Metered
from redthread.cli.options import json_option
from redthread.cli.output import log, say, say_json, say_table
from redthread.plugin_sets import load_registry
from redthread.profiles.bench import Bench
from redthread.profiles.profile import Profile, profile_folder, save_profile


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
    registry, profiles = load_registry(), []
    for name in [*names, *(f"ollama:{name}" for name in local_names)] or [
        choose_writer(None, registry).name
    ]:
        with closing(Metered(connect(name, registry, log), CallLog(), log)) as model:
            log(f"model: {model.name}")
            profiles.append(Bench(model, registry, words, log).profile(quick))
        save_profile(profiles[-1])
        if not as_json:
            _show(profiles[-1])
    if as_json:
        say_json(
            {"profiles": [asdict(profile) | {"by_beats": profile.by_beats} for profile in profiles]}
        )
