"""Whether a step that failed is a finding. The innocent readings are ruled out first."""

import os
from dataclasses import replace
from fractions import Fraction

from verify.documents import conventions, rounding
from verify.documents.narrowing import narrowed
from verify.documents.rewriting import Rewritten, letters
from verify.documents.screening import Outlook, screened
from verify.documents.slips import size_of, slip
from verify.documents.statements import Use
from verify.documents.trials import Inquiry, Trial
from verify.evidence.result import Result, Verdict
from verify.operators import shape_error
from verify.terms import Basis, Bind, Given, Problem, Role, Symbol, children, mentions, op_of, subterms

_MOST_MENDED = 3


def lonely(trial: Trial) -> frozenset[Symbol]:
    """The symbols on one side only, apart from the lengths of sums and those that a premise has."""
    claim, premises = trial.problem.claim, [g for g in trial.problem.givens if g.basis is Basis.CITED]
    lengths = {part.args[1] for part in subterms(claim) if isinstance(part, Bind) and part.op in ("sum", "product")}
    return Rewritten(claim).lonely.difference(lengths, *(fact.free for given in premises for fact in given.facts))


def failures(inquiry: Inquiry) -> list[Trial]:
    """The failed trials that assumed most, those whose sides share most symbols first."""
    if any(trial.outlook is Outlook.HOLDS and not trial.is_part and not trial.fails for trial in inquiry.trials):
        return []
    found: dict[tuple[Rewritten, bool], Trial] = {}
    for trial in inquiry.trials:
        is_dear = not trial.is_rough and mentions(trial.problem.claim, "integral")
        if not (trial.has_relations or trial.is_part or is_dear and trial.problem.claim.free):
            found[trial.form, trial.is_rough] = trial
    failed = [trial for trial in found.values() if trial.fails]
    return sorted(failed, key=lambda trial: (len(lonely(trial)), bool(trial.form.used), trial.form.distance))


def excuse(inquiry: Inquiry, trial: Trial) -> str:
    """Rounding, or a hypothesis that often goes unsaid, if that accounts for the failure."""
    problem = trial.problem
    units = rounding.decimals(inquiry.step.left) | rounding.decimals(inquiry.step.right)
    rounded = rounding.within_rounding(problem.claim, units, Fraction(1))
    if rounded and _holds(replace(problem, claim=rounded), []):
        return "The sides differ, but by no more than the rounding of their decimals may explain."
    for givens in conventions.allowances(problem.claim) if not inquiry.is_declared else ():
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
            return replace(result, extra={**result.extra, "sign": sign} if os.environ.get("DB") else result.extra)
    return ""


def _sign_of_slip(inquiry: Inquiry, trial: Trial, is_isolated: bool) -> str:
    step, alone = inquiry.step, lonely(trial)
    if not inquiry.claim.free:
        return "arithmetic"
    is_unrelated = not any(letters(e.left) <= letters(inquiry.claim) and e.left.free for e in inquiry.equations)
    if step.is_continued and inquiry.is_declared and not trial.is_rough and is_unrelated:
        return "declared"
    in_calculation = step.is_continued or step.opens_row or len(step.statement.chain.signs) > 1
    is_long = min(map(size_of, children(trial.form.claim))) >= 3
    is_misfit = bool(shape_error(trial.problem.claim))
    if len(alone) > (2 if in_calculation else 0) or not (is_long or (step.is_continued and (is_misfit or not alone))):
        return ""
    if repair := slip(trial.problem, inquiry.passage.checker.judge):
        return f"edit {len(alone)} {repair.summary}"
    if alone or not step.is_continued or trial.is_rough or is_misfit:
        return ""
    if is_isolated:
        return "isolated"
    return "plain" if is_unrelated and not trial.form.used and _is_plain(inquiry) else ""


def _is_plain(inquiry: Inquiry) -> bool:
    """Whether what changes in the step is in ordinary letters, of which the page need not have said anything."""
    levels = narrowed(inquiry.claim)
    core = levels[0][0].claim if levels and op_of(children(inquiry.claim)[0]) == "call" else inquiry.claim
    is_doubtful = inquiry.reading.atoms or any(guess.options and "function" not in guess.text for guess in inquiry.reading.guesses)
    return not is_doubtful and not any(s.role is Role.FUNCTION or s.random or conventions.is_accented(s) for s in core.free)
