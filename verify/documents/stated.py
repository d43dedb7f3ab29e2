"""Displays that a comment states to be claims. They are read to the letter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.document.cues import is_case
from verify.document.outliner import outline_of
from verify.document.statements import MEMORY, Statement, Use
from verify.documents.places import place_of
from verify.elaborate.statements import Link, Unread, read_stated
from verify.evidence.result import Place, Verdict
from verify.sources import BadFile, Line, read_file
from verify.syntax.layout import Row, names_in
from verify.syntax.tokens import Token
from verify.terms import Basis, Given


@dataclass(frozen=True)
class StatedDisplay:
    headings: tuple[str, ...]
    expected: Verdict
    place: Place
    links: tuple[Link, ...]
    places: tuple[Place, ...]  # of the links


def stated_displays(path: str | Path) -> list[StatedDisplay]:
    """Each display under an `expect:` comment. Raises BadFile, also for a comment that makes no sense."""
    document = read_file(path)
    outline, lines = outline_of(document), dict(enumerate(document.lines, 1))
    for line, message in outline.mistakes:
        raise BadFile(f"line {lines[line].number}: {message}")
    displays = []
    for number, statement in enumerate(outline.statements):
        if statement.expected and statement.use is Use.CLAIM:
            links = stated_links(statement, outline.statements[max(0, number - MEMORY) : number], lines)
            places = tuple(place_of(link.sign, link.span, lines) for link in links)
            displays.append(StatedDisplay(statement.headings, statement.expected, places[0], tuple(links), places))
    return displays


def stated_links(statement: Statement, nearby: Sequence[Statement], lines: Mapping[int, Line]) -> list[Link]:
    start, span = Token("", statement.line), (statement.line, statement.line)
    if statement.error or not statement.chain.row:
        return [Link(Unread(statement.error or "the display is empty", ""), start, span)]
    givens = [(given.row, Given(given.text, line=lines[given.line].number)) for given in statement.givens]
    return read_stated(statement.chain.row, [*_from_the_page(statement, nearby, lines), *givens])


def _from_the_page(claim: Statement, nearby: Sequence[Statement], lines: Mapping[int, Line]) -> list[tuple[Row, Given]]:
    """What its section says of the names that no comment speaks of. The prose of a suite only explains."""
    settled = frozenset().union(*(names_in(given.row) for given in claim.givens))
    wanted, found = set(claim.names), []
    latest: dict[object, int] = {}  # the sentence that last spoke of some names
    for other in reversed(nearby):
        if not other.holds_at(claim) or other.headings != claim.headings[: len(other.headings)] or other.is_stated:
            continue
        subject = names_in(other.chain.members[0][:1])
        if other.cue == ":=" and subject and subject <= wanted - settled:
            found.append((other.first_link, Given(other.text, Basis.DEFINED, line=lines[other.line].number)))
            wanted, settled = wanted | other.names, settled | subject
        elif other.use is Use.ASSUMPTION and other.names & wanted and not claim.expected:
            is_current = latest.setdefault((other.is_hint, other.names), other.sentence) == other.sentence
            is_passing = is_case(other.cue) and other.sentence != claim.sentence
            if is_current and not is_passing and not (other.is_hint and subject <= settled):
                basis = Basis.GUESSED if other.is_hint else Basis.CITED
                found.append((other.chain.row, Given(other.text, basis, line=lines[other.line].number)))
    return found[::-1]
