"""Markdown, with the mathematics of Pandoc, Jupyter, Quarto, MyST and GitHub. Code and comments are left out."""

import html
import re
from bisect import bisect_right
from zlib import crc32

from verify.sources.blocks import DIRECTIVE, DISPLAYS, BadFile, Break, Directive, Document, Formula, Heading, Text
from verify.sources.macros import Expander
from verify.sources.project import Project
from verify.syntax.layout.vocabulary import CASES, MATRICES
from verify.syntax.tokens import Token, tokenize

_NUMBER = r"\(?\d{1,20}(?:,\d{3}){0,6}(?:\.\d{1,20})?\)?"
_MARK = re.compile(
    r"""^[ \t>]*(?:(?:[-*+]|\d{1,3}[.)])[ \t]+)?(?P<fence>`{3,}|~{3,}|:{3,})(?P<info>[^`\n]*)$
    | ^\ {0,3}(?P<hashes>\#{1,6})[ \t]+(?P<title>.*)
    | ^(?P<underlined>[^\W\d][^\n$]*)\n(?P<rule>={3,}|-{3,})[ \t]*$
    | ^[ \t]*(?P<definition>\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator)\b)
    | (?P<blank>\n(?:[ \t>]*\n)+)
    | ^[ \t]*(?:!!!|\?\?\?\+?|===(?=\ "))[ ](?P<admonition>.*)
    | ^[ \t>]*(?P<item>[-*+]|\d{1,3}[.)]|\[\^[^\]\n]{1,50}\]:|:)[ \t]
    | \{\{<[ ]*include[ ]+(?P<included>[^\n>]{1,300}?)[ ]*>\}\}
    | (?P<comment><!--)
    | <(?P<html>pre|code|script|style)\b
    | (?P<role>\{\w+\}|:\w+:)?(?P<ticks>`+)
    | \]\([^()\s]{1,2000}\) | \bhttps?://[^\s<>()]+
    | (?P<opener>\{\$\$\}|\$\$|\$`?|\\{1,2}[\[(]|\\begin\{(?P<environment>\w+\*?)\})
    | (?<![\w.,$^/])(?P<arithmetic>№(?:[ ]?[+*×÷/^][ ]?№|[ ]-[ ]№){1,60}
        [ ]=[ ]-?№(?:[ ]?[+*×÷/^=][ ]?№|[ ]-[ ]№){0,60})
    | \\.""".replace("№", _NUMBER),
    re.VERBOSE | re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w#])(.*?\n)(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_FRONT_MACRO = re.compile(r"""^\s+['"]?\\{1,2}([A-Za-z]+)['"]?:\s*(['"])(.*)\2\s*$""", re.MULTILINE)
_FRONT_INCLUDE = re.compile(r"""include-(?:in-header|before-body):(?:\s*-)?(?:\s*file:)?\s*['"]?([\w./-]+\.\w+)""")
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
_CODE_DIRECTIVES = re.compile(r"\{(?:code[\w-]*|(?:literal)?include|mermaid|raw)\}")
_STATEMENTS = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "def": "definition"}
_STATEMENT = re.compile(
    r"(?:prf:|[{.\"]|^)(theorem|lemma|corollary|proposition|definition|assumption|proof|example)|#(\w{3})-"
)
_DISPLAY = re.compile(r"\$\$|\\begin\{(?:equation|align|eqnarray)")
_WORDS = re.compile(r"(?<![\\\w{])[^\W\d_]{2,}[,.:;]? [^\W\d_]{2,}|[.?!] [A-Z][a-z]")
_OPEN_BEFORE = re.compile(r"(?:[-+*×÷/^·\d)%\\_{√|]|\b(?:of|x|mod|log|ln|sin|cos|tan|sqrt|times|plus|minus|by))[ \t]*$")
_OPEN_AFTER = re.compile(
    r"\w|[.,:]\d|[ ]?(?:[-+*×÷/^=%!°(]|\d|\.\.|(?:[rRx]|mod|rem\w*|with|percent|and \d|\w+illion)\b)"
)
_LEANPUB = ("{$$}", "{/$$}")
_LINE_END = re.compile(r"[ \t]*\n")
_LONGEST_GROUP = 2000  # characters
_DEEPEST = 30


