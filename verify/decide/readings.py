"""Which reading of a step confirms it, if any does."""

from dataclasses import replace

from verify.document.links import line_mark
from verify.evidence import verdicts
from verify.evidence.ranges import partial_parts
from verify.evidence.result import Result, Verdict
from verify.kernel import Site, Substitute
from verify.kernel.forms import alike, flattened
from verify.operators import ORDERS
from verify.sorts.kinds import CONVERSES
from verify.tactics.candidates import Candidate
from verify.tactics.rewriting import Form
from verify.terms import Apply, Basis, Effort, Given, Problem, Term


def settled(main: Candidate, has_rivals: bool = True) -> Result | None:
    """A confirmation, or an open result that says why none would count. None if the step did not hold."""
    if main.reading.obstacle:
        return verdicts.undecided(main.reading.problem, main.reading.obstacle)
    holding = main if main.confirmation else next(filter(_holds, main.rivals if has_rivals else ()), None)
    if holding is None or holding.confirmation is None:
        return None
    result, form = holding.confirmation
    if reason := holding.reading.caveat or _past_its_range(holding, form):
        return _opened(result, reason)
    if main.reading.variant.is_model or holding.reading.variant.is_model:
        reason = "No proof was found, but it holds in the case that is given."
        return replace(result, verdict=Verdict.TESTED, reason=reason, evidence=None, conditions=())
    return result if holding.reading.context.stated else _as_repeated(holding, result, form)


def _holds(rival: Candidate) -> bool:
    """A false bound holds under many a misreading, so there a few points cannot choose one."""
    if rival.reading.obstacle or rival.confirmation is None:
        return False
    is_sampled = rival.confirmation[0].verdict is Verdict.TESTED and not rival.reading.variant.is_model
    return not (is_sampled and rival.claim.op in ORDERS and not rival.reading.context.stated)


def _opened(result: Result, reason: str) -> Result:
    return replace(result, verdict=Verdict.OPEN, reason=reason, evidence=None, conditions=())


def _past_its_range(candidate: Candidate, form: Form) -> str:
    """The judge sees only a goal of the kernel, and does not know which of its hypotheses the author stated."""
    reading = candidate.reading
    said = [replace(given, basis=Basis.CITED) for given in reading.said(form.claim)]
    if not (said or form.used):
        return ""
    problem = Problem(form.claim, (*reading.givens(form.claim), *said), Effort.QUICK)
    if not partial_parts(problem) or "has no value" not in candidate.checker.judge(problem).reason:
        return ""
    return "It holds where both sides are defined, but one of them is not on all of the range that the text gives."


def _as_repeated(candidate: Candidate, result: Result, form: Form) -> Result:
    """A repeated formula is not a proof. It stands or falls with its source."""
    sources = [given for given in result.givens if any(_is_same(candidate.claim, fact) for fact in given.facts)]
    substitutions = [rule for rule in form.rules if isinstance(rule, Substitute)]
    for rule in (rule for rule in substitutions[:1] if rule.is_reversed and form.used[0].is_in_doubt):
        if any(_is_a_side(site, candidate.claim) for site in rule.sites):
            return _opened(result, f"It rewrites {line_mark(form.used[0].source.line or 0)}, which was not confirmed.")
    if len(substitutions) == 1 and any(_is_a_side(site, candidate.claim) for site in substitutions[0].sites):
        used = form.used[0]
        if alike(*form.claim.children):
            sources.append(used.given)
        elif used.is_in_doubt and used.is_constraint:
            return _opened(result, f"It rewrites {line_mark(used.source.line or 0)}, which was not confirmed.")
    if not (source := next((given for given in sources if given.line), None)):
        return result
    where = line_mark(source.line or 0)
    if _is_in_doubt(source, candidate):
        return _opened(result, f"It repeats {where}, which was not confirmed.")
    return replace(result, reason=f"It restates {where}.")


def _is_a_side(site: Site, claim: Term) -> bool:
    return len(site.path) == 1 and len(site.operands) in (0, len(flattened(claim).children[site.path[0]].children))


def _is_same(claim: Term, fact: Term) -> bool:
    return alike(claim, fact) or (fact.op in CONVERSES and alike(claim, Apply(CONVERSES[fact.op], fact.children[::-1])))


def _is_in_doubt(source: Given, candidate: Candidate) -> bool:
    doubted = ((e.source.text, e.source.line) for e in candidate.reading.equations if e.is_in_doubt)
    return source.basis is Basis.GUESSED or (source.text, source.line) in doubted
