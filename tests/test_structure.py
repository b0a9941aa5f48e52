"""Parts, chapters and scenes, found from the whole book."""

import pytest

from redthread.manuscript.reading import read_manuscript
from redthread_core import InputError
from tests.documents import LONG, A, B, C, chapters, left_out, put, read, texts
from trials.scripted import prose

HEADINGS = """
1. The Lamp|2. Bread|3. After Dark
I. THE LAMP|II. BREAD|III. AFTER DARK
One: The Lamp|Two: Bread|Three: After Dark
1 - The Lamp|2 - Bread|4 - After Dark
01 The Lamp|02 Bread|03 After Dark
1|2|3
Ch 1|Ch. 2|ch 3
Chapter 1|Chapter 2a|Chapter 2b
Chapter #1|Chapter #2|Chapter #3
Chapter 1, The Lamp|Chapter 2, Bread|Chapter 3, After Dark
Chapter 1 (Nessa)|Chapter 2 (Corin)|Chapter 3 (Nessa)
Chapter 1 Who Goes There?|Chapter 2 Mr. Vale|Chapter 3 Help!
Chapter 1. In which a lamp is lit.|Chapter 2. In which we eat.|Chapter 3. In which it ends.
Chapter the First|Chapter the Second|Chapter the Third
The First Chapter|The Second Chapter|The Third Chapter
Chapter Ninety-Nine|Chapter One Hundred|Chapter One Hundred and One
Chapitre premier|Chapitre deux|Chapitre trois
1. Kapitel|2. Kapitel|3. Kapitel
Erstes Kapitel|Zweites Kapitel|Drittes Kapitel
Глава первая|Глава вторая|Глава третья
第一章 灯|第二章 面包|第三章 天黑
Day 1|Day 5|Day 12
THE LAMP|BREAD|AFTER DARK
Nessa|Corin|Nessa
March 3, 1921|March 9, 1921|April 2, 1921
Prologue|Chapter 1|Epilogue: Ten Years On
""".strip().split("\n")


def headed(headings, bodies=LONG):
    return [part for pair in zip(headings, bodies, strict=False) for part in pair]


@pytest.mark.parametrize("suffix", ["txt", "md"])
@pytest.mark.parametrize("series", HEADINGS)
def test_a_series_of_typed_headings_gives_chapters_with_the_authors_names(tmp_path, series, suffix):
    book = read(tmp_path, f"book.{suffix}", *headed(series.split("|")))
    assert (chapters(book), texts(book), left_out(book)) == (series.split("|"), LONG[:3], {})


@pytest.mark.parametrize("shape", ["=== Chapter {} ===", "- {} -", "~ {} ~", "[{}]", "**{}**"])
def test_an_ornament_round_a_heading_is_no_part_of_its_name(tmp_path, shape):
    book = read(tmp_path, "book.txt", *headed([shape.format(n) for n in (1, 2, 3)], (A, B, C)))
    assert ([name[-1] for name in chapters(book)], texts(book)) == (["1", "2", "3"], [A, B, C])


@pytest.mark.parametrize("heading", ["# Chapter {}", "Chapter {}", "{}"])
@pytest.mark.parametrize(
    "lines",
    [
        "— How many?|— Six.|— I—",
        "Book two—the blue one—lay open on the table.",
        "Chapter 3 was the worst.",
        "The counter ran down.|3|2|1",
        "She made a list.|1. Bread|2. Rope|3. Tar",
        "One.|She breathed.|Two.|She breathed again.|Three.",
        "The sign said:|NO MOORING",
        "#MeToo was painted on the wall.",
        "Yours ever,|Corin",
        "Day 4",
        "Book Club",
        "Prelude to War",
        "42",
    ],
)
def test_lines_that_only_look_like_headings_stay_prose(tmp_path, heading, lines):
    first = "\n\n".join((LONG[0], *lines.split("|"), LONG[3]))
    book = read(tmp_path, "b.md", *headed(map(heading.format, (1, 2, 3)), (first, *LONG[1:3])))
    assert texts(book) == [first, *LONG[1:3]]