def _prose(text: str) -> str:
    text = re.sub(r"(?m)^[ \t]*>[ \t>]*", "", text)
    text = re.sub(r"\]\([^()\s]*\)|</?\w+[^<>\n]{0,200}>|[\[*]|(?<!\w)_+|_+(?!\w)", "", text)
    return re.sub(r"@(eq-[\w-]+)", r"\\eqref{\1}", text)


class MarkdownScanner:
    """Adds the blocks of texts to a document."""

    def __init__(self, document: Document, expander: Expander, project: Project, is_plain: bool) -> None:
        self.document, self.expander, self.is_plain, self._project = document, expander, is_plain, project
        self._open = [project.root]

    def scan(self, text: str, first_line: int) -> None:
        _Text(text, first_line, self).scan()

    def include(self, name: str, line: int) -> None:
        """A name that starts with a slash is taken from the top of the site, which is some folder above."""
        project, name = self._project, name.strip("\"' ")
        folders = [self._open[-1].parent, project.root.parent]
        folders = [project.root.parent.joinpath(*[".."] * level) for level in range(6)] if name[:1] == "/" else folders
        try:
            path = project.find([name.lstrip("/")], folders, self._open)
            if len(self._open) > _DEEPEST:
                raise BadFile(f"includes are nested more than {_DEEPEST} deep")
            text = project.files.text(path)
        except BadFile as error:
            self.document.warn(line, f"{name} was not read: {error}")
            return
        self._open.append(path)
        self.document.read.append(str(path))
        self.scan(text, self.document.add_lines(str(path), text))
        self._open.pop()


