"""A name before a bracket: a call or a product. Declared, defined and unknown functions."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum

from verify.operators import is_scalar, shape_error
from verify.reading.context import Definition, Key, symbol_of
from verify.reading.formula import densities, indices, names, scripts, standard
from verify.reading.formula.ellipses import Run, column, listing
from verify.reading.formula.reader import SLOT, Cursor, Reader, stop
from verify.reading.formula.shapes import entrywise, is_column
from verify.reading.layout import Form, Node, Row, has_sign, names_in, parse, split, text_of
from verify.reading.layout.nodes import CURLY, ROUND, SQUARE
from verify.reading.layout.vocabulary import ADDITIVE, RELATIONS
from verify.terms import SCALAR, Role, Symbol, Term, apply, children, op_of

_SEPARATORS = (",", ";", r"\mid", r"\|")
_FUNCTION_LETTERS = frozenset([*"fgFG", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\ell", r"\mathcal{L}"])
_USUAL = {
    name: Definition(Role.FUNCTION, name, parse(body), ("x",))
    for name, body in {
        "relu": r"\max(0, x)",
        "sigmoid": r"\frac{1}{1 + \exp(-x)}",
        "softplus": r"\log(1 + \exp(x))",
        "logit": r"\log\frac{x}{1 - x}",
    }.items()
}


def stem_of(reader: Reader, node: Node) -> Node:
    """The function's name, without what differentiates it or raises it to a power."""
    is_label = names.has_label(reader, node) and not indices.raised(node)
    return node.scripted(node.sub, node.sup if is_label else ())


def call(reader: Reader, cursor: Cursor) -> Term | None:
    node, bracket = cursor.peek(), cursor.peek(1)
    if not node.name:
        return None
    name = stem_of(reader, node).latex
    if name == "d" and reader.context.stated and _may_be_differential(reader, bracket):
        reader.guess("`d` is a number, not a differential")
    is_applied = bracket.bracket in (ROUND, SQUARE, CURLY) and bool(bracket.inside)
    if not is_applied:
        key, extra = (
            _function_key(reader, node) if node.text in reader.context.function_letters else ((Role.FUNCTION, name), [])
        )
        if reader.context.is_declared(key) and not reader.knows(name):
            cursor.take()
            return _applied(reader, node, key, extra, _implied_arguments(reader, node, key))
        if not node.sub or not node.primes:
            reader.uses.alone[name] = None
        return None
    key, extra = _function_key(reader, node)
    if not _is_call(reader, node, key, bracket):
        return None
    cursor.index += 2
    value = None if reader.context.is_declared(key) else densities.density(reader, node, key[1], bracket, extra)
    if value is None:
        arguments = _arguments(reader, bracket)
        value = _applied(
            reader, node, _variant(reader, key, bracket.inside, len(extra), len(arguments)), extra, arguments
        )
    return scripts.scripted(reader, value, bracket)


def _may_be_differential(reader: Reader, following: Node) -> bool:
    """`dx` and `d(x^2)`, unless d is declared or is one of the coefficients a, b, c, d."""
    is_coefficient = reader.knows("d") or (Role.VARIABLE, "c") in reader.context.names
    return not is_coefficient and (following.bracket == ROUND or following.name in (*"xyztuv", r"\theta"))


def _function_key(reader: Reader, node: Node) -> tuple[Key, list[Row]]:
    r"""The function, and the arguments that its subscript holds: `f_i(x)` and `p_\theta(x)` have two."""
    stem = stem_of(reader, node)
    key = (Role.FUNCTION, stem.latex)
    if reader.context.is_declared(primed := (Role.FUNCTION, stem.scripted(stem.sub, stem.sup, node.primes).latex)):
        key = primed
    bound = names.parameters_in(reader, node.sub)
    if key[1] in reader.locals:
        return key, [(stem,)]
    if node.sub and (bound or not reader.context.is_declared(key)):
        for pattern in indices.patterns(reader, stem):
            if (Role.FUNCTION, pattern.key[1]) in reader.context.names or any(
                indices.is_running(reader, row) for row in pattern.indices
            ):
                return (Role.FUNCTION, pattern.key[1]), list(pattern.indices)
    return key, [] if reader.context.is_declared(key) else [(Node(Form.NAME, name, node.token),) for name in bound]


