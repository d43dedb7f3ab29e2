"""The standard functions, and how far each reaches when it has no bracket."""

from collections.abc import Callable

from verify.operators import is_scalar, loose_shape
from verify.reading.formula import indices, logic, scripts
from verify.reading.formula.ellipses import Run, listing
from verify.reading.formula.names import ONES
from verify.reading.formula.reader import Cursor, Reader, Refused, joined_by, rational, stop
from verify.reading.formula.sets import membership
from verify.reading.formula.shapes import blocks, entrywise, is_column, is_vector, multiplied
from verify.reading.layout import Form, Node, Row, has_sign, listed, text_of
from verify.reading.layout.nodes import CURLY, GROUP, ROUND, SQUARE
from verify.reading.layout.vocabulary import ADDITIVE, BIG
from verify.terms import ONE, ZERO, Kind, Role, Term, apply

ARGUMENTS = (ROUND, SQUARE, CURLY, GROUP)
_CIRCULAR = ["sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "sech", "csch"]
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "sinh": "arsinh", "cosh": "arcosh", "tanh": "artanh"}
_OF_SCALARS = {
    name: name
    for name in (*_CIRCULAR, *_INVERSES.values(), *["exp", "log", "abs", "sign", "floor", "ceil", "erf", "erfc"])
}
_OF_SCALARS |= {"ln": "log", "lg": "log"}
_OF_MATRICES = {"tr": "trace", "det": "det", "rank": "rank", "vec": "vec", "Re": "re", "Im": "im"}
_OF_LISTS = ("max", "min", "gcd", "lcm", "diag")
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
_INDICATORS = (*ONES, "1", "I", r"\mathbb{I}", r"\mathbf{I}", r"\mathrm{I}", r"\chi", r"\mathrm{Ind}")


def is_function_word(node: Node) -> bool:
    return node.word in _OF_SCALARS or node.word in _OF_MATRICES or node.word in _OF_LISTS


def is_taken(reader: Reader, name: str) -> bool:
    return reader.knows(name) or reader.context.is_declared((Role.FUNCTION, name))


def function(reader: Reader, cursor: Cursor) -> Term | None:
    node, following = cursor.peek(), cursor.peek(1)
    name = node.scripted(node.sub).latex
    if is_taken(reader, name):
        return None
    if node.text in _INDICATORS and (term := _indicator(reader, cursor)) is not None:
        return term
    if name in ("O", "o", r"\mathcal{O}", "O_p", "o_p") and following.bracket == ROUND:
        raise Refused(f"`{text_of((node, following))}` is an order of growth, not a value", node.token)
    if is_function_word(node):
        return _by_word(reader, cursor)
    if name in _LETTERS and following.bracket in ARGUMENTS and len(listed(following.inside)) == _LETTERS[name][1]:
        op, _, title = _LETTERS[name]
        if (Role.VARIABLE, name) in reader.context.names and name != r"\Gamma":
            return None
        if (
            title
            and reader.choose(
                name, {"usual": f"`{name}` is {title}", "any": f"`{name}` is any function"}, is_instance=True
            )
            == "any"
        ):
            return None
        cursor.index += 2
        values = [reader.formula(part) for part in listed(following.inside)]
        value = differentiated(
            reader, node, lambda x: apply(op, *[ZERO] * (op == "polygamma"), x, *values[1:]), values[0]
        )
        return scripts.scripted(reader, value, following)
    return None


def differentiated(reader: Reader, node: Node, rule: Callable[[Term], Term], argument: Term) -> Term:
    """The function at the argument, under the primes or the power on its name."""
    order = node.primes
    if raised := indices.raised(node):
        if len(raised) != 1 or not raised[0].text.isdigit() or len(raised[0].text) > 2:
            raise stop("the order of the derivative {} is not a number", node)
        order += int(raised[0].text)
    if order > 20:
        raise Refused("a derivative is of an order above 20", node.token)
    variables = [reader.placeholder("t", loose_shape(argument)) for _ in range(order)]
    value = rule(variables[0] if variables else argument)
    for variable, at in zip(variables, [*variables[1:], argument], strict=False):
        value = reader.close("derivative", variable, value, at)
    return scripts.powered(reader, value, node.sup) if node.sup and not raised else value


