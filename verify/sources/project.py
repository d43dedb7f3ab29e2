"""The files around a LaTeX document: its root, and what it may include."""

import os
import re
from itertools import islice
from pathlib import Path

from verify.sources.blocks import BadFile
from verify.sources.decoding import MAX_FILE_BYTES, decoded

_HINT = re.compile(
    r"""^%+\s*!\s*TEX\s+root\s*=\s*(\S.*)|^%+\s*TeX-master:\s*"(.+)"|^\\documentclass\[(.+)\]\{subfiles\}""",
    re.MULTILINE | re.IGNORECASE,
)
_CLASS = re.compile(r"^[ \t]*\\documentclass(?!.*\{subfiles\})", re.MULTILINE)
_LEVELS = 3  # a root is looked for in the file's folder and the two above
_CANDIDATES = 200


def text_at(path: Path) -> str:
    """Raises BadFile."""
    try:
        with path.open("rb") as file:
            return decoded(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise BadFile(error.strerror or "it cannot be read") from None


class Project:
    """The repository that holds the root file, or else the root file's folder. Nothing outside it is included."""

    def __init__(self, path: str, text: str, inputs: list[str]) -> None:
        self._inputs = inputs
        self.file = Path(path)
        self.root = self.file if _CLASS.search(text) else self._named_root(text) or self._found_root() or self.file
        folder = self.root.resolve().parent
        self._top = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder)

    def find(self, name: str, suffix: str, beside: Path) -> Path | None:
        """The file that a command in `beside` names, if there is one. Raises BadFile if it is outside the project."""
        names = [name] if name.endswith(suffix) else [name + suffix, name] if suffix == ".tex" else [name + suffix]
        paths = [Path(os.path.normpath(file.parent / each)) for file in (self.root, beside) for each in names]
        inside = [path for path in paths if Path(os.path.realpath(path)).is_relative_to(self._top)]
        found = next(filter(self._exists, inside), None)
        if found is None and paths[0] not in inside:
            raise BadFile("it is outside the document's project")
        return found

    def _exists(self, path: Path) -> bool:
        self._inputs.append(str(path))
        return os.path.isfile(path)

    def _named_root(self, text: str) -> Path | None:
        if not (hint := _HINT.search(text)):
            return None
        name = (hint[1] or hint[2] or hint[3]).strip().removesuffix(".tex")
        root = Path(os.path.normpath(self.file.parent / f"{name}.tex"))
        is_above = Path(os.path.realpath(root)).parent in self.file.resolve().parents[:_LEVELS]
        return root if is_above and self._exists(root) else None

    def _found_root(self) -> Path | None:
        """A file with a document class that includes this one, or something from its folder."""
        for level in range(_LEVELS):
            folder = Path(os.path.normpath(self.file.parent.joinpath(*[".."] * level)))
            inner = self.file.resolve().parts[-1 - level :]
            name = re.escape("/".join(inner).removesuffix(".tex")) + r"(?:\.tex)?\}"
            named = re.compile(
                rf"\\(?:input|include|subfile)\s*\{{(?:\./)?{re.escape(inner[0] + '/') if level else name}"
            )
            for path in sorted(islice(folder.glob("*.tex"), _CANDIDATES)):
                try:
                    text = text_at(path) if path.is_file() and not path.is_symlink() else ""
                except BadFile:
                    continue
                if _CLASS.search(text) and named.search(text) and self._exists(path):
                    return path
        return None
