"""Models that reason before they answer, on each protocol, and what their calls cost."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redthread import Monitor
from redthread.config.user import Price
from redthread.models.call_log import CallLog
from redthread.models.choosing import connect
from redthread.models.metered import MeteredModel
from redthread_core import Request, ask_json
from redthread_providers.reasoning import TaggedStream
from tests.support import scene_file
from tests.test_openai import ASK_JSON
from trials import scripted
from trials.loopback import Response, as_request, delta, events, ollama_lines, pieces

MUSING = scripted.prose(1800, names=("The user", "My draft"))


class Reasoner:
    """Answers as the protocols' SDKs describe. A word is a token, and reasoning spends the cap."""

    def __init__(self, server, hidden=0, aloud="", counted=True, filed=False):
        self.hidden, self.aloud, self.counted, self.filed = hidden, aloud, counted, filed
        self.billed, self.server = 0, server
        server.handler = self

    def __call__(self, received):
        body = received.body
        if not (isinstance(body, dict) and "messages" in body):
            return None
        cap = body.get("max_tokens") or body["options"]["num_predict"]
        hidden = min(cap, self.hidden)
        whole = re.findall(r"\s*\S+", self.aloud + self.server.script(as_request(body)))
        sent = whole[: cap - hidden]
        cut, spent, text = sent != whole, hidden + len(sent), "".join(sent)
        self.billed += spent
        if received.path == "/api/chat":
            thinking, _, text = text.partition("</think>") if self.filed else ("", "", text)
            frames = [
                {"message": {"thinking": thinking}},
                *({"message": {"content": p}} for p in pieces(text)),
            ]
            end = {"done": True, "done_reason": "length" if cut else "stop", "eval_count": spent}
            return Response(ollama_lines(*frames, end))
        if received.path == "/v1/messages":
            frames = [{"type": "message_start", "message": {"usage": {"input_tokens": 9}}}]
            frames += [{"content_block": {"type": "thinking", "thinking": ""}}] * bool(hidden)
            frames += [{"delta": {"text": piece}} for piece in pieces(text)]
            stop = {"stop_reason": "max_tokens" if cut else "end_turn"}
            return Response(events(*frames, {"delta": stop, "usage": {"output_tokens": spent}}))
        usage = {"prompt_tokens": 9, "completion_tokens": spent}
        if self.counted:
            usage["completion_tokens_details"] = {"reasoning_tokens": hidden}
        end = delta(finish="length" if cut else "stop")
        return Response(events(*map(delta, pieces(text)), end, {"choices": [], "usage": usage}))


@pytest.fixture
def metered(registry):
    return lambda name: MeteredModel(connect(name, registry, Monitor()), CallLog(), Monitor())


@pytest.mark.parametrize(
    ("model", "habits"),
    [
        ("openai", {"hidden": 2500}),
        ("openai", {"hidden": 9000}),
        ("openai", {"hidden": 2500, "counted": False}),
        ("anthropic", {"hidden": 2500}),
        ("openai", {"aloud": f"<think>{MUSING}</think>\n\n"}),
        ("openai", {"aloud": f"{MUSING}\n</think>\n\n"}),
        ("ollama", {"aloud": f"{MUSING}\n</think>\n\n"}),
        ("ollama", {"aloud": f"{MUSING}\n</think>\n\n", "filed": True}),
    ],
)
def test_a_book_is_planned_and_written_with_no_reasoning_in_it(cli, server, example, model, habits):
    Reasoner(server, **habits)
    chosen = ("--model", f"{model}:novelist")
    cli("plan", "A coat.", "--out", example.parent / "new", "--words", 600, *chosen)
    for number in (1, 2):  # each command has to find out afresh
        cli("write", example, "--until", number, *chosen)
        scene = scene_file(example, number).read_text("utf-8")
        assert len(scene.split()) > 400 and not re.search("The user|My draft|think>", scene)


def test_a_loop_of_figures_with_a_token_each_is_not_taken_for_reasoning(server, metered):
    figures = ", ".join(map(str, range(100, 300)))
    usage = {"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": len(figures)}}
    looping = Response(events(delta(figures), delta(finish="length"), usage))
    server.handler = lambda received: looping if received.method == "POST" else None
    model = metered("openai:novelist")
    reply = model.complete(Request("plan", "Count.", len(figures)))
    assert (reply.reasoning_tokens, model.capabilities.thinking_tokens) == (0, 0)


@pytest.mark.parametrize("model", ["openai:novelist", "anthropic:novelist"])
def test_json_that_reasoning_cut_short_is_asked_for_again(server, metered, model):
    names = [f"Name {n}" for n in range(20)]
    server.script = lambda request: json.dumps({"names": names})
    Reasoner(server, hidden=30)
    answer = ask_json(metered(model), ASK_JSON)
    assert (answer.data, answer.truncated, len(server.calls)) == ({"names": names}, False, 2)


