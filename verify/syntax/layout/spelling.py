"""One spelling for each token: Unicode becomes LaTeX, synonyms merge, and what only sets type is dropped."""

import unicodedata
from collections.abc import Iterable
from itertools import groupby

from verify.syntax.layout.dirac import with_kets
from verify.syntax.layout.numerals import with_thousands
from verify.syntax.layout.vocabulary import ALIASES, GREEK, SHORTHANDS, SILENT, SIZES
from verify.syntax.tokens import Token, tokenize

_PAIRS = r"""
≤:\le ⩽:\le ≦:\le ≥:\ge ⩾:\ge ≧:\ge ≠:\ne ≈:\approx ≃:\approx ≡:\equiv ∝:\propto ∼:\sim ≔::= ≜::= ≝::= ≪:\ll
≫:\gg ≺:\prec ≻:\succ ⪯:\preceq ≼:\preceq ⪰:\succeq ≽:\succeq ∈:\in ∉:\notin ⊂:\subset ⊆:\subseteq ∪:\cup ∩:\cap
∖:\setminus −:- –:- ‐:- ‑:- ±:\pm ∓:\mp ×:\times ·:\cdot ⋅:\cdot ∙:\cdot •:\bullet ÷:/ ⁄:/ ∕:/ ∗:* ∘:\circ
⊗:\otimes ⊙:\odot ⊕:\oplus ∧:\land ∨:\lor ¬:\neg ⇒:\implies ⟹:\implies ⇐:\impliedby ⇔:\iff ⟺:\iff ↔:\iff →:\to
⟶:\to ←:\gets ↦:\mapsto ∀:\forall ∃:\exists ∑:\sum ∏:\prod ∫:\int ∬:\int\int ∂:\partial ∇:\nabla ∞:\infty
∅:\emptyset √:\surd …:\dots ⋯:\dots ⋮:\vdots ⋱:\ddots ⊤:\top ⊺:\top †:\dagger ⊥:\perp ⟂:\perp ⫫:\perp ∣:\mid
‖:\| ∥:\| ⟨:\langle ⟩:\rangle ⌊:\lfloor ⌋:\rfloor ⌈:\lceil ⌉:\rceil ′:' ’:' ″:'' ℓ:\ell ℏ:\hbar ϵ:\epsilon
ε:\varepsilon ϕ:\phi φ:\varphi ϑ:\vartheta ϱ:\varrho λ:\lambda Λ:\Lambda ∆:\Delta °:^\circ
ⅇ:e ℯ:e ⅆ:\mathrm{d} ⅈ:\mathrm{i} ∛:\surd[3] ∜:\surd[4]
"""
_UNICODE = {pair[0]: pair[2:] for pair in _PAIRS.split()}
_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0305": r"\bar", "\u20d7": r"\vec"}
_FONTS = {"DOUBLE-STRUCK": r"\mathbb", "BOLD": r"\mathbf", "SCRIPT": r"\mathcal"}
_SIDES = {("l", "|"): r"\lvert", ("r", "|"): r"\rvert", ("l", r"\|"): r"\lVert", ("r", r"\|"): r"\rVert"}
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_COMPOUNDS = {
    (".", ".", "."): r"\dots",
    (r"\cdot", r"\cdot", r"\cdot"): r"\dots",
    ("=", "="): "=",
    ("=", ">"): r"\implies",
    (r"\le", ">"): r"\iff",
    ("-", ">"): r"\to",
    ("*", "*"): "^",
    (" ", "!", "="): r"\ne",
    (":", "="): ":=",
    ("=", ":"): "=:",
    ("<", "="): r"\le",
    (">", "="): r"\ge",
    (r"\not", "="): r"\ne",
    (r"\not", r"\in"): r"\notin",
    (r"\perp", r"\perp"): r"\perp",
}
_LAST_PARTS = frozenset(parts[-1] for parts in _COMPOUNDS)


def normalised(tokens: Iterable[Token]) -> list[Token]:
    spelled = []
    for token in with_thousands(_from_unicode(tokens)):
        if token.text in SHORTHANDS:
            spelled += _at(token, SHORTHANDS[token.text])
        elif token.text not in SILENT:
            spelled.append(token._replace(text=ALIASES[token.text]) if token.text in ALIASES else token)
    return _compounded(with_kets(_plain_delimiters(spelled)))


