import hashlib
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest
from attrs import evolve

# It reads HF_ENDPOINT once, so it must not first be imported while a test has changed that.
from huggingface_hub import constants as hub_constants

from redthread.models.choosing import connect
from redthread.monitor import Monitor
from redthread.store.run import Run
from redthread_core import Connection, InputError, ProviderError, Request
from redthread_providers import embedded
from redthread_providers.embedded import convert, hardware, store
from tests.support import scene_file
from trials.loopback import Loopback, Response

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
LAST_STARTER = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
WEIGHTS = b"GGUF" + bytes(2_000_000)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A hub that has the fallback starter, as GGUF, and refuses everything else."""

    def handler(received):
        if LAST_STARTER not in received.path:
            return Response({"error": "forbidden"}, 403)
        if received.path.startswith("/api/models/"):
            files = [{"rfilename": f"model-{quant}.gguf"} for quant in ("Q8_0", "Q4_K_M")]
            return Response({"id": LAST_STARTER, "siblings": files})
        headers = {
            "x-repo-commit": "a" * 40,
            "etag": hashlib.sha256(WEIGHTS).hexdigest(),
            "content-length": str(len(WEIGHTS)),
        }
        return Response([WEIGHTS], headers=headers)

    loopback = Loopback(handler)
    monkeypatch.setenv("HF_ENDPOINT", loopback.url)
    monkeypatch.setattr(hub_constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(embedded, "EmbeddedModel", lambda name, path, *_: (name, path))
    yield loopback
    loopback.close()


def test_a_gguf_is_downloaded_once_with_its_size_shown(hub):
    said = []
    path = store.obtain(LAST_STARTER, said.append)
    assert (path.name, path.read_bytes()) == ("model-Q4_K_M.gguf", WEIGHTS)
    assert said[-1] == "downloading model-Q4_K_M.gguf (2 MB): 100%"
    hub.received.clear()
    assert store.obtain(LAST_STARTER, said.append) == path
    assert hub.received == []


def test_a_refused_starter_is_announced_and_replaced(hub):
    said = []
    name, _ = embedded.connect(Connection("", notify=said.append))
    assert name == f"embedded:{LAST_STARTER}"
    assert embedded.starters()[0] in said[0] and "403" in said[0]


def test_a_named_model_is_never_swapped(hub):
    with pytest.raises(ProviderError, match="Qwen3-4B-GGUF"):
        embedded.connect(Connection("Qwen/Qwen3-4B-GGUF"))


def test_files_that_are_not_models_are_refused(tmp_path):
    (tmp_path / "notes.gguf").write_text("shopping list")
    with pytest.raises(InputError, match="not a GGUF"):
        store.obtain(str(tmp_path / "notes.gguf"), print)
    (tmp_path / "notes.gguf").rename(tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(InputError, match="only the architectures"):
        store.obtain(str(tmp_path), print)


@pytest.mark.parametrize(
    ("gigabytes", "card", "first"),
    [
        (3.5, False, "granite"),
        (5.6, False, "4B"),
        (45, False, "4B"),
        (8, True, "8B"),
        (16, True, "14B"),
    ],
)
def test_the_starter_suits_the_machine(monkeypatch, gigabytes, card, first):
    monkeypatch.setattr(hardware, "memory", lambda: gigabytes * 2**30)
    monkeypatch.setattr(hardware, "has_card", lambda: card)
    assert first in embedded.starters()[0]


@pytest.mark.parametrize(
    ("asked", "chosen"),
    [("F16", "m-f16"), ("bf16", "m-BF16"), ("Q4_0", "m.Q4_0"), ("Q5", "m-Q5_K_M")],
)
def test_a_quantisation_is_matched_whole(asked, chosen):
    files = [f"{name}.gguf" for name in ("m-BF16", "m-f16", "m-Q4_0_8_8", "m.Q4_0", "m-Q5_K_M")]
    assert store._choose_gguf(files, asked, "here") == [f"{chosen}.gguf"]


def test_a_xet_download_has_one_series_of_progress():
    from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

    said, size = [], 10**7
    options = {"reconstruction_desc": "", "total": size, "log_level": 20}
    with XetDownloadProgressReporter(tqdm_class=store._meter("m", said.append), **options) as bars:
        for done in range(0, size + 1, size // 5):
            counts = {
                "total_bytes_completed": done,
                "total_transfer_bytes_completed": min(size, 2 * done),
            }
            rates = {"total_bytes_completion_rate": 1, "total_transfer_bytes_completion_rate": 1}
            bars.update_progress(SimpleNamespace(total_bytes=size, **counts, **rates))
    assert [line.rpartition(" ")[2] for line in said] == ["20%", "40%", "60%", "80%", "100%"]


def test_an_engine_without_a_gpu_build_is_set_against_main_memory(cli, hub, monkeypatch):
    monkeypatch.setattr(hardware, "has_card", lambda: False)
    store.obtain(LAST_STARTER, print)
    assert "fits, cache size guessed, runs on the processor" in cli("models", "--vram", 0.1).out


@pytest.fixture
def smallest():
    try:
        store.obtain(SMALLEST, print)
    except store.HubError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"NO REAL MODEL WAS TESTED: {error}")
    return f"embedded:{SMALLEST}"


@pytest.mark.real_model
def test_a_real_model_writes_a_book(cli, smallest, tmp_path):
    premise = "A ferryman finds a stranger's coat in his boat."
    cli(
        "book", premise, "--out", tmp_path / "run", "--words", 900, "--seed", 1, "--model", smallest
    )
    book = Run(tmp_path / "run").book
    assert book.gap() is None
    assert book.thread_states() == {"main": book.plan.story.threads[0].states[-1]}
    assert 765 <= cli("check", tmp_path / "run" / "manuscript.md", "--json").json["words"] <= 1035


@pytest.mark.real_model
def test_an_author_steers_a_real_model_from_outline_to_export(cli, smallest, tmp_path):
    run, outline = tmp_path / "run", tmp_path / "outline.md"
    outline.write_text(
        "# The Coat\n1. Ana finds a coat in her boat.\n2. Ana asks Tom about the coat.\n"
        "3. Tom tells Ana a lie.\n4. Ana gives the coat to Tom.\n"
    )
    given = ("--outline", outline, "--cast", "Ana (she): a pilot\nTom (he): her brother")
    cli(
        "plan",
        "A ferry pilot finds a coat.",
        "--out",
        run,
        "--words",
        800,
        "--seed",
        1,
        *given,
        "--model",
        smallest,
    )
    cli("write", run, "--until", 3)

    for ending in ("Ana had a scar on her left wrist.", "Ana had a scar on her right wrist."):
        path = scene_file(run, 1)
        kept = path.read_text("utf-8").partition("\nAna had a scar on her")[0]
        path.write_text(f"{kept}\n{ending}\n", "utf-8")
        assert "sync" in cli("write", run, expect=2).err
        cli("sync", run)
    assert [f.object for f in Run(run).book.ledger().history("Ana", "scar") if f.scene == 1] == [
        "right wrist"
    ]

    cli("scene", "extend", run, "--words", 200)
    assert "Scene 5" in cli("note", run, "keep Ana alive").out
    second = scene_file(run, 2).read_text("utf-8")
    cli("rewrite", run, "--scene", 2, "--note", "It rains.")
    assert scene_file(run, 2).read_text("utf-8") != second
    cli("undo", run)
    assert scene_file(run, 2).read_text("utf-8") == second

    cli("write", run)
    cli("verify", run)
    cli("manuscript", run, "--out", tmp_path / "book.md")
    book = (tmp_path / "book.md").read_text("utf-8")
    assert "her right wrist" in book and "is not written yet" not in book


@pytest.mark.real_model
def test_the_engine_wants_its_key_and_dies_with_its_parent(smallest):
    program = (
        "import time; from redthread_core import Connection; "
        "from redthread_providers.embedded import connect; "
        f"model = connect(Connection({SMALLEST!r})); "
        "print(model.server.url, flush=True); time.sleep(120)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, text=True
    ) as parent:
        try:
            url = parent.stdout.readline().strip() + "/chat/completions"
            assert httpx.post(url, json={}, trust_env=False).status_code == 401
        finally:
            parent.send_signal(signal.SIGKILL)
    with pytest.raises(httpx.TransportError):
        for _ in range(200):
            httpx.post(url, json={}, trust_env=False)
            time.sleep(0.05)


@pytest.mark.real_model
@pytest.mark.parametrize(
    ("step", "wrong", "problem"),
    [
        ("_interleave_rotary", convert._interleave_rotary, None),
        ("_interleave_rotary", lambda weights, heads: weights, "a chance of"),
        ("_pre_tokenizer", lambda *_: "llama-bpe", "otherwise than its own tokenizer"),
    ],
)
def test_a_wrong_conversion_is_noticed(smallest, monkeypatch, tmp_path, step, wrong, problem):
    from huggingface_hub import hf_hub_download

    folder, said = Path(hf_hub_download(SMALLEST, "config.json")).parent, []
    monkeypatch.setenv("REDTHREAD_CACHE", str(tmp_path))
    monkeypatch.setattr(convert, step, wrong)
    with closing(embedded.connect(Connection(str(folder), notify=said.append))) as model:
        assert "OMP_WAIT_POLICY" in psutil.Process(model.process.pid).environ()
    warnings = "".join(line for line in said if "wrongly converted" in line)
    assert problem in warnings if problem else not warnings


@pytest.mark.real_model
def test_a_reply_that_is_continued_is_served_from_the_cache(registry, smallest):
    with closing(connect(smallest, registry, Monitor())) as model:
        asked = Request("draft", "Tell a tale of a ferry.", 40)
        first = model.complete(asked)
        more = model.complete(evolve(asked, prefill=first.text, max_tokens=10))
    assert more.text.strip() and not more.text.startswith(first.text[:20])
    assert more.cached_tokens > first.prompt_tokens + 20 and more.output_tokens == 10
