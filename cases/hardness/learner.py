"""Valiant's elimination, Winnow, and Occam's razor."""

from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement

from flint import arb, fmpq
from hypothesis import strategies as st

from reductions import DnfFormula, Sample
from reductions.elimination import Eliminator, check_fits, check_keeps_true_terms, learn, lost_terms
from reductions.instances.formulas import Literals, Point, consistent_sets, literals, points
from reductions.instances.samples import labelled
from verify.suites import Check, Checks, Run, at_most, case, cited, equal, fuzzed, mean_is

from ..strategies import rows

BITS = 5
CUBE = list(points(BITS))
ALL_FOUR = DnfFormula(4, ((1, 2, 3, 4),))

targets = st.lists(st.sampled_from(list(consistent_sets(BITS, 1))), min_size=1, max_size=3).map(
    lambda terms: DnfFormula(BITS, tuple(terms))
)
streams = st.lists(st.sampled_from(CUBE), min_size=4, max_size=24)


def errors(sample: Sample) -> int:
    return len([*sample.mistakes(learn(sample))])


@case("improper-learner", expect="tested")
@fuzzed(target=targets, stream=streams)
def three_terms(target: DnfFormula, stream: Sequence[Point]) -> Checks:
    """On a DNF of three terms, each mistake strikes out a conjunction, and the learner ends up exactly right."""
    learner = Eliminator(BITS)
    before = len(learner.survivors.terms)
    for x in (*stream, *CUBE):
        learner.observe(x, target(x))
    yield at_most(learner.mistakes, before - len(learner.survivors.terms), "mistakes and conjunctions removed")
    yield at_most(before, (2 * BITS) ** 3, "conjunctions at the start")
    yield equal([*map(learner.hypothesis, CUBE)], [*map(target, CUBE)], "the truth tables")


def starts_true(n: int, conjunctions: Iterable[Literals]) -> Check:
    """The learner can only turn ones into zeros, so it has to start with ones everywhere."""
    return equal([*map(DnfFormula(n, tuple(conjunctions)), points(n))], True, "h at each point", n=n)


def on_distinct_variables(n: int) -> Iterable[Literals]:
    return consistent_sets(n, 3, 3)


@case("elimination-start", expect="refuted")
def three_distinct_variables() -> Check:
    """With two variables, the "or" of all conjunctions on three distinct variables is true everywhere."""
    return starts_true(2, on_distinct_variables(2))


@case("elimination-start", expect="proved")
def repeats_or_enough_variables() -> Checks:
    """For n up to 6, the start is true everywhere if literals may repeat, and also without repeats if n ≥ 3."""
    starts = [(n, combinations_with_replacement(literals(n), 3)) for n in range(1, 7)]
    starts_without = [(n, on_distinct_variables(n)) for n in range(3, 7)]
    return (starts_true(n, conjunctions) for n, conjunctions in (*starts, *starts_without))


def after_one_pass(target: DnfFormula, is_flipped: bool) -> Check:
    """Strikes where h is 1 and the answer is 0. With flipped labels for answers, the prediction is "not h"."""
    cube = list(points(target.variables))
    learner = Eliminator(target.variables)
    for x in cube:
        learner.observe(x, target(x) == is_flipped)
    predictions = [learner.survivors(x) != is_flipped for x in cube]
    return equal([*map(int, predictions)], [int(target(x)) for x in cube], "predictions and labels", target=target)


@case("elimination-step", expect="refuted")
def with_the_labels_as_they_are() -> Check:
    """Striking out conjunctions on the examples labelled 0 learns x1 ∧ x2 ∧ x3 ∧ x4."""
    return after_one_pass(ALL_FOUR, is_flipped=False)


@case("elimination-step", expect="proved")
def with_the_labels_flipped() -> Checks:
    """Striking them out on the examples labelled 1, and negating the result, learns every term on four variables."""
    return (after_one_pass(DnfFormula(4, (term,)), is_flipped=True) for term in consistent_sets(4))


# Winnow and elimination both learn an "or" of features. An example is the set of its true features.


def eliminations(features: int, target: frozenset[int], stream: Iterable[frozenset[int]]) -> list[bool]:
    """Whether each example is a mistake."""
    kept, mistakes = set(range(features)), []
    for example in stream:
        mistakes.append(bool(kept & example) != bool(target & example))
        kept -= example if not target & example else set()
    return mistakes


def winnowings(features: int, target: frozenset[int], stream: Iterable[frozenset[int]], level: fmpq) -> list[bool]:
    weights, mistakes = [1] * features, []
    for example in stream:
        label = bool(target & example)
        mistakes.append((sum(weights[i] for i in example) > level) != label)
        for i in example if mistakes[-1] else ():
            weights[i] *= 2 if label else 0
    return mistakes


def winnow_bound(features: int, relevant: int) -> arb:
    return 2 * relevant * arb(features).log() / arb(2).log() + 2


@case("winnow", expect="refuted")
def elimination_is_winnow() -> Checks:
    """Elimination keeps to Winnow's bound of 2 log₂ N + 2 mistakes, when one feature among N is the target."""
    for features in range(2, 17):
        stream = [frozenset([i]) for i in range(1, features)]
        mistakes = sum(eliminations(features, frozenset([0]), stream))
        yield at_most(mistakes, winnow_bound(features, 1), "mistakes", N=features)


