"""The atoms that random scalars are polynomials in: independent sources, and functions of them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod

from flint import fmpq

from verify.evaluate.env import Env
from verify.evaluate.probability.laws import Law
from verify.evaluate.probability.polynomials import (
    Random,
    atoms_of,
    identity,
    of_atoms,
    terms_of,
    total,
    varies,
)
from verify.evaluate.values import value
from verify.numbers import OverBudget, Scalar
from verify.numbers.matrices import scalar
from verify.numbers.scalars import compare, integer, integer_power, tidy, truth
from verify.operators import OPERATORS
from verify.terms import Symbol, Term, apply, op_of

MAX_OUTCOMES = 5000


@dataclass(frozen=True)
class Source:
    """A variable with endlessly many values. Sources and dice are mutually independent."""

    law: Law


@dataclass(frozen=True)
class Die:
    """A choice among finitely many outcomes, each of positive probability. Only its columns have values."""

    chances: Sequence[Scalar]


@dataclass(frozen=True)
class Column:
    die: int
    values: Sequence[Scalar]


@dataclass(frozen=True)
class Step:
    """1 where the sign of the argument is among `signs`, and 0 elsewhere."""

    args: tuple[Random]
    signs: frozenset[int]


@dataclass(frozen=True)
class Function:
    """The value of `template`, with the arguments in its holes."""

    args: tuple[Random, ...]
    template: Term

    @property
    def op(self) -> str:
        """The operator, if the template only applies one to its holes."""
        return _op(self.template, len(self.args))


Atom = Source | Die | Column | Step | Function
Outcome = Mapping[int, int]  # the face of each die
Values = Mapping[int, Random]  # what to put for each atom


@lru_cache(maxsize=1 << 10)
def hole(k: int) -> Symbol:
    return Symbol(rf"\square_{{{k}}}")


@lru_cache(maxsize=1 << 10)
def _plain(op: str, count: int) -> Term:
    return apply(op, *map(hole, range(count)))


def _op(template: Term, count: int) -> str:
    return op_of(template) if template == _plain(op_of(template), count) else ""


class Space:
    """The atoms of one evaluation. A function of a single die is always a column, computed at once."""

    def __init__(self, env: Env) -> None:
        self.env = Env({}, env.run)
        self.atoms: list[Atom] = []
        self.roots: list[frozenset[int]] = []  # the sources and dice that each atom depends on
        self.held: frozenset[int] = frozenset()  # sources that are not to be averaged over, for the time being
        self._numbers: dict[Hashable, int] = {}

    def number(self, atom: Atom, key: Hashable = None) -> int:
        """Atoms with one key are one atom."""
        if key is not None and key in self._numbers:
            return self._numbers[key]
        self.env.spend(3)
        self._numbers[key] = new = len(self.atoms)
        self.atoms.append(atom)
        if isinstance(atom, Step | Function):
            self.roots.append(self.roots_of(*atom.args))
        else:
            self.roots.append(frozenset({atom.die if isinstance(atom, Column) else new}))
        return new

    def roots_of(self, *xs: Random) -> frozenset[int]:
        return frozenset().union(*(self.roots[atom] for x in xs for atom in atoms_of(x)))

    def dice(self, roots: Iterable[int]) -> list[int]:
        return sorted(root for root in roots if isinstance(self.atoms[root], Die))

    def chances(self, die: int) -> Sequence[Scalar]:
        atom = self.atoms[die]
        assert isinstance(atom, Die)
        return atom.chances

    def law(self, number: int) -> Law | None:
        return atom.law if isinstance(atom := self.atoms[number], Source) else None

    def args(self, number: int) -> tuple[Random, ...]:
        return atom.args if isinstance(atom := self.atoms[number], Step | Function) else ()

    def within(self, numbers: Iterable[int]) -> Iterator[int]:
        """These atoms, and all those in their arguments."""
        for number in dict.fromkeys(numbers):
            yield number
            yield from self.within(inner for arg in self.args(number) for inner in atoms_of(arg))

    def source(self, law: Law) -> Random:
        return of_atoms(self.number(Source(law)))

    def column(self, die: int, values: Sequence[Scalar]) -> Random:
        if all(isinstance(x, fmpq) and x == values[0] for x in values):
            return values[0]
        return of_atoms(self.number(Column(die, values), (die, *map(identity, values))))

    def step(self, x: Random, signs: Iterable[int]) -> Random:
        signs = frozenset(signs)
        if not varies(x):
            return truth(compare(x, fmpq(0)) in signs)
        if (die := self.only_die(x)) is not None:
            return self.column(die, [self.step(face, signs) for face in self.faces(x, die)])
        return of_atoms(self.number(Step((x,), signs), (signs, identity(x))))

    def function(self, template: Term, args: Sequence[Random]) -> Random:
        if args and not varies(args[0]) and _op(template, len(args)) == "pick":
            return args[1 + (integer(args[0]) - 1) % (len(args) - 1)]
        if not any(map(varies, args)):
            if (op := _op(template, len(args))) and (rule := OPERATORS[op].value):
                return tidy(rule(*args))
            env = self.env
            for k, arg in enumerate(args):
                env = env.bound(hole(k), arg)
            return scalar(value(template, env))
        if (die := self.only_die(*args)) is not None:
            rows = zip(*(self.faces(arg, die) for arg in args), strict=True)
            return self.column(die, [self.function(template, row) for row in rows])
        return of_atoms(self.number(Function(tuple(args), template), (template, *map(identity, args))))

    def rebuilt(self, number: int, args: Sequence[Random]) -> Random:
        """The same step or function, of other arguments."""
        atom = self.atoms[number]
        assert isinstance(atom, Step | Function)
        return self.step(args[0], atom.signs) if isinstance(atom, Step) else self.function(atom.template, args)

    def do(self, op: str, *args: Random) -> Random:
        """Apply an operator on scalars."""
        args = tuple(fmpq(arg) if isinstance(arg, int) else arg for arg in args)
        return args[0] if op == "number" else self.function(_plain(op, len(args)), args)

    def op(self, number: int) -> str:
        return atom.op if isinstance(atom := self.atoms[number], Function) else ""

    def only_die(self, *xs: Random) -> int | None:
        roots = self.roots_of(*xs)
        return next(iter(self.dice(roots)), None) if len(roots) == 1 else None

    def faces(self, x: Random, die: int) -> list[Scalar]:
        """The values of a polynomial in the columns of one die."""
        found = [fmpq(0)] * len(self.chances(die))
        for monomial, coefficient in terms_of(x).items():
            columns = [atom.values for atom in map(self.atoms.__getitem__, monomial) if isinstance(atom, Column)]
            found = [prod((c[k] for c in columns), start=coefficient) + so_far for k, so_far in enumerate(found)]
        self.env.spend(len(found) * len(terms_of(x)) // 4)
        return found

    def times(self, x: Random, y: Random) -> Random:
        if varies(x) and varies(y):
            x, y = self._shortened(x), self._shortened(y)
            self.env.spend(len(terms_of(x)) * len(terms_of(y)) // 2)
        return x * y

    def power(self, x: Random, k: int) -> Random:
        if not varies(x):
            return integer_power(x, k)
        result = fmpq(1)
        for _ in range(k):
            result = self.times(result, x)
        return result

    def _shortened(self, x: Random) -> Random:
        die = self.only_die(x) if len(x.terms) > 1 else None
        return x if die is None else self.column(die, self.faces(x, die))

    def outcomes(self, dice: Sequence[int]) -> Iterator[tuple[Scalar, Outcome]]:
        tables = [self.chances(die) for die in dice]
        if prod(map(len, tables)) > MAX_OUTCOMES:
            raise OverBudget("there are too many outcomes to list")
        for faces in product(*(range(len(table)) for table in tables)):
            chance = prod((table[face] for table, face in zip(tables, faces, strict=True)), start=fmpq(1))
            yield chance, dict(zip(dice, faces, strict=True))

    def at(self, x: Random, outcome: Outcome) -> Random:
        numbered = ((number, self.atoms[number]) for number in self.within(atoms_of(x)))
        return self.put(
            x, {n: a.values[outcome[a.die]] for n, a in numbered if isinstance(a, Column) and a.die in outcome}
        )

    def put(self, x: Random, values: Values) -> Random:
        done = dict(values)
        touched = frozenset().union(*(self.roots[number] for number in values))

        def of_atom(number: int) -> Random:
            if number not in done:
                args = self.args(number) if self.roots[number] & touched else ()
                done[number] = self.rebuilt(number, [*map(of_polynomial, args)]) if args else of_atoms(number)
            return done[number]

        def of_polynomial(y: Random) -> Random:
            self.env.spend(2 * len(terms_of(y)))
            return total(prod(map(of_atom, monomial), start=c) for monomial, c in terms_of(y).items())

        return of_polynomial(x)
