"""The search for a reading and a context under which a step holds. Each trial is one call on the judge."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice

from verify.documents import conventions, rounding
from verify.documents.facts import Facts
from verify.documents.links import APPROXIMATE, Step
from verify.documents.narrowing import narrowed
from verify.documents.rewriting import Equation, Rewritten, letters, rewritings
from verify.documents.sorts import Sorts
from verify.evidence.result import Result, Verdict
from verify.operators import latex, plain, shape_error
from verify.reading.context import Context, key_of
from verify.reading.formula import Reading, read_link
from verify.reading.tokens import Unreadable
from verify.running.checker import Checker
from verify.terms import Basis, Effort, Given, Problem, Term, apply, children, op_of, subterms

_MOST_RIVALS = 3


@dataclass(frozen=True)
class Trial:
    problem: Problem
    result: Result
    form: Rewritten  # the step, after the page's equations were put in
    is_part: bool = False  # it is of what changes in the step, and not of the whole

    @property
    def fails(self) -> bool:
        return self.result.evidence is not None and self.result.evidence.kind in ("witness", "shapes", "estimate")


@dataclass(frozen=True)
class Passage:
    """What the steps of one stretch of a document share."""

    sorts: Sorts
    facts: Facts
    checker: Checker


class Inquiry:
    """One reading of one step."""

    def __init__(self, step: Step, context: Context, passage: Passage) -> None:
        """Raises Unreadable."""
        self.step, self.context, self.passage = step, context, passage
        self.reading: Reading = read_link(
            step.left, "=" if step.sign in APPROXIMATE else step.sign, step.right, context
        )
        self.claim = self.reading.term
        self.start = Rewritten(self.claim)
        self.trials: list[Trial] = []

    @cached_property
    def equations(self) -> list[Equation]:
        return self.passage.facts.equations(self.step, self.context) if self.has_sides else []

    @property
    def has_sides(self) -> bool:
        return len(children(self.claim)) == 2 and op_of(self.claim) not in ("and", "or")

    @cached_property
    def forms(self) -> list[Rewritten]:
        return (
            []
            if shape_error(self.claim) or not self.equations
            else list(islice(rewritings(self.claim, self.equations), 4))
        )

    def rivals(self) -> Iterator["Inquiry"]:
        """The readings that differ from this one in one doubtful point."""
        choices = [{guess.key: option} for guess in self.reading.guesses for option in guess.options[1:]]
        for choice in choices[:_MOST_RIVALS]:
            with suppress(Unreadable):
                rival = Inquiry(self.step, self.context.choosing(choice), self.passage)
                if rival.claim != self.claim and not shape_error(rival.claim):
                    yield rival

    def confirmation(self) -> Result | None:
        """The result of the first trial that confirms the step, shown as a result about the step as written."""
        for result in self._results():
            if result.verdict.is_confirmed:
                return self.as_written(result)
        return None

    def as_written(self, result: Result) -> Result:
        if result.read == latex(self.claim):
            return result
        reason = f"It comes down to {_short(result.plain)}. {result.reason}"
        return replace(result, read=latex(self.claim), plain=plain(self.claim), reason=reason)

    def _results(self) -> Iterator[Result]:
        if self.has_sides and self.start.lonely and self.forms and not self.forms[0].lonely:
            yield self.judged(self.forms[0])
        if self.step.sign not in APPROXIMATE:
            yield self.judged(self.start)
        yield from self._rounded()
        if shape_error(self.claim) or self.step.sign in APPROXIMATE:
            return
        for form in (self.start, *self.forms):
            if not self.has_sides or len(form.lonely) <= len(self.start.lonely):
                yield self.judged(form, self.conditions(form.claim))
        best = min((self.start, *self.forms), key=lambda form: form.distance) if self.has_sides else self.start
        if related := self._related(best):
            yield self.judged(best, [*self.conditions(best.claim), *related])
        for form in dict.fromkeys((self.start, best)):
            yield from self._by_parts(form)

    def judged(self, form: Rewritten, more: Sequence[Given] = (), part: Term | None = None) -> Result:
        claim = part or form.claim
        givens = (*self._givens(claim), *(equation.given for equation in form.used), *more)
        effort = Effort.FULL if self.is_declared and not self.trials else Effort.QUICK
        problem = conventions.without_chance(Problem(claim, tuple(dict.fromkeys(givens)), effort))
        for trial in self.trials:
            if (trial.problem.claim, trial.problem.givens) == (problem.claim, problem.givens):
                return trial.result
        self.trials.append(Trial(problem, self.passage.checker.judge(problem), form, part is not None))
        return self.trials[-1].result

    @cached_property
    def is_declared(self) -> bool:
        """Whether comments declare or define all its symbols."""
        stated = self.passage.sorts.stated(self.step.statement)
        known = frozenset().union(*(fact.free for given in self._stated for fact in given.facts))
        return all(key_of(symbol) in stated.names or symbol in known for symbol in letters(self.claim))

    @cached_property
    def _stated(self) -> list[Given]:
        return self.passage.facts.stated(self.step.statement, self.context)

    def _givens(self, claim: Term) -> Iterator[Given]:
        yield from self._stated
        yield from (
            Given(latex(fact), Basis.DEFINED, (fact,)) for fact in self.reading.facts if fact.free <= claim.free
        )
        yield from (Given(guess.text, Basis.GUESSED) for guess in self.reading.guesses)
        origins, stated = self.passage.sorts.origins, self.passage.sorts.stated(self.step.statement)
        keys = {key_of(symbol): symbol for symbol in sorted(letters(claim), key=lambda s: s.name) if not symbol.opaque}
        for key in keys:
            if key in origins and self.context.is_declared(key):
                yield Given(origins[key].text, Basis.GUESSED, line=self.passage.facts.number_of(origins[key].line))
        rest = [
            s for key, s in keys.items() if not (key in stated.names or key in origins or key in self.context.guessed)
        ]
        for kind, space in (("REAL", "R"), ("INTEGER", "Z"), ("NATURAL", "N")) if not self.is_declared else ():
            if names := [s.name.replace("{}", "") + "_i" * bool(s.role) for s in rest if s.kind.name == kind]:
                yield Given(rf"{', '.join(dict.fromkeys(names))} \in \mathbb{{{space}}}", Basis.GUESSED)

    def conditions(self, claim: Term) -> list[Given]:
        said = self.passage.facts.conditions(self.step, self.context, letters(claim))
        bounded = frozenset().union(*(fact.free for given in self._stated for fact in given.facts))
        unsaid = [given for given in conventions.implied(claim) if not given.facts[0].free <= bounded]
        return [
            *said,
            *(given for given in unsaid if not self.is_declared and all(given.facts != s.facts for s in said)),
        ]

    def _related(self, form: Rewritten) -> list[Given]:
        """The equations between its own symbols that no substitution could use, as facts."""
        symbols = letters(form.claim)
        found = []
        for equation in self.equations:
            fact = apply("eq", equation.left, equation.right)
            extra = letters(fact) - symbols
            is_wanted = not extra or (equation.is_cited and len(extra) <= 1)
            if is_wanted and equation not in form.used and fact.free and sum(1 for _ in subterms(fact)) < 60:
                found.append(replace(equation.given, facts=(fact,)))
        return found[:3]

    def _rounded(self) -> Iterator[Result]:
        """A decimal that is a correct rounding of the other side is as good as tested."""
        units = rounding.decimals(self.step.left) | rounding.decimals(self.step.right)
        if not self.claim.free and (claim := rounding.within_rounding(self.claim, units, Fraction(1, 2))):
            result = self.passage.checker.judge(Problem(claim, effort=Effort.QUICK))
            if result.verdict.is_confirmed:
                reason = "The sides agree to the number of decimals shown."
                yield Result(Verdict.TESTED, reason, latex(self.claim), plain(self.claim))

    def _by_parts(self, form: Rewritten) -> Iterator[Result]:
        """What surrounds the change may be beyond the judge, or may hide the change from it."""
        if any(trial.fails for trial in self.trials if trial.form == form) and not form.lonely:
            return
        levels = narrowed(form.claim)
        for parts in levels[::-1][:1] + levels[::-1][1:][-1:] + levels[::-1][1:-1][:1]:
            results = []
            for part in parts:
                bounds = [Given(latex(bound), Basis.DEFINED, (bound,)) for bound in part.bounds]
                results.append(self.judged(form, [*self.conditions(part.claim), *bounds], part.claim))
                if not results[-1].verdict.is_confirmed:
                    break
            else:
                worst = max(results, key=lambda result: result.verdict.severity)
                yield replace(worst, givens=tuple(dict.fromkeys(given for one in results for given in one.givens)))


def _short(text: str) -> str:
    return text if len(text) <= 160 else text[:159] + "…"
