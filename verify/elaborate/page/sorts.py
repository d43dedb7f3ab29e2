"""What the names of a passage are: from comments, then from the prose, then from the way they are used."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from verify.document.hypotheses import Hypothesis
from verify.document.prose import Trait
from verify.document.statements import Statement, Use
from verify.elaborate.context import Context, Key
from verify.elaborate.formula.probability.densities import NAMES
from verify.elaborate.formula.probability.laws import law_name
from verify.elaborate.givens import declare
from verify.elaborate.inference import surveyed
from verify.elaborate.settings import Setting, setting_of
from verify.syntax.chains import Chain
from verify.syntax.layout import Form, Row, grouped, has_sign, is_name, listed, text_of, walk
from verify.terms import Given, Symbol

_MOST_SURVEYED = 30  # formulas of earlier passages


def is_declaration(statement: Statement) -> bool:
    r"""Whether it gives a name its sort outright: `x \in \mathbb{R}^n`, or `f: \mathbb{R} \to \mathbb{R}`."""
    chain = statement.chain
    signs = [sign.text for sign in chain.signs]
    is_typed = signs == [r"\to"] and has_sign(chain.members[0], (":",))
    space = text_of(chain.members[-1]) if signs == [r"\in"] else ""
    is_narrowing = not space.startswith((r"\mathbb{R}", r"\mathbb{C}"))
    return is_typed or (
        (space.startswith(r"\mathbb") or space == r"\{0,1\}") and (statement.is_fact or not is_narrowing)
    )


class Sorts:
    """The settings in which a statement may be read."""

    def __init__(self, background: Sequence[Statement], own: Sequence[Statement]) -> None:
        names = frozenset().union(*(statement.names for statement in own))
        related = [other for other in background if other.holds_at(own[0]) and other.names & names]
        telling = [other for other in related[:-_MOST_SURVEYED] if other.is_hint or is_declaration(other)]
        self._all = [*own, *reversed([*telling, *related[-_MOST_SURVEYED:]])]
        self._shared: dict[tuple[Hypothesis, ...], Setting] = {}
        self._declared: dict[tuple[Hypothesis, ...], Context] = {}
        self._local: dict[int, Setting] = {}
        self._chosen: dict[tuple[Setting, frozenset[tuple[str, str]]], Setting] = {}
        self.origins: dict[Key, Statement] = {}  # where the prose gave a name its sort

    def declared(self, statement: Statement) -> Context:
        """What comments declare."""
        if statement.givens not in self._declared:
            self._declared[statement.givens] = declare([given.row for given in statement.givens], Context())
        return self._declared[statement.givens]

    def settings(self, statement: Statement) -> Iterator[Setting]:
        """That of the whole passage; then, since letters get reused, that of its own formula and definitions."""
        choices = {r"\int": "antiderivative"} if statement.seeks_an_antiderivative else {}
        if statement.givens not in self._shared:
            self._shared[statement.givens] = self._setting(statement, self._all, is_shared=True)
        yield self.choosing(self._shared[statement.givens], choices)
        if statement.formula not in self._local:
            kin = [other for other in self._all if other.formula == statement.formula]
            heads = {(node.bare,) for other in kin for node in walk(other.chain.row) if not node.sub}
            earlier = [other for other in self._all if other.chain.members[0] in heads and other.holds_at(statement)]
            definitions = {other.chain.members[0]: other for other in sorted(earlier, key=lambda other: other.number)}
            self._local[statement.formula] = self._setting(statement, [*kin, *definitions.values()], is_shared=False)
        yield self.choosing(self._local[statement.formula], choices)

    def of_a_row(self, statement: Statement, row: Row) -> Setting:
        """For another way to write the statement."""
        return self._setting(statement, [replace(statement, chain=Chain((row,)))], is_shared=False)

    def choosing(self, setting: Setting, choices: Mapping[str, str]) -> Setting:
        """The same object for the same choices, so that what is read under it is read once."""
        if choices and (key := (setting, frozenset(choices.items()))) not in self._chosen:
            self._chosen[key] = replace(setting, context=setting.context.choosing(choices))
        return self._chosen[key] if choices else setting

    def _setting(self, statement: Statement, statements: Sequence[Statement], is_shared: bool) -> Setting:
        usable = [other for other in statements if other.use is not Use.SKIP and not (other.error or other.is_remark)]
        usable.sort(key=lambda other: (not other.is_hint, not other.is_display))
        rows = [other.chain.row for other in usable if other.chain.row]
        base = Context(
            trades=frozenset().union(*(other.trades for other in self._all)),
            functions=frozenset(other.text for other in self._all if Trait.FUNCTION in other.traits),
            dependences={other.text: tuple(listed(other.varies_with)) for other in self._all if other.varies_with},
            laws=_named_laws(self._all),
            arguments=_arguments(self._all),
        )
        setting = setting_of(
            [(given.row, Given(given.text, line=given.line)) for given in statement.givens],
            [partial(surveyed, row=row) for row in rows],
            [(grouped(row),) for row in rows] if statement.givens else [],
            base,
            self._with_declarations if is_shared else lambda context: context,
        )
        return replace(setting, context=self._with_chance(setting.context))

    def _with_declarations(self, context: Context) -> Context:
        for other in filter(is_declaration, self._all):
            found = declare([other.chain.row], context)
            if all(found.names.get(key) == meaning for key, meaning in context.names.items()):
                self.origins |= dict.fromkeys(found.names.keys() - context.names.keys(), other)
                context = found
        return context

    def _with_chance(self, context: Context) -> Context:
        """Names that the page calls random are, and those that it calls constant are not."""
        names, guessed = dict(context.names), dict(context.guessed)
        for other in (other for other in reversed(self._all) if other.use is Use.ASSUMPTION):
            *subject, last = other.chain.row or (None,)
            if last is not None and other.is_hint and last.form is Form.TEXT and last.text == "constant":
                keys = [key for key in names if key[1] == text_of(tuple(subject))]
                said = dict.fromkeys(keys, False)
            elif last is not None and (last.form is Form.TEXT or has_sign(other.chain.row, (r"\sim", r"\perp"))):
                meanings = declare([other.chain.row], Context()).names.items()
                said = {key: True for key, meaning in meanings if isinstance(meaning, Symbol) and meaning.random}
                said |= {(role, name): True for role, name in names if name in other.text.split(r"\text")[:1] and said}
            else:
                continue
            for key, is_random in said.items():
                if isinstance(meaning := names.get(key), Symbol) and (key in context.inferred or key in self.origins):
                    names[key] = replace(meaning, random=is_random)
                    if not is_random and "random" in guessed.get(key, ""):
                        del guessed[key]
        sizes = {one.name for symbol in context.symbols for size in symbol.shape for one in size.free}
        for key, meaning in names.items():
            if isinstance(meaning, Symbol) and meaning.random and meaning.name in sizes and not meaning.role:
                names[key] = replace(meaning, random=False)
        return replace(context, names=names, guessed=guessed)


def _named_laws(statements: Sequence[Statement]) -> dict[str, Row]:
    """The names that are given one value only, which is a known law."""
    values: defaultdict[str, set[Row]] = defaultdict(set)
    for one in (one for one in statements if one.subject and len(one.chain.members[0]) == 1):
        values[text_of(one.chain.members[0])].add(one.chain.members[1])
    single = ((name, row) for name, rows in values.items() if len(rows) == 1 for row in rows)
    return {
        name: row for name, row in single if len(row) == 2 and row[1].bracket and len(row[0].text) > 1 and law_name(row)
    }


def _arguments(statements: Sequence[Statement]) -> dict[str, str]:
    found: defaultdict[str, set[str]] = defaultdict(set)
    for statement in (one for one in statements if not one.names.isdisjoint(NAMES)):
        rows = (statement.chain.row, *(row for node in walk(statement.chain.row) for row in node.rows))
        for name, bracket in (pair for row in rows for pair in pairwise(row)):
            if name.text in NAMES and bracket.bracket and is_name(bracket.inside):
                found[name.latex].add(text_of(bracket.inside))
    return {name: min(letters) for name, letters in found.items() if len(letters) == 1}
