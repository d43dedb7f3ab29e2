"""Expectations, variances and covariances."""

from contextlib import suppress

from verify.elaborate.formula import atoms
from verify.elaborate.formula.functions import standard
from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.probability import densities, laws
from verify.elaborate.formula.probability.events import Mean, conditioned, note_measure
from verify.elaborate.formula.reader import Cursor, Reader, is_placeholder, stop
from verify.elaborate.formula.shapes import is_column
from verify.operators import is_random, is_scalar, loose_shape
from verify.syntax.layout import Form, Node, Row, grouped, has_sign, is_name, listed, names_in, parse, split, text_of
from verify.syntax.layout.nodes import ARGUMENTS, BARS, DOUBLE_BARS, ROUND
from verify.syntax.layout.vocabulary import ADDITIVE, MEANS
from verify.syntax.tokens import Unreadable
from verify.terms import Role, Symbol, Term, apply, substitute

_MOMENTS = {"Var": (1,), "SD": (1,), "Cov": (1, 2), "Corr": (2,)}  # with the numbers of arguments that each takes


def operator(reader: Reader, cursor: Cursor) -> Term | None:
    node = cursor.peek()
    word = "Var" if node.text == r"\mathbb{V}" else node.word
    if (node.text not in MEANS and word not in _MOMENTS) or node.primes:
        return None
    if standard.is_taken(reader, node.without_sup.latex) or not _has_operand(reader, node, cursor.peek(1)):
        return None
    cursor.take()
    is_bracketed = cursor.peek().bracket in ARGUMENTS and not _reaches_on(reader, cursor, node)
    bracket = cursor.take() if is_bracketed else _unbracketed(reader, cursor, node)
    value = _moment(reader, word, node, bracket.inside) if word in _MOMENTS else averaged(reader, bracket.inside, node)
    return scripts.scripted(reader, scripts.powered(reader, value, node.sup) if node.sup else value, bracket)


def _has_operand(reader: Reader, node: Node, following: Node) -> bool:
    """Whether a plain `E` is an expectation, and not a quantity of that name."""
    if node.text not in ("E", r"\mathbf{E}") or has_sign(node.sub, (r"\mid", r"\sim")):
        return True
    if following.bracket == ROUND and (Role.VARIABLE, node.latex) in reader.context.names:
        return False
    if following.bracket in ARGUMENTS:
        return text_of(node.sup) in ("", "2") and not text_of(node.sub).isdigit()
    is_chancy = any(symbol.random and symbol.name == following.name for symbol in reader.context.symbols)
    return following.bracket in (BARS, DOUBLE_BARS) or (is_chancy and not node.has_scripts)


def _reaches_on(reader: Reader, cursor: Cursor, node: Node) -> bool:
    """Whether the mean in `E(X − μ)²` or `E(X − μ)(Y − ν)` covers more than its bracket."""
    bracket, after = cursor.peek(), cursor.peek(1)
    is_sum = bracket.bracket == ROUND and has_sign(bracket.inside[1:], ADDITIVE)
    if node.text not in MEANS or not is_sum or has_sign(bracket.inside, (r"\mid",)):
        return False
    if text_of(bracket.sup).isdigit():
        return reader.reaches((node, bracket.bare), (Node(Form.SIGN, "{}", sup=bracket.sup),), usually=True)
    return after.bracket == ROUND and not after.spaced and reader.reaches((node, bracket), (after,), usually=True)


def _unbracketed(reader: Reader, cursor: Cursor, node: Node) -> Node:
    """The operand, in the bracket that it lacks. It is read here only to find its end."""
    start, is_settled = cursor.index, cursor.peek().bracket in ARGUMENTS
    with reader.binding(_bound_by(reader, node.sub)[0]):
        reader.factor(cursor)
        short = cursor.index
        while cursor.at_factor and not _is_operator(cursor.peek()):
            reader.factor(cursor)
    head, tail = cursor.row[start:short], cursor.row[short : cursor.index]
    if tail and not is_settled and not reader.reaches((node, *head), tail, usually=not tail[0].spaced):
        cursor.index = short
    return grouped(cursor.row[start : cursor.index], ROUND)


def _is_operator(node: Node) -> bool:
    return node.text in (*MEANS, r"\mathbb{V}", r"\mathbb{P}") or node.word in (*_MOMENTS, "Pr")


def _bound_by(reader: Reader, script: Row) -> tuple[dict[str, Symbol], Row]:
    r"""The variables that `x \sim q` or `q(x)` averages over, and the distribution. `N(μ, σ²)` names none."""
    match split(script, (r"\sim",))[0]:
        case [subject, law]:
            subject = subject[0].inside if len(subject) == 1 and subject[0].bracket else subject
        case [(name, bracket) as law] if bracket.bracket == ROUND and name.name:
            if len(name.word or name.text) > 1 and "{" in name.text and not has_sign(bracket.inside, (";",)):
                return {}, script
            subject = split(bracket.inside, (r"\mid", ";"))[0][0]
        case _:
            return {}, script
    if not all(map(is_name, listed(subject))):
        raise stop("the distribution {} was not understood", script)
    return {
        letter: reader.placeholder(letter, reader.shape_for(letter)) for letter in map(text_of, listed(subject))
    }, law


