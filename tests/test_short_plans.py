"""What code settles from the premise, whatever a weak planner answers."""

import pytest

from redthread.planning.names import named_people
from tests.plans import ENDING, PREMISE, TWIST, answering, owed
from trials.loopback import Response

FERRY = (
    "Una Holt finds that the ferry's takings are short. Her brother Davit is the purser, and their "
    "grandmother, Captain Sorrel, is dying. Una reports Davit. She then discovers that the money "
    "bought medicine for the island. The captain dies before the hearing. At the end Una reads "
    "the accounts aloud."
)


def overruled(answer, request):
    """Every sentence is called an event, everybody "he", and nobody dies."""

    def visit(node):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            if isinstance(value, (dict, list)) and key != "deaths":
                visit(value)
            elif key in ("pronoun", "deaths"):
                node[key] = {"pronoun": "he", "deaths": []}[key]
            elif value == "fact":
                node[key] = "event"

    visit(answer)


@pytest.fixture
def ferry(planned, server):
    server.script = answering(overruled)
    return planned(premise=FERRY)


def test_how_things_stand_is_a_fact_and_no_scenes_turn(ferry):
    standing = next(p for p in ferry.story.promises if p.text.startswith("Her brother"))
    assert standing.kind == "fact"
    assert not any(standing.text in owed(spec) for spec in ferry.scenes)


def test_a_tie_in_the_premise_settles_a_pronoun(ferry):
    pronouns = {person.name: person.pronoun for person in ferry.story.cast}
    assert (pronouns["Captain Sorrel"], pronouns["Davit"]) == ("she", "he")


def test_a_pronoun_that_fits_nobody_else_in_the_sentence_is_settled(planned, server):
    server.script = answering(overruled)
    premise = "Li Wei is a prompter. One night Li Wei finds that Lord Marsh has been paying her."
    assert planned(premise=premise).story.cast[0].pronoun == "she"


def test_a_promised_death_takes_the_person_off_the_stage(ferry):
    (dying,) = [n for n, spec in enumerate(ferry.scenes, 1) if "Captain Sorrel" in spec.deaths]
    assert "The captain dies before the hearing." in owed(ferry.scenes[dying - 1])
    assert not any("Captain Sorrel" in spec.cast for spec in ferry.scenes[dying:])


@pytest.mark.parametrize("weak", [True, False])
def test_a_weak_planners_clue_must_touch_the_secret(planned, server, weak):
    rope, gull = "A rope has a clean end.", "A gull limps on the quay."

    def two_clues(answer, request):
        if "known_to" in answer and "question" in answer and "clues" in answer:
            answer["clues"] = [answer["clues"][0] | {"thing_noticed": s} for s in (rope, gull)]
            for turn in answer["rising"] * weak:
                turn["what_happens"] = TWIST

    server.script = answering(two_clues)
    seen = [clue.seen for clue in planned().story.clues.values()]
    assert rope in seen and (gull in seen) != weak


@pytest.mark.parametrize("ending", [ENDING, ""])
def test_a_small_model_plans_up_to_the_reveal_without_sight_of_it(planned, server, ending):
    asked = []
    server.script = answering(lambda answer, request: asked.append((answer, request)))
    plan = planned("--model", "openai:novelist-3b", premise=PREMISE.replace(ENDING, ending))
    main = next(request for answer, request in asked if "rising" in answer)
    assert "mooring" not in main.system + main.prompt
    thread = plan.story.thread("main")
    assert TWIST in owed(plan.scenes[plan.reveal_scene(thread) - 1]) and "Inés" in thread.known_to
    assert owed(plan.scenes[-1])[0] == (ending or plan.story.synopsis.splitlines()[-1])


@pytest.mark.parametrize("words", [6000, 15_000])
def test_an_ending_that_comes_before_the_last_twist_is_not_staged_again(planned, server, words):
    def early(answer, request):
        if "close" in answer and "question" in answer:
            answer["rising"][-1]["what_happens"] = "Una rows out and sinks a rope in the harbour."

    server.script = answering(early)
    plan = planned(words=words)
    (sinking,) = [spec for spec in plan.scenes if "sinks" in " ".join(owed(spec))]
    ending = next(promise for promise in plan.story.promises if promise.kind == "ending")
    assert plan.scenes[plan.keeping(ending) - 1] == sinking != plan.scenes[-1]


def test_each_half_of_an_ending_is_staged_once_where_the_model_told_it(planned, server):
    def early(answer, request):
        if "close" in answer and "question" in answer:
            answer["rising"][-1]["what_happens"] = "Una rows out and sinks a rope in the harbour."

    server.script = answering(early)
    premise = PREMISE.removesuffix(".") + ", and Li Wei is made harbour master instead."
    owing = [" ".join(owed(spec)) for spec in planned(premise=premise, words=15_000).scenes]
    assert ["sinks" in due for due in owing].count(True) == 1
    assert "Li Wei is made harbour master instead." in owing[-1] and "sinks" not in owing[-1]


