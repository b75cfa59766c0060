"""What the chain earns or costs."""

from collections.abc import Callable

from lilyhop.engine.chain.asking import accounting, reward_values
from lilyhop.engine.chain.chain import ExactRow
from lilyhop.engine.chain.exact import rewards as exact
from lilyhop.engine.chain.exact.values import Values
from lilyhop.engine.chain.topics.question import Reply, Subject
from lilyhop.engine.chain.views.named import typed_column, value_cell
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.numbers import count_text
from lilyhop.engine.tables import Cell, listed_table

Measure = Callable[[ExactRow], Values]


def totals(subject: Subject) -> Reply:
    model, named = subject.model, subject.named
    if not model.rewards:
        return Reply("Name what a step can earn or cost, such as: cost, quality of life.")
    columns = reward_values(model)
    inputs = named.table(
        *(typed_column(each.name, f":{each.name}", named, each.values, "0") for each in model.rewards)
    )
    rows = [
        [Cell(title), *(_cell(measure, column) for column in columns.values())]
        for title, measure in _measures(subject).items()
    ]
    sentence = "Type what one step in each state is worth. Totals are expected values from the start."
    return Reply(sentence, (inputs, listed_table("", list(columns), rows)))


def _measures(subject: Subject) -> dict[str, Measure]:
    chain, steps, rules = subject.chain, subject.model.horizon, accounting(subject.model)
    measures: dict[str, Measure] = {
        f"over {count_text(steps, 'step')}": lambda r: (
            exact.reward_over_steps(chain, r, steps, rules).from_start
        )
    }
    if not subject.structure.recurrent.all():
        structure = subject.structure
        measures["until absorption"] = lambda r: (
            exact.reward_until_absorbed(chain, structure, r, rules).from_start
        )
    if rules.discount:
        measures["over all time"] = lambda r: exact.reward_for_ever(chain, r, rules).from_start
    measures["long-run average"] = lambda r: exact.average_reward(chain, subject.overview.long_run_values, r)
    return measures


def _cell(measure: Measure, column: ExactRow) -> Cell:
    try:
        return value_cell(measure(column))
    except NoAnswer as reason:
        return Cell("no answer", "muted", tip=str(reason))
