"""Which undeclared names are vectors or matrices. An outline says whether a term has many rows, and many columns."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from verify.operators import LOEWNER_ORDERS, ORDERS, loose_shape
from verify.reading import context
from verify.reading.formula.names import IDENTITIES
from verify.reading.formula.reader import Uses, rational
from verify.terms import ONE, Bind, Kind, Role, Symbol, Term, children, op_of, subterms

Outline = tuple[bool, bool]
SCALAR, COLUMN, MATRIX = (False, False), (True, False), (True, True)

LIKE_FIRST = frozenset(
    [
        "neg",
        "div",
        "pow",
        "inverse",
        "expectation",
        "conditional",
        "sum",
        "product",
        "integral",
        "antiderivative",
        "limit",
        "average",
        "member",
        "call",
        "conj",
        "matrix_power",
        "sqrt",
    ]
)
ALIKE = frozenset(("add", "hadamard", "eq", "ne", *LOEWNER_ORDERS, "inner"))
OF_SCALARS = frozenset(
    [
        "exp",
        "log",
        "logb",
        "sin",
        "cos",
        "tan",
        "tanh",
        "gamma",
        "factorial",
        "binomial",
        "max",
        "min",
        "floor",
        "ceil",
        "erf",
        "sign",
    ]
)
_OF_MATRICES = ("trace", "det", "rank", "pinv", "inverse", "vec", "kron", "nuclear", "eig_min", "eig_max", "spectral")
_RATES = (r"\sigma", r"\tau", r"\eta", r"\lambda")


def letter_of(symbol: Symbol) -> str:
    return context.letter_of(symbol.name).rstrip("}").rpartition("{")[2].lstrip("\\")


def is_capital(symbol: Symbol) -> bool:
    return letter_of(symbol)[:1].isupper()


def is_identity(symbol: Term) -> bool:
    return isinstance(symbol, Symbol) and not symbol.role and symbol.name.partition("_")[0] in IDENTITIES


def head_of(term: Term) -> Term:
    """The symbol that decides the term's shape, if one does."""
    while op_of(term) in LIKE_FIRST:
        term = children(term)[0]
    return term


