"""The rule behind the terms around an ellipsis. Every term that is written must fit it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from quicktions import Fraction

from verify.elaborate.context import letter_of
from verify.elaborate.formula.dots.probes import constant, probe, same, tidy
from verify.elaborate.formula.reader import Reader, Refused, joined_by, rational
from verify.syntax.layout import Node
from verify.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Kind,
    Number,
    Role,
    Symbol,
    Term,
    as_term,
    children,
    mentions,
    op_of,
    rewrite,
    substitute,
)

_ARITHMETIC = ("", "add", "neg", "mul", "div", "pow", "floor")


@dataclass(frozen=True)
class Run:
    variable: Symbol
    body: Term
    low: Term
    high: Term

    def at(self, position: Term) -> Term:
        return substitute(self.body, {self.variable: position})

    def bound(self, reader: Reader, op: str) -> Term:
        taken = {symbol.name for term in (self.body, self.low, self.high) for symbol in term.free}
        index = reader.placeholder(next((letter for letter in "kjilm" if letter not in taken), "k"), kind=Kind.INTEGER)
        return reader.close(op, index, self.at(index), self.low, self.high)


def rule_of(reader: Reader, leading: list[Term], last: Term | None, dots: Node) -> tuple[Run, int]:
    """The run to `last`, or for ever, and how many of the terms before the dots it takes in."""
    k = reader.placeholder("k", kind=Kind.INTEGER)
    found = []
    for run in _candidates(k, leading, last) if leading else ():
        count = 0
        while count < len(leading) and same(run.at(run.low - count), leading[-1 - count]):
            count += 1
        # A term that looks like the others but breaks the rule shows that the rule is another.
        if count == len(leading) or (count and _stands_apart(leading[-1 - count], run.body)):
            found.append((_from_the_start(replace(run, low=tidy(run.low - (count - 1)))), count))
    if not found:
        reason = r"the terms around the dots follow no rule that was recognised; write `\sum` or `\prod`"
        raise Refused(reason, dots.token)
    run, count = max(found, key=lambda pair: (pair[1], pair[0].low in (ZERO, ONE)))
    is_contested = any(n == count and not _agree(run, other) for other, n in found)
    if (
        is_contested
        or (count == 2 and _may_be_geometric(leading[-2], leading[-1], last))
        or (last is None and count < 3 and not mentions(run.body, "member"))
    ):
        reader.guess("the dots continue the terms before them by the simplest rule")
    return run, count


def _stands_apart(term: Term, general: Term) -> bool:
    """It has a letter of its own, or lacks a family that the others have, as an intercept does."""
    return bool(term.free - general.free) or any(symbol.role is Role.FAMILY for symbol in general.free - term.free)


def _may_be_geometric(first: Term, second: Term, last: Term | None) -> bool:
    """Two terms do not tell 1 + 2 + 3 + ⋯ + 64 from 1 + 2 + 4 + ⋯ + 64."""
    ratio, whole = (constant(term / first) if term is not None and not term.free else None for term in (second, last))
    return bool(ratio and whole) and not first.free and any(ratio**n == whole for n in range(3, 64) if ratio)


def _candidates(k: Symbol, leading: list[Term], last: Term | None) -> Iterator[Run]:
    """The `low` of each is the place of the last term before the dots."""
    formulas = [*_by_last_term(k, leading, last)] if last is not None else []
    # x_2 + ⋯ + x_{2n} has all the indices, unless a second term shows a step.
    yield from formulas if len(leading) > 1 else ()
    yield from _by_steps(k, leading, last)
    yield from formulas
    is_powered = len(leading) > 1 or any(
        op_of(end) == "pow" and not _may_count(end) for end in (leading[-1], last or ONE)
    )
    if is_powered and not mentions(leading[-1], "member", "entry"):
        *powers, end = _as_powers([*leading, last or leading[-1]])
        yield from _by_steps(k, powers, end if last is not None else None)
    if last is None and len(leading) > 1 and (op_of(leading[-1]) == "neg") != (op_of(leading[-2]) == "neg"):
        sizes = [children(term)[0] if op_of(term) == "neg" else term for term in leading]
        for run in _by_steps(k, sizes, None):
            parity = ((rational(run.low) or 0) + (op_of(leading[-1]) == "neg")) % 2
            yield replace(run, body=(-ONE) ** tidy(k + parity) * run.body)
    if last is None and len(leading) > 2 and (ratio := constant(leading[-1] / leading[-2])) and abs(ratio) != 1:
        yield Run(k, leading[0] * Number(ratio) ** k, as_term(len(leading) - 1), INFINITY)


def _from_the_start(run: Run) -> Run:
    """With an index that starts at 0, if it would start below."""
    if (low := rational(run.low)) is None or low >= 0:
        return run
    body = rewrite(run.at(run.variable + low), lambda part: tidy(part) if _is_sum_in(part, run.variable) else part)
    return Run(run.variable, body, ZERO, run.high if run.high == INFINITY else tidy(run.high - low))


def _is_sum_in(term: Term, variable: Symbol) -> bool:
    return (
        op_of(term) == "add" and variable in term.free and all(symbol.shape == variable.shape for symbol in term.free)
    )


def _agree(first: Run, second: Run) -> bool:
    lengths = [ZERO if run.high == INFINITY else run.high - run.low for run in (first, second)]
    return same(*lengths) and same(first.at(first.low + 7), second.at(second.low + 7))


def _by_steps(k: Symbol, leading: list[Term], last: Term | None) -> Iterator[Run]:
    """Where the terms differ, a quantity moves in equal steps."""
    near = leading[-1]
    far = last if last is not None else leading[-2] if len(leading) > 1 else near
    pairs = _differences(near, far)
    if not pairs or not all(_may_count(side) for pair in pairs for side in pair):
        return
    start, end = pairs[0]
    if _are_kin(start, end):
        return
    falls = probe(end - start, _by_custom(start.free | end.free)) < 0
    steps = [Fraction(-1 if falls and last is not None else 1)]
    for before, here in _differences(leading[-2], near)[:1] if len(leading) > 1 else ():
        if (step := constant(here - before)) and step.denominator == 1:
            steps.insert(0, step)
    directions = {(a, b): same(b - a, end - start) - same(a - b, end - start) for a, b in pairs}
    for step in dict.fromkeys(steps) if all(directions.values()) else ():
        count = tidy((end - start) / step) if last is not None else INFINITY
        if last is not None and (
            probe(count, dict.fromkeys(count.free, Fraction(7))).denominator != 1 or (rational(count) or 0) < 0
        ):
            continue
        # Where it can, the index is the moving quantity itself.
        origin = start if step == 1 and (rational(start) is not None or mentions(near, "member", "entry")) else ZERO
        moves = {(a, b): tidy(a + direction * step * (k - origin)) for (a, b), direction in directions.items()}
        yield Run(k, _generalised(near, far, moves), origin, count if last is None else tidy(origin + count))


def _by_custom(letters: frozenset[Symbol]) -> dict[Term, Fraction]:
    """Values in the order that is mostly meant: an index is below a size, and otherwise the alphabet decides."""
    ranked = sorted(letters, key=lambda one: (one.name[0] not in "ijklrst", one.name.lower(), one.name.isupper()))
    return {letter: Fraction(1000 * 10**place) for place, letter in enumerate(ranked)}


def _are_kin(start: Term, end: Term) -> bool:
    """Whether they are two terms of one sequence, between which nothing counts: x_1 and x_k, or −a_2 and a_n."""
    if isinstance(start, Symbol) and isinstance(end, Symbol):
        return "_" in start.name and letter_of(start.name) == letter_of(end.name)
    return mentions(start, "member") and mentions(end, "member") and "neg" in (op_of(start), op_of(end))


def _may_count(term: Term) -> bool:
    """A member of a family may be a count, as n_i is, but the terms do not step from one member to another."""
    if op_of(term) == "pow" and any(symbol.name[0] not in "nmkN" for symbol in children(term)[0].free):
        return False
    return op_of(term) == "member" or (op_of(term) in _ARITHMETIC and all(map(_may_count, children(term))))


def _by_last_term(k: Symbol, leading: list[Term], last: Term) -> Iterator[Run]:
    """The last term is the formula for all of them: 1 + 3 + ⋯ + (2n − 1)."""
    for n in sorted(last.free.difference(*(term.free for term in leading[-2:])), key=lambda symbol: symbol.name):
        run = Run(k, substitute(last, {n: k}), ONE, n)
        places = (Number(Fraction(place)) for place in range(-1, len(leading) + 3))
        yield from (replace(run, low=place) for place in places if same(run.at(place), leading[-1]))


def _as_powers(terms: list[Term]) -> list[Term]:
    """Each term as a power of every base that any of them has: aⁿ is aⁿb⁰ beside aⁿ⁻¹b."""
    factors = [children(term) if op_of(term) == "mul" else (term,) for term in terms]
    powers = [dict(map(_as_power, parts)) for parts in factors]
    bases = dict.fromkeys(base for exponents in powers for base in exponents if base != ONE)
    if not bases or any(rational(base) is not None for base in bases):
        return terms
    return [joined_by("mul", [base ** exponents.get(base, ZERO) for base in bases]) for exponents in powers]


def _as_power(term: Term) -> tuple[Term, Term]:
    return (term.args[0], term.args[1]) if isinstance(term, Apply) and term.op == "pow" else (term, ONE)


def _is_parallel(a: Apply, b: Apply) -> bool:
    return a.op == b.op and len(a.args) == len(b.args) and a != b


def _differences(a: Term, b: Term) -> list[tuple[Term, Term]]:
    if isinstance(a, Apply) and isinstance(b, Apply) and _is_parallel(a, b):
        return [pair for x, y in zip(a.args, b.args, strict=True) for pair in _differences(x, y)]
    return [] if a == b else [(a, b)]


def _generalised(a: Term, b: Term, moves: Mapping[tuple[Term, Term], Term]) -> Term:
    if isinstance(a, Apply) and isinstance(b, Apply) and _is_parallel(a, b):
        return Apply(a.op, tuple(_generalised(x, y, moves) for x, y in zip(a.args, b.args, strict=True)))
    return moves.get((a, b), a)
