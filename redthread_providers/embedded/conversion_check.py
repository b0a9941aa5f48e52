"""Check a converted model against its own tokenizer, and on text that it should find likely."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Iterator
from math import exp
from pathlib import Path
from typing import Any

from redthread_providers.wire import Server

#: A sound model gives each expected word far more than this, and a broken one far less.
LIKELY = 0.1
SECONDS = 120


def _samples() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _record(converted: Path) -> Path:
    return converted.with_suffix(".check.json")


def prepare(folder: Path, converted: Path) -> None:
    """Note how the source's tokenizer splits the samples, and the tokens that were added to it."""
    source = folder / "tokenizer.json"
    added = [token["content"] for token in json.loads(source.read_bytes())["added_tokens"]]
    texts = [*_samples()["splitting"], "\n".join(added)]
    try:
        from tokenizers import Tokenizer

        encode = Tokenizer.from_file(source).compile().encode
        record: dict[str, Any] = {
            "splits": {t: encode(t, add_special_tokens=False).ids for t in texts}
        }
    except (ImportError, ValueError) as error:
        record = {"problems": [f"it could not be checked ({error})"]}
    _record(converted).write_text(json.dumps(record), "utf-8")


def problems(converted: Path, engine: Server) -> list[str]:
    """Found when the file is first loaded, and then remembered. A file from elsewhere has none."""
    if not (path := _record(converted)).exists():
        return []
    record = json.loads(path.read_bytes())
    if "problems" not in record:
        record["problems"] = [*_wrong_splits(record["splits"], engine), *_unlikely(engine)]
        path.write_text(json.dumps(record), "utf-8")
    return list(record["problems"])


def _wrong_splits(splits: dict[str, list[int]], engine: Server) -> Iterator[str]:
    for text, expected in splits.items():
        body = {"content": text, "add_special": False, "parse_special": True}
        if engine.ask(f"{engine.name}/tokenize", body)["tokens"] != expected:
            yield f"it splits {text[:30]!r} otherwise than its own tokenizer"


def _unlikely(engine: Server) -> Iterator[str]:
    for sample in _samples()["likely"]:
        if (chance := likelihood(sample["text"], sample["next"], engine)) < LIKELY:
            word, before = sample["next"], sample["text"][-30:]
            yield f"it gives {word!r} a chance of {chance:.0%} after {before!r}"


def likelihood(text: str, word: str, engine: Server) -> float:
    body = {"prompt": text, "n_predict": 1, "n_probs": 20, "temperature": 0}
    steps = engine.ask(f"{engine.name}/completion", body, SECONDS).get("completion_probabilities")
    ranked = steps[0]["top_logprobs"] if steps else ()
    # The word may take several tokens, so any beginning of it counts.
    return sum(
        exp(t["logprob"]) for t in ranked if t["token"].strip() and word.startswith(t["token"])
    )
