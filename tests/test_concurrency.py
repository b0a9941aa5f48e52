import threading

import pytest

from redthread.checking.probes import runner_with_critic
from redthread.models.budget import Budget, BudgetError
from redthread.models.call_log import CallLog
from redthread.models.exams import Exams
from redthread.models.metered import MeteredModel
from redthread.models.options import ModelOptions
from redthread.models.parallel import run_parallel
from redthread.monitor import Monitor
from redthread.store.run import Run
from redthread_core import Need, ProviderError, Request, Scene, Text, check
from redthread_core.registry import Registry
from tests.support import stranger, word_check
from trials import scripted
from trials.loopback import Response
from trials.scripted import ScriptedModel


def metered(script, budget=None, log=None):
    return MeteredModel(ScriptedModel(script, slots=4), log or CallLog(), Monitor(), budget)


def test_drafts_are_sent_together_where_the_server_has_slots(cli, example, server):
    all_there = threading.Barrier(3, timeout=30)

    def script(request):
        if request.system.startswith("You are a novelist") and not (
            request.prefill or request.history
        ):
            all_there.wait()
        return scripted.answer(request)

    listing = Response({"data": [{"id": "novelist", "owned_by": "vllm"}]})
    server.script, server.handler = script, lambda r: listing if r.path == "/v1/models" else None
    cli("write", example, "--until", 1, "--drafts", 3)
    assert Run(example).book.commit_at(1).provenance["escalation"] == "first draft"


def test_a_scenes_probes_are_sent_together(builtin, monkeypatch):
    both_there = threading.Barrier(2, timeout=30)

    def probe(name):
        def asks(scene):
            scene.model.complete(Request("probe", name, 1))
            yield from ()

        asks.__name__ = name
        return check(*word_check(name).kinds, needs=[Need.MODEL])(asks)

    def script(request):
        return (
            str(both_there.wait()) if request.prompt in ("one", "two") else scripted.answer(request)
        )

    registry = Registry([builtin, stranger(checks=[probe("one"), probe("two")])])
    monkeypatch.setattr(Exams, "barred", lambda self, p: None if p.id in ("one", "two") else "no")
    monkeypatch.setattr(Exams, "examined", lambda self, probe: True)
    verdict = runner_with_critic(registry, metered(script), Monitor()).judge(
        Scene(Text("Rain.")), deep=True
    )
    assert [s.status for s in verdict.checks if s.id in ("one", "two")] == ["ran", "ran"]


def test_calls_under_way_count_against_a_cap():
    budget = Budget(ModelOptions(max_tokens=150), {}, CallLog())
    with budget.permit("m", 50, 50), pytest.raises(BudgetError), budget.permit("m", 50, 50):
        pass
    with budget.permit("m", 50, 50):
        pass


@pytest.mark.parametrize("prompts", [("fails", "goes on"), ("goes on", "fails")])
def test_when_one_call_fails_those_beside_it_are_broken_off_and_not_kept(prompts):
    started, log = threading.Event(), CallLog()

    def script(request):
        if request.prompt == "fails":
            started.wait(30)
            raise ProviderError("no credit")
        started.set()
        model.stopping.wait(30)
        return "Half a reply"

    model = metered(script, log=log)
    with pytest.raises(ProviderError, match="no credit"):
        run_parallel(
            model,
            [lambda p=p: model.complete(Request("draft", p, 9)) for p in prompts],
        )
    assert [bool(call.error) for call in log.calls] == [True, True]
