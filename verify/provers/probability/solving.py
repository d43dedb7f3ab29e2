"""Events in variables with named laws, solved step by step until they are linear and so have a closed form."""

from collections.abc import Callable

from verify.operators import is_random
from verify.provers.algebra.ratios import product as times
from verify.provers.probability.events import comparison, indicator, rewritten
from verify.provers.probability.means import Mean, Product
from verify.provers.probability.model import Model
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, ZERO, Apply, Term, apply, as_term

Varies = Callable[[Term], bool]


def solved(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    if not all(map(Model.of(simplifier).named, product.leaves)):
        return None
    simpler = {base: simpler_event(base, is_random, simplifier) for base, k in product.powers if k > 0}
    return rewritten(product, mean, simpler)


def simpler_event(base: Term, varies: Varies, simplifier: Simplifier) -> Term | None:
    """The indicator of an order, in indicators that are one step nearer to linear."""
    if not (found := comparison(base)) or found[0] not in ("lt", "le"):
        return None
    order, gap = found
    if sides := _inverted(gap, varies, simplifier):
        return indicator(apply(order, *sides))
    return _by_factors(gap, varies, simplifier) if order == "lt" else None


def _below(low: Term, high: Term) -> Term:
    return indicator(apply("lt", low, high))


def _inverted(gap: Term, varies: Varies, simplifier: Simplifier) -> tuple[Term, ...] | None:
    """Two terms that are in the same order as 0 and a h(u) + b, where h is monotone and a has a known sign."""
    match [part for part in simplifier.summands(gap, varies) if part[1] != ONE]:
        case [(rate, whole)] if (signs := simplifier.signs(rate)) in ({1}, {-1}):
            if found := _undone(whole, simplifier.simplify(whole - gap / rate), varies, simplifier):
                return found[:: -min(signs)]
    return None


def _undone(whole: Term, edge: Term, varies: Varies, simplifier: Simplifier) -> tuple[Term, Term] | None:
    """Two terms that are in the same order as `whole` and `edge`."""
    match simplifier.factors(whole):
        case [(Apply("log", (u,)), 1)]:
            return u, apply("exp", edge)
        case _ if simplifier.signs(edge) != {1}:
            return None
        case [(Apply("exp", (u,)), k)]:
            return k * u, apply("log", edge)
        case [(Apply("pow", (u, p)), k)] if not varies(p) and -1 not in simplifier.signs(u):
            power = k * p
        case [(u, k)] if k != 1 and (k > 0 or k % 2 == 0 or -1 not in simplifier.signs(u)):
            u, power = u if k % 2 else apply("abs", u), as_term(k)
        case _:
            return None
    signs = simplifier.signs(power)
    return (u, edge ** (1 / power)) if signs == {1} else (edge ** (1 / power), u) if signs == {-1} else None


def _by_factors(gap: Term, varies: Varies, simplifier: Simplifier) -> Term | None:
    """A product is positive where its factors have the same sign."""
    factors = simplifier.factors(gap)
    if len(varying := [(base, k) for base, k in factors if varies(base)]) < 2:
        return None
    base, k = varying[0]
    rest = times(other**j for other, j in factors if other != base)
    return _below(ZERO, base) * _below(ZERO, rest) + _below(base, ZERO) * _below(ZERO, -rest if k % 2 else rest)
