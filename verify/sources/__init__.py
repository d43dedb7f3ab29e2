"""Files → blocks: headings, prose, directives, and formulas with their macros expanded."""

from pathlib import Path

from verify.sources.blocks import BadFile, Block, Break, Directive, Document, Formula, Heading, Line, Text
from verify.sources.decoding import decoded
from verify.sources.macros import Expander
from verify.sources.markdown import MarkdownScanner
from verify.sources.notebooks import markdown_cells
from verify.sources.project import Project, text_at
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
    return read_text(text_at(Path(path)), Path(path).suffix, str(path))


def read_text(text: str, suffix: str, path: str) -> Document:
    """The suffix gives the kind of file; one that is not known means Markdown. Raises BadFile."""
    document, expander = Document(), Expander(has_groups=suffix.lower() == ".tex")
    if suffix.lower() == ".ipynb":
        for lines in markdown_cells(text, path):
            first = len(document.lines) + 1
            document.lines += lines
            MarkdownScanner("\n".join(line.text for line in lines), first, document, expander, False).scan()
    elif suffix.lower() == ".tex":
        project = Project(path, text, document.inputs)
        if project.root != project.file:
            _read_macros(project, expander, document)
        TexScanner(document, expander, project).scan(path, text)
    else:
        MarkdownScanner(text, document.add_lines(path, text), document, expander, suffix.lower() == ".txt").scan()
    return document


def _read_macros(project: Project, expander: Expander, document: Document) -> None:
    try:
        TexScanner(Document(), expander, project, is_preamble=True).scan(str(project.root), text_at(project.root))
    except BadFile as error:
        document.warnings.append(f"{project.file}: its root file {project.root} was not read: {error}")
