"""The methods of proof, cheapest first. Each is a module with `prove(claim, simplifier) -> Proof | None`."""

from collections.abc import Callable
from dataclasses import dataclass

from verify.operators import LOEWNER_ORDERS, ORDERS, is_scalar
from verify.operators.regions import OPTIMA
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.normal import CONNECTIVES
from verify.provers.theory import MATRICES, PROBABILITY, woken
from verify.terms import Kind, Term, children, mentions, op_of, subterms

_AGGREGATES = ("sum", "product", "integral", "maximum", "minimum")


@dataclass(frozen=True)
class Method:
    name: str  # its module, under `verify.provers`
    suits: Callable[[Term], bool]  # asked before the module is imported
    is_quick: bool = True
    share: float = 0.5  # of the full budget


def _is_order(claim: Term) -> bool:
    return op_of(claim) in (*ORDERS, *LOEWNER_ORDERS, "ne")


def _is_matrix_equation(claim: Term) -> bool:
    return op_of(claim) == "eq" and not all(map(is_scalar, children(claim)))


def _is_bound(claim: Term) -> bool:
    return claim.op in ("le", "ge") and all(map(is_scalar, claim.children))


def _is_compound(claim: Term) -> bool:
    return op_of(claim) in (*CONNECTIVES, "forall") or (op_of(claim) == "eq" and mentions(claim, "floor", "ceil"))


def _is_arithmetic(claim: Term) -> bool:
    """An equation between constants is beyond z3 if it is beyond the evaluator's exact numbers."""
    is_constant = op_of(claim) == "eq" and not claim.free
    return not is_constant and (is_scalar_relation(claim) or op_of(claim) in (*CONNECTIVES, "integer"))


def _recurs(claim: Term) -> bool:
    """Whether some part has a simple step from n to n + 1."""
    exponents = (children(part)[1] for part in subterms(claim) if op_of(part) == "pow")
    counts = any(symbol.kind <= Kind.INTEGER for exponent in exponents for symbol in exponent.free)
    return counts or mentions(claim, "sum", "product", "factorial", "binomial", "double_factorial", "matrix_power")


def _has(*ops: str) -> Callable[[Term], bool]:
    return lambda claim: mentions(claim, *ops)


METHODS = (
    Method("information", _has("entropy")),
    Method("sums.recurrences", _has("member"), share=1),
    Method("calculus.segments", lambda claim: mentions(claim, "integral") and mentions(claim, "derivative")),
    Method("matrices.identities", _is_matrix_equation),
    Method("sums.induction", lambda claim: op_of(claim) == "eq" and _recurs(claim), False),
    Method("identity", lambda claim: op_of(claim) == "eq"),
    Method("signs", lambda claim: op_of(claim) != "eq"),
    Method("combination", _is_bound),
    Method("sums.bounded", _is_bound),
    Method("optima", _has(*OPTIMA, "maximum", "minimum"), share=1),
    Method("matrices.inequalities", lambda claim: _is_order(claim) and MATRICES in woken(claim)),
    Method(
        "probability.unions",
        lambda claim: mentions(claim, "probability") and mentions(claim, "forall", "maximum"),
        share=1,
    ),
    Method("probability.inequalities", lambda claim: _is_order(claim) and PROBABILITY in woken(claim)),
    Method("sums.termwise", lambda claim: _is_order(claim) and mentions(claim, *_AGGREGATES)),
    Method("calculus.substitution", _has("integral", "sum")),
    Method("arithmetic", _is_arithmetic, False),
    Method("logic", _is_compound),
    Method("inequalities", lambda claim: _is_order(claim) and is_scalar_relation(claim), False, share=1),
    Method("sums.induction", lambda claim: op_of(claim) != "eq" and _recurs(claim), False),
    Method("calculus.proposals", _has("integral"), False),
)
