"""Indices such as t + 1."""

from verify.terms.tree import Apply, Number, Symbol, Term


def offset(term: Term, index: Symbol) -> int | None:
    """The whole number that the term adds to the index, if it does no more."""
    match term:
        case Apply("add", args) if sum(index in arg.free for arg in args) == 1:
            parts = [offset(arg, index) if index in arg.free else _whole(arg) for arg in args]
            return None if None in parts else sum(filter(None, parts))
    return 0 if term == index else None


def _whole(term: Term) -> int | None:
    if term.op == "neg" and (size := _whole(term.children[0])) is not None:
        return -size
    return int(term.value) if isinstance(term, Number) and term.value.denominator == 1 else None
