"""Derivatives, limits and evaluation bars."""

from collections.abc import Callable
from dataclasses import replace

from verify.operators import is_infinite, is_scalar, kind_of, loose_shape
from verify.reading.context import Definition
from verify.reading.formula import scripts
from verify.reading.formula.indices import is_counter
from verify.reading.formula.ranges import free_in
from verify.reading.formula.reader import Cursor, Reader, Refused, stop
from verify.reading.formula.shapes import total
from verify.reading.layout import Form, Node, Row, has_sign, listed, names_in, split, text_of, walk
from verify.reading.layout.nodes import CURLY, EVALUATION, GROUP, ROUND, SQUARE
from verify.reading.layout.vocabulary import ADDITIVE
from verify.reading.tokens import Unreadable
from verify.terms import ONE, ZERO, Apply, Kind, Role, Symbol, Term, apply, as_term, op_of, rewrite, substitute

Body = Callable[[], Term]
_MAX_ORDER = 12


def is_d(reader: Reader, node: Node) -> bool:
    return node.sign == r"\partial" or (node.name in ("d", r"\mathrm{d}") and not node.sub)


def derivative(reader: Reader, cursor: Cursor) -> Term | None:
    node = cursor.peek()
    if node.sign == r"\nabla":
        return _gradient(reader, cursor)
    if node.sign == r"\partial" and cursor.peek(2).sign == "/" and cursor.peek(3).sign == r"\partial":
        top, bottom = (cursor.row[at : at + 2] for at in (cursor.index, cursor.index + 3))
        cursor.index += 5
        return _quotient(reader, cursor, Node(Form.COMMAND, r"\frac", node.token, (top, bottom)))
    if node.sign == r"\partial" and node.sub:
        cursor.take()
        variables = [(inner,) for inner in node.sub if inner.sign != ","] * _order(node)
        return _successive(reader, variables, lambda: _following(reader, cursor, node), node)
    if node.text == r"\frac" and all(part and is_d(reader, part[0]) for part in node.args) and _variables(reader, node):
        cursor.take()
        return _quotient(reader, cursor, node)
    return None


def _order(node: Node) -> int:
    text = text_of(node.sup) or "1"
    if not text.isdigit() or len(text) > 2 or not 0 < int(text) <= _MAX_ORDER:
        raise stop(f"the order in {{}} is not a number from 1 to {_MAX_ORDER}", node)
    return int(text)


def _variables(reader: Reader, node: Node) -> list[Row]:
    """Those under the line of a fraction, if it is a derivative."""
    top, bottom = node.args
    variables: list[Row] = []
    for inner in bottom:
        if is_d(reader, inner) and (not variables or variables[-1]):
            variables.append(())
        else:
            variables[-1] += (inner,)
    is_sum = has_sign(top[2:], ADDITIVE) or (len(top) > 1 and top[1].sign in ADDITIVE and top[0].name == "d")
    is_product = top[0].name == "d" and (
        is_sum or (reader.knows("d") and len(top) > 1 and reader.context.stated and not _looks_derived(top, variables))
    )
    is_whole = all(len(row) == 1 and (row[0].name or row[0].bracket == ROUND) for row in variables)
    if top[0].sign and not is_whole:
        raise stop("the variable of {} was not understood", node)
    return variables if is_whole and not is_product else []


def _looks_derived(top: Row, variables: list[Row]) -> bool:
    return not names_in(top[1:]).isdisjoint(name for row in variables for name in names_in(row)) or len(top) == 2


def _quotient(reader: Reader, cursor: Cursor, node: Node) -> Term:
    top = node.args[0]
    variables = _variables(reader, node)
    order = _order(top[0])
    if order > len(variables):
        variables = [(row[0].without_sup,) for row in variables for _ in range(_order(row[0]))]
    transposed = [text_of(row[0].sup) in ("T", *scripts.TRANSPOSES) for row in variables]
    variables = [(row[0].without_sup,) if flag else row for row, flag in zip(variables, transposed, strict=True)]
    if order != len(variables):
        raise stop("the orders above and below the line of {} differ", node)
    if len(top) == 2 and (value := _at_arguments(reader, cursor, top[1], variables, node)) is not None:
        return value
    if len(top) == 1:
        value = _successive(reader, variables, lambda: _following(reader, cursor, node), node)
    else:
        value = _successive(reader, variables, lambda: reader.formula(top[1:]), node)
    if transposed == [True] and ONE in loose_shape(value):
        value = apply("transpose", value)
    return scripts.scripted(reader, value, node)


