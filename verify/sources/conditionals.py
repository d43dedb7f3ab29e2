"""TeX's conditionals, which choose what is read. Of one that cannot be decided, both branches are read."""

import operator
import re
from collections.abc import Callable

from verify.sources.definitions import Macros
from verify.sources.stream import FILE_END, Stream
from verify.syntax.tokens import Token, untokenize

_CONSTANT = dict.fromkeys((r"\iftrue", r"\ifmmode", r"\ifoddpage"), True)
_CONSTANT |= dict.fromkeys((r"\iffalse", r"\ifhmode", r"\ifvmode"), False)
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


class Conditionals:
    """`expanded` takes the next token of a stream that is no macro."""

    def __init__(self, macros: Macros, expanded: Callable[[Stream], Token]) -> None:
        self._macros, self._expanded = macros, expanded
        self.relaxed: set[str] = set()  # the names that `\csname` made while they had no meaning
        self._open: list[bool | None] = []  # whether each is true, if that is known

    @property
    def are_decided(self) -> bool:
        return None not in self._open

    def opens(self, token: Token, stream: Stream) -> bool:
        r"""Unlike `\iff`, and the tests of packages, which take their branches as arguments."""
        if macro := self._macros.get(token.text):
            return len(macro.body) == 1 and macro.body[0].text in _CONSTANT
        is_named_so = token.text.startswith(r"\if") and token.text != r"\iff"
        return is_named_so and (token.text in (*_CONSTANT, r"\if", r"\ifx") or stream.peek().text != "{")

    def obey(self, token: Token, stream: Stream) -> bool | None:
        """Whether the token is done with. None if a branch that is skipped never ends."""
        if token.text == r"\else" and not (self._open and self._open[-1]):
            return True
        if token.text in (r"\fi", r"\else"):
            del self._open[-1:]
            return token.text == r"\fi" or bool(self._skip(stream, (r"\fi",))) or None
        is_negated = token.text == r"\unless"
        if (truth := self._test(stream.take() if is_negated else token, stream)) is None:
            self._open.append(None)
            return False
        if truth != is_negated:
            self._open.append(True)
        elif (closer := self._skip(stream, (r"\else", r"\fi"))) != r"\fi":
            self._open += [False] * bool(closer)
            return bool(closer) or None
        return True

    def _test(self, token: Token, stream: Stream) -> bool | None:
        stream.skips_spaces()
        match token.text:
            case r"\if":
                first, second = (self._expanded(stream).text for _ in range(2))
                return first == second or min(len(first), len(second)) > 1
            case r"\ifx":
                return self._mean_the_same(stream.operand().text, stream.operand().text)
            case r"\ifdefined":
                return stream.operand().text in self._macros
            case r"\ifcsname":
                return "\\" + untokenize(stream.until(r"\endcsname")).strip() in self._macros
            case r"\ifnum":
                return self._compared(stream)
        return _CONSTANT.get(token.text)

    def _mean_the_same(self, first: str, second: str) -> bool:
        def meaning(name: str) -> object:
            if macro := self._macros.get(name):
                return macro.body[0].text if macro.is_final else ([t.text for t in macro.body], len(macro.parameters))
            return r"\relax" if name in self.relaxed else name

        is_asked = any("undefined" in name.lower() for name in (first, second))
        return self._macros.keys().isdisjoint((first, second)) if is_asked else meaning(first) == meaning(second)

    def _compared(self, stream: Stream) -> bool | None:
        text = ""
        while re.fullmatch(r"-?\d* ?(?:[<=>] ?-?\d*)?", text + (token := self._expanded(stream)).text) and token.text:
            text += token.text
        stream.put_back([token] if token.text else [])
        parts = re.fullmatch(r"(-?\d{1,9}) ?([<=>]) ?(-?\d{1,9})", text)
        return bool(_COMPARISONS[parts[2]](int(parts[1]), int(parts[3]))) if parts else None

    def _skip(self, stream: Stream, closers: tuple[str, ...]) -> str:
        depth, previous = 0, ""
        while stream.peek().text not in ("", FILE_END):
            token = stream.take()
            if not depth and token.text in closers:
                return token.text
            depth += (previous not in (r"\newif", r"\let") and self.opens(token, stream)) - (token.text == r"\fi")
            previous = token.text
        return ""
