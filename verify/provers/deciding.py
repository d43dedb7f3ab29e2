"""Side conditions: whether a formula holds, by what is cheap first."""

from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.normal import CONNECTIVES
from verify.provers.scalars.formulas import truth
from verify.provers.simplifier import Simplifier
from verify.provers.theory import PROBABILITY
from verify.provers.zero import MAX_DEPTH
from verify.terms import FALSE, TRUE, Apply, Bind, Term, apply, op_of


def holds(formula: Term, simplifier: Simplifier) -> bool:
    key = ("holds", formula, simplifier.work.is_shallow)
    if key not in simplifier.memo:
        simplifier.memo[key] = False  # a question that leads back to itself is not thereby settled
        try:
            simplifier.memo[key] = holds_plainly(formula, simplifier) or _by_arithmetic(formula, simplifier)
        except BaseException:
            del simplifier.memo[key]
            raise
    return bool(simplifier.memo[key])


def holds_plainly(written: Term, simplifier: Simplifier) -> bool:
    """By signs, zero tests and the theories' deciders."""
    if written in simplifier.facts:
        return True
    formula = truth(simplifier.simplify(written))
    if formula == TRUE or simplifier.knowledge.is_absurd:
        return True
    match formula:
        case Apply("and", parts):
            return all(map(simplifier.holds, parts))
        case Apply("or", (*others, last)):
            if any(holds_plainly(part, simplifier) for part in formula.args):
                return True
            return holds_plainly(last, simplifier.in_case(*(apply("not", other) for other in others)))
        case Apply("iff", (a, b)):
            return simplifier.in_case(a).holds(b) and simplifier.in_case(b).holds(a)
        case Bind("forall"):
            return simplifier.inside(formula).holds(formula.body)
        case Apply("eq", (left, right)) if simplifier.is_zero(left - right):
            return True
    return formula != FALSE and _by_theories(formula, simplifier)


def _by_theories(formula: Term, simplifier: Simplifier) -> bool:
    if simplifier.work.depth > MAX_DEPTH:
        return False
    simplifier.work.depth += 1
    try:
        return any(
            decider(formula, simplifier.surely() if module == PROBABILITY else simplifier)
            for module, theory in simplifier.theories(formula).items()
            for decider in theory.deciders
        )
    finally:
        simplifier.work.depth -= 1


def _by_arithmetic(written: Term, simplifier: Simplifier) -> bool:
    if simplifier.quick:
        return False
    formula = simplifier.simplify(written)
    if formula == FALSE or op_of(formula) == "eq":  # the zero test has had its turn
        return False
    if not is_scalar_relation(formula) and op_of(formula) not in (*CONNECTIVES, "integer"):
        return False
    return simplifier.follows(formula)
