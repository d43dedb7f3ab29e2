"""What a step may assume: only what is asserted and still holds. Never a step that failed, nor what is being proved."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from verify.document import cues
from verify.document.links import Link
from verify.document.narration import Says
from verify.document.prose import Trait
from verify.document.statements import Statement, Use, resting_on
from verify.document.topics import BY_SUBJECT
from verify.elaborate.context import Context
from verify.elaborate.equations import Equation, able_to_vary, arguments_in, indices_in, is_name
from verify.elaborate.formula import Meaning, read_link
from verify.elaborate.formula.functions.orders import ORDERS_OF_GROWTH
from verify.elaborate.givens import read_given
from verify.elaborate.givens.quantifiers import picks_one
from verify.evidence.result import Verdict
from verify.kernel.forms import flattened
from verify.kernel.logic import speaks_of_chance
from verify.operators import is_scalar, shape_error
from verify.syntax.layout import Row, text_of, walk
from verify.syntax.layout.vocabulary import MEANS
from verify.syntax.tokens import Unreadable
from verify.terms import (
    INFINITY,
    ZERO,
    Basis,
    Bind,
    Given,
    Number,
    Symbol,
    Term,
    apply,
    letters,
    mentions,
    rewrite,
    subterms,
)

_REFERENCE = re.compile(r"\\(?:eq)?ref\{([^{}]*)\}|\(([\w.*]+)\)")
_OPPOSITES = {"lt": "gt", "gt": "lt"}
_MOST_EQUATIONS = 40
_EQUAL = ("=", ":=", "=:")


def labels_in(statement: Statement, note: str) -> frozenset[str]:
    """The equations that a step cites: over its sign, in a side comment, or in its sentence."""
    marked = _REFERENCE.findall(" ".join((note, *statement.chain.comments)))
    return frozenset(label or number for label, number in marked).union(statement.cites) - {""}


class Facts:
    def __init__(self, background: Sequence[Statement], own: Sequence[Statement]) -> None:
        self._statements, self._first = (*background, *own), own[0].number
        self.verdicts: dict[tuple[Statement, int], Verdict] = {}  # of the links that are claims, by chain and place
        self._equations: dict[tuple[Statement, int, int, bool, Context], Equation | None] = {}
        self._meanings: dict[tuple[Statement, int, int, Context], Meaning | None] = {}
        self._givens: dict[tuple[Statement, Context], tuple[Term, ...]] = {}

    def has_failed(self, statement: Statement, place: int) -> bool:
        return self.verdicts.get((statement, place), Verdict.OPEN).is_finding

    def visible(self, link: Link) -> list[Statement]:
        """The statements that hold at the step, the latest first, and those that it cites before them all."""
        here, labels = link.statement, labels_in(link.statement, link.note)
        near = [
            other
            for other in reversed(self._statements)
            if other.is_fact and other.holds_at(here, not labels.isdisjoint(other.labels)) and other is not link.premise
        ]
        near = [other for other in near if all(BY_SUBJECT[topic].keeps_identities for topic in other.topics)]
        near = [
            other for other in near if not (other.topics and other.use is Use.CLAIM) and not _is_derived(other, here)
        ]
        # What defines an event holds on it, and so says nothing of chances and means.
        near = [other for other in near if other.cue != "event that" or not _averages(here)]
        near = [other for other in near if not _may_beg_the_question(other, link)]
        return sorted(near, key=lambda other: labels.isdisjoint(other.labels))

    def equations(self, link: Link, visible: Sequence[Statement], context: Context) -> list[Equation]:
        """Those that share a name with the step, or with one another, under their latest meanings."""
        labels, names, found = labels_in(link.statement, link.note), set(link.names), []
        redefined: set[Term] = set()
        statements = [other for other in visible if any(sign.text in _EQUAL for sign in other.chain.signs)]
        for _ in range(2):
            names = names.union(*(other.names for other in statements if other.member_names[0] <= names))
        statements = [other for other in statements if _may_apply(other, names)]
        if len(statements) > _MOST_EQUATIONS // 2:
            # However many others stand between, the definitions of its own names come first.
            needed = resting_on(
                [link.statement], {one.subject: one for one in reversed(statements)}, _MOST_EQUATIONS // 2
            )
            statements = sorted(statements, key=lambda other: other not in needed and labels.isdisjoint(other.labels))
        for other in statements[:_MOST_EQUATIONS]:
            is_cited = not labels.isdisjoint(other.labels)
            # What a later "where" goes on to work out is no reason for what stands before it.
            before = 1 if other.number > link.statement.number else None
            own = [
                e for e in self._equations_of(other, context, is_cited, before) if is_cited or e.left not in redefined
            ]
            # A number that another section gave to a letter belonged to its example.
            if not (is_cited or other.number >= self._first or other.is_stated):
                own = [e for e in own if letters(e.right) or not isinstance(e.left, Symbol)]
            renewed = renewed_since(other, visible)
            own = [e for e in own if is_cited or (_is_usable(other, e, link) and not _is_stale(e, renewed))]
            found += [replace(e, is_binding=True) if is_cited or self._binds(other, e, link) else e for e in own]
            for equation in own[:1]:
                if other.use is not Use.CLAIM or isinstance(equation.right, Number):
                    redefined.update([equation.left] if is_name(equation.left) else [])
        if link.index > 1 and not link.statement.topics:
            earlier = self._equations_of(link.statement, context, False, link.index)
            found += (e for e in earlier if is_name(e.left) or (e.defines and not e.is_in_doubt))
        unique = {(equation.left, equation.right): equation for equation in reversed(found)}
        return list(unique.values())[::-1][:_MOST_EQUATIONS]

    def _binds(self, statement: Statement, equation: Equation, link: Link) -> bool:
        """A passing `t = 0` or `k = a` is mostly about some other formula, and so is what another section said."""
        if statement.sentence == link.statement.sentence or statement.is_stated or statement.cue == ":=":
            return True
        arguments = [node.inside for node in link.statement.chain.members[0][1:] if node.bracket]
        if statement.chain.members[0] in arguments:
            return False  # the x of f(x) is a variable, whatever point it stood for before
        is_formula = bool(letters(equation.right)) and not isinstance(equation.right, Symbol)
        is_settled = (
            statement.is_display
            or not isinstance(equation.left, Symbol)
            or statement.use in (Use.DEFINITION, Use.UPDATE)
            or statement.cue.startswith(("let", "where", "with", "assum", "suppos"))
        )
        is_formula = is_formula or not isinstance(equation.left, Symbol) or equation.right.op == "vstack"
        return statement.number >= self._first and is_formula and is_settled and statement.use is not Use.EQUATION

    def _equations_of(
        self, statement: Statement, context: Context, is_cited: bool, before: int | None
    ) -> Iterator[Equation]:
        """Of each run of equal members: the first with the last, and each of the others with the first."""
        signs = () if statement.seeks_an_antiderivative else statement.chain.signs[:before]  # its C changes as it goes
        cuts = [k for k, sign in enumerate(signs) if sign.text not in _EQUAL or self.has_failed(statement, k)]
        for start, end in pairwise([-1, *cuts, len(signs)]):
            first, last = start + 1, end
            pairs = [(first, last), (first, first + 1), (first, last - 1), (first + 1, last)]
            for left, right in dict.fromkeys(pair for pair in pairs if first <= pair[0] < pair[1] <= last):
                own = context if self._is_chosen(statement, left, right, context) else context.unchosen or context
                if (key := (statement, left, right, is_cited, own)) not in self._equations:
                    self._equations[key] = self._equation(*key)
                if equation := self._equations[key]:
                    yield equation

    def _is_chosen(self, statement: Statement, first: int, second: int, context: Context) -> bool:
        """Whether the context's choices bear on that link. Most links are read alike under all."""
        meaning = self._meaning(statement, first, second, context.unchosen) if context.unchosen else None
        return meaning is not None and any(guess.key in context.choices for guess in meaning.guesses)

    def _meaning(self, statement: Statement, first: int, second: int, context: Context) -> Meaning | None:
        if (key := (statement, first, second, context)) not in self._meanings:
            left, right = statement.chain.members[first], statement.chain.members[second]
            self._meanings[key] = None
            with suppress(Unreadable):
                self._meanings[key] = read_link(left, "=", right, context) if left and right else None
        return self._meanings[key]

    def _equation(
        self, statement: Statement, first: int, second: int, is_cited: bool, context: Context
    ) -> Equation | None:
        rows = statement.chain.members[first], statement.chain.members[second]
        meaning = self._meaning(statement, first, second, context)
        term = meaning.term if meaning else None
        if term is None or term.op != "eq" or shape_error(term) or term.free & ORDERS_OF_GROWTH:
            return None
        left, right = _at_a_plain_argument(flattened(term)).children
        is_defined = statement.use is Use.DEFINITION and second == 1
        if is_defined and statement.cue == ":=" and left.op == "mul":
            return None  # it defines a notation that was read as a product
        line = statement.chain.signs[second - 1].token.line
        source = Given(" = ".join(map(text_of, rows)), Basis.DEFINED if is_defined else Basis.CITED, line=line)
        universal = universal_in(statement, (*rows[0], statement.chain.signs[0].node, *rows[1]), left, right, is_cited)
        is_in_doubt = any(self.verdicts.get((statement, k)) is Verdict.OPEN for k in range(first, second))
        # After "substituting", an equation with no name for a side defines nothing, and was never checked.
        is_in_doubt |= is_defined and statement.cue.startswith("substitut") and not any(map(is_name, (left, right)))
        return Equation(
            left, right, source, universal, is_cited, is_in_doubt=is_in_doubt, is_worked_out=statement.cue == "table"
        )

    def conditions(
        self, link: Link, visible: Sequence[Statement], context: Context, symbols: frozenset[Symbol]
    ) -> list[Given]:
        """The bounds, ranges and laws that the page puts on those symbols."""
        found: list[Given] = []
        latest: dict[frozenset[Symbol], int] = {}  # the sentence that last spoke of those symbols
        names = {symbol.name.partition("_")[0] for symbol in symbols} | link.names
        for other in visible:
            if not (other.names & names and self._is_condition(other, link)):
                continue
            facts = tuple(part for fact in self.said_by(other, context) for part in _bearing(fact, symbols))
            middle = frozenset.intersection(*map(letters, facts)) if facts[1:] and len(other.chain.signs) > 1 else ()
            facts = tuple(fact for fact in facts if _is_about(fact, symbols.union(middle)))  # δ in |x| < δ ≤ 1
            about = frozenset().union(*map(letters, facts))
            is_current = other.is_hint or latest.setdefault(about, other.sentence) == other.sentence
            if about & symbols and is_current and all(given.facts != facts for given in found):
                renewed = renewed_since(other, visible, Trait.ARBITRARY)
                if all(symbol.name not in renewed for symbol in about):
                    found.append(Given(other.text, Basis.GUESSED, facts, other.line))
        # Opposite conditions, as in "for x > 0 it grows and for x < 0 it falls", are cases and no facts.
        stated = {fact for given in found for fact in given.facts}
        return [given for given in found if stated.isdisjoint(map(_opposite, given.facts))][:8]

    def _is_condition(self, other: Statement, link: Link) -> bool:
        signs = other.chain.signs
        if other.is_remark or any(sign.text == r"\to" for sign in signs):
            return False  # a limit says nothing of any one value
        if other.is_hint or any(sign.text in _EQUAL or self.has_failed(other, k) for k, sign in enumerate(signs)):
            return other.is_hint
        is_near = other.number >= self._first and not other.is_display and len(other.chain.row) <= 7
        is_cited = not labels_in(link.statement, link.note).isdisjoint(other.labels)
        return other.use is Use.ASSUMPTION or (is_near and not link.premise and Says.TASK not in other.says) or is_cited

    def said_by(self, statement: Statement, context: Context) -> tuple[Term, ...]:
        """A condition on a particular index is about that one, whatever its letter."""
        if (key := (statement, context)) not in self._givens:
            self._givens[key] = ()
            with suppress(Unreadable):
                facts = read_given(statement.chain.row, context).facts
                bound = {name for fact in facts for name in _quantified(fact)}
                self._givens[key] = facts if bound.isdisjoint(statement.particular) else ()
        return self._givens[key]