class _Look(IntEnum):
    """How much a name before a bracket looks like a call."""

    PRODUCT = 0  # x^2(x + 1)
    EITHER = 1  # a(x + 1)
    PROBABLE = 2  # a(2x), whose bracket a product would not need
    PLAIN = 3  # a(x), f(x + 1)
    CERTAIN = 4  # a(x, y), a'(x)


def _look(reader: Reader, node: Node, name: str, bracket: Node) -> _Look:
    inside, stands_alone = bracket.inside, (Role.VARIABLE, name) in reader.context.names
    is_transposed = text_of(bracket.sup) in ("T", "-1", *scripts.TRANSPOSES)
    if has_sign(inside, _SEPARATORS) and not (is_transposed and stands_alone):
        return _Look.CERTAIN
    if not reader.knows(name) and (
        len(node.word) > 1 or (has_sign(inside, RELATIONS) and node.text in densities.NAMES)
    ):
        is_product = stands_alone and has_sign(inside, ADDITIVE) and not has_sign(inside, RELATIONS)
        return _Look.EITHER if is_product else _Look.CERTAIN
    is_simple = len(inside) == 1 + (inside[0].sign == "-") and inside[-1].form in (Form.NAME, Form.NUMBER)
    is_simple = is_simple and text_of(inside[-1].sup) not in ("T", "-1", *scripts.TRANSPOSES)
    if node.primes and not reader.knows(name) and (is_simple or not stands_alone or node.text in _FUNCTION_LETTERS):
        return _Look.CERTAIN
    is_powered = bool(node.sup) and not stem_of(reader, node).sup and not indices.raised(node)
    if name in (r"\pi", "e") or name in names_in(inside) - _FUNCTION_LETTERS or scripts.is_transpose_mark(node.sup):
        return _Look.PRODUCT
    if bracket.bracket != ROUND:
        return (
            _Look.PROBABLE
            if not has_sign(inside, (*ADDITIVE, *RELATIONS))
            and not is_powered
            and not is_transposed
            and len(inside) < 3
            else _Look.PRODUCT
        )
    if node.text in _FUNCTION_LETTERS or (is_simple and not is_transposed):
        return _Look.PLAIN
    if is_powered or is_transposed:
        return _Look.PRODUCT
    return _Look.EITHER if has_sign(inside, (*ADDITIVE, "/")) or inside[0].command == r"\frac" else _Look.PROBABLE


def _is_part(reader: Reader, node: Node) -> bool:
    """Whether it is an entry of a declared vector or matrix, or a member of a declared family."""
    whole = reader.locals.get(node.text) or reader.context.names.get((Role.VARIABLE, node.text))
    is_entry = reader.knows(node.text) and not (isinstance(whole, Term) and is_scalar(whole))
    is_member = any(reader.context.is_declared(pattern.key) for pattern in indices.patterns(reader, node))
    return is_member or is_entry


def _is_call(reader: Reader, node: Node, key: Key, bracket: Node) -> bool:
    context, name = reader.context, stem_of(reader, node).latex
    look = _look(reader, node, name, bracket)
    if context.is_declared(key) and name not in reader.locals:
        return context.stated or not reader.knows(name) or look >= _Look.PLAIN
    is_part = bool(node.sub) and name not in reader.locals and _is_part(reader, node)
    if (is_part or reader.knows(name)) and (context.stated or look < _Look.PLAIN):
        return False
    if look >= _Look.PROBABLE:
        reader.uses.called[key[1]] = look is _Look.CERTAIN or reader.uses.called.get(key[1], False)
    if look is _Look.CERTAIN or look is _Look.PRODUCT or name in context.dependences:
        return look >= _Look.PLAIN
    if context.stated:
        return key in context.names
    if key not in context.names and look is _Look.EITHER:
        return False
    is_variable = (Role.VARIABLE, name) in context.names or name in reader.locals
    options = {"call": f"`{name}` is a function", "product": f"`{name}` before a bracket multiplies"}
    is_function = look is _Look.PLAIN or (key in context.names and not is_variable)
    return reader.choose(f"call {name}", options if is_function else dict(reversed(options.items()))) == "call"


