"""The report for a terminal."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise

from verify.evidence.result import Result, Verdict
from verify.reports.causes import by_cause
from verify.reports.marking import Marks
from verify.reports.report import Report
from verify.reports.wording import details, excerpt, groups, location, one_line, printable, statement

Paint = Callable[[str, str], str]

_FEW = 4
_STYLES = {
    Verdict.PROVED: "green",
    Verdict.TESTED: "cyan",
    Verdict.OPEN: "blue",
    Verdict.SUSPECT: "bold yellow",
    Verdict.REFUTED: "bold red",
}


def render(results: Iterable[Result], report: Report) -> Iterator[str]:
    """What needs the reader's work comes last, where a terminal leaves it in view."""
    paint = _coloured if report.colour else _plain
    headings: tuple[str, ...] = ()
    gap = ""  # what separates the last thing written from the next part
    failures: list[Result] = []
    undecided: list[Result] = []
    files: defaultdict[str, Marks] = defaultdict(Marks)
    for result in results:
        if result.place and result.expected is None:
            files[result.place.path].count(result)
            if report.is_failure(result) or (result.verdict is Verdict.OPEN and report.verbosity == 0):
                (failures if report.is_failure(result) else undecided).append(result)
                continue
        if not (text := _entry(result, report, paint)):
            continue
        if groups(result) != headings:
            text = gap + _headings(headings, groups(result), paint) + text
            headings = groups(result)
        elif text.endswith("\n\n"):
            text = gap + text
        gap = "" if text.endswith("\n\n") else "\n"
        yield text
    for line in chain(_unchecked(report, paint), _open_steps(undecided, paint)):
        yield line + "\n"
        gap = "\n"
    yield gap
    yield from (block(result, paint) + "\n\n" for result in failures)
    yield _marks(files, report)
    yield f"{paint(report.tally.summary, 'bold')}\n"


def _entry(result: Result, report: Report, paint: Paint) -> str:
    if report.is_failure(result) or report.verbosity > 0:
        return block(result, paint) + "\n\n"
    line = _brief(result, paint) if report.verbosity == 0 else None
    return f"{line}\n" if line else ""


def _unchecked(report: Report, paint: Paint) -> Iterator[str]:
    for one in report.tally.unchecked if report.verbosity > 0 else ():
        yield f"{one_line(one.path)}:{one.line}: {paint(one.role, 'dim')}: {_clipped(one_line(one.text), 200)}"


def _open_steps(results: Sequence[Result], paint: Paint) -> Iterator[str]:
    for cause, steps in by_cause(results):
        if len(steps) == 1 or len(results) <= _FEW:
            yield from (f"{_label(result, paint)} {one_line(result.reason)}" for result in steps)
        else:
            more = f" and {len(steps) - _FEW} more (-v lists them)" * (len(steps) > _FEW)
            yield f"{paint(f'{len(steps)} open', _STYLES[Verdict.OPEN])}: {one_line(cause)}"
            yield f"  {paint(one_line(', '.join(map(location, steps[:_FEW]))) + more, 'dim')}"


def _marks(files: Mapping[str, Marks], report: Report) -> str:
    """One line for each file of several."""
    paths = sorted({*files, *report.documents})
    marks = ((path, files.get(path, Marks())) for path in paths if len(report.documents) > 1)
    lines = [one_line(one.line(path)) for path, one in marks if one.wrong or report.verbosity >= 0]
    return "\n".join([*lines, "\n"]) if lines else ""


def _plain(text: str, style: str) -> str:
    return text


def _coloured(text: str, style: str) -> str:
    from rich.style import Style

    return Style.parse(style).render(text)


def block(result: Result, paint: Paint = _plain) -> str:
    """One step in full."""
    lines = [_headline(result, paint)]
    if result.place and result.place.source.strip():
        lines.append(f"{paint(f'{result.place.line:>5} |', 'dim')} {excerpt(result.place)}")
    rows = _side_by_side([(one_line(label), text) for label, text in details(result)])
    width = max(5, *(len(label) for label, _ in rows))
    last_label = None
    for label, text in rows:
        for line in text.split("\n"):
            shown = "" if label == last_label else label
            style = "bold green" if label == "try" else "dim"
            lines.append(f"  {paint(shown.ljust(width), style)} {_clipped(line)}".rstrip())
            last_label = label
    return "\n".join(lines)


def _brief(result: Result, paint: Paint) -> str | None:
    """The one line, if any, for a step that does not fail the run."""
    if result.expected is not None:
        verdict = paint(result.verdict.ljust(7), _STYLES[result.verdict].removeprefix("bold "))
        return f"  {verdict} {one_line(result.id or statement(result))}"
    if result.verdict is Verdict.OPEN:
        return f"{_label(result, paint)} {one_line(result.reason)}"
    if result.conditions:
        return f"{_headline(result, paint)}   {paint('where', 'bold')} {one_line(', '.join(result.conditions))}"
    return None


def _label(result: Result, paint: Paint) -> str:
    names = "".join(f"{paint(one_line(name), 'bold')}: " for name in (location(result), result.id) if name)
    return f"{names}{paint(result.verdict, _STYLES[result.verdict])}:"


def _headline(result: Result, paint: Paint) -> str:
    text = one_line(statement(result))
    return f"{_label(result, paint)} {text}" if text else _label(result, paint).removesuffix(":")


def _headings(old: tuple[str, ...], new: tuple[str, ...], paint: Paint) -> str:
    changed = [(depth, heading) for depth, heading in enumerate(new) if old[: depth + 1] != new[: depth + 1]]
    return "".join(f"{paint('#' * (depth + 1) + ' ' + one_line(heading), 'bold')}\n" for depth, heading in changed)


def _side_by_side(rows: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Short values of the two sides share a line."""
    for index, ((label, left), (next_label, right)) in enumerate(pairwise(rows)):
        if (label, next_label) == ("left", "right") and len(left + right) < 56 and "\n" not in left + right:
            return [*rows[:index], ("left", f"{left}      right  {right}"), *rows[index + 2 :]]
    return rows


def _clipped(line: str, most: int = 1000) -> str:
    return printable(line if len(line) <= most else line[: most - 1] + "…")
