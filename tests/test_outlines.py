import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redthread.monitor import Monitor
from redthread.planning.cast_list import read_cast
from redthread.planning.material import read_material, text_of
from redthread.planning.outline import read_outline
from redthread.planning.outlined import with_named_people
from redthread.planning.typed import lines_of
from redthread.store.run import Run
from redthread_core import InputError, Story
from tests.documents import docx, para

ONE, TWO, THREE = "Ana finds a coat in her boat.", "Bo lies about it.", "Ana burns the coat."
TYPED = {
    "bullets": f"- {ONE}\n- {TWO}\n- {THREE}",
    "numbers": f"1) {ONE}\n\n2) {TWO}\n\n3.{THREE}",
    "word processor": f"•\t{ONE}\n•\t{TWO}\n•\t{THREE}",
    "lines": f"{ONE}\n{TWO}\n{THREE}",
    "wrapped": f"* Ana finds a coat\n  in her boat.\n* {TWO}\n* [ ] **{THREE}**",
    "labels": f"Scene 1: {ONE}\nScene 2 - {TWO}\nSCENE THREE. {THREE}",
    "chapters": f"# Outline\n## Chapter 1\n- {ONE}\n- {TWO}\n\n## Chapter 2: Ash\n- {THREE}",
    "chapter lines": f"Chapter 1: {ONE}\nChapter 2: {TWO}\nChapter 3: {THREE}",
    "bold": f"**Chapter One**\n{ONE}\n\n{TWO}\n\n---\n\n**Chapter Two**\n{THREE}",
    "scene headings": f"## Scene 1\n{ONE}\n## Scene 2: The lie\n{TWO}\n##Scene 3\n{THREE}",
    "acts": f"# Act I\n## 1. The coat\n{ONE}\n## 2. The lie\n{TWO}\n# Act II\n## 3\n{THREE}",
    "underlined": f"Coat\n====\n\nDay\n---\n- {ONE}\n- {TWO}\n\nNight\n-----\n- {THREE}",
    "asides": f"THE COAT\n\n1. {ONE} ~250 words\n2. {TWO} (Bo's POV)\n3. {THREE} (POV Ana)",
    "table": f"|#|Scene|POV|\n|--|--|--|\n| 1 | {ONE} | Ana |\n| 2 | {TWO} | Bo |\n|3|{THREE}||",
    "csv": f'Coat,,\nBeat,Summary,Words\nHook,"{ONE}",\nLie,{TWO},\n\nEnd,{THREE},\nTotal,,9',
    "tabs": f"Chapter\tWhat happens\n1\t{ONE}\n\t{TWO}\n2\t{THREE}",
    "short labels": f"Ch 1 - {ONE}\nCh. 2-3: {TWO}\nCh 4. {THREE}",
    "lettered": f"I. Setup\nA. {ONE}\nB. {TWO}\nII. Payoff\nA. {THREE}",
    "nested chapters": f"- Chapter 1\n  - {ONE}\n  - {TWO}\n- Chapter 2\n  - {THREE}",
    "remarks": f"Draft two\nGenre: mystery\n\n1. {ONE}\nTODO: tides\n2. {TWO}\n3. {THREE}",
    "dividers": f"Beginning:\n- {ONE}\nMiddle:\n- {TWO}\nEnd:\n- {THREE}",
    "commented": f"<!-- draft two -->\n1. {ONE} (400 words)\n2. {TWO} [POV: Bo]\n3. {THREE}",
}


@pytest.mark.parametrize("typed", TYPED)
def test_an_outline_gives_the_same_scenes_however_it_is_typed(typed):
    assert [spec.summary for spec in read_outline(TYPED[typed]).scenes] == [ONE, TWO, THREE]


