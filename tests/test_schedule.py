import pytest
from attrs import evolve
from hypothesis import example as also
from hypothesis import given, settings
from hypothesis import strategies as st

from redthread.planning.placing import middle_third
from redthread.planning.scale import Scale, scene_count
from redthread.planning.schedule import schedule
from redthread.planning.strands import Strand, Turn
from redthread.store.plan_files import SCENE_WORDS
from redthread_core import Clue, Plan, Story, Thread
from redthread_core.runner import Runner

WORDS = st.one_of(st.integers(1000, 12_000), st.integers(1000, 300_000))
REVEALS = st.sampled_from([0.25, 0.5, 0.75, 0.85, 0.93])


def strand(index, turns, reveal, anchors=(), clues=()):
    """Every turn has the same name, as a weak model's may."""
    anchors = [*anchors, *[0] * turns]
    named = tuple(Clue(f"t{index}-{n}", "A mark.") for n in range(len(clues)))
    thread = Thread(f"t{index}", "", (), main=not index, secret=f"Secret {index}.", clues=named)
    told = (Turn("turn", (f"Event {index}.{at}",), after=anchors[at]) for at in range(turns))
    return Strand(thread, tuple(told), reveal, tuple(clues))


@st.composite
def strands(draw):
    """The main thread always has an opening, a reveal and a close. A subplot may have anything."""
    made = []
    for index in range(draw(st.integers(1, 14))):
        turns = draw(st.integers(1, 12) if index else st.integers(3, 90))
        reveal = draw(st.integers(0, turns - 1) if index else st.integers(1, turns - 2))
        anchors = draw(st.lists(st.integers(-1, 40), min_size=turns, max_size=turns))
        anchors = sorted(anchors) if draw(st.booleans()) else anchors
        pair = st.tuples(st.integers(0, turns - 1), st.integers(0, turns - 1))
        made.append(strand(index, turns, reveal, anchors, draw(st.lists(pair, max_size=3))))
    return made


def scheduled(made, words, reveal_at=0.8, seed=0):
    threads, specs = schedule(made, words, scene_count(words), reveal_at, seed)
    return Plan(Story("", threads=threads), specs)