def barred(name: str, arguments: Row) -> str:
    """The name of the function, which is another in H(X | Y) than in H(X, Y)."""
    marks = [node.text for node in arguments if node.sign in _SEPARATORS]
    return f"{name}^{{{' '.join(marks)}}}" if {r"\mid", r"\|"}.intersection(marks) else name


def _variant(reader: Reader, key: Key, arguments: Row, indices: int, count: int) -> Key:
    """Empty braces keep apart the unknown functions of one name that take different numbers of arguments."""
    name = barred(key[1], arguments)
    meaning = reader.context.names.get((Role.FUNCTION, name))
    fits = isinstance(meaning, Definition) and (reader.context.stated or len(meaning.parameters) == indices + count)
    if fits or (isinstance(meaning, Symbol) and reader.context.is_declared((Role.FUNCTION, name))):
        return Role.FUNCTION, name
    if reader.context.stated and reader.context.is_declared(key):
        return key
    return Role.FUNCTION, name + "{}" * (count - 1)


def _arguments(reader: Reader, bracket: Node) -> list[Term]:
    items = listing(reader, split(bracket.inside, _SEPARATORS)[0])
    return [column(reader, [item]) if isinstance(item, Run) else item for item in items]


def _implied_arguments(reader: Reader, node: Node, key: Key) -> list[Term]:
    """Those of a function that is named without any, as in df/dx."""
    meaning = reader.context.names[key]
    if isinstance(meaning, Definition) and (len(meaning.parameters) > 1 or meaning.parameters[0] in reader.moving):
        return [reader.formula((Node(Form.NAME, name, node.token),)) for name in meaning.parameters]
    if len(reader.moving) == 1 and not isinstance(meaning, Definition):
        reader.uses.dependences.setdefault("", {})[(Node(Form.NAME, next(iter(reader.moving))),)] = None
        return list(reader.moving.values())
    if not reader.moving and len(others := reader.context.dependences.get("", ())) == 1:
        return [reader.formula(others[0])]
    raise stop("the function {} has no argument", node)


def _applied(reader: Reader, node: Node, key: Key, extra: list[Row], arguments: Sequence[Term]) -> Term:
    leading = [indices.index(reader, row) if "#" in key[1] else reader.formula(row) for row in extra]
    node = replace(
        node, primes=0 if key[1].endswith("'") else node.primes, sup=() if stem_of(reader, node).sup else node.sup
    )
    if text_of(node.sup) == "-1":
        if reader.context.stated and isinstance(reader.context.names.get(key), Definition):
            raise stop("the inverse function {} is not worked out", node)
        if op_of(arguments[0]) == "call" and children(arguments[0])[:-1] == (symbol_of(key),):
            return children(arguments[0])[-1]
        reader.atoms[f"nothing is known of the inverse function of `{key[1]}`"] = None
        return apply("call", Symbol(f"{key[1]}^{{-1}}", role=Role.FUNCTION, opaque=True), *leading, *arguments)
    meaning = reader.lookup(key) if reader.context.is_declared(key) else _USUAL.get(node.word.lower())
    if meaning is None and reader.context.stated and key[1] == r"\sigma" and len(arguments) == 1:
        reader.choose(key[1], {"usual": r"`\sigma` is the sigmoid"}, is_instance=True)
        meaning = _USUAL["sigmoid"]
    meaning = meaning or _of_variable(reader, node, len(arguments))
    if meaning is None and reader.context.stated and len(node.word) > 1:
        raise stop("the function {} is not known; define it with `:=`, or give its type", node.bare)
    meaning = meaning or reader.lookup(key) or reader.undeclared(key)
    if isinstance(meaning, Symbol):
        return _unknown(reader, node, meaning, leading, arguments)
    if len(meaning.parameters) != len(leading) + len(arguments):
        raise stop(
            f"{{}} is defined with {len(meaning.parameters) - len(leading)} arguments, not {len(arguments)}", node
        )

    def rule(first: Term) -> Term:
        return reader.expand(
            meaning, dict(zip(meaning.parameters, (*leading, first, *arguments[1:]), strict=True)), node
        )

    value = standard.differentiated(reader, node, rule, arguments[0])
    if len(arguments) == 1 and is_column(arguments[0]) and shape_error(value) and not shape_error(arguments[0]):
        each = entrywise(
            reader, node.bare.latex, lambda x: standard.differentiated(reader, node, rule, x), arguments[0]
        )
        if not shape_error(each):
            return each
        reader.guesses.popitem()
    return value


