import pytest

from redthread.store.run import Run
from tests.support import edit


def test_the_example_audits_clean(cli, example):
    assert cli("audit", example, "--json").json["findings"] == []
    assert len(Run(example).book.plan.scenes) == 10


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (
            "plan.toml",
            "words = 700",
            'words = "many"',
            "scene 2, words: expected int, found 'many'",
        ),
        (
            "plan.toml",
            "words = 700",
            "wrods = 700",
            "scene 2, wrods: unknown key; did you mean 'words'?",
        ),
        (
            "plan.toml",
            'to = "owing"',
            'to = "owign"',
            "no cart state 'owign'; did you mean 'owing'?",
        ),
        ("plan.toml", 'viewpoint = "Dunstan Pell"', 'viewpoint = "Dunston Pell"', "no character"),
        ("plan.toml", "words = 700", 'pays = ["coat"]\nwords = 700', "there is no clue 'coat'"),
        ("plan.toml", "words = 700", 'keeps = ["p1"]\nwords = 700', "there is no promise 'p1'"),
        ("plan.toml", 'id = "note"', 'id = "wrack"', "used twice"),
        ("plan.toml", 'id = "note"', 'id = "../note"', "letters, digits"),
        ("story.toml", 'title = "The Tide Tables"', "title = “Tides”", "straight quotation marks"),
        ("story.toml", 'tense = "past"', 'tense = "future"', "voice, tense"),
    ],
)
def test_a_mistake_gets_its_file_place_and_cause(cli, example, file, old, new, said):
    line = (example / file).read_text("utf-8").partition(old)[0].count("\n") + 1
    edit(example / file, old, new)
    error = cli("audit", example, expect=2).err
    assert f"{file}:{line}:" in error and said in error


@pytest.mark.parametrize("setting", ["drafts = 0", "drafts = 21", "context = 100"])
def test_a_setting_out_of_bounds_is_named_with_its_line(cli, example, setting):
    (example / "settings.toml").write_text(f"format = 1\n{setting}\n")
    said = cli("status", example, expect=2).err
    assert f"settings.toml:2: {setting.split()[0]}: must be" in said
