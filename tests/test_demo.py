import shutil
import time

import pytest

from redthread.models.call_log import EXAM, CallLog
from trials import demo

#: Two quick cores, and a quick line.
QUICK = demo.Pace(fetching=10, reading=1 / 250, writing=1 / 55)


@pytest.mark.parametrize(
    ("pace", "model"),
    [
        (QUICK, "granite"),
        (QUICK._replace(fetching=45), "1.7B"),
        (QUICK._replace(fetching=200), "360M"),
        (demo.Pace(10, 1, 1), "360M"),
    ],
)
def test_the_demo_takes_the_best_model_that_there_is_time_for(pace, model):
    assert model in demo.best_within(480, pace).name


def test_the_demo_writes_its_story_with_no_exam_and_says_where_it_is(server, tmp_path, capsys):
    folder = shutil.copytree(demo.STORY, tmp_path / "story")
    assert demo.main(folder, time.time() + 600) == 0
    said = capsys.readouterr()
    assert f"Read the story in {folder / 'manuscript.md'}" in said.out
    assert "3 of 3 scenes" in said.out and "has not sat its exam" in said.err
    assert EXAM not in {call.role for call in CallLog.of_run(folder).calls}


def test_status_says_where_the_time_went(cli, example, server):
    usual = server.usual
    server.handler = lambda received: time.sleep(0.01) or usual(received)
    cli("write", example, "--until", 1)
    status = cli("status", example, "--json").json
    assert {"prompt", EXAM} <= status["time"].keys()
    assert sum(status["time"].values()) == pytest.approx(status["seconds"], abs=0.3)
