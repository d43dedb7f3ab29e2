"""No form, sign or proof of the provers may disagree with the evaluator at a point that meets the facts."""

from fractions import Fraction

import pytest

from tests.oracle import SEEDS, Maker, is_defined, story, truth
from verify.operators import is_complex
from verify.provers import Exhausted, prove
from verify.provers.algebra.scopes import definedness
from verify.provers.assembly import StandardSimplifier
from verify.terms import Given, Problem, apply


def compare_with_evaluator(seed):
    """How many points were compared."""
    maker = Maker(seed)
    facts, points = maker.setting()
    term = maker.term(maker.random.choice([2, 3, 3, 4]))
    simplifier = StandardSimplifier(facts, quick=True).in_case(*(definedness(term)[0] if seed % 3 else ()))
    try:
        simple = simplifier.simplify(term)
        claims = [apply("eq", term, simple)]
        claims += [apply("ne", term, 0)] if simplifier.is_nonzero(term) else []
        claims += [apply("integer", term)] if simplifier.is_integer(term) else []
        if not is_complex(term):
            values = simplifier.range(term)
            ends = (("g", values.low, values.low_open), ("l", values.high, values.high_open))
            claims += [apply(op + "et"[strict], term, end) for op, end, strict in ends if isinstance(end, Fraction)]
    except (Exhausted, ZeroDivisionError):
        return 0
    live = [point for point in points if is_defined(term, point)]
    for point in live:
        assert is_defined(simple, point) is not False, story(facts, point, term, simple)
        for claim in claims:
            assert truth(claim, point) is not False, story(facts, point, claim)
    return len(live)


def try_to_mislead(seed, quick):
    """Whether a claim was proved, and whether it fails at some point."""
    maker = Maker(seed)
    facts, points = maker.setting()
    claim = maker.tempting()
    failures = [point for point in points if truth(claim, point) is False]
    proof = prove(Problem(claim, (Given("", facts=tuple(facts)),)), quick)
    assert not (proof and failures), f"{proof.method}: {story(facts, failures[0], claim)}"
    return bool(proof), bool(failures)


def test_forms_ranges_and_signs_agree_with_the_evaluator():
    assert sum(map(compare_with_evaluator, SEEDS)) > len(SEEDS)


@pytest.mark.parametrize(("quick", "share"), [(True, 2), (False, 6)])
def test_no_false_claim_is_proved(quick, share):
    proved, false = zip(*(try_to_mislead(seed, quick) for seed in SEEDS[: len(SEEDS) // share]), strict=True)
    assert any(proved)
    assert any(false)
