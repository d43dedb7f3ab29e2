"""The signs that a failure is a slip, and not a definition, an equation to solve or a hypothesis left unsaid."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isclose

from verify.diagnose.slips import has_kets, slip
from verify.document.links import Link, line_mark
from verify.document.narration import Says
from verify.document.statements import INTEGRATION_CONSTANTS
from verify.elaborate.conventions.ranges import is_unnamed
from verify.elaborate.equations import Equation, is_name, is_plain_name
from verify.evidence.result import Repair
from verify.kernel.forms import flattened
from verify.operators import RELATIONS, is_random, is_scalar, shape_error
from verify.syntax.layout.vocabulary import DIFFERENTIALS
from verify.tactics.candidates import Candidate
from verify.tactics.narrowing import changes
from verify.tactics.screening import is_costly, ratios_of_sides
from verify.tactics.trials import Trial
from verify.terms import (
    Basis,
    Bind,
    Number,
    Problem,
    Role,
    Symbol,
    Term,
    apply,
    children,
    letters,
    mentions,
    one_sided,
    op_of,
    size_of,
    subterms,
)

UNRELATED = "Both sides are in the same symbols, and the page gives no relation between them."
_LONG = 10  # parts
_COMPUTATIONS = ("derivative", "antiderivative", "integral", "limit", "sum")


def lonely(trial: Trial) -> frozenset[Symbol]:
    """The symbols on one side only, apart from those that need no more said of them."""
    claim, whole = trial.goal.claim, trial.problem.claim
    lengths = {part.args[1] for part in subterms(claim) if isinstance(part, Bind) and part.op in ("sum", "product")}
    constants = map(Symbol, INTEGRATION_CONSTANTS if mentions(claim, "antiderivative") else ())
    premise = {symbol.name for symbol in whole.children[0].free} if whole.op == "implies" else ()
    laws = (fact.free for fact in trial.goal.facts if op_of(fact) == "distributed")
    return frozenset(one for one in one_sided(claim).difference(lengths, constants, *laws) if one.name not in premise)


def sign_of_slip(
    link: Link, candidate: Candidate, trial: Trial, is_isolated: bool, is_near: Callable[[int], bool]
) -> Repair | str | None:
    """Why the failure is taken for a slip: the edit that mends it, or words where it needs any. None if it is not."""
    claim, reading, alone = candidate.claim, candidate.reading, lonely(trial)
    is_unrelated = not any(e.left.free and letters(e.left) <= letters(claim) for e in reading.equations)
    if not trial.is_rough and (not claim.free or (link.is_continued and reading.is_declared and is_unrelated)):
        return None if mentions(claim, "infinity") and not reading.is_declared else ""
    if _hides_a_dependence(trial.goal.claim, reading.equations) or is_misread(link, claim):
        return None
    if known := _from_known_values(link, trial, is_near):
        return known
    is_worked_out = _works_out_a_definition(link, claim, trial)
    # If the left side were edited, some other function would have been defined.
    sides = (1,) if is_worked_out else (0, 1)
    if _is_worth_mending(link, claim, trial) and (edit := slip(trial.goal, sides, candidate.checker)):
        return edit
    if _cancels_itself(claim):
        return "One of its terms is taken from itself."
    if link.constant_in:
        return None  # what the step leaves out was guessed
    if _is_a_whole_theorem(link, trial):
        return "Its theorem states all its hypotheses, and they hold there."
    if _is_said_to_be_an_identity(link, candidate, trial):
        return "The words before it say that one side is the other, rewritten."
    lines = [equation.source.line or 0 for equation in trial.form.used]
    if not alone and is_worked_out and _is_explicit_derivative(trial.goal.claim) and all(map(is_near, lines)):
        return f"It is not the derivative of what {line_mark(lines[0])} defines."
    is_computed = op_of(children(claim)[0]) in _COMPUTATIONS and link.statement.is_display and not link.premise
    if is_computed and claim.op == "eq" and not (trial.is_rough or claim.children[1].free) and _is_a_number(trial):
        return "Its left side has the same value wherever it was computed."
    if alone or not (link.is_continued or is_computed) or trial.is_rough or shape_error(trial.goal.claim):
        return None
    if link.is_continued and not trial.form.used and (factor := _constant_factor(trial)):
        return f"Its sides differ by the factor {factor} wherever they were computed."
    if is_isolated:
        return "Its right side breaks the next link too, while the members around it agree."
    if link.is_continued and min(map(size_of, claim.children)) >= _LONG and _fails_when_spelled_out(candidate):
        return "It fails with each of its names put in as the page defines it."
    if (
        is_unrelated
        and claim.op in RELATIONS
        and not trial.form.used
        and all(map(letters, children(claim)))
        and _is_plain(link, candidate)
    ):
        return UNRELATED
    return None


def _from_known_values(link: Link, trial: Trial, is_near: Callable[[int], bool]) -> str:
    """Whether the page fixes the left side, so that no hypothesis could be missing."""
    used, goal = trial.form.used, trial.goal
    is_fixed = (
        all(one.is_binding or one.is_worked_out or link.statement.is_worded for one in used) and not trial.is_rough
    )
    source = next((one.source.line for one in used if one.is_worked_out or link.statement.is_worded), None)
    if source and is_fixed and not link.index and (not goal.claim.free or _is_explicit_derivative(goal.claim)):
        return f"It is not what {line_mark(source)} gives."
    laws = {fact.children[0]: fact.children[1] for fact in goal.facts if fact.op == "distributed"}
    lines = [
        given.line for given in trial.problem.givens if given.line and any(f.op == "distributed" for f in given.facts)
    ]
    is_lawful = bool(goal.claim.free) and all(one in laws and not laws[one].free for one in goal.claim.free)
    is_lawful = is_lawful and len(goal.claim.free) == 1 and goal.claim.op == "eq" and not goal.claim.children[1].free
    if (
        is_lawful
        and lines
        and all(map(is_near, lines))
        and not used
        and not any(mentions(goal.claim, "normal_cdf") and law.op != "normal_law" for law in laws.values())
    ):
        return f"It is not what the law of {line_mark(lines[0])} gives." if link.statement.is_display else ""
    return ""


def _fails_when_spelled_out(candidate: Candidate) -> bool:
    """Whether it comes down to an equation in plain letters, of which the page says no more than their recurrences."""
    reading = candidate.reading
    for trial in (one for one in candidate.trials if one.fails and one.form.used and not (one.is_part or one.is_rough)):
        claim, symbols = trial.form.claim, letters(trial.form.claim)
        are_defined = all(is_name(one.left) and one.source.basis is not Basis.GUESSED for one in trial.form.used)
        is_plain = not any(
            one.role is Role.FUNCTION or one.random or one.opaque or not is_scalar(one) or _is_accented(one)
            for one in symbols
        )
        rest = [one for one in reading.equations if letters(one.left) - one.universal <= symbols]
        is_free = all(
            one.left.op == "member" and (one.left.children[0] in one.right.free or not one.right.free) for one in rest
        )
        is_even = _summed(claim.children[0]) == _summed(claim.children[1]) and not lonely(trial)
        if claim.op == "eq" and are_defined and is_plain and is_free and is_even and trial.form.used[1:]:
            return True
    return False


def _is_said_to_be_an_identity(link: Link, candidate: Candidate, trial: Trial) -> bool:
    """A polynomial beside a product or a power, after words such as "factoring"."""
    says, claim = link.statement.says, candidate.claim
    if link.index or Says.REWRITES not in says or claim.op != "eq" or trial.form.used or lonely(trial):
        return False
    is_plain = not any(one.role or one.opaque or one.random or not is_scalar(one) for one in claim.free)
    is_announced = says.isdisjoint({Says.OF_AN_EQUATION, Says.COMBINES}) or len(link.statement.chain.signs) > 1
    shapes = sorted(flattened(side).op for side in claim.children)
    is_factored = shapes in (["add", "mul"], ["add", "pow"]) and min(map(size_of, claim.children)) >= _LONG - 3
    return is_plain and is_announced and is_factored and not mentions(claim, "div", "sum", "exp", "log", "sin", "cos")


def _constant_factor(trial: Trial) -> str:
    """No hypothesis could take it away, short of one that makes both sides vanish."""
    claim = trial.goal.claim
    if claim.op != "eq" or not is_scalar(claim.children[0]) or min(map(size_of, claim.children)) < 4:
        return ""
    ratio = _constant_ratio(trial.goal)
    return f"{ratio:.4g}" if ratio is not None and ratio > 0 and not isclose(ratio, 1, rel_tol=0.05) else ""


def _constant_ratio(goal: Problem) -> float | None:
    ratios = ratios_of_sides(goal)
    return ratios[0] if len(ratios) > 2 and all(isclose(one, ratios[0], rel_tol=1e-9) for one in ratios) else None


def _is_a_number(trial: Trial) -> bool:
    """Whether the letters of the left side cancel, so that no hypothesis on them could be missing."""
    left, right = trial.goal.claim.children
    if not is_scalar(left) or any(one.role or one.opaque or one.random for one in left.free):
        return False
    return _constant_ratio(replace(trial.goal, claim=apply("eq", left - right, 1))) is not None


def _cancels_itself(claim: Term) -> bool:
    """Whether a factor or a numerator is X − X, which nobody writes in a step that needs more than that."""
    wholes = (inner for part in subterms(claim) if part.op in ("mul", "div") for inner in part.children)
    return any(one.op == "add" and one.children[1:] == (-one.children[0],) and one.free for one in wholes)


def _is_a_whole_theorem(link: Link, trial: Trial) -> bool:
    statement, symbols = link.statement, trial.goal.symbols
    is_whole = statement.is_self_contained and statement.goal_of is not None and len(statement.chain.signs) == 1
    is_plain = not any(symbol.role or symbol.opaque or symbol.random for symbol in symbols)
    return is_whole and is_plain and not (trial.is_rough or trial.form.used or statement.chain.lead)


def _hides_a_dependence(claim: Term, equations: Sequence[Equation]) -> bool:
    """Whether a derivative holds a letter fixed that the page makes depend on its variable."""
    return any(
        equation.left in part.body.free - part.args[0].free and part.args[0] in equation.right.free
        for part in subterms(claim)
        if isinstance(part, Bind) and part.op == "derivative"
        for equation in equations
    )


def _has_differentials(link: Link, claim: Term) -> bool:
    """Whether the d of du = 2x dx was taken for a number."""
    sides = link.left, link.right
    is_number = any(symbol.name in DIFFERENTIALS for symbol in claim.free)
    return is_number and all(any(d.name in DIFFERENTIALS and x.name for d, x in pairwise(side)) for side in sides)


def is_misread(link: Link, claim: Term) -> bool:
    """Whether a conjugate was taken for another name, an event for a sure one, or a function for a constant."""
    names, parts = {symbol.name for symbol in claim.free}, [*subterms(claim)]
    is_starred = mentions(claim, "conj") and any(name.endswith("^*") for name in names)
    is_sure = any(part.op == "probability" and not is_random(part.children[0]) for part in parts)
    slopes = (part for part in parts if isinstance(part, Bind) and part.op == "derivative")
    is_flat = claim.op != "eq" and any(isinstance(one.body, Symbol) and one.body != one.variable for one in slopes)
    return is_starred or is_sure or is_flat or _has_differentials(link, claim)


def _works_out_a_definition(link: Link, claim: Term, trial: Trial) -> bool:
    """Whether the left side computes with what the passage has just defined, as f′(x) and det(A − λI) do."""
    if not (claim.op in RELATIONS and (used := trial.form.used)):
        return False
    left, right = children(claim)
    is_computed = not link.premise and not is_plain_name(left)
    are_defined = all(e.is_binding and is_name(e.left) and e.source.basis is not Basis.GUESSED for e in used)
    are_defined = are_defined and not any(isinstance(e.right, Number) for e in used)  # I_k = 1 is only a case
    is_untouched = flattened(right) == children(trial.form.claim)[1]
    return is_computed and are_defined and is_untouched and size_of(right) >= 3


def _is_explicit_derivative(claim: Term) -> bool:
    is_explicit = len(letters(claim)) <= 2 and not any(s.role or s.opaque or s.random for s in claim.free)
    return is_explicit and op_of(claim) == "eq" and op_of(children(claim)[0]) == "derivative"


def _is_worth_mending(link: Link, written: Term, trial: Trial) -> bool:
    """Some edit mends almost any short equation, or one with a new value for a name, and that shows nothing."""
    claim, alone = trial.goal.claim, lonely(trial)
    shortest = min(map(size_of, children(trial.form.claim)), default=0)
    # If letters only drop out, then an edit that mends the step has to cancel them all, which is no accident.
    only_drops = op_of(claim) == "eq" and alone.isdisjoint(letters(children(trial.form.claim)[1]))
    only_drops = only_drops and not (alone and is_costly(trial.goal))
    if only_drops and _works_out_a_definition(link, written, trial):
        return True
    if all(symbol.role is Role.FUNCTION for symbol in letters(claim)):
        return False
    is_closed = len(letters(written)) == 1 and not alone and max(map(size_of, children(written))) >= _LONG - 3
    is_reason = link.statement.cue in ("since", "because")
    if is_closed and op_of(claim) == "eq" and not trial.form.used and (is_reason or shortest == 2):
        return True  # a reason that repeats its one letter, or a formula for a function of it, is an identity
    if is_reason and not link.statement.is_display and shortest < _LONG:
        return False  # it recalls a hypothesis
    if op_of(claim) != "eq" and (trial.form.used or any(symbol.role for symbol in alone)):
        return False  # a bound on a name is mostly a hypothesis or a cited result, and many edits loosen it enough
    if link.is_continued:
        return (only_drops or len(alone) <= 2) if shortest >= 3 else not alone
    if trial.form.used or any(is_name(side) and size_of(side) < 4 for side in children(written)):
        return not alone and min(shortest, max(map(size_of, children(written)))) >= _LONG and len(letters(claim)) > 1
    return shortest >= 3 and len(alone) <= 2 * (link.opens_row or len(link.statement.chain.signs) > 1)


def _is_plain(link: Link, candidate: Candidate) -> bool:
    """Whether what changes in the step is in ordinary letters, of which the page need not have said anything."""
    claim, reading = candidate.claim, candidate.reading
    changed = changes(claim)
    core = changed[0] if op_of(children(claim)[0]) == "call" else claim
    if (link.statement.is_qualified and not reading.is_declared) or not core.free:
        return False
    if (
        reading.meaning.atoms
        or has_kets(claim)
        or any(symbol.role is Role.FUNCTION or symbol.random for symbol in core.free)
    ):
        return False
    if mentions(core, "det", "trace") and any(map(is_unnamed, core.free - letters(core))):
        return False  # one of its letters may be the size of its matrices
    # A sum over a family that only one side has may well have a known value, as that of probabilities does.
    is_even = all(_summed(children(change)[0]) == _summed(children(change)[1]) for change in changed)
    # So may a term that is replaced by a number, as y² is by 1.
    is_even = is_even and not (op_of(children(core)[0]) == "add" and one_sided(changed[0]))
    return is_even and not any(map(_is_accented, core.free))


def _is_accented(symbol: Symbol) -> bool:
    """Such a name mostly stands for something that is computed from the others."""
    return symbol.name.startswith((r"\bar", r"\hat", r"\tilde")) or symbol.name.endswith("^*")


def _summed(side: Term) -> set[Symbol]:
    sums = (part for part in subterms(side) if op_of(part) in ("sum", "product"))
    return {symbol for part in sums for symbol in part.free if symbol.role is Role.FAMILY}
