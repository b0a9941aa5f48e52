import json
import re

import pytest

from redthread.models.call_log import CallLog
from redthread.store.run import Run
from tests.support import add_to_scene, drafts_of, edit, recording, scene_file
from trials import scripted

OWED = "Ottilie told Quill that the printed table was wrong."
HALL = "Ottilie stopped in the hall."
STREET = "Afterwards the street was empty."


def opening(*lines):
    """The first scene's draft begins with these paragraphs."""
    return lambda request: "\n\n".join(
        (*lines * ("the opening scene" in request.prompt), scripted.answer(request))
    )


def fact(quote, subject, attribute, value, source="narrator"):
    row = {"quote": quote, "subject": subject, "attribute": attribute, "value": value}
    return row | {"source": source, "lasting": "yes", "changed": "no"}


def roles(folder, scene):
    return [call.role for call in CallLog.of_run(folder).calls if call.scene == scene]


def record_at(folder, number):
    return Run(folder).book.commit_at(number).verdict.records[0]


def test_a_clean_scene_costs_three_calls(cli, server, examined, tmp_path):
    server.script = recording()
    cli("book", "A ferryman finds a coat.", "--out", tmp_path / "run", "--words", 1500, "--seed", 1)
    assert roles(tmp_path / "run", "s2") == ["beats", "draft", "read"]
    status = cli("status", tmp_path / "run", "--json").json
    assert status["obligations"]["confirmed"] and not status["obligations"]["not judged"]


def test_the_four_opinions_cost_one_call_and_only_when_wanted(cli, example, server, monkeypatch):
    monkeypatch.setattr("redthread.models.exams.Exams._reason", lambda self, score: None)
    cli("write", example, "--until", 2)
    assert roles(example, "note").count("probe") == 1  # for continuity
    edit(example / "settings.toml", "format = 1", "format = 1\nopinions = true")
    cli("write", example, "--until", 4)
    assert roles(example, Run(example).book.plan.scenes[3].id).count("probe") == 2


def test_facts_are_open_and_each_needs_its_quote(cli, example, server, examined):
    said = "Ottilie was thirty-four years old and had two sons. The wreck had been on a Tuesday."

    def claiming(record, scene, work):
        record["facts"] = [
            fact("The wreck had been on a Tuesday", "the wreck", "day", "Tuesday"),
            fact("Ottilie was thirty-four years old", "Ottilie", "age", "thirty-four"),
            fact("Ottilie was an astronaut", "Ottilie", "occupation", "astronaut"),
            fact("Ottilie was thirty-four years old", "Ottilie", "eyes", "violet"),
        ]

    server.script = recording(claiming, opening(said))
    cli("write", example, "--until", 1)
    facts = Run(example).book.commit_at(1).verdict.facts
    assert {(f.subject, f.predicate, f.object) for f in facts if f.reader == "extraction"} == {
        ("wreck", "day", "Tuesday"),
        ("Ottilie Garrow", "age", "34"),
        ("Ottilie Garrow", "eyes, as described", "violet"),
    }


def test_a_model_that_failed_the_exam_leaves_only_quotes(cli, example, server):
    def script(request):
        if "discovery" in (request.schema or {}).get("properties", ()):
            return json.dumps({"discovery": "stopped in the hall", "detail": "never written"})
        return opening(HALL)(request)

    server.script = script
    cli("write", example, "--until", 2)
    commit, record = Run(example).book.commit_at(1), record_at(example, 1)
    assert not (record.examined or record.summary) and record.of("quote")[0].quote == HALL
    assert all(fact.reader == "attributes" for fact in commit.verdict.facts)
    assert "confirmed" not in {owed.status for owed in commit.owed}
    assert roles(example, "note") == ["draft", "read"]
    # It is asked as a further turn, so that a prefix cache has the scene already.
    assert server.calls[-1]["messages"][:2] == drafts_of(server)[-1]["messages"]
    assert HALL in cli("brief", example, "--scene", 3).out


def lacking_the_obligation(record, scene, work):
    if OWED in work and "It is wrong" not in scene:
        record["work"][work.index(OWED)] |= {"happens": "no", "quote": HALL}


