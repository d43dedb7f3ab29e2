"""Normalised tokens, read from left to right. Spaces are passed over, except by `ahead`."""

from verify.syntax.tokens import Token

END = Token("")


class Tape:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.index = 0

    def peek(self) -> Token:
        while self.index < len(self.tokens) and self.tokens[self.index].text == " ":
            self.index += 1
        return self.tokens[self.index] if self.index < len(self.tokens) else END

    def take(self) -> Token:
        token = self.peek()
        self.index += 1
        return token

    @property
    def last(self) -> Token:
        """The last that was taken."""
        at = min(self.index, len(self.tokens)) - 1
        while at > 0 and self.tokens[at].text == " ":
            at -= 1
        return self.tokens[at]

    def accept(self, text: str) -> bool:
        if found := self.peek().text == text:
            self.index += 1
        return found

    def ahead(self, count: int) -> str:
        return "".join(token.text for token in self.tokens[self.index : self.index + count])

    def raw(self, opener: str = "{", closer: str = "}") -> list[Token]:
        """The tokens of the next argument, unread."""
        if not self.accept(opener):
            return [self.take()] if opener == "{" else []
        start, level = self.index, 1
        while level and (token := self.take()) is not END:
            level += (token.text == opener) - (token.text == closer)
        return self.tokens[start : self.index - 1]
