r"""Hypotheses in words, put in symbols: "let X be an n × p matrix" becomes `X \in \mathbb{R}^{n \times p}`."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from verify.document import laws
from verify.document.sentences import MARK, NAMES, introduced
from verify.syntax.layout import Row, split, text_of

_STOPS = "of|with|and|in|on|for|that|which|such|where|to|from|by|at|as|if|is|are|be|then|between|over|whose|the|an?"
_WORD = rf"(?!(?:{_STOPS})\b)[A-Za-z-]+"
_PREDICATE = re.compile(
    rf"(?P<lead>\w+ )?{NAMES} (?:is|are|be|as|denotes?|represents?|being) (?:both |all |also |(?:assumed )?to be )?"
    r"(?:(?:an?|the|some|any|two|three) )?"
    rf"(?P<words>(?:(?:{_WORD}|⟦\d+⟧),? ?(?:and (?=\w+ ?(?:definite|,|$)|pos))?){{1,8}}"
    r"(?:of (?:size|dimensions?|length) ⟦\d+⟧|of \w+)?)"
)
_APPOSITION = re.compile(rf"(?P<words>(?:⟦\d+⟧ )?(?:{_WORD},? ){{1,5}}){NAMES}")
_ORDERED = re.compile(
    r"not (?:necessarily )?commut|non-?(?:commut|abelian)|elements? of (?:a|the) (?:group|ring)|quaternion|operators ⟦"
)
_NEGATION = re.compile(r"\b(?:not|no|never|neither|necessarily)\b")

# The first pattern of each group that matches gives its statement about the name.
_PROPERTIES: tuple[tuple[tuple[str, str], ...], ...] = (
    (
        (r"semi-? ?definite|non-?negative.definite", r"@ \succeq 0"),
        (r"positive.definite|(?:covariance|precision|correlation|scale) matri", r"@ \succ 0"),
        (r"(?<!skew-)(?<!anti-)\bsymmetric(?: .*matri|\W*$)", r"@^\top = @"),
    ),
    ((r"ortho(?:gonal|normal) .*matri", r"@^\top @ = I"),),
    ((r"\bunit vectors?\W*$", r"\lVert @ \rVert = 1"),),
    ((r"idempotent|\bprojection(?: matri\w+)?\W*$", r"@ @ = @"),),
    ((r"(?:invertible|non-?singular|square) .*matri|non-?singular", r"@ \text{ square}"),),
    ((r"\brandom (?:\w+ )?(?:variable|vector|matri)", r"@ \text{ random}"), (r"constants?\b", r"@ \text{ constant}")),
    (
        (r"\b(?:bernoulli|binary|indicator)(?: random)?(?: variables?| labels?)?\W*$", r"@ \in \{0, 1\}"),
        (r"non-?negative (?:integer|whole)", r"@ \in \mathbb{Z}, @ \ge 0"),
        (r"positive (?:integer|whole)|natural number|\bnumber of|sample size", r"@ \in \mathbb{N}"),
        (r"\bintegers?\W*$", r"@ \in \mathbb{Z}"),
        (r"non-?negative(?!.definite)", r"@ \ge 0"),
        (r"\bpositive(?!.(?:semi|definite|class|example))|standard deviations?\W*$", "@ > 0"),
        (r"\bnegative(?: real| numbers?| constants?)*\W*$", "@ < 0"),
        (r"\bprobabilit(?:y|ies)\W*$", r"0 \le @ \le 1"),
    ),
)


def hints(text: str, rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """Each hypothesis of a sentence in LaTeX, with the position of the formula that it is about."""
    for pattern in (_PREDICATE, _APPOSITION):
        for match in pattern.finditer(text):
            is_object = (match.groupdict().get("lead") or "").strip() in ("of", "in", "on", "to", "by", "between")
            if is_object or _NEGATION.search(match["words"]):
                continue
            places = [int(place) for place in re.findall(MARK, match["names"])]
            names = [(place, name) for place in places for name in introduced(rows[place])]
            sizes = [rows[int(place)] for place in re.findall(MARK, match["words"])]
            for place, name in names:
                yield from ((place, form.replace("@", name)) for form in _described(match["words"].lower(), sizes))
            yield from laws.relations(match["words"], [(place, rows[place]) for place in places])


def denies_commuting(text: str) -> bool:
    return bool(_ORDERED.search(text))


def operators(rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """That the letters which stand side by side are square matrices, the usual things that do not commute."""
    for place, row in enumerate(rows):
        pairs = [pair for pair in pairwise(row) if all(len(node.name) == 1 and not node.sub for node in pair)]
        yield from (
            (place, rf"{name} \text{{ square}}") for name in dict.fromkeys(n.name for pair in pairs for n in pair)
        )


def _described(words: str, sizes: Sequence[Row]) -> Iterator[str]:
    head = words.split(" of ")[0]
    shape = [text_of(part) for part in split(sizes[0], (r"\times",))[0]] if sizes else []
    is_matrix, is_vector = re.search(r"\bmatri(?:x|ces)\b", head), re.search(r"\bvectors?\b", head)
    if len(shape) == 2 and (is_matrix or is_vector or re.fullmatch(rf"{MARK}\W*", words)):
        yield rf"@ \in \mathbb{{R}}^{{{shape[0]} \times {shape[1]}}}"
    elif is_vector and len(shape) == 1 and len(sizes[0]) == 1 and "row" not in head:
        yield rf"@ \in \mathbb{{R}}^{{{shape[0]}}}"
    elif is_matrix or (is_vector and "row" not in head):
        yield r"@ \text{ matrix}" if is_matrix else r"@ \text{ vector}"
    elif re.search(r"\bscalars?\W*$|\breal numbers?\W*$", head):
        yield r"@ \text{ scalar}"
    for group in _PROPERTIES:
        form = next((form for pattern, form in group if re.search(pattern, words if "of" in pattern else head)), "")
        if form and not ((is_matrix or is_vector) and group is _PROPERTIES[-1]):
            yield form
