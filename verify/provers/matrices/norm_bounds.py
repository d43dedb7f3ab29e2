"""Classical inequalities between norms, at the arguments that a claim has."""

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import NamedTuple

from verify.operators import is_scalar, loose_shape, same_shape, shape_error
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.inverses import canonical
from verify.provers.matrices.polynomials import Polynomial, reciprocal, times, total
from verify.provers.matrices.premises import NORMS
from verify.provers.matrices.traces import is_finite_sum
from verify.terms import INFINITY, ONE, TWO, Apply, Bind, Term, apply, bind, children, op_of

MOST_NORMS = 14
TRIANGLE = "the triangle inequality"
CAUCHY_SCHWARZ = "the Cauchy–Schwarz inequality"
PRODUCTS = "norms are submultiplicative"
COMPARISON = "the comparison of norms"

Lemmas = Iterator[tuple[str, Term]]


class Norm(NamedTuple):
    op: str
    p: Term | None = None

    def of(self, term: Term) -> Term:
        return apply(self.op, term, *filter(None, [self.p]))


EUCLIDEAN, SPECTRAL, NUCLEAR = Norm("norm", TWO), Norm("spectral"), Norm("nuclear")


def at_most(low: Term, high: Term) -> Term:
    return apply("le", low, high)


def splits(term: Term) -> Iterator[tuple[Term, Term]]:
    """The ways to read a written product as that of two matrices."""

    def flat(part: Term) -> list[Term]:
        return (
            [f for arg in children(part) for f in flat(arg)]
            if op_of(part) == "mul" and (part is term or not is_scalar(part))
            else [part]
        )

    factors = [factor for factor in flat(term) if not is_scalar(factor)]
    for k in range(1, len(factors)):
        left, right = (half[0] if len(half) == 1 else apply("mul", *half) for half in (factors[:k], factors[k:]))
        if not (is_scalar(left) or is_scalar(right) or shape_error(left * right)):
            yield left, right


