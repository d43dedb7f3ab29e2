"""Simplified formulas as SMT-LIB text. z3 never divides or takes a root: its versions of both are total."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations, islice

from quicktions import Fraction

from verify.operators import is_scalar, kind_of
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.intervals import Interval
from verify.provers.algebra.normal import FORMULAS
from verify.provers.algebra.polynomials import UNIT, Atom, Exponent, Poly
from verify.provers.algebra.ratios import poly_term
from verify.provers.arithmetic.axioms import axioms, pair_axioms
from verify.provers.simplifier import Simplifier
from verify.provers.work import Exhausted
from verify.terms import INFINITY, Apply, Kind, Role, Symbol, Term, apply, op_of

MAX_DEGREE, MAX_TERMS, MAX_ATOMS, MAX_PAIRS = 32, 1500, 60, 60
_SIGNS = {"eq": "=", "ne": "distinct", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_CONNECTIVES = {"not": "not", "implies": "=>", "iff": "=", "xor": "xor"}


def _number(value: Fraction) -> str:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > 4000:
        raise Exhausted
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def _joined(op: str, parts: Iterable[str], empty: str) -> str:
    listed = list(parts)
    return f"({op} {' '.join(listed)})" if len(listed) > 1 else listed[0] if listed else empty


class Translation:
    """Every atom met is taken to be defined, so only what is sure to be evaluated may be translated."""

    def __init__(self, simplifier: Simplifier) -> None:
        self.simplifier = simplifier
        self.assertions: list[str] = []
        self.integers: list[str] = []
        self.tests: list[tuple[str, str]] = []  # truth values that say whether a number is an integer
        self.degree, self.has_choices = 1, False
        self._variables: dict[tuple[Atom, Exponent], str] = {}
        self._truths: dict[Term, str] = {}
        self._unstated: list[Atom] = []
        self._terms = 0

    @property
    def is_linear(self) -> bool:
        return self.degree == 1

    @property
    def hardness(self) -> int:
        """A rough guide to the work that z3 does not count, which is on algebraic numbers of high degree."""
        return (self.degree - 1) * len(self._variables)

    def script(self, keeps_integers: bool) -> str:
        lines = [
            f"(declare-const i{name} Int) (define-fun {name} () Real (to_real i{name}))"
            if keeps_integers and name in self.integers
            else f"(declare-const {name} Real)"
            for name in self._variables.values()
        ]
        lines += [f"(declare-const {name} Bool)" for name in self._truths.values()]
        lines += [f"(assert (= {name} (is_int {text})))" for name, text in self.tests if keeps_integers]
        return "\n".join([*lines, *(f"(assert {text})" for text in self.assertions)])

    def symbols(self) -> dict[Symbol, str]:
        return {
            atom.term: name
            for (atom, power), name in self._variables.items()
            if power == 1 and isinstance(atom.term, Symbol) and atom.term.role is Role.VARIABLE
        }

    def formula(self, term: Term) -> str:
        match term:
            case Apply("and" | "or" as op, parts):
                self.has_choices |= len(parts) > 1
                return _joined(op, map(self.formula, parts), "true" if op == "and" else "false")
            case Apply(op, parts) if op in _CONNECTIVES:
                self.has_choices = True
                return f"({_CONNECTIVES[op]} {' '.join(map(self.formula, parts))})"
            case Apply(op, (left, right)) if is_scalar_relation(term) and self._are_real(left, right):
                top, bottom = self.simplifier.ratio(left - right).cleared()
                text = self.poly(top)
                if top.number is None and self.simplifier.is_integer(poly_term(top.primitive)):
                    self._state_gap(top.primitive)
                if bottom != UNIT:
                    self.assertions.append(f"(distinct {(below := self.poly(bottom))} 0.0)")
                    if op not in ("eq", "ne"):
                        self.has_choices = True
                        return f"(ite (> {below} 0.0) ({_SIGNS[op]} {text} 0.0) ({_SIGNS[op]} 0.0 {text}))"
                return f"({_SIGNS[op]} {text} 0.0)"
            case _ if op_of(term) not in FORMULAS and is_scalar(term) and self._are_real(term):
                return self.formula(apply("ne", term, 0))
        if term not in self._truths:
            self._truths[term] = f"p{len(self._truths)}"
            if isinstance(term, Apply) and term.op == "integer" and self._are_real(*term.args):
                self._test_integer(self._truths[term], term.args[0])
        return self._truths[term]

    def _state_gap(self, whole: Poly) -> None:
        """What is left of being an integer when the problem is relaxed to the reals."""
        text = self.poly(whole)
        self.assertions.append(f"(or (<= {text} (- 1.0)) (= {text} 0.0) (>= {text} 1.0))")

    def _test_integer(self, name: str, term: Term) -> None:
        if (ratio := self.simplifier.ratio(term)).bottom == UNIT:
            self.tests.append((name, self.poly(ratio.top)))

    def _are_real(self, *terms: Term) -> bool:
        polys = [poly for term in terms for poly in self.simplifier.ratio(term).cleared()]
        is_finite = all(atom.term != INFINITY for poly in polys for atom in poly.atoms)
        return is_finite and all(map(self.simplifier.signer.is_real, polys))

    def poly(self, poly: Poly) -> str:
        self._terms += len(poly)
        if self._terms > MAX_TERMS:
            raise Exhausted
        parts = []
        for monomial, value in poly.terms.items():
            factors = [name for atom, power in monomial for name in self._power(atom, power)]
            self.degree = max(self.degree, len(factors))
            parts.append(_joined("*", [_number(value), *factors], ""))
        return _joined("+", parts, "0.0")

    def _power(self, atom: Atom, power: Exponent) -> list[str]:
        if abs(power.numerator) > MAX_DEGREE or power.denominator > MAX_DEGREE:
            raise Exhausted
        return [self._variable(atom, Fraction(1 if power > 0 else -1, power.denominator))] * abs(power.numerator)

    def _variable(self, atom: Atom, power: Fraction) -> str:
        """The name of an atom, of a root of it, or of the reciprocal of either."""
        if (atom, power) in self._variables:
            return self._variables[atom, power]
        if len(self._variables) > MAX_ATOMS:
            raise Exhausted
        name = self._variables[atom, power] = f"v{len(self._variables)}"
        if power == 1:
            self._unstated.append(atom)
            return name
        self.degree = max(self.degree, 2, power.denominator)
        if power < 0:
            self.assertions.append(f"(= (* {name} {self._variable(atom, -power)}) 1.0)")
        else:
            raised = _joined("*", [name] * power.denominator, "")
            self.assertions += [f"(>= {name} 0.0)", f"(= {raised} {self._variable(atom, Fraction(1))})"]
        return name

    def add_facts(self, everything: bool) -> None:
        """State the axioms of the atoms met, and the facts that share a symbol with them, until nothing is new."""
        unused = list(self._facts())
        while True:
            while self._unstated:
                self._state(self._unstated.pop())
            symbols = frozenset().union(*(term.free for term in (*self._truths, *self._atoms())))
            if not (linked := [fact for fact in unused if everything or not symbols.isdisjoint(fact[0].free)]):
                break
            unused = [fact for fact in unused if fact not in linked]
            for subject, poly, test in linked:
                with suppress(Exhausted):  # a fact too large to state is only a fact less
                    self.assertions.append(self.formula(subject) if poly is None else test.format(self.poly(poly)))
        pairs = [pair for pair in combinations(self._atoms(), 2) if op_of(pair[0]) and op_of(pair[1])]
        self._assume(list(islice((fact for pair in pairs for fact in pair_axioms(*pair)), MAX_PAIRS)))
        while self._unstated:
            self._state(self._unstated.pop())

    def _atoms(self) -> list[Term]:
        return [atom.term for atom, power in self._variables if power == 1]

    def _facts(self) -> Iterator[tuple[Term, Poly | None, str]]:
        """Each formula, and each polynomial with a template of what it meets. Simplifying these would erase them."""
        knowledge = self.simplifier.knowledge
        stated = [
            *((poly, _within(values)) for poly, values in knowledge.ranges.items()),
            *((poly, "(distinct {0} 0.0)") for poly in knowledge.nonzero),
            *((poly, "(= {0} 0.0)") for poly in knowledge.equations.values()),
        ]
        yield from ((poly_term(poly), poly, test) for poly, test in stated if self.simplifier.signer.is_real(poly))
        yield from ((formula, None, "") for formula in knowledge.formulas)

    def _state(self, atom: Atom) -> None:
        name, simplifier = self._variables[atom, 1], self.simplifier
        self.assertions.append(_within(simplifier.signer.atom_range(atom).shortened()).format(name))
        if not atom.divisible and simplifier.is_integer(atom.term):
            self.integers.append(name)
            self._state_gap(Poly.of(atom))
        if atom.period and all(map(simplifier.signer.is_real, (atom.wrapped.top, atom.wrapped.bottom))):
            with suppress(Exhausted):
                self._state_period(atom)
        self._assume([*simplifier.signer.bounds(atom), *axioms(atom.term, simplifier)])

    def _state_period(self, atom: Atom) -> None:
        if op_of(atom.term) in ("abs", "sign") or kind_of(atom.term) is Kind.BOOLEAN:
            return  # their axioms say it without a product
        top, bottom = atom.wrapped.cleared()
        self.assertions.append(f"(= {self.poly(Poly.of(atom, atom.period) * bottom - top)} 0.0)")
        self.assertions.append(f"(distinct {self.poly(bottom)} 0.0)")

    def _assume(self, facts: Iterable[Term]) -> None:
        for fact in facts:
            with suppress(Exhausted):
                self.assertions.append(self.formula(fact))


def _within(values: Interval) -> str:
    ends = ((">", values.low, values.low_open), ("<", values.high, values.high_open))
    tests = (
        f"({sign}{'' if is_open else '='} {{0}} {_number(end)})"
        for sign, end, is_open in ends
        if isinstance(end, Fraction)
    )
    return _joined("and", tests, "true")
