"""What the dots stand for, in a sum, a product or a list. Every term that is written must fit the rule found."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import comb, factorial, prod
from zlib import crc32

from verify.reading.formula.reader import Reader, Refused, joined_by, rational, shifted
from verify.reading.layout import Node, Row
from verify.terms import INFINITY, ONE, Apply, Kind, Number, Symbol, Term, as_term, op_of, substitute, subterms

DOTS = r"\dots"


@dataclass(frozen=True)
class Run:
    variable: Symbol
    body: Term
    low: Term
    high: Term

    def at(self, position: Term) -> Term:
        return substitute(self.body, {self.variable: position})

    def bound(self, reader: Reader, op: str) -> Term:
        return reader.close(op, self.variable, self.body, self.low, self.high)


def is_dots(row: Row) -> bool:
    return len(row) == 1 and row[0].sign in (DOTS, r"\vdots")


def listing(reader: Reader, rows: Sequence[Row], read: Callable[[Row], Term] | None = None) -> list[Term | Run]:
    dots = next((row[0] for row in rows if is_dots(row)), None)
    before, reader.in_ellipsis = reader.in_ellipsis, reader.in_ellipsis or dots is not None
    try:
        terms = [None if is_dots(row) else (read or reader.formula)(row) for row in rows]
    finally:
        reader.in_ellipsis = before
    return with_runs(reader, terms, dots) if dots else [term for term in terms if term is not None]


def column(reader: Reader, items: list[Term | Run]) -> Term:
    return joined_by("vstack", [stacked(reader, item) if isinstance(item, Run) else item for item in items])


def stacked(reader: Reader, run: Run) -> Term:
    if run.low == ONE:
        return reader.close("tabulate", run.variable, run.body, run.high)
    return reader.close("tabulate", run.variable, run.at(run.variable + shifted(run.low, -1)), run.high - shifted(run.low, -1))


def with_runs(reader: Reader, terms: Sequence[Term | None], dots: Node) -> list[Term | Run]:
    """`None` stands for the dots. The terms around them that follow the rule are part of the run."""
    result: list[Term | Run] = []
    pending = list(reversed(terms))
    while pending:
        if (term := pending.pop()) is not None:
            result.append(term)
            continue
        if result and isinstance(result[-1], Run) and not pending:
            result[-1] = replace(result[-1], high=INFINITY)
            break
        leading: list[Term] = []
        while result and isinstance(last := result[-1], Term) and len(leading) < 8:
            leading.insert(0, last)
            result.pop()
        run, count = _rule(reader, leading, pending.pop() if pending else None, dots)
        while pending and pending[-1] is not None and _same(run.at(run.high + 1), pending[-1]):
            run = replace(run, high=_tidy(run.high + 1))
            pending.pop()
        reader.want(run.high, Kind.NATURAL)
        reader.want(run.low, Kind.INTEGER)
        result += [*leading[: len(leading) - count], run]
    return result


def _rule(reader: Reader, leading: list[Term], last: Term | None, dots: Node) -> tuple[Run, int]:
    """The run, and how many of the leading terms it takes in."""
    k = reader.placeholder("k", kind=Kind.INTEGER)
    found = []
    for run in (*_by_steps(k, leading, last), *_by_last_term(k, leading, last)) if leading else ():
        count = 0
        while count < len(leading) and _same(run.at(run.low - count), leading[-1 - count]):
            count += 1
        # A term that looks like the others but breaks the rule shows that the rule is another.
        if count == len(leading) or (count and _letters(leading[-1 - count]) - _letters(run.body)):
            found.append((replace(run, low=_tidy(run.low - (count - 1))), count))
    if not found:
        raise Refused(r"the terms around the dots follow no rule that was recognised; write `\sum` or `\prod`", dots.token)
    run, count = max(found, key=lambda pair: pair[1])
    is_contested = any(n == count and not _same_length(run, other) for other, n in found)
    if is_contested or (last is None and count < 3):
        reader.guess("the dots continue the terms before them by the simplest rule")
    return run, count


def _letters(term: Term) -> set[object]:
    members = {part.args[0] for part in subterms(term) if isinstance(part, Apply) and part.op == "member"}
    return {*term.free, *members}


def _same_length(first: Run, second: Run) -> bool:
    return _same(first.high - first.low, second.high - second.low)


def _by_steps(k: Symbol, leading: list[Term], last: Term | None) -> Iterator[Run]:
    """Where the terms differ, a quantity moves in equal steps. `low` is the place of the last leading term."""
    near = leading[-1]
    far = last if last is not None else leading[-2] if len(leading) > 1 else near
    pairs = _differences(near, far)
    if not pairs:
        return
    start, end = pairs[0]
    steps = [Fraction(1)]
    for before, here in _differences(leading[-2], near)[:1] if len(leading) > 1 else ():
        if (step := _constant(here - before)) and step.denominator == 1:
            steps.insert(0, step)
    if (distance := _constant(end - start)) is not None and distance < 0 and last is not None:
        steps[-1] = Fraction(-1)
    elif last is not None and rational(end) is not None and rational(start) is None:
        steps[-1] = Fraction(-1)
    for step in dict.fromkeys(steps):
        count = _tidy((end - start) / step) if last is not None else INFINITY
        if count != INFINITY and _probe(count, {}).denominator != 1:
            continue
        is_plain = step == 1 and (rational(start) is not None or any(op_of(p) in ("member", "entry") for p in subterms(near)))
        moves = {}
        for a, b in pairs:
            direction = 1 if _same(b - a, end - start) else -1 if _same(a - b, end - start) else 0
            moves[a, b] = _tidy(a + direction * step * (k - start if is_plain else k)) if direction else None
        if all(move is not None for move in moves.values()):
            high = INFINITY if last is None else _tidy(end) if is_plain else count
            yield Run(k, _generalised(near, far, moves), start if is_plain else as_term(0), high)


def _by_last_term(k: Symbol, leading: list[Term], last: Term | None) -> Iterator[Run]:
    """The last term is the formula for all of them: 1 + 3 + ⋯ + (2n − 1)."""
    if last is None:
        return
    for n in sorted(last.free.difference(*(term.free for term in leading[-2:])), key=lambda symbol: symbol.name):
        run = Run(k, substitute(last, {n: k}), ONE, n)
        places = (as_term(place) for place in range(-1, len(leading) + 3))
        yield from (replace(run, low=place) for place in places if _same(run.at(place), leading[-1]))


def _is_parallel(a: Term, b: Term) -> bool:
    return isinstance(a, Apply) and isinstance(b, Apply) and a.op == b.op and len(a.args) == len(b.args)


def _differences(a: Term, b: Term) -> list[tuple[Term, Term]]:
    if isinstance(a, Apply) and isinstance(b, Apply) and _is_parallel(a, b) and a != b:
        return [pair for x, y in zip(a.args, b.args, strict=True) for pair in _differences(x, y)]
    return [] if a == b else [(a, b)]


def _generalised(a: Term, b: Term, moves: Mapping[tuple[Term, Term], Term | None]) -> Term:
    if isinstance(a, Apply) and isinstance(b, Apply) and _is_parallel(a, b):
        return Apply(a.op, tuple(_generalised(x, y, moves) for x, y in zip(a.args, b.args, strict=True)))
    return moves.get((a, b)) or a


def _same(a: Term, b: Term | None) -> bool:
    return b is not None and _constant(a - b) == 0


def _constant(term: Term) -> Fraction | None:
    values = {_probe(term, {symbol: _noise(symbol.name, turn) for symbol in term.free}) for turn in range(3)}
    return values.pop() if len(values) == 1 else None


def _noise(*parts: object) -> Fraction:
    return Fraction(5 + crc32(repr(parts).encode()) % 997)


def _probe(term: Term, values: Mapping[Symbol, Fraction]) -> Fraction:
    """The value at a point, where arithmetic is exact and any other operator is a hash of its arguments."""
    if not isinstance(term, Apply):
        return term.value if isinstance(term, Number) else values.get(term, _noise(hash(term)))  # type: ignore[call-overload, no-any-return]
    args = [_probe(arg, values) for arg in term.args]
    if any(max(abs(arg.numerator), arg.denominator).bit_length() > 2000 for arg in args):
        return _noise(term.op, *map(hash, args))
    small = [int(arg) if arg.denominator == 1 and abs(arg) <= 2000 else None for arg in args]
    match term.op, args, small:
        case "add", _, _:
            return sum(args, Fraction(0))
        case "neg", [a], _:
            return -a
        case "mul", _, _:
            return prod(args, start=Fraction(1))
        case "div", [a, b], _ if b:
            return a / b
        case "pow" | "matrix_power", [a, _], [_, int(n)] if (a or n >= 0) and (abs(n) < 50 or abs(a) == 1):
            return a**n
        case "identity", _, _:
            return Fraction(1)
        case "factorial", _, [int(n)] if 0 <= n < 50:
            return Fraction(factorial(n))
        case "binomial", _, [int(n), int(r)] if n >= 0 and 0 <= r < 50:
            return Fraction(comb(n, r))
    return _noise(term.op, *args)


def _tidy(term: Term) -> Term:
    """A linear term with its like parts collected."""
    parts: dict[Term, Fraction] = {}

    def collect(part: Term, weight: Fraction) -> None:
        match part:
            case Number(value):
                parts[ONE] = parts.get(ONE, 0) + weight * value
            case Apply("add" | "neg" as op, args):
                for arg in args:
                    collect(arg, weight if op == "add" else -weight)
            case Apply("mul", (Number(value), other)):
                collect(other, weight * value)
            case Apply("div", (other, Number(value))) if value:
                collect(other, weight / value)
            case _:
                parts[part] = parts.get(part, 0) + weight

    collect(term, Fraction(1))
    addends = []
    for part, weight in sorted(parts.items(), key=lambda item: (item[1] < 0, item[0] == ONE)):
        size = Number(abs(weight)) if part == ONE else part if abs(weight) == 1 else abs(weight) * part
        addends += [size if weight > 0 else -size] if weight else []
    return Apply("add", tuple(addends)) if len(addends) > 1 else addends[0] if addends else as_term(0)
