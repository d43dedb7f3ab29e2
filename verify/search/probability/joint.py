"""One joint distribution of all the slots. They fall into independent clusters, each with a table of its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import TypeVar

from flint import fmpq
from quicktions import Fraction

from verify.evaluate import Env, Run, is_true, literal, settled, value
from verify.evaluate.probability import Expansion
from verify.evaluate.probability.laws import Binomial, named_law, on_terms
from verify.numbers import NO_VALUE, TooClose, Unknown, Value, matrices
from verify.numbers.matrices import scalar
from verify.numbers.scalars import rational
from verify.operators import AVERAGES, RELATIONS, is_random, is_scalar
from verify.search.choices import Choices, Interval, Mood
from verify.search.free import drawn_freely
from verify.search.probability import couplings, moments
from verify.search.probability.slots import Slots, whole
from verify.search.probability.table import Table
from verify.search.ranges import rough_value
from verify.search.sampler import Sampler
from verify.terms import (
    Apply,
    Given,
    Kind,
    Problem,
    Symbol,
    Term,
    apply,
    children,
    op_of,
    rewrite,
    size_of,
    substitute,
    subterms,
)

Answer = TypeVar("Answer")

_MAX_TRIALS = 5  # of a binomial law that is written out in a table
_POSITIVE = Interval(Fraction(0), is_low_open=True)
_FAIR = [fmpq(1, 2), fmpq(1, 2)]
_TOGETHER, _APART, _PAIRWISE, _MIXED, _ABOVE = range(5)
_WORK_OF_A_VALUE = 50


class Joint:
    def __init__(self, slots: Slots, choices: Choices, run: Run) -> None:
        self._choices, self._run = choices, run
        self._facts = [fact for fact in slots.facts if op_of(fact) not in ("independent", "distributed")]
        self._apart = [children(fact) for fact in slots.facts if op_of(fact) == "independent"]
        laws = [children(fact) for fact in slots.facts if op_of(fact) == "distributed"]
        self._laws = {pair[0]: pair[1] for pair in laws}
        named = frozenset().union(*(x.free for x, law in laws if op_of(law) != "law_of"))
        copies = frozenset().union(*(x.free for x, law in laws if op_of(law) == "law_of"))
        means = [part for fact in self._facts for part in subterms(fact) if part.op == "conditional"]
        self._depths = {s: len(mean.children) for mean in sorted(means, key=size_of) for s in mean.children[0].free}
        self._slots = sorted(
            (s for s in slots.slots if isinstance(s, Symbol)),
            key=lambda s: (s in copies, s not in named, self._depths.get(s, 0)),
        )
        self._terms: dict[Symbol, Term] = {}
        self._keys = iter(range(1, 1000))
        weights = (
            5,
            2,
            3 if len(self._apart) > 1 else 2 * (len(self._slots) > 2 and not self._facts),
            1,
            3 if self._apart else 0,
        )
        self._mode = choices.pick("clusters", 5, weights) if len(self._slots) > 1 else _TOGETHER

    def terms(self) -> dict[Symbol, Term]:
        tied = frozenset().union(*(x.free for sides in (*self._apart, self._laws) for x in sides))
        late = [slot for slot in self._slots if self._mode == _ABOVE and slot not in tied]
        clusters = self._clusters([slot for slot in self._slots if slot not in late])
        tables = [self._built(number, cluster) for number, cluster in enumerate(clusters)]
        if late:
            # Variables that need not be independent of anything may depend on all the clusters at once.
            table = reduce(Table.times, tables, Table(next(self._keys), [fmpq(1)]))
            self._terms |= table.terms()
            for slot in late:
                table = self._tabled(slot, table)
                self._terms |= table.terms()
        fair = [table for table in tables if table.columns and list(table.chances) == _FAIR]
        if self._mode == _PAIRWISE and len(fair) > 2:
            # Of two fair coins and their parity, any two are independent, and the three are not.
            self._terms |= fair[2].terms(fair[0].die + fair[1].die)
        return self._terms

    def _clusters(self, slots: list[Symbol]) -> list[list[Symbol]]:
        clusters: list[list[Symbol]] = []
        for slot in slots:
            rivals = {s for sides in self._apart for x, y in (sides, sides[::-1]) if slot in x.free for s in y.free}
            fitting = [cluster for cluster in clusters if rivals.isdisjoint(cluster)]
            place = {_TOGETHER: 0, _ABOVE: 0, _MIXED: -1}.get(self._mode, len(fitting))
            place = self._choices.pick((slot.name, "cluster"), len(fitting) + 1) if place < 0 else place
            if place < len(fitting):
                fitting[place].append(slot)
            else:
                clusters.append([slot])
        return clusters

    def _built(self, number: int, cluster: list[Symbol]) -> Table:
        table = Table(next(self._keys), [fmpq(1)])
        for k, slot in enumerate(cluster):
            law = self._laws.get(slot)
            if slot in self._terms or self._drew_whole_vector(slot):
                continue
            if law and (marginal := self._marginal(law)) and (len(cluster) > 1 or self._mode == _PAIRWISE):
                way = self._choices.pick((slot.name, "coupling"), 3)
                table = table.along(slot, marginal[:: 3 - 2 * way]) if way else table.beside(slot, marginal)
            elif law:
                self._terms[slot] = self._named(slot, law, cluster[:k])
            else:
                table = self._tabled(slot, table if len(table.chances) > 1 else self._first_rows(table, number))
            self._terms |= table.terms()
        for slot in table.columns:
            self._lean(slot, [other for other in cluster if other not in table.columns])
        return table

    def _drew_whole_vector(self, slot: Symbol) -> bool:
        """Variables that are given one law together, as the components of a vector."""
        for stack, law in self._laws.items():
            if op_of(stack) == "vstack" and slot in children(stack) and all(map(is_scalar, children(stack))):
                vector = apply("draw", law, next(self._keys))
                parts = enumerate(children(stack), 1)
                self._terms |= {x: apply("entry", vector, k, 1) for k, x in parts if isinstance(x, Symbol)}
                return True
        return False

    def _marginal(self, law: Term) -> list[tuple[fmpq, Value]]:
        found = named_law(op_of(law), [*children(law)], on_terms)
        if not isinstance(found, Binomial) or whole(found.n) > _MAX_TRIALS:
            return []
        rows = [(rough_value(found.density(literal(fmpq(k))), {}), fmpq(k)) for k in range(whole(found.n) + 1)]
        return rows if all(isinstance(chance, fmpq) and chance >= 0 for chance, _ in rows) else []

    def _named(self, slot: Symbol, law: Term, earlier: list[Symbol]) -> Term:
        """Independent of the earlier slots; or a function of one, its mirror image, or either at the toss of a coin."""
        if op_of(law) == "law_of":
            model = substitute(children(law)[0], self._terms)
            fresh = {
                draw: apply("draw", children(draw)[0], next(self._keys))
                for draw in subterms(model)
                if op_of(draw) == "draw"
            }
            return _replaced(model, fresh) if not earlier or self._choices.pick((slot.name, "coupling"), 2) else model
        own = apply("draw", law, next(self._keys))
        partners = (other for other in reversed(earlier) if other in self._laws)
        tied = next(
            (found for other in partners if (found := couplings.image(self._terms[other], self._laws[other], law))),
            None,
        )
        if tied is None:
            return own
        against = couplings.mirrored(tied, law) or own
        chance = fmpq(1, 2)
        if equations := [fact for fact in self._own_facts(slot) if op_of(fact) == "eq"]:
            with_it, without = (self._gaps(equations, {slot: x}) for x in (tied, against))
            chance = next((b / (b - a) for a, b in zip(with_it, without, strict=False) if a != b), chance)
        mixture = apply("pick", Table(next(self._keys), [chance, 1 - chance]).die, tied, against)
        return (own, tied, against, mixture)[
            self._choices.pick((slot.name, "coupling"), 4, (1, 0, 0, 3) if equations else None)
        ]

    def _lean(self, slot: Symbol, named: list[Symbol]) -> None:
        """An arbitrary variable may depend on one with a named law."""
        is_free = (
            slot not in self._laws and slot.kind >= Kind.REAL and not any(slot in fact.free for fact in self._facts)
        )
        alike = [other for other in named if other.shape == slot.shape]
        if is_free and alike and (way := self._choices.pick((slot.name, "lean"), 4)):
            x = self._terms[alike[0]]
            self._terms[slot] = (x, x * x if is_scalar(x) else -x, self._terms[slot] + x)[way - 1]

    def _first_rows(self, table: Table, number: int) -> Table:
        choices = self._choices
        count = 2 if self._mode == _PAIRWISE else 2 + choices.pick((number, "rows"), 4, (3, 3, 2, 1))
        weights = [fmpq(1)] * count
        if self._mode != _PAIRWISE and choices.pick((number, "is uneven"), 2, (1, 2)):
            weights = [abs(rational(choices.number((number, "chance", k), _POSITIVE))) or fmpq(1) for k in range(count)]
        columns = {slot: [values[0]] * count for slot, values in table.columns.items()}
        return Table(table.key, [weight / sum(weights) for weight in weights], columns)

    def _own_facts(self, slot: Symbol) -> list[Term]:
        """Those that can be judged once the slot has a value, and no sooner."""
        return [fact for fact in self._facts if slot in fact.free and fact.free <= {slot, *self._terms}]

    def _tabled(self, slot: Symbol, table: Table) -> Table:
        facts = self._own_facts(slot)
        pointwise = [fact for fact in facts if not any(_is_mean(part) for part in subterms(fact))]
        table = table.with_column(slot, [self._value(slot, table, row, pointwise) for row in range(len(table.chances))])
        if len(pointwise) == len(facts):
            return table
        for candidate in self._candidates(
            slot, table, [fact for fact in facts if fact not in pointwise], bool(pointwise)
        ):
            with suppress(*NO_VALUE):
                if self._evaluated(lambda env: all(_may_hold(fact, env) for fact in facts), candidate.terms()):
                    return candidate
        raise Unknown("no table was found that meets the facts")

    def _candidates(self, slot: Symbol, table: Table, facts: list[Term], is_confined: bool) -> Iterator[Table]:
        equations = [fact for fact in facts if op_of(fact) == "eq"]
        is_polynomial = all(moments.degree(fact, slot) <= 2 for fact in equations)
        if slot in self._depths and is_scalar(slot) and self._choices.pick((slot.name, "is split"), 2, (1, 2)):
            # Given the other columns, it then has a spread, which differs from row to row.
            rows = enumerate(zip(table.chances, table.columns[slot], strict=True))
            table = table.refined(slot, [(k, p / 2, way * scalar(x)) for k, (p, x) in rows for way in (1, -1)])
        if is_polynomial and slot.kind >= Kind.REAL:
            skew = (1, 2, 3, 5, -2, -3, -5)[self._choices.pick((slot.name, "skew"), 7, (6, 1, 1, 1, 1, 1, 1))]
            yield from moments.by_values(table, slot, equations, self._gaps, 1 if self._mode == _PAIRWISE else skew)
        yield table
        if equations and (is_confined or not is_polynomial or slot.kind < Kind.REAL):
            marks = (
                x
                for fact in equations
                for part in subterms(fact)
                if op_of(part) in RELATIONS and is_random(part)
                for x in children(part)
            )
            more = [
                found for x in marks if not x.free and is_scalar(slot) and isinstance(found := rough_value(x, {}), fmpq)
            ]
            values = {literal(x): x for x in (*more, *table.columns[slot])}
            yield moments.by_chances(table, slot, [*values.values()], equations, self._gaps)

    def _value(self, slot: Symbol, table: Table, row: int, facts: Sequence[Term]) -> Value:
        """A value that meets the facts beside this row of the table, and beside any values of the other clusters."""
        self._run.work -= _WORK_OF_A_VALUE
        twin = replace(slot, name=f"{slot.name} {row}", random=False, kind=min(slot.kind, Kind.REAL))
        known = {other: literal(values[row]) for other, values in table.columns.items()} | {slot: twin}
        wanted: list[Term] = []
        for fact in facts:
            others = sorted(fact.free - known.keys(), key=self._slots.index)
            ranges = [children(term)[1:] if op_of(term := self._terms[other]) == "pick" else () for other in others]
            wanted += [substitute(fact, known | dict(zip(others, values, strict=True))) for values in product(*ranges)]
        mood = self._choices.mood
        if self._choices.pick((slot.name, "is plain"), 2, (2, 1)):
            # Ties and the ends of a range, whatever the other numbers of the point are like.
            self._choices.mood = Mood.SMALL
        try:
            drawn = self._drawn(twin, wanted)
        finally:
            self._choices.mood = mood
        found = drawn and rough_value(drawn, {})
        if found is None or not matrices.is_exact(found):
            raise Unknown("no value was found that meets the facts")
        return found

    def _drawn(self, symbol: Symbol, facts: Sequence[Term]) -> Term | None:
        if not facts:
            return drawn_freely(symbol, {}, self._choices)
        sampler = Sampler(Problem(apply("and", symbol), (Given("", facts=tuple(facts)),)), self._run, is_guided=False)
        return (sampler.point(self._choices, 6) or {}).get(symbol)

    def _evaluated(self, question: Callable[[Env], Answer], terms: dict[Symbol, Term]) -> Answer:
        run = Run(work=(allowed := 30_000))
        try:
            return settled(question, self._terms | terms, (128,), run)
        finally:
            self._run.work -= allowed - run.work

    def _gaps(self, equations: Sequence[Term], terms: dict[Symbol, Term]) -> list[fmpq]:
        def of(equation: Term, env: Env) -> list[fmpq]:
            gap = children(equation)[0] - children(equation)[1]
            if not is_random(gap):
                return matrices.entries(value(gap, env))
            expansion = Expansion(env)
            space, seen = expansion.space, [x for y in _conditions(gap) for x in matrices.entries(expansion.of(y, env))]
            outcomes = space.outcomes(space.dice(space.roots_of(*seen)))
            return [
                expansion.means.of(space.at(x, outcome))
                for _, outcome in outcomes
                for x in matrices.entries(expansion.of(gap, env))
            ]

        found = self._evaluated(lambda env: [x for equation in equations for x in of(equation, env)], terms)
        if not all(isinstance(x, fmpq) for x in found):
            raise Unknown("an equation between moments is not rational")
        return found


def _is_mean(term: Term) -> bool:
    return isinstance(term, Apply) and (term.op == "conditional" or term.op in AVERAGES)


def _conditions(term: Term) -> list[Term]:
    return [y for part in subterms(term) if op_of(part) == "conditional" for y in children(part)[1:]]


def _may_hold(fact: Term, env: Env) -> bool:
    try:
        return is_true(fact, env)
    except TooClose:
        return True


def _replaced(term: Term, parts: dict[Term, Term]) -> Term:
    return rewrite(term, lambda part: parts.get(part, part))
