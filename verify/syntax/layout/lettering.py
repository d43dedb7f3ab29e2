"""Names: letters with their fonts and accents, and words."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from verify.syntax.layout.nodes import Form, Node, Row, text_of
from verify.syntax.layout.vocabulary import GREEK, PROSE, WORDS
from verify.syntax.tokens import Token

_SPELLED = WORDS.keys() - {"lg"} | {"pi", "mod"}
_DIFFERENTIAL = re.compile("d[r-z]")
_RUN_ON = ("sin", "cos", "tan", "log")  # typed with no space before a letter: `sinx`


def word(text: str, token: Token) -> Node:
    """An upright name, or prose."""
    if text == "mod":
        return Node(Form.SIGN, r"\bmod", token)
    if text.lower().replace(".", "") in PROSE and (text.islower() or len(text) > 2):
        return Node(Form.TEXT, text, token)
    return Node(Form.NAME, rf"\mathrm{{{WORDS.get(text, text)}}}", token)


def words(text: str, token: Token) -> list[Node]:
    r"""The content of `\text`."""
    stripped = " ".join(text.split())
    if not stripped:
        return []
    if stripped in (",", ".", ";"):
        return [Node(Form.SIGN, stripped, token)]
    if _DIFFERENTIAL.fullmatch(stripped):
        return [word("d", token), Node(Form.NAME, stripped[1], token)]
    is_word = stripped.isascii() and stripped.replace("-", "").isalnum() and stripped[0].isalpha()
    if is_word and (stripped == text or stripped in WORDS or stripped == "mod"):
        return [word(stripped, token)]
    return [Node(Form.TEXT, stripped, token)]


def in_font(font: str, nodes: list[Node]) -> list[Node]:
    result: list[Node] = []
    letters: list[Node] = []
    for node in nodes:
        if letters and (not _is_letter(node) or node.spaced or letters[-1].has_scripts):
            result += _run_in_font(font, letters)
            letters = []
        if _is_letter(node):
            letters += [*node.inside[:-1], replace(node, text=node.inside[-1].text, args=())] if node.args else [node]
        else:
            result.append(_one_in_font(font, node))
    return result + _run_in_font(font, letters)


def _is_letter(node: Node) -> bool:
    return node.form is Form.NAME and (len(node.text) == 1 or bool(node.args and node.word))


def _run_in_font(font: str, letters: list[Node]) -> list[Node]:
    text = "".join(letter.text for letter in letters)
    is_differential = _DIFFERENTIAL.fullmatch(text)
    if len(text) > 1 and not is_differential and (font in (r"\mathrm", r"\mathit") or text in WORDS):
        name = word(text, letters[0].token)
        return [replace(letters[-1], form=name.form, text=name.text, token=name.token, spaced=letters[0].spaced)]
    if is_differential and font == r"\mathrm":
        return letters
    return [_one_in_font(font, letter) for letter in letters]


def _one_in_font(font: str, node: Node) -> Node:
    if font == r"\mathit":
        return node
    if node.form is Form.NUMBER and node.text in "01" and font != r"\mathrm":
        return replace(node, form=Form.NAME, text=f"{font}{{{node.text}}}")
    if node.form is not Form.NAME or node.word:
        return node
    # The font goes inside the accents, so that a bold hatted x is a hatted bold x.
    accents, brace, core = node.text.rstrip("}").rpartition("{")
    if "\\math" in accents or "\\bold" in accents or (core in GREEK and font == r"\mathrm"):
        return node
    font = r"\boldsymbol" if core in GREEK and font == r"\mathbf" else font
    return replace(node, text=f"{accents}{brace}{font}{{{core}}}" + "}" * node.text.count("}"))


def accented(accent: str, row: Row, token: Token) -> Node:
    if len(row) == 1 and row[0].form is Form.NUMBER and row[0].text in "01" and accent == r"\vec":
        return replace(row[0], form=Form.NAME, text=rf"\mathbf{{{row[0].text}}}")
    if len(row) == 1 and row[0].form is Form.NAME and not row[0].sup:
        return replace(row[0], text=f"{accent}{{{row[0].text}}}", args=())
    return Node(Form.COMMAND, accent, token, (row,))


def with_bare_words(nodes: list[Node]) -> list[Node]:
    """With `tr(`, `Var(` and `sin x`, typed as plain letters, as the words that they spell."""
    return [node for run in runs_of(_with_increments(nodes)) for node in _spelled(run, _SPELLED)]


def runs_of(nodes: Iterable[Node]) -> Iterator[list[Node]]:
    """Letters that were typed with nothing between them, and each other node alone."""
    run: list[Node] = []
    for node in nodes:
        are_letters = bool(run) and len(run[-1].latex) == len(run[-1].name) == len(node.name) == 1
        if not (are_letters and node.token.start in _after(run[-1].token)):
            yield run
            run = []
        run.append(node)
    yield run


def _with_increments(nodes: list[Node]) -> list[Node]:
    r"""With `\Delta x` as one name."""
    result: list[Node] = []
    for node in nodes:
        is_letter = node.name and not node.word and not node.args and not node.spaced and node.name != r"\Delta"
        if is_letter and result and result[-1].latex == r"\Delta":
            delta = result.pop()
            node = replace(
                node, text=rf"\Delta {node.text}", token=delta.token, args=((delta, node.bare),), spaced=delta.spaced
            )
        result.append(node)
    return result


def with_words(row: Row, spelled: Container[str]) -> Row:
    """With each run of plain letters that spells one of those words as a name."""
    nodes = []
    for node in row:
        *args, sub, sup = (with_words(inner, spelled) for inner in node.rows)
        nodes.append(node if node.name and node.args else replace(node, args=tuple(args), sub=sub, sup=sup))
    return tuple(node for run in runs_of(nodes) for node in _spelled(run, spelled))


def _after(token: Token) -> tuple[tuple[int, int], ...]:
    """The places of a token that was typed straight after this one. All of a macro's text may share one place."""
    return (token.line, token.column + 1), (token.line, token.column)


def _spelled(run: list[Node], spelled: Container[str]) -> list[Node]:
    if len(run) == 4 and (head := text_of(tuple(run[:-1]))) in _RUN_ON and head in spelled:
        return [*_spelled(run[:-1], spelled), run[-1]]
    if not 1 < len(run) < 12 or (text := text_of(tuple(node.bare for node in run))) not in spelled:
        return run
    letters = tuple(node.bare for node in run)
    name = word(text, run[0].token)
    return [replace(run[-1], form=name.form, text=name.text, token=name.token, args=(letters,), spaced=run[0].spaced)]
