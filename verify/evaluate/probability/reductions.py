"""Ways to replace a product of atoms by a simpler random scalar with the same mean, or None if one does not apply."""

from collections.abc import Callable
from itertools import combinations, product
from math import prod

from flint import fmpq, fmpq_mat

from verify.evaluate.probability.laws import Gamma, Law, Normal, Poisson
from verify.evaluate.probability.polynomials import (
    Monomial,
    Polynomial,
    Random,
    atoms_of,
    collect,
    is_complex,
    of_atoms,
    terms_of,
    total,
    varies,
)
from verify.evaluate.probability.signs import compared, possible_signs
from verify.evaluate.probability.space import Space, Step
from verify.numbers import Scalar
from verify.numbers.scalars import floor, integer, sign

MAX_KINKS = 4
MAX_COUNT = 400


def _line(x: Random, source: int, space: Space) -> tuple[Random, Random] | None:
    """The slope and the intercept of x, if it is linear in the source."""
    slope: list[tuple[Monomial, Scalar]] = []
    rest: list[tuple[Monomial, Scalar]] = []
    for monomial, coefficient in terms_of(x).items():
        if [atom for atom in monomial if source in space.roots[atom]] not in ([], [source]):
            return None
        (slope if source in monomial else rest).append((tuple(a for a in monomial if a != source), coefficient))
    return collect(slope), collect(rest)


def _root_of(x: Random, source: int, space: Space) -> tuple[int, Random] | None:
    """If x is linear in the source, with a slope of known sign: that sign, and where x is 0."""
    if is_complex(x) or (line := _line(x, source, space)) is None:
        return None
    signs = possible_signs(line[0], space)
    return (min(signs), -line[1] * space.do("div", 1, line[0])) if signs in ({1}, {-1}) else None


def _roots(atoms: Monomial, space: Space) -> list[int]:
    return sorted(space.roots_of(of_atoms(*atoms)) - space.held)


def _arguments(atoms: Monomial, space: Space) -> list[Random]:
    return [arg for atom in dict.fromkeys(space.within(atoms)) for arg in space.args(atom)]


def merged(atoms: Monomial, space: Space) -> Random | None:
    """Two sources that every function sees as one combination a + rb, whose law is known."""
    arguments = _arguments(atoms, space)
    sources = _roots(atoms, space)
    space.env.spend(len(sources) * len(arguments))
    powers = {atom for arg in arguments for monomial in terms_of(arg) if len(monomial) > 1 for atom in monomial}
    slopes = {a: [terms_of(arg).get((a,)) for arg in arguments] for a in sources if a not in powers}
    for a, b in combinations(slopes, 2):
        if (r := _ratio(slopes[a], slopes[b])) is not None and (found := _merge(atoms, a, b, r, space)) is not None:
            return found
    return None


def _ratio(first: list[Scalar | None], second: list[Scalar | None]) -> Scalar | None:
    pairs = [(a, b) for a, b in zip(first, second, strict=True) if a is not None or b is not None]
    if not pairs or any(
        a is None or b is None or is_complex(a) or is_complex(b) or not abs(a * b) > 0 for a, b in pairs
    ):
        return None
    r, *others = (b / a for a, b in pairs)  # type: ignore[operator]
    return r if all(isinstance(other, fmpq) and isinstance(r, fmpq) and other == r for other in others) else None


def _merge(atoms: Monomial, a: int, b: int, r: Scalar, space: Space) -> Random | None:
    inner, outer = [atom for atom in atoms if atom not in (a, b)], [atom for atom in atoms if atom in (a, b)]
    is_plain = isinstance(r, fmpq) and r == 1
    match space.law(a), space.law(b):
        case Normal(do, _, u), Normal(_, _, v):
            # Both are a multiple of the combination, plus a multiple of one residual that is independent of it.
            variance = u + r * r * v
            whole = space.source(Normal(do, fmpq(0), variance))
            residual = space.source(Normal(do, fmpq(0), u * v / variance))
            parts = {a: whole * (u / variance) + residual * r, b: whole * (r * v / variance) - residual}
            outside = space.put(of_atoms(*outer), parts)
        case Gamma(do, u, rate), Gamma(_, v, _) if is_plain:
            # The share a / (a + b) has a Beta law, and is independent of the sum.
            whole = space.source(Gamma(do, u + v, rate))
            shares = prod(u + j for j in range(outer.count(a))) * prod(v + j for j in range(outer.count(b)))
            outside = (
                space.power(whole, len(outer)) * shares / prod((u + v + j for j in range(len(outer))), start=fmpq(1))
            )
        case Poisson(do, u), Poisson(_, v) if is_plain and not outer:
            whole, outside = space.source(Poisson(do, u + v)), fmpq(1)
        case _:
            return None
    return outside * space.put(of_atoms(*inner), {a: whole, b: fmpq(0)})


