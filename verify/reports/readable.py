"""Simple LaTeX as Unicode, for the givens, which reach a report as their author wrote them."""

import re

from verify.terms.greek import greek_letter

_SIGNS = {
    **{"in": "∈", "notin": "∉", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "sim": "~"},
    **{"succ": "≻", "succeq": "⪰", "prec": "≺", "preceq": "⪯", "perp": "⊥", "to": "→", "mid": "|", "|": "‖"},
    **{"times": "×", "cdot": "·", "pm": "±", "infty": "∞", "dots": "…", "ldots": "…", "sum": "Σ", "forall": "∀"},
    **{"ell": "ℓ", "top": "ᵀ", "left": "", "right": "", ",": " ", ";": " ", " ": " "},
    **{name: name for name in ("log", "ln", "exp", "sin", "cos", "tan", "det", "max", "min")},
}
_SETS = {"R": "ℝ", "N": "ℕ", "Z": "ℤ", "Q": "ℚ", "C": "ℂ", "E": "E", "P": "P"}


def readable(latex: str) -> str:
    """The text is left as it is unless all of it can be turned, since half-turned LaTeX is harder to read."""
    if "`" in latex:  # a sentence, with its formulas in backticks
        return re.sub("`([^`]+)`", lambda found: readable(found[1]), latex)
    text = re.sub(r"\\mathbb\s*\{?([RNZQCEP])\b\}?", lambda found: _SETS[found[1]], latex)
    text = re.sub(r"\\(?:text|mathrm|mathcal|operatorname)\s*\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\([A-Za-z]+|[|,; ])", lambda found: _sign(found[1]), text)
    text = re.sub(r"([_^])\{([^{}]*)\}", _script, text).replace("^ᵀ", "ᵀ")
    if re.search(r"\\[^{}]", text):
        return latex
    return " ".join(text.replace("\\", "").split())


def _script(found: re.Match[str]) -> str:
    body = found[2].replace(" ", "")
    return found[1] + (body if len(body) == 1 else f"({body})")


def _sign(command: str) -> str:
    return _SIGNS.get(command, greek_letter(command) or "\\" + command)
