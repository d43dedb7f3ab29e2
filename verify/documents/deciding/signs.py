"""The signs that a failure is a slip, and not a definition, an equation to solve or a hypothesis left unsaid."""

from collections.abc import Sequence
from itertools import pairwise

from verify.document.statements import INTEGRATION_CONSTANTS
from verify.documents.context import conventions
from verify.documents.deciding.screening import is_costly
from verify.documents.deciding.slips import size_of, slip
from verify.documents.deciding.trials import Inquiry, Trial
from verify.documents.forms.matching import flattened
from verify.documents.forms.narrowing import narrowed
from verify.documents.forms.rewriting import Equation, Rewritten, is_name, is_plain_name, letters
from verify.evidence.result import Repair
from verify.operators import shape_error
from verify.syntax.layout.vocabulary import DIFFERENTIALS
from verify.terms import Basis, Bind, Number, Role, Symbol, Term, children, mentions, op_of, subterms

NEAR = 8  # lines
_LONG = 10  # parts
_COMPUTATIONS = ("derivative", "antiderivative", "integral", "limit", "sum")


def lonely(trial: Trial) -> frozenset[Symbol]:
    """The symbols on one side only, apart from those that need no more said of them."""
    claim, givens = trial.problem.claim, trial.problem.givens
    lengths = {part.args[1] for part in subterms(claim) if isinstance(part, Bind) and part.op in ("sum", "product")}
    constants = map(Symbol, INTEGRATION_CONSTANTS if mentions(claim, "antiderivative") else ())
    premises = (fact.free for given in givens if given.basis is Basis.CITED for fact in given.facts)
    laws = (fact.free for fact in trial.problem.facts if op_of(fact) == "distributed")
    return Rewritten(claim).lonely.difference(lengths, constants, *premises, *laws)


def sign_of_slip(inquiry: Inquiry, trial: Trial, is_isolated: bool) -> Repair | str | None:
    """Why the failure is taken for a slip: the edit that mends it, or words where it needs any. None if it is not."""
    step, alone = inquiry.step, lonely(trial)
    is_unrelated = not any(e.left.free and letters(e.left) <= letters(inquiry.claim) for e in inquiry.equations)
    if not trial.is_rough and (not inquiry.claim.free or (step.is_continued and inquiry.is_declared and is_unrelated)):
        return None if mentions(inquiry.claim, "infinity") and not inquiry.is_declared else ""
    if _hides_a_dependence(trial.problem.claim, inquiry.equations) or _has_differentials(inquiry):
        return None
    # If the left side were edited, some other function would have been defined.
    sides = (1,) if _works_out_a_definition(inquiry, trial) else (0, 1)
    if _is_worth_mending(inquiry, trial) and (edit := slip(trial.problem, inquiry.passage.checker.judge, sides)):
        return edit
    if step.constant_in or (trial.form != inquiry.start and not trial.form.used):
        return None  # what the step leaves out was guessed
    if not alone and len(letters(trial.form.claim)) <= 2 and _differentiates_a_definition(inquiry, trial):
        return f"It is not the derivative of what line {trial.form.used[0].given.line} defines."
    is_computed = op_of(children(inquiry.claim)[0]) in _COMPUTATIONS and step.statement.is_display and not step.premise
    if alone or not (step.is_continued or is_computed) or trial.is_rough or shape_error(trial.problem.claim):
        return None
    if is_isolated:
        return "Its right side breaks the next link too, while the members around it agree."
    if is_unrelated and not trial.form.used and all(map(letters, children(inquiry.claim))) and _is_plain(inquiry):
        return "Both sides are in the same symbols, and the page gives no relation between them."
    return None


def _hides_a_dependence(claim: Term, equations: Sequence[Equation]) -> bool:
    """Whether a derivative holds a letter fixed that the page makes depend on its variable."""
    return any(
        equation.left in part.body.free - part.args[0].free and part.args[0] in equation.right.free
        for part in subterms(claim)
        if isinstance(part, Bind) and part.op == "derivative"
        for equation in equations
    )


def _has_differentials(inquiry: Inquiry) -> bool:
    """Whether the d of du = 2x dx was taken for a number."""
    sides = inquiry.step.left, inquiry.step.right
    is_number = any(symbol.name in DIFFERENTIALS for symbol in inquiry.claim.free)
    return is_number and all(any(d.name in DIFFERENTIALS and x.name for d, x in pairwise(side)) for side in sides)


