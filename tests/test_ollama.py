"""Ollama's protocol, with the faults that have been reported of it."""

import json
from types import SimpleNamespace

import pytest

from redthread import Monitor
from redthread.models.choosing import choose_writer, connect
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
        ("ollama.com", "https://ollama.com"),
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
    assert [call["options"]["num_predict"] for call in server.calls] == [
        50,
        4096 - ASK.estimated_tokens,
    ]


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


def test_the_key_is_sent_and_kept_out_of_errors(server, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_KEY", "secret-1")
    with pytest.raises(ProviderError, match=r"Bad \[key\].*OLLAMA_API_KEY"):
        connected(server, lambda body: Response({"error": "Bad secret-1"}, 401)).complete(ASK)
    assert server.received[-1].headers["authorization"] == "Bearer secret-1"


def catalogue(server, monkeypatch, gigabytes, **models):
    """Ollama with these (gigabytes, billions of parameters), on a machine with no NVIDIA card."""
    monkeypatch.setattr("shutil.which", lambda name: None)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=gigabytes * 2**30))
    shape = {
        "context_length": 131072,
        "block_count": 32,
        "attention.head_count": 8,
        "attention.key_length": 128,
    }

    def handler(received):
        if received.path == "/api/tags":
            return Response(
                {"models": [{"name": n, "size": int(m[0] * 2**30)} for n, m in models.items()]}
            )
        if received.path == "/api/show":
            info = {f"llama.{key}": value for key, value in shape.items()}
            count = {"general.parameter_count": models[received.body["model"]][1] * 10**9}
            return Response({"model_info": info | count})
        return None

    server.handler = handler


@pytest.mark.parametrize(
    ("gigabytes", "chosen"),
    [(4, "embedded:"), (8, "ollama:small"), (25, "ollama:middle"), (128, "ollama:huge")],
)
def test_the_default_suits_the_machines_memory(server, monkeypatch, registry, gigabytes, chosen):
    monkeypatch.delenv("REDTHREAD_MODEL")
    others = {"small:fp16": (15, 8), "qwen-coder": (11, 20), "giant:cloud": (0, 900)}
    catalogue(
        server, monkeypatch, gigabytes, small=(2.5, 4), middle=(9, 14), huge=(65, 120), **others
    )
    assert choose_writer(None, registry).name == chosen


@pytest.mark.parametrize(
    ("gigabytes", "setting", "context"),
    [(64, 0, 32768), (12, 0, 16384), (8, 0, 4096), (64, 6000, 6000)],
)
def test_the_context_is_what_the_memory_allows(
    server, monkeypatch, registry, gigabytes, setting, context
):
    catalogue(server, monkeypatch, gigabytes, novelist=(5, 8))
    connect("ollama:novelist", registry, Monitor(), setting).complete(ASK)
    assert server.calls[0]["options"]["num_ctx"] == context


def test_a_model_without_its_scheme_is_explained(cli, server, example, tmp_path):
    assert "names no provider" in cli("write", example, "--critic", "qwen3:8b", expect=2).err
    assert "names no provider" in cli("doctor", "--model", "qwen3:8b", expect=1).out
    cli("replicate", example, "--out", tmp_path / "runs", "--critic", "qwen3:8b", expect=2)
    assert not (tmp_path / "runs").exists()


def test_doctor_asks_the_server_that_endpoint_names(cli, server, monkeypatch, deaf_port):
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{deaf_port}")
    assert (
        "answers (as named)" in cli("doctor", "--local", "novelist", "--endpoint", server.url).out
    )