class NormBounds:
    """`parts` are real, and defined wherever the claim is."""

    def __init__(self, algebra: Algebra, parts: list[Term]) -> None:
        self.algebra, self.parts = algebra, parts
        self.norms: dict[tuple[Norm, Term], Term] = {}  # by canonical argument: the argument as first written
        for part in parts:
            if op_of(part) in NORMS:
                self._note(Norm(op_of(part), *children(part)[1:]), children(part)[0])
            for left, right in _inner_products(part):
                if algebra.expand(left).words == algebra.expand(right).words:
                    self._note(EUCLIDEAN, left)
        self.stated = dict(self.norms)

    def _key(self, norm: Norm, term: Term) -> tuple[Norm, Term]:
        matrix = self.algebra.normal(term)
        if ONE in matrix.shape and norm in (SPECTRAL, NUCLEAR):
            norm = EUCLIDEAN
        if matrix.columns == ONE and norm.op == "operator_norm":
            norm = Norm("norm", norm.p)
        return norm, (
            matrix.primitive()[1] if norm.op == "operator_norm" else canonical(self.algebra, matrix)[1]
        ).term()

    def _note(self, norm: Norm, term: Term) -> Term:
        is_norm = norm.p in (None, INFINITY) or (
            norm.p is not None and -1 not in self.algebra.simplifier.signs(norm.p - 1)
        )
        if is_norm and len(self.norms) < MOST_NORMS and not is_scalar(term):
            self.norms.setdefault(self._key(norm, term), term)
        return norm.of(term)

    def lemmas(self) -> Lemmas:
        for part in self.parts:
            yield from self._hoelder(part)
            if op_of(part) == "entry":
                for (norm, core), _ in self.stated.items():
                    if core == self._key(norm, children(part)[0])[1]:
                        yield COMPARISON, at_most(apply("abs", part), norm.of(children(part)[0]))
            if op_of(part) == "trace" and self._key(NUCLEAR, children(part)[0]) in self.stated:
                yield "Hölder's inequality", at_most(apply("abs", part), NUCLEAR.of(children(part)[0]))
        yield from self._between_stated()
        done = 0
        while done < len(self.norms):
            (norm, _), term = list(self.norms.items())[done]
            yield from self._of_parts(norm, term)
            done += 1
        for ((first, core), term), ((second, other), _) in permutations(self.norms.items(), 2):
            if core == other:
                yield from ((COMPARISON, fact) for fact in self._compared(first, second, term))

    def _hoelder(self, part: Term) -> Lemmas:
        for left, right in _inner_products(part):
            if self._key(EUCLIDEAN, left) == self._key(EUCLIDEAN, right):
                continue
            for a, b in ((left, right), (right, left)):
                for norm in dict.fromkeys(norm for norm, _ in self.stated):
                    if self._key(norm, a) in self.stated and (dual := self._dual(norm)):
                        name = CAUCHY_SCHWARZ if norm == EUCLIDEAN else "Hölder's inequality"
                        yield name, at_most(apply("abs", apply("inner", a, b)), norm.of(a) * self._note(dual, b))

    def _dual(self, norm: Norm) -> Norm | None:
        if norm.op != "norm" or norm.p is None:
            return {SPECTRAL: NUCLEAR, NUCLEAR: SPECTRAL}.get(norm)
        if norm.p in (ONE, INFINITY):
            return Norm("norm", ONE if norm.p == INFINITY else INFINITY)
        is_proper = self.algebra.simplifier.signs(norm.p - 1) == {1}
        return Norm("norm", self.algebra.simplifier.simplify(norm.p / (norm.p - 1))) if is_proper else None

    def _between_stated(self) -> Lemmas:
        """One argument may be a sum of two others, or a multiple of one, without being written so."""
        for norm in dict.fromkeys(norm for norm, _ in self.stated):
            matrices = [self.algebra.normal(term) for (own, _), term in self.stated.items() if own == norm]
            for trio in combinations(matrices, 3):
                if sides := _triangle(self.algebra, *trio):
                    lengths = [norm.of(side.term()) for side in sides]
                    yield from ((TRIANGLE, at_most(2 * length, total(lengths))) for length in lengths)
            for whole, part in permutations(matrices, 2):
                if (factor := _left_quotient(self.algebra, whole, part)) and not factor.is_constant:
                    yield from self._of_product(norm, factor.term(), part.term())

    def _of_parts(self, norm: Norm, term: Term) -> Lemmas:
        match term:
            case Apply("add", summands):
                lengths = [norm.of(term), *(self._note(norm, summand) for summand in summands)]
                yield from ((TRIANGLE, at_most(2 * length, total(lengths))) for length in lengths)
            case Apply("neg" | "div" | "transpose", (inner, *_)):
                yield from self._of_parts(norm, inner)
            case Apply("mul", factors) if len(matrices := [f for f in factors if not is_scalar(f)]) == 1:
                yield from self._of_parts(norm, matrices[0])
            case Apply("mul"):
                for left, right in splits(term):
                    yield from self._of_product(norm, left, right)
            case Apply("matrix_power", (base, k)) if norm.op in ("spectral", "operator_norm"):
                if -1 not in self.algebra.simplifier.signs(k):
                    yield PRODUCTS, at_most(norm.of(term), self._note(norm, base) ** k)
            case Apply("matrix_exp", (base,)) if norm.op in ("spectral", "operator_norm"):
                yield PRODUCTS, at_most(norm.of(term), apply("exp", self._note(norm, base)))
            case Apply("hadamard", (left, right)) if norm.op != "operator_norm":
                yield PRODUCTS, at_most(norm.of(term), self._note(norm, left) * self._note(norm, right))
            case Bind() if is_finite_sum(term):
                yield from self._of_sum(norm, term)

    def _of_sum(self, norm: Norm, series: Bind) -> Lemmas:
        def over(body: Term) -> Term:
            return bind("sum", series.variable, body, *series.args)

        yield TRIANGLE, at_most(norm.of(series), over(norm.of(series.body)))
        readings = [(ONE, series.body)]
        if op_of(series.body) == "mul" and is_scalar(weight := children(series.body)[0]):
            readings.append((weight, apply("mul", *children(series.body)[1:])))
        for weight, vector in readings:
            square = norm.of(vector) ** 2
            yield CAUCHY_SCHWARZ, at_most(norm.of(series) ** 2, over(weight**2) * over(square))
            if weight != ONE:
                size = apply("abs", weight)
                yield CAUCHY_SCHWARZ, at_most(norm.of(series) ** 2, over(size) * over(size * square))

    def _of_product(self, norm: Norm, left: Term, right: Term) -> Lemmas:
        whole, (rows, columns) = norm.of(left * right), loose_shape(left)
        if norm in (EUCLIDEAN, SPECTRAL, NUCLEAR):
            yield PRODUCTS, at_most(whole, self._note(SPECTRAL, left) * self._note(norm, right))
            if norm != SPECTRAL and loose_shape(right)[1] != ONE:
                yield PRODUCTS, at_most(whole, self._note(norm, left) * self._note(SPECTRAL, right))
            if norm == NUCLEAR:
                yield PRODUCTS, at_most(whole, self._note(EUCLIDEAN, left) * self._note(EUCLIDEAN, right))
            if apply("singular_min", left) in self.parts and -1 not in self.algebra.simplifier.signs(rows - columns):
                yield PRODUCTS, at_most(apply("singular_min", left) * self._note(norm, right), whole)
        elif norm.p in (ONE, INFINITY) and (norm.op == "operator_norm" or loose_shape(right)[1] == ONE):
            yield PRODUCTS, at_most(whole, self._note(Norm("operator_norm", norm.p), left) * self._note(norm, right))

    def _compared(self, small: Norm, large: Norm, term: Term) -> Iterator[Term]:
        low, high, (rows, columns) = small.of(term), large.of(term), loose_shape(term)
        if small.op == large.op == "norm" and small.p and large.p and large.p != INFINITY:
            if small.p == INFINITY or -1 not in self.algebra.simplifier.signs(small.p - large.p):
                gap = 1 / large.p - (0 if small.p == INFINITY else 1 / small.p)
                yield from (at_most(low, high), at_most(high, (rows * columns) ** gap * low))
            if (small.p, large.p) == (INFINITY, ONE) and self._key(EUCLIDEAN, term) in self.norms:
                yield at_most(EUCLIDEAN.of(term) ** 2, low * high)
        elif (small, large) in ((SPECTRAL, EUCLIDEAN), (EUCLIDEAN, NUCLEAR), (SPECTRAL, NUCLEAR)):
            yield at_most(low, high)
            if (small, large) == (SPECTRAL, NUCLEAR) and self._key(EUCLIDEAN, term) in self.norms:
                yield at_most(EUCLIDEAN.of(term) ** 2, low * high)
            has_rank = any(op_of(part) == "rank" for part in self.parts)
            for count in dict.fromkeys((rows, columns, *[apply("rank", term)] * has_rank)):
                yield at_most(high, (apply("sqrt", count) if EUCLIDEAN in (small, large) else count) * low)
        elif small == SPECTRAL and large.op == "operator_norm" and large.p in (ONE, INFINITY):
            across, along = (rows, columns) if large.p == INFINITY else (columns, rows)
            yield from (at_most(low, apply("sqrt", across) * high), at_most(high, apply("sqrt", along) * low))
            yield at_most(low**2, apply("operator_norm", term, 1) * apply("operator_norm", term, INFINITY))
        elif (small, large) == (Norm("norm", INFINITY), SPECTRAL):
            yield at_most(low, high)


