"""Matching the delimiters of a row. One that has no partner is broken, and leaves the rest of the row as it is."""

from collections.abc import Iterable
from dataclasses import replace

from verify.syntax.layout.nodes import BARS, DOUBLE_BARS, ROUND, Form, Node, Row, span_of
from verify.syntax.layout.vocabulary import ADDITIVE, ARROWS, BIG, INFIX, MARKS, OPENERS, RELATIONS

_OPENERS = OPENERS | {r"\left.": r"\right|"}
_CLOSERS = frozenset(_OPENERS.values())
_UNDIRECTED = {r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|", r"\right|": "|"}
_BARS = {"|": BARS, r"\|": DOUBLE_BARS}
_BOUNDARIES = RELATIONS | ARROWS | {",", ";", r"\land", r"\lor"}  # no pair of bars holds one of these
_NEED_OPERAND = INFIX | BIG | {r"\mid", r"\neg", r"\int", r"\nabla", r"\partial"}


def unmarked(row: Iterable[Node]) -> Row:
    """The row without its line breaks, alignment and labels."""
    return tuple(node for node in row if node.sign not in MARKS)


def finished(nodes: list[Node]) -> Row:
    return unmarked(matched(nodes))


def matched(nodes: list[Node]) -> Row:
    out: list[Node] = []
    opened: list[int] = []
    for node in nodes:
        if node.sign in _OPENERS:
            opened.append(len(out))
        elif node.sign in _CLOSERS:
            while node.sign not in _UNDIRECTED and opened and out[opened[-1]].sign in _UNDIRECTED:
                _give_up(out, opened.pop())
            if opened and _closes(node.sign, out[opened[-1]].sign):
                opener, *inside = out[(start := opened.pop()) :]
                out[start:] = [_bracket(f"{opener.sign} {node.sign}", opener, _with_bars(unmarked(inside)), node)]
                continue
            node = _unmatched(node)
        out.append(node)
    for index in opened:
        _give_up(out, index)
    return _with_bars(tuple(out))


def _closes(closer: str, opener: str) -> bool:
    return _OPENERS[opener] == closer or (opener in "([" and closer in ")]")


def _give_up(out: list[Node], index: int) -> None:
    out[index] = _unmatched(out[index])


def _unmatched(node: Node) -> Node:
    if node.sign in _UNDIRECTED:
        return replace(node, text=_UNDIRECTED[node.sign])
    return replace(node, form=Form.BROKEN, text=f"the bracket `{node.text}` has no partner")


def _bracket(text: str, opener: Node, inside: Row, closer: Node) -> Node:
    if opener.has_scripts:
        return Node(Form.BROKEN, f"a script follows the opening `{opener.text}`", opener.token, (inside,))
    closer = replace(closer, span=span_of((opener, closer)))
    if text == ROUND and len(inside) == 1 and inside[0].command == r"\atop":
        return replace(closer, form=Form.COMMAND, text=r"\binom", token=opener.token, args=inside[0].args)
    if text == BARS and len(inside) == 1 and inside[0].bracket == BARS and not inside[0].has_scripts:
        text, inside = DOUBLE_BARS, inside[0].inside
    return replace(closer, form=Form.BRACKET, text=text, token=opener.token, args=(inside,), spaced=opener.spaced)


def _with_bars(row: Row) -> Row:
    if not any(node.sign in _BARS or node.sign == r"\mid" for node in row):
        return row
    result: list[Node] = []
    segment: list[Node] = []
    for node in row:
        if node.sign in _BOUNDARIES:
            result += [*_paired(segment), node]
            segment = []
        else:
            segment.append(node)
    return (*result, *_paired(segment))


def _paired(nodes: list[Node]) -> list[Node]:
    if any(node.sign == r"\mid" and _expects_operand(nodes, index) for index, node in enumerate(nodes)):
        nodes = [replace(node, text="|") if node.sign == r"\mid" else node for node in nodes]
    for spelling in (_doubled(nodes), nodes):
        if (roles := _roles(spelling)) is not None:
            return _folded(spelling, roles)
    return [
        replace(node, form=Form.BROKEN, text="the bars do not pair up") if node.sign in _BARS else node
        for node in nodes
    ]


def _doubled(nodes: list[Node]) -> list[Node]:
    """With `||` as a double bar."""
    result: list[Node] = []
    for node in nodes:
        if node.sign == "|" and result and result[-1].sign == "|" and not result[-1].has_scripts:
            result[-1] = replace(node, text=r"\|")
        else:
            result.append(node)
    return result


def _expects_operand(nodes: list[Node], index: int) -> bool:
    return index == 0 or nodes[index - 1].sign in _NEED_OPERAND


def _roles(nodes: list[Node]) -> dict[int, str] | None:
    """For each bar "open", "close" or "alone". A bar closes as early as it can, and stands alone only if it must."""
    bars = [index for index, node in enumerate(nodes) if node.sign in _BARS]
    for spare in (0, 1):
        # Each state: the roles so far and the open bars, as linked lists; how many are placed; the spare bars left.
        pending: list[tuple[_Roles, _Open, int, int]] = [(None, None, 0, spare)]
        for _ in range(200 + 8 * len(bars)):
            if not pending:
                break
            roles, opened, count, left = pending.pop()
            if count == len(bars):
                if opened is None:
                    return _unrolled(roles, bars)
                continue
            node = nodes[index := bars[count]]
            follows_bar = count > 0 and bars[count - 1] == index - 1 and roles is not None and roles[0] != "close"
            after_operand = not follows_bar and not _expects_operand(nodes, index)
            following = nodes[index + 1].sign if index + 1 < len(nodes) else "="
            before_operand = not node.has_scripts and (following not in INFIX or following in ADDITIVE - {"+"})
            if after_operand and opened is None and (node.sub or (left and before_operand)):
                pending.append((("alone", roles), None, count + 1, left if node.sub else 0))
            if before_operand:
                pending.append((("open", roles), (node.sign, opened), count + 1, left))
            if after_operand and opened and opened[0] == node.sign:
                pending.append((("close", roles), opened[1], count + 1, left))
    return None


_Roles = tuple[str, "_Roles"] | None
_Open = tuple[str, "_Open"] | None


def _unrolled(roles: _Roles, bars: list[int]) -> dict[int, str]:
    result = {}
    for index in reversed(bars):
        assert roles is not None
        result[index], roles = roles
    return result


def _folded(nodes: list[Node], roles: dict[int, str]) -> list[Node]:
    out: list[Node] = []
    opened: list[int] = []
    for index, node in enumerate(nodes):
        match roles.get(index):
            case "open":
                opened.append(len(out))
                out.append(node)
            case "close":
                opener, *inside = out[(start := opened.pop()) :]
                out[start:] = [_bracket(_BARS[node.sign], opener, unmarked(inside), node)]
            case "alone" if node.sign == "|":
                out.append(replace(node, text=r"\rvert" if node.sub else r"\mid"))
            case _:
                out.append(node)
    return out