def _averages(statement: Statement) -> bool:
    return any(node.text in (*MEANS, r"\mathbb{P}", "P") or node.word == "Pr" for node in walk(statement.chain.row))


def _may_apply(statement: Statement, names: set[str]) -> bool:
    """Whether one of its members may stand in a step with those names, if at other indices or arguments."""
    return any(own & names and len(own - names) <= 2 for own in statement.member_names)


def _bearing(fact: Term, symbols: frozenset[Symbol]) -> Iterator[Term]:
    """A step that does not name the end of a range stays within it. And what bounds a length is not negative."""
    is_ranged = fact.op == "forall" and len(fact.children) == 3 and not mentions(fact, "entry")
    if isinstance(fact, Bind) and is_ranged and not letters(fact.args[1]) <= symbols:
        fact = replace(fact, args=(fact.args[0], INFINITY))
    yield fact
    low, *high = (fact.body if isinstance(fact, Bind) else fact).children or (ZERO,)
    is_cap = (fact.body if isinstance(fact, Bind) else fact).op == "le" and low.op in ("norm", "abs", "spectral")
    if is_cap and isinstance(high[0], Symbol) and high[0] in symbols and not letters(low) <= symbols:
        yield apply("ge", high[0], 0)


def _opposite(fact: Term) -> Term | None:
    return apply(_OPPOSITES[fact.op], *fact.children) if fact.op in _OPPOSITES else None


