"""The role that the words before a formula give it."""

import re

from verify.document.statements import Use
from verify.syntax.chains import Chain
from verify.syntax.layout.vocabulary import ORDERS

_WORDS = {
    Use.ASSUMPTION: r"let|assum\w+|suppos\w+|given(?! by| as)|if|when(?:ever)?|where|with(?! respect)|such that|s\.t\."
    r"|subject to|constrain\w+|satisf\w+|provided|(?:as|so) long as"
    r"|consider|under|for(?: all| any| every| each| some)?(?= ⟦|$)|forall"
    r"|event that|conditions?|requir\w+|hypothes[ie]s|case|choose|choosing|fix",
    Use.MENTION: r"want|need|whether|iff|only if|unless|until",
    Use.DEFINITION: r"defin(?:e|es|ed|ing)|denot\w+|call(?:ed)?|put|set|setting|substitut(?:e|ing|ion)|introduc\w+",
    Use.UPDATE: r"updates?|iterat(?:e|ion)s?|recursi\w+|recurrence",
    Use.CLAIM: r"then|have|get|obtain|thus|hence|(?<!like )so|therefore|gives?|yields?|becomes?|follows|(?:note|notice"
    r"|observe|see|recall|know|show|shows|prove|find|conclude) that|implies|leads to|reduces|simplifies|(?:re)?written"
    r"|expressed|expand\w*|developed|identit(?:y|ies)|equals|arrive|deduce|rewrite|because|since|holds",
}
_CUE = re.compile("|".join(rf"\b(?P<{use.name}>{words})(?!\w)" for use, words in _WORDS.items()), re.IGNORECASE)
_SOLVING = re.compile(
    r"\b(?:solv\w+|solutions?|roots?|equat(?:e|ing)|(?:set|setting|equal)\b.{0,80}\bto (?:zero|0)|vanish\w*)\b", re.I
)
_DOUBT = re.compile(
    r"\b(?:contradiction|absurd\w*|wrong(?:ly)?|incorrect\w*|false|fallac\w+|tempt\w+|erroneous\w*"
    r"|(?<!each )(?<!every )(?<!⟧ )(?<!number of )mistak\w+(?! bound)"
    r"|impossible|no solutions?|round(?:ed|ing|s)? (?:up|down|off|to)|after rounding|remainder|integer division"
    r"|(?:first|second|leading)[ -]order in|drop(?:ping|ped)?|neglect\w*|ignoring|up to (?:an? )?(?:\w+ )?constants?"
    r"|not (?:true|hold|correct|valid|the case|always|in general)|naive(?:ly)? (?:expect|think)|floating.point)\b",
    re.IGNORECASE,
)
_OPENER = re.compile(r"with|for|given|under|if|when", re.IGNORECASE)
_PREPOSITION = re.compile(r"(?:with|under)(?: [\w-]+){2,8}(?: ?, ?|: ?)", re.IGNORECASE)
_JOINING = re.compile(r"\b(?:combin\w+|compar\w+|together|along)\b[^,;]*$", re.IGNORECASE)
_WITHHOLDING = re.compile(
    r"\b(?:not(?! (?:\w+ )?(?:hard|difficult|only|depend|matter|surprising))|no longer|cannot|never|neither|nor|without"
    r"(?! loss)|whether|unless|conjectur\w+|instead of|rather than|drop|relax|even if|wish|would like)\b|n['’]t\b",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"[;:]|\b(?:then|thus|hence|so|therefore|but|where|since|because|we (?:have|get|obtain))\b", re.I)
_GOVERNING = re.compile(
    r"\b(?:(let|assum\w+|suppos\w+|if|given|consider|defin\w+|denot\w+|fix|set)|then|there|have|holds)\b", re.I
)
_APPOSED = re.compile(
    r"\b(of|variables?|matri(?:x|ces)|vectors?|functions?|quantit(?:y|ies)|parameters?|mean|variance) $"
)
_GOAL = re.compile(
    r"(?:\b(?:to|will|shall|must|now|we|and)|^\W*(?:\w\W+)?) ?(?:show|prove|verify|establish|demonstrate)\b"
    r"(?: [\w-]+){0,4} (?:that|the following)\b|\b(?:claim that|to (?:show|prove))\b|^\W*(?:show|prove)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"where|with|if|when|for|forall|provided|(?:as|so) long as|such that|s\.t\.|subject to|since|because", re.IGNORECASE
)
_BY_SIGN = {":=": Use.DEFINITION, "=:": Use.DEFINITION, r"\gets": Use.UPDATE}
_BY_SIGN |= dict.fromkeys((r"\in", r"\sim", r"\notin", r"\subset", r"\subseteq", r"\to", r"\mapsto"), Use.ASSUMPTION)


