"""Summing a log likelihood over data rows, through sufficient statistics where it has them.

A term that is a sum of products f(point) g(row) needs only the totals of each g, which are found once. The
normal, binomial, Poisson and gamma likelihoods and linear regression then cost the same for any number of
rows. What does not separate is left in a loop over the rows.
"""

from lilyhop.engine.formula.algebra import POINT, ROW, Algebra

_MAX_TERMS = 30

# Each g(row), with the f(point) that multiplies it.
_Terms = dict[int, int]


def sum_over_rows(algebra: Algebra, result: int) -> int:
    separated: dict[int, _Terms | None] = {}
    totals: dict[int, int] = {}
    for index in algebra.needed_by([result]):
        kind, inputs, _, _ = algebra[index]
        terms = separated[index] = _separate(algebra, index, separated)
        if algebra.depends[index] == ROW:
            totals[index] = algebra.add("sum", index)
        elif terms is not None:
            products = [algebra.add("multiply", f, algebra.add("sum", g)) for g, f in terms.items()]
            totals[index] = algebra.total(products)
        elif kind in ("add", "subtract", "negate"):
            totals[index] = algebra.add(kind, *(totals[each] for each in inputs))
        elif kind == "if" and inputs[2] == algebra.never:
            totals[index] = algebra.add("if", _in_every_row(algebra, inputs[0]), totals[inputs[1]], inputs[2])
        else:
            totals[index] = algebra.add("sum", index)
    return totals[result]


def _in_every_row(algebra: Algebra, condition: int) -> int:
    kind, inputs, _, _ = algebra[condition]
    if not algebra.depends[condition] & ROW:
        return condition
    if kind == "equal" and inputs[1] == algebra.zero and algebra[inputs[0]].kind == "add":
        failures = algebra[inputs[0]].inputs
        if all(algebra[each].kind == "equal" for each in failures):  # the form that `and` takes
            return algebra.write("a==0", a=algebra.total([algebra.add("sum", each) for each in failures]))
    return algebra.write("a==0", a=algebra.add("sum", algebra.write("a==0", a=condition)))


def _separate(algebra: Algebra, index: int, separated: dict[int, _Terms | None]) -> _Terms | None:
    kind, inputs, _, _ = algebra[index]
    if not algebra.depends[index] & ROW:
        return {algebra.one: index}
    if not algebra.depends[index] & POINT:
        # Centred, so that expanding (data - mean)^2 does not cancel away its digits.
        mean = algebra.add("divide", algebra.add("sum", index), algebra.add("sum", algebra.one))
        return {algebra.one: mean, algebra.add("subtract", index, mean): algebra.one}
    left, right = separated[inputs[0]], separated[inputs[-1]]
    if left is None or right is None:
        return None
    by_point_alone = not algebra.depends[inputs[-1]] & ROW
    match kind:
        case "add":
            return _merged(algebra, [*left.items(), *right.items()])
        case "subtract":
            return _merged(
                algebra, [*left.items(), *((g, algebra.add("negate", f)) for g, f in right.items())]
            )
        case "negate":
            return {g: algebra.add("negate", f) for g, f in left.items()}
        case "multiply":
            return _product(algebra, left, right)
        case "pow" if algebra.literal(inputs[1]) == 2:
            return _product(algebra, left, left)
        case "divide" if by_point_alone:
            return {g: algebra.add("divide", f, inputs[1]) for g, f in left.items()}
        case "divide" if algebra.depends[inputs[1]] == ROW:
            return _product(algebra, left, {algebra.write("1/a", a=inputs[1]): algebra.one})
        case "xlogy" if by_point_alone:
            return _product(algebra, left, {algebra.one: algebra.add("log", inputs[1])})
        case "xlogy" if algebra.depends[inputs[1]] == ROW:
            return _product(algebra, left, {algebra.add("log", inputs[1]): algebra.one})
        case "if" if inputs[2] == algebra.zero and _is_factor(algebra, inputs[0], inputs[1]):
            return separated[inputs[1]]
    return None


def _is_factor(algebra: Algebra, factor: int, product: int) -> bool:
    return algebra[product].kind == "multiply" and factor in algebra[product].inputs


def _product(algebra: Algebra, left: _Terms, right: _Terms) -> _Terms | None:
    pairs = [
        (algebra.add("multiply", *sorted((g, other_g))), algebra.add("multiply", f, other_f))
        for g, f in left.items()
        for other_g, other_f in right.items()
    ]
    return _merged(algebra, pairs)


def _merged(algebra: Algebra, pairs: list[tuple[int, int]]) -> _Terms | None:
    terms: _Terms = {}
    for g, f in pairs:
        terms[g] = algebra.add("add", terms.get(g, algebra.zero), f)
    return terms if len(terms) <= _MAX_TERMS else None
