"""Long work shows itself. The clock is the test's."""

from redthread.cli.output import emit, log, status_line
from redthread.cli.progress import Progress
from redthread.events import SceneChecked, ScenesRead, Working


def test_a_log_gets_a_plain_line_after_two_seconds_and_then_seldom(capsys):
    progress = Progress(on_terminal=False, began=0)
    progress.take(Working("reading novel.docx"))
    for now in range(1, 14):
        progress.tick(now)
        progress.take(SceneChecked(now, 40)) if now > 2 else None
    lines = [line[10:] for line in capsys.readouterr().err.split("\n")]
    assert lines == ["reading novel.docx", "checked scene 11/40", ""]


def test_a_terminal_gets_a_bar_that_makes_way_for_lines_and_questions(capsys):
    progress = Progress(on_terminal=True, began=0)
    log("begun")
    progress.take(SceneChecked(10, 40))
    progress.tick(1.9)
    assert "\r" not in capsys.readouterr().err
    progress.tick(3)
    bar = "[======                  ] 25%  3 s  checked scene 10/40"
    emit("Keep it? ", err=True)
    progress.tick(4)
    assert capsys.readouterr().err == f"\r{bar}\r{' ' * len(bar)}\rKeep it? "
    log("kept")
    progress.take(Working("writing \x1b[2J.html"))
    progress.tick(5)
    status_line.clear()
    assert "writing \ufffd[2J.html" in capsys.readouterr().err


def test_a_step_that_logs_itself_is_not_logged_again(capsys):
    progress = Progress(on_terminal=False, began=0)
    progress.take(Working("reading novel.docx"))
    progress.take(step := ScenesRead("read", 1, 4, None))
    progress.tick(30)
    assert [line[10:] for line in capsys.readouterr().err.splitlines()] == [str(step)]
