"""The standard functions, and how far each reaches when it has no bracket."""

from collections.abc import Callable, Sequence

from verify.operators import is_complex, is_scalar, loose_shape
from verify.reading.formula import indices, logic, scripts
from verify.reading.formula.ellipses import Run, listing, stacked
from verify.reading.formula.names import ONES
from verify.reading.formula.reader import Cursor, Reader, Refused, joined_by, stop
from verify.reading.formula.sets import membership
from verify.reading.formula.shapes import blocks, entrywise, is_column, multiplied
from verify.reading.layout import Form, Node, Row, has_sign, listed, names_in, text_of
from verify.reading.layout.nodes import CURLY, GROUP, ROUND, SQUARE
from verify.reading.layout.vocabulary import ADDITIVE, BIG, words
from verify.terms import ONE, ZERO, Kind, Role, Term, apply

ARGUMENTS = (ROUND, SQUARE, CURLY, GROUP)
_CIRCULAR = words("sin cos tan cot sec csc sinh cosh tanh coth sech csch")
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "sinh": "arsinh", "cosh": "arcosh", "tanh": "artanh"}
_SAME = _CIRCULAR | words("exp log sqrt abs sign floor ceil erf erfc") | {*_INVERSES.values()}
_OF_SCALARS = {name: name for name in _SAME} | {"ln": "log", "lg": "log"}
_OF_MATRICES = {"tr": "trace", "det": "det", "rank": "rank", "vec": "vec", "Re": "re", "Im": "im"}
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
_MAX_DIAGONAL = 50
_INDICATORS = (*ONES, "1", "I", r"\mathbb{I}", r"\mathbf{I}", r"\mathrm{I}", r"\chi", r"\mathrm{Ind}")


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
    if node.word in _OF_SCALARS or node.word in _OF_MATRICES or node.word in _OF_LISTS:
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
    if word == "lg":
        raise stop(r"the base of {} is unclear; write `\log_2` or `\log_{10}`", node)
    bracket = cursor.peek() if cursor.peek().bracket in ARGUMENTS else None
    if bracket and _goes_on(reader, node, bracket, cursor.peek(1)):
        factors = [reader.factor(cursor)]
        while cursor.peek().bracket in ARGUMENTS or _runs_on(reader, cursor):
            factors.append(reader.factor(cursor))
        return differentiated(reader, node, lambda x: _of_one(reader, word, node, x), multiplied(factors))
    if bracket and _takes_scripts(reader, node, bracket, cursor.peek(1)):
        bracket = None
    if word in _OF_LISTS:
        items: Sequence[Term | Run] = (
            listing(reader, listed(cursor.take().inside)) if bracket else [operand(reader, cursor, node)]
        )
        value = _of_list(reader, node, items)
        value = scripts.powered(reader, value, node.sup) if node.sup else value
    else:
        argument = reader.formula(cursor.take().inside) if bracket else operand(reader, cursor, node)
        value = differentiated(reader, node, lambda x: _of_one(reader, word, node, x), argument)
    return scripts.scripted(reader, value, bracket) if bracket else value


def _goes_on(reader: Reader, node: Node, bracket: Node, following: Node) -> bool:
    r"""Whether the bracket is only the first factor of the argument: `\sin(n+1)x`, `\operatorname{tr}(A-B)^T C`."""
    if node.word in ("tr", "det", "rank") and scripts.is_transpose_mark(bracket.sup):
        return True
    if bracket.bracket != ROUND or bracket.sup or following.spaced or not has_sign(bracket.inside[1:], ADDITIVE):
        return False
    if node.word in _CIRCULAR and following.name and not following.word and not following.sup:
        return reader.reaches((node, bracket), (following,), usually=names_in(bracket.inside) <= set("nmk"))
    return node.word == "tr" and following.bracket == ROUND and reader.reaches((node, bracket), (following,), False)


def _takes_scripts(reader: Reader, node: Node, bracket: Node, following: Node) -> bool:
    r"""Whether the power in `\log (a/b)^n`, or the `!` in `\log (n-k)!`, is inside the function."""
    if not bracket.sup:
        return node.word in ("log", "ln") and following.sign == "!"
    if node.word == "tr" and (has_sign(bracket.inside, ADDITIVE) or text_of(bracket.sup) == "-1"):
        return reader.reaches((node, bracket.bare), (Node(Form.SIGN, "{}", sup=bracket.sup),), usually=False)
    if node.word not in ("log", "ln") or (len(bracket.inside) == 1 and bracket.inside[0].form is not Form.COMMAND):
        return False
    power = Node(Form.SIGN, "{}", sup=bracket.sup)
    return reader.reaches((node, bracket.bare), (power,), usually=not reader.context.stated)


