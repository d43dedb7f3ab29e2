"""TeX's groups, which end the definitions made in them."""

from verify.sources.definitions import Macros

_CLOSERS = {"{": "}", r"\begingroup": r"\endgroup"}


class Groups:
    r"""Braces after a command that is not expanded here are its argument, as in `\AtBeginDocument{…}`, and no group."""

    def __init__(self, macros: Macros) -> None:
        self._macros = macros
        self._open: list[tuple[str, Macros | None]] = []  # each closer, with what to restore; None for an argument
        self._local: list[set[str]] = []  # the names that each has defined
        self._takes_argument = False

    def define(self, found: Macros, is_global: bool) -> None:
        groups = [
            (saved, names) for (_, saved), names in zip(self._open, self._local, strict=True) if saved is not None
        ]
        for name in found:
            for saved, names in groups if is_global else ():
                saved.pop(name, None)
                names.discard(name)
            if groups and not is_global and name not in groups[-1][1]:
                groups[-1][1].add(name)
                groups[-1][0].update({name: self._macros[name]} if name in self._macros else {})
        self._macros |= found

    def see(self, text: str) -> None:
        was_argument = False
        if text in _CLOSERS or (text.startswith(r"\begin{") and text != r"\begin{document}"):
            closer = _CLOSERS.get(text) or text.replace("begin", "end", 1)
            self._open.append((closer, None if text == "{" and self._takes_argument else {}))
            self._local.append(set())
        elif self._open and self._open[-1][0] == text:
            saved = self._open.pop()[1]
            for name in self._local.pop():
                self._macros.pop(name, None)
            self._macros |= saved or {}
            was_argument = saved is None
        if text != " ":
            is_command = (
                text[0] == "\\"
                and text[1:].replace("@", "").isalpha()
                and text not in (r"\par", r"\begingroup", r"\endgroup")
            )
            self._takes_argument = is_command or was_argument or text in ("]", "@")
