"""The part of a relation that changes. What stands around it may be beyond the judge, and need not be looked at."""

from collections.abc import Iterator
from contextlib import suppress

from verify.kernel import Cancel, Congruence, Monotone, Rejected, Rule, Sequent
from verify.kernel.forms import alike, flattened
from verify.operators import ORDERS
from verify.tactics.plans import Plan
from verify.terms import Term

_MOST_PARTS = 4


def narrowed(plan: Plan) -> list[Plan]:
    """Plans whose open goals are ever smaller."""
    levels = []
    while len(plan.open) <= _MOST_PARTS and (inner := plan.each(_inside)).open not in ([], plan.open):
        levels.append(plan := inner)
    return levels


def changes(claim: Term) -> list[Term]:
    """The relations that are left once its outermost layer is taken off."""
    return [goal.claim for goal in _inside(Plan(Sequent((), claim))).open] or [claim]


def _inside(plan: Plan) -> Plan:
    for rule in _rules(plan.goal.claim):
        with suppress(Rejected):
            return plan.then(rule)
    return plan


def _rules(claim: Term) -> Iterator[Rule]:
    if claim.op not in ("eq", *ORDERS):
        return
    left, right = map(flattened, claim.children)
    yield from (Cancel(op) for op in ("add", "mul") if op in (left.op, right.op))
    pairs = [pair for pair in zip(left.children, right.children, strict=False) if not alike(*pair)]
    # The terms of two sums are paired only if they plainly correspond.
    if (
        len(pairs) < 2
        or left.op not in ("add", "mul", "div")
        or all((a.op, a.free) == (b.op, b.free) for a, b in pairs)
    ):
        yield Congruence() if claim.op == "eq" else Monotone()