class Outlines:
    def __init__(self, terms: Sequence[Term], undeclared: Collection[Symbol], uses: Uses, stated: bool) -> None:
        described, self.dots = uses.described, uses.dots
        self.parts = list(dict.fromkeys(part for term in terms for part in subterms(term)))
        self.open = {
            symbol for symbol in undeclared if symbol.kind >= Kind.REAL and "scalar" not in described.get(symbol, ())
        }
        self.stated = stated
        self.found = {
            symbol: COLUMN if "vector" in words else MATRIX
            for symbol, words in described.items()
            if symbol in self.open and words & {"vector", "matrix", "square"}
        }
        self.scalars = {symbol for part in self.parts for symbol in _shown_scalar(part)}
        self._known: dict[Term, Outline] = {}
        self.matrices = {symbol for symbol, outline in self.found.items() if outline == MATRIX}  # beyond doubt
        self.matrices |= {symbol for part in self.parts for symbol in _shown_matrix(part)}

    def solve(self) -> dict[Symbol, Outline]:
        for part in self.parts:
            self._seed(part)
        for _ in range(8):
            before = dict(self.found)
            if self.found or any(self.of(part) != SCALAR for part in self.parts):
                self.found |= {symbol: MATRIX for symbol in self.open if is_identity(symbol)}
            for left, right in self.dots:
                if COLUMN in (self.of(left), self.of(right)) and self._may_be_dotted(left, right):
                    self._demand(right if self.of(left) == COLUMN else left, COLUMN)
            # What a product shows is surer than what a sum does, since a sum goes wrong if a product is not yet known.
            for part in sorted(reversed(self.parts), key=lambda part: op_of(part) != "mul"):
                self._spread(part)
            if self.found == before:
                break
        return self.found

    def _may_be_dotted(self, left: Term, right: Term) -> bool:
        heads = [head_of(side) for side in (left, right) if self.of(side) == SCALAR]
        return (
            all(isinstance(head, Symbol) and letter_of(head) in (*"uvwxz", "phi", "varphi") for head in heads)
            and self.of(left) == COLUMN
        )

    def _narrow(self, term: Term, side: int = 1) -> None:
        """The term has one column, or one row if `side` is 0. So some capital in it is a vector after all."""
        op, args = op_of(term), children(term)
        wide = [arg for arg in args if self.of(arg) != SCALAR]
        if op == "add" or (op == "mul" and wide):
            for arg in wide if op == "add" else wide[-1:] if side else wide[:1]:
                self._narrow(arg, side)
        elif op == "transpose" or op in LIKE_FIRST:
            self._narrow(args[0], side ^ (op == "transpose"))
        elif (
            side
            and isinstance(term, Symbol)
            and self.found.get(term) == MATRIX
            and term not in self.matrices
            and not is_identity(term)
        ):
            self.found[term] = COLUMN
            self._known.clear()

    def of(self, term: Term) -> Outline:
        if term not in self._known:
            self._known[term] = self._outline(term)
        return self._known[term]

    def _outline(self, term: Term) -> Outline:
        op, parts = op_of(term), [self.of(child) for child in children(term)]
        if isinstance(term, Symbol) and term in self.found:
            return self.found[term]
        if op in LIKE_FIRST:
            return parts[0]
        if op in ("transpose", "pinv"):
            return parts[0][1], parts[0][0]
        if op in ("add", "hadamard", "kron", "cases"):
            return any(rows for rows, _ in parts), any(columns for _, columns in parts)
        if op == "mul":
            return product_outline(parts)
        if op in ("variance", "covariance", "diag"):
            return parts[0][0], parts[-1][0]
        if op in ("hstack", "vstack"):
            return op == "vstack" or any(rows for rows, _ in parts), op == "hstack" or any(
                columns for _, columns in parts
            )
        if op == "vec":
            return COLUMN
        if isinstance(term, Bind) and op in ("derivative", "argmin", "argmax"):
            by = parts[1] if op == "derivative" else self.of(term.variable)
            return by if parts[0] == SCALAR or op != "derivative" else parts[0] if by == SCALAR else MATRIX
        rows, columns = loose_shape(term)
        return rows != ONE, columns != ONE

    def _mark(self, symbol: Term, outline: Outline | None, insist: bool = False) -> None:
        if isinstance(symbol, Symbol) and symbol in self.open and symbol not in self.found:
            is_unlikely = outline == MATRIX and self.stated and not is_capital(symbol)
            if insist or (symbol not in self.scalars and not is_unlikely):
                self.found[symbol] = outline or (MATRIX if is_capital(symbol) else COLUMN)
                self._known.clear()

    def _seed(self, term: Term) -> None:
        op, args = op_of(term), children(term)
        if isinstance(term, Symbol) and any(font in term.name for font in (r"\mathbf", r"\boldsymbol", r"\vec")):
            self._mark(term, None, insist=True)
        elif op in ("transpose", "norm", "inner", "hadamard", "diag") or (op == "entry" and args[2] == ONE):
            for arg in args[: 2 if op in ("inner", "hadamard") else 1]:
                self._mark(
                    arg if op_of(arg) not in ("member", "call") else children(arg)[0],
                    COLUMN if op == "diag" and not _has_capital(arg) else None,
                    insist=True,
                )
                self._demand(arg, None)
        elif op in _OF_MATRICES or op in LOEWNER_ORDERS or op == "entry":
            for arg in args[: 1 if op == "entry" else 2]:
                self._demand(arg, None if op in ("kron", "trace", "pinv") else MATRIX)
        elif op == "pow" and rational(args[1]) == -1 and self._looks_like_matrices(args[0]):
            self._demand(args[0], MATRIX)
        elif isinstance(term, Bind) and op in ("integral", "average") and not self.stated:
            name = term.variable.name.rstrip("'")
            if Symbol(name, role=Role.FAMILY) in term.body.free:
                self._mark(Symbol(name), COLUMN)
        elif is_identity(term) and isinstance(term, Symbol) and term.name.partition("_")[2] in tuple("ndpmk"):
            self._mark(term, MATRIX)
        elif (
            op in ("mul", "eq")
            and any(is_identity(head_of(arg)) for arg in args)
            and any(letter_of(one) in tuple("ABMQUX") for one in term.free)
        ):
            self.found |= {symbol: MATRIX for symbol in term.free & self.open if is_identity(symbol)}
            for arg in args:
                if _has_capital(arg):
                    self._demand(arg, MATRIX)
        elif (
            op == "add"
            and any(is_identity(_last_factor(arg)) for arg in args)
            and any(_has_capital(arg) for arg in args)
        ):
            self._demand(term, MATRIX)

    def _looks_like_matrices(self, term: Term) -> bool:
        """`(AB)^{-1}` and `(A + B)^{-1}`; on a page, `V^{-1}` too."""
        capitals = [symbol for symbol in term.free if is_capital(symbol) and symbol in self.open - self.scalars]
        return len(capitals) == len(term.free) > self.stated

    def _demand(self, term: Term, outline: Outline | None) -> None:
        """The term is not a scalar."""
        op, args = op_of(term), children(term)
        if op in ("add", "cases"):
            for arg in args[:: 2 if op == "cases" else 1]:
                self._demand(arg, outline)
        elif op in LIKE_FIRST:
            if op not in ("pow", "sqrt") or _has_capital(args[0]):
                self._demand(args[0], outline)
        elif op == "mul" and all(self.of(arg) == SCALAR for arg in args):
            likely = [arg for arg in args if self._may_be_wide(arg)]
            for arg in likely[:-1]:
                if _has_capital(arg):
                    self._demand(arg, MATRIX)
            capitals = [arg for arg in likely if _has_capital(arg)]
            for arg in (capitals if outline == MATRIX and capitals else likely)[-1:]:
                self._demand(arg, outline)
        elif op == "derivative" and self.of(term) == SCALAR:
            self._demand(args[1], outline)
        else:
            self._mark(term, outline)

    def _may_be_wide(self, term: Term) -> bool:
        head = head_of(term)
        if op_of(head) in ("add", "mul"):
            return (all if op_of(head) == "add" else any)(map(self._may_be_wide, children(head)))
        return head in self.open and head not in self.scalars and (op_of(term) != "pow" or _has_capital(term))

    def _spread(self, term: Term) -> None:
        op, args = op_of(term), children(term)
        if op in ALIKE:
            outlines = [self.of(arg) for arg in args]
            is_small = any(
                outline == SCALAR and _is_small_latin(arg) for arg, outline in zip(args, outlines, strict=True)
            )
            widest = (
                COLUMN if COLUMN in outlines or (is_small and MATRIX in outlines and not self.stated) else max(outlines)
            )
            if op == "add" and any(rational(arg) for arg in args) and not self.stated:
                self._narrow(term)
            for arg, outline in zip(args, outlines, strict=True):
                if outline == SCALAR != widest:
                    self._demand(arg, widest)
                elif outline == MATRIX and widest == COLUMN:
                    self._narrow(arg)
        elif op in OF_SCALARS and self.of(args[0]) == (False, True):
            self._narrow(args[0])
        elif op == "member" and len(args) == 2 and isinstance(family := args[0], Symbol) and self.of(term) == SCALAR:
            self._narrow(Symbol(family.name))
        elif op == "mul" and any(self.of(arg) != SCALAR for arg in args):
            self._spread_in_product(args)
        elif op == "normal_law" and self.of(args[1]) == MATRIX:
            self._demand(args[0], COLUMN)
        elif op == "normal_law" and self.of(args[0]) == COLUMN:
            self._demand(args[1], MATRIX)

    def _spread_in_product(self, factors: Sequence[Term]) -> None:
        for place, factor in enumerate(factors):
            if self.of(factor) != SCALAR or not self._may_be_wide(factor):
                continue
            before = product_outline(self.of(other) for other in factors[:place])
            later = [other for other in factors[place + 1 :] if self.of(other) != SCALAR or self._may_be_wide(other)]
            is_alone = all(is_identity(other) or self.of(other) == SCALAR for other in factors)
            head = head_of(factor)
            if _has_capital(factor) and not is_alone and (before[1] or (later and self.of(later[0])[0])):
                self._demand(factor, MATRIX if later or before[0] else None)
            elif (
                before[1]
                and not later
                and not is_alone
                and not (before[0] and isinstance(head, Symbol) and head.name in _RATES)
            ):
                self._demand(factor, COLUMN)


