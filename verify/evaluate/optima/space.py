"""The greatest or least value of a linear or quadratic term in a vector."""

from collections.abc import Sequence
from functools import reduce
from math import inf
from typing import Any

from flint import fmpq, fmpq_mat

from verify.evaluate import Env
from verify.evaluate.optima.line import Best, on_a_line
from verify.evaluate.quadratics import degree, form_of, is_semidefinite
from verify.evaluate.values import value
from verify.kernel.logic import within
from verify.numbers import Scalar, Unknown, matrices, spectra
from verify.numbers.matrices import matrix, scalar
from verify.numbers.scalars import greatest, root, sign
from verify.operators.regions import ball_of, is_simplex
from verify.terms import INFINITY, ONE, TWO, ZERO, Symbol, Term, apply, substitute


def in_space(body: Term, conditions: Sequence[Term], x: Symbol, way: int, env: Env) -> Best:
    if x.shape[1] != ONE:
        raise Unknown("an extreme over matrices cannot be evaluated")
    if is_simplex(conditions, x) and x.shape[0] == TWO and degree(body, {x: 1}) > 1:
        t = Symbol(x.name)
        best = on_a_line(substitute(body, {x: apply("vstack", t, 1 - t)}), within(t, (ZERO, ONE)), t, way, env)
        share = None if best.place is None else scalar(best.place)
        return best if share is None else best._replace(place=matrix([[share], [1 - share]]))
    *rows, (*half, constant) = form_of(way * body, [x], env)
    curvature, slope = fmpq_mat([row[:-1] for row in rows]), fmpq_mat([[2 * entry] for entry in half])
    is_linear = all(entry == 0 for entry in curvature.entries())
    if not conditions:
        return _unconstrained(curvature, slope, constant, way)
    if is_linear and is_simplex(conditions, x):
        return Best(way * (constant + max(slope.entries())))
    if (ball := ball_of(conditions, x)) and sign(radius := scalar(value(ball.radius, env))) > 0:
        centre = matrices.for_flint(value(ball.centre, env))
        if is_linear:
            return Best(way * (constant + (slope.transpose() * centre)[0, 0] + radius * _dual(slope, ball.norm, env)))
        if ball.norm == TWO and all(entry == 0 for entry in (*slope.entries(), *centre.entries())):
            top = reduce(greatest, spectra.symmetric_part_eigenvalues(matrix(curvature.tolist())))
            return Best(way * (constant + radius * radius * (top if ball.is_hollow else greatest(top, fmpq(0)))))
    raise Unknown("an extreme under that condition cannot be evaluated")


def _unconstrained(curvature: Any, slope: Any, constant: fmpq, way: int) -> Best:
    if not is_semidefinite((-curvature).tolist()):
        return Best(way * inf)
    place = matrices.for_flint(matrices.pinv(matrix(curvature.tolist()))) * slope / -2
    if curvature * place * -2 != slope:
        return Best(way * inf)
    height = way * (constant + (slope.transpose() * place)[0, 0] / 2)
    return Best(height, matrix(place.tolist()) if curvature.det() != 0 else None)


def _dual(slope: Any, norm: Term, env: Env) -> Scalar:
    sizes = [abs(entry) for entry in slope.entries()]
    if norm in (ONE, INFINITY):
        return max(sizes) if norm == ONE else sum(sizes)
    if norm == TWO:
        return root((slope.transpose() * slope)[0, 0], 2)
    weight = matrices.for_flint(value(norm, env))
    is_exact = isinstance(weight, fmpq_mat) and weight == weight.transpose()
    if not (is_exact and is_semidefinite(weight.tolist()) and weight.det() != 0):
        raise Unknown("the matrix of a norm is not known to be positive definite")
    return root((slope.transpose() * weight.solve(slope))[0, 0], 2)
