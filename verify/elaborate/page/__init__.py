"""What a page lets a step assume: the `sorts` of its names, its `facts`, and its `bounds`."""

from collections.abc import Iterator, Mapping

from verify.document.links import Link
from verify.document.prose import Trait
from verify.document.statements import Statement
from verify.document.topics import BY_SUBJECT
from verify.elaborate.context import Context, key_of
from verify.elaborate.equations import Equation
from verify.elaborate.page.bounds import Bounds
from verify.elaborate.page.facts import Facts
from verify.elaborate.page.sorts import Sorts
from verify.elaborate.scopes import Scope
from verify.elaborate.settings import Setting
from verify.syntax.ellipses import has_dots
from verify.syntax.layout import text_of
from verify.terms import Basis, Given, Kind, Symbol, Term, letters

_SPACES = {Kind.REAL: "R", Kind.INTEGER: "Z", Kind.NATURAL: "N"}


class PageScope(Scope):
    def __init__(self, link: Link, sorts: Sorts, facts: Facts, bounds: Bounds) -> None:
        self._link, self._sorts, self._facts, self._bounds = link, sorts, facts, bounds
        self._visible = facts.visible(link)
        self._declared = sorts.declared(link.statement)
        self._equations: dict[Context, list[Equation]] = {}
        self.topics = [topic for topic in link.statement.topics if BY_SUBJECT[topic].uses(link.step.row)]

    def settings(self) -> Iterator[Setting]:
        return self._sorts.settings(self._link.statement)

    def choosing(self, setting: Setting, choices: Mapping[str, str]) -> Setting:
        return self._sorts.choosing(setting, choices)

    def equations(self, context: Context) -> list[Equation]:
        if context not in self._equations:
            self._equations[context] = self._facts.equations(self._link, self._visible, context)
        return self._equations[context]

    def conditions(self, context: Context, symbols: frozenset[Symbol]) -> list[Given]:
        return self._facts.conditions(self._link, self._visible, context, symbols)

    def bounds(self, context: Context, claim: Term, has_links: bool) -> Iterator[Given]:
        return self._bounds.on(claim, self._link, self._visible, context, has_links)

    def lists(self) -> Mapping[str, Statement]:
        """By name, the latest definitions of vectors as lists with dots."""
        pairs = ((one, one.chain.members) for one in reversed(self._visible) if len(one.chain.members) == 2)
        return {
            text_of(name): one
            for one, (name, value) in pairs
            if len(name) == len(value) == 1 and one.chain.signs[0].text in ("=", ":=") and has_dots(value)
        }

    def described(self, trait: Trait) -> frozenset[str]:
        found = {other.text for other in self._visible if trait in other.traits}
        is_real = trait is Trait.ARBITRARY
        reals = {key[1] for key, origin in self._sorts.origins.items() if is_real and origin.text.endswith("{R}")}
        return frozenset(found | reals | {key[1] for key in self._declared.names if is_real})

    def sorts(self, context: Context, claim: Term) -> Iterator[Given]:
        origins = self._sorts.origins
        keys = {key_of(symbol): symbol for symbol in sorted(letters(claim), key=lambda s: s.name) if not symbol.opaque}
        for key in keys:
            if key in origins and context.is_declared(key):
                yield Given(origins[key].text, Basis.GUESSED, line=origins[key].line)
        known = {*self._declared.names, *origins, *context.guessed}
        rest = [] if self.is_declared(claim) else [symbol for key, symbol in keys.items() if key not in known]
        for kind, space in _SPACES.items():
            if names := [s.name.replace("{}", "") + "_i" * bool(s.role) for s in rest if s.kind is kind]:
                yield Given(rf"{', '.join(dict.fromkeys(names))} \in \mathbb{{{space}}}", Basis.GUESSED)

    def is_declared(self, claim: Term) -> bool:
        """Whether comments declare or bound all its symbols."""
        stated = next(self.settings()).stated
        known = frozenset().union(*(fact.free for one in stated for fact in one.given.facts))
        return all(key_of(symbol) in self._declared.names or symbol in known for symbol in letters(claim))
