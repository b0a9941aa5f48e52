"""Caps on tokens, time and money. No call starts that could overrun one."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from redthread.config.user import Price, config_path
from redthread.models.call_log import Call, CallLog
from redthread.models.options import ModelOptions
from redthread_core import InputError, ProviderError, Reply


class BudgetError(ProviderError):
    """The next call could overrun a cap, so it was not made."""


def cost_of(call: Call, prices: Mapping[str, Price]) -> float:
    price = prices.get(call.model)
    return price.of(call.reply) if price else 0.0


class Budget:
    def __init__(self, caps: ModelOptions, prices: Mapping[str, Price], log: CallLog) -> None:
        self._caps = caps
        self._prices = prices
        self._log = log
        self._began = time.monotonic()
        self._counted = self._tokens = self._output_tokens = 0
        self._cost = self._seconds = 0.0
        self._claims: list[tuple[int, float]] = []
        self._lock = threading.Lock()

    def require_price(self, model: str) -> None:
        free = model.startswith(("embedded:", "ollama:"))
        if self._caps.max_cost is not None and model not in self._prices and not free:
            raise InputError(
                f'a cap on cost needs a price: add [prices."{model}"] to {config_path()}.'
            )

    @contextmanager
    def permit(self, model: str, prompt_tokens: int, output_tokens: int) -> Iterator[None]:
        """Raise unless the call would fit at its very worst, beside those that are under way."""
        price, written = self._prices.get(model), prompt_tokens * model.startswith("anthropic:")
        worst = Reply("", "stop", prompt_tokens, output_tokens, cache_write_tokens=written)
        claim = (prompt_tokens + output_tokens, price.of(worst) if price else 0.0)
        with self._lock:
            self._require_room([*self._claims, claim], output_tokens)
            self._claims.append(claim)
        try:
            yield
        finally:
            with self._lock:
                self._claims.remove(claim)

    def _require_room(self, claims: list[tuple[int, float]], output_tokens: int) -> None:
        self._catch_up()
        caps = self._caps
        tokens = self._tokens + sum(tokens for tokens, _ in claims)
        cost = self._cost + sum(cost for _, cost in claims)
        pace = self._seconds / self._output_tokens if self._output_tokens else 0.0
        minutes = (time.monotonic() - self._began + pace * output_tokens) / 60
        for name, reached, cap in (
            ("tokens", tokens, caps.max_tokens),
            ("cost", cost, caps.max_cost),
            ("minutes", minutes, caps.max_minutes),
        ):
            if cap is not None and reached > cap:
                raise BudgetError(
                    f"the next call could bring {name} to {reached:,.6g}, over the cap of "
                    f"{cap:,g}. "
                    f"Nothing is lost; raise --max-{name} and run the command again."
                )

    def _catch_up(self) -> None:
        for call in self._log.calls[self._counted :]:
            self._counted += 1
            self._tokens += call.reply.prompt_tokens + call.reply.output_tokens
            self._cost += cost_of(call, self._prices)
            if not call.error:
                self._output_tokens += call.reply.output_tokens
                self._seconds += call.seconds
