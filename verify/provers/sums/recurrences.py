"""A claim about sequences that givens define: by their formulas, or by induction along their recurrences."""

from collections.abc import Sequence

from verify.evidence.horizons import Recurrence, recurrence_of
from verify.evidence.proof import Proof
from verify.provers.simplifier import Simplifier
from verify.provers.sums import induction
from verify.provers.sums.subgoals import follows
from verify.terms import Apply, Bind, Term


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    rules = [rule for rule in map(recurrence_of, simplifier.facts) if rule]
    if not any(rule.family in claim.free for rule in rules):
        return None
    # As facts, they would be put in again and again.
    scope = simplifier.without([rule.fact for rule in rules])
    formulas = [rule for rule in rules if not rule.offsets(rule.family)]
    goal = spelled_out(claim, formulas, scope)
    if not (rules := [rule for rule in rules if rule not in formulas and rule.family in goal.free]):
        return Proof("", "The formulas of its sequences were put in.") if follows(goal, scope) else None
    rules = [rule._replace(formula=spelled_out(rule.formula, formulas, scope.inside(rule.fact))) for rule in rules]
    return induction.prove(goal, scope, rules)


def spelled_out(term: Term, formulas: Sequence[Recurrence], scope: Simplifier) -> Term:
    if all(rule.family not in term.free for rule in formulas):
        return term
    if isinstance(term, Bind) and term.op in ("sum", "product", "maximum", "minimum"):
        is_apart = all(term.variable not in rule.fact.free for rule in formulas)
        body = spelled_out(term.body, formulas, scope.inside(term)) if is_apart else term.body
        return Bind(term.op, term.variable, body, term.args)
    if not isinstance(term, Apply):
        return term
    for rule in (rule for rule in formulas if term.op == "member" and term.args[:-1] == (rule.family,)):
        if formula := induction.formula_at(rule, term.args[1], scope):
            return spelled_out(formula, [other for other in formulas if other is not rule], scope)
    return Apply(term.op, tuple(spelled_out(arg, formulas, scope) for arg in term.args))
