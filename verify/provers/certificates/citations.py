"""The facts of the kernel's table that may help with a goal."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from verify.kernel import Cite, Sequent
from verify.kernel.facts import facts_of, sure_parts
from verify.kernel.lemmas import LEMMAS, Lemma, matched
from verify.kernel.signs import ALLOWED
from verify.sorts import is_scalar
from verify.terms import Symbol, Term, letters, mentions, size_of, subterms

# Those that split a goal or work back from it. The others only add what is true of its parts.
_MOVES = ("trichotomy", "equal squares", "regular factor", "equal entries")
_MOST = 6


def instances(goal: Sequent) -> dict[str, list[Cite]]:
    """By lemma: those whose letters are fixed by a fact of the goal, a part of its claim, or one of each."""
    parts = [part for part in subterms(goal.claim) if part.op]
    found: dict[str, list[Cite]] = {}
    for lemma in (one for one in LEMMAS.values() if one.use == "fact" and one.name not in _MOVES):
        if (
            lemma.conclusion.op in ALLOWED
            and lemma.conclusion.op != "eq"
            and goal.claim.op == "eq"
            and not _fact(lemma)
        ):
            continue
        for patterns in _triggers(lemma):
            sources = [facts_of(goal) if pattern in lemma.premises else parts for pattern in patterns]
            fitting = (
                [term for term in terms if term.op == one.op] for one, terms in zip(patterns, sources, strict=True)
            )
            for values in filter(None, (matched(patterns, terms) for terms in product(*fitting))):
                cite, others = (
                    Cite(lemma.name, tuple(values[one] for one in lemma.letters)),
                    found.setdefault(lemma.name, []),
                )
                others += [cite] * (cite not in others and len(others) < _MOST)
    return found


def _fact(lemma: Lemma) -> list[Term]:
    return [premise for premise in lemma.premises if premise.op not in ALLOWED]


@cache
def _triggers(lemma: Lemma) -> list[list[Term]]:
    """The smallest parts of its conclusion that have all the letters that its premise lacks."""
    facts = _fact(lemma)
    needed = {*lemma.letters}.difference(*map(letters, facts))
    if not needed:
        return [facts]
    having = [
        part for part in subterms(lemma.conclusion) if part.op not in (*ALLOWED, "and") and needed <= letters(part)
    ]
    if lemma.conclusion.op == "eq" and lemma.pattern in having and lemma.pattern.op != "add":
        return [[*facts, lemma.pattern]]
    named = (part for part in having if part.op not in ("", "add", "neg", "mul", "div", "transpose"))
    return [[*facts, part] for part in sorted(named, key=size_of)[:3]]


def reductions(goal: Sequent) -> Iterator[Cite]:
    """Those that conclude the claim itself."""
    if goal.claim.op != "eq":
        return
    sides, parts = goal.claim.children, sure_parts(goal)
    if is_scalar(sides[0]):
        yield from [Cite("equal squares", sides)] * mentions(goal.claim, "sqrt", "abs", "norm")
        return
    yield from [Cite("equal entries", sides)] * mentions(goal.claim, "vstack", "hstack", "det")
    inverted = (part.children[0] for part in parts if part.op == "inverse")
    for matrix in sorted(inverted, key=lambda part: isinstance(part, Symbol))[:3]:
        yield Cite("regular factor", (*sides, matrix))