def use_of(chain: Chain, before: str, is_display: bool, ends_sentence: bool) -> tuple[Use, str]:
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
    cues = [cue for cue in cues if sign == "=" or cue.lastgroup != "UPDATE"]  # a bound updates nothing
    # In "comparing the sum with an integral, …", the word has an object of its own.
    if is_display and cues and not chain.lead and _PREPOSITION.fullmatch(before[cues[-1].start() :]):
        cues.pop()
    # Nor does the "with" of "combining (1) with (2)" suppose anything.
    cues = [cue for cue in cues if cue[0].lower() != "with" or not _JOINING.search(before[: cue.start()])]
    is_estimate = sign == "=" and any(later.starts_row and later.text in ORDERS for later in chain.signs)
    if (solving := _SOLVING.search(before)) and not (_CUE.search(chain.lead) or is_estimate):
        return Use.EQUATION, solving[0]
    if is_estimate and cues and cues[-1].lastgroup == "ASSUMPTION":
        return Use.CLAIM, ""
    is_main = (is_display or (ends_sentence and len(cues) == 1 and not before[: cues[0].start()].strip())) and cues
    if is_main and not chain.lead and before.rstrip().endswith("⟧ ,") and _OPENER.match(cues[-1][0]):
        return Use.CLAIM, ""  # "With x = …, ⟨display⟩": the clause of the cue has ended
    return (Use[cues[-1].lastgroup or ""], cues[-1][0].lower()) if cues else (Use.CLAIM, "")


def is_aside(cue: str) -> bool:
    return bool(_ASIDE.match(cue))


def is_case(cue: str) -> bool:
    """Whether an assumption under this cue lasts only until the next such one."""
    return cue in ("if", "when", "case")


def opens_a_case(cue: str) -> bool:
    """Whether what is shown under this cue may hold only there."""
    return is_case(cue) or cue.startswith(("assum", "suppos", "hypothes"))


def looks_back(text: str) -> bool:
    """Whether a sentence goes on to say when the step before it holds."""
    return bool(
        re.match(
            r"\W*(?:the (?:last|final) (?:step|inequality|line)|this(?: \w+)?) (?:holds|is (?:true|valid))\b",
            text,
            re.I,
        )
    )


def casts_doubt(text: str) -> bool:
    """Whether a sentence may be false on purpose, or true only roughly."""
    return bool(_DOUBT.search(text))


def withholds(before: str, sentence: str) -> bool:
    """Whether what follows those words is denied, doubted or asked, and so is no hypothesis."""
    return sentence.rstrip("\"') ").endswith("?") or bool(_WITHHOLDING.search(_CLAUSE.split(before)[-1]))


def is_one_side(before: str, after: str) -> bool:
    """Whether it is only said to be equivalent to something."""
    joint = r"(?:if,? and only if|iff|(?:is )?equivalent to)"
    return bool(re.search(rf"\b{joint}\W*$", before) or re.match(rf"\W*(?:holds )?{joint}\b", after))


def is_supposed(before: str) -> bool:
    """Whether a theorem supposes what follows those words. Otherwise it is part of what has to be proved."""
    words = [*_GOVERNING.finditer(before)]
    return bool(words and words[-1][1])


def concludes(before: str) -> bool:
    """Whether the "satisfies" of a theorem is its main verb."""
    return not (is_supposed(before) or re.search(r"\b(?:that|which|where|when)\b[^,]*$", before))


def supposes(before: str) -> bool:
    return bool(re.search(r"\b(?:assum|suppos|hypothes|if\b)", before, re.IGNORECASE))


def case_in(before: str) -> str:
    """The word that makes a case of what follows, if there is one."""
    return next(iter(re.findall(r"\b(if|when|case)\b", _CLAUSE.split(before)[-1].lower())), "")


def is_conditional(text: str) -> bool:
    """Whether what it says of chance may hold only given something."""
    return bool(re.search(r"\bcondition(?:al|ed|ing)|\b(?:independent|iid),? given\b|^\W*given ⟦\d+⟧ ,", text, re.I))


def starts_induction(text: str) -> bool:
    return bool(re.search(r"\binducti(?:on|ve)", text, re.IGNORECASE))


def gives_a_reason(before: str) -> bool:
    """Whether the words may hold a hypothesis that no rule here understands."""
    return bool(re.search(r"\b(?:since|because|as|for|when|if|using|by|are|is an?|only)\b", before, re.IGNORECASE))


def is_exercise(title: str) -> bool:
    """Whether nothing that the section says holds after it."""
    return bool(re.match(r"\W*(?:problem|exercise|question|example|task|solution|q\d)", title, re.IGNORECASE))


def gives_an_example(text: str) -> bool:
    return bool(re.search(r"\b(?:for (?:example|instance)|as an example|e\.g\.)", text, re.IGNORECASE))


def ends_case(text: str) -> bool:
    return bool(re.match(r"\W*(?:otherwise|else|conversely|in general|case\b)", text, re.IGNORECASE))


def opens_a_part(text: str) -> bool:
    """Whether a proof turns to another case, or to another item of its theorem."""
    return bool(
        re.match(r"\W*(?:(?:part|case|item|proof of) \(?(?:[ivx]+|[a-e]|\d)\b|\((?:[ivx]+|[a-e])\))", text, re.I)
    )


def lists_equations(before: str) -> bool:
    """Whether the rows that follow stand side by side, and do not follow from each other."""
    return bool(
        re.search(r"\b(?:system|simultaneous\w*|(?:two|three|these|following) equations|constraints)\b", before)
    )


def announces_goal(before: str) -> bool:
    return bool(_GOAL.search(before))


def counts_things(after: str) -> bool:
    """Whether the formula before those words stands for a number of things, as in "there are N ≥ 2 experts"."""
    return bool(
        re.match(r" (?!(?:holds|is|was|has|as|implies|gives|yields|means|follows|this|thus)\b)[a-z]+s\b", after)
    )
