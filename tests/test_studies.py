"""forecast, depends, sample, rate and walk."""

import json
import re

import pytest

from redthread.studies.dependencies import Graph
from redthread.studies.walks import Agreement, Question
from trials import scripted
from trials.loopback import Response

ANIMALS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "ibis", "jay"]


@pytest.fixture
def bestiary(tmp_path):
    scenes = (
        f"The {animal} came. " * 20 + f"Next was number {n + 1}."
        for n, animal in enumerate(ANIMALS)
    )
    (path := tmp_path / "bestiary.md").write_text("\n\n* * *\n\n".join(scenes), "utf-8")
    return path


@pytest.mark.parametrize(("ahead", "won"), [(0, 1.0), (1, 0.0)])
def test_a_blind_forecast_is_saved_and_scored_against_a_decoy(cli, server, bestiary, ahead, won):
    def seer(request):
        coming = int(re.findall(r"number (\d+)", request.prompt)[-1])
        assert ANIMALS[coming] not in request.prompt
        return f"The {ANIMALS[coming + ahead]} comes."

    def embedder(received):
        if received.path == "/v1/embeddings":
            assert len(json.loads(saved.read_text())) == 8
            return Response(
                {
                    "data": [
                        {"embedding": [float(f"{a} c" in received.body["input"]) for a in ANIMALS]}
                    ]
                }
            )
        return None

    server.script, server.handler, saved = seer, embedder, bestiary.with_name("f.json")
    command = ("forecast", bestiary, "--out", saved, "--embedder", "openai:vectors", "--json")
    scores = cli(*command).json["scores"]
    assert scores["words"]["rate"]["value"] == scores["embeddings"]["rate"]["value"] == won
    server.received.clear()
    assert cli(*command).json["scores"] == scores and server.received == []
    bestiary.write_text(bestiary.read_text().replace("number 1.", "number one."))
    assert "another text" in cli(*command, expect=2).err


def test_the_graph_finds_orphans_and_the_endings_reach(cli, example, tmp_path):
    graph = Graph({n: frozenset(needs) for n, needs in enumerate([[], [1], [], [3], [2]], 1)})
    assert (graph.orphans, graph.reach) == ([4], [1, 2])
    found = cli("depends", example, "--plot", tmp_path / "graph.svg", "--json").json
    assert found["ending"]["earliest"] == 1 and "<svg" in (tmp_path / "graph.svg").read_text()


@pytest.fixture
def sheet(cli, tmp_path):
    for name in ("Berit", "Ivo"):
        text = scripted.prose(2500, name, (name,))
        (tmp_path / f"by-{name}.md").write_text(
            text if name == "Ivo" else text.translate(str.maketrans("“”", "‘’")), "utf-8"
        )
    cli(
        "sample",
        tmp_path / "by-Berit.md",
        tmp_path / "by-Ivo.md",
        "--out",
        tmp_path / "sheet.md",
        "-n",
        10,
        "--seed",
        1,
    )
    return tmp_path / "sheet.md"


def berit_is(item):
    return (
        "A"
        if "Berit" in item.partition("**B.**")[0].partition("**A.**")[2].rpartition(">")[0]
        else "B"
    )


def test_a_sheet_is_blind_balanced_and_analysed_with_an_interval(cli, sheet):
    head, *items = sheet.read_text("utf-8").split("## Item")
    assert not re.search("by-|“|'", "".join(items)) and all(
        item.count("\n> ") == 2 for item in items
    )
    assert sorted(map(berit_is, items)) == [*"AAAAABBBBB"]
    assert "no item" in cli("rate", sheet, expect=2).err
    ways = ["Better: {}", "Better:{}.", "**Better:** {} (livelier)", "Better:\n{}"] * 2 + [
        "Better: same",
        "Better:",
    ]
    filled = [
        item.replace("Better: ", way.format(berit_is(item).lower()))
        for item, way in zip(items, ways, strict=True)
    ]
    sheet.write_text("## Item".join([head, *filled]), "utf-8-sig", newline="\r\n")
    found = cli("rate", sheet, "--json").json
    assert [found[key] for key in ("for_first", "for_second", "tied", "unanswered")] == [8, 0, 1, 1]
    assert found["preferred"]["low"] == pytest.approx(0.63, abs=0.01)
    sheet.write_text(sheet.read_text("utf-8-sig").replace("Better: same", "Better: C"), "utf-8")
    assert "item 9 is answered" in cli("rate", sheet, expect=2).err


