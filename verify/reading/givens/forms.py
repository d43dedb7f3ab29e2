"""The kinds of given, told apart by their layout alone."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from verify.reading.chains import chains_of
from verify.reading.formula.ellipses import is_dots
from verify.reading.layout import Form, Node, Row, has_sign, listed, split, text_of
from verify.reading.layout.vocabulary import ARROWS, CONNECTIVES, RELATIONS
from verify.reading.tokens import Unreadable

CONDITIONAL = (
    "for",
    "for all",
    "for each",
    "for every",
    "for any",
    r"\forall",
    r"for \forall",
    "if",
    "when",
    "whenever",
)
_JOINING = ("", ",", "and", "with", "where", "let", "assume", "suppose")
_FILLERS = frozenset(["is", "are", "a", "an", "and", "be", "variable", "variables", "real", "mutually"])


class Is(Enum):
    MEMBER = auto()
    FUNCTION = auto()
    DEFINITION = auto()
    DRAWN = auto()
    DESCRIBED = auto()
    INDEPENDENT = auto()
    RELATION = auto()


@dataclass(frozen=True)
class Clause:
    form: Is
    subject: Row
    rest: Row = ()  # the set, the type, the body or the law
    words: str = ""  # the description, or what is written on `\sim`
    qualifiers: tuple[Row, ...] = ()  # "for all i < n"

    @property
    def heads(self) -> list[Node]:
        """The names in the subject, if it is a list of names and dots."""
        parts = [part for part in listed(self.subject) if not is_dots(part)]
        return [part[0] for part in parts] if all(len(part) == 1 and part[0].name for part in parts) else []


def clauses_of(row: Row) -> list[Clause]:
    statements: list[tuple[Row, list[Row]]] = []
    leading: list[Row] = []
    is_qualifier = False
    for chain in chains_of(row):
        if chain.comments:
            raise Unreadable(f"the words “{chain.comments[0]}” were not understood", row[0].token)
        lead = chain.lead.lower()
        is_range = (
            bool(statements)
            and chain.row[1:2] != ()
            and chain.row[1].sign == "="
            and has_sign(chain.row, (r"\dots",))
            and has_sign(chain.row, (",",))
        )
        is_qualifier = (
            lead in CONDITIONAL or is_range or (is_qualifier and lead in ("", ",", "and") and bool(statements))
        )
        if is_qualifier and not statements:
            (condition, *_), marks = split(
                chain.row,
                (":",)
                if has_sign(chain.row, (":",))
                else (",",)
                if not has_sign(listed(chain.row)[0], RELATIONS)
                else (),
            )
            leading.append(condition)
            statements += [(chain.row[len(condition) + 1 :], leading)] if marks else []
            is_qualifier = False
        elif is_qualifier:
            statements[-1][1].append(chain.row)
        elif (lead in ARROWS or lead == "or") and statements:
            sign = Node(Form.SIGN, r"\lor" if lead == "or" else lead, chain.row[0].token)
            statements[-1] = (*statements[-1][0], sign, *chain.row), statements[-1][1]
        elif lead in _JOINING:
            statements.append((chain.row, [*leading]))
        else:
            raise Unreadable(f"the words “{chain.lead}” were not understood", chain.lead_token)
    if not statements:
        raise Unreadable("it states nothing", row[0].token if row else None)
    return [replace(clause, qualifiers=tuple(limits)) for part, limits in statements for clause in _classified(part)]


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
        return [
            Clause(Is.DEFINITION, (*members[0], Node(Form.BRACKET, "( )", signs[0].token, (members[1],))), members[2])
        ]
    if texts == [r"\sim"]:
        words = [text_of(signs[0].sub + signs[0].sup), *(node.text for part in signs[0].args for node in part)]
        words += [node.text for node in row if node.form is Form.TEXT]
        subject, law = (tuple(node for node in member if node.form is not Form.TEXT) for member in members)
        return [Clause(Is.DRAWN, subject, law, "".join(words).lower().replace(".", ""))]
    if texts == [r"\in"] and Clause(Is.MEMBER, members[0]).heads:
        described = _classified((*members[0], row[-1])) if row[-1].form is Form.TEXT else []
        return [Clause(Is.MEMBER, members[0], members[1][: -1 if described else None]), *described]
    if not signs and has_sign(row, (r"\perp",)):
        return [Clause(Is.INDEPENDENT, row)]
    if not signs and len(row) > 1 and (row[-1].form is Form.TEXT or len(row[-1].word) > 3):
        words = (
            (row[-1].word or row[-1].text)
            .lower()
            .replace("matrices", "matrix")
            .replace("vectors", "vector")
            .replace("-", "")
            .replace(".", "")
            .replace(",", " ")
            .split()
        )
        return [Clause(Is.DESCRIBED, row[:-1], words=" ".join(word for word in words if word not in _FILLERS))]
    return [Clause(Is.RELATION, row)]
