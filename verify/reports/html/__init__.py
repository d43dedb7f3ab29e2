"""One self-contained page, with no script and nothing to fetch; and the same cards for a notebook."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.evidence.result import Result
from verify.reports import wording
from verify.reports.html.figures import Gallery
from verify.reports.html.paper import headings_of, is_in_a_paper, stretches
from verify.reports.html.typesetting import formula, given, is_prose, sentence, values, worded
from verify.reports.report import SUMMARY_ORDER, Report, counted, is_unexpected

_TICKS = {"proved": "✓", "tested": "(✓)", "open": "·", "suspect": "?", "refuted": "✗"}


def render(results: Iterable[Result], report: Report) -> Iterator[str]:
    yield _filled("page.j2", [*results], report)


def fragment(results: Sequence[Result], report: Report) -> str:
    """For a notebook's output. Its styles touch nothing around it."""
    return _filled("fragment.j2", results, report)


def _filled(template: str, results: Sequence[Result], report: Report) -> str:
    failures = sorted(filter(report.is_failure, results), key=lambda result: -result.verdict.severity)
    sections: dict[tuple[str, ...], list[Result]] = {}
    papers: dict[tuple[str, ...], list[Result]] = {}
    for result in results:
        if is_paper := is_in_a_paper(result) and template == "page.j2":
            papers.setdefault(headings_of(result), []).append(result)
        if not (is_paper or report.is_failure(result)):
            sections.setdefault(wording.groups(result) or headings_of(result)[:1], []).append(result)
    counts = Counter(result.verdict for result in results)
    page = _environment().get_template(template)
    return page.render(
        report=report,
        results=results,
        failures=failures,
        sections=sections,
        papers=papers,
        anchors={id(result): number for number, result in enumerate(results, 1)},
        ticks=_TICKS,
        contents=_contents([*papers, *sections]),
        counts=[(verdict, counts[verdict]) for verdict in SUMMARY_ORDER],
        drawn=Gallery().draw,
    )


def _contents(sections: Iterable[tuple[str, ...]]) -> dict[str, list[tuple[int, str]]]:
    """The number and last heading of each section, under its first heading if it has two."""
    contents: dict[str, list[tuple[int, str]]] = {}
    for number, headings in enumerate(sections, 1):
        if headings:
            contents.setdefault(headings[0] if headings[1:] else "", []).append((number, headings[-1]))
    return contents


def _finalize(value: object) -> object:
    return wording.printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalize,
    )
    environment.filters |= {"formula": formula, "given": given, "values": values, "counted": counted}
    environment.filters |= {"location": wording.location, "origin": wording.origin, "excerpt": wording.excerpt}
    environment.filters |= {"parting": wording.parting, "sentence": sentence, "heading": wording.title}
    environment.filters |= {"stretches": stretches, "worded": worded, "identity": id}
    environment.tests |= {"unexpected": is_unexpected, "prose": is_prose}
    return environment
