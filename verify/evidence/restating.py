"""What a problem asks, in the form that is checked."""

from dataclasses import replace

from verify.evidence.sizes import with_unknown_sizes
from verify.operators import shape_error
from verify.operators.seams import is_jumpy_in
from verify.terms import ZERO, Apply, Bind, Kind, Problem, Symbol, Term, bind, mentions, op_of, substitute, subterms


def restated(problem: Problem) -> Problem:
    return with_unknown_sizes(_with_sizes_identified(replace(problem, claim=_without_antiderivatives(problem.claim))))


def _without_antiderivatives(claim: Term) -> Term:
    """Antiderivatives are equal up to a constant, which is to say that the derivatives of the sides are equal."""
    places = {part.args[0] for part in subterms(claim) if isinstance(part, Bind) and part.op == "antiderivative"}
    if len(places) == 1 and isinstance(x := places.pop(), Symbol) and isinstance(claim, Apply) and claim.op == "eq":
        # A step function has derivative 0 wherever it has one, without being constant.
        has_steps = any(is_jumpy_in(side, x) and not mentions(side, "antiderivative") for side in claim.args)
        return claim if has_steps else Apply("eq", tuple(bind("derivative", x, side, x) for side in claim.args))
    return claim


def _with_sizes_identified(problem: Problem) -> Problem:
    """Shapes that differ as written may be made equal by a given such as p = n."""
    for fact in problem.facts:
        if not (shape_error(problem.claim) and isinstance(fact, Apply) and fact.op == "eq"):
            continue
        for size, other in (fact.args, fact.args[::-1]):
            if isinstance(size, Symbol) and size.kind is Kind.NATURAL and size not in other.free:
                values = {size: other}
                givens = [replace(g, facts=tuple(substitute(f, values) for f in g.facts)) for g in problem.givens]
                bounds = (Apply("integer", (other,)), Apply("gt", (other, ZERO)))
                givens[0] = replace(givens[0], facts=givens[0].facts + bounds)
                return _with_sizes_identified(Problem(substitute(problem.claim, values), tuple(givens), problem.effort))
    return problem


def hidden_dependence(problem: Problem) -> Symbol | None:
    """The variable of a binder, if the law of a random symbol in its body may depend on it, unseen in the term.

    A derivative or a limit is in the outer variable itself, so any fact ties the two. Other binders often reuse a
    letter, as ∫ P(X > t) dt does beside X ≤ t, and only the parameter of a law is taken to be meant.
    """
    if not (facts := [fact for fact in problem.facts if any(symbol.random for symbol in fact.free)]):
        return None
    mentioned = {symbol.name for fact in facts for symbol in fact.free}
    parameters = {symbol.name for fact in facts for symbol in _parameters(fact)}
    for binder in (part for part in subterms(problem.claim) if isinstance(part, Bind) and not part.variable.random):
        is_averaged = any(symbol.random for symbol in binder.body.free)
        if is_averaged and binder.variable.name in (mentioned if binder.op in ("derivative", "limit") else parameters):
            return binder.variable
    return None


def _parameters(fact: Term) -> frozenset[Symbol]:
    """Those of the laws in a fact, but for the indices of its variables."""
    parts = [*subterms(fact)]
    in_laws = (part.free for part in parts if op_of(part).endswith("_law"))
    in_members = (part.free for part in parts if op_of(part) == "member")
    return fact.free & frozenset().union(*in_laws).difference(*in_members)
