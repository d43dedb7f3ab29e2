"""Take a formula apart, and hand each part to all the methods."""

from verify.evidence.proof import Proof
from verify.operators import is_scalar
from verify.provers import prove_goal
from verify.provers.algebra.polynomials import NOTHING
from verify.provers.algebra.ratios import quotient
from verify.provers.algebra.scopes import canonically_named
from verify.provers.simplifier import Simplifier
from verify.terms import Apply, Bind, Term, apply, children, op_of

Goal = tuple[Term, Simplifier]


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    for goals in _ways(claim, simplifier):
        proofs = []
        for goal in goals:
            if (proof := prove_goal(*goal)) is None:
                break
            proofs.append(proof)
        else:
            for proof in proofs:
                simplifier.work.lemmas |= dict.fromkeys(proof.lemmas)
                simplifier.work.solvers |= dict.fromkeys(proof.trusts)
            methods = ", ".join(dict.fromkeys(proof.method for proof in proofs))
            return Proof("logic", f"Each part of the statement is proved on its own (by {methods}).")
    return None


def _ways(claim: Term, simplifier: Simplifier) -> list[list[Goal]]:
    """Lists of goals, each of which would be enough."""
    match claim:
        case Apply("and", parts) if parts:
            return [[(part, simplifier) for part in parts]]
        case Apply("implies", (premise, conclusion)):
            return [[(conclusion, simplifier.in_case(premise))]]
        case Apply("iff", (first, second)):
            return [[(second, simplifier.in_case(first)), (first, simplifier.in_case(second))]]
        case Apply("or", parts):
            negations = [apply("not", part) for part in parts]
            return [[(part, simplifier.in_case(*negations[:k], *negations[k + 1 :]))] for k, part in enumerate(parts)]
        case Bind("forall"):
            binder = canonically_named(claim)
            return [[(binder.body, simplifier.inside(binder))]]
        case Apply("eq", (left, right)):
            return _by_bounds(left - right, simplifier)
    return []


def _by_bounds(difference: Term, simplifier: Simplifier) -> list[list[Goal]]:
    """⌊x⌋ = n for an integer n says that n ≤ x < n + 1."""
    if not is_scalar(difference):
        return []
    ways = []
    poly = simplifier.ratio(difference).top
    for atom in poly.atoms:
        parts = poly.by_power(atom)
        if op_of(atom.term) == "floor" and parts.keys() <= {0, 1} and parts[1].number is not None:
            value, (x,) = quotient(-parts.get(0, NOTHING), parts[1]).term, children(atom.term)
            if simplifier.is_integer(value):
                ways.append([(apply("le", value, x), simplifier), (apply("lt", x, value + 1), simplifier)])
    return ways
