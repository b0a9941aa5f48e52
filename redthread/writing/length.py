"""Length is a budget for the book. What one scene has over or under moves to those to come."""

from __future__ import annotations

from attrs import frozen

from redthread.writing.tuning import Tuning
from redthread_core import Scene
from redthread_core.book import Book, Commit

#: How far a scene's aim may stray from its plan.
STRETCH = (0.7, 1.4)
#: A model's habit is judged on this many scenes, and allowed for between these shares of the ask.
SCENES_JUDGED, HABIT = 4, (0.5, 1.6)
#: A model that writes less than this share of what is asked is led in several turns.
RUNS_SHORT = 0.75
SHORTEST_TURN = 50
#: A led writer's habit, until it has shown its own. It ends a scene with each turn and then
#: wanders, so it is given another for a scene this many times as long as its turns; or for the
#: last scene, which nothing can make up for, the second.
LED_HABIT, LED_TURN, LED_LAST_TURN = 0.75, 2.0, 1.4
#: Two turns that each have more than this share of a scene's length might be refused as a runaway.
ROOM_FOR_TWO = 0.9
#: The share of its length that a book may lack, to spare a led writer a second turn.
TOLERATED = 0.06


@frozen
class Length:
    #: What the book needs of the scene, and what this model must be asked for to give that.
    aim: int
    asked: int
    turns: int = 1

    def of_a_turn(self, turns: int) -> int:
        """What each of so many turns is asked for."""
        return max(SHORTEST_TURN, _rounded(self.asked / turns))


def length_for(book: Book, scene: Scene, tuning: Tuning) -> Length:
    planned, specs, led = scene.spec.words, book.plan.scenes, tuning.led
    unwritten = sum(spec.words for spec in specs if spec.id not in book.commits)
    left = sum(spec.words for spec in specs) - sum(c.words for _, c in book.committed())
    stretch = 1.0 if book.commit_at(scene.number) else _within(left / unwritten, STRETCH)
    aim = min(round(planned * stretch), max(planned, tuning.longest_scene))
    own = _written_by(book, scene.number, tuning.model)
    if not own:
        return Length(aim, _rounded(aim / LED_HABIT if led else aim))
    written = sum(commit.words for commit in own)
    habit = written / sum(commit.provenance["asked"] for commit in own)
    in_a_turn = written / sum(commit.provenance["turns"] for commit in own)
    turns = max(1, round(aim / in_a_turn)) if habit < RUNS_SHORT else 1
    if led:
        several = aim >= (LED_LAST_TURN if scene.last else LED_TURN) * in_a_turn
        several = several or _would_fall_short(book, scene, left, in_a_turn)
        turns = max(2, round(aim / in_a_turn)) if several else 1
    return Length(aim, _rounded(aim / _within(habit, HABIT)), turns)


def _would_fall_short(book: Book, scene: Scene, left: int, in_a_turn: float) -> bool:
    """Whether, if this scene has one turn, those to come cannot bring the book to its length."""
    specs = book.plan.scenes
    own, *later = (
        in_a_turn * (2 if in_a_turn <= ROOM_FOR_TWO * spec.words else 1)
        for spec in (scene.spec, *(s for s in specs[scene.number :] if s.id not in book.commits))
    )
    short = left - in_a_turn - sum(later)
    return own > in_a_turn and short > TOLERATED * sum(spec.words for spec in specs)


def _written_by(book: Book, number: int, model: str) -> list[Commit]:
    recent = filter(None, map(book.commit_at, range(number - SCENES_JUDGED, number)))
    own = (commit for commit in recent if commit.provenance.get("model") == model)
    return [commit for commit in own if commit.provenance.get("asked") and not commit.edited]


def _within(value: float, bounds: tuple[float, float]) -> float:
    return min(max(value, bounds[0]), bounds[1])


def _rounded(words: float) -> int:
    return max(10, int(round(words, -1)))
