"""`%lemmalint` and `%%lemmalint`, for IPython and Jupyter."""

import json
import re

from IPython.core.magic import no_var_expand

from verify.api import Step, Steps, check_text, claim

_DISPLAY = re.compile(r"\$|\\\[|\\\(|\\begin\{(equation|align|gather|multline|eqnarray)")
_GIVEN = re.compile(r"(?m)^[ \t]*given:(.*)$")
_RELATION = re.compile(r"[=<>≤≥≠≈]|\\(?:[lgn]eq?|approx|equiv|[lg]eqslant|preceq|succeq)\b")
_JOINT = r"[+*/&,]|\\(?:cdot|times|implies|iff|(?:Left)?[Rr]ightarrow|quad|text|land|lor)\b"
_OPEN_START = re.compile(rf"{_RELATION.pattern}|{_JOINT}")
_OPEN_END = re.compile(rf"(?:{_RELATION.pattern}|{_JOINT}|[-(]|\\\\)$")


@no_var_expand  # or Python's variables would replace the `{x}` and `$x` of a formula
def lemmalint(line: str, cell: str | None = None) -> Step | Steps:
    """Check mathematics.

    `%lemmalint LATEX` checks one claim. `%%lemmalint` checks the cell: as Markdown if it has delimited formulas, as
    LaTeX after `%%lemmalint tex`, and otherwise as a claim or chain on each line. A `given:` line holds a hypothesis.
    """
    if cell is None:
        return claim(line)
    if line.strip() not in ("", "md", "tex"):
        raise ValueError("%%lemmalint takes md, tex or nothing; the mathematics goes on the lines below")
    givens, rest = [given.strip() for given in _GIVEN.findall(cell)], _GIVEN.sub("", cell).strip()
    if line.strip() == "tex":
        steps = check_text(_GIVEN.sub(r"% given:\1", cell), "tex")
    elif line.strip() or _DISPLAY.search(rest):
        steps = check_text(_GIVEN.sub(r"<!-- given:\1 -->", cell))
    elif len(claims := _claims_in(rest)) > 1:
        steps = check_text("\n".join(json.dumps({"claim": one, "given": givens}) for one in claims), "jsonl")
    else:
        return claim(rest, givens)
    if not steps.steps:
        raise ValueError(f"the cell has no step to check ({steps.summary})")
    return steps


def _claims_in(text: str) -> list[str]:
    """A line with a relation starts another claim, unless it or the one before shows that it goes on."""
    claims: list[str] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        last = claims[-1] if claims else ""
        is_closed = last.count("{") + last.count(r"\begin") == last.count("}") + last.count(r"\end")
        is_whole = is_closed and _RELATION.search(last) and not _OPEN_END.search(last)
        if not claims or (is_whole and _RELATION.search(line) and not _OPEN_START.match(line)):
            claims.append(line)
        else:
            claims[-1] += f"\n{line}"
    return claims
