"""A given in words, put in symbols by the rules for prose. What is left over takes away the defaults of its names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from verify.document import prose, topics
from verify.document.hints import hints_in
from verify.document.prose import Trait
from verify.document.sentences import in_words
from verify.elaborate.dependence import ANALYTIC
from verify.elaborate.inference.clues import shown_scalar
from verify.kernel.logic import speaks_of_chance
from verify.operators import ORDERS, is_scalar
from verify.syntax.layout import Form, Row, has_sign, is_name, listed, names_in, parse, split, walk
from verify.syntax.layout.vocabulary import RELATIONS
from verify.terms import ONE, Bind, Kind, Role, Symbol, Term, letters, subterms

_OF_NOTATION = re.compile(
    r"\b(?:log|base|norm|degree|matri|commut|complex|quaternion|operator|group|ring|binary)", re.I
)
_ORDERED = (*ORDERS, "max", "min", "floor", "ceil", "sign", "supremum", "infimum")


@dataclass
class Paraphrase:
    rows: list[Row] = field(default_factory=list)
    traits: dict[str, frozenset[Trait]] = field(default_factory=dict)
    dependences: dict[str, tuple[Row, ...]] = field(default_factory=dict)
    base_of_logarithms: str = ""
    is_whole: bool = False  # it says all that the given does


def paraphrase(row: Row) -> Paraphrase:
    text, rows = in_words(row)
    found = Paraphrase(base_of_logarithms=topics.base_of_logarithms(text, rows))
    for hint in hints_in(text, rows, ""):
        if hint.traits:
            found.traits[hint.latex] = found.traits.get(hint.latex, frozenset()) | hint.traits
        elif hint.varies_with:
            found.dependences[hint.latex] = tuple(listed(hint.varies_with))
        else:
            found.rows.append(parse(hint.latex))
    said = next(prose.descriptions(text, rows), None)
    is_described = said is not None and said.is_understood and text.rstrip(". ").endswith(said.words.strip())
    is_dependence = bool(found.dependences) and re.fullmatch(r"⟦0⟧ (?:is a function of|depends on) ⟦1⟧\W*", text)
    is_bare = bool(rows) and not has_sign(rows[0], RELATIONS | {":"}) and text.startswith("⟦0⟧")
    found.is_whole = bool(found.base_of_logarithms) or (is_bare and bool(is_described or is_dependence))
    return found


def subjects_of(row: Row) -> frozenset[str]:
    """The names whose nature an unread given may be telling. One that only compares them leaves them numbers."""
    (head, *_), signs = split(row, RELATIONS | {":"})
    if signs and signs[0].sign not in (r"\in", r"\sim", ":", r"\subset", r"\subseteq"):
        return frozenset()
    first = next((tuple(run) for is_text, run in groupby(head, lambda n: n.form is Form.TEXT) if not is_text), ())
    return frozenset(part[0].latex for part in listed(first) if len(part) == 1 and part[0].name)


def redefines(given: Row, step: Row) -> bool:
    """Whether an unread given may change what the notation of the step means: a norm, a sign, a function's name."""
    text, rows = in_words(given)
    if any(topic.uses(step) and not topic.keeps_identities for topic in topics.topics_in(text, rows)):
        return True
    if not rows or text[0] != "⟦":
        return not any(map(names_in, rows)) and bool(_OF_NOTATION.search(text))
    return _is_notation(given) and any(other.text == given[0].text for other in walk(step))


def widens(given: Row, step: Row, claim: Term) -> bool:
    """Whether an unread given may make something random, or a function, that the claim has as a plain number."""
    subjects = {node.name for name in subjects_of(given) for node in parse(name)[:1]}
    plain = [symbol for symbol in letters(claim) if symbol.name.partition("_")[0] in subjects and not symbol.opaque]
    calls = [
        first.name for first, second in pairwise(walk(given)) if second.bracket == "( )" and is_name(second.inside)
    ]
    applied = subjects.intersection(first.name for first, second in pairwise(walk(step)) if second.bracket == "( )")
    is_fixed = speaks_of_chance(claim) and any(one.role is Role.FAMILY and not one.random for one in plain)
    return is_fixed or any(not one.role and one.name in (*applied, *calls) for one in letters(claim))


def _is_notation(given: Row) -> bool:
    """Whether it opens with a function's name, a sign or an empty bracket, and then has words."""
    node, *rest = given
    is_mark = bool(node.word or node.sign or (node.bracket and not names_in(node.inside)))
    return is_mark and bool(rest) and (rest[0].form is Form.TEXT or rest[0].sign in ("=", ":="))


def speaks_of_letters(given: Row) -> bool:
    """Whether it is clear, of a given that was not read, that it is about nothing but its letters."""
    is_legible = all(node.form is not Form.BROKEN for node in walk(given))
    return is_legible and bool(subjects_of(given) or has_sign(given, RELATIONS)) and not _is_notation(given)


def unread_tie(claim: Term, unread: Sequence[Row]) -> str:
    """Why it is unclear what moves, if an unread given about a letter names the variable of a derivative, say."""
    for binder in (part for part in subterms(claim) if isinstance(part, Bind) and part.op in ANALYTIC):
        fixed = {one.name for one in binder.body.free - {binder.variable} if one.role is Role.VARIABLE}
        for row in (row for row in unread if binder.variable.name in names_in(row)):
            for name in sorted(fixed & names_in(row)):
                return f"A given that was not read may make `{name}` vary with `{binder.variable.name}`."
    return ""


def widest_sorts(unsure: Iterable[Symbol], terms: Sequence[Term]) -> Iterator[Row]:
    """Declarations that give each symbol the widest sort that its places allow."""
    parts = [part for term in terms for part in subterms(term)]
    used = frozenset().union(*map(letters, terms))
    ordered = {symbol for part in parts if part.op in _ORDERED for symbol in part.free}
    numbers = ordered.union(symbol for part in parts for symbol in shown_scalar(part) if part.op != "exp")
    open_ = [one for one in unsure if one in used and one.role is Role.VARIABLE and one.kind is Kind.REAL]
    for symbol in sorted(open_, key=lambda symbol: symbol.name):
        if any(map(speaks_of_chance, terms)):
            yield parse(rf"{symbol.name} \text{{ random}}")
        elif not is_scalar(symbol):
            yield parse(rf"{symbol.name} \text{{ complex {'vector' if ONE in symbol.shape else 'matrix'}}}")
        elif symbol not in numbers and (open_[1:] or symbol.name.isupper()):
            yield parse(rf"{symbol.name} \text{{ complex square}}")
        elif symbol not in ordered:
            yield parse(rf"{symbol.name} \in \mathbb{{C}}")
