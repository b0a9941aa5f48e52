"""What the rest of a book is likely to cost."""

from __future__ import annotations

from redthread.calls.log import PLANNING
from redthread.config import read_config
from redthread.profiles.profile import load_profile
from redthread.run.folder import Run
from redthread.writing.progress import duration
from redthread_core import Reply

#: Tokens for each word kept, until the run has figures of its own.
USUAL_OUTPUT, USUAL_PROMPT = 2.0, 10.0


def estimate(run: Run, until: int | None = None, model: str | None = None) -> str:
    book, model = run.book, model or run.settings.model
    due = [spec for spec in book.plan.scenes[:until] if spec.id not in book.commits]
    words = sum(spec.words for spec in due)
    calls = [call for call in run.calls.calls if call.model == model and not call.error]
    own = {c.scene: c.words for _, c in book.committed() if c.provenance.get("model") == model}
    writing = [call for call in calls if call.role != PLANNING and call.scene in own]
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
    time = f"about {duration(spent.output_tokens / speed)}" if speed else "a time not yet known"
    price = read_config().prices.get(model)
    return (
        f"estimate, by {basis}: {words:,} words to write, in {time}, for about "
        f"{round(spent.output_tokens, -2):,} output and {round(spent.prompt_tokens, -2):,} prompt "
        "tokens" + (f", costing {price.of(spent):.2f}" if price else "")
    )
