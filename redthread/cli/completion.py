from __future__ import annotations

import click
from click.shell_completion import get_completion_class

from redthread.cli.output import say


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands and options in SHELL.

    For bash or zsh, put this in your shell's start-up file: eval "$(redthread completion bash)"
    """
    completion = get_completion_class(shell)
    assert completion is not None
    say(completion(context.find_root().command, {}, "redthread", "_REDTHREAD_COMPLETE").source())
