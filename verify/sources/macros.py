"""Macro expansion. An argument keeps its own place, and a macro's body takes the place of its use."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.sources.blocks import DISPLAYS, MAX_FORMULA_TOKENS, Formula
from verify.sources.definitions import DEFINERS, Macro, Macros, Parameter
from verify.sources.grouping import Conditionals, Groups
from verify.sources.stream import END, UNCLOSED, Runaway, Stream
from verify.syntax.tokens import Token, Unreadable

MAX_EXPANSION = 100_000  # tokens that one use may make, beyond a multiple of its arguments
MAX_TOTAL_EXPANSION = 2_000_000  # the same for a whole document
_GROWTH = 20

FAULT = "%fault "  # starts the text of a token that stands for a failed expansion; no real token has a bare %

# What these mean to a checker is fixed, however a style redraws them.
_FIXED = re.compile(
    r"\\(?:begin|end|part|chapter|(?:sub)*section|paragraph|item|label|ref|eqref|tag|input|include|par|\\|left|right"
    rf"|frac|sqrt|sum|prod|int|(?:begin|end)\{{(?:proof|document|{DISPLAYS.pattern})\}})"
)
_IGNORED = (r"\xspace", r"\protect", r"\relax", r"\global", r"\long", r"\expandafter", r"\noexpand", r"\ignorespaces")
_GLOBAL = (r"\gdef", r"\xdef", r"\newtheorem")
# `\mathpalette\draw{sign}` only draws the sign to size.
_BUILT_IN = {r"\mathpalette": Macro((Token("#"), Token("2")), (Parameter(), Parameter()))}


class Expander:
    """The macros of one document, as they are at the point reached. In TeX itself, a group ends its definitions."""

    def __init__(self, has_groups: bool = False) -> None:
        self.macros: Macros = dict(_BUILT_IN)
        self._has_groups, self._is_global = has_groups, False
        self._groups, self._conditionals = Groups(self.macros), Conditionals()
        self._work = 0
        self._allowed = MAX_TOTAL_EXPANSION

    def expanded(self, stream: Stream) -> Iterator[Token]:
        r"""`\begin{name}` and `\end{name}` come out as one token each."""
        for token in self._expanded(stream):
            if self._has_groups:
                self._groups.see(token.text.removeprefix("%") or "%")
            if not token.text.startswith((r"\if", r"\else", r"\fi")):
                yield token
            elif not self._conditionals.obey(token, stream):
                yield token._replace(text=UNCLOSED + token.text)
            elif token.text not in (r"\iftrue", r"\iffalse", r"\else", r"\fi"):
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
        macro = self.macros.get(token.text)
        if (macro or token.text in DEFINERS) and self._work > self._allowed:
            raise Unreadable(f"the document's macros expand to more than {MAX_TOTAL_EXPANSION:,} tokens")
        if token.text in DEFINERS:
            found = DEFINERS[token.text](stream, self.macros)
            found = {name: new for name, new in found.items() if name[:1] == "\\" and not _FIXED.fullmatch(name)}
            self._groups.define(found, self._is_global or token.text in _GLOBAL)
            self._is_global = False
        elif macro is None:
            self._is_global = token.text == r"\global"
            if token.text not in _IGNORED:
                yield token
        elif macro.fault:
            yield token._replace(text=FAULT + macro.fault)
        elif macro.is_final and len(macro.body) == 1:
            yield token._replace(text=macro.body[0].text)
        elif macro.is_final:
            yield token._replace(text="".join(part.text for part in macro.body))
        else:
            body = self._filled(macro, token, stream)
            self._work += len(body) + 1
            stream.put_back(body)
            if token.text.startswith((r"\begin{", r"\end{")):
                yield token._replace(text="%" + token.text)  # the scanner still learns that a proof begins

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


def _argument(parameter: Parameter, use: Token, stream: Stream) -> list[Token]:
    if parameter.is_star:
        stream.skips("*")
        return []
    if parameter.default is not None:
        given = stream.option()
        return [use._replace(text=token.text) for token in parameter.default] if given is None else given
    return stream.until(parameter.closer) if parameter.closer else stream.argument()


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
