"""How much story to ask for, given the book's length and the model's context."""

from __future__ import annotations

from attrs import frozen

#: A story's scenes average the first length, and a novel's the second.
SCENE_WORDS, NOVEL_SCENE_WORDS = 850, 1100
STORY_WORDS, NOVEL_WORDS = 10_000, 60_000
#: A story has the first number of scenes if it can. With the second, its reveal and its ending get
#: one each, which is worth scenes as short as the third.
FEWEST_SCENES, WITH_A_CLOSE, SHORT_SCENE_WORDS = 3, 5, 500
#: From this many scenes a book has a subplot, and a middle that must move.
MARKED_FROM = 6
#: From this many scenes it has room for flashbacks, and for a promise to span several turns.
LONG_FROM = 12
#: From this many it has room for intrigue. In fewer, invented plot crowds out the author's own.
WIDE_FROM = 30
#: A novelette has no intrigue to fill the wait for its reveal, and lives on what follows from it.
USUAL_REVEAL, NOVELETTE_REVEAL = 0.75, 0.6
#: A model with less context than this is asked for a smaller story, which it can keep in view.
AMPLE_CONTEXT = 16_000


def scene_count(words: int) -> int:
    grown = min(1, max(0, (words - STORY_WORDS) / (NOVEL_WORDS - STORY_WORDS)))
    usual = SCENE_WORDS + grown * (NOVEL_SCENE_WORDS - SCENE_WORDS)
    short = min(FEWEST_SCENES, words // 300), min(WITH_A_CLOSE, words // SHORT_SCENE_WORDS)
    return max(*short, round(words / usual), 1)


def second_askings(scenes: int) -> int:
    """How often a usable reply may be asked for again, in planning this many scenes."""
    return 1 + scenes // 8


@frozen
class Scale:
    words: int
    scenes: int
    ample: bool
    #: Left to plot a novelette, a weak planner buries the author's story under one of its own.
    weak: bool = False

    @classmethod
    def of(cls, words: int, context: int, weak: bool = False) -> Scale:
        return cls(words, scene_count(words), context >= AMPLE_CONTEXT, weak)

    @property
    def long(self) -> bool:
        return self.scenes >= (WIDE_FROM if self.weak else LONG_FROM)

    @property
    def wide(self) -> bool:
        return self.scenes >= WIDE_FROM

    @property
    def novelette(self) -> bool:
        return self.long and not self.wide

    @property
    def usual_reveal(self) -> float:
        """How far through the book the hidden truth comes out, if the author has not said."""
        return NOVELETTE_REVEAL if self.novelette else USUAL_REVEAL

    @property
    def cast(self) -> int:
        return min(
            2 + round(self.scenes**0.5 * (1.4 if self.wide else 1 if self.long else 0.5)),
            self._most(22, 7),
        )

    @property
    def paragraphs(self) -> int:
        """Of the synopsis. A novelette is thought out whole, so that no later step adds plot."""
        if self.novelette and self.ample:
            return self.scenes
        return min(3 + self.scenes // 8, self._most(16, 4))

    @property
    def places(self) -> int:
        return min(2 + self.scenes // 6, self._most(16, 4))

    @property
    def viewpoints(self) -> int:
        return 1 if self.scenes < MARKED_FROM else min(4, 2 + self.scenes // 30)

    @property
    def subplots(self) -> int:
        return 0 if self.scenes < MARKED_FROM else min(1 + self.scenes // 20, self._most(7, 2))

    @property
    def main_turns(self) -> int:
        wanted = 4 + self.scenes * 2 // 5
        if self.novelette:
            # With one line of action, a scene that has no turn only marks time.
            wanted = self.scenes + 1 - self.subplots * self.subplot_turns
        return min(self.scenes - bool(self.subplots), wanted, self._most(48, 12))

    @property
    def subplot_turns(self) -> int:
        return min(2 + self.scenes // 12, self._most(7, 5))

    @property
    def clues(self) -> int:
        """Of the main thread."""
        return min(2 + self.scenes // 12, self._most(10, 3))

    def _most(self, ample: int, cramped: int) -> int:
        return ample if self.ample else cramped
