"""The caller's choice of models, and its caps on their use."""

from attrs import frozen


@frozen
class ModelOptions:
    #: The writer, as SCHEME:NAME. None leaves it to the run, the environment or what is installed.
    model: str | None = None
    #: The reader; the writer if None.
    critic: str | None = None
    #: The address of the writer's server, in place of its provider's default.
    endpoint: str = ""
    #: Go on although a plugin that the run has pinned has changed.
    accept_plugins: bool = False
    #: Tokens and money count over the run's whole life; minutes, over this operation.
    max_tokens: int | None = None
    max_cost: float | None = None
    max_minutes: float | None = None
    #: Whether `check` and `report` ask for the model's opinions of each scene, beside its slips.
    opinions: bool = True


def options_of(model: str | ModelOptions | None) -> ModelOptions:
    return model if isinstance(model, ModelOptions) else ModelOptions(model)
