"""Whether a step of a page that failed is a finding."""

import re
from collections.abc import Callable
from dataclasses import replace

from quicktions import Fraction

from verify.diagnose.excuses import excuse
from verify.diagnose.repairs import repaired
from verify.diagnose.slip_evidence import lonely, sign_of_slip
from verify.document.links import Link
from verify.elaborate.equations import is_name
from verify.evidence.result import Repair, Result, Verdict
from verify.kernel.forms import flattened
from verify.operators import latex
from verify.search.ranges import approximately, rough_value
from verify.syntax.layout import text_of
from verify.tactics import rounding
from verify.tactics.candidates import Candidate
from verify.tactics.rewriting import Form
from verify.tactics.screening import Outlook, screened
from verify.tactics.trials import Trial
from verify.terms import Basis, Effort, Number, Problem, Term, mentions, size_of

_MOST_MENDED = 3
_UNITS = Fraction(3)  # in the last place, by which a careless calculation may be off
_DEAR = 20  # parts


def finding(
    link: Link, candidate: Candidate, is_near: Callable[[int], bool], is_isolated: bool = False
) -> Result | str:
    """The finding, or else why there is none. A step `is_isolated` if its chain holds without the new member."""
    if not _is_asserted(link, candidate):
        return ""
    if candidate.reading.step.is_approximate:
        return _misrounded(link, candidate) or ""
    if not (failed := failures(candidate)):
        return hidden_slip(link, candidate) or ""
    if link.statement.is_doubted:
        return "It fails, but the text around it suggests that it is not meant to hold."
    # A letter that only one side has is the likelier cause, and no other reading would take it away.
    is_asked = link.is_owed and not lonely(failed[0])
    if is_asked and (reason := excuse(candidate, failed[0])):
        return reason
    for trial in failed[:_MOST_MENDED]:
        if (evidence := sign_of_slip(link, candidate, trial, is_isolated, is_near)) is None:
            continue
        if (not is_asked or trial is not failed[0]) and (reason := excuse(candidate, trial)):
            return reason
        if result := reported(link, candidate, trial, evidence):
            return result
    return ""


def hidden_slip(link: Link, candidate: Candidate) -> Result | None:
    """More context never hides a slip: here the step has no proof with its hypotheses, and one edit needs none."""
    bare = next(
        (trial for trial in candidate.trials if not (trial.goal.facts or trial.is_part or trial.is_rough)), None
    )
    if not (bare and bare.fails and not bare.form.used and not lonely(bare) and _is_asserted(link, candidate)):
        return None
    if candidate.claim.op != "eq" and not any(
        mentions(fact, "eq") for one in candidate.trials for fact in one.goal.facts
    ):
        return None  # |a| ≤ a holds for a > 0, though it holds the other way round for all a
    evidence = None if link.statement.is_doubted else sign_of_slip(link, candidate, bare, False, lambda _: False)
    if not isinstance(evidence, Repair) or excuse(candidate, bare):
        return None
    result = reported(link, candidate, bare, evidence)
    return replace(result, verdict=Verdict.SUSPECT) if result else None


def _misrounded(link: Link, candidate: Candidate) -> Result | None:
    """A number that is off by more than a few units in its last place, and than its operands' rounding explains."""
    claim, step = candidate.claim, candidate.reading.step
    digits = re.fullmatch(r"-?(\d*)\.?(\d*)(\\%|\^\{\\circ\})?", text_of(step.right))
    if not digits or claim.free or claim.op != "eq" or not (digits[1] + digits[2]).strip("0"):
        return None
    senses = [
        rounding.within_rounding(claim, rounding.decimals(step), _UNITS),
        *rounding.roughly(claim, "%" in digits[0]),
    ]
    if any(screened(Problem(sense), False)[0] is not Outlook.FAILS for sense in senses if sense):
        return None
    if any(rival.confirmation for rival in candidate.rivals) or candidate.reading.topics:
        return None
    candidate.tried(candidate.start)
    result = next((reported(link, candidate, trial, "") for trial in failures(candidate)), None)
    reason, repair = "No rounding of the left side gives these digits.", _rerounded(claim, len(digits[2]))
    return result and replace(result, verdict=Verdict.SUSPECT, reason=reason, repair=repair, extra={})


