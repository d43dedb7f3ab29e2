"""The rule that closes a goal by arithmetic, and the one that brings in a fact from the table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from verify.kernel.binders import Normaliser
from verify.kernel.facts import facts_of, sure_parts
from verify.kernel.field import Spent
from verify.kernel.forms import alike
from verify.kernel.lemmas import LEMMAS, matched
from verify.kernel.polynomials import E, Poly, atoms_of, less, total
from verify.kernel.sequents import Rejected, Rule, Sequent, require
from verify.kernel.signs import ALLOWED, ANY, NOT_REAL, Signs, of_product, of_sum
from verify.sorts import conditions, is_infinite, is_random, is_scalar, shape_error
from verify.terms import FALSE, PI, Term, apply

Product = tuple[Term, ...]
_ARITHMETIC = ("add", "neg", "mul", "div", "pow", "exp", "log", "abs", "transpose", "trace", "identity", "pi")


@dataclass(frozen=True)
class Combination(Rule):
    """The left side less the right is a sum of products and a rest, whose signs settle the relation.

    A factor that is a fact stands for its own left side less its right, and one that stands twice is a square. With
    no products, this is just normalising. A contradiction is the relation 0 ≠ 0.
    """

    lemmas: tuple[str, ...] = ()
    products: tuple[Product, ...] = ()

    def premises(self, goal: Sequent) -> list[Sequent]:
        try:
            _check(self, goal)
        except (Spent, RecursionError):
            raise Rejected("the normal form is too large") from None
        return []


@lru_cache(maxsize=1 << 10)
def _check(rule: Combination, goal: Sequent) -> None:
    claim, facts = apply("ne", 0, 0) if goal.claim == FALSE else goal.claim, facts_of(goal)
    require(claim.op in ALLOWED and not shape_error(claim), "it is no relation")
    gap, scope = gap_of(claim), Normaliser(facts, rule.lemmas)
    require(claim.op == "eq" or is_scalar(gap), "it is no relation between numbers")
    whole = scope.normal(gap)
    gaps = {fact: gap_of(fact) for fact in facts if fact.op in ALLOWED and fact in sum(rule.products, ())}
    known = {atom for poly in (whole, *map(scope.normal, gaps.values())) for atom in atoms_of(poly)}
    parts = [_product(factors, gap, gaps, known, scope) for factors in rule.products]
    signs = [sign for _, sign in parts]
    if not scope.is_zero(rest := less(whole, total((poly, 1) for poly, _ in parts))):
        signs.append((scope.signs(rest) if parts else scope.signs_of(gap)) if is_scalar(gap) else ANY)
    require(of_sum(signs) <= ALLOWED[claim.op], "the difference of the sides is not shown to have that sign")


def gap_of(relation: Term) -> Term:
    require(not any(map(is_infinite, relation.children)), "a side is infinite")
    return relation.children[0] - relation.children[1]


def _product(
    factors: Product, gap: Term, gaps: dict[Term, Term], known: set[Term], scope: Normaliser
) -> tuple[Poly, Signs]:
    values = [gaps.get(factor, factor) for factor in factors]
    require(not shape_error(apply("eq", gap, apply("mul", *values))), "a product has another shape")
    signs: list[Signs] = []
    for factor, value in dict(zip(factors, values, strict=True)).items():
        if factor in gaps:
            own = ALLOWED[factor.op] if factor.op == "eq" or is_scalar(value) else ANY
        else:
            require(all(_definedness(scope.normal(value), known, scope)), "a factor may have no value")
            own = scope.signs(scope.normal(value)) if is_scalar(value) else ANY
        is_square = factors.count(factor) == 2 and NOT_REAL not in own
        signs += [frozenset(map(abs, own))] if is_square else [own] * factors.count(factor)
    return scope.times(*map(scope.normal, values)), of_product(signs)


def _definedness(poly: Poly, known: set[Term], scope: Normaliser) -> Iterator[bool]:
    """It must be made of atoms that have values, and divide by none that may be 0."""
    for atom in atoms_of(poly) - known:
        is_plain = not atom.op or atom in (E, PI)
        yield is_plain or (atom.op == "add" and all(_definedness(scope.normal(atom), known, scope)))
    yield from (0 not in scope.signs_of(atom) for powers, _ in poly for atom, power in powers if power < 0)


@dataclass(frozen=True)
class Cite(Rule):
    """Use a fact of the table: on a part of the sequent, or at values that are made of its parts by arithmetic."""

    lemma: str
    values: tuple[Term, ...]

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(self.lemma in LEMMAS and LEMMAS[self.lemma].use == "fact", "the table has no such fact")
        require(goal.claim.op not in ("iff", "implies"), "its sides may yet have to be shown defined")
        lemma, parts = LEMMAS[self.lemma], sure_parts(goal)
        require(values := matched(lemma.letters, self.values) or {}, "a value is not of its letter's sort")
        require(all(letter.random or not is_random(value) for letter, value in values.items()), "a value is random")
        fact, *needs = lemma.at(values)
        require(not any(map(shape_error, (fact, *needs))), "the values do not fit")
        is_left_side = fact.op == "eq" and lemma.pattern.free.issuperset(lemma.letters)
        if not (is_left_side and any(alike(fact.children[0], part) for part in parts)):
            require(all(_is_made_of(value, parts) for value in self.values), "a value may be undefined")
            needs += [one for term in (fact, *needs, *self.values) for one in conditions(term)]
        left = (need for need in dict.fromkeys(needs) if need not in facts_of(goal))
        return [goal.asking(goal.claim, fact), *map(goal.asking, left)]


def _is_made_of(value: Term, parts: list[Term]) -> bool:
    is_arithmetic = not value.op or value.op in _ARITHMETIC
    return value in parts or (is_arithmetic and all(_is_made_of(part, parts) for part in value.children))
