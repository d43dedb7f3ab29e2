"""What the dots stand for, in a sum, a product or a list."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.elaborate.formula.dots.probes import same, tidy
from verify.elaborate.formula.dots.progressions import Run, rule_of
from verify.elaborate.formula.reader import Reader, joined_by, shifted
from verify.syntax.layout import Node, Row
from verify.terms import INFINITY, ONE, Kind, Term

__all__ = ["DOTS", "Run", "column", "is_dots", "listing", "stacked", "with_runs"]

DOTS = r"\dots"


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
    return reader.close(
        "tabulate", run.variable, run.at(run.variable + shifted(run.low, -1)), run.high - shifted(run.low, -1)
    )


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
        run, count = rule_of(reader, leading, pending.pop() if pending else None, dots)
        while pending and pending[-1] is not None and same(run.at(run.high + 1), pending[-1]):
            run = replace(run, high=tidy(run.high + 1))
            pending.pop()
        reader.want(run.high, Kind.NATURAL)
        reader.want(run.low, Kind.INTEGER)
        result += [*leading[: len(leading) - count], run]
    return result
