"""A display as its statements: chains of members joined by relation signs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from verify.syntax.layout import (
    Form,
    Node,
    Row,
    has_sign,
    layout,
    names_in,
    split,
    text_of,
    unmarked,
    walk,
    without_modulus,
)
from verify.syntax.layout.vocabulary import ARROWS, CONNECTIVES, INFIX, MARKS, RELATIONS
from verify.syntax.tokens import Token

_BREAK = "\\\\"
_PUNCTUATION = (",", ";", ".", "?")
_REASON = re.compile(r"(?:because|since|by|using|from|as|where|define|see)\b", re.IGNORECASE)
_STATING = RELATIONS | {r"\perp"}


@dataclass(frozen=True)
class Sign:
    text: str
    token: Token
    note: str = ""  # the LaTeX set over or under it
    starts_row: bool = False

    @property
    def node(self) -> Node:
        note = ((Node(Form.TEXT, self.note, self.token),),) if self.note else ()
        return Node(Form.SIGN, self.text, self.token, note)


@dataclass(frozen=True)
class Chain:
    """A formula with "and", "or" or "not" in it is one member. The first member is empty after a leading sign."""

    members: tuple[Row, ...]
    signs: tuple[Sign, ...] = ()
    lead: str = ""  # what joins it to the chain before: a comma, an arrow, `\forall`, or words
    comments: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    starts_row: bool = False
    lead_token: Token | None = None

    @property
    def row(self) -> Row:
        rest = (
            node for sign, member in zip(self.signs, self.members[1:], strict=True) for node in (sign.node, *member)
        )
        return (*self.members[0], *rest)


@dataclass
class _Draft:
    nodes: list[Node] = field(default_factory=list)
    lead: str = ""
    lead_token: Token | None = None
    comments: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    starts_row: bool = False
    row_starts: set[int] = field(default_factory=set)
    states: bool = False  # it has a relation sign

    def add(self, nodes: Sequence[Node]) -> None:
        self.nodes += nodes
        self.states = self.states or has_sign(tuple(nodes), _STATING)


def chains(tokens: Sequence[Token]) -> list[Chain]:
    return chains_of(layout(tokens))


def chains_of(row: Row) -> list[Chain]:
    drafts: list[_Draft] = []
    main: _Draft | None = None  # the chain that a row starting with a sign continues
    for line, comments, labels in _lines(row):
        line = () if text_of(unmarked(line)) == r"\vdots" else line
        for index, draft in enumerate(_statements(line)):
            if index == 0 and len(draft.nodes) > 1 and _is_dots(draft.nodes[:1]) and draft.nodes[1].sign in RELATIONS:
                del draft.nodes[0]  # they stand for the member before
            if index == 0 and main and _continues(main, draft):
                main.row_starts.add(len(main.nodes))
                main.add(draft.nodes)
                main.comments += draft.comments
            elif draft.nodes or not drafts:
                drafts.append(draft)
                draft.starts_row = index == 0
                if index == 0 or draft.lead in ARROWS or not (main and main.states):
                    main = draft
            else:
                drafts[-1].comments += [draft.lead] if draft.lead not in ("", ",") else []
        if main:
            main.comments += comments
            main.labels += labels
    return [_chain(draft) for draft in drafts if draft.nodes]


def _lines(row: Row) -> list[tuple[Row, list[str], list[str]]]:
    """Each line's mathematics, its side comments and its labels."""
    if len(content := _trimmed(unmarked(row))) == 1 and content[0].form is Form.GRID and content[0].text == "array":
        grid, marks = content[0], [Node(Form.SIGN, mark, content[0].token) for mark in ("&", _BREAK)]
        row = tuple(
            node for line in grid.args for node in (*(n for cell in line for n in (*cell.inside, marks[0])), marks[1])
        )
    lines: list[list[Node]] = [[]]
    for node in row:
        if node.sign == _BREAK:
            lines.append([])
        else:
            lines[-1].append(node)
    result = []
    for line in lines:
        labels = [node.inside[0].text for node in line if node.sign == r"\label"]
        remarks = [node.inside[0].text for node in line if node.sign == r"\remark"]
        mathematics, comment = _without_comment(
            tuple(node for node in line if node.sign not in (r"\label", r"\remark"))
        )
        result.append((mathematics, [*remarks, *filter(None, [text_of(unmarked(comment))])], labels))
    return result


