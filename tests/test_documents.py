"""What word processors and e-books do beside plain paragraphs."""

import pytest

from redthread.manuscript.reading import read_manuscript
from tests.documents import (
    H1,
    LONG,
    A,
    B,
    C,
    chapters,
    docx,
    epub,
    left_out,
    odt,
    para,
    put,
    read,
    rtf,
    run,
    texts,
)  # fmt: skip


def of(path):
    return read_manuscript([path])


def style(name, inside):
    return f'<w:style w:styleId="{name}"><w:name w:val="{name}"/>{inside}</w:style>'


def test_a_docx_style_is_inherited_and_can_be_overruled(tmp_path):
    styles = (
        style("Note", '<w:basedOn w:val="Letter"/>')
        + style("Letter", "<w:rPr><w:i/></w:rPr>")
        + style("Secret", "<w:rPr><w:vanish/></w:rPr>")
    )
    letter = (
        run("Come ") + run("home", '<w:i w:val="0"/>') + run(" now.", '<w:rStyle w:val="Letter"/>')
    )
    hidden = run(A) + run(" Ask Bo.", '<w:rStyle w:val="Secret"/>')
    book = of(docx(tmp_path, para(hidden), para(letter, '<w:pStyle w:val="Note"/>'), styles=styles))
    assert (texts(book), left_out(book)) == (
        [f"{A}\n\n*Come* home now."],
        {"hidden text": "Ask Bo."},
    )


def test_a_docx_keeps_drop_caps_text_boxes_and_body_text_at_outline_level_nine(tmp_path):
    box = f"<w:txbxContent>{para(C)}</w:txbxContent>"
    twice = f"<w:Choice><w:drawing>{box}</w:drawing></w:Choice><w:Fallback>{box}</w:Fallback>"
    body = [
        para(A[0], '<w:framePr w:dropCap="drop"/>'),
        para(A[1:], '<w:outlineLvl w:val="9"/>'),
        para(f"{run(B)}<w:r><w:AlternateContent>{twice}</w:AlternateContent></w:r>"),
    ]
    assert texts(of(docx(tmp_path, *body))) == [f"{A}\n\n{B}\n\n{C}"]


def test_a_docx_accounts_for_its_other_parts(tmp_path):
    deleted = "<w:del><w:r><w:delText>Gone.</w:delText></w:r></w:del>"
    parts = {"footnotes": para("A note."), "comments": para("Cut?"), "header1": para("Lee / Slip")}
    assert left_out(of(docx(tmp_path, para(run(A) + deleted), **parts))) == {
        "comments": "Cut?",
        "notes": "A note.",
        "tracked deletions": "Gone.",
        "headers and footers": "Lee / Slip",
    }


@pytest.mark.parametrize(
    ("between", "scenes"),
    [
        ("<w:p/>", 2),
        (para('<w:r><w:sym w:font="Wingdings" w:char="F096"/></w:r>'), 2),
        (para('<w:r><w:drawing><w:extent cy="200000"/></w:drawing></w:r>'), 2),
        (para('<w:r><w:drawing><w:extent cy="4000000"/></w:drawing></w:r>'), 1),
        (para("", H1 + '<w:numPr><w:numId w:val="1"/></w:numPr>'), 2),
        (para('<w:r><w:br w:type="page"/></w:r>'), 1),
        (f"<w:p/>{para('Come home before the frost.')}<w:p/>", 1),
    ],
)
def test_what_parts_two_scenes_in_a_docx(tmp_path, between, scenes):
    first, second = ("".join(map(para, text.split("\n\n"))) for text in LONG[:2])
    assert len(of(docx(tmp_path, first, between, second)).sections) == scenes


def test_an_empty_paragraph_after_every_paragraph_parts_nothing(tmp_path):
    first, second = ("<w:p/>".join(map(para, text.split("\n\n"))) for text in LONG[:2])
    assert texts(of(docx(tmp_path, first, "<w:p/>" * 3, second))) == LONG[:2]


def test_bold_lines_are_headings_in_a_book_that_has_no_others(tmp_path):
    names = ["The lamp", "Who goes there?"]
    body = [
        para(run(name, "<w:b/>")) + para(text.replace("\n\n", " "))
        for name, text in zip(names, LONG, strict=False)
    ]
    assert chapters(of(docx(tmp_path, *body))) == names


def test_words_own_chapter_numbers_and_emoji_are_read(tmp_path):
    level = (
        '<w:lvl w:ilvl="0"><w:numFmt w:val="upperRoman"/><w:lvlText w:val="Chapter %1"/></w:lvl>'
    )
    numbering = f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    heading = para("", '<w:numPr><w:numId w:val="1"/></w:numPr>')
    smiling = para(run(B) + '<w:r><w:symEx w:char="1F60A"/></w:r>')
    book = of(docx(tmp_path, heading, para(A), heading, smiling, numbering=numbering))
    assert (chapters(book), texts(book)) == (["Chapter I", "Chapter II"], [A, f"{B}😊"])


def test_a_numbering_that_shows_no_number_adds_none(tmp_path):
    level = '<w:lvl w:ilvl="0"><w:numFmt w:val="none"/><w:lvlText w:val="%1"/></w:lvl>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    heading = para("The Lamp", H1 + '<w:numPr><w:numId w:val="1"/></w:numPr>')
    assert chapters(of(docx(tmp_path, heading, para(A), numbering=numbering))) == ["The Lamp"]


