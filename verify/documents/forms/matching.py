"""Finding one side of an equation within a term, whatever the order of sums and the names of bound variables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.operators import is_scalar, loose_shape
from verify.terms import (
    Apply,
    Bind,
    Number,
    Symbol,
    Term,
    apply,
    bind,
    children,
    fresh,
    op_of,
    rewrite,
    substitute,
    with_children,
)

Binding = dict[Symbol, Term]
_MOST_TRIES = 400


def flattened(term: Term) -> Term:
    """With no sum directly in a sum, and no product in a product."""

    def flat(node: Term) -> Term:
        if isinstance(node, Apply) and node.op in ("add", "mul"):
            return Apply(node.op, tuple(part for arg in node.args for part in parts_of(arg, node.op)))
        return node

    return rewrite(term, flat)


def parts_of(term: Term, op: str) -> tuple[Term, ...]:
    return children(term) if op_of(term) == op else (term,)


def joined(op: str, parts: Sequence[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Apply(op, tuple(parts))


@dataclass(frozen=True)
class Rule:
    """Write `value` for `pattern`, for any values of the `variables`."""

    pattern: Term
    value: Term
    variables: frozenset[Symbol] = frozenset()
    is_constraint: bool = False  # it holds only at some values of its letters, so not under a derivative by one

    def applied(self, term: Term) -> Term:
        """Outermost occurrences first, and not again within what was put in."""
        if op_of(self.pattern) == "call" and self.variables:
            term = rewrite(term, lambda part: _as_derivative(part, children(self.pattern)[0]))
        needed = self.pattern.free - self.variables

        def visit(node: Term, bound: frozenset[Symbol]) -> Term:
            # A letter that is bound here is not the letter of the equation.
            if not needed <= node.free or not bound.isdisjoint(needed):
                return node
            if op_of(node) == op_of(self.pattern) and (new := self._at(node)) is not None:
                return new
            if isinstance(node, Bind):
                if self.is_constraint and node.op == "derivative" and node.variable in self.value.free:
                    return node
                body = visit(node.body, bound | {node.variable})
                return with_children(node, (body, *(visit(arg, bound) for arg in node.args)))
            return with_children(node, (visit(child, bound) for child in children(node)))

        return visit(term, frozenset())

    def _at(self, node: Term) -> Term | None:
        matcher = _Matcher(self.variables)
        if not (isinstance(node, Apply) and node.op in ("add", "mul")):
            return next((substitute(self.value, found) for found in matcher.match(self.pattern, node, {})), None)
        for found, places in matcher.among(children(self.pattern), node, {}, ()):
            rest = [substitute(self.value, found) if k == places[0] else arg for k, arg in enumerate(node.args)]
            return joined(node.op, [arg for k, arg in enumerate(rest) if k not in places[1:]])
        return None


def _as_derivative(term: Term, function: Term) -> Term:
    """f′(a) as the derivative of f(t) at a, in which the definition of f can be put."""
    if op_of(term) != "call" or op_of(children(term)[0]) != "partial" or function not in term.free:
        return term
    derived, *arguments = children(term)
    inner, place = children(derived)
    if function not in inner.free or not isinstance(place, Number):
        return term
    at = arguments[int(place.value) - 1]
    t = arguments[int(place.value) - 1] = fresh(Symbol("t", loose_shape(at)), term.free)
    return bind("derivative", t, _as_derivative(apply("call", inner, *arguments), function), at)


def alike(first: Term, second: Term) -> bool:
    if first == second:
        return True
    return first.free == second.free and next(_Matcher(frozenset()).match(first, second, {}), None) is not None


class _Matcher:
    def __init__(self, variables: frozenset[Symbol]) -> None:
        self._variables, self._tries = variables, _MOST_TRIES

    def match(self, pattern: Term, term: Term, found: Binding) -> Iterator[Binding]:
        if isinstance(pattern, Symbol) and (pattern in found or pattern in self._variables):
            if found.get(pattern, term) == term and is_scalar(pattern) == is_scalar(term):
                yield {**found, pattern: term}
        elif isinstance(pattern, Symbol | Number):
            if pattern == term:
                yield found
        elif op_of(pattern) != op_of(term) or len(children(pattern)) != len(children(term)):
            return
        elif isinstance(pattern, Bind) and isinstance(term, Bind):
            for outer in self._in_order(pattern.args, term.args, found):
                for inner in self.match(pattern.body, term.body, {**outer, pattern.variable: term.variable}):
                    new = {symbol: value for symbol, value in inner.items() if symbol != pattern.variable}
                    if not any(term.variable in value.free for symbol, value in new.items() if symbol not in outer):
                        yield {**new, **outer}
        elif isinstance(term, Apply) and term.op in ("add", "mul"):
            yield from (binding for binding, _ in self.among(children(pattern), term, found, ()))
        else:
            yield from self._in_order(children(pattern), children(term), found)

    def among(
        self, patterns: Sequence[Term], term: Apply, found: Binding, taken: tuple[int, ...]
    ) -> Iterator[tuple[Binding, tuple[int, ...]]]:
        """The places in a sum or product that the patterns match. Matrix factors must be neighbours, in order."""
        if not patterns:
            yield found, taken
            return
        matrices = [k for k, arg in enumerate(term.args) if term.op == "mul" and not is_scalar(arg)]
        used = [k for k in taken if k in matrices]
        for k, arg in enumerate(term.args):
            self._tries -= 1
            is_apart = k in matrices and used and matrices.index(k) != matrices.index(used[-1]) + 1
            if self._tries > 0 and k not in taken and not is_apart:
                for more in self.match(patterns[0], arg, found):
                    for binding, places in self.among(patterns[1:], term, more, (*taken, k)):
                        # The value goes where the matrices stood.
                        yield binding, tuple(sorted(places, key=lambda place: place not in matrices))

    def _in_order(self, patterns: Sequence[Term], terms: Sequence[Term], found: Binding) -> Iterator[Binding]:
        if not patterns:
            yield found
            return
        for more in self.match(patterns[0], terms[0], found):
            yield from self._in_order(patterns[1:], terms[1:], more)