@pytest.mark.parametrize(
    "headings",
    [
        "PART ONE|Chapter 1|*|Chapter 2|PART TWO|Chapter 3",
        "Book I|1|* * *|2|Book II|1",
        "# Ebb|## The Lamp|### Dawn|## Bread|# Flood|## After Dark",
        "# Ebb|## The Lamp|***|## Bread|# Flood|## After Dark",
        "# Part One: Ebb|# The Lamp|---|# Bread|# Part Two: Flood|# After Dark",
    ],
)
def test_parts_chapters_and_scenes_are_told_apart(tmp_path, headings):
    one, first, scene, second, two, third = headings.split("|")
    more = ["### Noon"] * scene.startswith("###")
    book = read(
        tmp_path, "b.md", one, first, *more, LONG[0], scene, LONG[1], second,
        *more, LONG[2],
        two, third, *more, LONG[3]
    )  # fmt: skip
    names = [name.lstrip("# ") for name in (one, two, first, second, third)]
    assert [section.part for section in book.sections] == [names[0], "", "", names[1]]
    assert (chapters(book), texts(book)) == (names[2:], LONG[:4])


def test_numbered_sections_inside_chapters_are_scenes(tmp_path):
    book = read(tmp_path, "b.txt", "Chapter 1", *headed("12"), "Chapter 2", *headed("12", LONG[2:]))
    assert (chapters(book), texts(book)) == (["Chapter 1", "Chapter 2"], LONG[:4])
    assert [section.title for section in book.sections] == ["1", "2", "1", "2"]


def test_a_title_under_a_number_joins_it_only_where_that_is_the_habit(tmp_path):
    titled = read(tmp_path, "a.md", "# 1", "## The Lamp", A, "# 2", "## Bread", B)
    assert chapters(titled) == ["1: The Lamp", "2: Bread"]
    dated = read(tmp_path, "b.md", "# 1", "Leith, 1921", A, "# 2", B, "# 3", C)
    assert (chapters(dated), texts(dated)[0]) == (["1", "2", "3"], f"Leith, 1921\n\n{A}")


@pytest.mark.parametrize("at", range(3))
def test_a_chapter_named_dedication_is_kept(tmp_path, at):
    names = ["Patience", "Reward"]
    names.insert(at, "Dedication")
    book = read(tmp_path, "b.md", *headed([f"# {name}" for name in names], (A, B, C)))
    assert (chapters(book), texts(book)) == (names, [A, B, C])


def test_front_and_back_matter_are_left_out_and_an_epigraph_is_not(tmp_path):
    epigraph = "The sea has never been friendly to man."
    book = read(
        tmp_path, "b.md", "# The Slip", "by Ann Lee", epigraph, "## Dedication", "For Bo.",
        "## Contents", "Chapter 1", "Chapter 2", "## Chapter 1", A, "## Chapter 2", B, "THE END",
        "## Acknowledgements", "My thanks to all who rowed.",
    )  # fmt: skip
    assert (book.title, texts(book)) == ("The Slip", [epigraph, A, B])
    assert left_out(book)["back matter"] == "Acknowledgements My thanks to all who rowed. THE END"


@pytest.mark.parametrize("title", ["Catch 22", "1984", "One Day", "Book Club"])
@pytest.mark.parametrize("under", [[], ["by Ann Lee"]])
def test_a_title_may_look_like_a_numbered_heading(tmp_path, title, under):
    book = read(tmp_path, "b.md", f"# {title}", *under, "## The Lamp", A, "## Bread", B)
    assert (book.title, chapters(book), texts(book)) == (title, ["The Lamp", "Bread"], [A, B])


def test_project_gutenbergs_own_text_is_left_out(tmp_path):
    start, end = (f"*** {edge} OF THE PROJECT GUTENBERG EBOOK X ***" for edge in ("START", "END"))
    assert texts(read(tmp_path, "b.txt", C, start, "Chapter 1", A, end, B)) == [A]


def test_a_long_text_with_no_structure_gets_a_warning_and_a_remedy(cli, tmp_path):
    lines = [f"and on the {nth} day, rain." for nth in ("first", "next", "last")]
    path = put(tmp_path, {"b.txt": "\n\n".join(headed(lines, [prose(1500, n) for n in range(3)]))})
    unaided = cli("check", path / "b.txt", "--json", expect=None)
    assert unaided.json["scenes"] == 1 and "--headings" in unaided.err
    told = cli("check", path / "b.txt", "--json", "--headings", "and on the * day*", expect=None)
    assert (told.json["scenes"], told.err) == (3, "")
    with pytest.raises(InputError, match="no line of the manuscript is like"):
        read(tmp_path, "c.txt", A, headings="Night #")


