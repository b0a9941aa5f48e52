import pytest
from attrs import evolve

from redthread.store.run import Run
from redthread.writing.pressure import pressure_for
from redthread_core import Text
from redthread_core.verdict import Verdict
from tests.support import drafts_of, edit, snapshot
from trials import scripted
from trials.loopback import Response


def test_book_plans_writes_exports_and_resumes(cli, server, tmp_path):
    command = ("book", "A ferryman finds a coat.", "--out", tmp_path / "run", "--words", 1500)
    log = cli(*command).err
    assert "model: openai:novelist" in log and "left: scene 2/3" in log
    status = cli("status", tmp_path / "run", "--json").json
    assert (status["planned"], status["committed"], status["held"]) == (3, 3, None)
    assert 1350 <= status["words"] <= 1650
    book = cli("check", tmp_path / "run" / "manuscript.md", "--json").json
    assert (book["words"], book["scenes"]) == (status["words"], 3)
    calls = len(server.calls)
    cli(*command)
    assert len(server.calls) == calls
    other = cli("book", "Another.", "--out", tmp_path / "run", "--words", 1500, expect=2)
    assert "another premise" in other.err


def test_brief_prints_exactly_what_write_sends(cli, written, server):
    printed = cli("brief", written, "--scene", 4).out
    server.received.clear()
    cli("write", written, "--until", 4)
    assert printed == "\n\n".join(m["content"] for m in drafts_of(server)[0]["messages"]) + "\n"


def test_the_stable_part_of_every_brief_is_the_same(written, server):
    assert len({call["messages"][0]["content"] for call in drafts_of(server)}) == 1


def test_a_held_scene_is_never_skipped(cli, written, server):
    server.script = lambda request: "I'm sorry, but I can't help with that request."
    assert "Scene 4 is held" in cli("write", written, expect=1).out
    before = snapshot(written)
    status = cli("status", written, "--json").json
    assert (status["committed"], status["held"]) == (3, 4)
    for looking in (["status"], ["ledger"], ["audit"], ["check"], ["brief", "--scene", 4]):
        cli(looking[0], written, *looking[1:])
    assert snapshot(written) == before
    server.script = scripted.answer
    cli("write", written)
    assert cli("status", written, "--json").json["held"] is None
    assert [path.name[:4] for path in sorted((written / "scenes").iterdir())][8:] == [
        "0009",
        "0010",
    ]


def test_a_lost_copy_is_restored_and_a_hand_edit_is_kept(cli, written):
    first, second, _ = sorted((written / "scenes").iterdir())
    original = first.read_text("utf-8")
    first.unlink()
    second.write_text("My own words.", "utf-8")
    Run(written).copy.refresh()
    assert (first.read_text("utf-8"), second.read_text("utf-8")) == (original, "My own words.")
    assert f"{second} has been edited" in cli("write", written, "--until", 4, expect=2).err
    assert second.read_text("utf-8") == "My own words."


def test_a_brief_that_cannot_fit_is_refused_before_any_call(cli, example, server):
    edit(example / "settings.toml", "format = 1", "format = 1\ncontext = 1900")
    assert "Raise `context`" in cli("write", example, expect=2).err
    assert drafts_of(server) == []


def test_a_plan_that_fails_its_audit_is_not_written(cli, example, server):
    edit(example / "plan.toml", 'to = "stonewalled"', 'to = "noticed"')
    assert "state_repeat" in cli("write", example, expect=1).out
    assert drafts_of(server) == []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["status", "nowhere"], "is not a run"),
        (["plan", "missing.txt", "--out", "r", "--words", 900], "there is no file"),
        (["plan", " ", "--out", "r", "--words", 900], "premise must have"),
        (["plan", "A fox.", "--out", "r", "--words", 900, "--model", "qwen"], "SCHEME:NAME"),
        (["check", "nowhere.md"], "cannot read"),
        (["frobnicate"], "No such command"),
    ],
)
def test_bad_input_names_its_cause(cli, tmp_path, monkeypatch, arguments, said):
    monkeypatch.chdir(tmp_path)
    assert said in cli(*arguments, expect=2).err


def test_the_sampler_is_pressed_as_the_book_repeats_itself(cli, example, server):
    listing = Response({"data": [{"id": "novelist", "owned_by": "llamacpp"}]})
    server.handler = lambda received: listing if received.path == "/v1/models" else None
    cli("write", example, "--until", 4)  # the script has few words, and soon repeats its phrases
    first, *_, last = (call["xtc_probability"] for call in drafts_of(server))
    assert first == 0 < last


def test_the_pressure_eases_after_a_fresh_scene(written):
    book = Run(written).book
    fresh = Text(" ".join(f"word{n}" for n in range(500)))
    pressed = evolve(book.commit_at(3), provenance={"pressure": 0.5})
    book.commits[pressed.scene] = pressed
    assert pressure_for(book, book.scene(4, Text(""))) > 0.5
    book.commits[pressed.scene] = evolve(pressed, verdict=Verdict(book.journal.store(fresh.raw)))
    book.scene(1, Text(""))  # so that its history is built again
    assert pressure_for(book, book.scene(4, Text(""))) == 0.2


def test_the_shell_completes_commands_and_their_options(cli, monkeypatch, capsys):
    assert "_REDTHREAD_COMPLETE=bash_complete" in cli("completion", "bash").out
    monkeypatch.setenv("_REDTHREAD_COMPLETE", "bash_complete")
    for typed, offered in (("redthread rew", "rewrite"), ("redthread write run --rev", "--review")):
        monkeypatch.setenv("COMP_WORDS", typed)
        monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
        with pytest.raises(SystemExit):
            cli()
        assert capsys.readouterr().out == f"plain,{offered}\n"


def test_somebody_whom_a_beat_only_mentions_is_described(cli, example):
    edit(
        example / "plan.toml",
        Run(example).book.plan.scenes[0].beats[0].intent,
        "Ottilie waved to Hesper.",
    )
    brief = cli("brief", example, "--scene", 1).out
    assert "Hesper Noakes is the island's printer" in brief and "Nobody else" not in brief
