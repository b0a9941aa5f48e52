"""Who is in a book, what it says of them, and the author's corrections."""

import random
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest

import redthread
from redthread.memory.bible.names import read_names
from redthread_core import Text

DRAFT = Path(__file__).parents[1] / "trials/drafts/set-4/punt.md"
BOOK = """# Chapter 1

It was Monday, March 3, 2025, when I drove to Port Sorrel. I'm thirty-four years old.

My sister Kit was on the porch. Kit has our mother's green eyes.

"You look terrible, Jo," Kit said. I said that I knew.

Marcus Lindqvist came over from the boatyard. Marcus took off his cap.

# Chapter 2

The summer I was twelve, we sailed to Gannet Ledge.

# Chapter 3

The next morning Kit's brown eyes were sore. "Go home, Jo," Kit said, and I went.

Marcus Lindquist was on a ladder. Marcus waved his scraper. We ate in Port Sorrel.
"""


@pytest.fixture
def book(tmp_path):
    (path := tmp_path / "book.md").write_text(BOOK, "utf-8")
    return path


def correct(book, text):
    book.with_name("book.md.bible.toml").write_text(text, "utf-8")


def people(*paragraphs):
    cast = read_names([Text("\n\n".join(paragraphs))]).cast
    return {person.name: (person.pronoun, set(person.aliases)) for person in cast}


def slips(cli, path):
    found = cli("check", path, "--json", expect=None).json["findings"]
    return [(f["kind"], f["quote"]) for f in found if f["kind"].startswith("continuity_")]


def test_the_forms_of_a_name_are_gathered_and_a_wife_is_not_her_husband():
    assert people(
        "Ivo Brandt took off his hat. Then Ivo sat, and he waited. Brandt lit his pipe. "
        "Mrs. Brandt came in. Rain fell, and the rain was cold. “Tea?” said Mrs. Brandt."
    ) == {"Ivo Brandt": ("he", {"Ivo", "Brandt"}), "Mrs. Brandt": ("she", set())}


def test_a_mother_is_not_her_daughter_and_a_wife_is_herself():
    found = people(
        "Diana Barry ran to her mother. Then Mrs. Barry poured the tea. Diana drank it.",
        "Edna Pontellier waited for her husband. So Mrs. Pontellier sat down. Edna yawned.",
    )
    assert found["Diana Barry"] == ("she", {"Diana"}) and "Mrs. Barry" in found
    assert found["Edna Pontellier"] == ("she", {"Edna", "Mrs. Pontellier"})


def test_brothers_stay_apart_and_a_title_finds_its_bearer():
    found = people(
        "John Cavendish nodded to Lawrence Cavendish. “Well,” said John. “No,” said Lawrence.",
        "They met John Middleton, or Sir John Middleton. “Ha,” said Sir John.",
    )
    assert found["John Cavendish"][1] == {"John"} and found["Lawrence Cavendish"][1] == {"Lawrence"}
    assert "Sir John" in found["John Middleton"][1]


@pytest.mark.parametrize(("name", "short"), [("Margaret", "Peggy"), ("Teshka", "Tesh")])
def test_a_nickname_joins_its_name(name, short):
    found = people(f"“Sit,” said {name}. Then {name} shook her head.", f"“Come here, {short}.”")
    assert found == {name: ("she", {short})}


def test_a_daughter_is_not_her_mother_however_little_is_said():
    assert len(people("Mrs Ellis had grey eyes. Her daughter Kate Ellis had brown eyes.")) == 2


def test_a_daughter_is_not_her_mother_by_her_nickname():
    found = people("Margaret Hale ran to her mother. “Sit, Peggy Hale,” said Mrs. Hale.")
    assert found["Mrs. Hale"] == ("she", set())


def test_a_name_may_be_a_month_or_a_verb():
    found = people("“Will you come in April?” Will said.", "“In May,” said April. “You may.”")
    assert set(found) == {"Will", "April"}


def test_a_surname_may_be_a_word_for_a_place():
    assert set(people("Corin Vale had blue eyes. He lived in Moss Vale.")) == {"Corin Vale"}


def test_what_only_has_a_capital_is_nobody():
    assert set(
        people(
            "“Don't,” said Gino. Hitherto Gino had spoken English. Presently Gino left for Paris.",
            "“Isn't it Tuesday? Heaven help the Germans in East Egg!” The Ginos came to East Egg.",
        )
    ) == {"Gino"}


