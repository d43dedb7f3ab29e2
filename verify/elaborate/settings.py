"""The givens that an author has stated, read together with the formulas that they serve.

A claim, a line of a list and a page with comments all come here.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from verify.document.prose import Trait
from verify.elaborate import words
from verify.elaborate.context import Context
from verify.elaborate.formula import Guess, read_with
from verify.elaborate.givens import declare, given_term, read_given
from verify.elaborate.inference import How, infer_from
from verify.syntax.layout import Row, has_sign, is_name, listed, names_in, parse, split, text_of, walk
from verify.syntax.layout.vocabulary import RELATIONS
from verify.syntax.tokens import Unreadable
from verify.terms import Basis, Given, Role, Symbol, Term, apply

_IMAGINARY = {
    text: parse(rf"{unit} := \sqrt{{-1}}") for unit in "ij" for text in (f"{unit}^2 = -1", rf"{unit} = \sqrt{{-1}}")
}
_WEAKER = {"gt": "ge", "lt": "le", "loewner_gt": "loewner_ge"}
_DECORATION = re.compile(r"\\(?:math\w+|boldsymbol|vec|bar|hat|tilde|d?dot)\{|\}")


class Stated(NamedTuple):
    row: Row
    given: Given
    guesses: tuple[Guess, ...] = ()


@dataclass(frozen=True, eq=False)
class Setting:
    context: Context
    stated: tuple[Stated, ...] = ()
    traits: Mapping[str, frozenset[Trait]] = field(default_factory=dict)
    base_of_logarithms: str = ""

    def bearing_on(self, row: Row, claim: Term) -> tuple[list[Stated], list[Stated]]:
        """Those that are linked to the step by their letters, and the others, which must not hide a finding."""
        names, symbols, rest = _stems(row), claim.free, [*self.stated]
        while linked := [one for one in rest if _bears(one, row, names, symbols)]:
            rest = [one for one in rest if one not in linked]
            names = names.union(*(_stems(one.row) for one in linked))
            symbols = symbols.union(*(fact.free for one in linked for fact in one.given.facts))
        return [one for one in self.stated if one not in rest], rest


def _stems(row: Row) -> frozenset[str]:
    """Its letters, whatever their case, font or accent."""
    nodes = (node for node in walk(row) if node.name and not node.name.startswith(r"\mathbb"))
    return frozenset(_DECORATION.sub("", node.name).lower() for node in nodes)


def _bears(stated: Stated, row: Row, names: frozenset[str], symbols: frozenset[Symbol]) -> bool:
    facts, own = stated.given.facts, _stems(stated.row)
    if stated.given.basis is Basis.UNREAD and not words.speaks_of_letters(stated.row):
        return True
    return not own or not own.isdisjoint(names) or any(not fact.free or fact.free & symbols for fact in facts)


def setting_of(
    givens: Sequence[tuple[Row, Given]],
    formulas: Sequence[How],
    others: Sequence[Row],
    base: Context,
    declaring: Callable[[Context], Context] = lambda context: context,
) -> Setting:
    """`others` are the formulas' rows. `declaring` adds the sorts that a page gives, after those of the givens."""

    def settled(stated: Sequence[Stated], base: Context, more: Sequence[Row] = ()) -> Setting:
        rows = [*(one.row for one in stated), *more]
        hows: list[How] = [*(partial(given_term, row=row) for row in rows), *formulas]
        context = infer_from(hows, declaring(declare(rows, base)))
        return Setting(context, tuple(_read(one, context, [*rows, *others]) for one in stated))

    stated = [Stated(_IMAGINARY.get(text_of(row), row), given) for row, given in givens]
    setting = settled(stated, base)
    if (defining := _with_definitions(stated, setting.context)) != stated:
        setting = settled(stated := defining, base)
    if any(one.given.basis is Basis.UNREAD for one in setting.stated):
        setting = _with_words(stated, setting, formulas, base, settled)
    return replace(setting, stated=_without_repeats(setting.stated))


def _read(stated: Stated, context: Context, others: Sequence[Row]) -> Stated:
    row, shown, guesses = stated
    if shown.basis is Basis.UNREAD:
        return stated
    try:
        meaning = read_given(row, context, others)
    except Unreadable as error:
        text = rf"{shown.text} \quad \text{{(not read: {error.reason})}}"
        return Stated(row, replace(shown, text=text, basis=Basis.UNREAD))
    is_definition = not meaning.facts and any(node.sign in (":=", "=:") for node in row)
    basis = Basis.DEFINED if is_definition else shown.basis
    given = replace(shown, facts=meaning.facts, basis=basis, abbreviation=meaning.abbreviation)
    return Stated(row, given, guesses if is_definition else (*guesses, *meaning.guesses))