def test_what_is_missing_is_written_into_its_gap(cli, example, server, examined):
    def prose(request):
        if "leaves something out" in request.prompt:
            before, after = request.prompt.split("The text after the gap:")
            assert before.strip().endswith(HALL) and after.strip().startswith(STREET)
            return "“It is wrong,” she told Quill."
        return opening(HALL, STREET)(request)

    server.script = recording(lacking_the_obligation, prose)
    cli("write", example, "--until", 1)
    assert f"{HALL}\n\n“It is wrong,” she told Quill.\n\n{STREET}" in scene_file(
        example, 1
    ).read_text("utf-8")
    status = cli("status", example, "--json").json
    assert (status["obligations"]["confirmed"], status["debts"]) == (1, [])


def test_a_judgement_gets_one_repair_and_becomes_a_debt(cli, example, server, examined):
    server.script = recording(lacking_the_obligation, opening(HALL, STREET))
    assert cli("write", example, "--until", 2).err.count("fulfil on unmet_obligation") == 1
    status = cli("status", example, "--json").json
    assert status["debts"] == [{"thread": "tables", "scene": 1, "obligation": OWED}]
    assert OWED in cli("brief", example, "--scene", 3).out.partition("see or hear all of this:")[2]


@pytest.mark.parametrize("ever_better", [True, False])
def test_a_scene_off_its_brief_is_redrafted_once(cli, example, server, examined, ever_better):
    scenes = []

    def denying(record, scene, work):
        scenes.append(scene)
        for row in record["work"] if scene == scenes[0] or not ever_better else ():
            row["happens"] = "no"

    server.script = recording(denying)
    assert "fulfil" not in cli("write", example, "--until", 1).err
    assert len(drafts_of(server)) == 2
    assert scene_file(example, 1).read_text("utf-8").strip() == scenes[ever_better]


@pytest.mark.parametrize(
    ("rule", "kind"),
    [("must not be told this yet", "secret_told"), ("Nobody whistles", "departure")],
)
def test_a_told_secret_or_a_broken_note_is_repaired(cli, example, server, examined, rule, kind):
    edit(example / "story.toml", "premise =", 'notes = ["Nobody whistles."]\npremise =')
    fault = "“He can hardly see his hand,” Ottilie whistled."

    def prose(request):
        mending = "What is wrong" in request.prompt
        return "“He keeps late hours,” Ottilie said." if mending else opening(fault)(request)

    def script(request):
        def breaching(record, scene, work):
            rules = request.prompt.partition('"breaches"')[2].splitlines()
            number = next(int(line.partition(".")[0]) for line in rules if rule in line)
            record["breaches"] = [{"number": number, "quote": fault}]

        return recording(breaching, prose)(request)

    server.script = script
    assert f"surgical on {kind}: kept" in cli("write", example, "--until", 1).err
    assert scene_file(example, 1).read_text("utf-8").startswith("“He keeps late hours,”")


@pytest.mark.parametrize("model", ["novelist", "novelist-3b"])
def test_a_strong_writers_tic_stands_and_is_then_avoided(cli, example, server, examined, model):
    things = ("door", "wall", "floor", "clock", "table", "fire", "stove", "lamp", "sea", "loaf")
    tics = " ".join(f"Number {n} looked at the {thing}." for n, thing in enumerate(things))

    def prose(request):
        return f"{tics}\n\n" * ("the next scene." in request.prompt) + scripted.answer(request)

    server.script = recording(prose=prose)
    said = cli("write", example, "--until", 2, "--model", f"openai:{model}").err
    second = said.partition("scene 2/")[2]
    assert ("prune on" in second) == model.endswith("3b")
    assert "surgical on" not in second
    assert "looked at the" in cli("brief", example, "--scene", 3).out.partition("overused")[2]


@pytest.mark.parametrize("model", ["novelist", "novelist-3b"])
def test_a_strong_writers_short_echo_stands(cli, example, server, examined, model):
    echo = "There were twenty-three people on the books of that company."

    def prose(request):
        first, _, rest = scripted.answer(request).partition("\n\n")
        return first + f" {echo}" * (not request.history and not request.prefill) + f"\n\n{rest}"

    server.script = recording(prose=prose)
    cli("write", example, "--until", 2, "--model", f"openai:{model}")
    assert echo in scene_file(example, 1).read_text("utf-8")
    assert (echo in scene_file(example, 2).read_text("utf-8")) != model.endswith("3b")


