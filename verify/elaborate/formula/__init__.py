"""From layout to terms, under a context.

`grammar` reads sums and products, `logic` what is looser, and `sets` what follows ∈. Each factor goes to the
folder that knows its kind: `naming`, `functions`, `brackets`, `binders`, `probability` or `dots`.

They share one `reader.Reader`, fit terms together with `shapes`, and on a page fall back on `atoms`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from verify.elaborate.context import Context, Key
from verify.elaborate.formula import logic
from verify.elaborate.formula.grammar import Grammar
from verify.elaborate.formula.reader import Guess, Reader, Refused, has_placeholder
from verify.elaborate.formula.shapes import settled
from verify.elaborate.formula.uses import Uses
from verify.operators import shape_error
from verify.syntax.layout import Form, Node, Row, unmarked
from verify.terms import Term, children

__all__ = ["Guess", "Reader", "Reading", "Uses", "read", "read_link", "read_with"]

MAX_HEIGHT = 120


@dataclass(frozen=True)
class Reading:
    term: Term
    facts: tuple[Term, ...] = ()  # what the notation itself implies
    guesses: tuple[Guess, ...] = ()
    atoms: tuple[str, ...] = ()  # why each opaque atom is one
    used: frozenset[Key] = frozenset()
    abbreviation: tuple[Term, Term] | None = None  # of a given that defines: the head, and the body


def read(row: Row, context: Context) -> Reading:
    """An expression, a relation or a logical formula. Raises `Unreadable`."""
    return read_with(lambda reader: reader.formula(row), context)


def read_link(left: Row, sign: str, right: Row, context: Context) -> Reading:
    r"""One step of a chain. The sign may be an arrow, such as `\implies`, between two relations."""
    node = (
        Node(Form.SIGN, sign, right[0].token if right else left[-1].token) if left or right else Node(Form.SIGN, sign)
    )
    return read_with(lambda reader: logic.step(reader, unmarked(left), node, unmarked(right)), context)


def read_with(how: Callable[[Reader], Term], context: Context, uses: Uses | None = None) -> Reading:
    """A prime on a matrix is a transpose or a new name, whichever alone fits the shapes."""
    reading = _read_once(how, context, uses)
    if "'" in context.choices or not any(guess.key == "'" for guess in reading.guesses):
        return reading
    other = _read_once(how, context.choosing({"'": "name"}), uses)
    fitting = [one for one in (reading, other) if not shape_error(one.term)]
    if len(fitting) != 1:
        return reading
    return replace(fitting[0], guesses=tuple(guess for guess in fitting[0].guesses if guess.key != "'"))


def _read_once(how: Callable[[Reader], Term], context: Context, uses: Uses | None) -> Reading:
    reader = Grammar(context, uses)
    term = how(reader)
    level = [term]
    for _ in range(MAX_HEIGHT):
        if not (level := list({id(child): child for parent in level for child in children(parent)}.values())):
            break
    else:
        raise Refused(f"with its definitions expanded, the formula is nested more than {MAX_HEIGHT} deep")
    term = settled(reader, term)
    for key in sorted(reader.used & context.guessed.keys()):
        reader.guess(context.guessed[key])
    facts = tuple(fact for fact in reader.facts if not has_placeholder(fact))
    return Reading(
        term, facts, tuple(reader.guesses.values()), tuple(reader.atoms), frozenset(reader.used), reader.abbreviation
    )
