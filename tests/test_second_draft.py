"""Living with findings: waivers, later drafts, what is new, and one chapter."""

import pytest

from redthread import Focus, check
from tests.documents import LONG
from tests.support import edit

ONE = f"Nora Quist had green eyes. The sea was grey, and the sky was grey.\n\n{LONG[0]}"
TWO = f"She bolted the the door. It was gray.\n\n{LONG[1]}"
THREE = f"Nora Quist had brown eyes. The grays came in in a rush. TODO.\n\n{LONG[2]}"
WHY = ("--reason", "It is meant.")
ALL = ["consistency_spelling", "consistency_doubled_word", "placeholder", "continuity_appearance"]


def saved(path, *chapters):
    headings = ("Prologue", "Chapter One: The Door", "Chapter Two: The Rush", "Chapter Three")
    path.write_text(
        "".join(f"# {h}\n\n{c}\n\n" for h, c in zip(headings, chapters, strict=False)), "utf-8"
    )
    return path


@pytest.fixture
def novel(tmp_path):
    return saved(tmp_path / "novel.md", ONE, TWO, THREE)


def found(cli, *arguments):
    findings = cli("check", *arguments, "--json", expect=None).json["findings"]
    return [finding for finding in findings if finding["kind"] in ALL]


def kinds(cli, *arguments):
    return sorted((finding["kind"] for finding in found(cli, *arguments)), key=ALL.index)


def test_several_are_waived_at_once_or_none_is(cli, novel):
    ids = [finding["id"] for finding in found(cli, novel)]
    assert "nothing was waived" in cli("waive", novel, ids[0], "abc123", *WHY, expect=2).err
    assert kinds(cli, novel) == ALL
    assert "dismisses 4 findings" in cli("waive", novel, f"[{ids[0]}],{ids[1]}", *ids[2:], *WHY).out
    assert kinds(cli, novel) == []


@pytest.mark.parametrize(
    ("options", "left"),
    [
        (["--kind", "Doubled word"], [ALL[0], *ALL[2:]]),
        (["--kind", "consistency", "--kind", "placeholder"], ALL[3:]),
        (["--phrase", "Gray"], ALL[1:]),
        (["--phrase", "brown eyes", "--kind", "continuity"], ALL[:3]),
    ],
)
def test_a_kind_or_a_phrase_is_waived(cli, novel, options, left):
    cli("waive", novel, *options, *WHY)
    assert kinds(cli, novel) == left


def test_a_phrase_alone_hides_no_contradiction(cli, novel):
    assert "no finding" in cli("waive", novel, "--phrase", "brown eyes", *WHY, expect=2).err


def test_waivers_and_the_bible_follow_the_book_and_no_other(cli, novel, tmp_path):
    cli("waive", novel, "--kind", "placeholder", *WHY)
    cli("bible", novel, "--write")
    edit(tmp_path / "novel.md.bible.toml", 'name = "Nora Quist"', 'name = "Nora Q"')
    novel.unlink()
    second = saved(tmp_path / "v2.md", ONE, TWO, THREE, LONG[3])
    assert "placeholder" not in kinds(cli, second)
    assert "Nora Q" in [person["name"] for person in cli("bible", second, "--json").json["people"]]
    cli("waive", second, "--kind", "consistency", *WHY)
    (tmp_path / "novel.md.waivers.toml").unlink()
    assert not {"placeholder", *ALL[:2]} & set(kinds(cli, second))
    assert kinds(cli, saved(tmp_path / "other.md", f"TODO. {LONG[4]}", LONG[5])) == ["placeholder"]


def test_a_waivers_file_of_the_first_release_follows_too(cli, novel, tmp_path):
    waiver = '[[waiver]]\nkind = "placeholder"\nquote = "TODO"\nreason = "Meant."\n'
    (tmp_path / "novel.md.waivers.toml").write_text(waiver)
    assert "placeholder" not in kinds(cli, saved(tmp_path / "v2.md", ONE, TWO, THREE))


def test_an_import_keeps_them_and_a_run_can_waive_a_kind(cli, novel, tmp_path):
    cli("waive", novel, "--kind", "placeholder", *WHY)
    cli("import", novel, "--out", tmp_path / "run")
    assert kinds(cli, tmp_path / "run") == [*ALL[:2], ALL[3]]
    cli("waive", tmp_path / "run", "--kind", "consistency", *WHY)
    assert kinds(cli, tmp_path / "run") == ALL[3:]


def test_what_is_new_is_measured_from_the_last_other_draft(cli, novel, tmp_path):
    assert "every finding is new" in cli("check", novel, "--new", expect=1).err
    revised = (f"It rained. {ONE}", TWO, THREE.replace("TODO.", "He shut the the gate."))
    second = saved(tmp_path / "v2.md", *revised)
    for _ in range(2):
        assert [(f["scene"], f["quote"]) for f in found(cli, second, "--new")] == [(3, "the the")]
    assert "1 new and 1 gone since novel.md" in cli("check", second, expect=1).out


