"""What a step may assume. A step that failed is never among it, nor the theorem that is being proved."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from verify.document.statements import MEMORY, Statement, Use
from verify.document.steps import Step
from verify.documents.forms.matching import flattened
from verify.documents.forms.rewriting import Equation, is_name, letters
from verify.elaborate.context import Context
from verify.elaborate.formula import read_link
from verify.elaborate.givens import read_given
from verify.operators import is_scalar, shape_error
from verify.sources import Line
from verify.syntax.layout import Row, names_in, text_of
from verify.syntax.tokens import Unreadable
from verify.terms import Basis, Given, Number, Symbol, Term, children, op_of

_REFERENCE = re.compile(r"\\(?:eq)?ref\{([^{}]*)\}|\(([\w.*]+)\)")
_MOST_EQUATIONS = 40
_EQUAL = ("=", ":=", "=:")


def labels_in(statement: Statement, note: str) -> frozenset[str]:
    """The equations that a step cites: over its sign, in a side comment, or in its sentence."""
    marked = _REFERENCE.findall(" ".join((note, *statement.chain.comments)))
    return frozenset(label or number for label, number in marked).union(statement.cites) - {""}


class Facts:
    def __init__(self, background: Sequence[Statement], own: Sequence[Statement], lines: Mapping[int, Line]) -> None:
        self._statements, self._first, self._lines = (*background, *own), own[0].number, lines
        self.failed: set[tuple[Statement, int]] = set()  # links, by their chain and their place in it
        self._equations: dict[tuple[Statement, int, int, Context], Equation | None] = {}
        self._givens: dict[tuple[Row, Context], tuple[Term, ...] | None] = {}

    def number_of(self, line: int) -> int:
        return self._lines[line].number

    def stated(self, statement: Statement, context: Context) -> list[Given]:
        """The `given:` comments in force."""
        found = []
        for given in statement.givens:
            facts = self._read(given.row, context)
            basis = Basis.UNREAD if facts is None else Basis.STATED
            found.append(Given(given.text, basis, facts or (), self.number_of(given.line)))
        return found

    def visible(self, step: Step) -> list[Statement]:
        """The statements that hold at the step, the latest first, and those that it cites before them all."""
        here, labels = step.statement, labels_in(step.statement, step.note)
        near = [other for other in reversed(self._statements) if other.holds_at(here) and other.is_fact]
        near = [other for other in near if other is not step.premise]
        near = [other for other in near if here.number - other.number <= MEMORY or labels.intersection(other.labels)]
        return sorted(near, key=lambda other: labels.isdisjoint(other.labels))

    def equations(self, step: Step, context: Context) -> list[Equation]:
        """Those that share a name with the step, or with one another, under their latest meanings."""
        labels, names, found = labels_in(step.statement, step.note), set(step.names), []
        redefined: set[Term] = set()
        statements = self.visible(step)
        for _ in range(2):
            names = names.union(*(other.names for other in statements if names_in(other.chain.members[0]) <= names))
        for other in (other for other in statements if other.names & names):
            is_cited = not labels.isdisjoint(other.labels)
            own = [e for e in self._equations_of(other, context) if is_cited or e.left not in redefined]
            # A number that another section gave to a letter belonged to its example.
            if not (is_cited or other.number >= self._first or other.is_stated):
                own = [e for e in own if letters(e.right) or not isinstance(e.left, Symbol)]
            own = [e for e in own if is_cited or _is_usable(other, e, step)]
            found += [replace(e, is_cited=is_cited, is_binding=is_cited or self._binds(other, e, step)) for e in own]
            for equation in own[:1]:
                if other.use is not Use.CLAIM or isinstance(equation.right, Number):
                    redefined.update([equation.left] if is_name(equation.left) else [])
        if step.index > 1:
            found += (e for e in self._equations_of(step.statement, context, step.index) if e.defines)
        unique = {(equation.left, equation.right): equation for equation in reversed(found)}
        return list(unique.values())[::-1][:_MOST_EQUATIONS]

    def _binds(self, statement: Statement, equation: Equation, step: Step) -> bool:
        """A passing `t = 0` or `k = a` is mostly about some other formula, and so is what another section said."""
        if statement.sentence == step.statement.sentence or statement.is_stated or statement.cue == ":=":
            return True
        arguments = [node.inside for node in step.statement.chain.members[0][1:] if node.bracket]
        if statement.chain.members[0] in arguments:
            return False  # the x of f(x) is a variable, whatever point it stood for before
        is_formula = bool(letters(equation.right)) and not isinstance(equation.right, Symbol)
        is_settled = (
            statement.is_display
            or not isinstance(equation.left, Symbol)
            or statement.use is Use.DEFINITION
            or statement.cue in ("let", "where", "with")
        )
        is_formula = is_formula or not isinstance(equation.left, Symbol) or op_of(equation.right) == "vstack"
        return statement.number >= self._first and is_formula and is_settled and statement.use is not Use.EQUATION

    def _equations_of(self, statement: Statement, context: Context, before: int | None = None) -> Iterator[Equation]:
        """Of each run of equal members: the first with the last, and each of the others with the first."""
        signs = () if statement.seeks_an_antiderivative else statement.chain.signs[:before]  # its C changes as it goes
        cuts = [k for k, sign in enumerate(signs) if sign.text not in _EQUAL or (statement, k) in self.failed]
        for start, end in pairwise([-1, *cuts, len(signs)]):
            first, last = start + 1, end
            pairs = [(first, last), (first, first + 1), (first, last - 1), (first + 1, last)]
            for left, right in dict.fromkeys(pair for pair in pairs if first <= pair[0] < pair[1] <= last):
                key = statement, left, right, context
                if key not in self._equations:
                    self._equations[key] = self._equation(statement, left, right, context)
                if equation := self._equations[key]:
                    yield equation

    def _equation(self, statement: Statement, first: int, second: int, context: Context) -> Equation | None:
        left, right = statement.chain.members[first], statement.chain.members[second]
        with suppress(Unreadable):
            term = read_link(left, "=", right, context).term if left and right else None
            if term is not None and len(children(term)) == 2 and not shape_error(term):
                basis = Basis.DEFINED if statement.use is Use.DEFINITION and second == 1 else Basis.CITED
                line = self.number_of(statement.chain.signs[second - 1].token.line)
                given = Given(f"{text_of(left)} = {text_of(right)}", basis, line=line)
                sides = children(flattened(term))
                return Equation(sides[0], sides[1], given, is_general=statement.use is not Use.EQUATION)
        return None

    def conditions(self, step: Step, context: Context, symbols: frozenset[Symbol]) -> list[Given]:
        """The bounds, ranges and laws that the page puts on those symbols."""
        found: list[Given] = []
        latest: dict[frozenset[Symbol], int] = {}  # the sentence that last spoke of those symbols
        names = {symbol.name.partition("_")[0] for symbol in symbols} | step.names
        for other in self.visible(step):
            if not (other.names & names and self._is_condition(other, step)):
                continue
            facts = self._read(other.chain.row, context) or ()
            middle = frozenset.intersection(*map(letters, facts)) if facts[1:] and len(other.chain.signs) > 1 else ()
            facts = tuple(fact for fact in facts if _is_about(fact, symbols.union(middle)))  # δ in |x| < δ ≤ 1
            about = frozenset().union(*map(letters, facts))
            is_current = other.is_hint or latest.setdefault(about, other.sentence) == other.sentence
            if about & symbols and is_current and all(given.facts != facts for given in found):
                found.append(Given(other.text, Basis.GUESSED, facts, self.number_of(other.line)))
        return found[:8]

    def _is_condition(self, other: Statement, step: Step) -> bool:
        signs = other.chain.signs
        if any(sign.text == r"\to" for sign in signs):
            return False  # a limit says nothing of any one value
        if other.is_hint or any(sign.text in _EQUAL or (other, k) in self.failed for k, sign in enumerate(signs)):
            return other.is_hint
        is_near = other.number >= self._first and not other.is_display and len(other.chain.row) <= 7
        return (
            other.use is Use.ASSUMPTION or is_near or not labels_in(step.statement, step.note).isdisjoint(other.labels)
        )

    def _read(self, row: Row, context: Context) -> tuple[Term, ...] | None:
        if (row, context) not in self._givens:
            self._givens[row, context] = None
            with suppress(Unreadable):
                self._givens[row, context] = read_given(row, context).facts
        return self._givens[row, context]


def _is_usable(statement: Statement, equation: Equation, step: Step) -> bool:
    """An equation in one unknown belongs to its own solution, and a solution takes its unknowns from nowhere else."""
    symbols = letters(equation.left) | letters(equation.right)
    if step.premise and any(symbol.name in step.premise.names for symbol in letters(equation.left)):
        return False
    is_unknown = len(symbols) == 1 and not any(s.role or s.random or s.opaque or not is_scalar(s) for s in symbols)
    return statement.use is Use.ASSUMPTION or not is_unknown or (is_name(equation.left) and not letters(equation.right))


def _is_about(fact: Term, symbols: frozenset[Symbol]) -> bool:
    written = letters(fact)
    is_law = any(symbol.random for symbol in written & symbols) and all(s in symbols for s in written if s.random)
    return bool(written) and (written <= symbols or is_law) and not shape_error(fact)
