"""SymPy expressions as LaTeX statements, so that they are read, cached and replayed like any other.

They go through our own terms, since what SymPy prints can be read in more than one way: `ab` may be one symbol.
"""

import re
from collections.abc import Sequence
from typing import Any

import sympy
from quicktions import Fraction
from sympy.core.function import AppliedUndef

from verify.operators import latex
from verify.operators.sympy_names import SYMPY_NAMES
from verify.terms import (
    FALSE,
    IMAGINARY,
    INFINITY,
    ONE,
    PI,
    TRUE,
    Kind,
    Role,
    Symbol,
    Term,
    apply,
    as_term,
    bind,
    from_digits,
)
from verify.terms.greek import greek_letter

_OPERATORS = {
    **{name: op for op, name in SYMPY_NAMES.items()},
    **{"Add": "add", "MatAdd": "add", "Mul": "mul", "MatMul": "mul"},
    **{"Equality": "eq", "Unequality": "ne", "StrictLessThan": "lt", "LessThan": "le"},
    **{"StrictGreaterThan": "gt", "GreaterThan": "ge", "And": "and", "Or": "or", "Not": "not", "Implies": "implies"},
    **{"Transpose": "transpose", "Trace": "trace", "Determinant": "det", "MatPow": "matrix_power"},
    **{"Identity": "identity", "ZeroMatrix": "zeros", "KroneckerProduct": "kron", "HadamardProduct": "hadamard"},
}
_CONSTANTS = {
    **{"Pi": PI, "Exp1": apply("exp", 1), "Infinity": INFINITY, "NegativeInfinity": -INFINITY},
    **{"BooleanTrue": TRUE, "BooleanFalse": FALSE},
}
_SETS = {Kind.BOOLEAN: r"\{0, 1\}", Kind.NATURAL: r"\mathbb{N}", Kind.INTEGER: r"\mathbb{Z}"}
_SETS |= {Kind.REAL: r"\mathbb{R}", Kind.COMPLEX: r"\mathbb{C}"}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": r"\ge", "nonpositive": r"\le", "nonzero": r"\ne"}
_READ_ASSUMPTIONS = {*_SIGNS, "integer", "real", "complex", "commutative", "finite"}


def as_latex(statement: Any, givens: Sequence[Any]) -> tuple[str, tuple[str, ...]]:
    """The claim and its givens, led by what the symbols' assumptions declare. Raises TypeError or ValueError."""
    if _is_decided(statement):
        raise ValueError(f"SymPy has already turned the claim into {statement}; build it with evaluate=False")
    translator = _Translator([part for part in (statement, *givens) if isinstance(part, sympy.Basic)])
    claim = translator.text(statement)
    texts = [translator.text(given) for given in givens if not (_is_decided(given) and given)]
    return claim, (*translator.declarations, *texts)


def _is_decided(value: Any) -> bool:
    return isinstance(value, bool | sympy.logic.boolalg.BooleanAtom)


