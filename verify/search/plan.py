"""The order in which symbols are drawn, and the facts that each must meet when its turn comes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from random import Random

from verify.evidence.horizons import recurrence_of
from verify.operators import RELATIONS, conditions, is_random, is_scalar, shape_error
from verify.search.solving import isolate
from verify.terms import (
    ZERO,
    Apply,
    Bind,
    Kind,
    Number,
    Role,
    Symbol,
    Term,
    apply,
    children,
    mentions,
    op_of,
    substitute,
    subterms,
)


@dataclass(frozen=True)
class Turn:
    symbol: Symbol
    facts: tuple[Term, ...]
    formula: Term | None = None  # if an equation settles the symbol


@dataclass(frozen=True)
class Plan:
    turns: tuple[Turn, ...]
    random_symbols: tuple[Symbol, ...]
    random_facts: tuple[Term, ...]


def make_plan(symbols: Iterable[Symbol], facts: Sequence[Term], variant: int) -> Plan:
    """Variants differ in their order and in the alternatives they take, since one may be much easier than another."""
    draw = Random(variant)
    ordered = sorted(symbols, key=lambda symbol: (symbol.name, hash(symbol)))
    if variant:
        draw.shuffle(ordered)
    sizes = dimensions(ordered)
    ordered.sort(key=lambda s: (s not in sizes, bool(s.role), s.kind > Kind.INTEGER, not is_scalar(s)))
    certain = [fact for fact in facts if not any(symbol.random for symbol in fact.free)]
    pending = [part for fact in certain for part in _simple_parts(fact, draw)]
    free = [symbol for symbol in ordered if not symbol.random]
    for rule in [*filter(None, map(recurrence_of, certain))] * 2:  # a sequence comes after all that it is made from
        end = max(place for place, symbol in enumerate(free) if symbol in rule.fact.free)
        free.insert(end, free.pop(free.index(rule.family)))
    settled: list[Turn] = []
    while found := _solvable(pending, [symbol for symbol in free if symbol not in sizes]):
        fact, symbol, formula = found
        free.remove(symbol)
        pending = [substitute(other, {symbol: formula}) for other in pending if other is not fact]
        settled.insert(0, Turn(symbol, (), formula))
    places = {symbol: k for k, symbol in enumerate(free)}
    last = {fact: max((places.get(symbol, -1) for symbol in fact.free), default=-1) for fact in pending}
    turns = [Turn(symbol, tuple(fact for fact in last if last[fact] == k)) for k, symbol in enumerate(free)]
    random_facts = tuple(fact for fact in facts if fact not in certain)
    return Plan((*turns, *settled), tuple(symbol for symbol in ordered if symbol.random), random_facts)


def dimensions(symbols: Iterable[Symbol]) -> frozenset[Symbol]:
    return frozenset().union(*(size.free for symbol in symbols for size in symbol.shape))


def nested_limits(claim: Term) -> frozenset[Symbol]:
    """The letters in the limits of a sum of sums, whose cost grows with them as that of a matrix does with its size."""
    nested = (part for part in subterms(claim) if part.op == "sum" and mentions(part.children[0], "sum"))
    sums = (inner for part in nested for inner in subterms(part) if inner.op == "sum")
    return frozenset(one for total in sums for one in total.children[-1].free if one.kind is Kind.NATURAL)


def _simple_parts(fact: Term, draw: Random) -> Iterator[Term]:
    """Facts that together imply this one."""
    match fact:
        case Apply("and", parts):
            for part in parts:
                yield from _simple_parts(part, draw)
        case Apply("or", parts) if parts and len(fact.free) > 1:
            yield from _simple_parts(draw.choice(parts), draw)
        case Apply("lt" | "le" as order, (Apply("abs", (x,)), bound)) if bound.free.isdisjoint(x.free):
            yield from (apply(order, x, bound), apply(order, -bound, x))
        case _:
            yield fact


def _solvable(facts: Sequence[Term], symbols: Sequence[Symbol]) -> tuple[Term, Symbol, Term] | None:
    for fact in facts:
        if isinstance(fact, Apply) and fact.op == "eq" and not shape_error(fact):
            for symbol in reversed(symbols):
                found = [] if symbol.role else isolate(fact.args[0], fact.args[1], symbol)
                # A formula that divides would never reach the points where a product vanishes by its other factor.
                if len(found) == 1 and not any(c.free for c in set(conditions(found[0])) - set(conditions(fact))):
                    return fact, symbol, found[0]
    return None


@lru_cache(maxsize=1 << 8)
def guides(claim: Term) -> list[Term]:
    """Conditions of being defined that a random point could easily miss."""
    wanted = ("lt", "le", "gt", "ge", "integer", "eq", "loewner_ge")
    found = [part for part in conditions(claim) if op_of(part) in wanted and not any(s.random for s in part.free)]
    for part in subterms(claim):
        if isinstance(part, Apply) and part.op == "member":
            found += [apply("integer", i) for i in part.args[1:] if _is_free_real(i, claim)]
        elif isinstance(part, Bind) and part.op in ("sum", "product"):
            found += [apply("integer", i) for i in part.args if _is_free_real(i, claim)]
    return found


def _is_free_real(index: Term, claim: Term) -> bool:
    return isinstance(index, Symbol) and index in claim.free and index.kind > Kind.INTEGER


@lru_cache(maxsize=1 << 8)
def aims(claim: Term) -> list[Term]:
    """Conditions under which the claim may behave unlike it does at most points: its ties, kinks and premises."""
    found: list[Term] = []
    for part in subterms(claim):
        match part:
            case Apply("implies" | "iff", sides):
                found += sides
            case Apply(op, (a, b)) if op in (*RELATIONS, "max", "min") and (part != claim or op != "eq"):
                found += [
                    apply("eq", a, b),
                    *(apply("eq", x, 0) for x in children(a) if op_of(a) == "mul" and b == ZERO),
                ]
            case Apply("abs" | "sign" | "sqrt", (x,)):
                found.append(apply("eq", x, 0))
            case Apply("floor" | "ceil", (x,)):
                found += [apply("eq", x, k) for k in (1, 2)]
    whole = sorted((s for s in claim.free if s.kind in (Kind.NATURAL, Kind.INTEGER) and is_scalar(s)), key=hash)
    found += [apply("eq", a, b) for a, b in combinations([s for s in whole if not s.role][:3], 2)]
    return [aim for aim in dict.fromkeys(found) if aim.free <= claim.free and _is_worth_solving(aim)]


def tight(facts: Sequence[Term]) -> list[Term]:
    """A drawn function meets a bound with room to spare, where a step that rests on it is least likely to fail."""
    bounds = (fact for fact in facts if fact.op in ("le", "ge") and mentions(fact, "call") and not is_random(fact))
    return [apply("eq", *bound.children) for bound in bounds if any(not one.role for one in bound.free)][:3]


def _is_worth_solving(aim: Term) -> bool:
    is_costly = is_random(aim) or any(isinstance(part, Bind) for part in subterms(aim))
    return not is_costly and any(symbol.role is Role.VARIABLE for symbol in aim.free)


def landmarks(terms: Iterable[Term]) -> list[Number]:
    return list(dict.fromkeys(part for term in terms for part in subterms(term) if isinstance(part, Number)))
