"""What holds where a step stands. A stated claim has only its givens; a step of a page has `page.PageScope`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

from verify.document.classes import FunctionClass
from verify.document.prose import Trait
from verify.elaborate.context import Context
from verify.elaborate.equations import Equation
from verify.elaborate.formula import term_of
from verify.elaborate.givens.forms import class_clauses
from verify.elaborate.lemmas import JENSEN, jensen
from verify.elaborate.settings import Setting, setting_of
from verify.syntax.layout import Row
from verify.syntax.steps import Step
from verify.terms import Given, Role, Symbol, Term


class Scope:
    topics: Sequence[str] = ()  # the subjects that give the step's notation another meaning

    def settings(self) -> Iterator[Setting]:
        """Those in which the step may be read, the likeliest first."""
        raise NotImplementedError

    def choosing(self, setting: Setting, choices: Mapping[str, str]) -> Setting:
        """The setting for a reading that settles some doubts of notation otherwise."""
        raise NotImplementedError

    def equations(self, context: Context) -> list[Equation]:
        """Those that may be put in."""
        return []

    def conditions(self, context: Context, symbols: frozenset[Symbol]) -> list[Given]:
        """The bounds, ranges and laws that the prose puts on those symbols."""
        return []

    def bounds(self, context: Context, claim: Term, has_links: bool) -> Iterable[Given]:
        """The inequalities that may be applied to parts of the claim."""
        return ()

    def described(self, trait: Trait) -> frozenset[str]:
        """The names that the prose says that of."""
        return frozenset()

    def sorts(self, context: Context, claim: Term) -> Iterable[Given]:
        """The sorts that were guessed, as they are listed."""
        return ()

    def is_declared(self, claim: Term) -> bool:
        """Whether the author has said what all its symbols are, as `refuted` needs."""
        return True


class ClaimScope(Scope):
    """The givens of a stated claim, which all its links share."""

    def __init__(self, givens: Sequence[tuple[Row, Given]], steps: Sequence[Step]) -> None:
        self._givens, self._steps = givens, steps

    @cached_property
    def _setting(self) -> Setting:
        return self._under({})

    def _under(self, choices: Mapping[str, str]) -> Setting:
        formulas = [partial(term_of, step=step) for step in self._steps]
        others = [step.mentions for step in self._steps]
        return setting_of(self._givens, formulas, others, Context(stated=True, choices=choices))

    def settings(self) -> Iterator[Setting]:
        yield self._setting

    def choosing(self, setting: Setting, choices: Mapping[str, str]) -> Setting:
        return self._under(choices)

    def bounds(self, context: Context, claim: Term, has_links: bool) -> Iterator[Given]:
        for row, given in self._givens:
            for clause in (one for one in class_clauses(row) if one.words in JENSEN):
                functions = (context.names.get((Role.FUNCTION, head.latex)) for head in clause.heads)
                way = JENSEN[FunctionClass(clause.words)]
                facts = [fact for f in functions if isinstance(f, Symbol) for fact in jensen(f, way, claim)]
                is_read = any(one.row is row and one.given.facts for one in self._setting.stated)
                yield from [replace(given, facts=(*facts,))] * bool(facts and is_read)
