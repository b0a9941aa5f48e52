"""A model that sits a probe's exam only when the probe first asks it something."""

from __future__ import annotations

from collections.abc import Callable

from redthread_core.errors import Skip
from redthread_core.model import Model, Reply, Request, Watcher, WrappedModel


class ExaminedModel(WrappedModel):
    def __init__(self, inner: Model, barred: Callable[[], str | None]) -> None:
        """`barred` sits the exam if need be, and gives the reason if the model may not answer."""
        super().__init__(inner)
        self._barred = barred

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        if reason := self._barred():
            raise Skip(reason)
        return self.inner.complete(request, watch)
