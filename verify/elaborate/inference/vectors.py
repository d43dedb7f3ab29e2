"""Which undeclared names are vectors or matrices. Notation such as a transpose starts it, and the rest follows."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from verify.elaborate.formula import Uses
from verify.elaborate.formula.reader import rational
from verify.elaborate.inference import clues
from verify.elaborate.inference.clues import ALIKE, LIKE_FIRST, OF_SCALARS, has_capital, head_of, is_identity, letter_of
from verify.operators import LOEWNER_ORDERS, loose_shape
from verify.syntax.layout.vocabulary import words
from verify.terms import ONE, Bind, Kind, Role, Symbol, Term, children, op_of, subterms


class Outline(NamedTuple):
    """Whether a term has many rows, and many columns."""

    rows: bool
    columns: bool


SCALAR, COLUMN, ROW, MATRIX = Outline(False, False), Outline(True, False), Outline(False, True), Outline(True, True)

_OF_MATRICES = words("det rank inverse vec nuclear eig_min eig_max spectral") | {*LOEWNER_ORDERS}
_VECTOR_LETTERS = words("a b c d e f g h m u v w x y z mu epsilon varepsilon")
_DOTTED_LETTERS = words("u v w x z phi varphi")
_RATES = words("sigma tau eta lambda")  # scalars, even after a matrix
_SIZED = words("_n _d _p")  # subscripts that make `I` the identity
_ROUNDS = 8


class Outlines:
    def __init__(self, terms: Sequence[Term], undeclared: Collection[Symbol], uses: Uses, stated: bool) -> None:
        self.stated = stated
        self.parts = list(dict.fromkeys(part for term in terms for part in subterms(term)))
        said = {symbol: uses.described.get(symbol, set()) for symbol in undeclared if symbol.kind >= Kind.REAL}
        self.open: set[Term] = {symbol for symbol in said if "scalar" not in said[symbol]}
        self.found: dict[Term, Outline] = {symbol: COLUMN for symbol in said if "vector" in said[symbol]}
        self.found |= {symbol: MATRIX for symbol in said if said[symbol] & {"matrix", "square"}}
        self.scalars = {symbol for part in self.parts for symbol in clues.shown_scalar(part)}
        self.matrices = {symbol for part in self.parts for symbol in clues.shown_matrix(part)} | self.found.keys()
        self._known: dict[Term, Outline] = {}
        self._solve(uses.dots)

    def _solve(self, dots: Sequence[tuple[Term, Term]]) -> None:
        for part in self.parts:
            self._seed(part)
        if all(self.of(part) == SCALAR for part in self.parts):
            return
        self._note(dict.fromkeys(filter(is_identity, self.open), MATRIX))
        # A sum goes wrong if a product in it is not yet known, so the products come first.
        order = [part for part in reversed(self.parts) if op_of(part) == "mul"]
        order += [part for part in self.parts if op_of(part) != "mul"]
        for _ in range(_ROUNDS):
            before = dict(self.found)
            for left, right in dots:
                if self.of(left) == COLUMN and letter_of(head_of(right)) in _DOTTED_LETTERS:
                    self._demand(right, COLUMN)
            for points in self._points:
                if COLUMN in map(self.of, points):
                    self._spread_among(points, [*map(self.of, points)])
            for part in order:
                self._spread(part)
            if self.found == before:
                return

    @cached_property
    def _points(self) -> list[list[Term]]:
        """Those at which each function with a gradient is taken. Other letters, as the p of densities, are reused."""
        calls = [part.children for part in self.parts if part.op == "call" and len(part.children) == 2]
        slopes = [part.children for part in self.parts if part.op == "derivative"]
        groups = [
            [at, *(point for head, point in calls if head == body.children[0])]
            for body, at, *_ in slopes
            if body.children in calls
        ]
        # An author who sets vectors in bold means a number by a plain letter.
        return [points for points in groups if not any(clues.is_bold(one) for point in points for one in point.free)]

    def of(self, term: Term) -> Outline:
        if term not in self._known:
            self._known[term] = self.found.get(term) or self._outline(term)
        return self._known[term]

    def _outline(self, term: Term) -> Outline:
        op, parts = op_of(term), [self.of(child) for child in children(term)]
        match op:
            case _ if op in LIKE_FIRST:
                return parts[0]
            case "transpose" | "pinv":
                return Outline(parts[0].columns, parts[0].rows)
            case "add" | "hadamard" | "kron" | "cases" | "hstack" | "vstack":
                rows, columns = map(any, zip(*parts, strict=True))
                return Outline(rows or op == "vstack", columns or op == "hstack")
            case "mul":
                return _of_product(parts)
            case "variance" | "covariance" | "diag":
                return Outline(parts[0].rows, parts[-1].rows)
            case "vec":
                return COLUMN
            case "derivative":
                return max(parts) if SCALAR in parts else MATRIX
            case "argmin" | "argmax" if isinstance(term, Bind):
                return self.of(term.variable)
        return Outline(*(size != ONE for size in loose_shape(term)))

    def _note(self, outlines: dict[Term, Outline]) -> None:
        self.found |= outlines
        self._known.clear()

    def _mark(self, term: Term, outline: Outline | None, insist: bool = False) -> None:
        """With no outline, a capital is a matrix and any other letter a vector."""
        is_unlikely = term in self.scalars or (outline == MATRIX and self.stated and not clues.is_capital(term))
        if term in self.open and term not in self.found and (insist or not is_unlikely):
            self._note({term: outline or (MATRIX if clues.is_capital(term) else COLUMN)})

    def _seed(self, term: Term) -> None:
        op, args = op_of(term), children(term)
        if clues.is_bold(term) or (is_identity(term) and isinstance(term, Symbol) and term.name[1:] in _SIZED):
            self._mark(term, None, insist=clues.is_bold(term))
        elif op in ("transpose", "norm", "inner", "hadamard", "diag") or (op == "entry" and args[2] == ONE):
            for arg in args if op in ALIKE else args[:1]:
                self._mark(children(arg)[0] if op_of(arg) in ("member", "call") else arg, None, insist=True)
                self._demand(arg, None)
        elif op in _OF_MATRICES or op in ("entry", "kron", "trace", "pinv"):
            for arg in args[:1] if op == "entry" else args:
                self._demand(arg, None if op in ("kron", "trace", "pinv") else MATRIX)
        elif op == "pow" and rational(args[1]) == -1:
            # (AB)⁻¹ and (A + B)⁻¹; on a page, V⁻¹ too.
            letters = args[0].free
            if len(letters) > self.stated and all(self._may_be_wide(one) and has_capital(one) for one in letters):
                self._demand(args[0], MATRIX)
        elif isinstance(term, Bind) and op in ("integral", "average") and not self.stated:
            if Symbol(name := term.variable.name.rstrip("'"), role=Role.FAMILY) in term.body.free:
                self._mark(Symbol(name), COLUMN)
        elif op in ("add", "mul", "eq") and _has_identity_among_matrices(term):
            for part in (*filter(is_identity, term.free), *filter(has_capital, args)):
                self._demand(part, MATRIX)

    def _demand(self, term: Term, outline: Outline | None) -> None:
        """The term is not a scalar."""
        op, args = op_of(term), children(term)
        if op in ("add", "cases"):
            for arg in args[:: 2 if op == "cases" else 1]:
                self._demand(arg, outline)
        elif op in LIKE_FIRST:
            if op not in ("pow", "sqrt") or has_capital(args[0]):
                self._demand(args[0], outline)
        elif op == "mul" and all(self.of(arg) == SCALAR for arg in args):
            # Scalars are written first, so the last likely factor has the shape, and capitals before it are matrices.
            likely = [*filter(is_identity, args)] or [*filter(self._may_be_wide, args)]
            capitals = [*filter(has_capital, likely)]
            for arg in (capitals if outline == MATRIX and capitals else likely)[-1:]:
                self._demand(arg, outline)
            for arg in filter(has_capital, likely[:-1]):
                self._demand(arg, MATRIX)
        elif op == "derivative" and self.of(term) == SCALAR:
            self._demand(args[1], outline)
        else:
            self._mark(term, outline)

    def _narrow(self, term: Term, is_last: bool = True) -> None:
        """The term has one column, or else one row. So a capital at that end of it is a vector after all."""
        op, wide = op_of(term), [arg for arg in children(term) if self.of(arg) != SCALAR]
        if op in ("add", "mul"):
            for arg in wide if op == "add" else wide[-1:] if is_last else wide[:1]:
                self._narrow(arg, is_last)
        elif op == "transpose" or op in LIKE_FIRST:
            self._narrow(children(term)[0], is_last != (op == "transpose"))
        elif is_last and self.found.get(term) == MATRIX and term not in self.matrices and not is_identity(term):
            self._note({term: COLUMN})

    def _may_be_wide(self, term: Term) -> bool:
        head = head_of(term)
        if op_of(head) in ("add", "mul"):
            return (all if op_of(head) == "add" else any)(map(self._may_be_wide, children(head)))
        return head in self.open and head not in self.scalars and (op_of(term) != "pow" or has_capital(term))

    def _spread(self, term: Term) -> None:
        op, args = op_of(term), children(term)
        outlines = [*map(self.of, args)]
        if op == "member" and len(args) == 2 and self.of(term) == SCALAR and isinstance(args[0], Symbol):
            self._narrow(Symbol(args[0].name))
        elif not any(map(any, outlines)):
            if op in ("add", "eq") and any(map(self._is_settled, args)):
                self.scalars.update(head for head in map(head_of, args) if head in self.open)
        elif op in ALIKE:
            self._spread_among(args, outlines)
        elif op == "mul":
            self._spread_in_product(args)
        elif op == "div" and outlines[1] == MATRIX:
            self._narrow(args[1])
        elif op in OF_SCALARS and outlines[0] == ROW:
            self._narrow(args[0])
        elif op == "normal_law":
            self._demand(args[0], COLUMN)
            self._demand(args[1], MATRIX)

    def _is_settled(self, scalar: Term) -> bool:
        """Whether it stays a scalar whatever is learnt later, as xᵀy and log x do."""
        op, args = op_of(head := head_of(scalar)), children(head)
        if op == "add":
            return any(map(self._is_settled, args))
        return self.of(args[-1]) != SCALAR if op == "mul" else op in ("log", "trace", "det", "norm", "inner")

    def _spread_among(self, terms: Sequence[Term], outlines: list[Outline]) -> None:
        pending = [term for term, outline in zip(terms, outlines, strict=True) if outline == SCALAR]
        looks_narrow = any(letter_of(head_of(term)) in _VECTOR_LETTERS or rational(term) for term in pending)
        is_column = COLUMN in outlines or (MATRIX in outlines and looks_narrow and not self.stated)
        for term, outline in zip(terms, outlines, strict=True):
            if outline == SCALAR:
                self._demand(term, COLUMN if is_column else max(outlines))
            elif outline == MATRIX and is_column:
                self._narrow(term)

    def _spread_in_product(self, factors: Sequence[Term]) -> None:
        if all(is_identity(factor) or op_of(factor) == "identity" or self.of(factor) == SCALAR for factor in factors):
            return
        likely = [factor for factor in factors if self.of(factor) != SCALAR or self._may_be_wide(factor)]
        before = SCALAR
        for factor, after in zip(likely, [*likely[1:], None], strict=True):
            if self.of(factor) != SCALAR:
                pass
            elif has_capital(factor) and (before.columns or (after and self.of(after).rows)):
                self._demand(factor, MATRIX if after or before.rows else None)
            elif before.columns and not after and not (before.rows and letter_of(head_of(factor)) in _RATES):
                self._demand(factor, COLUMN)
            before = _of_product((before, self.of(factor)))


def _of_product(outlines: Iterable[Outline]) -> Outline:
    """Two columns in a row are a dot product."""
    result = SCALAR
    for outline in outlines:
        if result == SCALAR or outline == SCALAR:
            result = max(result, outline)
        else:
            result = SCALAR if result == outline == COLUMN else Outline(result.rows, outline.columns)
    return result


def _has_identity_among_matrices(term: Term) -> bool:
    """`A + λI` and `AI = A`, but not `V = IR`."""
    heads = [head_of(arg) for arg in children(term)]
    if op_of(term) == "add":
        lasts = [children(head)[-1] if op_of(head) == "mul" else head for head in heads]
        return any(map(is_identity, lasts)) and sum(map(has_capital, heads)) > 1
    return any(map(is_identity, heads)) and any(letter_of(symbol) in tuple("ABMQUX") for symbol in term.free)
