import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reductions import CnfFormula, ConsistentDnf, DnfFormula, complete_graph, decide, distribution, elimination
from reductions.instances.formulas import literals, points
from reductions.instances.samples import labelled
from reductions.pitt_valiant import sample_of
from verify.evidence.result import Verdict

QUICK = settings(database=None, deadline=None, derandomize=True, max_examples=60)


@st.composite
def lessons(draw):
    """A DNF of k terms, and points to learn it from."""
    n, k = draw(st.integers(1, 6)), draw(st.integers(1, 4))
    term = st.lists(st.sampled_from(literals(n)), max_size=3).map(tuple)
    return DnfFormula(n, draw(st.tuples(*[term] * k))), draw(st.lists(st.sampled_from(list(points(n))), max_size=30))


@pytest.mark.parametrize(
    ("check", "n", "k"),
    [
        (distribution.check_by_truth_table, 2, 3),
        (distribution.check_by_truth_table, 1, 5),
        (distribution.check_by_miter, 2, 2),
        (distribution.check_by_miter, 1, 3),
        (distribution.check_clause_count, 2, 3),
        (distribution.check_complement, 2, 2),
    ],
)
def test_a_law_holds_on_all_small_formulas(check, n, k):
    result = check(n, k)
    assert (result.verdict, result.extra) == (Verdict.PROVED, {"instances": 4 ** (n * k)})


@pytest.mark.parametrize("check", [distribution.check_by_truth_table, distribution.check_by_miter])
def test_a_conversion_that_drops_a_clause_is_refuted(check):
    def lossy(formula):
        return CnfFormula(formula.variables, distribution.distribute(formula).clauses[:3])

    assert check(2, 2, lossy).verdict is Verdict.REFUTED


@pytest.mark.parametrize(("n", "k"), [(4, 3), (2, 4), (6, 2)])
def test_one_call_covers_all_formulas_of_a_size(n, k):
    result = distribution.check_symbolically(n, k)
    assert (result.verdict, result.evidence.kind) == (Verdict.PROVED, "drup")


def test_two_clauses_take_four_terms():
    formula = CnfFormula(4, distribution.disjoint_pairs(2))
    assert distribution.check_needs_more_terms(formula, 3).verdict is Verdict.PROVED
    assert distribution.check_needs_more_terms(formula, 4).verdict is Verdict.REFUTED


@QUICK
@given(lessons())
def test_elimination_keeps_true_terms_and_fits_its_sample(lesson):
    target, examples = lesson
    sample = labelled(target.variables, examples, target)
    hypothesis = elimination.learn(sample, len(target.terms))
    assert not elimination.lost_terms(target, hypothesis)
    assert not list(sample.mistakes(hypothesis))
    assert all(len(clause) <= len(target.terms) for clause in hypothesis.clauses)


@QUICK
@given(lessons())
def test_each_mistake_removes_a_conjunction(lesson):
    target, examples = lesson
    n, k = target.variables, len(target.terms)
    learner = elimination.Eliminator(n, k)
    for point in examples:
        learner.observe(point, target(point))
    assert learner.mistakes <= elimination.conjunction_count(n, k) - len(learner.survivors.terms)


def test_the_lemmas_hold_exhaustively():
    results = (elimination.check_keeps_true_terms(3, 2), elimination.check_fits(2), elimination.check_class_size(9))
    assert [result.verdict for result in results] == [Verdict.PROVED] * 3


def test_flipped_labels_lose_true_terms():
    target = DnfFormula(2, ((1, 2),))
    assert elimination.lost_terms(target, elimination.learn(labelled(2, points(2), lambda x: not target(x))))


def test_parity_is_outside_the_class():
    sample = labelled(4, points(4), lambda point: sum(point) % 2 == 1)
    assert len(list(sample.mistakes(elimination.learn(sample)))) == 8


def test_the_learner_fits_where_no_three_terms_do():
    sample = sample_of(complete_graph(4))
    assert not decide(ConsistentDnf(3), sample).is_yes
    assert not list(sample.mistakes(elimination.learn(sample)))
