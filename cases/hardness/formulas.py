"""DNFs and CNFs: how to turn one into the other, and how large each class is."""

from itertools import combinations, product

from reductions import CnfFormula, DnfFormula, subsets
from reductions.distribution import (
    check_by_miter,
    check_by_truth_table,
    check_clause_count,
    check_complement,
    check_needs_more_terms,
    check_symbolically,
    disjoint_pairs,
)
from reductions.elimination import check_class_size
from reductions.instances.formulas import consistent_sets, points
from verify.suites import Check, Checks, Run, at_most, case, cited, equal


@case("dnf-to-cnf", expect="proved")
def by_truth_table() -> Check:
    return check_by_truth_table(2, 3)


@case("dnf-to-cnf", expect="proved")
def by_a_miter_for_each_formula(run: Run) -> Check:
    return check_by_miter(run.depth(1, 2), 3)


@case("dnf-to-cnf", expect="proved")
def by_one_proof_for_all_formulas(run: Run) -> Check:
    return check_symbolically(run.depth(4, 7), 3)


@case("dnf-to-cnf", expect="proved")
def the_number_of_clauses() -> Check:
    return check_clause_count(2, 3)


@case("cnf-contains-dnf", expect="proved")
def any_number_of_terms(run: Run) -> Checks:
    return (check_symbolically(run.depth(2, 3), k) for k in (1, 2, 4))


@case("cnf-contains-dnf", expect="proved")
def the_inclusion_is_strict() -> Check:
    return check_needs_more_terms(CnfFormula(4, disjoint_pairs(2)), 3)


@case("complement", expect="proved")
def all_small_formulas() -> Check:
    return check_complement(2, 3)


def clauses_needed(k: int) -> int:
    """A certified lower bound for a CNF of x1x2 ∨ x3x4 ∨ …, with k terms. Points are bit masks.

    A clause that is false at two points is false at their bitwise "or". So if the formula is true there, those two
    false points need a clause each.
    """
    firsts = sum(1 << 2 * term for term in range(k))

    def is_true(point: int) -> bool:
        return bool(point & point >> 1 & firsts)

    candidates = [sum(bit << 2 * term for term, bit in enumerate(bits)) for bits in product((1, 2), repeat=k)]
    false = [point for point in candidates if not is_true(point)]
    return len(false) if all(is_true(a | b) for a, b in combinations(false, 2)) else 0


@case("improper-learner", expect="refuted")
def a_growing_number_of_terms() -> Checks:
    """A DNF of k terms on n variables has a CNF of at most n² clauses, also when k grows with n."""
    for k in range(1, 11):
        yield at_most(clauses_needed(k), (2 * k) ** 2, "clauses needed", k=k, n=2 * k)


@case("improper-learner", expect="proved")
def each_term_doubles_the_clauses() -> Checks:
    """For k up to 8, a DNF of k disjoint pairs needs 2^k clauses."""
    return (equal(clauses_needed(k), 2**k, k=k) for k in range(1, 9))


@case("hypothesis-count", expect="proved")
def the_list_counted(run: Run) -> Check:
    return check_class_size(run.depth(10, 30))


@case("sample-cost", expect="proved")
def few_functions_have_three_terms(run: Run) -> Checks:
    """At most (3^n + 1)³ functions of n bits are DNFs of three terms, for the n shown."""
    sizes = range(1, run.depth(4, 5) + 1)
    for n in reversed(sizes):
        tables = {0} | {
            sum(DnfFormula(n, (term,))(x) << place for place, x in enumerate(points(n))) for term in consistent_sets(n)
        }
        functions = {a | b | c for a, b in combinations(tables, 2) for c in tables} | tables
        yield at_most(len(functions), (3**n + 1) ** 3, "functions, for each n up to this", n=n)


@case("sample-cost", expect="proved")
def the_larger_class_shatters_many_points() -> Checks:
    """For n from 3 to 5, conjunctions of three literals can label the points with three ones in every way."""
    for n in (3, 4, 5):
        triples = list(combinations(range(1, n + 1), 3))
        examples = [tuple(int(i in triple) for i in range(1, n + 1)) for triple in triples]
        labellings = {tuple(map(DnfFormula(n, terms), examples)) for terms in subsets(triples)}
        yield equal(len(labellings), 2 ** len(examples), "labellings", n=n)


cited(
    "sample-cost",
    "the-usual-price",
    "A class that is richer, to make learning fast, usually needs many more samples.",
    beyond="what is usual among all classes",
)
