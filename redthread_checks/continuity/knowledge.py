"""Who knows what, and when."""

from collections.abc import Iterator
from itertools import islice

from redthread_checks import lexicon, work
from redthread_checks.continuity.comparing import clash, contradiction, stems
from redthread_checks.grams import content_words
from redthread_checks.readers.discourse import discourse
from redthread_core import (
    Finding,
    Kind,
    Need,
    Related,
    Scene,
    Scope,
    Severity,
    Skip,
    Source,
    Span,
    Text,
    check,
    words_in,
)

#: A sentence states a proposition if it has this share of its telling words, and this many.
SHARE, FEWEST = 0.7, 2
#: With fewer telling words than this in common, a leak is only suspected.
SURE_FROM = 3
IGNORANCES = 5

UNLEARNT = contradiction(
    "continuity_knowledge",
    "Someone speaks of what the narrator said they did not know, with nothing between to tell "
    "them.",
    "They learnt it off stage, or in other words.",
    Severity.MINOR,
    name="Knows it too soon",
)
EARLY_SECRET = Kind(
    "continuity_secret",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="A sentence states a thread's secret before the scene that reveals it.",
    why="The reveal would have nothing left to reveal.",
    false_alarm="A guess or a hint in the secret's own words.",
    tags=("expendable",),
    name="Secret stated too soon",
)


def _stating(
    text: Text, proposition: set[str], scene: Scene, fewest: int
) -> Iterator[tuple[Span, int]]:
    needed = max(fewest, SHARE * len(proposition))
    if sum(stem in text.folded for stem in proposition) >= needed:
        for sentence in text.sentences:
            folded = text.folded[sentence.start : sentence.end]
            likely = sum(map(folded.__contains__, proposition)) >= needed
            if likely and (shared := len(proposition & stems(sentence.text, scene))) >= needed:
                yield sentence, shared


@check(
    UNLEARNT,
    needs=[Need.FACTS],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.unlearnt"),
)
def unlearnt(scene: Scene) -> Iterator[Finding]:
    talk, text = discourse(scene), scene.text
    for name in talk.people:
        for ignorance in islice(scene.past.ledger.history(name, "does not know"), IGNORANCES):
            proposition = stems(ignorance.object, scene)
            # "The mortgage" is one word, and tells as much as several common ones.
            rare = lexicon.common_words().isdisjoint(content_words(words_in(ignorance.object)))
            fewest = 1 if rare else FEWEST
            first = next(_stating(text, proposition, scene, fewest), None)
            if first is None or ignorance.source is not Source.NARRATOR:
                continue
            sentence, speaker = first[0], talk.speaker(first[0].start)
            theirs = (
                speaker
                and speaker.name == name
                and text.is_spoken(sentence.start)
                and "?" not in sentence.text
            )
            since = scene.past.texts[ignorance.scene :]
            if theirs and not any(
                any(_stating(earlier, proposition, scene, fewest)) for earlier in since
            ):
                message = f"{name} speaks of this, but did not know it"
                yield Finding(
                    "continuity_knowledge", *clash(scene, sentence, ignorance, message, False)
                )


@check(EARLY_SECRET, needs=[Need.SPEC], cases=lexicon.cases("continuity.secrets"), streams=True)
def secrets(scene: Scene) -> Iterator[Finding]:
    plan, spec = scene.plan, scene.spec
    if not (kept := work.kept_secret(plan, scene.number)):
        raise Skip("no secret is being kept")
    # What the writer was openly told cannot be a leak.
    premise = [p.text for p in plan.story.promises if p.kind in ("fact", "event", "style")]
    planned = (spec.summary, *(beat.intent for beat in spec.beats))
    told = stems(" ".join((*(premise or [plan.story.premise]), *planned)), scene)
    for thread in kept:
        for sentence, shared in _stating(
            scene.text, stems(thread.secret, scene) - told, scene, FEWEST
        ):
            message = (
                f"This gives away what thread {thread.id} keeps until scene "
                f"{plan.reveal_scene(thread)}."
            )
            related = (Related(0, thread.secret),)
            yield Finding(
                "continuity_secret", sentence, message, related, certain=shared >= SURE_FROM
            )