def _of_variable(reader: Reader, node: Node, count: int) -> Definition | None:
    """`F_X` and `M_X`, as the distribution function and the moment generating function of a random X."""
    x = reader.context.names.get((Role.VARIABLE, text_of(node.sub)))
    if node.text not in ("F", "M") or count != 1 or not (isinstance(x, Symbol) and x.random) or x.name == "t":
        return None
    name, exponent = node.scripted(node.sub).latex, f"t {x.name}" if is_scalar(x) else rf"t^\top {x.name}"
    body = rf"\Pr({x.name} \le t)" if node.text == "F" else rf"\mathbb{{E}}[\exp({exponent})]"
    options = [("any", f"`{name}` is any function"), ("usual", f"`{name}(t)` is `{body}`")]
    is_usual = (
        reader.choose("F_X", dict(options[::-1] if reader.context.stated else options), is_instance=True) == "usual"
    )
    return Definition(Role.FUNCTION, name, parse(body), ("t",)) if is_usual else None


def _unknown(reader: Reader, node: Node, function: Symbol, leading: list[Term], arguments: Sequence[Term]) -> Term:
    order = scripts.order_on(node)
    if order and len(arguments) > 1:
        raise stop("it is not clear which derivative {} is", node)
    if reader.context.domains.get(function.name) == SCALAR and not all(map(is_scalar, arguments)):
        if len(arguments) > 1 or not is_column(arguments[0]):
            raise stop("{} is a function of one scalar", node)
        return entrywise(
            reader, node.bare.latex, lambda x: _unknown(reader, node, function, leading, [x]), arguments[0]
        )
    if reader.arities.setdefault(function, len(arguments)) != len(arguments):
        raise stop("{} has a different number of arguments elsewhere", node)
    inverse = Symbol(f"{function.name}^{{-1}}", role=Role.FUNCTION, opaque=True)
    if not node.primes and not node.sup and op_of(arguments[0]) == "call" and children(arguments[0])[:-1] == (inverse,):
        return children(arguments[0])[-1]
    derived: Term = function
    for _ in range(order):
        derived = apply("partial", derived, len(leading) + 1)
    value = apply("call", derived, *leading, *arguments)
    return scripts.powered(reader, value, node.sup) if node.sup and not indices.raised(node) else value


def composed(reader: Reader, cursor: Cursor) -> Term | None:
    r"""`(f \circ g)(x)`, and `(f + g)(x)` or `(fg)'(x)` of declared functions."""
    node, bracket = cursor.peek(), cursor.peek(1)
    if node.bracket != ROUND or bracket.bracket != ROUND or node.sub:
        return None
    functions = [
        inner for inner in node.inside if inner.name and reader.context.is_declared((Role.FUNCTION, inner.name))
    ]
    is_composition = has_sign(node.inside, (r"\circ",)) and all(
        len(part) == 1 and part[0].name and not reader.knows(part[0].name)
        for part in split(node.inside, (r"\circ",))[0]
    )
    if not is_composition and (not functions or any(inner.bracket for inner in node.inside)):
        return None
    cursor.index += 2

    def rule(x: Term) -> Term:
        with reader.binding({SLOT.text: x}):
            if not is_composition:
                around = replace(bracket.bare, args=((SLOT,),))
                return reader.formula(
                    tuple(n for inner in node.inside for n in ((inner, around) if inner in functions else (inner,)))
                )
            row: Row = (SLOT,)
            for part in reversed(split(node.inside, (r"\circ",))[0]):
                row = (*part, replace(bracket.bare, args=(row,)))
            return reader.formula(row)

    value = standard.differentiated(reader, node, rule, reader.formula(bracket.inside))
    return scripts.scripted(reader, value, bracket) if is_scalar(value) or bracket.has_scripts else value
