"""How often each kind fires on novelists and on models: `python -m trials.calibration CORPUS`.

Each book is judged as if it were being written: scene by scene, with its inferred cast and voice
as its story. `--show KIND` prints what a kind matched; `--save` updates the manual's figures.
"""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from redthread.checking.voice import infer_voice
from redthread.config.installed import discover
from redthread.memory.bible.names import read_names
from redthread_core import Plan, Scene, SceneSpec, Story, Text, Voice
from redthread_core.history import History
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from redthread_core.verdict import Verdict
from trials.corpus import books

RATES = Path(__file__).with_name("rates.json")


def judged(scenes: list[Text], runner: Runner) -> Iterator[Verdict]:
    names, voice = read_names(scenes), infer_voice(scenes)
    cast = names.cast
    specs = tuple(SceneSpec(f"s{n}", text.word_count) for n, text in enumerate(scenes))
    plan = Plan(Story("", voice=voice or Voice(), cast=cast), specs)
    history = History(aliases={alias: c.name for c in cast for alias in c.aliases})
    for text in scenes:
        scene = Scene(
            text,
            history.view(),
            cast,
            voice=voice,
            last=text is scenes[-1],
            planned=plan,
            named=names.named,
        )
        verdict = runner.judge(scene)
        history.append(text, verdict.facts)
        yield verdict


def recycled_shares(scenes: list[Text]) -> Iterator[float]:
    """The share of each scene's 8-grams that came earlier, by a method apart from the checks'."""
    seen: set[tuple[str, ...]] = set()
    for text in scenes:
        words, repeats = text.raw.lower().split(), 0
        for at in range(len(words) - 7):
            repeats += tuple(words[at : at + 8]) in seen
            seen.add(tuple(words[at : at + 8]))
        yield repeats / max(1, len(words) - 7)


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--show", multiple=True, help="Print this kind's findings in the novels.")
@click.option("--save", is_flag=True)
def main(corpus: Path, show: tuple[str, ...], save: bool) -> None:
    runner = Runner(Registry(discover(lambda name: name == "redthread-fiction")))
    counts: dict[str, Counter[str]] = {"human": Counter(), "machine": Counter()}
    for sort, tally in counts.items():
        for name, scenes in books(corpus, sort).items():
            for verdict, share in zip(judged(scenes, runner), recycled_shares(scenes), strict=True):
                if verdict.failed:
                    raise SystemExit(f"{name}: {verdict.failed}")
                tally.update({finding.kind for finding in verdict.findings})
                tally.update({f"{finding.kind} blocks" for finding in verdict.blocking})
                refused = not verdict.passes
                tally.update(
                    scenes=1,
                    refused=refused,
                    stale=share >= 0.1,
                    stale_refused=share >= 0.1 and refused,
                )
                for finding in verdict.findings if sort == "human" else ():
                    if finding.kind in show or (finding.blocks and "blocking" in show):
                        print(
                            f"{name[:10]} {finding.kind}: {finding.message} {finding.quote[:200]!r}"
                        )
    human, machine = counts.values()
    print(f"{'kind':26} human: blocks  fires   machine: blocks  fires")
    for kind in runner.registry.kinds:
        shares = [
            t[key] / t["scenes"] for t in (human, machine) for key in (f"{kind} blocks", kind)
        ]
        if any(shares):
            print("{:26} {:13.1%} {:6.1%} {:17.1%} {:6.1%}".format(kind, *shares))
    worst = max(human[f"{kind} blocks"] for kind in runner.registry.kinds) / human["scenes"]
    print(f"human scenes refused: {human['refused']} of {human['scenes']}; worst kind {worst:.1%}")
    print(f"machine scenes refused: {machine['refused']} of {machine['scenes']}")
    print(f"with 10% recycled 8-grams, refused: {machine['stale_refused']} of {machine['stale']}")
    if save:
        RATES.write_text(json.dumps(counts, indent=1, sort_keys=True) + "\n")
    quiet = human["refused"] <= 0.03 * human["scenes"] and worst <= 0.01
    sys.exit(not (quiet and machine["stale_refused"] >= 0.95 * machine["stale"]))


if __name__ == "__main__":
    main()
