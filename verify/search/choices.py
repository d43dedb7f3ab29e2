"""The numbers and options from which a point is built.

Hunting and shrinking edit choices rather than values, so a matrix that was built as BᵀB stays semidefinite.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from math import ceil, floor
from random import Random

from quicktions import Fraction

Key = Hashable


@dataclass(frozen=True)
class Interval:
    low: Fraction | None = None
    high: Fraction | None = None
    is_low_open: bool = False
    is_high_open: bool = False

    def __contains__(self, x: Fraction) -> bool:
        above = self.low is None or x > self.low or (x == self.low and not self.is_low_open)
        return above and (self.high is None or x < self.high or (x == self.high and not self.is_high_open))

    def above(self, bound: Fraction, is_open: bool = False) -> Interval:
        return Interval(bound, self.high, is_open, self.is_high_open) if self.low is None or bound >= self.low else self

    def below(self, bound: Fraction, is_open: bool = False) -> Interval:
        return Interval(self.low, bound, self.is_low_open, is_open) if self.high is None or bound <= self.high else self

    def integers(self) -> Interval:
        low = None if self.low is None else Fraction(floor(self.low) + 1 if self.is_low_open else ceil(self.low))
        high = None if self.high is None else Fraction(ceil(self.high) - 1 if self.is_high_open else floor(self.high))
        return Interval(low, high)


ANYWHERE = Interval()


class Mood(IntEnum):
    """What most numbers of one point are like. Many slips show only when several are odd together."""

    GENERIC = auto()
    SMALL = auto()  # small integers, with many zeros and ties
    SPARSE = auto()  # half of them 0
    POSITIVE = auto()
    EDGE = auto()  # at or near the ends of their ranges, or near numbers that the claim mentions
    TINY = auto()
    LARGE = auto()
    MIXED = auto()


class Choices:
    def __init__(self, seed: int, mood: Mood = Mood.SMALL, landmarks: Sequence[Fraction] = ()) -> None:
        self.seed, self.mood = seed, mood
        self.is_edited = False
        self.retries = 0
        self.landmarks = landmarks
        self.numbers: dict[Key, Fraction] = {}
        self.picks: dict[Key, int] = {}
        self.used: dict[Key, bool] = {}  # in order, each with whether it must be whole

    @cached_property
    def random(self) -> Random:
        return Random(self.seed)

    def absorb(self, other: Choices) -> None:
        self.numbers |= other.numbers
        self.picks |= other.picks
        self.used |= other.used

    def edited(self, numbers: dict[Key, Fraction] | None = None, picks: dict[Key, int] | None = None) -> Choices:
        other = Choices(len(self.numbers), self.mood, self.landmarks)
        other.is_edited = True
        other.numbers, other.picks = self.numbers | (numbers or {}), self.picks | (picks or {})
        return other

    def forget(self, keep: int) -> None:
        """Undo all but the first `keep` choices that were used."""
        self.retries += 1
        for key in list(self.used)[keep:]:
            del self.used[key]
            self.numbers.pop(key, None)
            self.picks.pop(key, None)

    def pick(self, key: Key, count: int, weights: Sequence[float] | None = None) -> int:
        """One of `count` options. The first should be the simplest."""
        if key not in self.picks:
            self.picks[key] = self.random.choices(range(count), weights)[0]
        self.used[key] = True
        return self.picks[key] % count

    def number(self, key: Key, within: Interval = ANYWHERE, whole: bool = False) -> Fraction:
        """`within` guides a fresh draw. An edited choice may lie outside it, so the facts are always checked."""
        if key not in self.numbers:
            self.numbers[key] = self._fresh(within.integers() if whole else within, whole)
        self.used[key] = whole
        return self.numbers[key]

    def _fresh(self, within: Interval, whole: bool) -> Fraction:
        mood = self.mood
        if mood is Mood.MIXED or (mood in (Mood.EDGE, Mood.TINY, Mood.LARGE) and self.random.random() < 0.25):
            mood = self.random.choice(list(Mood))
        if mood is Mood.MIXED and self.numbers:
            tie = self.random.choice(list(self.numbers.values())) * self.random.choice((1, 1, 1, -1, 2))
            if tie in within and (tie.denominator == 1 or not whole):
                return tie
        if mood is Mood.EDGE and (edge := self._near_an_edge(within, whole)) is not None:
            return edge
        for _ in range(4):
            size = self._size(mood, whole)
            x = size if mood is Mood.POSITIVE or self.random.random() < 0.55 else -size
            if x in within:
                return x
        return self._placed(self._size(mood, whole), within, whole)

    def _size(self, mood: Mood, whole: bool) -> Fraction:
        draw = self.random
        if mood is Mood.LARGE:
            if whole and draw.random() < 0.4:
                return Fraction(
                    draw.choice((2 ** draw.randint(2, 16), draw.randint(2, 40) ** 2)) + draw.choice((0, 0, 1, -1))
                )
            return Fraction(
                draw.randint(5, 99) * 10 ** draw.choice((0, 0, 0, 0, 0, 1, 1, 2, 4, 8, 40)), 1 if whole else 3
            )
        if mood is Mood.SPARSE:
            return Fraction(draw.randint(0, 1))
        if mood is Mood.SMALL:
            return Fraction(draw.choice((0, 1, 1, 1, 2, 2, 3)))
        if whole:
            return Fraction(draw.randint(0, 3) + draw.randint(0, 4))
        if mood is Mood.TINY:
            return Fraction(draw.randint(1, 9), 10 ** draw.choice((1, 1, 2, 2, 3, 5, 9, 40)))
        denominator = draw.choice((1, 2, 3, 4, 5, 7, 10))
        return Fraction(draw.randint(1, draw.choice((1, 2, 4, 7)) * denominator + 1), denominator)

    def _near_an_edge(self, within: Interval, whole: bool) -> Fraction | None:
        ends = [end for end in (within.low, within.high) if end is not None]
        for _ in range(6):
            edge = self.random.choice(ends if ends and self.random.random() < 0.8 else [Fraction(0), *self.landmarks])
            step = self.random.choice((0, 1, -1)) * (Fraction(1) if whole else self._size(Mood.TINY, whole) / 10)
            if (x := edge + step) in within and (x.denominator == 1 or not whole):
                return x
        return None

    def _placed(self, size: Fraction, within: Interval, whole: bool) -> Fraction:
        """A number of the interval, as far in from an end as `size` says."""
        low, high = within.low, within.high
        if low is not None and high is not None:
            if whole:
                return low + int(size) % max(int(high - low) + 1, 1)
            share = size / (1 + size) if size else Fraction(1, 2)
            return low + (high - low) * (share if self.random.random() < 0.5 else 1 - share)
        if whole and low is not None and low > 16 and self.random.random() < 0.2:
            return Fraction(2 ** int(low).bit_length())
        size = size or Fraction(not whole)
        return low + size if low is not None else high - size if high is not None else size
