"""What the facts say of matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from verify.evidence.combination import Relation
from verify.operators import LOEWNER_ORDERS, is_complex, is_scalar, loose_shape, plain, same_shape
from verify.provers.matrices import blocks
from verify.provers.matrices.definiteness import is_regular
from verify.provers.matrices.inverses import inverse
from verify.provers.matrices.polynomials import Misfit, Polynomial
from verify.provers.matrices.relations import own_relations
from verify.provers.orders import is_strict, slack
from verify.terms import TRUE, ZERO, Apply, Bind, Number, Symbol, Term, apply, op_of, subterms

if TYPE_CHECKING:
    from verify.provers.matrices.algebra import Algebra

SCHUR = "Schur complements of a semidefinite matrix are semidefinite"
NORMS = ("norm", "spectral", "nuclear", "operator_norm")


class Form(NamedTuple):
    """A real symmetric matrix that is semidefinite."""

    polynomial: Polynomial
    is_definite: bool = False
    lemma: str = ""


class Premises:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.is_reading = False
        self.definitions: dict[Symbol, Term] = {}
        self.symmetric: set[Term] = set()
        self.relations: list[Relation] = []
        self.forms: list[Form] = []
        self.regular: list[Polynomial] = []  # invertible
        self.nonzero: list[Polynomial] = []

    def read(self, facts: Iterable[Term]) -> None:
        if not (relevant := [fact for fact in facts if isinstance(fact, Apply) and _has_matrix(fact)]):
            return
        self._note_symmetry(relevant)
        stated = [fact for fact in relevant if not self._is_definition(fact)]
        was_reading, self.is_reading = self.is_reading, True
        try:
            for fact in stated:
                with suppress(Misfit):
                    self._read(fact)
        finally:
            self.is_reading = was_reading
            self.algebra.forget()

    def instances(self, term: Term) -> list[Term]:
        """What the facts for every index say of one member of a family."""
        found = list(self.algebra.simplifier.instances(term)) if op_of(term) == "member" else []
        self._note_symmetry(found)
        return found

    def _note_symmetry(self, facts: Iterable[Term]) -> None:
        for fact in facts:
            match fact:
                case Apply(op, sides) if op in LOEWNER_ORDERS:
                    self.symmetric.update(sides)
                case Apply("eq", (a, Apply("transpose", (b,))) | (Apply("transpose", (a,)), b)) if a == b:
                    self.symmetric.add(a)
        self.symmetric = {term for term in self.symmetric if same_shape(shape := loose_shape(term), shape[::-1])}

    def _is_definition(self, fact: Apply) -> bool:
        """An equation with a lone symbol for a side is used by substitution, unless that would go round in circles."""
        if fact.op != "eq" or not same_shape(*map(loose_shape, fact.args)):
            return False
        for name, value in (fact.args, fact.args[::-1]):
            is_free = isinstance(name, Symbol) and not (is_scalar(name) or name.random or name in self.definitions)
            if is_free and isinstance(name, Symbol) and name not in self._symbols_behind(value):
                self.definitions[name] = value
                return True
        return False

    def _symbols_behind(self, term: Term) -> Iterator[Symbol]:
        for symbol in term.free:
            yield symbol
            if symbol in self.definitions:
                yield from self._symbols_behind(self.definitions[symbol])

    def _read(self, fact: Apply) -> None:
        expand = self.algebra.expand
        if len(fact.args) != 2:
            return
        left, right = fact.args
        if fact.op == "implies":
            if isinstance(right, Apply) and self.algebra.simplifier.simplify(left) == TRUE:
                self._read(right)
        elif fact.op in LOEWNER_ORDERS:
            for side in map(expand, fact.args):
                self._zero(side - side.star, fact)
            gap = expand(slack(fact))
            if not is_complex(left - right):
                self._form(Form(gap, is_strict(fact)))
        elif not is_scalar(left):
            if fact.op == "eq":
                self._zero(expand(left - right), fact)
            elif fact.op == "ne":
                self.nonzero.append(expand(left - right))
        else:
            self._read_scalar(fact, fact.op, left, right)
            self._read_scalar(fact, fact.op.translate(str.maketrans("gl", "lg")), right, left)

    def _read_scalar(self, fact: Term, op: str, measure: Term, value: Term) -> None:
        algebra = self.algebra
        excludes_zero = isinstance(value, Number) and _excludes_zero(op, value)
        match measure:
            case Apply("det", (a,)) if excludes_zero:
                self._regular(algebra.expand(a))
            case Apply("rank", (a,)) if op in ("eq", "ge"):
                matrix = algebra.expand(a)
                for way in (matrix, matrix.star):
                    if algebra.simplifier.number(value - way.columns) == 0 and (way.is_square or not is_complex(a)):
                        self._regular(way if way.is_square else algebra.product(way.star, way))
            case Apply(name, (a, *_)) if name in NORMS and op == "eq" and value == ZERO:
                self._zero(algebra.expand(a), fact)
            case Apply(name, (a, *_)) if name in NORMS and excludes_zero:
                self.nonzero.append(algebra.expand(a))

    def _form(self, form: Form) -> None:
        algebra, parts = self.algebra, blocks.quarters(self.algebra, form.polynomial)
        if any(
            other.polynomial.shape == form.polynomial.shape and not other.polynomial + form.polynomial
            for other in self.forms
        ):
            self._zero(form.polynomial, apply("eq", form.polynomial.term(), form.polynomial.scaled(0).term()))
        self.forms += [form] * (not form.polynomial.is_constant)
        if form.is_definite and not parts:
            self._regular(form.polynomial)
        for a, b, c, d in (parts, parts[::-1]) if parts else ():
            self._form(form._replace(polynomial=a))
            if form.is_definite or is_regular(algebra, a):
                self._form(Form(d - algebra.product(c, inverse(algebra, a), b), form.is_definite, SCHUR))

    def _zero(self, polynomial: Polynomial, fact: Term) -> None:
        for part in blocks.parts_of(self.algebra, polynomial):
            self._zero(part, fact)
        if not polynomial.is_constant:
            self.relations.append(Relation(polynomial.words, reason=f"by the givens, {plain(fact)}"))

    def _regular(self, polynomial: Polynomial) -> None:
        """The inverse exists, so its relations may be used on terms that do not mention it."""
        self.regular.append(polynomial)
        for letter in inverse(self.algebra, polynomial).letters:
            self.regular += self.algebra.parts(letter, "inverse")
            self.relations += [new for new in own_relations(self.algebra, letter) if new not in self.relations]


def _excludes_zero(op: str, bound: Number) -> bool:
    value = bound.value
    allows = {"eq": value == 0, "ne": value != 0, "gt": value < 0, "ge": value <= 0, "lt": value > 0, "le": value >= 0}
    return not allows.get(op, True)


def _has_matrix(fact: Term) -> bool:
    return any(not isinstance(part, Bind) and not is_scalar(part) for part in subterms(fact))
