"""Other things that a whole stated claim may mean. Each is listed as a guess, so that the claim is not refuted."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from verify.elaborate.context import Context
from verify.elaborate.formula import Guess
from verify.syntax.layout import Row, walk
from verify.syntax.layout.lettering import runs_of
from verify.terms import Bind, Given, Kind, Role, Symbol, Term, children, mentions, op_of, subterms

_CONSTANTS = {r"\gamma": "Euler's constant", r"\phi": "the golden ratio", r"\varphi": "the golden ratio"}
_SYLLABLES = re.compile(r"[A-Z]?[a-z]*[aeiou][a-z]*")


def doubts_about(claim: Term, row: Row, givens: Sequence[Given], context: Context) -> list[Guess]:
    return [
        *_ties(claim, givens),
        *_loose_letters(claim),
        *_imaginary_units(claim, givens, context),
        *_constants(claim, givens),
        *_repeated_indices(claim),
        *_words(row, context),
    ]


def _ties(claim: Term, givens: Sequence[Given]) -> Iterator[Guess]:
    """A derivative holds the other letters fixed, although a given such as p + q = 1 may mean them to move."""
    equations = [fact for given in givens for fact in given.facts if op_of(fact) == "eq"]
    for part in subterms(claim) if equations else ():
        if isinstance(part, Bind) and part.op == "derivative" and isinstance(at := part.args[0], Symbol):
            others = {symbol for symbol in part.body.free - {part.variable, at} if symbol.kind >= Kind.REAL}
            for name in sorted({one.name for fact in equations if at in fact.free for one in fact.free & others}):
                yield Guess(f"`{name}` stays fixed as `{at.name}` varies")


def _loose_letters(claim: Term) -> Iterator[Guess]:
    """The k of sin x = 0 ⟹ x = kπ is not meant to take every value."""
    if op_of(claim) in ("implies", "iff"):
        premise, solution = children(claim)
        for name in sorted({symbol.name for symbol in solution.free - premise.free} & set("kmn")):
            yield Guess(f"the claim is for every `{name}`, not for some")


def _imaginary_units(claim: Term, givens: Sequence[Given], context: Context) -> Iterator[Guess]:
    """The i of a given z = x + iy, and an engineer's j. Side by side, they are more likely indices."""
    given = {symbol for one in givens for fact in one.facts if _is_cartesian(fact) for symbol in fact.free}
    has_i, has_j = (Symbol(name) in claim.free | given for name in "ij")
    name = "j" if has_j and not has_i else "i" if Symbol("i") in given and not has_j else ""
    if name and not context.is_declared((Role.VARIABLE, name)):
        yield Guess(f"`{name}` is a real number, not the imaginary unit")


def _is_cartesian(fact: Term) -> bool:
    return op_of(fact) == "eq" and mentions(fact, "mul")


def _constants(claim: Term, givens: Sequence[Given]) -> Iterator[Guess]:
    """An equation in γ or φ alone is more likely about that constant than about every number."""
    if op_of(claim) == "eq" and len(claim.free) == 1 and not givens and not mentions(claim, "sin", "cos", "tan"):
        for name in {symbol.name for symbol in claim.free if not symbol.role} & _CONSTANTS.keys():
            yield Guess(f"`{name}` is any number, not {_CONSTANTS[name]}")


def _repeated_indices(claim: Term) -> Iterator[Guess]:
    """By Einstein's convention, the k of (AB)_{ij} = A_{ik} B_{kj} is summed over."""
    sides = children(claim) if op_of(claim) == "eq" else ()
    for side, other in zip(sides, reversed(sides), strict=True):
        for part in subterms(side):
            entries = [one for one in (children(part) if op_of(part) == "mul" else (part,)) if op_of(one) == "entry"]
            counts = Counter(index for entry in entries for index in children(entry)[1:])
            for index, count in counts.items():
                if count == 2 and isinstance(index, Symbol) and index in side.free - other.free:
                    yield Guess(f"the repeated index `{index.name}` is not summed over")


def _words(row: Row, context: Context) -> Iterator[Guess]:
    """Four letters with a vowel among them, and not in the order of the alphabet, are seldom four factors."""
    for inner in (row, *(argument for node in walk(row) if not node.name for argument in node.args)):
        for run in runs_of(inner):
            text = "".join(node.name for node in run)
            is_declared = all(context.is_declared((Role.VARIABLE, letter)) for letter in text)
            if (
                len(run) > 3
                and _SYLLABLES.fullmatch(text)
                and sorted(text.lower()) != [*text.lower()]
                and not is_declared
            ):
                yield Guess(f"`{text}` is a product of letters, not a word")