def averaged(reader: Reader, row: Row, node: Node) -> Term:
    """The mean of the row, under the distribution in the node's subscript if there is one."""
    variables, law = _bound_by(reader, node.sub)
    law = laws.spelled(reader, law) if variables else law
    if not variables:
        letters = sorted(names_in(row) & reader.context.integrated.keys() - reader.locals.keys())
        is_plain = not (node.sub or has_sign(row, (r"\mid",)))
        if is_plain and (integral := _written_out(reader, letters, parse("p"), row)) is not None:
            return integral
        subject, mean = _under(reader, node, row)
        return mean(reader.formula(subject))
    if (integral := _written_out(reader, [*variables], law, row)) is not None:
        return integral
    chances = reader.context.names.get((Role.VARIABLE, text_of(law)))
    if (
        len(variables) == 1
        and reader.knows(text_of(law))
        and isinstance(chances, Symbol)
        and is_column(chances)
        and not chances.random
    ):
        (letter,) = map(parse, variables)
        return reader.formula((Node(Form.SIGN, r"\sum", sub=letter), law[0].scripted(letter), grouped(row, ROUND)))
    with reader.binding(variables, moving=True):
        body = reader.formula(row)
    if len(variables) == 1 and has_sign(node.sub, (r"\sim",)) and laws.is_named_law(law) and not is_random(body):
        with suppress(Unreadable):
            return _under_law(reader, body, next(iter(variables.values())), law)
    reader.atoms[f"the distribution `{text_of(law)}` is not given"] = None
    while variables:
        # Each variable has its distribution given those before it.
        _, variable = variables.popitem()
        with reader.binding(variables):
            given = [node for name in variables for node in (Node(Form.SIGN, r"\mid"), Node(Form.NAME, name))]
            body = reader.close("average", variable, body, atoms.opaque(reader, (*law, *given)))
    return body


def _under(reader: Reader, node: Node, row: Row) -> tuple[Row, Mean]:
    """To average over some of what is random is to condition on the rest."""
    is_named = node.sub and names_in(node.sub).isdisjoint(reader.locals) and not has_sign(row, (r"\mid",))
    if reader.context.stated or not is_named or reader.measure in ((), node.sub):
        note_measure(reader, node)
        return conditioned(reader, row)
    reader.atoms[f"what the mean over `{text_of(node.sub)}` holds fixed is not known"] = None
    rest = Symbol(rf"\setminus {{{text_of(node.sub)}}}", random=True, opaque=True)
    return row, lambda x: apply("conditional", x, rest)


def _written_out(reader: Reader, letters: list[str], law: Row, row: Row) -> Term | None:
    """The mean under q(x) is also the integral of q(x) times the row, where the page has such, or else the sum."""
    if reader.context.stated or len(letters) != 1 or len(law) > 2 or law[0].text not in densities.NAMES:
        return None
    variable = parse(letters[0])
    density, sign = law if law[1:] else (*law, grouped(variable, ROUND)), reader.context.integrated.get(letters[0])
    text = f"a mean under `{text_of(density)}`"
    options = {"mean": f"{text} is kept as a mean", "written": f"{text} is {'an integral' if sign else 'a sum'}"}
    if reader.choose("mean", options) == "mean":
        return None
    if sign:
        return reader.formula((sign, *density, grouped(row), *parse(rf"\mathrm{{d}} {letters[0]}")))
    return reader.formula((Node(Form.SIGN, r"\sum", sub=variable), *density, grouped(row)))


def _under_law(reader: Reader, body: Term, variable: Symbol, row: Row) -> Term:
    """The mean under a law that is known, as the expectation of a random symbol of its own."""
    law, conditions = laws.law(reader, row, variable.shape)
    if any(map(is_placeholder, law.free | body.free - {variable})) or loose_shape(law) != variable.shape:
        raise stop("the law {} varies", row)
    drawn = Symbol(f"{{{variable.name.partition('#')[0]}}}_{{{text_of(row)}}}", variable.shape, random=True)
    reader.facts |= dict.fromkeys([*conditions, apply("distributed", drawn, law)])
    return apply("expectation", substitute(body, {variable: drawn}))


def _moment(reader: Reader, word: str, node: Node, row: Row) -> Term:
    subject, mean = _under(reader, node, row)
    is_plain = subject == row and reader.measure in ((), node.sub or reader.measure)
    values = [reader.formula(part) for part in listed(subject)]
    if len(values) not in _MOMENTS[word]:
        raise stop(f"{{}} does not take {len(values)} arguments", node)

    def covariance(*pair: Term) -> Term:
        if is_plain:
            return apply("variance" if len(pair) == 1 else "covariance", *pair)
        first, second = (reader.counted(value - mean(value)) for value in (pair[0], pair[-1]))
        return mean(first * (second if is_scalar(second) else apply("transpose", second)))

    if word == "Corr":
        spreads = (covariance(reader.counted(value)) for value in values)
        return covariance(*values) / apply("sqrt", apply("mul", *spreads))
    return apply("sqrt", covariance(*values)) if word == "SD" else covariance(*values)