def _inner_products(term: Term) -> Iterator[tuple[Term, Term]]:
    if op_of(term) == "inner":
        yield children(term)[0], children(term)[1]
    elif op_of(term) == "trace" or (op_of(term) == "mul" and is_scalar(term)):
        for left, right in splits(children(term)[0] if op_of(term) == "trace" else term):
            if same_shape(loose_shape(left)[::-1], loose_shape(right)):
                yield apply("transpose", left), right


def _triangle(algebra: Algebra, *trio: Polynomial) -> list[Polynomial]:
    """Multiples of three matrices that add up to 0."""
    if len({matrix.shape for matrix in trio}) > 1:
        return []
    a, b, c = trio
    for first, second in combinations(dict.fromkeys([*a.words, *b.words, *c.words]), 2):
        u, v = ([matrix.words.get(word, 0) for matrix in trio] for word in (first, second))
        sides = [m.scaled(u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2]) for k, m in enumerate(trio)]
        if any(sides):
            return sides if all(sides) and not sides[0] + sides[1] + sides[2] else []
    return []


def _left_quotient(algebra: Algebra, whole: Polynomial, part: Polynomial) -> Polynomial | None:
    if whole.columns != part.columns or not part or not (end := part.lead) or isinstance(part.words[end], Term):
        return None
    scale = reciprocal(part.words[end])
    heads = ((word[: -len(end)], times(scale, c)) for word, c in whole if word[-len(end) :] == end)
    factor = algebra.polynomial(heads, (whole.rows, part.rows))
    return factor if factor and algebra.same(algebra.product(factor, part), whole) else None
