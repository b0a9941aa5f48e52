import json

from click.testing import CliRunner

from trials import blind
from trials.chat import chat


def test_chat_is_one_conversation(server, tmp_path):
    (tmp_path / "coat.txt").write_text("A ferryman finds a coat.", "utf-8")
    server.script = lambda request: f"Reply {len(request.history)}."
    chat("openai:novelist", tmp_path / "coat.txt", tmp_path / "chat", 1500)
    book = (tmp_path / "chat" / "manuscript.md").read_text("utf-8")
    assert book.split("\n\n* * *\n\n") == ["Reply 1.", "Reply 2.", "Reply 3.\n"]
    assert "A ferryman finds a coat." in server.calls[-1]["messages"][0]["content"]


def test_a_win_needs_both_orders_and_a_kept_promise_needs_its_quote(tmp_path):
    premise, packets = tmp_path / "coat.txt", tmp_path / "packets"
    premise.write_text("A ferryman finds a coat.", "utf-8")
    premise.with_suffix(".promises.txt").write_text("He finds a coat.\n", "utf-8")
    books = {"redthread": "# Title\n\nHe found the coat.", "chat": "**Chapter 1**\n\nIt rained."}
    for system, book in books.items():
        (tmp_path / f"coat-{system}").mkdir()
        (tmp_path / f"coat-{system}" / "manuscript.md").write_text(book, "utf-8")
    CliRunner().invoke(blind.main, ["deal", str(tmp_path), str(packets), str(premise)])
    marked = {"promises": [{"number": 1, "kept": True, "quote": "found the coat"}]}

    def result(prefers):
        for packet in packets.glob("*.txt"):
            shown = packet.read_text("utf-8")
            assert not any(word in shown for word in ("Title", "Chapter", "redthread", "chat"))
            answer = dict.fromkeys("AB", marked | {"contradictions": []})
            packet.with_suffix(".json").write_text(json.dumps(answer | {"rather": prefers(shown)}))
        return blind.result(tmp_path, packets, premise)

    assert result(lambda shown: "A")["winner"] == "neither"
    scored = result(lambda shown: "AB"[shown.index("It rained") < shown.index("He found")])
    assert (scored["winner"], scored["redthread kept"], scored["chat kept"]) == ("redthread", 1, 0)