def _works_out_a_definition(inquiry: Inquiry, trial: Trial) -> bool:
    """Whether the left side computes with what the passage has just defined, as f′(x) and det(A − λI) do."""
    if not (inquiry.has_sides and (used := trial.form.used)):
        return False
    left, right = children(inquiry.claim)
    is_computed = not inquiry.step.premise and not is_plain_name(left)
    are_defined = all(e.is_binding and is_name(e.left) and e.given.basis is not Basis.GUESSED for e in used)
    are_defined = are_defined and not any(isinstance(e.right, Number) for e in used)  # I_k = 1 is only a case
    is_untouched = flattened(right) == children(trial.form.claim)[1]
    return is_computed and are_defined and is_untouched and size_of(right) >= 3


def _differentiates_a_definition(inquiry: Inquiry, trial: Trial) -> bool:
    claim = trial.problem.claim
    is_explicit = not any(symbol.role or symbol.opaque or symbol.random for symbol in claim.free)
    is_derivative = op_of(claim) == "eq" and op_of(children(claim)[0]) == "derivative"
    is_near = all(0 <= inquiry.line - (equation.given.line or 0) <= NEAR for equation in trial.form.used)
    return is_derivative and is_explicit and is_near and _works_out_a_definition(inquiry, trial)


def _is_worth_mending(inquiry: Inquiry, trial: Trial) -> bool:
    """Some edit mends almost any short equation, or one with a new value for a name, and that shows nothing."""
    step, claim, alone = inquiry.step, trial.problem.claim, lonely(trial)
    shortest = min(map(size_of, children(trial.form.claim)), default=0)
    # If letters only drop out, then an edit that mends the step has to cancel them all, which is no accident.
    only_drops = op_of(claim) == "eq" and alone.isdisjoint(letters(children(trial.form.claim)[1]))
    only_drops = only_drops and not (alone and is_costly(trial.problem))
    if only_drops and _works_out_a_definition(inquiry, trial):
        return True
    if not letters(claim):
        return False
    if step.premise and step.premise.formula == step.statement.formula and len(step.names) == 1:
        return True
    if op_of(claim) != "eq" and (trial.form.used or any(symbol.role is Role.FUNCTION for symbol in alone)):
        return False  # a bound on a name is mostly a hypothesis or a cited result, and many edits loosen it enough
    if step.is_continued:
        return (only_drops or len(alone) <= 2) if shortest >= 3 else not alone
    if trial.form.used or any(is_name(side) and size_of(side) < 4 for side in children(inquiry.claim)):
        return (
            not alone and min(shortest, max(map(size_of, children(inquiry.claim)))) >= _LONG and len(letters(claim)) > 1
        )
    return shortest >= 3 and len(alone) <= 2 * (step.opens_row or len(step.statement.chain.signs) > 1)


def _is_plain(inquiry: Inquiry) -> bool:
    """Whether what changes in the step is in ordinary letters, of which the page need not have said anything."""
    levels = narrowed(inquiry.claim)
    core = levels[0][0].claim if levels and op_of(children(inquiry.claim)[0]) == "call" else inquiry.claim
    if inquiry.step.statement.is_qualified and not inquiry.is_declared:
        return False
    if inquiry.reading.atoms or any(symbol.role is Role.FUNCTION or symbol.random for symbol in core.free):
        return False
    if mentions(core, "det", "trace") and any(conventions.is_unnamed(size) for size in core.free - letters(core)):
        return False  # one of its letters may be the size of its matrices
    # A sum over a family that only one side has may well have a known value, as that of probabilities does.
    changes = [part.claim for level in levels[:1] for part in level] or [core]
    is_even = all(_summed(children(change)[0]) == _summed(children(change)[1]) for change in changes)
    # So may a term that is replaced by a number, as y² is by 1.
    is_even = is_even and not (op_of(children(core)[0]) == "add" and Rewritten(changes[0]).lonely)
    return is_even and not any(map(conventions.is_accented, core.free))


def _summed(side: Term) -> set[Symbol]:
    sums = (part for part in subterms(side) if op_of(part) in ("sum", "product"))
    return {symbol for part in sums for symbol in part.free if symbol.role is Role.FAMILY}
