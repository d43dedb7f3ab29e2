"""Prose cut into sentences, with a mark in the place of each formula."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from verify.reading.layout import Row, listed, split, text_of
from verify.reading.sources import Break, Directive, Formula, Heading, Piece, Text

MARK = r"⟦(\d+)⟧"  # the number is a position in `Sentence.formulas`
NAMES = r"(?P<names>⟦\d+⟧(?:(?:,? and| ,|,)+ ⟦\d+⟧){0,8})"  # a list of formulas

_FULL_STOP = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!\b[Ee]q)(?<!\b[a-z]\.[a-z])(?<!\bcf)[.!?]+[\"')]*(?:\s+|$)|。")
_MOST_FORMULAS = 40


@dataclass
class Sentence:
    text: str = ""
    formulas: list[Formula] = field(default_factory=list)
    directives: dict[int, list[Directive]] = field(default_factory=dict)  # those before each formula, or at the end
    opens_paragraph: bool = False

    @property
    def phrasing(self) -> str:
        """The text with one spelling for what has several."""
        text = re.sub(r"⟧ ?-", "⟧ ", " ".join(self.text.split()))
        return re.sub(r"\bi\.i\.d\.?|\bIID\b|independent(?:ly)?(?:,| and)? identically distributed", "iid", text)

    def before(self, place: int) -> str:
        """The words that introduce a formula. A new clause after a display leaves the earlier ones behind."""
        text = self.text.partition(f"⟦{place}⟧")[0]
        display = next((k for k in reversed(range(place)) if self.formulas[k].is_display), None)
        clause = text.partition(f"⟦{display}⟧")[2]
        return clause if len(clause.split()) > 3 else text


def sentences(pieces: Iterable[Piece]) -> Iterator[Sentence | Heading | Break]:
    """A sentence runs on through a display, though Markdown sets that as a paragraph. Only closing breaks come out."""
    current, is_broken = Sentence(opens_paragraph=True), False
    for piece in pieces:
        if isinstance(piece, Heading) or (isinstance(piece, Break) and piece.closes):
            yield from (current, piece)
            current = Sentence(opens_paragraph=True)
        elif isinstance(piece, Break):
            is_broken = True
        elif isinstance(piece, Directive):
            current.directives.setdefault(len(current.formulas), []).append(piece)
        elif isinstance(piece, Formula) or piece.words.strip():
            if _ends_before(current, piece, is_broken):
                yield current
                current = Sentence(opens_paragraph=is_broken)
            is_broken = False
            if isinstance(piece, Formula):
                current.text += f" ⟦{len(current.formulas)}⟧"
                current.formulas.append(piece)
                continue
            first, *rest = _FULL_STOP.split(piece.words.replace("⟦", "["))
            current.text += " " + " ".join(first.split())
            for words in rest:
                yield current
                current = Sentence(" ".join(words.split()))
    yield current


def _ends_before(sentence: Sentence, piece: Formula | Text, is_broken: bool) -> bool:
    if len(sentence.formulas) >= _MOST_FORMULAS:
        return True
    if not (sentence.text.endswith("⟧") and sentence.formulas[-1].is_display):
        return is_broken and not (isinstance(piece, Formula) and piece.is_display)
    return isinstance(piece, Text) and piece.words.lstrip()[0].isupper()


def introduced(row: Row) -> list[str]:
    r"""The names that a formula introduces: those of `x, y`, of `x \in S`, or of `X = …`."""
    parts = [part for part in listed(split(row, ("=", ":=", r"\in", r"\sim", ">"))[0][0]) if text_of(part) != r"\dots"]
    return [text_of(part) for part in parts] if all(len(part) == 1 and part[0].name for part in parts) else []