@pytest.mark.parametrize(("words", "long"), [(12_000, True), (40_000, False)])
def test_short_of_a_novel_the_ending_may_be_a_set_piece(planned, server, words, long):
    def sized(answer, request):
        if "close" in answer and "question" in answer:
            answer["close"]["size"] = "set_piece"

    server.script = answering(sized)
    scenes = planned(words=words).scenes
    assert (scenes[-1].words > 1.2 * words / len(scenes)) == long


def test_an_unlisted_title_is_no_short_name_and_looks_stay_whole(planned, server):
    def described(answer, request):
        if "synopsis" in answer:
            looks = "short, cropped brown hair, green eyes"
            answer["others"][0] |= {"name": "Provost Ysolde", "occupation": "provost of the abbey"}
            answer["others"][0]["looks"] = looks

    server.script = answering(described)
    provost = next(c for c in planned(words=30_000).story.cast if c.name == "Provost Ysolde")
    assert provost.aliases == ("Provost Ysolde", "Ysolde")
    assert provost.traits == {
        "eyes": "green",
        "hair": "brown",
        "looks": "short, cropped brown hair",
    }


def test_no_tie_or_date_tells_the_secret_in_other_words(cli, planned, server, tmp_path):
    ties = ["Marta's child; Oakes's pupil", "fond of Pim", "bought him from Marta; Pim's tutor"]

    def telling(answer, request):
        if "synopsis" in answer:
            answer["calendar"] = "It takes three days. Marta gave up Pim some twenty years ago."
            people = [part for part in answer.values() if isinstance(part, dict) and "ties" in part]
            for person, own in zip(people, ties, strict=True):
                person["ties"] = own
        if "known_to" in answer:
            answer["known_to"] = ["Marta", "Oakes"]
        for scene in (scene for key, scene in answer.items() if key.startswith("scene_")):
            scene["cast"] = ["Pim", "Marta", "Oakes"]

    server.script = answering(telling)
    planned(
        premise="Young Pim lodges with Marta, and studies under Oakes. "
        "Marta is secretly his mother, who gave him up; this comes out only at the end."
    )
    brief = cli("brief", tmp_path / "run", "--scene", 1).out
    assert all(kept in brief for kept in ("three days", "Oakes's pupil", "Pim's tutor"))
    assert not any(told in brief for told in ("Marta's child", "bought him", "gave up"))


def test_a_middling_model_plans_the_early_scenes_without_the_twist(planned, server):
    plan = planned("--model", "openai:novelist-3b", words=3000)
    asked = [str(call["messages"]) for call in server.calls if "scene_1," in str(call["messages"])]
    assert asked and not any("mooring rope" in prompt for prompt in asked)
    told = [n for n, spec in enumerate(plan.scenes, 1) if TWIST in owed(spec)]
    assert (len(plan.scenes), told) == (5, [4])


def test_a_pronoun_in_another_persons_sentence_may_be_the_leads(planned, server):
    server.script = answering(overruled)
    premise = "Una runs the post. One day Oakes names her brother Pim, who is six, for the levy."
    assert {c.name: c.pronoun for c in planned(premise=premise).story.cast}["Oakes"] == "he"


@pytest.mark.parametrize(("place", "scene"), [("last pass", 9), ("very end", 13)])
def test_the_last_of_some_places_is_not_the_end_of_the_book(planned, place, scene):
    premise = (
        f"Una carries a cord with Oakes. At the {place}, it turns out that it counts children."
    )
    plan = planned(premise=premise, words=12_000)
    assert plan.reveal_scene(plan.story.thread("main")) == scene


def test_a_late_twist_leaves_an_ending_of_several_events_two_scenes(planned):
    premise = (
        "Una carries a cord with Oakes. In truth it counts children; this comes out only at the "
        "end. At the end Una delivers the cord, and she starts for home."
    )
    plan = planned(premise=premise, words=12_000)
    assert (plan.reveal_scene(plan.story.thread("main")), len(plan.scenes)) == (12, 14)


@pytest.mark.parametrize(
    ("model", "words", "drafts"),
    [("novelist", 12_000, True), ("novelist", 6000, False), ("novelist-3b", 12_000, False)],
)
def test_a_strong_planner_finds_fault_with_a_long_story(planned, server, model, words, drafts):
    first, asked = "Una finds the rope at once, and everybody thanks her.", []

    def drafted(answer, request):
        if "draft" in answer:
            answer["draft"]["opening"] = first
        asked.extend([request.prompt] * ("synopsis" in answer))

    roomy = Response({"data": [{"id": model, "context_length": 32_000}]})
    server.script = answering(drafted)
    server.handler = lambda received: roomy if received.path == "/v1/models" else None
    plan = planned("--model", f"openai:{model}", words=words)
    assert (first in asked[0] and '"faults"' in asked[0]) == drafts
    assert first not in plan.story.synopsis


