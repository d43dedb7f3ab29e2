"""Files → blocks: headings, prose, directives, and formulas with their macros expanded."""

from pathlib import Path

from verify.sources.blocks import BadFile, Block, Break, Directive, Document, Formula, Heading, Line, Text
from verify.sources.decoding import decoded
from verify.sources.files import DISK, Files
from verify.sources.includes import Includer, Opened
from verify.sources.macros import Expander
from verify.sources.markdown import MarkdownScanner
from verify.sources.notebooks import markdown_cells
from verify.sources.project import Project
from verify.sources.roots import Setting, is_root, setting_of
from verify.sources.stream import Stream
from verify.sources.tex import TexScanner

__all__ = [
    "BadFile",
    "Block",
    "Break",
    "Directive",
    "Document",
    "Formula",
    "Heading",
    "Line",
    "Text",
    "decoded",
    "read_file",
    "read_text",
]


def read_file(path: str | Path) -> Document:
    """Raises BadFile."""
    return read_text(DISK.text(Path(path)), Path(path).suffix, str(path))


def read_text(text: str, suffix: str, path: str, files: Files = DISK) -> Document:
    """The suffix gives the kind of file; one that is not known means Markdown. Raises BadFile."""
    document, suffix = Document(), suffix.lower()
    if suffix == ".tex":
        _read_tex(text, path, files, document)
        return document
    scanner = MarkdownScanner(document, Expander(), Project(Path(path), files, document.inputs), suffix == ".txt")
    if suffix != ".ipynb":
        scanner.scan(text, document.add_lines(path, text))
    for lines in markdown_cells(text, path) if suffix == ".ipynb" else ():
        document.lines += lines
        scanner.scan("\n".join(line.text for line in lines), len(document.lines) - len(lines) + 1)
    return document


def _read_tex(text: str, path: str, files: Files, document: Document) -> None:
    file, source = Path(path), Stream(())
    found = None if is_root(text) else setting_of(file, text, files, document)
    setting = found or Setting(file, Expander().macros, file.parent)
    includer = Includer(document, Project(setting.root, files, document.inputs))
    includer.enter(Opened(path, setting.folder), text, source)
    TexScanner(document, Expander(includer, setting.macros), includer, source).scan()
