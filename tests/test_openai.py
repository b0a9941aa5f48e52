"""The OpenAI protocol, with the faults that have been reported of servers that speak it."""

import itertools
import json
import time

import pytest

from redthread_core import (
    Connection,
    ContextError,
    ProviderError,
    Request,
    TransientError,
    ask_json,
    object_schema,
)
from redthread_core.errors import UnreadableReply
from redthread_providers import openai
from tests.support import edit
from trials.loopback import Response, delta, events, openai_stream

ASK = Request("draft", "Write.", 50, temperature=0.8, seed=7)
NAMES = object_schema(names={"type": "array", "items": {"type": "string"}})
ASK_JSON = Request("read", "List.", 50, schema=NAMES)


def connected(server, respond, owner=None, stall=5):
    """A model whose completions come from `respond`, a response or a function of the body."""

    def handler(received):
        if owner and received.path == "/v1/models":
            return Response({"data": [{"id": "novelist", "owned_by": owner}]})
        if received.path == "/props":
            return Response({"default_generation_settings": {"n_ctx": 2048}, "total_slots": 2})
        if received.path == "/v1/chat/completions":
            return respond(received.body) if callable(respond) else respond
        return None

    server.handler = handler
    return openai.connect(Connection("novelist", stall=stall))


def failure(status, **error):
    return Response({"error": error}, status)


def test_text_and_usage_arrive(server):
    reply = connected(server, openai_stream("The tide turned.", "length")).complete(ASK)
    assert (reply.text, reply.finish, reply.output_tokens) == ("The tide turned.", "length", 3)


def test_a_watcher_stops_the_stream(server):
    endless = Response(itertools.islice(itertools.cycle(events(delta("again "))), 100_000))
    reply = connected(server, endless).complete(ASK, lambda so_far: len(so_far) < 20)
    assert (reply.finish, reply.estimated) == ("aborted", True)
    assert reply.output_tokens > 0


def test_a_stream_with_no_final_frame_is_a_failure(server):
    with pytest.raises(TransientError, match="final frame"):
        connected(server, Response(events(delta("The tide")))).complete(ASK)


def test_json_is_not_split_at_a_unicode_line_separator(server):
    whole = b"".join(openai_stream("One\u2028two\x85é.").body)
    byte_by_byte = Response([bytes([byte]) for byte in whole])
    assert connected(server, byte_by_byte).complete(ASK).text == "One\u2028two\x85é."


@pytest.mark.parametrize(
    "frames",
    [
        [delta("<think>Plan."), delta("</think>\n\nThe tide.")],
        [delta("Plan, with no opening tag.</think>The tide.")],
        [delta(reasoning_content="Plan."), delta("The tide.")],
        [delta(reasoning="Plan."), delta("The tide.")],
    ],
)
def test_reasoning_is_stripped_wherever_it_lands(server, frames):
    stream = Response(events(*frames, delta(finish="stop"), "[DONE]"))
    assert connected(server, stream).complete(ASK).text == "The tide."


def test_json_filed_under_reasoning_is_used(server):
    stream = Response(events(delta(reasoning_content='{"names": ["Ivo"]}', finish="stop")))
    assert ask_json(connected(server, stream), ASK_JSON).data == {"names": ["Ivo"]}


def test_truncated_json_is_salvaged_and_says_so(server):
    answer = ask_json(
        connected(server, openai_stream('{"names": ["Ivo", "Ber', "length")), ASK_JSON
    )
    assert (answer.data, answer.truncated) == ({"names": ["Ivo"]}, True)


def test_json_that_loops_on_white_space_is_aborted(server):
    def looping(body):
        return Response(itertools.chain(events(delta("{")), *[events(delta(" \n"))] * 5000))

    with pytest.raises(UnreadableReply):
        ask_json(connected(server, looping), ASK_JSON)
    assert len(server.calls) == 3


