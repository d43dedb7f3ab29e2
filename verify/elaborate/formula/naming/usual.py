r"""Undeclared names in a stated claim that are plainly more than a number, such as `\bar{x}` beside a vector x."""

import re

from verify.elaborate.context import Definition
from verify.elaborate.formula.naming import indices, scripts
from verify.elaborate.formula.reader import Reader, stop
from verify.elaborate.formula.shapes import hole, is_column, is_vector
from verify.operators import is_complex, is_scalar
from verify.syntax.layout import Form, Node, has_sign, names_in, parse, text_of
from verify.terms import ONE, PI, Kind, Role, Symbol, Term, apply, children

_ACCENTED = re.compile(r"\\(bar|hat|tilde|dot|ddot)\{(.*)\}")
_FAMILIAR = {
    r"\Delta": "a difference or the Laplacian",
    "o": "a degree sign",
    "C_n": "a binomial coefficient",
    "D_x": "a derivative",
    "F_n": "a Fibonacci number",
    "H_n": "a harmonic number",
}
_TWINS = {
    rf"\{one}{letter}": rf"\{other}{letter}"
    for letter in ("epsilon", "phi", "theta", "rho")
    for one, other in (("", "var"), ("var", ""))
}


def by_custom(reader: Reader, node: Node) -> Term | None:
    """The customary meaning, as a guess. Where there is none, reading the name as a number may be the guess."""
    if node.sub and any(reader.context.is_declared(pattern.key) for pattern in indices.patterns(reader, node)):
        return None
    if node.word == "pi" and not node.has_scripts:
        reader.guess("`pi` is π")
        return PI
    if node.text == r"\mathrm{d}":
        raise stop("the differential {} stands outside a derivative or an integral", node)
    if (term := _scripted(reader, node) or _of_bold(reader, node)) is not None:
        return term
    if doubt := _doubt(reader, node):
        reader.guess(f"`{node.latex}` is only a name, not {doubt}")
    if accented := _ACCENTED.fullmatch(node.text):
        return _accented(reader, node, accented[1], accented[2])
    return _indexed(reader, node) if node.sub and node.text.islower() and not reader.knows(node.text) else None


def _scripted(reader: Reader, node: Node) -> Term | None:
    """The roots `x_{1,2}`, the adjoint `A^*`, and `y'` for a defined y."""
    base = reader.context.names.get((Role.VARIABLE, node.text))
    if reader.branch and text_of(node.sub) in ("1,2", "1/2") and not reader.knows(node.text):
        reader.guess(f"`{node.latex}` is `{node.text}`")
        return reader.formula((node.bare,))
    if node.sub or not reader.knows(node.text):
        return None
    if text_of(node.sup) == "*" and isinstance(base, Symbol) and ONE not in base.shape and not is_complex(base):
        reader.guess(f"`{node.latex}` is the transpose")
        return apply("transpose", reader.formula((node.without_sup,)))
    if node.primes and not node.sup and isinstance(base, Definition) and names_in(base.body) & {"x", "t"}:
        value = reader.formula((node.bare,))
        return scripts.scripted(reader, value, node) if all(map(is_scalar, value.free)) else None
    return None


def _of_bold(reader: Reader, node: Node) -> Term | None:
    r"""The entries of a declared `\mathbf{x}` or `\vec{x}` are set in plain type."""
    if not node.sub or node.sup or node.primes or reader.knows(node.text) or text_of(node.sub) == "0":
        return None
    for name in (f"{font}{{{node.text}}}" for font in (r"\mathbf", r"\boldsymbol", r"\vec")):
        if reader.knows(name) and not is_scalar(whole := reader.formula((Node(Form.NAME, name, node.token),))):
            count = 1 if is_vector(whole) else 2
            if len(parts := indices.items(node.sub, count)) == count and all(
                indices.may_index(reader, p) for p in parts
            ):
                reader.choose(node.text, {"entry": f"`{node.text}` with an index is an entry of `{name}`"}, True)
                return indices.part_of(reader, whole, node.sub)
    return None


def as_binomial(reader: Reader, node: Node) -> Term | None:
    """`C_n^k`, unless it looks like the power of a constant, as `C_1^2` does."""
    is_counted = text_of(node.sub) not in ("", "0", "1", "2", "i", "j") and indices.may_index(reader, node.sub)
    is_taken = any(reader.context.is_declared(pattern.key) for pattern in indices.patterns(reader, node.without_sup))
    if node.text != "C" or not is_counted or is_taken or reader.knows("C") or reader.knows(node.without_sup.latex):
        return None
    if has_sign(node.sub, (",",)) or not indices.may_index(reader, node.sup):
        return None
    options = {
        "name": "a `C` with two scripts is the power of a name",
        "binomial": "a `C` with two scripts is a binomial coefficient",
    }
    if reader.context.stated:
        reader.guess(f"`{node.latex}` is a binomial coefficient")
    elif text_of(node.sup).isdigit() or reader.choose("C", options) == "name":
        return None
    return apply("binomial", indices.index(reader, node.sub), reader.want(reader.formula(node.sup), Kind.INTEGER))