def _of_one(reader: Reader, word: str, node: Node, x: Term) -> Term:
    if word in ("Re", "Im") and not is_complex(x):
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


def _of_list(reader: Reader, node: Node, items: Sequence[Term | Run]) -> Term:
    word, terms = node.word, [item for item in items if isinstance(item, Term)]
    match word, items:
        case "max" | "min", [Term() as vector] if is_column(vector):
            i = reader.placeholder("i", kind=Kind.INTEGER)
            return reader.close(f"{word}imum", i, apply("entry", vector, i, 1), ONE, loose_shape(vector)[0])
        case "max" | "min", [Run()] | [_, _, *_] if all(map(is_scalar, terms)):
            return joined_by(word, [one.bound(reader, f"{word}imum") if isinstance(one, Run) else one for one in items])
        case "gcd" | "lcm", [Term() as a, Term() as b]:
            divisor = apply("gcd", reader.want(a, Kind.INTEGER), reader.want(b, Kind.INTEGER))
            return divisor if word == "gcd" else apply("abs", reader.counted(a * b)) / divisor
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
        case "diag", _ if len(terms) == len(items) <= _MAX_DIAGONAL:
            return blocks(reader, [[x if i == j else ZERO for j in range(len(terms))] for i, x in enumerate(terms)])
    raise stop("the arguments of {} were not understood", node)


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
    if owner.word == "tr" and cursor.peek().bracket == ROUND and reader.reaches((owner, first), (cursor.peek(),), True):
        while cursor.peek().bracket == ROUND or _runs_on(reader, cursor):
            factors.append(reader.factor(cursor))
    is_multiple = first.form is Form.NUMBER and len(factors) <= 3
    is_angle = owner.word in _CIRCULAR and not any(node.sup for node in cursor.row[start : cursor.index])
    is_doubtful = len(factors) > 1 and not (is_multiple or is_angle or owner.word in _OF_MATRICES)
    head, tail = (owner, *cursor.row[start:short]), cursor.row[short : cursor.index]
    if is_doubtful and not reader.reaches(head, tail, usually=True):
        cursor.index = short
        return factors[0]
    usually = _takes_next(owner, cursor.row[start : cursor.index], cursor.peek()) if cursor.at_factor else None
    if usually is not None and reader.reaches(head + tail, (cursor.peek(),), usually):
        return multiplied([*factors, reader.factor(cursor)])
    slash, divisor = cursor.peek(), cursor.peek(1)
    if slash.sign == "/" and divisor.form in (Form.NAME, Form.NUMBER) and not divisor.word:
        is_half_angle = owner.word in _CIRCULAR and divisor.form is Form.NUMBER
        if reader.reaches(head + tail, (slash, divisor), usually=is_half_angle):
            cursor.take()
            return multiplied(factors) / reader.factor(cursor)
    return multiplied(factors)


def _takes_next(owner: Node, taken: Row, node: Node) -> bool | None:
    r"""Whether the factor after an unbracketed argument is likely part of it, or None if it surely is not.

    It is in `\cos 2\pi (x + 1)` and `\log \frac1n \sum_i x_i`, and is not in `\log p (1 - p)`.
    """
    is_coefficient = taken[-1].form in (Form.NUMBER, Form.COMMAND)
    is_function = len(node.word) > 1 or (node.text in ("e", r"\mathrm{e}") and bool(node.sup))
    if node.spaced or taken[0].bracket or owner.word in _OF_MATRICES or node.sign == r"\dots":
        return None
    if is_function and (not is_coefficient or owner.word in _CIRCULAR or node.word == owner.word):
        return None
    if owner.word in _CIRCULAR:
        return taken[-1].form is Form.NUMBER or taken[-1].name in (r"\pi", r"\omega")
    return taken[-1].command == r"\frac" and text_of(taken[-1].inside) == "1" and node.sign in (*BIG, r"\int")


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
