"""Where a random scalar lies almost surely, by interval arithmetic."""

from collections import Counter
from collections.abc import Iterable

from flint import fmpq

from verify.evaluate.probability.polynomials import Monomial, Random, atoms_of, is_complex, terms_of, varies
from verify.evaluate.probability.space import Column, Function, Source, Space, Step
from verify.numbers import Scalar
from verify.numbers.scalars import greatest, least
from verify.terms import Kind

Range = tuple[Scalar | None, Scalar | None]  # None where there is no bound

_ZERO, _ONE = fmpq(0), fmpq(1)
_RANGES: dict[str, Range] = {
    **dict.fromkeys(("exp", "sqrt", "abs", "cosh"), (_ZERO, None)),
    **dict.fromkeys(("sin", "cos", "tanh", "erf", "sign"), (-_ONE, _ONE)),
    "normal_cdf": (_ZERO, _ONE),
}


def compared(x: Random, signs: Iterable[int], space: Space) -> Random:
    """The indicator that the sign of x is among `signs`: a constant, if that is seen to be sure either way."""
    if not varies(x) or space.only_die(x) is not None:
        return space.step(x, signs)
    possible = possible_signs(x, space)
    wanted = possible.intersection(signs)
    return _ONE if wanted == possible else space.step(x, signs) if wanted else _ZERO


def possible_signs(x: Random, space: Space) -> set[int]:
    """It may hold signs that never occur."""
    low, high = extent(x, space)
    found = {-1, 0, 1}
    if low is not None and low >= 0:
        found -= {-1, 0} if low > 0 else {-1}
    if high is not None and high <= 0:
        found -= {0, 1} if high < 0 else {1}
    return found - {0} if _is_never_zero(x, space) else found


def is_of_kind(x: Random, kind: Kind, space: Space) -> bool:
    """False where that is not plain."""
    if kind >= Kind.REAL:
        return kind is Kind.COMPLEX or not is_complex(x)
    low, high = extent(x, space)
    is_low_enough = kind is not Kind.BOOLEAN or (high is not None and high <= 1)
    is_high_enough = kind is Kind.INTEGER or (low is not None and low >= int(kind is Kind.NATURAL))
    return is_low_enough and is_high_enough and _is_whole(x, space)


def _is_whole(x: Random, space: Space) -> bool:
    def is_whole(number: int) -> bool:
        match space.atoms[number]:
            case Source(law):
                return law.is_discrete
            case Column(_, values):
                return all(_is_whole(x, space) for x in values)
        return space.op(number) == "pick" and all(_is_whole(arg, space) for arg in space.args(number))

    return all(isinstance(c, fmpq) and c.q == 1 for c in terms_of(x).values()) and all(map(is_whole, atoms_of(x)))


def _is_never_zero(x: Random, space: Space) -> bool:
    if not any(c != 0 for m, c in terms_of(x).items() if m):
        return False
    laws = [space.law(atom) for atom in atoms_of(x)]
    if all(law and not law.is_discrete for law in laws):
        return True
    return len(terms_of(x)) == 1 and all(_keeps_off_zero(atom, space) for atom in atoms_of(x))


def _keeps_off_zero(number: int, space: Space) -> bool:
    if not isinstance(atom := space.atoms[number], Function):
        return (law := space.law(number)) is not None and not law.is_discrete
    op = atom.op
    return op == "exp" or (op in ("sqrt", "abs", "max", "min") and all(_is_never_zero(x, space) for x in atom.args))


def extent(x: Random, space: Space) -> Range:
    if is_complex(x):
        return None, None
    low = high = _ZERO
    for monomial, coefficient in terms_of(x).items():
        ends = _range_of_product(monomial, space)
        if coefficient < 0:
            ends = ends[::-1]
        elif monomial and not coefficient > 0:
            return None, None
        low = None if low is None or ends[0] is None else low + coefficient * ends[0]
        high = None if high is None or ends[1] is None else high + coefficient * ends[1]
    return low, high


def _range_of_product(monomial: Monomial, space: Space) -> Range:
    if len(monomial) == 1:
        return _range_of_atom(monomial[0], space)
    low = high = _ONE
    for number, power in Counter(monomial).items():
        start, end = _range_of_atom(number, space)
        if start is None or not start >= 0:
            if power % 2:
                return None, None
            start, end = _ZERO, None if start is None or end is None else greatest(-start, end)
        for _ in range(power):
            low, high = low * start, None if high is None or end is None else high * end
    return low, high


def _range_of_atom(number: int, space: Space) -> Range:
    match space.atoms[number]:
        case Source(law):
            return law.support()
        case Column(_, values) if not any(map(is_complex, values)):
            low = high = values[0]
            for x in values:
                low, high = least(low, x), greatest(high, x)
            return low, high
        case Step():
            return _ZERO, _ONE
        case Function(args) if not any(map(is_complex, args)):
            if (op := space.op(number)) in ("max", "min"):
                return _range_of_extreme(op, [extent(arg, space) for arg in args])
            return _RANGES.get(op, (None, None))
    return None, None


def _range_of_extreme(op: str, ranges: list[Range]) -> Range:
    def end(side: int, needs_all: bool) -> Scalar | None:
        known = [ends[side] for ends in ranges if ends[side] is not None]
        if not known or (needs_all and len(known) < len(ranges)):
            return None
        for x in known:
            known[0] = (greatest if op == "max" else least)(known[0], x)
        return known[0]

    return end(0, op == "min"), end(1, op == "max")
