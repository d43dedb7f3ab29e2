r"""Hypotheses in words, put in symbols: "let X be an n × p matrix" becomes `X \in \mathbb{R}^{n \times p}`."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from verify.documents.outline.sentences import MARK
from verify.reading.layout import Row, listed, split, text_of

_NAMES = r"(?P<names>⟦\d+⟧(?:(?:,? and| ,|,)+ ⟦\d+⟧){0,8})"
_STOPS = "of|with|and|in|on|for|that|which|such|where|to|from|by|at|as|if|is|are|be|then|between|over|whose|the|an?"
_WORD = rf"(?!(?:{_STOPS})\b)[A-Za-z-]+"
_PREDICATE = re.compile(
    rf"(?P<lead>\w+ )?{_NAMES} (?:is|are|be|as|denotes?|represents?|being) (?:both |all |also |(?:assumed )?to be )?"
    r"(?:(?:an?|the|some|any|two|three) )?"
    rf"(?P<words>(?:(?:{_WORD}|⟦\d+⟧),? ?(?:and (?=\w+ ?(?:definite|,|$)|pos))?){{1,8}}"
    r"(?:of (?:size|dimensions?|length) ⟦\d+⟧|of \w+)?)"
)
_APPOSITION = re.compile(rf"(?P<words>(?:⟦\d+⟧ )?(?:{_WORD},? ){{1,5}}){_NAMES}")
_MOMENTS = re.compile(
    rf"{MARK} (?:(?:is|be) an? (?:[\w-]+ ){{1,3}}with|has|have) (?:mean|expectation) {MARK}(?: and variance {MARK})?"
)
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
    text = re.sub(r"⟧ ?-", "⟧ ", " ".join(text.split()))
    for pattern in (_PREDICATE, _APPOSITION):
        for match in pattern.finditer(text):
            is_object = (match.groupdict().get("lead") or "").strip() in ("of", "in", "on", "to", "by", "between")
            if is_object or _NEGATION.search(match["words"]):
                continue
            places = [int(place) for place in re.findall(MARK, match["names"])]
            names = [(place, name) for place in places for name in _names(rows[place])]
            sizes = [rows[int(place)] for place in re.findall(MARK, match["words"])]
            for place, name in names:
                yield from ((place, form.replace("@", name)) for form in _described(match["words"].lower(), sizes))
            if re.search(r"(?<!linearly )(?<!conditionally )\bindependent\b(?! of)", match["words"]):
                yield from ((place, rf"{a} \perp {b}") for (_, a), (place, b) in combinations(names, 2))
    for match in _MOMENTS.finditer(text):
        for name in _names(rows[int(match[1])]):
            yield int(match[2]), rf"\mathbb{{E}}[{name}] = {text_of(rows[int(match[2])])}"
            if match[3]:
                yield int(match[3]), rf"\operatorname{{Var}}({name}) = {text_of(rows[int(match[3])])}"
    for match in re.finditer(rf"{MARK} (?:is|be) independent of {MARK}", text):
        for a, b in zip(_names(rows[int(match[1])]), _names(rows[int(match[2])]), strict=False):
            yield int(match[2]), rf"{a} \perp {b}"


def denies_commuting(text: str) -> bool:
    return bool(_ORDERED.search(text))


def operators(rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """That the letters which stand side by side are square matrices, the usual things that do not commute."""
    for place, row in enumerate(rows):
        pairs = [pair for pair in pairwise(row) if all(len(node.name) == 1 and not node.sub for node in pair)]
        yield from (
            (place, rf"{name} \text{{ square}}") for name in dict.fromkeys(n.name for pair in pairs for n in pair)
        )


def _names(row: Row) -> list[str]:
    r"""The names that a formula introduces: those of `x, y`, of `x \in S`, or of `X = …`."""
    parts = [part for part in listed(split(row, ("=", ":=", r"\in", r"\sim", ">"))[0][0]) if text_of(part) != r"\dots"]
    return [text_of(part) for part in parts] if all(len(part) == 1 and part[0].name for part in parts) else []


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
