"""The one result type, which every command makes and every report renders."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from verify.terms import Given, Problem, Span


class Verdict(StrEnum):
    """From best to worst."""

    PROVED = "proved"
    TESTED = "tested"
    OPEN = "open"
    SUSPECT = "suspect"
    REFUTED = "refuted"

    @property
    def is_confirmed(self) -> bool:
        return self in (Verdict.PROVED, Verdict.TESTED)

    @property
    def is_finding(self) -> bool:
        return self in (Verdict.SUSPECT, Verdict.REFUTED)

    @property
    def severity(self) -> int:
        return list(Verdict).index(self)


@dataclass(frozen=True)
class Evidence:
    """Why the verdict holds: `shown` is labelled plain text for people, and `data` is JSON for rechecking."""

    kind: str
    shown: tuple[tuple[str, str], ...] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    trusts: tuple[str, ...] | None = None  # of a proof: the provers and solvers whose word the kernel took


@dataclass(frozen=True)
class Place:
    """Where a step stands. Lines count from 1, in the raw file; `source` is the text of `line`."""

    path: str
    line: int
    span: tuple[int, int]
    column: int = 1
    source: str = ""
    cell: int | None = None
    region: Span | None = None  # from its sign to its end. In a notebook these are columns of the raw file.
    written: str = ""  # what the author typed there, as far as it is on `line`


@dataclass(frozen=True)
class Repair:
    """A change that the checker confirmed: the step as mended, in LaTeX, or a hypothesis to add to it."""

    summary: str
    read: str
    given: str = ""
    verdict: Verdict = Verdict.PROVED
    old: str = ""  # the part that is edited, in LaTeX
    span: Span | None = None  # where the author wrote that part, in the raw file
    new: str | None = None  # the text to put there, if the repair is an edit of the file
    line: str = ""  # that line with the edit, for people
    is_sure: bool = False  # no other edit fits as well, and the links on both sides then hold


@dataclass(frozen=True)
class Series:
    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    style: str = "line"  # or "points", or "bars"


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    shaded: tuple[tuple[float, float], ...] = ()  # ranges of x where the step fails
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Drawing:
    """A graph on the vertices 0, 1, …, with a colour number for each vertex if it has a colouring."""

    title: str
    labels: tuple[str, ...]
    edges: tuple[tuple[int, int], ...]
    colours: tuple[int, ...] = ()


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    reason: str
    read: str = ""  # the step as it was understood, in LaTeX
    plain: str = ""  # the same for a terminal
    givens: tuple[Given, ...] = ()
    evidence: Evidence | None = None
    conditions: tuple[str, ...] = ()  # what only one side needs in order to be defined
    repair: Repair | None = None
    figures: tuple[Plot | Drawing, ...] = ()
    id: str | None = None
    place: Place | None = None
    expected: Verdict | None = None  # in a suite
    extra: Mapping[str, Any] = field(default_factory=dict)  # further keys of the JSON record
    is_transient: bool = False  # a time-out or a crash, which the next run may not repeat


Judge = Callable[[Problem], Result]
