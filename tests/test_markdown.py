"""Markdown's dialects, and what in fiction only looks like Markdown."""

import pytest

from tests.documents import A, B, chapters, left_out, put, read, texts


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("It said **No** and ***never***.", "It said No and *never*."),
        ("She _had_ read the [notice](n.md) twice\\!", "She *had* read the notice twice!"),
        ("She waved to [[Corin Vale|Corin]] and [[Bo#Youth]].", "She waved to Corin and Bo."),
        ("It ==rained== on ~~us~~ them. ^a1b2c3", "It rained on us them."),
        ("It rained[^1] again.^[Or snowed.]\n\n[^1]: It often did.", "It rained again."),
        ("It [rained]{.smallcaps} &amp; <i>hailed</i>.", "It rained & *hailed*."),
        ("It {++really ++}rained{-- hard--}.{>> Cut? <<}", "It really rained."),
        ("It rained %% check this %% again.", "It rained again."),
        ("> Come home.\n>\n> Bo", "Come home.\n\nBo"),
        ("*The tide is out,\nThe lamp is lit.*", "*The tide is out,*\n\n*The lamp is lit.*"),
        ("*Wait, *she said on the 1^st^, \\emph{twice}.", "*Wait,* she said on the 1st, *twice*."),
        ("It was late,\nand the road was long.", "It was late, and the road was long."),
        ("One line<br>And another", "One line\n\nAnd another"),
        ("::: letter\nCome home.\n:::", "Come home."),
        ("```\nACCESS DENIED\n```", "ACCESS DENIED"),
        (
            "| Tide | Low |\n|---|---|\n| Wind | North | Fresh |",
            "Tide\n\nLow\n\nWind\n\nNorth\n\nFresh",
        ),
        ("* Rope\n* Tar", "• Rope\n\n• Tar"),
    ],
)
def test_markup_does_not_reach_the_prose(tmp_path, typed, kept):
    assert texts(read(tmp_path, "b.md", A, typed, B)) == [f"{A}\n\n{kept}\n\n{B}"]


@pytest.mark.parametrize(
    "line",
    [
        "- How many crates?",
        "1984. It was a cold year.",
        "<I am here, little one.>",
        "[Nessa]: Hello",
        "It was f*** all, or 5 * 3.",
        "He gave it 100%% and <!-- never closed it.",
        "Mr. ____ had left.",
    ],
)
def test_prose_that_looks_like_markup_is_kept(tmp_path, line):
    assert texts(read(tmp_path, "b.md", A, line, f"\t{B}")) == [f"{A}\n\n{line}\n\n{B}"]


@pytest.mark.parametrize(
    ("typed", "what"),
    [
        ("[//]: # (make it colder)", "comments"),
        ("%%\nmake it\n\ncolder\n%%", "comments"),
        ("{% comment %}colder{% endcomment %}", "comments"),
        ("> [!todo] Later\n> make it colder", "notes"),
        ("![colder](art/sigil.svg)", "captions"),
        ("![[colder.png]]", "links and markup"),
        ("#colder #draft", "links and markup"),
        ("{% include colder.html %}", "links and markup"),
        ("[map]: https://example.com/colder", "links and markup"),
    ],
)
def test_what_is_not_prose_is_accounted_for(tmp_path, typed, what):
    book = read(tmp_path, "b.md", A, typed, B)
    assert texts(book) == [f"{A}\n\n{B}"] and "colder" in left_out(book)[what]


@pytest.mark.parametrize(
    "between", ["\n---\n", "\n\n~~~\n\n", "\n\n#\n\n", "\n\n<hr>\n\n", "\n\\* \\* \\*\n"]
)
def test_an_ornament_parts_two_scenes(tmp_path, between):
    assert texts(read(tmp_path, "b.md", A + between + B)) == [A, B]


def test_a_rule_at_the_top_does_not_open_front_matter(tmp_path):
    assert texts(read(tmp_path, "b.md", "---", A, "---", B)) == [A, B]


@pytest.mark.parametrize(
    "shape", ["#{}", "#\u00a0{}", "# {} {{#id .unnumbered}}", "<h2>{}</h2>", "## **{}** ##"]
)
def test_a_heading_is_known_however_it_is_marked(tmp_path, shape):
    book = read(tmp_path, "b.md", shape.format("The Lamp"), A, shape.format("Bread"), B)
    assert (chapters(book), texts(book)) == (["The Lamp", "Bread"], [A, B])


@pytest.mark.parametrize(
    "top", ["---\ntitle: The Slip\n...", "% The Slip\n% Ann Lee", '+++\ntitle = "The Slip"\n+++']
)
def test_the_title_comes_from_the_metadata(tmp_path, top):
    book = read(tmp_path, "b.md", top, A)
    assert (book.title, texts(book), list(left_out(book))) == ("The Slip", [A], ["metadata"])


def test_a_quote_has_no_marks_and_is_on_its_own_line(cli, tmp_path):
    first, second = (
        "*Still*, Corin Vale had blue eyes.",
        "_Still_, Corin\u00a0Vale had brown [eyes](x.md).",
    )
    source = f"<!-- one\ntwo -->\n{first}\n\n---\n\n{second}\n"
    (found,) = cli("check", put(tmp_path, {"b.md": source}) / "b.md", "--json", expect=None).json[
        "findings"
    ]
    assert [(one["line"], one["quote"]) for one in (found, *found["related"])] == [
        (7, "Corin Vale had brown eyes."),
        (3, "Still, Corin Vale had blue eyes."),
    ]


def test_a_patch_keeps_the_markup_round_what_it_changes(cli, tmp_path):
    line = "They **waited** with baited breath for [[Bo]]. %% tense? %%"
    patch = cli("check", put(tmp_path, {"b.md": f"{line}\n"}) / "b.md", "--diff", expect=None).out
    assert f"+{line.replace('baited', 'bated')}" in patch.split("\n")
