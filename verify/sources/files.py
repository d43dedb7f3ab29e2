"""Where a document's files are: on the disk, or in an archive that is held in memory."""

import io
import os
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from verify.sources.blocks import BadFile
from verify.sources.decoding import MAX_FILE_BYTES, decoded

MAX_MEMBERS = 20_000
MAX_UNPACKED = 512 << 20
_TEXTS = (".tex", ".ltx", ".sty", ".cls", ".def", ".md", ".markdown", ".qmd", ".rmd", ".ipynb", "")


class Files:
    """Those of the disk."""

    def text(self, path: Path) -> str:
        """Raises BadFile."""
        try:
            with path.open("rb") as file:
                return decoded(file.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise BadFile(error.strerror or "it cannot be read") from None

    def stamp(self, path: Path) -> object:
        """It changes with the file, and is None if there is none."""
        try:
            status = os.stat(path)
        except (OSError, ValueError):
            return None
        return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino) if path.is_file() else None

    def real(self, path: Path) -> Path:
        return Path(os.path.realpath(path))

    def tex_in(self, folder: Path) -> list[Path]:
        return sorted(path for path in folder.glob("*.tex") if not path.is_symlink())

    def repository(self, folder: Path) -> Path | None:
        return next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), None)


DISK = Files()


@dataclass(frozen=True)
class Edited(Files):
    """Those of the disk, some of them with other contents."""

    unsaved: tuple[tuple[str, bytes], ...]  # by their real paths

    def text(self, path: Path) -> str:
        return super().text(path) if (data := self._data(path)) is None else decoded(data)

    def stamp(self, path: Path) -> object:
        return super().stamp(path) if (data := self._data(path)) is None else ("unsaved", hash(data))

    def _data(self, path: Path) -> bytes | None:
        return dict(self.unsaved).get(str(self.real(path))) if self.unsaved else None


class Archive(Files):
    """A zip or tar file, as a folder of that name. Nothing is written, and no link is followed. Raises BadFile."""

    def __init__(self, path: str, data: bytes) -> None:
        self._top = Path(os.path.normpath(path))
        self.members: dict[Path, bytes] = {}
        left = MAX_FILE_BYTES
        try:
            for name, file in _zipped(data) if zipfile.is_zipfile(io.BytesIO(data)) else _tarred(data):
                inner = Path(posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/"))
                if inner.suffix.lower() in _TEXTS and not any(part.startswith((".", "__")) for part in inner.parts):
                    self.members[self._top / inner] = content = file.read(left + 1)
                    if (left := left - len(content)) < 0:
                        raise BadFile(f"its text files come to more than {MAX_FILE_BYTES >> 20} MiB")
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
            cause = str(error).splitlines()[0].rstrip(":") if str(error) else "it is cut short"
            raise BadFile(f"it cannot be unpacked as a zip or tar file ({cause})") from None

    def text(self, path: Path) -> str:
        return decoded(self.members[path])

    def stamp(self, path: Path) -> object:
        return True if path in self.members else None

    def real(self, path: Path) -> Path:
        return Path(os.path.normpath(path))

    def tex_in(self, folder: Path) -> list[Path]:
        return sorted(path for path in self.members if path.parent == folder and path.suffix == ".tex")

    def repository(self, folder: Path) -> Path:
        return self._top


def _zipped(data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_size(len(archive.infolist()), 0)
        for member in (member for member in archive.infolist() if not member.is_dir()):
            with archive.open(member) as file:
                yield member.filename, file


def _tarred(data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for count, member in enumerate(archive, 1):
            _check_size(count, member.offset_data + member.size)
            if member.isfile() and (file := archive.extractfile(member)):
                yield member.name, file


def _check_size(count: int, size: int) -> None:
    if count > MAX_MEMBERS or size > MAX_UNPACKED:
        raise BadFile(f"it holds more than {MAX_MEMBERS:,} files or {MAX_UNPACKED >> 20} MiB")