@pytest.mark.parametrize("name", ["2", "two", "Chapter 2", "the rush", "@3"])
def test_one_chapter_is_held_against_the_whole(cli, novel, name):
    places = {(f["scene"], f["quote"]) for f in found(cli, novel, "--chapter", name)}
    assert places == {(3, "grays"), (3, "TODO"), (3, "Nora Quist had brown eyes.")}


def test_a_chapter_that_is_not_there_lists_those_that_are(cli, novel):
    assert "@1 Prologue; @2 Chapter One" in cli("check", novel, "--chapter", 9, expect=2).err


def test_a_chapter_in_its_own_file_replaces_its_old_self_or_comes_last(cli, novel, tmp_path):
    (chapter := tmp_path / "rush.md").write_text(THREE.replace("brown", "green"), "utf-8")
    assert kinds(cli, chapter, "--against", novel) == [ALL[0], ALL[2]]
    chapter.write_text(f"It was a gray day.\n\n{LONG[4]}", "utf-8")
    (only,) = found(cli, chapter, "--against", saved(novel, ONE, LONG[1]))
    assert (only["file"], only["line"], only["related"][0]["file"]) == (str(chapter), 1, str(novel))


def test_one_more_place_makes_an_inconsistency_new(cli, novel):
    saved(novel, f"{ONE} Grey, grey, all grey.", TWO, THREE)
    cli("check", novel, expect=1)
    saved(novel, f"{ONE} Grey, grey, all grey.", f"{TWO} So gray.", THREE.replace("TODO.", ""))
    assert kinds(cli, novel, "--new") == ALL[:1]
    assert "Gone (1)\n  Chapter Two: The Rush: A placeholder" in cli("check", novel, "--new").out


def test_a_chapter_by_itself_is_no_earlier_draft_of_the_whole(cli, tmp_path):
    novel = saved(tmp_path / "novel.md", ONE, TWO, THREE, "\n\n".join(LONG[3:]))
    cli("waive", novel, "--kind", "placeholder", *WHY)
    cli("check", novel, expect=None)
    (chapter := tmp_path / "door.md").write_text(TWO, "utf-8")
    cli("check", chapter)
    cli("waive", chapter, "--kind", "Doubled word", *WHY)
    second = saved(tmp_path / "v2.md", f"It rained. {ONE}", TWO, THREE, "\n\n".join(LONG[3:]))
    assert "0 new and 0 gone since novel.md" in cli("check", second, expect=None).out
    assert kinds(cli, second) == [*ALL[:2], ALL[3]]


def test_a_newcomers_slips_with_waive_are_named(cli, novel):
    assert "manuscript or the run first" in cli("waive", "7d57c8", *WHY, expect=2).err
    assert "quotation marks" in cli("waive", novel, "--reason", "It", "is", expect=2).err
    assert "overused_gesture throughout" in cli("waive", novel, "--kind", "tics", *WHY).out


@pytest.mark.parametrize("damage", ["", "[[1, 2]]", '[["a", "b", "c", [], ["abcdef"]]]'])
def test_a_damaged_record_of_checks_is_forgotten(cli, novel, tmp_path, damage):
    cli("check", novel, expect=1)
    (record,) = (tmp_path / "cache" / "checks").iterdir()
    record.write_text(damage)
    assert kinds(cli, novel, "--new") == ALL


def test_the_same_typo_in_another_sentence_is_new(cli, novel):
    cli("check", novel, expect=1)
    saved(novel, f"{ONE} He dropped the the oar.", TWO.replace("the the", "the"), THREE)
    assert [(f["scene"], f["quote"]) for f in found(cli, novel, "--new")] == [(1, "the the")]


def test_a_program_may_give_a_chapter_as_a_number_and_a_book_as_text(novel):
    assert check(novel, focus=Focus(chapters=2)).focus == {3}
    assert Focus(chapters=[2], against=str(novel)) == Focus("2", against=novel)


def test_check_says_that_a_model_which_failed_its_exam_has_not_read(cli, novel, server):
    for _ in range(2):
        said = cli("check", novel, "--model", "openai:novelist", expect=1).out
        assert "contradictions was skipped, since openai:novelist failed its exam" in said


def test_a_place_in_the_whole_book_keeps_its_chapter_beside_a_chapters_file(cli, novel, tmp_path):
    book = tmp_path / "novel.docx"
    cli("report", saved(novel, LONG[1], ONE, LONG[2]), "--out", book, expect=None)
    (chapter := tmp_path / "later.md").write_text(f"Nora Quist had brown eyes. {LONG[4]}", "utf-8")
    said = cli("check", chapter, "--against", book, expect=1).out
    assert "against novel.docx, Chapter One: The Door, paragraph 1:" in said
