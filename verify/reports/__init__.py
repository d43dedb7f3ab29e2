"""Renders results and decides nothing. Each format is a module with `render(results, report)`."""

from collections.abc import Iterable, Iterator
from importlib import import_module

from verify.evidence.result import Result
from verify.reports.report import Report, Tally

__all__ = ["FORMATS", "Report", "Tally", "render"]

FORMATS = ("text", "jsonl", "html", "sarif", "junit", "github")


def render(format: str, results: Iterable[Result], report: Report) -> Iterator[str]:
    """The report in pieces, each as soon as the format allows. The results are counted in `report.tally`."""
    pieces: Iterator[str] = import_module(f"verify.reports.{format}").render(report.tally.counting(results), report)
    return pieces