def _by_word(reader: Reader, cursor: Cursor) -> Term:
    node = cursor.take()
    word = node.word
    if text_of(node.sup) == "-1":
        if word not in _INVERSES:
            raise stop("the inverse function {} is not known", node)
        word, node = _INVERSES[word], node.without_sup
    if node.sub and word not in ("log", "ln"):
        raise stop("the subscript of {} has no known meaning", node)
    if word == "lg":
        raise stop(r"the base of {} is unclear; write `\log_2` or `\log_{10}`", node)
    bracket = cursor.peek() if cursor.peek().bracket in ARGUMENTS else None
    if bracket and _takes_scripts(reader, node, bracket, cursor.peek(1)):
        bracket = None
    if word in _OF_LISTS:
        items = listing(reader, listed(cursor.take().inside)) if bracket else [operand(reader, cursor, node)]
        value = _of_list(reader, node, items)
        value = scripts.powered(reader, value, node.sup) if node.sup else value
    else:
        argument = reader.formula(cursor.take().inside) if bracket else operand(reader, cursor, node)
        value = differentiated(reader, node, lambda x: _of_one(reader, word, node, x), argument)
    return scripts.scripted(reader, value, bracket) if bracket else value


def _takes_scripts(reader: Reader, node: Node, bracket: Node, following: Node) -> bool:
    r"""Whether the power in `\log (a/b)^n`, or the `!` in `\log (n-k)!`, is inside the function."""
    if not bracket.sup:
        return node.word in ("log", "ln") and following.sign == "!"
    if node.word in ("tr", "det", "rank") and text_of(bracket.sup) in ("T", *scripts.TRANSPOSES):
        return True
    if node.word not in ("log", "ln") or (len(bracket.inside) == 1 and bracket.inside[0].form is not Form.COMMAND):
        return False
    text = text_of((node, bracket))
    options = {"outside": f"`{text}` is a power of the logarithm", "inside": f"`{text}` is the logarithm of a power"}
    return (
        reader.choose(f"reach {text}", options if reader.context.stated else dict(reversed(options.items())))
        == "inside"
    )


def _of_one(reader: Reader, word: str, node: Node, x: Term) -> Term:
    if word in ("Re", "Im"):
        for symbol in (symbol for symbol in x.free if symbol.name[0] in "zw"):
            reader.describe(symbol, "complex")
    if word in _OF_MATRICES:
        return apply(_OF_MATRICES[word], x)
    if is_column(x):
        return entrywise(reader, node.bare.latex, lambda entry: _of_one(reader, word, node, entry), x)
    if node.sub:
        return apply("logb", x, reader.formula(node.sub))
    if not is_scalar(x) and word != "exp":
        reader.guess(f"`{word}` applies only to scalars")
    return apply("matrix_exp" if word == "exp" and not is_scalar(x) else _OF_SCALARS[word], x)


def _of_list(reader: Reader, node: Node, items: list[Term | Run]) -> Term:
    word, terms = node.word, [item for item in items if isinstance(item, Term)]
    if word in ("max", "min"):
        op = f"{word}imum"
        if len(items) == 1 and terms and is_column(terms[0]):
            i = reader.placeholder("i", kind=Kind.INTEGER)
            return reader.close(op, i, apply("entry", terms[0], i, 1), ONE, loose_shape(terms[0])[0])
        if (len(items) == 1 and terms) or not all(map(is_scalar, terms)):
            raise stop("it is not clear what {} ranges over", node)
        return joined_by(word, [item.bound(reader, op) if isinstance(item, Run) else item for item in items])
    if (
        word == "diag"
        and len(items) == 1
        and isinstance(run := items[0], Run)
        and run.low == ONE
        and is_scalar(run.body)
    ):
        return apply("diag", reader.close("tabulate", run.variable, run.body, run.high))
    if len(terms) < len(items) or (word != "diag" and len(terms) != 2):
        raise stop("the arguments of {} were not understood", node)
    if word != "diag":
        a, b = (reader.want(term, Kind.INTEGER) for term in terms)
        return apply("gcd", a, b) if word == "gcd" else apply("abs", a * b) / apply("gcd", a, b)
    if len(terms) > 1:
        return blocks(reader, [[term if i == j else ZERO for j in range(len(terms))] for i, term in enumerate(terms)])
    if is_vector(terms[0]) or is_scalar(terms[0]):
        return apply("diag", terms[0] if loose_shape(terms[0])[1] == ONE else apply("transpose", terms[0]))
    return apply("diagonal", terms[0])