def test_a_record_follows_its_text(cli, example, server, examined):
    server.script = recording()
    cli("write", example, "--until", 2)
    first = record_at(example, 1).summary
    path = scene_file(example, 1)
    path.write_text(f"{HALL} It was cold.\n\n{path.read_text('utf-8')}", "utf-8")
    cli("sync", example)
    assert (
        HALL in cli("brief", example, "--scene", 3).out and first != record_at(example, 1).summary
    )
    cli("rename", example, "Ottilie", "Marta", "--yes")
    assert "Marta stopped in the hall" in record_at(example, 1).summary
    cli("undo", example)
    cli("undo", example)
    assert record_at(example, 1).summary == first
    cli("rewrite", example, "--scene", 1)
    assert record_at(example, 1).summary != first


def test_an_edit_taken_in_without_a_model_is_read_before_the_next_scene(
    cli, example, server, examined
):
    server.script = recording()
    cli("write", example, "--until", 1)
    add_to_scene(example, 1, HALL)
    cli("sync", example, "--no-model")
    assert Run(example).book.commit_at(1).verdict.records == ()
    cli("write", example, "--until", 2)
    assert record_at(example, 1).summary and Run(example).book.commit_at(1).authored == (HALL,)


def test_an_imported_book_is_given_records_and_continued(cli, server, examined, tmp_path):
    chapters = [
        f"# Chapter {n}\n\nOn day {n} it rained. {scripted.prose(200, n)}" for n in range(1, 7)
    ]
    (tmp_path / "book.md").write_text("\n\n".join(chapters), "utf-8")
    run, server.script = tmp_path / "run", recording()
    cli("import", tmp_path / "book.md", "--out", run)
    before = scene_file(run, 2).read_bytes()
    assert "Made records of 6 scenes" in cli("record", run).out
    assert "Made records of 0 scenes" in cli("record", run).out
    cli("scene", "extend", run, "--words", 900)
    assert "In a line: On day 2 it rained." in json.dumps(server.calls[-1:] + server.calls)
    edit(run / "settings.toml", "format = 1", "format = 1\nbrief_tokens = 1200")
    assert "In a line: On day 3 it rained." in cli("brief", run, "--scene", 7).out
    cli("write", run)
    cli("verify", run)
    assert scene_file(run, 2).read_bytes() == before
    checked = cli(
        "check", tmp_path / "book.md", "--model", "openai:novelist", "--json", expect=None
    )
    assert checked.json["records"][1]["summary"].startswith("It opens: On day 2")


def test_a_death_that_is_only_read_changes_nothing(cli, example, server):
    died = "Hesper Noakes died in the night."
    server.script = lambda r: died if "What is wrong" in r.prompt else opening(died)(r)
    plan = (example / "plan.toml").read_text()
    log = cli("write", example, "--until", 2).err
    assert "on unplanned_death" in log and "The plan stands" in log
    assert "Hesper Noakes is in this scene" in drafts_of(server)[-1]["messages"][-1]["content"]
    assert "is dead" not in json.dumps(drafts_of(server))
    assert "Hesper" in scene_file(example, 2).read_text("utf-8")
    assert (example / "plan.toml").read_text() == plan


def test_a_confirmed_death_spares_the_plot_and_can_be_taken_back(cli, example, server):
    cli("write", example, "--until", 1)
    before = cli("brief", example, "--scene", 2).out
    add_to_scene(example, 1, "Hesper Noakes died in the night.")
    cli("sync", example)
    brief = cli("brief", example, "--scene", 2).out
    assert "Hesper Noakes is in this scene" not in brief and "Hesper Noakes is dead" in brief
    assert "Dunstan promised to pay Hesper by Candlemas." in brief
    log = cli("write", example, "--until", 2).err
    assert "amended the plan: Hesper Noakes died in scene 1" in log
    assert "Hesper Noakes died" in cli("status", example).out
    cli("undo", example)
    cli(*log.partition("If that is misread: `")[2].partition("`")[0].split()[1:])
    after = cli("brief", example, "--scene", 2).out
    task = re.compile(r"Write the next.*Make it about", re.DOTALL)
    assert task.search(after)[0] == task.search(before)[0]


def test_a_promise_that_the_book_lacks_is_reported(cli, server, tmp_path):
    ending = "At the end Berit sinks the violin in the millpond."
    premise = f"Berit Aune hides a stolen violin. {ending}"
    said = cli("book", premise, "--out", tmp_path / "run", "--words", 1500, "--seed", 1).out
    assert f"Promise not kept in scene 3, going by its words: {ending}" in said
    add_to_scene(tmp_path / "run", 3, "The violin sank in the millpond.")
    cli("sync", tmp_path / "run")
    assert ending not in cli("status", tmp_path / "run").out