def test_the_bible_has_people_places_ties_and_facts_with_their_quotes(cli, book):
    bible = cli("bible", book, "--json").json
    kit, jo = (next(p for p in bible["people"] if p["name"] == name) for name in ("Kit", "Jo"))
    assert bible["people"][0] is kit and (kit["mentions"], kit["scenes"]) == (5, [1, 3])
    assert jo["narrator"] and kit["chapters"] == ["Chapter 1", "Chapter 3"]
    assert [(t["subject"], t["object"]) for t in jo["ties"]] == [("Kit", "sister")]
    eyes = next(fact for fact in kit["facts"] if fact["predicate"] == "eyes")
    assert (eyes["object"], eyes["line"], eyes["quote"]) == (
        "green",
        5,
        "Kit has our mother's green eyes.",
    )
    assert bible["places"][0]["name"] == "Port Sorrel"
    assert "Kit is Jo's sister" in cli("bible", book).out


def test_a_narrator_with_no_name_is_still_a_person(cli, tmp_path):
    (path := tmp_path / "b.md").write_text("I woke. I am forty years old. I rose.")
    (narrator,) = cli("bible", path, "--json").json["people"]
    assert narrator["narrator"] and narrator["facts"][0]["object"] == "40"


def test_the_timeline_sets_flashbacks_apart(cli, book):
    bible = cli("bible", book, "--json").json
    assert [f["object"] for f in bible["timeline"]] == [
        "Monday 3 March 2025",
        "34",
        "the next morning",
    ]
    assert [f["object"] for f in bible["flashbacks"]] == ["12"]
    assert "Remembered (1)" in cli("bible", book, "--timeline").out


def test_writing_the_file_changes_no_finding_and_keeps_the_authors_words(cli, book):
    before = slips(cli, book)
    assert {kind for kind, _ in before} == {"continuity_appearance", "continuity_name"}
    cli("bible", book, "--write")
    assert slips(cli, book) == before
    file = book.with_name("book.md.bible.toml")
    file.write_text(mine := file.read_text().replace('name = "Kit"', 'name = "Kit"  # mine'))
    book.write_text(f"{BOOK}\n“Well,” said Ottilie. “Well,” said Ottilie.\n")
    cli("bible", book, "--write")
    assert file.read_text().startswith(mine)
    assert tomllib.loads(file.read_text())["person"][-1]["name"] == "Ottilie"


def test_a_merge_makes_two_names_one_for_every_check(cli, book):
    book.write_text(BOOK.replace("Kit's brown", "Mouse's brown") + "\n“So,” said Mouse.\n")
    assert "continuity_appearance" not in dict(slips(cli, book))
    correct(book, '[[person]]\nname = "Kit"\naliases = ["Mouse"]')
    assert "continuity_appearance" in dict(slips(cli, book))


def test_a_split_makes_two_people_and_ends_the_query(cli, book):
    correct(book, '[[person]]\nname = "Marcus Lindqvist"\n[[person]]\nname = "Marcus Lindquist"')
    assert "continuity_name" not in dict(slips(cli, book))
    correct(book, '[[person]]\nname = "Marcus Lindqvist"\n[[person]]\nname = "Marcus"')
    found = {p["name"]: p["mentions"] for p in cli("bible", book, "--json").json["people"]}
    assert (found["Marcus Lindqvist"], found["Marcus"]) == (1, 2)


@pytest.mark.parametrize("word", ['not_names = ["Kit"]', '[[thing]]\nname = "Kit"'])
def test_what_is_not_a_person_has_no_eyes(cli, book, word):
    correct(book, word)
    assert "Kit" not in {person["name"] for person in cli("bible", book, "--json").json["people"]}
    assert "continuity_appearance" not in dict(slips(cli, book))