def _at_a_plain_argument(equation: Term) -> Term:
    """f(x + ε) = g(x + ε) + h(x + ε) says what f is at any point."""
    left = equation.children[0]
    if left.op != "call" or len(left.children) != 2 or (point := left.children[1]).op != "add":
        return equation
    if not all(isinstance(addend, Symbol) for addend in point.children) or point not in subterms(equation.children[1]):
        return equation
    plain = rewrite(equation, lambda part: point.children[0] if part == point else part)
    return (
        plain
        if point.free.isdisjoint(rewrite(equation, lambda part: ZERO if part == point else part).free)
        else equation
    )


def _quantified(fact: Term) -> Iterator[str]:
    return (part.variable.name for part in subterms(fact) if isinstance(part, Bind) and part.op == "forall")


def universal_in(statement: Statement, row: Row, left: Term, right: Term, is_cited: bool) -> frozenset[Symbol]:
    """A definition of α_t is about every t, and of f(x) about every x. "For some k" and x_k = max xᵢ are about one."""
    shared, is_general = left.free & right.free, statement.use is not Use.EQUATION
    found = {
        index for index in indices_in(left) | indices_in(right) if index in shared or index.name in statement.general
    }
    for side in (side for side in (left, right) if is_general and not cues.is_case(statement.cue)):
        # E[Xᵢ] = μ and "let xᵢ = 1" are about all. Other letters, and what is only supposed or found, may be about one.
        is_usual = side is left and statement.use is not Use.CLAIM and not statement.cue.startswith("suppos")
        is_usual = is_usual or (side is left and not is_name(side))
        found |= {i for i in indices_in(side) if speaks_of_chance(side) or (is_usual and i.name in ("i", "j"))}
    # What is shown of the last index, T or N, may rest on what else was chosen for that one.
    lasts = {index for index in found if index.name.isupper() and statement.use is Use.CLAIM}
    found = {
        index
        for index in found
        if index.name in statement.general or not (picks_one(row, index.name) or index in lasts)
    }
    is_fixed_point = right in left.children or left in right.children  # f(a) = a
    if is_general and (not is_fixed_point or statement.use is Use.DEFINITION):
        for side in (left, right):
            found |= {one for one in arguments_in(side) & shared if not re.search(r"[_^']|\\(?:hat|bar)", one.name)}
    if is_general and is_cited and (mentions(left, "call") or speaks_of_chance(left)) and left.free == right.free:
        found |= {
            symbol for symbol in letters(left) if not symbol.opaque
        }  # a law that is cited holds for other letters
    return able_to_vary((one for one in found if one.name not in statement.particular), left, right)


