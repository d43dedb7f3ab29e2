"""The kinds of given, told apart by their layout alone."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from verify.document.classes import is_only_classes, memberships
from verify.document.sentences import in_words
from verify.elaborate.formula.dots.ellipses import is_dots
from verify.syntax.conditions import with_closing_condition
from verify.syntax.layout import Form, Node, Row, grouped, has_sign, is_name, listed, names_in, split, text_of, walk
from verify.syntax.layout.nodes import CURLY
from verify.syntax.layout.vocabulary import ARROWS, CONNECTIVES, ORDERS, RELATIONS, words
from verify.syntax.sentences import QUANTIFYING, sentence_of
from verify.syntax.tokens import Unreadable

_FILLERS = words("is are a an and be variable variables number numbers real mutually")
_WHOLE = (r"\mathbb{Z}", r"\mathbb{N}", r"\{0,1\}")
_SINGULARS = {"matrices": "matrix", "vectors": "vector", "integers": "integer", "events": "event"}
_SETS = {"complex": r"\mathbb{C}", "natural": r"\mathbb{N}"}


class Is(Enum):
    MEMBER = auto()
    FUNCTION = auto()
    DEFINITION = auto()
    DRAWN = auto()
    DESCRIBED = auto()
    CLASSED = auto()
    INDEPENDENT = auto()
    RELATION = auto()


@dataclass(frozen=True)
class Clause:
    form: Is
    subject: Row
    rest: Row = ()  # the set, the type, the body, the law or the modulus
    words: str = ""  # the description, or what is written on `\sim`
    qualifiers: tuple[Row, ...] = ()  # "for all i < n"

    @property
    def is_independent(self) -> bool:
        return "iid" in self.words or "ind" in self.words

    @property
    def row(self) -> Row:
        """The relation, membership or description; nothing for the other forms."""
        if self.form is Is.MEMBER:
            return (*self.subject, Node(Form.SIGN, r"\in"), *self.rest)
        if self.form is Is.DESCRIBED:
            return (*self.subject, Node(Form.TEXT, self.words))
        return self.subject if self.form is Is.RELATION else ()

    @property
    def heads(self) -> list[Node]:
        """The names in the subject, if it is a list of names and dots."""
        parts = [part for part in listed(self.subject) if not is_dots(part)]
        return [part[0] for part in parts] if all(map(is_name, parts)) else []


def class_clauses(row: Row) -> list[Clause]:
    """Those of `f is convex and L-smooth`, with or without the type of f. Nothing if it says anything else."""
    text, rows = in_words(row)
    if not (rows and is_only_classes(text)):
        return []
    names, *rest = split(rows[0], (":",))[0]
    found = [Clause(Is.CLASSED, names, one.modulus, one.kind) for one in memberships(text, rows) if one.place == 0]
    if not Clause(Is.CLASSED, names).heads or not (found or (rest and "differentiable" in text)):
        return []
    return [*(_classified(rows[0]) if rest else ()), *dict.fromkeys(found)]


def clauses_of(row: Row) -> list[Clause]:
    if classed := class_clauses(row):
        return classed
    sentence = sentence_of(with_closing_condition(row), QUANTIFYING)
    if not sentence.statements:
        raise Unreadable("it states nothing", row[0].token if row else None)
    clauses = [clause for statement in _regrouped(sentence.statements) for clause in _classified(statement)]
    for remark in sentence.remarks:
        if clauses[-1].form is Is.DRAWN and _words_of(remark) in ("independent", "independently", "iid"):
            clauses[-1] = replace(clauses[-1], words="iid")
            continue
        if clauses[-1].form not in (Is.MEMBER, Is.DESCRIBED):
            raise Unreadable(f"the words “{remark}” were not understood", row[0].token)
        clauses += _classified((*clauses[-1].subject, Node(Form.TEXT, remark, row[0].token)))
    return [_qualified(clause, tuple(sentence.conditions)) for clause in clauses]


def _regrouped(statements: list[Row]) -> list[Row]:
    """“A and B symmetric” is one statement, and “A symmetric, B invertible” is two."""
    result: list[Row] = []
    for row in statements:
        if result and all(map(is_name, listed(result[-1]))):
            result[-1] += (Node(Form.SIGN, ","), *row)
        else:
            result.append(row)
    return [part for row in result for part in _descriptions(row)]


def _descriptions(row: Row) -> list[Row]:
    cuts = [at for at, node in enumerate(row) if at > 1 and node.sign == "," and row[at - 1].form is Form.TEXT]
    return [row[start + 1 : end] for start, end in pairwise([-1, *cuts, len(row)]) if row[start + 1 : end]]


def _words_of(text: str) -> str:
    said = re.findall(r"\w+", re.sub(r"[-.]", "", text.lower()))
    return " ".join(_SINGULARS.get(word, word) for word in said if word not in _FILLERS)


def _qualified(clause: Clause, qualifiers: tuple[Row, ...]) -> Clause:
    """A definition "for x > 0" has a value only there."""
    bounds = [row for row in qualifiers if _is_restriction(row)]
    is_whole = clause.form is Is.MEMBER and text_of(clause.rest) in _WHOLE and not any(h.sub for h in clause.heads)
    if is_whole and bounds:  # a sort holds always, so one that holds only on a condition is a relation
        return Clause(Is.RELATION, clause.row, qualifiers=qualifiers)
    if clause.form is not Is.DEFINITION or not bounds or names_in(clause.subject).isdisjoint(names_in(bounds[0])):
        return replace(clause, qualifiers=qualifiers)
    condition = tuple(node for row in bounds for node in (Node(Form.SIGN, ","), *row))[1:]
    cases = Node(Form.GRID, "cases", condition[0].token, ((grouped(clause.rest), grouped(condition)),))
    return replace(clause, rest=(cases,), qualifiers=qualifiers)


def _is_restriction(row: Row) -> bool:
    r"""Unlike `x \in \mathbb{R}^n` and `i = 1, \dots, n`, which only say what the letter is."""
    if not row or any(node.sign == r"\dots" for node in walk(row)):
        return False
    is_value = has_sign(row, ("=",)) and not has_sign(row, (",",))
    return has_sign(row, ORDERS | {r"\ne"}) or is_value or row[-1].form is Form.TEXT


def _classified(row: Row) -> list[Clause]:
    members, signs = split(row, RELATIONS | {":"})
    texts = [sign.sign for sign in signs]
    if has_sign(row, ARROWS | CONNECTIVES) and texts[:1] != [":="]:
        return [Clause(Is.RELATION, row)]
    if texts[:1] == [":="]:
        later = _classified(row[len(members[0]) + 1 :]) if len(signs) > 1 and not has_sign(row, CONNECTIVES) else []
        return [Clause(Is.DEFINITION, members[0], members[1] if later else row[len(members[0]) + 1 :]), *later]
    if texts == ["=:"]:
        return [Clause(Is.DEFINITION, members[1], members[0])]
    if texts == [":", r"\to"]:
        return [Clause(Is.FUNCTION, members[0], row[len(members[0]) + 1 :])]
    if texts == [":", r"\mapsto"]:
        return [Clause(Is.DEFINITION, (*members[0], grouped(members[1], "( )")), members[2])]
    if texts == [r"\sim"]:
        notes = [node for node in (*row, *signs[0].sub, *signs[0].sup) if node.form is Form.TEXT]
        note = text_of((*notes, *(node for part in signs[0].rows for node in part)))
        subject, law = (tuple(node for node in member if node.form is not Form.TEXT) for member in members)
        return [Clause(Is.DRAWN, subject, law, note.lower().replace(".", ""))]
    if texts == [r"\in"] and members[1][:1] and members[1][0].word in ("argmin", "argmax"):
        return [Clause(Is.RELATION, (*members[0], replace(signs[0], text="="), *members[1]), words="one of")]
    if texts == [r"\in"] and Clause(Is.MEMBER, members[0]).heads:
        return [Clause(Is.MEMBER, members[0], members[1])]
    if not signs and has_sign(row, (r"\perp",)):
        return [Clause(Is.INDEPENDENT, row)]
    if not signs and len(row) > 1 and (row[-1].form is Form.TEXT or len(row[-1].word) > 3):
        if (said := _words_of(row[-1].word or row[-1].text)) in _SETS:
            return [Clause(Is.MEMBER, row[:-1], (Node(Form.NAME, _SETS[said], row[-1].token),))]
        return [Clause(Is.DESCRIBED, row[:-1], words=said)]
    if texts in (["="], [r"\ne"]) and is_name(members[0]) and has_sign(members[1], (",",)):
        sign = replace(signs[0], text=r"\in" if texts == ["="] else r"\notin")
        return _classified((*members[0], sign, grouped(members[1], CURLY)))
    return [Clause(Is.RELATION, row)]
