"""The random variables of a witness, as people read them: tables for the finite ones, and laws for the rest."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from verify.evaluate import Env, Point, literal, settled
from verify.evaluate.probability import Expansion
from verify.evaluate.probability.facts import table
from verify.numbers import Unknown, matrices
from verify.operators import plain
from verify.operators.functions import uncurried
from verify.terms import Symbol, Term, apply, children, op_of, rewrite, subterms

Line = tuple[str, str]


def shown_random(point: Point) -> tuple[Line, ...]:
    variables: dict[Term, Term] = {}
    for symbol in sorted((symbol for symbol in point if symbol.random), key=plain):
        indices, body = uncurried(point[symbol])
        variables |= _members(symbol, indices, body, ())
    clusters = _clusters(variables)
    lines = [line for cluster in clusters for line in _shown(cluster)]
    names = [", ".join(map(plain, cluster)) for cluster in clusters]
    names = [f"({name})" if len(cluster) > 1 else name for name, cluster in zip(names, clusters, strict=True)]
    repeated = any(children(draw)[2:] for term in variables.values() for draw in _draws(term))
    if len(clusters) > 1 or repeated:
        lines.append(("with", f"{', '.join(names)} independent" + (" for all indices" if repeated else "")))
    return tuple(lines)


def _members(symbol: Symbol, indices: list[Symbol], body: Term, known: tuple[int, ...]) -> dict[Term, Term]:
    if op_of(body) == "pick" and indices and children(body)[0] == indices[0]:
        parts = enumerate(children(body)[1:], 1)
        return {x: term for k, part in parts for x, term in _members(symbol, indices[1:], part, (*known, k)).items()}
    return {apply("member", symbol, *known, *indices) if symbol.role else symbol: body}


def _draws(term: Term) -> list[Term]:
    return [part for part in subterms(term) if op_of(part) == "draw"]


def _clusters(variables: dict[Term, Term]) -> list[dict[Term, Term]]:
    clusters: list[dict[Term, Term]] = []
    for name, term in variables.items():
        tied = [c for c in clusters if any(not set(_draws(term)).isdisjoint(_draws(other)) for other in c.values())]
        clusters = [c for c in clusters if c not in tied] + [{x: t for c in tied for x, t in c.items()} | {name: term}]
    return clusters


def _shown(cluster: dict[Term, Term]) -> Iterator[Line]:
    draws = [*dict.fromkeys(draw for term in cluster.values() for draw in _draws(term))]
    if all(op_of(children(draw)[0]) == "table_law" for draw in draws):
        with suppress(Unknown):
            yield from _aligned(settled(lambda env: _rows(cluster, env), {}))
            return
    names: dict[Term, Term] = {term: name for name, term in reversed(cluster.items()) if term in draws}
    extra = [draw for draw in draws if draw not in names and op_of(children(draw)[0]) != "table_law"]
    names |= {draw: Symbol(f"ω_{k}") for k, draw in enumerate(extra, 1)}
    yield from ((plain(names[draw]), f"~ {_law(draw)}") for draw in draws if draw in names)
    for name, term in cluster.items():
        if names.get(term) != name:
            yield plain(name), f"= {plain(rewrite(term, lambda part: names.get(part) or _mixture(part)))}"


def _law(draw: Term) -> str:
    def worked_out(term: Term) -> Term:
        with suppress(Unknown):
            if matrices.is_exact(found := settled(lambda env: Expansion(env).of(term, env), {})):
                return literal(found)
        return term

    law = children(draw)[0]
    return plain(apply(op_of(law), *map(worked_out, children(law))))


def _mixture(term: Term) -> Term:
    if op_of(term) != "pick" or op_of(die := children(term)[0]) != "draw":
        return term
    options = zip(children(term)[1:], children(children(die)[0]), strict=False)
    return Symbol(r"\text{(" + ", ".join(f"{plain(x)} with probability {plain(p)}" for x, p in options) + ")}")


def _rows(cluster: dict[Term, Term], env: Env) -> list[list[str]]:
    """A row for the probabilities and one for each variable, with a column for each outcome."""
    expansion = Expansion(env)
    for index in frozenset().union(*(term.free for term in cluster.values())):
        env = env.bound(index, fmpq(1))
    values = [expansion.of(term, env) for term in cluster.values()]
    joint = table([x for value in values for x in matrices.entries(value)], expansion.space) or {}
    rows = [["P"], *([plain(name)] for name in cluster)]
    for outcome in sorted(joint):
        numbers = iter(outcome)
        cells = [joint[outcome], *(matrices.each(lambda _, rest=numbers: next(rest), value) for value in values)]  # type: ignore[misc]
        for row, cell in zip(rows, cells, strict=True):
            row.append(plain(literal(cell)))
    return rows


def _aligned(rows: list[list[str]]) -> Iterator[Line]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        yield label, " │ ".join(cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
