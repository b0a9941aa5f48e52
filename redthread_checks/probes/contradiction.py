"""The slips that only a reader can see: who knows what, who is where, what follows from what.

Code sets a scene beside the earlier passages that bear on it. A model names the pairs that may
conflict, and then judges each with both passages before it.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import text_of
from redthread_checks.probes.bearing import Passage, bearing_on
from redthread_checks.probes.judging import (
    NUMBER,
    TEXT,
    YES_OR_NO,
    answer_to,
    one_line,
    rows,
    wording,
)
from redthread_checks.readers.vouching import quotable
from redthread_core import (
    Case,
    Finding,
    Kind,
    Need,
    Related,
    Request,
    Scene,
    Scope,
    Severity,
    Skip,
    Span,
    Text,
    check,
    object_schema,
)

#: The most words of earlier passages that are shown, and the most pairs that are taken up.
WORDS_SHOWN, PAIRS = 3000, 8
#: The judge sees this many characters on either side of each quotation.
AROUND = 500


def _judged(kind_id: str, what: str, name: str) -> Kind:
    return Kind(
        kind_id,
        Severity.MINOR,
        Scope.SENTENCE,
        what=what,
        why="A reader who catches the book contradicting itself stops trusting it.",
        false_alarm="The book explains it in a passage that the model was not shown.",
        tags=("contradiction", "judged"),
        best_effort=True,
        name=name,
    )


JUDGED = _judged(
    "continuity_judged",
    "A model finds that two passages cannot both be true, such as in who knows what or is where.",
    name="Contradiction that a model found",
)
JUDGED_TIME = _judged(
    "timeline_judged",
    "A model finds that dates, hours, seasons, ages or spans do not fit together.",
    name="Slip of time that a model found",
)


class Suspect(NamedTuple):
    span: Span
    against: tuple[Passage, ...]
    why: str


def _controls() -> list[Case]:
    return [
        Case(
            row["later"],
            (JUDGED_TIME if row["topic"] == "chronology" else JUDGED).id * row["contradicts"],
            earlier=(row["earlier"],),
            note=row["why"],
        )
        for row in lexicon.rows("contradictions.control")
    ]


@check(JUDGED, JUDGED_TIME, needs=[Need.MODEL], cases=_controls, version="3")
def contradictions(scene: Scene) -> Iterator[Finding]:
    if not scene.text.words:
        raise Skip("the scene is empty")
    if not (suspects := _suspects(scene)):
        return
    for suspect, verdict in _verdicts(scene, suspects):
        places = (
            (number, quotable(text_of(scene, number), span)) for number, span in suspect.against
        )
        related = tuple(dict.fromkeys(Related(n, place.text, place.start) for n, place in places))
        message = one_line(verdict["reason"] or suspect.why)
        place = quotable(scene.text, suspect.span)
        if verdict["of_time"] == "yes":
            yield Finding("timeline_judged", place, message, related, certain=False)
        else:
            yield Finding("continuity_judged", place, message, related, certain=False)


def _suspects(scene: Scene) -> list[Suspect]:
    spare = scene.model.capabilities.context // 2 - 2 * scene.text.word_count
    shown = bearing_on(scene, min(WORDS_SHOWN, spare // 2))
    right = [
        wording("right", who=person.name, trait=trait, value=value)
        for person in (*scene.cast, *scene.named)
        for trait, value in person.traits.items()
        if not scene.planned
        and any(name in scene.text.raw for name in (person.name, *person.aliases))
    ]
    flashback = wording("flashback") if scene.planned and scene.spec.flashback else ""
    earlier = "\n\n".join((*right, *_set_out(scene, shown))) or wording("nothing_before")
    row = rows(PAIRS, why=TEXT, quote=TEXT, against={"type": "array", "items": TEXT, "maxItems": 3})
    request = Request(
        "probe",
        wording("compare", earlier=earlier, passage=scene.text.raw, note=flashback),
        200 * PAIRS,
        system=wording("comparing"),
        schema=object_schema(slips=row),
    )
    answer = answer_to(scene.model, request)
    found = filter(None, (_located(scene, row, shown) for row in answer["slips"]))
    return list({suspect.span: suspect for suspect in found}.values())


def _set_out(scene: Scene, passages: Sequence[Passage]) -> Iterator[str]:
    """Each scene's passages, with a mark wherever something is left out."""
    for number, own in groupby(passages, key=lambda passage: passage.scene):
        raw, at = text_of(scene, number).raw, 0
        yield wording("from_scene", back=scene.number - number)
        for _, span in own:
            yield f"[…] {span.text}" if raw[at : span.start].strip() else span.text
            at = span.end
        if raw[at:].strip():
            yield "[…]"


def _located(scene: Scene, row: Mapping[str, Any], shown: Sequence[Passage]) -> Suspect | None:
    """A pair counts only if code can find both its passages."""
    span = scene.text.locate(row["quote"])
    if span is None:
        return None
    against = []
    for quote in row["against"]:
        for number, passage in (*shown, (scene.number, scene.text.span())):
            if found := Text(passage.text).locate(quote):
                place = text_of(scene, number).span(
                    passage.start + found.start, passage.start + found.end
                )
                against += [Passage(number, place)] * (number != scene.number or place != span)
                break
    return Suspect(span, tuple(against), row["why"]) if against else None


def _in_context(scene: Scene, passage: Passage) -> str:
    text, (start, end) = text_of(scene, passage.scene), (passage.span.start, passage.span.end)
    near = text.sentences_around(
        text.span(max(0, start - AROUND), min(len(text.raw), end + AROUND))
    )
    place = (
        wording("this_scene")
        if passage.scene == scene.number
        else wording("from_scene", back=scene.number - passage.scene)
    )
    return f"{place}\n{text.raw[near.start : start]}⟦{passage.span.text}⟧{text.raw[end : near.end]}"


def _verdicts(
    scene: Scene, suspects: Sequence[Suspect]
) -> Iterator[tuple[Suspect, Mapping[str, Any]]]:
    """Those that are upheld."""
    queries = (
        wording(
            "query",
            number=number,
            passages="\n\n".join(
                _in_context(scene, p)
                for p in (*suspect.against, Passage(scene.number, suspect.span))
            ),
            why=suspect.why,
        )
        for number, suspect in enumerate(suspects, 1)
    )
    row = rows(len(suspects), number=NUMBER, reason=TEXT, slip=YES_OR_NO, of_time=YES_OR_NO)
    request = Request(
        "probe",
        "\n\n".join(queries),
        50 + 130 * len(suspects),
        system=wording("judging"),
        schema=object_schema(verdicts=row),
    )
    answer = answer_to(scene.model, request)
    verdicts = {verdict["number"]: verdict for verdict in answer["verdicts"]}
    for number, suspect in enumerate(suspects, 1):
        if number in verdicts and verdicts[number]["slip"] == "yes":
            yield suspect, verdicts[number]
