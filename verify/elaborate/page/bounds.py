"""The inequalities that a step may apply: those that the page has asserted, and those of its functions' classes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from verify.document import cues
from verify.document.links import Link
from verify.document.statements import Statement, Use
from verify.elaborate.classes import inequalities
from verify.elaborate.context import Context, letter_of
from verify.elaborate.equations import Equation, able_to_vary, arguments_in, indices_in
from verify.elaborate.formula import read, read_link
from verify.elaborate.formula.functions.orders import ORDERS_OF_GROWTH
from verify.elaborate.lemmas import JENSEN, jensen
from verify.elaborate.page.facts import Facts, labels_in, renewed_since, universal_in
from verify.evidence.result import Verdict
from verify.kernel.forms import flattened
from verify.operators import ORDERS, is_scalar, loose_shape, shape_error
from verify.syntax.layout import text_of
from verify.syntax.tokens import Unreadable
from verify.terms import ZERO, Basis, Bind, Given, Symbol, Term, apply, bind, letters, substitute, subterms

_WAYS = {"<": r"\le", r"\le": r"\le", ">": r"\ge", r"\ge": r"\ge"}
_MOST_STATEMENTS = 12


class Bounds:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._read: dict[tuple[Statement, Context], list[tuple[Given, bool]]] = {}

    def on(
        self, claim: Term, link: Link, visible: Sequence[Statement], context: Context, has_links: bool
    ) -> Iterator[Given]:
        """The latest first. Unless it `has_links`, a chain gives only its ends."""
        ordered = [other for other in visible if any(sign.text in _WAYS for sign in other.chain.signs)]
        recent = [other for other in ordered if other.is_display and other.block is link.statement.block][:3]
        cited = labels_in(link.statement, link.note)
        names = link.names.union(letter_of(symbol.name) for symbol in claim.free)
        sharing = [
            other
            for other in ordered
            if any(
                len(own & names) > max(1, len(own) // 2)
                for own in (other.names, other.member_names[0] | other.member_names[-1])
            )
            or not cited.isdisjoint(other.labels)
            or (other in recent and not link.index)
        ]
        for other in sharing[:_MOST_STATEMENTS]:
            if (key := (other, context)) not in self._read:
                self._read[key] = [*self._asserted(other, context)]
            if renewed_since(other, visible).isdisjoint(other.names - other.general):
                yield from (given for given, is_link in self._read[key] if has_links or not is_link)
        for other in visible:
            if other.function_class and other.text not in renewed_since(other, visible):
                yield from _of_class(other, claim, context)
            elif _names_an_optimum(other) and other.member_names[0] <= link.names:
                yield from self._of_optimum(other, context, renewed_since(other, visible))

    def _of_optimum(self, statement: Statement, context: Context, renewed: set[str]) -> Iterator[Given]:
        """No point does better."""
        with suppress(Unreadable):
            place, best = read_link(statement.chain.members[0], "=", statement.chain.members[1], context).term.children
            if (
                isinstance(best, Bind)
                and best.op in ("argmin", "argmax")
                and not (best.args or renewed & statement.names)
            ):
                values = substitute(best.body, {best.variable: place}), best.body
                fact = bind("forall", best.variable, apply("le" if best.op == "argmin" else "ge", *values))
                yield from [Given(statement.text, Basis.DEFINED, (fact,), statement.line)] * (not shape_error(fact))

    def _asserted(self, statement: Statement, context: Context) -> Iterator[tuple[Given, bool]]:
        """Of each run of links that point one way: its first member against its last, and each order in it."""
        signs, members = statement.chain.signs, statement.chain.members
        way = next(_WAYS[sign.text] for sign in signs if sign.text in _WAYS)
        sound = [
            _WAYS.get(s.text, s.text) in (way, "=") and not self._facts.has_failed(statement, k)
            for k, s in enumerate(signs)
        ]
        for is_sound, run in groupby(range(len(signs)), sound.__getitem__):
            places = [*run]
            orders = [(k, k + 1) for k in places if is_sound and signs[k].text in _WAYS]
            for first, last in dict.fromkeys([(places[0], places[-1] + 1), *orders] if orders else []):
                with suppress(Unreadable):
                    term = flattened(read_link(members[first], way, members[last], context).term)
                    if term.op in ORDERS and not (shape_error(term) or term.free & ORDERS_OF_GROWTH):
                        is_open = any(
                            self._facts.verdicts.get((statement, k)) is Verdict.OPEN for k in range(first, last)
                        )
                        basis = Basis.CITED if statement.use is Use.CLAIM and not is_open else Basis.GUESSED
                        text = f"{text_of(members[first])} {way} {text_of(members[last])}"
                        given = Given(text, basis, (_for_all(term, statement),), signs[last - 1].token.line)
                        yield given, last - first < len(places) and not statement.is_range


def _names_an_optimum(statement: Statement) -> bool:
    signs, members = statement.chain.signs, statement.chain.members
    is_named = bool(signs) and signs[0].text in ("=", ":=", r"\in") and len(members[0]) == 1
    return is_named and bool(members[1]) and members[1][0].word in ("argmin", "argmax")


def _for_all(bound: Term, statement: Statement) -> Term:
    """It is about every index, and about every point if it says so and no other letter is named after the point."""
    left, right = bound.children
    indices = universal_in(statement, statement.chain.row, left, right, False) & indices_in(bound)
    if statement.use is Use.ASSUMPTION and not (statement.block or cues.is_case(statement.cue)):
        running = (
            one for one in indices_in(bound) if one.name in tuple("ikt") and one.name not in statement.particular
        )
        indices |= able_to_vary(running, left, right) if statement.cue in ("assume", "where", "with") else set()
    named = {one.name.partition("^")[0].rstrip("'") for one in letters(bound) if one.name.endswith(("^+", "'"))}
    slopes = {part.children[1] for part in subterms(bound) if part.op == "derivative"}
    points = (one for one in arguments_in(bound) | (slopes & bound.free) if isinstance(one, Symbol))
    general = {one for one in points if one.name in statement.general - named}
    return Equation(left, right, Given(""), indices | general).related_by(bound.op)


def _of_class(statement: Statement, claim: Term, context: Context) -> Iterator[Given]:
    assert statement.function_class
    try:
        modulus = read(statement.modulus, context).term if statement.modulus else None
    except Unreadable:
        return
    kind = f"-{statement.function_class}" if modulus else statement.function_class
    words = rf"{statement.text} \text{{ is }}{text_of(statement.modulus)}\text{{{kind}}}"
    calls = (part.children for part in subterms(claim) if part.op == "call" and is_scalar(modulus or ZERO))
    uses = dict.fromkeys((function, tuple(rest[:-1]), loose_shape(rest[-1])) for function, *rest in calls if rest)
    head = statement.chain.members[0][0]
    for function, indices, shape in uses:
        # "Each ℓₜ is convex" is about the whole family.
        name = rf"{head.name}_{{\cdot}}" if len(indices) == 1 and head.sub else "" if indices else statement.text
        if (
            isinstance(function, Symbol)
            and function.name == name
            and is_scalar(function)
            and all(index.free <= claim.free for index in indices)
        ):
            facts = [*inequalities(function, shape, statement.function_class, modulus, indices)]
            relation = None if indices else JENSEN.get(statement.function_class)
            yield Given(
                words, Basis.GUESSED, (*facts, *(jensen(function, relation, claim) if relation else ())), statement.line
            )
