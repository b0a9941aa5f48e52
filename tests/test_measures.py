"""replicate, measures and predict."""

import pytest

from redthread.store.run import Run
from redthread.studies.noise import compare
from tests.support import edit, saying
from trials import scripted
from trials.loopback import Loopback, Response
from trials.simulation import NOISES, share_called_different


@pytest.mark.parametrize("noise", NOISES)
def test_identical_conditions_are_seldom_called_different_and_an_effect_is_found(noise):
    assert share_called_different(noise, 0, 4, studies=300) <= 0.05
    assert share_called_different(noise, 6, 4, studies=300) >= 0.8


def test_a_difference_the_size_of_the_floor_is_no_result():
    low = [0.1, 0.3] * 20
    assert compare([x + 0.2 for x in low], low, (True, True), 1).verdict == "within noise"
    assert compare([x + 0.21 for x in low], low, (True, True), 1).verdict == "higher"
    assert compare([5] * 4, [1] * 4, (True, True), 1).verdict == "no verdict"
    assert compare([50], low, (False, True), 1).verdict == "no verdict"


def replicate(cli, source, name, *options, runs=4, expect=0):
    target = source.parent / name
    cli(
        "replicate",
        source,
        "--out",
        target,
        "-n",
        runs,
        "--until",
        1,
        "--jobs",
        2,
        *options,
        expect=expect,
    )
    return target


def test_replicates_differ_resume_and_give_the_floor_for_a_planted_effect(
    cli, written, server, tmp_path
):
    plain = replicate(cli, written, "plain")
    assert len({path.read_text("utf-8") for path in plain.glob("*/scenes/*.md")}) == 4
    calls = len(server.calls)
    replicate(cli, written, "plain")
    assert len(server.calls) == calls
    replicate(cli, written, "plain", "--without", "tail", expect=2)

    prediction = tmp_path / "prediction.json"
    cli("predict", "measures", "sentence_words", "Shorter.", "--below", -1, "--out", prediction)
    server.script = lambda request: scripted.answer(request).replace(" the ", ". The ")
    clipped = replicate(cli, written, "clipped", "--without", "minor_repairs")
    found = cli(
        "measures",
        clipped,
        "--against",
        plain,
        "--prediction",
        prediction,
        "--plot",
        tmp_path / "p.png",
        "--json",
    ).json
    assert found["comparison"]["sentence_words"]["verdict"] == "lower"
    assert found["comparison"]["dialogue_share"]["verdict"] == "within noise"
    assert (found["prediction"]["outcome"], found["prediction"]["saved_after_the_data"]) == (
        "held",
        False,
    )
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")

    lone = ("measures", clipped / "01", "--against", plain / "01")
    assert "no measured noise floor" in cli(*lone).out
    assert "UNDECIDED" in cli(*lone, "--prediction", prediction).out
    assert "cut to their first 1 scene" in cli("measures", written, "--against", plain).out
    assert "both groups" in cli("measures", plain, "--against", plain / "02", expect=2).err


def test_the_runs_of_a_failed_endpoint_go_to_the_others(cli, example, server):
    broke = Loopback(lambda received: Response({"error": {"message": "bad key"}}, 401))
    try:
        ends = ("--endpoint", f"{broke.url}/v1", "--endpoint", f"{server.url}/v1")
        folder = replicate(cli, example, "shared", *ends, runs=2)
    finally:
        broke.close()
    assert broke.received and len(list(folder.glob("*/scenes/*.md"))) == 2


@pytest.mark.parametrize(
    ("mechanism", "gone"), [("tail", "ended with these words"), ("facts", "has established")]
)
def test_an_ablated_part_leaves_the_brief(cli, written, mechanism, gone):
    assert gone in cli("brief", written, "--scene", 4).out
    edit(written / "settings.toml", "format = 1", f'format = 1\nwithout = ["{mechanism}"]')
    assert gone not in cli("brief", written, "--scene", 4).out


def test_with_everything_else_ablated_the_gate_still_refuses(cli, example, server):
    server.script = saying("Let me know if you would like me to continue!")
    Run(example).configure(
        without=["streaming_checks", "repairs", "escalation", "continuation", "sampler"]
    )
    cli("write", example, expect=1)
    assert len(server.calls) == 1 and Run(example).book.commits == {}
    cli("replicate", example, "--out", example.parent / "x", "--without", "gate", expect=2)


def test_a_manuscript_is_measured_beside_novels_and_by_quarter(cli, tmp_path):
    half = scripted.prose(2000) + "\n\nHe had gone. “He had left,” she said. Her heart pounded."
    (book := tmp_path / "book.md").write_text(f"{half}\n\n* * *\n\n{half}", "utf-8")
    found = cli("measures", book, "--json").json["group"]["measures"]
    repeats = found["repeated_8grams"]
    assert repeats["quarters"][1] < 0.01 and repeats["value"] == pytest.approx(0.5, abs=0.01)
    assert repeats["human"][1] < 0.01
    assert found["vocabulary"]["low"] < found["vocabulary"]["value"] < found["vocabulary"]["high"]
    matches = cli("measures", book, "--matches", "past_perfect", "--json").json["matches"]
    assert [match.partition(": ")[2] for match in matches] == [
        f"scene {n}: He [had gone]." for n in (1, 2)
    ]


def test_what_cannot_be_read_or_measured_is_never_a_zero(cli, example, tmp_path):
    (tmp_path / "empty.md").write_text("")
    (tmp_path / "broken.docx").write_bytes(b"PK\x03\x04junk")
    for path in (tmp_path / "empty.md", tmp_path / "broken.docx", tmp_path / "absent.md", example):
        cli("measures", path, expect=2)
    (tmp_path / "fr.md").write_text("Elle est dans la maison et il ne le sait pas. " * 9, "utf-8")
    found = cli("measures", tmp_path / "fr.md", "--json").json["group"]["measures"]
    assert found["gestures"]["value"] is None and found["repeated_4grams"]["value"] is None


def test_a_prediction_is_printed_whichever_way_it_falls_and_cannot_be_moved(cli, example, tmp_path):
    saving = (
        "predict",
        "depends",
        "ending_reach",
        "It stands alone.",
        "--below",
        0.1,
        "--out",
        path := tmp_path / "p",
    )
    cli(*saving)
    assert "never replaced" in cli(*saving, expect=2).err
    assert (
        "FAILED: ending_reach was to be below 0.1"
        in cli("depends", example, "--prediction", path).out
    )
    edit(path, "0.1", "1.1")
    assert "was changed" in cli("depends", example, "--prediction", path, expect=2).err
