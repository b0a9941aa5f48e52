"""Safetensors to GGUF, with numpy alone, for the architectures that have Llama's tensors."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from redthread_core import InputError

#: Models above this many bytes of weights get four bits; smaller ones suffer too much from it.
FOUR_BITS_FROM = 2 * 10**9
ARCHITECTURES = ("llama", "granite", "smollm3")
_USE_GGUF = "Use a GGUF build of this model instead."


def convert(folder: Path, target: Path) -> None:
    config = _read_json(folder / "config.json")
    if (architecture := config.get("model_type")) not in ARCHITECTURES:
        known = ", ".join(ARCHITECTURES)
        raise InputError(
            f"only the architectures {known} convert, not {architecture!r}. {_USE_GGUF}"
        )
    if config.get("rope_scaling"):
        raise InputError(f"weights with scaled rotary embeddings do not convert. {_USE_GGUF}")
    files = sorted(folder.glob("*.safetensors"))
    large = sum(path.stat().st_size for path in files) > FOUR_BITS_FROM
    writer = gguf.GGUFWriter(target, architecture, use_temp_file=True)
    _describe(writer, config)
    _add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = config["num_attention_heads"]
    for name, weights in (tensor for path in files for tensor in _tensors(path)):
        if (target_name := names.get_name(name, try_suffixes=(".weight", ".bias"))) is None:
            raise InputError(f"the weights hold an unknown tensor, {name}. {_USE_GGUF}")
        if ".q_proj." in name:
            weights = _interleave_rotary(weights, heads)
        elif ".k_proj." in name:
            weights = _interleave_rotary(weights, config.get("num_key_value_heads", heads))
        kind = gguf.GGMLQuantizationType.F32
        if weights.ndim == 2 and weights.shape[1] % 32 == 0:
            four_bits = large and ".layers." in name
            kind = gguf.GGMLQuantizationType["Q4_0" if four_bits else "Q8_0"]
        writer.add_tensor(target_name, gguf.quants.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}, which conversion needs: {error}") from error


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads", heads))
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(config.get("rope_parameters", config).get("rope_theta", 10000.0))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = _read_json(folder / "tokenizer.json")
    settings = _read_json(folder / "tokenizer_config.json")
    splitting = json.dumps(tokenizer.get("pre_tokenizer"))
    if tokenizer["model"].get("type", "BPE") != "BPE" or "ByteLevel" not in splitting:
        raise InputError(f"only byte-level BPE tokenizers convert. {_USE_GGUF}")
    added = {token["id"]: token for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | {token["content"]: n for n, token in added.items()}
    by_id = {number: token for token, number in ids.items()}
    numbers = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_pre_tokenizer(config["model_type"], splitting))
    writer.add_token_list([by_id.get(number, f"[PAD{number}]") for number in numbers])
    writer.add_token_types([_token_type(added.get(number)) for number in numbers])
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    for role, add in (("bos", writer.add_bos_token_id), ("eos", writer.add_eos_token_id)):
        if token := settings.get(f"{role}_token"):
            add(ids[token["content"] if isinstance(token, dict) else token])
    writer.add_add_bos_token(bool(settings.get("add_bos_token")))
    separate = folder / "chat_template.jinja"
    template = separate.read_text("utf-8") if separate.exists() else settings.get("chat_template")
    if not template:
        raise InputError("this model has no chat template; use its instruction-tuned variant.")
    writer.add_chat_template(template)


def _pre_tokenizer(architecture: str, splitting: str) -> str:
    """llama.cpp's name for the way that the text is split into words."""
    if architecture == "granite":
        return "refact"
    return "smollm" if "Digits" in splitting else "llama-bpe" if "Split" in splitting else "gpt-2"


def _token_type(added: dict[str, Any] | None) -> gguf.TokenType:
    if added is None:
        return gguf.TokenType.NORMAL
    # As a normal token, <think> would be split in a prompt, and thinking could not be switched off.
    return gguf.TokenType.CONTROL if added.get("special") else gguf.TokenType.USER_DEFINED


def _tensors(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Read the file directly, since the safetensors library needs torch for bfloat16."""
    raw = np.memmap(path, np.uint8, "r")
    try:
        data_start = 8 + int.from_bytes(raw[:8].tobytes(), "little")
        header = json.loads(raw[8:data_start].tobytes())
        for name, tensor in header.items():
            if name == "__metadata__" or name.endswith("inv_freq"):
                continue
            start, end = (data_start + offset for offset in tensor["data_offsets"])
            if tensor["dtype"] == "BF16":  # the top half of a float32
                values = (raw[start:end].view("<u2").astype(np.uint32) << 16).view(np.float32)
            else:
                stored = {"F16": "<f2", "F32": "<f4"}[tensor["dtype"]]
                values = raw[start:end].view(stored).astype(np.float32)
            yield name, np.asarray(values).reshape(tensor["shape"])
    except (ValueError, KeyError) as error:
        raise InputError(f"{path} is damaged, or already quantised ({error}).") from error


def _interleave_rotary(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Transformers keeps each head's rotary pairs in two halves; llama.cpp wants them adjacent."""
    halves = weights.reshape(heads, 2, -1, *weights.shape[1:])
    return halves.swapaxes(1, 2).reshape(weights.shape)