def test_a_fact_that_is_right_turns_the_finding_on_the_other_passage(cli, book):
    correct(book, '[[person]]\nname = "Kit"\nright = { eyes = "brown" }')
    assert dict(slips(cli, book))["continuity_appearance"] == "Kit has our mother's green eyes."
    book.write_text("Nora Quist had a dog named Pip.\n\n* * *\n\nNora's dog was called Rex.")
    correct(book, "[[person]]\nname = 'Nora Quist'\nright = { \"dog's name\" = 'Rex' }")
    assert slips(cli, book) == [("continuity_name", "Nora Quist had a dog named Pip.")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            '[[person]]\nname = "Kit"\n[[person]]\nname = "Jo"\naliases = ["Kit"]',
            "also a name of Kit",
        ),
        ('not_names = ["Kit"]\n[[person]]\nname = "Kit"', "in `not_names` too"),
        ('[[person]]\nname = "Kit"\nright = {}\nright = {}', "only once"),
        ('[[person]]\nname = "Kit"\nalias = ["K"]', "did you mean 'aliases'"),
        ('[[person]]\nname = "Kit"\naliases = [""]', "is empty"),
        ('[[person]]\nname = "Kit"\nright = { eyes = ["a"] }', "a word or a number"),
        ("[[person]]\nname = “Kit”", "straight quotation marks"),
    ],
)
def test_a_mistake_in_the_file_is_named_with_its_line(cli, book, text, cause):
    correct(book, text)
    for command in ("check", "bible"):
        error = cli(command, book, expect=2).err
        assert cause in error and "book.md.bible.toml:" in error


@pytest.mark.parametrize("key", ["car's colour", "Car’s color", "car, colour"])
def test_a_right_fact_may_be_named_as_people_name_it(cli, book, key):
    book.write_text("Tom drove a red Volvo.\n\n* * *\n\nTom parked his blue Volvo.")
    correct(book, f'[[person]]\nname = "Tom"\nright = {{ "{key}" = "blue", eyse = "grey" }}')
    assert slips(cli, book) == [("continuity_object", "Tom drove a red Volvo.")]
    assert "only a model checks 'eyse'" in cli("check", book).err


def test_a_runs_people_are_corrected_in_its_story_file(cli, book, tmp_path):
    cli("import", book, "--out", run := tmp_path / "run")
    cli("bible", run, "--write")
    assert "person" not in tomllib.loads((run / "bible.toml").read_text())
    (run / "bible.toml").write_text('[[person]]\nname = "Kit"')
    assert "story.toml" in cli("check", run, expect=2).err


def test_an_import_takes_the_corrections_and_is_checked_like_its_manuscript(cli, book, tmp_path):
    correct(
        book,
        'not_names = ["Marcus"]\n'
        '[[person]]\nname = "Katherine"\naliases = ["Kit"]\nright = { hair = "red" }',
    )
    cli("import", book, "--out", run := tmp_path / "run")
    cast = {c["name"]: c for c in tomllib.loads((run / "story.toml").read_text())["cast"]}
    assert cast["Katherine"]["traits"] == {"hair": "red"} and "Marcus Lindqvist" not in cast
    ours, theirs = (
        [p["name"] for p in cli("bible", path, "--json").json["people"]] for path in (run, book)
    )
    assert ours == theirs and slips(cli, run) == slips(cli, book) != []
    assert "waived" not in cli("check", run).out.splitlines()[-2]


def test_waiving_one_contradiction_of_a_sentence_leaves_its_other(cli, tmp_path):
    def scenes(*ages):
        path.write_text("\n\n* * *\n\n".join(f"Nora Quist was {age} years old." for age in ages))
        return cli("check", path, "--json", expect=None).json["findings"][-1:]

    path = tmp_path / "b.md"
    (first,) = scenes("forty", "thirty-one")
    cli("waive", path, first["id"], "--reason", "A flashback.")
    assert scenes("forty", "thirty-one") == []
    (second,) = scenes("thirty-four", "thirty-one")
    assert second["quote"] == first["quote"] and second["id"] != first["id"]


@pytest.mark.parametrize("seed", range(3))
def test_a_scene_may_stop_at_any_word(tmp_path, seed):
    words, dice = DRAFT.read_text("utf-8").split(), random.Random(seed)
    cuts = sorted(dice.sample(range(len(words)), 200))
    scenes = (" ".join(words[start:end]).strip("#*.,!? ") for start, end in pairwise(cuts))
    (path := tmp_path / "book.md").write_text("\n\n* * *\n\n".join((*scenes, "“Run, Nora")))
    assert [one for one in redthread.check(path).checks if one.status == "failed"] == []
    assert redthread.bible(path).as_json()["people"]
