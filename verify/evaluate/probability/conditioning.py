"""Conditional expectations, given finite variables or linear forms in the sources."""

from collections.abc import Sequence

from flint import fmpq

from verify.evaluate.probability.laws import Beta, Binomial, Gamma, Normal, Poisson
from verify.evaluate.probability.means import Means
from verify.evaluate.probability.polynomials import Monomial, Random, identity, of_atoms, terms_of, total, varies
from verify.evaluate.probability.space import Outcome, Space
from verify.numbers import Scalar, Unknown
from verify.numbers.scalars import are_equal, is_zero

_Form = dict[int, Scalar]


def conditioned(x: Random, known: Sequence[Random], space: Space, means: Means) -> Random:
    if not varies(x) or identity(x) in map(identity, known):
        return x
    if (seen := space.roots_of(*known)).isdisjoint(space.roots_of(x)):
        return means.of(x)
    if len(dice := space.dice(seen)) == len(seen):
        return _given_dice(x, known, dice, space, means)
    return _given_forms(x, known, space, means)


def _given_dice(x: Random, known: Sequence[Random], dice: list[int], space: Space, means: Means) -> Random:
    classes: list[tuple[list[Scalar], list[tuple[Scalar, Outcome]]]] = []
    for chance, outcome in space.outcomes(dice):
        seen = [space.at(y, outcome) for y in known]
        space.env.spend(len(classes))
        if (alike := next((members for values, members in classes if all(map(are_equal, values, seen))), None)) is None:
            classes.append((seen, alike := []))
        alike.append((chance, outcome))
    found: dict[tuple[int, ...], Scalar] = {}
    for _, members in classes:
        mean = sum(chance * means.of(space.at(x, outcome)) for chance, outcome in members) / sum(c for c, _ in members)
        found |= {tuple(outcome.values()): mean for _, outcome in members}
    return _tabulated(found, dice, (), space)


def _tabulated(values: dict[tuple[int, ...], Scalar], dice: list[int], faces: tuple[int, ...], space: Space) -> Random:
    die = dice[len(faces)]
    sides = range(len(space.chances(die)))
    if len(faces) == len(dice) - 1:
        return space.column(die, [values[*faces, k] for k in sides])
    shows = [space.column(die, [fmpq(int(j == k)) for j in sides]) for k in sides]
    return total(shows[k] * _tabulated(values, dice, (*faces, k), space) for k in sides)


def _given_forms(x: Random, known: Sequence[Random], space: Space, means: Means) -> Random:
    """Each source is what the forms tell of it, plus a remainder that is independent of them."""
    forms = [{monomial: c for monomial, c in terms_of(y).items() if monomial} for y in known if varies(y)]
    if not all(len(m) == 1 and space.law(m[0]) and not is_zero(c) for form in forms for m, c in form.items()):
        raise Unknown("a conditional expectation could not be computed")
    kept = {monomial[0] for form in forms if len(form) == 1 for monomial in form}
    mixed = [{m[0]: c for m, c in form.items() if m[0] not in kept} for form in forms]
    laws = {source: space.law(source) for form in mixed for source in form}
    normals = {source: law for source, law in laws.items() if isinstance(law, Normal)}
    if len(normals) < len(laws):
        return means.holding(_given_sum(x, [form for form in mixed if form], space), frozenset(kept | set(laws)))
    copies = {source: space.source(law) for source, law in normals.items()}
    parts = dict(copies)
    for form in _orthogonal(mixed, normals):
        news = total((of_atoms(source) - copies[source]) * c for source, c in form.items())
        for source, c in form.items():
            parts[source] += news * (c * normals[source].variance / _covariance(form, form, normals))
    return means.holding(space.put(x, parts), frozenset(kept | set(normals)))


def _covariance(first: _Form, second: _Form, laws: dict[int, Normal]) -> Scalar:
    return sum((c * second.get(source, 0) * laws[source].variance for source, c in first.items()), fmpq(0))


def _orthogonal(forms: list[_Form], laws: dict[int, Normal]) -> list[_Form]:
    basis: list[_Form] = []
    for form in forms:
        for earlier in basis:
            share = _covariance(form, earlier, laws) / _covariance(earlier, earlier, laws)
            form = {source: form.get(source, 0) - share * earlier.get(source, 0) for source in {**form, **earlier}}
        if not is_zero(_covariance(form, form, laws)):
            basis.append(form)
    return basis


def _given_sum(x: Random, forms: list[_Form], space: Space) -> Random:
    """Given a sum of Gamma or of Poisson sources, each is a Beta share of it or a binomial part of it."""
    (form, *others), laws = forms, {source: space.law(source) for source in forms[0]}
    sizes = {source: law.parameters[0] for source, law in laws.items() if isinstance(law, Gamma | Poisson)}
    weight, whole, size = next(iter(form.values())), total(map(of_atoms, form)), sum(sizes.values())
    is_sum = len({*map(type, laws.values())}) == 1 and sizes and all(c == weight for c in form.values())

    def part(monomial: Monomial) -> Random:
        ours = [atom for atom in monomial if not space.roots[atom].isdisjoint(form)]
        if others or not is_sum or len(set(ours)) > 1 or not set(ours) <= form.keys():
            raise Unknown("a conditional expectation could not be computed")
        rest, k = of_atoms(*(atom for atom in monomial if atom not in ours)), len(ours)
        if not ours:
            return rest
        if isinstance(laws[ours[0]], Poisson):
            return rest * Binomial(space.do, whole, sizes[ours[0]] / size).moment(k)
        return rest * space.power(whole, k) * Beta(space.do, sizes[ours[0]], size - sizes[ours[0]]).moment(k)

    return total(part(monomial) * c for monomial, c in terms_of(x).items())
