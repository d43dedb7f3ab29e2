"""What the names of a passage are: from comments, then from the prose, then from the way they are used."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.statements import Hypothesis, Statement, Use
from verify.reading.context import Context, Key
from verify.reading.givens import declare
from verify.reading.inference import infer
from verify.reading.layout import has_sign, names_in
from verify.terms import Symbol


def is_declaration(statement: Statement) -> bool:
    r"""Whether it gives a name its sort outright: `x \in \mathbb{R}^n`, or `f: \mathbb{R} \to \mathbb{R}`."""
    chain = statement.chain
    signs = [sign.text for sign in chain.signs]
    is_typed = signs == [r"\to"] and has_sign(chain.members[0], (":",))
    return is_typed or (
        signs == [r"\in"] and any(name.startswith(r"\mathbb") for name in names_in(chain.members[1][:1]))
    )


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
        """That of the whole passage; then, since letters get reused, that of the statement's own formula."""
        if statement.givens not in self._shared:
            self._shared[statement.givens] = self._inferred(statement, self._declared(statement), self._all)
        yield self._shared[statement.givens]
        if statement not in self._local:
            kin = [other for other in self._all if other.formula == statement.formula]
            self._local[statement] = self._inferred(statement, self.stated(statement), kin)
        yield self._local[statement]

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
        context = infer([*(given.row for given in statement.givens), *(other.chain.row for other in usable)], context)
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
