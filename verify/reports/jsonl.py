"""JSON Lines: one record a step, and nothing else."""

import json
from collections.abc import Iterable, Iterator

from verify.engine.records import to_record
from verify.evidence.result import Result
from verify.reports.report import Report


def render(results: Iterable[Result], report: Report) -> Iterator[str]:
    for result in results:
        yield json.dumps(to_record(result, figures=result.expected is not None)) + "\n"
