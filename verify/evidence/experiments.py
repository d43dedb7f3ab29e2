"""The verdict on a Python case, from the checks that it makes. The worst check decides.

A verdict is about the values that the case computed, so it trusts the case's code.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from typing import Any, TypeAlias

from verify.evidence.comparisons import Comparison, Standing, shown_point
from verify.evidence.means import FALSE_ALARM, Mean
from verify.evidence.result import Drawing, Evidence, Plot, Result, Verdict

Check: TypeAlias = Comparison | Mean | Result | Plot | Drawing
Checks: TypeAlias = Iterable[Check]

# Of a case that holds, the last comparison of each kind is shown, up to this many.
MOST_SHOWN = 6

_FAILURES = {
    Standing.FAILS: (Verdict.REFUTED, "It is false at the values shown, in exact or ball arithmetic."),
    Standing.SEEMS_TO_FAIL: (Verdict.SUSPECT, "It fails at the values shown, by a computation that is not certified."),
    Standing.UNDECIDED: (
        Verdict.OPEN,
        "The values shown could not be compared: a ball is too wide, or a sign unknown.",
    ),
}


def concluded(checks: Check | Checks) -> Result:
    """It stops at the first comparison or result that fails. The result has no statement but those of its parts."""
    comparisons: list[Comparison] = []
    means: list[Mean] = []
    parts: list[Result] = []
    figures: list[Plot | Drawing] = []
    for check in _each(checks):
        if isinstance(check, Comparison):
            comparisons.append(check)
            if check.standing in _FAILURES:
                break
        elif isinstance(check, Result):
            parts.append(check)
            if not check.verdict.is_confirmed:
                break
        elif isinstance(check, Mean):
            means.append(check)
        else:
            figures.append(check)
    parts += [_of_comparisons(comparisons)] if comparisons else []
    parts += [_of_means(means)] if means else []
    if not parts:
        raise ValueError("the case checked nothing")
    figures += (figure for part in parts for figure in part.figures)
    return replace(_joined(parts), figures=tuple(figures))


def worst_comparison(checks: Check | Checks) -> Comparison:
    """Of what a property found at one example."""
    comparisons = [*_each(checks)]
    kept = [check for check in comparisons if isinstance(check, Comparison)]
    if not kept or len(kept) < len(comparisons):
        raise TypeError("a property must give one or more comparisons, and nothing else")
    return max(kept, key=lambda comparison: comparison.standing)


def failed(comparison: Comparison, example: Mapping[str, Any]) -> Result:
    comparison = replace(comparison, at={**example, **comparison.at})
    verdict, reason = _FAILURES[comparison.standing]
    return Result(verdict, reason, evidence=Evidence("case", comparison.shown))


def survived(standings: Sequence[Standing]) -> Result:
    """The verdict on a property that failed at none of its examples. Only those that were decided count."""
    if not (count := sum(standing <= Standing.AGREES for standing in standings)):
        return Result(Verdict.OPEN, "No generated example could be decided.")
    how = "exactly" if Standing.AGREES not in standings else "to within rounding"
    reason = f"It holds {how} at {count:,} generated examples."
    return Result(Verdict.TESTED, reason, evidence=Evidence("samples", data={"points": count}))


def by_chance(result: Result) -> Result:
    """Instances that were drawn at random prove nothing, however exactly they were checked."""
    if result.verdict is not Verdict.PROVED:
        return result
    return replace(result, verdict=Verdict.TESTED, reason=f"The instances are random. {result.reason}")


def _each(checks: Check | Checks) -> Iterator[Check]:
    for check in checks if isinstance(checks, Iterable) else [checks]:
        if not isinstance(check, Check):
            raise TypeError(f"a case gives comparisons, means, results and plots, not {type(check).__name__}")
        yield check


def _of_comparisons(comparisons: Sequence[Comparison]) -> Result:
    if comparisons[-1].standing in _FAILURES:
        return failed(comparisons[-1], {})
    count = len(comparisons)
    lasts = [*{comparison.about: comparison for comparison in comparisons}.values()][:MOST_SHOWN]
    shown = tuple(line for comparison in lasts for line in comparison.shown)
    made = f"Each of {count:,} comparisons" if count > 1 else "The comparison"
    if all(comparison.standing is Standing.HOLDS for comparison in comparisons):
        reason = f"{made} held exactly; nothing is claimed beyond the instances compared."
        return Result(Verdict.PROVED, reason, evidence=Evidence("exhaustion", shown, {"comparisons": count}))
    reason = f"{made} agreed, by computations that are not all certified."
    return Result(Verdict.TESTED, reason, evidence=Evidence("samples", shown, {"comparisons": count}))


def _of_means(means: Sequence[Mean]) -> Result:
    chance, extra = FALSE_ALARM / len(means), {"false_alarm": FALSE_ALARM}

    def evidence(mean: Mean) -> Evidence:
        claim = f"{mean.about}: " * bool(mean.about) + f"mean {mean.relation} {mean.claimed:.6g}"
        sample = f"{mean.value:.6g} over {mean.draws:,} draws, with standard error {mean.error:.2g}"
        allowed = f"a gap of {mean.tolerance(chance):.2g}"
        return Evidence("statistics", (("check", claim), *shown_point(mean.at), ("mean", sample), ("allows", allowed)))

    for mean in means:
        if not (isfinite(mean.gap) and mean.gap <= mean.tolerance(chance)):
            reason = f"A sample mean is too far off; a true case does that with a chance of about {FALSE_ALARM:g}."
            return Result(Verdict.SUSPECT, reason, evidence=evidence(mean), extra=extra)
    subject = f"Each of {len(means)} sample means" if len(means) > 1 else "The sample mean"
    reason = f"{subject} is within tolerance; the chance of a false alarm is about {FALSE_ALARM:g}."
    closest = max(means, key=lambda mean: mean.gap / (mean.tolerance(chance) or 1))
    return Result(Verdict.TESTED, reason, evidence=evidence(closest), extra=extra)


def _joined(parts: Sequence[Result]) -> Result:
    worst = max(parts, key=lambda part: part.verdict.severity)
    if len(parts) == 1 or not worst.verdict.is_confirmed:
        return worst
    shown = tuple(line for part in parts if part.evidence for line in part.evidence.shown)
    return Result(
        worst.verdict,
        " ".join(dict.fromkeys(part.reason for part in parts)),
        plain="; ".join(dict.fromkeys(part.plain for part in parts if part.plain)),
        givens=tuple(dict.fromkeys(given for part in parts for given in part.givens)),
        evidence=Evidence(worst.evidence.kind if worst.evidence else "samples", shown),
        extra={key: value for part in parts for key, value in part.extra.items() if key == "false_alarm"},
    )