def _without_comment(line: Row) -> tuple[Row, Row]:
    """A side comment follows the mathematics after `&&`, or in brackets after a gap."""
    started = False
    for index, node in enumerate(line[:-1]):
        following = line[index + 1]
        if (
            started
            and following.bracket == "( )"
            and following.inside[:1]
            and following.inside[0].sign == r"\forall"
            and line[index].sign not in INFIX
        ):
            return (*line[: index + 1], *following.inside, *line[index + 2 :]), ()
        if started and node.sign in ("&", r"\quad") and line[index - 1].sign not in INFIX:
            is_remark = following.bracket in ("( )", "[ ]") and any(n.form is Form.TEXT for n in following.inside)
            is_remark = is_remark or (following.form is Form.TEXT and following.text.startswith(("(", "[")))
            is_last = (
                len(line) == index + 2 and len(following.word or following.text) > 3 and has_sign(line[:index], ("&",))
            )
            is_column = node.sign == "&" and (line[index - 1].sign == "&" or is_last)
            is_column = is_column and (following.form is Form.TEXT or bool(following.word))
            if is_remark or is_column:
                return line[:index], line[index:]
        if started and node.sign not in INFIX - {","} and _is_reason(following, line[index + 2 :]):
            return line[: index + 1], line[index + 1 :]
        started = started or node.sign not in MARKS
    return line, ()


def _is_reason(node: Node, rest: Row) -> bool:
    """Whether it is words in brackets that end the line."""
    words = unmarked(node.inside)[:1] if node.bracket == "( )" and not node.has_scripts else ()
    is_said = bool(words) and words[0].form is Form.TEXT and bool(_REASON.match(words[0].text))
    return is_said and not _trimmed(rest)


def _trimmed(row: Row) -> Row:
    end = len(row)
    while end and (row[end - 1].sign in _PUNCTUATION or row[end - 1].sign in MARKS):
        end -= 1
    return row[:end]


def _statements(line: Row) -> list[_Draft]:
    """Split at arrows, words, gaps and commas."""
    drafts, line = [_Draft()], _with_implications(line)
    last_relation = max((index for index, node in enumerate(line) if node.sign in _STATING), default=-1)
    content = [index for index, node in enumerate(line) if node.sign not in MARKS]
    for before, index in zip([-1, *content], content, strict=False):
        node, current = line[index], drafts[-1]
        if node.sign in ARROWS or node.sign == r"\forall" or _is_prose(node, current, line, index):
            if current.nodes:
                drafts.append(_Draft())
            elif current.lead not in ("", ",") and node.sign in ARROWS:
                current.comments.append(current.lead)
            keeps = not current.nodes and current.lead not in ("", ",") and node.sign not in ARROWS
            drafts[-1].lead = f"{current.lead} {node.text}" if keeps else node.text
            drafts[-1].lead_token = node.token
        elif node.sign in _PUNCTUATION and not current.nodes:
            continue
        elif current.nodes and _is_gap(line[before + 1 : index], current, node, index <= last_relation):
            drafts.append(_Draft(lead="," if current.nodes[-1].sign in _PUNCTUATION else ""))
            drafts[-1].add([node])
        else:
            current.add([node])
    return [part for draft in drafts for part in _at_commas(draft)]


def _with_implications(line: Row) -> Row:
    """The plain arrows of `2x = 8 → x = 4`. That of a limit leads to a value, or to other letters."""
    parts, arrows = split(line, (r"\to",))
    if not arrows or not all(has_sign(part, ("=",)) for part in parts):
        return line
    is_plain = not any(node.sub for node in walk(line))
    heads = [names_in(split(part, ("=",))[0][0]) for part in parts[1:]]
    is_solved = all(heads) and all(names_in(part) <= names_in(parts[0]) for part in parts) and is_plain
    return tuple(Node(Form.SIGN, r"\implies", n.token) if is_solved and n.sign == r"\to" else n for n in line)


