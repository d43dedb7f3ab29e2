"""The trials of one reading of a step, from the cheapest and likeliest on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from quicktions import Fraction

from verify.elaborate import slopes
from verify.elaborate.equations import is_name
from verify.elaborate.formula.functions.orders import ORDERS_OF_GROWTH
from verify.elaborate.readings import Reading
from verify.engine.checker import Checker
from verify.evidence import verdicts
from verify.evidence.result import Result, Verdict
from verify.kernel import Assume, Pointwise, Sequent, Weaken
from verify.kernel.forms import flattened
from verify.kernel.logic import speaks_of_chance
from verify.operators import RELATIONS, is_random, shape_error
from verify.tactics import growth, rounding, sequences
from verify.tactics.arguments import arguments
from verify.tactics.imbalance import is_unbalanced
from verify.tactics.instances import at_its_terms, instantiated, is_general, places_of
from verify.tactics.narrowing import narrowed
from verify.tactics.plans import Plan
from verify.tactics.rewriting import Form, rewritings, unfoldings
from verify.tactics.screening import (
    Outlook,
    glance,
    glance_and_verdict,
    integrands,
    is_costly,
    is_provable,
    proved,
    screened,
)
from verify.tactics.trials import Trial, judged
from verify.terms import Basis, Effort, Given, Kind, Problem, Symbol, Term, apply, letters, mentions, size_of

_MOST_FORMS, _MOST_UNKNOWN, _MOST_RELATIONS, _MOST_LEVELS = 6, 3, 3, 3
_FAR = 3


class Candidate:
    def __init__(
        self,
        reading: Reading,
        checker: Checker,
        quadratures: int = 1,
        is_rival: bool = False,
        is_thorough: bool = False,
    ) -> None:
        """`quadratures` is how many forms are integrated although their integrands differ.

        If it `is_thorough`, the goals that survive a glance get the judge's full effort.
        """
        self.reading, self.checker, self.claim = reading, checker, reading.conclusion
        self.start = Form(self.claim)
        self.trials: list[Trial] = []
        self.has_bounds_for_all_its_letters = False  # among those that were tried, for all that only one side has
        self._seen: dict[Sequent, Trial] = {}
        self._is_rival, self._quadratures = is_rival, quadratures
        self._is_stated, self._is_thorough = reading.context.stated, is_thorough
        self._most_unknown = _MOST_UNKNOWN if self._is_stated else 0 if is_rival else 1

    def rival(self, reading: Reading) -> "Candidate":
        return Candidate(reading, self.checker, quadratures=self._is_stated, is_rival=True)

    @cached_property
    def rivals(self) -> list["Candidate"]:
        return [*map(self.rival, self.reading.rivals(has_choices=not self._is_far))]

    @cached_property
    def _loose(self) -> frozenset[Symbol]:
        """The letters that, with all put in, stand on one side only, and of which nothing is known."""
        best = self.best
        if self._is_stated or not best.lonely or self.claim != self.reading.claim:
            return frozenset()
        givens = (*self.reading.givens(best.claim), *self.reading.conditions(best.claim))
        facts = (fact for given in givens for fact in given.facts if len(letters(fact)) > 1 or fact.op == "eq")
        return frozenset(one for one in best.lonely.difference(*(f.free for f in facts)) if one.kind >= Kind.REAL)

    @property
    def _is_far(self) -> bool:
        return len({one.name for one in self._loose if not one.opaque}) >= _FAR

    @property
    def lacks_context(self) -> bool:
        """Whether it would stay open after any edit that keeps its letters."""
        return len(self._loose) > 1

    @cached_property
    def forms(self) -> list[Form]:
        if self.claim.op not in RELATIONS or shape_error(self.claim) or not self.reading.equations:
            return []
        forms = list(islice(rewritings(self.claim, self.reading.equations), _MOST_FORMS))
        # A letter that only one side has seldom cancels.
        return [form for place, form in enumerate(forms) if place < 2 or not form.lonely]

    @cached_property
    def recurrences(self) -> list[Given]:
        return [] if self._is_stated or self._is_rival else sequences.recurrences_in(self.claim, self.reading.equations)

    @property
    def best(self) -> Form:
        return min((self.start, *self.forms), key=lambda form: form.distance)

    @cached_property
    def confirmation(self) -> tuple[Result, Form] | None:
        """That of the first trial which confirms the step, with the form that it took."""
        return next(((result, form) for result, form in self._results() if result), None)

    def _results(self) -> Iterator[tuple[Result | None, Form]]:
        start, conditions = self.start, self.reading.conditions
        if self.claim != self.reading.claim and is_random(self.reading.claim):
            return  # its premise need not hold at every outcome
        if self.reading.step.is_approximate and not self._is_stated:
            yield from ((self._rounded(form), form) for form in (start, *self.forms[:2]))
            return
        if start.lonely and self.forms and not (first := self.forms[0]).lonely:
            yield self.tried(first, conditions(first.claim) if is_costly(Problem(first.claim)) else ()), first
        for form in self.forms[:2] if is_costly(Problem(self.claim)) else ():
            if all(equation.is_cited for equation in form.used):
                yield self.tried(form, conditions(form.claim)), form
        # A quadrature is better spent under the page's conditions.
        if self._is_stated or not (is_costly(Problem(self.claim)) and start.lonely and conditions(self.claim)):
            yield self.tried(start), start
        yield self._rounded(start), start
        if shape_error(self.claim):
            return
        if self.claim.free & ORDERS_OF_GROWTH:
            yield self._by_growth(), start
        if is_costly(Problem(self.claim)) and not (start.lonely or self._is_stated):
            yield self._by_parts(start), start
        for form in (start, *self.forms[: 1 if self._is_far else None]):
            yield self.tried(form, conditions(form.claim)), form
            # What the page says in different places may not hold all at once.
            if form.used and conditions(form.claim) and self.trials and self.trials[-1].outlook is Outlook.UNKNOWN:
                yield self.tried(form), form
        best = self.best
        # Read in a way that was not meant, the page's equations may leave only values at which anything holds.
        if not (self._is_rival or self._is_far) and (related := self._related(best)):
            yield self.tried(best, [*conditions(best.claim), *related], has_relations=True), best
        for form in dict.fromkeys((start, best)) if not self._is_far else ():
            yield self._by_parts(form), form
        if self.claim.op in ("le", "ge") and not self._is_rival:
            yield from ((self._by_bounds(form), form) for form in self._forms_for_bounds)
        yield self._by_slopes(), start
        if self.recurrences:
            yield self.tried(start, [*conditions(self.claim), *self.recurrences]), start

    def tried(self, form: Form, more: Sequence[Given] = (), has_relations: bool = False) -> Result | None:
        if sum(trial.outlook is Outlook.UNKNOWN for trial in self.trials) > self._most_unknown:
            return None
        is_full = self._is_stated or (self.reading.is_declared and not self.trials)
        trial = self._planned(form, more, Effort.FULL if is_full else Effort.QUICK)
        return self._run(replace(trial, has_relations=has_relations))

    def likely_goal(self, model: Form, is_rough: bool) -> Problem | None:
        """Its goal in the form in which a step that is nearly the same was tried, if that survives a glance."""
        form = Form(flattened(self.claim)).like(model) if model.used else self.start
        goal = self._planned(form, self.reading.conditions(form.claim), Effort.QUICK).goal
        if is_rough:
            goal = integrands(goal)
            goal = replace(goal, givens=(*goal.givens, *self.reading.usual(goal.claim)))
        return goal if screened(goal, is_costly(goal), points=2)[0] is Outlook.HOLDS else None

    def _planned(self, form: Form, more: Sequence[Given], effort: Effort) -> Trial:
        problem, plan = self._rewritten(form, more, effort)
        is_part = any(map(is_general, plan.open[0].hypotheses))
        plan = self._at_values(instantiated(plan))
        goal = verdicts.problem_of(plan.open[0], effort) if plan.rule else problem
        return Trial(problem, form, plan, goal, is_part=is_part)

    def _at_values(self, plan: Plan) -> Plan:
        """What takes no averages is quicker to check at numbers than at random variables."""
        return plan if self.reading.is_declared else plan.each(_pointwise)

    def _rewritten(self, form: Form, more: Sequence[Given], effort: Effort) -> tuple[Problem, Plan]:
        """The step with all that is assumed, and the plan that brings it to that form."""
        reading = self.reading
        givens = (*reading.givens(form.claim), *more)
        problem = Problem(reading.claim, tuple(dict.fromkeys((*givens, *(e.given for e in form.used)))), effort)
        plan = Plan(verdicts.sequent_of(problem))
        kept = {fact for given in givens for fact in given.facts}
        spent = tuple(equation.fact for equation in form.used if equation.fact not in kept)
        for rule in (*[Assume()] * (self.claim != reading.claim), *form.rules):
            plan = plan.then(rule)
        return problem, plan.each(lambda rest: rest.then(Weaken(spent))) if spent else plan

    def _run(self, trial: Trial) -> Result | None:
        """The confirmation of the step, if each open goal of the plan has one."""
        results = {}
        for place, sequent in enumerate(trial.plan.open):
            side = replace(trial, goal=verdicts.problem_of(sequent, trial.goal.effort), is_part=True)
            if sequent not in self._seen:
                self._seen[sequent] = self._looked_at(side if place else trial)
            elif trial.goal is trial.problem and self._seen[sequent].goal != trial.goal:
                return None  # other givens with the same facts
            if not ((result := self._seen[sequent].result) and result.verdict.is_confirmed):
                return None
            results[sequent] = result
        return trial.confirmed(results)

    def _looked_at(self, trial: Trial) -> Trial:
        goal = trial.goal
        result = None
        if goal.effort is Effort.QUICK and not self._is_stated and is_unbalanced(goal):
            trial = replace(trial, outlook=Outlook.FAILS)
        elif goal.effort is not Effort.FULL or (self._is_rival and not is_costly(goal)):
            if is_costly(goal) and not self._is_worth_a_quadrature(trial):
                return replace(trial, outlook=Outlook.FAILS)
            if goal.effort is Effort.FULL:
                outlook, note = glance(goal, self.checker)
            else:
                outlook, note, result = glance_and_verdict(goal, self.checker)
            trial = replace(trial, outlook=outlook, note=note)
        if trial.outlook is Outlook.HOLDS or (self._is_stated and trial.outlook is Outlook.UNKNOWN):
            trial = replace(trial, result=judged(goal, self.checker, result))
        is_undecided = trial.outlook is not Outlook.FAILS and not (
            trial.result and trial.result.verdict is Verdict.PROVED
        )
        if (
            self._is_thorough
            and is_undecided
            and not (trial.fails or is_costly(goal) or any(s.role for s in goal.symbols))
        ):
            trial = replace(trial, result=self.checker.judge(replace(goal, effort=Effort.FULL)))
        self.trials.append(trial)
        return trial

    def _is_worth_a_quadrature(self, trial: Trial) -> bool:
        rough = integrands(trial.goal)
        rough = replace(rough, givens=(*rough.givens, *self.reading.usual(rough.claim)))
        outlook, note = glance(rough, self.checker, tries_proof=False)
        self.trials.append(replace(trial, goal=rough, outlook=outlook, note=note, is_rough=True))
        is_optimum = mentions(trial.goal.claim, "supremum", "infimum") and not any(
            one.role for one in trial.goal.symbols
        )
        self._quadratures -= outlook is not Outlook.HOLDS and not is_optimum
        return outlook is Outlook.HOLDS or self._quadratures >= 0

    def _related(self, form: Form) -> list[Given]:
        """The equations between its own symbols that no substitution could use, as facts."""
        symbols, found = letters(form.claim), []
        for equation in self.reading.equations:
            fact = apply("eq", equation.left, equation.right)
            is_wanted = len(letters(fact) - symbols) <= equation.is_cited
            is_wanted = is_wanted and (equation.is_binding or not is_name(equation.left))
            if is_wanted and equation not in form.used and fact.free and size_of(fact) < 60:
                found.append(replace(equation.source, facts=(fact,)))
        return found[:_MOST_RELATIONS]

    def _by_parts(self, form: Form) -> Result | None:
        whole = (trial for trial in self.trials if trial.form == form and not trial.is_rough)
        problem, start = self._rewritten(form, self.reading.conditions(form.claim), Effort.QUICK)
        # What holds at every index may have been of no use to the whole, which has the index bound.
        has_failed = any(trial.fails and (self._is_stated or not is_costly(trial.goal)) for trial in whole)
        if has_failed and not any(map(is_general, start.open[0].hypotheses)):
            return None
        levels = narrowed(start)
        for level in levels[-1:] + levels[-2:-1] + levels[:-2][:1]:
            plan = self._at_values(level.each(instantiated))
            goal = verdicts.problem_of(plan.open[0], Effort.QUICK)
            if result := self._run(Trial(problem, form, plan, goal, is_part=True)):
                return result
        return None

    @cached_property
    def _forms_for_bounds(self) -> list[Form]:
        return [*dict.fromkeys((self.start, self.best, *unfoldings(self.start, self.reading.equations)))]

    def by_bounds(self) -> Result | None:
        """A proof that needs bounds of the page, or of its functions' classes."""
        return next(filter(None, map(self._by_bounds, self._forms_for_bounds[:2])), None)

    def _by_bounds(self, form: Form) -> Result | None:
        """Sample points meet such bounds too loosely to test what follows from them, so only a proof counts."""
        places = [*places_of(self.reading.bounds(form.claim), form.claim)]
        ends = self.reading.bounds(form.claim, has_links=False)
        joined = ((0, used) for used in arguments(ends, self.reading.equations, form.claim))
        for depth, used in chain(places[: _MOST_LEVELS - 1], places[_MOST_LEVELS - 1 :][-1:], joined):
            if trial := self._bounded(form, used, depth):
                for bound in used[::-1] if used[1:] else ():
                    fewer = [other for other in used if other is not bound]
                    trial, used = (lean, fewer) if (lean := self._bounded(form, fewer, depth)) else (trial, used)
                self.trials.append(trial)
                results = {
                    goal: result
                    for goal in trial.plan.open
                    if (result := proved(verdicts.problem_of(goal, Effort.QUICK), self.checker))
                }
                if results.keys() == {*trial.plan.open}:
                    return trial.confirmed(results)
        return None

    def _bounded(self, form: Form, bounds: Sequence[Given], depth: int) -> Trial | None:
        """The trial that applies them that far inside the step, if its goals seem to have proofs."""
        problem, plan = self._rewritten(form, [*self.reading.conditions(form.claim), *bounds], Effort.QUICK)
        plan = [plan, *narrowed(plan)][: depth + 1][-1].each(at_its_terms).each(_pointwise)
        goals = [verdicts.problem_of(goal, Effort.QUICK) for goal in plan.open]
        instances = (fact for goal in goals for fact in goal.facts if len(letters(fact)) > 1)
        bounded = frozenset().union(*map(letters, chain(instances, *(given.facts for given in bounds))))
        self.has_bounds_for_all_its_letters |= bool(form.lonely) and form.lonely <= bounded
        is_likely = all(is_provable(goal, self.checker) for goal in goals)
        return Trial(problem, form, plan, goals[0], is_part=True) if is_likely else None

    def _rounded(self, form: Form) -> Result | None:
        """A decimal that is a correct rounding of the other side is as good as tested."""
        if self._is_stated or form.claim.free or self.claim != self.reading.claim:
            return None
        claim = rounding.within_rounding(form.claim, rounding.decimals(self.reading.step), Fraction(1, 2))
        if claim and self.checker.judge(Problem(claim, effort=Effort.QUICK)).verdict.is_confirmed:
            problem = self._rewritten(form, (), Effort.QUICK)[0]
            return self._tested(problem, "The sides agree to the number of decimals shown.")
        return None

    def _by_growth(self) -> Result | None:
        def holds(claim: Term) -> bool:
            return self.checker.judge(Problem(claim, effort=Effort.QUICK)).verdict.is_confirmed

        if growth.is_absorbed(self.claim, holds):
            return self._tested(self.reading.problem, "The limits of the ratios of its terms bear the orders out.")
        return None

    def _by_slopes(self) -> Result | None:
        """Equal slopes put two optima in one place only on a connected domain, so this proves nothing."""
        guess = Given("the constant factors of the objective are positive", Basis.GUESSED)
        for place, claim in enumerate(() if self._is_stated else slopes.same_optimum(self.claim)):
            givens = (*self.reading.givens(claim), guess, *self.reading.conditions(claim))
            goal = Problem(claim, givens, Effort.QUICK)
            step, outlook = Problem(self.reading.claim, givens), glance(goal, self.checker)[0]
            if outlook is Outlook.HOLDS and judged(goal, self.checker).verdict.is_confirmed:
                return self._tested(step, "The two objectives have the same slopes.")
            if outlook is Outlook.FAILS and not place:
                self.trials.append(
                    Trial(step, self.start, Plan(verdicts.sequent_of(step)), goal, outlook, is_rough=True)
                )
        return None

    def _tested(self, problem: Problem, reason: str) -> Result:
        return replace(verdicts.undecided(problem, reason), verdict=Verdict.TESTED)


def _pointwise(plan: Plan) -> Plan:
    is_random = any(symbol.random for symbol in plan.goal.symbols)
    return plan.then(Pointwise()) if is_random and not speaks_of_chance(plan.goal.claim) else plan
