"""Prose cut into sentences, with a mark in the place of each formula."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from verify.sources import Block, Break, Directive, Formula, Heading, Text
from verify.syntax.layout import Form, Row, listed, split, text_of
from verify.syntax.tokens import tokenize, untokenize

MARK = r"⟦(\d+)⟧"  # the number is a position in `Sentence.formulas`
NAMES = r"(?P<names>⟦\d+⟧(?:(?:(?:,? and| ,|,)+| and the(?: [\w-]+){1,3}) ⟦\d+⟧){0,8})"  # a list of formulas

_FULL_STOP = re.compile(
    r"(?<=\?)[\"')]*(?:\s+|$)|(?<!\bi\.e)(?<!\be\.g)(?<!\b[Ee]q)(?<!\b[a-z]\.[a-z])(?<!\bcf)[.!]+[\"')]*(?:\s+|$)|。"
)
_VALUE = re.compile(r" ?([a-zA-Z]|\\[a-z]+) ?(=|[<>]|\\[lg]eq?\b)")
_VERB = re.compile(r"(?:is|are|be|denotes?|depends?|var(?:y|ies))\b")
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

    def between(self, place: int) -> str:
        """The words just before that formula, with its mark; past the last one, those that close the sentence."""
        words = self.text.partition(f"⟦{place - 1}⟧")[2] if place else self.text
        return words.partition(f"⟦{place}⟧")[0] + " ⟦" * (place < len(self.formulas))

    def before(self, place: int) -> str:
        """The words that introduce a formula. A new clause after a display leaves the earlier ones behind."""
        text = self.text.partition(f"⟦{place}⟧")[0]
        display = next((k for k in reversed(range(place)) if self.formulas[k].is_display), None)
        clause = text.partition(f"⟦{display}⟧")[2]
        return clause if len(clause.split()) > 3 else text


def sentences(blocks: Iterable[Block]) -> Iterator[Sentence | Heading | Break]:
    """A sentence runs on through a display, though Markdown sets that as a paragraph. Only closing breaks come out."""
    current, is_broken = Sentence(opens_paragraph=True), False
    for block in blocks:
        if isinstance(block, Heading) or (isinstance(block, Break) and block.closes):
            yield from (current, block)
            current = Sentence(opens_paragraph=True)
        elif isinstance(block, Break):
            is_broken = True
        elif isinstance(block, Directive):
            current.directives.setdefault(len(current.formulas), []).append(block)
        elif isinstance(block, Formula) or block.words.strip():
            if _ends_before(current, block, is_broken):
                yield current
                current = Sentence(opens_paragraph=is_broken)
            is_broken = False
            if isinstance(block, Formula) and (both := _as_alternatives(current, block)):
                current.text, current.formulas[-1] = current.text[: current.text.rindex("⟧") + 1], both
                continue
            if isinstance(block, Formula):
                current.text += f" ⟦{len(current.formulas)}⟧"
                current.formulas.append(block)
                continue
            first, *rest = _FULL_STOP.split(block.words.replace("⟦", "["))
            current.text += " " + " ".join(first.split())
            for words in rest:
                yield current
                current = Sentence(" ".join(words.split()))
    yield current


def _as_alternatives(sentence: Sentence, formula: Formula) -> Formula | None:
    """`x = 1` or `x = 2` as one formula. Two values of one unknown are alternatives even if "and" joins them."""
    joint = sentence.text.rpartition("⟧")[2].strip(" ,")
    if (
        not sentence.formulas
        or joint not in ("or", "and", "")
        or formula.is_display
        or sentence.formulas[-1].is_display
    ):
        return None
    last = sentence.formulas[-1]
    values = [_VALUE.match(untokenize(one.tokens[:12])) for one in (last, formula)]
    if not (values[0] and values[1] and values[0][1] == values[1][1]) or (
        joint != "or" and {values[0][2], values[1][2]} != {"="}
    ):
        return None
    word = [formula.tokens[0]._replace(text=token.text) for token in tokenize(r"\text{ or }")]
    return last._replace(tokens=(*last.tokens, *word, *formula.tokens))


def _ends_before(sentence: Sentence, block: Formula | Text, is_broken: bool) -> bool:
    if len(sentence.formulas) >= _MOST_FORMULAS:
        return True
    if not (sentence.text.endswith("⟧") and sentence.formulas[-1].is_display):
        return is_broken and not (isinstance(block, Formula) and block.is_display)
    first = block.words.lstrip()[0] if isinstance(block, Text) else ""
    return first.isupper() or (is_broken and first.isdigit())


def in_words(row: Row) -> tuple[str, list[Row]]:
    """As a sentence of prose, with its formulas."""
    text, rows = "", list[Row]()
    for is_text, run in groupby(row, lambda node: node.form is Form.TEXT):
        if is_text:
            words = " ".join(node.text for node in run).lstrip("-")
            text += f" {'is ' * (text == ' ⟦0⟧' and not _VERB.match(words))}{words}"
        else:
            text += f" ⟦{len(rows)}⟧"
            rows.append(tuple(run))
    return text.strip(), rows


def introduced(row: Row) -> list[str]:
    r"""The names that a formula introduces: those of `x, y`, of `x \in S`, or of `X = …`."""
    parts = [
        part for part in listed(split(row, ("=", ":=", ":", r"\in", r"\sim", ">"))[0][0]) if text_of(part) != r"\dots"
    ]
    return [text_of(part) for part in parts] if all(len(part) == 1 and part[0].name for part in parts) else []
