"""The command line. Each command is a module, imported only when it is run."""

from __future__ import annotations

import gc
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword
from typing import TYPE_CHECKING, NoReturn

import click

from redthread.cli.output import prepare_streams, warn
from redthread.cli.progress import progress_shown

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

BLOCKED, BAD_INPUT, PROVIDER_FAILED, INTERRUPTED = 1, 2, 3, 130

STUDIES = "Studies"
COMMANDS = {
    "Write a book": {
        "book": "Plan, write and export in one; run it again to resume.",
        "plan": "Turn a premise into a story and a plan.",
        "example": "Lay down the ten-scene reference plan.",
        "audit": "Check a plan before any of it is written.",
        "brief": "Show what the writer will be told about a scene.",
        "write": "Write the plan's scenes, resuming where it stopped.",
        "status": "Show how far a run has come, and what it cost.",
        "ledger": "Show the facts that the prose has established.",
        "verify": "Check that a run's records are whole.",
        "manuscript": "Export a run as a book.",
    },
    "Stay in charge": {
        "import": "Make your manuscript into a run that can be continued.",
        "record": "Have a model read the scenes that briefs know too little of.",
        "outline": "Read the whole plan, synopsis first.",
        "revise": "Ask in words for a change to the story.",
        "scene": "Insert, move, cut or re-plan scenes, or plan more.",
        "note": "Steer the unwritten scenes.",
        "sync": "Take in your edits to the prose.",
        "rewrite": "Write one scene afresh.",
        "fact": "Pin, retract or alias a fact.",
        "rename": "Rename a character everywhere.",
        "undo": "Reverse the last command.",
    },
    "Check a manuscript": {
        "check": "Find contradictions, inconsistencies, tics and debris.",
        "bible": "List the people, places, things and times, for you to correct.",
        "style": "Give the style sheet: spellings, hyphens, capitals and names.",
        "report": "Mark the findings in a web page, or in a copy for Word.",
        "waive": "Dismiss findings, or let a held scene through, with a reason.",
        "explain": "Say what a kind of finding means.",
    },
    "Set up": {
        "models": "List the installed models, and which fit your machine.",
        "bench": "Measure a model, and save the profile that `write` goes by.",
        "exams": "Show which probes a model may serve, or have it sit again.",
        "doctor": "Check servers, context size, GPU spill and plugins.",
        "plugins": "List, start and verify plugins.",
        "completion": "Print the script for tab completion in your shell.",
    },
    STUDIES: {
        "replicate": "Write one plan several times, with mechanisms ablated or not.",
        "measures": "Measure books beside novels, or two groups against their noise.",
        "forecast": "See whether a model foresees the next scene.",
        "depends": "Show which scenes build on which.",
        "sample": "Make a blind rating sheet.",
        "rate": "Analyse a rating sheet, or have a model fill it in.",
        "walk": "See whether readers take the same instructions from a brief.",
        "predict": "Save a study's prediction before it runs.",
    },
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in COMMANDS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = cmd_name + "_" * iskeyword(cmd_name)
        package = f"{__name__}.studies" if cmd_name in COMMANDS[STUDIES] else __name__
        command: click.Command = import_module(f"{package}.{module}").command
        command.name = cmd_name
        return command

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """From the table, since importing every command would make the Tab key slow."""
        from click.shell_completion import CompletionItem

        listed = (entry for section in COMMANDS.values() for entry in section.items())
        named = [
            CompletionItem(name, help=about)
            for name, about in listed
            if name.startswith(incomplete)
        ]
        return named or click.Command.shell_complete(self, ctx, incomplete)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", summary) for name, summary in section.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="redthread-fiction")
@click.option("--debug", is_flag=True, expose_value=False, help="Show tracebacks.")
def redthread() -> None:
    """Plan, write and check novel-length fiction."""


def invoke(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code. `--debug` may stand anywhere in it."""
    debug = "--debug" in arguments
    try:
        words = [word for word in arguments if word != "--debug"]
        with progress_shown():
            return int(redthread.main(words, "redthread", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except (KeyboardInterrupt, click.Abort):
        warn("Interrupted. Nothing finished is lost; run the same command to resume.")
        return INTERRUPTED
    except Exception as error:
        if debug:
            raise
        return _explain(error)


def _explain(error: Exception) -> int:
    from redthread_core.errors import GateError, ProviderError, RedthreadError

    if isinstance(error, GateError):
        from redthread.cli.showing.plans import show_failed_audit

        show_failed_audit(error)
    if isinstance(error, RedthreadError | OSError):
        warn(f"Error: {error}")
    else:
        warn(f"Error: redthread has a bug: {error!r}. Run again with --debug, and report it.")
    if isinstance(error, ProviderError):
        return PROVIDER_FAILED
    return BLOCKED if isinstance(error, GateError) else BAD_INPUT


def main() -> NoReturn:
    # Importing frees almost nothing, and collecting as it goes takes a tenth of its time.
    gc.set_threshold(100_000)
    prepare_streams()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(invoke(sys.argv[1:]))
