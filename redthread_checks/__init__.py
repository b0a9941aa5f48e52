"""The built-in checks and fact readers."""

from redthread_checks import (
    copying,
    debris,
    leaks,
    length,
    overuse,
    premise,
    presence,
    recorded,
    seams,
    voice,
)
from redthread_checks.consistency import (
    capitals,
    compounds,
    doubled,
    numbers,
    proper_names,
    punctuation,
    spellings,
    unclosed,
)
from redthread_checks.continuity import (
    ages,
    belongings,
    bodies,
    counts,
    deaths,
    kinship,
    knowledge,
    names,
    spelling,
    surnames,
    things,
)
from redthread_checks.plan import markers, plot, rules, schedule, spoilers, variety
from redthread_checks.probes import contradiction, narrative
from redthread_checks.readers import attributes, extraction, quotations
from redthread_checks.tells import diction, gestures, meaning, syntax
from redthread_checks.timeline import durations, hours, reading, seasons, sequence, weekdays, years
from redthread_core import Check, Reader, hookimpl

_CHECK_MODULES = (
    *(debris, length, voice, presence),
    *(seams, copying, leaks),
    *(meaning, syntax, gestures, diction, overuse),
    *(
        bodies,
        deaths,
        kinship,
        ages,
        things,
        belongings,
        counts,
        names,
        spelling,
        surnames,
        knowledge,
    ),
    *(weekdays, sequence, durations, hours, seasons, years),
    *(spellings, compounds, capitals, proper_names, numbers, punctuation, doubled, unclosed),
    *(recorded, premise, contradiction, narrative),
    *(markers, schedule, plot, spoilers, rules, variety),
)


@hookimpl
def redthread_checks() -> list[Check]:
    declared = (value for module in _CHECK_MODULES for value in vars(module).values())
    return [value for value in declared if isinstance(value, Check)]


@hookimpl
def redthread_readers() -> list[Reader]:
    return [attributes.attributes, reading.times, extraction.extraction, quotations.quotations]
