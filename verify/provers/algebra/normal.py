"""The walk that brings a term to its normal form: children first, then the rules of each theory."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import mul

from quicktions import Fraction

from verify.operators import LOEWNER_ORDERS, RELATIONS, conditions, is_complex, is_scalar, kind_of
from verify.provers.algebra.polynomials import UNIT, Atom, Poly
from verify.provers.algebra.ratios import MINUS_ONE, Ratio, quotient
from verify.provers.algebra.scopes import canonically_named, is_over_outcomes, within
from verify.provers.simplifier import Rule, Simplifier
from verify.terms import (
    FALSE,
    IMAGINARY,
    INFINITY,
    PI,
    TRUE,
    ZERO,
    Apply,
    Bind,
    Kind,
    Number,
    Term,
    apply,
    children,
    op_of,
    subterms,
)

CONNECTIVES = frozenset({"not", "and", "or", "xor", "implies", "iff"})
FORMULAS = frozenset(
    {*CONNECTIVES, *RELATIONS, *LOEWNER_ORDERS, "integer", "forall", "distributed", "iid", "independent", "mutual"}
)
_SIZED = ("identity", "zeros", "ones", "tabulate")  # their arguments are shapes, which must stay as written
_BRANCHED = ("pow", "log", "arcsin", "arccos", "arcosh", "artanh")  # their domains grow for complex arguments
_RANGING = ("sum", "product", "integral")
_EVALUATED_THROUGHOUT = ("sum", "product", "maximum", "minimum", "tabulate", "integral", "limit")

Form = Ratio | Term  # a scalar is a ratio, unless it is a formula


def term_of(form: Form) -> Term:
    if not isinstance(form, Ratio):
        return form
    return -INFINITY if form.atoms and form.atoms[0].term == INFINITY and form.term == -1 * INFINITY else form.term


class Normaliser:
    def __init__(self, simplifier: Simplifier) -> None:
        self.simplifier = simplifier
        self.done: dict[Term, Form] = {}
        self._open: set[Term] = set()
        self._open_early: set[Term] = set()

    def ratio(self, term: Term) -> Ratio:
        form = self.form(term)
        if isinstance(form, Ratio):
            return form
        if form in (TRUE, FALSE):
            return Ratio.constant(int(form == TRUE))
        return self.ratio(apply("indicator", form)) if op_of(form) in FORMULAS else Ratio(Poly.of(Atom(form)))

    def form(self, term: Term) -> Form:
        if (form := self.done.get(term)) is None:
            if isinstance(term, Number):
                return Ratio.constant(term.value)
            if (owner := self.simplifier.outermost(term)) is not self.simplifier:
                return owner.form(term)
            _ = self.simplifier.knowledge  # the facts are digested before anything is cached
            self.simplifier.spend()
            form = self._arithmetic(term) or self._rewritten(term)
            self.done[term] = form
        return form

    def _arithmetic(self, term: Term) -> Ratio | None:
        if not isinstance(term, Apply) or term.op not in ("add", "neg", "mul", "div", "pow"):
            return None
        if not all(map(is_scalar, term.args)):
            return None
        try:
            if term.op == "pow":
                power = self.ratio(term.args[1]).number
                if power is None or power.denominator > 1:
                    return None
                result = self.ratio(term.args[0]) ** int(power)
            else:
                result = _combined(term.op, [self.ratio(arg) for arg in term.args])
        except ZeroDivisionError:
            return Ratio(Poly.of(Atom(term)))  # defined nowhere, so it stands for nothing in particular
        self.simplifier.spend((len(result.top) + len(result.bottom)) // 4)
        return result

    def _rewritten(self, term: Term) -> Form:
        simplifier = self.simplifier.surely() if is_over_outcomes(term) else self.simplifier
        if term not in self._open_early and term not in self._open:
            self._open_early.add(term)
            try:
                for rule in self._rules(term, early=True):
                    if (result := rule(term, simplifier)) is not None:
                        return self._settled(term) if result == term else self.form(result)
            finally:
                self._open_early.discard(term)
        if (node := _with_simple_parts(term, simplifier)) in self._open:
            return self._settled(node)  # the rules have led back to it, so it stays
        if node != term and (form := self.done.get(node) or self._arithmetic(node)):
            return form
        self._open.add(node)
        try:
            form = self.done[node] = self._by_rules(node, simplifier)
        finally:
            self._open.discard(node)
        return form

    def _by_rules(self, node: Term, simplifier: Simplifier) -> Form:
        knowledge = self.simplifier.knowledge
        knowledge.meet(node)
        for rule in self._rules(node, early=False):
            if node in knowledge.values:
                break
            if (result := rule(node, simplifier)) is not None and term_of(form := self.form(result)) != node:
                return form
        return self.form(knowledge.values[node]) if node in knowledge.values else self._settled(node)

    def _rules(self, node: Term, early: bool) -> Iterator[Rule]:
        own = self.simplifier.own_theories if early or all(map(is_scalar, children(node))) else ()
        for theory in (*own, *self.simplifier.theories(node).values()):
            if rule := (theory.early if early else theory.rules).get(op_of(node)):
                yield rule

    def _settled(self, node: Term) -> Form:
        if op_of(node) in FORMULAS or not is_scalar(node):
            return node
        if op_of(node) in ("exp", "pow") and (power := self._power(node)):
            return power
        atom = Atom(node)
        if relation := self._relation(node):
            atom.period, atom.wrapped = relation[0], relation[1] or Ratio(Poly.of(atom))
            atom.cyclic = node == IMAGINARY or op_of(node) in ("abs", "pow")
        return Ratio(Poly.of(atom))

    def _relation(self, node: Term) -> tuple[int, Ratio | None] | None:
        """A power of an atom, and what it equals. None for a value stands for the atom itself."""
        if known := self.simplifier.knowledge.powers.get(node):
            degree, lower = known
            atom = Atom(node)
            return degree, Ratio(Poly.total((Poly.of(atom, k) if k else UNIT).scaled(c) for k, c in lower.items()))
        match node:
            case Apply("imaginary"):
                return 2, Ratio.constant(-1)
            case Apply("pow", (base, _)) if base == MINUS_ONE and not is_complex(node):
                return 2, Ratio.constant(1)
            case Apply("abs", (x,)) if is_scalar(x) and not is_complex(x):
                return 2, self.ratio(x**2)
            case Apply("cos", (x,)) if is_scalar(x):
                return 2, self.ratio(1 - apply("sin", x) ** 2)
            case Apply("sign"):
                return 3, None
        return (2, None) if kind_of(node) is Kind.BOOLEAN else None

    def _power(self, node: Term) -> Ratio | None:
        """An exponential or a power as a rational power of a divisible atom, where that is sound."""
        *base, written = children(node)
        if not all(map(is_scalar, children(node))) or len((exponent := self.ratio(written)).top) != 1:
            return None
        multiple = exponent.top.leading
        unit = exponent.scaled(1 / multiple)
        atom = Atom(Apply(op_of(node), (*base, unit.term)))
        atom.divisible = True
        if base == [MINUS_ONE] and not is_complex(node) and multiple.denominator == 1:
            return self._sign_power(unit, multiple) if self.simplifier.is_integer(unit.term) else None
        if base and is_complex(node):
            return None
        if base and unit.number:
            atom.period, atom.wrapped, atom.cyclic = 1, self.ratio(base[0]), True
        elif base and self.simplifier.signs(base[0]) != {1}:
            return None
        elif not base and is_complex(node):
            turns = self.ratio(unit.term / (IMAGINARY * PI))
            if turns.number == 1:
                atom.period, atom.wrapped, atom.cyclic = 1, Ratio.constant(-1), True
            elif turns.number is None and self.simplifier.is_integer(turns.term):
                return self._sign_power(turns, multiple)
        return quotient(Poly.of(atom, multiple))

    def _sign_power(self, whole: Ratio, multiple: Fraction) -> Ratio:
        """exp(iπ·multiple·whole), as a power of the atom (-1)^whole."""
        atom = Atom(MINUS_ONE**whole.term)
        atom.divisible = atom.cyclic = True
        atom.period, atom.wrapped = 2, Ratio.constant(1)
        return quotient(Poly.of(atom, multiple))


def _combined(op: str, parts: list[Ratio]) -> Ratio:
    if op == "add":
        return Ratio.total(parts)
    if op == "neg":
        return -parts[0]
    return parts[0] / parts[1] if op == "div" else reduce(mul, parts) if parts else Ratio(UNIT)


def _with_simple_parts(term: Term, simplifier: Simplifier) -> Term:
    if not isinstance(term, Apply | Bind):
        return term
    args = term.args if term.op in _SIZED else tuple(_argument(term.op, arg, simplifier) for arg in term.args)
    if isinstance(term, Apply):
        return Apply(term.op, args)
    binder = canonically_named(Bind(term.op, term.variable, term.body, args))
    while True:
        simple = Bind(term.op, binder.variable, _simple_body(binder, simplifier), args)
        if (binder := canonically_named(simple)) == simple:
            return simple


def _argument(op: str, arg: Term, simplifier: Simplifier) -> Term:
    simple = simplifier.simplify(arg)
    if op in _RANGING and INFINITY in subterms(simple):
        return _infinite_limit(simple, simplifier) or simple
    if op in _BRANCHED and is_complex(arg) and not is_complex(simple):
        return simple + ZERO * IMAGINARY  # the value is real, but the operator is still the complex one
    return simple


def _infinite_limit(limit: Term, simplifier: Simplifier) -> Term | None:
    """A limit such as (∞ - μ)/σ, as people write it after a substitution."""
    parts = simplifier.coefficients(limit, INFINITY) or []
    signs = simplifier.signs(parts[1]) - {0} if len(parts) == 2 else frozenset()
    return INFINITY if signs == {1} else -INFINITY if signs == {-1} else None


def _simple_body(binder: Bind, simplifier: Simplifier) -> Term:
    """Simplify with what the body needs to be defined, then without: the form must not depend on how it was written."""
    inner, body = simplifier.inside(binder), binder.body
    if binder.op == "integral" and (ends := simplifier.in_order(*binder.args)):
        inner = inner.in_case(*within(binder.variable, *ends, "lt"))
    if binder.op in _EVALUATED_THROUGHOUT and (needed := [fact for fact in conditions(body) if op_of(fact) != "or"]):
        body = inner.in_case(*needed).simplify(body)
    return inner.simplify(body)
