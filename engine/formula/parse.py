"""From typed text to operations. Text that has two likely readings is refused, or read with a note."""

from collections.abc import Collection
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken
from lark.visitors import Transformer_NonRecursive

from lilyhop.engine.formula.functions import FUNCTIONS, VARIADIC
from lilyhop.engine.formula.operations import Formula, FormulaError, Operations, Span, fault
from lilyhop.engine.formula.tokens import settle_brackets, settle_words, span_of
from lilyhop.engine.limits import MAX_FORMULA_CHARACTERS
from lilyhop.engine.numbers import parse_number

_GRAMMAR = r"""
?start: either
?either: both | either OR both -> logic
?both: negation | both AND negation -> logic
?negation: comparison | NOT negation -> opposite
?comparison: sum (RELATION sum)*
?sum: product | sum (PLUS | MINUS) product -> binary
?product: signed | product (TIMES | OVER) signed -> binary | product power -> juxtaposed
?signed: power | (PLUS | MINUS) signed -> sign
?power: postfix | postfix RAISE signed -> raised
?postfix: atom | postfix SUPERSCRIPT -> superscript | postfix BANG -> factorial
?atom: NUMBER -> number | NAME -> name | CONSTANT -> constant
     | OPEN either CLOSE -> bracketed | BAR_OPEN either BAR_CLOSE -> absolute
     | FUNCTION OPEN either (_COMMA either)* CLOSE -> call
     | WORD | BAR

OR.2: /or\b|∨/
AND.2: /and\b|&&?|∧/
NOT.2: /not\b|¬/
RELATION.2: /<=|>=|==|!=|[<>=≤≥≠]/
RAISE.2: /\^|\*\*/
PLUS: "+"
MINUS: /[-−–]/
TIMES: /[*×·⋅∗]/
OVER: /[\/÷⁄]/
BANG: "!"
BAR: "|"
OPEN: /[(\[{]/
CLOSE: /[)\]}]/
_COMMA: ","
SUPERSCRIPT: /⁻?[⁰¹²³⁴-⁹]+/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+−]?[0-9]+)?%?|[½¼¾]/
WORD: /[π∞√]|[^\W\dπ⁰¹²³⁴-⁹½¼¾][^\Wπ⁰¹²³⁴-⁹½¼¾]*/
%declare NAME CONSTANT FUNCTION BAR_OPEN BAR_CLOSE
%ignore /\s+/
"""

__all__ = ["Formula", "FormulaError", "parse"]

_BINARY = {"PLUS": "add", "MINUS": "subtract", "TIMES": "multiply", "OVER": "divide"}
_PLAIN = str.maketrans(
    dict(zip("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", strict=True)) | {"½": ".5", "¼": ".25", "¾": ".75"}
)


class _Term(NamedTuple):
    place: int
    span: Span
    # What a factor written straight after it might be taken to join: "denominator" or "exponent".
    open_end: str = ""


def parse(text: str, known: Collection[str] = ()) -> Formula:
    """Read a formula, or raise FormulaError.

    `known` are names that have a meaning already. They take precedence over functions and constants, and a
    word that only strings them together, such as xy, is their product.
    """
    return _parse(text, frozenset(known))


@cache
def _grammar() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


@lru_cache(maxsize=4096)
def _parse(text: str, known: frozenset[str]) -> Formula:
    if len(text) > MAX_FORMULA_CHARACTERS:
        message = f"The formula has {len(text):,} characters, and the limit is {MAX_FORMULA_CHARACTERS:,}."
        raise FormulaError(message, (MAX_FORMULA_CHARACTERS, len(text)), text)
    if not text.strip():
        raise FormulaError("The formula is empty.", (0, len(text)), text)
    reader = _Reader(text)
    try:
        tokens = settle_words(text, list(_grammar().lex(text)), known, reader.notes)
        parser = _grammar().parse_interactive()
        for token in settle_brackets(text, tokens):
            parser.feed_token(token)
        result = reader.transform(parser.feed_token(Token("$END", "")))
    except UnexpectedCharacters as error:
        place = error.pos_in_stream or 0
        raise fault(text, (place, place + 1), "{} cannot be part of a formula.") from None
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise fault(text, span_of(tokens[-1]), "Something is missing after {}.") from None
        advice = " In a formula, write decimals with a point." if error.token == "," else ""
        raise fault(text, span_of(error.token), f"{{}} is out of place.{advice}") from None
    return Formula(text, tuple(reader.operations.items), result.place, tuple(dict.fromkeys(reader.notes)))


