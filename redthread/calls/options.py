"""What the command line said about models."""

from attrs import field, frozen

from redthread_core import InputError


@frozen
class Caps:
    """Tokens and money count over the run's whole life; minutes, over this command."""

    tokens: int | None = None
    minutes: float | None = None
    cost: float | None = None


@frozen
class ModelOptions:
    model: str | None = None
    critic: str | None = None
    accept_plugins: bool = False
    caps: Caps = field(factory=Caps)
    #: The address of the writer's server, in place of its provider's default.
    endpoints: tuple[str, ...] = ()

    @property
    def endpoint(self) -> str:
        if len(self.endpoints) > 1:
            raise InputError("only `replicate` takes more than one --endpoint.")
        return "".join(self.endpoints)
