"""Nodes that join their neighbours, once a whole group is known."""

import re
from dataclasses import replace

from verify.syntax.layout import vocabulary as known
from verify.syntax.layout.brackets import finished
from verify.syntax.layout.lettering import word
from verify.syntax.layout.nodes import Form, Node

_INITIAL = re.compile(r"\\math(?:cal|bb)\{([A-Z])\}")


def _ends_word(node: Node) -> bool:
    r"""The rest of a name in two fonts, such as `\mathbb{V}\mathrm{ar}`."""
    return len(node.word) > 1 and node.word.islower() and node.word not in known.WORDS and not node.spaced


def with_infix(nodes: list[Node]) -> list[Node]:
    r"""With `a \over b` as a fraction, `\arg\max` as one word, and `\{` before an array as cases."""
    result: list[Node] = []
    for index, node in enumerate(nodes):
        if node.sign in (r"\over", r"\choose", r"\atop"):
            command = {r"\over": r"\frac", r"\choose": r"\binom"}.get(node.sign, node.sign)
            return [Node(Form.COMMAND, command, node.token, (finished(result), finished(nodes[index + 1 :])))]
        if result and result[-1].word == "arg" and node.word in ("max", "min"):
            result[-1] = replace(node, text=rf"\mathrm{{arg{node.word}}}", args=(), sub=node.sub or result[-1].sub)
        elif result and (initial := _INITIAL.fullmatch(result[-1].latex)) and _ends_word(node):
            whole = word(initial[1] + node.word, result[-1].token)
            result[-1] = replace(node, text=whole.text, token=whole.token, args=(), spaced=result[-1].spaced)
        elif result and result[-1].sign == r"\{" and node.form is Form.GRID and node.text == "array":
            closed = index + 1 < len(nodes) and nodes[index + 1].sign == r"\}"
            result[-1:] = [result[-1], node] if closed else [replace(node, text="cases")]
        else:
            result.append(node)
    return result