def _is_prose(node: Node, current: _Draft, line: Row, index: int) -> bool:
    """Words join statements, unless they stand where a quantity must."""
    if node.form is not Form.TEXT:
        return False
    if current.nodes and not current.states and node.text.split()[0] not in ("and", "or", "where", "if", "for"):
        return False  # `X \text{ random}`
    following = next((line[at].sign for at in range(index + 1, len(line)) if line[at].sign not in MARKS), "")
    after_sign = bool(current.nodes) and current.nodes[-1].sign in INFIX - {",", ";"}
    return not after_sign and following not in RELATIONS and not node.has_scripts


def _is_gap(marks: Row, current: _Draft, node: Node, states_more: bool) -> bool:
    last = current.nodes[-1].sign
    if not states_more and not has_sign(marks, (r"\quad",)):
        return False
    if not marks or not current.states or node.sign in INFIX or node.sign == r"\dots":
        return False
    return last not in INFIX or (last in _PUNCTUATION and not has_sign(tuple(current.nodes[-2:]), (r"\dots",)))


def _at_commas(draft: _Draft) -> list[_Draft]:
    """A comma parts two statements. Items between them go with a range on their left, or else to the right."""
    nodes = _trimmed(tuple(draft.nodes))
    cuts: list[int] = []
    commas: list[int] = []
    seen = False
    for index, node in enumerate(nodes):
        if node.sign in _PUNCTUATION and seen:
            commas.append(index)
        elif node.sign in _STATING or (node.sign == ":" and commas):
            if commas:
                is_range = [
                    at for at in commas if nodes[at - 1].sign == r"\dots" and nodes[commas[0] - 1].form is Form.NUMBER
                ]
                later = [at for at in commas if is_range and at > is_range[0]]
                cuts.append(later[0] if later else commas[-1] if is_range else commas[0])
            seen, commas = True, []
    parts = [replace(draft, nodes=list(nodes[: cuts[0]] if cuts else nodes))]
    for start, end in zip(cuts, [*cuts[1:], len(nodes)], strict=False):
        parts.append(_Draft(list(nodes[start + 1 : end]), ",", nodes[start].token, states=True))
    return parts


def _continues(main: _Draft, draft: _Draft) -> bool:
    if not draft.nodes or not main.nodes:
        return False
    first, last = draft.nodes[0].sign, main.nodes[-1].sign
    if draft.lead:
        return first in RELATIONS and draft.lead not in ARROWS
    if first in RELATIONS or last in INFIX or not draft.states:
        return True
    # `+ c = d` goes on with a member, but `-c = d` may as well start an equation.
    return first in INFIX and (first != "-" or not main.states)


def _is_dots(nodes: Sequence[Node]) -> bool:
    return len(nodes) == 1 and nodes[0].sign in (r"\dots", r"\vdots")


def _skips_steps(member: Sequence[Node]) -> bool:
    """Whether dots after it stand for steps that are left out, and not for the rest of a list as in x₁ = … = xₙ."""
    return len(member) > 2


def _chain(draft: _Draft) -> Chain:
    members: list[list[Node]] = [[]]
    signs: list[Sign] = []
    is_logical = has_sign(tuple(draft.nodes), CONNECTIVES)
    for index, node in enumerate(draft.nodes):
        starts_row = index in draft.row_starts
        if node.sign in RELATIONS and not is_logical:
            sign = Sign(node.sign, node.token, text_of(node.sup or node.sub), starts_row or index == 0)
            sign = replace(sign, note=node.inside[0].text) if node.args else sign
            if starts_row and signs and not members[-1] and signs[-1].text == sign.text:
                signs[-1] = sign  # the sign was repeated across a line break
                continue
            if signs and _is_dots(members[-1]) and sign.text in ("=", signs[-1].text) and _skips_steps(members[-2]):
                signs[-1], members[-1] = replace(sign, text=signs[-1].text), []
                continue
            signs.append(sign)
            members.append([])
        elif not (starts_row and node.sign in (r"\cdot", r"\times", "+") and members[-1][-1:] == [node]):
            members[-1].append(node)
    rows = tuple(map(tuple, members))
    # One modulus at the end holds for the whole chain.
    if signs and (modulus := rows[-1][len(without_modulus(rows[-1])) :]):
        rows = (rows[0], *(row + modulus if row == without_modulus(row) else row for row in rows[1:]))
    comments, labels = tuple(draft.comments), tuple(draft.labels)
    return Chain(rows, tuple(signs), draft.lead, comments, labels, draft.starts_row, draft.lead_token)
