"""The most general shapes under which the formulas fit together."""

from collections.abc import Sequence

from verify.elaborate.context import Context
from verify.elaborate.formula import Uses
from verify.elaborate.formula.reader import rational
from verify.elaborate.inference import vectors
from verify.elaborate.inference.clues import ALIKE, LIKE_FIRST, OF_SCALARS, is_identity
from verify.operators import LOEWNER_ORDERS, ORDERS, is_scalar, loose_shape, same_size
from verify.syntax.layout.vocabulary import words
from verify.terms import ONE, SCALAR, Apply, Bind, Kind, Shape, Symbol, Term, as_term, children, op_of, subterms

_Size = Term | int  # an integer names a size that is not known yet
_Shape = tuple[_Size, _Size]
_SQUARE = words("exp matrix_exp pow inverse matrix_power sqrt trace det abs eig_min eig_max") | {*LOEWNER_ORDERS}


def shapes_of(terms: Sequence[Term], undeclared: Sequence[Symbol], uses: Uses, context: Context) -> dict[Symbol, Shape]:
    """Those of the undeclared symbols that are not scalars."""
    if not undeclared or not (found := vectors.Outlines(terms, undeclared, uses, context.stated)).found:
        return {}
    sizes = _Sizes(found, context)
    wide = [symbol for symbol in undeclared if symbol in sizes.shapes]
    for symbol in wide:
        if "square" in uses.described.get(symbol, ()):
            sizes.join(*sizes.shapes[symbol])
    for term in terms:
        for part in children(term) if op_of(term) == "and" else (term,):
            sizes.take(part)
    names: dict[_Size, Term] = {}

    def named(size: _Size, name: str) -> Term:
        size = sizes.find(size)
        return size if isinstance(size, Term) else names.setdefault(size, Symbol(name, kind=Kind.NATURAL))

    shapes = {
        symbol: (named(rows, f"n_{{{symbol.name}}}"), named(columns, f"m_{{{symbol.name}}}"))
        for symbol in sorted(wide, key=is_identity)
        for rows, columns in [sizes.shapes[symbol]]
    }
    return {symbol: shape for symbol, shape in shapes.items() if shape != SCALAR}


