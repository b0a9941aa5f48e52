"""What the command line said about models."""

from attrs import field, frozen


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
