"""Shannon's entropy and mutual information, of random variables or of a vector of probabilities."""

from collections.abc import Sequence

from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.reader import Cursor, Reader, stop
from verify.elaborate.formula.shapes import is_column
from verify.operators import is_random, latex, loose_shape
from verify.syntax.layout import has_sign, listed, split
from verify.syntax.layout.vocabulary import RELATIONS
from verify.terms import ONE, Kind, Term, apply

# A text has these where it says that its variables are discrete.
NAMES = {"H": r"\mathrm{Entropy}", "I": r"\mathrm{Information}"}


def entropy(reader: Reader, cursor: Cursor) -> Term | None:
    node, bracket = cursor.peek(), cursor.peek(1)
    if node.text not in NAMES.values() or not bracket.bracket:
        return None
    cursor.index += 2
    subject, *given = split(bracket.inside, (r"\mid",))[0]
    groups = split(subject, (";", ":") if has_sign(subject, (";", ":")) or node.text == NAMES["H"] else (",",))[0]
    if any(has_sign(part, RELATIONS) for part in (subject, *given)) or len(groups) != 1 + (node.text == NAMES["I"]):
        raise stop("{} is not a list of random variables", bracket)
    *parts, known = (
        [reader.formula(one) for row in rows for one in listed(row)] for rows in (*([one] for one in groups), given)
    )
    if len(parts) == len(parts[0]) == 1 and not known and is_column(p := parts[0][0]) and not is_random(p):
        k = reader.placeholder("i", kind=Kind.INTEGER)
        value = -reader.close(
            "sum", k, apply("entry", p, k, 1) * apply("log", apply("entry", p, k, 1)), ONE, loose_shape(p)[0]
        )
    elif not all(is_random(one) for part in (*parts, known) for one in part):
        raise stop("{} is not a list of random variables", bracket)
    else:
        value = (
            _given(parts[0], known)
            if not parts[1:]
            else _given(parts[0], known) - _given(parts[0], [*parts[1], *known])
        )
    return scripts.scripted(reader, value / apply("log", reader.formula(node.sub)) if node.sub else value, bracket)


def _given(variables: Sequence[Term], known: Sequence[Term]) -> Term:
    return _joint([*variables, *known]) - _joint(known) if known else _joint(variables)


def _joint(variables: Sequence[Term]) -> Term:
    return apply("entropy", *sorted({*variables}, key=latex))
