"""LaTeX files. Macros are expanded first, since one may open a display or hold a whole paragraph."""

import re

from verify.sources.blocks import DISPLAYS, Break, Directive, Document, Formula, Heading, Text
from verify.sources.includes import TEXTS, Includer
from verify.sources.lexing import NOTE
from verify.sources.macros import FAULT, Expander, formula_of
from verify.sources.stream import END, FILE_END, PARAGRAPH, UNCLOSED, Stream
from verify.syntax.tokens import Token, Unreadable, tokenize

_HEADINGS = {rf"\{name}": n for n, name in enumerate(["part", "chapter", "section", "subsection", "subsubsection"], 1)}
_NO_PROSE = re.compile(r"\\(?:label|cite[pt]?|index|includegraphics|(?:text)?color|[hv]space)")
_STATEMENT = re.compile(
    "theorem|lemma|corollary|proposition|claim|proof|definition|assumption|example|exercise|remark|solution"
)
_CLOSERS = {"$": "$", r"\(": r"\)", r"\[": r"\]", r"\begin{math}": r"\end{math}"}
_ENVIRONMENT = re.compile(r"%?\\(begin|end)\{(.*?)\*?\}")
_ONLY_IN_FORMULAS = (r"\frac", r"\sum", r"\int", r"\sqrt", r"\leq", r"\le", r"\geq", r"\ge", r"\cdot", r"\left", "^")


class TexScanner:
    def __init__(self, document: Document, expander: Expander, includer: Includer, source: Stream) -> None:
        self._document, self._expander, self._includer = document, expander, includer
        self._stream = Stream(expander.expanded(source))
        self._words: list[str] = []
        self._line = 1
        self._environments: list[Token] = []  # those that are open; END for one that has had its warning

    def scan(self) -> None:
        while (token := self._stream.take()) is not END and not self._is_the_end(token):
            if token.text in _ONLY_IN_FORMULAS:
                self._warn_of_environment()
            if len(token.text) == 1 and token.text != "$":
                self._line = self._line if self._words else token.line
                self._words.append({"{": "", "}": "", "~": " "}.get(token.text, token.text))
                continue
            try:
                self._command(token)
            except Unreadable as error:
                self._document.warn(token.line, f"{token.text}: {error.reason}")
        self._end_words()

    def _is_the_end(self, token: Token) -> bool:
        return token.text == r"\end{document}" and not self._includer.open[1:]

    def _warn_of_environment(self) -> None:
        if self._environments and (opener := self._environments[-1]) is not END:
            self._document.warn(
                opener.line, f"{opener.text} is not known as mathematics, so what it holds is not checked"
            )
            self._environments[-1] = END

    def _end_words(self) -> None:
        if self._words:
            self._document.add(Text("".join(self._words), self._line))
        self._words = []

    def _command(self, token: Token) -> None:
        text = token.text
        if text in (r"\eqref", r"\ref", r"\cref", r"\Cref", r"\autoref"):
            self._words += (rf"\eqref{{{label.strip()}}}" for label in self._word().split(","))
        elif text == r"\label" and not "".join(self._words).strip():
            self._document.add(Directive("label", self._word(), Formula((), False, token.line)))
        elif _NO_PROSE.fullmatch(text):
            self._word()
        elif text in _CLOSERS or text == r"\ensuremath":
            self._mathematics(token)
        elif text.startswith(NOTE):
            self._directive(token)
        elif text.startswith(FAULT) and text.removeprefix(FAULT).startswith(TEXTS):
            self._document.warn(token.line, text.removeprefix(FAULT))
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
        elif statement := _STATEMENT.search(name.lower()):
            self._end_words()
            self._document.add(Break(closes=not begins))
            if begins:
                self._document.add(Text(f"{statement[0].capitalize()}. ", token.line))
        elif begins and name != "document" and token.text[0] != "%":
            self._environments.append(token)
        elif token.text[0] != "%":
            del self._environments[-1:]

    def _directive(self, token: Token) -> None:
        self._end_words()
        name, _, text = (part.strip() for part in token.text.removeprefix(NOTE).partition(":"))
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
        files = len(self._includer.open)
        while (token := self._stream.peek()).text not in ("", r"\end{document}", *_HEADINGS):
            if (token.text == PARAGRAPH and opener.text[:6] != r"\begin") or len(self._includer.open) < files:
                break
            self._stream.take()
            if token.text == closer and (depth <= 0 or closer not in ("$", "}")):
                return tokens
            if token.text == closer and fallback is None:
                fallback = len(tokens)
            depth += (token.text == "{") - (token.text == "}")
            if token.text.startswith(NOTE):
                self._directive(token)
            elif token.text != PARAGRAPH:
                tokens.append(token)
        if fallback is None:
            return [opener._replace(text=f"{FAULT}{opener.text} is never closed")]
        if len(tokens) < 2000:
            self._stream.put_back(tokens[fallback + 1 :])
        return tokens[:fallback]
