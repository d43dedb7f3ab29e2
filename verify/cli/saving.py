"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from verify.cli.errors import UsageError


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """What is written takes the place of the file, with its permissions, if the block ends well."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
        with writing(path), open(path, "wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".lemmalint-{os.urandom(6).hex()}.tmp")
    try:
        with writing(path):
            with draft.open("xb") as file:
                yield file
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def writing(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot write {name}: {str(error.strerror).lower()}") from None
