"""What the names of a passage are: from comments, then from the prose, then from the way they are used."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.document.hypotheses import Hypothesis
from verify.document.statements import Statement, Use
from verify.elaborate.context import Context, Key
from verify.elaborate.givens import declare
from verify.elaborate.inference import infer
from verify.syntax.layout import Row, has_sign, parse, text_of, walk
from verify.terms import Symbol


def is_declaration(statement: Statement) -> bool:
    r"""Whether it gives a name its sort outright: `x \in \mathbb{R}^n`, or `f: \mathbb{R} \to \mathbb{R}`."""
    chain = statement.chain
    signs = [sign.text for sign in chain.signs]
    is_typed = signs == [r"\to"] and has_sign(chain.members[0], (":",))
    space = text_of(chain.members[-1])
    return is_typed or (signs == [r"\in"] and (space.startswith(r"\mathbb") or space == r"\{0,1\}"))


def _covariances(rows: Sequence[Row]) -> list[Row]:
    """That a Σ with a pseudo-inverse is a matrix, though a number's `^+` would be its positive part."""
    nodes = (node for row in rows for node in walk(row) if r"\Sigma" in node.name and text_of(node.sup) == "+")
    return [parse(rf"{name} \text{{ matrix}}") for name in dict.fromkeys(text_of((replace(n, sup=()),)) for n in nodes)]


class Sorts:
    """The contexts in which a statement may be read."""

    def __init__(self, background: Sequence[Statement], own: Sequence[Statement]) -> None:
        names = frozenset().union(*(statement.names for statement in own))
        related = [other for other in background if other.holds_at(own[0]) and other.names & names]
        self._all = [*own, *reversed(related)]
        self._shared: dict[tuple[Hypothesis, ...], Context] = {}
        self._stated: dict[tuple[Hypothesis, ...], Context] = {}
        self._local: dict[Statement, Context] = {}
        self.origins: dict[Key, Statement] = {}  # where the prose gave a name its sort

    def stated(self, statement: Statement) -> Context:
        """What comments declare."""
        if statement.givens not in self._stated:
            self._stated[statement.givens] = declare([given.row for given in statement.givens], Context())
        return self._stated[statement.givens]

    def contexts(self, statement: Statement) -> Iterator[Context]:
        """That of the whole passage; then, since letters get reused, that of its own formula and definitions."""
        if statement.givens not in self._shared:
            self._shared[statement.givens] = self._inferred(statement, self._declared(statement), self._all)
        choices = {r"\int": "antiderivative"} if statement.seeks_an_antiderivative else {}
        yield self._shared[statement.givens].choosing(choices) if choices else self._shared[statement.givens]
        if statement not in self._local:
            kin = [other for other in self._all if other.formula == statement.formula]
            heads = {(node.bare,) for other in kin for node in walk(other.chain.row) if not node.sub}
            earlier = [other for other in self._all if other.chain.members[0] in heads and other.holds_at(statement)]
            definitions = {other.chain.members[0]: other for other in sorted(earlier, key=lambda other: other.number)}
            self._local[statement] = self._inferred(statement, self.stated(statement), [*kin, *definitions.values()])
        yield self._local[statement].choosing(choices) if choices else self._local[statement]

    def _declared(self, statement: Statement) -> Context:
        context = self.stated(statement)
        for other in filter(is_declaration, self._all):
            found = declare([other.chain.row], context)
            if all(found.names.get(key) == meaning for key, meaning in context.names.items()):
                self.origins |= dict.fromkeys(found.names.keys() - context.names.keys(), other)
                context = found
        return context

    def _inferred(self, statement: Statement, context: Context, statements: Sequence[Statement]) -> Context:
        usable = [other for other in statements if other.use is not Use.SKIP and not other.error]
        usable.sort(key=lambda other: (not other.is_hint, not other.is_display))
        rows = [other.chain.row for other in usable]
        context = infer([*(given.row for given in statement.givens), *_covariances(rows), *rows], context)
        return self._with_chance(context)

    def _with_chance(self, context: Context) -> Context:
        """Names that the page calls random are, and those that it calls constant are not."""
        names, guessed = dict(context.names), dict(context.guessed)
        for other in reversed(self._all):
            is_constant = other.is_hint and "constant" in other.text
            keys = declare([other.chain.row], Context()).names if other.use is Use.ASSUMPTION else {}
            chancy = {key for key, meaning in keys.items() if isinstance(meaning, Symbol) and meaning.random}
            for key, meaning in names.items() if chancy or is_constant else ():
                is_meant = key in chancy or (is_constant and other.text.startswith(key[1] + "\\text"))
                if is_meant and isinstance(meaning, Symbol) and (key in context.inferred or key in self.origins):
                    names[key] = replace(meaning, random=not is_constant)
                    if is_constant and "random" in guessed.get(key, ""):
                        del guessed[key]
        return replace(context, names=names, guessed=guessed)
