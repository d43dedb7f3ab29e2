"""The union bound, over a range of events."""

from verify.evidence.proof import Proof
from verify.kernel.forms import negated
from verify.provers.probability.means import has_fixed_range
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import affine, needed_parts, replaced
from verify.provers.sums.subgoals import follows
from verify.terms import Apply, Bind, Symbol, Term, apply


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    """The chance that some event happens is put at the sum of their chances, where that only makes the claim harder."""
    if claim.op not in ("le", "ge"):
        return None
    low, high = claim.children[:: 1 if claim.op == "le" else -1]
    for chance in (part for part in needed_parts(claim) if part.op == "probability"):
        if not (found := _some(chance.children[0])):
            continue
        (events, is_denied), name = found, simplifier.fresh(Symbol(r"\#p"), claim)
        line = affine(replaced(high - low, {chance: 1 - name if is_denied else name}), name, simplifier)
        if line and simplifier.signs(line[0]) == {-1}:
            bound = Bind("sum", events.variable, apply("probability", events.body), events.args)
            goal = apply("le", bound, simplifier.simplify(-line[1] / line[0]))
            if follows(goal, simplifier):
                return Proof("", "It follows from the union bound.", lemmas=("the union bound",))
    return None


def _some(event: Term) -> tuple[Bind, bool] | None:
    """The events of which some happens just if this one does; or, if it is denied, just if it does not."""
    match event:
        case Apply("not", (inner,)) if found := _some(inner):
            return found[0], not found[1]
        case Bind("forall", index, body, ends) if has_fixed_range(event) and ends:
            return Bind("forall", index, body.children[0] if body.op == "not" else negated(body), ends), True
        case Apply("lt" | "le" | "gt" | "ge" as op, (Bind("maximum", index, body, ends) as peak, level)):
            if has_fixed_range(peak) and index not in level.free:
                is_denied = op in ("lt", "le")
                each = apply(op, body, level)
                return Bind("forall", index, negated(each) if is_denied else each, ends), is_denied
    return None
