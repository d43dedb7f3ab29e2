"""Powers and roots. A base is split into its factors, and an exponent into its summands, as far as signs allow."""

from flint import fmpz
from quicktions import Fraction

from verify.operators import is_complex
from verify.provers.algebra.polynomials import UNIT, Poly
from verify.provers.algebra.ratios import MINUS_ONE, Ratio, product
from verify.provers.simplifier import Simplifier, Theory
from verify.terms import IMAGINARY, ONE, PI, ZERO, Apply, Number, Term, apply, as_term, children, op_of

HALF = as_term(Fraction(1, 2))
NOT_NEGATIVE, NOT_POSITIVE = frozenset({0, 1}), frozenset({-1, 0})
_EASY_BITS = 80  # integers up to this size are factored in full


def prime_powers(value: Fraction) -> list[tuple[Term, int]]:
    """A positive rational as powers of primes. A huge factor with no small prime in it is left whole."""
    found = []
    for whole, side in ((fmpz(value.numerator), 1), (fmpz(value.denominator), -1)):
        factors = whole.factor() if whole.bit_length() <= _EASY_BITS else _small_factors(whole)
        found += [(as_term(int(prime)), side * int(power)) for prime, power in factors]
    return found


def _small_factors(whole: fmpz) -> list[tuple[int, int]]:
    rest, found = int(whole), []
    for divisor in range(2, 1000):
        power = 0
        while rest % divisor == 0:
            rest, power = rest // divisor, power + 1
        found += [(divisor, power)] if power else []
    root, remainder = fmpz(rest).sqrtrem()
    return found + ([] if rest == 1 else [(rest, 1)] if remainder else [(int(root), 2)])


def _root(term: Term, simplifier: Simplifier) -> Term:
    x, n = children(term)
    if is_complex(x) or simplifier.is_integer(n / 2) or simplifier.signs(x) <= NOT_NEGATIVE:
        return x ** (1 / n)
    return apply("sign", x) * apply("abs", x) ** (1 / n)


def _power(term: Term, simplifier: Simplifier) -> Term | None:
    written, exponent = children(term)
    base = simplifier.simplify(written)
    if base == ONE:
        return ONE
    if base == ZERO:
        return apply("indicator", apply("eq", exponent, 0))
    is_whole = simplifier.is_integer(exponent)
    if is_complex(term) and not is_whole:
        return _complex_power(base, exponent, simplifier)
    if written != base:
        return base**exponent
    if base == IMAGINARY:
        return apply("exp", IMAGINARY * PI * exponent / 2)
    return (
        _by_factors(base, exponent, is_whole, simplifier)
        or _of_power(base, exponent, is_whole, simplifier)
        or _by_summands(base, exponent, simplifier)
    )


def _complex_power(base: Term, exponent: Term, simplifier: Simplifier) -> Term | None:
    if simplifier.is_nonzero(base):
        return apply("exp", exponent * apply("log", base + ZERO * IMAGINARY))
    signs, real_exponent = simplifier.signs(base), simplifier.simplify(exponent)
    if is_complex(base) or is_complex(real_exponent):
        return None
    if signs <= NOT_NEGATIVE:
        return base**real_exponent
    return (-base) ** real_exponent * apply("exp", IMAGINARY * PI * exponent) if signs <= NOT_POSITIVE else None


