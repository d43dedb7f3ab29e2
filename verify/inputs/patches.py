"""Repairs as changes to the bytes of a file. All else in it stays as it is, with its encoding and line ends."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import unified_diff
from functools import cached_property

from verify.evidence.result import Repair
from verify.terms import Span

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
    b"": "utf-8",
}


@dataclass(frozen=True)
class Patch:
    path: str
    data: bytes
    repairs: tuple[Repair, ...] = ()

    def taking(self, repairs: Iterable[Repair]) -> "Patch":
        """With those edits that find their old text in place, and do not touch an earlier one."""
        taken: list[Repair] = []
        end = (0, 0)
        for repair in sorted(repairs, key=lambda repair: repair.span or ()):
            if (span := repair.span) and repair.new is not None and span[:2] > end and self._fits(repair, span):
                taken.append(repair)
                end = span[2:]
        return Patch(self.path, self.data, tuple(taken))

    def _fits(self, repair: Repair, span: Span) -> bool:
        line = self._lines[span.line - 1] if span.line <= len(self._lines) else ""
        is_spellable = (repair.new or "").isascii() or not any("\udc80" <= character <= "\udcff" for character in line)
        return is_spellable and span.column <= len(line) and line[span.column - 1 : span.end_column - 1] == repair.old

    @cached_property
    def _mark(self) -> bytes:
        return next(filter(self.data.startswith, _MARKS))

    @property
    def _codec(self) -> tuple[str, str]:
        return _MARKS[self._mark], "surrogateescape" if _MARKS[self._mark] == "utf-8" else "surrogatepass"

    @cached_property
    def _lines(self) -> list[str]:
        return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", self.data[len(self._mark) :].decode(*self._codec))

    @cached_property
    def _new_lines(self) -> list[str]:
        lines = [*self._lines]
        for repair in reversed(self.repairs):
            if span := repair.span:
                line = lines[span.line - 1]
                lines[span.line - 1] = f"{line[: span.column - 1]}{repair.new}{line[span.end_column - 1 :]}"
        return lines

    @property
    def result(self) -> bytes:
        return self._mark + "".join(self._new_lines).encode(*self._codec)

    def diff(self) -> Iterator[bytes]:
        """As `patch -p0` and `git apply -p0` take it."""
        mark = "\ufeff" * (self._mark == codecs.BOM_UTF8)
        old, new = ([mark + "".join(lines[:1]), *lines[1:]] for lines in (self._lines, self._new_lines))
        for line in unified_diff(old, new, self.path, self.path):
            ending = "" if line.endswith(("\n", "\r")) else "\n\\ No newline at end of file\n"
            yield (line + ending).encode("utf-8", self._codec[1])
