"""What the names of a formula mean."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from verify.document.topics import Trade
from verify.syntax.layout import Node, Row, text_of
from verify.terms import SCALAR, Kind, Role, Shape, Symbol, Term

# A name in one role. That of a family has `#` for each index: `x_{#}`, `\bar{y}_{#,\bullet}`, `w^{(#)}`.
Key = tuple[Role, str]
Slot = tuple[str, int]  # one index of a family


@dataclass(frozen=True)
class Definition:
    """It is read anew at each use, so a function takes its shapes and its randomness from its arguments."""

    role: Role
    name: str
    body: Row
    parameters: tuple[str, ...] = ()  # the indices, then the arguments

    @property
    def is_imaginary(self) -> bool:
        return len(self.body) == 1 and text_of(self.body) == r"\sqrt{-1}"


@dataclass(frozen=True, eq=False)
class Context:
    """In a stated claim the conventions of notation are binding. On a page they are guesses, and gaps are atoms."""

    stated: bool = False
    names: Mapping[Key, Symbol | Definition] = field(default_factory=dict)
    inferred: frozenset[Key] = frozenset()  # the names that got their sorts from their use
    guessed: Mapping[Key, str] = field(default_factory=dict)  # those of them that are in doubt, with the guess
    extents: Mapping[Slot, tuple[Term, Term]] = field(default_factory=dict)  # the first and last index
    loose_extents: frozenset[Slot] = frozenset()  # those of them that only the sums show
    domains: Mapping[str, Shape] = field(default_factory=dict)  # the shape that a declared function takes
    dependences: Mapping[str, tuple[Row, ...]] = field(default_factory=dict)  # `y` varies with `x` in dy/dx
    has_identity: bool = False  # `I` is the identity, even if no symbol is a matrix
    trades: frozenset[Trade] = frozenset()
    densities: frozenset[str] = frozenset()  # the names that stand before a conditioning bar
    integrated: Mapping[str, Node] = field(default_factory=dict)  # the sign of an integral nearby, by its variable
    differentiated: frozenset[str] = frozenset()  # the variables of the derivatives nearby
    functions: frozenset[str] = frozenset()  # the names that words describe as functions, or leave in doubt
    laws: Mapping[str, Row] = field(default_factory=dict)  # the `q` of q = N(0, 1)
    arguments: Mapping[str, str] = field(default_factory=dict)  # the one variable that a name such as `q` is applied to
    choices: Mapping[str, str] = field(default_factory=dict)
    unchosen: Context | None = None  # the same with no choices, where only `choosing` has made this one

    def is_declared(self, key: Key) -> bool:
        return key in self.names and key not in self.inferred

    @cached_property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(meaning for meaning in self.names.values() if isinstance(meaning, Symbol))

    @cached_property
    def function_letters(self) -> frozenset[str]:
        return frozenset(letter_of(name) for role, name in self.names.keys() - self.inferred if role is Role.FUNCTION)

    @cached_property
    def has_matrices(self) -> bool:
        return self.has_identity or any(symbol.shape != SCALAR for symbol in self.symbols)

    @cached_property
    def has_complex(self) -> bool:
        return any(m.kind is Kind.COMPLEX if isinstance(m, Symbol) else m.is_imaginary for m in self.names.values())

    def meaning(self, meanings: Mapping[Key, Symbol | Definition]) -> Context:
        return replace(
            self,
            names={**self.names, **meanings},
            inferred=self.inferred.difference(meanings),
            guessed={key: text for key, text in self.guessed.items() if key not in meanings},
        )

    def declaring(self, *symbols: Symbol) -> Context:
        """A family is taken to have one subscript, unless its name shows its indices."""
        return self.meaning({key_of(symbol): symbol for symbol in symbols})

    def defining(self, *definitions: Definition) -> Context:
        return self.meaning({(definition.role, definition.name): definition for definition in definitions})

    def without(self, *names: str) -> Context:
        """Forget those names, in every role."""
        gone = {*names, *(f"{name}_{{#}}" for name in names), *(f"{name}_{{#,#}}" for name in names)}
        kept = {key: meaning for key, meaning in self.names.items() if key[1] not in gone}
        guessed = {key: text for key, text in self.guessed.items() if key in kept}
        return replace(self, names=kept, inferred=self.inferred.intersection(kept), guessed=guessed)

    def choosing(self, choices: Mapping[str, str]) -> Context:
        return replace(self, choices={**self.choices, **choices}, unchosen=self.unchosen or self)


def letter_of(name: str) -> str:
    """The name without its scripts."""
    return re.split(r"[_^']|\{\}", name, maxsplit=1)[0]


def bare_letter(name: str) -> str:
    r"""Without its accents and font too: "beta" for `\hat{\beta}_1`."""
    return letter_of(name).rstrip("}").rpartition("{")[2].lstrip("\\")


def key_of(symbol: Symbol) -> Key:
    if symbol.role is not Role.FAMILY:
        return symbol.role, symbol.name
    if r"\cdot" in symbol.name:
        return symbol.role, symbol.name.replace(r"\cdot", "#")
    base = symbol.name.replace("{}", "")
    return symbol.role, f"{base}_{{{','.join('#' * (1 + symbol.name.count('{}')))}}}"


def symbol_of(key: Key) -> Symbol:
    """The real scalar of that name. Empty braces keep a family apart from its namesakes with fewer indices."""
    role, name = key
    base, _, indices = name.partition("_{#")
    if role is Role.FAMILY and indices.strip(",#") == "}":
        name = base + "{}" * indices.count("#")
    return Symbol(name.replace("#", r"\cdot"), role=role)
