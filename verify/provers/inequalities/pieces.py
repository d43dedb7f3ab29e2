"""The branches of a term with kinks, each with the condition that selects it."""

from verify.kernel.forms import OPPOSITES
from verify.provers.inequalities.region import PIECEWISE
from verify.terms import ONE, ZERO, Apply, Term, apply, mentions, rewrite, subterms


def branches(terms: tuple[Term, ...]) -> list[tuple[tuple[Term, ...], tuple[Term, ...]]] | None:
    """The terms under each branch of one outermost kink, with that branch's conditions. None if there is no kink."""
    kinks = (p for term in terms for p in subterms(term) if isinstance(p, Apply) and p.op in PIECEWISE)
    kink = next((p for p in kinks if p.op == "cases" or not any(mentions(arg, *PIECEWISE) for arg in p.args)), None)
    if kink is None:
        return None
    return [(tuple(_with(term, kink, new) for term in terms), conditions) for new, conditions in _options(kink)]


def _with(term: Term, old: Term, new: Term) -> Term:
    return rewrite(term, lambda part: new if part == old else part)


def _options(kink: Apply) -> list[tuple[Term, tuple[Term, ...]]]:
    x = kink.args[0]
    match kink.op:
        case "abs":
            return [(x, (apply("ge", x, 0),)), (-x, (apply("le", x, 0),))]
        case "sign":
            return [(ONE, (apply("gt", x, 0),)), (-ONE, (apply("lt", x, 0),)), (ZERO, (apply("eq", x, 0),))]
        case "indicator":
            return [(ONE, (x,)), (ZERO, (_negated(x),))]
        case "cases":
            values, tests = kink.args[::2], kink.args[1::2]
            return [(values[k], (*map(_negated, tests[:k]), tests[k])) for k in range(len(values))]
    order = "ge" if kink.op == "max" else "le"
    return [(a, tuple(apply(order, a, b) for b in kink.args if b != a)) for a in kink.args]


def _negated(test: Term) -> Term:
    return (
        Apply(OPPOSITES[test.op], test.args) if isinstance(test, Apply) and test.op in OPPOSITES else apply("not", test)
    )
