"""What the steps of one stretch of a document share."""

from bisect import bisect_left
from collections.abc import Sequence

from verify.diagnose.rewording import Typescript
from verify.document.links import Link
from verify.document.moves import letters_in
from verify.document.statements import Statement
from verify.elaborate.page import PageScope
from verify.elaborate.page.bounds import Bounds
from verify.elaborate.page.facts import Facts
from verify.elaborate.page.sorts import Sorts
from verify.engine.checker import Checker
from verify.evidence.result import Verdict
from verify.terms import Term

_NEAR = 8  # lines with formulas on them


class Passage:
    def __init__(
        self, background: Sequence[Statement], own: Sequence[Statement], checker: Checker, page: Typescript
    ) -> None:
        self.sorts, self.facts, self.checker = Sorts(background, own), Facts(background, own), checker
        self._as_written = Facts(background, own)  # none of its steps is known to have failed
        self._bounds, self._lines, self._own = Bounds(self.facts), [*page.lines], own
        self.page = page
        self.suspected: dict[Term, int] = {}  # the sums that its findings bring in, with their lines
        self.slips: dict[Statement, int] = {}  # those that have a slip or carry one on, with the line where it starts
        self.derived: set[Statement] = set()  # those that were shown to follow from earlier lines

    def scope_of(self, link: Link, trusts_slips: bool = False) -> PageScope:
        return PageScope(link, self.sorts, self._as_written if trusts_slips else self.facts, self._bounds)

    def is_just_above(self, link: Link, line: int) -> bool:
        return 0 <= bisect_left(self._lines, link.token.line) - bisect_left(self._lines, line) <= _NEAR

    def equation_in_the_letter_of(self, link: Link) -> int | None:
        """The line of an earlier one that is no identity, if the step has a single letter."""
        letters = letters_in(link.step.row)
        for other in (other for other in self._own if other.number < link.statement.number and len(letters) == 1):
            is_equation = [sign.text for sign in other.chain.signs] == ["="] and letters_in(other.chain.row) == letters
            if is_equation and self.facts.verdicts.get((other, 0), Verdict.OPEN) is Verdict.OPEN:
                return other.line
        return None
