"""How far a point is from where a log density is finite.

Zero density is a flat plain that gives a search no direction. This measure slopes towards the support, so
that a small region far away can be found.
"""

from lilyhop.engine.formula.algebra import POINT, Algebra


def shortfall(algebra: Algebra, result: int) -> int:
    """The total by which the conditions for `result` to be finite are missed."""
    zero = algebra.zero
    to_finite: dict[int, int] = {}
    to_truth: dict[int, tuple[int, int]] = {}  # how far from false, and from true
    for index in algebra.needed_by([result]):
        kind, inputs, _, _ = algebra[index]
        if not algebra.depends[index] & POINT:
            to_finite[index], to_truth[index] = zero, (zero, zero)
            continue
        to_truth[index] = _distances_to_truth(algebra, index, [to_truth[each] for each in inputs])
        inner = [to_finite[each] for each in inputs]
        if kind == "if":
            to_false, to_true = to_truth[inputs[0]]
            taken = to_false if inputs[1] == algebra.never else inner[1]
            otherwise = to_true if inputs[2] == algebra.never else inner[2]
            to_finite[index] = algebra.add("if", inputs[0], taken, otherwise)
        elif kind in ("logaddexp", "sum"):
            to_finite[index] = algebra.add("sum" if kind == "sum" else "min", *inner)
        else:
            to_finite[index] = algebra.total([*dict.fromkeys(inner), _outside_domain(algebra, index)])
    return to_finite[result]


def _distances_to_truth(algebra: Algebra, index: int, inner: list[tuple[int, int]]) -> tuple[int, int]:
    kind, inputs, _, _ = algebra[index]
    if kind in ("less", "at_most"):
        a, b = inputs
        return algebra.write("max(b-a, 0)", a=a, b=b), algebra.write("max(a-b, 0)", a=a, b=b)
    if kind == "equal" and inputs[1] == algebra.zero:
        return inner[0][1], inner[0][0]
    if kind in ("multiply", "add"):
        to_false, to_true = zip(*inner, strict=True)
        if kind == "multiply":
            return algebra.add("min", *to_false), algebra.total(to_true)
        return algebra.total(to_false), algebra.add("min", *to_true)
    return algebra.zero, algebra.zero


def _outside_domain(algebra: Algebra, index: int) -> int:
    kind, inputs, _, _ = algebra[index]
    if kind == "log1p":
        return algebra.write("max(-1-a, 0)", a=inputs[0])
    if kind not in ("log", "sqrt", "xlogy"):
        return algebra.zero
    argument = inputs[-1]
    if algebra[argument].kind == "max" and algebra.zero in algebra[argument].inputs:
        argument = algebra.total(algebra[argument].inputs)
    return algebra.write("max(-a, 0)", a=argument)
