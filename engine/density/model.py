"""A target density as a document stores it: what the user typed, valid or not."""

from lilyhop.engine.value import Parameter, Value

DEFAULT_BURN_IN = 1000


class Variable(Value, frozen=True, omit_defaults=True):
    name: str
    low: float | None = None
    high: float | None = None


class DataColumn(Value, frozen=True, cache_hash=True):
    name: str
    values: tuple[float, ...]


class Hill(Value, frozen=True):
    """One normal component of a mixture that is placed with the mouse."""

    x: float
    y: float
    length: float = 1.0  # the standard deviation along its own first axis
    width: float = 1.0  # and across it
    angle: float = 0.0  # of that axis, in radians from the x axis
    weight: float = 1.0


class Density(Value, frozen=True, tag_field="kind", tag="density"):
    formula: str  # the prior, when there is a likelihood
    is_log: bool = True
    variables: tuple[Variable, ...] = (Variable("x"), Variable("y"))
    parameters: tuple[Parameter, ...] = ()
    start: tuple[float, ...] | None = None  # None: points spread over the target
    log_likelihood: str = ""  # summed over the rows of `data`
    data: tuple[DataColumn, ...] = ()
    estimates: tuple[str, ...] = ()  # formulas whose expectations are wanted
    hills: tuple[Hill, ...] = ()  # the handles that wrote `formula`, if any did
