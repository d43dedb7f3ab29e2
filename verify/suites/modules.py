"""Running a file of Python cases, and each case in it."""

from __future__ import annotations

import ast
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from verify.engine.task import GaveUp, Item, Task
from verify.evidence.result import Place, Result, Verdict
from verify.suites.cases import REGISTER, Case

if TYPE_CHECKING:
    from verify.engine.checker import Checker

# A case may use this many time limits of a step.
PATIENCE = 6
THOROUGH_PATIENCE = 120
_PACKAGE = "_lemmalint_suite"


def imports_suites(source: bytes) -> bool:
    """Only such files are run when they are found in a folder, which may hold any script."""
    try:
        nodes = [*ast.walk(ast.parse(source))]
    except (SyntaxError, ValueError):
        return b"verify.suites" in source  # so that its mistake is reported
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [
        f"{node.module}.{alias.name}" for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names
    ]
    return any(f"{name}.".startswith("verify.suites.") for name in names)


@contextmanager
def cases_of(path: str, source: bytes) -> Iterator[list[Case]]:
    """The cases that a file defines, in order. While they are in use, the file can import its neighbours."""
    module, folder = ModuleType("_lemmalint_cases"), Path(path).resolve().parent
    module.__file__ = str(folder / Path(path).name)
    cases = vars(module)[REGISTER] = list[Case]()
    with (
        _importing_from(folder),
        _in_its_package(module, folder),
        chdir("."),
    ):  # a case that changes folder must not move the next one
        sys.modules[module.__name__] = module  # dataclasses look their module up by name
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        yield cases


@contextmanager
def _in_its_package(module: ModuleType, folder: Path) -> Iterator[None]:
    """Relative imports work within the folders that have an `__init__.py`, which need no name that Python can find."""
    top = [folder, *takewhile(lambda above: (above / "__init__.py").exists(), (folder, *folder.parents))][-1]
    sys.modules[_PACKAGE] = package = ModuleType(_PACKAGE)
    package.__path__, module.__package__ = [str(top)], ".".join((_PACKAGE, *folder.relative_to(top).parts))
    try:
        yield
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == _PACKAGE]:
            del sys.modules[name]


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """No bytecode is left in the folder, and the next folder may have a neighbour of the same name."""
    known, was_silent = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = was_silent
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - known:
            origin = getattr(sys.modules[name], "__file__", None)
            top = folder / name.partition(".")[0]
            if origin and (Path(origin) == top.with_suffix(".py") or Path(origin).is_relative_to(top)):
                del sys.modules[name]


def raised(error: BaseException, path: str) -> str:
    """The error, with the last line of the user's file that it passed."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    return f"{type(error).__name__}" + (f" at line {lines[-1]}" if lines else "") + f": {error}" * bool(str(error))


@dataclass(frozen=True)
class PythonCase(Task):
    source: bytes
    number: int  # among the cases of its file
    statement: str
    expected: Verdict
    place: Place
    seed: int = 0
    is_thorough: bool = False

    def run(self, checker: Checker) -> Iterable[Item]:
        try:
            yield checker.guarded(self._result, THOROUGH_PATIENCE if self.is_thorough else PATIENCE)
        except GaveUp as failure:
            yield self.unfinished(failure.reason)

    def unfinished(self, reason: str) -> Result:
        return self._labelled(Result(Verdict.OPEN, reason, plain=self.statement, is_transient=True))

    def _result(self) -> Result:
        try:
            with cases_of(self.place.path, self.source) as cases:
                return self._labelled(cases[self.number].result(self.seed, self.is_thorough))
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            return self.unfinished(f"The case raised {raised(error, self.place.path)}")

    def _labelled(self, result: Result) -> Result:
        return replace(result, expected=self.expected, place=self.place)
