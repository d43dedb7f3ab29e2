"""A claim or a given as it is typed into a shell or a list, which is often not quite LaTeX."""

import re

from verify.syntax.layout import Row, has_sign, parse
from verify.syntax.layout.vocabulary import GREEK, RELATIONS

_DELIMITERS = (("$$", "$$"), ("$", "$"), (r"\[", r"\]"), (r"\(", r"\)"))
_LETTERS = "|".join(sorted(name[1:] for name in GREEK if len(name) > 3 and name != r"\eta"))
_WORD = (
    "(?:for|all|every|each|if|iff|and|or|where|when|whenever|with|then|is|are|even|odd|positive|negative|nonnegative"
    "|otherwise|nonzero|symmetric|orthogonal|invertible|definite|semidefinite|random|independent|iid"
    "|integer|real|complex)"
)
_PIECE = re.compile(
    rf"""\\(?:text\w*|math(?:rm|sf|it|tt)|mbox|operatorname\*?)\s*\{{[^{{}}]*\}} | \\[A-Za-z]+ | \\.
    | (?<=\s)(?P<prose>{_WORD}(?:\ {_WORD})*)(?!\S)
    | (?P<command>(?:{_LETTERS}|infty)(?![A-Za-z]) | (?:sum|prod|int)(?=_))
    | (?P<identity>Id\b)
    | [A-Za-z]+
    | (?P<percent>%(?=[^\n]{{0,200}}\Z))""",
    re.VERBOSE,
)


def parse_typed(text: str) -> Row:
    text = text.strip()
    for opener, closer in _DELIMITERS:
        if text.startswith(opener) and text.endswith(closer):
            text = text[len(opener) : -len(closer)]
            break
    row = parse(text := _PIECE.sub(_as_latex, text))
    # To TeX a tilde is a space, which would leave `X ~ N(0, 1)` with no sign.
    is_drawn = text.count("~") == 1 and "\\text{ " not in text and not has_sign(row, RELATIONS | {r"\perp"})
    return parse(text.replace("~", r"\sim ")) if is_drawn else row


def _as_latex(piece: re.Match[str]) -> str:
    forms = {"prose": r"\text{{ {} }}", "command": r"\{}", "identity": r"\mathrm{{{}}}", "percent": r"\{}"}
    return forms.get(piece.lastgroup or "", "{}").format(piece[0])
