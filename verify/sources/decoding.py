"""Bytes to text."""

import re

from verify.sources.blocks import BadFile

MAX_FILE_BYTES = 64 << 20


def decoded(data: bytes) -> str:
    """The text of a file, with Unix line ends. Raises BadFile if it is too large, or binary."""
    from bs4 import UnicodeDammit

    if len(data) > MAX_FILE_BYTES:
        raise BadFile(f"it is larger than {MAX_FILE_BYTES >> 20} MiB")
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise BadFile("it is a binary file, not text")
    return re.sub(r"\r\n?", "\n", text)
