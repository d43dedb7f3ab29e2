"""Finding a pattern within a term, whatever the order of sums and the names of bound variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.elaborate.equations import Equation
from verify.kernel import Rejected, Site
from verify.kernel.logic import instance
from verify.operators import is_scalar
from verify.terms import Apply, Bind, Number, Symbol, Term

Binding = dict[Symbol, Term]
_MOST_TRIES = 400


def sites_of(equation: Equation, pattern: Term, claim: Term, is_pointwise: bool) -> tuple[Site, ...]:
    """The outermost places of a side of the equation in a flattened claim; if `is_pointwise`, at its own letters."""
    variables = frozenset(equation.variables.values())
    own: Binding = {variable: letter for letter, variable in equation.variables.items()}
    needed, names = pattern.free - variables, {symbol.name for symbol in equation.fact.free}

    def at(node: Term, path: tuple[int, ...]) -> Site | None:
        matcher, start = Matcher(variables), own if is_pointwise else {}
        if isinstance(node, Apply) and node.op in ("add", "mul"):
            matches = matcher.among(pattern.children, node, start, ())
        else:
            matches = ((found, ()) for found in matcher.match(pattern, node, start))
        for found, operands in matches:
            values = tuple(found.get(variable, letter) for variable, letter in own.items())
            with suppress(Rejected):
                instance(equation.fact, values)
                return Site(path, values, operands)
        return None

    def within(node: Term, path: tuple[int, ...]) -> Iterator[Site]:
        if not needed <= node.free:
            return
        if path and node.op == pattern.op and (site := at(node, path)):
            yield site
            return
        for place, child in enumerate(node.children):
            # A letter that is bound here is not the letter of the equation.
            if place or not (isinstance(node, Bind) and node.variable.name in names):
                yield from within(child, (*path, place))

    return tuple(within(claim, ()))


class Matcher:
    def __init__(self, variables: frozenset[Symbol]) -> None:
        self._variables, self._tries = variables, _MOST_TRIES

    def match(self, pattern: Term, term: Term, found: Binding) -> Iterator[Binding]:
        if isinstance(pattern, Symbol) and (pattern in found or pattern in self._variables):
            if found.get(pattern, term) == term and is_scalar(pattern) == is_scalar(term):
                yield {**found, pattern: term}
        elif isinstance(pattern, Symbol | Number):
            if pattern == term:
                yield found
        elif pattern.op != term.op or len(pattern.children) != len(term.children):
            return
        elif isinstance(pattern, Bind) and isinstance(term, Bind):
            for outer in self._in_order(pattern.args, term.args, found):
                for inner in self.match(pattern.body, term.body, {**outer, pattern.variable: term.variable}):
                    new = {symbol: value for symbol, value in inner.items() if symbol != pattern.variable}
                    if not any(term.variable in value.free for symbol, value in new.items() if symbol not in outer):
                        yield {**new, **outer}
        elif isinstance(term, Apply) and term.op in ("add", "mul"):
            yield from (binding for binding, _ in self.among(pattern.children, term, found, ()))
        else:
            yield from self._in_order(pattern.children, term.children, found)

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
