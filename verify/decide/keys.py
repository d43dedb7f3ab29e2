"""What the verdicts of a passage depend on. Only the order of its lines and statements counts, not their numbers."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import fields
from functools import lru_cache
from hashlib import sha256

from verify.document.statements import Reach, Statement
from verify.syntax.chains import Chain
from verify.syntax.layout import Row, text_of, walk

_NUMBERS = ("number", "formula", "sentence")
_APART = (*_NUMBERS, "line", "chain", "alternatives", "varies_with", "modulus", "givens", "scopes", "block", "goal_of")
_PLAIN = [part.name for part in fields(Statement) if part.name not in _APART]


def key_of(background: Sequence[Statement], own: Sequence[Statement], lines: Sequence[int]) -> str:
    statements = (*background, *own)
    numbers, ranks = [statement.number for statement in statements], {line: k for k, line in enumerate(lines)}

    def end(reach: Reach | None) -> int | None:
        return bisect_right(numbers, reach.last) if reach else None

    def placed(statement: Statement) -> object:
        starts = [getattr(statement, name) for name in _NUMBERS]
        order = [(bisect_left(numbers, start), bisect_right(numbers, start)) for start in starts]
        reaches = [*map(end, (statement.block, statement.goal_of, *statement.scopes))]
        return _content(statement), statement.theorem, order, reaches, [*map(ranks.get, statement.lines)]

    return _digest((len(background), [*map(placed, statements)]))


@lru_cache(maxsize=1 << 10)
def _content(statement: Statement) -> str:
    ranks = {line: k for k, line in enumerate(statement.lines)}

    def written(row: Row) -> object:
        spans = [(ranks.get(s.line), s.column, ranks.get(s.end_line), s.end_column) for n in walk(row) if (s := n.span)]
        nodes = [(n.form.name, n.text, ranks.get(n.token.line), n.token.column, n.spaced, n.variant) for n in walk(row)]
        return text_of(row), nodes, spans

    def chained(chain: Chain) -> object:
        signs = [(sign.text, sign.note) for sign in chain.signs]
        return written(chain.row), signs, chain.lead, chain.starts_row, chain.comments, chain.labels

    values = [getattr(statement, name) for name in _PLAIN]
    plain = [sorted(map(str, value)) if isinstance(value, frozenset) else value for value in values]
    givens = [(given.text, text_of(given.row), ranks[given.line]) for given in statement.givens]
    chains = [*map(chained, (statement.chain, *statement.alternatives))]
    return _digest(
        (plain, ranks[statement.line], chains, text_of(statement.varies_with), text_of(statement.modulus), givens)
    )


def _digest(content: object) -> str:
    return sha256(repr(content).encode(errors="surrogatepass")).hexdigest()
