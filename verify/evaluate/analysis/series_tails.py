"""The far end of a series, where zeta functions and summation by parts take the place of integrals."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from flint import acb, acb_poly, acb_series, arb, ctx

from verify.evaluate import Env
from verify.evaluate.analysis.asymptotics import Expander
from verify.evaluate.analysis.exact import Exacts
from verify.evaluate.analysis.expansions import Expansion, Part
from verify.evaluate.analysis.scales import LINEAR, Constant, Scale, Scales, raised
from verify.evaluate.analysis.tails import Profile, Tail, profile_of, within
from verify.terms import Symbol, Term

# Beyond these, Arb takes seconds over Lerch's function, and cannot be interrupted. Whole orders may start further out.
_FARTHEST_LERCH, _FARTHEST_WHOLE_LERCH, _HIGHEST_LERCH = 2**9, 2**24, 200
_MOST_SKIPPED = 4096


class SeriesTail(Tail):
    """The sum of a body over the integers from some start to ∞, or to a distant `stop`, which is left out."""

    def __init__(self, body: Term, variable: Symbol, ground: Exacts, env: Env, stop: int | None = None) -> None:
        super().__init__(body, variable, ground, env)
        self.stop = stop

    def _expanded(self, expander: Expander) -> Expansion:
        return expander.at_integers(expander.expand(self.body))

    def _are_apart(self, first: Constant, second: Constant) -> bool:
        return not (self.ground.ball(first + -second).real / 2).sin().contains(0)

    def _divergence(self, parts: Sequence[Part]) -> int:
        return super()._divergence(parts) if self.stop is None else 0

    def _bound(self, scale: Scale, scales: Scales, start: int) -> arb:
        # The first term, and the integral test. What is integrated decreases, or its peak would not be found.
        return scales.peak(scale) + super()._bound(scale, scales, start)

    def _has_closed_form(self, part: Part) -> bool:
        profile = profile_of(part.scale)
        if profile is None or profile.logs == 0:
            return profile is not None
        is_whole = isinstance(profile.logs, int) and 0 < profile.logs < ctx.cap
        return bool(profile.rate == 0 and (is_whole or part.frequency != 0))

    def _closed_form(self, part: Part, start: int) -> acb:
        self.env.spend(ctx.prec)
        return self._from(part, start) - (0 if self.stop is None else self._from(part, self.stop))

    def _from(self, part: Part, start: int) -> acb:
        """The sum from there on, or its analytic continuation, which serves as well for the difference of two."""
        profile = profile_of(part.scale)
        assert profile is not None
        if part.frequency != 0 or profile.rate != 0:
            return self._geometric(part, profile, start)
        series = acb_series([-self.ground.ball(profile.power), 1], prec=profile.logs + 1)
        return (
            series.zeta(start, deflate=profile.power == -1)[profile.logs]
            * arb.fac_ui(profile.logs)
            * (-1) ** profile.logs
        )

    def _geometric(self, part: Part, profile: Profile, start: int) -> acb:
        """Σ zᵏ f(k), for a z other than 1."""
        log_z, order = self._exponent(part), -self.ground.ball(profile.power).real
        farthest = _FARTHEST_WHOLE_LERCH if order.is_integer() else _FARTHEST_LERCH
        if profile.logs == 0 and abs(order) < _HIGHEST_LERCH and start <= farthest:
            self.env.spend(0 if order.is_integer() else ctx.prec**2 // 16)
            return (log_z * start).exp() * log_z.exp().lerch_phi(order, start)
        if log_z.real <= 0 and (found := self._by_parts(log_z.exp(), part.scale, profile, start)).is_finite():
            return (log_z * start).exp() * found
        return within(self._total_bound([(part.scale, arb(1))], start))

    def _by_parts(self, z: acb, scale: Scale, profile: Profile, start: int) -> acb:
        """Σ zʲ f(start + j), for |z| ≤ 1. Summing by parts m times leaves (z/(1 − z))ᵐ Σ zʲ Δᵐf(start + j)."""
        power, logs = (self.ground.ball(exponent).real for exponent in (profile.power, profile.logs))
        m, ratio = ctx.prec // 8, z / (1 - z)
        if not (reach := 8 * m * abs(ratio)) < start + _MOST_SKIPPED:
            return within(arb.pos_inf())
        skipped = max(int(reach.upper().ceil().unique_fmpz()) - start, 0)
        self.env.spend(4 * (skipped + m) + m * m // 4)
        values = [arb(k) ** power * arb(k).log() ** logs for k in range(start, start + skipped + m)]
        head, differences, total = acb_poly(values[:skipped])(z), values[skipped:], acb(0)
        for j in range(m):
            total += ratio**j * differences[0] / (1 - z)
            differences = [b - a for a, b in pairwise(differences)]
        # Cauchy's estimate of the m-th derivative, on the disc of radius k/2 about k.
        size = (2 * abs(ratio)) ** m * arb.fac_ui(m) * 2 ** (abs(power) + abs(logs))
        steeper = self.scales.product(tuple(pair for pair in scale if pair[0] != LINEAR), raised(LINEAR, -m))
        return head + z**skipped * (total + within(self._total_bound([(steeper, size)], start + skipped)))
