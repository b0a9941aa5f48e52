from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from redthread.cli.options import PATH
from redthread.cli.output import table
from redthread.cli.progress import logging_monitor
from redthread.cli.studies.results import Result, study
from redthread.manuscript.reading import read_as_markdown
from redthread.models.choosing import provider_of
from redthread.models.options import ModelOptions
from redthread.models.standalone import open_model
from redthread.phrasing import shortened
from redthread.store.plugin_sets import load_registry
from redthread.store.run import Run, is_run
from redthread.studies import walks
from redthread.studies.walks import Agreement, Question
from redthread.writing.briefing import preview
from redthread_core import InputError


def _paper(path: Path, number: int | None, questions: Path | None) -> tuple[str, list[Question]]:
    if not is_run(path):
        if questions is None or not (text := read_as_markdown(path).strip()):
            raise InputError("give a run and --scene, or a file of instructions and --questions.")
        return text, walks.read_questions(questions)
    if number is None:
        raise InputError("say which scene's brief to walk, with --scene N.")
    scene, brief = preview(Run(path), number)
    asked = walks.read_questions(questions) if questions else walks.about_brief(scene, brief)
    return f"{brief.system}\n\n{brief.prompt}", asked


def _lines(found: Sequence[Agreement], worst: Agreement, passes: bool) -> Iterator[str]:
    def right(a: Agreement, model: str) -> str:
        each = [Agreement(a.question, {model: [answer]}).correct for answer in a.answers[model]]
        return f"{sum(each)}/{len(each)}"

    models = list(worst.answers)
    rows = [
        (
            f"{a.divergence:.2f}",
            shortened(a.commonest or "(unreadable)", 24),
            "right" if a.correct else "WRONG",
            " ".join(right(a, model) for model in models),
            shortened(a.question.ask, 110),
        )
        for a in found
    ]
    yield f"Readers: {', '.join(models)}"
    yield from table([("divergence", "commonest", "", "right, by reader", ""), *rows])
    yield (
        f"{'Passes' if passes else 'Fails'}. The greatest divergence is {worst.divergence:.2f}, "
        f"where the commonest answer is {'right' if worst.correct else 'wrong'}; "
        f"it is right for {sum(a.correct for a in found)} of {len(found)} questions."
    )


@click.command()
@click.argument("path", type=PATH)
@click.option("--scene", "number", type=int, metavar="N", help="Walk this scene's brief.")
@click.option("--questions", type=PATH, metavar="FILE", help="Each with its true answer.")
@click.option(
    "--model", "names", metavar="SCHEME:NAME", multiple=True, required=True, help="Repeat it."
)
@click.option("--times", type=click.IntRange(1, 100), default=3, show_default=True)
@study("walk")
def command(
    path: Path, number: int | None, questions: Path | None, names: Sequence[str], times: int
) -> Result:
    """Ask several models the same questions about a run's brief, or any file of instructions."""
    names, registry = list(dict.fromkeys(names)), load_registry()
    if len(names) * times < 2:
        raise InputError("one answer cannot disagree with itself. Raise --times, or add a --model.")
    instructions, asked = _paper(path, number, questions)
    answers = {}
    for name in names:
        provider_of(name, registry)
    for name in names:
        with open_model(name, registry, ModelOptions(), logging_monitor(), path) as model:
            answers[name] = [
                walks.answers_of(model, instructions, question, times) for question in asked
            ]
    found = [Agreement(q, {name: answers[name][n] for name in names}) for n, q in enumerate(asked)]
    worst = max(found, key=lambda agreement: (agreement.divergence, not agreement.correct))
    passes = worst.divergence == 0 and all(agreement.correct for agreement in found)
    each = [
        {
            "question": a.question.ask,
            "true": a.question.answer,
            "commonest": a.commonest,
            "correct": a.correct,
            "divergence": a.divergence,
            "answers": a.answers,
        }
        for a in found
    ]
    data = {
        "passes": passes,
        "divergence": worst.divergence,
        "correct": worst.correct,
        "questions": each,
    }
    return Result(
        data, _lines(found, worst, passes), {"divergence": worst.divergence}, code=int(not passes)
    )
