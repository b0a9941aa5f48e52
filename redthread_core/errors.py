"""Failures that a person can act on. Each message names the cause and, where known, the remedy."""


class RedthreadError(Exception):
    """The base of every failure that is reported without a traceback."""


class InputError(RedthreadError):
    """A file, setting or argument is wrong."""


class PluginError(RedthreadError):
    """A plugin cannot be loaded, or broke its contract."""


class StorageError(RedthreadError):
    """A run's records cannot be read or written."""


class GateError(RedthreadError):
    """A scene or a plan has not passed what it must before writing can go on."""


class ProviderError(RedthreadError):
    """A model call failed in a way that trying again will not mend."""


class TransientError(ProviderError):
    """A model call failed, and may succeed later."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class UnreachableError(TransientError):
    """Nothing answers at the server's address, or the server is still loading."""


class ContextError(ProviderError):
    """The prompt does not fit the model's context."""


class Skip(Exception):  # noqa: N818 - a verdict, not an error
    """Raised by a check or reader with nothing to examine. The message is the reason."""


class UnreadableReply(Skip):
    """A model's answer was still unusable after retries."""
