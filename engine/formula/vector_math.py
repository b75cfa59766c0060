"""exp and log as straight-line LLVM code, right to a few units in the last place.

A call into the C library stops a loop from using vector instructions, and these do not.
"""

import math
from collections.abc import Sequence
from typing import Any

from llvmlite import ir

DOUBLE = ir.DoubleType()
WORD = ir.IntType(64)

# The high part has few enough bits that its product with any exponent is exact.
_LOG_2_HIGH = math.floor(math.log(2) * 2**32) / 2**32
_LOG_2_LOW = 1.9082149292705877e-10
# Adding this leaves a double's nearest whole number in its lowest bits.
_ROUNDER = 1.5 * 2**52
_ONE_BITS = 1023 << 52
_ROOT_HALF_BITS = 0x3FE6A09E667F3BCD


def call(builder: Any, name: str, *arguments: Any) -> Any:
    """Call an LLVM intrinsic or a function of the C library."""
    function = builder.module.globals.get(name)
    if function is None:
        function = ir.Function(builder.module, ir.FunctionType(DOUBLE, [DOUBLE] * len(arguments)), name)
    return builder.call(function, arguments)


def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return call(builder, "llvm.fmuladd.f64", a, b, c)


def polynomial(builder: Any, x: Any, coefficients: Sequence[float]) -> Any:
    """Lowest power first. Terms are paired, level by level, which is quicker than one long chain."""
    terms = [DOUBLE(coefficient) for coefficient in coefficients]
    while len(terms) > 1:
        pairs = [terms[start : start + 2] for start in range(0, len(terms), 2)]
        terms = [_multiply_add(builder, pair[1], x, pair[0]) if pair[1:] else pair[0] for pair in pairs]
        x = builder.fmul(x, x)
    return terms[0]


def _where(builder: Any, x: Any, relation: str, limit: float, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(relation, x, DOUBLE(limit)), then, otherwise)


def _split_exponential(builder: Any, x: Any) -> tuple[Any, Any]:
    """Return k and exp(r) - 1, where x = k log 2 + r."""
    x = _where(builder, x, "<", -750, DOUBLE(-750), _where(builder, x, ">", 710, DOUBLE(710), x))
    shifted = _multiply_add(builder, x, DOUBLE(1 / math.log(2)), DOUBLE(_ROUNDER))
    whole = builder.fsub(shifted, DOUBLE(_ROUNDER))
    rest = _multiply_add(builder, whole, DOUBLE(-_LOG_2_HIGH), x)
    rest = _multiply_add(builder, whole, DOUBLE(-_LOG_2_LOW), rest)
    series = polynomial(builder, rest, [1 / math.factorial(power) for power in range(1, 14)])
    twos = builder.sub(builder.bitcast(shifted, WORD), builder.bitcast(DOUBLE(_ROUNDER), WORD))
    return twos, builder.fmul(rest, series)


def _join_exponential(builder: Any, twos: Any, growth: Any) -> Any:
    # In two factors, since 2^k alone may be out of range when the result is not.
    biased = builder.add(twos, WORD(2 * 1023))
    half = builder.lshr(biased, WORD(1))
    result = builder.fadd(growth, DOUBLE(1))
    for exponent in (half, builder.sub(biased, half)):
        result = builder.fmul(result, builder.bitcast(builder.shl(exponent, WORD(52)), DOUBLE))
    return result


def exp(builder: Any, x: Any) -> Any:
    # Underflow is slow in hardware, so what would underflow is not computed.
    kept = _where(builder, x, "<", -745.2, DOUBLE(0), x)
    return _where(
        builder, x, "<", -745.2, DOUBLE(0), _join_exponential(builder, *_split_exponential(builder, kept))
    )


def expm1(builder: Any, x: Any) -> Any:
    twos, growth = _split_exponential(builder, _where(builder, x, "<", -40, DOUBLE(-40), x))
    far = builder.fsub(_join_exponential(builder, twos, growth), DOUBLE(1))
    return builder.select(builder.icmp_signed("==", twos, WORD(0)), growth, far)


def log_of_normal(builder: Any, x: Any) -> Any:
    """For x that is finite and at least 2^-1022."""
    # x = 2^k m, with m between the roots of 1/2 and of 2.
    bits = builder.add(builder.bitcast(x, WORD), WORD(_ONE_BITS - _ROOT_HALF_BITS))
    biased = builder.or_(builder.lshr(bits, WORD(52)), builder.bitcast(DOUBLE(2.0**52), WORD))
    twos = builder.fsub(builder.bitcast(biased, DOUBLE), DOUBLE(2.0**52 + 1023))
    mantissa = builder.bitcast(
        builder.add(builder.and_(bits, WORD(2**52 - 1)), WORD(_ROOT_HALF_BITS)), DOUBLE
    )
    ratio = builder.fdiv(builder.fsub(mantissa, DOUBLE(1)), builder.fadd(mantissa, DOUBLE(1)))
    series = polynomial(builder, builder.fmul(ratio, ratio), [2 / odd for odd in range(1, 21, 2)])
    return _multiply_add(builder, twos, DOUBLE(math.log(2)), builder.fmul(ratio, series))


def log(builder: Any, x: Any) -> Any:
    factor = _where(builder, x, "<", 2.0**-1022, DOUBLE(2.0**54), DOUBLE(1))
    excess = _where(builder, x, "<", 2.0**-1022, DOUBLE(54 * math.log(2)), DOUBLE(0))
    result = builder.fsub(log_of_normal(builder, builder.fmul(x, factor)), excess)
    result = _where(builder, x, "<", math.inf, result, x)
    return _where(
        builder, x, ">", 0, result, _where(builder, x, "==", 0, DOUBLE(-math.inf), DOUBLE(math.nan))
    )


def log1p(builder: Any, x: Any) -> Any:
    rounded = builder.fadd(x, DOUBLE(1))
    lost = builder.fdiv(builder.fsub(x, builder.fsub(rounded, DOUBLE(1))), rounded)
    return builder.fadd(log(builder, rounded), _where(builder, lost, "<", math.inf, lost, DOUBLE(0)))
