import pytest

from verify.decide.documents import check_document
from verify.engine.cache import Cache
from verify.engine.checker import Checker
from verify.engine.task import Options, Task
from verify.evidence.result import Result


@pytest.fixture
def checker():
    return Checker(Options(seconds=float("inf"), repairs=False), Cache(None))


@pytest.fixture
def check(checker):
    """The results for a document, checked in this process."""

    def results(text, name="notes.md"):
        items = list(check_document(name, text.encode(), checker, name))
        outputs = [output for item in items for output in (item.run(checker) if isinstance(item, Task) else [item])]
        return [output for output in outputs if isinstance(output, Result)]

    return results


@pytest.fixture
def verdicts(check):
    return lambda text, name="notes.md": " ".join(result.verdict for result in check(text, name))
