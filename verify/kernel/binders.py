"""Normal forms of sums, integrals, limits, expectations and derivatives."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Self

from quicktions import Fraction

from verify.kernel.derivatives import change
from verify.kernel.forms import joined, parts_of
from verify.kernel.logic import within
from verify.kernel.normal import FEW, Operations
from verify.kernel.polynomials import Poly, number, term_of, total, whole
from verify.kernel.sequents import Rejected, require
from verify.kernel.signs import Signs
from verify.kernel.words import LINEAR
from verify.sorts import conditions, is_infinite, is_scalar
from verify.terms import INFINITY, ONE, Bind, Kind, Symbol, Term, apart, apply, rewrite, substitute, with_children

_COUNTING = ("sum", "product", "forall")


class Normaliser(Operations):
    def of_binder(self, term: Term) -> Poly:
        require(term.op != "antiderivative", "an antiderivative has no one value")
        if isinstance(term, Bind) and term.op == "derivative":
            with suppress(Rejected):
                return self._derivative(term)
        if isinstance(term, Bind) and term.op in ("sum", "product") and not any(map(is_infinite, term.args)):
            low, high = term.args
            if (count := whole(self.normal(high - low), -FEW, FEW)) is not None:
                parts = [self.normal(substitute(term.body, {term.variable: low + k})) for k in range(count + 1)]
                return total((part, 1) for part in parts) if term.op == "sum" else self.times(*parts)
        inner, term = self._inside(term)
        if term.op in LINEAR:
            return self._linear(term, inner)
        return self._named(with_children(term, (inner.written(term.children[0]), *term.children[1:])))

    def holds(self, relation: Term) -> bool:
        if relation.op == "forall" and len(relation.children) == 3:
            inner, relation = self._inside(relation)
            return inner.holds(relation.children[0])
        return super().holds(relation)

    def _range(self, base: Term) -> Signs:
        """A sum, an integral or a mean has the sign that all its terms have."""
        found = super()._range(base)
        if base.op in ("sum", "expectation", "conditional") or (base.op == "integral" and self._rises(base)):
            inner, base = self._inside(base)
            if (signs := inner.signs_of(base.children[0])) <= {0, 1} or signs <= {0, -1}:
                found &= signs if base.op == "sum" and self._rises(base) else signs | {0}
        return found

    def _rises(self, term: Term) -> bool:
        low, high = term.children[1:]
        is_unbounded = (low == -INFINITY or high == INFINITY) and low != high
        return is_unbounded or self.holds(apply("le", low, high))

    def _inside(self, term: Term) -> tuple[Self, Term]:
        """The scope that knows the range and what holds at each point of it, and the term with that scope's letter."""
        ends, cls = tuple(map(self.written, term.children[1:])), type(self)
        if not isinstance(term, Bind):
            inner = self._inner.get(None) or self._inner.setdefault(None, cls((), self.lemmas, self))
            return inner, with_children(term, (term.children[0], *ends))
        counts = term.op in _COUNTING and len(ends) == 2 and (term.op != "forall" or term.variable.kind <= Kind.INTEGER)
        op, kind = ("sum", Kind.INTEGER) if counts else (term.op, term.variable.kind)
        variable = replace(term.variable, name=f"#{self.depth}", kind=kind, serial=0)
        if (key := (op, variable, ends)) not in self._inner:
            is_ordered = counts or (op == "integral" and self._rises(term))
            bounds = within(variable, ends, "le" if counts else "lt") if is_ordered else []
            self.spend(len(self.facts) // 4)
            known = () if self._is_bare else self.facts
            general = (fact for fact in known if isinstance(fact, Bind) and self._covers(fact, op, ends))
            facts = [substitute(fact.body, {fact.variable: variable}) for fact in general]
            for some in (bounds, [*bounds, *facts])[: 1 + bool(facts)]:  # a fact may speak of this very range
                self._inner[key] = cls(some, self.lemmas, self, variable)
        return self._inner[key], Bind(term.op, variable, substitute(term.body, {term.variable: variable}), ends)

    def _covers(self, fact: Bind, op: str, ends: tuple[Term, ...]) -> bool:
        if fact.op == "forall":
            pairs = ((fact.args[0], ends[0]), (ends[1], fact.args[1])) if op == "sum" and fact.args else ()
            are_within = (
                low == -INFINITY or high == INFINITY or self.holds(apply("le", low, high)) for low, high in pairs
            )
            return bool(pairs) and all(are_within)
        return fact.op == op and tuple(map(self.written, fact.args)) == ends

    def _linear(self, term: Term, inner: Self) -> Poly:
        """An operator that is linear where it converges extends to one that is linear everywhere."""

        def moves(atom: Term) -> bool:
            return inner.moves(atom) and not _is_known(atom, term)

        found = []
        for (powers, word), value in inner.normal(term.children[0]).items():
            moving = frozenset(pair for pair in powers if moves(pair[0]))
            places = [k for k, letter in enumerate(word) if moves(letter)] or [0, -1]
            first, last, scale = places[0], places[-1] + 1, term_of({(powers - moving, ()): Fraction(1)})
            core = self._of_core(term, term_of({(moving, word[first:last]): Fraction(1)}), inner, scale)
            before, after = map(self.normal, (scale, *word[:first])), map(self.normal, word[last:])
            found.append((self.times(*before, core, *after), value))
        return total(found)

    def _of_core(self, term: Term, core: Term, inner: Self, scale: Term) -> Poly:
        """The operator on one monomial, all of which moves."""
        ends, factors = term.children[1:], parts_of(core, "mul")
        if core == ONE and term.op not in ("sum", "integral"):
            return number(1)
        if core == ONE and not any(map(is_infinite, ends)):
            count = ends[1] - ends[0] + int(term.op == "sum")
            if term.op == "integral" or self.holds(apply("gt" if conditions(scale) else "ge", count, 0)):
                return self.normal(count)
        for place, factor in enumerate(factors):
            for other in self._drawn_out(term, factor, factors[:place], factors[place + 1 :], inner):
                return self.normal(other)
        atom = with_children(term, (core, *ends))
        return self.outer.normal(atom) if self.outer and not self.moves(atom) else self._named(atom)

    def _drawn_out(
        self, term: Term, factor: Term, before: tuple[Term, ...], after: tuple[Term, ...], inner: Self
    ) -> Iterator[Term]:
        """The same term with a finite sum, an independent factor or the fixed letters of a trace taken outside."""

        def over(*parts: Term) -> Term:
            return with_children(term, (joined("mul", (*before, *parts, *after)), *term.children[1:]))

        ends, others = factor.children[1:], before + after
        if isinstance(factor, Bind) and factor.op == "sum" and not any(is_infinite(e) or inner.moves(e) for e in ends):
            is_finite = term.op == "sum" and not any(map(is_infinite, term.children[1:]))
            if not is_finite or hash(ends) < hash(term.children[1:]):
                index = apart(replace(factor.variable, name="#s"), over(factor).free | {*term.free})
                yield Bind("sum", index, over(substitute(factor.body, {factor.variable: index})), ends)
        if term.op == "expectation" and factor.op == "conditional" and all(_is_known(one, factor) for one in others):
            yield over(factor.children[0])
        if term.op == "expectation" and others and is_scalar(factor) and self._are_independent(factor, others):
            yield apply("expectation", factor) * over()
        word = parts_of(factor.children[0], "mul") if factor.op == "trace" and all(map(is_scalar, others)) else ()
        turns = (word[k:] + word[:k] for k in range(len(word)) if not inner.moves(word[k]) and inner.moves(word[k - 1]))
        for turn in turns:
            count = next(k for k, letter in enumerate(turn) if inner.moves(letter))
            yield apply("trace", apply("mul", *turn[:count], over(joined("mul", turn[count:]))))

    def _are_independent(self, factor: Term, others: tuple[Term, ...]) -> bool:
        first, second = ({one for part in side for one in part.free if one.random} for side in ([factor], others))
        groups = (fact.children for fact in self.facts if fact.op == "independent")
        return first.isdisjoint(second) and any((first | second).issubset(group) for group in groups)

    def _derivative(self, term: Bind) -> Poly:
        """A gradient is read off the change along an arbitrary vector or matrix h."""
        x, at, h = term.variable, term.args[0], replace(term.variable, name=f"#h{term.variable.name}")
        is_gradient = is_scalar(term.body) and not is_scalar(x)
        require(x.kind is Kind.REAL and (is_gradient or is_scalar(x)) and h not in term.free, "it is no gradient")
        body = rewrite(term.body, lambda part: self._spelled(part) if x in part.free else part)
        moved = change(body, x, h if is_gradient else ONE, partial(self._by_lemma, use="slope", is_local=True))
        rate = self.normal(substitute(moved, {x: at}))
        return total((self._read_off(powers, h), value) for (powers, _), value in rate.items()) if is_gradient else rate

    def _spelled(self, term: Term) -> Term:
        if isinstance(term, Bind) and term.op == "derivative" and is_scalar(term.variable):
            rate = change(term.body, term.variable, ONE, partial(self._by_lemma, use="slope", is_local=True))
            return substitute(rate, {term.variable: term.args[0]})
        other = self._by_lemma(term, "definition", is_local=True)
        return term if other is None else rewrite(other, self._spelled)

    def _read_off(self, powers: Iterable[tuple[Term, Fraction]], h: Symbol) -> Poly:
        having = [pair for pair in powers if h in pair[0].free]
        require(len(having) == 1 and having[0][1] == 1, "it is not linear in the direction")
        atom, scale = having[0][0], self.monomial(pair for pair in powers if pair not in having)
        if isinstance(atom, Bind) and atom.op == "sum" and not any(map(is_infinite, atom.args)):
            gradient = Bind("derivative", h, atom.body, (apply("zeros", *h.shape),))
            return self.times(scale, self.normal(with_children(atom, (gradient, *atom.args))))
        word = parts_of(atom.children[0], "mul") if atom.op == "trace" else ()
        places = [k for k, letter in enumerate(word) if h in letter.free]
        require(len(places) == 1 and word[places[0]] in (h, apply("transpose", h)), "it is not linear in the direction")
        rest = self.monomial((), word[places[0] + 1 :] + word[: places[0]])
        return self.times(scale, self.transposed(rest) if word[places[0]] == h else rest)


def _is_known(atom: Term, term: Term) -> bool:
    return term.op == "conditional" and all(one in term.children[1:] for one in atom.free if one.random)
