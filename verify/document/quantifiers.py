"""Which letters a sentence makes about one value, and which about all."""

import re
from collections.abc import Sequence

from verify.document.sentences import MARK, NAMES
from verify.syntax.chains import Chain
from verify.syntax.layout import Row, has_sign, is_name, listed, names_in, split
from verify.syntax.layout.vocabulary import RELATIONS

_SOME = re.compile(
    rf"\b(?:some|exists?|there (?:is|are)|a certain|a particular|choose|pick)(?: [\w-]+){{0,3}} {NAMES}"
    rf"|\blet {MARK} (?:be|denote) (?:such|(?:[\w-]+ ){{1,4}}(?:with|such|where|for which|at which|that)\b"
    r"|the (?:smallest|largest|least|greatest|first|last|index))",
    re.IGNORECASE,
)
_ALL = re.compile(rf"\bfor (?:all|each|every|any)(?: [\w-]+){{0,2}} {NAMES}", re.IGNORECASE)


def particular(text: str, rows: Sequence[Row]) -> frozenset[str]:
    return _subjects(_SOME, text, rows)


def general(text: str, rows: Sequence[Row]) -> frozenset[str]:
    return _subjects(_ALL, text, rows)


def ranged(chains: Sequence[Chain]) -> frozenset[str]:
    r"""Those of a `\forall i` or an `i = 1, \dots, n` within a formula."""
    sides = (
        chain
        for chain in chains
        if re.search(r"forall|\ball\b", chain.lead) or has_sign(chain.members[-1], (r"\dots",))
    )
    return frozenset(part[0].name for chain in sides for part in listed(chain.members[0]) if is_name(part))


def _subjects(pattern: re.Pattern[str], text: str, rows: Sequence[Row]) -> frozenset[str]:
    found: set[str] = set()
    for place in (place for match in pattern.finditer(text) for place in re.findall(MARK, match[0])):
        members = split(rows[int(place)], RELATIONS)[0]
        for part in listed(members[1 if len(members) > 2 else 0]):
            found |= names_in(part) if len(part) == 1 and not part[0].has_scripts else set()
    return frozenset(found)
