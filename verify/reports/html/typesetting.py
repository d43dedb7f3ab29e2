"""LaTeX and witnesses as MathML. What cannot be typeset is shown as text."""

import re

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from verify.reports.wording import one_line, printable

_CONVERTER = LatexToMathML(macros={"mathbbm": r"\mathbb{#1}", "bm": r"\boldsymbol{#1}"}, fancy_error=False)
_MOST_CHARACTERS = 4000
_MOST_BRACES = 64

_ROW = r"\[[^\[\]]*\]"
_MATRIX = re.compile(rf"(\[{_ROW}(?:,\s*{_ROW})*\])")
_WORDS = re.compile(r"(?<![\\\w{])[A-Za-z]{2,}\s+[A-Za-z]{2,}|\b(?:is|are|an?) [a-z]{3,}")


def formula(latex: str) -> Markup:
    if len(latex) <= _MOST_CHARACTERS and _depth(latex) <= _MOST_BRACES:
        try:
            # Inline mathematics in display style stays on the left, and in the flow of its line.
            return Markup(_CONVERTER.convert_with_local_state(rf"\displaystyle {printable(latex)}", displaystyle=False))
        except LatexError:
            pass
    return Markup("<code>{}</code>").format(one_line(latex, _MOST_CHARACTERS))


def given(text: str) -> Markup:
    """A given is LaTeX, unless it is a sentence about a guess."""
    is_prose = _WORDS.search(re.sub(r"\\text[a-z]*\{[^{}]*\}", "", text))
    return escape(printable(text)) if is_prose else formula(text)


def values(text: str) -> Markup:
    """Plain text, with each `[[a,b],[c,d]]` in it set as a matrix."""
    pieces = _MATRIX.split(printable(text))
    return Markup().join(_matrix(piece) if index % 2 else piece for index, piece in enumerate(pieces))


def _matrix(text: str) -> Markup:
    def cell(entry: str) -> Markup:
        return Markup("<mtd><mn>{}</mn></mtd>").format(entry.strip().replace("-", "−"))

    rows = (Markup().join(map(cell, row[1:-1].split(","))) for row in re.findall(_ROW, text))
    table = Markup().join(Markup("<mtr>{}</mtr>").format(row) for row in rows)
    return Markup("<math><mrow><mo>[</mo><mtable>{}</mtable><mo>]</mo></mrow></math>").format(table)


def _depth(latex: str) -> int:
    """The converter recurses in compiled code, where running out of stack would end the process."""
    depth = deepest = 0
    for mark in re.findall(r"[{}]|\\left|\\right", latex):
        depth += 1 if mark in ("{", r"\left") else -1
        deepest = max(deepest, depth)
    return deepest
