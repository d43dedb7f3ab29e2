"""Sines and cosines lose their multiples of π and their inverse functions. Other identities are the zero test's."""

from functools import cache

from quicktions import Fraction

from verify.operators import is_complex
from verify.provers.algebra.polynomials import UNIT
from verify.provers.algebra.ratios import MINUS_ONE, Ratio
from verify.provers.scalars.calls import by_meaning
from verify.provers.simplifier import Simplifier, Theory
from verify.terms import IMAGINARY, ONE, PI, ZERO, Apply, Number, Term, apply, as_term, children, op_of

Turn = tuple[Term, Term]  # a cosine and a sine
MAX_MULTIPLE = 12  # of an inverse function that is expanded


def _sqrt(x: Term | int) -> Term:
    return apply("sqrt", x)


@cache
def _cosine(twelfths: int) -> Term:
    """cos(kπ/12)."""
    k = twelfths % 24
    if k > 12:
        return _cosine(24 - k)
    if k > 6:
        return -_cosine(12 - k)
    quarters = (4, _sqrt(6) + _sqrt(2), 2 * _sqrt(3), 2 * _sqrt(2), 2, _sqrt(6) - _sqrt(2), 0)
    return as_term(quarters[k]) / 4


def sum_of_turns(first: Turn, second: Turn) -> Turn:
    return first[0] * second[0] - first[1] * second[1], first[1] * second[0] + first[0] * second[1]


def _known_turn(piece: Ratio, simplifier: Simplifier) -> Turn | None:
    """The cosine and sine of one summand of an angle, if they need no trigonometry."""
    if piece.bottom != UNIT or piece.number is not None:
        return None
    [(monomial, multiple)] = piece.top.terms.items()
    if (PI, 1) in ((atom.term, power) for atom, power in monomial):
        half_turns = (piece / simplifier.ratio(PI)).term
        if isinstance(half_turns, Number) and (twelfths := 12 * half_turns.value).denominator == 1:
            return _cosine(int(twelfths)), _cosine(6 - int(twelfths))
        return (MINUS_ONE**half_turns, ZERO) if simplifier.is_integer(half_turns) else None
    [(atom, power), *others] = monomial
    if others or power != 1 or op_of(atom.term) not in ("arcsin", "arctan") or is_complex(atom.term):
        return None
    if multiple.denominator > 2 or abs(multiple.numerator) > MAX_MULTIPLE:
        return None
    (x,) = children(atom.term)
    unit = (_sqrt(1 - x**2), x) if op_of(atom.term) == "arcsin" else (1 / _sqrt(1 + x**2), x / _sqrt(1 + x**2))
    if multiple.denominator == 2:  # the angle is within a right angle of 0, so the cosine of its half is positive
        half = _sqrt((1 + unit[0]) / 2)
        unit = (half, unit[1] / (2 * half))
    turn: Turn = (ONE, ZERO)
    for _ in range(abs(multiple.numerator)):
        turn = sum_of_turns(turn, unit)
    return turn if multiple > 0 else (turn[0], -turn[1])


def turned(angle: Term, simplifier: Simplifier) -> Term | None:
    """exp(i·angle) for an angle of one summand, if it needs no exponential."""
    turn = _known_turn(simplifier.ratio(angle), simplifier)
    return turn and turn[0] + IMAGINARY * turn[1]


def _wave(term: Term, simplifier: Simplifier) -> Term | None:
    which, angle = int(op_of(term) == "sin"), simplifier.ratio(children(term)[0])
    if not angle.top:
        return (ONE, ZERO)[which]
    for piece in angle.pieces():
        if known := _known_turn(piece, simplifier):
            return sum_of_turns(known, turn_of((angle - piece).term))[which]
    pi = simplifier.ratio(PI)
    half_turns = angle.top.terms.get(max(pi.top.terms), Fraction(0)) if angle.bottom == UNIT else Fraction(0)
    rest = angle - pi.scaled(half_turns)
    if rest.top and rest.top.leading < 0:
        return turn_of((-angle).term)[which] * (1, -1)[which]
    if quarters := (4 * half_turns + 1) // 2:
        known = _cosine(6 * quarters), _cosine(6 - 6 * quarters)
        return sum_of_turns(known, turn_of((angle - pi.scaled(Fraction(quarters, 2))).term))[which]
    return turn_of((-angle).term)[which] * (1, -1)[which] if not rest.top and half_turns < 0 else None


def turn_of(angle: Term) -> Turn:
    return apply("cos", angle), apply("sin", angle)


def _inverse(term: Term, simplifier: Simplifier) -> Term | None:
    """arcsin and arctan are odd, know the multiples of π/12, and undo their function on its principal branch."""
    op, (x,) = op_of(term), children(term)
    if is_complex(x):
        return None
    if not (ratio := simplifier.ratio(x)).top:
        return ZERO
    if not x.free and all(atom.period == 1 for atom in ratio.atoms):
        for k in range(-6, 7):
            cosine, sine = _cosine(k), _cosine(6 - k)
            if simplifier.number(sine - (x if op == "arcsin" else x * cosine)) == 0:
                return k * PI / 12
    for atom in ratio.atoms:
        if op_of(atom.term) in ("sin", "cos"):
            (inner,) = children(atom.term)
            for angle in (inner, -inner, PI / 2 - inner, inner - PI / 2):
                is_inverse = simplifier.number(apply("sin" if op == "arcsin" else "tan", angle) - x) == 0
                if is_inverse and (principal := _principal(angle, op, simplifier)):
                    return principal
    return -Apply(op, ((-ratio).term,)) if ratio.top.leading < 0 else None


def _principal(angle: Term, op: str, simplifier: Simplifier) -> Term | None:
    for k in (0, 1, -1, 2, -2):
        moved = angle - k * PI
        if -1 not in simplifier.signs(PI / 2 - moved) | simplifier.signs(PI / 2 + moved):
            return -moved if op == "arcsin" and k % 2 else moved
    return None


THEORY = Theory(
    early={
        **dict.fromkeys(("tan", "cot", "sec", "csc"), by_meaning),
        "arccos": lambda term, _: PI / 2 - apply("arcsin", *children(term)),
    },
    rules={"sin": _wave, "cos": _wave, "arcsin": _inverse, "arctan": _inverse},
)
