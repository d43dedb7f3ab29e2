"""The sorts of undeclared names, from the way that formulas use them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.operators import latex
from verify.reading.context import Context, Key, symbol_of
from verify.reading.formula import Reader, Uses, read_with
from verify.reading.formula.logic import COMPARING
from verify.reading.formula.names import IDENTITIES
from verify.reading.givens import given_term
from verify.reading.inference.chance import random_symbols
from verify.reading.inference.letters import lettered
from verify.reading.inference.shapes import shapes_of
from verify.reading.layout import Form, Row, has_sign, split
from verify.reading.layout.vocabulary import ARROWS, CONNECTIVES, RELATIONS
from verify.reading.tokens import Unreadable
from verify.terms import ONE, SCALAR, Role, Symbol, Term, apply

__all__ = ["infer", "infer_from"]

How = Callable[[Reader], Term]
_ROUNDS = 3  # a family may show only once its index is known to be whole, and a function once nothing else is


def infer(rows: Iterable[Row], context: Context) -> Context:
    """Each row is an expression, a chain or a given."""
    return infer_from([partial(_surveyed, row=row) for row in rows if row], context)


def infer_from(formulas: Sequence[How], context: Context) -> Context:
    current = context
    for _ in range(_ROUNDS):
        uses, terms = _survey(formulas, current)
        before, current = current, lettered(context, uses, terms)
        if _telling(before) == _telling(current):
            break
    open_symbols = {symbol: key for symbol, key in uses.seen.items() if key not in context.names}
    shapes = shapes_of(terms, [*open_symbols], uses.described, current)
    random = random_symbols(terms, [one for one in open_symbols if "constant" not in uses.described.get(one, ())], current)
    if not shapes and not random:
        return current
    names, guessed = dict(current.names), dict(current.guessed)
    for symbol, key in open_symbols.items():
        if shapes and key[1].partition("_")[0] in IDENTITIES:
            names.pop(key, None)
        elif symbol in shapes or symbol in random:
            known = names.get(key)
            known = known if isinstance(known, Symbol) else symbol
            names[key] = wider = replace(known, shape=shapes.get(symbol, symbol.shape), random=symbol in random)
            guessed[key] = _declaration(wider)
    current = replace(current, names=names, guessed=guessed, inferred=frozenset(names.keys() - context.names.keys()) | context.inferred)
    if not shapes:
        return current
    # With vectors known, subscripts become components and the sums over them get their ranges.
    again = lettered(current, *_survey(formulas, current))
    return replace(again, extents=lettered(context, *_survey(formulas, again)).extents) if again.extents != context.extents else again


def _telling(context: Context) -> tuple[object, ...]:
    """What in a context can change the way that a formula is read."""
    names = {key: meaning for key, meaning in context.names.items() if meaning != symbol_of(key) or key[0] is not Role.VARIABLE or key[1] in "TEPB"}
    return names, context.dependences, context.densities


def _survey(formulas: Sequence[How], context: Context) -> tuple[Uses, list[Term]]:
    uses, terms = Uses(), []
    for how in formulas:
        with suppress(Unreadable):
            terms.append(read_with(how, context, uses).term)
    return uses, terms


def _surveyed(reader: Reader, row: Row) -> Term:
    """As much of the row as can be read: its members alone, if its links cannot."""
    members, signs = split(row, RELATIONS)
    texts = {sign.sign for sign in signs}
    if texts & {r"\in", r"\sim", r"\to"} or has_sign(row, (r"\perp",)) or (not signs and row[-1].form is Form.TEXT) or (not signs and len(row[-1].word) > 3 and len(row) > 1) or (texts == {":="} and reader.context.stated):
        return given_term(reader, row)
    if not signs or has_sign(row, ARROWS | CONNECTIVES):
        return reader.formula(row)
    terms: list[Term | None] = []
    for member in members:
        terms.append(None)
        with suppress(Unreadable):
            terms[-1] = reader.formula(member)
    links = [
        apply(COMPARING.get(sign.sign, "eq"), left, right)
        for left, sign, right in zip(terms, signs, terms[1:], strict=False)
        if left is not None and right is not None and sign.sign != r"\propto"
    ]
    return apply("and", *links, *(term for term in terms if term is not None))


def _declaration(symbol: Symbol) -> str:
    rows, columns = map(latex, symbol.shape)
    size = "" if symbol.shape == SCALAR else f"^{{{rows}}}" if symbol.shape[1] == ONE else rf"^{{{rows} \times {columns}}}"
    name = symbol.name.replace("{}", "") + {Role.FAMILY: "_i", Role.FUNCTION: r"(\cdot)"}.get(symbol.role, "")
    return name + (rf" \in \mathbb{{R}}{size}" if size else "") + (r" \text{ random}" if symbol.random else "")
