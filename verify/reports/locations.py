"""Where a step is, for tools that follow it from one version of a repository to the next."""

import os
import re
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from verify.evidence.result import Place, Result
from verify.terms import Span


def fingerprint(result: Result) -> str:
    """It depends on what the author typed from the step's sign on, and not on its line or spacing."""
    text = result.id or (result.place.written if result.place else "") or result.read or result.reason
    return sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:16]


def region_of(result: Result, place: Place) -> Span:
    """The part that is wrong, if that is known, and else the step from its sign on."""
    span = result.repair.span if result.repair else None
    if span and span[:2] == span[2:] and span.line == place.line and place.cell is None:
        # Something is missing there, so the words on both sides are marked.
        words = [
            word for word in re.finditer(r"\\?\w+|\S", place.source) if word.start() <= span.column - 1 <= word.end()
        ]
        span = span._replace(column=words[0].start() + 1, end_column=words[-1].end() + 1) if words else None
    whole = Span(place.line, 1, place.line, len(place.source) + 1 if place.cell is None and place.source else 2)
    return next((one for one in (span, place.region) if one and one[:2] < one[2:]), whole)


def path_in_repository(path: str) -> str:
    """From the top of the repository that holds the file, or else from the current folder."""
    whole = Path(os.path.abspath(path))
    return Path(os.path.relpath(whole, _top(whole.parent) or os.getcwd())).as_posix()


@lru_cache(maxsize=256)
def _top(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), None)