def _at_arguments(reader: Reader, cursor: Cursor, function: Node, variables: list[Row], node: Node) -> Term | None:
    r"""`\frac{df}{dx}(a)` is the derivative of the function, taken at `a`."""
    bracket, name = cursor.peek(), function.latex
    is_function = (Role.FUNCTION, name) in reader.context.names and name not in reader.context.dependences
    if (
        bracket.bracket != ROUND
        or bracket.spaced
        or node.has_scripts
        or reader.knows(name)
        or not (is_function or name in tuple("fgh"))
    ):
        return None
    arguments = listed(bracket.inside)
    if len(arguments) > 1 and not all(variable in arguments for variable in variables):
        raise stop("it is not clear in which argument {} is taken", node)
    options = {
        "argument": f"the bracket after `{node.latex}` is its argument",
        "factor": f"the bracket after `{node.latex}` multiplies",
    }
    if (
        len(arguments) == 1
        and has_sign(bracket.inside, ADDITIVE)
        and reader.choose(f"call {node.latex}", options) == "factor"
    ):
        return None
    cursor.take()
    reader.uses.called[name] = True
    if len(arguments) > 1:
        return scripts.scripted(
            reader, _successive(reader, variables, lambda: reader.formula((function, bracket.bare)), node), bracket
        )
    return _of_function(reader, function, bracket, len(variables), node)


def _of_function(reader: Reader, function: Node, bracket: Node, order: int, node: Node) -> Term:
    slot = (Node(Form.NAME, "#", node.token),)
    with reader.binding({"#": reader.formula(bracket.inside)}):
        value = _successive(
            reader, [slot] * order, lambda: reader.formula((function, replace(bracket.bare, args=(slot,)))), node
        )
    return scripts.scripted(reader, value, bracket)


def _following(reader: Reader, cursor: Cursor, node: Node) -> Term:
    """The product after an operator. A bracket straight after it may be all that it is meant to cover."""
    if not cursor.at_factor and cursor.peek().sign not in ADDITIVE:
        raise stop("nothing follows {}", node)
    first, rest = cursor.peek(), cursor.term_at(cursor.index)[1:]
    if first.bracket in (ROUND, SQUARE, CURLY) and not first.has_scripts and rest and rest[0].sign != r"\rvert":
        is_parted = first.bracket != ROUND or rest[0].sign in (r"\cdot", r"\times") or rest[0].spaced
        text = text_of((node, first))
        options = {"wide": f"`{text}` covers the factors after it", "narrow": f"`{text}` covers only its bracket"}
        if is_parted or not reader.context.stated:
            narrow_first = is_parted and not reader.context.stated
            if reader.choose(f"reach {text}", dict(reversed(options.items())) if narrow_first else options) == "narrow":
                return reader.factor(cursor)
    if has_sign(rest, (r"\rvert",)):
        row = split(cursor.term_at(cursor.index), (r"\rvert",))[0][0]
        cursor.index += len(row)
        return reader.formula(row)
    return reader.addend(cursor)


def _gradient(reader: Reader, cursor: Cursor) -> Term:
    node = cursor.take()
    name, bracket = cursor.peek(), cursor.peek(1)
    order = _order(node)
    is_call = bool(name.name) and len(name.word) < 2 and bracket.bracket == ROUND and not name.sup
    is_call = is_call and not reader.knows(name.name) and name.name not in ("E", r"\mathbb{E}")
    if (
        is_call
        and (not node.sub or node.sub[0].name not in names_in(bracket.inside) | names_in(name.sub))
        and len(listed(bracket.inside)) == 1
    ):
        # The gradient of the function itself, taken at the argument.
        cursor.index += 2
        reader.uses.called[name.latex] = True
        return _of_function(reader, name, bracket, order, node)
    if not node.sub:
        meaning = reader.context.names.get((Role.FUNCTION, name.name))
        if not isinstance(meaning, Definition) or len(meaning.parameters) != 1:
            raise stop(r"{} names no variable; write `\nabla_x`", node)
        node = replace(node, sub=(Node(Form.NAME, meaning.parameters[0], node.token),))
    variables = listed(node.sub) * order
    if len(variables) != order:
        raise stop("{} names several variables", node)
    if is_call and (bracket.has_scripts or cursor.peek(2).sign == r"\cdot"):
        cursor.index += 2
        return scripts.scripted(
            reader, _successive(reader, variables, lambda: reader.formula((name, bracket.bare)), node), bracket
        )
    return _successive(reader, variables, lambda: _following(reader, cursor, node), node)


def _successive(reader: Reader, variables: list[Row], body: Body, node: Node) -> Term:
    if len(variables) > _MAX_ORDER:
        raise Refused(f"a derivative is of an order above {_MAX_ORDER}", node.token)
    if not variables:
        return body()
    return _by(reader, variables[0], lambda: _successive(reader, variables[1:], body, node), node)


