"""The standard functions."""

from collections.abc import Callable, Sequence

from verify.elaborate.formula.dots.ellipses import Run, listing, stacked
from verify.elaborate.formula.functions import impulses, indicators, operands, orders
from verify.elaborate.formula.functions.operands import OF_MATRICES
from verify.elaborate.formula.naming import indices, scripts
from verify.elaborate.formula.probability.divergences import divergence
from verify.elaborate.formula.probability.entropies import entropy
from verify.elaborate.formula.reader import Cursor, Reader, joined_by, stop
from verify.elaborate.formula.shapes import blocks, entrywise, is_column, multiplied
from verify.operators import is_complex, is_scalar, loose_shape
from verify.syntax.layout import Form, Node, listed, text_of
from verify.syntax.layout.nodes import ARGUMENTS
from verify.syntax.layout.vocabulary import CIRCULAR, words
from verify.terms import ONE, ZERO, Kind, Role, Term, apply

_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "sinh": "arsinh", "cosh": "arcosh", "tanh": "artanh"}
_SAME = CIRCULAR | words("exp log sqrt abs sign floor ceil erf erfc") | {*_INVERSES.values()}
_OF_SCALARS = {name: name for name in _SAME} | {"ln": "log", "lg": "log"}
_OF_LISTS = ("max", "min", "gcd", "lcm", "diag", "softmax")
# Letters that are a function if nothing else is said of them, with its name for the user where that is only likely.
_LETTERS = {
    r"\Gamma": ("gamma", 1, ""),
    r"\zeta": ("zeta", 1, ""),
    r"\Phi": ("normal_cdf", 1, "the standard normal distribution function"),
    r"\psi": ("polygamma", 1, "the digamma function"),
    r"\mathrm{B}": ("beta", 2, ""),
    "B": ("beta", 2, "the Beta function"),
    r"\lambda_{\min}": ("eig_min", 1, ""),
    r"\lambda_{\max}": ("eig_max", 1, ""),
    r"\sigma_{\min}": ("singular_min", 1, ""),
    r"\sigma_{\max}": ("spectral", 1, ""),
}
_MAX_LISTED = 50


def is_taken(reader: Reader, name: str) -> bool:
    return reader.knows(name) or reader.context.is_declared((Role.FUNCTION, name))


def function(reader: Reader, cursor: Cursor) -> Term | None:
    node, following = cursor.peek(), cursor.peek(1)
    name = node.scripted(node.sub).latex
    if is_taken(reader, name):
        return None
    for read in (indicators.indicator, impulses.signal, orders.order, divergence, entropy):
        if (term := read(reader, cursor)) is not None:
            return term
    if node.word in _OF_SCALARS or node.word in OF_MATRICES or node.word in _OF_LISTS:
        return _by_word(reader, cursor)
    return _by_letter(reader, cursor, name) if name in _LETTERS and following.bracket in ARGUMENTS else None


def _by_letter(reader: Reader, cursor: Cursor, name: str) -> Term | None:
    (op, count, title), parts = _LETTERS[name], listed(cursor.peek(1).inside)
    if len(parts) != count or ((Role.VARIABLE, name) in reader.context.names and name != r"\Gamma"):
        return None
    options = {"usual": f"`{name}` is {title}", "any": f"`{name}` is any function"}
    if title and reader.choose(name, options, is_instance=True) == "any":
        return None
    node, bracket = cursor.take(), cursor.take()
    first, *rest = map(reader.formula, parts)
    order = [ZERO] if op == "polygamma" else []
    return scripts.scripted(reader, differentiated(reader, node, lambda x: apply(op, *order, x, *rest), first), bracket)


def differentiated(reader: Reader, node: Node, rule: Callable[[Term], Term], argument: Term) -> Term:
    """The function at the argument, under the primes or the power on its name."""
    order = scripts.order_on(node)
    variables = [reader.placeholder("t", loose_shape(argument)) for _ in range(order)]
    value = rule(variables[0] if variables else argument)
    for variable, at in zip(variables, [*variables[1:], argument], strict=False):
        value = reader.close("derivative", variable, value, at)
    return scripts.powered(reader, value, node.sup) if node.sup and not indices.raised(node) else value


