"""A reading for an equation whose shapes, as they were guessed, do not fit.

Each vector and matrix becomes a square matrix of one size. An identity in those uses only that products associate,
distribute and turn round under a transpose, so it holds whatever the true shapes are.
"""

from collections.abc import Iterator
from dataclasses import replace

from verify.elaborate.conventions.proposals import Subject, Variant, worded
from verify.operators import is_random, is_scalar, kind_of, shape_error
from verify.terms import Apply, Bind, Kind, Role, Symbol, Term, apply, with_children

_SIZE = Symbol("n_{\\square}", kind=Kind.NATURAL)
_SQUARE = (_SIZE, _SIZE)
_KEPT = ("neg", "mul", "transpose", "conj", "trace", "expectation", "conditional", "matrix_power", "call", "member")


def any_shapes(subject: Subject) -> Iterator[Variant]:
    if subject.claim.op == "eq" and shape_error(subject.claim):
        yield Variant(worded("its vectors and matrices have shapes that fit"), _squared)


def _squared(term: Term) -> Term:
    if isinstance(term, Symbol):
        return term if is_scalar(term) else replace(term, shape=_SQUARE)
    if term.op in ("identity", "zeros"):
        return apply(term.op, *_SQUARE[: len(term.children)])
    parts = [*map(_squared, term.children)]
    if isinstance(term, Bind):
        is_linear = term.op in ("sum", "integral", "forall") and is_scalar(term.variable)
        return with_children(term, parts) if is_linear or parts == [*term.children] else _unknown(term, [])
    if all(map(is_scalar, parts)) and is_scalar(term):
        return with_children(term, parts)
    if term.op in ("add", "eq"):
        return with_children(term, (part * apply("identity", _SIZE) if is_scalar(part) else part for part in parts))
    if term.op == "div" and not is_scalar(parts[1]):
        return parts[0] * _unknown(apply("div", 1, term.children[1]), parts[1:])
    is_kept = term.op in (*_KEPT, "div") or (term.op == "inverse" and isinstance(parts[0], Symbol))
    return with_children(term, parts) if is_kept else _unknown(term, parts)


def _unknown(term: Term, parts: list[Term]) -> Term:
    """A function of the operator's arguments or, for a binder, of its letters."""
    name = rf"\mathrm{{{term.op}}}" + ("" if isinstance(term, Apply) else f"_{{{hash(term) % 10**9}}}")
    function = Symbol(
        name + "{}" * len(parts), kind=kind_of(term), role=Role.FUNCTION, random=is_random(term), opaque=True
    )
    arguments = parts or [_squared(symbol) for symbol in sorted(term.free, key=hash) if not symbol.role]
    return apply("call", function if is_scalar(term) else replace(function, shape=_SQUARE), *arguments or [_SIZE])
