"""Expectations, variances and probabilities."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from verify.operators import is_random, is_scalar, kind_of, loose_shape
from verify.reading.formula import atoms, densities, laws, logic, scripts, standard
from verify.reading.formula.reader import Cursor, Reader, is_placeholder, joined_by, stop
from verify.reading.formula.standard import ARGUMENTS
from verify.reading.layout import Form, Node, Row, has_sign, listed, names_in, split, text_of
from verify.reading.layout.nodes import BARS, CURLY, DOUBLE_BARS, ROUND
from verify.reading.layout.vocabulary import ADDITIVE, RELATIONS
from verify.reading.tokens import Unreadable
from verify.terms import Kind, Role, Symbol, Term, apply, op_of, substitute

_MEANS = ("E", r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}")
_CHANCES = ("P", r"\mathbb{P}", r"\mathrm{P}", r"\mathbf{P}", r"\mathrm{Pr}")
_MOMENTS = {
    r"\mathrm{Var}": "Var",
    r"\mathbb{V}": "Var",
    r"\mathrm{Cov}": "Cov",
    r"\mathrm{Corr}": "Corr",
    r"\mathrm{SD}": "SD",
}
_SET_SIGNS = (r"\cap", r"\cup", r"\setminus")
_BARRED = re.compile(r"\\bar\{(.*)\}")

Mean = Callable[[Term], Term]


def operator(reader: Reader, cursor: Cursor) -> Term | None:
    node = cursor.peek()
    if node.text not in (*_MEANS, *_CHANCES, *_MOMENTS) or node.primes:
        return None
    if standard.is_taken(reader, node.without_sup.latex) and not _is_plainly_chance(reader, cursor):
        return None
    if node.text in _CHANCES:
        return _probability(reader, cursor)
    if node.text in ("E", r"\mathbf{E}") and not _has_operand(reader, cursor):
        return None
    cursor.take()
    bracket = cursor.peek()
    if bracket.bracket not in ARGUMENTS or _reaches_on(reader, cursor, node):
        start = cursor.index
        with reader.binding(_bound_by(reader, node.sub)[0]):
            reader.addend(cursor) if bracket.bracket in ARGUMENTS or bracket.word else standard.operand(
                reader, cursor, node
            )
        bracket = Node(Form.BRACKET, ROUND, node.token, (cursor.row[start : cursor.index],))
    else:
        cursor.take()
    value = averaged(reader, bracket.inside, node.sub, node) if node.text in _MEANS else _moment(reader, node, bracket)
    value = scripts.powered(reader, value, node.sup) if node.sup else value
    return scripts.scripted(reader, value, bracket)


def _is_plainly_chance(reader: Reader, cursor: Cursor) -> bool:
    bracket = cursor.peek(1)
    return cursor.peek().text in _CHANCES and bracket.bracket == ROUND and has_sign(bracket.inside, RELATIONS)


def _has_operand(reader: Reader, cursor: Cursor) -> bool:
    """Whether a plain `E` is an expectation, and not a quantity of that name."""
    node, following = cursor.peek(), cursor.peek(1)
    if following.bracket == ROUND and (Role.VARIABLE, node.latex) in reader.context.names:
        return False
    if following.bracket in ARGUMENTS:
        return text_of(node.sup) in ("", "2") and (not node.sub or node.sub[0].form is not Form.NUMBER)
    is_chancy = any(symbol.random and symbol.name in names_in((following,)) for symbol in reader.context.symbols)
    return following.bracket in (BARS, DOUBLE_BARS) or (is_chancy and not node.has_scripts)


def _reaches_on(reader: Reader, cursor: Cursor, node: Node) -> bool:
    """Whether the mean in `E(X − μ)²` or `E(X − μ)(Y − ν)` covers more than its bracket."""
    bracket = cursor.peek()
    is_sum = bracket.bracket == ROUND and has_sign(bracket.inside[1:], ADDITIVE) and node.text in _MEANS
    goes_on = cursor.peek(1).bracket == ROUND and not cursor.peek(1).spaced
    if not is_sum or not (goes_on or text_of(bracket.sup).isdigit()) or has_sign(bracket.inside, (r"\mid",)):
        return False
    text = text_of((node, bracket))
    options = {"wide": f"the mean in `{text}` is taken last", "narrow": f"the mean in `{text}` is of the bracket alone"}
    return reader.choose(f"reach {text}", options) == "wide"


def _bound_by(reader: Reader, script: Row) -> tuple[dict[str, Symbol], Row]:
    r"""The variables that `x \sim q` or `q(x)` averages over, and the distribution."""
    sides = split(script, (r"\sim",))[0]
    if len(sides) == 2:
        subject = sides[0][0].inside if len(sides[0]) == 1 and sides[0][0].bracket else sides[0]
    elif (
        len(script) == 2
        and script[1].bracket == ROUND
        and (has_sign(script[1].inside, (";",)) or len(script[0].text.removeprefix("\\mathrm")) < 4)
    ):
        subject = split(script[1].inside, (r"\mid", ";"))[0][0]
    else:
        return {}, script
    if not all(len(part) == 1 and part[0].name for part in listed(subject)):
        raise stop("the distribution {} was not understood", script)
    names = map(text_of, listed(subject))
    return {name: reader.placeholder(name, reader.shape_for(name)) for name in names}, sides[-1]


def averaged(reader: Reader, row: Row, script: Row, node: Node) -> Term:
    """The mean of the row, under the distribution in the script if there is one."""
    variables, law = _bound_by(reader, script)
    if not variables:
        if script:
            reader.guess(f"a mean with the subscript `{text_of(script)}` is over all that is random")
            if reader.measures.setdefault("", script) != script:
                raise stop("means under different distributions are read only with their variables, as in {}", node)
        subject, mean = _conditioned(reader, row)
        return mean(reader.formula(subject))
    with reader.binding(variables, moving=True):
        body = reader.formula(row)
    if len(variables) == 1 and has_sign(script, (r"\sim",)) and laws.is_named_law(law) and not is_random(body):
        with suppress(Unreadable):
            return _under_law(reader, *variables.values(), body, law)
    for place, (name, variable) in reversed(list(enumerate(variables.items()))):
        outer = dict(list(variables.items())[:place])
        hidden = {key: value for key, value in reader.locals.items() if key not in variables} | outer
        before, reader.locals = reader.locals, hidden
        measure = atoms.opaque(
            reader,
            (
                *law,
                *(Node(Form.NAME, f"[{key}]") for key in [name] * bool(place)),
                *(Node(Form.NAME, key) for key in outer),
            ),
        )
        reader.locals = before
        body = reader.close("average", variable, body, measure)
    reader.atoms[f"the distribution `{text_of(law)}` is not given"] = None
    return body


def _under_law(reader: Reader, variable: Symbol, body: Term, row: Row) -> Term:
    """The mean under a law that is known, as the expectation of a random symbol of its own."""
    law, conditions = laws.law(reader, row, variable.shape)
    if any(map(is_placeholder, law.free | body.free - {variable})) or loose_shape(law) != variable.shape:
        raise stop("the law {} varies", row)
    drawn = Symbol(f"{{{variable.name.partition('#')[0]}}}_{{{text_of(row)}}}", variable.shape, random=True)
    reader.facts |= dict.fromkeys([*conditions, apply("distributed", drawn, law)])
    return apply("expectation", substitute(body, {variable: drawn}))


def _conditioned(reader: Reader, row: Row) -> tuple[Row, Mean]:
    """What stands before the bar, and the mean given what stands after it."""
    subject, *given = split(row, (r"\mid",))[0]
    if not given:
        return subject, lambda x: apply("expectation", x)
    if len(given) > 1:
        raise stop("{} has more than one bar", row)
    parts = [_event(reader, part) if _is_event(reader, part) else reader.formula(part) for part in listed(given[0])]
    events = [part for part in parts if kind_of(part) is Kind.BOOLEAN and op_of(part) not in ("", "member")]
    known = [part for part in parts if part not in events]

    def plain(x: Term) -> Term:
        return apply("conditional", x, *known) if known else apply("expectation", x)

    if not events:
        return subject, plain
    event = joined_by("and", events)
    weight = plain(apply("indicator", event)) if known else apply("probability", event)
    return subject, lambda x: plain(apply("indicator", event) * x) / weight


def _moment(reader: Reader, node: Node, bracket: Node) -> Term:
    if node.sub:
        reader.guess(f"`{node.latex}` is over all that is random")
    subject, mean = _conditioned(reader, bracket.inside)
    values = [reader.formula(part) for part in listed(subject)]
    word = _MOMENTS[node.text]
    if len(values) not in {"Cov": (1, 2), "Corr": (2,)}.get(word, (1,)):
        raise stop(f"{{}} does not take {len(values)} arguments", node)

    def covariance(x: Term, y: Term | None = None) -> Term:
        if subject == bracket.inside:
            return apply("variance", x) if y is None else apply("covariance", x, y)
        first, second = (value - mean(value) for value in (x, x if y is None else y))
        return mean(first * (second if is_scalar(second) else apply("transpose", second)))

    if word == "Corr":
        return covariance(*values) / apply("sqrt", covariance(values[0]) * covariance(values[1]))
    return apply("sqrt", covariance(*values)) if word == "SD" else covariance(*values)


def _is_event(reader: Reader, row: Row) -> bool:
    return logic.is_logical(row) or has_sign(row, _SET_SIGNS) or (len(row) == 1 and row[0].bracket == CURLY)


def _names_event(reader: Reader, row: Row) -> bool:
    if len(row) != 1 or not (row[0].name or row[0].bracket or row[0].text == r"\bar"):
        return _is_event(reader, row)
    if not row[0].name:
        return _names_event(reader, row[0].inside)
    name = _BARRED.sub(r"\1", row[0].name)
    symbol = reader.context.names.get((Role.VARIABLE, name))
    if isinstance(symbol, Symbol) and reader.knows(name):
        return symbol.kind is Kind.BOOLEAN
    return name not in reader.locals and (name in tuple("ABCDEFGH") or name == r"\Omega")


def _probability(reader: Reader, cursor: Cursor) -> Term | None:
    node, bracket = cursor.peek(), cursor.peek(1)
    if bracket.bracket not in ARGUMENTS or node.sup:
        return None
    subject, *given = split(bracket.inside, (r"\mid",))[0]
    is_matrix = (Role.VARIABLE, node.text) in reader.context.names and not logic.is_logical(subject)
    if is_matrix or not all(_names_event(reader, part) or has_sign(subject, RELATIONS) for part in listed(subject)):
        return None
    conditions = [part for row in given for part in listed(row)]
    if not reader.context.stated and not all(_names_event(reader, part) for part in conditions):
        if (term := densities.density(reader, node, node.latex, bracket, [])) is not None:
            cursor.index += 2
            return scripts.scripted(reader, term, bracket)
    if node.sub:
        reader.guess(f"`{node.latex}` is the one probability measure")
        if reader.measures.setdefault("", node.sub) != node.sub:
            raise stop("probabilities under different measures, such as {}, are not read", node)
    cursor.index += 2
    event = _event(reader, subject)
    if not given:
        value = apply("probability", event)
    elif all(_names_event(reader, part) for part in conditions) and len(given) == 1:
        condition = _event(reader, given[0])
        value = apply("probability", apply("and", event, condition)) / apply("probability", condition)
    else:
        value = _conditioned(reader, bracket.inside)[1](apply("indicator", event))
    return scripts.scripted(reader, value, bracket)


def _event(reader: Reader, row: Row) -> Term:
    """An event, written as a condition or as a set."""
    if has_sign(row, RELATIONS):
        return logic.conjunction(reader, row)
    for signs, op in (((",",), "and"), ((r"\cup", r"\lor"), "or"), ((r"\cap", r"\land", r"\setminus"), "and")):
        parts, between = split(row, signs)
        if between:
            with reader.nested(between[0].token):
                events = [_event(reader, part) for part in parts]
            negated = [False, *(sign.sign == r"\setminus" for sign in between)]
            return apply(
                op, *(apply("not", event) if flag else event for event, flag in zip(events, negated, strict=True))
            )
    if len(row) != 1:
        return reader.want(reader.formula(row), Kind.BOOLEAN)
    node = row[0]
    if text_of(node.sup) in ("c", "C", r"\mathrm{c}", r"\mathrm{C}"):
        return apply("not", _event(reader, (node.without_sup,)))
    if (barred := _BARRED.fullmatch(node.name)) or (node.form is Form.COMMAND and node.text == r"\bar"):
        return apply("not", _event(reader, (replace(node, text=barred[1]),) if barred else node.inside))
    if node.bracket in ARGUMENTS and not node.has_scripts:
        return _event(reader, node.inside)
    if node.name == r"\Omega" or node.sign == r"\emptyset":
        return apply("and" if node.name else "or")
    return reader.want(reader.formula(row), Kind.BOOLEAN)
