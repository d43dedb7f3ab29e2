"""What one point says about a problem. Search, certification and replay all ask here."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from flint import acb, fmpq

from verify.evaluate import Env, EstimatedAnswer, Point, Run, is_true, settled, value
from verify.evaluate.precision import ALL_PRECISIONS
from verify.evaluate.values import is_against_infinity
from verify.evidence.horizons import checkable
from verify.evidence.ranges import outside_domain
from verify.numbers import Misfit, Scalar, TooClose, Undefined, Unknown, Value, matrices
from verify.numbers.scalars import ball
from verify.operators import RELATIONS, is_random, plain, solving_conditions
from verify.operators.functions import uncurried
from verify.terms import SCALAR, Apply, Kind, Number, Problem, Role, Symbol, Term, op_of

_ALLOWS_TIES = ("eq", "le", "ge", "loewner_le", "loewner_ge")


class Outcome(Enum):
    OUTSIDE = auto()  # the point does not meet the givens
    UNDEFINED = auto()
    UNKNOWN = auto()
    HOLDS = auto()
    AGREES = auto()  # as far as the sides were computed, which is no certainty
    FAILS = auto()  # certified
    MISFIT = auto()  # certified
    SEEMS_TO_FAIL = auto()  # by uncertified numerics

    @property
    def is_support(self) -> bool:
        return self in (Outcome.HOLDS, Outcome.AGREES)

    @property
    def is_counterexample(self) -> bool:
        return self in (Outcome.FAILS, Outcome.MISFIT)


@dataclass(frozen=True)
class Examination:
    outcome: Outcome
    note: str = ""
    sides: tuple[Value, Value] | None = None
    is_estimate: bool = False


def examine(problem: Problem, point: Point, run: Run | None = None, is_thorough: bool = True) -> Examination:
    """Unless `is_thorough`, sides that agree at the first precision are not computed further."""
    run, are_givens_certified = run or Run(), True
    try:
        if not settled(lambda env: _meets_givens(problem, env), point, run=run):
            return Examination(Outcome.OUTSIDE)
    except (Undefined, Misfit):
        return Examination(Outcome.OUTSIDE)
    except TooClose:
        are_givens_certified = False
    except EstimatedAnswer as estimate:
        if not estimate.answer:
            return Examination(Outcome.OUTSIDE)
        are_givens_certified = False
    except Unknown as unknown:
        return Examination(Outcome.UNKNOWN, f"a given could not be checked: {unknown}")
    found = _of_claim(problem.claim, point, run, is_thorough)
    if found.outcome is Outcome.UNDEFINED and (cause := _past_the_domain(problem, point, run)):
        found = Examination(Outcome.FAILS, cause)
    if found.outcome.is_counterexample and not are_givens_certified:
        return replace(found, outcome=Outcome.SEEMS_TO_FAIL)
    return found


def _past_the_domain(problem: Problem, point: Point, run: Run) -> str:
    """Why the claim fails at a point where it is undefined, if it does."""
    for condition in solving_conditions(problem.claim):
        if _of_claim(condition, point, run, is_thorough=True).outcome is Outcome.FAILS:
            premise, needed = map(plain, condition.children)
            return f"{premise} holds, and the other side needs {needed}"
    return outside_domain(problem, point, run)


def _meets_givens(problem: Problem, env: Env) -> bool:
    if not all(_has_sort(symbol, env) for symbol in problem.symbols):
        return False
    doubt = None
    for fact in checkable(problem):
        try:
            if not is_true(fact, env):
                return False
        except TooClose as tie:
            # A tie is likely to be a true equality, which is what a strict inequality rules out.
            if op_of(fact) in RELATIONS and op_of(fact) not in _ALLOWS_TIES:
                raise Unknown(str(tie)) from None
            doubt = tie
    if doubt:
        raise doubt
    return True


def _has_sort(symbol: Symbol, env: Env) -> bool:
    written = env.point.get(symbol)
    if written is None or written.free:
        return False
    if symbol.random or symbol.role is Role.FUNCTION:
        return True
    if isinstance(written, Number) and symbol.shape == SCALAR:
        return _is_of(symbol.kind, value(symbol, env))
    size = tuple(value(length, env) for length in symbol.shape)
    members = _members(uncurried(written)[1]) if symbol.role is Role.FAMILY else [symbol]
    values = [value(member, env) for member in members]
    return all(matrices.size(v) == size and all(_is_of(symbol.kind, x) for x in matrices.entries(v)) for v in values)


def _members(table: Term) -> list[Term]:
    if isinstance(table, Apply) and table.op == "pick":
        return [member for part in table.args[1:] for member in _members(part)]
    if table.op == "cases":
        return [member for part in table.children[::2] for member in _members(part)]
    return [table]


def _is_of(kind: Kind, x: Scalar) -> bool:
    if kind >= Kind.REAL:
        return kind is Kind.COMPLEX or not isinstance(x, acb)
    is_whole = isinstance(x, fmpq) and x.q == 1
    return is_whole and (kind is Kind.INTEGER or (x >= 1 if kind is Kind.NATURAL else x in (0, 1)))


def _of_claim(claim: Term, point: Point, run: Run, is_thorough: bool) -> Examination:
    allows_ties = op_of(claim) in _ALLOWS_TIES
    is_comparison = op_of(claim) in (*RELATIONS, "iff", "implies")
    has_sides = is_comparison and not is_random(claim) and not is_against_infinity(claim)
    sides: tuple[Value, Value] | None = None

    def question(env: Env) -> Outcome:
        nonlocal sides
        if has_sides and isinstance(claim, Apply):
            try:
                sides = value(claim.args[0], env), value(claim.args[1], env)
            except TooClose as tie:
                raise Unknown(str(tie)) from None
        try:
            return Outcome.HOLDS if is_true(claim, env) else Outcome.FAILS
        except Unknown as unknown:
            is_tie = isinstance(unknown, TooClose) and not is_thorough
            if allows_ties and (is_tie or (run.is_estimate and sides and _are_near(*sides))):
                return Outcome.AGREES
            raise

    try:
        return Examination(settled(question, point, ALL_PRECISIONS, run), sides=sides)
    except EstimatedAnswer as estimate:
        outcome = Outcome.SEEMS_TO_FAIL if estimate.answer is Outcome.FAILS else Outcome.AGREES
        return Examination(outcome, sides=sides, is_estimate=True)
    except Undefined as undefined:
        return Examination(Outcome.UNDEFINED, str(undefined))
    except Misfit as misfit:
        return Examination(Outcome.MISFIT, str(misfit))
    except Unknown as unknown:
        is_tie = allows_ties and isinstance(unknown, TooClose)
        return Examination(Outcome.AGREES if is_tie else Outcome.UNKNOWN, str(unknown), sides, run.is_estimate)


def _are_near(left: Value, right: Value) -> bool:
    """Whether error bars that overlap are narrow enough to mean something."""
    pairs = list(zip(map(ball, matrices.entries(left)), map(ball, matrices.entries(right)), strict=True))
    size = max(float(abs(x).mid() + abs(y).mid()) for x, y in pairs)
    return all(float((x - y).rad()) < 0.05 * size + 0.01 for x, y in pairs)
