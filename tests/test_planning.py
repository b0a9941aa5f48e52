import json

import pytest

from redthread.models.call_log import CallLog
from redthread.store.run import Run
from tests.plans import ENDING, PREMISE, TWIST, answering, owed
from tests.support import edit
from trials import scripted
from trials.loopback import as_request


def prompts(server):
    return [call["messages"][-1]["content"] for call in server.calls]


@pytest.mark.parametrize("words", [1500, 6000, 30_000])
def test_the_premise_survives_a_model_that_ignores_it(planned, words):
    plan = planned(words=words)
    named = {"Una O'Dowd": "", "Corin Vale": "dead", "Inés": "", "Dr. Pike": "", "Li Wei": ""}
    assert named.items() <= {person.name: person.status for person in plan.story.cast}.items()
    assert TWIST in plan.story.synopsis and ENDING in plan.story.synopsis
    main = plan.story.threads[0]
    reveal = plan.reveal_scene(main)
    assert main.secret == TWIST and reveal >= 0.8 * len(plan.scenes)
    assert TWIST in owed(plan.scenes[reveal - 1]) and ENDING in owed(plan.scenes[-1])
    assert all(s.day and s.setting and s.change and "Corin Vale" not in s.cast for s in plan.scenes)
    titled = {spec.chapter for spec in plan.scenes if spec.chapter_title}
    assert titled == {spec.chapter for spec in plan.scenes}


def test_a_short_storys_scene_has_those_who_act_in_it_and_the_culprit_at_the_reveal(
    planned, server
):
    def forgetful(answer, request):
        for scene in (scene for key, scene in answer.items() if key.startswith("scene_")):
            scene["cast"] = ["Una O'Dowd"]
            scene["beats"] = ["Una reads Li Wei's statement.", "Una walks home."]
        if "scene_1" in answer:
            answer["scene_1"]["beats"] = ["Una questions Dr. Pike.", "Li Wei brings the soup."]

    server.script = answering(forgetful)
    plan = planned(words=3000)
    reveal = plan.reveal_scene(plan.story.threads[0])
    assert plan.scenes[0].cast == ("Una O'Dowd", "Dr. Pike", "Li Wei")
    assert plan.scenes[1].cast == ("Una O'Dowd",)
    assert plan.scenes[reveal - 1].cast == ("Una O'Dowd", "Inés")


@pytest.mark.parametrize(("words", "reveal"), [(6000, 6), (12_000, 9), (20_000, 14)])
def test_a_novelette_reveals_sooner_and_no_scene_marks_time(planned, words, reveal):
    untimed = PREMISE.replace("The reader must not learn this until near the end. ", "")
    plan = planned(premise=untimed, words=words)
    assert plan.reveal_scene(plan.story.threads[0]) == reveal
    assert sum(not spec.transitions for spec in plan.scenes) <= len(plan.scenes) // 6


def test_a_promise_that_the_model_lost_is_reported(cli, server, tmp_path):
    said = cli("plan", PREMISE, "--out", tmp_path / "run", "--words", 1500, "--seed", 1).out
    assert f"its beats lack it: {ENDING}" in said and "Li Wei is in no scene" in said


def test_no_brief_has_the_twist_or_the_ending_before_its_scene(cli, planned, tmp_path):
    plan = planned("--notes", "Keep it cold. The twist is that Li Wei saw it all.")
    reveal = plan.reveal_scene(plan.story.threads[0])
    for number in range(1, reveal + 1):
        brief = cli("brief", tmp_path / "run", "--scene", number).out
        assert ("mooring rope" in brief) == ("saw it all" in brief) == (number == reveal)
        assert "Una cannot swim" in brief and "Keep it cold" in brief and ENDING not in brief


def test_a_twist_with_no_telltale_wording_is_found_by_its_quotation(planned, server):
    def reader(answer, request):
        if "twist" in answer:
            answer |= {"twist": "Bo owned the coat", "ending": "Ana leaves the river."}
            answer["labels"]["sentence_1"] = "ending"

    server.script = answering(reader)
    plan = planned(premise="Ana finds a coat. Bo owned the coat. Ana leaves the river.")
    assert [p.kind for p in plan.story.promises][:3] == ["event", "secret", "ending"]
    assert "Ana finds a coat." in owed(plan.scenes[0])