def _may_beg_the_question(supposed: Statement, link: Link) -> bool:
    """A later copy of a step is no reason for it, and what an induction supposes of all earlier values does not reach
    the one that a calculation starts from.
    """
    if supposed.number > link.statement.number and supposed.chain.members == link.statement.chain.members:
        return True
    if not (supposed.is_inductive and supposed.general & supposed.member_names[0]) or link.index:
        return False
    return supposed.member_names[0] - supposed.general <= link.statement.member_names[0]


def _is_derived(claim: Statement, chain: Statement) -> bool:
    """Whether a chain of several links sets out to show that claim."""
    ends = [{statement.chain.members[0], statement.chain.members[-1]} for statement in (claim, chain)]
    return claim.use is Use.CLAIM and len(chain.chain.signs) > 1 and len(claim.chain.signs) == 1 and ends[0] == ends[1]


def renewed_since(statement: Statement, visible: Sequence[Statement], *traits: Trait) -> set[str]:
    """The names that a later sentence has introduced afresh, so that they are other quantities now."""
    return {
        one.text
        for one in visible
        if one.traits and one.sentence > statement.sentence and one.traits & {Trait.NEW, *traits}
    }


def _is_stale(equation: Equation, renewed: set[str]) -> bool:
    fixed = (letters(equation.left) | letters(equation.right)) - equation.universal if renewed else frozenset()
    return any(symbol.name in renewed for symbol in fixed)


def _is_usable(statement: Statement, equation: Equation, link: Link) -> bool:
    """An equation in one unknown belongs to its own solution, and a solution takes its unknowns from nowhere else."""
    symbols = letters(equation.left) | letters(equation.right)
    if link.premise and any(symbol.name in link.premise.names for symbol in letters(equation.left)):
        return False
    is_unknown = len(symbols) == 1 and not any(s.role or s.random or s.opaque or not is_scalar(s) for s in symbols)
    return statement.use is Use.ASSUMPTION or not is_unknown or (is_name(equation.left) and not letters(equation.right))


def _is_about(fact: Term, symbols: frozenset[Symbol]) -> bool:
    written = letters(fact)
    is_law = any(symbol.random for symbol in written & symbols) and all(s in symbols for s in written if s.random)
    return (
        bool(written)
        and written.isdisjoint(ORDERS_OF_GROWTH)
        and (written <= symbols or is_law)
        and not shape_error(fact)
    )
