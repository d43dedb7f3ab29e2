"""Displays that a comment states to be claims. They are read to the letter."""

from collections.abc import Sequence

from verify.document.cues import is_case
from verify.document.statements import Statement, Use
from verify.elaborate.statements import StatedLink, Unread, read_stated
from verify.syntax.layout import Row, names_in
from verify.syntax.tokens import Token
from verify.terms import Basis, Given


def stated_links(statement: Statement, said: Sequence[tuple[Row, Given]]) -> list[StatedLink]:
    start, span = Token("", statement.line), (statement.line, statement.line)
    if statement.error or not statement.chain.row:
        return [StatedLink(Unread(statement.error or "the display is empty", ""), start, span)]
    givens = [(given.row, Given(given.text, line=given.line)) for given in statement.givens]
    return read_stated(statement.chain.row, [*said, *givens])


def from_the_page(claim: Statement, nearby: Sequence[Statement]) -> list[tuple[Row, Given]]:
    """What its section says of the names that no comment speaks of. The prose of a suite only explains."""
    settled = frozenset().union(*(names_in(given.row) for given in claim.givens))
    wanted, found = set(claim.names), []
    latest: dict[object, int] = {}  # the sentence that last spoke of some names
    for other in reversed(nearby):
        if not other.holds_at(claim) or other.headings != claim.headings[: len(other.headings)] or other.is_stated:
            continue
        if not other.is_fact or other.is_remark:
            continue
        subject = names_in(other.chain.members[0][:1])
        if other.cue == ":=" and subject and subject <= wanted - settled:
            found.append((other.first_link, Given(other.text, Basis.DEFINED, line=other.line)))
            wanted, settled = wanted | other.names, settled | subject
        elif other.use is Use.ASSUMPTION and other.names & wanted and not claim.expected:
            is_current = latest.setdefault((other.is_hint, other.names), other.sentence) == other.sentence
            is_passing = is_case(other.cue) and other.sentence != claim.sentence
            if is_current and not is_passing and not (other.is_hint and subject <= settled):
                basis = Basis.GUESSED if other.is_hint else Basis.CITED
                found.append((other.chain.row, Given(other.text, basis, line=other.line)))
    return found[::-1]
