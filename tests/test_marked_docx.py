"""Findings as comments in a copy of the author's DOCX."""

import io
import re
import subprocess
import zipfile
from html import escape
from itertools import pairwise

import docx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

import redthread
from tests.documents import H1, W, para, run, zipped
from tests.support import installed

NS = {"w": W.split('"')[1]}
WHO = 'w:author="Editor" w:date="2020-01-01T00:00:00Z"'


def word_file(path, *body, comments=""):
    """python-docx's whole package, round a body of our own."""
    document = docx.Document()
    if comments:
        document.add_comment(document.add_paragraph().add_run("x"), comments, author="Editor")
    document.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            own = f"<w:document {W}><w:body>{''.join(body)}</w:body></w:document>"
            target.writestr(name, own if name == "word/document.xml" else source.read(name))
        target.writestr("word/media/image1.png", b"\x89PNG")
    return path


def text(words, font=""):
    return run(escape(words), font).replace("<w:t>", '<w:t xml:space="preserve">')


def part(path, name):
    with zipfile.ZipFile(path) as archive:
        return etree.fromstring(archive.read(f"word/{name}.xml"))


def local(element):
    return etree.QName(element).localname


def attribute(element, name):
    return element.get(f"{{{NS['w']}}}{name}")


def comments(path, author="redthread"):
    """The words that each is on, with its own."""
    covered, opened = {}, set()
    for element in part(path, "document").iter():
        if local(element) == "commentRangeStart":
            opened.add(attribute(element, "id"))
        elif local(element) == "commentRangeEnd":
            opened.remove(attribute(element, "id"))
        for key in opened if local(element) == "t" else ():
            covered[key] = covered.get(key, "") + (element.text or "")
    assert not opened
    own = (one for one in part(path, "comments") if attribute(one, "author") == author)
    return [(covered.get(attribute(one, "id")), "\n".join(one.itertext())) for one in own]


def uncommented(path):
    """Every character and every other thing in the body, with all that encloses and formats it."""
    found = []
    for element in part(path, "document").iter():
        is_ours = local(element).startswith("comment") and attribute(element, "id") != "0"
        in_font = any(local(one) == "rPr" for one in (element, *element.iterancestors()))
        if not (is_ours or in_font or local(element) == "r"):
            font = element.getparent() is not None and element.getparent().find("w:rPr", NS)
            setting = [(local(one), dict(one.attrib)) for one in element.iterancestors()]
            setting += [etree.tostring(font, method="c14n")] if etree.iselement(font) else []
            own = (
                element.text
                if local(element) == "t"
                else [(local(element), dict(element.attrib), element.text)]
            )
            found += [(one, setting) for one in own or ()]
    return found


@pytest.fixture
def novel(tmp_path):
    split = text("She crossed the gr") + text("a", "<w:b/>") + text("y yard to the ")
    tracked = (
        f'<w:del w:id="7" {WHO}><w:r><w:delText>old </w:delText></w:r></w:del>'
        f'<w:ins w:id="8" {WHO}>{text("the gate")}</w:ins>'
        "<w:r><w:rPr><w:i/></w:rPr><w:tab/><w:t>TODO</w:t><w:br/><w:t>Then it rained.</w:t></w:r>"
    )
    theirs = (
        '<w:commentRangeStart w:id="0"/><w:hyperlink w:anchor="x">'
        f'{text("Łucja Brandt had brown eyes.")}</w:hyperlink><w:commentRangeEnd w:id="0"/>'
        '<w:r><w:commentReference w:id="0"/></w:r>'
    )
    return word_file(
        tmp_path / "novel.docx",
        para("Chapter One", H1),
        para(text("Łucja Brandt had green eyes & a <grey> coat. The sea was grey.")),
        para(""),
        para("Chapter Two", H1),
        para(text("A gray note", "<w:vanish/>") + split + tracked),
        para(theirs),
        comments="Lovely.",
    )


def test_each_finding_is_a_comment_on_its_words_and_nothing_else_changes(cli, novel, tmp_path):
    before, marked = novel.read_bytes(), tmp_path / "marked.docx"
    cli("report", novel, "--out", marked)
    found = dict(comments(marked))
    assert list(found) == ["gray", "the the", "TODO", "Łucja Brandt had brown eyes."]
    assert "Compare Chapter One: Łucja Brandt had green eyes & a <grey> coat." in found["gray"]
    assert "green eyes" in found["Łucja Brandt had brown eyes."]
    assert comments(marked, "Editor") == [("Łucja Brandt had brown eyes.", "Lovely.")]
    assert (uncommented(marked), novel.read_bytes()) == (uncommented(novel), before)
    with zipfile.ZipFile(novel) as old, zipfile.ZipFile(marked) as new:
        changed = [name for name in new.namelist() if new.read(name) != old.read(name)]
    assert changed == ["word/document.xml", "word/comments.xml"]


