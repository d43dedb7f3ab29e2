"""Which parts of a stated claim are claimed, and which are conditions on the rest."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from verify.syntax.layout import Form, Node, Row, has_sign, is_name, listed, names_in, split, walk
from verify.syntax.layout.nodes import BARS, ROUND, SQUARE
from verify.syntax.layout.vocabulary import ARROWS, INFIX, ORDERS, RELATIONS, words
from verify.syntax.sentences import QUANTIFYING, sentence_of
from verify.syntax.tokens import Unreadable

_CONDITIONAL = (
    QUANTIFYING
    | words("where with given since because provided assuming")
    | {"provided that", "as long as", "given that"}
)
_BOUNDING = ORDERS | {r"\ne", r"\in", r"\notin"}
_NUMBER = re.compile(r"\((\d[\d.]*[a-z]?|\*+|\\star)\)")
_FOR_SORT = re.compile(r"for (?:all |any |every )?((?:(?:non-?)?(?:even|odd|real|integer|positive|negative|zero) ?)+)")


@dataclass(frozen=True)
class Parts:
    claims: list[Row]
    conditions: list[Row]
    doubtful: list[Row]  # those of the claims that may have been meant as conditions


def parts_of(row: Row) -> Parts:
    if exists := next((node for node in walk(row) if node.sign == r"\exists"), None):
        raise Unreadable("a claim that something exists is not read", exists.token)
    sentence = sentence_of(with_closing_condition(_with_opening_parted(_unnumbered(row))), _CONDITIONAL)
    if not (claims := [*sentence.statements]):
        raise Unreadable("the formula makes no claim; put a comma or a colon after a condition that opens it")
    conditions = [part for part in sentence.conditions if has_sign(part, RELATIONS) or _has_words(part)]
    main = next((claim for claim in claims if not _bounds(claim, names_in(claim))), ())
    for place, claim in enumerate(sentence.statements if main else ()):
        is_leading = place < sentence.statements.index(main) and not _is_joined(main, row)
        if (is_leading or claim in sentence.asides) and _bounds(claim, names_in(main)):
            claims.remove(claim)
            conditions.append(_unbracketed(claim))
    is_inline = bool(sentence.asides) or has_sign(row, (",",)) or _has_words(row)
    doubtful = [claim for claim in claims if (main or _has_words(row)) and _may_constrain(claim, claims, is_inline)]
    return Parts(claims, [*conditions, *((Node(Form.TEXT, remark),) for remark in sentence.remarks)], doubtful)


def _has_words(row: Row) -> bool:
    return any(node.form is Form.TEXT for node in row)


def _unnumbered(row: Row) -> Row:
    r"""Without the number of `(2) \quad …` or `… \quad (2)`."""
    if len(row) > 2 and row[1].sign == r"\quad" and _NUMBER.fullmatch(row[0].latex):
        row = row[2:]
    return row[:-2] if len(row) > 2 and row[-2].sign == r"\quad" and _NUMBER.fullmatch(row[-1].latex) else row


def _with_opening_parted(row: Row) -> Row:
    """`x > 0: …` opens with a condition, and an "and" before the first arrow joins the premises."""
    (head, *_), colons = split(row, (":",))
    if colons and _bounds(head, names_in(head)):
        return (*head, replace(colons[0], text=","), *row[len(head) + 1 :])
    (premise, *_), arrows = split(row, ARROWS)
    if not arrows or any(node.form is Form.TEXT and node.text not in ("and", "or") for node in premise):
        return row
    signs = {"and": r"\land", "or": r"\lor"}
    joined = (Node(Form.SIGN, signs[node.text], node.token) if node.form is Form.TEXT else node for node in premise)
    return (*joined, *row[len(premise) :])


def with_closing_condition(row: Row) -> Row:
    r"""With `\quad (n \text{ even})`, `, n \text{ even}` and `\text{for even } n` as `\text{for } n \text{ even}`."""
    row = row[:-1] if row and row[-1].sign == "." else row
    if len(row) < 4 or not has_sign(row[:-1], RELATIONS):
        return row
    *before, last = row
    opener = Node(Form.TEXT, "for", last.token)
    if last.bracket in (ROUND, SQUARE) and not last.has_scripts and _stands_apart(before[-1], last):
        is_described = len(last.inside) > 1 and last.inside[0].name and last.inside[-1].form is Form.TEXT
        if is_described or (has_sign(last.inside, RELATIONS) and not _has_words(last.inside[:1])):
            return (*before, opener, *last.inside)
    if last.form is Form.TEXT and before[-1].name and before[-2].sign in (",", r"\quad"):
        return (*before[:-1], opener, *row[-2:])
    if last.name and before[-1].form is Form.TEXT and (sort := _FOR_SORT.fullmatch(before[-1].text)):
        return (*before[:-1], opener, last, replace(before[-1], text=sort[1]))
    return row


def _stands_apart(before: Node, bracket: Node) -> bool:
    r"""A thin space does not part `P\,(X > 0)` or an indicator from its bracket."""
    takes_it = before.sign in INFIX or before.text.rstrip("}").rpartition("{")[2] in ("P", "Pr", "I", "1", "E")
    return before.sign in (r"\quad", ",") or (bracket.spaced and bracket.bracket == ROUND and not takes_it)


def _unbracketed(row: Row) -> Row:
    return row[0].inside if len(row) == 1 and row[0].bracket == ROUND else row


def _bounds(row: Row, letters: frozenset[str]) -> bool:
    """Whether it compares some of those letters, and they stand only by themselves or between bars."""
    row = _unbracketed(row)
    items = [item for member in split(row, _BOUNDING)[0] for item in listed(member) if names_in(item) & letters]
    bare = [item[0].inside if len(item) == 1 and item[0].bracket == BARS else item for item in items]
    is_plain = all(_is_set(item) or (is_name(item) and not item[0].sup) for item in bare)
    return has_sign(row, _BOUNDING) and bool(bare) and is_plain


def _is_set(row: Row) -> bool:
    return is_name(row) and row[0].name.startswith(r"\mathbb")


def _is_joined(claim: Row, whole: Row) -> bool:
    r"""Whether a bound before the claim may be part of it: `x > 0 \text{ and } …`, `x > 0, y > 0 \iff …`."""
    (premise, *_), arrows = split(claim, (r"\iff", r"\impliedby"))
    follows_and = any(word.text == "and" and node is claim[0] for word, node in pairwise(whole))
    return follows_and or (bool(arrows) and _bounds(premise, names_in(premise)))


def _may_constrain(row: Row, claims: list[Row], is_inline: bool) -> bool:
    """A bound may be a condition on the other claims, and so may `a + b = 1` or `y = 2x` on the same line as they."""
    letters = frozenset(node.name for other in claims if other != row for node in walk(other) if not node.word) - {""}
    members = split(row, RELATIONS)[0]
    is_value = any(len(member) == 1 and member[0].form is Form.NUMBER for member in members)
    is_value = is_value or (is_name(members[0]) and has_sign(row, ("=",)))
    return _bounds(row, letters) or (is_inline and is_value and not letters.isdisjoint(names_in(row)))
