"""Events and their probabilities, and what follows a conditioning bar."""

import re
from collections.abc import Callable
from dataclasses import replace

from verify.elaborate.formula import logic
from verify.elaborate.formula.binders.sums import for_each
from verify.elaborate.formula.functions.standard import is_taken
from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.probability import densities
from verify.elaborate.formula.reader import Cursor, Reader, joined_by, stop
from verify.operators import kind_of
from verify.syntax.layout import Node, Row, has_sign, listed, names_in, split, text_of
from verify.syntax.layout.nodes import ARGUMENTS, CURLY, ROUND
from verify.syntax.layout.vocabulary import RELATIONS
from verify.terms import FALSE, TRUE, Kind, Role, Symbol, Term, apply, op_of

_CHANCES = ("P", r"\mathbb{P}", r"\mathrm{P}", r"\mathbf{P}", r"\mathrm{Pr}")
_COMPLEMENTS = ("c", "C", r"\mathrm{c}", r"\mathrm{C}")
_BARRED = re.compile(r"\\bar\{(.*)\}")

Mean = Callable[[Term], Term]


def probability(reader: Reader, cursor: Cursor) -> Term | None:
    node, bracket = cursor.peek(), cursor.peek(1)
    if node.text not in _CHANCES or node.primes or node.sup or bracket.bracket not in ARGUMENTS:
        return None
    subject, *given = split(bracket.inside, (r"\mid",))[0]
    if is_taken(reader, node.latex) or (Role.VARIABLE, node.latex) in reader.context.names:
        if bracket.bracket != ROUND or not has_sign(subject, RELATIONS):
            return None
    elif not has_sign(subject, RELATIONS) and not all(_names_event(reader, part) for part in listed(subject)):
        return None
    cursor.index += 2
    on_events = all(_names_event(reader, part) for row in given for part in listed(row))
    value = None if on_events or reader.context.stated else densities.density(reader, node, node.latex, bracket, [])
    if value is not None:
        return scripts.scripted(reader, value, bracket)
    note_measure(reader, node)
    event = _event(reader, subject)
    if not given:
        value = apply("probability", event)
    elif on_events and len(given) == 1:
        condition = _event(reader, given[0])
        value = apply("probability", apply("and", event, condition)) / apply("probability", condition)
    else:
        value = conditioned(reader, bracket.inside)[1](apply("indicator", event))
    return scripts.scripted(reader, value, bracket)


def is_the_measure(reader: Reader, script: Row) -> bool:
    """Whether it is the one so far. A list of variables may leave out those of a family that do not occur."""
    stems = [{node.name or node.sign for node in row} - {",", r"\dots"} for row in (reader.measure, script)]
    is_list = not has_sign(script, (r"\mid", r"\sim", "=")) and has_sign(reader.measure + script, (r"\dots",))
    is_picked = is_list and not names_in(script).isdisjoint(reader.locals)
    return reader.measure in ((), script) or (is_picked and stems[0] == stems[1] and not reader.context.stated)


def note_measure(reader: Reader, node: Node) -> None:
    """There is one probability, so a subscript that names none of the variables must be the same throughout."""
    if node.sub:
        if not is_the_measure(reader, node.sub):
            raise stop("a second distribution is read only with its variable, as in `E_{x \\sim q}`; not in {}", node)
        reader.measure = node.sub
        reader.guess(f"what has the subscript `{text_of(node.sub)}` is taken over all that is random")


def conditioned(reader: Reader, row: Row) -> tuple[Row, Mean]:
    """What stands before the bar, and the mean given what stands after it."""
    subject, *given = split(row, (r"\mid",))[0]
    if len(given) > 1:
        raise stop("{} has more than one bar", row)
    rows = [part for condition in given for part in listed(condition)]
    parts = [_event(reader, part) if _is_event(part) else reader.formula(part) for part in rows]
    events = [part for part in parts if kind_of(part) is Kind.BOOLEAN and op_of(part) not in ("", "member")]
    known = [part for part in parts if part not in events]

    def mean(x: Term) -> Term:
        return apply("conditional", x, *known) if known else apply("expectation", x)

    if not events:
        return subject, mean
    event = joined_by("and", events)
    weight = mean(apply("indicator", event)) if known else apply("probability", event)
    return subject, lambda x: mean(apply("indicator", event) * x) / weight


def _is_event(row: Row) -> bool:
    is_set = has_sign(row, (r"\cap", r"\cup", r"\setminus", r"\bigcup", r"\bigcap")) or (
        len(row) == 1 and row[0].bracket == CURLY
    )
    return is_set or logic.is_logical(row)


def _names_event(reader: Reader, row: Row) -> bool:
    """Of undeclared letters, the first capitals are events; X, Y and Z are variables."""
    if len(row) > 1 and all(node.name or node.sign == "-" for node in row):
        return all(_names_event(reader, (node,)) for node in row if node.name)
    if len(row) != 1 or not (row[0].name or row[0].bracket or row[0].command == r"\bar"):
        return _is_event(row)
    if not row[0].name:
        return _names_event(reader, row[0].inside)
    name = _BARRED.sub(r"\1", row[0].name)
    symbol = reader.context.names.get((Role.VARIABLE, name))
    if isinstance(symbol, Symbol) and reader.knows(name):
        return symbol.kind is Kind.BOOLEAN
    return name not in reader.locals and name in (*"ABCDEFGH", r"\Omega")


def _event(reader: Reader, row: Row) -> Term:
    """An event, written as a condition or as a set."""
    if has_sign(row, RELATIONS):
        return logic.conjunction(reader, row)
    if len(row) == 2 and row[0].sign in (r"\bigcup", r"\bigcap"):
        deny = (lambda event: apply("not", event)) if row[0].sign == r"\bigcup" else (lambda event: event)
        return deny(for_each(reader, row[0], row[1:], lambda: deny(_event(reader, row[1:]))))
    for op, signs in (("and", (",",)), ("or", (r"\cup", r"\lor")), ("and", (r"\cap", r"\land", r"\setminus", "-"))):
        (first, *rest), between = split(row, signs)
        if between:
            events = [_event(reader, first)]
            for sign, part in zip(between, rest, strict=True):
                events.append(
                    apply("not", _event(reader, part)) if sign.sign in (r"\setminus", "-") else _event(reader, part)
                )
            return apply(op, *events)
    if len(row) > 1 and all(node.name for node in row):
        return apply("and", *(_event(reader, (node,)) for node in row))
    event = reader.nested(row[0].token, lambda node: _simple_event(reader, node), row[0]) if len(row) == 1 else None
    return event or reader.want(reader.formula(row), Kind.BOOLEAN)


def _simple_event(reader: Reader, node: Node) -> Term | None:
    if text_of(node.sup) in _COMPLEMENTS:
        return apply("not", _event(reader, (node.without_sup,)))
    if node.primes == 1 and not reader.knows(node.latex):
        reader.guess("a prime on an event is its complement")
        return apply("not", _event(reader, (node.scripted(node.sub, node.sup),)))
    if barred := _BARRED.fullmatch(node.name):
        return apply("not", _event(reader, (replace(node, text=barred[1]),)))
    if node.command == r"\bar":
        return apply("not", _event(reader, node.inside))
    if node.bracket in ARGUMENTS and not node.has_scripts:
        return _event(reader, node.inside)
    return {r"\Omega": TRUE, r"\emptyset": FALSE}.get(node.text)