def test_loopback_ignores_the_system_proxy(server, monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, server.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    connected(server, openai_stream("Direct.")).complete(ASK)
    assert all(received.path.startswith("/") for received in server.received)


def test_rejected_parameters_are_dropped_and_stay_dropped(server):
    def strict(body):
        for name in ("max_tokens", "temperature"):
            if name in body:
                return failure(400, message="Unsupported value.", param=name)
        return openai_stream("Done.")

    model = connected(server, strict)
    assert model.complete(ASK).text == model.complete(ASK).text == "Done."
    assert len(server.calls) == 4
    assert server.calls[-1]["max_completion_tokens"] == 50


def test_a_schema_that_the_server_cannot_compile_is_checked_here(server):
    def no_grammar(body):
        if "response_format" in body:
            return failure(400, message="Failed to parse grammar")
        return openai_stream('```json\n{"names": []}\n```')

    assert ask_json(connected(server, no_grammar), ASK_JSON).data == {"names": []}
    assert '"names"' in server.calls[-1]["messages"][-1]["content"]


def test_llama_cpp_is_recognised_and_its_echo_removed(server):
    model = connected(server, openai_stream("The tide turned."), owner="llamacpp")
    request = Request(
        "draft",
        "Write.",
        9,
        prefill="The tide",
        sampler={"dry_multiplier": 0.8},
        names=("Orsolya",),
    )
    assert model.complete(request).text == " turned."
    assert (model.capabilities.context, model.capabilities.slots) == (2048, 2)
    assert {"Ors", "Orsolya"} < set(server.calls[0]["dry_sequence_breakers"])


def test_prefill_is_given_up_when_the_server_rejects_it(server):
    refusal = failure(
        400, message="Assistant response prefill is incompatible with enable_thinking."
    )
    model = connected(server, refusal, owner="llamacpp")
    assert model.complete(Request("draft", "Write.", 9, prefill="The")).text == ""
    assert not model.capabilities.prefill


@pytest.mark.parametrize(
    ("owner", "sent"),
    [
        ("vllm", {"repetition_penalty"}),
        ("organization_owner", {"repeat_penalty"}),
        ("openai", set()),
    ],
)
def test_each_server_gets_only_the_samplers_it_has(server, owner, sent):
    sampler = {"repeat_penalty": 1.1, "dry_multiplier": 0.8}
    connected(server, openai_stream("."), owner).complete(
        Request("draft", "Write.", 9, sampler=sampler)
    )
    assert set(server.calls[0]) & {"repetition_penalty", *sampler} == sent


@pytest.mark.parametrize(
    ("response", "error", "said"),
    [
        (failure(429, message="Slow down.", type="rate_limit"), TransientError, "Slow down"),
        (Response([b"<html>Bad gateway</html>"], 502), TransientError, "502"),
        (Response(events(delta("The"), {"error": {"code": 502}}, "[DONE]")), TransientError, "502"),
        (Response([b'error: {"code": 500, "message": "slot"}\n']), TransientError, "slot"),
        (Response([b'data: {"choices": 3}\n']), TransientError, "malformed"),
        (failure(429, message="Quota.", code="insufficient_quota"), ProviderError, "Add credit"),
        (failure(429, message="Too fast. See billing for more credits."), TransientError, "fast"),
        (failure(403, message="Not in your region."), ProviderError, "OPENAI_API_KEY"),
        (failure(401, message="Wrong key sk-secret-123."), ProviderError, "OPENAI_API_KEY"),
        (failure(400, type="exceed_context_size_error"), ContextError, "larger context"),
        (failure(404, message="The model does not exist"), ProviderError, "Nearest: novelist"),
    ],
)
def test_failures_are_sorted_and_keep_the_key_out(server, monkeypatch, response, error, said):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-123")
    with pytest.raises(error, match=said) as raised:
        connected(server, response).complete(ASK)
    assert isinstance(raised.value, TransientError) == (error is TransientError)
    assert "sk-secret" not in str(raised.value)


def test_a_name_that_is_not_listed_is_tried_and_a_mistyped_one_is_not_kept(cli, example, server):
    assert (
        "does not list"
        in cli("write", example, "--until", 1, "--model", "openai:my-deployment").err
    )
    server.handler = lambda r: failure(404, message="No such model.") if r.body else None
    assert "Nearest: novelist" in cli("write", example, "--model", "openai:novellist", expect=3).err
    assert 'model = "openai:my-deployment"' in (example / "settings.toml").read_text("utf-8")


def test_googles_rate_limit_is_waited_out_whatever_its_words(server):
    retry = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}
    error = {"code": 429, "message": "Check your plan and billing details.", "details": [retry]}
    with pytest.raises(TransientError) as raised:
        connected(server, Response([json.dumps([{"error": error}]).encode()], 429)).complete(ASK)
    assert raised.value.retry_after == 37


@pytest.mark.parametrize(
    "refusal",
    [
        failure(403, message="You are not allowed to request logprobs from this model"),
        failure(400, message="Logprobs is not enabled for this model"),
    ],
)
def test_refused_logprobs_are_dropped(server, refusal):
    model = connected(
        server, lambda b: refusal if "logprobs" in json.dumps(b) else openai_stream("No")
    )
    assert model.complete(Request("probe", "Well?", 1, logprobs=5)).text == "No"
    assert not model.capabilities.logprobs


def test_content_in_parts_is_read_without_its_thinking(server):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm."}]}
    stream = Response(events(delta([thinking, {"type": "text", "text": "The tide."}], "stop")))
    reply = connected(server, stream).complete(ASK)
    assert reply.text == "The tide." and reply.reasoning_tokens


def test_the_context_is_the_one_that_the_server_states(cli, example, server):
    edit(example / "plan.toml", "words = 750", "words = 6000")
    assert "context" in cli("write", example, "--until", 1, expect=2).err
    listing = Response({"data": [{"id": "novelist", "context_window": 131072}]})
    server.handler = lambda received: listing if received.path == "/v1/models" else None
    assert "leaves" not in cli("write", example, "--until", 1, "--max-tokens", 1, expect=3).err


def test_a_stalled_stream_times_out_and_a_slow_one_does_not(server):
    def dripping(pause, count):
        for frame in events(*[delta("drip ")] * count, delta(finish="stop")):
            yield frame
            time.sleep(pause)

    assert connected(server, Response(dripping(0.05, 25)), stall=1).complete(ASK).finish == "stop"
    with pytest.raises(TransientError, match="stalled"):
        connected(server, Response(dripping(3, 1)), stall=0.1).complete(ASK)


def test_a_server_that_does_not_stream_is_understood(server):
    whole = {"choices": [{"message": {"content": "At once."}, "finish_reason": "stop"}]}
    pretty = Response([json.dumps(whole, indent=2).encode()])
    assert connected(server, pretty).complete(ASK).text == "At once."
