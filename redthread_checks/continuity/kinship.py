"""One tie, given two ways."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import (
    EVER,
    NOW,
    agree,
    between,
    contradiction,
    earlier,
    is_guess,
    standing,
    stated,
)
from redthread_core import Finding, Need, Scene, check

KINSHIP = contradiction(
    "continuity_kinship",
    "Two people are related otherwise than before, or someone has kin that they were said to lack.",
    "A revelation, a marriage, or 'brother' among monks.",
    name="Family tie changes",
)


@check(
    KINSHIP,
    needs=[Need.FACTS],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.kinship"),
)
def kinship(scene: Scene) -> Iterator[Finding]:
    rules = lexicon.table("continuity")
    for new in stated(scene, EVER, lambda predicate: predicate.startswith("kin of ")):
        old = standing(scene, new)
        other = new.predicate.removeprefix("kin of ")
        mirrored = earlier(scene, other, f"kin of {new.subject}", new.start)
        if any(map(is_guess, (new, *mirrored[-1:], *filter(None, [old])))):
            continue
        if old and not agree("kin", new.object, old.object):
            yield Finding("continuity_kinship", *between(scene, new, old))
        elif (
            mirrored
            and mirrored[-1].object
            not in rules["inverse"].get(new.object, mirrored[-1].object).split()
        ):
            yield Finding("continuity_kinship", *between(scene, new, mirrored[-1]))
    reported = set()
    for new in stated(scene, NOW, lambda predicate: predicate.startswith("number of ")):
        relative = lexicon.same(new.predicate.removeprefix("number of "))
        narrower = [kin for kin, wider in rules["kind_of"].items() if wider == relative]
        if relative not in rules["kind_of"] and not narrower:
            continue
        others = narrower if new.object == "0" else [rules["kind_of"].get(relative, relative)]
        for kin in (relative, *others):
            old = next(iter(earlier(scene, new.subject, f"number of {kin}", new.start, NOW)), None)
            if old and (old.object == "0") != (new.object == "0") and new.subject not in reported:
                reported.add(new.subject)
                # People marry and have children; they seldom acquire siblings.
                fixed = "sibling" in (relative, *others) or relative in ("brother", "sister")
                yield Finding("continuity_kinship", *between(scene, new, old, certain=fixed))
