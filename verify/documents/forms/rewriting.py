"""Which of the page's equations a step rests on. Each is tried as a substitution that brings the sides together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from verify.documents.forms.matching import Rule, flattened
from verify.operators import shape_error
from verify.terms import Apply, Given, Number, Role, Symbol, Term, children, mentions, op_of, subterms

_DEPTH, _BEAM, _LARGEST = 5, 3, 600
_QUANTITIES = ("call", "member", "entry", "expectation", "variance", "covariance", "probability", "conditional")


@dataclass(frozen=True)
class Equation:
    left: Term
    right: Term
    given: Given
    is_cited: bool = False  # the step refers to it
    is_binding: bool = False  # it surely speaks of the step's letters, so it may replace one that both sides have
    is_general: bool = False  # it holds for any arguments of its functions, and not just for one

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """A name is replaced by its value and not the other way round, since the effect on a step is the same."""
        ways = [(self.left, self.right), (self.right, self.left)]
        if op_of(self.left) in ("expectation", "variance") and self._variables(self.left, self.right):
            del ways[1]  # the μ of E[X_i] = μ would get an index
        ways = [way for way in ways if is_name(way[0])] or [way for way in ways if letters(way[0])]
        rules = [Rule(old, new, self._variables(old, new), is_constraint=old is self.right) for old, new in ways]
        # Applied everywhere, a recurrence would move both sides alike, and bring them no closer.
        return (*(Rule(rule.pattern, rule.value) for rule in rules if rule.variables and self._recurs), *rules)

    @property
    def _recurs(self) -> bool:
        return op_of(self.left) in ("member", "call") and children(self.left)[0] in self.right.free

    @property
    def defines(self) -> bool:
        return is_name(self.left) or op_of(self.left) in _QUANTITIES

    def _variables(self, pattern: Term, value: Term) -> frozenset[Symbol]:
        slots: set[Term] = set()
        for part in subterms(pattern):
            if op_of(part) in ("member", "entry"):
                slots.update(index for index in children(part)[1:] if self.is_general or index in value.free)
            elif op_of(part) == "call" and self.is_general:
                slots.update(argument for argument in children(part)[1:] if argument in value.free)
        if self.is_cited and self.is_general and not isinstance(pattern, Symbol) and pattern.free >= value.free:
            slots.update(symbol for symbol in letters(value) if symbol.role is Role.VARIABLE and not symbol.opaque)
        return frozenset(slot for slot in slots if isinstance(slot, Symbol) and slot in pattern.free)


def composed(equations: Sequence[Equation]) -> list[Equation]:
    """In the definition of f(x), a letter that stands for a formula in x is that formula, and varies with x."""
    result = list(equations)
    for k, outer in enumerate(equations):
        parameters = {part for part in children(outer.left)[1:] if op_of(outer.left) == "call"}
        for inner in equations:
            is_within = isinstance(inner.left, Symbol) and inner.left in result[k].right.free - parameters
            # The y of a model y = Xβ + ε is data, and its ε takes up any change in β.
            is_formula = letters(inner.right) <= parameters | letters(outer.right) and parameters & inner.right.free
            if is_within and is_formula and inner.is_binding:
                given = replace(outer.given, text=f"{result[k].given.text}, {inner.given.text}")
                result[k] = replace(outer, right=inner.rules[0].applied(result[k].right), given=given)
    return result


def is_name(term: Term) -> bool:
    """A letter, a member of a family, or a function at some arguments."""
    return isinstance(term, Symbol) or op_of(term) in ("member", "entry", "call")


def is_plain_name(term: Term) -> bool:
    """One that an equation may be giving a value. Not f(x + h) or f′(x), which are worked out from f."""
    return is_name(term) and not (op_of(term) == "call" and any(op_of(x) in ("add", "partial") for x in children(term)))


@lru_cache(maxsize=4096)
def letters(term: Term) -> frozenset[Symbol]:
    """The free symbols that are written in it, and not only those of its shapes."""
    parts = (part for part in subterms(term) if op_of(part) not in ("identity", "zeros", "ones"))
    return term.free & {term, *(child for part in parts for child in children(part))}


@dataclass(frozen=True)
class Rewritten:
    claim: Term
    used: tuple[Equation, ...] = ()

    @cached_property
    def lonely(self) -> frozenset[Symbol]:
        """The symbols that only one side has."""
        sides = [letters(side) for side in children(self.claim)]
        return sides[0] ^ sides[1] if len(sides) == 2 else frozenset()

    @cached_property
    def distance(self) -> tuple[int, int]:
        parts = [{_outline(part) for part in subterms(side)} for side in children(self.claim)] or [set()]
        return len(self.lonely), len(parts[0] ^ parts[-1]) + len(self.used)

    def by(self, equation: Equation, rule: Rule) -> "Rewritten | None":
        if is_name(rule.pattern) and not (equation.is_binding or self.lonely & (rule.pattern.free - rule.variables)):
            return None
        claim = Apply(op_of(self.claim), tuple(map(rule.applied, children(self.claim))))
        if claim == self.claim or sum(1 for _ in subterms(claim)) > _LARGEST or shape_error(claim):
            return None
        return Rewritten(flattened(claim), self.used if equation in self.used else (*self.used, equation))


def _outline(term: Term) -> object:
    """The same for sums and products of the same parts."""
    return (op_of(term), frozenset(children(term))) if op_of(term) in ("add", "mul") else term


def rewritings(claim: Term, equations: Sequence[Equation]) -> Iterator[Rewritten]:
    """The forms of a relation that are worth judging, the likeliest first. The equations come latest first."""
    start = Rewritten(flattened(claim))
    found = sorted(_search(start, equations), key=lambda state: state.distance)
    closer = [state for state in found if state.distance < start.distance]
    cited = [state for state in found if all(equation.is_cited for equation in state.used)]
    seen = {start.claim}
    for state in (*closer[:1], *cited[:1], *closer[1:2], *found[:1], _expanded(start, equations), *found[1:6]):
        if state.claim not in seen:
            seen.add(state.claim)
            yield state


def _search(start: Rewritten, equations: Sequence[Equation]) -> list[Rewritten]:
    found: dict[Term, Rewritten] = {start.claim: start}
    beam = [start]
    for _ in range(_DEPTH):
        fresh = []
        for state in beam:
            for equation in equations:
                for rule in equation.rules if equation not in state.used else ():
                    if (new := state.by(equation, rule)) and new.claim not in found:
                        found[new.claim] = new
                        fresh.append(new)
        beam = sorted(fresh, key=lambda state: state.distance)[:_BEAM]
        if beam and beam[0].distance[1] == len(beam[0].used):
            break
    return list(found.values())[1:]


def _expanded(state: Rewritten, equations: Sequence[Equation]) -> Rewritten:
    """With every name replaced by its latest value, as far as that goes."""
    if mentions(state.claim, "derivative"):
        return state
    for _ in range(3):
        for equation in (e for e in equations if e.defines and e.rules and not isinstance(e.right, Number | Symbol)):
            parts = set(subterms(equation.right))
            if not any(used.left in parts for used in (*state.used, equation)):
                state = state.by(equation, equation.rules[0]) or state
    return state
