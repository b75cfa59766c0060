"""Carrying products, powers and sums of exponentials in logs, so that they never underflow or overflow."""

from typing import Any, NamedTuple

from lilyhop.engine.formula.algebra import POINT, ROW, Algebra
from lilyhop.engine.formula.operations import Formula

_COMPARISONS = ("less", "at_most", "equal")
_NEVER_NEGATIVE = (*_COMPARISONS, "abs", "sqrt", "exp", "cosh", "erfc", "constant")


class Quantity(NamedTuple):
    value: int
    log: int  # of its size
    sign: int  # 1, -1, 0, or NaN where it is undefined
    is_wide: bool  # whether `log` is safer than the log of `value`
    is_test: bool = False  # whether it is 0 or 1
    gated: tuple[Any, ...] = ()  # if it is a test times something else, those two quantities


class LogSpace:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        #: The logs of terms that are added to others. Each may be a peak too narrow to stumble on.
        self.peaks: list[int] = []

    def read(self, formula: Formula) -> Quantity:
        quantities: list[Quantity] = []
        for kind, inputs, value, _ in formula.operations:
            if inputs:
                quantities.append(self._apply(kind, *(quantities[index] for index in inputs)))
            else:
                leaf = self.algebra.add(kind, value=value)
                quantities.append(self._plain(leaf, kind != "name"))
        return quantities[formula.result]

    def log_of(self, quantity: Quantity) -> int:
        """NaN where the quantity is negative."""
        if not quantity.is_wide:
            return self.algebra.add("log", quantity.value)
        return self.algebra.write("if(s>=0, a, if(a==-inf, a, 0/0))", s=quantity.sign, a=quantity.log)

    def _plain(self, value: int, never_negative: bool) -> Quantity:
        algebra = self.algebra
        if never_negative or (algebra.literal(value) or -1) > 0:
            return Quantity(value, algebra.add("log", value), algebra.one, False)
        return Quantity(value, algebra.write("log(|a|)", a=value), algebra.write("sign(a)", a=value), False)

    def _apply(self, kind: str, *inputs: Quantity) -> Quantity:
        algebra = self.algebra
        first, last = inputs[0], inputs[-1]
        if kind == "multiply" and first.is_test != last.is_test:
            return self._gate(*((first, last) if first.is_test else (last, first)))
        if kind in ("multiply", "divide") and first.gated:
            return self._gate(first.gated[0], self._apply(kind, first.gated[1], last))
        if kind == "multiply" and last.gated:
            return self._gate(last.gated[0], self._apply(kind, first, last.gated[1]))
        if kind == "log1p" and first.is_wide:
            return self._apply("log", self._apply("add", self._plain(algebra.one, True), first))
        value = self._value(kind, inputs)
        if kind in _COMPARISONS or (kind == "multiply" and first.is_test):
            return Quantity(
                value, algebra.add("if", value, algebra.zero, algebra.never), algebra.one, True, True
            )
        if kind == "logaddexp":
            self._note_peaks(first.value, last.value)
        if (
            kind in ("add", "subtract")
            and (first.is_wide or last.is_wide)
            and not (first.is_test and last.is_test)
        ):
            self._note_peaks(first.log, last.log)
        if logs := self._in_logs(kind, inputs):
            return Quantity(value, *logs, True)
        return self._plain(value, self._is_never_negative(kind, inputs))

    def _gate(self, test: Quantity, other: Quantity) -> Quantity:
        """A false test hides every other factor of its product, even one that is negative or undefined."""
        if other.gated:
            test, other = self._apply("multiply", test, other.gated[0]), other.gated[1]
        return self._apply("if", test, other, self._plain(self.algebra.zero, True))._replace(
            gated=(test, other)
        )

    def _value(self, kind: str, inputs: tuple[Quantity, ...]) -> int:
        algebra = self.algebra
        values = [quantity.value for quantity in inputs]
        if kind == "log":
            return self.log_of(inputs[0])
        if kind == "xlogy" and inputs[1].is_wide:
            return self._scaled(values[0], self.log_of(inputs[1]))
        if kind == "multiply":
            # A count of 0 in the data times the log of 0 adds nothing to a likelihood.
            for count, other in (values, values[::-1]):
                if algebra.depends[count] == ROW and algebra[other].kind in ("log", "log1p", "if"):
                    return self._scaled(count, other)
        return algebra.add(kind, *values)

    def _scaled(self, factor: int, log: int) -> int:
        return self.algebra.write("if(a, a*b, 0)", a=factor, b=log)

    def _in_logs(self, kind: str, inputs: tuple[Quantity, ...]) -> tuple[int, int] | None:
        """The log and the sign, if they can be had without the value."""
        add, write, one = self.algebra.add, self.algebra.write, self.algebra.one
        a, b = inputs[0], inputs[-1]
        is_wide = a.is_wide or b.is_wide
        match kind:
            case "exp":
                return a.value, one
            case "cosh":
                return write("logaddexp(a, -a) - log(2)", a=a.value), one
            case "gamma":
                return add("lgamma", a.value), write("if(a>0, 1, 1 - 2mod(floor(a), 2))", a=a.value)
            case "if":
                return add("if", a.value, inputs[1].log, b.log), add("if", a.value, inputs[1].sign, b.sign)
            case "pow" if a.is_wide or self.algebra.literal(b.value) not in (2, 3, 4):
                is_positive = self._is_never_negative(kind, inputs)
                return self._scaled(b.value, a.log), one if is_positive else add("pow", a.sign, b.value)
            case "sqrt" if is_wide:
                return write("a/2", a=a.log), one if a.sign == one else add("sqrt", a.sign)
            case "abs" if is_wide:
                return write("if(s==s, a, s)", s=a.sign, a=a.log), one
            case "negate" if is_wide:
                return a.log, add("negate", a.sign)
            case "multiply" | "divide" if is_wide:
                return add("add" if kind == "multiply" else "subtract", a.log, b.log), add(
                    "multiply", a.sign, b.sign
                )
            case "min" | "max" if is_wide and a.sign == b.sign == one:
                return add(kind, a.log, b.log), one
            case "add" if is_wide and a.sign == b.sign == one:
                return add("logaddexp", a.log, b.log), one
            case "add" | "subtract" if is_wide:
                return self._signed_sum(a, b if kind == "add" else b._replace(sign=add("negate", b.sign)))
        return None

    def _signed_sum(self, a: Quantity, b: Quantity) -> tuple[int, int]:
        write = self.algebra.write
        alike = self.algebra.add("multiply", a.sign, b.sign)
        gap = write("if(a==b, 0, -|a-b|)", a=a.log, b=b.log)
        log = write("max(a, b) + log(1 + s + s*expm1(gap))", a=a.log, b=b.log, s=alike, gap=gap)
        return log, write("if(a<b, t, s)", a=a.log, b=b.log, s=a.sign, t=b.sign)

    def _is_never_negative(self, kind: str, inputs: tuple[Quantity, ...]) -> bool:
        positives = [quantity.sign == self.algebra.one for quantity in inputs]
        if kind == "pow":
            exponent = self.algebra.literal(inputs[1].value)
            return positives[0] or (not inputs[0].is_wide and exponent is not None and exponent % 2 == 0)
        if kind in ("add", "multiply", "divide", "min"):
            return all(positives)
        return any(positives) if kind == "max" else kind in _NEVER_NEGATIVE

    def _note_peaks(self, *logs: int) -> None:
        for log in logs:
            is_sum = self.algebra[log].kind == "logaddexp"
            if self.algebra.depends[log] == POINT and not is_sum and log not in self.peaks:
                self.peaks.append(log)
