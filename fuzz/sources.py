"""Fuzz the scanners, the macro expander and the outline.

    pip install atheris; python -m fuzz.sources -max_total_time=60

Any exception but BadFile is a fault, and so is a token whose line is not in the document.
"""

import json
import tempfile
from pathlib import Path

import atheris

from fuzz.harness import fuzz, sections

with atheris.instrument_imports(include=["verify.sources", "verify.syntax.tokens"]):
    from verify.document.outliner import outline_of
    from verify.sources import BadFile, Formula, decoded, read_text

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
MACROS = [
    r"\newcommand{\a}[2][x]{#1^{#2}} \def\b#1,#2.{\a[#1]{#2}} $\b x,y. = \a2$",
    r"\newenvironment{e}[1]{\begin{align}#1}{\end{align}} \begin{e}{x} &= y \\ &= z \end{e}",
    r"\DeclarePairedDelimiter\a{|}{|} \DeclareMathOperator*{\b}{tr} \let\c=\a \[ \c*{x} \le \b A \]",
    r"\NewDocumentCommand\a{s O{1} m}{#2#3} \newcommandx{\b}[2][1=x]{#1#2} $$\a[2]{x} = \b{y}$$",
    "\\newtheorem{t}{Lemma} \\section{A} % given: x > 0\n\\begin{t} $x$ \\end{t} \\iffalse $y$ \\fi \\input{a}",
    "---\nmacros:\n  '\\R': '\\mathbb{R}^#1'\n---\n```{math}\n:label: a\nx = \\R2\n```\n{eq}`a`",
    "::: {#thm-a}\n> $$x\n> = y$$ {#eq-a}\n:::\n\nTitle\n===\n- `code` $5 and <pre>$6$</pre> $`x`$",
    '{"cells": [{"cell_type": "markdown", "source": ["# A\\n", "$x = y$"]}, {"source": "%%latex\\n$$x$$"}]}',
]
FOLDER = tempfile.TemporaryDirectory()


def read(text: str) -> None:
    """The length says which kind of file, so that each input costs one reading."""
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(keepends=True)}]}, indent=1)
    kinds = [(".md", text), (".tex", "\\documentclass{a}" + text)] * 2 + [(".ipynb", notebook)]
    suffix, source = (".ipynb", text) if text.startswith('{"') else kinds[len(text) % len(kinds)]
    try:
        document = read_text(decoded(source.encode()), suffix, str(Path(FOLDER.name, "notes" + suffix)))
    except BadFile:
        return
    for block in document.blocks:
        if isinstance(block, Formula):
            assert all(1 <= token.line <= len(document.lines) for token in block.tokens)
    outline_of(document)


if __name__ == "__main__":
    fuzz(read, [*sections()[::10], *(seed + " " * pad for seed in MACROS for pad in range(5))], WORDS, length=300)
