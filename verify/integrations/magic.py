"""`%lemmalint` and `%%lemmalint`, for IPython and Jupyter."""

import re

from IPython.core.magic import no_var_expand

from verify.api import Step, Steps, check_text, claim

_DISPLAY = re.compile(r"\$|\\\[|\\\(|\\begin\{(equation|align|gather|multline|eqnarray)")
_GIVEN = re.compile(r"(?m)^\s*given:(.*)$")


@no_var_expand  # or Python's variables would replace the `{x}` and `$x` of a formula
def lemmalint(line: str, cell: str | None = None) -> Step | Steps:
    """Check mathematics.

    `%lemmalint LATEX` checks one claim. `%%lemmalint` checks the cell: as Markdown if it has delimited formulas, as
    LaTeX after `%%lemmalint tex`, and otherwise as one claim or chain, with a hypothesis on each `given:` line.
    """
    if cell is None:
        return claim(line)
    if line.strip() not in ("", "md", "tex"):
        raise ValueError("%%lemmalint takes md, tex or nothing; the mathematics goes on the lines below")
    if line.strip() or _DISPLAY.search(cell):
        return check_text(cell, "tex" if line.strip() == "tex" else "md")
    return claim(_GIVEN.sub("", cell).strip(), [given.strip() for given in _GIVEN.findall(cell)])