@pytest.mark.parametrize(
    "names",
    [
        "Prologue|Chapter Four|Chapter Five|Epilogue",
        "Slip - Prologue|Slip - Chapter 1|Slip - Chapter 1.5|Slip - Chapter 2",
        "Kapitel eins|Kapitel zwei|Kapitel drei|Kapitel vier",
        "第一章|第二章|第三章|第十章",
        "Chapter V|Chapter IX|Chapter X|Chapter XL",
        "chapter 2|chapter-3|Chapter_10|chapter11",
        "Part One/9|Part One/10|Part Two/1|Part Three/1",
    ],
)
def test_a_folder_is_read_in_the_order_of_the_story(tmp_path, names):
    put(tmp_path, {f"{name}.md": text for name, text in zip(names.split("|"), LONG, strict=False)})
    assert texts(read_manuscript([tmp_path])) == LONG[:4]


def test_a_file_without_a_heading_is_named_by_its_title_or_its_name(tmp_path):
    put(
        tmp_path,
        {"01-the-lamp.md": A, "02.md": f"---\ntitle: Bread\n---\n{B}", "03.md": f"# Dark\n{C}"},
    )
    assert chapters(read_manuscript([tmp_path])) == ["The lamp", "Bread", "Dark"]


def test_subfolders_are_chapters_whose_files_are_scenes(tmp_path):
    put(tmp_path, {"1 Ebb/a.md": A, "1 Ebb/b.md": B, "2 Flood/a.md": C})
    book = read_manuscript([tmp_path])
    assert (chapters(book), texts(book)) == (["Ebb", "Flood"], [A, B, C])


def test_whatever_else_a_folder_holds_is_named(cli, tmp_path):
    files = {"1.md": A, "2-storm.doc": b"\xd0\xcf", "README.md": B, "cover.png": b"\x89PNG"}
    found = cli("check", put(tmp_path / "book", files), "--json")
    assert [(one["what"], one["words"]) for one in found.json["left_out"]] == [
        ("documents outside the draft", 18),
        ("pictures", 0),
        ("files of an unknown type", 0),
    ]
    assert "2-storm.doc" in found.err


def test_files_without_numbers_are_ordered_by_what_they_say(tmp_path):
    put(tmp_path / "a", {"dark.md": f"# Chapter 3\n{C}", "lunch.md": f"# Chapter 2\n{B}"})
    put(
        tmp_path / "b",
        {"dark.md": f"---\norder: 10\n---\n{C}", "lunch.md": f"---\norder: 9\n---\n{B}"},
    )
    assert [texts(read_manuscript([tmp_path / name])) for name in "ab"] == [[B, C], [B, C]]


@pytest.mark.parametrize("number", [2, 3])
def test_a_chapter_that_is_out_of_order_or_comes_twice_is_doubted(tmp_path, number):
    put(tmp_path, {"1.md": f"# Chapter 3\n{C}", "2.md": f"# Chapter {number}\n{B}"})
    assert "which has Chapter 3" in read_manuscript([tmp_path]).doubts[0]


def test_a_prologue_does_not_hide_a_series_of_names(tmp_path):
    names = ["PROLOGUE", "NESSA", "CORIN", "NESSA", "EPILOGUE"]
    assert chapters(read(tmp_path, "b.txt", *headed(names))) == names


def test_a_signature_does_not_join_a_series_of_plain_titles(tmp_path):
    second = "\n\n".join((LONG[1], "Yours truly", "Corin Vale", LONG[3]))
    book = read(
        tmp_path, "b.txt", *headed(["The Lamp", "Bread", "Dark"], (LONG[0], second, LONG[2]))
    )
    assert (chapters(book), texts(book)[1]) == (["The Lamp", "Bread", "Dark"], second)


def test_a_submissions_title_page_is_front_matter(tmp_path):
    page = ["Ann Lee        about 80,000 words", "1 Quay Lane", "THE SLIP", "by Ann Lee"]
    book = read(tmp_path, "b.txt", *page, "Chapter 1", A)
    assert (book.title, texts(book)) == ("THE SLIP", [A])


def test_an_opening_line_that_speaks_of_copyright_is_prose(tmp_path):
    line = "She had never cared about copyright, or about anything else he owned."
    assert texts(read(tmp_path, "b.txt", line, "Chapter 1", A)) == [line, A]
