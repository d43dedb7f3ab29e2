"""Slips of the pen. That one such edit makes a failed step true is the best sign that it was meant as a claim."""

from collections.abc import Iterator

from verify.evidence.result import Judge, Repair
from verify.operators import is_scalar, kind_of
from verify.repairs.edits import EditKind, Site
from verify.repairs.mending import Mender
from verify.terms import ONE, ZERO, Apply, Kind, Number, Problem, Symbol, Term, apply, children, op_of, subterms

_WORK = 25_000
_SHORT = 7  # parts


def size_of(term: Term) -> int:
    return sum(1 for _ in subterms(term))


def slip(problem: Problem, judge: Judge) -> Repair | None:
    """In a short step, an edit that makes the sides the same explains nothing."""
    is_long = all(size_of(side) >= _SHORT for side in children(problem.claim))
    kinds = (_signs, _numbers, _marks, _twins) if op_of(problem.claim) == "eq" else (_signs,)
    shared = set.intersection(*(set(subterms(side)) for side in children(problem.claim)))

    def where_changed(kind: EditKind) -> EditKind:
        return lambda site: iter(()) if site.parent in shared else kind(site)

    return Mender(problem, judge, None, _WORK).by_edit([*map(where_changed, kinds)], may_be_trivial=is_long)


def _signs(site: Site) -> Iterator[Term]:
    if op_of(site.term) == "neg":
        yield children(site.term)[0]
    elif op_of(site.parent) in ("add", "eq", "exp") and site.term != ZERO:
        yield -site.term


def _numbers(site: Site) -> Iterator[Term]:
    if isinstance(number := site.term, Number) and op_of(site.parent) not in ("member", "entry", "call"):
        may_vanish = op_of(site.parent) in ("sum", "product")
        yield from (Number(x) for x in (number.value - 1, number.value + 1) if x or may_vanish)


def _marks(site: Site) -> Iterator[Term]:
    """A transpose, a square or a root that is missing or too many."""
    term = site.term
    if isinstance(term, Apply) and term.op in ("transpose", "sqrt", "inverse"):
        yield term.args[0]
    elif not is_scalar(term):
        yield from [apply("transpose", term)] * (op_of(site.parent) not in ("transpose", "eq"))
    elif op_of(site.parent) in ("mul", "div", "sum", "add") and not isinstance(term, Number):
        yield from [term**2] * (op_of(term) in ("", "add", "member", "entry", "norm"))


def _twins(site: Site) -> Iterator[Term]:
    """A letter in the wrong case, or a running index where the last one belongs."""
    if isinstance(letter := site.term, Symbol):
        is_index = op_of(site.parent) in ("member", "entry") and letter != ONE
        for other in site.scope:
            if other != letter and (other.name.lower() == letter.name.lower() or (is_index and kind_of(other) < Kind.REAL)):
                yield other
