import errno
import os
import random
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from redthread.models import retrying
from redthread.store.run import Run
from tests.support import edit, snapshot
from trials import crashes, scripted
from trials.loopback import Loopback, Response, delta, events

FAILURES = [
    Response({"error": {"message": "Context size has been exceeded."}}, 500),
    Response({"error": "busy"}, 429, {"retry-after": "2"}),
    Response([b"<html>"], 502),
    Response(events(delta("Cut off mid"))),
    Response(events(delta("Then"), {"error": {"message": "slot died"}})),
    Response([b'data: {"choices": [\n\n']),
]


@pytest.fixture
def clock(monkeypatch):
    """Back-off that takes no real time."""
    fake = SimpleNamespace(pauses=[], on_sleep=lambda: None)
    fake.monotonic = lambda: sum(fake.pauses)
    fake.sleep = lambda seconds: (fake.pauses.append(seconds), fake.on_sleep())
    monkeypatch.setattr(retrying, "time", fake)
    return fake


def failing(share):
    dice = random.Random(1)
    return lambda r: dice.choice(FAILURES) if r.method == "POST" and dice.random() < share else None


def test_a_book_finishes_with_three_calls_in_ten_failing(cli, example, server, clock):
    server.handler = failing(0.3)
    log = cli("write", example).err
    assert Run(example).book.gap() is None
    assert "Trying again in 2.0 s" in log and clock.monotonic() >= 2


def test_with_every_call_failing_write_gives_up_and_says_why(cli, example, server, clock):
    server.handler = failing(1)
    error = cli("write", example, expect=3).err.splitlines()[-1]
    assert server.url in error or "stream ended" in error
    assert clock.monotonic() <= 45 and Run(example).book.commits == {}


def test_a_server_that_restarts_is_waited_for(cli, example, server, clock):
    revived = []

    def last_words(request):
        if "next scene" in request.prompt:
            server.close()
        return scripted.answer(request)

    server.script = last_words
    clock.on_sleep = lambda: (
        clock.monotonic() > 120 and not revived and revived.append(Loopback(port=server.port))
    )
    cli("write", example, "--until", 3)
    revived[0].close()


def test_a_server_that_was_never_there_is_not_waited_for(cli, example, server, clock):
    server.close()
    assert "Start the server" in cli("write", example, expect=3).err
    assert clock.pauses == []


def test_resumed_planning_pays_for_no_finished_call(cli, server, tmp_path):
    command = ("plan", "A ferryman finds a coat.", "--out", tmp_path / "run", "--words", 6000)
    server.handler = lambda r: Response({"error": "no"}, 401) if len(server.calls) == 8 else None
    cli(*command, expect=3)
    finished = server.calls[:7]
    server.handler, server.received = lambda r: None, []
    cli(*command)
    assert not any(call in finished for call in server.calls)


def test_no_call_starts_that_could_overrun_a_cap(cli, example, server, tmp_path):
    assert "--max-tokens" in cli("write", example, "--max-tokens", 6000, expect=3).err
    status = cli("status", example, "--json").json
    assert status["committed"] and status["prompt_tokens"] + status["output_tokens"] <= 6000
    assert "--max-minutes" in cli("write", example, "--max-minutes", 1e-9, expect=3).err
    assert "needs a price" in cli("write", example, "--max-cost", 1, expect=2).err
    (tmp_path / "config.toml").write_text('[prices."openai:novelist"]\ninput = 100\noutput = 100')
    assert "--max-cost" in cli("write", example, "--max-cost", 0.9, expect=3).err
    assert 0.3 < cli("status", example, "--json").json["cost"] <= 0.9


def test_a_second_writer_is_refused(cli, example, server):
    with Run(example).locked():
        assert "another redthread" in cli("write", example, expect=2).err


def test_a_newer_format_is_refused_by_name(cli, example):
    edit(example / "settings.toml", "format = 1", "format = 7\nnovelty = true")
    assert "format 7" in cli("status", example, expect=2).err


def test_a_full_disk_damages_nothing(cli, written, monkeypatch):
    def full(source, target):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = snapshot(written / "journal")
    with monkeypatch.context() as patched:
        real = os.replace
        patched.setattr(os, "replace", lambda s, t: (full if "journal" in str(t) else real)(s, t))
        assert "No space left" in cli("write", written, expect=2).err
    assert snapshot(written / "journal") == before
    cli("verify", written)
    cli("write", written, "--until", 4)


def test_verify_names_a_changed_text_and_a_lost_entry(cli, written):
    with (written / "calls.jsonl").open("ab") as log:
        log.write(b'{"at": "torn')
    cli("write", written, "--until", 4)
    cli("verify", written)
    max((written / "journal").glob("*.json")).unlink()
    assert "may be lost" in cli("verify", written, expect=1).out
    for text in (written / "journal" / "texts").iterdir():
        text.write_text("Tampered.")
    assert "does not match its hash" in cli("verify", written, expect=1).out


def test_ctrl_c_stops_cleanly(cli, example, server):
    asked, released = threading.Event(), threading.Event()
    server.script = lambda request: (asked.set(), released.wait(30), scripted.answer(request))[-1]
    command = [sys.executable, "-m", "redthread", "write", example]

    def hear_sigint():  # a shell's background jobs inherit it ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=hear_sigint
    ) as child:
        asked.wait(30)
        child.send_signal(signal.SIGINT)
        error = child.communicate()[1]
    released.set()
    assert child.returncode == 130 and "Traceback" not in error
    cli("write", example, "--until", 1)


@pytest.mark.parametrize(
    ("trial", "every", "fewest"),
    [*zip(crashes.INTERRUPTIONS, (1, 5, 11, 3), (20, 4, 8, 8), strict=True)],
    ids=lambda value: getattr(value, "name", ""),
)
def test_killed_as_it_writes_the_run_is_sound_and_resumes(server, tmp_path, trial, every, fewest):
    assert crashes.at_write_points(server, tmp_path, trial, every) >= fewest


def test_killed_at_any_moment_the_run_is_sound_and_resumes(server, tmp_path):
    assert crashes.at_random(server, tmp_path, kills=8) == 8


def test_bench_makes_a_profile_that_write_follows(cli, example, server):
    profile = cli("bench", "--json").json["profiles"][0]
    assert profile["beats_followed"] == 0 and profile["by_beats"]
    assert profile["degrades_at"] is None and not any(profile["exams"].values())
    assert "not measured" in cli("bench", "--quick").out
    cli("write", example, "--until", 1)
    assert Run(example).book.commit_at(1).provenance["drafting"] == "beats"
    printed = cli("brief", example, "--scene", 1, "--json").json["prompt"]
    assert any(call["messages"][-1]["content"] == printed for call in server.calls)
