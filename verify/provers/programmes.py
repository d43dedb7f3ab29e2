"""A linear form as a sum of others with factors that are not negative. HiGHS proposes, and exact arithmetic decides."""

from collections.abc import Hashable, Mapping, Sequence

from flint import fmpq_mat
from quicktions import Fraction

from verify.numbers.scalars import fraction, rational

Linear = Mapping[Hashable, Fraction]


def multipliers(target: Linear, forms: Sequence[Linear]) -> dict[int, Fraction] | None:
    """By the place of each form that is used."""
    if (used := _support(target, forms)) is None:
        return None
    keys = dict.fromkeys(key for form in (target, *(forms[k] for k in used)) for key in form)
    rows = [[rational(form.get(key, 0)) for form in (*(forms[k] for k in used), target)] for key in keys]
    if not rows:
        return {}
    echelon, rank = fmpq_mat(rows).rref()
    found = {}
    for row in echelon.tolist()[:rank]:
        if (pivot := next(k for k, x in enumerate(row) if x != 0)) == len(used) or row[-1] < 0:
            return None
        found[used[pivot]] = fraction(row[-1])
    return found


def _support(target: Linear, forms: Sequence[Linear]) -> list[int] | None:
    """The forms that a vertex of least total weight uses."""
    import highspy

    places = {key: place for place, key in enumerate(dict.fromkeys(key for form in (target, *forms) for key in form))}
    solver = highspy.Highs()
    for option, setting in (
        ("output_flag", False),
        ("threads", 1),
        ("solver", "simplex"),
        ("simplex_iteration_limit", 20_000),
    ):
        solver.setOptionValue(option, setting)
    wanted = [float(target.get(key, 0)) for key in places]
    solver.addRows(len(wanted), wanted, wanted, 0, [], [], [])
    for form in forms:
        solver.addCol(1, 0, highspy.kHighsInf, len(form), [places[key] for key in form], [*map(float, form.values())])
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return [place for place, weight in enumerate(solver.getSolution().col_value) if weight > 1e-10]
