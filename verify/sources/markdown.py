"""Markdown, with the mathematics of Pandoc, Jupyter, Quarto, MyST and GitHub. Code and comments are left out."""

import re
from bisect import bisect_right

from verify.sources.blocks import DIRECTIVE, DISPLAYS, Break, Directive, Document, Formula, Heading, Text
from verify.sources.macros import Expander
from verify.syntax.tokens import tokenize

_MARK = re.compile(
    r"""^[ \t>]*(?P<fence>`{3,}|~{3,}|:{3,})(?P<info>[^`\n]*)$
    | ^\ {0,3}(?P<hashes>\#{1,6})[ \t]+(?P<title>.*)
    | ^(?P<underlined>[^\W\d][^\n$]*)\n(?P<rule>={3,}|-{3,})[ \t]*$
    | ^(?P<definition>\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b)
    | (?P<blank>\n(?:[ \t>]*\n)+)
    | ^[ \t>]*(?P<item>[-*+]|\d{1,3}[.)])[ \t]
    | (?P<comment><!--)
    | <(?P<html>pre|code|script|style)\b
    | (?P<role>\{\w+\}|:\w+:)?(?P<ticks>`+)
    | (?P<opener>\$\$|\$`?|\\{1,2}[\[(]|\\begin\{(?P<environment>\w+\*?)\})
    | \\.""",
    re.VERBOSE | re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w#])(.*?\n)(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_FRONT_MACRO = re.compile(r"""^\s+['"]?\\{1,2}([A-Za-z]+)['"]?:\s*(['"])(.*)\2\s*$""", re.MULTILINE)
_INDENTED = re.compile(r"(?:(?: {4}|\t).*(?:\n\s*?(?=^.)|\n|$))+", re.MULTILINE)
_PARAGRAPH_END = r"\n[ \t>]*(?:\n|```)"
# A display may have blank lines in it. One that runs into a heading or a sentence was never closed.
_DISPLAY_END = r"\n[ \t]*\n(?:#+ |```|<!--|\**(?:[^\W\d]{2,}[,:*]* ){2}|[^\W\d]{3,},? \$)"
_LABEL = re.compile(r"[ \t]*(?:\{#([\w:.-]+)\}|\(([\w:.-]+)\)[ \t]*$)", re.MULTILINE)
_OPTIONS = re.compile(r"(?:\n[ \t]*:[\w-]+:.*)*")
_PROSE_DIRECTIVES = re.compile(
    r"\{(?:prf:\w+|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|dropdown|toggle"
    r"|margin|sidebar|card|tab-item|tab-set|grid[\w-]*|exercise[\w-]*|solution[\w-]*|proof|theorem|div|=latex|=tex)\}"
)
_CODE_DIRECTIVES = re.compile(r"\{(?:code[\w-]*|literalinclude|mermaid|raw)\}")
_STATEMENTS = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "def": "definition"}
_STATEMENT = re.compile(r"(?:prf:|[{.])(theorem|lemma|corollary|proposition|definition|proof|example)|#(\w{3})-")


def _prose(text: str) -> str:
    text = re.sub(r"(?m)^[ \t]*>[ \t>]*", "", text)
    text = re.sub(r"\]\([^()\s]*\)|</?\w+[^<>\n]{0,200}>|[\[*]|(?<!\w)_+|_+(?!\w)", "", text)
    return re.sub(r"@(eq-[\w-]+)", r"\\eqref{\1}", text)


