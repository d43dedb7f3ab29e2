"""Other ways to confirm a step with dots."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from verify.decide.passage import Passage
from verify.decide.readings import settled
from verify.document.links import Link
from verify.elaborate.conventions.proposals import Variant, worded
from verify.elaborate.readings import Reading
from verify.elaborate.scopes import ClaimScope
from verify.evidence.result import Result
from verify.operators.printing import plain_name
from verify.syntax.ellipses import has_dots, members_of, written_out
from verify.syntax.layout import Node, Row, grouped, text_of, transformed
from verify.syntax.tokens import Unreadable
from verify.tactics.candidates import Candidate
from verify.terms import Basis, Given


def at_a_few_terms(link: Link, passage: Passage) -> Iterator[Result]:
    """The confirmations of a step whose dots could not be read, with those written out or left out."""
    for left, right, words in written_out(link.left, link.right) if has_dots(link.step.row) else ():
        case = replace(link, left=left, right=right)
        scope, setting = passage.scope_of(case), passage.sorts.of_a_row(link.statement, case.step.row)
        with suppress(Unreadable):
            reading = Reading(case.step, scope, setting, Variant(worded(words), is_model=True))
            if (result := settled(Candidate(reading, passage.checker))) and result.verdict.is_confirmed:
                givens = tuple(dict.fromkeys((*worded(words), *result.givens)))
                yield replace(result, read=link.text, plain=plain_name(link.text), givens=givens)


def by_its_lists(link: Link, passage: Passage) -> Result | None:
    """Beside β₀ + β₁x₁ + ⋯, a vector that the page gave as a list is that list, and β is the column of its members."""
    if not has_dots(link.step.row) or not (lists := passage.scope_of(link).lists()):
        return None
    givens: dict[Given, None] = {}

    def listed(node: Node) -> Row | None:
        if source := lists.get(name := text_of((node.without_sup,))):
            givens[Given(text_of(source.chain.row), Basis.CITED, line=source.line)] = None
        elif column := members_of(node, max(link.left, link.right, key=has_dots)):
            givens[Given(f"{name} = {text_of(column)}", Basis.GUESSED)] = None
        else:
            return None
        return (grouped(source.chain.members[1] if source else column, "( )").scripted((), node.sup),)

    step = replace(link.step, left=transformed(link.left, listed), right=transformed(link.right, listed))
    if any(given.line for given in givens):
        with suppress(Unreadable):
            scope, variant = ClaimScope((), [step]), Variant((*givens, *worded("the entries are numbers")))
            main = Candidate(Reading(step, scope, next(scope.settings()), variant), passage.checker)
            if (result := settled(main, has_rivals=False)) and result.verdict.is_confirmed:
                return result
    return None
