"""Lattices, given by the rows of an integer matrix, and their short vectors."""

from collections.abc import Sequence
from itertools import product
from math import isqrt

from flint import fmpz_mat
from hypothesis import strategies as st

from verify.suites import Checks, at_most, below, case, cited, equal, fuzzed

from ..strategies import dot, rows

bases = (
    st.integers(2, 4)
    .flatmap(lambda d: rows(d * d, st.integers(-20, 20)).map(lambda entries: fmpz_mat(d, d, entries)))
    .filter(lambda basis: basis.det() != 0)
)


def square(vector: Sequence[int]) -> int:
    return int(sum(entry * entry for entry in vector))


def shortest(basis: fmpz_mat) -> int:
    """The least squared length of a nonzero vector, by listing all that could beat the first row.

    A coefficient is the inner product of the vector with a row of the dual basis, so Cauchy-Schwarz bounds it.
    """
    best, duals = square(basis.tolist()[0]), basis.inv().transpose().tolist()
    reaches = [isqrt(int((best * dot(dual, dual)).floor())) for dual in duals]
    choices = product(*(range(-reach, reach + 1) for reach in reaches))
    return min(square((fmpz_mat([choice]) * basis).entries()) for choice in choices if any(choice))


@case("lattice", expect="tested")
@fuzzed(basis=bases, shears=st.lists(st.integers(-5, 5), min_size=1, max_size=5))
def a_unimodular_change_of_basis(basis: fmpz_mat, shears: Sequence[int]) -> Checks:
    """Shears and swaps of a basis keep its lattice, and so its Hermite normal form. Doubling a vector does not."""
    vectors = basis.tolist()
    for times in shears:
        first, second, *rest = vectors
        vectors = [second, *rest, [a + times * b for a, b in zip(first, second, strict=True)]]
    yield equal(fmpz_mat(vectors).hnf(), basis.hnf(), "the normal forms")
    yield equal(fmpz_mat([[2 * a for a in vectors[0]], *vectors[1:]]).hnf() == basis.hnf(), False, "after doubling")


@case("shortest-vector", expect="tested")
@fuzzed(basis=bases)
def lll_comes_near(basis: fmpz_mat) -> Checks:
    """In up to four dimensions, LLL's first vector is within a factor 2^((d − 1)/2) of the shortest."""
    reduced = basis.lll(delta=0.76, eta=0.501)
    yield equal(reduced.hnf(), basis.hnf(), "it is the same lattice")
    yield below(0, least := shortest(reduced), "the shortest")
    yield at_most(square(reduced.tolist()[0]), 2 ** (basis.nrows() - 1) * least, "the squared lengths")


cited(
    "shortest-vector",
    "the-best-known-factor",
    "Fast algorithms approximate the shortest vector within c^d, and a factor of about d^(3/2) is assumed to be hard.",
    beyond="what the best algorithm can do",
)
