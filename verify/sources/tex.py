"""LaTeX files. Macros are expanded first, since one may open a display or hold a whole paragraph."""

import re
from collections.abc import Iterator
from pathlib import Path

from verify.sources.blocks import DIRECTIVE, DISPLAYS, BadFile, Break, Directive, Document, Heading, Text
from verify.sources.macros import FAULT, Expander, formula_of
from verify.sources.project import Project, text_at
from verify.sources.stream import END, FILE_END, PARAGRAPH, UNCLOSED, Stream
from verify.syntax.tokens import Token, Unreadable, tokenize

MAX_INCLUDES = 1000

_VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|alltt|filecontents|tikzpicture"
_UNREAD = re.compile(
    rf"""\\begin\{{(?P<name>(?:{_VERBATIM})\*?)\}}(?![ ]*[}}\\])(?s:.*?)(?:\\end\{{(?P=name)\}}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^\w\s{{\[]).{{0,500}}?(?P=mark)
    | \\(?:url|href)\{{[^{{}}\n]*\}}
    | (?P<kept>\\[^a-zA-Z\n])
    | %(?P<comment>.*)
    | (?P<blank>\n\s*\n)
    | (?P<pause>\n)""",
    re.VERBOSE,
)
_HEADINGS = {rf"\{name}": n for n, name in enumerate(["part", "chapter", "section", "subsection", "subsubsection"], 1)}
_INCLUDES = {r"\input": ".tex", r"\include": ".tex", r"\subfile": ".tex", r"\usepackage": ".sty"}
_INCLUDES |= {r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_NO_PROSE = re.compile(r"\\(?:label|cite[pt]?|index|includegraphics|(?:text)?color|[hv]space)")
_STATEMENT = re.compile("theorem|lemma|corollary|proposition|claim|proof|definition|example|exercise|remark|solution")
_CLOSERS = {"$": "$", r"\(": r"\)", r"\[": r"\]", r"\begin{math}": r"\end{math}"}
_ENVIRONMENT = re.compile(r"%?\\(begin|end)\{(.*?)\*?\}")
_NOTE = "%note "  # starts the token for a directive


def _tokens(text: str, line: int) -> Iterator[Token]:
    """Without comments and verbatim text, but with a token for each directive and each blank line."""
    at = margin = 0
    for match in _UNREAD.finditer(text):
        if match["kept"]:
            continue
        yield from tokenize(text[at : match.end() if match["pause"] else match.start()], line, at - margin + 1)
        if match["blank"]:
            yield Token(PARAGRAPH, line)
        elif match["name"] and not match[0].endswith(rf"\end{{{match['name']}}}"):
            yield Token(rf"{UNCLOSED}\begin{{{match['name']}}}", line)
        elif DIRECTIVE.match(comment := (match["comment"] or "").lstrip("%")):
            yield Token(_NOTE + comment, line)
        at = match.end()
        if "\n" in match[0]:
            line, margin = line + match[0].count("\n"), match.start() + match[0].rindex("\n") + 1
    yield from tokenize(text[at:], line, at - margin + 1)


class TexScanner:
    def __init__(self, document: Document, expander: Expander, project: Project, is_preamble: bool = False) -> None:
        """With `is_preamble`, it reads a root file only for the macros that the project's file can use."""
        self._document, self._expander, self._project, self._is_preamble = document, expander, project, is_preamble
        self._source = self._stream = Stream(())
        self._open: list[Path] = []
        self._included: list[Path] = []
        self._words: list[str] = []
        self._line = 1
        self._has_begun = False

    def scan(self, path: str, text: str) -> None:
        self._enter(path, text)
        self._stream = Stream(self._expander.expanded(self._source))
        while (token := self._stream.take()) is not END and (token.text != r"\end{document}" or self._open[1:]):
            if len(token.text) == 1 and token.text != "$":
                self._line = self._line if self._words else token.line
                self._words.append({"{": "", "}": "", "~": " "}.get(token.text, token.text))
                continue
            try:
                self._command(token)
            except Unreadable as error:
                self._document.warn(token.line, f"{token.text}: {error.reason}")
        self._end_words()

    def _enter(self, path: str, text: str) -> None:
        self._open.append(Path(path))
        self._source.open([Token(FILE_END)])
        self._source.open(_tokens(text, self._document.add_lines(path, text)))

    def _end_words(self) -> None:
        if self._words:
            self._document.add(Text("".join(self._words), self._line))
        self._words = []

    def _command(self, token: Token) -> None:
        text = token.text
        if text in (r"\eqref", r"\ref", r"\cref"):
            self._words.append(rf"\eqref{{{self._word()}}}")
        elif _NO_PROSE.fullmatch(text):
            self._word()
        elif text in _CLOSERS or text == r"\ensuremath":
            self._mathematics(token)
        elif text in _INCLUDES:
            self._include(token)
        elif text == FILE_END:
            self._open.pop()
        elif text.startswith(_NOTE):
            self._directive(token)
        elif text.startswith(UNCLOSED):
            self._warn_of_rest(token._replace(text=text.removeprefix(UNCLOSED)))
        elif text in _HEADINGS:
            self._end_words()
            self._document.add(Heading(_HEADINGS[text], self._word()))
        elif text in (PARAGRAPH, r"\item", r"\paragraph", "\\\\"):
            self._end_words()
            self._document.add(Break())
        elif environment := _ENVIRONMENT.fullmatch(text):
            self._environment(token, environment[1] == "begin", environment[2])
        else:
            self._words.append(" ")

    def _word(self) -> str:
        """The next argument as text. It ends with its line at the latest, so that a lost brace costs little."""
        self._stream.skips("*")
        if self._stream.skips("["):
            self._until("]")
        return self._until("}") if self._stream.skips("{") else ""

    def _until(self, closer: str) -> str:
        texts: list[str] = []
        depth = 0
        while (text := self._stream.peek().text) not in ("", PARAGRAPH, FILE_END) and len(texts) < 500:
            self._stream.take()
            if text == closer and not depth:
                break
            depth += (text == "{") - (text == "}")
            texts.append(text)
        return "".join(texts).strip()

    def _warn_of_rest(self, opener: Token) -> None:
        self._document.warn(opener.line, f"{opener.text} is never closed, so nothing after it in its file is checked")

    def _environment(self, token: Token, begins: bool, name: str) -> None:
        if begins and DISPLAYS.fullmatch(name):
            self._mathematics(token)
        elif begins and name == "comment":
            while self._stream.peek().text not in ("", FILE_END, r"\end{comment}"):
                self._stream.take()
            if self._stream.peek().text != r"\end{comment}":
                self._warn_of_rest(token)
        elif begins and name == "document":
            self._has_begun = True
        elif statement := _STATEMENT.search(name.lower()):
            self._end_words()
            self._document.add(Break(closes=not begins))
            if begins:
                self._document.add(Text(f"{statement[0].capitalize()}. ", token.line))

    def _directive(self, token: Token) -> None:
        self._end_words()
        name, _, text = (part.strip() for part in token.text.removeprefix(_NOTE).partition(":"))
        formula = self._expander.formula(tokenize(text, token.line), False, token.line)
        self._document.add(Directive(name, text, formula))

    def _mathematics(self, opener: Token) -> None:
        self._end_words()
        is_double = opener.text == "$" and self._stream.peek().text == "$"
        if is_double or (opener.text == r"\ensuremath" and self._stream.peek().text == "{"):
            self._stream.take()
        is_environment = opener.text not in _CLOSERS and opener.text != r"\ensuremath"
        closer = opener.text.replace(r"\begin", r"\end") if is_environment else _CLOSERS.get(opener.text, "}")
        is_display = is_double or is_environment or opener.text == r"\["
        tokens = self._up_to(closer, opener._replace(text="$$" if is_double else opener.text))
        if is_environment:
            tokens = [opener, *tokens, tokens[-1]._replace(text=closer)] if tokens else []
        if is_double:
            self._stream.skips("$")
        self._document.add(formula_of(tokens, is_display, opener.line))

    def _up_to(self, closer: str, opener: Token) -> list[Token]:
        r"""A dollar within braces, as in `\text{if $x$}`, closes nothing, unless the braces never balance."""
        tokens: list[Token] = []
        depth, fallback = 0, None
        while (token := self._stream.peek()).text not in ("", FILE_END, r"\end{document}", *_HEADINGS):
            if token.text == PARAGRAPH and opener.text[:6] != r"\begin":
                break
            self._stream.take()
            if token.text == closer and (depth <= 0 or closer not in ("$", "}")):
                return tokens
            if token.text == closer and fallback is None:
                fallback = len(tokens)
            depth += (token.text == "{") - (token.text == "}")
            if token.text.startswith(_NOTE):
                self._directive(token)
            elif token.text != PARAGRAPH:
                tokens.append(token)
        if fallback is None:
            return [opener._replace(text=f"{FAULT}{opener.text} is never closed")]
        if len(tokens) < 2000:
            self._stream.put_back(tokens[fallback + 1 :])
        return tokens[:fallback]

    def _include(self, command: Token) -> None:
        suffix = _INCLUDES[command.text]
        self._stream.skips_spaces()
        names = self._word() if self._stream.peek().text in ("{", "[") else self._until(" ")
        for name in reversed(names.split(",")):
            try:
                self._follow(name.strip(), suffix)
            except BadFile as error:
                if suffix == ".tex":
                    self._document.warn(command.line, f"{name} was not read: {error}")

    def _follow(self, name: str, suffix: str) -> None:
        if not name or (path := self._project.find(name, suffix, self._open[-1])) is None:
            raise BadFile("there is no such file")
        if any(path.samefile(other) for other in self._open if other.exists()):
            raise BadFile("it includes itself")
        if len(self._included) >= MAX_INCLUDES:
            raise BadFile(f"the document includes more than {MAX_INCLUDES:,} files")
        if suffix != ".tex" and path in self._included:
            return
        self._included.append(path)
        text = text_at(path)
        is_chapter = self._has_begun and re.search(r"\\(?:chapter|section)\*?[{\[]", text)
        if not (self._is_preamble and (is_chapter or path.resolve() == self._project.file.resolve())):
            self._enter(str(path), text)
