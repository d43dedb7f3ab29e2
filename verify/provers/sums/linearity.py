"""Linearity of sums and integrals, in both directions.

A piece of a convergent series or integral may diverge. It then stands for its value under some linear extension of
summation to all bodies, which is harmless as long as no rule takes a piece to converge without showing it.
"""

from dataclasses import replace

from verify.provers.algebra.ratios import total
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import at, count, depends_on, has_terms, is_defined, is_finite, of
from verify.terms import ONE, ZERO, Bind, Term, op_of


def split(binder: Bind, simplifier: Simplifier) -> Term | None:
    """A combination of binders whose bodies have no constant factor, or None if this is such a binder."""
    if binder.body == ZERO:
        return ZERO
    inner = simplifier.inside(binder)
    pieces = inner.summands(binder.body, depends_on(binder.variable))
    # An empty range is defined whatever its body, so a coefficient may come out of it only if that is defined too.
    doubtful = [] if has_terms(binder, simplifier) else pieces
    stuck = [coefficient * rest for coefficient, rest in doubtful if not is_defined(coefficient, simplifier)]
    if len(stuck) == len(pieces) or (len(pieces) == 1 and pieces[0][0] == ONE and pieces[0][1] != ONE):
        return None
    parts = [
        coefficient * (count(binder, simplifier) if rest == ONE and is_finite(binder) else of(binder, rest))
        for coefficient, rest in pieces
        if coefficient * rest not in stuck
    ]
    return total([*parts, *(of(binder, body) for body in stuck)])


def gathered(term: Term, ops: tuple[str, ...], simplifier: Simplifier, name: str = "u") -> tuple[list[Bind], Term]:
    """A scalar as one binder for each range, which has all that is linear in the binders over it, and the rest."""
    groups: dict[tuple[str, tuple[Term, ...]], list[tuple[Term, Bind]]] = {}
    others = []
    for coefficient, rest in simplifier.summands(term, lambda atom: op_of(atom) in ops):
        if isinstance(rest, Bind) and rest.op in ops:
            groups.setdefault((rest.op, rest.args), []).append((coefficient, rest))
        else:
            others.append(coefficient * rest)
    merged = []
    for (op, ends), members in groups.items():
        variable = simplifier.fresh(replace(members[0][1].variable, name=name), term)
        merged.append(Bind(op, variable, total(weight * at(binder, variable) for weight, binder in members), ends))
    return merged, total(others)
