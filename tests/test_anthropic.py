"""Anthropic's protocol, with the faults that have been reported of it."""

import pytest

from redthread_core import Connection, ProviderError, Request, TransientError, object_schema
from redthread_providers import anthropic
from tests.test_openai import ASK
from trials.loopback import Response, anthropic_stream, events


def connected(server, respond):
    server.handler = lambda received: (
        respond(received.body) if received.path == "/v1/messages" else None
    )
    return anthropic.connect(Connection("novelist"))


def error(kind, message):
    return {"type": "error", "error": {"type": kind, "message": message}}


def test_the_system_prompt_is_cached_and_every_input_token_is_counted(server):
    schema = object_schema(pattern={"type": "string", "maxLength": 2000})
    request = Request("draft", "Write.", 9, system="Stable.", schema=schema)
    reply = connected(server, lambda body: anthropic_stream("Tide.")).complete(request)
    assert (reply.text, reply.prompt_tokens, reply.cached_tokens) == ("Tide.", 100, 70)
    assert server.calls[0]["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert server.calls[0]["output_config"]["format"]["schema"]["properties"] == {
        "pattern": {"type": "string"}
    }


def test_a_model_that_takes_no_temperature_gets_none(server):
    refusal = Response(
        error("invalid_request_error", "`temperature` is deprecated for this model."), 400
    )
    model = connected(
        server, lambda body: refusal if "temperature" in body else anthropic_stream("Tide.")
    )
    assert model.complete(ASK).text == "Tide."


def test_overload_under_200_is_transient(server):
    with pytest.raises(TransientError):
        connected(
            server, lambda body: Response(events(error("overloaded_error", "Overloaded")))
        ).complete(ASK)


def test_a_spend_cap_typed_as_a_rate_limit_stops(server):
    capped = Response(error("rate_limit_error", "This would exceed your monthly spend limit."), 429)
    with pytest.raises(ProviderError, match="Add credit") as raised:
        connected(server, lambda body: capped).complete(ASK)
    assert not isinstance(raised.value, TransientError)


def test_the_output_filter_is_a_refusal(server):
    blocked = Response(
        error("invalid_request_error", "Output blocked by content filtering policy"), 400
    )
    assert connected(server, lambda body: blocked).complete(ASK).finish == "refusal"


def test_a_scene_is_written_and_the_key_stays_out_of_the_run(cli, example, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-secret")
    cli("write", example, "--until", 1, "--model", "anthropic:novelist")
    assert server.received[-1].headers["x-api-key"] == "sk-ant-secret"
    server.handler = lambda received: Response(
        error("authentication_error", "Bad key sk-ant-secret"), 401
    )
    outcome = cli("write", example, expect=3)
    stored = b"".join(path.read_bytes() for path in example.rglob("*") if path.is_file())
    assert "ANTHROPIC_API_KEY" in outcome.err
    assert b"sk-ant-secret" not in outcome.err.encode() + stored
