"""The search for a repair. A few points screen the candidates, and the judge confirms the one that is offered."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice

from flint import ctx, fmpq
from quicktions import Fraction

from verify.diagnose.repairs import edits
from verify.diagnose.repairs.edits import EditKind, Site, replaced
from verify.diagnose.repairs.hypotheses import hypotheses
from verify.evaluate import Env, Point, Run, is_true, value
from verify.evidence.restating import restated
from verify.evidence.result import Judge, Repair
from verify.numbers import NO_VALUE, Misfit, TooClose, matrices
from verify.numbers.scalars import fraction, nearby_rational
from verify.operators import RELATIONS, is_random, is_scalar, latex, plain, shape_error, zero_like
from verify.provers import Exhausted
from verify.provers.assembly import StandardSimplifier
from verify.search import Survey
from verify.search.choices import Mood
from verify.search.sampler import Sampler
from verify.terms import ONE, Apply, Given, Number, Problem, Term, apply, children, mentions, op_of, rewrite, subterms
from verify.terms.folding import folded

_SETTINGS = ("add", "mul", "div", "pow")
_MOST_JUDGED, _MOST_HYPOTHESES = 3, 5
_MOODS = (Mood.GENERIC, Mood.POSITIVE, Mood.GENERIC, Mood.MIXED, Mood.EDGE, Mood.SMALL)


class RepairSearch:
    def __init__(self, problem: Problem, judge: Judge, witness: Point | None, work: int) -> None:
        self._problem, self._judge, self._witness = problem, judge, witness
        self._run = Run(work)
        self._judged = 0
        self._has_antiderivative = mentions(problem.claim, "antiderivative")

    @cached_property
    def _first_envs(self) -> list[Env]:
        """Each remembers the values of the parts that an edit leaves alone. Most edits fail at these."""
        envs = self._points(_MOODS[: 2 if self._problem.symbols else 1])
        return envs if self._witness is None else [Env(self._witness, self._run), *envs]

    @cached_property
    def _envs(self) -> list[Env]:
        return self._first_envs + (self._points(_MOODS[2:], 2) if self._problem.symbols else [])

    def _points(self, moods: Sequence[Mood], start: int = 0) -> list[Env]:
        """The first are those at which the step was looked at, so their values have been drawn already."""
        sampler = Sampler(self._problem, self._run)
        drawn = (sampler.point(sampler.choices(seed, mood), tries=8) for seed, mood in enumerate(moods, start))
        return [Env(point, self._run) for point in drawn if point is not None]

    def by_edit(self, kinds: Sequence[EditKind], may_be_trivial: bool = False) -> Repair | None:
        for site, new, claim in self._edited(kinds):
            if self._run.work < 0:
                break
            is_worth_judging = self._passes(claim) and (
                may_be_trivial or not (_is_trivial(claim) or self._erases(claim))
            )
            if is_worth_judging and (repair := self._confirmed(claim, self._wording(site, new))):
                return replace(repair, old=latex(site.term))
        return None

    def _wording(self, site: Site, new: Term) -> str:
        """A bare number may stand in many places, so it is shown with what is around it."""
        old = site.term
        if isinstance(old, Number) and op_of(site.parent) in _SETTINGS and _size(site.parent) <= 7:
            old, new = site.parent, replaced(site.parent, site.path[-1:], new)
        return f"write {plain(self._short(new))} for {plain(self._short(old))}"

    def by_missing_term(self) -> Repair | None:
        """The gap between the sides, if it is much shorter than they are."""
        left, right = children(self._problem.claim)
        if shape_error(self._problem.claim) or not left.free or left.free != right.free:
            return None
        try:
            gap = StandardSimplifier(self._problem.facts, quick=True).simplify(left - right)
        except Exhausted:
            return None
        if op_of(gap) == "add" or gap == left or _size(gap) > min(8, _size(right) - 1):
            return None
        claim = Apply("eq", (left, right + gap))
        return None if _is_trivial(claim) else self._confirmed(claim, f"add {plain(gap)} to the right side")

    def by_relation(self) -> Repair | None:
        for claim in edits.other_relations(self._problem.claim):
            if self._passes(claim) and (repair := self._confirmed(claim, _new_relation(claim, self._problem.claim))):
                return repair
        return None

    def by_hypothesis(self) -> Repair | None:
        claim, goal = self._problem.claim, _as_judged(self._problem.claim)

        @cache
        def failing(is_wide: bool) -> list[Env]:
            envs = self._points(_MOODS * 4, len(_MOODS)) if is_wide else self._envs
            return [env for env in envs if self._truth(goal, env) is False]

        likely = (
            (fact, wording)
            for fact, wording in hypotheses(self._problem)
            if not any(self._truth(fact, env) for is_wide in (False, True) for env in failing(is_wide))
            and _shuffled(fact) != _shuffled(claim)
        )
        for fact, wording in islice(likely, _MOST_HYPOTHESES):
            problem = replace(self._problem, givens=(*self._problem.givens, Given(latex(fact), facts=(fact,))))
            if self._judged < _MOST_JUDGED and _leaves_room(problem, fact):
                self._judged += 1
                if (verdict := self._judge(problem).verdict).is_confirmed:
                    return Repair(f"true if {wording}", latex(self._short(claim)), latex(fact), verdict)
        return None

    def _edited(self, kinds: Sequence[EditKind]) -> Iterator[tuple[Site, Term, Term]]:
        """Each site with what to write there, and the claim that this makes."""
        claim = self._problem.claim
        sites = edits.sites(claim)
        # In arithmetic, it is most likely the answer that is wrong.
        solved = [self._solved] if op_of(claim) == "eq" else []
        for kind in [*kinds[:4], *solved, *kinds[4:]] if claim.free else [*solved, *kinds]:
            for site in sites:
                yield from ((site, new, replaced(claim, site.path, new)) for new in kind(site))
        # A slip in a part that is written twice, or in a definition, has to be mended everywhere on its side.
        uses = Counter((site.path[0], site.term) for site in sites)
        repeated = {(site.path[0], site.term): site for site in sites if uses[site.path[0], site.term] > 1}
        for kind in kinds:
            for (k, old), site in repeated.items():
                for new in kind(site):
                    side = rewrite(children(claim)[k], lambda part: new if part == old else part)  # noqa: B023
                    yield replace(site, parent=claim), new, replaced(claim, (k,), side)

    def _solved(self, site: Site) -> Iterator[Term]:
        """The number, or the numerical factor, that would make the sides agree at the first point."""
        parts = children(site.term) if op_of(site.term) == "div" else [site.term]
        is_number = all(isinstance(part, Number) for part in parts)
        if mentions(children(self._problem.claim)[site.path[0]], "limit"):
            return  # each trial would take the limit anew
        if not (envs := self._first_envs or self._envs) or not (
            is_number or op_of(site.parent) in ("add", "eq", "exp")
        ):
            return

        def trial(x: Fraction) -> Term:
            return Number(x) if is_number else edits.negated(site.term) if x == -1 else Number(x) * site.term

        def gap(x: int, env: Env) -> list[fmpq]:
            left, right = children(replaced(self._problem.claim, site.path, trial(Fraction(x))))
            return matrices.entries(value(left - right, env))

        for env in reversed(envs[:2]):  # the witness may be too special
            try:
                with ctx.workprec(128):
                    root = next(
                        (1 - a / (b - a) for a, b in zip(gap(1, env), gap(2, env), strict=True) if b != a), None
                    )
                    root = root if root is None or isinstance(root, fmpq) else nearby_rational(root.real)
            except NO_VALUE:
                continue
            if root is not None and root != 0 and edits.is_simple(fraction(root)):
                yield trial(fraction(root))
                return

    def _confirmed(self, claim: Term, summary: str) -> Repair | None:
        problem = replace(self._problem, claim=claim)
        if self._judged >= _MOST_JUDGED or shape_error(restated(problem).claim):
            return None
        self._judged += 1
        verdict = self._judge(problem).verdict
        return Repair(summary, latex(self._short(claim)), verdict=verdict) if verdict.is_confirmed else None

    def _erases(self, claim: Term) -> bool:
        """Whether the edit just turns a side into 0, as emptying a sum does, to match a side that is 0 in disguise."""
        sides = children(claim)
        if op_of(claim) not in RELATIONS or any(isinstance(side, Number) or op_of(side) == "zeros" for side in sides):
            return False
        edited = [side for side in sides if side not in children(self._problem.claim)]
        return any(all(self._truth(apply("eq", side, zero_like(side)), env) for env in self._envs) for side in edited)

    def _short(self, term: Term) -> Term:
        return folded(term, self._problem.givens)

    def _passes(self, claim: Term) -> bool:
        self._run.work -= 30
        goal, is_live = _as_judged(claim) if self._has_antiderivative else claim, False
        if any(self._truth(goal, env) is False for env in self._first_envs):
            return False
        for env in self._envs:
            truth = self._truth(goal, env)
            # An edit that only makes the step undefined at its counterexample hides the slip.
            if truth is False or (truth is None and env.point is self._witness):
                return False
            is_live = is_live or bool(truth)
        return is_live

    def _truth(self, relation: Term, env: Env) -> bool | None:
        try:
            with ctx.workprec(128):
                return is_true(relation, env)
        except TooClose:
            return op_of(relation) not in ("lt", "gt", "ne") or is_random(relation)
        except Misfit:
            return False
        except NO_VALUE:
            return None


def _shuffled(term: Term) -> object:
    """Equal for terms that differ only in the order of the parts of sums, scalar products and equations."""
    parts = [_shuffled(child) for child in children(term)]
    if not parts:
        return term
    if op_of(term) in ("add", "eq") or (op_of(term) == "mul" and all(map(is_scalar, subterms(term)))):
        return op_of(term), tuple(sorted(parts, key=hash))
    return op_of(term), tuple(parts)


def _is_trivial(claim: Term) -> bool:
    """Whether the sides have become the same, or a part cancels itself."""
    if len(sides := children(claim)) == 2 and _shuffled(sides[0]) == _shuffled(sides[1]):
        return True
    return any(
        isinstance(part, Apply) and part.op == "add" and part.args[1:] == (-part.args[0],) for part in subterms(claim)
    )


def _leaves_room(problem: Problem, hypothesis: Term) -> bool:
    """A hypothesis that leaves a point or two, or no solution of an equation, empties the step rather than mends it."""
    survey = Survey(restated(problem))
    survey.extend(12, 5_000)
    is_spread = all(len({trial.point.get(symbol) for trial in survey.support}) > 1 for symbol in hypothesis.free)
    is_premise_met = op_of(problem.claim) not in ("iff", "implies") or any(
        trial.found.sides and trial.found.sides[0] == 1 for trial in survey.support
    )
    return not survey.failure and is_spread and is_premise_met


def _as_judged(claim: Term) -> Term:
    return restated(Problem(claim)).claim


def _size(term: Term) -> int:
    return 1 + sum(map(_size, children(term)))


def _new_relation(claim: Term, old: Term) -> str:
    if children(claim) != children(old):
        return "only the converse holds"
    signs = (plain(Apply(op_of(relation), (ONE, ONE))).split()[1] for relation in (claim, old))
    return "write {} for {}".format(*signs)