def squared(atoms: Monomial, space: Space) -> Random | None:
    """One of several normal sources that occurs only through its square, which has a Gamma law."""
    sources = _roots(atoms, space)
    monomials = [atoms, *(monomial for arg in _arguments(atoms, space) for monomial in terms_of(arg))]
    for source in sources if len(sources) > 1 else ():
        if isinstance(law := space.law(source), Normal) and all(m.count(source) % 2 == 0 for m in monomials):
            square = space.source(Gamma(law.do, fmpq(1, 2), fmpq(1))) * (2 * law.variance)
            return _with_square(of_atoms(*atoms), source, square, space)
    return None


def _with_square(x: Random, source: int, square: Random, space: Space) -> Random:
    def of_atom(atom: int) -> Random:
        if source not in space.roots[atom]:
            return of_atoms(atom)
        return space.rebuilt(atom, [_with_square(arg, source, square, space) for arg in space.args(atom)])

    return total(
        prod((of_atom(atom) for atom in m if atom != source), start=c * space.power(square, m.count(source) // 2))
        for m, c in terms_of(x).items()
    )


def chi_squared(atoms: Monomial, space: Space) -> Random | None:
    """A quadratic form in normal sources that is a multiple of a projection has a Gamma law."""
    sources, inner = _roots(atoms, space), [atom for atom in space.within(atoms) if not space.law(atom)]
    laws = [law for source in sources if isinstance(law := space.law(source), Normal)]
    holders = {
        (atom, k) for atom in inner for k, arg in enumerate(space.args(atom)) if set(atoms_of(arg)) & set(sources)
    }
    if not 1 < len(laws) == len(sources) or len(holders) != 1 or not set(sources).isdisjoint(atoms):
        return None
    ((holder, k),) = holders
    args = list(space.args(holder))
    terms = dict(terms_of(args[k]))
    offset = terms.pop((), fmpq(0))
    numbers = (*terms.values(), *(law.variance for law in laws))
    if any(len(m) != 2 or not set(m) <= set(sources) for m in terms) or not all(isinstance(x, fmpq) for x in numbers):
        return None
    form = fmpq_mat(
        [
            [
                terms.get((min(a, b), max(a, b)), 0) * law.variance / (1 + (a != b))
                for b, law in zip(sources, laws, strict=True)
            ]
            for a in sources
        ]
    )
    freedom = form.rank()
    scale = sum(form[i, i] for i in range(len(sources))) / freedom
    if form * form != form * scale:
        return None
    args[k] = space.source(Gamma(space.do, fmpq(freedom, 2), fmpq(1))) * (2 * scale) + offset
    return space.put(of_atoms(*atoms), {holder: space.rebuilt(holder, args)})


def separated(atoms: Monomial, space: Space) -> Random | None:
    """The exponential of a sum, or a power or logarithm of a product of independent positive factors, part by part."""
    for atom in atoms:
        if (parts := _in_parts(space.op(atom), space.args(atom), space)) is not None:
            return space.put(of_atoms(*atoms), {atom: parts})
    return None


def _in_parts(op: str, args: tuple[Random, ...], space: Space) -> Random | None:
    if op == "exp" and len(terms := terms_of(args[0])) > 1:
        return prod(space.do(op, collect([term])) for term in terms.items())
    place = int(op == "div")
    if op not in ("sqrt", "pow", "log", "div") or sum(map(varies, args)) > 1 or len(terms_of(args[place])) > 1:
        return None
    ((monomial, coefficient),) = terms_of(args[place]).items()
    factors = [coefficient, *map(of_atoms, monomial)]
    if len(set(monomial)) < 2 or not all(possible_signs(x, space) == {1} for x in factors):
        return None
    if op == "div":
        return prod((space.do(op, 1, x) for x in factors), start=args[0])
    return (total if op == "log" else prod)(space.do(op, x, *args[1:]) for x in factors)


def split(atoms: Monomial, space: Space) -> Random | None:
    """A function with a kink, piece by piece."""
    kinks = [atom for atom in dict.fromkeys(space.within(atoms)) if space.op(atom) in ("abs", "sign", "max", "min")]
    if not 0 < len(kinks) <= MAX_KINKS or any(map(is_complex, args := space.args(kinks[0]))):
        return None
    if (op := space.op(kinks[0])) in ("abs", "sign"):
        pieces = [
            (compared(args[0], [side], space), side * (args[0] if op == "abs" else fmpq(1))) for side in (-1, 0, 1)
        ]
    else:
        way = 1 if op == "max" else -1
        pieces = [(_is_extreme(args, k, way, space), arg) for k, arg in enumerate(args)]
    whole = of_atoms(*atoms)
    return total(where * space.put(whole, {kinks[0]: piece}) for where, piece in pieces if _may_hold(where))


def _may_hold(indicator: Random) -> bool:
    return varies(indicator) or indicator != 0


def _is_extreme(xs: tuple[Random, ...] | list[Random], k: int, way: int, space: Space) -> Random:
    """The indicator that the k-th is the greatest, or for a `way` of −1 the least. The first of equals wins."""
    beats = (compared(xs[k] - x, [way] if j < k else [0, way], space) for j, x in enumerate(xs) if j != k)
    return prod(beats, start=fmpq(1))


def limits(atoms: Monomial, source: int, space: Space) -> tuple[list[Random], list[Random], list[int]] | None:
    """The lower and upper limits that steps and its support set to a continuous source, and the other atoms.

    None if the steps allow it only a single value.
    """
    law = space.law(source)
    assert law is not None
    lower, upper = ([] if end is None else [end] for end in law.support())
    others = []
    for atom in atoms:
        step = space.atoms[atom]
        if not isinstance(step, Step) or (found := _root_of(step.args[0], source, space)) is None:
            others.append(atom)
        elif not (sides := {side * found[0] for side in step.signs} - {0}):
            return None
        elif len(sides) == 1:
            (side,), edge = sides, found[1]
            end = law.support()[side < 0]
            if end is None or side in possible_signs(edge - end, space):
                (lower if side > 0 else upper).append(edge)
    return lower, upper, others


def integrated(atoms: Monomial, space: Space) -> Random | None:
    """A source that occurs only in powers, exponentials and linear steps, averaged out in closed form."""
    steps = [atom for atom in atoms if isinstance(space.atoms[atom], Step)]
    for source in sorted(_roots(atoms, space), key=lambda root: sum(root in space.roots[step] for step in steps)):
        law = space.law(source)
        assert law is not None
        if (found := ([], [], list(atoms)) if law.is_discrete else limits(atoms, source, space)) is None:
            return fmpq(0)
        if (result := _integrated(source, law, *found, space)) is not None:
            return result
    return None


def _integrated(
    source: int, law: Law, lower: list[Random], upper: list[Random], atoms: list[int], space: Space
) -> Random | None:
    factor, tilt = of_atoms(*(atom for atom in atoms if source not in space.roots[atom])), None
    for atom in atoms:
        if atom != source and source in space.roots[atom]:
            exponent = space.args(atom)[0] if space.op(atom) == "exp" else None
            if exponent is None or len(terms_of(exponent)) > 1 or (line := _line(exponent, source, space)) is None:
                return None
            tilt = line[0] + (0 if tilt is None else tilt)
    is_whole = len(lower) + len(upper) <= sum(end is not None for end in law.support())
    if tilt is not None:
        if varies(tilt) and not isinstance(law, Normal):
            return None
        converges = not isinstance(law, Gamma) or space.do("re", law.rate - tilt) > 0
        if not converges or (is_complex(tilt) and not is_whole) or (found := law.tilted(tilt)) is None:
            return None
        factor, law = factor * found[0], found[1]
    k = atoms.count(source)
    if is_whole:
        return factor * law.moment(k)
    pieces = []
    for i, j in product(range(len(lower) or 1), range(len(upper) or 1)):
        where = _is_extreme(lower, i, 1, space) * _is_extreme(upper, j, -1, space)
        if _may_hold(where := where * (compared(upper[j] - lower[i], [1], space) if lower and upper else 1)):
            start, end = law.above(k, lower[i] if lower else None), law.above(k, upper[j]) if upper else fmpq(0)
            if start is None or end is None:
                return None
            pieces.append(where * (start - end))
    return factor * total(pieces)


def counted(atoms: Monomial, space: Space) -> Random | None:
    """A Poisson source that a step sets a limit to: the few values below the limit are listed."""
    for atom in atoms:
        step = space.atoms[atom]
        if not isinstance(step, Step) or is_complex(x := step.args[0]) or not isinstance(x, Polynomial):
            continue
        (source, *more), *others = (monomial for monomial in x.terms if monomial)
        if more or others or source in space.held or not isinstance(law := space.law(source), Poisson):
            continue
        rate = x.terms[(source,)]
        if (last := integer(floor(-x.terms.get((), 0) / rate))) <= MAX_COUNT:
            rest = of_atoms(*(other for other in atoms if other != atom))
            beyond = int(sign(rate) in step.signs)
            listed = (
                space.put((of_atoms(atom) - beyond) * rest, {source: fmpq(k)}) * law.density(fmpq(k))
                for k in range(last + 1)
            )
            return total(listed) + beyond * rest
    return None


REDUCTIONS: tuple[Callable[[Monomial, Space], Random | None], ...] = (
    merged,
    separated,
    counted,
    integrated,
    split,
    chi_squared,
    squared,
)
