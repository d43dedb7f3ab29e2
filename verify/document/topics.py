"""Subjects in which familiar notation means something else. Once the words name one, it holds for its section."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from itertools import pairwise

from verify.syntax.layout import Form, Node, Row, listed, text_of, transformed, walk
from verify.syntax.layout.dirac import KET
from verify.syntax.layout.nodes import ANGLES, DOUBLE_BARS, ROUND


@dataclass(frozen=True)
class Topic:
    """A step that `uses` it is no finding. If it `keeps_identities`, what holds of numbers holds there too."""

    subject: str
    words: str
    uses: Callable[[Row], bool]
    keeps_identities: bool = False
    lasts: bool = False  # beyond its section


def _always(row: Row) -> bool:
    return True


_OF_MATRICES = ("-1", "T", r"\top")


def _has_segment(row: Row) -> bool:
    if any(
        node.text == r"\mathbb{E}" or (node.bracket and node.primes) or text_of(node.sup) in _OF_MATRICES
        for node in walk(row)
    ):
        return False
    rows = (row, *(inner for node in walk(row) for inner in node.args))
    pairs = (pair for inner in rows for pair in pairwise(inner))
    return any(all(len(node.name) == 1 and node.name.isupper() for node in pair) and not pair[0].sup for pair in pairs)


def _has_reflection(row: Row) -> bool:
    return bool(re.search(r"\b[fgh]\(-", text_of(row)))


def _has_cycle(row: Row) -> bool:
    brackets = (node.inside for node in walk(row) if node.bracket == ROUND)
    return any(re.fullmatch(r"\d[\d,]+", text_of(inside)) for inside in brackets)


def _has_residue_symbol(row: Row) -> bool:
    brackets = (node.inside for node in walk(row) if node.bracket == ROUND)
    return any(len(inside) == 1 and inside[0].command == r"\frac" for inside in brackets)


def _has_pair(row: Row) -> bool:
    rows = (row, *(inner for node in walk(row) for inner in node.args))
    pairs = (pair for inner in rows for pair in pairwise((Node(Form.SIGN, "+"), *inner)))
    return any(before.sign and node.bracket == ROUND and len(listed(node.inside)) == 2 for before, node in pairs)


def _between_letters(*signs: str) -> Callable[[Row], bool]:
    def uses(row: Row) -> bool:
        rows = (row, *(inner for node in walk(row) for inner in node.args))
        triples = (triple for inner in rows for triple in zip(inner, inner[1:], inner[2:], strict=False))
        return any(sign.sign in signs and Form.NUMBER not in (a.form, b.form) for a, sign, b in triples)

    return uses


def _has_bare_convolution(row: Row) -> bool:
    """One that is not written as `(f * g)(t)`, which is read."""
    pairs = (pair for inner in (row, *(part for node in walk(row) for part in node.args)) for pair in pairwise(inner))
    read = {id(pair) for pair, at in pairs if pair.bracket == ROUND and len(pair.inside) == 3 and at.bracket}
    return _between_letters("*", r"\star")(transformed(row, lambda node: () if id(node) in read else None))


def _has_bare(bracket: str) -> Callable[[Row], bool]:
    return lambda row: any(node.bracket == bracket and text_of(node.sub) in ("", "*") for node in walk(row))


_MODULAR = Topic(
    "another arithmetic",
    r"mod\b|modulo|modular|characteristic (?:two|three|⟦)|finite field",
    _always,
    keeps_identities=True,
)
_ANY = r"(?:any|arbitrary|general|generic|dual|some) "
TOPICS = (
    _MODULAR,
    Topic("numerals in another base", r"in (?:binary|base|hex\w*|octal)", _always, keeps_identities=True),
    Topic("Boolean algebra", r"boolean (?:algebra|expression)|logic (?:circuit|gate)|karnaugh", _always, True),
    Topic("factors that anticommute", r"anti-?commut", _always, keeps_identities=True),
    Topic(
        "lengths of segments", r"triangle|quadrilateral|\w+agon|circle|trapez|rhomb|segment", _has_segment, True, True
    ),
    Topic(
        "odd and even functions", r"(?:odd|even) functions?|⟧ (?:is|are) (?:both )?(?:odd|even)", _has_reflection, True
    ),
    Topic("cycles", r"symmetric group|permutation|transpositions|cycles?\b", _has_cycle),
    Topic(
        "Legendre symbols", r"(?:legendre|jacobi|kronecker) symbol|quadratic (?:recipro|residue)", _has_residue_symbol
    ),
    Topic("greatest common divisors", r"euclid(?:'s|’s|ean) algorithm|common divisor|gcd|coprime", _has_pair),
    Topic("cross products", r"(?:cross|vector) product|curl\b", _between_letters(r"\times")),
    Topic("convolutions", r"convol[uv]", _has_bare_convolution, lasts=True),
    Topic("a norm that need not be Euclidean", rf"{_ANY}(?:\w+ )?norms?\b|(?:be|is) a norm\b", _has_bare(DOUBLE_BARS)),
    Topic("an inner product that need not be the usual one", rf"{_ANY}(?:inner product|bilinear)", _has_bare(ANGLES)),
)
_NAMED = re.compile("|".join(rf"\b({topic.words})" for topic in TOPICS), re.IGNORECASE)
_BASE = re.compile(r"\blog\w*\b[^.]{0,60}?\bbase[ -]?(2|two|10|ten|⟦\d+⟧)|\bbase[ -]?(2|two|10|ten|⟦\d+⟧) log", re.I)


def topics_in(text: str, rows: list[Row]) -> list[Topic]:
    named = [TOPICS[(match.lastindex or 1) - 1] for match in _NAMED.finditer(text)]
    nodes = [node for row in rows for node in row]
    has_ring = any(node.name in (r"\mathbb{Z}", r"\mathbb{F}") and node.sub and not node.sub[0].sign for node in nodes)
    return named + [_MODULAR] * (has_ring or any(node.word == "GF" for node in nodes))


class Trade(Enum):
    """A field that has a notation of its own, with the words that show it. It holds for the rest of the document."""

    OPERATORS = r"quantum|qubits?|hermitian|self-adjoint|unitary operator|density operator"
    IMPULSES = r"dirac|delta[- ]functions?|unit impulse"
    STEPS = r"unit[ -]step|heaviside|step functions?"
    ELIMINATION = r"row[ -](?:reduc|operation|equivalen)\w+|echelon|gauss(?:ian|.jordan) elimination|augmented matrix"
    POLYNOMIALS = r"polynomials?|(?:root|zero)s? of"
    CHANCE = r"probabilit\w+|densit\w+|distribut(?:ions?|ed)|likelihoods?|random|entropy|bayes\w*"
    MINIMA = r"minimi[sz]\w+|(?:gradient|steepest) descent"
    MAXIMA = r"maximi[sz]ers?|gradient ascent"
    DECOMPOSITIONS = r"svd|(?:singular[- ]value|spectral|eigen(?:value)?|qr)[- ]?decomposition"


_TRADES = re.compile("|".join(rf"\b(?P<{trade.name}>{trade.value})\b" for trade in Trade), re.IGNORECASE)


def trades_in(text: str, rows: list[Row]) -> frozenset[Trade]:
    has_kets = any(node.name == KET for row in rows for node in row)
    return frozenset(Trade[match.lastgroup or ""] for match in _TRADES.finditer(text)).union(
        [Trade.OPERATORS] * has_kets
    )


def base_of_logarithms(text: str, rows: list[Row]) -> str:
    r"""The base that the words give to a bare `\log`, if it is a number."""
    spelled = re.sub(r"⟦(\d+)⟧", lambda mark: "log" if rows[int(mark[1])][:1] == _LOG else mark[0], text)
    if not (match := _BASE.search(spelled)) or re.search(r"\b(?:if|when|instead|could|not)\b", text, re.IGNORECASE):
        return ""
    base = match[1] or match[2]
    base = text_of(rows[int(base[1:-1])]) if base[0] == "⟦" else {"two": "2", "ten": "10"}.get(base.lower(), base)
    return base if base.isdigit() else ""


def in_base(row: Row, base: str) -> Row:
    def based(node: Node) -> Row | None:
        return (
            (replace(node, sub=(Node(Form.NUMBER, base, node.token),)),)
            if node.word == "log" and not node.sub
            else None
        )

    return transformed(row, based) if base else row


_LOG = (Node(Form.NAME, r"\mathrm{log}"),)
BY_SUBJECT = {topic.subject: topic for topic in TOPICS}