def _with_words(
    stated: Sequence[Stated], first: Setting, formulas: Sequence[How], base: Context, settled: Callable[..., Setting]
) -> Setting:
    """Each unread given goes through the rules for prose. Its subjects then get the widest sorts that they can have."""
    kept, whole, unsure, logarithms = list[Stated](), list[Stated](), set[str](), ""
    traits: dict[str, frozenset[Trait]] = {}
    for one, read in zip(stated, first.stated, strict=True):
        if read.given.basis is not Basis.UNREAD:
            kept.append(one)
            continue
        said = words.paraphrase(one.row)
        traits, logarithms = traits | said.traits, said.base_of_logarithms or logarithms
        base = replace(base, dependences={**base.dependences, **said.dependences})
        kept += [Stated(row, replace(one.given, text=text_of(row), basis=Basis.DEFINED)) for row in said.rows]
        (whole if said.is_whole else kept).append(one if said.is_whole else read)
        unsure |= set() if said.is_whole else words.subjects_of(one.row)
    functions = {name for name, found in traits.items() if Trait.FUNCTION in found}
    base = replace(base, functions=base.functions | unsure | functions)
    setting = settled(kept, base)
    context = setting.context
    symbols = [one for key, one in context.names.items() if isinstance(one, Symbol) and key in context.inferred]
    if wide := [*words.widest_sorts([one for one in symbols if one.name in unsure], [*_terms(formulas, context)])]:
        setting = settled(kept, base, wide)
    return Setting(setting.context, (*whole, *setting.stated), traits, logarithms)


def _terms(formulas: Sequence[How], context: Context) -> Iterator[Term]:
    for how in formulas:
        with suppress(Unreadable):
            yield read_with(how, context).term


def _with_definitions(stated: Sequence[Stated], context: Context) -> list[Stated]:
    """An equation defines its letter if that has to move with a variable, at any remove."""
    entries = (name.partition("_")[0] for name in context.differentiated)  # by x₁, all that has x in it moves
    variables, found = {*context.differentiated, *context.integrated, *entries}, [*stated]
    size = -1
    while size < (size := len(variables)):
        for place, one in enumerate(found):
            if row := _as_definition(one.row, context, variables):
                found[place] = Stated(row, one.given, (Guess(f"`{text_of(one.row)}` is a definition"),))
            if has_sign(found[place].row[1:2], (":=",)) and variables & names_in(one.row[2:]):
                variables.add(one.row[0].name)
    return found


def _as_definition(row: Row, context: Context, variables: set[str]) -> Row:
    """`f(x) = x^2` for an undeclared `x` defines, and so does `y = x^2` beside y', or a derivative or integral in x."""
    (left, *rest), signs = split(row, RELATIONS)
    if [sign.sign for sign in signs] != ["="] or not left or not left[0].name or left[0].name in names_in(rest[0]):
        return ()
    is_function = len(left) == 2 and (Role.FUNCTION, text_of(left[:1])) in context.names and left[1].bracket == "( )"
    parameters = [text_of(part) for part in listed(left[1].inside)] if is_function else []
    is_general = all(
        name in names_in(rest[0]) and not context.is_declared((Role.VARIABLE, name)) for name in parameters
    )
    varies = is_name(left) and text_of(left) not in variables and not variables.isdisjoint(names_in(rest[0]))
    is_primed = any((Role.VARIABLE, text_of(left) + primes) in context.inferred for primes in ("'", "''"))
    varies = varies or (is_primed and text_of(left) in tuple("fguy") and "x" in names_in(rest[0]))
    if (parameters and is_general) or varies or text_of(left) in context.dependences:
        return (*left, replace(signs[0], text=":="), *rest[0])
    return ()


def _without_repeats(stated: Sequence[Stated]) -> tuple[Stated, ...]:
    """A law asks for a positive rate, say, which another given has usually stated."""
    facts = {fact for one in stated for fact in one.given.facts}
    seen = {apply(_WEAKER[fact.op], *fact.children) for fact in facts if fact.op in _WEAKER}
    result = []
    for one in stated:
        own = one.given.facts
        is_law = any(fact.op in ("distributed", "iid") for fact in own)
        result.append(
            one._replace(given=replace(one.given, facts=tuple(f for f in own if not is_law or f not in seen)))
        )
        seen.update(own)
    return tuple(result)
