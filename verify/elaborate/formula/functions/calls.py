"""Calls of declared, defined and unknown functions."""

from collections.abc import Sequence
from dataclasses import replace

from verify.elaborate.context import Definition, Key, symbol_of
from verify.elaborate.formula.dots.ellipses import Run, column, listing
from verify.elaborate.formula.functions import call_or_product, standard
from verify.elaborate.formula.functions.call_or_product import SEPARATORS, stem_of
from verify.elaborate.formula.naming import indices, names, scripts
from verify.elaborate.formula.probability import densities
from verify.elaborate.formula.reader import Cursor, Reader, stop
from verify.elaborate.formula.shapes import entrywise, is_column
from verify.operators import is_random, is_scalar, shape_error
from verify.syntax.layout import Form, Node, Row, is_name, parse, split, text_of
from verify.syntax.layout.nodes import CURLY, ROUND, SQUARE
from verify.terms import SCALAR, Role, Symbol, Term, apply, children, op_of

_USUAL = {
    name: Definition(Role.FUNCTION, name, parse(body), ("x",))
    for name, body in {
        "relu": r"\max(0, x)",
        "sigmoid": r"\frac{1}{1 + \exp(-x)}",
        "softplus": r"\log(1 + \exp(x))",
        "logit": r"\log\frac{x}{1 - x}",
    }.items()
}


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
    if not call_or_product.is_call(reader, node, key, bracket):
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
    if reader.context.is_declared(key) or not bound:
        return key, []
    return (Role.FUNCTION, names.unbound(stem, bound)), [(Node(Form.NAME, name, node.token),) for name in bound]


def barred(name: str, arguments: Row) -> str:
    """The name of the function, which is another in H(X | Y) than in H(X, Y)."""
    marks = [node.text for node in arguments if node.sign in SEPARATORS]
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
    items = listing(reader, split(bracket.inside, SEPARATORS)[0])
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
    if reader.context.stated and is_name(node.sup) and not scripts.is_transpose_mark(node.sup):
        reader.guess(f"`{node.latex}` is a power of the value, not an iterate or a derivative")
    meaning = reader.lookup(key) if reader.context.is_declared(key) else _USUAL.get(node.word.lower())
    is_spread = len(arguments) == 1 and is_random(arguments[0])  # σ(X) may be a standard deviation
    if meaning is None and reader.context.stated and key[1] == r"\sigma" and len(arguments) == 1 and not is_spread:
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
