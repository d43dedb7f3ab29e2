"""Propositional logic: the facts and the negated claim have no model, by a DRUP proof that is checked here.

Whatever is not a connective is an atom, free to be true or false. That forgets how atoms are related, which can lose a
proof but never makes a wrong one.
"""

from verify.evidence.cnf import Cnf, Undecided
from verify.evidence.proof import Proof
from verify.evidence.sat import Unsatisfiable, solve
from verify.provers.algebra.normal import CONNECTIVES
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, SCALAR, ZERO, Apply, Kind, Role, Symbol, Term, op_of, subterms

RELATIONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})
QUICK_CONFLICTS, CONFLICTS = 500, 20_000


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if not any(op_of(part) in CONNECTIVES or _is_bit(part) for part in subterms(claim)):
        return None
    circuit = _Circuit()
    try:
        circuit.cnf.add(-circuit.literal(claim))
        for fact in simplifier.facts:
            circuit.cnf.add(circuit.literal(fact))
        answer = solve(circuit.cnf, QUICK_CONFLICTS if simplifier.quick else CONFLICTS)
    except Undecided:
        return None
    if not isinstance(answer, Unsatisfiable):
        return None
    summary = "No truth values make it false: its negation is refuted by a checked DRUP proof."
    return Proof("boolean", summary, certificate={"cnf": circuit.cnf.dimacs(), **answer.stored()})


def _is_bit(term: Term) -> bool:
    """Whether a term is a Boolean variable, or one entry or member of a Boolean vector or family."""
    match term:
        case Symbol(shape=shape, kind=Kind.BOOLEAN, role=Role.VARIABLE):
            return shape == SCALAR
        case Apply("member", (Symbol(shape=shape, kind=Kind.BOOLEAN), *_)):
            return shape == SCALAR
        case Apply("entry", (Symbol(kind=Kind.BOOLEAN), *_)):
            return True
    return False


def _is_truth_value(term: Term) -> bool:
    """Whether a term can only be 0 or 1."""
    op = op_of(term)
    return op in CONNECTIVES or op in RELATIONS or op == "indicator" or term in (ZERO, ONE) or _is_bit(term)


class _Circuit:
    """Gives each formula a literal, so that equal subformulas share one."""

    def __init__(self) -> None:
        self.cnf = Cnf()
        self._literals: dict[Term, int] = {}

    def literal(self, term: Term) -> int:
        if term not in self._literals:
            self._literals[term] = self._gate(term)
        return self._literals[term]

    def _gate(self, term: Term) -> int:
        cnf, literal = self.cnf, self.literal
        if term in (ZERO, ONE):
            return cnf.all_of(()) if term == ONE else cnf.any_of(())
        match term:
            case Apply("indicator", (a,)):
                return literal(a)
            case Apply("not", (a,)):
                return -literal(a)
            case Apply("and", parts):
                return cnf.all_of(map(literal, parts))
            case Apply("or", parts):
                return cnf.any_of(map(literal, parts))
            case Apply("implies", (a, b)):
                return cnf.any_of((-literal(a), literal(b)))
            case Apply("xor", (a, b)):
                return cnf.differ(literal(a), literal(b))
            case Apply("iff", (a, b)):
                return -cnf.differ(literal(a), literal(b))
            case Apply("ne", sides):
                return -literal(Apply("eq", sides))
            case Apply("gt" | "ge" as op, (a, b)):
                return literal(Apply("lt" if op == "gt" else "le", (b, a)))
            case Apply("eq" | "le" | "lt" as op, (a, b)) if _is_truth_value(a) and _is_truth_value(b):
                if op == "eq":
                    return -cnf.differ(literal(a), literal(b))
                return (cnf.any_of if op == "le" else cnf.all_of)((-literal(a), literal(b)))
            case Apply("eq", (a, b)) if Apply("eq", (b, a)) in self._literals:
                return literal(Apply("eq", (b, a)))
        return cnf.choice()
