"""Markdown cases as pytest's tests."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from verify.engine.runner import Runner
from verify.engine.task import Options
from verify.evidence.result import Result
from verify.inputs.cases import MarkdownCase
from verify.reports.text import block


class CaseFile(pytest.File):
    def collect(self) -> Iterator["Case"]:
        from verify.decide.displays import stated_displays
        from verify.sources.blocks import BadFile

        try:
            cases = [MarkdownCase(display) for display in stated_displays(str(self.path))]
        except BadFile as error:
            raise self.CollectError(str(error)) from None
        seen: Counter[str] = Counter()
        for case in cases:
            seen[case.name] += 1
            yield Case.from_parent(self, name=case.name + f" ({seen[case.name]})" * (seen[case.name] > 1), task=case)


class Case(pytest.Item):
    def __init__(self, *, task: MarkdownCase, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.task = task
        self.funcargs: dict[str, object] = {}  # some plugins expect this of every item

    def runtest(self) -> None:
        if _BATCH not in self.config.stash:
            self.config.stash[_BATCH] = _Batch(self.session)
        result = self.config.stash[_BATCH].result_of(self)
        if result.verdict is not result.expected:
            pytest.fail(block(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.task.display.place.line - 1, self.name


class _Batch:
    """Runs the selected cases ahead of pytest, on all cores."""

    def __init__(self, session: pytest.Session) -> None:
        self._runner = Runner(Options(repairs=False, cache=False))
        session.config.add_cleanup(self._runner.close)
        # A worker of pytest-xdist lists all the tests, and is given only some of them.
        is_shared = hasattr(session.config, "workerinput")
        cases = [] if is_shared else [item for item in session.items if isinstance(item, Case)]
        self._ahead = zip(cases, self._runner.run(case.task for case in cases), strict=True)

    def result_of(self, case: Case) -> Result:
        result = next((result for ahead, result in self._ahead if ahead is case), None)
        if result is None:  # it is run out of its turn, or again
            [result] = self._runner.run([case.task])
        assert isinstance(result, Result)
        return result


_BATCH = pytest.StashKey[_Batch]()
