"""Classical inequalities for inner products, traces, eigenvalues, determinants and ranks, at a claim's arguments."""

from itertools import combinations, permutations, product

from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.definiteness import is_definite, is_semidefinite
from verify.provers.matrices.forms import SPECTRAL
from verify.provers.matrices.gram import Gram
from verify.provers.matrices.norm_bounds import CAUCHY_SCHWARZ, Lemmas, at_most, splits
from verify.provers.matrices.polynomials import Polynomial, total
from verify.provers.matrices.traces import turns
from verify.terms import ONE, ZERO, Apply, Kind, Symbol, Term, apply, as_term, bind, children, mentions, op_of

EIGENVALUES = "bounds by the extreme eigenvalues"
RANKS = "the rank of a sum and of a product"


def _arguments(algebra: Algebra, parts: list[Term], *ops: str) -> list[Polynomial]:
    found = (algebra.normal(children(part)[0]) for part in parts if op_of(part) in ops)
    return list({matrix.term(): matrix for matrix in found if not matrix.is_constant}.values())


def cauchy_schwarz(gram: Gram, parts: list[Term]) -> Lemmas:
    """For each pairing whose values bring in no new atom."""
    algebra, known = gram.algebra, {(), *gram.words}
    written = (algebra.normal(right) for part in parts if op_of(part) == "mul" for _, right in splits(part))
    written_too = (
        algebra.normal(part) for whole in parts if op_of(whole) in ("norm", "inner") for part in children(whole)
    )
    compound = [vector for vector in (*written, *written_too) if len(vector) > 1]
    vectors = list({u.term(): u for u in (*gram.basis(gram.words), *compound)}.values())
    for shape in dict.fromkeys(u.shape for u in vectors):
        for left in gram.forms_of_size(shape[0]):
            right = gram.forms_of_size(shape[1])[0]
            within = [u for u in vectors if u.shape == shape and gram.value(u, u, left, right).keys() <= known]
            for u in within:
                yield left.lemma or "Gram forms are nonnegative", at_most(ZERO, gram.pairing(u, u, left, right))
            for u, v in combinations(within, 2):
                if gram.value(u, v, left, right).keys() <= known:
                    uv, uu, vv = (gram.pairing(*pair, left, right) for pair in ((u, v), (u, u), (v, v)))
                    yield CAUCHY_SCHWARZ, at_most(uv**2, uu * vv)


def traces(gram: Gram) -> Lemmas:
    """tr(M N) ≤ tr M tr N for semidefinite M and N, where N may be x xᵀ."""
    algebra = gram.algebra
    for turn in (turn for word in gram.words for turn in turns(word)):
        turn = turn[1:] + turn[:1] if turn[0].rows == ONE else turn
        for k in range(1, len(turn)):
            m, n = algebra.word(turn[:k]), algebra.word(turn[k:])
            if m.rows != ONE and is_semidefinite(algebra, m) and is_semidefinite(algebra, n):
                largest = apply("eig_max", m.term())
                yield EIGENVALUES, at_most(algebra.trace(algebra.product(m, n)), largest * algebra.trace(n))
                yield EIGENVALUES, at_most(largest, algebra.trace(m))


def eigenvalues(algebra: Algebra, parts: list[Term]) -> Lemmas:
    found = _arguments(algebra, parts, "eig_min", "eig_max", "spectral")
    symmetric = [matrix for matrix in found if matrix.is_square and algebra.same(matrix, matrix.star)]
    symmetric += [a for a in _arguments(algebra, parts, "eig_min", "eig_max") if not algebra.same(a, a.star)]
    ends = {a: (apply("eig_min", a.term()), apply("eig_max", a.term())) for a in symmetric}
    has = {op_of(part) for part in parts}
    for a, (low, high) in ends.items():
        yield EIGENVALUES, at_most(low, high)
        if "spectral" in has:
            yield EIGENVALUES, apply("eq", apply("spectral", a.term()), apply("max", -low, high))
        if "trace" in has or "norm" in has:
            trace = algebra.trace(a)
            yield EIGENVALUES, at_most((a.rows - 1) * low + high, trace)
            yield EIGENVALUES, at_most(trace, low + (a.rows - 1) * high)
            yield from ((EIGENVALUES, at_most(end**2, algebra.inner(a, a))) for end in (low, high) if "norm" in has)
        if "det" in has and is_semidefinite(algebra, a):
            yield EIGENVALUES, at_most(low**a.rows, apply("det", a.term()))
            yield EIGENVALUES, at_most(apply("det", a.term()), high**a.rows)
    for a, b in permutations(symmetric, 2):
        if a.shape == b.shape and is_semidefinite(algebra, a - b):
            yield from (("Weyl's inequalities", at_most(*pair)) for pair in zip(ends[b], ends[a], strict=True))
    for a, b in combinations(symmetric, 2):
        for c in symmetric:
            for first, second, whole in ((a, b, c), (b, a, c)):
                if first.shape == second.shape and algebra.same(first + second, whole):
                    mixed = ends[first][0] + ends[second][1]
                    yield "Weyl's inequalities", at_most(ends[whole][0], mixed)
                    yield "Weyl's inequalities", at_most(mixed, ends[whole][1])
    for a in _arguments(algebra, parts, "det") if "spectral" in has else ():
        yield EIGENVALUES, at_most(apply("abs", apply("det", a.term())), apply("spectral", a.term()) ** a.rows)
    for a in _arguments(algebra, parts, "singular_min"):
        least = apply("singular_min", a.term())
        yield EIGENVALUES, at_most(least, apply("spectral", a.term()))
        if "det" in has and a.is_square:
            yield EIGENVALUES, at_most(least**a.rows, apply("abs", apply("det", a.term())))
        for part in (a.like([monomial]) for monomial in a if len(a) > 1):
            change = apply("abs", least - apply("singular_min", part.term()))
            yield "Weyl's inequalities", at_most(change, apply("spectral", (a - part).term()))


