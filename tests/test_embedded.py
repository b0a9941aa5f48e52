import hashlib
import os
import signal
import subprocess
import sys
import time

import httpx
import pytest

from redthread.store.run import Run
from redthread_core import Connection, InputError, ProviderError
from redthread_providers import embedded
from redthread_providers.embedded import store
from tests.support import scene_file
from trials.loopback import Loopback, Response

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
WEIGHTS = b"GGUF" + bytes(2_000_000)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A hub that has the fallback starter, as GGUF, and refuses everything else."""

    def handler(received):
        if embedded.FALLBACK_STARTER not in received.path:
            return Response({"error": "forbidden"}, 403)
        if received.path.startswith("/api/models/"):
            files = [{"rfilename": f"model-{quant}.gguf"} for quant in ("Q8_0", "Q4_K_M")]
            return Response({"id": embedded.FALLBACK_STARTER, "siblings": files})
        headers = {
            "x-repo-commit": "a" * 40,
            "etag": hashlib.sha256(WEIGHTS).hexdigest(),
            "content-length": str(len(WEIGHTS)),
        }
        return Response([WEIGHTS], headers=headers)

    loopback = Loopback(handler)
    monkeypatch.setenv("HF_ENDPOINT", loopback.url)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(embedded, "EmbeddedModel", lambda name, path, *_: (name, path))
    yield loopback
    loopback.close()


def test_a_gguf_is_downloaded_once_with_its_size_shown(hub):
    said = []
    path = store.obtain(embedded.FALLBACK_STARTER, said.append)
    assert (path.name, path.read_bytes()) == ("model-Q4_K_M.gguf", WEIGHTS)
    assert said[-1] == "downloading model-Q4_K_M.gguf (2 MB): 100%"
    hub.received.clear()
    assert store.obtain(embedded.FALLBACK_STARTER, said.append) == path
    assert hub.received == []


def test_a_refused_starter_is_announced_and_replaced(hub):
    said = []
    name, _ = embedded.connect(Connection("", notify=said.append))
    assert name == f"embedded:{embedded.FALLBACK_STARTER}"
    assert embedded.STARTER in said[0] and "403" in said[0]


def test_a_named_model_is_never_swapped(hub):
    with pytest.raises(ProviderError, match="Qwen3-4B-GGUF"):
        embedded.connect(Connection(embedded.STARTER))


def test_files_that_are_not_models_are_refused(tmp_path):
    (tmp_path / "notes.gguf").write_text("shopping list")
    with pytest.raises(InputError, match="not a GGUF"):
        store.obtain(str(tmp_path / "notes.gguf"), print)
    (tmp_path / "notes.gguf").rename(tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(InputError, match="only Llama-architecture"):
        store.obtain(str(tmp_path), print)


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
    assert book.thread_states() == {"main": "resolved"}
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
