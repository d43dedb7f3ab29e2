"""The moves of a solution: each relation, with the earlier ones that it may come from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import takewhile

from verify.document.links import Link, is_formula
from verify.document.narration import Says
from verify.document.statements import Statement, Use
from verify.syntax.chains import Chain
from verify.syntax.layout import Form, Node, Row, grouped, has_sign, is_name, names_in, text_of, walk
from verify.syntax.layout.nodes import ROUND
from verify.syntax.layout.vocabulary import COMPARISONS

_ARROWS = (r"\implies", r"\iff")
_RECENT = 6  # relations
_FEW = 3  # letters


class Way(Enum):
    """How the text leads from the line before to this one."""

    REWRITTEN = auto()  # by an arrow, or by words such as "expanding"
    NEXT = auto()  # with no word between them
    DRAWN = auto()  # by words such as "hence"
    COMBINED = auto()  # with the help of other lines
    UNSAID = auto()


@dataclass(frozen=True)
class Move:
    statement: Statement
    way: Way
    earlier: tuple[Statement, ...]  # the line before, and then the others of its case that share its letters
    problem: Statement | None = None

    @property
    def relation(self) -> Row:
        return self.statement.relation

    @property
    def is_elementary(self) -> bool:
        """Whether it is in a few plain letters, so that its solutions can be worked out."""
        return all(_is_elementary(row) for row in (self.relation, self.source(self.earlier[0])))

    @property
    def is_a_rewriting(self) -> bool:
        """Whether it has the letters and the kind of sign of the line before, so that it needs no other line."""
        last = self.earlier[0]
        kinds = {
            frozenset(node.sign for node in row if node.sign in ("=", r"\ne"))
            for row in (self.source(last), self.relation)
        }
        is_alike = len(kinds) == 1 and letters_in(self.source(last)) == letters_in(self.relation)
        return is_alike and self.way in (Way.REWRITTEN, Way.NEXT) and last.use in (Use.CLAIM, Use.EQUATION)

    @property
    def may_be_new(self) -> bool:
        """Whether it is in other units, or takes up again an unknown whose value has just been found."""
        last, units = self.earlier[0], (r"\circ", r"\%")
        is_value = all(len([*walk(last.chain.members[k])]) <= 2 for k in (0, -1))
        is_converted = any((unit in last.text) != (unit in self.statement.text) for unit in units)
        return is_converted or (is_value and letters_in(last.last_link) == letters_in(self.relation))

    def source(self, premise: Statement) -> Row:
        """What the premise's chain has come to, in the letters of this line if it can."""
        chain, own = premise.chain, letters_in(self.relation)
        rows = [premise.last_link, *[Chain(chain.members[-2:], chain.signs[-1:]).row] * (not premise.is_range)]
        rows = rows[:: 1 if letters_in(chain.members[-1]) or not letters_in(chain.members[-2]) else -1]
        return premise.last_link if premise.alternatives else min(rows, key=lambda row: len(letters_in(row) ^ own))

    def from_(self, *premises: Statement) -> Link:
        rows = [*map(self.source, premises)]
        both = tuple(node for row in rows for node in (Node(Form.SIGN, r"\land", row[0].token), grouped(row, ROUND)))
        sign = self.statement.chain.lead if self.statement.chain.lead in _ARROWS and not rows[1:] else r"\implies"
        return self._link(both[1:] if rows[1:] else rows[0], sign, self.relation, premises[0])

    def back_to(self, premise: Statement) -> Link:
        return self._link(self.relation, r"\implies", self.source(premise), premise)

    def _link(self, left: Row, sign: str, right: Row, premise: Statement) -> Link:
        return Link(self.statement, left, sign, right, self.statement.chain.signs[0].token, premise=premise)


def letters_in(row: Row) -> frozenset[str]:
    """With their subscripts, and without the names of functions and constants."""
    nodes = (node for node in walk(row) if node.name and not node.word and node.name not in (r"\pi", "e", "i"))
    return frozenset(node.scripted(node.sub, (), node.primes).latex for node in nodes)


def _is_elementary(row: Row) -> bool:
    is_plain = all(len(name) == 1 or name.startswith(r"\mathrm") or "{" not in name for name in names_in(row))
    is_finite = not any(node.sign in (r"\sum", r"\prod", r"\partial", r"\nabla", r"\dots") for node in walk(row))
    return is_plain and is_finite and len(letters_in(row)) <= _FEW


def moves_in(statements: Sequence[Statement]) -> Iterator[Move]:
    lines: list[Statement] = []
    problem: Statement | None = None
    says = frozenset[Says]()
    for statement in (statement for statement in statements if not (statement.is_hint or statement.is_worded)):
        says |= statement.says
        if Says.TASK in statement.says:
            problem, lines = statement, []
        elif problem and not (problem.block and statement.number <= problem.block.last):
            problem, lines = None, []
        if not _is_a_line(statement):
            says |= {Says.TURNS, Says.WORDS} if statement.is_display and statement.names else set()
            continue
        if lines and _may_follow(statement, says) and (move := _move(statement, says, lines, problem)):
            yield move
        # A side condition, or a short formula in the prose, does not interrupt a solution.
        is_main = statement.is_display or len([*walk(statement.chain.row)]) > 3 or not (lines and lines[-1].is_display)
        if is_main and not (statement.is_aside and statement.formula != statement.number):
            lines, says = [*lines[-_RECENT:], _spelled_out(statement, lines)], frozenset()
        elif statement.chain.signs[0].text == "=":
            lines.insert(-1, statement)


