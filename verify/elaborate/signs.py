"""A name has the sign of its definition: a norm is not negative, and a product of exponentials is positive."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from verify.elaborate.equations import Equation
from verify.operators import is_scalar, latex
from verify.terms import INFINITY, ONE, TWO, Bind, Given, Kind, Number, Symbol, Term, apply, bind, letters, subterms

_POSITIVE, _NOT_NEGATIVE, _UNKNOWN = "gt", "ge", ""


def defined_signs(claim: Term, equations: Sequence[Equation]) -> Iterator[Given]:
    definitions: dict[Term, list[Equation]] = {}
    for equation in (one for one in equations if one.is_binding or not one.right.free or _recurs(one)):
        if isinstance(equation.left, Symbol) or equation.left.op == "member":
            definitions.setdefault(_head(equation.left), []).append(equation)
    for head in sorted(letters(claim) & definitions.keys(), key=hash):
        source = next((one for one in definitions[head][:2] if head in one.right.free), definitions[head][0])
        is_general = not source.left.op or any(one.universal for one in definitions[head])
        if is_general and source.right.free and is_scalar(head) and (sign := _sign(head, definitions, frozenset())):
            count = max(len(part.children) for part in subterms(claim) if _head(part) == head) - 1
            indices = [Symbol(name, kind=Kind.INTEGER) for name in "ijkl"[: max(0, count)]]
            fact = apply(sign, apply("member", head, *indices) if indices else head, 0)
            closed = reduce(lambda body, index: bind("forall", index, body, ONE, INFINITY), indices, fact)
            yield replace(source.source, text=latex(fact), facts=(closed,))


def _recurs(equation: Equation) -> bool:
    return bool(equation.universal) and _head(equation.left) in equation.right.free


def _head(name: Term) -> Term:
    return name.children[0] if name.op == "member" else name


def _sign(term: Term, definitions: dict[Term, list[Equation]], assumed: frozenset[Term]) -> str:
    """A recurrence keeps the sign that it starts with."""
    if isinstance(term, Number):
        return _POSITIVE if term.value > 0 else _UNKNOWN
    if (head := _head(term)) in assumed:
        return _POSITIVE
    if head in definitions:
        signs = [_sign(one.right, definitions, assumed | {head}) for one in definitions[head][:2]]
        has_start = any(head not in one.right.free for one in definitions[head][:2])
        is_recursive = any(head in one.right.free for one in definitions[head][:2])
        is_whole = not term.op or any(one.universal or one.left == term for one in definitions[head][:2])
        return _UNKNOWN if not (has_start and is_whole) else _weakest(signs) if is_recursive else signs[0]
    if term.op == "exp" and is_scalar(term) and all(one.kind <= Kind.REAL for one in term.free):
        return _POSITIVE if not any(part.op == "imaginary" for part in subterms(term)) else _UNKNOWN
    if term.op in ("norm", "abs", "spectral", "sqrt") or (
        term.op == "pow" and term.children[0].op == "norm" and term.children[1] == TWO
    ):
        return _NOT_NEGATIVE
    if isinstance(term, Bind) and term.op == "sum" and term.args[0] == ONE and isinstance(term.args[1], Symbol):
        return _sign(term.body, definitions, assumed)
    if term.op in ("add", "mul", "div"):
        return _weakest([_sign(part, definitions, assumed) for part in term.children])
    return _UNKNOWN


def _weakest(signs: Sequence[str]) -> str:
    return min(signs)  # "" < "ge" < "gt"
