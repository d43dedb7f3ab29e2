"""A problem with what cannot be evaluated replaced by atoms, which may take any value of their sort.

It serves only to show that a proved claim is not vacuous.
"""

from dataclasses import replace

from verify.operators import OPERATORS, is_infinite, is_random, kind_of, loose_shape
from verify.terms import TRUE, Apply, Bind, Problem, Symbol, Term, children, with_children

_HARD = ("integral", "antiderivative", "limit", "supremum", "infimum", "argmax", "argmin", "average", "derivative")


def with_atoms(problem: Problem) -> Problem:
    atoms: dict[Term, Symbol] = {}
    done: dict[Term, Term] = {}

    def replaced(term: Term) -> Term:
        if term not in done:
            done[term] = atom(term) if _is_hard(term) else with_children(term, map(replaced, children(term)))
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
    return isinstance(term, Apply) and (OPERATORS[term.op].averages or term.op == "conditional")