def test_an_event_that_the_model_lost_does_not_displace_its_opening(planned, server):
    def reader(answer, request):
        answer.get("labels", {}).update(sentence_2="event")
        if "close" in answer:
            answer["rising"][0]["what_happens"] = "Una lands."

    server.script = answering(reader)
    events = [event for spec in planned(words=1500).scenes for event in owed(spec)]
    assert events[0] == "Una lands." and events[1].endswith("all blame a storm.")


@pytest.mark.parametrize("status", ["dead", "absent"])
def test_a_models_guess_takes_no_named_person_off_the_stage(planned, server, status):
    def guessing(answer, request):
        for key in (key for key in answer if key.startswith("person_")):
            answer[key]["status"] = status

    server.script = answering(guessing)
    marked = {person.name for person in planned(words=1500).story.cast if person.status}
    assert marked == {"Corin Vale"}


@pytest.mark.parametrize("said", ["Set it in a lighthouse.", "A fairy tale for adults."])
def test_an_instruction_or_a_genre_is_no_twist_and_no_event(planned, server, said):
    server.script = answering(lambda answer, _: answer.update(twist=said))
    plan = planned(premise=f"Ana finds a coat. {said}", words=1500)
    assert plan.story.promises[1].kind == "style"


def test_a_scene_that_is_planned_again_fits_the_scenes_that_stand(cli, planned, server, tmp_path):
    old = planned(words=15_000)

    def reckless(answer, request):
        answer["scene_2"] |= {"day": 9999, "beats": ["Inés died."], "deaths": ["Inés"]}

    cli("scene", "insert", tmp_path / "run", 10, "Inés mends a net.")
    server.script = answering(reckless)
    cli("scene", "replan", tmp_path / "run", 2)
    spec = Run(tmp_path / "run").book.plan.scenes[1]
    assert spec.deaths == () and spec.day == old.scenes[2].day


def test_a_scene_for_which_the_model_has_only_scraps_stands_on_its_turn(planned, server):
    scraps = {"beats": ["day", "1", "], // and so on"], "place": ", 2"}
    server.script = answering(lambda answer, _: answer.get("scene_1", {}).update(scraps))
    plan = planned(words=1500)
    assert [beat.intent for beat in plan.scenes[0].beats] == owed(plan.scenes[0])
    assert plan.scenes[0].setting == plan.story.setting


def test_a_viewpoint_may_be_given_in_a_sentence(planned, server):
    server.script = answering(lambda answer, _: answer.update(viewpoints=["Li Wei's, mostly."]))
    assert {spec.viewpoint for spec in planned(words=1500).scenes} == {"Li Wei"}


def test_the_narrator_and_the_language_are_the_premises(planned, server):
    plan = planned(premise="Ana finds a coat, and Bo wants it. A comedy, told by Bo.")
    assert plan.story.voice.person == "first" and {s.viewpoint for s in plan.scenes} == {"Bo"}
    server.received.clear()
    french = "Une femme trouve le manteau du passeur dans la barque, et elle ne le rend pas."
    assert planned(premise=french, name="fr").story.voice.language == "fr"
    assert all("in French" in call["messages"][0]["content"] for call in server.calls)


def test_nobody_who_knows_the_truth_is_a_viewpoint_before_it_is_out(planned, server):
    def through_the_culprit(answer, request):
        answer |= {"viewpoints": ["Una", "Inés"], "known_to": ["Inés"]}
        for scene in (part for part in answer.values() if isinstance(part, dict)):
            scene["viewpoint"] = "Inés"

    server.script = answering(through_the_culprit)
    plan = planned()
    reveal = plan.reveal_scene(plan.story.threads[0])
    assert {spec.viewpoint for spec in plan.scenes[: reveal - 1]} == {"Una O'Dowd"}
    assert plan.scenes[-1].viewpoint == "Inés"


@pytest.mark.parametrize(("words", "most"), [(1500, 5), (80_000, 50)])
def test_planning_takes_few_calls_and_puts_no_pattern_on_wording(planned, server, words, most):
    planned(words=words)
    assert len(server.calls) <= most
    schemas = json.dumps([as_request(call).schema for call in server.calls])
    assert '"pattern"' not in schemas and "maxLength" not in schemas