def _rerounded(claim: Term, places: int) -> Repair | None:
    left, right = claim.children
    if not isinstance(right, Number) or (value := approximately(rough_value(left, {}))) is None:
        return None
    digits = f"{float(value):.{places}f}"
    return Repair(f"write {digits}", rf"{latex(left)} \approx {digits}", verdict=Verdict.TESTED, old=latex(right))


def _is_asserted(link: Link, candidate: Candidate) -> bool:
    is_loose = candidate.claim.op == "or" and not link.statement.alternatives  # one side has ±
    left, right = flattened(candidate.claim).children if candidate.claim.op == "eq" else (None, None)
    if left and right and is_name(left) and right.op == "add" and right.children[0] == left and not link.index:
        return False  # as x = x − mean, it gives a name a new value
    return not (is_loose or link.is_supposed) and (link.is_claim or not candidate.claim.free)


def reported(link: Link, candidate: Candidate, trial: Trial, evidence: Repair | str) -> Result | None:
    checker = candidate.checker
    # A quick search does not shrink its witness.
    result = checker.judge(
        replace(trial.goal, effort=Effort.SEARCH) if trial.goal.effort is Effort.QUICK else trial.goal
    )
    # An integral with no letters either has the value that it is given, or the step is wrong.
    is_divergent = not trial.problem.claim.free and mentions(trial.goal.claim, "integral") and link.sign == "="
    unsure = ("contradiction", *["nowhere"] * (not is_divergent or mentions(trial.goal.claim, "infinity")))
    if not (result.verdict.is_finding and result.evidence) or result.evidence.kind in unsure:
        return None
    result = repaired(trial.goal, result, checker)
    if isinstance(evidence, Repair) and checker.options.repairs:
        result = replace(result, repair=evidence)
    sign = "One small edit makes it true." if isinstance(evidence, Repair) else evidence
    verdict = result.verdict if link.is_continued and candidate.reading.is_declared else Verdict.SUSPECT
    return trial.about_the_step(replace(result, verdict=verdict, reason=f"{result.reason} {sign}".strip()))


def failures(candidate: Candidate) -> list[Trial]:
    """For each form of the step, the trial that assumed most, if it failed. The most telling come first."""
    if any(trial.outlook is Outlook.HOLDS and not trial.is_part and not trial.fails for trial in candidate.trials):
        return []
    found: dict[tuple[Form, bool], Trial] = {}
    for trial in candidate.trials:
        # To try each edit on a quadrature would take too long.
        claim = trial.goal.claim
        is_dear = all(mentions(side, "integral") for side in claim.children) and size_of(claim) > _DEAR
        # Authors differ on the parameters of a law.
        is_guess = any(e.source.basis is Basis.GUESSED and e.left.op == "call" for e in trial.form.used)
        # The page's equations seldom say all that it assumes of random variables which the step does not even name.
        is_guess = is_guess or (_is_random(claim) and not _is_random(candidate.reading.meaning.term))
        if not (trial.has_relations or trial.is_part or is_dear or is_guess):
            found[trial.form, trial.is_rough] = trial
    # One that lacks the page's conditions says nothing, even if the step was not worked out under them.
    most = {trial.form: len(trial.problem.facts) for trial in found.values() if trial.is_rough}
    failed = [one for one in found.values() if one.fails and len(one.problem.facts) >= most.get(one.form, 0)]
    return sorted(failed, key=lambda t: (len(lonely(t)), bool(t.form.used), t.is_rough, t.form.distance))


def _is_random(claim: Term) -> bool:
    return any(symbol.random for symbol in claim.free)
