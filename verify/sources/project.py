"""The files that a document may include, and those that it has."""

import os
from collections.abc import Sequence
from pathlib import Path

from verify.sources.blocks import BadFile
from verify.sources.files import Files

MAX_INCLUDES = 1000


class NoFile(BadFile):
    def __init__(self) -> None:
        super().__init__("there is no such file")


class Project:
    """The repository that holds the root file, or else the root file's folder. Nothing outside it is included."""

    def __init__(self, root: Path, files: Files, inputs: list[str]) -> None:
        self.root, self.files, self._inputs = root, files, inputs
        folder = files.real(root).parent
        self.top = files.repository(folder) or folder
        self._count = 0

    def find(self, names: Sequence[str], folders: Sequence[Path], open_files: Sequence[Path]) -> Path:
        """The first that exists of those names in those folders. Raises BadFile."""
        paths = [*dict.fromkeys(Path(os.path.normpath(folder / name)) for folder in folders for name in names)]
        inside = [path for path in paths if "\0" not in str(path) and self.files.real(path).is_relative_to(self.top)]
        if (found := next(filter(self._exists, inside), None)) is None:
            raise NoFile if paths[0] in inside else BadFile("it is outside the document's project")
        if self.files.real(found) in map(self.files.real, open_files):
            raise BadFile("it includes itself")
        self._count += 1
        if self._count > MAX_INCLUDES:
            raise BadFile(f"the document includes more than {MAX_INCLUDES:,} files")
        return found

    def _exists(self, path: Path) -> bool:
        self._inputs.append(str(path))
        return self.files.stamp(path) is not None