def _at(place: Token, latex: str) -> list[Token]:
    return [place._replace(text=token.text) for token in tokenize(latex)]


def _script_of(token: Token) -> str:
    kind = "" if token.text.isascii() else unicodedata.decomposition(token.text[-1])
    return "^" if kind.startswith("<super>") else "_" if kind.startswith("<sub>") else ""


def _from_unicode(tokens: Iterable[Token]) -> list[Token]:
    result: list[Token] = []
    for script, run in groupby(tokens, _script_of):
        if script:
            raised = list(run)
            result += _at(raised[0], f"{script}{{{''.join(_latex_of(token.text) for token in raised)}}}")
            continue
        for token in run:
            if token.text.isascii():
                result.append(token)
            elif token.text in _ACCENTS and result:
                result.insert(-1, token._replace(text=_ACCENTS[token.text]))
            elif (latex := _latex_of(token.text)) == token.text:
                result.append(token)
            else:
                result += _at(token, latex)
    return result


def _latex_of(character: str) -> str:
    if character in _UNICODE:
        return _UNICODE[character]
    if character.isascii() or len(character) > 1:
        return character
    if unicodedata.category(character) == "Cf":  # invisible, such as a zero-width space
        return ""
    name = unicodedata.name(character, "")
    letter = name.rpartition(" ")[2].capitalize() if "CAPITAL" in name else name.rpartition(" ")[2].lower()
    if name.startswith("GREEK") and f"\\{letter}" in GREEK:
        return f"\\{letter}"
    plain = unicodedata.normalize("NFKD", character)
    if plain == character or (len(plain) > 1 and plain[1] not in _ACCENTS and "FRACTION" not in name):
        return character
    if "FRACTION" in name:
        return r"\frac{{{}}}{{{}}}".format(*plain.split("⁄"))
    if len(plain) > 1:
        return f"{_ACCENTS[plain[1]]}{{{_latex_of(plain[0])}}}"
    font = next((command for word, command in _FONTS.items() if word in name.split()), "")
    return f"{{{font}{{{_latex_of(plain)}}}}}" if font else _latex_of(plain)


def _plain_delimiters(tokens: list[Token]) -> list[Token]:
    r"""Drop `\left`, `\right` and `\big`, keeping what they say about which way a bar faces."""
    result: list[Token] = []
    lefts: list[int] = []
    size, sized = "", Token("")
    for token in tokens:
        if token.text in SIZES or token.text in (r"\left", r"\right", r"\middle"):
            size, sized = token.text, token
        elif not size:
            result.append(token)
        elif token.text != " ":
            text = _ANGLES.get(token.text, token.text)
            if size == r"\left":
                lefts.append(len(result))
            elif size == r"\right" and lefts:
                opener = result[index := lefts.pop()]
                opening, text = _pair(opener.text, text)
                result[index] = opener._replace(text=opening)
            elif size.endswith(("m", "middle")) and text == "|":
                text = r"\mid"
            else:
                text = _SIDES.get((size[-1], text), text)
            result.append(sized._replace(text="" if text == "." else text, end=token.end))
            size = ""
    return [token for token in result if token.text]


def _pair(opener: str, closer: str) -> tuple[str, str]:
    if opener == closer and opener in ("|", r"\|"):
        return _SIDES["l", opener], _SIDES["r", opener]
    return (r"\left.", r"\right|") if (opener, closer) == ("", "|") else (opener, closer)


def _compounded(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    for token in tokens:
        if token.text == " " and result and result[-1].text in (r"\not", r"\perp", r"\cdot"):
            continue
        result.append(token)
        if token.text in _LAST_PARTS and not any(last.text in "^_{" for last in result[-3:-2]):
            for length in (2, 3):
                if (texts := tuple(last.text for last in result[-length:])) in _COMPOUNDS:
                    result[-len(texts) :] = [result[-len(texts)]._replace(text=_COMPOUNDS[texts])]
    return result
