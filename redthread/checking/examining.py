"""Show models' exam results, and have a model sit its exams."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing

from attrs import frozen

from redthread.checking.probes import exams_of, probes
from redthread.config.user import read_config
from redthread.events import ModelChosen
from redthread.models.budget import Budget
from redthread.models.call_log import CallLog
from redthread.models.choosing import choose_writer, connect
from redthread.models.exams import ExamResult, NotTheModelsFaultError, paper_of, results_on_record
from redthread.models.metered import MeteredModel
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.phrasing import did_you_mean
from redthread.store.plugin_sets import load_registry
from redthread_core import Check, InputError, Reader
from redthread_core.registry import Registry


@frozen
class ExamReport:
    results: tuple[ExamResult, ...]
    #: The exams that could not be sat, as (probe, reason). Their earlier results stand.
    not_sat: tuple[tuple[str, str], ...] = ()


def recorded_results(names: Sequence[str], options: ModelOptions) -> ExamReport:
    """The newest for each model and probe. Those of a probe that has since changed do not count."""
    papers = {probe.id: paper_of(probe) for probe in _chosen(names, load_registry())}
    newest = {
        (result.model, result.probe): result
        for result in sorted(results_on_record(), key=lambda result: result.at)
        if papers.get(result.probe) == result.paper
        and (options.critic or options.model) in (None, result.model)
    }
    return ExamReport(tuple(newest[key] for key in sorted(newest)))


def sit_exams(names: Sequence[str], options: ModelOptions, monitor: Monitor) -> ExamReport:
    """Every control is asked afresh, and the results replace those on record."""
    registry, calls = load_registry(), CallLog()
    chosen = _chosen(names, registry)
    choice = choose_writer(options.critic or options.model, registry)
    budget = Budget(options, read_config().prices, calls)
    budget.require_price(choice.name)
    inner = connect(choice.name, registry, monitor, url=options.endpoint)
    results, not_sat = [], []
    with closing(MeteredModel(inner, calls, monitor, budget)) as model:
        monitor.emit(ModelChosen("model", model.name, choice.reason))
        exams = exams_of(model, registry, monitor)
        for probe in chosen:
            try:
                results.append(exams.sit(probe))
            except NotTheModelsFaultError as error:
                not_sat.append((probe.id, str(error)))
    return ExamReport(tuple(results), tuple(not_sat))


def _chosen(names: Sequence[str], registry: Registry) -> list[Check | Reader]:
    known = {probe.id: probe for probe in probes(registry)}
    for name in names:
        if name not in known:
            raise InputError(f"no probe {name!r} has an exam; {did_you_mean(name, known)}")
    return [known[name] for name in dict.fromkeys(names or known)]
