"""The givens that an author has stated, read together with the formulas that they serve.

A claim, a line of a list and a page with comments all come here.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from verify.document.prose import Trait
from verify.elaborate import words
from verify.elaborate.context import Context, Key, key_of, letter_of
from verify.elaborate.formula import Guess, read_with
from verify.elaborate.givens import declare, given_term, read_given
from verify.elaborate.inference import How, infer_from
from verify.operators import is_complex
from verify.syntax.layout import Form, Row, has_sign, is_name, listed, names_in, parse, split, text_of, walk
from verify.syntax.layout.nodes import DOUBLE_BARS
from verify.syntax.layout.vocabulary import MEANS, RELATIONS
from verify.syntax.sentences import QUANTIFYING
from verify.syntax.tokens import Unreadable
from verify.terms import SCALAR, Basis, Given, Role, Symbol, Term, apply

_IMAGINARY = {
    text: parse(rf"{unit} := \sqrt{{-1}}") for unit in "ij" for text in (f"{unit}^2 = -1", rf"{unit} = \sqrt{{-1}}")
}
_OPTIMA = ("sup", "inf", "max", "min", "argmax", "argmin")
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
        context = _with_shapes_settled(context, rows, others)
        return Setting(context, tuple(_read(one, context, [*rows, *others]) for one in stated))

    stated = [Stated(_IMAGINARY.get(text_of(row), row), given) for row, given in givens]
    setting = settled(stated, base)
    if (defining := _with_definitions(stated, setting.context, others)) != stated:
        setting = settled(stated := defining, base)
    if any(one.given.basis is Basis.UNREAD for one in setting.stated):
        setting = _with_words(stated, setting, formulas, base, settled)
    return replace(setting, stated=_without_repeats(setting.stated))


def _with_shapes_settled(context: Context, rows: Sequence[Row], others: Sequence[Row]) -> Context:
    """A name that a given sets to a value has the shape of that value, and a bound one that which its body needs."""
    heads = [row[0] for row in rows if len(row) > 2 and (row[1].sign == "=" or row[2].word.startswith("arg"))]
    optima = (node for row in (*rows, *others) for node in walk(row) if context.stated and node.word in _OPTIMA)
    forced = {head.latex for head in heads}.union(*(names_in(node.sub) for node in optima))

    def is_settled(key: Key) -> bool:
        one = context.names.get(key)
        if not isinstance(one, Symbol) or one.role is Role.FUNCTION or one.random or is_complex(one):
            return False
        is_forced = key[1] in forced or any(one.role and head.sub and head.name == letter_of(key[1]) for head in heads)
        return is_forced and one.shape != SCALAR and all(context.is_declared(key_of(size)) for size in one.free - {one})

    guessed = {key: text for key, text in context.guessed.items() if not is_settled(key)}
    return replace(context, guessed=guessed) if len(guessed) < len(context.guessed) else context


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


def _with_definitions(stated: Sequence[Stated], context: Context, others: Sequence[Row]) -> list[Stated]:
    """An equation defines its letter if that has to move with a variable, at any remove."""
    entries = (name.partition("_")[0] for name in context.differentiated)  # by x₁, all that has x in it moves
    variables, found = {*context.differentiated, *context.integrated, *entries}, [*stated]
    size, sure = -1, {name.partition("_")[0] for name in context.dependences}
    sure |= {name.name for row in others for sign, name in pairwise(walk(row)) if sign.sign == r"\partial"}
    for _ in stated:  # what is differentiated by name surely moves, and so does all that it is made of
        sure = sure.union(*(names_in(one.row) for one in stated if one.row[:1] and one.row[0].name in sure))
    while size < (size := len(variables)):
        for place, one in enumerate(found):
            if row := _as_definition(one.row, context, variables):
                is_sure = (
                    row[1].sign != ":="
                    or row[0].name in sure
                    or _is_constrained_optimum(row[2:])
                    or _names_a_random_term(row, context)
                )
                guess = Guess(f"`{text_of(one.row)}` is a definition", is_instance=is_sure)
                found[place] = Stated(row, one.given, (guess,))
            if has_sign(found[place].row[1:2], (":=",)) and variables & names_in(one.row[2:]):
                variables.add(one.row[0].name)
    return found


def _as_definition(row: Row, context: Context, variables: set[str]) -> Row:
    """`f(x) = x^2` for an undeclared `x` defines, and so does `y = x^2` beside y', or a derivative or integral in x."""
    cut = next((k for k, node in enumerate(row) if node.form is Form.TEXT and node.text in QUANTIFYING), len(row))
    (left, *rest), signs = split(row[:cut], RELATIONS)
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
    definition = (*left, replace(signs[0], text=":="), *row[len(left) + 1 :])
    is_general = is_general and not (row[cut:] and context.is_declared((Role.FUNCTION, text_of(left[:1]))))
    if context.stated and _is_constrained_optimum(rest[0]) and not context.is_declared((Role.VARIABLE, text_of(left))):
        return definition if is_name(left) else ()
    is_defining = (parameters and is_general) or varies or text_of(left) in context.dependences
    return definition if is_defining or _names_a_random_term(definition, context) else ()


def _is_constrained_optimum(row: Row) -> bool:
    """Over a simplex, a ball or a set that is spelled out. Over a whole space, it is read as what makes it optimal."""
    script = row[0].sub if row and row[0].word.startswith("arg") else ()
    return any(node.bracket == DOUBLE_BARS or node.name == r"\Delta" or node.sign == ":" for node in walk(script))


def _names_a_random_term(definition: Row, context: Context) -> bool:
    """Whether a new name stands for something that is declared random."""
    head, names = definition[0], names_in(definition[2:])
    is_new = not any(context.is_declared(key) and letter_of(key[1]) == head.name for key in context.names)
    random = {one.name for one in context.symbols if one.random and context.is_declared(key_of(one))}
    is_averaged = any(
        node.text in MEANS or node.word or node.text.endswith("{P}")
        for node in definition[2:]
        if node.word not in ("max", "min", "exp", "log")
    )
    return context.stated and definition[1].sign == ":=" and is_new and not (names.isdisjoint(random) or is_averaged)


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