def test_an_outline_may_carry_beats_fields_a_cast_and_notes():
    outline = read_outline(
        "# The Coat\n\nKeep it bleak.\n\n## Characters\n- Ana: a pilot\n\n"
        f"## Chapter 1: Ebb\nPOV: Bo\n- {ONE} (1,200 words)\n\t- It is wet.\n\t- Setting: the "
        "jetty\n"
        f"- {TWO}\n\n## Notes\nNo magic."
    )
    first, second = outline.scenes
    assert (outline.title, outline.notes) == ("The Coat", ("Keep it bleak.", "No magic."))
    assert [line.text for line in outline.cast] == ["Ana: a pilot"]
    assert (first.chapter_title, first.words, first.setting) == ("Ebb", 1200, "the jetty")
    assert [beat.intent for beat in first.beats] == ["It is wet."]
    assert first.viewpoint == second.viewpoint == "Bo"


@pytest.mark.parametrize(
    "typed",
    [
        "Ana Reyes (she/her): a ferry pilot with blue eyes\nBo, her brother",
        "# Cast\n- **Ana Reyes** — a ferry pilot, she, blue-eyed\n- **Bo** — her brother",
        "## Ana Reyes\nA ferry pilot.\n- pronouns: she/her\n- eyes: blue\n\n## Bo\nher brother",
        "1. Ana Reyes - a ferry pilot\n   - Eyes: blue\n   - Pronoun: she\n2. Bo - her brother",
        "| Name | Who |\n|---|---|\n| Ana Reyes | a ferry pilot, she, blue eyes |\n| Bo | her "
        "brother |",
    ],
)
def test_a_cast_is_read_however_it_is_typed(typed):
    ana, bo = read_cast(lines_of(typed))
    assert (ana.name, ana.pronoun, dict(ana.traits)) == ("Ana Reyes", "she", {"eyes": "blue"})
    assert ana.role.lower().startswith("a ferry pilot") and "she" not in ana.role
    assert (bo.name, bo.role, bo.pronoun) == ("Bo", "her brother", "he")


CASTS = [
    "# Coat\n## Main characters\n### Ana Reyes\nAge: 30\n### Bo\n## Others\n### Ida Lund",
    "Family:\n- Ana Reyes: a pilot\n- Bo: her cousin\nTown:\n- Ida Lund: a clerk",
    "## Leith\n- Ana Reyes - pilot\n- Bo - clerk\n## Bergen\n- Ida Lund - cook",
    "Title: Coat\n- Ana Reyes\n- Bo\n- Ida Lund\nTODO: a dog\n## Places\n- The Quay",
    "THE REYES FAMILY\nAna Reyes, a pilot\nBo, her cousin\n\n1940s\nIda Lund - cook",
    "Ana Reyes\nPilot, 34.\nFatal flaw: pride\n\nBo\nHates boats.\n\nIda Lund:\nCook.",
    "Ana Reyes\nBo\nIda Lund",
    "|Name|Role|POV|\n|-|-|-|\n|Ana Reyes|a pilot|yes|\n|Bo|a clerk|no|\n|Ida Lund|a cook|no|",
    "- Ana Reyes - a pilot\n  - Ship: Tern\n- Bo - a clerk\n  - Ida Lund - his mother",
    "Protagonist: Ana Reyes, a pilot\nLove interest: Bo\nHis mother, Ida Lund",
    "Main: Ana Reyes (34), Bo\nMinor: Ida Lund",
    'Name,Role,Age\nAna Reyes,"a pilot, tired",34\nBo,a clerk,\n\nIda Lund,,',
    "sep=;\nThe Coat\n\nFirst name;Surname;Sex\nAna;Reyes;F\nBo;;M\nIda;Lund;F",
    "Ana Reyes\ta pilot\nBo\ta clerk\nIda Lund\ta cook",
    "Ana Reyes- a pilot\nBo = a clerk\nIda Lund -> a cook",
]


@pytest.mark.parametrize("typed", CASTS)
def test_a_cast_gives_its_people_and_none_of_its_labels(typed):
    assert [person.name for person in read_cast(lines_of(typed))] == ["Ana Reyes", "Bo", "Ida Lund"]


