"""Every record is held to the same rules, on random terms that use it."""

from contextlib import suppress
from fractions import Fraction
from functools import cache

import pytest
from flint import arb, ctx

from fuzz.laws import AREAS
from fuzz.random_terms import COMMON, RARE, A, B, C, Terms, n, u, x, y, z
from verify.evaluate import Env, Run, holds_at, value, value_at
from verify.numbers import Misfit, Undefined, Unknown, matrices
from verify.numbers.scalars import ball
from verify.operators import OPERATORS, differentiate, domain_of, kind_of, loose_shape, meaning_of
from verify.search.choices import Mood
from verify.search.sampler import Sampler
from verify.terms import INFINITY, Apply, Kind, Number, Problem, apply, bind, mentions, op_of, subterms

NO_VALUE = (Undefined, Unknown, Misfit)
MOODS = (Mood.SMALL, Mood.GENERIC, Mood.SMALL, Mood.POSITIVE, Mood.POSITIVE)
WRITTEN_OUT = [
    *(apply(op, x / 2) for op in (*COMMON, *RARE)),
    *(apply(op, A * apply("transpose", A)) for op in ("eig_min", "eig_max", "spectral", "nuclear", "singular_min")),
    *(apply(op, x * z) for op in ("re", "im")),
    apply("polynomial_root", 1, -1, -1, 0, 1),
    apply("gcd", n, 6),
    apply("entry", x * C, 2, 1),
    apply("zeros", n, 2),
    *(apply(op, A + x * B, 1) for op in ("row", "column", "operator_norm")),
    *(apply(op, x * A) for op in ("diagonal", "vec", "matrix_exp", "pinv")),
    apply("operator_norm", x * C, INFINITY),
    apply("norm", x * u, 3),
    apply("ones", n, 2),
    apply("euler_gamma"),
    apply("integer", x),
    apply("pick", n, x, y),
    *(apply(f"loewner_{order}", A, B) for order in ("lt", "gt", "ge")),
    Terms(0).bound("minimum", lambda i: x * i, 1, n),
    Terms(0).bound("tabulate", lambda i: x**i, n),
    Terms(0).bound("forall", lambda i: apply("lt", i, x), 1, n),
]


@cache
def uses():
    """For each operator, some terms that have it at the root."""
    found = {}
    claims = [claim for seed in range(15) for area in set(AREAS) for claim in area(Terms(seed))]
    for term in (part for claim in WRITTEN_OUT + sorted(claims, key=hash) for part in subterms(claim)):
        names = {symbol.name for symbol in term.free}
        is_value = names.isdisjoint("ijltshXY") and op_of(term) not in ("lambda", "infinity") and term != -INFINITY
        if is_value and not mentions(term, "integral", "limit"):
            found.setdefault(op_of(term), {})[term] = None
    return {op: list(terms)[:8] for op, terms in found.items()}


def samples(name):
    for term in uses().get(name, ()):
        sampler = Sampler(Problem(term), Run(10**6), is_guided=False)
        for seed, mood in enumerate(MOODS):
            if (point := sampler.point(sampler.choices(seed, mood))) is not None:
                yield term, point


def valued(name):
    for term, point in samples(name):
        with suppress(*NO_VALUE):
            yield term, point, value_at(term, point)


def overlap(a, b, slack=0.0):
    pairs = zip(matrices.entries(a), matrices.entries(b), strict=True)
    return all(not abs(ball(p - q)) > slack * (1 + abs(ball(p))) for p, q in pairs)


EVALUATED = sorted(name for name, record in OPERATORS.items() if record.value and name != "infinity")


@pytest.mark.parametrize("name", EVALUATED)
def test_the_value_has_the_stated_shape_and_kind(name):
    checked = list(valued(name))
    assert checked
    for term, point, found in checked:
        assert matrices.size(found) == tuple(value_at(size, point) for size in loose_shape(term))
        for entry in matrices.entries(found):
            assert kind_of(term) is Kind.COMPLEX or isinstance(ball(entry), arb)
            assert kind_of(term) > Kind.INTEGER or ball(entry).contains_integer()
            assert kind_of(term) is not Kind.NATURAL or not entry < 1


def test_a_term_is_undefined_exactly_outside_its_domain():
    outside = 0
    for term, point in (sample for name in OPERATORS for sample in samples(name) if isinstance(sample[0], Apply)):
        with suppress(Unknown, Misfit):
            try:
                if term.op in ("cases", "call", "member", "partial") or not [value_at(arg, point) for arg in term.args]:
                    continue
                is_inside = all(holds_at(condition, point) for condition in domain_of(term))
            except Undefined:
                continue
            if is_inside:
                value_at(term, point)
            else:
                outside += 1
                with pytest.raises(Undefined):
                    value_at(term, point)
    assert outside > 40


def test_a_meaning_has_the_same_value():
    checked = [(term, point, found) for name in OPERATORS for term, point, found in valued(name) if meaning_of(term)]
    assert len(checked) > 100
    for term, point, found in checked:
        assert overlap(found, value_at(meaning_of(term), point)), term


def test_derivatives_agree_with_differences():
    step, checked = Fraction(1, 10**20), set()
    for term, point in (sample for name in OPERATORS for sample in samples(name)):
        if isinstance(point.get(x), Number):
            with suppress(*NO_VALUE), ctx.workprec(300):
                value(term, Env(point))
                rate = value(differentiate(term, x), Env(point))
                after, before = (value(term, Env({**point, x: Number(point[x].value + h)})) for h in (step, -step))
                difference = matrices.multiply(arb(10) ** 20 / 2, matrices.add(after, matrices.negate(before)))
                assert overlap(rate, difference, slack=1e-9), term
                checked.add(op_of(term))
    assert len(checked) > 60


def test_a_gradient_has_the_shape_of_its_variable():
    two = Number(Fraction(2))
    point = {n: two, A: apply("vstack", apply("hstack", 2, 1), apply("hstack", 0, 1))}
    gradient = value_at(bind("derivative", A, apply("log", apply("det", A)), A), point)
    assert matrices.entries(gradient) == matrices.entries(value_at(apply("transpose", apply("inverse", A)), point))