def _by(reader: Reader, row: Row, body: Body, node: Node) -> Term:
    if len(row) == 1 and row[0].bracket in (ROUND, GROUP) and not row[0].has_scripts:
        row = row[0].inside
    if len(row) != 1 or not row[0].name:
        raise stop("the variable of {} was not understood", node)
    name = text_of(row)
    at = (
        reader.undeclared((Role.VARIABLE, name))
        if name in ("e", r"\pi") and not reader.knows(name)
        else reader.formula(row)
    )
    if isinstance(at, Apply) and at.op in ("entry", "member"):
        return _by_component(reader, at, body())
    variable = reader.placeholder("t" if name == "#" else name, loose_shape(at), max(Kind.REAL, kind_of(at)))
    values: dict[str, Term] = {name: variable}
    if row[0].sup and isinstance(at, Apply) and at.op == "pow":
        if text_of(row[0].sup) != "2":
            raise stop("the variable of {} was not understood", node)
        variable = reader.placeholder("v")
        values = {name: variable, text_of((row[0].without_sup,)): apply("sqrt", variable)}
    with reader.binding(values, moving=name != "#"):
        inner = body()
    if variable not in inner.free:
        _note_dependence(reader, inner, row, r"\partial" in node.latex)
    return reader.close("derivative", variable, inner, at)


def _note_dependence(reader: Reader, body: Term, variable: Row, is_partial: bool) -> None:
    """Nobody differentiates a constant: in dy/dx, y varies with x."""
    letters = sorted(body.free & reader.uses.seen.keys(), key=lambda symbol: symbol.name)
    varying = [
        one
        for one in letters
        if one.role is Role.VARIABLE
        and reader.uses.seen[one] not in reader.uses.kinds
        and one.name not in tuple("abckC")
    ]
    varying = [one for one in varying if one.name[0] in "fghuvwxyz" or one.name[0].isupper()] or varying
    is_member = bool(variable[0].sub) and any(
        one.name == variable[0].name and one.role is Role.FAMILY for one in letters
    )
    if not is_member and (
        (reader.context.stated and not is_partial)
        or (len(letters) == 1 and (not is_partial or op_of(body) in ("", "call")))
    ):
        for symbol in varying:
            reader.uses.dependences.setdefault(symbol.name, {})[variable] = None
    if letters and not is_member:
        reader.guess(f"what is differentiated does not vary with `{text_of(variable)}`")


def _by_component(reader: Reader, component: Apply, body: Term) -> Term:
    """The rate at which the body changes as one entry of a matrix, or one member of a family, does."""
    whole, *where = component.args
    t = reader.placeholder("t", loose_shape(component))
    if not isinstance(whole, Symbol) or whole not in body.free:
        raise Unreadable("a derivative by an entry is read only where the entry's own matrix or family is in the body")
    if component.op == "entry":
        if is_scalar(body):
            variable = reader.placeholder(whole.name.partition("#")[0], whole.shape)
            return apply(
                "entry", reader.close("derivative", variable, substitute(body, {whole: variable}), whole), *where
            )
        rows, columns = whole.shape
        unit = apply("column", apply("identity", rows), where[0])
        unit = unit if columns == ONE else unit * apply("row", apply("identity", columns), where[1])
        return reader.close("derivative", t, substitute(body, {whole: whole + t * unit}), ZERO)
    marks = [reader.placeholder("j", kind=Kind.INTEGER) for _ in where]

    def moved(term: Term) -> Term:
        if not (isinstance(term, Apply) and term.op == "member" and term.args[0] == whole):
            return term
        tests = [apply("indicator", apply("eq", i, j)) for i, j in zip(term.args[1:], marks, strict=False)]
        return term + apply("mul", *tests, t)

    varied = substitute(rewrite(body, moved), dict(zip(marks, where, strict=True)))
    return reader.close("derivative", t, varied, ZERO if is_scalar(t) else apply("zeros", *t.shape))


