"""Notation that another trade, country or book reads otherwise."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from verify.elaborate.context import key_of
from verify.elaborate.conventions.proposals import Subject, Variant, worded
from verify.operators import is_scalar, shape_error
from verify.syntax.layout import Node, Row, transformed, walk
from verify.syntax.layout.nodes import ROUND
from verify.terms import (
    IMAGINARY,
    PI,
    Apply,
    Bind,
    Kind,
    Number,
    Role,
    Symbol,
    Term,
    apply,
    rewrite,
    substitute,
    subterms,
)

_COUNTS = tuple("nmkNjl")
_OF_WHOLES = ("floor", "ceil", "binomial", "factorial", "mod", "gcd")


def _undeclared(subject: Subject, names: Iterable[str]) -> list[Symbol]:
    symbols = (s for s in subject.claim.free if s.name in names and s.role is Role.VARIABLE and is_scalar(s))
    found = [s for s in symbols if not subject.context.is_declared(key_of(s)) and s.name not in subject.arbitrary]
    return sorted((symbol for symbol in found if not symbol.random), key=lambda symbol: symbol.name)


def _as_whole(symbols: list[Symbol]) -> Iterator[Variant]:
    """A lower index of a binomial coefficient, or a k in kπ, may be any integer."""
    kinds = {symbol: Kind.NATURAL if symbol.name in "nmN" else Kind.INTEGER for symbol in symbols}
    values: dict[Symbol, Term] = {one: replace(one, kind=kind) for one, kind in kinds.items() if kind < one.kind}
    if values:
        sets = (rf"{one.name} \in \mathbb{{{'N' if kinds[one] is Kind.NATURAL else 'Z'}}}" for one in values)
        yield Variant(worded(", ".join(sets)), partial(substitute, values=values))


def counted(subject: Subject) -> Iterator[Variant]:
    used = {symbol for part in subterms(subject.claim) if _needs_wholes(part) for symbol in part.free}
    return _as_whole([symbol for symbol in _undeclared(subject, _COUNTS) if symbol in used])


def _needs_wholes(term: Term) -> bool:
    match term:
        case Apply("pow", (Apply("neg" | "imaginary"), _)):
            return True
        case Apply("sin" | "cos" | "tan" | "exp", (angle,)):
            return PI in subterms(angle)
    return term.op in _OF_WHOLES


def whole_n(subject: Subject) -> Iterator[Variant]:
    return _as_whole([symbol for symbol in _undeclared(subject, ("n",)) if symbol.kind is Kind.REAL])


def imaginary_units(subject: Subject) -> Iterator[Variant]:
    """Side by side, i and j are more likely indices."""
    facts = Apply("and", (subject.claim, *subject.facts))
    units = [unit for unit in _undeclared(replace(subject, claim=facts), "ij") if unit.kind is Kind.REAL]
    if len(units) == 1 and not any(
        part.op in ("lt", "le", "gt", "ge") and units[0] in part.children for part in subterms(facts)
    ):
        values: dict[Symbol, Term] = {units[0]: IMAGINARY}
        names = [symbol.name for symbol in facts.free if symbol.name[0] in "zw" or len(facts.free) == 2]
        unknowns = (
            _undeclared(replace(subject, claim=facts), names)
            if facts.free - subject.claim.free or subject.claim.op != "eq" or subject.facts
            else []
        )
        values = {one: replace(one, kind=Kind.COMPLEX) for one in unknowns if one.kind is Kind.REAL} | values
        yield Variant(worded(rf"{units[0].name} := \sqrt{{-1}}"), partial(substitute, values=values))


def decimal_commas(subject: Subject) -> Iterator[Variant]:
    def decimal(node: Node) -> Row | None:
        return (replace(node, text=node.variant, variant=""),) if node.variant else None

    step = subject.step
    if any(node.variant for node in walk(step.row)):
        spelled = replace(step, left=transformed(step.left, decimal), right=transformed(step.right, decimal))
        yield Variant(worded("a comma in a number is a decimal comma"), step=spelled)


def _turned(term: Term) -> Term:
    def turned(part: Term) -> Term:
        is_laid_out = isinstance(part, Bind) and part.op == "derivative" and not is_scalar(part.variable)
        if (
            part.op == "entry"
            and (whole := part.children[0]).op == "transpose"
            and whole.children[0].op == "derivative"
        ):
            return apply("entry", whole.children[0], *part.children[1:])  # that by one entry has no layout
        return apply("transpose", part) if is_laid_out else part

    return rewrite(term, turned)


def _layouts(subject: Subject) -> Iterator[Variant]:
    """A gradient has the shape of its variable, but books differ on ∂f/∂x."""
    other = _turned(subject.claim)
    if other != subject.claim and not shape_error(other) and all(n.sign != r"\nabla" for n in walk(subject.step.row)):
        yield Variant(worded("a derivative by a vector or matrix has the transposed layout"), _turned)


def fitting_layout(subject: Subject) -> Iterable[Variant]:
    return _layouts(subject) if shape_error(subject.claim) else ()


def other_layout(subject: Subject) -> Iterable[Variant]:
    return () if shape_error(subject.claim) else _layouts(subject)


def other_units(subject: Subject) -> Iterator[Variant]:
    r"""A calculation shows which logarithm its author means by `\log`, and whether angles are in degrees."""

    def changing(ops: tuple[str, ...], change: Callable[[str, Term], Term]) -> Callable[[Term], Term]:
        return partial(rewrite, rule=lambda part: change(part.op, part.children[0]) if part.op in ops else part)

    nodes = [] if subject.claim.free else [*walk(subject.step.row)]
    if any(node.word == "log" for node in nodes) and all(node.word != "ln" for node in nodes):
        yield Variant(worded(r"\log = \log_2"), changing(("log",), lambda _, x: apply("logb", x, 2)))
        yield Variant(worded(r"\log = \log_{10}"), changing(("log",), lambda _, x: apply("logb", x, 10)))
    angles = [part.children[0] for part in subterms(subject.claim) if part.op in ("sin", "cos", "tan")] if nodes else []
    if angles and all(isinstance(angle, Number) for angle in angles):
        degrees = changing(("sin", "cos", "tan"), lambda op, x: apply(op, x * PI / 180))
        yield Variant(worded("angles are in degrees"), degrees)


def prime_counts(subject: Subject) -> Iterator[Variant]:
    """A π that only ever stands before a bracket which a product would not need."""
    rows = (subject.step.row, *(inner for node in walk(subject.step.row) for inner in node.rows if inner))
    uses = (
        [after for row in rows for node, after in pairwise((*row, row[0])) if node.name == r"\pi"]
        if PI in subterms(subject.claim)
        else []
    )
    if uses and all(after.bracket == ROUND and len(after.inside) == 1 and not after.has_scripts for after in uses):
        yield Variant(worded(r"`\pi` is a function, such as the count of primes"), is_decidable=False)
