"""Givens: what they declare and define, and the facts that they add."""

from collections.abc import Sequence
from dataclasses import replace

from verify.elaborate.context import Context
from verify.elaborate.formula import Meaning, Reader, read_with
from verify.elaborate.givens.declarations import declare, define
from verify.elaborate.givens.forms import Is, clauses_of
from verify.elaborate.givens.quantifiers import quantified
from verify.syntax.layout import Row
from verify.terms import TRUE, Term, apply, children

__all__ = ["declare", "define", "given_term", "read_given"]


def read_given(row: Row, context: Context, others: Sequence[Row] = ()) -> Meaning:
    """The facts of a given that the context has taken in by `declare`. Raises `Unreadable`."""
    reading = read_with(lambda reader: given_term(reader, row, others), context)
    return replace(reading, facts=(*children(reading.term), *reading.facts))


def given_term(reader: Reader, row: Row, others: Sequence[Row] = ()) -> Term:
    """The conjunction of its facts."""
    clauses = clauses_of(row)
    others = [other for other in others if other is not row or clauses[-1].form is Is.CLASSED]
    facts = [
        fact
        for clause in clauses
        for fact in quantified(reader, clause, others, [one.row for one in clauses if one is not clause])
    ]
    return apply("and", *(fact for fact in facts if fact not in (TRUE, apply("eq", 0, 0))))
