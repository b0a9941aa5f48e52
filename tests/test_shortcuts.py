"""What makes `check` quick must not change what it finds."""

import os
import re
from pathlib import Path

import pytest

import redthread
from redthread.checking import second_core
from redthread_checks import cues, lexicon
from redthread_checks.readers import rules
from redthread_core import Text

DRAFTS = sorted((Path(__file__).parents[1] / "trials" / "drafts").glob("set-[45]/*.md"))
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


@pytest.fixture
def book(tmp_path):
    path = tmp_path / "book.md"
    path.write_text("\n\n".join(draft.read_text("utf-8") for draft in DRAFTS[:6]), "utf-8")
    return path


@pytest.fixture
def children(monkeypatch):
    started, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: started.append(child := fork()) or child)
    return started


def as_the_library_finds(book):
    found = redthread.check(book).as_json()
    kinds = {finding["kind"].partition("_")[0] for finding in found["findings"]}
    assert {"consistency", "continuity", "timeline"} <= kinds
    return found


@forks
def test_two_processes_find_what_one_does_in_the_same_order(cli, book, children):
    cli("waive", book, "--kind", "consistency_hyphen", "--reason", "Meant.")
    alone = as_the_library_finds(book)
    assert not children
    assert cli("check", book, "--json", expect=None).json == alone
    with pytest.raises(ChildProcessError):
        os.waitpid(children[0], os.WNOHANG)


@forks
@pytest.mark.parametrize("broken", ["os.fork", "pickle.dump"])
def test_the_work_of_a_child_that_fails_is_done_all_the_same(cli, book, monkeypatch, broken):
    def fail(*_):
        raise OSError("out of memory")

    monkeypatch.setattr(f"{second_core.__name__}.{broken}", fail)
    assert cli("check", book, "--json", expect=None).json == as_the_library_finds(book)


def test_no_cue_hides_a_match():
    terms = lexicon.table("reading")["terms"]
    cued = [lexicon.Cued(one, terms) for rule in rules.rules() for one in rule["patterns"]]
    for name in ("dates", "steps", "leaps", "long_leaps", "clocks"):
        cued += lexicon.patterns(f"times.{name}")
    examples = [example["text"] for rule in rules.rules() for example in rule["examples"]]
    matched = 0
    for text in map(Text, (*examples, *(draft.read_text("utf-8") for draft in DRAFTS[::3]))):
        for sentence in text.sentences:
            words = text.folded[sentence.start : sentence.end]
            # The rules see each name in capitals.
            names = {name.lower() for name in re.findall(r"[A-Z][a-z]{2,}", sentence.text)}
            names -= lexicon.words("function")
            plain = "".join(w.upper() if w in names else w for w in re.split(r"(\W)", words))
            for pattern in cued:
                if pattern.whole.search(plain) or pattern.whole.search(words):
                    matched += 1
                    assert pattern.may_match(words), (pattern.whole.pattern[:80], words)
    assert matched > 300


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("times.years", {"years"}),
        ("times.durations", {"hours", "days", "weeks"}),
        ("times.stars", set(lexicon.table("times")["night_lights"].split())),
    ],
)
def test_searching_the_cued_sentences_finds_all_that_searching_the_text_does(name, words):
    text = Text("\n\n".join(draft.read_text("utf-8") for draft in DRAFTS))
    everywhere = [found.span() for found in lexicon.pattern(name).finditer(text.folded)]
    assert everywhere
    assert [found.span() for found in cues.matches(text, name, words)] == everywhere
