"""A model of 2B to 7B: its blind plan, its staged twist, and its turns."""

import pytest

from redthread.store.run import Run
from redthread.writing.leading import without_the_moral
from tests.plans import ENDING, PREMISE, TWIST, answering, owed
from tests.support import drafts_of, edit, scene_file
from trials import scripted
from trials.loopback import Response, as_request

LED = ("--model", "openai:novelist-3b")
BRIDGE = (
    "Marta keeps a bridge. A young king, Pim, must cross it by midwinter. Marta is secretly his "
    "mother. At the end he crosses without his crown."
)
TALK = "“Where is it?” said Una, and waited.\n\n“I have told you twice that I sold it at the fair.”"


def finding(*things):
    def change(answer, request):
        if "clue_1" in answer:
            answer["clue_1"], answer["clue_2"] = things

    return answering(change)


@pytest.mark.parametrize(
    ("things", "kept"),
    [
        (("a cut mooring rope", "a pawned ring"), ["a cut mooring rope", "a pawned ring"]),
        (("a tarnished coin", "a pawned ring"), ["a pawned ring"]),
        (("the rope that Inés cut", "a lame gull"), []),
    ],
)
def test_a_blind_plans_clues_are_the_secrets_own_things(planned, server, things, kept):
    server.script = finding(*things)
    plan = planned(*LED, words=3000, premise=PREMISE.replace("all blame a storm", "are there"))
    seen = [plan.story.clues[clue].seen for spec in plan.scenes[:3] for clue in spec.plants]
    assert seen == kept and len(plan.scenes[3].pays) == len(kept)


def test_a_blind_planner_cannot_reword_the_authors_events(planned, server):
    def labelled(answer, request):
        if "labels" in answer:
            answer["labels"]["sentence_2"] = "event"

    server.script = answering(labelled)
    first = planned(*LED, words=3000).scenes[0]
    assert owed(first) == ["His sister Inés, Dr. Pike and the cook Li Wei all blame a storm."]
    assert {"Inés", "Dr. Pike", "Li Wei"} <= {*first.cast}


@pytest.mark.parametrize(("ending", "lead"), [("he", "Pim"), ("she", "Marta")])
def test_the_lead_is_whoever_has_the_ending_and_not_the_secret(planned, server, ending, lead):
    def told(answer, request):
        if "synopsis" in answer:
            answer["person_1"]["pronoun"], answer["person_2"]["pronoun"] = "she", "he"
            answer["viewpoints"] = ["Marta"]

    server.script = answering(told)
    plan = planned(*LED, words=3000, premise=BRIDGE.replace("he crosses", f"{ending} crosses"))
    assert {spec.viewpoint for spec in plan.scenes} == {lead}


@pytest.mark.parametrize(
    ("model", "lead"), [("novelist-3b", "Una O'Dowd"), ("novelist", "Dr. Pike")]
)
def test_only_a_strong_planner_may_give_the_lead_to_a_lesser_person(planned, server, model, lead):
    server.script = answering(
        lambda answer, _: "synopsis" in answer and answer.update(viewpoints=["Pike"])
    )
    assert planned("--model", f"openai:{model}", words=3000).scenes[0].viewpoint == lead


def test_each_clause_of_the_ending_has_its_subject_and_no_doubt_comes_first(cli, planned, tmp_path):
    ending = "At the end Una sinks the rope, and quietly leaves the island; gulls are overhead."
    plan = planned(*LED, words=3000, premise=PREMISE.replace(ENDING, ending))
    beats = ["Una sinks the rope.", "Una quietly leaves the island.", "Gulls are overhead."]
    assert [beat.intent for beat in plan.scenes[-1].beats] == beats
    assert "is torn" not in cli("brief", tmp_path / "run", "--scene", 5).out


def test_a_confession_leaves_out_who_learns_it(cli, planned, tmp_path):
    framed = PREMISE.replace("In truth", "Only late does Una learn that")
    planned(*LED, words=3000, premise=framed)
    assert "It is this: Inés had cut" in cli("brief", tmp_path / "run", "--scene", 4).out


def test_a_search_that_finds_the_secret_comes_before_the_confession(cli, planned, tmp_path):
    searched = PREMISE.replace("In truth", "It turns out when Una reads the log:")
    planned(*LED, words=3000, premise=searched)
    brief = cli("brief", tmp_path / "run", "--scene", 4).out
    assert brief.index("Una reads the log.") < brief.index("It is this: Inés had cut")