def test_marking_again_replaces_our_comments_but_for_one_with_a_reply(cli, novel, tmp_path):
    marked, again = tmp_path / "marked.docx", tmp_path / "again.docx"
    cli("report", novel, "--out", marked)
    with zipfile.ZipFile(marked) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    root = part(marked, "comments")
    for number, comment in enumerate(root):
        comment[-1].set("paraId", f"P{number}")
    members["word/comments.xml"] = etree.tostring(root)
    listed = '<x><e paraId="P0" paraIdParent="P2"/><e paraId="P2"/><e paraId="P3"/></x>'
    zipped(marked, **members, **{"word/commentsExtended.xml": listed})
    cli("waive", marked, "--kind", "placeholder", "--reason", "Meant.")
    cli("report", marked, "--out", again)
    assert [words[:7] for words, _ in comments(again)] == ["the the", "gray", "Łucja B"]
    assert [entry.get("paraId") for entry in part(again, "commentsExtended")] == ["P0", "P2"]
    assert uncommented(again) == uncommented(novel)


def test_a_draft_that_was_only_read_is_never_taken_for_our_output(cli, novel, tmp_path):
    second = word_file(tmp_path / "v2.docx", para("Nothing is wrong here."))
    before = second.read_bytes()
    cli("report", second, "--out", tmp_path / "marked.docx")
    assert "is kept in" in cli("report", novel, "--out", second).out
    assert [path.read_bytes() for path in tmp_path.glob("v2-until-*")] == [before]


def test_each_further_place_of_an_inconsistency_has_a_comment(cli, tmp_path):
    (tmp_path / "a.md").write_text("A grey, grey, grey sea.\n\nA gray dog, and two grays.")
    cli("report", tmp_path / "a.md", "--out", tmp_path / "marked.docx")
    assert [words for words, _ in comments(tmp_path / "marked.docx")] == ["gray", "grays"]


def test_libreoffice_finds_the_comments_on_the_same_words(cli, novel, tmp_path):
    cli("report", novel, "--out", tmp_path / "marked.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [installed("soffice"), profile, "--headless", "--convert-to", "fodt", "marked.docx"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=180, check=True)
    flat = (tmp_path / "marked.fodt").read_text("utf-8")
    pattern = r'(?s)<office:annotation office:name="([^"]+)".*?</office:annotation>'
    pattern += r'(?=(.*?)<office:annotation-end office:name="\1")'
    notes = r"(?s)<office:annotation .*?</office:annotation>|<[^>]*>"
    covered = [re.sub(notes, "", words) for _, words in re.findall(pattern, flat)]
    struck_out_too, twice = "the oldthe", ["Łucja Brandt had brown eyes."] * 2
    assert covered == ["gray", struck_out_too, "TODO", *twice]


def test_another_format_gets_a_docx_made_from_its_text(cli, tmp_path):
    source = "# One\n\nA *grey*, grey sea.\x07\n\n* * *\n\nA 2*3 \\* hill, _so gray, the the_ end."
    for name in ("book.md", "book.txt"):
        (tmp_path / name).write_text(source)
        cli("report", tmp_path / name, "--out", tmp_path / "marked.docx")
        assert [words for words, _ in comments(tmp_path / "marked.docx")] == ["gray", "the the"]
        assert docx.Document(tmp_path / "marked.docx").paragraphs[-1].text.endswith("the the end.")


def test_the_manuscript_is_never_written_over_or_added_to(cli, novel, tmp_path):
    (tmp_path / "link.docx").symlink_to(novel)
    for out in (novel, tmp_path / "link.docx"):
        assert "manuscript itself" in cli("report", novel, "--out", out, expect=2).err
    assert "as a chapter" in cli("report", tmp_path, "--out", tmp_path / "a.docx", expect=2).err


WORDS = "An e\u0301te\u0301  sea\u00ad was grey*, so grey_ &  gray by the the quay. It was TODO."


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.integers(8, len(WORDS) - 1), st.sampled_from(["", "<w:b/>", "<w:u/>"])))
def test_the_words_are_found_however_the_runs_are_cut(tmp_path, fonts):
    cuts = [0, *sorted(fonts), len(WORDS)]
    runs = (text(WORDS[a:b], fonts.get(a, "")) for a, b in pairwise(cuts))
    path, marked = word_file(tmp_path / "a.docx", para("".join(runs))), tmp_path / "b.docx"
    redthread.report(path, out=marked)
    assert [words for words, _ in comments(marked)] == ["gray", "the the", "TODO"]
    assert uncommented(marked) == uncommented(path)