class _Sizes:
    """Union–find over sizes. Two known sizes never merge: that clash is the judge's to report."""

    def __init__(self, found: vectors.Outlines, context: Context) -> None:
        self.outline, self.context = found.of, context
        self._parents: list[_Size] = []
        self.shapes = {symbol: self._like(symbol) for symbol in found.found}
        self._lengths = {rows for rows, _ in self.shapes.values()} - {ONE}
        self._known: dict[Term, _Shape] = {}
        self._arguments: dict[tuple[Term, int], _Size] = {}  # the lengths of the vectors that each function takes
        self._clashed = False

    def _new(self) -> _Size:
        self._parents.append(len(self._parents))
        return len(self._parents) - 1

    def _like(self, term: Term) -> _Shape:
        rows, columns = self.outline(term)
        return self._new() if rows else ONE, self._new() if columns else ONE

    def find(self, size: _Size) -> _Size:
        while isinstance(size, int) and self._parents[size] != size:
            size = self._parents[size]
        return size

    def join(self, first: _Size, second: _Size) -> None:
        pair = first, second = self.find(first), self.find(second)
        is_length = not self._lengths.isdisjoint(pair)
        # A slip must not shrink a vector to a scalar and so hide itself: only a width may turn out to be 1.
        if ONE in pair and is_length:
            self._clashed = True
        elif isinstance(first, int):
            self._parents[first] = second
        elif isinstance(second, int):
            self._parents[second] = first
        else:
            self._clashed |= not same_size(first, second)
        if is_length and ONE not in pair:
            self._lengths.update(pair)

    def _fit(self, first: _Shape, second: _Shape) -> None:
        for one, other in zip(first, second, strict=True):
            self.join(one, other)

    def _fit_if_free(self, first: _Size, second: _Size) -> None:
        if any(isinstance(self.find(size), int) for size in (first, second)):
            self.join(first, second)

    def take(self, formula: Term) -> None:
        """Learn from the formula, unless it contradicts the earlier ones of a page. Then it alone shows a fault."""
        before, self._clashed, self._known = [*self._parents], False, {}
        self._of(formula)
        if self._clashed and not self.context.stated:
            self._parents = [*before, *range(len(before), len(self._parents))]

    def _of(self, term: Term) -> _Shape:
        if isinstance(term, Symbol) and is_identity(term) and term in self.shapes:
            letter = term.name.partition("_")[2]
            size = Symbol(letter, kind=Kind.NATURAL) if letter.isalpha() else self._new()
            return size, size
        if term in self._known:
            return self._known[term]
        parts = [self._of(child) for child in children(term)]
        self._constrain(term, parts)
        shape = self.shapes.get(term) or self._shape(term, parts)
        if not any(map(is_identity, term.free)):  # each `I` has a size of its own
            self._known[term] = shape
        return shape

    def _constrain(self, term: Term, parts: list[_Shape]) -> None:
        op, args = op_of(term), children(term)
        is_matrix = bool(args) and self.outline(args[0]) == vectors.MATRIX
        if op in _SQUARE and is_matrix:
            self.join(*parts[0])
        if op in ALIKE or op in ORDERS or op in ("cases", "distributed"):
            sized = [part for part, arg in zip(parts, args, strict=True) if rational(arg) != 0]
            for part in parts[2::2] if op == "cases" else sized[1:]:
                self._fit(part, parts[0] if op == "cases" else sized[0])
        elif op in OF_SCALARS and not (op == "exp" and is_matrix):
            self._fit(parts[0], SCALAR)
        elif op in ("variance", "covariance"):
            for _, columns in parts:
                self.join(columns, ONE)
        elif op == "call":
            for place, part in enumerate(parts[1:]):
                if self.outline(args[place + 1]) == vectors.COLUMN and not self.context.stated:
                    self._fit_if_free(part[0], self._arguments.setdefault((args[0], place), part[0]))
        elif op == "normal_law" and parts[0] != SCALAR:
            self._fit(parts[1], (parts[0][0], parts[0][0]))
        elif isinstance(term, Bind) and op == "sum" and term.args[0] == ONE:
            self._tie_components(term)

    def _shape(self, term: Term, parts: list[_Shape]) -> _Shape:
        op, args = op_of(term), children(term)
        match op:
            case _ if op in (*LIKE_FIRST, "normal_law") or (op == "exp" and self.outline(args[0]) == vectors.MATRIX):
                return parts[0]
            case "add" | "hadamard" | "cases":
                return max(parts, key=lambda part: part != SCALAR)
            case "transpose" | "pinv":
                return parts[0][1], parts[0][0]
            case "mul":
                return self._product([part for part, arg in zip(parts, args, strict=True) if any(self.outline(arg))])
            case "variance" | "covariance" | "diag":
                return parts[0][0], parts[-1][0]
            case "hstack":
                return self._side_by_side(parts)
            case "vstack":
                return self._side_by_side([(columns, rows) for rows, columns in parts])[::-1]
            case "derivative" if parts[1] == SCALAR:
                return parts[0]
            case "derivative":
                return (parts[0][0], parts[1][0]) if any(self.outline(args[0])) else parts[1]
            case "identity" | "ones" if not term.free <= {*self.context.symbols}:
                size = self._new()
                return size, size if op == "identity" else self._like(term)[1]
            case "argmin" | "argmax" if not is_scalar(term):
                return loose_shape(term)
            case "kron" | "vec" | "argmin" | "argmax":
                return self._like(term)
        return loose_shape(term)

    def _product(self, parts: list[_Shape]) -> _Shape:
        result: _Shape = SCALAR
        for part in parts:
            if result == SCALAR:
                result = part
            elif result[1] == part[1] == ONE:
                self.join(result[0], part[0])
                result = SCALAR
            else:
                self.join(result[1], part[0])
                result = result[0], part[1]
        return result

    def _side_by_side(self, parts: list[_Shape]) -> _Shape:
        heights = [rows for rows, _ in parts if rows != ONE] or [ONE]
        for height in heights:
            self.join(height, heights[0])
        return heights[0], as_term(len(parts)) if all(columns == ONE for _, columns in parts) else self._new()

    def _tie_components(self, total: Bind) -> None:
        """In Σ x_i = 1ᵀx, the sum runs over all the components."""
        for part in subterms(total.body):
            match part:
                case Apply("member", (Symbol(name) as family, *indices)) if family not in self.shapes:
                    whole = self.shapes.get(Symbol(name.replace("{}", "")), ())
                    for size, index in zip(whole, indices, strict=False):
                        if index == total.variable:
                            self.join(size, total.args[1])
