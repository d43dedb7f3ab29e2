"""Properties: Hypothesis generates the examples, and shrinks one that fails."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from random import Random
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from verify.evidence.comparisons import Standing
from verify.evidence.experiments import Check, Checks, failed, survived, worst_comparison
from verify.evidence.result import Result
from verify.suites.cases import Run

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

EXAMPLES = 100
THOROUGH_EXAMPLES = 1000


def fuzzed(**strategies: SearchStrategy[Any]) -> Callable[[Callable[..., Check | Checks]], Callable[[Run], Result]]:
    """Goes under `@case`. The function takes an argument for each strategy, and returns or yields comparisons."""

    def decorate(claim: Callable[..., Check | Checks]) -> Callable[[Run], Result]:
        @wraps(claim)
        def search(run: Run) -> Result:
            seed = int(run.rng.integers(2**62))
            return _searched(claim, strategies, run.depth(EXAMPLES, THOROUGH_EXAMPLES), seed)

        return search

    return decorate


def _searched(
    claim: Callable[..., Check | Checks], strategies: Mapping[str, SearchStrategy[Any]], examples: int, seed: int
) -> Result:
    from hypothesis import Phase, Verbosity, find, settings
    from hypothesis.errors import NoSuchExample
    from hypothesis.strategies import fixed_dictionaries

    standings: list[Standing] = []

    def fails(example: Mapping[str, Any]) -> bool:
        standings.append(worst_comparison(claim(**example)).standing)
        # Once there is a certain failure, shrinking must not trade it for a doubtful one.
        return standings[-1] >= max(Standing.SEEMS_TO_FAIL, *standings)

    phases = (Phase.generate, Phase.shrink)
    options = settings(max_examples=examples, database=None, deadline=None, phases=phases, verbosity=Verbosity.quiet)
    try:
        with _sealed():
            example = find(fixed_dictionaries(dict(strategies)), fails, settings=options, random=Random(seed))
    except NoSuchExample:
        return survived(standings)
    again = worst_comparison(claim(**example))
    if again.standing < Standing.SEEMS_TO_FAIL:
        raise ValueError("the property failed at an example and then held there; it must depend on its arguments alone")
    return failed(again, example)


@contextmanager
def _sealed() -> Iterator[None]:
    """Hypothesis keeps files in the current folder, and draws on the constants of whatever modules are loaded.

    The second would let a case's examples depend on which cases its worker had run before. It has no setting.
    """
    from unittest.mock import patch

    from hypothesis.configuration import set_hypothesis_home_dir

    harvest = "hypothesis.internal.conjecture.providers.is_local_module_file"
    with TemporaryDirectory() as folder, patch(harvest, lambda path: False, create=True):
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
