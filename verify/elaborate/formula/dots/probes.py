"""Quick comparison of written terms, by their values at a few points. It finds patterns and decides no claim."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import comb, factorial, prod
from zlib import crc32

from quicktions import Fraction

from verify.terms import ONE, Apply, Number, Term, as_term


@lru_cache(maxsize=1 << 12)
def same(a: Term, b: Term | None) -> bool:
    return b is not None and (a == b or not any(_values(a - b)))


@lru_cache(maxsize=1 << 12)
def constant(term: Term) -> Fraction | None:
    first = next(values := _values(term))
    return first if all(value == first for value in values) else None


def _values(term: Term) -> Iterator[Fraction]:
    return (probe(term, {symbol: 5 + _noise(symbol.name, turn) % 37 for symbol in term.free}) for turn in range(4))


def _noise(*parts: object) -> Fraction:
    return Fraction(5 + crc32(repr(parts).encode()))


def probe(term: Term, values: Mapping[Term, Fraction]) -> Fraction:
    """The value at a point, where arithmetic is exact and any other operator is a hash of its arguments."""
    if isinstance(term, Number):
        return term.value
    if not isinstance(term, Apply):
        return values.get(term) or _noise(hash(term))
    args = [probe(arg, values) for arg in term.args]
    if any(max(abs(arg.numerator), arg.denominator).bit_length() > 2000 for arg in args):
        return _noise(term.op, *map(hash, args))
    small = [int(arg) if arg.denominator == 1 and abs(arg) <= 2000 else None for arg in args]
    match term.op, args, small:
        case "add", _, _:
            return sum(args, Fraction(0))
        case "neg", [a], _:
            return -a
        case "mul", _, _:
            return prod(args, start=Fraction(1))
        case "div", [a, b], _ if b:
            return a / b
        case "pow" | "matrix_power", [a, _], [_, int(n)] if (a or n >= 0) and (abs(n) < 200 or abs(a) == 1):
            return a**n
        case "identity", _, _:
            return Fraction(1)
        case "factorial", _, [int(n)] if 0 <= n < 50:
            return Fraction(factorial(n))
        case "binomial", _, [int(n), int(r)] if n >= 0 and 0 <= r < 50:
            return Fraction(comb(n, r))
    return _noise(term.op, *args)


def tidy(term: Term) -> Term:
    """A linear term with its like parts collected."""
    parts: dict[Term, Fraction] = {}

    def collect(part: Term, weight: Fraction) -> None:
        match part:
            case Number(value):
                parts[ONE] = parts.get(ONE, 0) + weight * value
            case Apply("add" | "neg" as op, args):
                for arg in args:
                    collect(arg, weight if op == "add" else -weight)
            case Apply("mul", (Number(value), other)):
                collect(other, weight * value)
            case Apply("div", (other, Number(value))) if value:
                collect(other, weight / value)
            case _:
                parts[part] = parts.get(part, 0) + weight

    collect(term, Fraction(1))
    addends = []
    for part, weight in sorted(parts.items(), key=lambda item: (item[1] < 0, item[0] == ONE)):
        size = Number(abs(weight)) if part == ONE else part if abs(weight) == 1 else abs(weight) * part
        addends += [size if weight > 0 else -size] if weight else []
    return Apply("add", tuple(addends)) if len(addends) > 1 else addends[0] if addends else as_term(0)