def product_outline(outlines: Iterable[Outline]) -> Outline:
    result = SCALAR
    for outline in outlines:
        if outline != SCALAR:
            result = outline if result == SCALAR else SCALAR if result == outline == COLUMN else (result[0], outline[1])
    return result


def _has_capital(term: Term) -> bool:
    head = head_of(term)
    if op_of(head) in ("add", "mul"):
        return (all if op_of(head) == "add" else any)(map(_has_capital, children(head)))
    return isinstance(head, Symbol) and is_capital(head) and letter_of(head) != "N"


def _is_small_latin(term: Term) -> bool:
    head = head_of(term)
    return isinstance(head, Symbol) and letter_of(head) in (*"abcdefghmuvwxyz", "mu", "varepsilon", "epsilon")


def _shown_matrix(term: Term) -> list[Term]:
    op, args = op_of(term), children(term)
    if op == "mul":
        return [
            head_of(left)
            for left, right in pairwise(args)
            if _has_capital(left) and op_of(right) != "transpose" and op_of(head_of(right)) == ""
        ]
    return [head_of(args[0])] if op in ("pow", "abs", "det", "trace", "rank", "inverse", "vec", *LOEWNER_ORDERS) else []


def _last_factor(term: Term) -> Term:
    head = head_of(term)
    return children(head)[-1] if op_of(head) == "mul" else head


def _shown_scalar(term: Term) -> list[Term]:
    """The symbols that this node shows to be scalars."""
    op, args = op_of(term), children(term)
    if op in OF_SCALARS or (op in ORDERS and any(rational(arg) is not None for arg in args)):
        places = list(args)
    elif op in ("div", "pow"):
        places = [args[1], *([args[0]] if op == "pow" and not _has_capital(args[0]) else [])]
    elif op == "add" and any(rational(arg) for arg in args):
        places = list(args)
    else:
        return []
    found = []
    while places:
        place = places.pop()
        if op_of(place) in ("add", "neg", "member", "call", "div") or (
            op_of(place) == "pow" and not _has_capital(place)
        ):
            places += children(place)[: None if op_of(place) == "add" else 1]
        elif op_of(place) == "mul" and not any(_may_hide_vectors(part) for part in children(place)):
            places += children(place)
        else:
            found.append(place)
    return found


def _may_hide_vectors(factor: Term) -> bool:
    return op_of(factor) == "transpose" or any(
        r"\math" in symbol.name or r"\bold" in symbol.name or r"\vec" in symbol.name for symbol in factor.free
    )
