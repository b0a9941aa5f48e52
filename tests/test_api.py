"""`Project`, driven as another program would drive it."""

import inspect
import threading
from pathlib import Path

import click
import pytest

import redthread
from redthread import Cancelled, ModelOptions, Monitor, Project, RedthreadError, events
from redthread.checking.audit import AuditError
from redthread.checking.connected import connect_run
from redthread.cli import COMMANDS
from redthread.cli import redthread as main_command
from redthread.store.run import Run
from redthread.writing.loop import write_book
from tests.support import edit, snapshot
from tests.test_manual import ROOT, blocks
from trials import scripted
from trials.loopback import Response


def cancelling_at(wanted):
    monitor = Monitor(lambda event: isinstance(event, wanted) and monitor.cancel())
    return monitor


def test_the_manuals_script_runs(server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    script = blocks(ROOT / "docs" / "python.md", "python")[0]
    assert len(list(filter(None, script.splitlines()))) <= 24
    exec(script.replace("my-model", "novelist"), {})
    assert "Stopped with 1 written." in capsys.readouterr().out
    assert Project.open("ferry").status().finished and Path("ferry.docx").stat().st_size


def test_every_command_on_a_run_is_a_method():
    context, names = click.Context(main_command), []
    for name in (
        *COMMANDS["Write a book"],
        *COMMANDS["Stay in charge"],
        "check",
        "report",
        "waive",
    ):
        inner = getattr(main_command.get_command(context, name), "commands", None)
        names += (
            [f"{name}_{sub}" for sub in inner] if inner else [name.replace("import", "import_")]
        )
    assert [name for name in names if not inspect.isfunction(getattr(Project, name, None))] == []
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    public = [
        name for name in (*vars(Project), *redthread.__all__, *events.__all__) if name[0] != "_"
    ]
    assert [name for name in public if name not in manual] == []


def test_operations_print_nothing_and_report_typed_events(server, tmp_path, capfd):
    seen = []
    written = Project(tmp_path / "run").book("A coat.", words=900, monitor=Monitor(seen.append))
    assert capfd.readouterr() == ("", "")
    assert written.scenes == (1, 2, 3) and written.export.path.is_file()
    for kind in (events.ScenePlanned, events.SceneStarted, events.SceneCommitted):
        assert [event.scene for event in seen if isinstance(event, kind)] == [1, 2, 3]
    assert all(isinstance(event, events.Event) and str(event) for event in seen)


def test_another_thread_cancels_a_call_under_way_and_no_finished_call_is_repeated(example, server):
    monitor, project = Monitor(), Project.open(example)

    def script(request):
        if "Write the next scene" in request.prompt:
            monitor.cancel()  # the server's thread
        return scripted.answer(request)

    server.script = script
    with pytest.raises(Cancelled):
        project.write(monitor=monitor)
    finished, committed = server.calls[:-1], project.status().committed
    assert 0 < committed < 3 and project.verify().sound
    server.script, server.received = scripted.answer, []
    assert project.write(until=3).scenes == tuple(range(committed + 1, 4))
    assert not any(call in finished for call in server.calls)


def test_a_wait_for_a_busy_server_can_be_cancelled(example, server):
    busy = Response({"error": "busy"}, 429, {"retry-after": "40"})
    server.handler = lambda request: busy if request.method == "POST" else None
    monitor = Monitor(
        lambda event: "Trying again" in str(event) and threading.Timer(0.05, monitor.cancel).start()
    )
    with pytest.raises(Cancelled):
        Project(example).write(monitor=monitor)
    assert len(server.calls) == 1


def test_planning_checking_and_importing_can_be_cancelled_and_resumed(server, tmp_path):
    planned, imported, book = Project(tmp_path / "a"), Project(tmp_path / "b"), tmp_path / "book.md"
    with pytest.raises(Cancelled):
        planned.plan("A coat.", words=3000, monitor=cancelling_at(events.ScenePlanned))
    assert planned.plan("A coat.", words=3000).audit.passes
    book.write_text("Ana rowed out.\n\n* * *\n\nThe tide turned.\n\n* * *\n\nBo waited.")
    with pytest.raises(Cancelled):
        redthread.check(book, monitor=cancelling_at(events.SceneChecked))
    with pytest.raises(Cancelled):
        imported.import_(book, monitor=cancelling_at(events.SceneChecked))
    assert imported.import_(book).scenes == 2 and imported.status().committed == 3


def test_no_way_of_writing_skips_the_audit(cli, example, server, tmp_path):
    edit(example / "plan.toml", 'to = "noticed"', 'to = "noticed"\nrequires = { cart = "owing" }')
    (draft := tmp_path / "draft.md").write_text(
        scripted.prose(750, 1, ("Ottilie", "Quill")), "utf-8"
    )
    for arguments in ({}, {"draft": draft}):
        with pytest.raises(AuditError):
            Project(example).write(**arguments)
    with (
        Run(example).locked() as run,
        connect_run(run, ModelOptions(), Monitor()) as connected,
        pytest.raises(AuditError),
    ):
        write_book(connected)
    assert "blocking" in cli("write", example, expect=1).out
    assert server.calls == []


@pytest.mark.parametrize(
    "call",
    [
        lambda project: project.write(drafts=99),
        lambda project: project.write(until=0),
        lambda project: project.rewrite(1, drafts=0),
        lambda project: project.rewrite(9),
        lambda project: project.brief(0),
        lambda project: project.ledger(kind="rumour"),
        lambda project: project.scene_insert(1, "Rain.", words=5),
        lambda project: project.scene_extend(5),
        lambda project: project.waive("abc", reason=" "),
        lambda project: project.import_(),
        lambda project: project.example(),
        lambda project: Project(project.path / "new").plan("A coat.", words=5),
        lambda project: Project.open(project.path / "scenes"),
        lambda project: redthread.check(),
    ],
)
def test_an_operation_holds_its_own_preconditions(written, call):
    before = snapshot(written)
    with pytest.raises(RedthreadError):
        call(Project.open(written))
    assert snapshot(written) == before


def test_a_string_is_text_and_a_path_is_a_file(server, tmp_path):
    (notes := tmp_path / "notes.md").write_text("- No dogs.\n- No boats.")
    planned = Project(tmp_path / "run").plan(str(notes), words=900, notes=notes, ban="suddenly")
    story = planned.plan.story
    assert (story.premise, story.notes) == (str(notes), ("No dogs.", "No boats."))
    assert story.voice.banned == ("suddenly",)
    with pytest.raises(TypeError, match="did you mean 'notes'"):
        Project(tmp_path / "other").plan("A coat.", words=900, note="No dogs.")


def test_a_program_can_choose_among_drafts(example, server):
    answers, offers = iter(["More rain.", 1, None]), []
    written = Project(example).write(drafts=2, review=lambda o: offers.append(o) or next(answers))
    assert written.scenes == (1,) and [offer.scene for offer in offers] == [1, 1, 2]
    assert Run(example).copy.path(1).read_text("utf-8").strip() == offers[1].drafts[1].text