def given_forms(algebra: Algebra, goal: Term) -> list[Term]:
    """What the given forms say of scalars."""
    forms = algebra.premises.forms
    facts = [apply("gt" if f.is_definite else "ge", apply("eig_min", f.polynomial.term()), 0) for f in forms]
    facts = facts if mentions(goal, *SPECTRAL) else []
    for first, second in combinations(forms, 2):
        if (
            first.polynomial.shape == second.polynomial.shape
            and (both := first.polynomial + second.polynomial).is_constant
        ):
            facts.append(at_most(ZERO, as_term(both.constant)))
    return facts


def determinants(algebra: Algebra, parts: list[Term]) -> Lemmas:
    matrices = [a for a in _arguments(algebra, parts, "det") if is_semidefinite(algebra, a)]
    matrices += [algebra.constant(1, side) for side in dict.fromkeys(a.rows for a in matrices)]
    det = {a: apply("det", a.term()) for a in matrices}
    has = {op_of(part) for part in parts}
    for a in matrices if "trace" in has else ():
        mean = algebra.trace(a) / a.rows
        yield "the AM–GM inequality", at_most(det[a], mean**a.rows)
        yield "the AM–GM inequality", at_most(det[a] ** (1 / a.rows), mean)
        if "log" in has and is_definite(algebra, a):
            yield "the AM–GM inequality", at_most(apply("log", det[a]), a.rows * apply("log", mean))
    for a in matrices if "product" in has else ():
        i = algebra.simplifier.fresh(Symbol("i", kind=Kind.INTEGER), a.term())
        yield "Hadamard's inequality", at_most(det[a], bind("product", i, apply("entry", a.term(), i, i), 1, a.rows))
    for a, b in permutations(matrices, 2):
        if a.shape != b.shape:
            continue
        has_logs = "log" in has and is_definite(algebra, a) and is_definite(algebra, b)
        if has_logs and "trace" in has:
            tangent = apply("trace", apply("inverse", b.term()) * a.term()) - a.rows
            yield "log det is concave", at_most(apply("log", det[a]) - apply("log", det[b]), tangent)
        if is_semidefinite(algebra, rest := a - b):
            yield "det is superadditive", at_most(det[b] + apply("det", rest.term()), det[a])
            if has_logs:
                yield "det is superadditive", at_most(apply("log", det[b]), apply("log", det[a]))
            if b.is_constant and "trace" in has:
                yield "det is superadditive", at_most(1 + algebra.trace(rest), det[a])
    definite = [a for a in matrices if a.letter and is_definite(algebra, a)]
    for mixture, (a, b) in product(matrices, combinations(definite, 2)):
        s, t = (as_term(mixture.words.get(end.lead, 0)) for end in (a, b))
        is_convex = algebra.simplifier.number(s + t) == 1 and all(-1 not in algebra.simplifier.signs(w) for w in (s, t))
        if len(mixture) == 2 and a.lead in mixture.words and b.lead in mixture.words and is_convex:
            chord = s * apply("log", det[a]) + t * apply("log", det[b])
            yield "log det is concave", at_most(chord, apply("log", det[mixture]))
            yield "log det is concave", at_most(det[a] ** s * det[b] ** t, det[mixture])


def ranks(algebra: Algebra, parts: list[Term]) -> Lemmas:
    def rank(term: Term) -> Term:
        if term not in pending:
            pending.append(term)
        return apply("rank", term)

    pending = [children(part)[0] for part in parts if op_of(part) == "rank"]
    for term in pending:
        whole = apply("rank", term)
        yield from ((RANKS, at_most(whole, side)) for side in algebra.expand(term).shape)
        if isinstance(term, Apply) and term.op in ("add", "hstack", "vstack"):
            sizes = [*map(rank, term.args)]
            yield RANKS, at_most(whole, total(sizes))
            yield from ((RANKS, at_most(size, whole + (total(sizes) - size) * (term.op == "add"))) for size in sizes)
        for left, right in splits(term) if len(pending) < 12 else ():
            product_rank, inner = apply("rank", left * right), algebra.expand(right).rows
            yield from ((RANKS, at_most(product_rank, rank(factor))) for factor in (left, right))
            yield RANKS, at_most(rank(left) + rank(right) - inner, product_rank)
