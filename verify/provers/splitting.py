"""Proof by cases: on the pieces of a piecewise term, on a disjunction among the facts, or on residues."""

from collections.abc import Callable, Iterator
from math import lcm

from verify.operators import conditions, is_complex, is_random, is_scalar
from verify.provers.algebra.normal import CONNECTIVES
from verify.provers.algebra.polynomials import UNIT, rank
from verify.provers.algebra.ratios import MINUS_ONE
from verify.provers.algebra.scopes import is_over_outcomes
from verify.provers.scalars.formulas import truth
from verify.provers.simplifier import Simplifier
from verify.terms import FALSE, IMAGINARY, PI, TRUE, Apply, Bind, Kind, Number, Symbol, Term, apply, children, op_of

Split = list[Term]  # conditions of which one always holds
MAX_MODULUS, MAX_VALUES, MAX_NESTING = 12, 12, 12


def by_cases(term: Term, simplifier: Simplifier, test: Callable[[Simplifier], bool]) -> bool:
    """Split once on something in a simplified term, and ask `test` in each case. It may split again."""
    if simplifier.work.splits >= MAX_NESTING:
        return False
    split = next((split for split in _splits(term, simplifier) if _is_open(split, simplifier)), None)
    if split is None:
        return False
    # A split makes progress of its own, so it does not count toward the depth of zero tests.
    simplifier.work.splits += 1
    simplifier.work.depth -= 1
    try:
        cases = (simplifier.in_case(condition) for condition in split)
        return all(case.knowledge.is_absurd or test(case) or case.follows(FALSE) for case in cases)
    finally:
        simplifier.work.splits -= 1
        simplifier.work.depth += 1


def _is_open(split: Split, simplifier: Simplifier) -> bool:
    return not any(part in simplifier.facts or truth(simplifier.simplify(part)) == TRUE for part in split)


def _splits(term: Term, simplifier: Simplifier) -> Iterator[Split]:
    nodes = sorted(_reachable(term), key=rank)
    for node in nodes:
        yield from _of_node(node, simplifier)
    for fact in simplifier.knowledge.formulas:
        if op_of(fact) == "or" and fact.free & term.free:
            yield list(children(fact))
    for node in nodes:
        if isinstance(node, Symbol) and is_scalar(node) and node.kind <= Kind.INTEGER:
            values = simplifier.range(node).integers()
            if values.high - values.low < MAX_VALUES:
                yield [apply("eq", node, k) for k in range(int(values.low), int(values.high) + 1)]


def _reachable(term: Term) -> set[Term]:
    """The parts that are sure to be defined, and that mean here what they mean where they stand."""
    found: set[Term] = set()
    seen: set[tuple[Term, frozenset[Symbol], bool, bool]] = set()

    def visit(node: Term, bound: frozenset[Symbol], is_evaluated: bool, is_averaged: bool) -> None:
        if (key := (node, bound, is_evaluated, is_averaged)) in seen:
            return
        seen.add(key)
        is_total = is_evaluated or _is_total(node)
        if node.free.isdisjoint(bound) and is_total and not (is_averaged and is_random(node)):
            found.add(node)
        is_averaged = is_averaged or is_over_outcomes(node)
        if isinstance(node, Bind):
            visit(node.body, bound | {node.variable}, False, is_averaged)
        for k, arg in enumerate(node.args if isinstance(node, Apply | Bind) else ()):
            visit(arg, bound, is_evaluated and (op_of(node) != "cases" or k == 1), is_averaged)

    visit(term, frozenset(), True, False)
    return found


def _is_total(term: Term) -> bool:
    """Whether a term is defined everywhere, as far as a glance can tell."""
    if isinstance(term, Bind) or op_of(term) == "cases" or is_over_outcomes(term) or conditions(term):
        return False
    return all(map(_is_total, children(term)))


def _of_node(node: Term, simplifier: Simplifier) -> Iterator[Split]:
    if not isinstance(node, Apply) or (node.op != "cases" and not all(map(is_scalar, node.args))):
        return
    match node.op, node.args:
        case "abs", (x,) if not is_complex(x):
            yield [apply("ge", x, 0), apply("lt", x, 0)]
        case "sign", (x,):
            yield [apply("gt", x, 0), apply("lt", x, 0), apply("eq", x, 0)]
        case "max" | "min", (a, b, *_):
            yield [apply("ge", a, b), apply("lt", a, b)]
        case ("indicator", (condition,)) | ("cases", (_, condition, *_)):
            yield from _of_condition(condition)
        case "pow", (base, exponent) if not isinstance(exponent, Number):
            yield from _of_power(base, exponent, simplifier)
        case "binomial", (x, k):
            yield [apply("lt", k, 0), apply("ge", k, 0)]
            yield from ([] if is_complex(x) else [[apply("ge", x, k), apply("lt", x, k)]])
            yield [apply("integer", x), apply("not", apply("integer", x))]
            yield from ([] if is_complex(x) else [[apply("ge", x, 0), apply("lt", x, 0)]])
        case "floor", (x,):
            yield from _residues(x, simplifier)
        case "double_factorial", (n,):
            yield from _residues(n / 2, simplifier)
        case "sin" | "cos", (x,):
            yield from _residues(x / (2 * PI), simplifier)
        case "exp", (z,) if is_complex(z):
            yield from _residues(z / (2 * PI * IMAGINARY), simplifier)


def _of_condition(condition: Term) -> Iterator[Split]:
    if op_of(condition) in CONNECTIVES:
        for part in children(condition):
            yield from _of_condition(part)
    else:
        yield [condition, apply("not", condition)]


def _of_power(base: Term, exponent: Term, simplifier: Simplifier) -> Iterator[Split]:
    if base == MINUS_ONE:
        yield from _residues(exponent / 2, simplifier)
    elif is_complex(base):
        yield [apply("ne", base, 0), apply("eq", base, 0)]
    else:
        yield [apply("gt", base, 0), apply("lt", base, 0), apply("eq", base, 0)]


def _residues(x: Term, simplifier: Simplifier) -> Iterator[Split]:
    """n = m·q + r for each r, where m clears the denominators with which the integer n stands in x."""
    if (ratio := simplifier.ratio(x)).bottom != UNIT:
        return
    for atom in ratio.top.atoms:
        if not atom.divisible and is_scalar(atom.term) and simplifier.is_integer(atom.term):
            terms = ratio.top.terms.items()
            whole = [
                value
                for monomial, value in terms
                if atom in dict(monomial) and all(k > 0 and simplifier.is_integer(a.term) for a, k in monomial)
            ]
            modulus = lcm(*(value.denominator for value in whole))
            if 1 < modulus <= MAX_MODULUS:
                quotient = Symbol(f"#q{atom:x}", kind=Kind.INTEGER, random=is_random(atom.term))
                quotient = simplifier.fresh(quotient, x)
                yield [apply("eq", atom.term, modulus * quotient + r) for r in range(modulus)]
