"""Pitt-Valiant with the edges as variables: one proof covers every graph on n vertices, with all of its witnesses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations
from math import comb
from operator import neg
from typing import NamedTuple

from reductions.checking.verdicts import Refused
from reductions.instances.graphs import Graph
from reductions.pitt_valiant import example, pitt_valiant
from reductions.problems.consistent_dnf import UnknownDnf
from verify.evidence.bounded import Failure, no_model
from verify.evidence.cnf import Cnf, Model
from verify.evidence.result import Evidence, Result, Verdict
from verify.evidence.sat import CONFLICTS

MOST_VERTICES = 30

Edge = tuple[int, int]
Table = Sequence[Sequence[int]]


class Proper(NamedTuple):
    """The gates by which a colouring is proper."""

    holds: int
    coloured: list[int]  # by vertex
    clashes: dict[Edge, list[int]]  # and then by colour


class Fit(NamedTuple):
    """The gates by which a DNF fits the sample."""

    holds: int
    accepted: list[int]  # by vertex
    mistakes: dict[Edge, int]
    terms: dict[Edge, list[int]]  # that accept the edge's example


class AllGraphs:
    """A circuit over an unknown graph, colouring and DNF, with both witness maps written as gates.

    `has[v][c]` says that vertex v has colour c. The tests compare the gates with the maps of `pitt_valiant`.
    """

    def __init__(self, n: int, k: int) -> None:
        self.n, self.k = n, k
        self.cnf = cnf = Cnf()
        self.edges = {pair: cnf.choice() for pair in combinations(range(n), 2)}
        self.has = [[cnf.choice() for _ in range(k)] for _ in range(n)]
        for options in self.has:
            cnf.exactly_one(options)
        self.formula = UnknownDnf(cnf, n, k)
        self._accepts: dict[tuple[int, ...], list[int]] = {}
        self.colouring = self.proper(self.has)
        self.formula_fit = self.fits(self.unknown_terms)
        self.forward_fit = self.fits(self.forward_terms)
        self.backward_has = [self.first_of(self.unknown_terms(v)) for v in range(n)]
        self.backward_colouring = self.proper(self.backward_has)

    def unknown_terms(self, *zeros: int) -> list[int]:
        """Whether each term of the unknown DNF accepts the example of a vertex or an edge."""
        if zeros not in self._accepts:
            point = example(self.n, *zeros)
            self._accepts[zeros] = [-self.cnf.any_of(blockers) for blockers in self.formula.blockers(point)]
        return self._accepts[zeros]

    def forward_terms(self, *zeros: int) -> list[int]:
        """The same for the DNF of the colouring. The term of a colour has the variables of the other vertices."""
        false = [v for v, bit in enumerate(example(self.n, *zeros)) if not bit]
        return [self.cnf.all_of(self.has[v][colour] for v in false) for colour in range(self.k)]

    def first_of(self, literals: Sequence[int]) -> list[int]:
        return [self.cnf.all_of([literal, *(-x for x in literals[:i])]) for i, literal in enumerate(literals)]

    def proper(self, has: Table) -> Proper:
        cnf = self.cnf
        clashes = {
            (u, v): [cnf.all_of((edge, has[u][c], has[v][c])) for c in range(self.k)]
            for (u, v), edge in self.edges.items()
        }
        coloured = [*map(cnf.any_of, has)]
        return Proper(cnf.all_of([*coloured, -cnf.any_of(chain.from_iterable(clashes.values()))]), coloured, clashes)

    def fits(self, terms: Callable[..., list[int]]) -> Fit:
        cnf = self.cnf
        accepted = [cnf.any_of(terms(v)) for v in range(self.n)]
        accepting = {pair: terms(*pair) for pair in self.edges}
        mistakes = {pair: cnf.all_of((self.edges[pair], cnf.any_of(own))) for pair, own in accepting.items()}
        return Fit(cnf.all_of([*accepted, -cnf.any_of(mistakes.values())]), accepted, mistakes, accepting)

    def hints(self) -> Iterator[tuple[int, ...]]:
        """The argument: a mistake of the forward DNF is a clash, and a clash of the backward colouring a mistake."""
        forward, backward, clashes = self.forward_fit, self.backward_colouring, self.colouring.clashes
        for pair, edge in self.edges.items():
            yield from ((-edge, -term, clash) for term, clash in zip(forward.terms[pair], clashes[pair], strict=True))
            yield -forward.mistakes[pair], *clashes[pair]
            yield from ((-clash, self.formula_fit.mistakes[pair]) for clash in backward.clashes[pair])
        yield from zip(forward.accepted)
        yield from zip(map(neg, self.formula_fit.accepted), backward.coloured, strict=True)
        yield -self.colouring.holds, forward.holds
        yield -self.formula_fit.holds, backward.holds

    def check(self, conflicts: int = CONFLICTS) -> Result:
        cnf = self.cnf
        fails_forward = cnf.all_of((self.colouring.holds, -self.forward_fit.holds))
        cnf.add(fails_forward, cnf.all_of((self.formula_fit.holds, -self.backward_colouring.holds)))
        statement = f"{pitt_valiant(self.k).title}, on every graph with {self.n} vertices"
        return no_model(statement, cnf, self._confirm, conflicts, [*self.hints(), (-fails_forward,)])

    def _confirm(self, model: Model) -> Failure | None:
        reduction = pitt_valiant(self.k)
        graph = Graph(range(self.n), (pair for pair, edge in self.edges.items() if edge in model))
        colours = {v: c for v in range(self.n) for c in range(self.k) if self.has[v][c] in model}
        sample, formula = reduction.translate(graph), self.formula.decode(model)
        source, target, shown = reduction.source, reduction.target, (("source", str(graph)),)
        if source.accepts(graph, colours) and not target.accepts(sample, reduction.forward(graph, colours)):
            return Failure(f"The forward map fails on {colours}.", shown)
        if target.accepts(sample, formula) and not source.accepts(graph, reduction.backward(graph, formula)):
            return Failure(f"The backward map fails on {formula}.", shown)
        return None


def check_all_graphs(
    size: int, k: int = 3, conflicts: int = CONFLICTS, observe: Callable[[int, Result], None] | None = None
) -> Result:
    """One checked proof for each number of vertices from 1 to `size`. Raises `Refused`."""
    if not 1 <= size <= MOST_VERTICES:
        raise Refused(f"the symbolic check takes from 1 to {MOST_VERTICES} vertices")
    for n in range(1, size + 1):
        result = AllGraphs(n, k).check(conflicts)
        if observe:
            observe(n, result)
        if result.verdict is not Verdict.PROVED:
            return result
    count = sum(1 << comb(n, 2) for n in range(1, size + 1))
    statement = f"{pitt_valiant(k).title}, on every graph with 1 to {size} vertices"
    return replace(
        result,
        read=rf"\text{{{statement}}}",
        plain=statement,
        reason=f"On every graph with 1 to {size} vertices, both maps carry every witness across; "
        "larger graphs were not checked.",
        evidence=Evidence(
            "reduction",
            (("graphs", f"{count:,}"), ("proofs", f"{size} DRUP proofs checked, one for each number of vertices")),
            {"up_to": size, "symbolic": True},
        ),
        extra={"instances": count},
    )
