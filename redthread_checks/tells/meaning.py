"""A narrator who explains, sums up or winds down."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.narration import beyond, matching
from redthread_core import Finding, Kind, Scene, Scope, Severity, Skip, check

#: A false finale stands within this many sentences of the scene's end.
CLOSING_SENTENCES = 5
#: How many feelings a page may render as bodily sensation, and how many "not X but Y".
SOMATIC_ALLOWED = 1
ANTITHESES_ALLOWED = 2

GLOSS = Kind(
    "narrator_gloss",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="The narrator states what a moment means: 'a testament to', 'in that moment she "
    "understood'.",
    why="It does the reader's work, and models do it at the end of most scenes.",
    false_alarm="An essayistic narrator, or an epiphany that the book has earned.",
    tags=("expendable",),
    name="Narrator explains the meaning",
)
FALSE_FINALE = Kind(
    "false_finale",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="A scene before the last closes as if the book did: 'whatever came next', 'only the "
    "beginning'.",
    why="A model ends every reply as though it were the whole story.",
    false_alarm="The end of a part, or a serial's cliffhanger.",
    tags=("expendable",),
)
SOMATIC = Kind(
    "somatic_emotion",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="A second feeling on one page is rendered as a bodily sensation: a racing heart, a tight "
    "chest.",
    why="Racing hearts soon stop meaning anything. They are a model's one way to show emotion.",
    false_alarm="A scene of real physical fear or illness.",
    tags=("expendable",),
    name="Feeling told as a sensation",
)
NOT_X_BUT_Y = Kind(
    "not_x_but_y",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A third 'not X, but Y' or 'It wasn't X. It was Y.' on one page.",
    why="Denying what nobody claimed is a machine's favourite way to sound deep.",
    false_alarm="A narrator who argues.",
    best_effort=True,
    name="“Not this, but that”",
)
STOCK_OPENING = Kind(
    "stock_opening",
    Severity.MINOR,
    Scope.SENTENCE,
    what="The scene opens on the sun, the air or somebody waking.",
    why="It restarts the story instead of carrying it on.",
    false_alarm="Weather that matters.",
)


@check(GLOSS, languages=lexicon.ENGLISH, cases=lexicon.cases("tells.gloss"), streams=True)
def gloss(scene: Scene) -> Iterator[Finding]:
    for sentence, _ in matching(scene.text, "tells.gloss"):
        yield Finding("narrator_gloss", sentence.span, "The narrator explains what this means.")


@check(FALSE_FINALE, languages=lexicon.ENGLISH, cases=lexicon.cases("tells.finales"), streams=True)
def finales(scene: Scene) -> Iterator[Finding]:
    if scene.last and scene.planned:
        raise Skip("the last scene may end the book")
    closing = scene.text.sentences[-CLOSING_SENTENCES:]
    for sentence, _ in matching(scene.text, "tells.finale"):
        if sentence.span in closing:
            # A manuscript's last scene may be the book's, or only the last that we were given.
            message = "This winds the story up before its end."
            yield Finding("false_finale", sentence.span, message, certain=not scene.last)


@check(SOMATIC, languages=lexicon.ENGLISH, cases=lexicon.cases("tells.somatic"), streams=True)
def somatic(scene: Scene) -> Iterator[Finding]:
    spans = [sentence.span for sentence, _ in matching(scene.text, "tells.somatic")]
    for span in beyond(SOMATIC_ALLOWED, spans):
        yield Finding("somatic_emotion", span, "Another feeling is told as a bodily sensation.")


@check(NOT_X_BUT_Y, languages=lexicon.ENGLISH, cases=lexicon.cases("tells.antitheses"))
def antitheses(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    found = text.find(lexicon.pattern("tells.antithesis"), text.folded_narration)
    for span in beyond(ANTITHESES_ALLOWED, list(found)):
        yield Finding("not_x_but_y", text.sentence_at(span.start), "Another 'not this, but that'.")


@check(STOCK_OPENING, languages=lexicon.ENGLISH, cases=lexicon.cases("tells.openings"))
def openings(scene: Scene) -> Iterator[Finding]:
    if lexicon.pattern("tells.opening").match(scene.text.folded_narration):
        yield Finding("stock_opening", scene.text.sentences[0], "A stock way to open a scene.")