def test_whoever_the_ending_names_is_on_stage_for_it(planned, server):
    def alone(answer, request):
        for key in (key for key in answer if key.startswith("scene_")):
            answer[key]["cast"] = ["Una O'Dowd"]

    server.script = answering(alone)
    ending = "It ends on the quay, with the rope in the hands of Dr. Pike."
    plan = planned(*LED, words=3000, premise=PREMISE.replace(ENDING, ending))
    assert "Dr. Pike" in plan.scenes[-1].cast


def test_the_twist_is_told_by_its_holder_and_given_once(cli, planned, tmp_path):
    planned(*LED, words=3000)
    brief = cli("brief", tmp_path / "run", "--scene", 4).out
    assert "Inés tells Una the whole truth aloud" in brief
    assert (
        brief.count("Corin had sold her mother's ring")
        == 1
        == brief.count("the reason in full: Corin")
    )


def test_a_first_turn_does_not_see_what_the_second_has_to_do(cli, planned, server, tmp_path):
    def in_company(answer, request):
        for key in (key for key in answer if key.startswith("scene_")):
            offered = request.schema["properties"][key]["properties"]["cast"]["items"]
            answer[key]["cast"] = offered["enum"][:2]

    server.script = answering(in_company)
    cast = tuple(person.name for person in planned(*LED, words=3000).story.cast)
    server.script = lambda request: (
        scripted.answer(request) if request.schema else scripted.prose(380, request.seed, cast)
    )
    cli("write", tmp_path / "run")
    drafts = [as_request(call) for call in drafts_of(server)]
    (telling,) = [draft for draft in drafts if "tells Una the whole truth" in draft.prompt]
    ((opening, _),) = telling.history
    assert "presses Inés" in opening and TWIST not in opening
    words = sum(commit.words for _, commit in Run(tmp_path / "run").book.committed())
    assert words == pytest.approx(3000, rel=0.06)


@pytest.mark.parametrize(
    ("ending", "work", "stays"),
    [
        ("Una knew that all would be well.", "Una asks for the rope.", False),
        ("Una sank it in the harbour.", "Una sinks the rope, which sank in the harbour.", True),
        ("Una walked on. " * 9, "Una asks for the rope.", True),
    ],
)
def test_a_moral_is_left_off_unless_it_works_or_is_most_of_the_turn(ending, work, stays):
    turn = f"{TALK}\n\n{ending}"
    assert without_the_moral(turn, [work]) == (turn if stays else TALK)


@pytest.mark.parametrize("model", ["novelist", "novelist-3b"])
def test_only_a_led_writer_loses_its_moral(cli, example, server, model):
    moral = "They felt that they had learnt a good deal."
    text = f"{scripted.prose(700, 1, ('Ottilie', 'Dunstan'))}\n\n“Go home,” she said.\n\n{moral}"
    server.script = lambda request: scripted.answer(request) if request.schema else text
    cli("write", example, "--until", 1, "--model", f"openai:{model}")
    assert (moral in scene_file(example, 1).read_text("utf-8")) == (model == "novelist")


def test_a_place_is_spelt_as_the_author_spells_it(planned, server):
    def slipping(answer, request):
        for key in (key for key in answer if key.startswith("scene_")):
            answer[key]["place"] = "Corrin's room at the Anchor"

    server.script = answering(slipping)
    places = {spec.setting for spec in planned(*LED, words=3000).scenes}
    assert places == {"Corin's room at the Anchor"}


@pytest.mark.parametrize(("share", "calls"), [(0.8, 1), (0.3, 2)])
def test_a_turn_stopped_near_its_end_is_left_there(cli, planned, server, tmp_path, share, calls):
    spec = planned(*LED, words=3000).scenes[0]
    told = " ".join(beat.intent for beat in spec.beats)
    sound = f"{scripted.prose(round(share * spec.words), 1, spec.cast)}\n\nSo {told}"
    replies = iter([f"{sound}\n\n" + "The gate swung to and fro in the cold wind. " * 30])
    server.script = lambda request: (
        scripted.answer(request) if request.schema else next(replies, scripted.answer(request))
    )
    cli("write", tmp_path / "run", "--until", 1)
    assert len(drafts_of(server)) == calls


FINE = (
    "Marit defends a diver, Kwabena, against the prosecutor, Brandt. In truth Kwabena opened the "
    "sluice to save a tenement. The judge fines him one coin. It ends with Brandt paying it."
)


@pytest.mark.parametrize(("thing", "paid"), [("the fine", "the fine"), ("a lame gull", "it")])
def test_what_a_last_it_means_is_asked_and_must_be_in_the_sentence_before(
    planned, server, thing, paid
):
    def labelled(answer, request):
        if "labels" in answer:
            answer["labels"]["sentence_3"] = "event"
        if "thing" in answer:
            answer["thing"] = thing

    server.script = answering(labelled)
    (beat,) = planned(*LED, premise=FINE, words=6000).scenes[-1].beats
    assert beat.intent == f"It ends with Brandt paying {paid}."