def _by_factors(base: Term, exponent: Term, is_whole: bool, simplifier: Simplifier) -> Term | None:
    """Pull out the factors of known sign. One that may vanish could hide the sign of the rest, so it needs care."""
    factors = simplifier.factors(base)
    pulled: list[tuple[Term, int]] = []
    weak: list[tuple[Term, int]] = []
    unknown: list[tuple[Term, int]] = []
    sign = weak_sign = 1
    for factor, power in factors:
        signs = simplifier.signs(factor) - ({0} if power < 0 else set())
        side = -1 if signs <= NOT_POSITIVE else 1
        is_signed = signs <= NOT_NEGATIVE or signs <= NOT_POSITIVE
        if isinstance(factor, Number):
            pulled += prime_powers(abs(factor.value))
        elif not is_signed and (is_whole or power % 2):
            unknown.append((factor, power))
            continue
        elif 0 in signs and not is_whole:
            weak.append((side * factor if is_signed else apply("abs", factor), power))
            weak_sign *= side ** (power % 2)
            continue
        else:
            pulled.append((side * factor if is_signed else apply("abs", factor), power))
        sign *= side ** (power % 2)
    sign *= weak_sign
    if is_whole:
        parts = [*pulled, *unknown, *([(MINUS_ONE, 1)] if sign < 0 else [])]
    elif len(unknown) == 1 and not weak:
        parts = [*pulled, (sign * unknown[0][0], unknown[0][1])]
    elif not unknown and sign > 0:
        parts = pulled + weak
    else:
        parts = [*pulled, (product([as_term(sign), *(factor**power for factor, power in unknown + weak)]), 1)]
    if len(parts) == 1 and simplifier.simplify(parts[0][0]) == base:
        return None
    return product(factor ** (power * exponent) for factor, power in parts)


def _of_power(base: Term, exponent: Term, is_whole: bool, simplifier: Simplifier) -> Term | None:
    match base:
        case Apply("exp", (inner,)):
            return apply("exp", inner * exponent)
        case Apply("pow", (x, inner)) if not is_complex(base):
            if is_whole or isinstance(inner, Number) or simplifier.signs(x) <= NOT_NEGATIVE:
                return x ** (inner * exponent) if not _is_huge_power(base) else None
        case Apply("abs", (x,)) if not is_complex(x) and simplifier.is_integer(exponent / 2):
            return x**exponent
    return None


def _is_huge_power(base: Apply) -> bool:
    return isinstance(base.args[1], Number) and base.args[1].value.denominator == 1


def _by_summands(base: Term, exponent: Term, simplifier: Simplifier) -> Term | None:
    ratio, signs = simplifier.ratio(exponent), simplifier.signs(base)
    if ratio.number is not None:
        return None
    pieces = ratio.pieces()
    if signs == {1}:
        if len(pieces) > 1:
            return product(base**piece.term for piece in pieces)
        has_log = any(op_of(atom.term) == "log" for atom in ratio.top.atoms)
        return apply("exp", exponent * apply("log", base)) if has_log else None
    is_nonzero = simplifier.is_nonzero(base)
    for piece in pieces if len(pieces) > 1 else ():
        rest = (ratio - piece).term
        keeps_sign = signs <= NOT_NEGATIVE or simplifier.is_integer(piece.term)
        if keeps_sign and (is_nonzero or simplifier.signs(piece.term) | simplifier.signs(rest) <= NOT_NEGATIVE):
            return base**piece.term * base**rest
    if len(pieces) > 1:
        return None
    multiple = ratio.top.leading
    unit = ratio.scaled(1 / multiple)
    if base == MINUS_ONE:
        return _of_minus_one(ratio, simplifier)
    is_whole_multiple = multiple.denominator == 1 and multiple != 1 and (multiple > 0 or is_nonzero)
    if is_whole_multiple and (signs <= NOT_NEGATIVE or simplifier.is_integer(unit.term)):
        return (base**unit.term) ** multiple
    return None


def _of_minus_one(exponent: Ratio, simplifier: Simplifier) -> Term | None:
    """Only the parity of the exponent matters, and an integer has the parity of its powers."""
    if simplifier.is_integer(exponent.term / 2):
        return ONE
    [(monomial, multiple)] = exponent.top.terms.items()
    if exponent.bottom != UNIT or multiple.denominator > 1 or any(atom.divisible or k < 0 for atom, k in monomial):
        return None
    if all(simplifier.is_integer(atom.term) for atom, _ in monomial):
        return MINUS_ONE ** Ratio(Poly({tuple((atom, 1) for atom, _ in monomial): Fraction(1)})).term
    return None


THEORY = Theory(
    early={"sqrt": lambda term, _: children(term)[0] ** HALF, "root": _root},
    rules={"pow": _power},
)
