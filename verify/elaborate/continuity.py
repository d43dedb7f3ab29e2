"""An unknown function is as smooth as its derivatives in the step need, and no more."""

from collections.abc import Container, Iterator

from verify.operators import plain
from verify.terms import Bind, Problem, Role, Symbol, Term, subterms


def unproved_continuity(problem: Problem, continuous: Container[str]) -> str:
    """Why the step cannot be confirmed, if the provers would take a limit inside a function that may jump."""
    parts = [part for term in (problem.claim, *problem.facts) for part in subterms(term)]
    smooth = {symbol for part in parts if part.op in ("partial", "derivative") for symbol in part.children[0].free}
    limits = [part for part in parts if isinstance(part, Bind) and part.op == "limit"]
    for function in (function for limit in limits for function, _ in _calls(limit)):
        if function not in smooth and function.name not in continuous and not _is_one_limit(function, parts):
            return (
                f"It may need {plain(function)} to be continuous; if so, say `{function.name} \\text{{ continuous}}`."
            )
    return ""


def _calls(limit: Bind) -> Iterator[tuple[Symbol, Term]]:
    for part in subterms(limit.body):
        function = part.children[0] if part.op == "call" and limit.variable in part.free else None
        if isinstance(function, Symbol) and function.role is Role.FUNCTION:
            yield function, part


def _is_one_limit(function: Symbol, parts: list[Term]) -> bool:
    """Whether all that is used of the function is one and the same limit, as in the sum rule."""
    calls = {part for part in parts if part.op == "call" and part.children[0] == function}
    limits = [part for part in parts if isinstance(part, Bind) and part.op == "limit" and function in part.free]
    outside = any(function in part.free for part in _outside_limits(parts))
    return len(calls) == 1 and len({limit.args for limit in limits}) == 1 and not outside


def _outside_limits(parts: list[Term]) -> Iterator[Term]:
    """The calls that stand in a relation with no limit around them."""
    pending = [part for part in parts if part.op in ("eq", "ne", "lt", "le", "gt", "ge")]
    while pending:
        if (part := pending.pop()).op == "call":
            yield part
        pending += part.children if part.op != "limit" else ()