def in_company(answer, request):
    for key in (key for key in answer if key.startswith("scene_")):
        offered = request.schema["properties"][key]["properties"]["cast"]["items"]
        answer[key]["cast"] = offered["enum"][:2]


@pytest.mark.parametrize("heeds_a_later_turn", [True, False])
def test_an_ending_that_is_lost_among_the_turns_is_written_alone(
    cli, planned, server, tmp_path, heeds_a_later_turn
):
    def writer(request):
        heeds = "sinks the rope" in request.prompt and (heeds_a_later_turn or not request.history)
        ending = "\n\n“There, the rope sinks in the harbour,” said Una." * heeds
        return scripted.prose(340, request.seed, cast) + ending

    server.script = answering(in_company)
    plan = planned(*LED, words=3000)
    cast, last = tuple(person.name for person in plan.story.cast), len(plan.scenes)
    server.script = lambda request: (scripted.answer if request.schema else writer)(request)
    cli("write", tmp_path / "run")
    assert "the rope sinks" in scene_file(tmp_path / "run", last).read_text("utf-8")
    turns = Run(tmp_path / "run").book.commit_at(last).provenance["turns"]
    assert (turns > 1) == heeds_a_later_turn


def test_a_short_last_scene_is_continued_after_a_fruitless_try_at_the_ending(
    cli, planned, server, tmp_path
):
    after_the_try, words = [], 340

    def writer(request):
        if "sinks the rope" in request.prompt and not request.history:
            after_the_try.append(None)
            return ""
        if after_the_try:
            after_the_try.append(request)
        return scripted.prose(340 if after_the_try else words, request.seed, cast)

    server.script = answering(in_company)
    plan = planned(*LED, words=3000)
    cast = tuple(person.name for person in plan.story.cast)
    server.script = lambda request: (scripted.answer if request.schema else writer)(request)
    cli("write", tmp_path / "run", "--until", len(plan.scenes) - 1)
    words = 40
    cli("write", tmp_path / "run")
    assert next(filter(None, after_the_try)).history


@pytest.mark.parametrize("in_the_plan", [False, True])
def test_the_sample_of_style_stays_out_of_the_book(cli, example, server, in_the_plan):
    borrowed = "\n\n“I sold the mule for nine shillings,” said Ottilie.\n\n"
    if in_the_plan:
        edit(example / "story.toml", "only ferry.", "only ferry, a mule and some shillings.")
    drafts = iter([scripted.prose(300, 1) + borrowed + scripted.prose(400, 2)])
    server.script = lambda r: scripted.answer(r) if r.schema else next(drafts, scripted.answer(r))
    cli("write", example, "--until", 1, *LED)
    assert ("mule" in scene_file(example, 1).read_text("utf-8")) == in_the_plan


def test_a_led_writers_system_prompt_is_the_same_for_every_scene(cli, planned, tmp_path):
    scenes = range(1, len(planned(*LED, premise=FINE, words=6000).scenes) + 1)
    briefs = [cli("brief", tmp_path / "run", "--scene", n, "--json").json for n in scenes]
    assert len({brief["system"] for brief in briefs}) == 1


@pytest.mark.parametrize("tense", ["past", "present"])
def test_a_narrator_is_introduced_in_the_books_own_tense(cli, planned, tmp_path, tense):
    planned(*LED, "--pov", "first", "--tense", tense, words=3000)
    brief = cli("brief", tmp_path / "run", "--scene", 1).out
    assert ("was, and what had happened" in brief) == ('"stood"' in brief) == (tense == "past")


@pytest.mark.parametrize(("owner", "started"), [("llamacpp", True), ("openai", False)])
def test_a_writer_who_names_the_narrator_is_started_again_on_i(
    cli, planned, server, tmp_path, owner, started
):
    spec = planned(*LED, "--pov", "first", words=3000).scenes[0]
    slip = "{0}, quite alone, lit the stove. The door was shut by {0}. {0} sat down to wait."
    replies = iter([slip.format(spec.viewpoint)])
    sound = scripted.prose(spec.words, 1, ["Abel", "Tove"])

    def script(request):
        if request.schema:
            return scripted.answer(request)
        return next(replies, " lit the stove.\n\n" * (request.prefill == "I") + sound)

    listing = Response({"data": [{"id": "novelist-3b", "owned_by": owner}]})
    server.handler = lambda received: listing if received.path == "/v1/models" else None
    server.script = script
    cli("write", tmp_path / "run", "--until", 1)
    written = scene_file(tmp_path / "run", 1).read_text("utf-8")
    assert ("I lit the stove." in written) == started and "quite alone" not in written