def limit(reader: Reader, cursor: Cursor) -> Term | None:
    node = cursor.peek()
    if node.word in ("limsup", "liminf"):
        raise stop("{} is not read", node)
    if node.word != "lim":
        return None
    cursor.take()
    (name, *rest), arrows = split(node.sub, (r"\to", r"\downarrow", r"\uparrow"))
    if len(arrows) != 1 or len(name) != 1 or not name[0].name or not rest[0]:
        raise stop(r"the limit {} is not of the form `\lim_{x \to a}`", node)
    target, side = rest[0], {r"\downarrow": 1, r"\uparrow": -1}.get(arrows[0].sign, 0)
    if len(target) > 1 and target[-1].sign in ("+", "-"):
        target, side = target[:-1], int(f"{target[-1].sign}1")
    elif (mark := text_of(target[-1].sup) or text_of(target[-1].sub)) in ("+", "-"):
        target, side = (
            (*target[:-1], replace(target[-1], sup=(), sub=() if not target[-1].sup else target[-1].sub)),
            int(f"{mark}1"),
        )
    point, letter = reader.formula(target), text_of(name)
    counts = is_counter(reader, letter) or (letter in tuple("nmkjN") and not reader.knows(letter))
    lowered = any(
        letter in names_in(inner.sub + (inner.sup if inner.sign == r"\sum" else ()))
        for inner in walk(cursor.term_at(cursor.index))
        if inner.sign != r"\int"
    )
    variable = reader.placeholder(
        letter, kind=Kind.INTEGER if is_infinite(point) and (counts or lowered) else Kind.REAL
    )
    with reader.binding({letter: variable}, moving=True):
        terms = [_following(reader, cursor, node)]
        while (
            cursor.peek().sign in ADDITIVE
            and not reader.context.is_declared((Role.VARIABLE, letter))
            and free_in(cursor.term_at(cursor.index + 1), letter)
        ):
            reader.guess(f"`{node.latex}` covers the terms after it that have `{letter}`")
            terms.append(reader.addend(cursor))
    return reader.close("limit", variable, total(terms), point, as_term(0 if is_infinite(point) else side))


def is_evaluation(node: Node) -> bool:
    is_bracket = node.bracket in (SQUARE, ROUND, CURLY) and not has_sign(node.inside, (",",))
    is_sequence = node.bracket != SQUARE and text_of(node.sub[1:]) == "= 1" and node.sub[0].name in tuple("ijkn")
    is_range = bool(node.sub and node.sup) and not _is_index(node)
    return node.bracket == EVALUATION or (is_bracket and not is_sequence and (is_range or has_sign(node.sub, ("=",))))


def _is_index(node: Node) -> bool:
    """`(Ax)_i^2` is the square of an entry, and `[x]_+^2` that of a positive part."""
    return text_of(node.sub) == "+" or all(inner.name in tuple("ijkl") or inner.sign == "," for inner in node.sub)


def evaluated_before(reader: Reader, cursor: Cursor, start: int, bar: Node) -> Term:
    if start and cursor.row[start - 1].sign in ADDITIVE and start > 1:
        reader.guess(f"the bar `{bar.latex}` covers only the term before it")
    return evaluated(reader, cursor.row[start : cursor.index - 1], bar)


def evaluated(reader: Reader, row: Row, node: Node) -> Term:
    r"""`[F]_a^b`, and `F|_{x=a}`."""
    if not node.sub:
        raise stop("the bar of {} says nothing of where to evaluate", node)
    ends = [_assignments(script) for script in (node.sub, node.sup) if script]
    letters = (
        [name for name, _ in ends[0] if name] or [name for name, _ in ends[-1] if name] or [_running(reader, row, node)]
    )
    values = [[reader.formula(value) for _, value in end] for end in ends]
    if any(len(end) != len(letters) for end in values):
        raise stop("the limits of {} were not understood", node)
    variables = [reader.placeholder(name, loose_shape(value)) for name, value in zip(letters, values[0], strict=True)]
    with reader.binding(dict(zip(letters, variables, strict=True)), moving=True):
        body = reader.formula(row)

    def at(end: list[Term]) -> Term:
        if len(end) == 1 and is_infinite(end[0]):
            return reader.close("limit", variables[0], body, end[0], ZERO)
        return substitute(body, dict(zip(variables, end, strict=True)))

    return at(values[0]) if len(values) == 1 else at(values[1]) - at(values[0])


def _assignments(script: Row) -> list[tuple[str, Row]]:
    pairs = [split(part, ("=",))[0] for part in listed(script)]
    return [(text_of(pair[0]) if len(pair) == 2 else "", pair[-1]) for pair in pairs]


def _running(reader: Reader, row: Row, node: Node) -> str:
    """The variable of an evaluation that names none: that of the formula's integrals, or the likeliest letter."""
    present = {inner.name for inner in walk(row) if inner.name and not inner.word and not inner.sub} - {"e", r"\pi"}
    if len(present) == 1:
        return present.pop()
    integrated = [name for name in reader.context.integrated if name in present]
    if len(integrated) == 1:
        return integrated[0]
    in_limits = names_in(node.sub + node.sup)
    order = [*integrated, *"xtuyzsvwr", r"\theta", *sorted(present)]
    candidates = sorted(dict.fromkeys(name for name in order if name in present), key=lambda name: name in in_limits)[
        :4
    ]
    if not candidates:
        raise stop("{} has no variable", node)
    text = node.latex
    return reader.choose(f"variable {text}", {name: f"the variable of `{text}` is `{name}`" for name in candidates})
