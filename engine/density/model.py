"""A target density as a document stores it: what the user typed, valid or not."""

from lilyhop.engine.value import Parameter, Value

DEFAULT_BURN_IN = 1000


class Variable(Value, frozen=True, omit_defaults=True):
    name: str
    low: float | None = None
    high: float | None = None


class Density(Value, frozen=True, tag_field="kind", tag="density"):
    formula: str
    is_log: bool = True
    variables: tuple[Variable, ...] = (Variable("x"), Variable("y"))
    parameters: tuple[Parameter, ...] = ()
    start: tuple[float, ...] | None = None  # None: points spread over the target
