"""Other things that a whole stated claim may mean. Each is listed as a guess, so that the claim is not refuted."""

import re
from collections import Counter
from collections.abc import Iterator

from verify.elaborate.conventions.proposals import Subject
from verify.elaborate.formula import Guess
from verify.syntax.layout import walk
from verify.syntax.layout.lettering import runs_of
from verify.terms import Role, Symbol, children, mentions, op_of, subterms

_CONSTANTS = {r"\gamma": "Euler's constant", r"\phi": "the golden ratio", r"\varphi": "the golden ratio"}
_SYLLABLES = re.compile(r"[A-Z]?[a-z]*[aeiou][a-z]*")


def loose_letters(subject: Subject) -> Iterator[Guess]:
    """The k of sin x = 0 ⟹ x = kπ is not meant to take every value."""
    if op_of(claim := subject.claim) in ("implies", "iff"):
        premise, solution = children(claim)
        for name in sorted({symbol.name for symbol in solution.free - premise.free} & set("kmn")):
            yield Guess(f"the claim is for every `{name}`, not for some")


def constants(subject: Subject) -> Iterator[Guess]:
    """An equation in γ or φ alone is more likely about that constant than about every number."""
    claim, is_bare = subject.claim, not subject.facts and subject.context.names.keys() <= subject.context.inferred
    if op_of(claim) == "eq" and len(claim.free) == 1 and is_bare and not mentions(claim, "sin", "cos", "tan"):
        for name in {symbol.name for symbol in claim.free if not symbol.role} & _CONSTANTS.keys():
            yield Guess(f"`{name}` is any number, not {_CONSTANTS[name]}")


def repeated_indices(subject: Subject) -> Iterator[Guess]:
    """By Einstein's convention, the k of (AB)_{ij} = A_{ik} B_{kj} is summed over."""
    sides = children(subject.claim) if op_of(subject.claim) == "eq" else ()
    for side, other in zip(sides, reversed(sides), strict=True):
        for part in subterms(side):
            entries = [one for one in (children(part) if op_of(part) == "mul" else (part,)) if op_of(one) == "entry"]
            counts = Counter(index for entry in entries for index in children(entry)[1:])
            for index, count in counts.items():
                if count == 2 and isinstance(index, Symbol) and index in side.free - other.free:
                    yield Guess(f"the repeated index `{index.name}` is not summed over")


def words(subject: Subject) -> Iterator[Guess]:
    """Four letters with a vowel among them, and not in the order of the alphabet, are seldom four factors."""
    row, context = subject.step.row, subject.context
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
