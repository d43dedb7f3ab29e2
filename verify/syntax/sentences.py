"""A claim or a given as a sentence: statements, and the conditions that words such as "for" put on them."""

from collections.abc import Container
from dataclasses import dataclass, field, replace

from verify.syntax.chains import Chain, chains_of
from verify.syntax.layout import Form, Node, Row, has_sign, is_name, listed, names_in, split, text_of
from verify.syntax.layout.nodes import BARS
from verify.syntax.layout.vocabulary import ARROWS, CONNECTIVES, RELATIONS, words
from verify.syntax.tokens import Unreadable

QUANTIFYING = words(r"for if when whenever \forall") | {f"for {word}" for word in words(r"all each every any \forall")}
_WAYS = ({"<", r"\le"}, {">", r"\ge"})
_KIN = [*map(words, ("x y z w", "u v w", "r s t", "p q r", "i j k l", "m n", "a b c d", r"\alpha \beta \gamma"))]
_PLAIN = words("and with where let assume suppose then so hence thus") | {""}
_CONNECTING = {"or": r"\lor", "iff": r"\iff", "if and only if": r"\iff"} | {arrow: arrow for arrow in ARROWS}


@dataclass
class Sentence:
    statements: list[Row] = field(default_factory=list)
    conditions: list[Row] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # words that were not understood, and may be conditions too
    asides: list[Row] = field(default_factory=list)  # the statements that only a comma or a gap introduces


def sentence_of(row: Row, conditional: Container[str]) -> Sentence:
    """`conditional` has the words that open a condition."""
    sentence, chains = Sentence(), _with_shared_bounds(chains_of(row))
    in_condition = False
    for chain in chains:
        sentence.remarks += chain.comments
        lead = chain.lead.lower().strip(",. ")
        goes_on = in_condition and lead in ("", "and") and (bool(sentence.statements) or chain is not chains[-1])
        in_condition = goes_on or lead in conditional or (bool(sentence.statements) and _is_range(chain))
        if not in_condition:
            _add_statement(sentence, chain, lead)
        elif sentence.statements:
            sentence.conditions.append(chain.row)
        else:
            condition, statement = _opening(chain.row, chain is chains[-1])
            sentence.conditions.append(condition)
            sentence.statements += [statement] if statement else []
            in_condition = not statement
    return sentence


def _with_shared_bounds(chains: list[Chain]) -> list[Chain]:
    """`0 < x, y < 1` is parted at its comma, but puts both letters between both bounds."""
    result = chains[:1]
    for chain in chains[1:]:
        first = result[-1]
        signs = first.signs + chain.signs
        is_monotone = len(first.signs) == len(chain.signs) == 1 and any({s.text for s in signs} <= way for way in _WAYS)
        letters = [first.members[-1], *listed(chain.members[0])]
        is_bound = not names_in(first.members[0]) or _is_negative_of(first.members[0], chain.members[-1])
        is_bound = is_bound or _are_kin(letters, first.members[0])
        if is_monotone and chain.lead == "," and is_bound and all(map(_is_letter, letters)):
            result[-1:] = [
                replace(chain if place else first, members=(first.members[0], letter, chain.members[1]), signs=signs)
                for place, letter in enumerate(letters)
            ]
        else:
            result.append(chain)
    return result


def _are_kin(letters: list[Row], bound: Row) -> bool:
    """Whether the letters go together, as x and y do in `a < x, y < b`, and the bound is not of their kind."""
    names = [names_in(tuple(node.bare for node in letter)) for letter in letters]
    groups = [*_KIN, names[0]]
    is_list = len({*map(text_of, letters)}) == len(letters)
    return is_list and any(all(n <= group for n in names) and group.isdisjoint(names_in(bound)) for group in groups)


def _is_negative_of(low: Row, high: Row) -> bool:
    return low[0].sign == "-" and text_of(low[1:]) == text_of(high)


def _is_letter(row: Row) -> bool:
    """Bare, or between bars."""
    return is_name(row) or (len(row) == 1 and row[0].bracket == BARS and is_name(row[0].inside))


def _is_range(chain: Chain) -> bool:
    r"""`i = 1, \dots, n`."""
    return [sign.text for sign in chain.signs] == ["="] and {",", r"\dots"} <= {node.sign for node in chain.members[1]}


def _opening(row: Row, is_all: bool) -> tuple[Row, Row]:
    r"""The condition of `\forall x > 0: …` or `\forall x, …`, and what follows it."""
    condition = split(row, (":",))[0][0]
    if condition == row and is_all and not has_sign(listed(row)[0], RELATIONS):
        condition = listed(row)[0]
    return condition, row[len(condition) + 1 :]


def _add_statement(sentence: Sentence, chain: Chain, lead: str) -> None:
    last = sentence.statements[-1] if sentence.statements else ()
    sign = r"\land" if lead == "and" and has_sign(last, ARROWS | CONNECTIVES) else _CONNECTING.get(lead)
    if last and sign:
        sentence.statements[-1] += (Node(Form.SIGN, sign, chain.lead_token or chain.row[0].token), *chain.row)
    elif chain.lead == "," and has_sign(last, ARROWS):
        raise Unreadable(r"a comma beside an arrow may mean “and” or “or”; write `\land` or `\lor`", chain.lead_token)
    elif lead in _PLAIN or lead in ARROWS:
        sentence.statements.append(chain.row)
        sentence.asides += [chain.row] if last and not lead and not chain.starts_row else []
    else:
        raise Unreadable(f"the words “{chain.lead}” were not understood", chain.lead_token)
