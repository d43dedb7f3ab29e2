import operator
import random
from itertools import product

from verify.kernel import Sequent
from verify.provers.certificates import by_refutation
from verify.terms import ONE, ZERO, Kind, Number, Symbol, apply

P, Q, R = (Symbol(name, kind=Kind.BOOLEAN) for name in "pqr")
X, Y = Symbol("x"), Symbol("y")
MEANINGS = {
    **{op: getattr(operator, op) for op in ("eq", "ne", "lt", "le", "gt", "ge", "xor")},
    "and": min,
    "or": max,
    "iff": operator.eq,
    "implies": operator.le,
}


def prove(claim, *facts):
    return by_refutation(Sequent(facts, claim))


def random_formula(rng, depth):
    if not depth:
        return rng.choice((P, Q, R, P, Q, ZERO, ONE))
    op = rng.choice([*MEANINGS, "not"])
    return apply(op, *(random_formula(rng, depth - 1) for _ in range(1 if op == "not" else 2)))


def truth(term, values):
    if isinstance(term, Number | Symbol):
        return int(term.value) if isinstance(term, Number) else values[term]
    parts = [truth(part, values) for part in term.args]
    return 1 - parts[0] if term.op == "not" else int(MEANINGS[term.op](*parts))


def test_it_proves_exactly_the_tautologies():
    rng, proved = random.Random(0), 0
    for _ in range(300):
        claim = apply("or", random_formula(rng, 2), random_formula(rng, 2))
        rows = [dict(zip((P, Q, R), bits, strict=True)) for bits in product((0, 1), repeat=3)]
        proof = prove(claim)
        assert (proof is not None) == all(truth(claim, row) for row in rows)
        proved += proof is not None
    assert 30 < proved < 270


def test_facts_are_used():
    assert prove(Q, P, apply("implies", P, Q))
    assert not prove(P, Q, apply("implies", P, Q))


def test_other_relations_are_atoms():
    less, positive = apply("lt", X, Y), apply("gt", X, 0)
    assert prove(apply("implies", apply("and", less, positive), apply("gt", Y, X)))
    assert not prove(apply("implies", less, positive))


def test_a_real_number_is_not_a_truth_value():
    assert prove(apply("or", apply("eq", P, 0), apply("eq", P, 1)))
    assert not prove(apply("or", apply("eq", X, 0), apply("eq", X, 1)))


def test_vectors_need_not_be_comparable():
    u, v = (Symbol(name, (Number(2), ONE), Kind.BOOLEAN) for name in "uv")
    assert not prove(apply("or", apply("le", u, v), apply("gt", u, v)))
