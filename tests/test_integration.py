"""Whole books through real servers. `make integration` installs them and runs this."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from redthread.store.run import Run
from redthread_providers.embedded import store

pytestmark = pytest.mark.integration
SERVERS = Path(os.environ.get("SERVERS", ".servers")).resolve()
OLLAMA, LLAMA_SERVER = SERVERS / "ollama/bin/ollama", SERVERS / "llama.cpp/bin/llama-server"
CHATML = """{{- range $i, $m := .Messages }}{{- $last := eq (len (slice $.Messages $i)) 1 -}}
<|im_start|>{{ .Role }}
{{ .Content }}{{ if not (and $last (eq .Role "assistant")) }}<|im_end|>
{{ end }}{{ if and $last (ne .Role "assistant") }}<|im_start|>assistant
{{ end }}{{ end }}"""


@pytest.fixture
def weights():
    return store.obtain("HuggingFaceTB/SmolLM2-135M-Instruct", print)


@pytest.fixture
def port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, health, log):
    with log.open("wb") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            for _ in range(300):
                with suppress(httpx.HTTPError):
                    if httpx.get(health, trust_env=False).is_success:
                        break
                time.sleep(0.2)
            yield
        finally:
            process.terminate()


def assert_writes_a_book(cli, folder, model):
    cli(
        "book",
        "A ferryman finds a coat.",
        "--out",
        folder,
        "--words",
        400,
        "--seed",
        1,
        "--model",
        model,
    )
    cli("verify", folder)
    assert Run(folder).book.gap() is None


def test_ollama(cli, tmp_path, monkeypatch, weights, port):
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{port}")
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("OLLAMA_NO_CLOUD", "1")
    (tmp_path / "Modelfile").write_text(f'FROM {weights}\nTEMPLATE """{CHATML}"""\n')
    with serving([OLLAMA, "serve"], f"http://127.0.0.1:{port}", tmp_path / "log"):
        subprocess.run([OLLAMA, "create", "smol", "-f", tmp_path / "Modelfile"], check=True)
        assert "Nearest: smol" in cli("doctor", "--local", "smoll", expect=1).out
        assert_writes_a_book(cli, tmp_path / "run", "ollama:smol")


def test_llama_server(cli, tmp_path, monkeypatch, weights, port):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    command = [
        LLAMA_SERVER,
        "-m",
        weights,
        "--port",
        str(port),
        "-c",
        "8192",
        "-np",
        "1",
    ]
    with serving(command, f"http://127.0.0.1:{port}/health", tmp_path / "log"):
        assert_writes_a_book(cli, tmp_path / "run", "openai:smol")
