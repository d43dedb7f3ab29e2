"""An edit redoes only what depends on it."""

from contextlib import closing

import pytest

from verify.decide.documents import check_document
from verify.engine.cache import Cache
from verify.engine.checker import Checker
from verify.engine.task import Options, Task
from verify.evidence.result import Result

PAGE = "# One\nLet $q = p + 1$.\n$$z = 2q = 2p + 2$$\n# Two\n$$w = (a + b)^2 = a^2 + 2ab + b^2$$\n"


@pytest.fixture
def run(tmp_path):
    def results(text):
        """The number of passages that were checked anew, and each step's line, verdict and cited lines."""
        checker = Checker(Options(seconds=float("inf")), cache)
        items = list(check_document("notes.md", text.encode(), checker, "notes.md"))
        outputs = [output for item in items for output in (item.run(checker) if isinstance(item, Task) else [item])]
        steps = [one for one in outputs if isinstance(one, Result)]
        shown = [(one.place.line, one.verdict, [given.line for given in one.givens if given.line]) for one in steps]
        return sum(isinstance(item, Task) for item in items), shown

    with closing(Cache(tmp_path / "db")) as cache:
        assert results(PAGE) == (2, [(3, "proved", [2]), (5, "proved", [])])
        yield results


def test_new_prose_moves_the_results_and_redoes_nothing(run):
    assert run("A preface.\n\n" + PAGE) == (0, [(5, "proved", [4]), (7, "proved", [])])


def test_a_changed_step_redoes_its_own_passage(run):
    assert run(PAGE.replace("+ 2ab", "- 2ab")) == (1, [(3, "proved", [2]), (5, "suspect", [])])


def test_a_changed_definition_reaches_its_uses(run):
    assert run(PAGE.replace("p + 1", "p + 5"))[1][0][1] != "proved"
