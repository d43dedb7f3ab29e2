"""Sample means against the values that theory gives them. They can only agree or seem to fail."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import fsum, sqrt
from statistics import NormalDist
from typing import Any

# The chance that a true case fails on one or more of its means.
FALSE_ALARM = 1e-6

# With fewer draws, a mean is too far from normal for that chance to mean anything.
FEWEST_DRAWS = 100


@dataclass(frozen=True)
class Mean:
    value: float
    error: float  # the standard error
    skewness: float  # of the mean, not of one draw
    draws: int
    relation: str
    claimed: float
    bias: float
    about: str
    at: Mapping[str, Any]

    def tolerance(self, chance: float) -> float:
        """The gap that a true claim passes with at most this chance, to the first order beyond the normal law.

        A skewed mean has one heavy tail, so the quantile is widened by the Cornish-Fisher term of Student's ratio.
        """
        z = -NormalDist().inv_cdf(chance / 2)
        widening = abs(self.skewness) * (2 * z * z + 1) / 6 + (z**3 + z) / (4 * (self.draws - 1))
        return (z + widening) * self.error + self.bias + 1e-9 * abs(self.claimed)

    @property
    def gap(self) -> float:
        gap = self.value - self.claimed
        return abs(gap) if self.relation == "=" else gap


def mean_is(draws: Iterable[Any], claimed: Any, about: str = "", /, *, bias: float = 0, **at: Any) -> Mean:
    """The draws are independent, with a finite third moment. `bias` bounds a known error, such as that of a limit."""
    return _mean(draws, "=", claimed, about, bias, at)


def mean_at_most(draws: Iterable[Any], bound: Any, about: str = "", /, **at: Any) -> Mean:
    return _mean(draws, "≤", bound, about, 0, at)


def _mean(draws: Iterable[Any], relation: str, claimed: Any, about: str, bias: float, at: Mapping[str, Any]) -> Mean:
    values = [*map(float, draws)]
    if (count := len(values)) < FEWEST_DRAWS:
        raise ValueError(f"a mean needs {FEWEST_DRAWS} draws or more, and this has {count}")
    mean = fsum(values) / count
    second, third = (fsum((value - mean) ** power for value in values) for power in (2, 3))
    error, skewness = sqrt(second / count / (count - 1)), third / second**1.5 if second**1.5 else 0
    return Mean(mean, error, skewness, count, relation, float(claimed), bias, about, at)
