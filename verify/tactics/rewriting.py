"""Which of the page's equations a step rests on. Each is tried as a substitution that brings the sides together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from verify.elaborate.equations import Equation, is_name
from verify.kernel import Rejected, Rule, Sequent, SpellOut, Substitute
from verify.kernel.forms import flattened
from verify.kernel.logic import speaks_of_chance
from verify.operators import is_random, shape_error
from verify.tactics.matching import sites_of
from verify.terms import Basis, Number, Symbol, Term, letters, mentions, one_sided, size_of, subterms

_DEPTH, _BEAM, _LARGEST = 5, 3, 600


class _Use(NamedTuple):
    """A way to put an equation in."""

    equation: Equation
    is_reversed: bool
    is_pointwise: bool = False

    @property
    def pattern(self) -> Term:
        return self.equation.sides[self.is_reversed]


@lru_cache(maxsize=1 << 10)
def _uses(equation: Equation) -> list[_Use]:
    """A name is replaced by its value and not the other way round, since the effect on a step is the same."""
    left, right = equation.sides
    # Read backwards, E[Xᵢ] = μ would give μ an index.
    # And Σ m p(m) = Nμ, for all N and μ, would take any product for its right side.
    variables = {*equation.variables.values()}
    is_telling = right.free >= variables and (not variables or letters(right) != variables or size_of(right) > 6)
    uses = [_Use(equation, False), *[_Use(equation, True)] * is_telling]
    uses = [use for use in uses if use.pattern not in variables]  # it would match every part
    uses = [use for use in uses if is_name(use.pattern)] or [use for use in uses if letters(use.pattern)]
    # Applied everywhere, a recurrence would move both sides alike, and bring them no closer.
    recurs = equation.universal and left.op in ("member", "call") and left.children[0] in right.free
    return [*(use._replace(is_pointwise=True) for use in uses if recurs), *uses]


@dataclass(frozen=True)
class Form:
    """A relation after some equations were put in, by those rules."""

    claim: Term
    used: tuple[Equation, ...] = ()
    rules: tuple[Rule, ...] = ()

    @cached_property
    def lonely(self) -> frozenset[Symbol]:
        return one_sided(self.claim)

    @cached_property
    def distance(self) -> tuple[int, int]:
        parts = [*map(_outlines, self.claim.children)] or [frozenset()]
        return len(self.lonely), len(parts[0] ^ parts[-1]) + len(self.used)

    def like(self, other: "Form") -> "Form":
        """With the equations put in that the other form has, as far as they apply."""
        form = self
        for equation in other.used:
            form = next(filter(None, map(form.by, _uses(equation))), form)
        return form

    def by(self, use: _Use) -> "Form | None":
        equation, pattern, claim = use.equation, use.pattern, self.claim
        needed = pattern.free.difference(equation.variables.values())
        is_loose = is_name(pattern) and not (equation.is_binding or self.lonely & needed)
        if not needed <= claim.free or (is_loose and self.lonely.isdisjoint(equation.fact.free)):
            return None
        value = equation.sides[not use.is_reversed]
        is_variable = pattern.op in ("", "member") and is_random(pattern)
        if is_variable and value.free and not is_random(value) and speaks_of_chance(claim):
            return None  # what makes the value random was not read, and a constant has no variance
        rules: list[Rule] = []
        head = pattern.children[0] if pattern.op == "call" and equation.universal else None
        if isinstance(head, Symbol) and mentions(claim, "partial"):
            rules.append(SpellOut(head))
            claim = flattened(rules[0].premises(Sequent((), claim))[0].claim)
        if pattern.op and not mentions(claim, pattern.op):
            return None
        if not (sites := sites_of(equation, pattern, claim, use.is_pointwise)):
            return None
        rules.append(Substitute(equation.fact, use.is_reversed, sites))
        try:
            claim = rules[-1].premises(Sequent((equation.fact,), claim))[0].claim
        except Rejected:
            return None
        if is_loose and not one_sided(claim) < self.lonely:
            return None  # it may be about something else, unless it brings in what only the other side has
        if claim == self.claim or size_of(claim) > _LARGEST or shape_error(claim):
            return None
        return Form(claim, self.used if equation in self.used else (*self.used, equation), (*self.rules, *rules))


@lru_cache(maxsize=1 << 12)
def _outlines(side: Term) -> frozenset[object]:
    """Its parts, with sums and products of the same terms counted as one."""
    return frozenset((p.op, frozenset(p.children)) if p.op in ("add", "mul") else p for p in subterms(side))


def rewritings(claim: Term, equations: Sequence[Equation]) -> Iterator[Form]:
    """The forms of a relation that are worth judging, the likeliest first. The equations come latest first."""
    start = Form(flattened(claim))
    found = sorted(_search(start, equations), key=lambda form: form.distance)
    closer = [form for form in found if form.distance < start.distance]
    cited = [form for form in found if all(equation.is_cited for equation in form.used)]
    seen = {start.claim}
    for form in (*closer[:1], *cited[:1], *closer[1:2], *found[:1], _expanded(start, equations), *found[1:6]):
        if form.claim not in seen:
            seen.add(form.claim)
            yield form


def _search(start: Form, equations: Sequence[Equation]) -> list[Form]:
    found: dict[Term, Form] = {start.claim: start}
    beam, uses = [start], [use for equation in equations for use in _uses(equation)]
    for _ in range(_DEPTH):
        fresh = []
        for form in beam:
            for use in uses:
                if use.equation not in form.used and (new := form.by(use)) and new.claim not in found:
                    found[new.claim] = new
                    fresh.append(new)
        beam = sorted(fresh, key=lambda form: form.distance)[:_BEAM]
        if beam and beam[0].distance[1] == len(beam[0].used):
            break
    return list(found.values())[1:]


def _expanded(form: Form, equations: Sequence[Equation]) -> Form:
    """With every name replaced by its latest value, as far as that goes."""
    for _ in range(3):
        for equation in (e for e in equations if e.defines and _uses(e) and not isinstance(e.right, Number | Symbol)):
            parts = set(subterms(equation.right))
            if not any(used.left in parts for used in (*form.used, equation)):
                form = form.by(_uses(equation)[0]) or form
    return form


def unfoldings(start: Form, equations: Sequence[Equation]) -> Iterator[Form]:
    """With only the names that one side lacks replaced, and then with all. Either may be how earlier bounds are put."""
    whole = form = Form(flattened(start.claim))
    defining = [one for one in equations if one.is_binding and one.source.basis is Basis.DEFINED and _uses(one)]
    for equation in (one for one in defining if start.lonely & one.left.free):
        if size_of(claim := form.claim) < _LARGEST and any(is_name(side) for side in claim.children):
            form = form.by(_uses(equation)[0]) or form
    yield from (one for one in (form, _expanded(whole, equations)) if one.used)
