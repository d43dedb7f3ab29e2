"""Ways to meet an equation exactly. Each only proposes: the sampler checks what comes of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from flint import fmpq, fmpq_mat, fmpq_poly
from quicktions import Fraction

from verify.numbers.scalars import fraction, rational
from verify.operators import is_scalar
from verify.terms import PI, Apply, Number, Symbol, Term, apply, fresh, op_of, rewrite, subterms

_INVERSES = {"exp": "log", "log": "exp", "sinh": "arsinh"}
_INVERSES |= {"tanh": "artanh", "arcsin": "sin", "arccos": "cos", "arctan": "tan", "transpose": "transpose"}
_INVERSES |= {"inverse": "inverse"}


def isolate(side: Term, other: Term, symbol: Symbol) -> list[Term]:
    """Values of a symbol that make two sides equal, found by undoing each operator around its one occurrence."""
    if symbol in other.free:
        return [] if symbol in side.free else isolate(other, side, symbol)
    if side == symbol:
        return [other]
    if not isinstance(side, Apply):
        return []
    places = [k for k, arg in enumerate(side.args) if symbol in arg.free]
    if len(places) != 1:
        return []
    k = places[0]
    targets = _undone(side.op, k, side.args[:k] + side.args[k + 1 :], other)
    return [value for target in targets for value in isolate(side.args[k], target, symbol)]


def _undone(op: str, place: int, rest: tuple[Term, ...], target: Term) -> list[Term]:
    match op, place, rest:
        case "add", _, _:
            return [target - Apply("add", rest)]
        case "neg", _, _:
            return [-target]
        case "mul", _, _ if all(map(is_scalar, rest)):
            return [target / Apply("mul", rest)]
        case "div", 0, (divisor,):
            return [target * divisor]
        case "div", 1, (top,) if is_scalar(top):
            return [top / target]
        case "sqrt", _, _:
            return [target**2]
        case "abs", _, _:
            return [target, -target]
        case "pow", 0, (Number(n) as exponent,) if n.denominator == 1 and n > 0:
            root = apply("sqrt", target) if n == 2 else apply("root", target, exponent)
            return [root, -root] if n % 2 == 0 else [root]
        case "pow", 0, (exponent,):
            return [target ** (1 / exponent)]
        case "pow", 1, (base,):
            return [apply("logb", target, base)]
        case "sin", _, _:
            return [angle := apply("arcsin", target), PI - angle, angle + 2 * PI]
        case "cos", _, _:
            return [angle := apply("arccos", target), -angle, angle + 2 * PI]
        case "tan", _, _:
            return [angle := apply("arctan", target), angle + PI]
        case "logb", 0, (base,):
            return [base**target]
    return [apply(_INVERSES[op], target)] if op in _INVERSES else []


def substitutions(equation: Term, symbol: Symbol) -> Iterator[tuple[Term, Term, Symbol]]:
    """Ways to see an equation as one in u alone, such as u = eˣ: each with what u stands for, and u."""
    u = fresh(Symbol("u"), equation.free)
    parts = [part for part in subterms(equation) if symbol in part.free and op_of(part) not in ("add", "mul", "eq")]
    for part in [apply("exp", symbol), *(part for part in reversed(parts) if part != symbol)][:6]:
        if symbol not in (changed := rewrite(equation, partial(_in_terms_of, part, u))).free:
            yield changed, part, u


def _in_terms_of(part: Term, u: Symbol, term: Term) -> Term:
    match part, term:
        case Apply("exp", (x,)), Apply("exp", (Apply("mul", (Number() as k, y)),)) if x == y:
            return u**k
        case Apply("exp", (x,)), Apply("exp", (Apply("neg", (y,)),)) if x == y:
            return 1 / u
    return u if term == part else term


Gaps = Callable[[Sequence[Fraction]], Sequence[fmpq] | None]


def solve_linear(gaps: Gaps, start: Sequence[Fraction]) -> list[Fraction] | None:
    """Numbers at which the gaps vanish, if they are affine. As many as can be are left as they were."""
    if (base := gaps(start)) is None:
        return None
    columns = []
    for k in range(len(start)):
        moved = gaps([x + (j == k) for j, x in enumerate(start)])
        if moved is None or len(moved) != len(base):
            return None
        columns.append([after - before for after, before in zip(moved, base, strict=True)])
    echelon, rank = fmpq_mat([list(row) for row in zip(*columns, base, strict=True)]).rref()
    solution = list(start)
    for row in echelon.tolist()[:rank]:
        if (pivot := next(k for k, x in enumerate(row) if x != 0)) == len(start):
            return None
        solution[pivot] -= fraction(row[-1])
    return solution


def polynomial_roots(gap: Callable[[Fraction], fmpq | None], most_degree: int = 6) -> list[Term]:
    """The real roots of a function that turns out to be a polynomial."""
    polynomial, basis = fmpq_poly([0]), fmpq_poly([1])
    for node in (Fraction(k, 7) for k in (8, 17, 3, 23, 12, 30, 5, 19)[: most_degree + 2]):
        if (height := gap(node)) is None or height.height_bits() > 1000:
            return []
        x = rational(node)
        if basis.degree() > 0 and polynomial(x) == height:
            return [root for factor, _ in polynomial.factor()[1] for root in _roots(factor)]
        polynomial += basis * ((height - polynomial(x)) / basis(x))
        basis *= fmpq_poly([-x, 1])
    return []


def _roots(factor: fmpq_poly) -> list[Term]:
    c, b, *higher = (fraction(x) for x in factor.coeffs())
    if not higher:
        return [Number(-c / b)]
    if len(higher) == 1:
        centre = -b / (2 * higher[0])
        spread = centre**2 - c / higher[0]
        radical = apply("sqrt", spread)
        return [] if spread < 0 else [centre + radical, centre - radical] if centre else [radical, -radical]
    count = sum(z.imag == 0 for z, _ in factor.complex_roots())
    return [apply("polynomial_root", k + 1, c, b, *higher) for k in range(count)]
