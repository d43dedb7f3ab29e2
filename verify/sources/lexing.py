"""A LaTeX file as tokens: without comments and verbatim text, but with a token for each directive and blank line."""

import re
from collections.abc import Iterator

from verify.sources.blocks import DIRECTIVE
from verify.sources.stream import PARAGRAPH, UNCLOSED
from verify.syntax.tokens import Token, tokenize

NOTE = "%note "  # starts the token for a directive

_VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|alltt|filecontents|tikzpicture"
_UNREAD = re.compile(
    rf"""\\begin\{{(?P<name>(?:{_VERBATIM})\*?)\}}(?![ ]*[}}\\])(?s:.*?)(?:\\end\{{(?P=name)\}}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^\w\s{{\[]).{{0,500}}?(?P=mark)
    | \\(?:url|href)\{{[^{{}}\n]*\}}
    | \\makeat(?P<at>letter|other)\b
    | (?P<kept>\\[^a-zA-Z\n])
    | %(?P<comment>.*)(?P<joined>\n[ \t]*+(?!\n))?
    | (?P<blank>\n\s*\n)
    | (?P<pause>\n)""",
    re.VERBOSE,
)


def tokens_of(text: str, line: int, is_package: bool = False) -> Iterator[Token]:
    at = margin = 0
    has_at = is_package  # whether @ is a letter
    for match in _UNREAD.finditer(text):
        if match["kept"]:
            continue
        yield from tokenize(text[at : match.end() if match["pause"] else match.start()], line, at - margin + 1, has_at)
        if match["blank"]:
            yield Token(PARAGRAPH, line)
        elif match["at"]:
            has_at = is_package or match["at"] == "letter"
        elif match["name"] and not match[0].endswith(rf"\end{{{match['name']}}}"):
            yield Token(rf"{UNCLOSED}\begin{{{match['name']}}}", line)
        elif DIRECTIVE.match(comment := (match["comment"] or "").lstrip("%")):
            yield Token(NOTE + comment, line)
        at = match.end()
        if "\n" in match[0]:
            line, margin = line + match[0].count("\n"), match.start() + match[0].rindex("\n") + 1
    yield from tokenize(text[at:], line, at - margin + 1, has_at)
