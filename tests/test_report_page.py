"""The report, in a real browser."""

import html
import json
import os
import re
import subprocess

import pytest

from tests.documents import A, B, C
from tests.support import installed

BOOK = f"""# Prologue

Łucja Brandt had green eyes. <script>window.ran = 1</script><img src=x onerror=alert(1)> {A}

# Chapter Four: <b>Grey</b> & "Night"

The sea was grey, and the sky was grey. {B}

* * *

The ferry had gone TODO. It was gray.

# Chapter Five

Łucja Brandt had brown eyes. “It is the the last boat,” she said. {C}
"""
HELPERS = """
    const $ = (selector) => document.querySelector(selector);
    const count = (selector) => document.querySelectorAll(selector).length;
    const press = (key) => {
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
        return document.activeElement.dataset.kinds ?? document.activeElement.id;
    };
    const type = (words) => {
        $("#search").value = words;
        $("#search").dispatchEvent(new Event("input", {bubbles: true}));
    };
"""


@pytest.fixture
def page(cli, tmp_path):
    (tmp_path / "book.txt").write_text(BOOK, "utf-8")
    cli("report", tmp_path / "book.txt", "--out", tmp_path / "report.html")
    return tmp_path / "report.html"


def observed(page, script):
    """What `script` returns when it is run in the page."""
    run = f"{{ {HELPERS} document.title = JSON.stringify((() => {{ {script} }})()); }}"
    page.write_text(page.read_text("utf-8") + f"<script>{run}</script>", "utf-8")
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--window-size=1300,900"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={page.with_name('profile')}", "--dump-dom", page.as_uri()]
    dom = subprocess.run([installed("chromium"), *flags], capture_output=True, timeout=120).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom.decode())[1]))


def test_the_keyboard_steps_through_what_the_filters_leave(page):
    script = """
        const steps = [press("n"), press("n"), press("p")];
        $("input[value=consistency_spelling]").click();
        steps.push(press("n"));
        press("x");
        $("#hide-done").click();
        const left = $("#shown").value;
        type("the the");
        return [steps, left, count("aside:not(.off)"), count(".clash:not([hidden])"), press("/")];
    """
    steps = ["placeholder", "consistency_spelling", "placeholder", "continuity_appearance"]
    assert observed(page, script) == [steps, "2 of 4", 1, 0, "search"]


def test_text_stays_text_and_every_link_leads_somewhere(page):
    script = """
        const links = [...document.querySelectorAll("a")].map((link) => link.hash.slice(1));
        return [window.ran ?? 0, count("img, .chapter h2 b"), links.length > 20,
                links.filter((id) => !document.getElementById(id)), press("]"), press("]")];
    """
    assert observed(page, script) == [0, 0, True, [], "chapter-1", "chapter-2"]


def test_it_goes_by_the_authors_chapters_and_by_plain_names(cli, page):
    shown = html.unescape(
        re.sub(r"(?s)<(script|style)>.*?</\1>|<[^>]*>", "", page.read_text("utf-8"))
    )
    assert "before (Prologue)" in shown and '& "Night", scene 2' in shown
    assert "Appearance changes" in shown and not re.search(r"[a-z]_[a-z]|Scene \d", shown)
    assert "grey (2), not gray (1)" in shown
    for finding in cli("check", page.with_name("book.txt"), "--json", expect=1).json["findings"]:
        assert f'<aside id="{finding["id"]}"' in page.read_text("utf-8")
    assert cli("explain", "Appearance changes", "--json").json["id"] == "continuity_appearance"
