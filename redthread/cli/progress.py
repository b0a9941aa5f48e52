"""Show an operation's events as a log on stderr."""

from redthread.cli.output import log
from redthread.events import Event, SceneChecked
from redthread.monitor import Monitor


def logging_monitor() -> Monitor:
    return Monitor(_show)


def _show(event: Event) -> None:
    if not isinstance(event, SceneChecked):  # these come by the hundred in a second
        log(str(event))