FEATURES = 24
_few = st.frozensets(st.integers(0, FEATURES - 1), min_size=1, max_size=2)


@case("winnow", expect="tested")
@fuzzed(target=_few, stream=st.lists(_few, max_size=8))
def what_winnow_is(target: frozenset[int], stream: Sequence[frozenset[int]]) -> Checks:
    """At threshold N/2, Winnow makes at most 2k log₂ N + 2 mistakes. Only at one like 1/2 is it elimination."""
    stream = [*stream, *(frozenset([i]) for i in range(FEATURES))] * 6
    mistakes = sum(winnowings(FEATURES, target, stream, fmpq(FEATURES, 2)))
    yield at_most(mistakes, winnow_bound(FEATURES, len(target)), "mistakes")
    yield equal(winnowings(FEATURES, target, stream, fmpq(1, 2)), eliminations(FEATURES, target, stream), "at 1/2")


@case("elimination-invariant", expect="proved")
def all_small_targets(run: Run) -> Check:
    return check_keeps_true_terms(run.depth(2, 3))


@case("elimination-invariant", expect="tested")
@fuzzed(target=targets, stream=streams)
def larger_targets(target: DnfFormula, stream: Sequence[Point]) -> Check:
    """On five variables, no conjunction of the target's complement is ever struck out."""
    return equal(len(lost_terms(target, learn(labelled(BITS, stream, target)))), 0, "conjunctions lost")


@case("elimination-fits", expect="proved")
def all_small_samples() -> Check:
    return check_fits(2)


@case("elimination-fits", expect="tested")
@fuzzed(target=targets, stream=streams)
def larger_samples(target: DnfFormula, stream: Sequence[Point]) -> Check:
    """On five variables, one pass fits every sample that a DNF of three terms labelled."""
    return equal(errors(labelled(BITS, stream, target)), 0, "errors")


@case("elimination-fits", expect="refuted")
def noisy_labels() -> Check:
    """The output fits a sample in which a label was flipped."""
    sample = Sample(3, [(1, 1, 1)], [(1, 1, 1)])
    return equal(errors(sample), 0, "errors", sample=sample)


@case("elimination-fits", expect="refuted")
def labels_from_outside_the_class() -> Checks:
    """The output fits clean labels from any function, such as parity."""
    for n in range(1, 5):
        yield equal(errors(labelled(n, points(n), lambda x: sum(x) % 2 == 1)), 0, "errors on parity", n=n)


# Occam's razor for conjunctions of three bits. A set of points of that cube is a bit mask.

TABLES = sorted(
    {0} | {sum(DnfFormula(3, (term,))(x) << i for i, x in enumerate(points(3))) for term in consistent_sets(3)}
)


def mass(chances: Sequence[fmpq], mask: int) -> fmpq:
    return sum((chance for i, chance in enumerate(chances) if mask >> i & 1), fmpq(0))


def bad_sets(chances: Sequence[fmpq], target: int, epsilon: fmpq) -> list[int]:
    """Where each hypothesis with an error above epsilon is wrong."""
    return [table ^ target for table in TABLES if mass(chances, table ^ target) > epsilon]


def failure_chance(chances: Sequence[fmpq], bad: Sequence[int], m: int) -> fmpq:
    """That m examples miss some bad set. Inclusion and exclusion give the chance that just these points are seen."""
    seen = [mass(chances, mask) ** m for mask in range(256)]
    for bit in (1 << i for i in range(8)):
        seen = [chance - seen[mask ^ bit] if mask & bit else chance for mask, chance in enumerate(seen)]
    return sum((chance for mask, chance in enumerate(seen) if not all(mask & wrong for wrong in bad)), fmpq(0))


@case("occam-bound", expect="tested")
@fuzzed(
    weights=rows(8, st.integers(1, 4)), target=st.sampled_from(TABLES), parts=st.integers(2, 12), m=st.integers(1, 40)
)
def the_exact_chance_of_failure(weights: Sequence[int], target: int, parts: int, m: int) -> Check:
    """Among the 28 conjunctions of three bits, one with error above ε fits m examples with chance ≤ 28(1 − ε)^m."""
    chances, epsilon = [fmpq(weight, sum(weights)) for weight in weights], fmpq(1, parts)
    chance = failure_chance(chances, bad_sets(chances, target, epsilon), m)
    return at_most(chance, len(TABLES) * (1 - epsilon) ** m, "the chance", epsilon=epsilon)


@case("occam-bound", expect="tested")
def sampled_failures(run: Run) -> Checks:
    """Uniform samples let a conjunction with error above 1/5 through as often as the exact count says."""
    chances = [fmpq(1, 8)] * 8
    bad, sizes = bad_sets(chances, TABLES[1], fmpq(1, 5)), (4, 8, 12)
    for m in sizes:
        samples = run.rng.integers(8, size=(run.depth(2000, 40_000), m)).tolist()
        masks = (sum(1 << i for i in set(sample)) for sample in samples)
        failures = [not all(mask & wrong for wrong in bad) for mask in masks]
        yield mean_is(failures, failure_chance(chances, bad, m), "failures", m=m)


cited(
    "occam-bound",
    "any-distribution",
    "A hypothesis from a finite class H that fits (ln|H| + ln(1/δ))/ε examples errs by at most ε, with chance 1 − δ.",
    beyond="all classes and distributions",
)
