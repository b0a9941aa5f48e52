"""Ollama's protocol, with the faults that have been reported of it."""

import json

import pytest

from redthread_core import (
    Connection,
    ContextError,
    ProviderError,
    Request,
    TransientError,
    ask_json,
)
from redthread_providers import ollama
from tests.test_openai import ASK, ASK_JSON
from trials import scripted
from trials.loopback import Response, ollama_lines, ollama_stream


def connected(server, respond, abilities=("completion",)):
    def handler(received):
        if received.path == "/api/show":
            return Response(
                {"capabilities": abilities, "model_info": {"llama.context_length": 4096}}
            )
        return respond(received.body) if received.path == "/api/chat" else None

    server.handler = handler
    return ollama.connect(Connection("novelist"))


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("[::]:9000", "http://[::1]:9000"),
        ("::1", "http://[::1]:11434"),
        ("https://box.example/ollama/", "https://box.example/ollama"),
    ],
)
def test_host_forms(host, url):
    assert ollama.address(host) == url


def test_context_is_explicit_and_only_known_samplers_are_sent(server):
    model = connected(server, lambda body: ollama_stream("Tide.", body), ("completion", "thinking"))
    model.complete(
        Request("draft", "Write.", 9, sampler={"typical_p": 1, "dry_multiplier": 1, "min_p": 0.1})
    )
    body = server.calls[0]
    assert (body["truncate"], body["shift"], body["think"]) == (False, False, False)
    assert body["options"] == {"min_p": 0.1, "temperature": 0, "num_ctx": 4096, "num_predict": 9}


def test_a_silently_truncated_prompt_is_detected(server):
    model = connected(
        server, lambda body: Response(ollama_lines({"done": True, "prompt_eval_count": 514}))
    )
    with pytest.raises(ContextError, match="truncated"):
        model.complete(Request("draft", scripted.prose(1500), 9))


@pytest.mark.parametrize("ending", [[], [{"error": "the runner stopped"}]])
def test_a_stream_must_end_with_done(server, ending):
    frames = [{"message": {"content": "la "}}] * 31 + ending
    with pytest.raises(TransientError):
        connected(server, lambda body: Response(ollama_lines(*frames))).complete(ASK)


def test_a_format_that_is_ignored_is_caught_and_retried_with_thinking(server):
    def respond(body):
        return ollama_stream('{"names": []}' if body["think"] else "Ivo and Berit.", body)

    assert ask_json(connected(server, respond, ("completion", "thinking")), ASK_JSON).data == {
        "names": []
    }


def test_the_cap_is_raised_when_thinking_uses_it_up(server):
    thinking = {"message": {"thinking": "Hmm."}, "done": True, "done_reason": "length"}
    model = connected(server, lambda body: Response(ollama_lines(thinking)))
    assert model.complete(ASK).text == model.complete(ASK).text == ""
    assert [call["options"]["num_predict"] for call in server.calls] == [50, 4146]


def test_a_loop_is_stopped_although_the_penalties_are_ignored(cli, example, server):
    def looping(request):
        text = scripted.answer(request)
        return (
            "\n\n".join([text[: text.index("\n\n", 1500)]] * 9)
            if "novelist" in request.system and not request.history
            else text
        )

    server.script = looping
    cli("write", example, "--until", 1, "--local", "novelist")
    assert all(
        finding["kind"] != "loop" for finding in cli("check", example, "--json").json["findings"]
    )


def test_a_mistyped_model_gets_the_nearest_names(server):
    with pytest.raises(ProviderError, match=r"Nearest: novelist:latest.*ollama pull novlist"):
        ollama.connect(Connection("novlist"))


def test_a_running_ollama_is_the_default(cli, example, server, monkeypatch):
    monkeypatch.delenv("REDTHREAD_MODEL")
    assert "model: ollama:novelist:latest (the largest" in cli("write", example, "--until", 1).err


def test_models_doctor_and_write_know_what_fits(cli, example, server, tmp_path):
    listed = {m["name"]: m for m in cli("models", "--vram", 6, "--json").json["models"]}
    assert listed["ollama:novelist:latest"]["gigabytes"] == pytest.approx(5 + 1 + 0.6)
    assert [listed[f"ollama:{name}:latest"]["fits"] for name in ("novelist", "critic")] == [
        False,
        True,
    ]
    assert "20% of it has spilled" in cli("doctor", "--local", "novelist").out
    assert "Nearest" in json.dumps(cli("doctor", "--local", "novlist", "--json", expect=1).json)
    (tmp_path / "config.toml").write_text("vram = 10")
    both = ("--local", "novelist", "--local-critic", "critic")
    assert "will not both fit" in cli("write", example, "--until", 1, *both).err
    assert {call["model"] for call in server.calls if "careful reader" in json.dumps(call)} == {
        "critic"
    }
