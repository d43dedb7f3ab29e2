"""The results of cases, under their names."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from verify.engine.runner import Runner
from verify.evidence.result import Result, Verdict
from verify.suites.finding import Found


def results_of(
    cases: Sequence[Found], runner: Runner, on_done: Callable[[], object] = lambda: None
) -> Iterator[Result]:
    checked: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for case, result in zip(cases, runner.run((case.task for case in cases), on_done), strict=True):
        assert isinstance(result, Result)
        result = replace(result, id=case.id, extra={**result.extra, "group": [*case.group]})
        if result.is_transient and result.expected is Verdict.OPEN:
            # A case that raised or was stopped is open, which must not pass for what was expected of it.
            result = replace(result, verdict=Verdict.SUSPECT)
        if result.evidence and result.evidence.kind == "citation":
            result = replace(result, evidence=replace(result.evidence, shown=tuple(checked.get(case.group, ()))))
        else:
            checked.setdefault(case.group, []).append(("checked", f"{result.verdict}: {result.plain}"))
        yield result