def test_a_long_answer_and_surplus_turns_are_kept_whole(planned, server):
    beat = "Dr. Pike met Mr. O'Brien, " + "and then a cousin of his, " * 12 + "and hid the key."
    turns = [{"what_happens": f"Una tries door {n}.", "title": "a door"} for n in range(40)]

    def wordy(answer, request):
        answer.get("scene_1", {}).update(beats=[beat])
        answer |= {"rising": turns}

    server.script = answering(wordy)
    plan = planned(words=1500)
    assert plan.scenes[0].beats[0].intent == beat
    assert {turn["what_happens"] for turn in turns} <= {
        e for spec in plan.scenes for e in owed(spec)
    }


def structure(plan):
    return plan.story.threads, [
        (s.id, s.words, s.chapter, s.depends, s.transitions, s.keeps, s.plants, s.pays)
        for s in plan.scenes
    ]


def test_no_reply_about_scenes_can_touch_the_schedule(planned, server):
    sane = planned(words=15_000, name="sane")

    def meddling(answer, request):
        junk = '"]\n[[scene]]\nid = "x" \x00\x1b {{ 7*7 }} ../..'
        for key in (key for key in answer if key.startswith("scene_")):
            answer[key] |= {"place": junk, "summary": junk, "cast": [junk], "day": -4}
            answer[key] |= {"transitions": [], "words": 5, "id": "../x", "plants": ["x"]}

    server.script = answering(meddling)
    assert structure(planned(words=15_000, name="junk")) == structure(sane)


def faithful(answer, request):
    """Enough of the premise that the story and the main plot need no second asking."""
    if "synopsis" in answer:
        answer["synopsis"]["middle"] = [PREMISE]
    if "close" in answer:
        answer["reveal"]["what_happens"], answer["close"]["what_happens"] = TWIST, ENDING


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"beats": ["Una heard that Inés had cut the mooring rope."]}, "to come out in scene"),
        ({"cast": ["Una", "Corin"]}, "Corin Vale on stage, who is dead"),
        ({"cast": ["John Thompson"]}, "John Thompson on stage, who is not in the cast"),
        ({"day": 0}, "is on day 0"),
        ({"beats": [" "]}, "`beats` of scene 2 is empty"),
        ({"day": "Monday"}, "'Monday' is not of type 'integer'"),
    ],
)
def test_a_wrong_reply_is_asked_for_again_with_its_fault_named(planned, server, wrong, named):
    def once(answer, request):
        faithful(answer, request)
        for number in (1, 2, 3):
            answer.get(f"scene_{number}", {}).update(day=number)
        if "scene_2" in answer and named not in request.prompt:
            answer["scene_2"] |= wrong

    server.script = answering(once)
    spec = planned(words=1500).scenes[1]
    assert len(server.calls) == 5 and named in prompts(server)[-1]
    assert spec.day == 2 and "mooring" not in str(spec.beats)


@pytest.mark.parametrize("words", [6000, 12_000])
def test_a_model_that_insists_on_telling_the_twist_early_is_not_let(planned, server, words):
    early = "Inés cut the mooring rope at night."

    def telling(answer, request):
        if "close" in answer:
            answer["rising"][0]["what_happens"] = answer["clues"][0]["thing_noticed"] = early
        if "bearing" in answer:
            answer["reveal"]["what_happens"] = early
        answer.get("scene_1", {}).update(summary=early, beats=["Una landed.", early])

    server.script = answering(telling)
    plan = planned(words=words)
    assert early not in str(plan)
    # In a short story such a model is not asked for beats at all.
    assert (plan.scenes[0].beats[0].intent == "Una landed.") == (words > 6000)


def indiscreet(answer, request):
    faithful(answer, request)
    if "close" in answer:
        answer["rising"][1]["what_happens"] = "Una learns that Inés cut the mooring rope."


@pytest.mark.parametrize("words", [1500, 6000])
def test_a_model_that_cannot_keep_the_secret_is_not_shown_it(planned, server, words):
    server.script = answering(indiscreet)
    plan = planned(words=words)
    reveal = plan.reveal_scene(plan.story.threads[0])
    for call in server.calls[3:]:
        asked = as_request(call).schema["properties"]
        revealing = any(f"scene_{n}" in asked for n in range(reveal, len(plan.scenes) + 1))
        assert ("mooring" in json.dumps(call)) == revealing
    assert words > 1500 or len(server.calls) == 5


