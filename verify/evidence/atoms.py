"""A problem with what cannot be evaluated replaced by atoms, which may take any value of their sort.

It serves only to show that a proved claim is not vacuous.
"""

from dataclasses import replace

from verify.operators import AVERAGES, is_infinite, is_random, is_scalar, kind_of, loose_shape
from verify.operators.seams import has_kink, passes_a_limit
from verify.terms import TRUE, Apply, Bind, Kind, Problem, Symbol, Term, children, op_of, subterms, with_children

_HARD = ("integral", "antiderivative", "limit", "supremum", "infimum", "argmax", "argmin", "average", "derivative")
_FAST = ("pow", "exp", "tan", "cot", "sec", "csc", "sinh", "cosh", "gamma", "factorial")


def with_atoms(problem: Problem) -> Problem:
    atoms: dict[Term, Symbol] = {}
    done: dict[Term, Term] = {}
    laws = [fact for fact in problem.facts if any(op_of(part).endswith("_law") for part in children(fact))]
    named = frozenset().union(*(law.free for law in laws))

    def replaced(term: Term) -> Term:
        if term not in done:
            if _is_hard(term):
                done[term] = term if _may_not_exist(term, named) else atom(term)
            else:
                done[term] = with_children(term, map(replaced, children(term)))
        return done[term]

    def atom(term: Term) -> Term:
        if isinstance(term, Bind) and term.op == "forall":
            return TRUE
        name = rf"\square_{{{len(atoms) + 1}}}"
        return atoms.setdefault(
            term, Symbol(name, loose_shape(term), kind_of(term), random=is_random(term), opaque=True)
        )

    givens = tuple(replace(given, facts=tuple(map(replaced, given.facts))) for given in problem.givens)
    return Problem(replaced(problem.claim), givens, problem.effort)


def _is_hard(term: Term) -> bool:
    if isinstance(term, Bind):
        return term.op in _HARD or any(map(is_infinite, term.args)) or (term.op == "forall" and not term.args)
    return isinstance(term, Apply) and (term.op in AVERAGES or term.op in ("conditional", "call"))


def _may_not_exist(term: Term, named: frozenset[Symbol]) -> bool:
    """A derivative at a kink, the place of an optimum, or a mean such as E[1/X], has to be seen to have a value."""
    if isinstance(term, Bind):
        is_concrete = not any(symbol.role or symbol.opaque for symbol in term.free)
        is_rough = term.op == "derivative" and (has_kink(term) or passes_a_limit(term))
        return is_concrete and (is_rough or (term.op in ("argmax", "argmin") and is_scalar(term)))
    is_fixed = all(symbol in named for symbol in term.free if symbol.random or symbol.opaque or symbol.role)
    return is_fixed and any(map(_may_grow_fast, subterms(term)))


def _may_grow_fast(term: Term) -> bool:
    match term:
        case Apply("pow", (_, exponent)) if kind_of(exponent) is Kind.NATURAL and not is_random(exponent):
            return False
        case Apply("div", (_, divisor)):
            return is_random(divisor)
    return op_of(term) in _FAST and is_random(term)
