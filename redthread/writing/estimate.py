"""What the rest of a book is likely to cost."""

from __future__ import annotations

from attrs import frozen

from redthread.config.user import read_config
from redthread.models.call_log import EXAM, PLANNING, CallLog
from redthread.models.profile import load_profile
from redthread.phrasing import duration
from redthread.store.run import Run
from redthread_core import Reply

#: Tokens for each word kept, until the run has figures of its own.
USUAL_OUTPUT, USUAL_PROMPT = 2.0, 10.0


@frozen
class Estimate:
    words: int
    prompt_tokens: int
    output_tokens: int
    #: None until the model has been timed, or priced.
    seconds: float | None
    cost: float | None
    basis: str

    def __str__(self) -> str:
        time = "a time not yet known" if self.seconds is None else f"about {duration(self.seconds)}"
        return (
            f"estimate, by {self.basis}: {self.words:,} words to write, in {time}, for about "
            f"{round(self.output_tokens, -2):,} output and {round(self.prompt_tokens, -2):,} "
            "prompt tokens" + ("" if self.cost is None else f", costing {self.cost:.2f}")
        )


def estimate(run: Run, until: int | None = None, model: str | None = None) -> Estimate:
    book, model = run.book, model or run.settings.model
    due = [spec for spec in book.plan.scenes[:until] if spec.id not in book.commits]
    words = sum(spec.words for spec in due)
    calls = [
        call for call in CallLog.of_run(run.path).calls if call.model == model and not call.error
    ]
    own = {c.scene: c.words for _, c in book.committed() if c.provenance.get("model") == model}
    writing = [call for call in calls if call.role not in (PLANNING, EXAM) and call.scene in own]
    output, prompt, basis = USUAL_OUTPUT, USUAL_PROMPT, "usual rates"
    if writing:
        output = sum(call.reply.output_tokens for call in writing) / sum(own.values())
        prompt = sum(call.reply.prompt_tokens for call in writing) / sum(own.values())
        basis = "the scenes so far"
    timed, profile = writing or calls, load_profile(model)
    speed = sum(c.reply.output_tokens for c in timed) / (sum(c.seconds for c in timed) or 1)
    if not writing and profile and profile.tokens_per_second:
        speed = profile.tokens_per_second
    spent = Reply("", "stop", round(words * prompt), round(words * output))
    price = read_config().prices.get(model)
    return Estimate(
        words,
        spent.prompt_tokens,
        spent.output_tokens,
        spent.output_tokens / speed if speed else None,
        price.of(spent) if price else None,
        basis,
    )
