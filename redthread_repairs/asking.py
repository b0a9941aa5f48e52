"""The repair request, and what every rung does with the reply."""

import re
import tomllib
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve

from redthread_core import Repair, Reply, Request, Skip, Span, Text

TOKENS_PER_WORD = 2


@cache
def data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("prompts.toml").read_text("utf-8"))


def sides(text: Text, span: Span, characters: int) -> dict[str, Any]:
    """The whole sentences on either side of a place, for a prompt."""
    start = text.sentence_at(max(0, span.start - characters)).start
    end = text.sentence_at(span.end + characters).end
    return {
        "before": text.raw[start : span.start].strip() or data()["beginning"],
        "after": text.raw[span.end : end].strip() or data()["ending"],
    }


def ask(
    repair: Repair,
    prompt: str,
    limit: int,
    /,
    one_line: bool = False,
    briefed: bool = False,
    **fields: Any,
) -> Reply:
    """Send one of prompts.toml's requests, for a reply of at most about `limit` words.

    If `briefed`, it follows the scene's brief and its text, where they are known and fit.
    """
    scene, finding, prompts = repair.scene, repair.finding, data()
    fault = f"{finding.message} {repair.kind.what}"
    # A model hands back what it is shown, so a copy's source is not shown a second time.
    if "contradiction" in repair.kind.tags:
        for related in finding.related:
            fault += prompts["compared_with"].format(quote=related.quote)
        if not finding.certain:
            fault += prompts["in_doubt"]
    voice = prompts["voice"].format(voice=scene.story.voice) if scene.planned else ""
    again = prompts["again"].format(number=repair.attempt + 1) if repair.attempt else ""
    text = prompts[prompt].format(fault=fault, **fields).strip() + again
    request = Request(
        "repair",
        text,
        limit * TOKENS_PER_WORD + 30,
        system=prompts["system"] + voice,
        temperature=min(1.0, 0.6 + 0.1 * repair.attempt),
        seed=zlib.crc32(f"{scene.text.hash}{text}".encode("utf-8", "replace")) >> 1,
        sampler=prompts["sampler"],
    )
    if briefed and scene.conversation:
        system, brief, *_ = scene.conversation
        further = evolve(request, system=system, history=((brief, scene.text.raw),))
        fits = further.estimated_tokens + further.max_tokens <= repair.model.capabilities.context
        request = further if fits else request
    reply = repair.model.complete(
        request, lambda so_far: not one_line or "\n" not in without_lead_in(so_far)
    )
    if reply.finish == "refusal":
        raise Skip("the model refused")
    labels = re.findall(r"(?m)^([^:{}\n]{4,40}):", prompts[prompt].replace("{unit}", "sentence"))
    if any(f"{label}:" in reply.text for label in labels):
        raise Skip("the model handed the request back")
    return reply


def without_lead_in(reply: str) -> str:
    """Drop an opening line such as "Here is the new sentence:"."""
    return re.sub(r"\A\s*(?:[^\n]{0,120}:[*_]*[ \t]*\n\s*)?", "", reply)


def whole(reply: Reply) -> str:
    """The text of a reply that must not have been cut off."""
    if reply.finish == "length":
        raise Skip("the reply was cut off at the token cap")
    return without_lead_in(reply.text).strip()
