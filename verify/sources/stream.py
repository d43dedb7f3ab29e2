"""Tokens one at a time, with TeX's ways of taking an argument."""

from collections.abc import Iterable, Iterator

from verify.syntax.tokens import Token, Unreadable

END = Token("")
PARAGRAPH = r"\par"
# Tokens for the end of an included file, and for text that is skipped to the end of its file. No real one has a bare %.
FILE_END, UNCLOSED = "%left", "%unclosed "


class Stream:
    """Tokens that were put back come first, then the innermost of the open sources."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.pending: list[Token] = []
        self.latest = END  # the last that was taken
        self.fresh = 0  # how many tokens came from a source
        self._sources: list[Iterator[Token]] = [iter(tokens)]

    def take(self) -> Token:
        self.latest = self._next()
        return self.latest

    def _next(self) -> Token:
        if self.pending:
            return self.pending.pop()
        while self._sources:
            if (token := next(self._sources[-1], None)) is not None:
                self.fresh += 1
                return token
            self._sources.pop()
        return END

    def put_back(self, tokens: list[Token]) -> None:
        self.pending += reversed(tokens)

    def open(self, tokens: Iterable[Token]) -> None:
        """Read those tokens before all that is left."""
        self._sources += (reversed(self.pending), iter(tokens))
        self.pending = []

    def peek(self) -> Token:
        if (token := self._next()) is not END:
            self.pending.append(token)
        return token

    def skips(self, text: str) -> bool:
        """Whether that token is next, after any spaces. If it is, it is taken."""
        spaces = []
        while self.peek().text == " ":
            spaces.append(self.take())
        if self.peek().text == text:
            self.take()
            return True
        self.put_back(spaces[:1])
        return False

    def argument(self) -> list[Token]:
        """One token, or what a pair of braces holds."""
        if self.skips("{"):
            return self.until("}")
        self.skips_spaces()
        if self.peek().text in ("", "}", "$", PARAGRAPH):
            raise Unreadable("an argument is missing")
        return [self.take()]

    def operand(self) -> Token:
        """The next token. As in TeX, spaces after a command do not count."""
        token = self.take()
        if token.text[1:].isalpha() or "@" in token.text[1:]:
            self.skips_spaces()
        return token

    def option(self) -> list[Token] | None:
        return self.until("]") if self.skips("[") else None

    def word(self) -> str:
        return "".join(token.text for token in self.argument()).strip()

    def skips_spaces(self) -> None:
        while self.peek().text == " ":
            self.take()

    def until(self, closer: str) -> list[Token]:
        """All up to the closer, outside braces. If it never comes, nothing is taken."""
        tokens: list[Token] = []
        depth = 0
        while (token := self.take()) is not END:
            if token.text == closer and not depth:
                return tokens
            tokens.append(token)
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                break
        self.put_back(tokens)
        raise Runaway(closer, len(tokens))


class Runaway(Unreadable):
    def __init__(self, closer: str, length: int) -> None:
        super().__init__(f"an argument has no closing {closer}")
        self.length = length