def _doubt(reader: Reader, node: Node) -> str:
    """What else the name may be."""
    names = reader.context.names
    if node.text == "I" and not reader.context.has_matrices and not names_in(node.sub):
        return "the identity"
    if indices.raised(node) and not node.sub and names.get((Role.VARIABLE, node.text)) == Symbol(node.text):
        return "a power"
    if node.primes and node.text in tuple("fguy") and not reader.knows(node.text) and not node.sub:
        return "" if node.text in reader.context.dependences else "a derivative"
    if (Role.VARIABLE, twin := _TWINS.get(node.text, "")) in names:
        return f"`{twin}`"
    if len(node.word) > 1 and node.word.islower() and not node.args:
        return "a function"
    return _subscript_doubt(reader, node) or _FAMILIAR.get(node.latex, "")


def _subscript_doubt(reader: Reader, node: Node) -> str:
    context, script = reader.context, text_of(node.sub)
    whole = context.names.get((Role.VARIABLE, node.text)) or context.names.get((Role.FUNCTION, node.text))
    if script == "0" and isinstance(whole, Symbol) and not is_scalar(whole):
        return "an entry or a vector"
    if script in ("+", "-") and whole is not None:
        return "a positive or negative part"
    is_quantity = isinstance(whole, Definition) or (whole is not None and is_scalar(whole))
    if script and node.text in tuple("fguvwz") and is_quantity and set(script) <= set("xyzt"):
        return "a partial derivative"
    has_matrix = any(ONE not in symbol.shape for symbol in context.symbols)
    if script and node.text in (r"\lambda", r"\sigma") and whole is None and has_matrix:
        return "an eigenvalue or a singular value"
    is_chancy = any(symbol.random and symbol.name in names_in(node.sub) for symbol in context.symbols)
    return "a property of the variable" if is_chancy else ""


def _indexed(reader: Reader, node: Node) -> Term | None:
    if node.text == "e" and reader.context.has_matrices and indices.may_index(reader, node.sub):
        reader.guess(f"`{node.latex}` is a unit vector")
        return apply("column", apply("identity", hole(reader)), indices.index(reader, node.sub))
    capital = reader.context.names.get((Role.VARIABLE, node.text.upper()))
    if isinstance(capital, Symbol) and ONE not in capital.shape and len(indices.items(node.sub, 2)) == 2:
        reader.guess(f"`{node.latex}` is an entry of `{capital.name}`")
        return indices.part_of(reader, reader.formula((Node(Form.NAME, capital.name, node.token),)), node.sub)
    return None


def _accented(reader: Reader, node: Node, accent: str, letter: str) -> Term | None:
    base = reader.context.names.get((Role.VARIABLE, letter))
    base = base if isinstance(base, Symbol) and not is_complex(base) else Symbol(letter)
    is_family = (Role.FAMILY, f"{letter}_{{#}}") in reader.context.names
    count = text_of(node.sub)
    if accent == "bar" and count in ("", "n", "N", "m") and not node.sup and (is_family or is_column(base)):
        reader.guess(f"`{node.latex}` is the mean of the `{letter}_i`")
        total = reader.formula(parse(rf"\sum_{{i=1}}^{count} {letter}_i" if count else rf"\sum_i {letter}_i"))
        return total / children(total)[-1]
    if accent in ("dot", "ddot") and not node.has_scripts and node.text not in reader.context.differentiated:
        reader.guess(f"`{node.text}` is a derivative by `t`")
        return reader.formula(
            parse(rf"\frac{{d{'^2' * (accent == 'ddot')} {letter}}}{{dt{'^2' * (accent == 'ddot')}}}")
        )
    if accent == "bar" and letter in ("z", "w") and not reader.knows(letter):
        reader.describe(reader.formula((Node(Form.NAME, letter, node.token),)), "complex")
    elif accent == "bar" and reader.context.names.get((Role.VARIABLE, letter)) == Symbol(letter):
        reader.guess(f"`{node.text}` is only a name, not a mean, a conjugate or a negation")
    elif accent in ("dot", "ddot") or is_family or base.random or not is_scalar(base):
        reader.guess(f"`{node.text}` has nothing to do with `{letter}`")
    return None
