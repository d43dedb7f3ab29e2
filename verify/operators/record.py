"""An operator is one record. Each rule in it takes the node's parts: `args`, or `variable, body, *args`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from verify.numbers import Value
from verify.operators.notation import Printing
from verify.terms import Apply, Bind, Term

Changes = Sequence[Term | None]  # the differential of each child, or None for one that is constant


@dataclass(frozen=True)
class Operator:
    """`value` raises `Undefined` exactly where the domain in `sorts` fails; one test holds every record to that.

    An operator with no `value` is evaluated by a form of the evaluator, or else through its `meaning`, which is also
    how one with no `derivative` is differentiated. A `meaning` equals the term wherever the term is defined.
    """

    name: str
    printing: Printing
    value: Callable[..., Value] | None = None
    derivative: Callable[[Term, Changes], Term] | None = None
    meaning: Callable[..., Term | None] | None = None
    is_jumpy: bool = False  # not continuous, so a derivative may not pass an integral around it


OPERATORS: dict[str, Operator] = {}


def define(*operators: Operator) -> None:
    OPERATORS.update({operator.name: operator for operator in operators})


def parts_of(term: Apply | Bind) -> tuple[Term, ...]:
    return term.args if isinstance(term, Apply) else (term.variable, term.body, *term.args)


def meaning_of(term: Term) -> Term | None:
    """The term written with simpler operators, if its own is derived."""
    if isinstance(term, Apply | Bind) and (meaning := OPERATORS[term.op].meaning):
        return meaning(*parts_of(term))
    return None
