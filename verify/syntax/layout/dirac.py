"""Dirac's notation. A ket is a vector with its label for a subscript, and a bra is that vector's adjoint."""

from collections.abc import Iterator
from itertools import pairwise

from verify.syntax.tokens import Token

KET = r"\mathbf{ket}"
_BARS = ("|", r"\lvert", r"\rvert", r"\mid")
# What stands around and between the arguments of each command.
_COMMANDS = {
    **dict.fromkeys((r"\ket", r"\Ket"), ("|", r"\rangle")),
    **dict.fromkeys((r"\bra", r"\Bra"), (r"\langle", "|")),
    **dict.fromkeys((r"\braket", r"\Braket"), (r"\langle", "|", r"\rangle")),
    **dict.fromkeys((r"\ketbra", r"\dyad", r"\outerproduct"), ("|", r"\rangle \langle", "|")),
    **dict.fromkeys((r"\mel", r"\matrixel"), (r"\langle", "|", "|", r"\rangle")),
}
_LONGEST_LABEL = 30  # tokens


def with_kets(tokens: list[Token]) -> list[Token]:
    """`⟨a|b⟩` alone is left as it is: it may be any inner product, or a conditional mean."""
    if not any(token.text in (r"\langle", r"\rangle") or token.text in _COMMANDS for token in tokens):
        return tokens
    is_dirac = any(token.text in _COMMANDS for token in tokens)
    tokens = [*_spelled_out(tokens)]
    marks = [k for k, token in enumerate(tokens) if token.text in (*_BARS, r"\langle", r"\rangle")]
    shape = "".join({r"\langle": "<", r"\rangle": ">"}.get(tokens[k].text, "|") for k in marks)
    if not (is_dirac or shape.count("<") != shape.count(">") or "|><|" in shape or _has_sandwich(tokens, marks, shape)):
        return tokens
    result: list[Token] = []
    at = 0
    for place, (start, end) in enumerate(pairwise(marks)):
        pair, label = shape[place : place + 2], tokens[start + 1 : end]
        if pair in ("<|", "|>") and len(label) <= _LONGEST_LABEL and any(token.text != " " for token in label):
            opener, closer = tokens[start], tokens[end]
            result += [*tokens[at:start], opener._replace(text="{"), opener._replace(text=KET)]
            result += [opener._replace(text="_"), opener._replace(text="{"), *label]
            result += (closer._replace(text=text) for text in ("}", *["^", r"\dagger"] * (pair == "<|"), "}"))
            at = end + 1
    return result + tokens[at:]


def _has_sandwich(tokens: list[Token], marks: list[int], shape: str) -> bool:
    """⟨a|M|b⟩, which a mean such as ⟨|x|⟩ is not."""
    places = (k for k in range(len(shape)) if shape.startswith("<||>", k))
    return any(
        all(marks[k + j + 1] - marks[k + j] > 1 + (tokens[marks[k + j] + 1].text == " ") for j in (0, 2))
        for k in places
    )


def _spelled_out(tokens: list[Token]) -> Iterator[Token]:
    at = 0
    while at < len(tokens):
        command, at = tokens[at], at + 1
        if command.text not in _COMMANDS:
            yield command
            continue
        first, *rest = _COMMANDS[command.text]
        arguments: list[list[Token]] = []
        while len(arguments) < len(rest) and (found := _argument(tokens, at, is_first=not arguments)):
            arguments, at = [*arguments, found[0]], found[1]
        # The braket package has the bars within one argument.
        if len(arguments) == 1 and len(rest) > 1:
            has_bar = any(token.text in _BARS for token in arguments[0])
            arguments, rest = (arguments, rest[-1:]) if has_bar or first != "|" else (arguments * 2, rest)
        yield command._replace(text=first)
        for argument, closers in zip(arguments, rest, strict=False):
            yield from (*_spelled_out(argument), *(command._replace(text=text) for text in closers.split()))


def _argument(tokens: list[Token], at: int, is_first: bool) -> tuple[list[Token], int] | None:
    """With the place after it. Only the first may go without braces."""
    while is_first and at < len(tokens) and tokens[at].text in " *":
        at += 1
    if at == len(tokens) or tokens[at].text != "{":
        return ([tokens[at]], at + 1) if is_first and at < len(tokens) else None
    depth = 0
    for end in range(at, min(len(tokens), at + 400)):
        if not (depth := depth + (tokens[end].text == "{") - (tokens[end].text == "}")):
            return tokens[at + 1 : end], end + 1
    return None