class MarkdownScanner:
    """Adds the blocks of one text to a document. Each search stops where the next one starts, so time is linear."""

    def __init__(self, text: str, first_line: int, document: Document, expander: Expander, is_plain: bool) -> None:
        self._text, self._first_line, self._document, self._expander = text, first_line, document, expander
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._indents_code = not is_plain  # not in a list, where an indented paragraph continues its item
        self._is_plain = is_plain
        self._fences: list[str] = []  # those around prose that are still open
        self._unclosed: dict[str, int] = {}  # for an opener, the place up to which nothing closes it

    def scan(self) -> None:
        at = prose = self._front_matter()
        while mark := _MARK.search(self._text, at):
            count = len(self._document.blocks)
            end = self._piece(mark)
            at = mark.end() if end is None else end
            if end is not None:
                self._document.blocks[count:count] = self._words(prose, mark.start())
                prose = end
        self._document.blocks += (*self._words(prose, len(self._text)), Break())

    def _words(self, start: int, end: int) -> list[Text]:
        return [Text(_prose(self._text[start:end]), self._line(start))] if start < end else []

    def _line(self, offset: int) -> int:
        return self._first_line + bisect_right(self._starts, offset) - 1

    def _find(self, pattern: str, start: int) -> tuple[int, int]:
        """The span of the next match, or the end of the text."""
        match = re.compile(pattern, re.MULTILINE).search(self._text, start)
        return match.span() if match else (len(self._text), len(self._text))

    def _front_matter(self) -> int:
        if not (matter := _FRONT_MATTER.match(self._text)):
            return 0
        for name, quote, body in _FRONT_MACRO.findall(matter[1]):
            count = max(map(int, re.findall(r"#([1-9])", body)), default=0)
            body = body.replace("\\\\", "\\") if quote == '"' else body
            self._expander.formula(tokenize(rf"\newcommand{{\{name}}}[{count}]{{{body}}}"), False, 1)
        for line in re.finditer(r"\\(?:(?:re)?newcommand|DeclareMathOperator).*", matter[1]):
            self._expander.formula(tokenize(line[0]), False, 1)
        return matter.end()

    def _piece(self, mark: re.Match[str]) -> int | None:
        """Add what starts at the mark and say where it ends, or give None if it is only prose."""
        if mark["fence"]:
            return self._fenced(mark)
        if mark["hashes"] or mark["rule"]:
            level = len(mark["hashes"]) if mark["hashes"] else 1 + mark["rule"].startswith("-")
            title = mark["title"] if mark["hashes"] else mark["underlined"]
            self._document.add(Heading(level, re.sub(r"\{[#.][^{}]*\}$", "", title.strip()).rstrip("# ")))
            self._indents_code = not self._is_plain
            return mark.end()
        if mark["definition"]:
            end = self._find(r"\n(?![\\ \t}])", mark.end())[0]
            self._formula(mark.start(), end, False)
            return end
        if mark["blank"]:
            return self._paragraph(mark.end())
        if mark["item"]:
            self._indents_code = False
            self._document.add(Break())
            return mark.end()
        if mark["comment"]:
            return self._comment(mark.end())
        if mark["html"]:
            return self._html(mark["html"], mark.end())
        if mark["ticks"]:
            return self._code_span(mark)
        return self._mathematics(mark) if mark["opener"] else None

    def _html(self, tag: str, start: int) -> int:
        end, after = self._find(f"</code>|{_PARAGRAPH_END}" if tag == "code" else f"</{tag}>", start)
        if end == after and tag != "code":
            self._warn_of_rest(start, f"<{tag}>")
        return after

    def _warn_of_rest(self, start: int, what: str) -> None:
        self._document.warn(self._line(start), f"{what} is never closed, so nothing after it is checked")

    def _paragraph(self, start: int) -> int:
        self._document.add(Break())
        if self._text[start : start + 1] not in " \t":
            self._indents_code = not self._is_plain
        code = _INDENTED.match(self._text, start) if self._indents_code and not self._fences else None
        return code.end() if code else start

    def _fenced(self, mark: re.Match[str]) -> int:
        fence, info = mark["fence"], mark["info"].strip()
        if not info and self._fences and fence.startswith(self._fences[-1]):
            self._fences.pop()
            self._document.add(Break(closes=True))
            return mark.end()
        options = _OPTIONS.match(self._text, mark.end())
        start = options.end() if options else mark.end()
        is_mathematics = info == "math" or info.startswith("{math}")
        self._document.add(Break())
        if not is_mathematics and (
            _PROSE_DIRECTIVES.match(info) or (fence[0] == ":" and not _CODE_DIRECTIVES.match(info))
        ):
            self._fences.append(fence)
            if statement := _STATEMENT.search(info):
                title = statement[1] or _STATEMENTS.get(statement[2], "")
                self._document.add(Text(f"{title.capitalize()}. ", self._line(start)))
            return start
        end, after = self._find(rf"^[ \t>]*{fence}{fence[0]}*[ \t]*$", mark.end())
        if end == after and not is_mathematics:
            self._warn_of_rest(mark.start(), "this block of code")
        if is_mathematics:
            label = re.search(r":(?:label|name):\s*(\S+)", self._text[mark.end() : start])
            self._formula(start, max(start, end), True, label[1] if label else "")
        return after

    def _comment(self, start: int) -> int:
        end, after = self._find("-->", start)
        if end == after:
            self._warn_of_rest(start, "this comment")
        for line in re.compile(".+").finditer(self._text, start, end):
            if directive := DIRECTIVE.match(line[0]):
                number, text = self._line(line.start()), directive[2].strip()
                formula = self._expander.formula(tokenize(text, number), False, number)
                self._document.add(Directive(directive[1], text, formula))
        return after

    def _code_span(self, mark: re.Match[str]) -> int | None:
        end, after = self._find(rf"(?<!`){mark['ticks']}(?!`)|{_PARAGRAPH_END}", mark.end())
        if self._text[end : end + 1] != "`":
            return None
        role, content = (mark["role"] or "").strip("{}:"), self._text[mark.end() : end]
        if role == "math":
            self._formula(mark.end(), end, False)
        elif role in ("eq", "eqref"):
            self._document.add(Text(rf"\eqref{{{content}}}", self._line(end)))
        elif role == "eqlabel":
            blocks = self._document.blocks
            for index in range(max(len(blocks) - 3, 0), len(blocks)):
                if isinstance(block := blocks[index], Formula) and block.is_display:
                    blocks[index] = block._replace(label=content)
        return after

    def _mathematics(self, mark: re.Match[str]) -> int | None:
        opener, name = mark["opener"], mark["environment"]
        if (name and not DISPLAYS.fullmatch(name)) or mark.start() < self._unclosed.get(opener, 0):
            return None
        is_display = bool(name) or opener in ("$$", r"\[", r"\\[")
        closer = rf"\end{{{name}}}" if name else opener[::-1] if "$" in opener else opener[:-1] + ")]"[is_display]
        stop = _DISPLAY_END if is_display else _PARAGRAPH_END
        end, after = self._find(rf"(?:(?<!\\)|(?<=\\\\)){re.escape(closer)}|{stop}", mark.end())
        if not self._text.startswith(closer, end):
            return self._never_closed(mark, is_display, end)
        if opener == "$" and self._is_money(mark.end(), end):
            return None
        label = _LABEL.match(self._text, after) if is_display else None
        span = (mark.start(), after) if name else (mark.end(), end)
        self._formula(*span, is_display, (label[1] or label[2]) if label else "")
        return label.end() if label else after

    def _never_closed(self, mark: re.Match[str], is_display: bool, end: int) -> int | None:
        """Any other opener than `$$` and an environment may be a plain or an escaped character, and hides nothing."""
        opener, line = mark["opener"], self._line(mark.start())
        if opener == "$$" or mark["environment"]:
            self._document.add(Formula((), True, line, error=f"{opener} is never closed"))
            return end
        if is_display:
            self._document.warn(line, f"{opener} is never closed, so it is taken as prose")
        self._unclosed[opener] = end
        return None

    def _is_money(self, start: int, end: int) -> bool:
        text = self._text
        return text[start].isdigit() and (text[end + 1 : end + 2].isdigit() or text[end - 1].isspace())

    def _formula(self, start: int, end: int, is_display: bool, label: str = "") -> None:
        line, text = self._line(start), self._text[start:end]
        margin = self._starts[line - self._first_line]
        if re.compile(r" {0,8}>").match(self._text, margin):
            text = re.sub(r"(?<=\n)[ >]+", lambda quote: " " * len(quote[0]), text)
        formula = self._expander.formula(tokenize(text, line, start - margin + 1), is_display, line)
        self._document.add(formula._replace(label=label))
