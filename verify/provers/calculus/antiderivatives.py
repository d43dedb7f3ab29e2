"""Guesses at an antiderivative, by the methods of a first course. `fundamental` checks them."""

from collections.abc import Iterator

from verify.operators import is_complex, is_scalar
from verify.provers.algebra.ratios import product, total
from verify.provers.calculus.fractions import Quadratic, partial_fractions
from verify.provers.calculus.fundamental import rate
from verify.provers.calculus.shapes import Shape, as_exponentials, constant_ratio, shape_of
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import affine, depends_on, outer_parts, replaced
from verify.terms import ONE, PI, ZERO, Apply, Number, Symbol, Term, apply, children, op_of

_MAX_DEPTH = 8
_SIMPLER_WHEN_DIFFERENTIATED = ("log", "arctan", "arcsin", "erf")


def antiderivative(body: Term, x: Symbol, scope: Simplifier, depth: int = _MAX_DEPTH) -> Term | None:
    if not depth:
        return None
    found, body = _of_derivatives(scope.simplify(body), x, scope)
    for coefficient, piece in scope.summands(body, depends_on(x)):
        if (part := _of_piece(piece, x, scope, depth)) is None:
            return None
        found += coefficient * part
    return found


def _order(term: Term) -> int:
    return 1 + _order(children(term)[0]) if op_of(term) == "partial" else 0


def _of_derivatives(body: Term, x: Symbol, scope: Simplifier) -> tuple[Term, Term]:
    """Integrate the derivatives of unknown functions by parts, the highest first. What was found, and what is left."""
    found: Term = ZERO
    for _ in range(_MAX_DEPTH):
        calls = [atom for atom in scope.atoms(body) if op_of(atom) == "call" and x in atom.free]
        highest = max(calls, key=lambda call: (_order(children(call)[0]), hash(call)), default=None)
        match highest:
            case Apply(_, (Apply("partial", (function, Number(slot))), *args)) if is_scalar(args[int(slot) - 1]):
                line, speed = scope.coefficients(body, highest), rate(args[int(slot) - 1], x, scope)
                if not line or len(line) != 2 or speed is None or speed == ZERO:
                    break
                lower, w = scope.simplify(apply("call", function, *args)), scope.fresh(x, body)
                inner = replaced(scope.simplify(line[1] / speed), {lower: w})
                pieces = scope.summands(inner, depends_on(w))
                step = replaced(total(c * (_of_piece(p, w, scope, 2) or w * p) for c, p in pieces), {w: lower})
                if (change := rate(step, x, scope)) is None:
                    break
                found, body = found + step, scope.simplify(body - change)
            case _:
                break
    return found, body


def _of_piece(piece: Term, x: Symbol, scope: Simplifier, depth: int) -> Term | None:
    if piece == ONE:
        return x
    scope.spend(10)
    atoms = [atom for atom in scope.atoms(piece) if x in atom.free]
    if atoms == [x] and (rational := _of_rational(piece, x, scope)):
        return rational
    if any(not isinstance(atom, Apply) or atom.op in ("entry", "member", "expectation") for atom in atoms if atom != x):
        return None
    shape = shape_of(piece, x, scope)
    for guess in _guesses(shape, x, scope):
        if (slope := rate(guess, x, scope)) and (ratio := constant_ratio(piece, slope, x, scope)):
            return ratio * guess
    return _of_waves(piece, shape, x, scope, depth) or _by_parts(piece, shape, x, scope, depth)


def _of_rational(piece: Term, x: Symbol, scope: Simplifier) -> Term | None:
    if (found := partial_fractions(piece, x, scope)) is None:
        return None
    parts = [coefficient * x**n / n for n, coefficient in enumerate(found.polynomial, 1)]
    for weight, pole, order in found.linear:
        parts.append(weight * (_log(x - pole) if order == 1 else (x - pole) ** (1 - order) / (1 - order)))
    return total([*parts, *(_of_quadratic(part, x, scope) for part in found.quadratic)])


def _log(x: Term) -> Term:
    return apply("log", apply("abs", x))


