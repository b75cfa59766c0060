"""A knapsack's results under the names that the command prints."""

from fractions import Fraction
from functools import cache

from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.knapsack.optimum import greedy, optimum
from lilyhop.engine.knapsack.problem import Problem, amount_text, resolve
from lilyhop.engine.knapsack.search import SearchSnapshot
from lilyhop.engine.report import Report


def analyze_knapsack(model: Knapsack) -> Report:
    return _with_references(Report(), resolve(model))


def search_report(snapshot: SearchSnapshot) -> Report:
    problem, best, schedule = snapshot.problem, snapshot.best, snapshot.schedule
    report = Report(
        {
            "best_value": lambda: _number(best.value),
            "best_weight": lambda: _number(best.weight),
            "best_items": lambda: problem.names_in(best),
            "sampler": lambda: schedule.way,
            "acceptance": lambda: snapshot.acceptance,
        }
    )
    if schedule.way == "metropolis":
        report.fields["temperature"] = lambda: schedule.hot
    return _with_references(report, problem)


def _with_references(report: Report, problem: Problem) -> Report:
    quick, exact = cache(lambda: greedy(problem)), cache(lambda: optimum(problem))

    def proven() -> int | float:
        if not exact().proven:
            raise NoAnswer(
                "The optimum is too costly to prove, so there is only a bound: it lies between "
                f"{amount_text(exact().choice.value)}, the worth of optimum_items, "
                f"and {amount_text(exact().bound)}."
            )
        return _number(exact().bound)

    report.notes += problem.notes
    if not problem.fits.any():
        report.notes.append("No item fits, so the sack stays empty.")
    report.fields |= {
        "greedy_value": lambda: _number(quick().value),
        "greedy_weight": lambda: _number(quick().weight),
        "greedy_items": lambda: problem.names_in(quick()),
        "optimum": proven,
        "optimum_weight": lambda: _number(exact().choice.weight),
        "optimum_items": lambda: problem.names_in(exact().choice),
        "upper_bound": lambda: _number(exact().bound),
        "capacity": lambda: _number(problem.exact_capacity),
    }
    return report


def _number(amount: Fraction) -> int | float:
    return int(amount) if amount.denominator == 1 else float(amount)