class _Translator:
    def __init__(self, expressions: Sequence[Any]) -> None:
        self.declarations: list[str] = []
        self._symbols: dict[Any, Symbol] = {}
        self._taken = {
            name for name, constant in (("e", sympy.E), ("i", sympy.I)) if any(e.has(constant) for e in expressions)
        }
        self._taken |= {"e"} if any(expression.has(sympy.exp) for expression in expressions) else set()
        self._taken |= {"I", r"\pi", r"\Gamma"}
        matrices = [matrix for expression in expressions for matrix in expression.atoms(sympy.MatrixSymbol)]
        self._dimensions = {size for matrix in matrices for size in matrix.shape}

    def text(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        if not isinstance(value, sympy.Basic):
            raise TypeError(f"expected LaTeX or a SymPy relation, not {type(value).__name__}")
        return latex(self._term(value))

    def _term(self, node: Any) -> Term:
        kind = type(node).__name__
        if isinstance(node, sympy.Symbol | sympy.MatrixSymbol):
            return self._symbols.get(node) or self._declared(node)
        if isinstance(node, AppliedUndef):
            return apply("call", self._function(node), *map(self._term, node.args))
        if isinstance(node, sympy.Rational | sympy.Float):
            # A float stands for the decimal that it shows, as it would on a page.
            return as_term(Fraction(int(node.p), int(node.q)) if node.is_Rational else from_digits(str(node)))
        if isinstance(node, sympy.MatrixBase):
            return apply("vstack", *(apply("hstack", *map(self._term, row)) for row in node.tolist()))
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if kind in _OPERATORS and not (kind == "log" and len(node.args) > 1):
            return apply(_OPERATORS[kind], *map(self._term, node.args))
        return self._compound(kind, node)

    def _compound(self, kind: str, node: Any) -> Term:
        term = self._term
        match kind, node.args:
            case "ImaginaryUnit", _:
                self._declare(r"i := \sqrt{-1}")
                return IMAGINARY
            case "Pow", (base, exponent):
                if exponent == sympy.S.Half:
                    return apply("sqrt", term(base))
                return ONE / term(base) if exponent == -1 else term(base) ** term(exponent)
            case "log", (argument, base):
                return apply("logb", term(argument), term(base))
            case "Inverse", (matrix, *_):
                return apply("inverse", term(matrix))
            case "Equivalent" | "Xor", (left, right):
                return apply("iff" if kind == "Equivalent" else "xor", term(left), term(right))
            case "Piecewise", pieces:
                return apply("cases", *(term(part) for piece in pieces for part in piece.args))
            case "Sum" | "Product" | "Integral", (body, *limits) if all(len(limit) == 3 for limit in limits):
                return self._bound(kind.lower(), body, limits)
            case "Derivative", (body, *orders) if all(x.is_Symbol and count.is_Integer for x, count in orders):
                result = term(body)
                for variable in (term(x) for x, count in orders for _ in range(count)):
                    assert isinstance(variable, Symbol)
                    result = bind("derivative", variable, result, variable)
                return result
            case "Limit", (body, variable, point, side):
                direction = 0 if point.is_infinite else {"+": 1, "-": -1, "+-": 0}[str(side)]
                return self._bound("limit", body, [(variable, point, sympy.Integer(direction))])
        raise TypeError(f"SymPy's {kind} cannot be checked in this form: {node}; write the claim in LaTeX")

    def _bound(self, op: str, body: Any, limits: Sequence[Any]) -> Term:
        """The first limit is the innermost. A bound variable is not declared, unless it is also free elsewhere."""
        if not limits:
            return self._term(body)
        *inner, (variable, low, high) = limits
        ends = self._term(low), self._term(high)
        outer = self._symbols.get(variable)
        name = outer.name if outer else self._name(variable.name)
        is_whole = op in ("sum", "product") or (op == "limit" and variable.is_integer)
        self._symbols[variable] = bound = Symbol(name, kind=Kind.INTEGER if is_whole else Kind.REAL)
        result = bind(op, bound, self._bound(op, body, inner), *ends)
        del self._symbols[variable]
        if outer:
            self._symbols[variable] = outer
        return result

    def _declared(self, node: Any) -> Symbol:
        name = self._name(node.name)
        if node.is_Matrix:
            rows, columns = map(self._term, node.shape)
            symbol = Symbol(name, (rows, columns))
            self._declare(rf"{name} \in \mathbb{{R}}^{{{latex(rows)} \times {latex(columns)}}}")
        else:
            symbol = Symbol(name, kind=self._kind(node))
            self._declare(rf"{name} \in {_SETS[symbol.kind]}")
            if sign := next((sign for word, sign in _SIGNS.items() if getattr(node, f"is_{word}")), None):
                self._declare(f"{name} {sign} 0")
        self._symbols[node] = symbol
        return symbol

    def _kind(self, node: Any) -> Kind:
        kept = {word: True for word, holds in node.assumptions0.items() if holds and word in _READ_ASSUMPTIONS}
        if node.assumptions0 != sympy.Symbol("x", **kept).assumptions0:
            raise ValueError(f"of the assumptions on {node}, only signs, integer, real and complex are understood")
        if node in self._dimensions:
            return Kind.NATURAL
        return Kind.INTEGER if node.is_integer else Kind.COMPLEX if node.is_complex and not node.is_real else Kind.REAL

    def _function(self, call: Any) -> Symbol:
        if call.func not in self._symbols:
            if call.func._kwargs:
                raise ValueError(f"assumptions on the function {call.func} are not understood; state them as givens")
            self._symbols[call.func] = Symbol(name := self._name(call.func.name), role=Role.FUNCTION)
            domain = r" \times ".join([r"\mathbb{R}"] * len(call.args))
            self._declare(rf"{name}: {domain} \to \mathbb{{R}}")
        return self._symbols[call.func]

    def _name(self, wanted: str) -> str:
        """The name in LaTeX. One that is taken, by another symbol or by a constant, gets a prime."""
        if not (parts := re.fullmatch(r"\\?([A-Za-z]+)(?:_\{?([A-Za-z0-9]+)\}?|(\d+))?", wanted)):
            raise ValueError(f"the name {wanted!r} is not letters with an optional subscript")
        stem, index = parts[1], parts[2] or parts[3]
        if len(stem) > 1:
            stem = f"\\{stem}" if greek_letter(stem) else rf"\mathrm{{{stem}}}"
        name = stem if not index else f"{stem}_{{{index}}}" if index.isdigit() else rf"{stem}_{{\mathrm{{{index}}}}}"
        while name in self._taken:
            name += "'"
        self._taken.add(name)
        return name

    def _declare(self, text: str) -> None:
        if text not in self.declarations:
            self.declarations.append(text)
