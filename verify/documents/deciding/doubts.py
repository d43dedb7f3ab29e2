"""Whether a step that failed is a finding. The innocent readings are ruled out first."""

from dataclasses import replace
from fractions import Fraction

from verify.documents.context import conventions
from verify.documents.deciding.screening import Outlook, screened
from verify.documents.deciding.signs import NEAR, lonely, sign_of_slip
from verify.documents.deciding.slips import size_of
from verify.documents.deciding.trials import Inquiry, Trial
from verify.documents.forms import rounding
from verify.documents.forms.matching import flattened
from verify.documents.forms.rewriting import Rewritten, letters
from verify.elaborate.context import key_of
from verify.evidence.result import Repair, Result, Verdict
from verify.operators import is_scalar
from verify.syntax.layout import text_of
from verify.terms import Basis, Given, Problem, Symbol, Term, children, mentions, op_of, subterms

_MOST_MENDED = 3
_DEAR = 20  # parts


def finding(inquiry: Inquiry, is_isolated: bool = False) -> Result | str:
    """The finding, or else why there is none. A step `is_isolated` if its chain holds without the new member."""
    step, checker = inquiry.step, inquiry.passage.checker
    is_loose = op_of(inquiry.claim) == "or" and not step.statement.alternatives  # one side has ±
    if is_loose or not (step.is_claim or not inquiry.claim.free) or not (candidates := failures(inquiry)):
        return ""
    if reason := _excuse(inquiry, candidates[0].problem):
        return reason
    is_certain = step.is_continued and inquiry.is_declared
    if step.statement.is_doubted:
        return "It fails, but the text around it suggests that it is not meant to hold."
    for trial in candidates[:_MOST_MENDED]:
        if (evidence := sign_of_slip(inquiry, trial, is_isolated)) is None:
            continue
        if first := _copied_from(inquiry, trial):
            return f"It fails, but takes a part from line {first}, where a slip is reported."
        result = trial.result or checker.judge(trial.problem)
        if result.verdict.is_finding and result.evidence and result.evidence.kind not in ("nowhere", "contradiction"):
            result = checker.repaired(trial.problem, result)
            sign = "One small edit makes it true." if isinstance(evidence, Repair) else evidence
            if isinstance(evidence, Repair) and checker.options.repairs:
                result = replace(result, repair=evidence)
            verdict = result.verdict if is_certain and not trial.is_rough else Verdict.SUSPECT
            inquiry.passage.suspected.update(dict.fromkeys(_new_sums(trial.problem.claim), inquiry.line))
            return inquiry.as_written(replace(result, verdict=verdict, reason=f"{result.reason} {sign}".strip()))
    return ""


def _new_sums(claim: Term) -> set[Term]:
    """Those of the right side that the left lacks."""
    sides = [set(subterms(side)) for side in children(flattened(claim))]
    return {part for part in sides[-1] - sides[0] if op_of(part) == "add" and part.free}


def _copied_from(inquiry: Inquiry, trial: Trial) -> int | None:
    """The line of a finding just above, if the step opens a chain with a bracket that came in with that finding."""
    lines = (inquiry.passage.suspected.get(part, 0) for part in _new_sums(trial.problem.claim))
    near = [line for line in lines if line and 0 < inquiry.line - line <= NEAR]
    return min(near) if near and not inquiry.step.index else None


def failures(inquiry: Inquiry) -> list[Trial]:
    """For each form of the step, the trial that assumed most, if it failed. The most telling come first."""
    if any(trial.outlook is Outlook.HOLDS and not trial.is_part and not trial.fails for trial in inquiry.trials):
        return []
    found: dict[tuple[Rewritten, bool], Trial] = {}
    for trial in inquiry.trials:
        # To try each edit on a quadrature would take too long.
        claim = trial.problem.claim
        is_dear = all(mentions(side, "integral") for side in children(claim)) and size_of(claim) > _DEAR
        # Authors differ on the parameters of a law.
        is_guess = any(e.given.basis is Basis.GUESSED and e.is_general for e in trial.form.used)
        # The page's equations seldom say all that it assumes of random variables which the step does not even name.
        is_guess = is_guess or (_has_chance(claim) and not _has_chance(inquiry.claim))
        if not (trial.has_relations or trial.is_part or is_dear or is_guess):
            found[trial.form, trial.is_rough] = trial
    failed = [trial for trial in found.values() if trial.fails]
    return sorted(failed, key=lambda t: (len(lonely(t)), bool(t.form.used), t.is_rough, t.form.distance))


def _has_chance(claim: Term) -> bool:
    return any(symbol.random for symbol in claim.free)


def _excuse(inquiry: Inquiry, problem: Problem) -> str:
    """Rounding, or a hypothesis that often goes unsaid, if that accounts for the failure."""
    units = rounding.decimals(inquiry.step.left) | rounding.decimals(inquiry.step.right)
    loose = rounding.roughly(problem.claim, has_percent="%" in text_of(inquiry.step.right))
    for rounded in (rounding.within_rounding(problem.claim, units, Fraction(1)), *loose):
        if rounded and _holds(replace(problem, claim=rounded), []):
            return "The sides differ, but by no more than rounding or a percentage may explain."
    for givens in () if inquiry.is_declared else conventions.allowances(problem.claim, _unbounded(inquiry)):
        if _holds(problem, givens):
            needed = next(([given] for given in givens[:6] if _holds(problem, [given])), givens)
            return f"It fails in general, but seems to hold under `given: {', '.join(given.text for given in needed)}`."
    return ""


def _holds(problem: Problem, givens: list[Given]) -> bool:
    problem = replace(problem, givens=(*problem.givens, *givens))
    return screened(problem, tries_proof=False, points=8)[0] is Outlook.HOLDS


def _unbounded(inquiry: Inquiry) -> set[Symbol]:
    """The scalars of which the page or a comment has said what they range over."""
    sorts = inquiry.passage.sorts
    said = {key for key, origin in sorts.origins.items() if origin.text.endswith("{R}")}
    said.update(sorts.stated(inquiry.step.statement).names)
    return {symbol for symbol in letters(inquiry.claim) if is_scalar(symbol) and key_of(symbol) in said}
