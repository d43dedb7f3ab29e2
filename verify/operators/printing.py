"""Terms as LaTeX that reads back the same, and as plain text."""

import re
from decimal import Decimal

from quicktions import Fraction

from verify.operators.notation import Level, Printed
from verify.operators.record import OPERATORS
from verify.terms import Apply, Bind, Number, Symbol, Term
from verify.terms.greek import greek_letter

_ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "bar": "\u0304", "overline": "\u0304", "tilde": "\u0303"}
_ACCENTS |= {"widetilde": "\u0303", "dot": "\u0307", "vec": "\u20d7"}
_SIGNS = {"ell": "ℓ", "star": "*", "ast": "*", "bullet": "•", "cdot": "·", "mid": "|", "prime": "′", "lambda": "λ"}
_SIGNS |= {"Lambda": "Λ", "infty": "∞", "top": "ᵀ", "dots": "…", "ldots": "…", "cdots": "…", "left": "", "right": ""}


class _Printer:
    def __init__(self, is_latex: bool) -> None:
        self.is_latex = is_latex
        self._done: dict[Term, Printed] = {}

    def __call__(self, term: Term, at_least: int = 0) -> str:
        if term not in self._done:
            self._done[term] = self._printed(term)
        text, level = self._done[term]
        if level >= at_least:
            return text
        is_tall = self.is_latex and re.search(r"\\(frac|sum|prod|int|binom|begin)", text)
        return rf"\left({text}\right)" if is_tall else f"({text})"

    def _printed(self, term: Term) -> Printed:
        match term:
            case Number(value):
                return self._number(value)
            case Symbol():
                name = term.name + "'" * min(term.serial, 9)
                return name if self.is_latex else plain_name(name), Level.POWER if "^" in name else Level.ATOM
            case Apply() | Bind():
                return OPERATORS[term.op].printing(self, term)
        raise TypeError(term)

    def _number(self, value: Fraction) -> Printed:
        if value < 0:
            return "-" + self._number(-value)[0], Level.SUM
        # Decimal writes integers of any length, which `str` refuses to.
        top, bottom = str(Decimal(value.numerator)), str(Decimal(value.denominator))
        if bottom == "1":
            return top, Level.ATOM
        if len(bottom) > 2 and (places := next((k for k in range(40) if 10**k % value.denominator == 0), 0)):
            digits = str(Decimal(int(value * 10**places))).rjust(places + 1, "0")
            return f"{digits[:-places]}.{digits[-places:]}", Level.ATOM
        return (rf"\frac{{{top}}}{{{bottom}}}", Level.POWER) if self.is_latex else (f"{top}/{bottom}", Level.PREFIX)


def latex(term: Term) -> str:
    return _Printer(is_latex=True)(term)


def plain(term: Term) -> str:
    return _Printer(is_latex=False)(term)


def plain_name(name: str) -> str:
    name = name.replace("{}", "")
    name = re.sub(r"\\(?:math[a-z]+|boldsymbol|bm|operatorname|text[a-z]*)\s*\{([^{}]*)\}", r"\1", name)
    name = re.sub(r"\\([A-Za-z]+)", lambda found: _sign(found[1]), name)
    name = re.sub(r"\\([a-z]+)\s*\{(\w)\}", lambda found: _accented(found[1], found[2]) or found[0], name)
    return re.sub(r"([_^])\{(\w|\*)\}", r"\1\2", name)


def _accented(accent: str, letter: str) -> str:
    return letter + _ACCENTS[accent] if accent in _ACCENTS else ""


def _sign(command: str) -> str:
    return _SIGNS[command] if command in _SIGNS else greek_letter(command) or "\\" + command
