"""Where the rules of differentiation may not hold: at kinks, across jumps, and past a limit."""

from verify.operators.record import OPERATORS
from verify.terms import Apply, Bind, Symbol, Term, mentions, subterms


def is_jumpy_in(term: Term, variable: Symbol) -> bool:
    nodes = (part for part in subterms(term) if isinstance(part, Apply | Bind))
    return any((OPERATORS[node.op].is_jumpy and variable in node.free) or _turns(node, variable) for node in nodes)


def _turns(node: Apply | Bind, variable: Symbol) -> bool:
    """Whether it divides by a size, as u/|u| does, which is the derivative of a kink."""
    parts = subterms(node.args[1]) if node.op == "div" else ()
    return any(variable in part.free and _is_size(part) for part in parts)


def _is_size(term: Term) -> bool:
    match term:
        case Apply("abs" | "norm") | Apply("sqrt", (Apply("pow"),)):
            return True
    return False


def has_kink(derivative: Bind) -> bool:
    """Whether the rules may leave it undefined at a point where it exists, as they do for x|x| at 0."""
    parts = (part for part in subterms(derivative.body) if derivative.variable in part.free)
    return any(
        isinstance(part, Apply) and part.op in ("abs", "max", "min", "cases", "indicator", "sign") for part in parts
    )


def passes_a_limit(derivative: Bind) -> bool:
    """Whether the rules take it inside an integral or a series, which needs the convergence to be uniform."""
    binders = (
        part for part in subterms(derivative.body) if isinstance(part, Bind) and derivative.variable in part.body.free
    )
    return any(part.op == "integral" or any(mentions(end, "infinity") for end in part.args) for part in binders)
