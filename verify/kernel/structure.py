"""The rules that look inside a term: putting in an equation, cancelling, congruence and monotone congruence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from verify.kernel.forms import alike, flattened, joined, parts_of
from verify.kernel.logic import instance, within
from verify.kernel.sequents import Rule, Sequent, require
from verify.sorts import ORDERS, is_random, is_scalar, loose_shape, shape_error, zero_like
from verify.terms import (
    INFINITY,
    ONE,
    Apply,
    Bind,
    Number,
    Symbol,
    Term,
    apart,
    apply,
    bind,
    rewrite,
    substitute,
    subterms,
    with_children,
)

_COUNTING = ("sum", "product", "maximum", "minimum")
# Those that do not fall as any argument rises; for a binder, as its body does.
_INCREASING = (
    *("add", "max", "min", "exp", "log", "sqrt", "expectation"),
    *("sum", "integral", "maximum", "minimum", "supremum", "infimum", "limit", "average"),
)


class Site(NamedTuple):
    """Where one side of an equation stands in a flattened claim."""

    path: tuple[int, ...]
    values: tuple[Term, ...] = ()  # of the equation's universal letters
    operands: tuple[int, ...] = ()  # if it is only some terms of a sum or factors of a product; it goes at the first


@dataclass(frozen=True)
class Substitute(Rule):
    """Put one side of an equation for the other, at sites that do not overlap."""

    equation: Term
    is_reversed: bool
    sites: tuple[Site, ...]

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(self.equation in goal.hypotheses, "it puts in what is no hypothesis")
        return [goal.asking(_substituted(goal.claim, self))]


@lru_cache(maxsize=1 << 10)
def _substituted(claim: Term, rule: Substitute) -> Term:
    variables = (part.children[1] for part in subterms(claim) if part.op == "antiderivative")
    require(rule.equation.free.isdisjoint(variables), "an antiderivative is about all values of its variable")
    claim = flattened(claim)
    for site in rule.sites:
        claim = _along(claim, site.path, site, rule)
    return flattened(claim)


def _along(term: Term, path: Sequence[int], site: Site, rule: Substitute) -> Term:
    if not path:
        return _replaced(term, site, rule)
    parts, place = [*term.children], path[0]
    require(0 <= place < len(parts), "the site is not in the claim")
    if isinstance(term, Bind) and place == 0:
        require(term.variable not in rule.equation.free, "the equation is about a letter that is bound at the site")
    parts[place] = _along(parts[place], path[1:], site, rule)
    return with_children(term, parts)


def _replaced(term: Term, site: Site, rule: Substitute) -> Term:
    equation, bounds = instance(rule.equation, site.values)
    require(equation.op == "eq" and not bounds, "the hypothesis is no equation for all values")
    old, new = equation.children[:: -1 if rule.is_reversed else 1]
    if not (places := site.operands):
        require(alike(old, term), "the equation does not match the site")
        return new
    parts = term.children
    require(term.op in ("add", "mul") and len(set(places) & set(range(len(parts)))) == len(places), "no such operands")
    require(alike(old, joined(term.op, [parts[k] for k in sorted(places)])), "the equation does not match the site")
    matrices = [k for k, part in enumerate(parts) if term.op == "mul" and not is_scalar(part)]
    if used := sorted(matrices.index(k) for k in places if k in matrices):
        require(used[-1] - used[0] < len(used) and places[0] in matrices, "matrices do not commute")
    return joined(term.op, [new if k == places[0] else part for k, part in enumerate(parts) if k not in places[1:]])


@dataclass(frozen=True)
class SpellOut(Rule):
    """Write f′(a) as the derivative of f(t) at a, in which a definition of f can be put."""

    function: Symbol

    def premises(self, goal: Sequent) -> list[Sequent]:
        return [goal.asking(rewrite(goal.claim, self._spelled))]

    def _spelled(self, term: Term) -> Term:
        match term:
            case Apply("call", (Apply("partial", (inner, Number(slot))), *arguments)) if self.function in inner.free:
                at = arguments[int(slot) - 1]
                t = arguments[int(slot) - 1] = apart(Symbol("t", loose_shape(at)), term.free)
                return bind("derivative", t, self._spelled(apply("call", inner, *arguments)), at)
        return term


@dataclass(frozen=True)
class Cancel(Rule):
    """Leave out the terms, or the factors, that both sides have. In an order, the factors must not be negative."""

    op: str

    def premises(self, goal: Sequent) -> list[Sequent]:
        relation = goal.claim.op
        allowed = {"add": ("eq", *ORDERS), "mul": ("eq", "le", "ge")}.get(self.op, ())
        require(relation in allowed, "nothing cancels in such a relation")
        left, right = ([*parts_of(flattened(side), self.op)] for side in goal.claim.children)
        shared = []
        for part in [part for part in left if self.op == "add" or is_scalar(part)]:
            if (twin := next((other for other in right if alike(part, other)), None)) is not None:
                shared.append(part)
                left.remove(part)
                right.remove(twin)
        for end in (0, -1) if self.op == "mul" and relation == "eq" else ():
            while len(left) > 1 and len(right) > 1 and alike(left[end], right[end]):
                shared.append(left.pop(end))
                del right[end]
        require(shared and (left or right), "nothing cancels")
        empty = ONE if self.op == "mul" else zero_like((left or right)[0])
        rest = apply(relation, joined(self.op, left or [empty]), joined(self.op, right or [empty]))
        require(not shape_error(rest), "what is left does not fit")
        signs = [apply("ge", joined("mul", shared), 0)] if self.op == "mul" and relation != "eq" else []
        return [goal.asking(claim) for claim in (rest, *signs)]


@dataclass(frozen=True)
class Congruence(Rule):
    """One operator gives equal values on equal arguments."""

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(goal.claim.op == "eq", "it is no equation")
        return _inside(goal, "eq")


@dataclass(frozen=True)
class Monotone(Rule):
    """An increasing operator keeps an order between real numbers, and a minus sign turns it."""

    def premises(self, goal: Sequent) -> list[Sequent]:
        relation, sides = goal.claim.op, [*map(flattened, goal.claim.children)]
        require(relation in ("le", "ge") and all(map(is_scalar, sides)), "it is no order between numbers")
        left = sides[0]
        if left.op == "neg":
            return _inside(goal, "ge" if relation == "le" else "le")
        if left.op == "div":
            require(sides[1].op == "div" and alike(left.children[1], sides[1].children[1]), "the divisors differ")
            return [*_inside(goal, relation), goal.asking(apply("gt", left.children[1], 0))]
        require(left.op in _INCREASING, "the operator is not known to be increasing")
        is_open = left.op == "integral" and not _is_forward(*left.children[1:])
        return [*_inside(goal, relation), *([goal.asking(apply("le", *left.children[1:]))] if is_open else [])]


def _inside(goal: Sequent, relation: str) -> list[Sequent]:
    left, right = map(flattened, goal.claim.children)
    require(left.op and left.op == right.op and len(left.children) == len(right.children), "the operators differ")
    if isinstance(left, Bind) and isinstance(right, Bind):
        found = [_bodies(goal, relation, left, right)]
    else:
        require(left.op not in ("call", "member") or left.children[0] == right.children[0], "the functions differ")
        pairs = zip(left.children, right.children, strict=True)
        found = [goal.asking(apply(relation, *pair)) for pair in pairs if not alike(*pair)]
    require(not any(shape_error(premise.claim) for premise in found), "the parts do not fit")
    return found


def _bodies(goal: Sequent, relation: str, left: Bind, right: Bind) -> Sequent:
    """At a value of which the hypotheses say nothing, whatever they say of a letter with the same spelling."""
    first, second = left.variable, right.variable
    require((first.shape, first.kind, first.random) == (second.shape, second.kind, second.random), "the sorts differ")
    require(len(left.args) == len(right.args) and all(map(alike, left.args, right.args)), "the ranges differ")
    variable = apart(first, goal.symbols)
    bodies = (substitute(side.body, {side.variable: variable}) for side in (left, right))
    bounds = []
    # An integral may run backwards, unless its limits show that it does not.
    if left.op in _COUNTING or (left.op == "integral" and _is_forward(*left.args)):
        is_sure = is_scalar(variable) and not any(map(is_random, left.args))
        bounds = within(variable, left.args, "lt" if left.op == "integral" else "le") if is_sure else []
    return goal.asking(apply(relation, *bodies), *bounds)


def _is_forward(low: Term, high: Term) -> bool:
    return high == INFINITY or (isinstance(low, Number) and isinstance(high, Number) and low.value < high.value)
