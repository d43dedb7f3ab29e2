from verify.evidence.combination import Inference, Letter, Relation, Use, certificate, follows
from verify.provers.assembly import StandardSimplifier
from verify.terms import Kind, Symbol, apply

n, m = (Symbol(name, kind=Kind.NATURAL) for name in "nm")


def letter(name, rows, columns, kind=Kind.REAL):
    term = Symbol(name, (rows, columns), kind)
    own, star = Letter(term, rows, columns, 1, 0), Letter(apply("transpose", term), columns, rows, 1, 1)
    own.star, star.star = star, own
    return own


A, B, X, Y, Z = (
    letter("A", n, n),
    letter("B", n, n),
    letter("X", n, m),
    letter("Y", m, n),
    letter("Z", n, n, Kind.COMPLEX),
)


def infers(words, inference, *uses):
    return follows(Relation(words, inference, uses), StandardSimplifier())


def test_a_combination_must_multiply_out_exactly():
    use = Use(Relation({(A, B): 1, (): -1}), 2, left=(B,))
    assert infers({(B, A, B): 2, (B,): -2}, Inference.COMBINATION, use)
    assert not infers({(B, A, B): 2, (B,): -1}, Inference.COMBINATION, use)
    assert not infers({(A, B, B): 2, (B,): -2}, Inference.COMBINATION, use)


def test_a_transpose_reverses_each_word():
    use = Use(Relation({(A, B): 1}))
    assert infers({(B.star, A.star): 1}, Inference.TRANSPOSE, use)
    assert not infers({(A.star, B.star): 1}, Inference.TRANSPOSE, use)


def test_only_a_real_gram_factor_cancels():
    assert infers({(A, B): 1}, Inference.CANCEL, Use(Relation({(A.star, A, B): 1}), left=(A,)))
    assert not infers({(A, B): 1}, Inference.CANCEL, Use(Relation({(A, A, B): 1}), left=(A,)))
    assert not infers({(Z, B): 1}, Inference.CANCEL, Use(Relation({(Z.star, Z, B): 1}), left=(Z,)))


def test_only_square_factors_of_a_nonzero_multiple_of_the_identity_swap():
    def swaps(u, v, c):
        return infers({(v, u): 1, (): c}, Inference.SWAP, Use(Relation({(u, v): 1, (): c}), left=(u,)))

    assert swaps(A, B, -1)
    assert not swaps(X, Y, -1)
    assert not swaps(A, B, Symbol("c"))


def test_a_certificate_has_each_line_after_those_it_uses():
    premise = Relation({(A, B): 1}, reason="given")
    first, last = certificate(Relation({(B, A, B): 3}, Inference.COMBINATION, (Use(premise, 3, (B,)),)))
    assert first == {"zero": [["1", ["A", "B"]]], "by": "given", "uses": []}
    assert last["uses"] == [["3", ["B"], 0, []]]
