"""The Python interface. Its calls run in the same workers as the command's, under the same limits."""

from __future__ import annotations

import atexit
import os
import threading
import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal

from verify.api.results import Step, Steps
from verify.engine.cache import cache_folder
from verify.engine.runner import Runner
from verify.engine.task import Notice, Options, Reported, Unchecked
from verify.evidence.result import Result, Verdict
from verify.inputs.claims import Claim
from verify.inputs.paths import Exclusions, Source, checked, sources_in, tasks_in

if TYPE_CHECKING:
    from sympy import Basic

__all__ = ["Options", "Step", "Steps", "Verdict", "check", "check_text", "claim"]

_DEFAULTS = Options()


def claim(
    statement: str | Basic, given: str | Basic | Iterable[str | Basic] = (), *, options: Options = _DEFAULTS
) -> Step:
    """Check a claim or chain, in LaTeX or as a SymPy relation. The worst link of a chain decides."""
    givens = [given] if isinstance(given, str) or not isinstance(given, Iterable) else [*given]
    if isinstance(statement, str) and not statement.strip():
        raise ValueError("the claim is empty")
    if isinstance(statement, str) and all(isinstance(text, str) for text in givens):
        task = Claim(statement, tuple(givens))
    else:
        from verify.api.from_sympy import as_latex

        task = Claim(*as_latex(statement, givens))
    return _workers.run(lambda runner: runner.run([task]), options, "Claim")[0]


def check(*paths: str | os.PathLike[str], options: Options = _DEFAULTS) -> Steps:
    """Check documents, folders of them and `.jsonl` lists. A file that cannot be read is listed in `errors`."""
    names = [os.fspath(path) for path in paths]
    return _workers.run(lambda runner: checked(sources_in(names, Exclusions()), runner), options, ", ".join(names))


def check_text(
    text: str, kind: Literal["md", "tex", "ipynb", "jsonl"] = "md", *, options: Options = _DEFAULTS
) -> Steps:
    """Check a document that is not in a file."""
    if kind not in ("md", "tex", "ipynb", "jsonl"):
        raise ValueError(f"kind must be md, tex, ipynb or jsonl, not {kind!r}")
    tasks = tasks_in(Source("-"), text.encode(errors="replace"), f"text.{kind}")
    return _workers.run(lambda runner: runner.run(tasks), options, "Text")


class _Workers:
    """Keeps one runner between calls, so that only the first call waits for a worker to start."""

    _runner: Runner | None
    _setting: object

    def __init__(self) -> None:
        self.forget()
        atexit.register(self.close)
        os.register_at_fork(after_in_child=self.forget)

    def run(self, work: Callable[[Runner], Iterable[Reported]], options: Options, title: str) -> Steps:
        with self._lock:
            setting = (options, os.getcwd(), cache_folder())
            if self._runner is None or setting != self._setting:
                self.close()
                self._runner, self._setting = Runner(options), setting
            try:
                outputs = [*work(self._runner)]
            except BaseException:
                self.close()
                raise
        notices = [output for output in outputs if isinstance(output, Notice)]
        for notice in notices:
            warnings.warn(notice.message, stacklevel=3)
        steps = tuple(Step(**vars(output)) for output in outputs if isinstance(output, Result))
        unchecked = tuple(output for output in outputs if isinstance(output, Unchecked))
        return Steps(steps, tuple(notice.message for notice in notices if notice.is_error), title, unchecked)

    def close(self) -> None:
        if self._runner:
            self._runner.close()
            self._runner = None

    def forget(self) -> None:
        self._lock = threading.Lock()
        self._runner = None
        self._setting = None


_workers = _Workers()
