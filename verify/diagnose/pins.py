"""An author who uses a value puts it in. So a step that keeps the name was not meant for that value alone."""

from verify.document.links import Link, line_mark
from verify.elaborate.equations import Equation
from verify.kernel.forms import flattened
from verify.operators import RELATIONS
from verify.tactics.candidates import Candidate
from verify.terms import ONE, ZERO, Symbol, Term, apply, letters, subterms


def pinned_by(link: Link, main: Candidate) -> str:
    """The line that gave such a value, if the step's confirmation needs one."""
    if not (main.confirmation and main.claim.op in RELATIONS) or link.premise or link.statement.is_worded:
        return ""
    form = main.confirmation[1]
    left, right = map(flattened, main.claim.children)
    for one in (one for one in form.used if one.source.line and not one.is_cited):
        is_symbolic = bool(letters(form.claim)) or one.right == ZERO
        if (link.is_continued and _is_on_both(one, left, right)) or (is_symbolic and _is_in_result(one, right)):
            return line_mark(one.source.line or 0)
    # Within a calculation, a mean that is 0 may be brought in on purpose. A formula by itself has no such need.
    idle = {apply("eq", part, 0) for part in subterms(right) if part.op == "expectation" and part != right}
    sources = [one.source for one in form.used if one.fact in idle and not one.is_cited]
    sources += (given for given in main.confirmation[0].givens if not idle.isdisjoint(given.facts))
    lines = [] if link.is_continued or link.opens_row else [given.line for given in sources if given.line]
    return line_mark(lines[0]) if lines else ""


def _is_on_both(equation: Equation, left: Term, right: Term) -> bool:
    return not equation.right.free and all(equation.left in subterms(side) for side in (left, right))


def _is_in_result(equation: Equation, result: Term) -> bool:
    """A letter at a value that wipes out what is around it: 0, 1, or another letter beside it."""
    value, kept = equation.right, letters(result)
    is_degenerate = value in (ZERO, ONE) or value in kept
    return isinstance(equation.left, Symbol) and equation.left in kept and len(kept) > 1 and is_degenerate