class _Reader(Transformer_NonRecursive[Token, _Term]):
    """One method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        super().__init__(visit_tokens=False)
        self.text = text
        self.operations = Operations()
        self.notes: list[str] = []

    def _call_userfunc(self, tree: Any, new_children: Any = None) -> _Term:
        # Every operation takes the span of the rule that adds it, and errors pass through unwrapped.
        first, last = (
            span_of(child) if isinstance(child, Token) else child.span
            for child in (new_children[0], new_children[-1])
        )
        self.operations.span = (first[0], last[1])
        term: _Term = getattr(self, tree.data)(*new_children)
        return term

    def _term(self, index: int, open_end: str = "") -> _Term:
        return _Term(index, self.operations.span, open_end)

    def _fault(self, problem: str) -> FormulaError:
        return fault(self.text, self.operations.span, problem)

    def _is_zero(self, index: int) -> int:
        return self.operations.add("equal", index, self.operations.number(0))

    def number(self, token: Token) -> _Term:
        value = parse_number(token.translate(_PLAIN))
        if value is None or value > 1e308:
            raise self._fault("The number {} is too large or too small.")
        return self._term(self.operations.number(value))

    def name(self, token: Token) -> _Term:
        return self._term(self.operations.add("name", value=str(token)))

    def constant(self, token: Token) -> _Term:
        return self._term(self.operations.add("constant", value=str(token)))

    def bracketed(self, _open: Token, inner: _Term, _close: Token) -> _Term:
        return self._term(inner.place)

    def absolute(self, _open: Token, inner: _Term, _close: Token) -> _Term:
        return self._term(self.operations.add("abs", inner.place))

    def sign(self, token: Token, term: _Term) -> _Term:
        index = self.operations.add("negate", term.place) if token.type == "MINUS" else term.place
        return self._term(index, term.open_end)

    def binary(self, left: _Term, token: Token, right: _Term) -> _Term:
        index = self.operations.add(_BINARY[token.type], left.place, right.place)
        return self._term(index, "denominator" if token.type == "OVER" else right.open_end)

    def juxtaposed(self, left: _Term, right: _Term) -> _Term:
        first, second = (self.text[slice(*term.span)] for term in (left, right))
        if second[0] in "0123456789.½¼¾":
            raise fault(self.text, right.span, "An operator is missing before {}.")
        if left.open_end and left.span[1] == right.span[0]:
            advice = f"Put the whole {left.open_end} in brackets, or write * after it."
            raise self._fault(f"{{}} can be read in two ways. {advice}")
        if left.open_end:
            self.notes.append(f"{first} {second} is read as ({first})*{second}.")
        return self._term(self.operations.add("multiply", left.place, right.place), right.open_end)

    def raised(self, base: _Term, _token: Token, exponent: _Term) -> _Term:
        # Nobody means x^(2y) by x^2y, but many mean e^(2x) by e^2x.
        is_exponential = self.operations[base.place].kind in ("number", "constant")
        is_open = is_exponential and self.text[exponent.span[1] - 1] not in ")]}"
        return self._term(self._power(base.place, exponent.place), "exponent" if is_open else "")

    def superscript(self, base: _Term, token: Token) -> _Term:
        if len(token) > 9:
            raise self._fault("The power in {} is too large.")
        return self._term(self._power(base.place, self.operations.number(Fraction(token.translate(_PLAIN)))))

    def _power(self, base: int, exponent: int) -> int:
        if self.operations[base][:3] == ("constant", (), "e"):
            return self.operations.add("exp", exponent)
        return self.operations.add("pow", base, exponent)

    def factorial(self, term: _Term, _token: Token) -> _Term:
        return self._term(self._apply("factorial", [term.place]))

    def call(self, function: Token, _open: Token, *rest: Any) -> _Term:
        return self._term(self._apply(str(function), [term.place for term in rest[:-1]]))

    def _apply(self, function: str, inputs: list[int]) -> int:
        arguments, body = FUNCTIONS[function]
        if function in VARIADIC and len(inputs) > 1:
            return reduce(lambda left, right: self.operations.add(function, left, right), inputs)
        if len(inputs) != len(arguments):
            usage = f"{function}({', '.join(arguments)})"
            raise self._fault(f"{{}} has the wrong number of arguments. The form is {usage}.")
        if body is None:
            return self.operations.add(function, *inputs)
        return self.operations.include(parse(body, arguments), dict(zip(arguments, inputs, strict=True)))

    def comparison(self, *parts: Any) -> _Term:
        """0 < x < 1 holds when each of its links does."""
        links = map(self._relation, parts[:-1:2], parts[1::2], parts[2::2])
        return self._term(reduce(lambda left, right: self.operations.add("multiply", left, right), links))

    def _relation(self, left: _Term, relation: Token, right: _Term) -> int:
        if relation in (">", ">=", "≥"):
            left, right = right, left
        kind = (
            "less" if relation in ("<", ">") else "equal" if relation in ("=", "==", "!=", "≠") else "at_most"
        )
        holds = self.operations.add(kind, left.place, right.place)
        return self._is_zero(holds) if relation in ("!=", "≠") else holds

    def opposite(self, _token: Token, term: _Term) -> _Term:
        return self._term(self._is_zero(term.place))

    def logic(self, left: _Term, token: Token, right: _Term) -> _Term:
        fails = (self._is_zero(left.place), self._is_zero(right.place))
        return self._term(
            self._is_zero(self.operations.add("add" if token.type == "AND" else "multiply", *fails))
        )
