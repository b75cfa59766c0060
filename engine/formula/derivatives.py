"""Derivatives, carried forward through the operations by the chain rule."""

from lilyhop.engine.formula.algebra import Algebra
from lilyhop.engine.formula.functions import PRIMITIVES


def derivative(algebra: Algebra, result: int, variable: str) -> int:
    slopes: dict[int, int] = {}
    for index in algebra.needed_by([result]):
        kind, inputs, value, _ = algebra[index]
        inner = [slopes[each] for each in inputs]
        if kind == "name" and value == variable:
            slopes[index] = algebra.one
        elif all(slope == algebra.zero for slope in inner):
            slopes[index] = algebra.zero
        elif kind == "if":
            # Chosen, not weighted: the branch that is not taken may be undefined.
            slopes[index] = algebra.add("if", inputs[0], *inner[1:])
        elif kind in ("sum", "add", "subtract", "negate"):
            slopes[index] = algebra.add(kind, *inner)
        else:
            names = dict(zip("ab", inputs, strict=False), r=index)
            slopes[index] = algebra.total(
                [
                    algebra.add("multiply", algebra.write(rule, **names), slope)
                    for rule, slope in zip(PRIMITIVES[kind].slopes, inner, strict=True)
                    if slope != algebra.zero and rule != "0"
                ]
            )
    return slopes[result]
