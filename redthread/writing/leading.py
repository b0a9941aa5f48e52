"""What a model of 2B to 7B needs done for it: a twist staged, and its moral left off."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from redthread.memory.people import holder_of
from redthread.memory.wording import MUCH_THE_SAME, nameless_stems, share_in, stems, unframed
from redthread.resources import as_sentence, data, listed
from redthread_core import Scene, Text, Thread, count_words, words_in

#: No more than this share of a turn is taken for its summing up.
MOST_LEFT_OFF = 0.4
#: A beat with this share of its words in what the scene owes adds nothing to it.
TOLD = 0.6
ENOUGH_STEPS = 3
#: Fewer words before a colon are only a label, such as "The twist is this".
SEARCH_WORDS = 5


def staged(
    scene: Scene, turns: int, events: Sequence[str], owed: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The scene's events and what else it owes, with each thing said once.

    Given a secret as a bare fact, such a model has people talk round it. So somebody tells it.
    """
    plan, steps = scene.plan, list(events)
    for thread in plan.story.threads:
        if thread.secret and plan.reveal_scene(thread) == scene.number:
            told = [share_in(step, thread.secret) >= MUCH_THE_SAME for step in steps]
            at = told.index(True) if any(told) else len(steps)
            rest = [step for step, same in zip(steps, told, strict=True) if not same]
            steps = [*rest[:at], *_telling(scene, thread, alone=not rest), *rest[at:]]
    said = " ".join(steps)
    bare = ((line, unframed(unframed(line, "secret"), "ending")) for line in owed)
    unsaid = [line for line, words in bare if share_in(words, said) < MUCH_THE_SAME]
    # Its own beats are often only pieces of what is owed, and the whole reads better.
    if all(share_in(step, " ".join(unsaid)) >= TOLD for step in steps):
        steps, unsaid = unsaid or steps, []
    return _filled_out(scene, turns, steps), unsaid


def _filled_out(scene: Scene, turns: int, steps: list[str]) -> list[str]:
    """One or two events give half a scene, so people are given something to argue over."""
    spec, wordings = scene.spec, data("brief")["argument"]
    if spec.locked or not spec.cast[1:] or not 0 < len(steps) < ENOUGH_STEPS:
        return steps
    others = [name for name in spec.cast if name != spec.viewpoint]
    people = {
        "lead": scene.story.short_name(spec.viewpoint or others.pop(0)),
        "other": scene.story.short_name(others[0]),
    }
    if scene.last:
        # In one turn with the ending, the doubt is all that gets written.
        return (
            [wordings["before_the_end"].format(**people), *steps] if turns > len(steps) else steps
        )
    if spec.keeps:
        # A quarrel might undo what the author has asked for.
        return [*steps, *[wordings["aftermath"].format(**people)] * (turns > len(steps))]
    return [*steps, *(line.format(**people) for line in wordings["after"])]


def _telling(scene: Scene, thread: Thread, alone: bool) -> list[str]:
    """If the secret is `alone` in its scene, it needs a step on either side."""
    spec, story, wordings = scene.spec, scene.story, data("brief")["reveal"]
    knowing = (holder_of(thread.secret, story), *thread.known_to)
    teller = next((name for name in knowing if name in spec.cast), "")
    others = sorted((n for n in spec.cast if n != teller), key=lambda n: n != spec.viewpoint)
    if not teller and others[1:]:
        teller = others.pop(1)
    if not (teller and others):
        return [wordings["found"].format(secret=thread.secret)]
    things = listed([story.clues[clue].seen.rstrip(".") for clue in spec.pays])
    truth = as_sentence(re.sub(data("planning")["learning_frame"], "", thread.secret))
    # "She checks the log: he lied" is something done, and then something told.
    search, _, found = truth.partition(": ")
    searched = [as_sentence(search)] * (bool(found) and count_words(search) >= SEARCH_WORDS)
    truth = as_sentence(found) if searched else truth
    # Given both at once, it tells the deed and loses the reason.
    deed, _, reason = truth.partition(", because ") if alone else (truth, "", "")
    why = "explained" if reason else "answered"
    steps = ("shown" if things else "pressed", "told", why) if alone else ("told",)
    people = {"teller": story.short_name(teller), "hearer": story.short_name(others[0])}
    parts = {"secret": deed, "reason": reason, "things": things}
    return [*searched, *(wordings[step].format(**parts, **people) for step in steps)]


def without_the_moral(turn: str, work: Sequence[str], last: bool = False) -> str:
    """Less the narration after its last speech, which sums up and is apt to settle the story.

    No paragraph goes that does the scene's work. In the `last`, that may have been spoken of first.
    """
    text, wanted, kept = Text(turn), stems(" ".join(work)), turn
    for paragraph in reversed(text.paragraphs[1:] if text.dialogue else ()):
        before = turn[: paragraph.start].rstrip()
        works = len((stems(paragraph.text) & wanted) - stems("" if last else before)) > 1 + last
        too_much = len(before) < (1 - MOST_LEFT_OFF) * len(turn)
        if text.dialogue[-1].end > paragraph.start or works or too_much:
            break
        kept = before
    return kept


def without_the_sample(scene: Scene) -> Scene:
    """With a ban on the words of the sample of style that the plan does not have too."""
    story, planned = scene.story, words_in(repr((scene.story, scene.spec)))
    foreign = [word for word in data("brief")["sample_words"] if word.lower() not in planned]
    voice = evolve(story.voice, banned=(*story.voice.banned, *foreign))
    return evolve(scene, planned=evolve(scene.plan, story=evolve(story, voice=voice)))


def lacks_its_ending(scene: Scene, written: str) -> bool:
    """By the words of the author's ending. Its names are there whether it happens or not."""
    kept = (p for p in scene.story.promises if p.kind == "ending" and p.id in scene.spec.keeps)
    ending = " ".join(unframed(promise.text, "ending") for promise in kept)
    wanted, said = nameless_stems(_uninflected(ending), scene), stems(_uninflected(written))
    return 2 * len(wanted & said) < len(wanted)


def _uninflected(text: str) -> str:
    """So that "paying" and "paid" are both "pay"."""
    return re.sub(r"(?<=\w{3})ing\b", "", re.sub(r"(?<=[lps])aid\b", "ay", text))
