"""The most general shapes under which the formulas fit together."""

from collections.abc import Sequence

from verify.operators import LOEWNER_ORDERS, ORDERS, loose_shape, same_size
from verify.reading.context import Context
from verify.reading.formula.reader import Uses, rational
from verify.reading.inference.outlines import ALIKE, LIKE_FIRST, MATRIX, OF_SCALARS, Outlines, is_identity
from verify.terms import ONE, SCALAR, Apply, Bind, Kind, Role, Shape, Symbol, Term, as_term, children, op_of, subterms

_Size = Term | int  # an integer names a size that is not known yet
_Shape = tuple[_Size, _Size]
_SQUARE = ("pow", "inverse", "matrix_power", "sqrt", "trace", "det", "abs", "eig_min", "eig_max", *LOEWNER_ORDERS)


def shapes_of(terms: Sequence[Term], undeclared: Sequence[Symbol], uses: Uses, context: Context) -> dict[Symbol, Shape]:
    """Those of the undeclared symbols that are not scalars."""
    if not undeclared:
        return {}
    outlines = Outlines(terms, undeclared, uses, context.stated)
    if not outlines.solve():
        return {}
    sizes = _Sizes(outlines, context)
    for symbol, shape in sizes.shapes.items():
        if "square" in uses.described.get(symbol, ()):
            sizes.join(*shape)
    for term in terms:
        for part in children(term) if op_of(term) == "and" else (term,):
            sizes.take(part)
    named: dict[int, Term] = {}
    result = {}
    for symbol in (symbol for symbol in undeclared if symbol in sizes.shapes):
        rows, columns = (
            size
            if isinstance(size, Term)
            else named.setdefault(size, Symbol(f"{letter}_{{{symbol.name}}}", kind=Kind.NATURAL))
            for size, letter in zip(map(sizes.find, sizes.shapes[symbol]), "nm", strict=True)
        )
        if (rows, columns) != SCALAR:
            result[symbol] = rows, columns
    return result


