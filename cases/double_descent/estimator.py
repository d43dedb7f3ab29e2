"""The shortest least-squares fit, on exact matrices of every shape and rank."""

import numpy as np
from flint import fmpq, fmpq_mat
from hypothesis import strategies as st

from verify.numbers import matrices
from verify.suites import Check, Checks, at_most, case, equal, fuzzed

from ..strategies import Vector, positives, quarters, rows

MOST = 4  # examples or features


@st.composite
def designs(draw: st.DrawFn) -> fmpq_mat:
    """A product of two thin factors, so that dependent rows and columns are common."""
    n, p, rank = (draw(st.integers(1, MOST)) for _ in range(3))
    entries = st.sampled_from([1, 0, -1, 2])
    return fmpq_mat(n, rank, draw(rows(n * rank, entries))) * fmpq_mat(rank, p, draw(rows(rank * p, entries)))


def column(entries: Vector, length: int) -> fmpq_mat:
    return fmpq_mat(length, 1, entries[:length])


def identity(size: int) -> fmpq_mat:
    return fmpq_mat([[int(i == j) for j in range(size)] for i in range(size)])


def pinv(a: fmpq_mat) -> fmpq_mat:
    return matrices.for_flint(matrices.pinv(matrices.matrix(a.tolist())))


def square(v: fmpq_mat) -> fmpq:
    return (v.transpose() * v)[0, 0]


def fit(x: fmpq_mat, y: fmpq_mat) -> fmpq_mat:
    return pinv(x.transpose() * x) * x.transpose() * y


def blind_spot(x: fmpq_mat) -> fmpq_mat:
    covariance = x.transpose() * x / x.nrows()
    return identity(x.ncols()) - pinv(covariance) * covariance


def in_floats(a: fmpq_mat) -> np.typing.NDArray[np.float64]:
    return np.array([[*map(float, row)] for row in a.tolist()])


@case("minimum-norm", expect="tested")
@fuzzed(x=designs(), labels=rows(MOST), rival=rows(MOST))
def the_shortest_of_the_best_fits(x: fmpq_mat, labels: Vector, rival: Vector) -> Checks:
    """No vector fits better than the estimator, and none that fits as well is shorter."""
    y, other = column(labels, x.nrows()), column(rival, x.ncols())
    b = fit(x, y)
    yield at_most(square(x * b - y), square(x * other - y), "the residuals")
    tied = b + blind_spot(x) * other
    yield equal(x * tied, x * b, "a step in the blind spot keeps the fit")
    yield at_most(square(b), square(tied), "the lengths")


@case("estimator", expect="tested")
@fuzzed(x=designs(), labels=rows(MOST))
def it_is_what_a_solver_returns(x: fmpq_mat, labels: Vector) -> Check:
    """(XᵀX)⁺Xᵀy, in exact arithmetic, is NumPy's least-squares solution, which comes from singular values."""
    y = column(labels, x.nrows())
    return equal(fit(x, y), np.linalg.lstsq(in_floats(x), in_floats(y), rcond=1e-10)[0], within=1e-9)


@case("null-projection", expect="tested")
@fuzzed(x=designs())
def its_rank_by_elimination(x: fmpq_mat) -> Checks:
    """Π is a symmetric projection of rank p − rank X, and X sends its range to zero."""
    projection = blind_spot(x)
    yield equal([projection * projection, projection.transpose()], [projection, projection], "Π² and Πᵀ")
    yield equal(x * projection, 0, "XΠ")
    yield equal(projection.rank(), x.ncols() - x.rank(), "the rank")


@case("rotation-invariance", expect="tested")
@fuzzed(x=designs(), signal=rows(MOST), mirror=rows(MOST - 1))
def turned_data_and_a_turned_signal(x: fmpq_mat, signal: Vector, mirror: Vector) -> Checks:
    """For an orthogonal U, the bias of the data XU at β is the bias of X at Uβ."""
    p = x.ncols()
    beta, v = column(signal, p), column((fmpq(1), *mirror), p)
    shift = fmpq_mat([[int(j == (i + 1) % p) for j in range(p)] for i in range(p)])
    turn = (identity(p) - 2 * v * v.transpose() / square(v)) * shift
    yield equal(turn.transpose() * turn, identity(p), "UᵀU")
    yield equal(square(blind_spot(x * turn) * beta), square(blind_spot(x) * turn * beta), "the two biases")


@case("stieltjes-transform", expect="tested")
@fuzzed(x=designs(), depth=positives, height=quarters)
def a_sum_over_all_p_eigenvalues(x: fmpq_mat, depth: fmpq, height: fmpq) -> Check:
    """Off the spectrum, the trace of (S − zI)⁻¹ is the sum of 1/(λ − z) over the p eigenvalues of S, zeros included."""
    covariance, z = in_floats(x.transpose() * x / x.nrows()), complex(-float(depth), float(height))
    trace = np.trace(np.linalg.inv(covariance - z * np.eye(x.ncols())))
    return equal(trace, np.sum(1 / (np.linalg.eigvalsh(covariance) - z)), z=z)
