"""Whether the people planned for a scene are in it."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.narration import dialogue_share
from redthread_core import Finding, Kind, Need, Scene, Scope, Severity, Skip, check, words_in

#: Two or more people, and less speech than this, is a scene in which nobody meets.
QUIET_UNDER = 0.02

CAST_MISSING = Kind(
    "cast_missing",
    Severity.MAJOR,
    Scope.SCENE,
    what="Nobody in the scene's cast is named in it. If only some are missing, it is MINOR.",
    why="The model has wandered into another story.",
    false_alarm="A scene told wholly in pronouns.",
    tags=("owed",),
)
UNPEOPLED = Kind(
    "unpeopled",
    Severity.MINOR,
    Scope.SCENE,
    what="Two or more people are present, and under 2% of the scene is speech.",
    why="Models summarise an encounter instead of staging it.",
    false_alarm="A silence that is the point of the scene.",
    name="Nobody speaks",
)


@check(CAST_MISSING, UNPEOPLED, needs=[Need.SPEC], cases=lexicon.cases("voice.presence"))
def presence(scene: Scene) -> Iterator[Finding]:
    text, spec = scene.text, scene.spec
    narrator = spec.viewpoint if scene.story.voice.person == "first" else ""
    expected = [c for c in scene.cast if c.name in spec.cast and c.name != narrator]
    if not expected or not text.words:
        raise Skip("nobody is expected by name")
    titles = lexicon.words("titles")
    missing = [
        character.short_name
        for character in expected
        # A stem is enough: other languages inflect names.
        if not any(
            word[: max(4, len(word) - 2)] in text.folded
            for word in words_in(" ".join((character.name, *character.aliases)))
            if word not in titles
        )
    ]
    if missing:
        names = " and ".join(missing)
        everyone = len(missing) == len(expected) and not narrator
        message = f"{names} should be in this scene."
        yield Finding(
            "cast_missing", text.span(), message, about=f"{names} arrived", certain=everyone
        )
    elif len(spec.cast) > 1 and dialogue_share(text) < QUIET_UNDER:
        yield Finding(
            "unpeopled", text.span(), f"{len(spec.cast)} people are here, and none speaks."
        )
