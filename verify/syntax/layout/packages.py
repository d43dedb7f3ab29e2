"""Commands of common packages, such as physics and mathtools, as the LaTeX that they stand for.

A document's own macros are expanded before these are looked up, so its definition of such a name comes first.
"""

from collections.abc import Sequence

from verify.syntax.layout.spelling import normalised
from verify.syntax.tokens import Token, tokenize


def _derivative(d: str) -> dict[int, str]:
    return {1: rf"\frac{{{d}#0}}{{{d} #1#0}}", 2: rf"\frac{{{d}#0 #1}}{{{d} #2#0}}"}


# For each number of arguments in braces. `#0` is an order in square brackets, as a superscript.
_FORMS = {
    r"\abs \vqty \absolutevalue": {1: r"\lvert #1\rvert"},
    r"\norm": {1: r"\lVert #1\rVert"},
    r"\floor": {1: r"\lfloor #1\rfloor"},
    r"\ceil": {1: r"\lceil #1\rceil"},
    r"\pqty": {1: "(#1)"},
    r"\bqty": {1: "[#1]"},
    r"\Bqty": {1: r"\{#1\}"},
    r"\qty": {0: "", 1: r"\{#1\}"},
    r"\expval \ev": {1: r"\langle #1\rangle"},
    r"\innerproduct \ip": {2: r"\langle #1, #2\rangle"},
    r"\eval \evaluated": {1: r"\left. #1\right|"},
    r"\flatfrac": {2: r"\frac{#1}{#2}"},
    r"\vb": {1: r"\mathbf{#1}"},
    r"\va": {1: r"\vec{#1}"},
    r"\num": {1: "#1"},
    r"\pmqty \pmatrix": {1: r"\begin{pmatrix}#1\end{pmatrix}"},
    r"\bmqty": {1: r"\begin{bmatrix}#1\end{bmatrix}"},
    r"\vmqty \mdet": {1: r"\begin{vmatrix}#1\end{vmatrix}"},
    r"\dv \odv \derivative": _derivative(r"\mathrm{d}"),
    r"\od": {2: _derivative(r"\mathrm{d}")[2]},
    r"\diff \dif": {0: r"\mathrm{d}#0", 1: r"\mathrm{d}#0 #1", 2: _derivative(r"\mathrm{d}")[2]},
    r"\pdv \partialderivative": _derivative(r"\partial") | {3: r"\frac{\partial^2 #1}{\partial #2\partial #3}"},
    r"\diffp": {2: _derivative(r"\partial")[2]},
}
COMMANDS = {name: forms for names, forms in _FORMS.items() for name in names.split()}


def filled(form: str, command: Token, order: Sequence[Token], arguments: Sequence[Sequence[Token]]) -> list[Token]:
    """The tokens of the form, at the place of the command, with the arguments in their own places."""
    raised = [command._replace(text=text) for text in "^{}"]
    values = [[*raised[:2], *order, raised[2]] if order else [], *arguments]
    tokens: list[Token] = []
    parts = iter(normalised(tokenize(form)))
    for part in parts:
        tokens += values[int(next(parts).text)] if part.text == "#" else [command._replace(text=part.text)]
    return tokens
