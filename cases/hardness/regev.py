"""A toy of Regev's cipher, and the depth-two network that decrypts it. Its sizes give no security."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, groupby, product

from flint import fmpq, fmpz_mat
from hypothesis import strategies as st

from verify.suites import Check, Checks, at_most, case, cited, equal, fuzzed

from ..strategies import Vector, dot, quarters, rows

Numbers = tuple[int, ...]
Halfspace = tuple[Vector, fmpq]  # where a·x + b ≥ 0


def network(halfspaces: Iterable[Halfspace], x: Vector) -> bool:
    """The sign of a sum of negated ReLUs, with the sign of 0 taken as +1."""
    return bool(sum(-max(-dot(a, x) - b, fmpq(0)) for a, b in halfspaces) >= 0)


@dataclass(frozen=True)
class Key:
    """A ciphertext is the vector a, followed by the number b."""

    q: int
    secret: Numbers

    def predicted(self, a: Sequence[int]) -> int:
        return sum(x * s for x, s in zip(a, self.secret, strict=True))

    def equation(self, a: Numbers, error: int) -> Numbers:
        """One line of the public key."""
        return (*a, (self.predicted(a) + error) % self.q)

    def encrypted(self, bit: int, equations: Iterable[Numbers]) -> Numbers:
        message = (0,) * len(self.secret) + (bit * (self.q // 2),)
        return tuple(sum(column) % self.q for column in zip(message, *equations, strict=True))

    def decrypted(self, ciphertext: Numbers) -> int:
        rest = (ciphertext[-1] - self.predicted(ciphertext[:-1])) % self.q
        return int(self.q < 4 * rest < 3 * self.q)

    def lifted(self, ciphertext: Numbers) -> Numbers:
        """The products of two bits of the ciphertext. A bit is its own square."""
        bits = [number >> place & 1 for number in ciphertext for place in range(self.q.bit_length())]
        return tuple(x * y for x, y in combinations_with_replacement(bits, 2))

    @cached_property
    def halfspaces(self) -> list[tuple[Numbers, int]]:
        """For each j, 16(T − jq)² − q² ≥ 0, multiplied out. T is the weighted sum of the bits that gives the rest."""
        factors = (*(-s for s in self.secret), 1)
        weights = [(factor << place) % self.q for factor in factors for place in range(self.q.bit_length())]
        pairs = list(combinations_with_replacement(enumerate(weights), 2))
        return [
            (
                tuple(16 * u * (u - 2 * shift if i == k else 2 * v) for (i, u), (k, v) in pairs),
                16 * shift**2 - self.q**2,
            )
            for shift in range(0, (len(weights) + 1) * self.q, self.q)
        ]


def keys(least: int) -> st.SearchStrategy[Key]:
    moduli = st.integers(least // 2, 15).map(lambda half: 2 * half + 1)
    return moduli.flatmap(lambda q: st.builds(Key, st.just(q), rows(2, st.integers(0, q - 1))))


residues = rows(2, st.integers(0, 30))


@case("halfspace-intersection", expect="tested")
@fuzzed(halfspaces=st.lists(st.tuples(rows(2), quarters), min_size=1, max_size=4), x=rows(2))
def a_depth_two_network(halfspaces: Sequence[Halfspace], x: Vector) -> Checks:
    """The network with one negated ReLU for each halfspace accepts just their intersection, its boundary included."""
    through_x = [(a, -dot(a, x)) for a, _ in halfspaces[:1]]
    for sides in (halfspaces, [*through_x, *halfspaces[1:]]):
        yield equal(network(sides, x), all(dot(a, x) + b >= 0 for a, b in sides), "network and intersection")


@case("regev-correctness", expect="refuted")
def too_many_equations() -> Checks:
    """With q = 17 and four equations, every encrypted bit decrypts to itself."""
    key = Key(17, (3, 5))
    for errors, bit in product(product((0, 1, -1), repeat=4), (0, 1)):
        ciphertext = key.encrypted(bit, (key.equation((i, 1), error) for i, error in enumerate(errors)))
        yield equal(key.decrypted(ciphertext), bit, "the bit read and the bit sent", errors=errors, sent=ciphertext)


@case("regev-correctness", expect="tested")
@fuzzed(key=keys(7), lines=st.lists(st.tuples(residues, st.sampled_from([-1, 1, 0])), min_size=3, max_size=7))
def few_enough_equations(key: Key, lines: Sequence[tuple[Numbers, int]]) -> Check:
    """A sum of m equations with 4m + 2 < q always decrypts to the bit that was sent."""
    most = (key.q - 3) // 4
    equations = [key.equation(a, error) for a, error in lines[:most]]
    return equal([key.decrypted(key.encrypted(bit, equations)) for bit in (0, 1)], [0, 1], "the bits read")


@case("regev-halfspaces", expect="refuted")
def in_the_ciphertext_itself() -> Checks:
    """One of the two answers is a convex set of ciphertexts, so along a line the answer changes at most twice."""
    for secret in range(5):
        answers = [Key(5, (secret,)).decrypted((a, 0)) for a in range(5)]
        yield at_most(len([*groupby(answers)]) - 1, 2, "changes along b = 0", q=5, s=secret, answers=answers)


@case("regev-halfspaces", expect="proved")
def in_products_of_its_bits() -> Checks:
    """For q = 17 and s = (3, 5), 16 halfspaces in the products of two bits decrypt all 4,913 ciphertexts."""
    key = Key(17, (3, 5))
    ciphertexts = list(product(range(key.q), repeat=3))
    lifted = fmpz_mat([(*key.lifted(ciphertext), 1) for ciphertext in ciphertexts])
    margins = lifted * fmpz_mat([(*a, b) for a, b in key.halfspaces]).transpose()
    yield equal(len(key.halfspaces), 16, "halfspaces")
    for ciphertext, row in zip(ciphertexts, margins.tolist(), strict=True):
        yield equal(int(min(row) >= 0), key.decrypted(ciphertext), "inside all, and the bit", ciphertext=ciphertext)


@case("klivans-sherstov", expect="tested")
@fuzzed(key=keys(3), numbers=rows(3, st.integers(0, 30)))
def a_network_decrypts(key: Key, numbers: Numbers) -> Check:
    """For any key, a depth-two ReLU network on the lifted ciphertext computes the decryption."""
    ciphertext = tuple(number % key.q for number in numbers)
    return equal(network(key.halfspaces, key.lifted(ciphertext)), key.decrypted(ciphertext), "network and cipher")


cited(
    "kearns-valiant",
    "decryption-is-hard-to-learn",
    "A class that holds the decryption function of a secure public-key cipher is hard to learn in any form.",
    beyond="the security of a cipher",
)
cited(
    "klivans-sherstov",
    "small-networks-are-hard-to-learn",
    "For each ε > 0, intersections of n^ε halfspaces, and so depth-two networks of n^ε units, are hard to learn.",
    beyond="the hardness of lattice problems, which it assumes",
)