def _by_word(reader: Reader, cursor: Cursor) -> Term:
    node = cursor.take()
    word = node.word
    if text_of(node.sup) == "-1":
        if word not in _INVERSES:
            raise stop("the inverse function {} is not known", node)
        word, node = _INVERSES[word], node.without_sup
    if node.sub and word not in ("log", "ln"):
        raise stop("the subscript of {} has no known meaning", node)
    if word in ("log", "ln", "lg") and indices.raised(node):
        raise stop("{} may be an iterated logarithm or a derivative", node)
    if word == "lg":
        base = reader.choose(r"\lg", {base: rf"`\lg` is the logarithm to base {base}" for base in ("2", "10")})
        node = node.scripted((Node(Form.NUMBER, base, node.token),), node.sup)
    bracket = cursor.peek() if cursor.peek().bracket in ARGUMENTS else None
    if bracket and operands.goes_on(reader, node, bracket, cursor.peek(1)):
        factors = [reader.factor(cursor)]
        while cursor.peek().bracket in ARGUMENTS or operands.runs_on(reader, cursor):
            factors.append(reader.factor(cursor))
        return differentiated(reader, node, lambda x: _of_one(reader, word, node, x), multiplied(factors))
    if bracket and operands.takes_scripts(reader, node, bracket, cursor.peek(1)):
        bracket = None
    if word in _OF_LISTS:
        items: Sequence[Term | Run] = (
            listing(reader, listed(cursor.take().inside)) if bracket else [operands.operand(reader, cursor, node)]
        )
        value = _of_list(reader, node, items)
        value = scripts.powered(reader, value, node.sup) if node.sup else value
    else:
        argument = reader.formula(cursor.take().inside) if bracket else operands.operand(reader, cursor, node)
        value = differentiated(reader, node, lambda x: _of_one(reader, word, node, x), argument)
    return scripts.scripted(reader, value, bracket) if bracket else value


def _of_one(reader: Reader, word: str, node: Node, x: Term) -> Term:
    if word in ("Re", "Im") and not is_complex(x):
        head = x.children[0] if x.op in ("call", "member") else x  # nobody takes the parts of a real number
        for symbol in (symbol for symbol in x.free if symbol.name[0] in "zw" or symbol == head):
            reader.describe(symbol, "complex")
    if word in OF_MATRICES:
        return apply(OF_MATRICES[word], x)
    if is_column(x):
        return entrywise(reader, node.bare.latex, lambda entry: _of_one(reader, word, node, entry), x)
    if node.sub:
        return apply("logb", x, reader.formula(node.sub))
    if not is_scalar(x) and word != "exp":
        reader.guess(f"`{word}` applies only to scalars")
    return apply("matrix_exp" if word == "exp" and not is_scalar(x) else _OF_SCALARS[word], x)


def _of_list(reader: Reader, node: Node, items: Sequence[Term | Run]) -> Term:
    word, terms = node.word, [item for item in items if isinstance(item, Term)]
    match word, items:
        case "max" | "min", [Term() as vector] if is_column(vector):
            i = reader.placeholder("i", kind=Kind.INTEGER)
            return reader.close(f"{word}imum", i, apply("entry", vector, i, 1), ONE, loose_shape(vector)[0])
        case "max" | "min", [Run()] | [_, _, *_] if all(map(is_scalar, terms)):
            return joined_by(word, [one.bound(reader, f"{word}imum") if isinstance(one, Run) else one for one in items])
        case "max" | "min", [Term() as a, Term() as b] if is_scalar(a) != is_scalar(b) and is_column(
            b if is_scalar(a) else a
        ):
            level, vector = (a, b) if is_scalar(a) else (b, a)
            return entrywise(reader, node.bare.latex, lambda entry: apply(word, level, entry), vector)
        case "gcd" | "lcm", [Term() as a, Term() as b, *rest] if len(terms) == len(items) <= _MAX_LISTED:
            divisor = apply("gcd", reader.want(a, Kind.INTEGER), reader.want(b, Kind.INTEGER))
            value = divisor if word == "gcd" else apply("abs", reader.counted(a * b)) / divisor
            return _of_list(reader, node, [value, *rest]) if rest else value
        case "softmax", [Term() as z] if is_column(z):
            i, count = reader.placeholder("i", kind=Kind.INTEGER), loose_shape(z)[0]
            weight = apply("exp", apply("entry", reader.counted(z), i, 1))
            return reader.close("tabulate", i, weight / reader.close("sum", i, weight, ONE, count), count)
        case "diag", [Run() as run] if is_scalar(run.body):
            return apply("diag", stacked(reader, run))
        case "diag", [Term() as x]:
            rows, columns = loose_shape(x)
            return apply(
                "diag" if ONE in (rows, columns) else "diagonal", apply("transpose", x) if rows == ONE != columns else x
            )
        case "diag", _ if len(terms) == len(items) <= _MAX_LISTED:
            return blocks(reader, [[x if i == j else ZERO for j in range(len(terms))] for i, x in enumerate(terms)])
    raise stop("the arguments of {} were not understood", node)
