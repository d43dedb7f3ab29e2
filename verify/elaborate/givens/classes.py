"""A given that puts a function in a class, as inequalities for all points."""

from collections.abc import Iterator, Sequence

from verify.document.classes import FunctionClass
from verify.elaborate.classes import first_order, interpolation
from verify.elaborate.formula import Reader
from verify.elaborate.formula.reader import stop
from verify.elaborate.givens.forms import Clause, Is, class_clauses
from verify.operators import is_scalar
from verify.syntax.layout import Row, split, text_of
from verify.terms import SCALAR, Role, Symbol, Term


def of_class(reader: Reader, clause: Clause, others: Sequence[Row]) -> list[Term]:
    return [fact for head in clause.heads for fact in _facts(reader, head.latex, clause, others)]


def _facts(reader: Reader, name: str, clause: Clause, others: Sequence[Row]) -> Iterator[Term]:
    if not clause.words:
        return
    function, context = reader.context.names.get((Role.FUNCTION, name)), reader.context
    types = (split(row, (":", r"\to"))[0] for row in others if text_of(row[:2]) == f"{name}:")
    if not all(
        text_of(domain).startswith(r"\mathbb{R}") and domain[1:] == () and not domain[0].sub for _, domain, *_ in types
    ):
        raise stop("a class of functions is read only on a whole space, and {} is on a part", clause.subject)
    if not isinstance(function, Symbol) or (name not in context.domains and context.has_matrices):
        raise stop(r"the space of {} is not known; write `f: \mathbb{{R}}^d \to \mathbb{{R}}`", clause.subject)
    kind, shape = FunctionClass(clause.words), context.domains.get(name, SCALAR)
    modulus = reader.formula(clause.rest) if clause.rest else None
    if not (is_scalar(function) or kind is FunctionClass.LIPSCHITZ) or not (modulus is None or is_scalar(modulus)):
        raise stop("{} has no such class", clause.subject)
    yield from first_order(function, shape, kind, modulus)
    kinds = {
        other.words
        for row in others
        for other in class_clauses(row)
        if other.form is Is.CLASSED and name in (head.latex for head in other.heads)
    }
    if modulus and kind is FunctionClass.SMOOTH and kinds & {FunctionClass.CONVEX, FunctionClass.STRONGLY_CONVEX}:
        yield interpolation(function, shape, modulus)
