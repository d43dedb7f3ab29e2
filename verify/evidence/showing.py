"""A witness, as people read it."""

from flint import acb, arb, ctx, fmpq

from verify.evaluate import Point, literal
from verify.evidence.examination import Examination
from verify.numbers import Matrix, Scalar, Value, matrices
from verify.operators import plain
from verify.operators.functions import uncurried
from verify.terms import Apply, Number, Problem, Role, Symbol, Term, apply, children, op_of

_MOST_DIGITS = 120
_LONGEST = 400


def shown_witness(problem: Problem, point: Point, found: Examination) -> tuple[tuple[str, str], ...]:
    sizes = frozenset().union(*(size.free for symbol in point for size in symbol.shape))
    certain = sorted((s for s in point if not s.random), key=lambda s: (s not in sizes, bool(s.role), plain(s)))
    lines = [("at", ", ".join(_assignment(symbol, point[symbol]) for symbol in certain))] if certain else []
    if any(symbol.random for symbol in point):
        from verify.evidence.tables import shown_random

        lines += shown_random(point)
    if found.sides and op_of(problem.claim) in ("iff", "implies"):
        lines += zip(("left", "right"), ("true" if side == 1 else "false" for side in found.sides), strict=True)
    elif found.sides:
        digits = _digits_to_tell_apart(*found.sides)
        lines += zip(("left", "right"), (shown_value(side, digits) for side in found.sides), strict=True)
    return tuple((label, text if len(text) <= _LONGEST else text[:_LONGEST] + " …") for label, text in lines)


def error_bar(found: Examination) -> str:
    radii = [float(x.rad()) for side in found.sides or () for x in matrices.entries(side) if not isinstance(x, fmpq)]
    return f" (error bar ±{max(radii):.1g})" if radii and found.is_estimate else ""


def _assignment(symbol: Symbol, term: Term) -> str:
    variables, body = uncurried(term)
    match body:
        case Apply("cases", (Apply("pick", (_, *members)), Apply("le", (_, Number(last))), tail, _)):
            listed = ", ".join(map(plain, (*members, tail, tail)))
            return f"{plain(symbol)} = ({listed}, …) from index {last - len(members) + 1} on"
    if len(entries := children(body)) > 8 and len(set(entries)) == 1:
        return f"{plain(symbol)} = [{plain(entries[0])}, …, {plain(entries[0])}]"
    name = apply("call", symbol, *variables) if symbol.role is Role.FUNCTION else symbol
    return f"{plain(name)} = {plain(body)}"


def shown_value(value: Value, digits: int = 6) -> str:
    if not isinstance(value, Matrix):
        return _shown_scalar(value, digits)
    if matrices.size(value)[1] == 1:
        return "[" + ", ".join(_shown_scalar(x, digits) for x in matrices.entries(value)) + "]"
    return "[" + ", ".join("[" + ", ".join(_shown_scalar(x, digits) for x in row) + "]" for row in value.rows) + "]"


def _shown_scalar(x: Scalar, digits: int) -> str:
    if isinstance(x, fmpq) and x.height_bits() < 70:
        return plain(literal(x))
    if isinstance(x, acb):
        if x.imag.contains(0):
            return _shown_scalar(x.real, digits)
        imaginary = _shown_scalar(abs(x.imag), digits)
        return f"{_shown_scalar(x.real, digits)} {'-' if x.imag < 0 else '+'} {imaginary}i"
    if isinstance(x, arb) and x.is_exact() and 1e-6 < abs(x) < 1e6 and x.fmpq().height_bits() < 20:
        return plain(literal(x.fmpq()))
    return "0" if x == 0 else "≈" + _decimal(x, digits)


def _decimal(x: Scalar, digits: int) -> str:
    with ctx.workprec(4 * digits + 64):
        return "0" if arb(x).contains(0) else str(arb(x).mid().str(digits, radius=False))


def _digits_to_tell_apart(left: Value, right: Value) -> int:
    digits = 6
    while digits < _MOST_DIGITS and shown_value(left, digits) == shown_value(right, digits):
        digits += digits // 2
    return digits if digits < _MOST_DIGITS else 6