@pytest.mark.parametrize("model", ["openai:novelist", "anthropic:novelist"])
def test_a_stopped_stream_is_never_costed_at_less_than_was_billed(server, metered, model):
    server.script = lambda request: scripted.prose(40)
    reasoner, model = Reasoner(server, hidden=3000), metered(model)
    for key in "ab":
        reply = model.complete(Request("draft", "Write.", 3500, key=key), lambda text: not text)
        assert reply.finish == "aborted" and len(reply.text.split()) <= 12
    assert reply.output_tokens > 3000 and not reply.estimated
    assert sum(call.reply.output_tokens for call in model.log.calls) >= reasoner.billed


def test_a_model_that_never_stops_reasoning_is_not_called_weak(cli, server, tmp_path):
    Reasoner(server, hidden=10**9)
    error = cli("plan", "A coat.", "--out", tmp_path / "run", "--words", 600, expect=3).err
    assert "reasoned for" in error and "stronger" not in error and len(server.calls) <= 4


def test_a_plain_model_is_greeted_at_most_once_in_a_run(cli, server, example):
    server.script = lambda r: scripted.prose(2000, r.key or r.seed) if r.system else "ready"
    for number in (1, 2):
        cli("write", example, "--until", number, expect=None)
    assert [call.role for call in CallLog.of_run(example).calls].count("greeting") == 1


def test_reasoning_is_switched_down_once_it_is_seen_unless_that_is_refused(server, metered):
    reasoner, model = Reasoner(server, hidden=5), metered("openai:novelist")
    for key in "ab":
        model.complete(Request("draft", "Write.", 99, key=key))
    assert [call.get("reasoning_effort") for call in server.calls] == [None, "low"]
    refusal = Response({"error": {"message": "Unknown name", "param": "reasoning_effort"}}, 400)
    server.handler = lambda r: refusal if "reasoning_effort" in r.body else reasoner(r)
    assert model.complete(Request("draft", "Write.", 99, key="c")).text


def test_claude_is_told_not_to_think_or_else_to_think_little(server, metered):
    message = '"thinking.type.disabled" is not supported for this model.'
    refusal = Response({"error": {"type": "invalid_request_error", "message": message}}, 400)
    server.handler = lambda r: refusal if "thinking" in (r.body or ()) else None
    assert metered("anthropic:novelist").complete(Request("draft", "Write.", 99)).text
    assert server.calls[0]["thinking"] == {"type": "disabled"}
    assert server.calls[1]["output_config"] == {"effort": "low"}


def test_the_room_keeps_within_the_longest_reply_that_the_server_allows(server, metered):
    reasoner = Reasoner(server, hidden=500)
    message = "max_tokens is too large: {}. This model supports at most 2048 completion tokens."

    def handler(received):
        if (cap := (received.body or {}).get("max_tokens", 0)) > 2048:
            return Response({"error": {"message": message.format(cap)}}, 400)
        return reasoner(received)

    server.handler = handler
    assert metered("openai:novelist").complete(Request("draft", "Write.", 99)).text
    assert server.calls[-1]["max_tokens"] == 2048


def test_the_room_gives_way_to_a_context_that_was_not_stated(server, metered):
    reasoner = Reasoner(server, hidden=5000)
    refusal = Response({"error": {"message": "The maximum context length is 8192 tokens."}}, 400)
    server.handler = lambda r: (
        refusal if (r.body or {}).get("max_tokens", 0) > 8192 else reasoner(r)
    )
    assert metered("openai:novelist").complete(Request("draft", "Write.", 99)).text


def test_reasoning_counted_only_in_the_total_is_paid_for(server, metered):
    usage = {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 511}
    stream = Response(events(delta("The tide.", "stop"), {"choices": [], "usage": usage}))
    server.handler = lambda received: stream if received.body else None
    reply = metered("openai:novelist").complete(Request("draft", "Write.", 999))
    assert (reply.output_tokens, reply.reasoning_tokens) == (502, 500)


def test_doctor_makes_room_and_does_not_pass_an_empty_reply(cli, server):
    message = "Could not finish the message because max_tokens or model output limit was reached."
    refusal = Response({"error": {"message": message}}, 400)
    server.handler = lambda r: refusal if r.body and r.body.get("max_tokens", 999) < 200 else None
    assert "answers" in cli("doctor").out
    server.script = lambda request: ""
    assert "empty reply" in cli("doctor", expect=1).out


def test_a_write_to_claudes_cache_costs_a_quarter_more(server, metered):
    reply = metered("anthropic:novelist").complete(Request("draft", "Write.", 99))
    assert Price(1e6, 0, cached=1e5).of(reply) == pytest.approx(10 + 20 * 1.25 + 7)


@pytest.mark.parametrize(
    "content",
    [
        "<think>Hmm.</think>\n\nThe tide.",
        "Hmm.\n</think>\n\nThe tide.",
        "[THINK]Hmm.[/THINK]The tide.",
        "<|channel|>analysis<|message|>Hmm.<|channel|>final<|message|>The tide.",
        "<think>Hmm.</think> The <think>or not</think> tide.",
        "The tide.<think>Hmm.",
    ],
)
@given(size=st.integers(1, 30))
def test_tags_are_found_however_the_stream_is_cut(content, size):
    stream = TaggedStream(False)
    for start in range(0, len(content), size):
        stream.add(content[start : start + size])
    assert stream.answer == "The tide." and "Hmm." in stream.reasoning
