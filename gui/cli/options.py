"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from lilyhop.engine.files.kinds import Kind
from lilyhop.engine.files.reading.options import Orientation, ReadAs
from lilyhop.engine.limits import MAX_CHAINS, MAX_SEED, MAX_STEPS
from lilyhop.engine.numbers import read_count

Options = dict[str, Any]
Command = Callable[..., None]
Decorator = Callable[[Command], Command]

FILE = click.Path(path_type=Path)


def count_option(name: str, low: int, high: int, about: str) -> Decorator:
    def read(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
        return None if text is None else read_count(text, name, low, high)

    return click.option(name, metavar="N", callback=read, help=about)


def _one(name: str, metavar: str, about: str) -> Decorator:
    return click.option(name, metavar=metavar, help=about)


def _many(name: str, metavar: str, about: str) -> Decorator:
    return click.option(name, metavar=metavar, multiple=True, help=f"{about} Repeatable.")


_RUN = (
    count_option("--steps", 0, MAX_STEPS, "Counted steps in each chain."),
    count_option("--burn-in", 0, MAX_STEPS, "Steps left out before counting begins."),
    count_option("--chains", 1, MAX_CHAINS, "Independent chains or walkers."),
    count_option("--seed", 0, MAX_SEED, "The same seed gives the same draws."),
    _many("--start", "STATE|X,Y", "Where to start. STATE=WEIGHT gives a start distribution."),
    _many("--param", "NAME=VALUE", "The value of a name in a formula."),
)
_READING = (
    click.option("--read-as", type=click.Choice(get_args(ReadAs)), help="What the table holds."),
    _one("--column", "NAME", "The column of observed states, or of an edge list's weights."),
    _one("--by", "NAME", "The column that separates sequences."),
    _one("--order-by", "NAME", "The column that puts observations in time order."),
    click.option(
        "--orientation",
        type=click.Choice(get_args(Orientation)),
        help="What holds one state's moves, or one sequence.",
    ),
    click.option("--smoothing", type=float, metavar="COUNT", help="Add this to every count."),
    _one("--sheet", "NAME", "The sheet of a workbook."),
    click.option("--range", "cell_range", metavar="B2:F6", help="The cells that hold the table."),
    click.option("--header/--no-header", default=None, help="Whether a list's first row names its columns."),
    _one("--separator", "CHARACTER", "What divides cells: a character, or tab, space or none."),
    _one("--encoding", "NAME", "The encoding of a text file, such as cp1252."),
    _many("--drop", "STATE", "Remove a state and rescale the rows."),
    _many("--absorb", "STATE", "Make a state absorbing."),
)
_CHAIN = (
    _many("--target", "STATE", "The set for hitting probabilities and times."),
    _many("--weight", "STATE=W", "Target weights for a Metropolis-Hastings chain; 1 if not given."),
    _one("--path", "STATES", "The probability of this path, as in A,B,A."),
    _many("--reward", "NAME:STATE=R", "What a step in a state earns or costs."),
    _one("--discount", "RATE", "The discount rate of rewards for one step, such as 3%."),
    click.option(
        "--counting", type=click.Choice(["start", "end", "half"]), help="When a step's reward counts."
    ),
)
_DENSITY = (
    _one("--density", "FORMULA", "A target, up to a constant."),
    _one("--log-density", "FORMULA", "The logarithm of a target, up to a constant."),
    _one("--variables", "A,B", "The names of the variables. Default: x,y."),
    _many("--bounds", "X=LOW:HIGH", "Bounds of a variable; either end may be empty."),
    _many("--estimate", "FORMULA", "Estimate the expectation of a formula."),
    _one("--log-likelihood", "FORMULA", "Summed over the rows of --data; the density is then the prior."),
    _one("--data", "FILE", "A table whose columns the likelihood uses by name."),
)
_SAMPLER = (
    _one("--sampler", "NAME", "How to move. Default: metropolis, or annealing for a knapsack."),
    _many("--set", "NAME=VALUE", "A sampler's setting; the others are chosen for you."),
)
_KNAPSACK = (_one("--capacity", "W", "Read the table as knapsack items: name, value, weight."),)
_OUTPUT = (
    click.option("--json", "as_json", is_flag=True, help="Print strict JSON alone."),
    _one("--only", "KEY,KEY", "Compute just these results."),
)


def _all_of(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _names(decorators: tuple[Decorator, ...]) -> tuple[str, ...]:
    command = click.command("options")(_all_of(*decorators)(lambda: None))
    return tuple(str(option.name) for option in command.params)


model_options = _all_of(*_RUN, *_READING, *_CHAIN, *_DENSITY, *_SAMPLER, *_KNAPSACK)
output_options = _all_of(*_OUTPUT)
thin_option = count_option("--thin", 1, MAX_STEPS, "Write only every Nth step of the draws.")
READING_NAMES = _names(_READING)
# The options that change a model of each kind.
MODEL_NAMES: dict[Kind, tuple[str, ...]] = {
    "chain": ("start", "param", *_names(_CHAIN)),
    "density": ("start", "param", *_names(_DENSITY + _SAMPLER)),
    "knapsack": _names(_KNAPSACK + _SAMPLER),
}


def given(options: Options, names: tuple[str, ...]) -> Options:
    return {name: options[name] for name in names if options[name] not in (None, ())}
