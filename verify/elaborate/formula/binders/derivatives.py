r"""Derivatives: `\frac{d}{dx}`, `\frac{\partial f}{\partial x}`, `\partial_x` and `\nabla`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from verify.elaborate.context import Definition
from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.reader import SLOT, Cursor, Reader, Refused, stop
from verify.operators import is_scalar, kind_of, loose_shape
from verify.syntax.layout import Form, Node, Row, grouped, has_sign, is_name, listed, names_in, split, text_of, walk
from verify.syntax.layout.nodes import CURLY, EVALUATION, GROUP, ROUND, SQUARE
from verify.syntax.layout.vocabulary import ADDITIVE, DIFFERENTIALS, MEANS
from verify.syntax.tokens import Unreadable
from verify.terms import ONE, ZERO, Apply, Kind, Role, Symbol, Term, apply, op_of, rewrite, substitute, subterms

Body = Callable[[], Term]
_PARTIAL = r"\partial"


def derivative(reader: Reader, cursor: Cursor) -> Term | None:
    node = cursor.peek()
    if node.sign == r"\nabla":
        return _gradient(reader, cursor)
    if (term := slashed(reader, cursor)) is not None:
        return term
    if node.bracket == EVALUATION and len(node.inside) == 1 and _is_operator(node.inside[0]):
        # The bar on the operator alone says where to take the derivative of what follows.
        operand = cursor.term_at(cursor.index + 1)
        cursor.index += 1 + len(operand)
        return reader.formula((replace(node, args=((*node.inside, *operand),)),))
    if _is_operator(node) and (bar := cursor.peek(1)).bracket == EVALUATION and _sets_variable(bar, node):
        # Nobody differentiates what no longer has the variable, so the bar comes after the derivative.
        cursor.index += 2
        return reader.formula((replace(bar, args=((node, grouped(bar.inside, ROUND)),)),))
    if node.command == r"\frac" and all(part and part[0].latex == r"\delta" for part in node.args):
        _doubt_variation(reader, node)
    if node.command == r"\frac" and _is_material(node) and not reader.knows("D"):
        raise Refused(f"the material derivative `{node.bare.latex}` is not read", node.token)
    if node.sign == _PARTIAL and node.sub:
        cursor.take()
        variables = [(inner,) for inner in node.sub if inner.sign != ","] * _order(node)
        return _successive(reader, variables, lambda: following(reader, cursor, node), node)
    if node.command == r"\frac" and _is_derivative(reader, node):
        cursor.take()
        return _quotient(reader, cursor, node)
    return None


def _sets_variable(bar: Node, operator: Node) -> bool:
    variables = names_in(operator.args[1] if operator.args else operator.sub)
    return not bar.sup and has_sign(bar.sub, ("=",)) and bar.sub[0].name in variables


def slashed(reader: Reader, cursor: Cursor) -> Term | None:
    """`d/dx`, `dy/dx` and `∂²f/∂x²`."""
    if not _is_d(d := cursor.peek()):
        return None
    width = 1 + bool(cursor.peek(1).name)
    slash, again, variable = (cursor.peek(width + ahead) for ahead in range(3))
    if slash.sign != "/" or again.latex != d.text or not variable.name or variable.word:
        return None
    if d.name == "d" and reader.knows("d"):
        return None
    top = cursor.row[cursor.index : cursor.index + width]
    cursor.index += width + 3
    return _quotient(reader, cursor, Node(Form.COMMAND, r"\frac", d.token, (top, (again, variable))))


def _doubt_variation(reader: Reader, fraction: Node) -> None:
    if reader.context.stated and len(fraction.args[1]) == 2 and not reader.knows(r"\delta"):
        reader.guess(f"`{fraction.bare.latex}` is a quotient, not a derivative")


def _is_material(fraction: Node) -> bool:
    top, bottom = fraction.args
    return len(bottom) == 2 and bool(top) and top[0].name == bottom[0].latex == "D" and bool(bottom[1].name)


def _is_d(node: Node) -> bool:
    return node.sign == _PARTIAL or (node.name in DIFFERENTIALS and not node.sub)


def _is_derivative(reader: Reader, fraction: Node) -> bool:
    """Whether a plain `d` on both lines is no factor."""
    top, bottom = fraction.args
    if not (top and bottom and _is_d(top[0]) and _is_d(bottom[0])):
        return False
    if top[0].name != "d":
        return True
    variables = _variables(bottom)
    if has_sign(top, ADDITIVE) or not all(len(row) == 1 and (row[0].name or row[0].bracket) for row in variables):
        return False
    letters = {row[0].text for row in variables}
    return not reader.knows("d") or len(top) <= 2 or any(node.name in letters for node in walk(top[1:]))


def _variables(bottom: Row) -> list[Row]:
    variables: list[Row] = []
    for node in bottom:
        if _is_d(node) and (not variables or variables[-1]):
            variables.append(())
        else:
            variables[-1] += (node,)
    return variables


def _order(node: Node) -> int:
    return scripts.order_of(node, node.sup) if node.sup else 1


def _quotient(reader: Reader, cursor: Cursor, node: Node) -> Term:
    (d, *top), variables = node.args[0], _variables(node.args[1])
    if not all(len(row) == 1 for row in variables):
        raise stop("the variable of {} was not understood", node)
    letters = [row[0] for row in variables]
    if _order(d) > len(letters):
        letters = [letter.without_sup for letter in letters for _ in range(_order(letter))]
    if _order(d) != len(letters):
        raise stop("the orders above and below the line of {} differ", node)
    if len(letters) == 2 and letters[1] == replace(letters[0], primes=1):  # the ∂β ∂β′ of a Hessian
        letters = [letters[0]] * 2
    is_transposed = [scripts.is_transpose_mark(letter.sup) for letter in letters]
    variables = [(letter.without_sup if flag else letter,) for letter, flag in zip(letters, is_transposed, strict=True)]
    if len(top) == 1 and _takes_arguments(reader, top[0], cursor.peek(), node):
        return _of_function(reader, top[0], cursor.take(), variables, node)
    if len(top) == 2 and _is_at_an_estimate(reader, top, variables):
        reader.guess(f"`{node.bare.latex}` is a derivative of `{top[0].latex}`, taken at that point")
        return scripts.scripted(reader, _of_function(reader, top[0], top[1], variables, node), node)
    body = (lambda: reader.formula(tuple(top))) if top else (lambda: following(reader, cursor, node))
    value = _successive(reader, variables, body, node)
    is_turned = is_transposed == [True] and ONE in loose_shape(value)
    return scripts.scripted(reader, apply("transpose", value) if is_turned else value, node)


def _is_at_an_estimate(reader: Reader, call: Sequence[Node], variables: Sequence[Row]) -> bool:
    """As in ∂ℓ(θ̂)/∂θ, where θ̂ is one value of θ."""
    (function, bracket), letter = call, variables[0][0].latex
    is_call = bool(function.name) and not reader.knows(function.name) and len(function.word) < 2
    point = text_of(bracket.inside) if bracket.bracket == ROUND and not bracket.has_scripts else ""
    is_marked = point in (rf"\hat{{{letter}}}", f"{letter}_0", f"{letter}^*")
    return is_call and is_marked and len({*variables}) == 1 and not reader.context.stated


def _takes_arguments(reader: Reader, function: Node, bracket: Node, node: Node) -> bool:
    r"""Whether `\frac{df}{dx}(a)` is the derivative of a function, taken at `a`."""
    name = function.latex
    if bracket.bracket != ROUND or bracket.spaced or node.has_scripts or reader.knows(name):
        return False
    is_function = (Role.FUNCTION, name) in reader.context.names and name not in reader.context.dependences
    if not is_function and name not in ("f", "g", "h"):
        return False
    is_doubtful = has_sign(bracket.inside, ADDITIVE) and not has_sign(bracket.inside, (",",))
    return not is_doubtful or reader.reaches((node,), (bracket,), usually=True)


def _of_function(reader: Reader, function: Node, bracket: Node, variables: Sequence[Row], node: Node) -> Term:
    """The derivative of the function itself, at the arguments in the bracket."""
    reader.uses.called[function.latex] = True
    if len(arguments := listed(bracket.inside)) > 1:
        if not all(variable in arguments for variable in variables):
            raise stop("it is not clear in which argument {} is taken", node)
        value = _successive(reader, variables, lambda: reader.formula((function, bracket.bare)), node)
    else:
        call = (function, replace(bracket.bare, args=((SLOT,),)))
        with reader.binding({SLOT.text: reader.formula(bracket.inside)}):
            value = _successive(reader, [(SLOT,)] * len(variables), lambda: reader.formula(call), node)
    return scripts.scripted(reader, value, bracket)


def following(reader: Reader, cursor: Cursor, node: Node) -> Term:
    """The product after an operator. A bracket straight after it may be all that it is meant to cover."""
    if not cursor.at_factor and cursor.peek().sign not in ADDITIVE:
        raise stop("nothing follows {}", node)
    (row, *_), bars = split(cursor.term_at(cursor.index), (r"\rvert",))
    if len(row) > 1 and row[0].bracket in (ROUND, SQUARE, CURLY) and not row[0].has_scripts:
        is_parted = row[0].bracket != ROUND or row[1].sign in (r"\cdot", r"\times") or row[1].spaced
        if not reader.reaches((node, row[0]), row[1:], usually=reader.context.stated or not is_parted):
            return reader.factor(cursor)
    later = next((at for at in range(1, len(row)) if _is_operator(row[at]) and not _is_operator(row[0])), 0)
    if later and node.word != "lim" and not reader.reaches((node, *row[:later]), row[later:], reader.context.stated):
        row = row[: later - (row[later - 1].sign == r"\cdot")]
    elif not bars:
        return reader.addend(cursor)
    cursor.index += len(row)
    return reader.formula(row)


def _is_operator(node: Node) -> bool:
    is_fraction = node.command == r"\frac" and len(node.inside) == 1 and _is_d(node.inside[0]) and bool(node.args[1])
    return node.sign in (r"\nabla", _PARTIAL) or (is_fraction and _is_d(node.args[1][0]))


def _gradient(reader: Reader, cursor: Cursor) -> Term:
    node = cursor.take()
    function, bracket = cursor.peek(), cursor.peek(1)
    is_unknown = not reader.knows(function.name) and len(function.word) < 2 and function.name not in MEANS
    is_call = bool(function.name) and is_unknown and not function.sup and bracket.bracket == ROUND
    if is_call and not has_sign(bracket.inside, (",", ";")) and _is_elsewhere(reader, node, function, bracket):
        cursor.index += 2
        return _of_function(reader, function, bracket, [(SLOT,)] * _order(node), node)
    if is_call and not (node.sub or reader.context.stated) and has_sign(bracket.inside, (",", ";")):
        cursor.index += 2
        return _in_first_argument(reader, function, bracket, node)
    variable = node.sub or _parameter(reader, function, node)
    if len(listed(variable)) > 1:
        raise stop("{} names several variables", node)
    variables = [variable] * _order(node)
    if is_call and (bracket.has_scripts or cursor.peek(2).sign == r"\cdot"):
        cursor.index += 2
        value = _successive(reader, variables, lambda: reader.formula((function, bracket.bare)), node)
        return scripts.scripted(reader, value, bracket)
    return _successive(reader, variables, lambda: following(reader, cursor, node), node)


def _in_first_argument(reader: Reader, function: Node, bracket: Node, nabla: Node) -> Term:
    first = split(bracket.inside, (",", ";"))[0][0]
    call = (function, replace(bracket.bare, args=((SLOT, *bracket.inside[len(first) :]),)))
    reader.guess(f"the gradient of `{function.latex}` is that in its first argument")
    with reader.binding({SLOT.text: reader.formula(first)}):
        value = _successive(reader, [(SLOT,)] * _order(nabla), lambda: reader.formula(call), nabla)
    return scripts.scripted(reader, value, bracket)


def _is_elsewhere(reader: Reader, nabla: Node, function: Node, bracket: Node) -> bool:
    r"""Whether the gradient is that of the function at another point: `\nabla f(y)`, `\nabla_x f(x_t)`."""
    if not nabla.sub:
        return True
    if any(node.name == nabla.sub[0].name for node in walk(function.sub)):
        return False
    variable, argument = reader.formula(nabla.sub), reader.formula(bracket.inside)
    if variable in subterms(argument) or loose_shape(variable) != loose_shape(argument):
        return False
    reader.guess(f"`{text_of((nabla, function, bracket.bare))}` is the gradient of `{function.latex}` at that point")
    return True


def _parameter(reader: Reader, function: Node, nabla: Node) -> Row:
    meaning = reader.context.names.get((Role.FUNCTION, function.name))
    if not isinstance(meaning, Definition) or len(meaning.parameters) != 1:
        raise stop(r"{} names no variable; write `\nabla_x`", nabla)
    return (Node(Form.NAME, meaning.parameters[0], nabla.token),)


def _successive(reader: Reader, variables: Sequence[Row], body: Body, node: Node) -> Term:
    if len(variables) > scripts.MAX_ORDER:
        raise Refused(f"a derivative is of an order above {scripts.MAX_ORDER}", node.token)
    if not variables:
        return body()
    inner = partial(_successive, reader, variables[1:], body, node)
    return reader.nested(node.token, lambda row: _by(reader, row, inner, node), variables[0])


def _by(reader: Reader, row: Row, body: Body, node: Node) -> Term:
    if len(row) == 1 and row[0].bracket in (ROUND, GROUP) and not row[0].has_scripts:
        row = row[0].inside
    if not is_name(row):
        raise stop("the variable of {} was not understood", node)
    name = text_of(row)
    reader.uses.differentiated.add(name)
    is_constant = name in ("e", r"\pi") and not reader.knows(name)
    at = reader.undeclared((Role.VARIABLE, name)) if is_constant else reader.formula(row)
    if isinstance(at, Apply) and at.op in ("entry", "member") and row != (SLOT,):
        return _by_component(reader, at, body())
    variable = reader.placeholder("t" if row == (SLOT,) else name, loose_shape(at), max(Kind.REAL, kind_of(at)))
    values: dict[str, Term] = {name: variable}
    if row[0].sup and op_of(at) == "pow":
        if text_of(row[0].sup) != "2":
            raise stop("the variable of {} was not understood", node)
        variable = reader.placeholder("v")
        values = {name: variable, row[0].without_sup.latex: apply("sqrt", variable)}
    with reader.binding(values, moving=row != (SLOT,)):
        inner = body()
    if variable not in inner.free:
        if (name in ("i", "j", "k") or kind_of(at) < Kind.REAL) and any(one.role for one in inner.free):
            raise stop("{} is taken by a coordinate that is not named", node)
        _note_dependence(reader, inner, row[0], _PARTIAL in node.latex)
    return reader.close("derivative", variable, inner, at)


def _note_dependence(reader: Reader, body: Term, variable: Node, is_partial: bool) -> None:
    """Nobody differentiates a constant: in dy/dx, y varies with x. In ∂y²/∂x it may well not."""
    uses = reader.uses
    letters = sorted(body.free & uses.seen.keys(), key=lambda symbol: symbol.name)
    if not letters or (variable.sub and Symbol(variable.name, role=Role.FAMILY) in letters):
        return
    reader.guess(f"what is differentiated does not vary with `{variable.latex}`")
    is_clear = op_of(body) in ("", "call") if is_partial else reader.context.stated or len(letters) == 1
    names = [one.name for one in letters if not one.role and uses.seen[one] not in uses.kinds]
    constants = {"a", "b", "c", "k", "C"} - uses.called.keys()
    names = [name for name in names if name not in (*constants, variable.latex)] if is_clear else []
    for name in [name for name in names if name[0] in "fghuvwxyz" or name[0].isupper()] or names:
        uses.dependences.setdefault(name, {})[variable,] = None


def _by_component(reader: Reader, component: Apply, body: Term) -> Term:
    """The rate at which the body changes as one entry of a matrix, or one member of a family, does."""
    whole, *where = component.args
    if not isinstance(whole, Symbol) or whole not in body.free:
        raise Unreadable("a derivative by an entry is read only where the entry's own matrix or family is in the body")
    t = reader.placeholder("t", loose_shape(component))
    if component.op == "entry" and is_scalar(body):
        variable = reader.placeholder(whole.name.partition("#")[0], whole.shape)
        gradient = reader.close("derivative", variable, substitute(body, {whole: variable}), whole)
        return apply("entry", gradient, *where)
    if component.op == "entry":
        rows, columns = whole.shape
        unit = apply("column", apply("identity", rows), where[0])
        unit = unit if columns == ONE else unit * apply("row", apply("identity", columns), where[1])
        return reader.close("derivative", t, substitute(body, {whole: whole + t * unit}), ZERO)
    marks = [reader.placeholder("j", kind=Kind.INTEGER) for _ in where]  # so that no sum in the body captures an index

    def moved(term: Term) -> Term:
        if not (isinstance(term, Apply) and term.op == "member" and term.args[0] == whole):
            return term
        tests = [apply("indicator", apply("eq", i, j)) for i, j in zip(term.args[1:], marks, strict=False)]
        return term + apply("mul", *tests, t)

    varied = substitute(rewrite(body, moved), dict(zip(marks, where, strict=True)))
    return reader.close("derivative", t, varied, ZERO if is_scalar(t) else apply("zeros", *t.shape))
