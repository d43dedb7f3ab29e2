"""A sequence that grows only by factors, or only by terms, is their product or sum from its first member on."""

from collections.abc import Iterator
from dataclasses import replace

from verify.elaborate.conventions.proposals import Subject
from verify.elaborate.equations import Equation, indices_in
from verify.kernel.forms import joined
from verify.operators import is_scalar, latex
from verify.terms import ONE, ZERO, Symbol, Term, apply, bind, fresh
from verify.terms.offsets import offset


def unrolled(subject: Subject) -> Iterator[Equation]:
    """Where a step speaks of a last member, such as that at T."""
    is_at_the_end = any(index.name.isupper() for index in indices_in(subject.claim))
    members = [one for one in subject.equations if one.left.op == "member"] if is_at_the_end else []
    for rule in (one for one in members if one.right.op == "add" or (one.right.op == "mul" and is_scalar(one.right))):
        family, index, *others = rule.left.children
        firsts = [(family, first, *others) for first in (ZERO, ONE)]
        start = next((one for one in members if one.left.children in firsts and family not in one.right.free), None)
        for t in rule.universal & index.free if start else ():
            if start and t not in frozenset().union(*(one.free for one in (*others, start.right))):
                yield from _closed(rule, t, start)


def _closed(rule: Equation, t: Symbol, start: Equation) -> Iterator[Equation]:
    (family, index, *others), op = rule.left.children, rule.right.op
    before = [part for part in rule.right.children if family in part.free]
    if len(before) != 1 or before[0].op != "member" or [*before[0].children[2:]] != others:
        return
    shift, lag = offset(index, t), offset(before[0].children[1], t)
    if shift is not None and lag == shift - 1 and (op == "add" or all(map(is_scalar, rule.right.children))):
        n = fresh(replace(t, name="n"), rule.fact.free | rule.universal)
        steps = joined(op, [part for part in rule.right.children if part is not before[0]])
        ends: tuple[Term | int, ...] = (start.left.children[1] == ONE) - lag, n - shift if shift else n
        left = apply("member", family, n, *others)
        right = apply(op, start.right, bind("sum" if op == "add" else "product", t, steps, *ends))
        given = replace(rule.source, text=latex(apply("eq", left, right)))
        yield Equation(left, right, given, rule.universal - {t} | {n}, is_binding=True)
