"""The random symbols and their facts, restated in plain variables of known size, which are called slots.

A family has a slot for each of its first few members, and repeats them. Independent copies share one slot, their model.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations

from verify.evaluate import Point
from verify.numbers import Unknown
from verify.operators import beta_reduce, is_infinite, is_random, is_scalar
from verify.search.choices import Choices
from verify.search.ranges import approximately, rough_value
from verify.terms import (
    Apply,
    Bind,
    Kind,
    Number,
    Role,
    Symbol,
    Term,
    apply,
    as_term,
    bind,
    children,
    op_of,
    rewrite,
    substitute,
    subterms,
)

MAX_MEMBERS = 7
MAX_ENTRIES = 16
_KEYS_OF_A_COPY = 1000


def whole(term: Term) -> int:
    if (found := approximately(rough_value(term, {}))) is None or found.denominator != 1:
        raise Unknown("a count is not an integer")
    return int(found)


class Slots:
    def __init__(
        self, symbols: Sequence[Symbol], facts: Sequence[Term], point: Point, arguments: Mapping[Symbol, Sequence[Term]]
    ) -> None:
        self._point = point
        self._indices = {s: _indices(len(arguments.get(s, "i"))) for s in symbols if s.role is Role.FAMILY}
        self._length = _length(facts, point)
        self._written: dict[Symbol, Term] = {}
        parts = [part for fact in facts for part in _conjuncts(fact)]
        if any(_is_degenerate(part, point) for fact in parts for part in subterms(fact)):
            raise Unknown("a law is degenerate")
        self._samples = [children(fact) for fact in parts if op_of(fact) == "iid"]
        # Repeated members could not meet a fact about every pair of them, but independent copies may.
        paired = [fact for fact in parts if _is_endless(fact) and _is_endless(children(fact)[0])]
        alike = [s for s in self._indices if any(s in fact.free for fact in paired)]
        self._samples += [(apply("law_of", s), s) for s in alike if not any(s in sample for sample in self._samples)]
        parts = [fact for fact in parts if fact not in paired]
        models = [self._model(law, variables) for law, *variables in self._samples]
        for symbol in symbols:
            if symbol not in self._written:
                self._written[symbol] = self._members(symbol, ()) if symbol.role else self._slot(symbol, symbol.name)
        laws = [
            apply("distributed", model, law)
            for model, (law, *_) in zip(models, self._samples, strict=True)
            if op_of(law) != "law_of"
        ]
        restated = (self._restated(fact) for fact in (*parts, *laws) if op_of(fact) != "iid")
        found = dict.fromkeys(part for fact in restated for part in self._instances(fact))
        self.facts = [fact for fact in found if op_of(fact) != "independent" or len(set(children(fact))) > 1]
        self.slots = [*dict.fromkeys(s for term in self._written.values() for s in subterms(term) if _is_slot(s))]

    def _slot(self, like: Symbol, name: str) -> Symbol:
        rows, columns = (whole(substitute(length, self._point)) for length in like.shape)
        if like.role is Role.FUNCTION or not 0 < rows * columns <= MAX_ENTRIES:
            raise Unknown("a random variable is too large to draw")
        return replace(
            like, name=name + "'" * like.serial + " slot", shape=(as_term(rows), as_term(columns)), role=Role.VARIABLE
        )

    def _members(self, family: Symbol, known: tuple[int, ...]) -> Term:
        if family.role is not Role.FAMILY or len(known) == len(indices := self._indices[family]):
            return self._slot(family, f"{family.name}{known}")
        length = self._length if len(indices) == 1 else 2
        table = apply("pick", indices[len(known)], *(self._members(family, (*known, k)) for k in range(length)))
        return table if known else _function(indices, table)

    def _model(self, law: Term, variables: Sequence[Term]) -> Term:
        symbols = [variable for variable in variables if isinstance(variable, Symbol)]
        if len(symbols) < len(variables):
            raise Unknown("only variables and families are drawn as independent copies")
        original = children(law)[0] if op_of(law) == "law_of" else None
        if isinstance(original, Symbol) and not original.role:
            model = self._written.setdefault(original, self._slot(original, original.name))
        else:
            model = self._slot(symbols[0], symbols[0].name)
        self._written |= {symbol: _function(self._indices.get(symbol, ()), model) for symbol in symbols}
        return model

    def _restated(self, fact: Term) -> Term:
        if op_of(fact) == "independent":
            # A whole family is independent of something if all its slots are.
            sides = (
                self._written[x] if isinstance(x, Symbol) and x.role else self._restated(x) for x in children(fact)
            )
            return apply("independent", *sides)
        return beta_reduce(substitute(fact, {**self._point, **self._written}))

    def _instances(self, fact: Term) -> Iterator[Term]:
        match fact:
            case Apply("and", parts):
                for part in parts:
                    yield from self._instances(part)
            case Bind("forall", index, body, limits):
                low, high = (1, self._length) if _is_endless(fact) else map(whole, limits)
                for k in range(low, min(high, low + MAX_MEMBERS - 1) + 1):
                    yield from self._instances(substitute(body, {index: as_term(k)}))
            case Apply("mutual", (family, low, high)):
                members = [
                    rewrite(beta_reduce(apply("member", family, k)), _picked)
                    for k in range(whole(low), min(whole(high), MAX_MEMBERS) + 1)
                ]
                yield from (apply("independent", *pair) for pair in combinations(members, 2))
            case Apply("implies", (condition, consequence)) if not condition.free:
                yield from self._instances(consequence) if whole(condition) else ()
            case _:
                yield rewrite(fact, _picked)

    def assembled(self, terms: Mapping[Symbol, Term], choices: Choices) -> dict[Symbol, Term]:
        found = {symbol: substitute(term, terms) for symbol, term in self._written.items()}
        serial = 0
        for number, (_, *variables) in enumerate(self._samples):
            # Two samples that nothing calls independent may be as closely tied as their models are.
            serial = 0 if number and choices.pick(("paired", number), 2) else serial
            for variable in variables:
                assert isinstance(variable, Symbol)
                serial += 1
                found[variable] = _rekeyed(found[variable], serial, self._indices.get(variable, ()))
        return found


def _is_degenerate(law: Term, point: Point) -> bool:
    """Few who write N(μ, σ²) or Poisson(λ) mean a constant, so one makes a poor counterexample."""
    is_scalar_law = op_of(law) in ("normal_law", "poisson_law") and is_scalar(law)
    return is_scalar_law and law.free <= point.keys() and rough_value(children(law)[-1], point) == 0


def _is_endless(fact: Term) -> bool:
    return isinstance(fact, Bind) and fact.op == "forall" and (not fact.args or any(map(is_infinite, fact.args)))


def _is_slot(term: Term) -> bool:
    return isinstance(term, Symbol) and is_random(term)


def _conjuncts(fact: Term) -> list[Term]:
    return [part for arg in children(fact) for part in _conjuncts(arg)] if op_of(fact) == "and" else [fact]


def _indices(count: int) -> tuple[Symbol, ...]:
    return tuple(Symbol("ijklmn"[k], kind=Kind.INTEGER) for k in range(count))


def _function(indices: Sequence[Symbol], body: Term) -> Term:
    for index in reversed(indices):
        body = bind("lambda", index, body)
    return body


def _length(facts: Sequence[Term], point: Point) -> int:
    """How many members of a family differ: as many as the facts range over, or as the point's counts suggest."""
    counts = [int(x.value) for s, x in point.items() if s.kind <= Kind.INTEGER and isinstance(x, Number)]
    ranges: Iterable[tuple[Term, ...]] = (
        part.args for fact in facts for part in subterms(fact) if isinstance(part, Bind) and part.op == "forall"
    )
    ranges = chain(ranges, (fact.children[1:] for fact in facts if fact.op == "mutual"))
    ends = [
        whole(substitute(limits[1], point))
        for limits in ranges
        if limits and limits[1].free <= point.keys() and not is_infinite(limits[1])
    ]
    return min(MAX_MEMBERS, max(2, min(4, max(counts, default=3)), *ends))


def _picked(term: Term) -> Term:
    if isinstance(term, Apply) and term.op == "pick" and not term.args[0].free:
        return term.args[1 + (whole(term.args[0]) - 1) % (len(term.args) - 1)]
    return term


def _rekeyed(term: Term, serial: int, indices: Sequence[Symbol]) -> Term:
    def rule(part: Term) -> Term:
        if op_of(part) != "draw":
            return part
        law, key = children(part)
        return apply("draw", law, whole(key) + _KEYS_OF_A_COPY * serial, *indices)

    return rewrite(term, rule)
