"""The `given:` comments that are in force."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from verify.syntax.layout import Row, split, text_of, walk

MOST_HYPOTHESES = 200  # for one formula


@dataclass(frozen=True)
class Hypothesis:
    """A `given:` comment."""

    text: str
    row: Row
    line: int

    @cached_property
    def subject(self) -> str:
        """The name that it defines with `:=`, or else all of it."""
        (head, *rest), _ = split(self.row, (":=",))
        return f"{text_of(head)} :=" if len(rest) == 1 and len(head) <= 2 else self.text


class Hypotheses:
    """Those of a section, which has those of the sections around it too."""

    def __init__(self, outer: "Hypotheses | None" = None) -> None:
        self._levels: tuple[Hypotheses, ...] = (*(outer._levels if outer else ()), self)
        self._own: dict[str, Hypothesis] = {}  # by subject
        self._naming: defaultdict[str, dict[str, None]] = defaultdict(dict)  # the subjects that have each name

    def add(self, new: Hypothesis) -> None:
        """It takes the place of one that says the same, or that defines the same name."""
        self._own[new.subject] = new
        # A definition says nothing of the letters in its body.
        for name in _keys(new.row[:1] if new.subject != new.text else new.row, is_sought=False):
            self._naming[name][new.subject] = None

    def bearing_on(self, row: Row) -> tuple[Hypothesis, ...] | None:
        """All of them, or if they are many, those linked to the formula by names. None if even those are too many."""
        is_few = sum(len(level._own) for level in self._levels) <= MOST_HYPOTHESES
        found = {s: given for level in self._levels for s, given in level._own.items()} if is_few else self._linked(row)
        return tuple(sorted(found.values(), key=lambda given: given.line)) if len(found) <= MOST_HYPOTHESES else None

    def _linked(self, row: Row) -> dict[str, Hypothesis]:
        found: dict[str, Hypothesis] = {}
        seen = set(pending := sorted(_keys(row, is_sought=True)))
        for name in pending:
            for subject in (subject for level in self._levels for subject in level._naming.get(name, ())):
                found[subject] = next(level._own[subject] for level in self._levels[::-1] if subject in level._own)
                if len(found) > MOST_HYPOTHESES:
                    return found
                new = _keys(found[subject].row, is_sought=True) - seen
                pending += sorted(new)
                seen |= new
        return found


def _keys(row: Row, is_sought: bool) -> set[str]:
    """Those under which it is filed, or seeks others, such that a_1 meets a_1 and a_i, but not a_2."""
    keys = set()
    for node in (node for node in walk(row) if node.name):
        if text_of(node.sub).isdigit():
            keys |= {f"{node.name}_{text_of(node.sub)}", node.name if is_sought else f"{node.name}_#"}
        else:
            keys |= {node.name, f"{node.name}_#"} if is_sought else {node.name}
    return keys
