"""Whether a step that failed is a finding. The innocent readings are ruled out first."""

from dataclasses import replace
from fractions import Fraction

from verify.documents import conventions, rounding
from verify.documents.rewriting import Rewritten, letters
from verify.documents.statements import Use
from verify.documents.trials import Inquiry, Trial
from verify.evidence.result import Result, Verdict
from verify.operators import latex, plain
from verify.terms import Effort, Problem, Term, children, mentions, subterms


def size_of(term: Term) -> int:
    return sum(1 for _ in subterms(term))


def failures(inquiry: Inquiry) -> list[Trial]:
    """The failed trials that say most: those whose sides are closest, and then those that assume most."""
    failed = [trial for trial in inquiry.trials if trial.fails]
    latest = {
        trial.problem.claim: trial
        for trial in failed
        if not any(e.given.text == g.text and g.facts for e in inquiry.equations for g in trial.problem.givens)
    }
    return sorted(latest.values(), key=lambda t: (len(Rewritten(t.problem.claim).lonely), len(t.form.used), t.is_part))


def excuse(inquiry: Inquiry, trial: Trial) -> str:
    """A common unstated hypothesis under which it holds, as advice."""
    claim, checker = trial.problem.claim, inquiry.passage.checker
    units = rounding.decimals(inquiry.step.left) | rounding.decimals(inquiry.step.right)
    rounded = rounding.within_rounding(claim, units, Fraction(1))
    if rounded and checker.judge(replace(trial.problem, claim=rounded)).verdict.is_confirmed:
        return "The sides differ, but by no more than the rounding of their decimals may explain."
    for givens in conventions.allowances(claim) if not inquiry.is_declared else ():
        problem = replace(trial.problem, givens=(*trial.problem.givens, *givens))
        if checker.judge(problem).verdict.is_confirmed:
            enough = (
                g
                for g in givens[:4]
                if checker.judge(replace(problem, givens=(*trial.problem.givens, g))).verdict.is_confirmed
            )
            needed = [next(enough, None)]
            return f"It fails in general, but holds under `given: {', '.join(g.text for g in (needed if needed[0] else givens) if g)}`."
    return ""


def finding(inquiry: Inquiry) -> Result | str:
    """The finding, or else why there is none."""
    step, checker = inquiry.step, inquiry.passage.checker
    candidates = failures(inquiry)
    if not candidates:
        return ""
    if reason := excuse(inquiry, candidates[0]):
        return reason
    if step.statement.is_doubted:
        return "It fails, but the text around it suggests that it is not meant to hold."
    for trial in candidates[:3]:
        if sign := _sign_of_slip(inquiry, trial):
            result = checker.repaired(trial.problem, trial.result)
            is_certain = step.is_continued and inquiry.is_declared and not trial.is_part
            verdict = result.verdict if is_certain else Verdict.SUSPECT
            return replace(inquiry.as_written(result), verdict=verdict, extra={**result.extra, "sign": sign})
    return ""


def _sign_of_slip(inquiry: Inquiry, trial: Trial) -> str:
    step, claim = inquiry.step, trial.problem.claim
    lonely = Rewritten(claim).lonely if inquiry.has_sides else frozenset()
    if not inquiry.claim.free:
        return "arithmetic"
    if step.is_continued and inquiry.is_declared and not trial.is_part and not inquiry.equations:
        return "declared"
    if not step.is_continued and step.statement.use is not Use.CLAIM and not step.premise:
        return ""
    if min(map(size_of, children(inquiry.claim if not trial.form.used else trial.form.claim))) < 3:
        return ""
    if repair := inquiry.passage.checker.small_edit(trial.problem):
        return f"edit {len(lonely)} {repair.summary}"
    if not lonely and step.is_continued:
        return "balanced"
    return ""
