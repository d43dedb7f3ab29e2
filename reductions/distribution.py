"""A DNF of k terms is a CNF of width k: take one literal from each term, in every way."""

from collections.abc import Callable, Iterator
from itertools import product
from math import prod

from reductions.checking.deciding import decide
from reductions.instances import subsets
from reductions.instances.formulas import CnfFormula, DnfFormula, Literals, literals, points
from reductions.instances.samples import bits, labelled
from reductions.problems.consistent_dnf import ConsistentDnf, UnknownDnf
from verify.evidence.bounded import Failure, for_all, no_model
from verify.evidence.cnf import Cnf, Model
from verify.evidence.result import Result
from verify.evidence.sat import CONFLICTS, Satisfied, solve

Conversion = Callable[[DnfFormula], CnfFormula]


def distribute(formula: DnfFormula) -> CnfFormula:
    """Repeated literals and clauses are kept."""
    return CnfFormula(formula.variables, tuple(product(*formula.terms)))


def formulas(n: int, k: int) -> Iterator[DnfFormula]:
    """Every DNF of k terms in order, empty and contradictory terms included: 4^(nk) of them."""
    return (DnfFormula(n, terms) for terms in product(subsets(literals(n)), repeat=k))


def check_by_truth_table(n: int, k: int, convert: Conversion = distribute) -> Result:
    return for_all(_identity(n, k), formulas(n, k), lambda formula: _difference(formula, convert(formula)))


def check_by_miter(n: int, k: int, convert: Conversion = distribute) -> Result:
    """For each formula, a checked proof that the exclusive or of the two sides has no model."""

    def examine(formula: DnfFormula) -> Failure | None:
        converted, cnf = convert(formula), Cnf()
        for _ in range(n):
            cnf.choice()
        left = cnf.any_of(map(cnf.all_of, formula.terms))
        cnf.add(cnf.differ(left, cnf.all_of(map(cnf.any_of, converted.clauses))))
        if isinstance(solve(cnf), Satisfied):
            return _difference(formula, converted) or Failure("The miter and the table disagree.", is_certain=False)
        return None

    return for_all(_identity(n, k), formulas(n, k), examine)


def check_symbolically(n: int, k: int, conflicts: int = CONFLICTS) -> Result:
    """One SAT call for all 4^(nk) formulas, with the contents of the terms as variables."""
    cnf = Cnf()
    for _ in range(n):
        cnf.choice()
    unknown = UnknownDnf(cnf, n, k)
    blocks = [{literal: cnf.all_of((used, -literal)) for literal, used in uses.items()} for uses in unknown.uses]
    left = cnf.any_of(-cnf.any_of(block.values()) for block in blocks)
    # The clause of k literals is present and false when each is in its term and false.
    false_clauses = [cnf.all_of(clause) for clause in product(*(block.values() for block in blocks))]
    cnf.add(cnf.differ(left, -cnf.any_of(false_clauses)))

    def confirm(model: Model) -> Failure | None:
        formula = unknown.decode(model)
        return _difference(formula, distribute(formula))

    return no_model(_identity(n, k), cnf, confirm, conflicts)


def check_clause_count(n: int, k: int) -> Result:
    def examine(formula: DnfFormula) -> Failure | None:
        clauses = distribute(formula).clauses
        if len(set(clauses)) == prod(map(len, formula.terms)) and all(len(clause) == k for clause in clauses):
            return None
        return Failure(f"It gives {len(clauses)} clauses.", (("formula", str(formula)),))

    statement = f"distributing {k} terms on {n} variables gives the product of their lengths in clauses of width {k}"
    return for_all(statement, formulas(n, k), examine)


def check_complement(n: int, k: int) -> Result:
    """De Morgan: negating every literal of a CNF gives its complement, as a DNF of the same width."""

    def examine(formula: CnfFormula) -> Failure | None:
        complement = formula.complement()
        for point in points(n):
            if formula(point) == complement(point):
                return Failure(f"Both have one value at {bits(point)}.", (("formula", str(formula)),))
        return None

    cases = (CnfFormula(n, formula.terms) for formula in formulas(n, k))
    return for_all(
        f"the complement of a CNF of {k} clauses on {n} variables is the DNF of its negations", cases, examine
    )


def disjoint_pairs(count: int) -> tuple[Literals, ...]:
    """(x1, x2), (x3, x4), …. As clauses they need 2^count terms, and as terms 2^count clauses."""
    return tuple((2 * pair + 1, 2 * pair + 2) for pair in range(count))


def check_needs_more_terms(formula: CnfFormula, k: int) -> Result:
    """No DNF of at most k terms equals the formula: none fits its whole truth table.

    To ask how many clauses a DNF needs, ask this of its complement.
    """

    def examine(case: CnfFormula) -> Failure | None:
        decision = decide(ConsistentDnf(k), labelled(case.variables, points(case.variables), case))
        return Failure(f"It equals {decision.witnesses[0]}.") if decision.is_yes else None

    return for_all(f"no DNF of at most {k} terms equals {formula}", [formula], examine)


def _identity(n: int, k: int) -> str:
    return f"every DNF of {k} terms on {n} variables equals its distributed CNF"


def _difference(formula: DnfFormula, converted: CnfFormula) -> Failure | None:
    for point in points(formula.variables):
        if formula(point) != converted(point):
            return Failure(f"The two differ at {bits(point)}.", (("DNF", str(formula)), ("CNF", str(converted))))
    return None
