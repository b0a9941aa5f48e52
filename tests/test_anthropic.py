"""Anthropic's protocol, with the faults that have been reported of it."""

import pytest

from redthread_core import (
    Connection,
    ProviderError,
    Request,
    TransientError,
    ask_json,
    object_schema,
)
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
        "pattern": {"type": "string", "description": '{"maxLength": 2000}'}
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


@pytest.mark.parametrize(
    ("status", "kind", "more"),
    [
        (
            429,
            "rate_limit_error",
            {"details": {"error_code": "enforced_spend_limit_reached"}},
        ),
        (402, "billing_error", {}),
        (400, "invalid_request_error", {}),
        (429, "rate_limit_error", {}),
    ],
)
def test_an_empty_account_is_told_by_its_status_and_code(server, status, kind, more):
    body = {"error": {"type": kind, "message": "This would exceed your spend limit.", **more}}
    with pytest.raises(ProviderError, match="Add credit") as raised:
        connected(server, lambda _: Response(body, status)).complete(ASK)
    assert not isinstance(raised.value, TransientError)


def test_a_rate_limit_is_retried_though_it_speaks_of_spending(server):
    limited = Response(
        error("rate_limit_error", "Raise your spend limit."), 429, {"retry-after": "3"}
    )
    with pytest.raises(TransientError):
        connected(server, lambda _: limited).complete(ASK)


def test_what_the_server_cannot_enforce_is_forgiven(server):
    schema = object_schema(
        answer={"type": "string", "enum": ["yes", "no"]},
        facts={"type": "array", "items": {"type": "integer"}, "maxItems": 2},
    )
    model = connected(server, lambda _: anthropic_stream('{"answer": "Yes", "facts": [1, 2, 3]}'))
    answer = ask_json(model, Request("read", "List.", 50, schema=schema), attempts=1)
    assert answer.data == {"answer": "yes", "facts": [1, 2]}


def test_the_models_api_gives_the_context_and_the_longest_reply(server):
    info = Response({"id": "novelist", "max_input_tokens": 1_000_000, "max_tokens": 40})
    server.handler = lambda received: info if received.path == "/v1/models/novelist" else None
    model = anthropic.connect(Connection("novelist"))
    model.complete(ASK)
    assert (model.capabilities.context, server.calls[0]["max_tokens"]) == (1_000_000, 40)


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