def test_a_model_rater_sees_both_orders_and_a_taste_for_position_counts_for_nothing(
    cli, server, sheet
):
    server.script = lambda request: '{"better": "A"}'
    found = cli("rate", sheet, "--model", "openai:novelist", "--json").json
    assert (found["followed_position"], found["preferred"]) == (10, None)
    server.script = lambda request: json.dumps({"better": berit_is(request.prompt)})
    found = cli("rate", sheet, "--model", "openai:critic", "--json").json
    assert found["for_first"] == 10 and found["labels"].startswith("model-labelled")


@pytest.mark.parametrize(
    ("answers", "divergence", "correct"),
    [
        ({"a": ["The jetty", "jetty."], "b": ["Jetty", "jetty"]}, 0, True),
        ({"a": ["jetty", "jetty"], "b": ["shed", "shed"]}, 0.5, False),
        ({"a": ["shed", "shed"], "b": ["shed", "shed"]}, 0, False),
        ({"a": ["jetty", None], "b": [None, None]}, 0.75, True),
        ({"a": [None, None]}, 1, False),
    ],
)
def test_divergence_is_pooled_and_an_unreadable_answer_dissents(answers, divergence, correct):
    agreement = Agreement(Question("Where?", "jetty"), answers)
    assert (agreement.divergence, agreement.correct) == (divergence, correct)


def test_a_walk_reports_its_worst_question_and_passes_only_if_all_agree_and_are_right(
    cli, server, tmp_path
):
    (tmp_path / "rules.md").write_text("Meet at the jetty, at six.")
    (tmp_path / "questions.txt").write_text("1. Where? the jetty\n2. At what hour? 6\n")
    walk = ("walk", tmp_path / "rules.md", "--questions", tmp_path / "questions.txt", "--json")
    server.script = lambda r: json.dumps({"answer": "jetty" if "Where?" in r.prompt else 6})
    assert cli(*walk, "--model", "openai:novelist").json["passes"]
    server.script = lambda r: json.dumps({"answer": "jetty" if "Where?" in r.prompt else "Hm"})
    found = cli(*walk, "--model", "openai:novelist", "--model", "openai:critic", expect=1).json
    assert (found["divergence"], found["correct"]) == (0.5, True)


def test_a_briefs_questions_and_answers_come_from_its_spec(cli, server, example):
    found = cli(
        "walk", example, "--scene", 5, "--model", "openai:novelist", "--json", expect=1
    ).json
    truths = [question["true"] for question in found["questions"]]
    assert truths[:6] == ["Dunstan", "900", "yes", "yes", "no", "no"] and "it must happen" in truths


@pytest.mark.parametrize("model", ["openai:novelist", "openai:novelist-3b"])
def test_a_scene_that_is_drafted_in_turns_is_asked_only_about_the_first(
    cli, server, example, model
):
    (example / "settings.toml").write_text(f'format = 1\nmodel = "{model}"\ndrafting = "beats"\n')
    brief = cli("brief", example, "--scene", 5, "--json").json["prompt"]
    walk = ("walk", example, "--scene", 5, "--model", "openai:novelist", "--json")
    truths = {q["question"]: q["true"] for q in cli(*walk, expect=1).json["questions"]}
    assert brief.endswith(f"about {next(filter(str.isdigit, truths.values()))} words.")
    events = [ask.partition("event: ")[2] for ask in truths if truths[ask] == "it must happen"]
    assert events and all(event.rstrip(".") in brief for event in events)
