"""A finite joint distribution, which grows by one variable at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from flint import fmpq

from verify.evaluate import literal
from verify.numbers import Unknown, Value
from verify.terms import Symbol, Term, apply

MAX_ROWS = 64

Marginal = Sequence[tuple[fmpq, Value]]  # the chance of each value


@dataclass(frozen=True)
class Table:
    key: int
    chances: Sequence[fmpq]
    columns: Mapping[Symbol, Sequence[Value]] = field(default_factory=dict)

    @property
    def die(self) -> Term:
        return apply("draw", apply("table_law", *map(literal, self.chances)), self.key)

    def terms(self, die: Term | None = None) -> dict[Symbol, Term]:
        die = die or self.die
        return {slot: apply("pick", die, *map(literal, values)) for slot, values in self.columns.items()}

    def with_column(self, slot: Symbol, values: Sequence[Value]) -> Table:
        return Table(self.key, self.chances, {**self.columns, slot: values})

    def refined(self, slot: Symbol, rows: Sequence[tuple[int, fmpq, Value]]) -> Table:
        """Each new row has the old row that it is part of, its chance, and the slot's value. Like rows are joined."""
        joined: dict[tuple[Term, ...], tuple[int, fmpq, Value]] = {}
        others = {other: values for other, values in self.columns.items() if other != slot}
        for old, chance, value in rows:
            if chance > 0:
                name = (literal(value), *(literal(values[old]) for values in others.values()))
                joined[name] = old, chance + joined.get(name, (old, 0))[1], value
        if len(joined) > MAX_ROWS:
            raise Unknown("a table has too many rows")
        olds, chances, new = zip(*joined.values(), strict=True)
        return Table(
            self.key, chances, {s: [values[old] for old in olds] for s, values in others.items()} | {slot: new}
        )

    def times(self, other: Table) -> Table:
        """The two as independent parts of one table."""
        rows = list(product(range(len(self.chances)), range(len(other.chances))))
        if len(rows) > MAX_ROWS:
            raise Unknown("a table has too many rows")
        columns = {slot: [values[j] for j, _ in rows] for slot, values in self.columns.items()}
        columns |= {slot: [values[k] for _, k in rows] for slot, values in other.columns.items()}
        return Table(self.key, [self.chances[j] * other.chances[k] for j, k in rows], columns)

    def beside(self, slot: Symbol, marginal: Marginal) -> Table:
        """With a slot that is independent of the others."""
        return self.refined(slot, [(k, p * q, value) for k, p in enumerate(self.chances) for q, value in marginal])

    def along(self, slot: Symbol, marginal: Marginal) -> Table:
        """With a slot that runs through its values as the rows go by, which ties it to them as closely as can be."""
        rows, top = [], fmpq(0)
        for k, p in enumerate(self.chances):
            start = fmpq(0)
            for q, value in marginal:
                rows.append((k, min(top + p, start + q) - max(top, start), value))
                start += q
            top += p
        return self.refined(slot, rows)