def test_a_word_files_table_and_nested_list_are_read_as_such(tmp_path):
    def row(*cells):
        return f"<w:tr>{''.join(f'<w:tc>{para(cell)}</w:tc>' for cell in cells)}</w:tr>"

    def item(text, level):
        return para(text, f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>')

    table = f"<w:tbl>{row('Name', 'Role', 'Eyes')}{row('Ana Reyes', '', 'blue')}</w:tbl>"
    ana, bo = read_cast(lines_of(text_of(docx(tmp_path, table, item("Bo", 0), item("Clerk", 1)))))
    assert (ana.name, ana.traits, bo.name, bo.role) == (
        "Ana Reyes",
        {"eyes": "blue"},
        "Bo",
        "Clerk",
    )


@settings(max_examples=300)
@given(st.lists(st.sampled_from("\n".join((*CASTS, *TYPED.values())).split("\n")), max_size=8))
def test_any_mixture_of_lines_is_read_or_refused_in_words(lines):
    typed = "\n".join(lines)
    assert all(spec.chapter > 0 for spec in read_outline(typed).scenes)
    try:
        assert all(person.name for person in read_cast(lines_of(typed)))
    except InputError as refusal:
        assert "cast" in str(refusal)


@pytest.mark.parametrize("words", ["1200", "1.200", "1 200", "1,200"])
def test_a_table_gives_each_scenes_chapter_viewpoint_and_length(words):
    typed = f"# Exported: May\nChapter;POV;Summary;Words\n1;Ana;{ONE};{words}\n2;Bo;{TWO};"
    found = [(spec.chapter, spec.viewpoint, spec.words) for spec in read_outline(typed).scenes]
    assert found == [(1, "Ana", 1200), (2, "Bo", 0)]


def test_a_note_that_begins_like_a_heading_is_kept():
    notes = "# Notes\n- Chapter 3: keep it bleak.\nEpilogue: Ana leaves.\n"
    read = read_material("A coat.", {"notes": notes}, Monitor())
    assert read.notes == ("Chapter 3: keep it bleak.", "Epilogue: Ana leaves.")


def test_an_outline_in_lower_case_has_a_scene_for_each_line():
    lines = ["ana finds a coat", "ana asks bo", "ana gives it back"]
    assert [spec.summary for spec in read_outline("\n".join(lines)).scenes] == lines


@pytest.mark.parametrize("said", ["- Bo POV", "(Bo's POV)", "- POV Bo"])
def test_a_chapters_heading_may_give_its_viewpoint(said):
    (spec,) = read_outline(f"Chapter 1 {said}\n{TWO}").scenes
    assert (spec.viewpoint, spec.summary, spec.chapter_title) == ("Bo", TWO, "")


def test_seasons_labels_and_things_in_an_outline_are_not_people():
    outline = read_outline(
        "- Late in the year, Fall/Winter. Ana waits for Summer to end.\n"
        "- Bo knows nothing about Morse. Ana teaches Bo.\n"
        "- Ana learns that Bo owes money to Very Bad Men. Ana meets Ida."
    )
    cast = with_named_people(Story("A coat."), outline.scenes).cast
    assert {person.name for person in cast} == {"Ana", "Bo", "Ida"}


def test_what_a_description_says_of_looks_moves_to_the_cast_sheet():
    typed = (
        "Will Lund - her brother (38), fisherman, scar on his chin. Green eyes; Ida, sixty, a cook"
    )
    will, ida = read_cast(lines_of(typed))
    assert (will.role, ida.role, ida.traits["age"]) == ("her brother, fisherman", "a cook", "sixty")
    assert will.traits == {"age": "38", "scar": "chin", "eyes": "green"}


def test_a_cast_line_with_no_name_is_refused():
    with pytest.raises(InputError, match="cannot tell whose name"):
        read_cast(lines_of("somebody who runs the ferry and drinks too much"))


def plan(cli, tmp_path, *options, words=1500, expect=0):
    cli("plan", "A coat.", "--out", tmp_path / "r", "--words", words, *options, expect=expect)
    return Run(tmp_path / "r").book.plan if not expect else None


def test_what_the_author_supplies_is_kept_and_reaches_the_brief(cli, server, tmp_path):
    outline = tmp_path / "outline.md"
    outline.write_bytes(TYPED["chapters"].replace("\n", "\r\n").encode("utf-16"))
    sample = "The river kept its own counsel, and so did I."
    made = plan(
        cli, tmp_path, "--outline", outline, "--cast", "Ana Reyes (she): a pilot",
        "--pov", "First person", "--tense", "present", "--ban", "suddenly", "--sample", sample,
        "--ending", "Ana leaves the river.", "--notes", "No magic.", "--title", "Ebb",
    )  # fmt: skip
    assert [(spec.summary, spec.locked) for spec in made.scenes] == [
        (s, True) for s in (ONE, TWO, THREE)
    ]
    assert sum(spec.words for spec in made.scenes) == 1500
    assert (made.story.title, made.story.voice.person, made.story.voice.tense) == (
        "Ebb",
        "first",
        "present",
    )
    assert not any(thread.secret for thread in made.story.threads)
    brief = cli("brief", tmp_path / "r", "--scene", 3).out
    assert all(
        said in brief for said in (THREE, sample, "suddenly", "No magic.", "Ana leaves the river.")
    )


def test_people_named_only_in_the_outline_join_the_cast_and_places_do_not(cli, server, tmp_path):
    made = plan(cli, tmp_path, "--outline", "- Ana meets Bo in Leeds.\n- Bo follows Ana to Leeds.")
    assert {character.name for character in made.story.cast} == {"Ana", "Bo"}


def test_a_thin_outline_is_led_up_to_and_not_replaced(cli, server, tmp_path):
    made = plan(cli, tmp_path, "--outline", TYPED["bullets"], words=9000)
    assert [spec.summary for spec in made.scenes if spec.locked] == [ONE, TWO, THREE]
    assert len(made.scenes) == 9 and all(spec.beats for spec in made.scenes)
    assert sum(spec.words for spec in made.scenes) == 9000


def test_an_outline_that_reads_like_prose_is_warned_of_and_still_written(cli, server, tmp_path):
    plan(
        cli,
        tmp_path,
        "--outline",
        '- Ana tells Bo, "You will never set foot in this boat again."',
        words=300,
    )
    assert "minor beat_is_prose" in cli("audit", tmp_path / "r").out


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--outline", "# Only a title\n## Notes\nNone."], "no scenes"),
        (["--outline", "outline.md"], "there is no file"),
        (["--outline", "- One. (1500 words)\n- Two."], "would have 0 words"),
        (["--pov", "second"], "--pov cannot be"),
        (["--language", "Klingon"], "--language cannot be"),
    ],
)
def test_bad_wishes_are_refused_before_a_run_is_made(cli, tmp_path, options, said):
    assert (
        said
        in cli("plan", "A coat.", "--out", tmp_path / "r", "--words", 1500, *options, expect=2).err
    )
    assert not (tmp_path / "r").exists()


def test_a_quoted_outline_may_have_an_empty_line_after_a_long_one():
    long = "Ana comes back to the island after twenty years away and finds the house shut"
    assert [spec.summary for spec in read_outline(f"> {long}\n>\n> {TWO}").scenes] == [long, TWO]


def test_a_chapter_may_be_only_a_heading_that_is_a_field():
    scenes = read_outline(f"## Chapter 1\n{ONE}\n## Chapter 2: Summary: {TWO}").scenes
    assert [spec.summary for spec in scenes] == [ONE, TWO]


@pytest.mark.parametrize(("typed", "code"), [("FIL", "fil"), ("PT_BR", "pt-BR")])
def test_a_language_code_is_put_in_lower_case(typed, code):
    assert read_material("A coat.", {"language": typed}, Monitor()).language == code
