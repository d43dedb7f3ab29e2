"""No normal form, sign or certificate may disagree with the evaluator at a point that meets the facts."""

from tests.oracle import SEEDS, Maker, is_defined, story, truth
from verify.kernel import Rejected, Sequent, check
from verify.kernel.binders import Normaliser
from verify.kernel.facts import facts_of
from verify.kernel.field import Spent
from verify.kernel.polynomials import term_of
from verify.kernel.signs import REAL
from verify.provers.certificates import certified
from verify.provers.certificates.combinations import BY_WORDS
from verify.sorts import is_complex
from verify.terms import apply

RELATIONS = {-1: "lt", 0: "eq", 1: "gt"}


def compared(seed):
    maker = Maker(seed)
    facts, points = maker.setting()
    term = maker.term(maker.random.choice([2, 3, 3, 4]))
    try:
        scope = Normaliser(facts_of(Sequent(tuple(facts), apply("eq", term, term))), BY_WORDS)
        claims = [apply("eq", term, term_of(scope.normal(term)))]
        excluded = () if is_complex(term) else REAL - scope.signs_of(term)
    except (Rejected, Spent):
        return 0
    claims += [apply("not", apply(RELATIONS[sign], term, 0)) for sign in excluded]
    live = [point for point in points if is_defined(term, point)]
    for point in live:
        for claim in claims:
            assert truth(claim, point) is not False, story(facts, point, claim)
    return len(live)


def tempted(seed):
    """Whether a claim was certified, and whether it fails at some point."""
    maker = Maker(seed)
    facts, points = maker.setting()
    goal = Sequent(tuple(facts), maker.tempting())
    failures = [point for point in points if truth(goal.claim, point) is False]
    if derivation := certified(goal, 3_000):
        assert check(goal, derivation, lambda *_: False).trusts == ()
        assert not failures, story(facts, failures[0], goal.claim)
    return bool(derivation), bool(failures)


def test_forms_and_signs_agree_with_the_evaluator():
    assert sum(map(compared, SEEDS)) > len(SEEDS)


def test_no_false_claim_gets_a_certificate():
    proved, false = zip(*map(tempted, SEEDS), strict=True)
    assert any(proved)
    assert any(false)
