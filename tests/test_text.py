import pytest
from hypothesis import given
from hypothesis import strategies as st

from redthread_core import Text, count_words
from redthread_repairs.cutting import finished_part, removal


@pytest.mark.parametrize(
    ("raw", "spoken"),
    [
        ('"Go," she said. "Now."', ['"Go,"', '"Now."']),
        ("“Go,” she said.", ["“Go,”"]),
        (
            "'I can't,' he said. 'The boys' boat is gone.'",
            ["'I can't,'", "'The boys' boat is gone.'"],
        ),
        ("‘Nothin’ doing,’ he said.", ["‘Nothin’ doing,’"]),
        ("In the '90s I wrote very 'badly.'", ["'badly.'"]),
        ("Give 'em the sailors' rum.", []),
        (
            "“It was long ago.\n\n“And far away.” She left.",
            ["“It was long ago.", "“And far away.”"],
        ),
        ("“He said ‘no’ twice.”", ["“He said ‘no’ twice.”"]),
        ("«Non», dit-elle.", ["«Non»"]),
        ('The plank was 6" wide.', []),
    ],
)
def test_dialogue(raw, spoken):
    assert [span.text for span in Text(raw).dialogue] == spoken


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Pell came in.", "He sat."],
        ["“Go!” she said.", "“Why?” Ana asked.", "Nobody knew."],
        ["J. R. Pell paid 3.50 for it.", "Then... nothing."],
    ],
)
def test_sentences(sentences):
    assert [span.text for span in Text(" ".join(sentences)).sentences] == sentences


@given(st.text("ab İ.!?\"'“”‘’—\n", max_size=60))
def test_every_view_keeps_the_offsets_of_the_original(raw):
    text = Text(raw)
    assert len(text.folded) == len(text.narration) == len(raw)
    for span in (*text.paragraphs, *text.sentences, *text.dialogue):
        assert span.text and raw[span.start : span.end] == span.text
    assert "".join(s.text for s in text.sentences).replace(" ", "") == "".join(raw.split())


def test_locate_forgives_form_but_not_words():
    text = Text("She didn’t  wait, not for Anabel. Ana did.")
    assert text.locate("she didn't wait not").text == "She didn’t  wait, not"
    assert text.locate("Ana").start == 34
    assert text.locate("she did not wait") is None


def test_words_are_counted_in_unspaced_scripts():
    assert count_words("她关上门。") == 5


@pytest.mark.parametrize(
    ("raw", "cut", "left"),
    [
        ("“One. Two. Three.”", "Two", "“One. Three.”"),
        ("“One. Two,” she said. It rained.", "Two", "“One.” It rained."),
        ("It rained. “One. Two.”", "One", "It rained. “Two.”"),
        ("“Run.” Ana said. It rained.", "Run", "It rained."),
        ("A dog.\n\nA cat.\n\nA hen.", "cat", "A dog.\n\nA hen."),
        ("A dog. A cat.\n\nA hen.", "cat", "A dog.\n\nA hen."),
        ("'One. Two.'\n\nA hen.", "Two", "'One.'\n\nA hen."),
    ],
)
def test_a_deletion_orphans_no_mark_or_tag(raw, cut, left):
    text = Text(raw)
    assert removal(text, text.locate(cut)).apply(raw) == left


def test_cutting_back_closes_open_speech():
    assert finished_part("“Stay here. I will") == "“Stay here.”"
