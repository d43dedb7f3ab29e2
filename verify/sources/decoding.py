"""Bytes to text."""

import codecs
import re

from verify.sources.blocks import BadFile

MAX_FILE_BYTES = 64 << 20


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    """A byte that is no UTF-8 is taken on its own, so that one pasted character spoils nothing around it."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("cp1252", _as_cp1252)


def decoded(data: bytes) -> str:
    """The text of a file, with Unix line ends. Raises BadFile if it is too large, or binary."""
    from bs4.dammit import EncodingDetector

    if len(data) > MAX_FILE_BYTES:
        raise BadFile(f"it is larger than {MAX_FILE_BYTES >> 20} MiB")
    body, marked = EncodingDetector.strip_byte_order_mark(data)
    text = body.decode(marked or "utf-8", errors="cp1252")
    if "\0" in text:
        raise BadFile("it is a binary file, not text")
    return re.sub(r"\r\n?", "\n", text)
