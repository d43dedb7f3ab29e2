r"""What words say of names: "let X be an n × p matrix" becomes `X \in \mathbb{R}^{n \times p}`.

The same rules serve the prose of a page and a given that is put in words.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from verify.document.sentences import MARK, NAMES, introduced
from verify.syntax.layout import Row, split, text_of


class Trait(StrEnum):
    """What words say of a name, and no formula can."""

    FUNCTION = "function"
    CONTINUOUS = "continuous"
    ARBITRARY = "arbitrary"  # so no convention narrows it
    NEW = "new"  # it is not the quantity that had this name before


_STOPS = (
    "of|with|and|in|on|for|that|which|such|where|to|from|by|at|as|if|is|are|be|then|so|thus|hence|between|over|whose"
    "|the|an?"
)
_WORD = rf"(?!(?:{_STOPS})\b)[A-Za-z-]+"
_PREDICATE = re.compile(
    rf"(?P<lead>\w+ )?{NAMES} (?P<verb>is|are|be|as|denotes?|represents?|being|(?<=⟧ )an?(?= ⟦))"
    r" (?:both |all |also |(?:assumed )?to be )?(?:(?:an?|the|some|two|three) )?"
    rf"(?P<words>(?:(?:{_WORD}|⟦\d+⟧),? ?(?:, )?(?:and (?=\w+ ?(?:definite|,|$)|pos|idem|symm))?){{1,8}}"
    r"(?:of (?:size|dimensions?|length) ⟦\d+⟧|(?:of|in) (?:the |an? )?\w+(?: plane| space)?)?)"
)
_APPOSITION = re.compile(rf"(?P<words>(?:⟦\d+⟧ )?(?:{_WORD},? ){{1,5}}){NAMES}")
_DEPENDENCE = re.compile(
    rf"{NAMES} (?:(?:is|are|be|as) (?:an? )?(?:\w+ )?functions? of|depends? on|var(?:y|ies) with) {MARK}"
)
_ORDERED = re.compile(
    r"not (?:necessarily )?commut|non-?(?:commut|abelian)|elements? of (?:a|the) (?:group|ring)|quaternion|operators ⟦"
)
_HEDGE = re.compile(
    r"\b(?:not|no longer|never|neither|possibly|perhaps|potentially|maybe|almost|nearly|approximately|asymptotically)\b"
    r"[^,]*,?|\b[\w-]+ n?or [\w-]+"
)

_NUMBERS = (
    (r"\b(?:bernoulli|binary|indicator)(?: random)?(?: variables?| labels?)?\W*$", r"@ \in \{0, 1\}"),
    (r"non-?negative (?:integer|whole)", r"@ \in \mathbb{Z}, @ \ge 0"),
    (r"positive (?:integer|whole)|natural number|\bnumber of|sample size", r"@ \in \mathbb{N}"),
    (r"\bintegers?\W*$", r"@ \in \mathbb{Z}"),
    (r"non-?negative(?!.definite)", r"@ \ge 0"),
    (r"(?<!non-)\bpositive(?!.(?:semi|definite|class|example))|standard deviations?\W*$", "@ > 0"),
    (r"(?<!non-)\bnegative(?: real| numbers?| constants?)*\W*$", "@ < 0"),
    (r"\bprobabilit(?:y|ies)\W*$", r"0 \le @ \le 1"),
    (r"\bcomplex(?: numbers?| scalars?| constants?| variables?| plane)?\W*$", r"@ \in \mathbb{C}"),
)
# The first pattern of each group that matches gives its statement about the name.
_PROPERTIES: tuple[tuple[tuple[str, str], ...], ...] = (
    (
        (r"\b(?:hermitian|unitary|self-adjoint)|\bcomplex .*matri", r"@ \text{ complex matrix}"),
        (r"\bcomplex .*vector", r"@ \text{ complex vector}"),
        (r"(?:positive )?semi-? ?definite|non-?negative.definite", r"@ \succeq 0"),
        (r"positive.definite|(?:covariance|precision|correlation|scale) matri", r"@ \succ 0"),
        (r"(?<!skew-)(?<!anti-)(?<!non-)\bsymmetric(?= .*matri|,? (?:and )?idem|\W*$)", r"@^\top = @"),
    ),
    ((r"ortho(?:gonal|normal)(?= .*matri)", r"@^\top @ = I"),),
    ((r"\bunit vectors?\W*$", r"\lVert @ \rVert = 1"),),
    ((r"idempotent|\bprojection(?: matri\w+)?\W*$", r"@ @ = @"),),
    (
        (
            r"(?:invertible|square) .*matri|non-?singular|\b(?:hermitian|unitary|self-adjoint)"
            r"|\b(?:operators?|endomorphisms?|quaternions?|observables?)\W*$",
            r"@ \text{ square}",
        ),
    ),
    (
        (r"\brandom(?: (?:\w+ )?(?:variable|vector|matri)\w*|\W*$)|\bstochastic gradient", r"@ \text{ random}"),
        (r"constants?\b|\b(?:deterministic|non-?random)\b", r"@ \text{ constant}"),
    ),
    _NUMBERS,
)
_TRAITS = {
    Trait.FUNCTION: r"function|\bmap(?:s|pings?)?\b|operator|activation|transform|densit|polynomial|kernel"
    r"|convex|concave",
    Trait.CONTINUOUS: r"\b(?:continuous|differentiable|smooth|lipschitz|analytic|polynomial)",
    Trait.ARBITRARY: r"\b(?:arbitrary|any|general|signs?|signed|real numbers?|indefinite|permutations?|eigenvalues?)\b",
}
# Words that add nothing to the statements above.
_PLAIN = re.compile(
    rf"\b(?:real|any|arbitrary|general|matri\w+|vectors?|scalars?|numbers?|square|complex|of size)\b|{MARK}|\W"
)


@dataclass(frozen=True)
class Description:
    """Of some names together, each with the position of its formula in the sentence."""

    names: tuple[tuple[int, str], ...]
    words: str
    sizes: tuple[Row, ...]
    start: int  # in the sentence
    introduces: bool

    @property
    def _asserted(self) -> str:
        return _HEDGE.sub("", self.words.lower()).strip()

    @property
    def traits(self) -> frozenset[Trait]:
        found = {trait for trait, pattern in _TRAITS.items() if re.search(pattern, self._asserted)}
        found |= {Trait.ARBITRARY} if _HEDGE.search(self.words.lower()) else set()
        return frozenset(found | ({Trait.NEW} if self.introduces else set()))

    @property
    def is_understood(self) -> bool:
        """Whether its `forms` say all that its words do."""
        rest = self.words.lower()
        for pattern in (pattern for group in _PROPERTIES[1:] for pattern, form in group if "square" not in form):
            rest = re.sub(pattern, "", rest)
        rest = re.sub("|".join(pattern for pattern, _ in _PROPERTIES[0][2:]), "", rest)
        return not _PLAIN.sub("", rest) and any(self.forms)

    @property
    def forms(self) -> Iterator[str]:
        """In LaTeX, with @ for the name."""
        words = self._asserted
        head = re.split(r" (?:of|in) (?!the complex)", words)[0]
        shape = [text_of(part) for part in split(self.sizes[0], (r"\times",))[0]] if self.sizes else []
        is_matrix, is_vector = re.search(r"\bmatri(?:x|ces)\b", head), re.search(r"\bvectors?\b", head)
        field = "C" if re.search(_PROPERTIES[0][0][0] + r"|\bcomplex", head) else "R"
        if len(shape) == 2 and (is_matrix or is_vector or re.fullmatch(rf"{MARK}\W*", words)):
            yield rf"@ \in \mathbb{{{field}}}^{{{shape[0]} \times {shape[1]}}}"
        elif is_vector and len(shape) == 1 and len(self.sizes[0]) == 1 and "row" not in head:
            yield rf"@ \in \mathbb{{{field}}}^{{{shape[0]}}}"
        elif is_matrix or (is_vector and "row" not in head):
            yield r"@ \text{ matrix}" if is_matrix else r"@ \text{ vector}"
        elif field == "R" and re.search(r"\bscalars?\W*$|\breal numbers?\W*$", head):
            yield r"@ \text{ scalar}"
        for group in _PROPERTIES:
            form = next(
                (form for pattern, form in group if re.search(pattern, words if " of" in pattern else head)), ""
            )
            if form and not ((is_matrix or is_vector) and group is _NUMBERS):
                yield form


def is_sort(form: str) -> bool:
    """Whether it says what kind of thing a name is, which outlasts the case in which that is said."""
    return bool(re.fullmatch(r"@ \\(?:text\{.*\}|in \\mathbb\{[RC]\}.*)", form))


def descriptions(text: str, rows: Sequence[Row]) -> Iterator[Description]:
    for pattern in (_PREDICATE, _APPOSITION):
        for match in pattern.finditer(text):
            parts = match.groupdict()
            lead = (parts.get("lead") or "").strip().lower()
            places = [*map(int, re.findall(MARK, match["names"]))]
            # In "x > 0, and P is a projection", a new clause starts.
            if parts.get("verb") in ("is", "denotes", "represents"):
                places = places[-1:]
            names = tuple((place, name) for place in places for name in introduced(rows[place]))
            if names and lead not in ("of", "in", "on", "to", "by", "between"):
                sizes = tuple(rows[int(place)] for place in re.findall(MARK, match["words"]))
                yield Description(names, match["words"], sizes, match.start("names"), lead == "let")


def dependences(text: str, rows: Sequence[Row]) -> Iterator[tuple[int, str, Row]]:
    """Each name that is said to vary, after its position and before what it varies with."""
    for match in _DEPENDENCE.finditer(text):
        variables = rows[int(match[match.re.groups])]
        for place in map(int, re.findall(MARK, match["names"])) if introduced(variables) else ():
            yield from ((place, name, variables) for name in introduced(rows[place]))


def denies_commuting(text: str) -> bool:
    return bool(_ORDERED.search(text))


def operators(rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """The letters that stand side by side. They are taken for square matrices, the usual things that do not commute."""
    for place, row in enumerate(rows):
        pairs = [pair for pair in pairwise(row) if all(len(node.name) == 1 and not node.sub for node in pair)]
        yield from ((place, name) for name in dict.fromkeys(node.name for pair in pairs for node in pair))
