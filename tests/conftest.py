import json
import os
import shutil
import socket
import textwrap
import uuid

import attrs
import pytest
from hypothesis import settings

from redthread.cli import invoke
from redthread.config.installed import discover
from redthread.models import marking
from redthread.store.run import Run
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from tests.plans import PREMISE
from tests.support import PREAMBLE
from trials.loopback import Loopback

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def deaf_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, request, deaf_port):
    """No test may reach the developer's own servers, keys or settings."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "OLLAMA_", "REDTHREAD_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{deaf_port}")
    monkeypatch.setenv("REDTHREAD_CONFIG", str(tmp_path / "config.toml"))
    if not {"real_model", "integration"} & set(request.keywords):
        monkeypatch.setenv("REDTHREAD_CACHE", str(tmp_path / "cache"))


@pytest.fixture(autouse=True)
def usual_seed(monkeypatch):
    """A run that is given no seed draws one, and a test must go the same way every time."""
    monkeypatch.setattr("redthread.planning.starting.secrets.randbelow", lambda _: 1)


@pytest.fixture(scope="session")
def builtin():
    return discover(lambda name: name == "redthread-fiction")[0]


@pytest.fixture(scope="session")
def registry(builtin):
    return Registry([builtin])


@pytest.fixture
def runner(registry):
    return Runner(registry)


@pytest.fixture
def server(monkeypatch):
    loopback = Loopback()
    monkeypatch.setenv("OPENAI_BASE_URL", f"{loopback.url}/v1")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", loopback.url)
    monkeypatch.setenv("OLLAMA_HOST", loopback.url)
    monkeypatch.setenv("REDTHREAD_MODEL", "openai:novelist")
    yield loopback
    loopback.close()


@attrs.frozen
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    def run(*arguments, expect=0):
        code = invoke([str(argument) for argument in arguments])
        outcome = Outcome(code, *capsys.readouterr())
        assert "has a bug" not in outcome.err, outcome.err
        assert expect is None or code == expect, outcome.out + outcome.err
        return outcome

    return run


@pytest.fixture
def example(cli, tmp_path):
    cli("example", tmp_path / "run")
    return tmp_path / "run"


@pytest.fixture
def written(cli, example, server):
    """The reference plan with three scenes committed."""
    cli("write", example, "--until", 3)
    return example


@pytest.fixture
def install(tmp_path, monkeypatch):
    def put(source, preamble=PREAMBLE):
        site, module = tmp_path / "site", f"plugin_{uuid.uuid4().hex}"
        shutil.rmtree(site, ignore_errors=True)
        info = site / "stranger-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: stranger\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[redthread]\nstranger = {module}\n")
        (site / f"{module}.py").write_text(preamble + textwrap.dedent(source))
        monkeypatch.syspath_prepend(site)
        return site / f"{module}.py"

    return put


@pytest.fixture
def examined(monkeypatch):
    """Any model passes the exam for records, unasked."""
    sit = marking.sit
    monkeypatch.setattr(
        marking,
        "sit",
        lambda probe, mark: marking.Score(True) if probe.id == "extraction" else sit(probe, mark),
    )


@pytest.fixture
def planned(cli, server, tmp_path):
    def plan(*options, premise=PREMISE, words=6000, name="run"):
        cli("plan", premise, "--out", tmp_path / name, "--words", words, "--seed", 1, *options)
        return Run(tmp_path / name).book.plan

    return plan
