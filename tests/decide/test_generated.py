"""A slice of the generated pages. `python -m fuzz.pages` runs more."""

from collections import Counter

import pytest

from fuzz import theory
from fuzz.authors import page_of
from fuzz.pages import checked, faults


@pytest.mark.parametrize("first", range(0, 150, 50))
def test_no_verdict_is_wrong_and_most_steps_get_one(first):
    outcomes = Counter()
    for seed in range(first, first + 50):
        verdict = checked((page := page_of(seed)).text)
        assert not [*faults(page, verdict, seed)], page.text
        outcomes.update(confirmed=verdict.is_confirmed, true=page.is_true, found=verdict.is_finding)
    assert outcomes["confirmed"] > 0.8 * outcomes["true"] and outcomes["found"] > 3


def test_no_verdict_on_a_bound_with_a_known_best_constant_is_wrong():
    outcomes = [outcome for seed in range(24) for outcome in theory.attack(theory.written(seed))]
    assert not any(is_wrong for _, _, is_wrong in outcomes)
    assert sum(verdict in ("proved", "refuted") for way, verdict, _ in outcomes if way == "claim") > 20
