"""Points that are built to meet the givens, one symbol after another."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from flint import ctx, fmpq
from quicktions import Fraction

from verify.evaluate import Point, Run, is_true, settled
from verify.evidence.horizons import checkable
from verify.numbers import NO_VALUE, TooClose, matrices
from verify.operators import conditions, is_scalar
from verify.search.choices import Choices, Key, Mood
from verify.search.drawing import Drawing
from verify.search.free import drawn_freely
from verify.search.plan import Plan, Turn, aims, dimensions, guides, landmarks, make_plan, nested_limits, tight
from verify.search.ranges import approximately, closed, rough_value
from verify.search.solving import isolate, polynomial_roots, solve_linear, substitutions
from verify.search.structures import LINEAR, Structure
from verify.terms import (
    Apply,
    Bind,
    Kind,
    Number,
    Problem,
    Symbol,
    Term,
    apply,
    children,
    mentions,
    op_of,
    substitute,
    subterms,
)

_VARIANTS = 6
_MAX_UNKNOWNS = 40


class Sampler:
    """`run` pays for every evaluation, so that a search can be held to a budget."""

    def __init__(self, problem: Problem, run: Run, is_guided: bool = True) -> None:
        self.problem, self.run = problem, run
        laws = [fact for fact in problem.facts if op_of(fact) in ("distributed", "iid")]
        self._facts = [*checkable(problem), *(guides(apply("and", problem.claim, *laws)) if is_guided else ())]
        self._sizes = dimensions(problem.symbols) | nested_limits(problem.claim)
        self._plans: dict[tuple[int, int], Plan] = {}
        self._known_roots: dict[tuple[Term | None, ...], list[Term]] = {}
        self._records: defaultdict[Symbol, Counter[tuple[Structure, bool]]] = defaultdict(Counter)
        self._has_angles = mentions(problem.claim, "sin", "cos", "tan", "cot", "imaginary")
        self._landmarks = [number.value for number in landmarks([problem.claim, *problem.facts])]

    @cached_property
    def aims(self) -> list[Term]:
        return [*aims(self.problem.claim), *tight(self.problem.facts)]

    @cached_property
    def _arguments(self) -> dict[Symbol, Sequence[Term]]:
        found: dict[Symbol, Sequence[Term]] = {}
        for part in (part for term in (self.problem.claim, *self.problem.facts) for part in subterms(term)):
            if isinstance(part, Apply) and part.op in ("call", "member"):
                found |= {s: part.args[1:] for s in part.args[0].free if s.role and s not in found}
        return found

    def choices(self, seed: int, mood: Mood, aim: int = 0) -> Choices:
        """`aim` counts from 1 in `aims`."""
        choices = Choices(seed, mood, self._landmarks)
        choices.picks["aim"] = aim
        return choices

    def point(self, choices: Choices, tries: int = 1) -> Point | None:
        """With more than one try, choices that miss the facts are made anew. The point still has to be examined."""
        key = (
            choices.pick("aim", len(self.aims) + 1),
            choices.pick("plan", _VARIANTS if self._facts or choices.picks["aim"] else 1),
        )
        if key not in self._plans:
            facts = [*self._facts, *self.aims[key[0] - 1 : key[0]]] if key[0] else self._facts
            self._plans[key] = make_plan(self.problem.symbols, facts, key[1])
        plan, point = self._plans[key], dict[Symbol, Term]()
        with ctx.workprec(128):
            for turn in plan.turns:
                if (term := self._take(turn, point, choices, tries)) is None:
                    return None
                point[turn.symbol] = term
            return self._with_random(plan, point, choices, tries) if plan.random_symbols else point

    def _with_random(self, plan: Plan, point: Point, choices: Choices, tries: int) -> Point | None:
        from verify.search.probability import draw_random

        mark = len(choices.used)
        for _ in range(min(tries, 4)):
            with suppress(*NO_VALUE):
                whole = {
                    **point,
                    **draw_random(plan.random_symbols, plan.random_facts, point, choices, self.run, self._arguments),
                }
                if self._meets(plan.random_facts, whole):
                    return whole
            choices.forget(mark)
        return None

    def _take(self, turn: Turn, point: Point, choices: Choices, tries: int) -> Term | None:
        symbol = turn.symbol
        if turn.formula:
            return closed(turn.formula, point)
        arguments, is_size = self._arguments.get(symbol, ()), symbol in self._sizes
        if not turn.facts:
            self.run.work -= 30
            return drawn_freely(symbol, point, choices, arguments, is_size, self._has_angles)
        drawing = Drawing(
            symbol, turn.facts, point, choices, arguments, is_size, self._has_angles, self._records[symbol]
        )
        mark, mood = len(choices.used), choices.mood
        try:
            for attempt in range(tries):
                self.run.work -= 30
                with suppress(*NO_VALUE):
                    found = next((t for t in self._candidates(drawing, mark) if self._fits(t, turn, point)), None)
                    if drawing.structure and tries > 1 and not drawing.is_trivial:
                        drawing.record[drawing.structure, found is not None] += 1
                    if found:
                        return found
                self.run.work -= len(choices.used) - mark
                if self.run.work < 0:
                    break
                choices.forget(mark)
                choices.mood = Mood.MIXED if attempt % 2 else mood
            return None
        finally:
            choices.mood = mood

    def _fits(self, term: Term, turn: Turn, point: Point) -> bool:
        if turn.symbol.kind <= Kind.INTEGER and isinstance(term, Number) and term.value.denominator > 1:
            return False
        return self._meets(turn.facts, {**point, turn.symbol: term})

    def _meets(self, facts: Sequence[Term], point: Point) -> bool:
        if not facts:
            return True
        run = Run(work=(allowed := 30_000))
        try:
            return settled(lambda env: all(is_true(fact, env) for fact in facts), point, (128,), run)
        except TooClose:
            return True
        except NO_VALUE:
            return False
        finally:
            self.run.work -= allowed - run.work

    def _candidates(self, drawing: Drawing, mark: int) -> Iterator[Term]:
        """The value as drawn, then values near it that may meet the equations among the facts."""
        yield drawing.term()
        equations = [fact for fact in drawing.facts if _is_equation(fact)]
        if not equations:
            return
        choices, symbol = drawing.choices, drawing.symbol
        keys = [key for key in list(choices.used)[mark:] if key in choices.numbers]
        if is_scalar(symbol) and not symbol.role:
            yield from self._roots(drawing, equations[0])
            return
        scales = [key for key in keys if key == (symbol.identity, "scale")]
        entries = [key for key in keys if key not in scales][:_MAX_UNKNOWNS]
        start = dict(choices.numbers)
        is_linear = drawing.structure is None or drawing.structure in LINEAR
        is_hopeless = (
            drawing.structure
            and drawing.record[drawing.structure, False] > 2 + 4 * drawing.record[drawing.structure, True]
        )
        for unknowns in () if is_hopeless else (scales, entries if is_linear else [], entries[-1:]):
            if unknowns and self._solved(drawing, equations, unknowns) and all(choices.numbers[k] for k in scales):
                yield drawing.term()
            choices.numbers |= start

    def _solved(self, drawing: Drawing, equations: Sequence[Term], keys: Sequence[Key]) -> bool:
        numbers = drawing.choices.numbers

        def gaps(values: Sequence[Fraction]) -> list[fmpq] | None:
            numbers.update(zip(keys, values, strict=True))
            self.run.work -= 40 + 4 * len(numbers)
            return _gaps(equations, {**drawing.point, drawing.symbol: drawing.term()})

        if (solution := solve_linear(gaps, [numbers[key] for key in keys])) is None:
            return False
        numbers.update(zip(keys, solution, strict=True))
        return True

    def _roots(self, drawing: Drawing, equation: Term) -> Iterator[Term]:
        symbol, point = drawing.symbol, drawing.point
        key = equation, symbol, *map(point.get, equation.free)
        if key not in self._known_roots:
            formulas = self._solutions(equation, symbol, point)
            for changed, part, u in () if formulas else substitutions(equation, symbol):
                formulas += [x for root in self._solutions(changed, u, point) for x in isolate(part, root, symbol)]
            self._known_roots[key] = [root for formula in formulas if (root := closed(formula, point))]
        roots = self._known_roots[key]
        first = drawing.choices.pick((symbol.identity, "root"), len(roots)) if roots else 0
        yield from roots[first:] + roots[:first]

    def _solutions(self, equation: Term, symbol: Symbol, point: Point) -> list[Term]:
        def gap(x: Fraction) -> fmpq | None:
            self.run.work -= 20
            found = _gaps([cleared], {**point, symbol: Number(x)})
            return next((x for x in found if x != 0), found[0]) if found else None

        if not isinstance(equation, Apply):
            return []
        left, right = equation.args
        divisors = [children(need)[0] for need in conditions(equation) if op_of(need) == "ne" and symbol in need.free]
        cleared = apply("eq", apply("mul", *divisors, left), apply("mul", *divisors, right)) if divisors else equation
        return isolate(left, right, symbol) or polynomial_roots(gap)


def _is_equation(fact: Term) -> bool:
    return _is_equation(fact.body) if isinstance(fact, Bind) and fact.op == "forall" else op_of(fact) == "eq"


def _gaps(equations: Sequence[Term], point: Point) -> list[fmpq] | None:
    """Each entry of left − right, if all are exact."""
    found: list[fmpq] = []
    for equation in equations:
        if isinstance(equation, Bind):
            low, high = (approximately(rough_value(end, point)) for end in equation.args) if equation.args else (1, 6)
            indices = range(int(low or 0), min(int(high or 6), int(low or 0) + 12) + 1)
            more = _gaps([substitute(equation.body, {equation.variable: Number(Fraction(k))}) for k in indices], point)
        else:
            assert isinstance(equation, Apply)
            gap = rough_value(equation.args[0] - equation.args[1], point)
            more = matrices.entries(gap) if gap is not None and matrices.is_exact(gap) else None
        if more is None:
            return None
        found += more
    return found
