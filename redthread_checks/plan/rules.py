"""Rules that no scene could satisfy, or that would mislead a model."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.grams import content_words
from redthread_checks.plan.advice import advice
from redthread_core import Finding, Plan, Skip, Text, check, words_in

#: Quoted speech this long in a beat will be copied into the scene.
QUOTED_CHARACTERS = 12
BEAT_WORDS = 45


NEGATED_PROHIBITION = advice(
    "negated_prohibition",
    "A prohibition is worded in the negative, or is an empty placeholder.",
    "'Must not happen: Ana does not learn it' demands the very thing it meant to forbid.",
    "The author does mean to forbid an omission.",
)
OBLIGATION_IS_STATE = advice(
    "obligation_is_state",
    "An obligation names a thread's state, and no event.",
    "A writer cannot stage 'complicated', and a judge cannot find it.",
    "A state whose name is itself an event.",
)
OBLIGATION_IS_ABSENCE = advice(
    "obligation_is_absence",
    "An obligation asks for something not to happen.",
    "No passage can show it was met. It is a prohibition.",
    "A pointed failure to act; word it as a refusal.",
)
STALE_PROHIBITION = advice(
    "stale_prohibition",
    "A scene forbids disclosing a secret that the schedule has already revealed.",
    "The brief would both require and forbid the same thing.",
    "The secret is out to the reader, and still kept from one character.",
)
BEAT_IS_PROSE = advice(
    "beat_is_prose",
    "A beat holds quoted speech, or runs past 45 words.",
    "A model copies finished prose, and the copy is then refused as a leak.",
    "A line that must appear as written.",
    "wording",
)
BAN_IN_PLAN = advice(
    "ban_in_plan",
    "The plan uses a phrase that the story bans.",
    "The brief would show the model the very words that it must not write.",
    "The phrase is harmless in an outline, and the model is strong enough to avoid it.",
    "wording",
)
UNAVOIDABLE_BAN = advice(
    "unavoidable_ban",
    "The story bans a word that English can hardly do without.",
    "Nearly every draft would be refused.",
    "A lipogram.",
)


@check(NEGATED_PROHIBITION, STALE_PROHIBITION, cases=lexicon.cases("plan.prohibition_wording"))
def prohibition_wording(plan: Plan) -> Iterator[Finding]:
    for number, spec in enumerate(plan.scenes, 1):
        for transition in spec.transitions:
            thread = plan.story.thread(transition.thread)
            revealed = (plan.reveal_scene(thread) or number + 1) <= number
            for rule in transition.prohibitions:
                said = set(content_words(words_in(rule)))
                of_secret = "secret" in said or len(said & set(words_in(thread.secret))) >= 2
                if revealed and of_secret and lexicon.pattern("rules.disclosure").search(rule):
                    message = f"{rule!r} guards a secret that is already out."
                    yield Finding("stale_prohibition", None, message, about=rule, scene=number)
                elif lexicon.pattern("rules.negation").search(rule):
                    message = f"{rule!r} should name what must not happen, without the negative."
                    yield Finding("negated_prohibition", None, message, about=rule, scene=number)


@check(OBLIGATION_IS_STATE, OBLIGATION_IS_ABSENCE, cases=lexicon.cases("plan.obligation_wording"))
def obligation_wording(plan: Plan) -> Iterator[Finding]:
    for number, spec in enumerate(plan.scenes, 1):
        for transition in spec.transitions:
            thread = plan.story.thread(transition.thread)
            # A state of several words is named for its event, and those words do stage it.
            plain = (state for state in thread.states if len(state.split()) < 3)
            labels = lexicon.words("state_talk").union(words_in(" ".join((thread.id, *plain))))
            for rule in transition.obligations:
                if labels.issuperset(content_words(words_in(rule))):
                    message = f"{rule!r} names a state; say what happens."
                    yield Finding(
                        "obligation_is_state",
                        None,
                        message,
                        about=rule,
                        scene=number,
                        certain=not spec.locked,
                    )
                elif lexicon.pattern("rules.absence").fullmatch(rule):
                    message = f"{rule!r} asks for nothing to happen."
                    yield Finding(
                        "obligation_is_absence",
                        None,
                        message,
                        about=rule,
                        scene=number,
                        certain=not spec.locked,
                    )


@check(BEAT_IS_PROSE, cases=lexicon.cases("plan.beat_wording"))
def beat_wording(plan: Plan) -> Iterator[Finding]:
    for number, spec in enumerate(plan.scenes, 1):
        for beat in spec.beats:
            text = Text(beat.intent)
            speech = [s.text for s in text.dialogue if s.text[-2:-1] in ".,!?"]
            # A line that the author wrote is meant to appear as it is.
            speech = [line for line in speech if line[1:-2] not in plan.story.premise]
            if text.word_count > BEAT_WORDS or any(len(s) >= QUOTED_CHARACTERS for s in speech):
                message = f"{beat.intent[:60]!r} is prose; say what is meant to happen."
                yield Finding(
                    "beat_is_prose",
                    None,
                    message,
                    about=beat.intent,
                    scene=number,
                    certain=not spec.locked,
                )


@check(BAN_IN_PLAN, UNAVOIDABLE_BAN, cases=lexicon.cases("plan.ban_list"))
def ban_list(plan: Plan) -> Iterator[Finding]:
    if not plan.story.voice.banned:
        raise Skip("the story bans nothing")
    everyday = lexicon.words("function") | lexicon.words("everyday")
    for phrase in plan.story.voice.banned:
        if phrase.lower().strip() in everyday:
            yield Finding(
                "unavoidable_ban", None, f"Few scenes can do without {phrase!r}.", about=phrase
            )
            continue
        for number, spec in enumerate(plan.scenes, 1):
            owed = (line for transition in spec.transitions for line in transition.obligations)
            outline = "\n".join(
                (spec.summary, spec.setting, *(b.intent for b in spec.beats), *owed)
            )
            if Text(outline).locate(phrase):
                yield Finding(
                    "ban_in_plan",
                    None,
                    f"It uses the banned {phrase!r}.",
                    about=phrase,
                    scene=number,
                    certain=not spec.locked,
                )
