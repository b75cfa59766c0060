"""One value of a formula: a fraction while everything in it is rational, and a float after that."""

import math
from collections.abc import Mapping
from fractions import Fraction

from lilyhop.engine.formula.functions import PRIMITIVES
from lilyhop.engine.formula.operations import CONSTANTS, Formula, FormulaError, Operation, fault

Number = Fraction | float

# Longer fractions go on as floats, which bounds the cost of every operation.
_MAX_BITS = 16_000


def evaluate(formula: Formula, values: Mapping[str, Fraction]) -> Number:
    """Raises FormulaError for a name with no value and for a result that is not a finite number."""
    results: list[Number | FormulaError] = []
    for operation in formula.operations:
        # A fault is carried as a value, because the branch of an `if` that holds it may not be taken.
        inputs = [results[index] for index in operation.inputs]
        if operation.kind == "if" and not isinstance(inputs[0], FormulaError):
            results.append(inputs[1] if inputs[0] else inputs[2])
        elif faults := [each for each in inputs if isinstance(each, FormulaError)]:
            results.append(faults[0])
        else:
            numbers = [each for each in inputs if not isinstance(each, FormulaError)]
            results.append(_attempt(formula.text, operation, numbers, values))
    result = results[formula.result]
    if isinstance(result, FormulaError):
        raise result
    return result


def _attempt(
    text: str, operation: Operation, inputs: list[Number], values: Mapping[str, Fraction]
) -> Number | FormulaError:
    try:
        result = values[str(operation.value)] if operation.kind == "name" else compute(operation, inputs)
        if math.isfinite(result):
            return result
        problem = "{} is not a finite number."
    except KeyError:
        problem = "{} has no value."
    except ZeroDivisionError:
        problem = "{} divides by zero."
    except OverflowError:
        problem = "{} is too large to be a finite number."
    except ValueError:
        problem = "{} is undefined."
    return fault(text, operation.span, problem)


def compute(operation: Operation, inputs: list[Number]) -> Number:
    """Any operation but a name. Raises ArithmeticError or ValueError as Python's own arithmetic does."""
    if isinstance(operation.value, Fraction):
        return operation.value
    if operation.kind == "constant":
        return CONSTANTS[str(operation.value)]
    if operation.kind == "pow":
        base, exponent = inputs
        is_whole = isinstance(exponent, Fraction) and exponent.denominator == 1
        if is_whole and isinstance(base, Fraction) and _bits(base) * abs(int(exponent)) <= _MAX_BITS:
            return base ** int(exponent)
    result: Number | int = PRIMITIVES[operation.kind].compute(*inputs)
    if isinstance(result, float):
        return result
    return Fraction(result) if _bits(Fraction(result)) <= _MAX_BITS else float(result)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
