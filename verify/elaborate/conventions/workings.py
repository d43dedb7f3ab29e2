"""Names whose values can be worked out from the page's equations: y′, ẋ, and the terms of a recurrence."""

import re
from collections.abc import Iterator
from dataclasses import replace

from verify.elaborate.conventions.proposals import Subject
from verify.elaborate.equations import Equation
from verify.elaborate.formula.dots.probes import constant
from verify.operators import is_scalar, latex
from verify.terms import (
    Kind,
    Number,
    Symbol,
    Term,
    apply,
    bind,
    letters,
    rewrite,
    substitute,
    subterms,
)

_DERIVED = re.compile(r"\\(?P<dots>d?dot)\{(?P<dotted>.+)\}|(?P<primed>[fghuvwy])(?P<primes>'+)")
_MOST_TERMS = 12


def derivatives(subject: Subject) -> Iterator[Equation]:
    for name in (part for part in subterms(subject.claim) if part.op in ("", "call")):
        head = (*name.children, name)[0]
        if isinstance(head, Symbol) and (match := _DERIVED.fullmatch(head.name)) and name.free <= subject.claim.free:
            order = len(match["primes"]) if match["primes"] else len(match["dots"]) - 2
            found = _definition(match["dotted"] or match["primed"], "t" if match["dots"] else "xt", subject)
            if found and len(name.children) in (0, 2) and (name.children or not head.role):
                (definition, variable), value = found, found[0].right
                for _ in range(order):
                    value = bind("derivative", variable, value, variable)
                yield _worked_out(
                    name, substitute(value, {variable: name.children[1]}) if name.children else value, definition
                )


def _definition(name: str, usual: str, subject: Subject) -> tuple[Equation, Symbol] | None:
    """The latest of that name, if it is a formula in one of the usual variables and in nothing that may move."""
    for equation in subject.equations:
        head = (*equation.left.children, equation.left)[0]
        if isinstance(head, Symbol) and head.name == name and equation.left.op in ("", "call") and is_scalar(head):
            variables = [one for one in letters(equation.right) if one.name in tuple(usual) and one.kind is Kind.REAL]
            others = letters(equation.right).difference(variables)
            is_explicit = not any(one.role or one.name[0] in "uvwxyz" or one.name in (r"\theta", "r") for one in others)
            is_explicit = is_explicit and equation.left.children[1:] in ((), tuple(variables))
            return (equation, variables[0]) if len(variables) == 1 and is_explicit and equation.is_binding else None
    return None


def recurrences(subject: Subject) -> Iterator[Equation]:
    """For each term with a number for its index, its value in the first terms."""
    known = {one.left: one for one in reversed(subject.equations) if not one.universal}
    for rule in (one for one in subject.equations if one.left.op == "member" and len(one.left.children) == 2):
        family, index = rule.left.children
        n = next(iter(index.free), None)
        if n is None or (shift := constant(index - n)) is None or family not in rule.right.free:
            continue
        values: dict[Term, Term] = {}
        wanted = [part for part in subterms(subject.claim) if part.children[:1] == (family,) and part.op == "member"]
        for place in range(_MOST_TERMS + 1) if any(isinstance(part.children[1], Number) for part in wanted) else ():
            name = apply("member", family, place)
            step = rewrite(substitute(rule.right, {n: Number(place - shift)}), lambda part: _looked_up(part, values))  # noqa: B023
            if not step.free and (value := constant(step)) is not None and _is_rational(step):
                values[name] = Number(value)
                yield from [_worked_out(name, values[name], rule)] * (name in wanted)
            elif name in known and not known[name].right.free:
                values[name] = known[name].right


def _looked_up(term: Term, values: dict[Term, Term]) -> Term:
    index = constant(term.children[1]) if term.op == "member" and len(term.children) == 2 else None
    return term if index is None else values.get(apply("member", term.children[0], Number(index)), term)


def _is_rational(term: Term) -> bool:
    """Whether a probe computes it exactly."""
    return all(part.op in ("", "add", "neg", "mul") or _is_small_power(part) for part in subterms(term))


def _is_small_power(term: Term) -> bool:
    parts = [*map(constant, term.children)] if term.op in ("pow", "div") else [None]
    is_small = all(part and max(abs(part.numerator), part.denominator) < 10**9 for part in parts)
    return is_small and (term.op == "div" or parts[1] in range(1, 20))


def _worked_out(name: Term, value: Term, source: Equation) -> Equation:
    given = replace(source.source, text=latex(apply("eq", name, value)))
    return Equation(name, value, given, is_binding=True, is_worked_out=True)