def operand(reader: Reader, cursor: Cursor, owner: Node) -> Term:
    r"""The argument of `\sin 2x` or `\log \det A`: one factor, and the letters that run on from it."""
    if cursor.peek().sign in ADDITIVE:
        return reader.addend(cursor)
    start, first = cursor.index, cursor.peek()
    if not cursor.at_factor:
        raise stop("{} lacks an argument", owner)
    factors = [reader.factor(cursor)]
    if first.word or first.sign in BIG:
        return factors[0]
    short = cursor.index
    while _runs_on(reader, cursor):
        factors.append(reader.factor(cursor))
    is_plain = rational(factors[0]) is not None and len(factors) <= 3 and first.form is Form.NUMBER
    is_angle = owner.word in _CIRCULAR and not any(node.sup for node in cursor.row[start : cursor.index])
    if len(factors) > 1 and not (is_plain or is_angle or owner.word in _OF_MATRICES):
        text = text_of((owner, *cursor.row[start : cursor.index]))
        options = {"wide": f"`{text}` takes all its letters", "narrow": f"`{text}` takes only its first factor"}
        if reader.choose(f"reach {text}", options) == "narrow":
            cursor.index, factors = short, factors[:1]
    value = multiplied(factors)
    if (
        cursor.peek().sign == "/"
        and (cursor.peek(1).name or cursor.peek(1).form is Form.NUMBER)
        and not cursor.peek(1).word
    ):
        text = text_of((owner, *cursor.row[start : cursor.index + 2]))
        options = {"narrow": f"the slash in `{text}` is outside", "wide": f"the slash in `{text}` is inside"}
        is_inside = owner.word in _CIRCULAR and cursor.peek(1).form is Form.NUMBER
        if reader.choose(f"reach {text}", dict(reversed(options.items())) if is_inside else options) == "wide":
            cursor.take()
            value = value / reader.factor(cursor)
    return value


def _runs_on(reader: Reader, cursor: Cursor) -> bool:
    node = cursor.peek()
    if not node.name or len(node.word) > 1 or node.spaced or (node.text in ("e", r"\mathrm{e}") and node.sup):
        return False
    is_call = cursor.peek(1).bracket in ARGUMENTS and not reader.knows(node.text) and node.text != r"\pi"
    return not is_call


def _indicator(reader: Reader, cursor: Cursor) -> Term | None:
    node, following = cursor.peek(), cursor.peek(1)
    event: Row = node.sub[0].inside if len(node.sub) == 1 and node.sub[0].bracket in ARGUMENTS else node.sub
    if logic.is_logical(event):
        cursor.take()
        return scripts.scripted(reader, apply("indicator", logic.conjunction(reader, event)), node.without_sub)
    if following.bracket not in ARGUMENTS or node.sup:
        return None
    if len(node.sub) == 1 and node.sub[0].bracket and has_sign(node.sub[0].inside, (",",)):
        value = membership(reader, reader.formula(following.inside), node.sub)
    elif not node.sub and (logic.is_logical(following.inside) or (node.text in ONES and following.bracket == CURLY)):
        value = logic.conjunction(reader, following.inside)
    else:
        return None
    cursor.index += 2
    return scripts.scripted(reader, apply("indicator", value), following)