def test_a_reply_that_loops_on_figures_is_stopped_early(planned, server, tmp_path):
    loops = iter(['{"twist": "' + "1, " * 900])
    answer = answering(indiscreet)
    server.script = lambda request: (request.schema and next(loops, "")) or answer(request)
    planned(words=1500)
    calls = CallLog.of_run(tmp_path / "run").calls
    (looped,) = (call.reply for call in calls if "1, 1, 1" in call.reply.text)
    assert looped.finish == "aborted" and len(looped.text) < 500


def test_an_endless_day_and_a_summary_for_a_title_are_left_out(planned, server):
    def absurd(answer, request):
        for part in (answer, *(part for part in answer.values() if isinstance(part, dict))):
            part |= {"day": 2200015341001900} if "day" in part else {}
            part |= {key: PREMISE for key in ("title", "chapter_title") if key in part}

    server.script = answering(absurd)
    scenes = planned(words=30_000).scenes
    assert max(spec.day for spec in scenes) <= len(scenes)
    assert not any(spec.chapter_title for spec in scenes)


@pytest.mark.parametrize(
    ("said", "setting"),
    [("", "Una's island"), (" The main character is shy.", "The main character's island")],
)
def test_the_lead_is_named_in_the_plan_unless_the_author_uses_the_label(
    planned, server, said, setting
):
    def labelled(answer, request):
        answer |= {"setting": "The main character's island"} if "setting" in answer else {}
        answer |= {"viewpoints": ["Una O'Dowd"]} if "viewpoints" in answer else {}

    server.script = answering(labelled)
    assert planned(premise=PREMISE + said).story.setting == setting


@pytest.mark.parametrize("stumble", [1, 2, 3])
def test_a_shortest_story_takes_five_calls_even_with_one_useless_reply(planned, server, stumble):
    answer = answering(indiscreet)
    server.script = lambda request: "Well." if len(server.calls) == stumble else answer(request)
    assert all(spec.beats for spec in planned(words=1500).scenes)
    assert len(server.calls) == 5


@pytest.mark.parametrize(
    ("ending", "beats"),
    [
        (ENDING, ["Una sinks the rope in the harbour."]),
        (
            "Una cannot sleep. In the end she sinks the rope, and Li Wei leaves the island.",
            ["Una sinks the rope.", "Li Wei leaves the island."],
        ),
        (
            "At the end Una says that it was a storm, and that nobody saw it.",
            ["Una says that it was a storm, and that nobody saw it."],
        ),
        ("Inés begs Una to stay. In the end she rows away.", ["In the end she rows away."]),
    ],
)
def test_a_weak_planner_cannot_turn_the_twist_or_the_ending(planned, server, ending, beats):
    def turning(answer, request):
        for person in (part for key, part in answer.items() if key.startswith("person_")):
            person["pronoun"] = "she" if person["name"] in ("Una O'Dowd", "Inés") else "he"
        for scene in (part for key, part in answer.items() if key.startswith("scene_")):
            scene |= {"beats": ["Dr. Pike confesses.", "Una arrests him."], "change": "He hangs."}

    server.script = answering(turning)
    plan = planned("--model", "openai:tiny-2b", premise=PREMISE.replace(ENDING, ending))
    reveal = plan.scenes[plan.reveal_scene(plan.story.threads[0]) - 1]
    assert reveal.beats[0].intent == TWIST.removeprefix("In truth ") and "Inés" in reveal.cast
    assert [beat.intent for beat in plan.scenes[-1].beats] == beats
    assert "hangs" not in reveal.change + plan.scenes[-1].change


def test_a_synopsis_that_only_has_the_twists_people_is_given_the_twist(planned, server):
    def vague(answer, request):
        answer.get("synopsis", {}).update(opening="Inés had lost Corin, and the truth is sold.")

    server.script = answering(vague)
    assert TWIST in planned().story.synopsis


def test_a_morning_after_an_evening_is_the_next_days(planned, server):
    times = ["Evening", "morning", "late morning", "night", "after midnight", "dawn", "noon"]

    def one_day(answer, request):
        for number, time in enumerate(times, 1):
            answer.get(f"scene_{number}", {}).update(day=1, time=time)

    server.script = answering(one_day)
    assert [spec.day for spec in planned().scenes] == [1, 2, 2, 2, 2, 2, 2]