def as_asked(words):
    scale = Scale.of(words, 100_000)
    main = strand(0, max(3, scale.main_turns), max(1, scale.main_turns * 4 // 5 - 1))
    turns = scale.subplot_turns
    return [main, *(strand(n + 1, turns, turns * 3 // 4) for n in range(scale.subplots))]


@settings(max_examples=200)
@given(strands(), WORDS, REVEALS, st.integers(0, 99))
@also([strand(0, 3, 1), strand(1, 1, 0)], 300_000, 0.92, 0)
@also([strand(0, 90, 88), strand(1, 12, 0)], 5100, 0.5, 0)
@also([strand(0, 90, 45), strand(1, 12, 6)], 1000, 0.8, 0)
def test_any_turns_make_a_sound_schedule(made, words, reveal_at, seed):
    plan = scheduled(made, words, reveal_at, seed)
    scenes, count = plan.scenes, len(plan.scenes)
    assert sum(spec.words for spec in scenes) == words
    assert all(spec.words in SCENE_WORDS and spec.transitions for spec in scenes)
    assert all(len({t.thread for t in s.transitions}) == len(s.transitions) for s in scenes)
    assert all(plan.numbers[id_] < n for n, s in enumerate(scenes, 1) for id_ in s.depends)
    moving = []
    for told, thread in zip(made, plan.story.threads, strict=True):
        owed = [
            (number, event)
            for number, spec in enumerate(scenes, 1)
            for turn in spec.transitions
            for event in turn.obligations
            if turn.thread == thread.id
        ]
        assert [event for _, event in owed] == [turn.events[0] for turn in told.turns]
        assert owed[told.reveal][0] == plan.reveal_scene(thread)
        assert len(set(thread.states)) == len(thread.states)
        assert tuple(state for _, state in plan.turns(thread)) == thread.states[1:]
        moving.append(any(number in middle_third(count) for number, _ in owed))
        for clue in thread.clues:
            (planted,) = (n for n, spec in enumerate(scenes, 1) if clue.id in spec.plants)
            (paid,) = (n for n, spec in enumerate(scenes, 1) if clue.id in spec.pays)
            assert planted < paid
    assert count < 6 or (moving[0] and sum(moving) > len(moving) / 2)
    if count >= 6 and made[1:]:
        assert any(all(turn.thread != "t0" for turn in spec.transitions) for spec in scenes)
    main = plan.story.threads[0]
    assert abs(plan.reveal_scene(main) - reveal_at * count) < 2


@settings(max_examples=25)
@given(strands(), st.integers(1000, 60_000), REVEALS)
def test_the_audit_confirms_any_schedule(registry, made, words, reveal_at):
    assert not Runner(registry).audit(scheduled(made, words, reveal_at)).blocking


@pytest.mark.parametrize("words", [1500, 3000, 6000, 20_000, 80_000, 300_000])
def test_the_turns_that_are_asked_for_open_and_close_the_book(words):
    plan = scheduled(as_asked(words), words)
    turns, reveal = plan.turns(plan.story.threads[0]), plan.reveal_scene(plan.story.threads[0])
    assert (turns[0][0], turns[-1][0]) == (1, len(plan.scenes))
    assert sum(spec.words for spec in plan.scenes[: reveal - 1]) > words / 2


@pytest.mark.parametrize("reveal_at", [0.25, 0.5, 0.75, 0.85, 0.93])
@pytest.mark.parametrize("words", [45_000, 80_000, 300_000])
def test_a_novel_spreads_its_reveals_and_varies_its_scenes(words, reveal_at):
    plan = scheduled(as_asked(words), words, reveal_at)
    count = len(plan.scenes)
    reveals = sorted(plan.reveal_scene(thread) / count for thread in plan.story.threads)
    assert reveals[-1] - reveals[0] >= 0.35
    assert all(sum(0 <= b - a < 0.1 for b in reveals) <= len(reveals) / 2 for a in reveals)
    lengths = sorted(spec.words for spec in plan.scenes)
    assert lengths[-1 - count // 10] >= 1.5 * lengths[count // 10]
    assert plan.scenes[-1].words < plan.scenes[plan.reveal_scene(plan.story.threads[0]) - 1].words
    chapters = [spec.chapter for spec in plan.scenes]
    assert {chapters.count(chapter) for chapter in chapters} <= {2, 3, 4}


def test_a_subplots_turn_follows_the_main_turn_that_it_names():
    plan = scheduled([strand(0, 30, 23), strand(1, 4, 2, (3, 9, 14, 20))], 80_000)
    main, subplot = ([n for n, _ in plan.turns(thread)] for thread in plan.story.threads)
    assert main[2] < subplot[0] < main[3] and main[8] < subplot[1] < main[9]
    assert main[19] < subplot[3] < main[20]


def test_a_late_turn_is_not_dragged_into_the_middle_ahead_of_its_cause():
    subplots = [strand(n, 4, 2, (2, 8, 9, 28)) for n in (1, 2, 3)]
    plan = scheduled([strand(0, 30, 23), *subplots], 80_000)
    cause = plan.turns(plan.story.threads[0])[27][0]
    assert all(plan.turns(thread)[-1][0] >= cause for thread in plan.story.threads[1:])


def test_a_turn_gets_the_room_that_it_needs():
    main = strand(0, 30, 23)
    sizes = {3: "brief", 9: "set_piece"}
    turns = tuple(evolve(t, size=sizes.get(at, "full")) for at, t in enumerate(main.turns))
    plan = scheduled([evolve(main, turns=turns)], 80_000)
    words = [plan.scenes[n - 1].words for n, _ in plan.turns(plan.story.threads[0])]
    assert words[3] < words[4] < words[9] and words[3] < words[-1] < words[23]


def test_a_short_work_skips_the_markers(runner):
    checks = runner.audit(scheduled(as_asked(1500), 1500)).checks
    statuses = {status.id: status.status for status in checks}
    assert statuses["subplot_marker"] == statuses["midpoint_marker"] == "skipped"