@pytest.mark.parametrize(
    ("model", "voice", "person"),
    [
        ("novelist-3b", "She tells it herself, drily.", "first"),
        ("novelist-3b", "It is written in her own words.", "first"),
        ("novelist", "We have it from her own lips.", "first"),
        ("novelist-3b", "She tells the harbour master herself.", "third"),
    ],
)
def test_a_narrator_may_be_asked_for_in_any_words(planned, server, model, voice, person):
    server.script = answering(
        lambda answer, _: "person" in answer and answer.update(person="first")
    )
    plan = planned("--model", f"openai:{model}", premise=f"Una runs the ferry. {voice}")
    assert plan.story.voice.person == person


@pytest.mark.parametrize(
    ("twist", "found"),
    [
        ("The inspector was dismissed in spring, and keeps menus, not reports.", True),
        ("The harbour is haunted by an inspector.", False),
    ],
)
def test_a_twist_that_the_model_rewords_is_still_found(planned, server, twist, found):
    truth = "Davit opens his satchel and sees menus, for the inspector was dismissed in spring."
    server.script = answering(lambda answer, _: "twist" in answer and answer.update(twist=twist))
    plan = planned(premise=f"Una runs the ferry. An inspector calls. {truth} At the end it rains.")
    assert [p.text for p in plan.story.promises if p.kind == "secret"] == [truth] * found


HEARING = (
    "Advocate Marit de Wael defends a diver, Kwabena Osei, charged with opening Sluice Four. "
    'Kwabena says only "I was where I was needed," whatever he is asked. Marit hunts for an alibi. '
    "In truth Kwabena did open it, to save a tenement. Then an engineer, Joost, testifies for him. "
    "The judge finds him guilty and fines him one coin. It ends with Marit paying the fine."
)


def test_a_weak_planners_novelette_is_turned_by_the_authors_sentences_in_order(planned, server):
    def misspelling(answer, request):
        overruled(answer, request)
        if "title" in answer and "synopsis" in answer:
            answer["title"] = "Sluve Four"

    server.script = answering(misspelling)
    plan = planned("--model", "openai:novelist-3b", premise=HEARING, words=12_000)
    beats = " ".join(beat.intent for spec in plan.scenes for beat in spec.beats)
    events = ["hunts for an alibi", "did open it", "testifies", "finds him guilty", "paying the"]
    assert len(plan.scenes) >= 12
    assert sorted(events, key=beats.index) == events
    assert plan.story.title == "Sluice Four"


def test_the_i_of_a_quotation_is_nobody():
    people = named_people(
        HEARING, "en", ["Marit de Wael", "Kwabena Osei", "I", "Joost"], ["Sluice Four"]
    )
    assert [person.name for person in people] == ["Marit de Wael", "Kwabena Osei", "Joost"]


def test_nobody_is_planned_to_die_before_the_author_has_them_act(planned, server):
    def murderous(answer, request):
        overruled(answer, request)
        for scene in (value for key, value in answer.items() if key.startswith("scene_")):
            scene |= {"deaths": ["Joost"], "summary": "Joost is suspected of the drowning."}

    server.script = answering(murderous)
    plan = planned(premise=HEARING, words=12_000)
    testimony = next(p for p in plan.story.promises if "testifies" in p.text)
    assert "Joost" not in plan.dead_before(plan.keeping(testimony))


@pytest.mark.parametrize(
    ("event", "dies"),
    [
        ("Late on, Davit opens the ledger.", False),
        ("Davit later buys diesel and gravel.", False),
        ("In the late evening Davit meets a deadline.", False),
        ("Davit is found dead in the hold.", True),
    ],
)
def test_only_words_of_death_let_a_planner_kill_somebody(planned, server, event, dies):
    def killing(answer, request):
        overruled(answer, request)
        for part in answer.values():
            if isinstance(part, dict) and "deaths" in part:
                part["deaths"] = ["Davit"]

    server.script = answering(killing)
    premise = FERRY.replace("The captain dies before the hearing.", event)
    plan = planned("--model", "openai:novelist-3b", words=3000, premise=premise)
    assert any("Davit" in spec.deaths for spec in plan.scenes) == dies


@pytest.mark.parametrize(
    ("sequel", "last"),
    [("Una lays the table for two.", True), ("Along the way Una lays the table for two.", False)],
)
def test_an_event_that_follows_the_ending_is_not_staged_before_it(planned, server, sequel, last):
    server.script = answering(overruled)
    plan = planned("--model", "openai:novelist-3b", words=3000, premise=f"{FERRY} {sequel}")
    promise = next(p for p in plan.story.promises if p.text == sequel)
    assert (plan.keeping(promise) == len(plan.scenes)) == last
