"""Ways through a tree, and substitution that captures no variable."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from verify.terms.tree import Apply, Bind, Symbol, Term


def children(term: Term) -> tuple[Term, ...]:
    """The body of a binder comes before its other arguments."""
    return term.children


def with_children(term: Term, parts: Iterable[Term]) -> Term:
    """The same node over other children, given in the order of `children`."""
    if (new := tuple(parts)) == term.children:
        return term
    return Bind(term.op, term.variable, new[0], new[1:]) if isinstance(term, Bind) else Apply(term.op, new)


def subterms(term: Term) -> Iterator[Term]:
    """Each distinct subterm once, parents first and from left to right."""
    return iter(_parts(term) if term.children else (term,))


@lru_cache(maxsize=1 << 11)
def _parts(term: Term) -> tuple[Term, ...]:
    seen, pending = dict[Term, None](), [term]
    while pending:
        if (current := pending.pop()) not in seen:
            seen[current] = None
            pending += current.children[::-1]
    return tuple(seen)


def op_of(term: Term) -> str:
    """The name of the operator at the root, or "" at a leaf."""
    return term.op


def mentions(term: Term, *ops: str) -> bool:
    return not _operators_in(term).isdisjoint(ops)


@lru_cache(maxsize=1 << 15)
def _operators_in(term: Term) -> frozenset[str]:
    return frozenset(part.op for part in subterms(term))


def rewrite(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply `rule` to each node, children first. The rule must respect bound variables itself."""
    return _rewritten(term, rule, {})


def _rewritten(node: Term, rule: Callable[[Term], Term], done: dict[Term, Term]) -> Term:
    if node not in done:
        done[node] = rule(with_children(node, [_rewritten(child, rule, done) for child in node.children]))
    return done[node]


def fresh(like: Symbol, avoid: Iterable[Symbol]) -> Symbol:
    """A symbol of the same sort, under a name that `avoid` does not use."""
    taken = {symbol.name for symbol in avoid}
    name = like.name
    while name in taken:
        name += "'"
    return like if name == like.name else replace(like, name=name)


def apart(like: Symbol, avoid: Iterable[Symbol]) -> Symbol:
    """A symbol of the same spelling and sort, which is none of `avoid`."""
    serials = [symbol.serial for symbol in avoid if symbol.name == like.name]
    return replace(like, serial=1 + max(serials)) if serials else like


@lru_cache(maxsize=1 << 14)
def letters(term: Term) -> frozenset[Symbol]:
    """The free symbols that are written in it, and not only those of its shapes."""
    parts = (part for part in subterms(term) if part.op not in ("identity", "zeros", "ones"))
    return term.free & {term, *(child for part in parts for child in part.children)}


def one_sided(relation: Term) -> frozenset[Symbol]:
    """The letters that only one side has."""
    sides = [*map(letters, relation.children)]
    return sides[0] ^ sides[1] if len(sides) == 2 else frozenset()


@lru_cache(maxsize=1 << 14)
def size_of(term: Term) -> int:
    """The number of its distinct parts."""
    return len(_parts(term))


def substitute(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """Put `values` for free symbols, all at once, in shapes too."""
    if term.free.isdisjoint(values):
        return term
    if type(term) is Apply:
        return Apply(term.op, tuple([substitute(child, values) for child in term.args]))
    match term:
        case Symbol() if term in values:
            return values[term]
        case Symbol():
            return _reshaped(term, values)
        case Bind(op, variable, body, args):
            inner = {symbol: value for symbol, value in values.items() if symbol != variable and symbol in term.free}
            renamed = _reshaped(variable, inner)
            incoming = frozenset().union(*(value.free for symbol, value in inner.items() if symbol in body.free))
            if any(symbol.name == renamed.name for symbol in incoming):
                renamed = fresh(renamed, incoming | body.free)
            if renamed != variable:
                inner[variable] = renamed
            return Bind(op, renamed, substitute(body, inner), tuple(substitute(arg, values) for arg in args))
    return term


def _reshaped(symbol: Symbol, values: Mapping[Symbol, Term]) -> Symbol:
    if len(symbol.free) == 1:
        return symbol
    rows, columns = symbol.shape
    return replace(symbol, shape=(substitute(rows, values), substitute(columns, values)))
