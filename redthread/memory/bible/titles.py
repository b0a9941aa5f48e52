"""Who may be meant by a title and a surname, when several people bear the surname."""

from redthread.memory.bible.groups import Group
from redthread.memory.bible.sightings import Form, Usage
from redthread.memory.bible.sorting import pronoun_of
from redthread.memory.bible.words import bare, listed, pronoun_of_given
from redthread.resources import data

#: A second bearer of a name is a rival for it once named in full this often.
RIVAL = 4
#: Somebody is a son or a daughter if a parent is spoken of with this share of their mentions.
CHILD = 0.015


def is_younger_sister(group: Group) -> bool:
    called = (
        u.count
        for f, u in group.forms.items()
        if f.title == "Miss" and f.names[0] in group.given_names
    )
    return sum(called) > RIVAL or group.usage.count <= RIVAL * 3


def is_wife(form: Form) -> bool:
    """As in "Mrs. Charles Musgrove"."""
    return bare(form.title) in listed("married") and pronoun_of_given(form.names[0]) == "he"


def has_title(group: Group, form: Form) -> bool:
    """Whether the title has been seen with this surname, as in "Mr. Henry Tilney"."""
    return any(
        one.names[-1:] == form.names and _sense(one.title) == _sense(form.title)
        for one in group.forms
    )


def _sense(title: str) -> str:
    same: dict[str, str] = data("bible")["same_titles"]
    return same.get(bare(title), bare(title))


def may_bear(group: Group, form: Form, usage: Usage) -> bool:
    title, pronoun = bare(form.title), pronoun_of([form], usage)
    if pronoun and group.pronoun not in (pronoun, ""):
        return False
    if _is_told_apart(group, form, usage):
        return False
    if has_title(group, form):
        return not (group.is_apart_from(usage) and usage.count > RIVAL)
    if group.is_apart_from(usage) or usage.share("old") > 0.3 > group.usage.share("old"):
        return False
    wives, daughters = listed("married"), listed("unmarried")
    if title in wives:
        return bool(group.titles & wives) or _seems_wed(group, usage)
    if title in daughters:
        return not group.titles & wives
    if title in listed("plain"):
        return not _is_often(group, "ranks") and not group.usage.signs["father"]
    if (
        title in listed("ranks")
        and _is_often(group, "plain")
        and (usage.count > RIVAL or group.given_names)
    ):
        return False
    return not group.titles & (wives | daughters) or pronoun == "she"


def _is_told_apart(group: Group, form: Form, usage: Usage) -> bool:
    """A book keeps saying "Mr. John Knightley" only because "Mr. Knightley" is somebody else."""
    titled = (u.count for f, u in group.forms.items() if f.names[1:] and f.title == form.title)
    full = sum(u.count for f, u in group.forms.items() if f.names[1:])
    return (
        sum(titled) > 2 * RIVAL
        and 2 * full > group.usage.count
        and usage.count > 2 * group.usage.count
    )


def _is_often(group: Group, titles: str) -> bool:
    return any(
        bare(form.title) in listed(titles) and (usage.count > RIVAL or form.names[1:])
        for form, usage in group.forms.items()
    )


def _seems_wed(woman: Group, mrs: Usage) -> bool:
    """Without a husband in view, Mrs. Barry is likelier to be Diana's mother than Diana."""
    signs = woman.usage.signs
    if woman.titles & listed("unmarried") and signs["mother"]:
        return False
    if woman.pronoun and signs["husband"] > signs["mother"] / 3:
        return True
    if woman.usage.share("mother") >= CHILD or woman.titles & listed("unmarried"):
        return False
    known = bool(woman.pronoun) and woman.usage.count * 3 >= mrs.count
    return known or mrs.count <= RIVAL * 3
