"""Whether a scene's plan states a secret before the scene that is to reveal it."""

from collections.abc import Iterator, Sequence

from redthread_checks import lexicon
from redthread_checks.plan.stems import stems
from redthread_core import Finding, Kind, Plan, Scope, Severity, Skip, Text, check, words_in

#: A line with this share of a secret's words restates it.
RESTATED = 0.8
#: A line states a clause if it has its name and verb, and more of it among this many other words.
REACH = 2

SECRET_BEFORE_REVEAL = Kind(
    "secret_before_reveal",
    Severity.MINOR,
    Scope.PLAN,
    what="A scene's plan, or a clue in it, states a secret that a later scene reveals.",
    why="The writer is told what the scene holds, and will write it.",
    false_alarm="A suspicion, or a clue, in the secret's own words.",
    tags=("wording", "spoiler"),
)


def _claims(secret: str, names: set[str], line: str) -> Iterator[tuple[str, list[str]]]:
    """Each clause of a secret that the line could state: whom it is about, and what it says."""
    subject = ""
    for clause in lexicon.pattern("rules.clause_break").split(secret):
        said = stems(lexicon.pattern("rules.emphasis").sub("", clause))
        if first := next((stem for stem in said[:2] if stem in names), ""):
            subject, said = first, said[said.index(first) :]
        claim = [stem for stem in said if stem not in names]
        # "Gave him up" is not told by "gave him a blanket".
        particle = lexicon.pattern("rules.particle").findall(clause) if len(claim) == 1 else []
        if claim and {*words_in(" ".join(particle))} <= {*words_in(line)}:
            yield subject, claim


def _states(line: str, secret: str, names: set[str], known: set[str], english: bool) -> bool:
    """Clauses are read only in English. In another language, the line must restate the whole."""
    said, whole = stems(lexicon.pattern("rules.emphasis").sub("", line)), set(stems(secret))
    if whole - known and len(whole.intersection(said)) >= RESTATED * len(whole):
        return True
    for subject, claim in _claims(secret, names, line) if english else ():
        # Who somebody really is comes out in many words: "she revealed herself as his mother".
        identity = not claim[1:] and claim[0] not in known and {subject, *claim} <= {*said}
        if identity and lexicon.pattern("rules.owning_up").search(line):
            return True
        for at in (at for at in range(len(said)) if said[at : at + 2] == [subject, claim[0]]):
            shared = set(claim).intersection(said[at + 1 : at + 1 + len(claim) + REACH])
            if shared - known and len(shared) >= min(2, len(claim)):
                return True
    return False


def _secrets(plan: Plan) -> Iterator[tuple[str, int]]:
    """Each, with the number of the scene in which it comes out."""
    told = " ".join(thread.secret for thread in plan.story.threads)
    for thread in (thread for thread in plan.story.threads if thread.secret):
        yield thread.secret, plan.reveal_scene(thread) or 0
    for promise in plan.story.promises:
        if promise.kind == "secret" and promise.text not in told:
            yield promise.text, plan.keeping(promise) or 0


def _lines(plan: Plan) -> Iterator[tuple[int, str, Sequence[str]]]:
    clues = plan.story.clues
    for number, spec in enumerate(plan.scenes, 1):
        owed = (event for turn in spec.transitions for event in turn.obligations)
        seen = (clues[clue].seen for clue in spec.plants)
        for line in dict.fromkeys((*(b.intent for b in spec.beats), *owed, *seen, spec.summary)):
            if line:
                yield number, line, [sentence.text for sentence in Text(line).sentences]


@check(SECRET_BEFORE_REVEAL, cases=lexicon.cases("plan.spoilers"))
def spoilers(plan: Plan) -> Iterator[Finding]:
    story, secrets = plan.story, list(_secrets(plan))
    if not secrets:
        raise Skip("the story has no secret")
    called = (name for person in story.cast for name in (person.name, *person.aliases))
    names = set(stems(" ".join(called))) - set(stems(" ".join(lexicon.words("titles"))))
    in_the_open = (p.text for p in story.promises if p.kind in ("fact", "event", "style"))
    known = names.union(stems(" ".join(in_the_open)))
    english = story.voice.language.startswith("en")
    for number, line, sentences in _lines(plan):
        stated = [s for s in sentences if not lexicon.pattern("rules.guess").search(s)]
        for secret, reveal in secrets:
            if number < reveal and (
                secret in line or any(_states(s, secret, names, known, english) for s in stated)
            ):
                message = f"{line!r} tells what is to come out in scene {reveal}."
                certain = not plan.scenes[number - 1].locked
                yield Finding(
                    "secret_before_reveal", None, message, about=line, scene=number, certain=certain
                )
                break
