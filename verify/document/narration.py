"""What the words between two formulas say of how the second comes from the first."""

import re
from enum import Enum


class Says(Enum):
    REWRITES = (
        r"simplif\w+|expand\w*|factor(?:ing|ed|i[sz]\w+| it| the| out| this)|factors (?:as|into)|rearrang\w+|rewrit\w+"
        r"|(?:collect|combin|group|summ?)\w* (?:like |the |these )?terms|distribut(?:e|ing)|(?:both|each) sides?"
        r"|through by|cross.multipl\w+|complet\w+ the square|clear\w* (?:the )?(?:denominators|fractions)"
        r"|multipl\w+ out|equivalent\w*|becomes|reduces to|written as|isolat\w+|solv(?:e|ing)|turns into"
        r"|calculating each|(?:each|all) parts?"
    )
    DRAWS = (
        r"so|thus|hence|therefore|giv(?:es|ing)|yield\w*|impl(?:y|ies)|get|obtain|leads to|means|answer"
        r"|(?:solutions?|roots?|eigenvalues?) (?:is|are)"
    )
    COMBINES = (
        r"substitut\w+|plug\w*|us(?:e|ing)|from (?!both|each)|equations|since|because|know\w*|given|recall|by the"
        r"|(?:first|second|third|other|original|earlier) (?:equation|inequality)|compar\w+|equat(?:e|ing)|formula"
    )
    TURNS = (
        r"cases?|subcase|similarly|also|consider\w*|let(?!['’]s)|suppos\w+|assum\w+|if|when|check\w*|verif\w+|try\w*"
        r"|on the other hand|otherwise|another|likewise|however|alternatively|instead|wait|mistake|error|again"
        r"|set(?:ting)?|need|want|swap\w*|replac\w+|correct\w*|re-?(?:evaluat|examin|calculat)\w+"
        r"|(?<!solve )(?<!solving )for ⟦|solve the (?:\w+ )?(?:equation|inequality) ⟦"
    )
    PART = (
        r"numerator|denominator(?!s)|inside|(?:first|second|third|last|each) (?:\w+ )?(?:factor|sum|integral|fraction)"
        r"|(?:first|second|third|last) (?:\w+ )?(?:term|part)|(?:left|right)(?:.hand)? side|[LR]HS|coefficient"
    )
    OF_AN_EQUATION = r"equations?|inequality|sides|solv\w+|condition|equal|equat\w+"
    NARROWS = (
        r"reject\w*|throw\w*|discard\w*|extraneous|exclud\w+|cannot|can['’]t|must|positive|negative|integers?|whole"
        r"|domain|only|valid|smallest|largest|least|greatest|between|in the interval|non-?zero|length|not|but"
    )
    WIDENS = r"squar(?:e|ing)|rais\w+"
    WORDS = r"\w+"
    ALTERNATIVE = "(?!)alternative"  # it is in a list that "or" joins
    TASK = "(?!)task"  # it is the problem that is set
    ANSWER = "(?!)answer"  # it is the last word on that problem


_PATTERNS = {says: re.compile(rf"\b(?:{says.value})(?!\w)", re.IGNORECASE) for says in Says}
_LABEL = r"\W*(?:(?:problem|exercise|question|task|q) ?)?(?:\d{1,3}[a-z]?|[a-h](?=\)))\W*"
_TASK = re.compile(
    rf"(?P<label>{_LABEL})?\W*(?:solve(?! the system)"
    r"|find (?:all |the )+(?:real |exact )?(?:solutions?|roots|values? of ⟦))",
    re.IGNORECASE,
)
_THROWN_OUT = re.compile(r"\W*(?:is|are|does|gives|makes)? ?(?:not\b|n['’]t|an? )?(?:extraneous|rejected|fails|not)\b")
_REACH = 400  # characters


def said_in(words: str) -> frozenset[Says]:
    words = " ".join(words[-_REACH:].split())
    return frozenset(says for says, pattern in _PATTERNS.items() if pattern.search(words))


def sets_a_task(sentence: str, before: str, is_expected: bool) -> bool:
    """Whether it opens a problem. Unless one `is_expected`, "Solve for x" is a step, and a problem has a number."""
    if not (task := _TASK.match(sentence)):
        return False
    is_numbered = bool(task["label"] or re.fullmatch(_LABEL, before, re.IGNORECASE))
    return is_expected or (is_numbered and not re.search(r"solve for", sentence, re.IGNORECASE))


def is_a_label(sentence: str) -> bool:
    """Whether it is, or starts with, the number of another problem."""
    return bool(re.match(rf"{_LABEL}$|\W*(?:problem|exercise|question) \d", sentence, re.IGNORECASE))


def throws_out(before: str, after: str) -> bool:
    """Whether the value between those words is said to be no solution."""
    return bool(_THROWN_OUT.match(after) or re.search(r"\b(?:reject|discard|exclude|throw out)\W*$", before))


def is_one_of_several(before: str, after: str) -> bool:
    """Whether the formula between those words is in a list that "or" joins."""
    return bool(re.search(r"⟧[ ,]*or\W*$", before) or re.match(r"(?:[ ,]*⟦\d+⟧)*[ ,]*or ⟦", after))