def test_an_epub_keeps_a_pictured_initial_and_a_letter_but_no_page_number(tmp_path):
    page = f'<p><img alt="N"/>{A[1:]}<span class="pagenum">[5]</span></p>'
    page += f'<aside class="letter">{B}</aside>'
    book = of(epub(tmp_path, page + f'<p class="scene-break">{C}</p>'))
    assert texts(book) == [f"{A}\n\n{B}", C]


def test_an_odt_style_is_inherited_from_the_named_styles(tmp_path):
    styles = (
        '<style name="Thought" family="text"><text-properties font-style="italic"/></style>'
        '<style name="T1" family="text" parent-style-name="Thought"/>'
        '<style name="T2" family="text"><text-properties display="none"/></style>'
    )
    line = '<p>She thought <span style-name="T1">not again</span>.'
    line += '<span style-name="T2">Ask.</span></p>'
    boxed = f"<p>{A}<frame><text-box><p>{B}</p></text-box></frame></p>"
    book = of(odt(tmp_path, line, boxed, styles=styles))
    assert texts(book) == [f"She thought *not again*.\n\n{A}\n\n{B}"]
    assert left_out(book) == {"hidden text": "Ask."}


def test_an_epub_is_read_through_its_style_sheets(tmp_path):
    css = ".letter p, .c4 { font-style: italic } .letter em { font-style: normal }"
    css += ".x { display: none }"
    page = (
        '<p><span class="c4">Go,</span> she <b style="font: italic 1em serif">thought</b>.'
        '<span class="x">Ask.</span></p><div class="letter"><p>Come <em>home</em></p></div>'
    )
    book = of(epub(tmp_path, page, css=css))
    assert texts(book) == ["*Go,* she *thought*.\n\n*Come* home"]
    assert left_out(book) == {"hidden text": "Ask."}


def test_an_epub_may_have_pictures_for_headings_ornaments_and_pages(tmp_path):
    first = f'<h1><img alt="The Lamp"/></h1><p>{A}</p><p><img src="o.png" alt=""/></p><p>{B}</p>'
    picture = '<item id="m" href="map.jpg" media-type="image/jpeg" fallback="c0"/>'
    path = epub(
        tmp_path, first, f"<h1><img/></h1><p>{C}</p>", items=picture, spine='<itemref idref="m"/>'
    )
    assert (chapters(of(path)), texts(of(path))) == (["The Lamp", ""], [A, B, C])


def test_an_epub_page_with_no_heading_is_named_by_the_contents(tmp_path):
    nav = '<nav><a href="c0.xhtml">Ebb</a><a href="c2.xhtml#top">Flood</a></nav>'
    pages = (f"<p>{text}</p>" for text in (A, B, C))
    item = '<item id="n" href="nav.xhtml" properties="nav"/>'
    book = of(epub(tmp_path, *pages, items=item, **{"nav.xhtml": nav}))
    assert (chapters(book), texts(book)) == (["Ebb", "Flood"], [A, B, C])


def test_an_rtf_keeps_labels_and_accounts_for_the_rest(tmp_path):
    link = r'{\field{\*\fldinst{HYPERLINK "http://notice.example"}}{\fldrslt{\ul the notice}}}'
    body = rf"She read {link}{{\v Ask.}}{{\*\footnote A\par note.}}"
    body += r"{\pict\bin3 }{}} {\i tw\'eece}."
    book = read(tmp_path, "b.rtf", rtf(body))
    assert texts(book) == ["She read the notice *twîce*."]
    assert left_out(book) == {"notes": "A note.", "hidden text": "Ask."}


def test_a_guessed_encoding_is_owned_up_to_and_can_be_overruled(cli, tmp_path):
    line = "Żółta łódź płynęła późną nocą, a księżyc świecił nad rzeką."
    path = put(tmp_path, {"b.txt": line.encode("cp1250")}) / "b.txt"
    assert "--encoding" in cli("check", path).err
    assert cli("import", path, "--out", tmp_path / "r", "--encoding", "cp1250").err == ""
    assert next((tmp_path / "r/scenes").glob("*.md")).read_text("utf-8").strip() == line
    assert "no encoding 'klingon'" in cli("check", path, "--encoding", "klingon", expect=2).err
    assert "b.txt:1: this is not utf-8" in cli("check", path, "--encoding", "utf-8", expect=2).err


@pytest.mark.parametrize(
    ("limit", "content", "said"),
    [
        ("MAX_WORDS", "她关上门" * 6, "20 words"),
        ("MAX_WORDS", "สวัสดีครับ" * 10, "20 words"),
        ("MAX_SCENES", f"{A}\n\n* * *\n\n" * 21, "20 scenes"),
        ("MAX_LINES", "Go.\n\n" * 21, "20 lines"),
    ],
)
def test_a_manuscript_past_a_limit_is_refused(cli, tmp_path, monkeypatch, limit, content, said):
    monkeypatch.setattr(f"redthread.manuscript.limits.{limit}", 20)
    assert said in cli("check", put(tmp_path, {"b.md": content}) / "b.md", expect=2).err
