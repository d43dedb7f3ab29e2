"""The search for a reading and a context under which a step holds. Each trial is one call on the judge."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations, islice

from verify import provers
from verify.document.steps import APPROXIMATE, PROPORTIONAL, Step
from verify.documents.context import conventions
from verify.documents.context.densities import named_densities
from verify.documents.context.facts import Facts
from verify.documents.context.shorthand import usual_meanings
from verify.documents.context.sorts import Sorts
from verify.documents.deciding.screening import Outlook, integrands, is_costly, screened
from verify.documents.forms import rounding, slack
from verify.documents.forms.narrowing import narrowed
from verify.documents.forms.rewriting import Equation, Rewritten, composed, is_name, letters, rewritings
from verify.elaborate.context import Context, key_of
from verify.elaborate.formula import Guess, Reading, read_link
from verify.engine.checker import Checker
from verify.engine.task import GaveUp
from verify.evidence.restating import restated
from verify.evidence.result import Result, Verdict
from verify.operators import ORDERS, RELATIONS, latex, plain, shape_error
from verify.syntax.tokens import Unreadable
from verify.terms import Basis, Effort, Given, Problem, Term, apply, children, op_of, subterms

_MOST_RIVALS, _MOST_FORMS, _MOST_COSTLY, _MOST_UNKNOWN = 7, 6, 2, 3


@dataclass(frozen=True)
class Trial:
    problem: Problem
    form: Rewritten  # the step, after the page's equations were put in
    outlook: Outlook
    note: str = ""
    result: Result | None = None  # the judge's, if the outlook was good
    is_part: bool = False  # it is only of what changes in the step
    is_rough: bool = False  # it is only of the step's integrands
    has_relations: bool = False  # equations of the page are among its facts

    @property
    def fails(self) -> bool:
        return self.result.verdict.is_finding if self.result else self.outlook is Outlook.FAILS


@dataclass(frozen=True)
class Passage:
    """What the steps of one stretch of a document share."""

    sorts: Sorts
    facts: Facts
    checker: Checker
    suspected: dict[Term, int] = field(default_factory=dict)  # the sums that its findings bring in, with their lines


class Inquiry:
    """One reading of one step."""

    def __init__(self, step: Step, context: Context, passage: Passage, is_rival: bool = False) -> None:
        """Raises Unreadable."""
        self.step, self.context, self.passage = step, context, passage
        self.reading = _reading_of(step, context)
        self.claim = self.reading.term
        self._premise: list[Given] = []
        if step.premise and op_of(self.reading.term) == "implies":
            premise, self.claim = children(self.reading.term)
            line = passage.facts.number_of(step.premise.line)
            self._premise = [Given(latex(premise), Basis.CITED, (premise,), line)]
        self.start = Rewritten(self.claim)
        self.trials: list[Trial] = []
        self._tried: dict[object, Result | None] = {}
        self._is_rival = is_rival
        self._costly = 0 if is_rival else _MOST_COSTLY if step.is_continued or step.opens_row else 1

    @cached_property
    def equations(self) -> list[Equation]:
        found = composed(self.passage.facts.equations(self.step, self.context)) if self.has_sides else []
        usual = [*usual_meanings(self.claim, found), *named_densities(self.claim)]
        return [*found, *(equation for equation in usual if all(other.left != equation.left for other in found))]

    @property
    def line(self) -> int:
        return self.passage.facts.number_of(self.step.token.line)

    @property
    def has_sides(self) -> bool:
        return op_of(self.claim) in RELATIONS

    @cached_property
    def forms(self) -> list[Rewritten]:
        if shape_error(self.claim) or not self.equations:
            return []
        return list(islice(rewritings(self.claim, self.equations), _MOST_FORMS))

    def rivals(self) -> Iterator["Inquiry"]:
        """The other readings, those that differ least first."""
        doubts = [guess for guess in self.reading.guesses if guess.options[1:]][:6]
        if self.step.sign == PROPORTIONAL:  # as products, any f(x) and g(x) are proportional
            doubts = [guess for guess in doubts if guess.options[1] != "product"]
        chosen = (picked for count in (1, 2, 3) for picked in combinations(doubts, count))
        for picked in [*islice(chosen, _MOST_RIVALS), *[doubts] * (len(doubts) > 3)]:
            with suppress(Unreadable):
                context = self.context.choosing({guess.key: guess.options[1] for guess in picked})
                rival = Inquiry(self.step, context, self.passage, is_rival=True)
                if rival.claim != self.claim and not shape_error(rival.claim):
                    yield rival

    def confirmation(self) -> Result | None:
        """The result of the first trial that confirms the step."""
        results = (result for result in self._results() if result and result.verdict.is_confirmed)
        return next(map(self.as_written, results), None)

    def as_written(self, result: Result) -> Result:
        """A result on some form of the step, as one on the step itself."""
        reason = result.reason
        if result.read not in (latex(self.claim), latex(self.reading.term)):
            reason = f"It comes down to {_short(result.plain)}. {reason}"
        read, evidence = latex(self.reading.term), result.evidence
        if evidence and "problem" in evidence.data and read != result.read:
            evidence = replace(evidence, data={**evidence.data, "stands_for": read})
        return replace(result, read=read, plain=plain(self.reading.term), reason=reason, evidence=evidence)

    def _results(self) -> Iterator[Result | None]:
        if self.step.sign in APPROXIMATE:
            yield from self._rounded()
            return
        if self.start.lonely and self.forms and not self.forms[0].lonely:
            claim = self.forms[0].claim
            yield self.tried(self.forms[0], self.conditions(claim) if is_costly(Problem(claim)) else ())
        # A quadrature is better spent under the page's conditions.
        if not (is_costly(Problem(self.claim)) and self.start.lonely and self.conditions(self.claim)):
            yield self.tried(self.start)
        yield from self._rounded()
        for claim, guess in conventions.other_units(self.claim):
            yield self.tried(Rewritten(claim), [guess])
        if shape_error(self.claim):
            return
        for form in (self.start, *self.forms):
            yield self.tried(form, self.conditions(form.claim))
        best = min((self.start, *self.forms), key=lambda form: form.distance)
        # Read in a way that was not meant, the page's equations may leave only values at which anything holds.
        if not self._is_rival and (related := self._related(best)):
            yield self.tried(best, [*self.conditions(best.claim), *related])
        for form in dict.fromkeys((self.start, best)):
            yield from self._by_parts(form)
        yield from self._by_slopes()

    def tried(self, form: Rewritten, more: Sequence[Given] = (), part: Term | None = None) -> Result | None:
        claim = part or form.claim
        givens = (*self._givens(claim), *self._premise, *(equation.given for equation in form.used), *more)
        effort = Effort.FULL if self.is_declared and not self.trials else Effort.QUICK
        problem = conventions.without_chance(Problem(claim, tuple(dict.fromkeys(givens)), effort))
        if (key := (problem.claim, problem.facts)) in self._tried:
            return self._tried[key]
        self._tried[key] = None
        if sum(trial.outlook is Outlook.UNKNOWN for trial in self.trials) > _MOST_UNKNOWN and part is None:
            return None
        has_relations = any(given.basis is not Basis.GUESSED and given.line for given in more)
        trial = Trial(problem, form, Outlook.HOLDS, is_part=part is not None, has_relations=has_relations)
        try:
            glanced = (
                trial if effort is Effort.FULL else self.passage.checker.guarded(partial(self._glanced, trial), 0.5)
            )
        except GaveUp as failure:
            glanced = replace(trial, outlook=Outlook.UNKNOWN, note=failure.reason)
        if glanced is not None:
            self._tried[key] = self._judged(problem) if glanced.outlook is Outlook.HOLDS else None
            self.trials.append(replace(glanced, result=self._tried[key]))
        return self._tried[key]

    def _judged(self, problem: Problem) -> Result:
        """A false inequality may hold at most points, so the few of a quick search do not test it."""
        result = self.passage.checker.judge(problem)
        is_thin = result.verdict is Verdict.TESTED and problem.effort is Effort.QUICK and op_of(problem.claim) in ORDERS
        if is_thin and not is_costly(problem):
            return self.passage.checker.judge(replace(problem, effort=Effort.SEARCH))
        return result

    def _glanced(self, trial: Trial) -> Trial | None:
        """With its outlook. None if its integrands differ, and enough quadratures have been spent on the step."""
        problem = trial.problem
        if is_costly(problem):
            rough = integrands(problem)
            rough = replace(rough, givens=tuple(dict.fromkeys((*rough.givens, *conventions.implied(rough.claim)))))
            outlook, note = screened(rough, tries_proof=False)
            self.trials.append(replace(trial, problem=rough, outlook=outlook, note=note, is_rough=True))
            if outlook is Outlook.HOLDS and provers.prove(restated(problem), True):
                return trial
            if outlook is not Outlook.HOLDS and not self._costly:
                return None
            self._costly -= outlook is not Outlook.HOLDS
        outlook, note = screened(problem)
        return replace(trial, outlook=outlook, note=note)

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
            is_wanted = len(extra) <= equation.is_cited and (equation.is_binding or not is_name(equation.left))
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

    def _by_slopes(self) -> Iterator[Result]:
        """Equal slopes put two optima in one place only on a connected domain, so this proves nothing."""
        guess = Given("the constant factors of the objective are positive", Basis.GUESSED)
        for claim in slack.same_optimum(self.claim):
            result = self.tried(Rewritten(claim), [guess, *self.conditions(claim)])
            if result and result.verdict.is_confirmed:
                yield replace(result, verdict=Verdict.TESTED, evidence=None)

    def _by_parts(self, form: Rewritten) -> Iterator[Result]:
        """What surrounds the change may be beyond the judge."""
        if any(
            t.outlook is Outlook.FAILS and not t.is_rough and not is_costly(t.problem)
            for t in self.trials
            if t.form == form
        ):
            return
        levels = narrowed(form.claim)
        for parts in levels[-1:] + levels[-2:-1] + levels[:-2][:1]:
            results = []
            for part in parts:
                bounds = [Given(latex(bound), Basis.DEFINED, (bound,)) for bound in part.bounds]
                result = self.tried(form, [*self.conditions(part.claim), *bounds], part.claim)
                if not result or not result.verdict.is_confirmed:
                    break
                results.append(result)
            else:
                worst = max(results, key=lambda result: result.verdict.severity)
                yield replace(worst, givens=tuple(dict.fromkeys(given for one in results for given in one.givens)))


def _reading_of(step: Step, context: Context) -> Reading:
    """One that holds up to a constant is read as an equation between slopes."""
    reading = read_link(step.left, "=" if step.sign in (*APPROXIMATE, PROPORTIONAL) else step.sign, step.right, context)
    if not step.constant_in:
        return reading
    sides = [apply("log", side) if step.sign == PROPORTIONAL else side for side in children(reading.term)]
    symbols = {symbol.name: symbol for symbol in letters(reading.term) if not symbol.role}
    names = [name for name in step.constant_in if name in symbols] if op_of(reading.term) == "eq" else []
    terms = {name: term for name in names if (term := slack.slopes(sides[0], sides[1], symbols[name]))}
    if not terms:
        raise Unreadable(f"the sides were not found to vary smoothly with `{step.constant_in[0]}`", step.token)
    name = choice if (choice := context.choices.get("constant", "")) in terms else next(iter(terms))
    guess = Guess(f"what is left out is constant in `{name}`", "constant", tuple(terms))
    return replace(reading, term=terms[name], guesses=(guess, *reading.guesses))


def _short(text: str) -> str:
    return text if len(text) <= 160 else text[:159] + "…"