def test_a_chapter_that_cannot_be_had_whole_is_asked_for_by_scenes(planned, server):
    def script(request):
        several = {"scene_1", "scene_2"} <= (request.schema or {}).get("properties", {}).keys()
        return '{"scene_1": {"time": "' + "and on " * 900 if several else scripted.answer(request)

    server.script = script
    assert all(spec.beats for spec in planned(words=1500).scenes)


def test_planning_resumes_without_paying_twice(cli, planned, server, tmp_path):
    def failing(request):
        return '{"a":' if "scene_5" in request.schema["properties"] else scripted.answer(request)

    server.script = failing
    command = ("plan", PREMISE, "--out", tmp_path / "run", "--words", 6000, "--seed", 1)
    assert "planning stopped at scene 5" in cli(*command, expect=3).err
    assert not (tmp_path / "run" / "plan.toml").exists()
    server.received.clear()
    server.script = scripted.answer
    cli(*command)
    asked = [as_request(call).schema["properties"].keys() for call in server.calls]
    assert {key for keys in asked for key in keys} == {"scene_5", "scene_6", "scene_7"}


def test_a_death_needs_the_scenes_own_words_and_then_clears_the_stage(planned, server):
    def dying(answer, request):
        for key in (key for key in answer if key.startswith("scene_")):
            answer[key] |= {"cast": ["Una", "Inés", "Dr. Pike"], "deaths": []}
        answer.get("scene_2", {}).update(beats=["Dr. Pike died."], deaths=["Pike", "Inés"])

    server.script = answering(dying)
    plan = planned(words=15_000)
    assert plan.scenes[1].deaths == ("Dr. Pike",)
    assert all("Inés" in s.cast and "Dr. Pike" not in s.cast for s in plan.scenes[2:])


def test_the_authors_cast_keeps_its_words_and_gains_only_what_it_lacks(planned):
    plan = planned("--cast", "Una O'Dowd (she): a sergeant with grey eyes\nEd (dead): her father")
    una, ed, *others = plan.story.cast
    assert (una.role, dict(una.traits), ed.status) == ("a sergeant", {"eyes": "grey"}, "dead")
    assert una.want and not any("Una" in person.name for person in others)


def test_the_audit_sees_what_an_edit_breaks(cli, planned, tmp_path):
    plan, run = planned(), tmp_path / "run"
    ending = next(promise for promise in plan.story.promises if promise.kind == "ending")
    edit(run / "plan.toml", f'keeps = ["{ending.id}"]', "")
    edit(run / "plan.toml", 'plants = ["main-clue1"]', "")
    edit(run / "plan.toml", f'summary = "{plan.scenes[0].summary}"', f'summary = "{TWIST}"')
    edit(run / "plan.toml", "cast = [", 'cast = ["Corin", ')
    found = {finding["kind"] for finding in cli("audit", run, "--json", expect=1).json["findings"]}
    kinds = {"promise_without_scene", "payoff_before_clue", "secret_before_reveal", "dead_on_stage"}
    assert kinds <= found
    cli("audit", run, "--fix")


def test_the_plan_reads_as_a_document_synopsis_first(cli, planned, tmp_path):
    plan, document = planned(), cli("outline", tmp_path / "run").out
    parts = (plan.story.synopsis, f"{TWIST} (secret, in scene 6)", "Corin Vale (she, dead)")
    parts += (plan.story.clues["main-clue1"].seen[1:], plan.scenes[-1].change)
    places = [document.index(part) for part in parts]
    assert places == sorted(places)


def test_a_plan_from_a_premise_is_written_to_its_end(cli, planned, tmp_path):
    planned(words=1500)
    cli("write", tmp_path / "run")
    assert Run(tmp_path / "run").book.gap() is None


def test_a_rename_reaches_the_promises_and_the_names_of_turns(cli, planned, server, tmp_path):
    def naming(answer, request):
        if "close" in answer:
            answer["reveal"]["title"] = "Inés confesses"

    server.script = answering(naming)
    planned()
    cli("rename", tmp_path / "run", "Inés", "Marta", "--yes")
    assert "Inés" not in cli("outline", tmp_path / "run").out
    assert Run(tmp_path / "run").book.plan.story.threads[0].reveal == "Marta confesses"
