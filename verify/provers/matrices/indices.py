"""Products as sums over an index, and back. Neither way is simpler, so a zero test tries both."""

from collections.abc import Callable
from itertools import product

from verify.evidence.combination import Word, starred
from verify.operators import is_scalar, loose_shape, meaning_of, same_size
from verify.provers.algebra.scopes import is_over_outcomes
from verify.provers.matrices import blocks
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.inverses import inverse
from verify.provers.matrices.polynomials import Polynomial, pieces, spelled, total
from verify.provers.matrices.tensors import is_diagonal
from verify.provers.matrices.traces import word_of
from verify.provers.simplifier import Simplifier
from verify.terms import INFINITY, ONE, TWO, Apply, Bind, Kind, Symbol, Term, apply, as_term, bind
from verify.terms.walk import children, mentions, op_of, subterms, with_children

_BY_ENTRIES = (
    "sum",
    "integral",
    "maximum",
    "entry",
    "tabulate",
    "hadamard",
    "diag",
    "diagonal",
    "ones",
    "column",
    "operator_norm",
)


def _everywhere(rule: Callable[[Algebra, Term], Term | None], term: Term, simplifier: Simplifier) -> Term:
    """Apply a rule to the scalar parts of a simplified scalar, innermost first."""
    simplifier.spend()
    simplifier = simplifier.surely() if is_over_outcomes(term) else simplifier
    if isinstance(term, Bind):
        if term.op in ("derivative", "lambda") or not is_scalar(term.body):
            return term
        term = Bind(term.op, term.variable, _everywhere(rule, term.body, simplifier.inside(term)), term.args)
    elif all(map(is_scalar, children(term))):
        term = with_children(term, (_everywhere(rule, child, simplifier) for child in children(term)))
    return rule(Algebra.of(simplifier), term) or term


def is_about_entries(term: Term) -> bool:
    """Whether writing a term in entries may show what its normal form does not."""
    matrices = [part for part in subterms(term) if not is_scalar(part)]
    is_small = any(blocks.count_of(side) not in (None, 1) for part in matrices for side in loose_shape(part))
    has_norm = any(op_of(part) == "norm" and children(part)[1] != TWO for part in subterms(term))
    return is_small or has_norm or mentions(term, *_BY_ENTRIES)


def in_entries(term: Term, simplifier: Simplifier) -> Term:
    """A simplified scalar, in the entries of its letters."""
    return _everywhere(_in_entries, term, simplifier)


def _in_entries(algebra: Algebra, atom: Term) -> Term | None:
    if word := word_of(algebra, atom):
        if len(word) == 1 or word[0].rows != ONE:
            return _over(algebra, word[0].rows, atom, lambda k: _entry(algebra, word, k, k))
        i, j = blocks.index_of(algebra, word[0].star), blocks.index_of(algebra, word[-1])
        return _entry(algebra, word[bool(i) : len(word) - bool(j)], i or ONE, j or ONE)
    if op_of(atom) in ("norm", "operator_norm") and (meaning := meaning_of(atom)):
        return in_entries(algebra.simplifier.simplify(meaning), algebra.simplifier) if meaning != atom else None
    if isinstance(atom, Apply) and atom.op == "det" and blocks.count_of((matrix := algebra.expand(*atom.args)).rows):
        cells = [[in_entries(cell, algebra.simplifier) for cell in row] for row in blocks.entries_of(algebra, matrix)]
        return blocks.determinant_of(algebra, cells)
    return None


def _over(algebra: Algebra, side: Term, context: Term, summand: Callable[[Term], Term]) -> Term:
    if count := blocks.count_of(side):
        return total(summand(as_term(k + 1)) for k in range(count))
    index = algebra.simplifier.fresh(Symbol("k", kind=Kind.INTEGER), context)
    return bind("sum", index, summand(index), 1, side)


def _entry(algebra: Algebra, word: Word, i: Term, j: Term) -> Term:
    algebra.simplifier.spend()
    if len(word) == 1:
        for base in algebra.parts(word[0], "inverse") if blocks.count_of(word[0].rows) else ():
            return apply("entry", _written_inverse(algebra, base).term(), i, j)
        return apply("entry", word[0].term, i, j)
    if is_diagonal(algebra, algebra.word(word[:1])):
        return _entry(algebra, word[:1], i, i) * _entry(algebra, word[1:], i, j)
    if is_diagonal(algebra, algebra.word(word[1:])):
        return _entry(algebra, word[:1], i, j) * _entry(algebra, word[1:], j, j)
    context = apply("entry", spelled(word), i, j)
    return _over(
        algebra, word[0].columns, context, lambda k: _entry(algebra, word[:1], i, k) * _entry(algebra, word[1:], k, j)
    )