def _of_quadratic(part: Quadratic, x: Symbol, scope: Simplifier) -> Term:
    slope, offset, p, q, order = part
    square, u, gap = x * x + p * x + q, x + p / 2, q - p * p / 4
    if scope.signs(gap) == {-1}:
        width = apply("sqrt", -gap)
        even = (_log(u - width) - _log(u + width)) / (2 * width)
    else:
        even = apply("arctan", u / apply("sqrt", gap)) / apply("sqrt", gap)
    for n in range(1, order):
        even = (u / square**n + (2 * n - 1) * even) / (2 * n * gap)
    odd = _log(square) if order == 1 else square ** (1 - order) / (1 - order)
    return slope / 2 * odd + (offset - slope * p / 2) * even


def _guesses(shape: Shape, x: Symbol, scope: Simplifier) -> Iterator[Term]:
    """Functions whose derivative may be a constant multiple of the piece."""
    if shape.exponent != ZERO:
        yield apply("exp", shape.exponent)
        if (quadratic := scope.coefficients(shape.exponent, x)) and len(quadratic) == 3 and not shape.powers:
            width = apply("sqrt", -quadratic[2])
            yield apply("erf", width * x - quadratic[1] / (2 * width)) * apply("sqrt", PI)
    for base, power in shape.powers.items():
        yield _log(base) if scope.number(power) == -1 else base ** (power + 1)
        match base:
            case Apply("sin" | "cos" as op, (angle,)):
                yield apply("cos" if op == "sin" else "sin", angle)
                yield from (apply("tan", angle), apply("cot", angle))
    for part in outer_parts(product(shape.powers)):
        match part:
            case Apply("sin", (angle,)):  # the square of a cosine is written with the sine
                yield from (apply("tan", angle), apply("tan", angle) - angle, _log(apply("cos", angle)))
    yield from _of_roots(shape, x, scope)


def _of_roots(shape: Shape, x: Symbol, scope: Simplifier) -> Iterator[Term]:
    """For the square root r of a quadratic: r, 1/r, 1/r³, and these times the variable or its square."""
    halves = [base for base, power in shape.powers.items() if (n := scope.number(power)) and n.denominator == 2]
    square = product(halves)
    if not halves or not (found := scope.coefficients(square, x)) or len(found) != 3:
        return
    c, b, a = found
    root, u, gap = apply("sqrt", square), x + b / (2 * a), c - b * b / (4 * a)
    if scope.signs(a) == {-1}:
        angle = apply("arcsin", u * apply("sqrt", -a / gap)) / apply("sqrt", -a)
    else:
        angle = _log(apply("sqrt", a) * u + root) / apply("sqrt", a)
    yield from (angle, u * root + gap * angle, u / root, root, 1 / root, root**3)
    yield u * root**3 - gap * (u * root + gap * angle) / 2


def _of_waves(piece: Term, shape: Shape, x: Symbol, scope: Simplifier, depth: int) -> Term | None:
    """Sines and cosines of linear angles, through complex exponentials."""
    waves = [base for base in shape.powers if op_of(base) in ("sin", "cos")]
    if not waves or not all(shape.whole_power_of(base) for base in shape.powers):
        return None
    if not all(affine(children(wave)[0], x, scope) for wave in waves):
        return None
    found = antiderivative(as_exponentials(piece, x), x, scope, depth - 1)
    return found and (found if is_complex(piece) else apply("re", found))


def _by_parts(piece: Term, shape: Shape, x: Symbol, scope: Simplifier, depth: int) -> Term | None:
    easier = [b for b in shape.powers if op_of(b) in _SIMPLER_WHEN_DIFFERENTIATED and shape.whole_power_of(b)]
    if not (base := easier[0] if easier else x if shape.whole_power_of(x) and piece != x else None):
        return None
    u = base ** shape.whole_power_of(base)
    quadratic = scope.coefficients(shape.exponent, x)
    if base == x and len(shape.powers) == 1 and quadratic and len(quadratic) == 3:
        # x e^q has no antiderivative that is easy to integrate again, but q′ e^q has.
        first = scope.simplify(piece / x / (2 * quadratic[2]))
    else:
        second = antiderivative(piece / u, x, scope, depth - 1)
        if second is None:
            return None
        first = u * second
    slope = rate(first, x, scope)
    rest = slope and antiderivative(piece - slope, x, scope, depth - 1)
    return rest and first + rest
