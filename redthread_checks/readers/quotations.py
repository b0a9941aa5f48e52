"""The record of a model that has not passed the exam. It picks out sentences, and claims nothing.

Code decides what is missing, and only where the scene has hardly a word of it.
"""

from collections.abc import Iterator, Sequence

from redthread_checks import lexicon, work
from redthread_checks.plan.stems import stems
from redthread_checks.probes.judging import TEXT, keyed, require_room, wording
from redthread_checks.readers.placing import gap, located
from redthread_core import (
    Claim,
    Need,
    Record,
    Request,
    Scene,
    Skip,
    Span,
    ask_json,
    object_schema,
    reader,
)

#: Something is missing if the scene has less than this share of its telling words.
TOLD = 0.4
#: A line with fewer telling words than this may well be told in others.
TELLING_WORDS = 2


@reader(needs=[Need.MODEL], quotes_only=True)
def quotations(scene: Scene) -> Iterator[Record]:
    if scene.records or not scene.text.words:
        raise Skip("the scene has a full record" if scene.records else "the scene is empty")
    clues = work.planted(scene) if scene.planned else []
    asked = {f"clue_{number}": clue for number, clue in enumerate(clues, 1)}
    asked |= lexicon.table("probes")["quoted"]
    answer = ask_json(scene.model, _request(scene, asked), 1).data
    claims = []
    for key, sought in asked.items():
        found = located(scene.text, answer[key])
        if found and sought not in clues:
            claims.append(Claim("quote", "", found.text, found.start))
        elif found and _telling(sought, scene) & _telling(found.text, scene):
            claims.append(Claim("done", sought, found.text, found.start))
    # A model that cannot quote the scene could not mend it either.
    if claims and scene.planned and scene.language.startswith("en"):
        done = {claim.text for claim in claims}
        claims += _missing(scene, [job for job in (*work.owed(scene), *clues) if job not in done])
    yield Record(tuple(dict.fromkeys(claims)))


def _request(scene: Scene, asked: dict[str, str]) -> Request:
    question = wording("quote", items=keyed(asked))
    schema, most = object_schema(**dict.fromkeys(asked, TEXT)), 40 + 70 * len(asked)
    if scene.conversation:
        # The turns as they were written are in the server's cache, and the repaired text is not.
        system, brief, *said = scene.conversation
        turns = tuple(zip(said[::2], said[1::2], strict=True)) or ((brief, scene.text.raw),)
        request = Request("read", question, most, system, turns, schema=schema)
        if request.estimated_tokens + most <= scene.model.capabilities.context:
            return request
    prompt = f"{scene.text.raw}\n\n{question}"
    return require_room(
        scene.model, Request("read", prompt, most, wording("system"), schema=schema)
    )


def _telling(line: str, scene: Scene) -> set[str]:
    idle = " ".join((*scene.names, *lexicon.words("plan_talk")))
    return set(stems(line)) - set(stems(idle))


def _missing(scene: Scene, jobs: Sequence[str]) -> Iterator[Claim]:
    """The author's sentences are sought clause by clause, since each clause is a promise."""
    here, promised = set(stems(scene.text.raw)), {p.text for p in scene.story.promises}

    def absent(line: str) -> bool:
        wanted = _telling(line, scene)
        return len(wanted) >= TELLING_WORDS and len(wanted & here) < TOLD * len(wanted)

    for job in jobs:
        clauses = lexicon.pattern("rules.promise_break").split(job) if job in promised else []
        for lacking in [job] if absent(job) else filter(absent, map(str.strip, clauses)):
            yield gap(scene.text, lacking, _nearest(scene, job), scene.last)


def _nearest(scene: Scene, job: str) -> Span | None:
    """The last paragraph that has most of a job's words, if any has several."""
    wanted = _telling(job, scene)
    shared = {p: len(wanted.intersection(stems(p.text))) for p in reversed(scene.text.paragraphs)}
    best = max(shared, key=shared.__getitem__)
    return best if shared[best] >= TELLING_WORDS else None
