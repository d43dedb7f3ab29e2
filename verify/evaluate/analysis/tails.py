"""The far end of an integral, from the expansion of its body."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from flint import acb, arb, ctx, fmpq

from verify.evaluate import Env
from verify.evaluate.analysis.asymptotics import LENGTHS, Expander
from verify.evaluate.analysis.divergence import Divergent, infinity
from verify.evaluate.analysis.exact import Exacts
from verify.evaluate.analysis.expansions import Expansion, Part, TooShort
from verify.evaluate.analysis.preparation import spender
from verify.evaluate.analysis.scales import LINEAR, Constant, Scale, Scales, TooNear, raised
from verify.numbers import Undefined, Unknown
from verify.operators import is_complex
from verify.terms import Symbol, Term, apply


class BeginsLate(Unknown):
    """The body takes on its final form only far out, so its first values say nothing of the tail."""


class Profile(NamedTuple):
    """exp(rate × x) x^power (log x)^logs"""

    rate: Constant
    power: Constant
    logs: Constant


def profile_of(scale: Scale) -> Profile | None:
    exponents = dict(scale)
    profile = Profile(*(exponents.pop(base, 0) for base in (LINEAR, 0, 1)))
    return None if exponents else profile


class Tail:
    """The integral of a body from some start to ∞. Parts with a closed form are integrated, and the rest bounded."""

    def __init__(self, body: Term, variable: Symbol, ground: Exacts, env: Env) -> None:
        self.body, self.variable, self.ground, self.env = body, variable, ground, env
        self.scales = Scales(ground)

    def enclose(self, least: int, most: int, length: int, bits: int) -> tuple[int, acb]:
        """A start between `least` and `most`, and the tail from there.

        It aims for a relative error of 2^-bits, and settles for the best that it can do by `most`.
        """
        for attempt in (n for n in LENGTHS if n >= length):
            with suppress(TooShort):
                start, expansion = self._expansion(least, most, attempt)
                if sign := self._divergence(expansion.parts):
                    return start, infinity(sign)
                return self._settled(expansion, start, most, bits)
        raise Unknown("the tail could not be bounded")

    def _expansion(self, least: int, most: int, length: int) -> tuple[int, Expansion]:
        for start in _starts(least, most):
            with suppress(TooNear):
                return start, self._expanded(
                    Expander(self.variable, self.ground, length, arb(start), spender(self.env))
                )
        raise BeginsLate("the tail begins too far out to be bounded")

    def _settled(self, expansion: Expansion, start: int, most: int, bits: int) -> tuple[int, acb]:
        closed = [part for part in expansion.parts if self._has_closed_form(part)]
        loose = [
            (part.scale, abs(self.ground.ball(part.coefficient))) for part in expansion.parts if part not in closed
        ]
        loose += [expansion.remainder] if expansion.remainder else []
        if not all(self._is_integrable(scale) for scale, _ in loose):
            raise TooShort
        goal = arb(2) ** -bits * self._size(expansion, start)
        while not (error := self._total_bound(loose, start)) <= goal and 2 * start <= most:
            start *= 2
        total = within(error)
        for part in closed:
            coefficient = self.ground.ball(part.coefficient)
            if (bound := self._total_bound([(part.scale, abs(coefficient))], start)) <= goal:
                total += within(bound)
            else:
                total += coefficient * self._closed_form(part, start)
        if not total.is_finite():
            raise Unknown("the tail could not be bounded")
        return start, total

    def _size(self, expansion: Expansion, start: int) -> arb:
        """What the error is measured against. It only steers the effort."""
        pieces = [(part.scale, abs(self.ground.ball(part.coefficient))) for part in expansion.parts[:1]]
        size = self._total_bound(pieces, start)
        return size.upper().max(arb(2) ** -24) if pieces and size < 1 else arb(1)

    def _total_bound(self, pieces: Sequence[tuple[Scale, arb]], start: int) -> arb:
        scales = Scales(self.ground, arb(start))
        self.env.spend(30 * len(pieces))
        try:
            if all(self._is_integrable(scale) for scale, _ in pieces):
                return sum((size * self._bound(scale, scales, start) for scale, size in pieces), arb(0)).upper()
        except TooNear:
            pass
        return arb.pos_inf()

    def _is_integrable(self, scale: Scale) -> bool:
        profile = profile_of(scale)
        if profile and profile.rate == 0:
            return (self.ground.sign(profile.power + 1) or self.ground.sign(profile.logs + 1)) < 0
        steepness = self._steepness(scale)
        return self.ground.sign(steepness + -1) > 0 > self.scales.compare(scale, raised(LINEAR, -steepness))

    def _steepness(self, scale: Scale) -> Constant:
        """An s > 1 such that the scale is below x^-s, if there is one."""
        return (1 + -scale[0][1]) * fmpq(1, 2) if scale and scale[0][0] == 0 else fmpq(2)

    def _bound(self, scale: Scale, scales: Scales, start: int) -> arb:
        profile = profile_of(scale)
        if not profile or profile.rate != 0:
            steepness = self._steepness(scale)
            decay = self.ground.ball(steepness).real - 1
            return scales.peak(scales.product(scale, raised(LINEAR, steepness))) * arb(start) ** -decay / decay
        decay, order = -self.ground.ball(profile.power + 1).real, self.ground.ball(profile.logs + 1).real
        if profile.power + 1 == 0:
            return arb(start).log() ** order / -order
        if profile.logs == 0:
            return arb(start) ** -decay / decay
        return (decay * arb(start).log()).gamma_upper(order) / decay**order

    def _expanded(self, expander: Expander) -> Expansion:
        return expander.expand(self.body)

    def _has_closed_form(self, part: Part) -> bool:
        profile = profile_of(part.scale)
        if profile is None:
            return False
        return bool(profile.logs == 0 if part.frequency != 0 else profile.rate == 0)

    def _exponent(self, part: Part) -> acb:
        rate = dict(part.scale).get(LINEAR, fmpq(0))
        return self.ground.ball(rate) + acb(0, 1) * self.ground.ball(part.frequency)

    def _closed_form(self, part: Part, start: int) -> acb:
        self.env.spend(ctx.prec // 4)
        if part.frequency == 0:
            return acb(self._bound(part.scale, self.scales, start))
        power = self.ground.ball(dict(part.scale).get(0, fmpq(0)))
        return acb(start) ** (power + 1) * (-self._exponent(part) * start).expint(-power)

    def _are_apart(self, first: Constant, second: Constant) -> bool:
        """Whether two frequencies certainly differ."""
        return self.ground.is_nonzero(first + -second)

    def _divergence(self, parts: Sequence[Part]) -> int:
        """The sign of an infinite tail, or 0 if the parts converge."""
        for part in parts:
            is_damped = self._are_apart(part.frequency, fmpq(0)) and self.scales.growth(part.scale) < 0
            if self._is_integrable(part.scale) or (is_damped and self._has_closed_form(part)):
                continue
            rivals = [
                other for other in parts if other is not part and not self.scales.compare(other.scale, part.scale)
            ]
            is_alone = all(self._are_apart(part.frequency, rival.frequency) for rival in rivals)
            is_too_large = self.scales.growth(part.scale) >= 0 or (part.frequency == 0 and profile_of(part.scale))
            if not (is_alone and is_too_large and self.ground.is_nonzero(part.coefficient)):
                raise Unknown("could not tell whether the tail converges")
            return self._heading([part, *rivals])
        return 0

    def _heading(self, leading: Sequence[Part]) -> int:
        """Of a tail that diverges. Waves on a power of x add up to less than the steady part beside them."""
        steady, *others = sorted(leading, key=lambda part: part.frequency != 0)
        profile = profile_of(steady.scale)
        if steady.frequency != 0 or is_complex(self.body):
            raise Undefined("the tail diverges")
        are_waves = all(self._are_apart(other.frequency, fmpq(0)) for other in others)
        if others and not (are_waves and profile and profile.rate == 0):
            raise Divergent("the tail diverges")
        return self.ground.sign(self.ground.constant(apply("re", self.ground.term(steady.coefficient))))


def within(bound: arb) -> acb:
    return acb(arb(0, bound), arb(0, bound))


def _starts(least: int, most: int) -> Iterator[int]:
    start, step = max(least, 16), 4  # from here on, three iterated logarithms are positive
    while start <= most:
        yield start
        start, step = start * step, 2 * step if most > 2**20 else step
