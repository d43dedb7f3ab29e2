"""A name before a bracket: a call or a product. Declared, defined and unknown functions."""

from collections.abc import Sequence
from dataclasses import replace

from verify.operators import is_scalar, loose_shape, shape_error
from verify.reading.context import Definition, Key
from verify.reading.formula import densities, indices, names, scripts, standard
from verify.reading.formula.ellipses import Run, column, listing
from verify.reading.formula.reader import Cursor, Reader, stop
from verify.reading.formula.shapes import is_column
from verify.reading.layout import Form, Node, Row, has_sign, names_in, split, text_of
from verify.reading.layout.nodes import CURLY, ROUND, SQUARE
from verify.reading.layout.vocabulary import ADDITIVE, RELATIONS
from verify.terms import Role, Symbol, Term, apply

_SEPARATORS = (",", ";", r"\mid", r"\|")
_FUNCTION_LETTERS = frozenset([*"fgFG", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\ell", r"\mathcal{L}"])


def stem_of(reader: Reader, node: Node) -> Node:
    """The function's name, without what differentiates it or raises it to a power."""
    is_label = names.has_label(reader, node) and not indices.raised(node)
    return replace(node, primes=0, sup=node.sup if is_label else ())


def call(reader: Reader, cursor: Cursor) -> Term | None:
    node, bracket = cursor.peek(), cursor.peek(1)
    if not node.name:
        return None
    name = names.name_of(stem_of(reader, node))
    is_applied = bracket.bracket in (ROUND, SQUARE, CURLY) and bool(bracket.inside)
    key, extra = _function_key(reader, node)
    if not is_applied:
        if reader.context.is_declared(key) and not reader.knows(name):
            cursor.take()
            return _applied(reader, node, key, extra, _implied_arguments(reader, node, key))
        if not node.sub or not node.primes:
            reader.uses.alone[name] = None
        return None
    if not _is_call(reader, node, key, bracket):
        return None
    cursor.index += 2
    value = None if reader.context.is_declared(key) else densities.density(reader, node, bracket, extra)
    if value is None:
        value = _applied(reader, node, key, extra, _arguments(reader, bracket))
    return scripts.scripted(reader, value, bracket)


def _function_key(reader: Reader, node: Node) -> tuple[Key, list[Row]]:
    r"""The function, and the arguments that its subscript holds: `f_i(x)` and `p_\theta(x)` have two."""
    stem = stem_of(reader, node)
    key = (Role.FUNCTION, names.name_of(stem))
    if reader.context.is_declared(primed := (Role.FUNCTION, names.name_of(replace(stem, primes=node.primes)))):
        key = primed
    bound = names.parameters_in(reader, node.sub)
    if node.sub and (bound or not reader.context.is_declared(key)):
        for pattern in indices.patterns(reader, stem):
            if (Role.FUNCTION, pattern.key[1]) in reader.context.names or any(indices.is_running(reader, row) for row in pattern.indices):
                return (Role.FUNCTION, pattern.key[1]), list(pattern.indices)
    return key, [] if reader.context.is_declared(key) else [(Node(Form.NAME, name, node.token),) for name in bound]


def _is_call(reader: Reader, node: Node, key: Key, bracket: Node) -> bool:
    name, inside = names.name_of(stem_of(reader, node)), bracket.inside
    is_list = has_sign(inside, _SEPARATORS) and not bracket.sup
    if reader.context.is_declared(key) and name not in reader.locals:
        is_both = reader.knows(name) and not reader.context.stated and name in names_in(inside)
        return not is_both
    is_certain = is_list or (bool(node.primes) and not reader.knows(name) and (_is_single(inside) or (Role.VARIABLE, name) not in reader.context.names)) or (len(node.word) > 1 and not reader.knows(name))
    is_certain = is_certain or (has_sign(inside, RELATIONS) and bracket.bracket == ROUND and node.text in densities.NAMES)
    if not is_certain and (reader.knows(name) and (reader.context.stated or name in reader.locals or not _is_single(inside))):
        return False
    if is_list and reader.context.stated and reader.knows(name):
        return False
    is_round = bracket.bracket == ROUND and not (node.sup and not indices.raised(node) and text_of(node.sup) != "-1" and not _is_single(inside))
    is_likely = is_round and name not in names_in(inside) and (_is_single(inside) or node.text in _FUNCTION_LETTERS)
    if node.sup and scripts.is_transpose(reader, reader.undeclared((Role.VARIABLE, name)), node.sup) and not is_list:
        is_certain = is_likely = False
    if is_certain or (is_likely and name not in (r"\pi", "e")):
        reader.uses.called[key[1]] = is_certain or reader.uses.called.get(key[1], False)
    if is_certain or name in reader.context.dependences:
        return is_certain or is_likely
    if not is_round or name in names_in(inside) or (key not in reader.context.names and not is_likely):
        return False
    if reader.context.stated:
        return key in reader.context.names
    options = {"product": f"`{name}` before a bracket multiplies", "call": f"`{name}` is a function"}
    is_function = key in reader.context.names and (_is_single(inside) or (Role.VARIABLE, name) not in reader.context.names)
    return reader.choose(f"call {name}", dict(reversed(options.items())) if is_function else options) == "call"


def _is_single(row: Row) -> bool:
    """Whether a bracket around it would be needless in a product."""
    return not has_sign(row, ADDITIVE) and not (len(row) == 1 and row[0].form is Form.COMMAND) and not has_sign(row, ("/",))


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
    node = replace(node, primes=0 if key[1].endswith("'") else node.primes, sup=() if stem_of(reader, node).sup else node.sup)
    if text_of(node.sup) == "-1":
        reader.atoms[f"nothing is known of the inverse function of `{key[1]}`"] = None
        return apply("call", Symbol(f"{key[1]}^{{-1}}", role=Role.FUNCTION, opaque=True), *leading, *arguments)
    meaning = reader.lookup(key) or reader.undeclared(key)
    if isinstance(meaning, Symbol):
        return _unknown(reader, node, meaning, leading, arguments)
    if len(meaning.parameters) != len(leading) + len(arguments):
        raise stop(f"{{}} is defined with {len(meaning.parameters) - len(leading)} arguments, not {len(arguments)}", node)

    def rule(first: Term) -> Term:
        return reader.expand(meaning, dict(zip(meaning.parameters, (*leading, first, *arguments[1:]), strict=True)), node)

    value = standard.differentiated(reader, node, rule, arguments[0])
    if len(arguments) == 1 and is_column(arguments[0]) and shape_error(value) and not shape_error(arguments[0]):
        each = standard.entrywise(reader, node, lambda x: standard.differentiated(reader, node, rule, x), arguments[0])
        if not shape_error(each):
            return each
        reader.guesses.popitem()
    return value


def _unknown(reader: Reader, node: Node, function: Symbol, leading: list[Term], arguments: Sequence[Term]) -> Term:
    order, raised = node.primes, indices.raised(node)
    if raised and len(raised) == 1 and raised[0].text.isdigit() and len(raised[0].text) < 3:
        order += int(raised[0].text)
    elif raised:
        raise stop("the order of the derivative {} is not a number", node)
    if order > 20 or (order and len(arguments) > 1):
        raise stop("it is not clear which derivative {} is", node)
    signature = (len(leading), *map(loose_shape, arguments))
    if reader.signatures.setdefault(function, signature) != signature:
        if len(reader.signatures[function]) == len(signature) == 2 and is_column(arguments[0]):
            return standard.entrywise(reader, node, lambda x: _unknown(reader, node, function, leading, [x]), arguments[0])
        if len(reader.signatures[function]) != len(signature):
            raise stop("{} has a different number of arguments elsewhere", node)
    derived: Term = function
    for _ in range(order):
        derived = apply("partial", derived, len(leading) + 1)
    value = apply("call", derived, *leading, *arguments)
    return scripts.powered(reader, value, node.sup) if node.sup and not raised else value


def composed(reader: Reader, cursor: Cursor) -> Term | None:
    r"""`(f \circ g)(x)`, and `(f + g)(x)` or `(fg)'(x)` of declared functions."""
    node, bracket = cursor.peek(), cursor.peek(1)
    if node.bracket != ROUND or bracket.bracket != ROUND or node.sub:
        return None
    functions = [inner for inner in node.inside if inner.name and reader.context.is_declared((Role.FUNCTION, inner.name))]
    is_composition = has_sign(node.inside, (r"\circ",)) and all(len(part) == 1 and part[0].name and not reader.knows(part[0].name) for part in split(node.inside, (r"\circ",))[0])
    if not is_composition and (not functions or any(inner.bracket for inner in node.inside)):
        return None
    cursor.index += 2
    slot = Node(Form.NAME, "#", node.token)

    def rule(x: Term) -> Term:
        with reader.binding({"#": x}):
            if not is_composition:
                around = replace(bracket.bare, args=((slot,),))
                return reader.formula(tuple(n for inner in node.inside for n in ((inner, around) if inner in functions else (inner,))))
            row: Row = (slot,)
            for part in reversed(split(node.inside, (r"\circ",))[0]):
                row = (*part, replace(bracket.bare, args=(row,)))
            return reader.formula(row)

    value = standard.differentiated(reader, node, rule, reader.formula(bracket.inside))
    return scripts.scripted(reader, value, bracket) if is_scalar(value) or bracket.has_scripts else value
