"""A stated range is honoured: a step fails if only one of its sides is defined on a whole region of that range."""

from collections.abc import Iterator

from quicktions import Fraction

from verify.evaluate import Point, Run, is_true, settled, value
from verify.evaluate.analysis.divergence import Divergent, Infinite
from verify.numbers import Misfit, Undefined, Unknown
from verify.operators import ORDERS, RELATIONS, is_infinite, is_random, is_scalar, plain
from verify.terms import (
    Apply,
    Basis,
    Bind,
    Kind,
    Number,
    Problem,
    Symbol,
    Term,
    TermLike,
    as_term,
    letters,
    rewrite,
    subterms,
)

_BOUNDING = ("lt", "le", "gt", "ge", "ne", "and", "or", "not")
_PARTIAL = ("log", "logb", "sqrt", "root", "pow", "arcsin", "arccos", "arcosh", "artanh")
_AVERAGES = ("expectation", "variance")
_NUDGE, _HUGE = Fraction(1, 1000), 10**12
# Values for a letter with no range, by whether it is whole.
_FAR: dict[bool, tuple[TermLike, ...]] = {True: (1, 2, 7), False: (-3, Fraction(1, 7), 3)}


def ranged(problem: Problem) -> frozenset[Symbol]:
    """The letters that the author has bounded."""
    stated = (given for given in problem.givens if given.basis in (Basis.STATED, Basis.CITED))
    return frozenset().union(*(letters(fact) for given in stated for fact in given.facts if fact.op in _BOUNDING))


def partial_parts(problem: Problem) -> list[Term]:
    """Those that may be undefined on a region of the stated range. A name's definition is taken to make sense."""
    if problem.claim.op not in RELATIONS or is_random(problem.claim):
        return []
    reals = {symbol for symbol in ranged(problem) if symbol.kind is Kind.REAL}
    left, right = (set(subterms(side)) for side in problem.claim.children) if reals else (set(), set())
    defined = {part for given in problem.givens if given.abbreviation for part in subterms(given.abbreviation[1])}
    return [
        part
        for part in (left ^ right) - defined
        if _is_partial(part) and part.free & reals and all(is_scalar(s) and not s.role for s in letters(part))
    ]


def _is_partial(term: Term) -> bool:
    match term:
        case Apply("pow", (_, Number(exponent))):
            return exponent.denominator % 2 == 0
        case Apply("pow", (_, Apply("div", (Number(), Number(denominator))))):
            return denominator % 2 == 0  # many read x^(1/3) as the real root
        case Apply("pow", (_, exponent)):
            return any(symbol.kind > Kind.INTEGER for symbol in exponent.free)
        case Bind(op, _, _, ends):
            return op == "integral" or (op in ("sum", "product") and any(map(is_infinite, ends)))
    return term.op in (*_PARTIAL, *_AVERAGES)


def outside_domain(problem: Problem, point: Point, run: Run) -> str:
    """Which part is undefined all around a point that meets the givens, if the other side has a value there."""
    try:
        for part in sorted(partial_parts(problem), key=hash):
            other = next(side for side in problem.claim.children if part not in subterms(side))
            is_cause = isinstance(part, Bind) or part.op in _AVERAGES
            is_cause = is_cause or all(_has_value(inner, point, run) for inner in part.children)
            if not (is_cause and part.free <= point.keys() and _has_value(other, point, run)):
                continue
            if not any(_has_value(part, near, run) for near in _around(part, point, ranged(problem))):
                side = next(side for side in problem.claim.children if side is not other)
                is_harmless = _has_value(side, point, run) or _holds_at_infinity(problem.claim, part, point, run)
                return "" if is_harmless else f"{plain(part)} has no value"
    except (Unknown, Misfit):
        pass
    return ""


def _holds_at_infinity(claim: Term, part: Term, point: Point, run: Run) -> bool:
    """A bound from below is met by what diverges upwards."""
    try:
        if claim.op in ORDERS:
            settled(lambda env: value(part, env), point, run=run)
    except Infinite as infinite:
        huge = as_term(infinite.sign * _HUGE)
        far = rewrite(claim, lambda term: huge if term == part else term)
        return not _has_value(far, point, run) or settled(lambda env: is_true(far, env), point, run=run)
    except Divergent:
        return True
    except Undefined:
        pass
    return False


def _around(part: Term, point: Point, bounded: frozenset[Symbol]) -> Iterator[Point]:
    """A letter with no range moves far, since what the part needs of such a letter is a hypothesis."""
    yield point
    for symbol in (symbol for symbol in letters(part) if not symbol.random):
        is_whole = symbol.kind <= Kind.INTEGER
        nudged = [point[symbol] + step for step in ((1,) if is_whole else (_NUDGE, -_NUDGE))]
        yield from ({**point, symbol: x} for x in (nudged if symbol in bounded else map(as_term, _FAR[is_whole])))


def _has_value(term: Term, point: Point, run: Run) -> bool:
    try:
        settled(lambda env: value(term, env), point, run=run)
    except Undefined:
        return False
    return True
