"""Fuzz the scanners, the macro expander and the outline.

    pip install atheris; python fuzz/sources.py -max_total_time=60 -len_control=0 -max_len=200

Any exception but BadFile is a fault, and so is a token whose line is not in the document.
"""

import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["verify"]):
    from verify.documents.outline.outliner import outline_of
    from verify.reading.sources import BadFile, Formula, read_text

# Random bytes would seldom spell a command, so each byte above 127 stands for one of these.
COMMANDS = r"""
\newcommand \def \let \newenvironment \newcommandx \NewDocumentCommand \DeclareMathOperator \newtheorem
\DeclarePairedDelimiter \a \b {\a} {\b} #1 #2 ## [1] [2] [1=x] {e} \begin \end \begin{e} \end{e} \par
\begin{align} \end{align} \begin{proof} \end{proof} \begin{comment} \iffalse \fi \section \item
\input \usepackage \verb \ensuremath \eqref \[ \] \( \) $$ \\ &= ``` ::: {math} {note} <!-- --> <pre>
"""
WORDS = [
    *COMMANDS.split(),
    *("\n\n", "\n# ", "\n- ", "\n> ", "\n    ", "---\n", "given: ", "role: claim", "expect: proved", "Theorem. "),
    *("Let $X$ be ", "a matrix", " where ", "$n \\times p$", " and ", "independent ", ":eqlabel:", "Proof. "),
]
FOLDER = tempfile.TemporaryDirectory()


def read(data: bytes) -> None:
    text = "".join(chr(byte) if byte < 128 else WORDS[byte % len(WORDS)] for byte in data).replace("\0", "")
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(keepends=True)}]}, indent=1)
    for suffix, source in (
        (".md", text),
        (".tex", "\\documentclass{a}" + text),
        (".ipynb", notebook),
        (".ipynb", text),
    ):
        try:
            document = read_text(source, suffix, str(Path(FOLDER.name, "notes" + suffix)))
        except BadFile:
            continue
        for piece in document.pieces:
            if isinstance(piece, Formula):
                assert all(1 <= token.line <= len(document.lines) for token in piece.tokens)
        outline_of(document)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
