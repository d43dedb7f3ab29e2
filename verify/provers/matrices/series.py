"""Finite sums of matrices: whatever does not vary with the index is taken out."""

from verify.evidence.combination import Word
from verify.operators import conditions, is_scalar, loose_shape, same_size, zero_like
from verify.provers.matrices import blocks
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.polynomials import size, spelled, total
from verify.provers.matrices.traces import is_finite_sum
from verify.terms import ONE, Apply, Bind, Term, apply, as_term, bind, substitute

LONGEST_WRITTEN = 8


def matrix_sum(algebra: Algebra, series: Bind) -> Term | None:
    if is_scalar(series) or not is_finite_sum(series):
        return None
    simplifier, index, (low, high) = algebra.simplifier, series.variable, series.args
    if simplifier.signs(low - high) == {1}:
        return zero_like(series)
    if (span := simplifier.number(high - low)) in range(LONGEST_WRITTEN) and span is not None:
        return total(substitute(series.body, {index: low + k}) for k in range(int(span) + 1))
    inner = simplifier.inside(series)
    body = Algebra.of(inner).normal(series.body)
    parts = []
    for word, coefficient in body:
        varying = [k for k, letter in enumerate(word) if index in letter.term.free]
        start, end = (varying[0], varying[-1] + 1) if varying else (0, 0)
        for steady, rest in inner.summands(as_term(coefficient), lambda atom: index in atom.free):
            outside = steady * spelled(word[:start]), spelled(word[end:], body.columns)
            # An empty sum is defined even where the factors taken out of it are not.
            if any(map(conditions, outside)) and 1 in simplifier.signs(low - high):
                return None
            parts.append(outside[0] * (_of_core(Algebra.of(inner), series, rest, word[start:end])) * outside[1])
    return total(parts) if parts else zero_like(series)


def _of_core(inner: Algebra, series: Bind, weight: Term, core: Word) -> Term:
    is_whole = bool(core) and series.args[0] == ONE and size(series.args[1]) == core[0].rows
    if is_whole and blocks.index_of(inner, core[0]) == series.variable:
        if weight == ONE and core[1:] in ((), (core[0].star,)):
            return apply("identity", core[0].rows) if core[1:] else apply("ones", core[0].rows, 1)
        match weight:
            case Apply("entry", (x, i, j)) if i == series.variable and i not in x.free | j.free and len(core) == 1:
                if same_size(loose_shape(x)[0], core[0].rows):
                    return apply("column", x, j)
    return bind("sum", series.variable, weight * spelled(core), *series.args)
