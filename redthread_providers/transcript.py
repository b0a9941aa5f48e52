"""Gather a streamed reply, keeping reasoning and the echoed prefill out of it."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, Literal

from redthread_core import Reply, Request, TransientError, Watcher, estimate_tokens
from redthread_providers.failures import FilteredError, OutOfRoomError
from redthread_providers.reasoning import ReasoningHabits, TaggedStream


class Transcript:
    def __init__(self, request: Request, watch: Watcher | None, habits: ReasoningHabits) -> None:
        self.cap = habits.cap(request)
        self.finish: Literal["stop", "length", "refusal"] | None = None
        self.prompt_tokens = self.cached_tokens = self.cache_write_tokens = 0
        self.output_tokens = self.reasoning_tokens = 0
        self.logprobs: tuple[tuple[str, float], ...] = ()
        #: Set if the stream shows that there is reasoning which it does not show whole.
        self.hides_reasoning = False
        self._request = request
        self._watch = watch
        self._habits = habits
        self._content = TaggedStream(habits.unopened)
        self._filed_reasoning = ""
        self._has_content = False
        #: The text at the moment when the watcher had heard enough.
        self._stopped_at: str | None = None

    @property
    def text(self) -> str:
        content, echo = self._content.answer, self._request.prefill
        return "" if echo and echo.startswith(content) else content.removeprefix(echo)

    def add(self, content: object) -> None:
        if content and isinstance(content, str):
            self._has_content = True
            self._content.add(content)
            if self._request.schema and self._content.begins_as_json:
                self._content.drop_presumption()
            self._show()

    def add_reasoning(self, reasoning: object) -> None:
        """Reasoning that the server has put in a field of its own."""
        if reasoning and isinstance(reasoning, str):
            self._filed_reasoning += reasoning
            self._content.drop_presumption()
            self._show()  # so that a long train of thought can be cancelled

    def note_logprobs(self, tokens: list[dict[str, Any]] | None) -> None:
        if tokens and not self.logprobs:
            likeliest = tokens[0].get("top_logprobs") or tokens[:1]
            self.logprobs = tuple((top["token"], top["logprob"]) for top in likeliest)

    def follow(
        self,
        frames: Generator[dict[str, Any], None, None],
        take: Callable[[Transcript, dict[str, Any]], None],
    ) -> Reply:
        """Feed each frame to `take`. A stream that ends without saying so has been cut."""
        try:
            with closing(frames):
                for frame in frames:
                    take(self, frame)
                    if self._stopped_at is not None and not self._worth_hearing_out():
                        break
        except FilteredError:
            self.finish = "refusal"
        except OutOfRoomError:
            self.finish, self.hides_reasoning = "length", True
        except (AttributeError, KeyError, IndexError, TypeError) as error:
            raise TransientError(f"the server sent a malformed frame ({error!r}).") from error
        if self.finish is None and self._stopped_at is None:
            raise TransientError("the stream ended without its final frame.")
        if self.finish == "stop" and self._stopped_at is None:
            before = self.text
            self._content.drop_presumption()
            if self.text != before and self._watch:
                self._watch(self.text)
        return self._reply()

    def _show(self) -> None:
        if self._watch and self._stopped_at is None and not self._watch(text := self.text):
            self._stopped_at = text

    def _worth_hearing_out(self) -> bool:
        """Hidden reasoning is counted only in the last frame, and is most of a call's cost."""
        hidden = self._habits.hidden or self.hides_reasoning
        return hidden and estimate_tokens(self.text) < 2 * self._request.max_tokens

    def _reply(self) -> Reply:
        text = self.text if self._stopped_at is None else self._stopped_at
        thought = self._filed_reasoning + self._content.reasoning
        unanswered = self._request.schema and self.finish == "stop" and not text.strip()
        if unanswered and thought.lstrip().startswith("{"):
            text, thought = thought, ""  # some servers file the JSON under reasoning
        answered = estimate_tokens(self.text or text) if self.text or text else 0
        shown = estimate_tokens(thought) if thought.strip() else 0
        hidden = self._hides_reasoning(answered, shown)
        # With no count from the server, hidden reasoning may have taken all the room there was.
        output = self.output_tokens or (self.cap if hidden else answered + shown)
        reasoning = self.reasoning_tokens
        if not reasoning and (shown or hidden):
            reasoning = max(1, output - answered, min(shown, output))
        self._habits.hidden |= hidden
        self._habits.unopened |= self._content.saw_unopened
        return Reply(
            text.encode("utf-8", "replace").decode(),
            self.finish if self.finish and self._stopped_at is None else "aborted",
            self.prompt_tokens or self._request.estimated_tokens,
            output,
            self.cached_tokens,
            () if reasoning else self.logprobs,
            estimated=not self.prompt_tokens or bool(output and not self.output_tokens),
            reasoning_tokens=reasoning,
            cache_write_tokens=self.cache_write_tokens,
        )

    def _hides_reasoning(self, answered: int, shown: int) -> bool:
        if self.hides_reasoning or self.reasoning_tokens > 2 * shown:
            return True
        if self._habits.hidden and not self.output_tokens:
            return self.finish != "refusal"
        if self.finish != "length":
            return False
        # Some servers give no sign of it, but that the cap is reached with little to show.
        silent = not (self._has_content or shown or self.logprobs)
        # A figure or a mark may take a token to itself, as when a model loops on a list of numbers.
        marks = sum(not (sign.isalpha() or sign.isspace()) for sign in self.text)
        return silent or self.output_tokens > 2 * (answered + shown + marks) + 16