class _Text:
    """Each search stops where the next one starts, so time is linear."""

    def __init__(self, text: str, first_line: int, scanner: MarkdownScanner) -> None:
        self._text, self._first_line, self._scanner = text, first_line, scanner
        self._document, self._expander, self._is_plain = scanner.document, scanner.expander, scanner.is_plain
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._indents_code = not self._is_plain  # not in a list or an admonition, which an indented paragraph continues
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
        for name in _FRONT_INCLUDE.findall(matter[1]):
            self._scanner.include(name, self._first_line)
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
        if mark["item"] or mark["admonition"]:
            self._indents_code = False
            self._document.add(Break())
            self._announce(mark["admonition"] or "", mark.end())
            return mark.end()
        if mark["included"]:
            self._scanner.include(mark["included"], self._line(mark.start()))
            return mark.end()
        if mark["comment"]:
            return self._comment(mark.end())
        if mark["html"]:
            return self._html(mark["html"], mark.end())
        if mark["arithmetic"]:
            return self._arithmetic(*mark.span())
        if mark["ticks"]:
            return self._code_span(mark)
        return self._mathematics(mark) if mark["opener"] else None

    def _arithmetic(self, start: int, end: int) -> int | None:
        """A calculation in plain text, unless what stands around it may be part of it."""
        text, before, after = self._text[start:end], self._text[max(0, start - 12) : start], self._text[end : end + 12]
        if _OPEN_BEFORE.search(before) or _OPEN_AFTER.match(after) or text.count("(") != text.count(")"):
            return None
        self._formula(start, end, False)
        return end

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
        if code and (display := _DISPLAY.search(self._text, start, code.end())):
            self._document.warn(
                self._line(display.start()), "a display that is indented so far is code, and not checked"
            )
        return code.end() if code else start

    def _announce(self, kind: str, start: int) -> None:
        """Open a theorem, a proof or the like, if that is the kind of a block."""
        if statement := _STATEMENT.search(kind.lower()):
            title = statement[1] or _STATEMENTS.get(statement[2], "")
            self._document.add(Text(f"{title.capitalize()}. ", self._line(start)))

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
            self._announce(info, start)
            return start
        end, after = self._find(rf"^[ \t>]*{fence}{fence[0]}*[ \t]*$", mark.end())
        if end == after and not is_mathematics:
            self._warn_of_rest(mark.start(), "this block of code")
        if info.startswith("{include}"):
            self._scanner.include(info.removeprefix("{include}"), self._line(mark.start()))
        if is_mathematics:
            label = re.search(r":(?:label|name):\s*(\S+)", self._text[mark.end() : start])
            self._formula(start, max(start, end), True, label[1] if label else "")
        return after

    def _comment(self, start: int) -> int:
        end, after = self._find("-->", start)
        if end == after:
            self._warn_of_rest(start, "this comment")
        self._directives(".+", start, end)
        return after

    def _directives(self, pattern: str, start: int, end: int) -> None:
        for line in re.compile(pattern).finditer(self._text, start, end):
            if directive := DIRECTIVE.match(line[0]):
                number, text = self._line(line.start()), directive[2].strip()
                formula = self._expander.formula(tokenize(text, number), False, number)
                self._document.add(Directive(directive[1], text, formula))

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
        if mark.start() < self._unclosed.get(opener, 0):
            return None
        if name and not (DISPLAYS.fullmatch(name) or name in MATRICES or name in CASES):
            return None
        is_display = bool(name) or opener in ("$$", r"\[", r"\\[")
        closer = rf"\end{{{name}}}" if name else opener[::-1] if "$" in opener else opener[:-1] + ")]"[is_display]
        if opener == _LEANPUB[0]:
            is_display, closer = bool(_LINE_END.match(self._text, mark.end())), _LEANPUB[1]
        stop = _DISPLAY_END if is_display else _PARAGRAPH_END
        end, after = self._find(rf"(?:(?<!\\)|(?<=\\\\)){re.escape(closer)}|{stop}", mark.end())
        if not self._text.startswith(closer, end):
            return self._never_closed(mark, is_display, end)
        if opener == "$":
            end = self._past_groups(mark.end(), end)
            after = end + 1
            if not self._is_formula(mark.end(), end):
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

    def _past_groups(self, start: int, end: int) -> int:
        r"""A dollar within braces, as in `\text{if $x$}`, closes nothing, unless the braces never balance."""
        depth = 0
        for match in re.compile(rf"\\.|[{{}}$]|{_PARAGRAPH_END}").finditer(self._text, start, end + _LONGEST_GROUP):
            if match[0] == "$" and depth <= 0:
                return match.start()
            if match[0][0] == "\n":
                break
            depth += (match[0] == "{") - (match[0] == "}")
        return end

    def _is_formula(self, start: int, end: int) -> bool:
        """By Pandoc's rule, no space stands inside the dollars and no digit after them. Others allow the spaces."""
        inside, is_before_digit = self._text[start:end], self._text[end + 1 : end + 2].isdigit()
        if inside == inside.strip():
            return not (is_before_digit and inside[:1].isdigit())
        is_money = inside[:1].isdigit() and inside[-1].isspace() and not re.search(r"[\\=^<>]", inside)
        is_prose = inside[-1].isspace() and "\\" not in inside and _WORDS.search(inside)
        return not (is_money or is_prose or (is_before_digit and inside[-1].isspace()))

    def _formula(self, start: int, end: int, is_display: bool, label: str = "") -> None:
        line, text = self._line(start), self._text[start:end]
        margin = self._starts[line - self._first_line]
        if re.compile(r" {0,8}>").match(self._text, margin):
            text = re.sub(r"(?<=\n)[ >]+", lambda quote: " " * len(quote[0]), text)
        formula = self._expander.formula(_unescaped(text, line, start - margin + 1), is_display, line)
        self._document.add(formula._replace(label=label))
        self._directives(r"(?<=%) *lemmalint:.*|(?<=<!--) *lemmalint:.*?(?=-->)", start, end)


def _unescaped(text: str, line: int, column: int) -> list[Token]:
    """Where Markdown is read first, as in Jekyll, authors escape what it would take. Inline code has some value."""
    text = re.sub(r"<!-- *lemmalint:.*?-->", lambda comment: " " * len(comment[0]), text)
    text = re.sub(r"&(lt|gt|amp);", lambda entity: html.unescape(entity[0]).ljust(len(entity[0])), text)
    text = re.sub(r"\\(\\[{}])", r" \1", text) if r"\\}" in text and r"\\{" in text else text
    text = re.sub(r"`(?:r|\{\w+\}) [^`]*`", lambda code: rf"\code{{{crc32(code[0].encode())}}}", text)
    return [t._replace(text=t.text[1]) if t.text in (r"\_", r"\*") else t for t in tokenize(text, line, column)]
