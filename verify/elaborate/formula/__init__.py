"""From layout to terms, under a context.

`grammar` reads sums and products, `logic` what is looser, and `sets` what follows ∈. Each factor goes to the
folder that knows its kind: `naming`, `functions`, `brackets`, `binders`, `probability` or `dots`.

They share one `reader.Reader`, fit terms together with `shapes`, and on a page fall back on `atoms`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from verify.elaborate.context import Context, Key
from verify.elaborate.formula import logic
from verify.elaborate.formula.functions.call_or_product import only_applied
from verify.elaborate.formula.grammar import Grammar
from verify.elaborate.formula.reader import END, Guess, Reader, Refused, has_placeholder
from verify.elaborate.formula.shapes import is_vector, settled
from verify.elaborate.formula.uses import Uses
from verify.operators import shape_error
from verify.syntax.layout import Form, Node, Row, unmarked, walk
from verify.syntax.steps import APPROXIMATE, PROPORTIONAL, Step
from verify.terms import Span, Term, children, subterms

__all__ = ["Guess", "Meaning", "Reader", "Uses", "read", "read_link", "read_with", "spans_in", "term_of"]

MAX_HEIGHT = 120


@dataclass(frozen=True)
class Meaning:
    """What a row says under one context."""

    term: Term
    facts: tuple[Term, ...] = ()  # what the notation itself implies
    guesses: tuple[Guess, ...] = ()
    atoms: tuple[str, ...] = ()  # why each opaque atom is one
    used: frozenset[Key] = frozenset()
    abbreviation: tuple[Term, Term] | None = None  # of a given that defines: the head, and the body


def read(row: Row, context: Context) -> Meaning:
    """An expression, a relation or a logical formula. Raises `Unreadable`."""
    return read_with(lambda reader: reader.formula(row), context)


def read_link(left: Row, sign: str, right: Row, context: Context) -> Meaning:
    r"""One step of a chain. The sign may be an arrow, such as `\implies`, between two relations."""
    node = Node(Form.SIGN, sign, (*right, *left[-1:], END)[0].token)
    return read_with(lambda reader: term_of(reader, Step(left, node, right)), context)


def term_of(reader: Reader, step: Step) -> Term:
    """A step that holds only roughly, or up to a factor, is read as an equation."""
    reader.applied = only_applied(step.row)
    if step.guess:
        reader.guess(step.guess)
    if step.sign is None:
        return reader.formula(step.left)
    is_loose = step.sign.sign == APPROXIMATE or (step.constant_in and step.sign.sign == PROPORTIONAL)
    sign = replace(step.sign, text="=") if is_loose and not reader.context.stated else step.sign
    return logic.step(reader, unmarked(step.left), sign, unmarked(step.right))


def spans_in(step: Step, context: Context) -> list[tuple[Term, Span]]:
    """Where the author wrote each part of the step. Equal terms are one object, so they cannot carry this."""
    reader = Grammar(context)
    reader.spans, reader.written = [], {id(node) for node in walk(step.row)}
    term_of(reader, step)
    return reader.spans


def read_with(how: Callable[[Reader], Term], context: Context, uses: Uses | None = None) -> Meaning:
    """A prime on a matrix is a transpose or a new name, whichever alone fits the shapes."""
    reading = _read_once(how, context, uses)
    if "'" in context.choices or not any(guess.key == "'" for guess in reading.guesses):
        return reading
    other = _read_once(how, context.choosing({"'": "name"}), uses)
    fitting = [one for one in (reading, other) if not shape_error(one.term)]
    if len(fitting) != 1:
        # A new name is the wider reading, and a transposed vector is seldom written where a column would do.
        turned = (part.children[0] for part in subterms(reading.term) if part.op == "transpose")
        return other if fitting and all(map(is_vector, turned)) else reading
    return replace(fitting[0], guesses=tuple(guess for guess in fitting[0].guesses if guess.key != "'"))


def _read_once(how: Callable[[Reader], Term], context: Context, uses: Uses | None) -> Meaning:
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
    return Meaning(
        term, facts, tuple(reader.guesses.values()), tuple(reader.atoms), frozenset(reader.used), reader.abbreviation
    )
