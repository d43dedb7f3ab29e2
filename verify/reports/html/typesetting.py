"""LaTeX and witnesses as MathML. What cannot be typeset is shown as text."""

import html
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from xml.etree import ElementTree

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from verify.reports.wording import one_line, printable

_CONVERTER = LatexToMathML(macros={"mathbbm": r"\mathbb{#1}", "bm": r"\boldsymbol{#1}"}, fancy_error=False)
_MOST_CHARACTERS = 4000
_MOST_NESTING = 64
_MOST_UNCLOSED = 12

_TOKEN = re.compile(r"(?:\\(?:left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z])\s*)?(?:\\[a-zA-Z]+|\\?.)", re.DOTALL)
_FENCE = re.compile(r"(?i)\\u?([lr])[lr]?(angle|floor|ceil|vert|brace|brack|bracket|paren|group|moustache|corner|bag)")

_RELATIONS = frozenset("=≠<>≤≥≺≻⪯⪰⟹⟺")
_BRACKETS = dict.fromkeys("([{⟨", 1) | dict.fromkeys(")]}⟩", -1)
_ROW = r"\[[^\[\]]*\]"
_MATRIX = re.compile(rf"(\[{_ROW}(?:,\s*{_ROW})*\])")
_HTML_ENTITY = re.compile("&(?!lt;|gt;|amp;)[A-Za-z]+;")  # one that XML lacks
_QUOTED = re.compile("`([^`]+)`")
_WORDS = re.compile(r"(?<![\\\w{])[A-Za-z]{2,}\s+[A-Za-z]{2,}|\b(?:is|are|an?) [a-z]{3,}")


def formula(latex: str) -> Markup:
    if len(latex) <= _MOST_CHARACTERS and _is_tame(latex):
        with suppress(LatexError, ElementTree.ParseError, RecursionError):
            mathml = _CONVERTER.convert_with_local_state(printable(latex), displaystyle=True)
            return _breakable(ElementTree.fromstring(_HTML_ENTITY.sub(lambda name: html.unescape(name[0]), mathml)))
    return Markup("<code>{}</code>").format(one_line(latex, _MOST_CHARACTERS))


def _breakable(math: ElementTree.Element) -> Markup:
    """Browsers do not break a formula, so each side is a box, and each summand in it a formula of its own."""
    sides: list[list[ElementTree.Element]] = []
    depth = 0
    for node in math:
        sign = node.text if node.tag == "mo" else None
        is_cut = depth == 0 and not node.attrib and sign in _RELATIONS | {"+", "−"}
        depth += sum(_BRACKETS.get(inner.text or "", 0) for inner in node.iter("mo"))
        is_gap = depth == 0 and node.tag == "mspace" and node.get("width") == "1em"  # between the links of a chain
        if not sides or is_gap or (is_cut and sign in _RELATIONS):
            sides.append([])
        if not sides[-1] or is_cut:
            sides[-1].append(ElementTree.Element("math", displaystyle="true"))
        if is_cut:
            node.set("form", "infix")  # it keeps its spacing, though it now comes first
        sides[-1][-1].append(node)
    written = (
        "".join(ElementTree.tostring(part, "unicode", short_empty_elements=False) for part in side) for side in sides
    )
    return Markup("".join(f'<span class="side">{side}</span>' for side in written))


def is_prose(latex: str) -> bool:
    """A statement in words is better left as text, since a browser cannot break it inside a formula."""
    return bool(re.fullmatch(r"\\text\{[^{}]*\}", latex))


def given(text: str) -> Markup:
    """A given is LaTeX, unless it is a sentence about a guess, which has its LaTeX in backticks."""
    is_sentence = "`" in text or _WORDS.search(re.sub(r"\\text[a-z]*\{[^{}]*\}", "", text))
    return worded(text) if is_sentence else formula(text)


def worded(text: str) -> Markup:
    """Words, with their LaTeX in backticks."""
    return _marked_up(text, _QUOTED, formula)


def sentence(text: str) -> Markup:
    """What a reason has in backticks is there to be found in the source or typed into it, so it is not typeset."""
    return _marked_up(text, _QUOTED, Markup("<code>{}</code>").format)


def values(text: str) -> Markup:
    """Plain text, with each `[[a,b],[c,d]]` in it set as a matrix."""
    return _marked_up(text, _MATRIX, _matrix)


def _marked_up(text: str, pattern: re.Pattern[str], mark_up: Callable[[str], Markup]) -> Markup:
    pieces = pattern.split(printable(text))
    return Markup().join(mark_up(piece) if index % 2 else piece for index, piece in enumerate(pieces))


def _matrix(text: str) -> Markup:
    def cell(entry: str) -> Markup:
        return Markup("<mtd><mn>{}</mn></mtd>").format(entry.strip().replace("-", "−"))

    rows = (Markup().join(map(cell, row[1:-1].split(","))) for row in re.findall(_ROW, text))
    table = Markup().join(Markup("<mtr>{}</mtr>").format(row) for row in rows)
    return Markup("<math><mrow><mo>[</mo><mtable>{}</mtable><mo>]</mo></mrow></math>").format(table)


def _is_tame(latex: str) -> bool:
    """The converter recurses in compiled code, and its time doubles with each bracket that is never closed."""
    outline = "".join(map(_mark, _TOKEN.findall(latex)))
    for _ in range(_MOST_NESTING):
        outline = re.sub(r"\(\)|\{\}", "", outline)
    return outline.count("(") + outline.count("{") <= _MOST_UNCLOSED


def _mark(token: str) -> str:
    """Each opening bracket is "(" and each group "{". A bracket does not reach past the end of a cell."""
    if token == "{" or re.match(r"\\left(?![a-zA-Z])", token):
        return "{"
    if token == "}" or re.match(r"\\right(?![a-zA-Z])", token):
        return "}"
    if token in ("&", "\\\\"):
        return "|"
    if fence := _FENCE.fullmatch(token):
        return "(" if fence[1] in "lL" else ")"
    category = unicodedata.category(token[-1]) if len(token) <= 2 else ""
    return {"Ps": "(", "Pe": ")"}.get(category, "")