def _spelled_out(line: Statement, earlier: Sequence[Statement]) -> Statement:
    """After f′(x) has been worked out, f′(x) = 0 is an equation for that formula."""
    head, *rest = line.chain.members
    is_set = len(head) == 2 and head[1].bracket and is_name(head[1].inside) and [*map(text_of, rest)] == ["0"]
    for other in reversed(earlier[-2:]) if is_set else ():
        if other.chain.members[0] == head and {sign.text for sign in other.chain.signs} == {"="}:
            return replace(line, chain=replace(line.chain, members=(other.chain.members[-1], *rest)))
    return line


def _is_a_line(statement: Statement) -> bool:
    signs = [sign.text for sign in statement.chain.signs]
    if signs == [r"\in"]:
        return is_name(statement.chain.members[0]) and Says.ANSWER in statement.says
    is_list = signs == ["="] and is_name(statement.chain.members[0]) and not has_sign(statement.chain.row, (r"\dots",))
    is_plain = all(map(is_formula, statement.chain.members[: 1 if is_list else None])) and all(statement.chain.members)
    is_compared = bool(signs) and signs[0] in COMPARISONS and not (statement.error or statement.is_stated)
    return is_compared and is_plain and bool(statement.names) and not statement.is_withheld


def _may_follow(statement: Statement, says: frozenset[Says]) -> bool:
    is_asserted = statement.use in (Use.CLAIM, Use.EQUATION) or (Says.REWRITES in says and Says.TURNS not in says)
    is_asserted = is_asserted or Says.ANSWER in says or statement.chain.lead in _ARROWS
    return is_asserted and not (statement.is_aside or statement.goes_on) and statement.use is not Use.DEFINITION


def _move(
    statement: Statement, says: frozenset[Says], lines: Sequence[Statement], problem: Statement | None
) -> Move | None:
    last, way = lines[-1], _way(statement, says, lines[-1])
    own = letters_in(statement.relation)
    # The line that opens a case is the last that is looked back to.
    case = [*takewhile(lambda line: Says.TURNS not in line.says, lines[:0:-1])]
    case = [*reversed(lines)][: len(case) + 1] if not problem else [*reversed(lines)]
    linked = own.union(*(letters for line in case if (letters := letters_in(line.chain.row)) & own))
    others = [line for line in case[1:] if letters_in(line.chain.row) and letters_in(line.chain.row) <= linked]
    others = [line for line in others if line.last_link != statement.relation]
    move = Move(statement, way, (last, *others), problem)
    old = letters_in(move.source(last))
    is_alike = bool(own) and 3 * len(old & own) >= 2 * len(old | own)
    if statement.chain.lead in _ARROWS or (problem and own):
        return move
    if move.is_elementary and own and way is not Way.UNSAID:
        is_linked = way is Way.COMBINED or (way is not Way.NEXT and bool(own & old))
        return move if own <= old or (is_linked and own <= _all(case)) else None
    is_new = len(statement.chain.members[0]) <= 2 and not letters_in(statement.chain.members[0]) <= old
    is_same = statement.chain.members[0] == last.chain.members[0]
    is_drawn = statement.is_display and last.is_display and way in (Way.NEXT, Way.DRAWN, Way.REWRITTEN)
    return move if is_alike and is_drawn and not (is_new or is_same) else None


def _all(lines: Sequence[Statement]) -> frozenset[str]:
    return frozenset().union(*(letters_in(line.chain.row) for line in lines))


def _way(statement: Statement, says: frozenset[Says], last: Statement) -> Way:
    if statement.chain.lead in _ARROWS:
        is_next = statement.number == last.number + 1 or statement.chain.starts_row
        return Way.REWRITTEN if is_next else Way.UNSAID
    if Says.ALTERNATIVE in last.says:
        return Way.UNSAID
    if statement.formula == last.formula:
        is_next = statement.chain.starts_row and not statement.chain.lead and not statement.is_listed
        # A row with an arrow inside it is a derivation of its own.
        return Way.NEXT if is_next and (last.chain.starts_row or last.chain.lead not in _ARROWS) else Way.UNSAID
    if Says.WORDS not in says:
        is_under = statement.is_display and (last.is_display or Says.TASK in last.says)
        return Way.NEXT if is_under and not statement.is_listed else Way.UNSAID
    if Says.TURNS in says or says.isdisjoint({Says.REWRITES, Says.DRAWS}):
        return Way.UNSAID
    return Way.COMBINED if Says.COMBINES in says else Way.REWRITTEN if Says.REWRITES in says else Way.DRAWN
