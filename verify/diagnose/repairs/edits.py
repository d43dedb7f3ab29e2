"""The small edits that undo the usual slips, likeliest first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from quicktions import Fraction

from verify.operators import is_scalar, kind_of, loose_shape, same_shape
from verify.terms import (
    ONE,
    TWO,
    ZERO,
    Apply,
    Bind,
    Kind,
    Number,
    Role,
    Symbol,
    Term,
    apply,
    children,
    op_of,
    with_children,
)

Path = tuple[int, ...]

_TWINS = {"sin": "cos", "sinh": "cosh", "max": "min", "maximum": "minimum", "floor": "ceil", "sum": "product"}
_TWINS |= {"and": "or", "eig_min": "eig_max", "inverse": "pinv", "lt": "le", "gt": "ge"}
_TWINS |= {b: a for a, b in _TWINS.items()}
_WRAPPERS = ("transpose", "inverse", "sqrt", "abs", "factorial", "not", "log", "exp", "conj", "expectation", "trace")


@dataclass(frozen=True)
class Site:
    """A subterm, with the symbols that could stand there."""

    path: Path
    term: Term
    parent: Term
    scope: tuple[Symbol, ...]
    heads: tuple[Symbol, ...] = ()  # the claim's functions and families


def sites(claim: Term) -> list[Site]:
    """The right side comes first: a slip is usually made in the later member."""
    found: list[Site] = []
    heads = tuple(sorted((symbol for symbol in claim.free if symbol.role), key=lambda symbol: symbol.name))

    def visit(term: Term, path: Path, parent: Term, scope: tuple[Symbol, ...]) -> None:
        found.append(Site(path, term, parent, scope, heads))
        if op_of(term) in ("identity", "zeros", "ones", "partial") or len(found) > 400:
            return
        for k, child in enumerate(children(term)):
            is_name = k == 0 and op_of(term) in ("call", "member")
            is_point = k == 1 and isinstance(term, Bind) and child == term.variable
            if not (
                is_name or is_point or (k == 2 and op_of(term) == "entry" and loose_shape(children(term)[0])[1] == ONE)
            ):
                visit(child, (*path, k), term, (term.variable, *scope) if isinstance(term, Bind) and k == 0 else scope)

    symbols = tuple(sorted((s for s in claim.free if s.role is Role.VARIABLE), key=lambda s: s.name))
    for k, side in reversed(list(enumerate(children(claim)))):
        visit(side, (k,), claim, symbols)
    return found


def replaced(term: Term, path: Path, new: Term) -> Term:
    """As a person would write it: with no 2/4, and no 0 + x."""
    if not path:
        return new
    parts = list(children(term))
    parts[path[0]] = replaced(parts[path[0]], path[1:], new)
    match term.op, parts:
        case "div", [Number(top), Number(bottom)] if bottom and is_simple(top / bottom):
            return Number(top / bottom)
        case "add", [Number(0), rest] | [rest, Number(0)] if new == ZERO:
            return rest
    return with_children(term, parts)


def negated(term: Term) -> Term:
    if op_of(term) == "neg":
        return children(term)[0]
    return Number(-term.value) if isinstance(term, Number) else -term


def _signs(site: Site) -> Iterator[Term]:
    if op_of(site.parent) in ("sum", "product") and site.path[-1] == 2 and kind_of(site.term) is Kind.NATURAL:
        return  # an upper limit of -n only empties the range
    if op_of(site.term) == "neg" or (op_of(site.parent) not in ("neg", "mul", "div") and site.term != ZERO):
        yield negated(site.term)


def _numbers(site: Site) -> Iterator[Term]:
    if isinstance(site.term, Number):
        x = site.term.value
        is_factor = op_of(site.parent) in ("mul", "div", "pow", "matrix_power")
        yield from (Number(y) for y in (x + 1, x - 1, 2 * x, x / 2) if y != x and (y not in (0, 1) or not is_factor))


def _shifts(site: Site) -> Iterator[Term]:
    is_formula = is_scalar(site.term) and not isinstance(site.term, Number)
    if is_formula and (kind_of(site.term) in (Kind.NATURAL, Kind.INTEGER) or _is_argument(site)):
        yield from (site.term + 1, site.term - 1)


def _is_argument(site: Site) -> bool:
    """Whether it stands where being off by one is common."""
    return op_of(site.parent) in ("gamma", "polygamma") or (
        op_of(site.parent) in ("pow", "derivative") and site.path[-1] == 1
    )


def _wrappers(site: Site) -> Iterator[Term]:
    term = site.term
    if isinstance(term, Apply) and term.op in (*_WRAPPERS, "pow", "matrix_power"):
        yield term.args[0]
    if isinstance(term, Apply | Bind) and term.op in _TWINS:
        yield (
            Apply(_TWINS[term.op], term.args)
            if isinstance(term, Apply)
            else Bind(_TWINS[term.op], term.variable, term.body, term.args)
        )
    if not is_scalar(term) and op_of(term) != "transpose":
        yield apply("transpose", term)
    if not is_scalar(term) and same_shape(loose_shape(term), loose_shape(term)[::-1]):
        yield from (apply("inverse", term), apply("matrix_power", term, 2))
    if is_scalar(term) and term not in (ZERO, ONE):
        yield from (term**2, 1 / term, apply("sqrt", term))
        if not isinstance(term, Number):
            yield apply("abs", term)
        if kind_of(term) in (Kind.NATURAL, Kind.INTEGER) and term.free:
            yield apply("factorial", term)


def _orders(site: Site) -> Iterator[Term]:
    if isinstance(term := site.term, Apply) and term.op != "add" and len(term.args) > 1:
        for k in range(term.op in ("entry", "call", "member"), len(term.args) - 1):
            a, b = term.args[k : k + 2]
            if term.op != "mul" or not (is_scalar(a) or is_scalar(b)):
                yield Apply(term.op, (*term.args[:k], b, a, *term.args[k + 2 :]))


def _factors(site: Site) -> Iterator[Term]:
    if op_of(site.parent) not in ("mul", "neg") and site.term != ZERO:
        for factor in (TWO, *(symbol for symbol in site.scope if is_scalar(symbol))):
            yield from (factor * site.term, site.term / factor)


def _omissions(site: Site) -> Iterator[Term]:
    if isinstance(term := site.term, Apply) and term.op in ("add", "mul") and len(term.args) > 1:
        for k in range(len(term.args)):
            rest = term.args[:k] + term.args[k + 1 :]
            yield Apply(term.op, rest) if len(rest) > 1 else rest[0]
    elif isinstance(term, Apply) and term.op == "div":
        yield term.args[0]


def _letters(site: Site) -> Iterator[Term]:
    if isinstance(site.term, Symbol):
        yield from (other for other in site.scope if other != site.term and _sort(other) == _sort(site.term))


def _sort(symbol: Symbol) -> tuple[bool, bool]:
    return is_scalar(symbol), symbol.random


def _additions(site: Site) -> Iterator[Term]:
    """A factor that is a matrix, or a term, that was left out."""
    for symbol in site.scope:
        if not is_scalar(symbol) and op_of(site.parent) != "neg":
            yield from (symbol * site.term, site.term * symbol)
    if is_scalar(site.term) and len(site.path) == 1:
        yield from (site.term + 1, site.term - 1)


EditKind = Callable[[Site], Iterator[Term]]

SLIPS_OF_THE_PEN: Sequence[EditKind] = (_signs, _numbers, _shifts, _wrappers, _orders, _omissions, _factors, _letters)
ALL_EDITS: Sequence[EditKind] = (*SLIPS_OF_THE_PEN, _additions)
# Most edits would loosen an inequality until it held, which mends nothing.
EDITS_OF_A_BOUND: Sequence[EditKind] = (_numbers, _shifts)

_OTHER_RELATIONS = {
    "lt": ("le", "gt", "ge"),
    "le": ("ge",),
    "gt": ("ge", "lt", "le"),
    "ge": ("le",),
    "iff": ("implies",),
}


def other_relations(claim: Term) -> Iterator[Term]:
    if isinstance(claim, Apply):
        prefix, _, name = claim.op.rpartition("_")
        yield from (
            Apply(f"{prefix}_{other}" if prefix else other, claim.args) for other in _OTHER_RELATIONS.get(name, ())
        )
        if claim.op in ("iff", "implies"):
            yield Apply("implies", claim.args[::-1])


def is_simple(x: Fraction) -> bool:
    """Short enough to be what somebody meant to write."""
    return (x.denominator <= 1000 and abs(x.numerator) <= 10**6) or 10**8 % x.denominator == 0
