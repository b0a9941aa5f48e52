"""What code reads from a premise, with a model that helps, hinders or says nothing."""

import pytest

from redthread.memory.wording import sentences
from redthread.planning.cast_list import read_cast
from redthread.planning.names import is_taken, named_people
from redthread.planning.promises import cued
from redthread.planning.typed import lines_of
from redthread.resources import gist
from redthread_core import Character, Story


def names(premise, language="en", people=(), not_people=()):
    return [person.name for person in named_people(premise, language, people, not_people)]


@pytest.mark.parametrize(
    ("premise", "people"),
    [
        (
            "In 1961, Sergeant Una O'Dowd sails to Gannet Rock. Dr. Pike, Inés and the cook, "
            "McAllister, are waiting. Una trusts Li Wei.",
            ["Una O'Dowd", "Dr. Pike", "Inés", "McAllister", "Li Wei"],
        ),
        (
            "The airship Zenith is late. Geologist Ada Okafor-Lund blames Jan van der Berg.",
            ["Ada Okafor-Lund", "Jan van der Berg"],
        ),
        ("Mrs. Holt suspects Tom Holt. Three sailors lie.", ["Mrs. Holt", "Tom Holt"]),
        ("Gothic Romance\nÉowyn inherits a mill at Thornby from old Łukasz.", ["Éowyn", "Łukasz"]),
        ("Ana’s brother D’Arcy vanishes on Monday in New York.", ["Ana", "D’Arcy"]),
        ("Ana solves a crime, in the style of Ngaio Marsh.", ["Ana"]),
        (
            "Will Lund marries his cousin June in May. Will Ana object?",
            ["Will Lund", "June", "Ana"],
        ),
        ("A ferryman finds a coat. Nobody claims it.", []),
        ("A western, Oregon, 1870. Ana digs wells.", ["Ana"]),
        ("Leith, Scotland, the 1920s. Ana, 34, marries Tom in 1921.", ["Ana", "Tom"]),
    ],
)
def test_code_finds_a_premises_people_unaided(premise, people):
    assert names(premise) == people


def test_a_model_can_add_or_deny_a_name_but_not_invent_one_or_deny_a_title():
    premise = "Ana buys Kestrel, and Dr. Pike follows her to Bo."
    said = names(premise, people=["Ana", "Bo", "John Smith"], not_people=["Kestrel", "Dr. Pike"])
    assert said == ["Ana", "Dr. Pike", "Bo"]


@pytest.mark.parametrize(
    ("premise", "language", "people"),
    [
        ("Die Lehrerin Greta findet den Mantel von Jonas.", "de", ["Greta", "Jonas"]),
        ("李伟在剧院遇见了王芳。", "zh", ["李伟", "王芳"]),
        ("À Brest, Maëlle soupçonne Mme Le Goff.", "fr", ["Maëlle", "Mme Le Goff"]),
    ],
)
def test_other_languages_keep_the_names_that_the_model_lists(premise, language, people):
    assert names(premise, language, people) == people


@pytest.mark.parametrize("listed", ["Ana's old nurse, Bett Orr", "Ana's nurse Bett Orr"])
def test_a_tie_is_no_part_of_a_name(listed):
    assert names(f"{listed} is waiting.", people=["Ana", listed]) == ["Ana", "Bett Orr"]


def test_a_person_is_called_what_the_author_calls_them():
    cast = named_people("Li Wei meets Dame Ida Marsh and Dr. Pike. Li Wei likes Ida.", "en")
    assert [person.short_name for person in cast] == ["Li Wei", "Ida", "Dr. Pike"]


@pytest.mark.parametrize(
    ("name", "taken"),
    [("Ada Pike", False), ("Dr. Alan Pike", True), ("Isobel Garrow", True), ("Pike", True)],
)
def test_a_relative_is_new_and_a_fuller_name_is_not(name, taken):
    assert is_taken(name, Story("", cast=(Character("Dr. Pike"), Character("Isobel")))) == taken


def test_requests_about_form_are_kept_from_the_writer():
    premise = "Gothic\nWrite a short story to this prompt: The well sings. Aim for 9,000 words."
    assert gist(premise) == "Gothic. The well sings."


def test_a_wrapped_premise_has_the_same_sentences():
    premise = (
        "The ferry pilot finds a coat in her boat and takes it up the hill to Dr. Pike. He lies."
    )
    for wrapped in (premise.replace(" to ", " to\n"), premise.replace(" coat ", " coat\n")):
        assert sentences(gist(wrapped)) == sentences(premise)


def test_a_cast_list_marks_the_dead_and_the_absent():
    typed = "Ed (dead): a pilot\nBo: her late husband\nCy: a clerk, absent\nDi: mourns her dead son"
    assert [c.status for c in read_cast(lines_of(typed))] == ["dead", "dead", "absent", ""]
    assert [c.role for c in read_cast(lines_of("Eve (she, absent): her aunt"))] == ["her aunt"]


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("The truth comes out halfway.", "timing"),
        ("The secret must not be revealed until the last chapter.", "timing"),
        ("Reveal this halfway through the book.", "timing"),
        ("Do not reveal it until near the end.", "timing"),
        ("The truth comes out when Ana finds the key.", ""),
        ("Space Western.", "style"),
        ("A slow, cold ghost story.", "style"),
        ("A western, New Mexico, 1870.", "style"),
        ("A ferryman tells a story.", ""),
        ("They begin a romance.", ""),
        ("It turns out that Bo lied.", "secret"),
        ("Late on, her aunt, Mrs. Orr, opens the case: it has always been empty.", "secret"),
        ("Near the end Ana finds in the ledger that Bo paid the fine.", "secret"),
        ("Late on Monday she finds that the shop is shut.", ""),
        ("Near the end of the pier Ana finds a coat.", ""),
        ("He secretly feeds the cat.", ""),
        ("The reader must not learn this until the end.", "timing"),
        ("In the end she leaves.", "ending"),
    ],
)
def test_only_plain_wordings_overrule_the_model(sentence, kind):
    assert cued("cues", sentence) == kind
