"""What a superscript or a subscript does to a value."""

from quicktions import Fraction

from verify.document.topics import Trade
from verify.elaborate.context import bare_letter
from verify.elaborate.formula.naming import indices
from verify.elaborate.formula.reader import Reader, Refused, rational, stop
from verify.elaborate.formula.shapes import entrywise, is_column, is_vector
from verify.operators import is_complex, is_scalar, loose_shape
from verify.syntax.layout import Node, Row, text_of
from verify.syntax.layout.dirac import KET
from verify.terms import PI, Kind, Role, Symbol, Term, apply, as_term, children, mentions, op_of, substitute

MAX_ORDER = 12
_E = apply("exp", 1)
TRANSPOSES = (r"\top", r"\mathrm{T}", r"\mathrm{t}", r"\mathbf{T}")


def is_transpose_mark(script: Row) -> bool:
    return text_of(script) in ("T", *TRANSPOSES)


def order_of(node: Node, script: Row) -> int:
    """The order of a derivative, which must be written as a number."""
    text = text_of(script)
    if not text.isdigit() or len(text) > 2 or not 0 < int(text) <= MAX_ORDER:
        raise stop(f"the order in {{}} is not a number from 1 to {MAX_ORDER}", node)
    return int(text)


def order_on(function: Node) -> int:
    """That of `f''` or `f^{(3)}`."""
    raised = indices.raised(function)
    if (order := function.primes + (order_of(function, raised) if raised else 0)) > MAX_ORDER:
        raise Refused(f"a derivative is of an order above {MAX_ORDER}", function.token)
    return order


def scripted(reader: Reader, value: Term, node: Node) -> Term:
    """The value of a bracket, a call or a fraction, under the node's scripts."""
    if node.primes:
        value = _primed(reader, value, node)
    if node.sub:
        value = _subscripted(reader, value, node)
    return powered(reader, value, node.sup) if node.sup else value


def _primed(reader: Reader, value: Term, node: Node) -> Term:
    options = {"transpose": "the prime on a bracket is a transpose", "derivative": "the prime is no transpose"}
    if not all(map(is_scalar, (value, *value.free))):
        if value.free & reader.uses.seen.keys() and reader.context.stated:
            reader.choose("prime", options)
        return apply("transpose", value) if node.primes % 2 else value
    # A capital may yet turn out to be a matrix, unless it is the constant of a solution such as A cos x.
    has_capital = any(symbol.name[0].isupper() and not symbol.role for symbol in value.free)
    names_no_variable = (
        len([symbol for symbol in value.free if symbol.name.partition("#")[0] not in "xt"]) == len(value.free) > 1
    )
    may_turn = (
        (has_capital or (names_no_variable and not reader.context.stated))
        and node.primes == 1
        and not mentions(value, "exp", "log", "sin", "cos")
    )
    if may_turn and reader.choose("prime", options) == "transpose":
        return apply("transpose", value)
    letters = [symbol for symbol in value.free if not symbol.role and symbol.kind >= Kind.REAL]
    for usual in "xt":
        letters = [symbol for symbol in letters if symbol.name.partition("#")[0] == usual] or letters
    if len(letters) != 1 or node.primes > MAX_ORDER:
        raise stop(r"the prime on {} names no variable; write `\frac{d}{dx}`", node)
    reader.guess(f"the prime on a bracket is the derivative by `{letters[0].name.partition('#')[0]}`")
    for _ in range(node.primes):
        variable = reader.placeholder(letters[0].name.partition("#")[0])
        value = reader.close("derivative", variable, substitute(value, {letters[0]: variable}), letters[0])
    return value


def _subscripted(reader: Reader, value: Term, node: Node) -> Term:
    if text_of(node.sub) == "+" and is_scalar(value):
        return apply("max", value, 0)
    if not is_scalar(value):
        return indices.part_of(reader, value, node.sub)
    parts = indices.items(node.sub)
    if (
        value.free & reader.uses.seen.keys()
        and len(parts) <= 2
        and all(indices.may_index(reader, p) or (text_of(p).islower() and len(text_of(p)) == 1) for p in parts)
    ):
        # Its letters are not yet known to be vectors or matrices, and this shows that they are.
        i, j, *_ = *(indices.index(reader, part) for part in parts), 1
        reader.guess(f"`{node.without_sup.latex}` is an entry")
        return apply("entry", value, i, j)
    raise stop("the subscript of {} has no meaning on a scalar", node)


