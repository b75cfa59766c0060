"""Settling what the grammar cannot: which words are functions or products, and which bars open."""

import difflib
from collections.abc import Collection, Iterator

from lark import Token

from lilyhop.engine.formula.functions import FUNCTIONS, function_named
from lilyhop.engine.formula.operations import CONSTANTS, Span, fault
from lilyhop.engine.limits import MAX_FORMULA_DEPTH

_OPERAND_ENDS = {"NUMBER", "NAME", "CONSTANT", "CLOSE", "BAR_CLOSE", "SUPERSCRIPT", "BANG"}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_SYMBOLS = {"π": "pi", "∞": "inf"}
# Without brackets after them, these are ordinary names.
_GREEK = {"beta", "gamma", "phi", "Γ", "Φ"}


def span_of(token: Token) -> Span:
    return token.start_pos or 0, token.end_pos or 0


def spelled_from(word: str, parts: Collection[str]) -> list[str] | None:
    """The word as a run of the given parts, if it is one."""
    runs: dict[int, list[str]] = {0: []}
    for start in range(len(word)):
        for part in parts if start in runs else ():
            if word.startswith(part, start):
                runs.setdefault(start + len(part), [*runs[start], part])
    return runs.get(len(word))


def settle_words(text: str, tokens: list[Token], known: Collection[str], notes: list[str]) -> list[Token]:
    called = [following.type == "OPEN" for following in tokens[1:]] + [False]
    bare = {str(token) for token, call in zip(tokens, called, strict=True) if not call}
    settled: list[Token] = []
    for token, call in zip(tokens, called, strict=True):
        if token.type != "WORD":
            settled.append(token)
            continue
        parts = product_in(str(token), call, known) or [str(token)]
        if len(parts) > 1:
            notes.append(f"{token} is read as {'*'.join(parts)}.")
        start = span_of(token)[0]
        for place, part in enumerate(parts, 1):
            span = (start, start + len(part))
            kind, value = _meaning(text, span, call and place == len(parts), known, part in bare)
            settled.append(Token(kind, value, start_pos=span[0], end_pos=span[1]))
            start = span[1]
    return settled


def product_in(word: str, called: bool, known: Collection[str]) -> list[str] | None:
    """xy as x and y, or xexp as x and exp, where the word means nothing by itself."""
    if word in known or word in CONSTANTS or function_named(word) or len(word) > 20:
        return None
    factors = [*sorted(known, key=lambda name: (-len(name), name)), "pi", "e"]
    endings = [cut for cut in range(1, len(word)) if called and function_named(word[cut:])]
    for cut in [*endings, len(word)]:
        parts = spelled_from(word[:cut], factors)
        if parts and any(part in known or part == "pi" for part in parts):
            return [*parts, word[cut:]] if cut < len(word) else parts
    return None


def _meaning(text: str, span: Span, called: bool, known: Collection[str], bare: bool) -> tuple[str, str]:
    word = text[span[0] : span[1]]
    if word in known:
        return "NAME", word
    if word in _SYMBOLS or word in CONSTANTS or word in ("Pi", "PI", "Inf"):
        return "CONSTANT", _SYMBOLS.get(word, word.lower())
    function = function_named(word)
    is_letter = word in _GREEK or word.lower() in _GREEK
    if function and called:
        if is_letter and bare:
            raise fault(text, span, "{} is used as a function and as a name. To multiply, write *.")
        return "FUNCTION", function
    if function and not is_letter:
        raise fault(text, span, f"{{}} needs brackets straight after it, as in {word}(x).")
    if called and len(word) > 1 and not bare:
        close = difflib.get_close_matches(word, FUNCTIONS, 1)
        advice = f"Did you mean {close[0]}?" if close else "To multiply, write *."
        raise fault(text, span, f"{{}} is not a function that Lilyhop knows. {advice}")
    return "NAME", word


def settle_brackets(text: str, tokens: list[Token]) -> Iterator[Token]:
    unclosed: list[Token] = []
    after_operand = False
    for token in tokens:
        if token.type == "BAR":
            token.type = "BAR_CLOSE" if after_operand and unclosed and unclosed[-1] == "|" else "BAR_OPEN"
        if token.type in ("OPEN", "BAR_OPEN"):
            unclosed.append(token)
            if len(unclosed) > MAX_FORMULA_DEPTH:
                raise fault(text, span_of(token), f"{{}} is nested more than {MAX_FORMULA_DEPTH} deep.")
        elif token.type in ("CLOSE", "BAR_CLOSE"):
            if not unclosed:
                raise fault(text, span_of(token), "{} closes a bracket that was never opened.")
            if _CLOSERS[unclosed[-1]] != token:
                break
            unclosed.pop()
        after_operand = token.type in _OPERAND_ENDS
        yield token
    if unclosed:
        raise fault(text, span_of(unclosed[-1]), "{} is never closed.")