class _Sizes:
    """Union–find over sizes. Two known sizes never merge: that clash is the judge's to report."""

    def __init__(self, outlines: Outlines, context: Context) -> None:
        self.outlines, self.context = outlines, context
        self.parents: list[_Size] = []
        self.shapes = {
            symbol: (self._new(rows), self._new(columns)) for symbol, (rows, columns) in outlines.found.items()
        }
        self._known: dict[Term, _Shape] = {}
        self._lengths = {rows for rows, _ in self.shapes.values()} - {ONE}
        self._clashed = False

    def _new(self, is_many: bool = True) -> _Size:
        if not is_many:
            return ONE
        self.parents.append(len(self.parents))
        return len(self.parents) - 1

    def find(self, size: _Size) -> _Size:
        while isinstance(size, int) and self.parents[size] != size:
            size = self.parents[size]
        return size

    def join(self, first: _Size, second: _Size) -> None:
        first, second = self.find(first), self.find(second)
        if ONE not in (first, second) and (first in self._lengths or second in self._lengths):
            self._lengths |= {first, second}
        if isinstance(first, int):
            self.parents[first] = second
        elif isinstance(second, int):
            self.parents[second] = first
        else:
            self._clashed |= not same_size(first, second)

    def take(self, formula: Term) -> None:
        """Learn from the formula, unless it contradicts the earlier ones. Then the fault shows in it alone."""
        before, self._clashed, self._known = [*self.parents], False, {}
        self.of(formula)
        if self._clashed and not self.context.stated:
            self.parents = before

    def _fit(self, first: _Shape, second: _Shape) -> None:
        # A slip must not shrink a vector to a scalar and so hide itself: only a second dimension may turn out to be 1.
        for one, other in zip(first, second, strict=True):
            if ONE not in (self.find(one), self.find(other)) or not self._is_length(one, other):
                self.join(one, other)
            else:
                self._clashed = True

    def _is_length(self, *sizes: _Size) -> bool:
        return any(self.find(size) in self._lengths for size in sizes)

    def of(self, term: Term) -> _Shape:
        if is_identity(term) and isinstance(term, Symbol) and term in self.shapes:
            known = self.context.names.get((Role.VARIABLE, name := term.name.partition("_")[2].strip("{}")))
            size = (
                self._new()
                if not name.isalpha()
                else known
                if isinstance(known, Symbol) and known.kind < Kind.REAL
                else Symbol(name, kind=Kind.NATURAL)
            )
            return size, size
        if term in self._known:
            return self._known[term]
        shape = self._shape(term, op_of(term), [self.of(child) for child in children(term)])
        if not any(map(is_identity, term.free)):
            self._known[term] = shape
        return shape

    def _shape(self, term: Term, op: str, parts: list[_Shape]) -> _Shape:
        args = children(term)
        if isinstance(term, Symbol) and term in self.shapes:
            return self.shapes[term]
        if op in _SQUARE and self.outlines.of(args[0])[0] == self.outlines.of(args[0])[1]:
            self._fit(parts[0], parts[0][::-1])
        if op in ALIKE or op in ORDERS or op in ("cases", "distributed"):
            step = 2 if op == "cases" else 1
            sized = [part for part, arg in zip(parts[::step], args[::step], strict=True) if rational(arg) != 0] or [
                SCALAR
            ]
            for part in sized[1:]:
                self._fit(sized[0], part)
            return max(sized, key=lambda part: part != SCALAR) if op in ("add", "hadamard", "cases") else SCALAR
        if op in OF_SCALARS and (op != "exp" or self.outlines.of(args[0]) != MATRIX):
            self._fit(parts[0], SCALAR)
        if isinstance(term, Bind) and op == "sum" and term.args[0] == ONE:
            self._tie_components(term)
        if op in LIKE_FIRST:
            return parts[0]
        if op in ("transpose", "pinv"):
            return parts[0][1], parts[0][0]
        if op == "mul":
            return self._product(args, parts)
        if op in ("variance", "covariance"):
            for rows, columns in parts:
                self._fit((rows, columns), (rows, ONE))
            return parts[0][0], parts[-1][0]
        if op in ("hstack", "vstack") and not all(self.outlines.of(arg) == (False, False) for arg in args):
            side = op == "vstack"
            for part, arg in zip(parts, args, strict=True):
                if self.outlines.of(arg)[side]:
                    self.join(part[side], max(parts, key=lambda other: other[side] != ONE)[side])
            shared = max(parts, key=lambda other: other[side] != ONE)[side]
            count = as_term(len(parts)) if all(part[not side] == ONE for part in parts) else self._new()
            return (count, shared) if side else (shared, count)
        if op == "diag":
            return parts[0][0], parts[0][0]
        if op == "normal_law" and parts[0] != SCALAR:
            self._fit(parts[1], (parts[0][0], parts[0][0]))
            return parts[0]
        if op == "derivative":
            return (
                parts[0]
                if parts[1] == SCALAR
                else parts[1]
                if self.outlines.of(args[0]) == (False, False)
                else (parts[0][0], parts[1][0])
            )
        rows, columns = self.outlines.of(term)
        if op in ("kron", "vec", "identity", "ones", "argmin", "argmax") and (
            op not in ("identity", "ones")
            or any(
                "?" in symbol.name or (symbol.name == "n" and symbol not in self.context.symbols)
                for symbol in term.free
            )
        ):
            size = self._new(rows)
            return size, size if op == "identity" else self._new(columns)
        return loose_shape(term)

    def _product(self, factors: Sequence[Term], parts: list[_Shape]) -> _Shape:
        result: _Shape = SCALAR
        for factor, part in zip(factors, parts, strict=True):
            if part == SCALAR or self.outlines.of(factor) == (False, False):
                continue
            if result == SCALAR:
                result = part
            elif result[1] == part[1] == ONE:
                self.join(result[0], part[0])
                result = SCALAR
            else:
                self._fit((result[1], ONE), (part[0], ONE))
                result = result[0], part[1]
        return result

    def _tie_components(self, total: Bind) -> None:
        """In Σ x_i = 1ᵀx, the sum runs over all the components."""
        for part in subterms(total.body):
            if (
                isinstance(part, Apply)
                and part.op == "member"
                and isinstance(family := part.args[0], Symbol)
                and family not in self.shapes
            ):
                whole = self.shapes.get(Symbol(family.name.replace("{}", "")))
                for size, index in zip(whole or (), part.args[1:], strict=False):
                    if index == total.variable and total.variable not in total.args[1].free:
                        self.join(size, total.args[1])