def _written_inverse(algebra: Algebra, matrix: Polynomial) -> Polynomial:
    rows = blocks.entries_of(algebra, matrix)
    grid = [[algebra.constant(in_entries(cell, algebra.simplifier)) for cell in row] for row in rows]
    return inverse(algebra, blocks.assembled(algebra, grid))


def in_products(term: Term, simplifier: Simplifier) -> Term:
    """A simplified scalar, with each sum over a whole dimension made a product where it is one."""
    return _everywhere(_in_products, term, simplifier)


def _in_products(algebra: Algebra, series: Term) -> Term | None:
    if not isinstance(series, Bind) or series.op not in ("sum", "maximum") or series.args[0] != ONE:
        return None
    index, side = series.variable, series.args[1]
    if mentions(side, "infinity") or not is_scalar(series) or algebra.simplifier.signs(side) != {1}:
        return None
    if series.op == "maximum":
        return _norm(series.body, index, side, INFINITY)
    inner = algebra.simplifier.inside(series)
    parts = []
    for steady, rest in inner.summands(series.body, lambda atom: index in atom.free):
        whole = _norm(rest, index, side, ONE) or _contracted(inner.factors(rest), index, side)
        whole = whole or _through_scatter(Algebra.of(inner), series, inner.factors(rest))
        parts.append(steady * (whole or bind("sum", index, rest, *series.args)))
    return total(parts)


def _norm(body: Term, index: Symbol, side: Term, p: Term) -> Term | None:
    match body:
        case Apply("abs", (Apply("entry", (x, i, j)),)) if i == index and index not in x.free | j.free:
            return apply("norm", apply("column", x, j), p) if same_size(loose_shape(x)[0], side) else None
    return None


def _contracted(factors: list[tuple[Term, int]], index: Symbol, side: Term) -> Term | None:
    """Σᵢ of a product of entries in row or column i."""
    if not 1 <= sum(abs(power) for _, power in factors) <= 2 or any(power < 0 for _, power in factors):
        return None
    vectors = []
    for factor in (factor for factor, power in factors for _ in range(power)):
        if not isinstance(factor, Apply) or factor.op != "entry" or index in factor.args[0].free:
            return None
        matrix, i, j = factor.args
        if i != index:
            matrix, i, j = apply("transpose", matrix), j, i
        if i != index or not same_size(loose_shape(matrix)[0], side):
            return None
        if j == index and factors == [(factor, 1)] and same_size(loose_shape(matrix)[1], side):
            return apply("trace", matrix)
        if index in j.free:
            return None
        vectors.append(apply("column", matrix, j))
    return apply("inner", *[*vectors, apply("ones", side, 1)][:2])


def _through_scatter(inner: Algebra, series: Bind, factors: list[tuple[Term, int]]) -> Term | None:
    """Σᵢ xᵢᵀ M xᵢ as tr(M Σᵢ xᵢ xᵢᵀ), and Σᵢ (aᵀxᵢ)(xᵢᵀb) likewise, so that relations of that sum apply."""
    words = [word_of(inner, factor) or () for factor, power in factors for _ in range(min(power, 3))]
    if not 1 <= len(words) <= 2 or not all(words) or min(power for _, power in factors) < 0:
        return None
    if len(words) == 2 and any(word[0].rows != ONE for word in words):
        return None
    for ways in product(*((word, starred(word)) for word in words)):
        cycle = tuple(letter for word in ways for letter in word)
        for turn in (cycle[k:] + cycle[:k] for k in range(len(cycle))):
            count = sum(series.variable in letter.term.free for letter in turn)
            core, rest = turn[:count], turn[count:]
            if rest and not any(series.variable in a.term.free for a in rest) and len(pieces(rest, ONE)) <= 2:
                scatter = bind(
                    "sum", series.variable, inner.settled([(core, 1)], inner.word(core).shape).term(), *series.args
                )
                return apply("trace", scatter * inner.settled([(rest, 1)], inner.word(rest).shape).term())
    return None
