"""Whether a step that failed is a finding. The innocent readings are ruled out first."""

from dataclasses import replace
from fractions import Fraction

from verify.documents import conventions, rounding
from verify.documents.rewriting import Rewritten, letters
from verify.documents.screening import Outlook, screened
from verify.documents.slips import size_of, slip
from verify.documents.statements import Use
from verify.documents.trials import Inquiry, Trial
from verify.evidence.result import Result, Verdict
from verify.operators import shape_error
from verify.terms import Given, Problem, Role, Symbol, children, mentions

_MOST_MENDED = 3


def lonely(trial: Trial) -> frozenset[Symbol]:
    """Under a premise, a symbol that the premise has is not alone."""
    alone = Rewritten(trial.problem.claim).lonely
    return alone.difference(*(fact.free for given in trial.problem.givens if given.basis == "cited" for fact in given.facts))


def failures(inquiry: Inquiry) -> list[Trial]:
    """One failed trial for each form of the step, those whose sides share most symbols first."""
    if any(trial.outlook is Outlook.HOLDS and not trial.is_part and not trial.fails for trial in inquiry.trials):
        return []
    found: dict[Rewritten, Trial] = {}
    for trial in inquiry.trials:
        earlier = found.get(trial.form)
        is_fuller = earlier is None or len(trial.problem.facts) > len(earlier.problem.facts)
        if trial.fails and not (trial.has_relations or trial.is_part) and (is_fuller or inquiry.is_declared):
            found[trial.form] = trial
    return sorted(found.values(), key=lambda trial: (len(lonely(trial)), bool(trial.form.used), trial.form.distance))


def excuse(inquiry: Inquiry, trial: Trial) -> str:
    """Rounding, or a hypothesis that often goes unsaid, if that accounts for the failure."""
    problem = trial.problem
    units = rounding.decimals(inquiry.step.left) | rounding.decimals(inquiry.step.right)
    rounded = rounding.within_rounding(problem.claim, units, Fraction(1))
    if rounded and _holds(replace(problem, claim=rounded), []):
        return "The sides differ, but by no more than the rounding of their decimals may explain."
    for givens in conventions.allowances(problem.claim) if not inquiry.is_declared and not trial.is_rough else ():
        if _holds(problem, givens):
            needed = next(([given] for given in givens[:6] if _holds(problem, [given])), givens)
            return f"It fails in general, but seems to hold under `given: {', '.join(g.text for g in needed)}`."
    return ""


def _holds(problem: Problem, givens: list[Given]) -> bool:
    problem = replace(problem, givens=(*problem.givens, *givens))
    return screened(problem, tries_proof=False, points=8)[0] is Outlook.HOLDS


def finding(inquiry: Inquiry, is_isolated: bool = False) -> Result | str:
    """The finding, or else why there is none. A step `is_isolated` if the chain holds once its new member is left out."""
    step, checker = inquiry.step, inquiry.passage.checker
    candidates = failures(inquiry)
    if not candidates or not (step.is_continued or step.premise or step.statement.use is Use.CLAIM or not inquiry.claim.free):
        return ""
    if reason := excuse(inquiry, candidates[0]):
        return reason
    if step.statement.is_doubted:
        return "It fails, but the text around it suggests that it is not meant to hold."
    for trial in candidates[:_MOST_MENDED]:
        if sign := _sign_of_slip(inquiry, trial, is_isolated):
            result = trial.result or checker.judge(trial.problem)
            if not result.verdict.is_finding:
                continue
            result = checker.repaired(trial.problem, result)
            is_certain = step.is_continued and inquiry.is_declared and not trial.is_part and not trial.is_rough
            verdict = result.verdict if is_certain else Verdict.SUSPECT
            result = inquiry.as_written(replace(result, verdict=verdict))
            return replace(result, reason=f"{result.reason} {sign}".strip(), extra={**result.extra, "sign": sign})
    return ""


def _sign_of_slip(inquiry: Inquiry, trial: Trial, is_isolated: bool) -> str:
    step, alone = inquiry.step, lonely(trial)
    if not inquiry.claim.free:
        return "arithmetic"
    is_unrelated = not any(letters(e.left) <= letters(inquiry.claim) and e.left.free for e in inquiry.equations)
    if step.is_continued and inquiry.is_declared and not trial.is_rough and is_unrelated:
        return "declared"
    is_long = min(map(size_of, children(trial.form.claim))) >= 3
    if len(alone) > (2 if step.is_continued or step.opens_row else 0) or not (is_long or (step.is_continued and not alone)):
        return ""
    if repair := slip(trial.problem, inquiry.passage.checker.judge):
        return f"edit {len(alone)} {repair.summary}"
    if alone or not step.is_continued or trial.is_rough or shape_error(trial.problem.claim):
        return ""
    if is_isolated:
        return "isolated"
    is_plain = not inquiry.reading.atoms and not any(guess.options for guess in inquiry.reading.guesses)
    is_plain = is_plain and not any(s.role is Role.FUNCTION or s.random for s in trial.problem.symbols)
    return "plain" if is_plain and is_unrelated and not trial.form.used else ""
