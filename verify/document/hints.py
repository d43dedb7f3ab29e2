"""The hypotheses that one sentence puts in words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.document import cues, laws, prose, tables
from verify.document.classes import FunctionClass, memberships
from verify.document.prose import Trait
from verify.syntax.layout import Row


class Hint(NamedTuple):
    place: int  # of the formula that it is about
    latex: str  # a hypothesis, or else just the name that the other fields speak of
    cue: str  # "sort", "law", "table", "property", or the word that opens the case in which it holds
    traits: frozenset[Trait] = frozenset()
    varies_with: Row = ()
    function_class: FunctionClass | None = None
    modulus: Row = ()


def hints_in(text: str, rows: Sequence[Row], before: str) -> Iterator[Hint]:
    """`before` is the sentence before. What is denied or asked only takes away what was said earlier."""
    for description in prose.descriptions(text, rows):
        clause = text[: description.start]
        is_withheld, case = cues.withholds(clause, text), cues.case_in(clause)
        for place, name in description.names:
            traits = description.traits - ({Trait.CONTINUOUS} if is_withheld else set())
            if is_withheld and any(not prose.is_sort(form) for form in description.forms):
                traits |= {Trait.ARBITRARY}
            if traits:
                yield Hint(place, name, "sort", traits)
            for form in description.forms:
                if prose.is_sort(form) and not (is_withheld and "constant" in form):
                    yield Hint(place, form.replace("@", name), "sort")
                elif not is_withheld:
                    yield Hint(place, form.replace("@", name), case or "property")
        if not (is_withheld or Trait.ARBITRARY in description.traits or cues.is_conditional(text)):
            subjects = [(place, rows[place]) for place in dict.fromkeys(place for place, _ in description.names)]
            yield from (Hint(*hint, case or "property") for hint in laws.relations(description.words, subjects))
    for place, name, kind, modulus, start in memberships(text, rows):
        if not cues.withholds(text[:start], text):
            cue = cues.case_in(text[:start]) or "property"
            yield Hint(place, name, cue, frozenset({Trait.FUNCTION}), (), kind, modulus)
    if prose.denies_commuting(f"{before} {text[:2000]}"):
        yield from (Hint(place, rf"{name} \text{{ square}}", "sort") for place, name in prose.operators(rows))
    if not cues.withholds(text, text):
        yield from (Hint(at, name, "law", varies_with=row) for at, name, row in prose.dependences(text, rows))
    yield from (Hint(place, latex, "table") for place, latex in tables.equations_of(text, rows))
    for place, latex in laws.hints(text, rows, before) if not cues.is_conditional(text) else ():
        clause = text.partition(f"⟦{place}⟧")[0]
        if not cues.withholds(clause, text):
            yield Hint(place, latex, cues.case_in(clause) or "law")
