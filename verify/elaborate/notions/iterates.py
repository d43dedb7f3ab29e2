"""The next iterate x⁺, which is a name once a given sets it."""

from dataclasses import replace

from verify.elaborate.notions.text import Text
from verify.syntax.layout import text_of


def named(text: Text) -> Text:
    heads = [row[0] for row, _ in text.givens if row[1:] and row[1].sign in ("=", r"\in")]
    return text.putting(
        {
            head.latex: (replace(head, text=head.latex, sup=()),)
            for head in heads
            if text_of(head.sup) == "+" and head.name.islower() and not head.sub
        }
    )
