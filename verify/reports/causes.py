"""The open steps of a run, summed up by their cause."""

import re
from collections.abc import Iterable

from verify.evidence.result import Result

_CAUSES = {
    r"Not read|It was not read|.* reading stopped": "the notation was not read in full",
    r"Only one side has": "only one side has some symbol, and nothing on the page ties it to the rest",
    r"No value was found": "the left side has no known value, so the step is taken to define it",
    r"It does not hold for all": "it rests on a relation that was not found on the page; state that with `given:`",
    r"It (?:follows from|repeats|fails, but takes)|Its left side has the slip": "it carries on from an earlier step",
    r"It (?:fails|does not hold)": "it fails as it was read, but the text may mean something else",
    r"No p(?:roof|oint) was found": "no proof was found, and too few points could be checked",
    r"The shapes": "the shapes that were guessed do not fit; declare them with `given:`",
}


def by_cause(results: Iterable[Result]) -> list[tuple[str, list[Result]]]:
    """The most frequent first. A reason of no known kind is its own cause."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        cause = next((cause for pattern, cause in _CAUSES.items() if re.match(pattern, result.reason)), result.reason)
        groups.setdefault(cause, []).append(result)
    return sorted(groups.items(), key=lambda group: -len(group[1]))