def is_transpose(reader: Reader, base: Term, mark: Row) -> bool:
    text = text_of(mark)
    if text == "t" and not is_scalar(base) and not reader.knows("t"):
        options = {"transpose": "`^t` is the transpose", "power": "`^t` is a power"}
        is_square, is_number = len(set(loose_shape(base))) == 1, (Role.VARIABLE, "t") in reader.context.names
        return not is_square or (not is_number and reader.choose("^t", options) == "transpose")
    if text != "T":
        return text in TRANSPOSES
    is_number = "T" in reader.locals or (Role.VARIABLE, "T") in reader.context.names
    if not is_scalar(base):
        return not is_number or is_vector(base) or not reader.context.stated or base.free.isdisjoint(_squares(base))
    is_open = not base.free.isdisjoint(reader.uses.seen)
    is_open = is_open and not (op_of(base) == "add" and any(map(rational, children(base))))
    is_product = op_of(base) == "mul" and any(not is_scalar(symbol) for symbol in base.free)
    is_latin = isinstance(base, Symbol) and (base.name[0].isalpha() or "\\math" in base.name)
    return (is_product or is_open) and (not is_number or (is_latin and not reader.context.stated))


def _squares(term: Term) -> list[Symbol]:
    return [symbol for symbol in term.free if symbol.shape[0] == symbol.shape[1] and not is_scalar(symbol)]


def powered(reader: Reader, base: Term, mark: Row) -> Term:
    text = text_of(mark)
    if is_transpose(reader, base, mark):
        if text == "T" and all(map(is_scalar, (base, *base.free))):
            reader.guess("`^T` on a scalar is a transpose, not a power")
        return apply("transpose", base)
    if mark[0].sign == "-" and mark[1:] and is_transpose(reader, base, mark[1:]):
        return apply("transpose", apply("inverse", base))
    if text == r"\dagger" and _is_adjoint(reader, base):
        reader.describe(base, "complex")
        return adjoint(base) if not base.free & reader.uses.seen.keys() else apply("conj", apply("transpose", base))
    if text == r"\dagger" or (text == "+" and not _is_surely_scalar(reader, base)):
        if text == "+" and isinstance(base, Symbol) and is_column(base):
            reader.guess("`^+` on a vector is its pseudo-inverse, not its positive part")
        return apply("pinv", base)
    if text in ("+", "-") and is_scalar(base):
        reader.guess(f"`^{text}` on a scalar is its {'positive' if text == '+' else 'negative'} part")
        return apply("max", base if text == "+" else -base, 0)
    if text in ("*", r"\mathrm{H}") or (
        text == "H" and not reader.knows("H") and (is_complex(base) or not is_scalar(base))
    ):
        if is_scalar(base) and not is_complex(base):
            raise stop("{} on a real scalar has no known meaning", mark)
        return starred(reader, base) if text == "*" else adjoint(base)
    if text == r"\circ":
        return base * PI / 180
    if len(mark) == 1 and mark[0].text == r"\underline":
        raise stop("the falling power {} is not read", mark)
    return power(reader, base, reader.formula(mark))


def starred(reader: Reader, term: Term) -> Term:
    """Where adjoints have daggers, a star only conjugates."""
    return apply("conj", term) if Trade.OPERATORS in reader.context.trades else adjoint(term)


def adjoint(term: Term) -> Term:
    turned = term if is_scalar(term) else apply("transpose", term)
    return apply("conj", turned) if is_complex(term) else turned


def _is_adjoint(reader: Reader, base: Term) -> bool:
    if any(symbol.name.startswith(KET) for symbol in base.free):
        return True
    if not (is_complex(base) or Trade.OPERATORS in reader.context.trades):
        return False
    options = {"adjoint": r"`\dagger` is the adjoint", "inverse": r"`\dagger` is the pseudo-inverse"}
    return reader.choose(r"\dagger", options) == "adjoint"


def _is_surely_scalar(reader: Reader, base: Term) -> bool:
    return all(map(is_scalar, (base, *base.free))) and not any(
        bare_letter(symbol.name)[:1].isupper() for symbol in base.free & reader.uses.seen.keys()
    )


def power(reader: Reader, base: Term, exponent: Term) -> Term:
    if base == _E and is_column(exponent):
        return entrywise(reader, r"\exp", lambda x: apply("exp", x), exponent)
    if base == _E:
        return apply("exp" if is_scalar(exponent) or is_vector(exponent) else "matrix_exp", exponent)
    if is_scalar(base):
        return base**exponent
    if is_vector(base):
        reader.guess("a power of a vector is neither taken entry by entry nor a norm")
    value = rational(exponent)
    if value is not None and value.denominator == 2:
        root = apply("matrix_sqrt", base)
        return root if value == Fraction(1, 2) else power(reader, root, as_term(value.numerator))
    if value is not None and value.denominator > 2:
        raise stop("of the roots of a matrix, only the square root is read", ())
    return apply("inverse", base) if value == -1 else apply("matrix_power", base, reader.want(exponent, Kind.INTEGER))
