"""Numbers as they are written: with a decimal point or comma, with thousands, an exponent or a period."""

import re

from verify.syntax.layout.nodes import ROUND, Form, Node, grouped
from verify.syntax.layout.tape import Tape
from verify.syntax.tokens import Token, tokenize, untokenize

_THOUSANDS = r"(\{,\}|\\,)\d{3}(?!\d)"
_LEADING, _GROUP = re.compile(r"(?<![\d._^])[1-9]\d{0,2}$|\}(?:\\! ?)?\d{3}$"), re.compile(r"(\\! ?)?(\d{3})(?!\d)")
_OPENERS, _CLOSERS = ("(", "[", r"\{", r"\langle"), (")", "]", r"\}", r"\rangle")
_REPEATING = re.compile(r"\.?\\bar(?:\{(\d+)\}| ?(\d))")
_EXPONENT = re.compile(r"[eE]([-+]?)\d+")


def with_thousands(tokens: list[Token]) -> list[Token]:
    r"""With braces around each comma that parts thousands. Within brackets, that of `[0,255]` parts a list."""
    result, depth = list[Token](), 0
    for place, token in enumerate(tokens):
        depth += (token.text in _OPENERS) - (token.text in _CLOSERS)
        if token.text == "," and result and result[-1].text.isdigit():
            before, after = (untokenize(part) for part in (result[-5:], tokens[place + 1 : place + 7]))
            group = _GROUP.match(after) if _LEADING.search(before) else None
            if group and (group[1] or group[2][0] == "0" or depth <= 0):
                result += (token._replace(text=text) for text in "{,}")
                continue
        result.append(token)
    return result


def number(tape: Tape) -> Node:
    first, text = tape.peek(), ""
    commas: list[int] = []
    while True:
        ahead = tape.ahead(7)
        if tape.ahead(1).isdigit() or ("." not in text and re.match(r"\.\d", ahead)):
            text += tape.take().text
        elif "." not in text and re.match(r"\{,\}\d", ahead) and (text == "0" or not re.match(_THOUSANDS, ahead)):
            tape.index += 3
            text += "."
        elif separator := re.match(_THOUSANDS, ahead):
            commas += [len(text)] * (separator.group(1) == "{,}")
            tape.index += 3 if separator.group(1) == "{,}" else 1
        else:
            break
    if (repeating := _REPEATING.match(tape.ahead(20))) and ("." in text) != ahead.startswith("."):
        tape.index += len(tokenize(repeating[0]))
        return _repeating(text, repeating[1] or repeating[2], first)
    # `2e-1` is 2e − 1, but nobody writes `1e-3` or `2.5e3` for a multiple of e.
    if (power := _EXPONENT.match(ahead)) and (text == "1" or "." in text or not power.group(1)):
        tape.index += power.end()
        text += power.group()
    is_ambiguous = len(commas) == 1 and text.isdigit()
    return Node(Form.NUMBER, text, first, variant=f"{text[: commas[0]]}.{text[commas[0] :]}" if is_ambiguous else "")


def _repeating(start: str, period: str, token: Token) -> Node:
    r"""`0.1\overline{6}` as the sum 0.1 + 6/90."""
    denominator = "9" * len(period) + "0" * len(start.partition(".")[2])
    first, top, bottom = (Node(Form.NUMBER, digits, token) for digits in (start, period, denominator))
    return grouped(
        (first, Node(Form.SIGN, "+", token), Node(Form.COMMAND, r"\frac", token, ((top,), (bottom,)))), ROUND
    )
