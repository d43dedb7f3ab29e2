"""Every mean is linear: it passes through sums, and constants leave it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from verify.operators import is_scalar, loose_shape
from verify.provers.algebra.ratios import product as times
from verify.provers.algebra.ratios import total
from verify.provers.probability.conditioning import is_polynomial_in_sums, symmetric_range
from verify.provers.probability.contraction_diagrams import transposed
from verify.provers.probability.derived import by_freezing, by_law, closed_form
from verify.provers.probability.growth import is_tame
from verify.provers.probability.means import Mean, Product, Word, has_one_sign, is_finite, words
from verify.provers.probability.model import Model
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, Bind, Number, Symbol, Term, apply, bind, children, op_of, substitute, with_children

Step = Callable[[Product, Mean, Simplifier], Term | None]


def averaged(body: Term, mean: Mean, steps: Sequence[Step], simplifier: Simplifier) -> Term | None:
    """The mean of a simplified body, if linearity or one of the steps has something to say."""
    if not mean.varies(body):
        return body
    inner = simplifier.inside(mean.binder) if mean.binder else simplifier
    parts = list(_parts(body, mean, inner))
    if len(parts) == 1 and parts[0][0] == parts[0][2] == ():
        if not mean.binder and not is_tame(parts[0][1].term, Model.of(inner).laws_in, inner):
            # E[X / Y] must not become 0 by the independence of two normal variables.
            if closed := by_law(parts[0][1], mean, inner):
                return closed
            if not _has_tame_groups(parts[0][1], inner):
                return by_freezing(parts[0][1], mean, inner) if has_one_sign(body, inner) else None
        results = (step(parts[0][1], mean, inner) for step in steps)
        return next((found for found in results if found is not None and found != mean.of(body)), None)
    doubtful = [part for part in parts if not mean.binder and not surely_has_mean(part[1], inner)]
    if len(doubtful) == 1 and all(is_scalar(x) and inner.is_nonzero(x) for x in (*doubtful[0][0], *doubtful[0][2])):
        doubtful = []  # it is what the others leave of a mean that exists
    if len(doubtful) == len(parts):
        return None
    found = [
        times([*before, mean.of(product.term), *after])
        for before, product, after in parts
        if (before, product, after) not in doubtful
    ]
    together = [times([*before, product.term, *after]) for before, product, after in doubtful]
    return total([*found, mean.of(total(together))] if together else found)


def _parts(body: Term, mean: Mean, simplifier: Simplifier) -> Iterator[tuple[Word, Product, Word]]:
    """Each summand as constants before, the product that varies, and constants after."""
    for scalar, word in words(body, simplifier):
        varying = [k for k, letter in enumerate(word) if mean.varies(letter)]
        start, end = (varying[0], varying[-1] + 1) if varying else (0, 0)
        after = word[end:] if word or is_scalar(body) else (apply("identity", loose_shape(body)[0]),)
        for coefficient, rest in simplifier.summands(scalar, mean.varies):
            powers = [] if rest == ONE else simplifier.factors(rest)
            constants = [
                x for x in (coefficient, *(base for base, _ in powers if isinstance(base, Number))) if x != ONE
            ]
            product = Product(tuple(power for power in powers if not isinstance(power[0], Number)), word[start:end])
            yield (*constants, *word[:start]), product, after


def surely_has_mean(product: Product, simplifier: Simplifier) -> bool:
    laws = Model.of(simplifier).laws_in
    return is_tame(product.term, laws, simplifier) or closed_form(product, simplifier, is_finite=False) is not None


def _has_tame_groups(product: Product, simplifier: Simplifier) -> bool:
    """Whether the factors that may lack a mean have one, and are independent of the others."""
    model = Model.of(simplifier)
    wild = Product(tuple(p for p in product.powers if not is_tame(Product((p,)).term, model.laws_in, simplifier)))
    rest = Product(tuple(power for power in product.powers if power not in wild.powers), product.word)
    if not rest.parts or not is_tame(rest.term, model.laws_in, simplifier):
        return False
    return (
        model.are_independent(wild.leaves, rest.leaves) and closed_form(wild, simplifier, is_finite=False) is not None
    )


def through_sums(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    def is_pulled(part: Term) -> bool:
        return isinstance(part, Bind) and part.op == "sum" and is_finite(part) and not any(map(mean.varies, part.args))

    for k, letter in enumerate(product.word):
        if is_pulled(series := transposed(letter) if op_of(letter) == "transpose" else letter):
            index, body = _opened(series, product, mean, simplifier)
            word = (*product.word[:k], body if series == letter else apply("transpose", body), *product.word[k + 1 :])
            return bind("sum", index, mean.of(replace(product, word=word).term), *children(series)[1:])
    for series, k in product.powers:
        if k > 0 and is_pulled(series) and not _is_symmetric_function(product, mean, simplifier):
            index, body = _opened(series, product, mean, simplifier)
            return bind("sum", index, mean.of(body * product.without(series, 1).term), *children(series)[1:])
    return None


def through_layouts(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Operators that only lay entries out, or that multiply them by constants."""
    if len(product.word) != 1:
        return None
    (letter,), factor = product.word, Product(product.powers).term
    varying = [x for x in children(letter) if mean.varies(x)]
    if op_of(letter) in ("vstack", "hstack", "diag", "diagonal", "vec"):
        return with_children(letter, (mean.of(factor * x) for x in children(letter)))
    if op_of(letter) in ("hadamard", "kron") and len(varying) == 1:
        return with_children(letter, (mean.of(factor * x) if x in varying else x for x in children(letter)))
    if isinstance(letter, Bind) and letter.op == "tabulate" and not any(map(mean.varies, letter.args)):
        index, body = _opened(letter, product, mean, simplifier)
        return bind("tabulate", index, mean.of(factor * body), *letter.args)
    return None


def _is_symmetric_function(product: Product, mean: Mean, simplifier: Simplifier) -> bool:
    """If so, symmetry would put the sum back together."""
    if mean.binder or len(product.leaves) != 1 or (not mean.given and is_polynomial_in_sums(product)):
        return False
    return symmetric_range([*product.parts, *mean.given], next(iter(product.leaves)), simplifier) is not None


def _opened(series: Term, product: Product, mean: Mean, simplifier: Simplifier) -> tuple[Symbol, Term]:
    """An index that nothing else uses, and the summand at it."""
    assert isinstance(series, Bind)
    index = simplifier.fresh(series.variable, product.term, mean.of(ONE), mean.binder.variable if mean.binder else ONE)
    return index, substitute(series.body, {series.variable: index})


def surely_exists(part: Term, simplifier: Simplifier) -> bool:
    """Whether a mean, a variance or a covariance is defined, if its arguments are."""
    if op_of(part) not in ("expectation", "conditional", "variance", "covariance"):
        return True
    args = children(part)[: 1 if op_of(part) == "conditional" else 2]
    bodies = args if op_of(part) in ("expectation", "conditional") else [apply("inner", x, x) for x in args]
    parts = (product for body in bodies for _, product, _ in _parts(simplifier.simplify(body), Mean(), simplifier))
    return all(surely_has_mean(product, simplifier) for product in parts)
