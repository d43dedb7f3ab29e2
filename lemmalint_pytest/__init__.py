"""The hooks that pytest loads wherever lemmalint is installed.

They stand apart, and import nothing more until asked for cases, since a project may have a `verify` of its own.
"""

from fnmatch import fnmatch
from os.path import relpath
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--lemmalint", action="store_true", help="run the `expect:` cases of every Markdown file")
    parser.addini("lemmalint_cases", "patterns for documents whose `expect:` cases are always run", type="args")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    config = parent.config
    path = relpath(file_path, config.rootpath)
    is_asked_for = config.getoption("lemmalint") and file_path.suffix.lower() == ".md"
    if not (is_asked_for or any(fnmatch(path, pattern) for pattern in config.getini("lemmalint_cases"))):
        return None
    try:
        from verify.integrations.pytest_cases import CaseFile
    except ModuleNotFoundError:
        raise pytest.UsageError("this project's own `verify` hides lemmalint's; run `lemmalint suite`") from None

    return CaseFile.from_parent(parent, path=file_path)
