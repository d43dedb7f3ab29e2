"""The sorts of undeclared names, from the way that formulas use them.

`letters` finds whole numbers, families and functions, and `randomness` what is random. `vectors` finds vectors and
matrices from the `clues` to them, and `shapes` gives those their dimensions.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.elaborate.context import Context, Key, letter_of, symbol_of
from verify.elaborate.formula import Meaning, Reader, Uses, read_with
from verify.elaborate.formula.functions.call_or_product import only_applied
from verify.elaborate.formula.logic import COMPARING
from verify.elaborate.givens import given_term
from verify.elaborate.inference.clues import is_identity
from verify.elaborate.inference.letters import lettered
from verify.elaborate.inference.randomness import random_symbols
from verify.elaborate.inference.shapes import shapes_of
from verify.operators import latex
from verify.syntax.layout import Form, Row, has_sign, split
from verify.syntax.layout.vocabulary import ARROWS, CONNECTIVES, RELATIONS
from verify.syntax.tokens import Unreadable
from verify.terms import ONE, SCALAR, Kind, Role, Symbol, Term, apply, rewrite, with_children

__all__ = ["How", "infer", "infer_from", "surveyed"]

How = Callable[[Reader], Term]
_ROUNDS = 3  # a family may show only once its index is known to be whole, and a function once nothing else is
# As variables, these stop being the transpose, the expectation, a probability and the beta function.
_OPERATOR_LETTERS = ("T", "E", "P", "B")


def infer(rows: Iterable[Row], context: Context) -> Context:
    """Each row is an expression, a chain or a given."""
    return infer_from([partial(surveyed, row=row) for row in rows if row], context)


def infer_from(formulas: Sequence[How], context: Context) -> Context:
    current, survey = context, _Survey(formulas)
    for _ in range(_ROUNDS):
        uses, terms = survey.under(current)
        current = lettered(context, uses, terms)
        if not survey.changes(current):
            break
    # So far each undeclared name is a scalar that is not random. The terms show where that cannot be.
    keys = {symbol: key for symbol, key in uses.seen.items() if key not in context.names}
    shapes = shapes_of(terms, [*keys], uses, current)
    if (
        turned := _with_transposes(terms, [*shapes, *(one for one in context.symbols if one.shape != SCALAR)])
    ) != terms:
        shapes = shapes_of(turned, [*keys], uses, current)
    declared = {one: key for key, one in context.names.items() if isinstance(one, Symbol)}
    random = random_symbols(terms, [*keys], [*declared], uses, context)
    wider = {
        key: replace(symbol, shape=shapes.get(symbol, symbol.shape), random=symbol in random or symbol.random)
        for symbol, key in (keys | declared).items()
        if symbol in shapes or symbol in random
    }
    current = _widened(current, context, wider)
    if not shapes:
        return current
    # With vectors known, subscripts become components, and the sums over them get their ranges.
    return _widened(lettered(context, *survey.under(current)), context, wider)


def _with_transposes(terms: Sequence[Term], known: Sequence[Symbol]) -> list[Term]:
    """Before X is known for a matrix, the X′ of X′y is read as a name of its own."""
    wide = {f"{one.name}'": one for one in known if not one.role}
    primed = {one for term in terms for one in term.free if one.name in wide and not one.role}

    def turned(part: Term) -> Term:
        factors = part.children if part.op == "mul" else ()
        stems = [wide[one.name] if isinstance(one, Symbol) and one in primed else None for one in factors]
        places = [k for k, stem in enumerate(stems) if stem and (factors[k + 1 :] or stem in factors)]
        return with_children(
            part,
            [
                apply("transpose", stem) if k in places and (stem := stems[k]) else one
                for k, one in enumerate(part.children)
            ],
        )

    return [rewrite(term, turned) if primed & term.free else term for term in terms]


def _widened(context: Context, base: Context, wider: dict[Key, Symbol]) -> Context:
    if not wider:
        return context
    names, guessed = dict(context.names), dict(context.guessed)
    for key, symbol in wider.items():
        if is_identity(symbol):
            names.pop(key, None)
            continue
        known = names.get(key)
        names[key] = replace(symbol, kind=known.kind) if isinstance(known, Symbol) else symbol
        guessed[key] = _declaration(symbol)
    inferred = base.inferred | (names.keys() - base.names.keys())
    has_identity = context.has_identity or any(map(is_identity, wider.values()))
    return replace(context, names=names, guessed=guessed, inferred=inferred, has_identity=has_identity)


class _Survey:
    """The formulas, read under one context after another. Only those with a changed letter are read again."""

    def __init__(self, formulas: Sequence[How]) -> None:
        self.formulas = formulas
        self._context: Context | None = None
        self._readings: list[tuple[Uses, Meaning | None]] = [(Uses(), None) for _ in formulas]

    def under(self, context: Context) -> tuple[Uses, list[Term]]:
        changed = self.changes(context)
        self._context, total = context, Uses()
        for place, how in enumerate(self.formulas):
            uses, reading = self._readings[place]
            letters = {letter_of(name) for _, name in reading.used} if reading else set()
            if reading is None or reading.atoms or not changed.isdisjoint({*letters, ""}):
                uses, reading = Uses(), None
                with suppress(Unreadable):
                    reading = read_with(how, context, uses)
                self._readings[place] = uses, reading
            total.absorb(uses)
        return total, [reading.term for _, reading in self._readings if reading]

    def changes(self, context: Context) -> set[str]:
        """The letters whose reading may differ from the last. The empty one stands for all."""
        old = self._context
        if old is None or (old.dependences, old.densities, old.has_matrices) != (
            context.dependences,
            context.densities,
            context.has_matrices,
        ):
            return {""}
        keys = [key for key in old.names.keys() | context.names.keys() if _telling(old, key) != _telling(context, key)]
        return {letter_of(name) if name not in _OPERATOR_LETTERS else "" for _, name in keys}


def _telling(context: Context, key: Key) -> object:
    """A real scalar reads the same whether it is known or not, unless its letter has another use."""
    is_plain = key[0] is Role.VARIABLE and key[1] not in _OPERATOR_LETTERS
    return context.names.get(key, symbol_of(key) if is_plain else None)


def surveyed(reader: Reader, row: Row) -> Term:
    """As much of the row as can be read: its members alone, if its links cannot."""
    members, signs = split(row, RELATIONS)
    reader.applied = only_applied(row)
    texts = {sign.sign for sign in signs}
    if (
        texts & {r"\in", r"\sim", r"\to"}
        or has_sign(row, (r"\perp",))
        or (not signs and row[-1].form is Form.TEXT)
        or (not signs and len(row[-1].word) > 3 and len(row) > 1)
        or (texts == {":="} and reader.context.stated)
    ):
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
    size = (
        "" if symbol.shape == SCALAR else f"^{{{rows}}}" if symbol.shape[1] == ONE else rf"^{{{rows} \times {columns}}}"
    )
    name = symbol.name.replace("{}", "") + {Role.FAMILY: "_i", Role.FUNCTION: r"(\cdot)"}.get(symbol.role, "")
    return (
        name
        + (rf" \in \mathbb{{{'C' if symbol.kind is Kind.COMPLEX else 'R'}}}{size}" if size else "")
        + (r" \text{ random}" if symbol.random else "")
    )
