"""A model that sits a probe's exam only when the probe first asks it something."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from redthread_core.errors import Skip
from redthread_core.model import Capabilities, Model, Reply, Request, Watcher


@frozen
class ExaminedModel:
    _model: Model
    #: Sits the exam if need be, and gives the reason if the model may not answer.
    _barred: Callable[[], str | None]

    @property
    def name(self) -> str:
        return self._model.name

    @property
    def capabilities(self) -> Capabilities:
        return self._model.capabilities

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        if reason := self._barred():
            raise Skip(reason)
        return self._model.complete(request, watch)

    def close(self) -> None:
        """The model is not the probe's to close."""
