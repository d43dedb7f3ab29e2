"""What the simplifier knows of chance."""

from verify.operators import is_complex, is_random, is_scalar, meaning_of
from verify.provers.algebra.ratios import product as times
from verify.provers.probability import (
    conditioning,
    contraction_diagrams,
    derived,
    events,
    gaussian,
    independence,
    linearity,
    solving,
    vanishing,
)
from verify.provers.probability.means import (
    MEANS,
    Mean,
    bounds_of,
    expectation,
    has_one_sign,
    is_finite,
    loop_of,
    opened,
)
from verify.provers.probability.model import Model
from verify.provers.probability.named import support
from verify.provers.probability.random_sources import is_family, leaves
from verify.provers.simplifier import Simplifier, Theory
from verify.terms import Bind, Term, apply, children, mentions, op_of

# What is tried on a product, in order. The first that applies wins, and what it gives is simplified in turn.
_STEPS: tuple[linearity.Step, ...] = (
    events.without_connectives,
    conditioning.by_tower,
    derived.by_categories,
    derived.by_law,
    gaussian.tilted,
    independence.over_copies,
    conditioning.by_symmetry,
    linearity.through_sums,
    linearity.through_layouts,
    independence.factorised,
    independence.by_patterns,
    gaussian.by_pairings,
    gaussian.regressed,
    derived.given_sum,
    independence.relabelled,
    independence.by_instances,
    conditioning.by_known_conditions,
    gaussian.by_parts,
    gaussian.projected,
    derived.by_size_bias,
    derived.by_freezing,
    solving.solved,
    events.standardised,
    contraction_diagrams.tidied,
)
_LINEAR_STEPS = (linearity.through_sums, linearity.through_layouts, contraction_diagrams.tidied)


def _expectation(term: Term, simplifier: Simplifier) -> Term | None:
    return linearity.averaged(children(term)[0], Mean(), _STEPS, simplifier)


def _conditional(term: Term, simplifier: Simplifier) -> Term | None:
    body, *written = children(term)
    mean = Mean(conditioning.information(tuple(written), simplifier))
    return (
        linearity.averaged(body, mean, _STEPS, simplifier)
        if mean.given == tuple(written) and written
        else mean.of(body)
    )


def _average(term: Term, simplifier: Simplifier) -> Term | None:
    assert isinstance(term, Bind)
    return linearity.averaged(term.body, Mean(binder=term), _LINEAR_STEPS, simplifier)


def _covariance(term: Term, simplifier: Simplifier) -> Term:
    """Each of these means exists where the covariance does."""
    x, y = children(term) * (1 + (op_of(term) == "variance"))
    y = y if is_scalar(y) else apply("transpose", y)
    return expectation(x * y) - expectation(x) * expectation(y)


def _trace(term: Term, simplifier: Simplifier) -> Term | None:
    """Of the ways to turn a trace around a mean, the one that the mean itself would choose."""
    word = loop_of(term, simplifier) or ()
    means = [
        x for x in word if op_of(contraction_diagrams.transposed(x) if op_of(x) == "transpose" else x) == "expectation"
    ]
    if len(means) != 1 or any(map(is_random, word)):
        return None
    is_upright = op_of(means[0]) == "expectation"
    body = children(means[0] if is_upright else contraction_diagrams.transposed(means[0]))[0]
    is_outer_product = len(children(body)) == 2 and all(map(contraction_diagrams.is_vector, children(body)))
    is_confined = any(op_of(fact) == "eq" and is_random(fact) for fact in simplifier.facts)
    if op_of(body) != "mul" or (is_outer_product and not is_confined):
        return None
    inside = body if is_upright else apply("transpose", body)
    return expectation(apply("trace", times(inside if x == means[0] else x for x in word)))


def _by_tonelli(term: Term, simplifier: Simplifier) -> Term | None:
    """For an integral or a series that can then be done outcome by outcome."""
    assert isinstance(term, Bind)
    if (term.op == "sum" and is_finite(term)) or not mentions(term.body, "expectation") or is_random(term):
        return None
    inner = simplifier.surely().inside(term)
    if (whole := opened(term.body, Mean())) is None or mentions(whole, "expectation"):
        return None
    if not has_one_sign(whole, inner):
        return None
    found = simplifier.surely().simplify(Bind(term.op, term.variable, whole, term.args))
    if mentions(found, term.op):
        return None
    simplifier.uses("Tonelli's theorem")
    return expectation(found)


def _bounds_of_mean(atom: Term, simplifier: Simplifier) -> list[Term]:
    body, inner = children(atom)[0], simplifier.inside(atom) if isinstance(atom, Bind) else simplifier
    return [] if is_complex(body) else bounds_of(atom, inner.range(body))


def _bounds_of_variable(atom: Term, simplifier: Simplifier) -> list[Term]:
    is_variable = leaves(atom) == {atom} and not is_family(atom)
    return support(atom, law) if is_variable and (law := Model.of(simplifier).law(atom)) else []


THEORY = Theory(
    early={"variance": _covariance, "covariance": _covariance, "probability": lambda term, _: meaning_of(term)},
    rules={
        "expectation": _expectation,
        "conditional": _conditional,
        "average": _average,
        "trace": _trace,
        "integral": _by_tonelli,
        "sum": _by_tonelli,
    },
    bounds={
        **dict.fromkeys(MEANS, _bounds_of_mean),
        **dict.fromkeys(("", "member"), _bounds_of_variable),
    },
    zero_tests=[vanishing.outcome_by_outcome, vanishing.as_integrals, vanishing.by_standard_laws],
)
