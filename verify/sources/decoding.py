"""Bytes to text."""

import codecs
import re

from verify.sources.blocks import BadFile

MAX_FILE_BYTES = 64 << 20


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    """A byte that is no UTF-8 is taken on its own, so that one pasted character spoils nothing around it."""
    assert isinstance(error, UnicodeDecodeError)
    run = error.object[error.start : error.start + 4]
    if len(run) == 4 and error.encoding == "utf-8" and not run.decode(errors="ignore"):
        raise BadFile("it is not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("cp1252", _as_cp1252)


def decoded(data: bytes) -> str:
    """The text of a file, with Unix line ends. Raises BadFile."""
    from bs4.dammit import EncodingDetector

    if len(data) > MAX_FILE_BYTES:
        raise BadFile(f"it is larger than {MAX_FILE_BYTES >> 20} MiB")
    body, marked = EncodingDetector.strip_byte_order_mark(data)
    if not marked and b"\0" in body:
        raise BadFile("it is a binary file, or in UTF-16 with no byte order mark; save it as UTF-8")
    return re.sub(r"\r\n?", "\n", body.decode(marked or "utf-8", errors="cp1252").replace("\0", " "))
