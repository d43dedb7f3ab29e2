"""Macro expansion. An argument keeps its own place, and a macro's body takes the place of its use."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from verify.sources import includes
from verify.sources.blocks import DISPLAYS, MAX_FORMULA_TOKENS, Formula
from verify.sources.conditionals import Conditionals
from verify.sources.definitions import DEFINERS, NO_VALUE, Macro, Macros, Parameter
from verify.sources.grouping import Groups
from verify.sources.primitives import PRELUDE, PRIMITIVES
from verify.sources.stream import END, FILE_END, UNCLOSED, Runaway, Stream
from verify.syntax.layout.vocabulary import is_standard
from verify.syntax.tokens import Token, Unreadable, tokenize

MAX_EXPANSION = 100_000  # tokens that one use may make, beyond a multiple of its arguments
MAX_TOTAL_EXPANSION = 2_000_000  # the same for a whole document
_GROWTH = 20

FAULT = "%fault "  # starts the text of a token that stands for a failed expansion; no real token has a bare %

# What these mean to a checker is fixed, however a style redraws them.
_FIXED = re.compile(
    r"\\(?:begin|end|part|chapter|(?:sub)*section|paragraph|item|label|ref|eqref|tag|input|include|par|\\|left|right"
    r"|frac|sqrt|sum|prod|int|(?:short)?intertext|marginnote|marginpar|sidenote|footnote|caption|cite\w*|maketitle"
    rf"|(?:begin|end)\{{(?:proof|document|{DISPLAYS.pattern})\}})"
)
# A standard command that is redefined with these is only drawn otherwise.
_DRAWING = re.compile(r"\\(?:\w*@.*|mathchoice|mathpalette|[hv]box|m?kern|mathchar|mathaccent|ooalign|rotatebox)")
_IGNORED = (r"\xspace", r"\protect", r"\relax", r"\global", r"\long", r"\noexpand", r"\ignorespaces", NO_VALUE)
_GLOBAL = (r"\gdef", r"\xdef", r"\newtheorem", r"\newglossaryentry", r"\newacronym")
_DEEPEST = 40  # of expansions that need another first


@cache
def _built_in() -> Macros:
    expander = Expander(macros={})
    expander.formula(tokenize(PRELUDE, has_at=True), False, 1)
    return expander.macros


class Expander:
    """The macros of one document, as they are at the point reached. Only TeX itself has an `includer`, and groups."""

    def __init__(self, includer: includes.Includer | None = None, macros: Macros | None = None) -> None:
        self.macros: Macros = dict(_built_in() if macros is None else macros)
        self._includer, self._is_global = includer, False
        self._groups, self._conditionals = Groups(self.macros), Conditionals(self.macros, self._unexpandable)
        self._work = self._depth = 0
        self._allowed = MAX_TOTAL_EXPANSION

    def expanded(self, stream: Stream) -> Iterator[Token]:
        r"""`\begin{name}` and `\end{name}` come out as one token each."""
        for token in self._expanded(stream):
            if self._includer and token.text == FILE_END:
                self._includer.open.pop()
            elif self._includer:
                self._groups.see(token.text.removeprefix("%") or "%")
            yield token

    def _expanded(self, stream: Stream) -> Iterator[Token]:
        use, start, fresh, counted = END, 0, 0, 0
        while True:
            is_written = not stream.pending
            if (token := stream.take()) is END:
                return
            if token.text[0] != "\\":
                yield token
                continue
            self._allowed += _GROWTH * (stream.fresh - counted)
            counted = stream.fresh
            if is_written or use is END or token.line > use.line:
                use, start, fresh = token, self._work, stream.fresh
            try:
                if token.text in (r"\begin", r"\end"):
                    token = self._environment(token, stream)
                if self._work - start > MAX_EXPANSION + _GROWTH * (stream.fresh - fresh):
                    yield self._stopped(use, token, stream)
                    use = END
                else:
                    yield from self._step(token, stream)
            except Unreadable as error:
                self._work += error.length if isinstance(error, Runaway) else 0
                yield token._replace(text=f"{FAULT}{token.text}: {error.reason}")

    def formula(self, tokens: Iterable[Token], is_display: bool, line: int) -> Formula:
        return formula_of(self.expanded(Stream(tokens)), is_display, line)

    def _environment(self, token: Token, stream: Stream) -> Token:
        name: list[str] = []
        if stream.skips("{"):
            while stream.peek().text not in ("", "}", "{") and len(name) < 40:
                name.append(stream.take().text)
            stream.skips("}")
        return token._replace(text=f"{token.text}{{{''.join(name).strip()}}}")

    def _step(self, token: Token, stream: Stream) -> Iterator[Token]:
        text, macro = token.text, self.macros.get(token.text)
        if text in DEFINERS:
            self._define(token, stream)
        elif self._includer and text in includes.COMMANDS and not (macro and text != r"\input"):
            self._includer.obey(token, stream, self._spelled)
        elif self._expands(token, stream):
            if text.startswith((r"\begin{", r"\end{")):
                yield token._replace(text="%" + text)  # the scanner still learns that a proof begins
        elif macro:
            yield token._replace(text=FAULT + macro.fault if macro.fault else "".join(t.text for t in macro.body))
        elif text in (r"\else", r"\fi", r"\unless") or self._conditionals.opens(token, stream):
            is_done = self._conditionals.obey(token, stream)
            yield from [] if is_done else [token._replace(text=UNCLOSED + text) if is_done is None else token]
        elif text == r"\endinput" and self._includer:
            self._end_input(token, stream)
        else:
            self._is_global = text == r"\global"
            yield from [] if text in _IGNORED else [token]

    def _define(self, definer: Token, stream: Stream) -> None:
        self._spend(1)
        found = DEFINERS[definer.text](stream, self.macros)
        found = {name: macro for name, macro in found.items() if name[:1] == "\\" and _may_redefine(name, macro)}
        self._groups.define(found, self._is_global or definer.text in _GLOBAL)
        self._is_global = False

    def _expands(self, token: Token, stream: Stream) -> bool:
        """Put back what the token stands for, if it is a macro or the like."""
        macro = self.macros.get(token.text)
        if macro and macro.is_final and macro.body[0].text in (r"\iftrue", r"\iffalse"):
            body = [token._replace(text=macro.body[0].text)]
        elif macro and not (macro.fault or macro.is_final):
            body = self._filled(macro, token, stream)
        elif token.text in PRIMITIVES and not macro:
            stream.latest = token
            body = PRIMITIVES[token.text](stream, self.macros)
        elif token.text == r"\csname":
            body = [token._replace(text="\\" + self._spelled(stream.until(r"\endcsname")))]
            self._conditionals.relaxed.add(body[0].text)
        elif token.text == r"\expandafter":
            body = [stream.operand()]
            with self._nested():
                if not self._expands(second := stream.take(), stream):
                    stream.put_back([second])
        else:
            return False
        self._spend(len(body) + 1)
        stream.put_back([part for part in body if part is not END])
        return True

    def _unexpandable(self, stream: Stream) -> Token:
        for _ in range(1000):
            if not self._expands(token := stream.operand(), stream):
                return token
        raise Unreadable("a macro in it calls itself")

    def _spelled(self, tokens: list[Token]) -> str:
        """A name, with its macros expanded."""
        with self._nested():
            return "".join(token.text for token in self._expanded(Stream(tokens)) if token.text not in "{}").strip()

    @contextmanager
    def _nested(self) -> Iterator[None]:
        if self._depth > _DEEPEST:
            raise Unreadable("its expansions are nested too deeply")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def _spend(self, work: int) -> None:
        if self._work > self._allowed:
            raise Unreadable(f"the document's macros expand to more than {MAX_TOTAL_EXPANSION:,} tokens")
        self._work += work

    def _end_input(self, command: Token, stream: Stream) -> None:
        """The rest of its line is still read. Under a test that was not decided, so is the rest of the file."""
        kept = []
        while self._conditionals.are_decided and stream.peek().text not in ("", FILE_END):
            kept += [token] if (token := stream.take()).line == command.line else []
        stream.put_back(kept)

    def _filled(self, macro: Macro, use: Token, stream: Stream) -> list[Token]:
        if macro.opener and not stream.skips(macro.opener):
            raise Unreadable(f"{macro.opener} must follow it")
        arguments = {str(n): _argument(parameter, use, stream) for n, parameter in enumerate(macro.parameters, 1)}
        self._work += sum(map(len, arguments.values()))
        body: list[Token] = []
        end = max(use.end, stream.latest.end) if arguments else use.end
        parts = iter(macro.body)
        for part in parts:
            if len(body) > MAX_TOTAL_EXPANSION:
                break  # the next step stops the expansion
            if part.text == "#" and (part := next(parts, part)).text in arguments:
                body += arguments[part.text]
            else:
                body.append(Token(part.text, use.line, use.column, end))
        return body

    def _stopped(self, use: Token, latest: Token, stream: Stream) -> Token:
        """Give up one use, and remember that, so that the next costs nothing."""
        name = use.text if use.text in self.macros else latest.text
        fault = f"{name} calls itself, or expands to more than {MAX_EXPANSION:,} tokens"
        # One with arguments may only have been handed the macro that is at fault.
        if (macro := self.macros.get(name)) and (not macro.parameters or any(t.text == name for t in macro.body)):
            self.macros[name] = replace(macro, fault=fault)
        # A token from after the use, such as the closing dollar, may have been looked at and put back.
        stream.pending = [token for token in stream.pending if token.start > use.start and token.text[0] != "\\"][:1]
        return use._replace(text=FAULT + fault)


def _may_redefine(name: str, macro: Macro) -> bool:
    is_redrawn = is_standard(name) and any(_DRAWING.fullmatch(token.text) for token in macro.body)
    return not (_FIXED.fullmatch(name) or is_redrawn)


def _argument(parameter: Parameter, use: Token, stream: Stream) -> list[Token]:
    if parameter.is_star:
        return [use._replace(text=r"\BooleanTrue" if stream.skips("*") else r"\BooleanFalse")]
    if parameter.default is None:
        return stream.until(parameter.closer) if parameter.closer else stream.argument()
    if stream.skips(parameter.opener):
        return stream.until(parameter.closer or "]")
    return [use._replace(text=token.text) for token in parameter.default]


def formula_of(expanded: Iterable[Token], is_display: bool, line: int) -> Formula:
    """The formula that expanded tokens make."""
    tokens: list[Token] = []
    error = ""
    for token in expanded:
        if token.text.startswith(FAULT):
            error, line = (error, line) if error else (token.text.removeprefix(FAULT), token.line)
        elif len(tokens) > MAX_FORMULA_TOKENS or token.text[0] == "%":
            continue
        elif token.text.startswith((r"\begin{", r"\end{")):
            side, brace, name = token.text.partition("{")
            tokens += (token._replace(text=text) for text in (side, brace, *name))
        else:
            tokens.append(token)
    if len(tokens) > MAX_FORMULA_TOKENS:
        error = error or f"the formula is longer than {MAX_FORMULA_TOKENS:,} tokens"
    return Formula(() if error else tuple(tokens), is_display, line, error=error)
