"""What a step may mean. A claim, a line of a list and a step of a page are all read here."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import combinations, islice

from verify.document import topics
from verify.document.prose import Trait
from verify.elaborate import dependence, slopes, words
from verify.elaborate.continuity import unproved_continuity
from verify.elaborate.conventions import Force, Subject, Variant, proposed, together
from verify.elaborate.equations import Equation
from verify.elaborate.formula import Guess, read_with, term_of
from verify.elaborate.formula.functions.orders import repeats_an_order
from verify.elaborate.inference.letters import index_bounds
from verify.elaborate.lemmas import lemmas_on
from verify.elaborate.lists import check_within_lists
from verify.elaborate.scopes import Scope
from verify.elaborate.settings import Setting
from verify.elaborate.signs import defined_signs
from verify.kernel.forms import flattened
from verify.operators import ORDERS, RELATIONS, is_scalar, kind_of, latex, plain, shape_error
from verify.syntax.layout import walk
from verify.syntax.steps import PROPORTIONAL, Step
from verify.syntax.tokens import Unreadable
from verify.terms import Basis, Given, Kind, Problem, Term, letters, mentions, substitute, subterms

_MOST_RIVALS = 7
_PLAIN = Variant(())


class Reading:
    """One thing that a step may mean: a claim, what is assumed with it, and what more the scope offers."""

    def __init__(
        self, step: Step, scope: Scope, setting: Setting, variant: Variant = _PLAIN, moves: bool = True
    ) -> None:
        """Unless it `moves`, a letter stays fixed though an equation ties it to a variable. Raises `Unreadable`."""
        self.step, self.scope, self.setting, self.variant = step, scope, setting, variant
        self.context, base = setting.context, setting.base_of_logarithms
        spelled = variant.step or step
        spelled = replace(spelled, left=topics.in_base(spelled.left, base), right=topics.in_base(spelled.right, base))
        self.meaning = read_with(partial(term_of, step=spelled), self.context)
        if kind_of(self.meaning.term) is not Kind.BOOLEAN:
            raise Unreadable("the formula states nothing: it has no relation sign", step.token)
        if step.constant_in:
            self.meaning = slopes.up_to_a_constant(self.meaning, step, self.context)
        self._stated, self._idle = setting.bearing_on(step.row, self.meaning.term)
        check_within_lists(self.meaning.term, [one.given for one in self._stated], self.context)
        self._is_partial = any(node.sign in (r"\partial", r"\nabla") for node in walk(step.row))
        equations = self._page_equations if dependence.may_depend(self.meaning.term) else ()
        self._random = dependence.random_names(self.meaning.term, equations)
        self._ties = dependence.ties(self.meaning.term, equations, self._is_partial) if moves else {}
        self.claim = self._changed(self.meaning.term)
        self._conditions: dict[Term, list[Given]] = {}

    @cached_property
    def _page_equations(self) -> list[Equation]:
        return self.scope.equations(self.context) if self.meaning.term.op in (*RELATIONS, "implies") else []

    def _changed(self, term: Term) -> Term:
        term = substitute(self.variant.change(term) if self.variant.change else term, self._random)
        return dependence.moving(term, self._ties)

    def _listed(self, given: Given) -> Given:
        return replace(given, facts=tuple(map(self._changed, given.facts))) if given.facts else given

    @property
    def conclusion(self) -> Term:
        """The claim, less the equation that it follows from."""
        return self.claim.children[1] if self.claim.op == "implies" and not self.context.stated else self.claim

    @cached_property
    def equations(self) -> list[Equation]:
        """Those of the page, the latest first, and then those that go unsaid."""
        found = [dependence.changed(one, self._changed, self._ties) for one in self._page_equations]
        usual = proposed(replace(self._subject(self.conclusion), equations=found), Equation, Force.CONFIRMS)
        worked_out = [one for one in usual if one.is_worked_out]
        usual = [one for one in usual if not one.is_worked_out and all(other.left != one.left for other in found)]
        return [*worked_out, *found, *usual]

    @cached_property
    def _givens(self) -> list[Given]:
        stated = [self._listed(one.given) for one in self._stated]
        bounds = index_bounds(self.meaning.term, self.context) if self.context.stated else []
        facts = [fact for fact in (*self.meaning.facts, *bounds) if not (self.variant.is_model and _is_sum_rule(fact))]
        implied = [self._listed(Given(_wording(fact), Basis.DEFINED, (fact,))) for fact in facts]
        doubts = proposed(self._subject(self.claim, stated), Guess, Force.DOUBTS)
        guesses = dict.fromkeys((*(g for one in self._stated for g in one.guesses), *doubts, *self.meaning.guesses))
        return [*stated, *implied, *map(self._as_given, guesses), *self.variant.givens]

    def _as_given(self, guess: Guess) -> Given:
        is_sure = guess.is_instance and self.context.stated
        return Given(guess.text, Basis.UNREAD if guess.is_partial else Basis.DEFINED if is_sure else Basis.GUESSED)

    def givens(self, form: Term) -> list[Given]:
        """What is always assumed, where the claim has come down to that form."""
        needed = form.free | self.claim.free if self.claim.op == "implies" else form.free
        kept = [
            given
            for given in self._givens
            if self.context.stated or given.basis is not Basis.DEFINED or all(f.free <= needed for f in given.facts)
        ]
        return [*kept, *self.scope.sorts(self.context, self.claim if self.claim.op == "implies" else form)]

    @property
    def problem(self) -> Problem:
        return Problem(self.claim, tuple(dict.fromkeys(self.givens(self.claim))))

    @property
    def idle(self) -> list[Given]:
        """The stated givens that do not bear on the step."""
        return [one.given for one in self._idle]

    def said(self, form: Term) -> list[Given]:
        """The conditions that the prose puts on its letters."""
        sure = frozenset(replace(symbol, random=False) for symbol in letters(form) & {*self._random.values()})
        return [*map(self._listed, self.scope.conditions(self.context, letters(form) | sure))]

    def bounds(self, form: Term, has_links: bool = True) -> list[Given]:
        return [*map(self._listed, self.scope.bounds(self.context, form, has_links)), *lemmas_on(form, self.context)]

    def usual(self, form: Term, said: Sequence[Given] = ()) -> list[Given]:
        """The conditions that go unsaid."""
        is_silent = self.context.stated or not self.is_declared
        unsaid = proposed(self._subject(form, [*self._givens, *said]), Given, Force.CONFIRMS) if is_silent else []
        return [given for given in unsaid if all(given.facts != other.facts for other in said)]

    def conditions(self, form: Term) -> list[Given]:
        if form not in self._conditions:
            self._conditions[form] = [*(said := self.said(form)), *self.usual(form, said)]
            needs_signs = form.op in ORDERS or mentions(form, "sqrt", "abs")
            self._conditions[form] += defined_signs(form, self._page_equations) if needs_signs else ()
        return self._conditions[form]

    def _subject(self, form: Term, givens: Sequence[Given] = ()) -> Subject:
        facts = [fact for given in givens for fact in given.facts]
        return Subject(self.step, form, self.context, facts, arbitrary=self._described(Trait.ARBITRARY))

    def _described(self, trait: Trait) -> frozenset[str]:
        return self.scope.described(trait).union(name for name, found in self.setting.traits.items() if trait in found)

    @cached_property
    def is_declared(self) -> bool:
        return self.scope.is_declared(self.claim)

    @property
    def topics(self) -> list[str]:
        """The subjects that give its notation a meaning in which it was not read."""
        said = " ".join(guess.text for guess in self.meaning.guesses)
        return [topic for topic in self.scope.topics if topic.removesuffix("s") not in said]

    @cached_property
    def obstacle(self) -> str:
        """Why nothing that is found about this reading would be about the step."""
        for topic in map(topics.BY_SUBJECT.__getitem__, self.topics):
            if not topic.keeps_identities:
                return f"The text speaks of {topic.subject}, and that notation is not read."
        for one in self._stated:
            is_unread = one.given.basis is Basis.UNREAD
            if is_unread and (
                words.redefines(one.row, self.step.row) or words.widens(one.row, self.step.row, self.claim)
            ):
                return f"A given that was not read may change what the step means: {one.given.text}."
        if not mentions(self.claim, "derivative", "limit", "integral", "antiderivative"):
            return ""
        if not self.context.stated and _integrates_an_impulse(self.claim):
            return "The derivative of a jump may be meant as an impulse there, and that is not read."
        unread = [one.row for one in self._stated if one.given.basis is Basis.UNREAD]
        facts = [*self.problem.facts, *(one.fact for one in self.equations if one.is_binding and one.is_constraint)]
        return words.unread_tie(self.claim, unread) or dependence.unsolved_tie(self.claim, facts, self._is_partial)

    @cached_property
    def caveat(self) -> str:
        """Why this reading cannot confirm the step, though it may fail."""
        if repeats_an_order(self.claim):
            return "Two terms of one order of growth need not be equal."
        if not self.context.stated and (letter := _flanking(self.claim)):
            return f"{plain(letter)} stands on both sides of a matrix, so it is hardly the number that it was read as."
        spectra = (part for part in subterms(self.claim) if part.op in ("eig_min", "eig_max"))
        if not self.context.stated and any(is_scalar(part.children[0]) for part in spectra):
            return "It takes an eigenvalue of what was read as a number; declare its matrices with `given:`."
        if not mentions(self.claim, "limit") and not any(mentions(fact, "limit") for fact in self.problem.facts):
            return ""
        return unproved_continuity(self.problem, self._described(Trait.CONTINUOUS))

    @property
    def is_special(self) -> bool:
        return any(guess.is_special for guess in self.meaning.guesses)

    @cached_property
    def _choices(self) -> list["Reading"]:
        """Those that settle the doubts of notation otherwise; those that differ least come first."""
        doubts = [guess for guess in self.meaning.guesses if guess.options[1:]][:6]
        if self.step.sign and self.step.sign.sign == PROPORTIONAL:  # as products, any f(x) and g(x) are proportional
            doubts = [guess for guess in doubts if guess.options[1] != "product"]
        chosen = (picked for count in (1, 2, 3) for picked in combinations(doubts, count))
        found: dict[Term, Reading] = {}
        for picked in [*islice(chosen, _MOST_RIVALS), *[doubts] * (len(doubts) > 3)]:
            with suppress(Unreadable):
                setting = self.scope.choosing(self.setting, {guess.key: guess.options[1] for guess in picked})
                rival = Reading(self.step, self.scope, setting)
                if rival.claim != self.claim and not shape_error(rival.claim):
                    found.setdefault(rival.claim, rival)
        return [*found.values()]

    def _variants(self, variants: Sequence[Variant]) -> Iterator["Reading"]:
        for variant in variants:
            with suppress(Unreadable):
                yield Reading(self.step, self.scope, self.setting, variant)

    def rivals(self, has_choices: bool = True) -> Iterator["Reading"]:
        """The other readings that may confirm the step. None is a special case that nothing on the page speaks for."""
        yield from (rival for rival in (self._choices if has_choices else ()) if not rival.is_special)
        variants = proposed(self._subject(self.claim, self._givens), Variant, Force.CONFIRMS)
        is_mixed = len(variants) > 1 and bool(self.claim.free) and not self.context.stated
        yield from self._variants([*variants, *[together(variants)] * is_mixed])

    def last_resorts(self) -> Iterator["Reading"]:
        return self._variants(proposed(self._subject(self.claim), Variant, Force.RESCUES))

    def special_cases(self, form: Term) -> Iterator["Reading"]:
        """The further readings that a failure, of the claim in that form, has to survive. Each asks a question."""
        yield from (rival for rival in self._choices if rival.is_special)
        if self._ties:
            fixed = Given(
                f"{', '.join(sorted(name.name for name in self._ties))} \\text{{ stays fixed}}", Basis.GUESSED
            )
            yield Reading(self.step, self.scope, self.setting, Variant((fixed,)), moves=False)
        subject = self._subject(form, [*self._givens, *self.said(form)])
        ranges = tuple(proposed(subject, Given, Force.ASKS))
        variants = proposed(subject, Variant, Force.ASKS)
        variants = [variant for variant in variants if self.context.stated or not self.is_declared or variant.change]
        yield from self._variants([*[Variant(ranges)] * bool(ranges), *variants])


def _integrates_an_impulse(claim: Term) -> bool:
    def has_jump(term: Term) -> bool:
        kinks = (part for part in subterms(term) if part.op == "derivative" and mentions(part, "abs", "max", "min"))
        return mentions(term, "sign", "indicator", "cases") or any(kinks)

    inside = (inner for part in subterms(claim) if part.op == "integral" for inner in subterms(part))
    return any(part.op == "derivative" and has_jump(part.children[0]) for part in inside)


def _flanking(claim: Term) -> Term | None:
    products = (part.children for part in subterms(flattened(claim)) if part.op == "mul")
    triples = (triple for factors in products for triple in zip(factors, factors[1:], factors[2:], strict=False))
    return next((a for a, b, c in triples if a == c and a.free and is_scalar(a) and not is_scalar(b)), None)


def _is_sum_rule(fact: Term) -> bool:
    return fact.op == "eq" and any(symbol.opaque and symbol.role for symbol in fact.free)


def _wording(fact: Term) -> str:
    return r"\text{a density adds up to its marginal, or to 1}" if _is_sum_rule(fact) else latex(fact)
