"""The role that the words before a formula give it."""

import re
from collections.abc import Sequence

from verify.document.statements import Use
from verify.syntax.chains import Chain
from verify.syntax.layout import Row

_WORDS = {
    Use.ASSUMPTION: r"let|assum\w+|suppos\w+|given(?! by| as)|if|when(?:ever)?|where|with(?! respect)|such that|s\.t\."
    r"|subject to|constrain\w+|satisf\w+|provided|consider|under|for(?: all| any| every| each| some)?(?= ⟦|$)|forall"
    r"|conditions?|requir\w+|hypothes[ie]s|case|unless|until|choose|choosing|fix|want|need|whether|iff",
    Use.DEFINITION: r"defin(?:e|es|ed|ing)|denot\w+|call(?:ed)?|put|set|setting|substitut(?:e|ing|ion)|introduc\w+",
    Use.UPDATE: r"updates?|iterat(?:e|ion)s?|recursi\w+|recurrence",
    Use.CLAIM: r"then|have|get|obtain|thus|hence|so|therefore|gives?|yields?|becomes?|follows|(?:note|notice|observe"
    r"|see|recall|know|show|shows|prove|find|conclude) that|implies|leads to|reduces|simplifies|(?:re)?written"
    r"|expressed|expand\w*|developed|identity|equals|arrive|rewrite|because|since|holds",
}
_CUE = re.compile("|".join(rf"\b(?P<{use.name}>{words})(?!\w)" for use, words in _WORDS.items()), re.IGNORECASE)
_SOLVING = re.compile(
    r"\b(?:solv\w+|solutions?|roots?|equat(?:e|ing)|(?:set|setting|equal)\b.{0,80}\bto (?:zero|0)|vanish\w*)\b", re.I
)
_DOUBT = re.compile(
    r"\b(?:contradiction|absurd\w*|wrong(?:ly)?|incorrect\w*|mistak\w+|false|fallac\w+|tempt\w+|erroneous\w*"
    r"|impossible|no solutions?|round(?:ed|ing|s)? (?:up|down|off|to)|after rounding|remainder|integer division"
    r"|(?:first|second|leading)[ -]order in|drop(?:ping|ped)?|neglect\w*|ignoring|up to (?:an? )?(?:\w+ )?constants?"
    r"|not (?:true|hold|correct|valid|the case|always|in general)|naive(?:ly)? (?:expect|think)|floating.point)\b",
    re.IGNORECASE,
)
_ARITHMETIC = re.compile(
    r"\b(?:mod\b|modulo|modular|in (?:binary|base|hex\w*|octal)|characteristic (?:two|three|⟦)"
    r"|finite field|boolean algebra)",
    re.IGNORECASE,
)
_OPENER = re.compile(r"with|for|given|under", re.IGNORECASE)
_APPOSED = re.compile(
    r"\b(of|variables?|matri(?:x|ces)|vectors?|functions?|quantit(?:y|ies)|parameters?|mean|variance) $"
)
_GOAL = re.compile(r"\b(?:(?:to|will|shall|must|now|we) (?:show|prove|verify)|claim) that\b", re.IGNORECASE)
_ASIDE = re.compile(r"where|with|if|when|for|forall|provided|such that|s\.t\.|subject to|since|because", re.IGNORECASE)
_BY_SIGN = {":=": Use.DEFINITION, "=:": Use.DEFINITION, r"\gets": Use.UPDATE}
_BY_SIGN |= dict.fromkeys((r"\in", r"\sim", r"\notin", r"\subset", r"\subseteq", r"\to", r"\mapsto"), Use.ASSUMPTION)


def use_of(chain: Chain, before: str, is_display: bool) -> tuple[Use, str]:
    """The role, and the words or sign that gave it. The nearest cue counts; with none, a relation may be a claim."""
    if not chain.signs:
        return Use.ASSUMPTION, ""
    if (sign := chain.signs[0].text) in _BY_SIGN:
        return _BY_SIGN[sign], sign
    if re.search(r"\bdef\b|\\Delta|\\triangle", chain.signs[0].note):
        return Use.DEFINITION, chain.signs[0].note
    if chain.signs[0].note == "!":
        return Use.EQUATION, "!"
    if not is_display and not chain.lead and (noun := _APPOSED.search(before)):
        return Use.DEFINITION if sign == "=" else Use.ASSUMPTION, noun[1]
    cues = list(_CUE.finditer(f"{before} {chain.lead}".rstrip()))
    if (solving := _SOLVING.search(before)) and not _CUE.search(chain.lead):
        return Use.EQUATION, solving[0]
    if is_display and not chain.lead and before.rstrip().endswith("⟧ ,") and cues and _OPENER.match(cues[-1][0]):
        return Use.CLAIM, ""  # "With x = …, ⟨display⟩": the clause of the cue has ended
    return (Use[cues[-1].lastgroup or ""], cues[-1][0].lower()) if cues else (Use.CLAIM, "")


def is_aside(cue: str) -> bool:
    return bool(_ASIDE.match(cue))


def is_case(cue: str) -> bool:
    """Whether an assumption under this cue lasts only until the next such one."""
    return cue in ("if", "when", "case")


def casts_doubt(text: str) -> bool:
    """Whether a sentence may be false on purpose, or true only roughly."""
    return bool(_DOUBT.search(text))


def changes_arithmetic(text: str, rows: Sequence[Row]) -> bool:
    """Whether the rest of the section may count modulo something, or in another base."""
    nodes = [node for row in rows for node in row]
    has_ring = any(node.name in (r"\mathbb{Z}", r"\mathbb{F}") and node.sub and not node.sub[0].sign for node in nodes)
    return has_ring or any(node.word == "GF" for node in nodes) or bool(_ARITHMETIC.search(text))


def gives_a_reason(before: str) -> bool:
    """Whether the words may hold a hypothesis that no rule here understands."""
    return bool(re.search(r"\b(?:since|because|as|for|when|if|using|by|are|is an?|only)\b", before, re.IGNORECASE))


def is_exercise(title: str) -> bool:
    """Whether nothing that the section says holds after it."""
    return bool(re.match(r"\W*(?:problem|exercise|question|example|task|solution|q\d)", title, re.IGNORECASE))


def ends_case(text: str) -> bool:
    return bool(re.match(r"\W*(?:otherwise|else|conversely|in general|case\b)", text, re.IGNORECASE))


def lists_equations(before: str) -> bool:
    """Whether the rows that follow stand side by side, and do not follow from each other."""
    return bool(
        re.search(r"\b(?:system|simultaneous\w*|(?:two|three|these|following) equations|constraints)\b", before)
    )


def announces_goal(before: str) -> bool:
    return bool(_GOAL.search(before))
