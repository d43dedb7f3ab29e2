"""A claim with its givens, as rows that can be restated."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.document.sentences import in_words
from verify.syntax.layout import Form, Node, Row, parse, text_of, walk
from verify.syntax.layout.nodes import ROUND, SQUARE
from verify.terms import Basis, Given

SPENT = parse("0 = 0")  # stands for a given that has been put into the others


class Said(NamedTuple):
    """A given in words, with its formulas."""

    row: Row
    match: re.Match[str]
    formulas: list[Row]


class Text(NamedTuple):
    claim: Row
    givens: Sequence[tuple[Row, Given]]

    @property
    def rows(self) -> list[Row]:
        return [self.claim, *(row for row, _ in self.givens)]

    def saying(self, pattern: str) -> Iterator[Said]:
        """The givens whose words are all of that pattern, in which ⟦⟧ stands for any formula."""
        for row, _ in self.givens:
            if any(node.form is Form.TEXT for node in row):
                words, formulas = in_words(row)
                if match := re.fullmatch(pattern, re.sub(r"⟦\d+⟧", "⟦⟧", words).rstrip(". "), re.IGNORECASE):
                    yield Said(row, match, formulas)

    def restating(self, old: Row, *latex: str) -> Text:
        """With those for the given, which is still listed as it was written."""
        givens = []
        for row, given in self.givens:
            rows = [parse(one) for one in latex] or [SPENT] if row is old else [row]
            givens += [
                (rows[0], given),
                *((one, Given(text_of(one), Basis.DEFINED, line=given.line)) for one in rows[1:]),
            ]
        return self._replace(givens=givens)

    def changed(self, change: Callable[[Row], Row]) -> Text:
        """In each row and each part of one, the parts first."""

        def visit(row: Row) -> Row:
            nodes = (replace(one, args=(*map(visit, one.args),), sub=visit(one.sub), sup=visit(one.sup)) for one in row)
            return change((*nodes,)) if row else row

        return Text(visit(self.claim), [(visit(row), given) for row, given in self.givens])

    def putting(self, new: Mapping[str, Row]) -> Text:
        """Each row for the nodes that are spelled as its key."""
        return self.changed(lambda row: (*(part for one in row for part in like(new.get(one.latex), one) or (one,)),))

    def parts(self) -> Iterator[Row]:
        """Each row, and each part of one."""
        for row in self.rows:
            yield row
            yield from (part for node in walk(row) for part in node.rows if part)


def like(row: Row | None, old: Node) -> Row:
    """The row as if it stood where the node does."""
    return tuple(
        replace(
            one,
            token=old.token,
            span=None,
            args=(*(like(arg, old) for arg in one.args),),
            sub=like(one.sub, old),
            sup=like(one.sup, old),
        )
        for one in row or ()
    )


def at_calls(row: Row, change: Callable[[Node, Node], Row | None]) -> Row:
    """With what `change` gives for each name and the bracket after it."""
    result: list[Node] = []
    for node in row:
        if result and result[-1].name and node.bracket in (ROUND, SQUARE) and (new := change(result[-1], node)):
            result[-1:] = new
        else:
            result.append(node)
    return tuple(result)
