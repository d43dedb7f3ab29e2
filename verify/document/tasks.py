"""A problem that is set, and its answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.document.narration import Says, said_in
from verify.document.statements import Statement, Use
from verify.syntax.chains import Chain, Sign
from verify.syntax.layout import Form, Node, Row, has_sign, is_name, names_in, text_of, transformed, walk
from verify.syntax.layout.vocabulary import COMPARISONS, RELATIONS


@dataclass
class Task:
    first: int  # of its statements
    problem: int | None = None
    letters: frozenset[str] = frozenset()  # of the problem

    def in_its_unknown(self, row: Row) -> Row:
        """With the roots x₁, x₂ and x₁,₂ as values of x."""

        def plain(node: Node) -> Row | None:
            is_root = node.name in self.letters and text_of(node.sub) in ("1", "2", "3", "1,2", "1/2")
            return (node.without_sub,) if is_root else None

        return transformed(row, plain) if len(self.letters) == 1 and text_of(row[1:2]) == "=" else row

    def is_set_by(self, chain: Chain, cue: str, number: int) -> bool:
        """Whether the chain is the problem: the first relation that is no side condition or definition."""
        is_side = is_name(chain.members[0]) and not chain.members[0][0].sup and not names_in(chain.members[-1])
        if self.problem is not None or is_side or chain.signs[0].text not in COMPARISONS or cue in ("let", "where"):
            return False
        self.problem = number
        self.letters = frozenset(
            node.scripted(node.sub).latex for node in walk(chain.row) if node.name and not node.word
        )
        return True

    def close(self, statements: list[Statement], closing: str) -> None:
        """Mark the answer: the last line that gives values, unless words after it may yet throw some out."""
        own = [one for one in statements[self.first :] if not one.is_hint]
        if self.problem is None or not (
            answers := [one for one in own if _gives_values(one, statements[self.problem])]
        ):
            return
        answer = answers[-1]
        later = said_in(closing).union(*(one.says for one in own if one.number > answer.number))
        is_narrowed = any(Says.NARROWS in one.says or one.is_withheld for one in own) or Says.NARROWS in later
        if not later.isdisjoint({Says.NARROWS, Says.TURNS}) or any(
            one.is_withheld for one in own if one.number > answer.number
        ):
            return
        # Values that are found one by one, case by case, are the answer together.
        values = [one for one in answers if not one.is_range and one.chain.signs[0].text == "="]
        is_whole = Says.DRAWS in answer.says or bool(answer.alternatives) or "pm" in answer.text
        others = [one for one in values if one is not answer and (one.sentence == answer.sentence or not is_whole)]
        is_listed = all(one.sentence == answer.sentence for one in others) and answer in values
        marks = {Says.ANSWER, *[Says.NARROWS] * (is_narrowed or (bool(others) and not is_listed) or _has_cases(own))}
        rest = tuple(chain for one in others for chain in (one.chain, *one.alternatives) if is_listed)
        statements[answer.number] = replace(answer, says=answer.says | marks, alternatives=answer.alternatives + rest)


def _has_cases(lines: Sequence[Statement]) -> bool:
    """Then the last value may be only that of the last case."""
    return any(Says.TURNS in line.says and line.cue != "let" for line in lines[1:]) and Says.DRAWS not in lines[-1].says


def _gives_values(line: Statement, problem: Statement) -> bool:
    chain = line.chain
    unknown = chain.members[line.is_range]
    is_solved = is_name(unknown) and not unknown[0].sup and unknown[0].name in problem.names
    others = names_in(sum((member for member in chain.members if member is not unknown), ()))
    is_asserted = not (line.is_withheld or line.is_aside) and (line.use is not Use.ASSUMPTION or line.cue == r"\in")
    is_value = bool(chain.signs) and chain.signs[0].text != r"\ne" and line.number > problem.number
    return is_solved and is_asserted and is_value and unknown[0].name not in others


def continuation(last: Chain, chain: Chain, says: frozenset[Says]) -> Chain | None:
    """The chain without its first member, if that is the last one's; or an expression as the next member of that."""
    if not (last.members[-1] and chain.members[0]) or not says.isdisjoint({Says.TURNS, Says.COMBINES, Says.PART}):
        return None
    if chain.signs and chain.signs[0].text == r"\approx" and last.signs and chain.members[0] == last.members[0]:
        is_exact = all(sign.text in ("=", r"\approx") for sign in last.signs)
        return replace(chain, members=((), *chain.members[1:])) if is_exact else None
    old, new = last.members[-1], chain.members[0]
    is_plain = not any(has_sign(row, RELATIONS | {","}) or any(n.form is Form.TEXT for n in row) for row in (old, new))
    if chain.signs or last.signs or Says.REWRITES not in says or not is_plain or not names_in(new) <= names_in(old):
        return None
    return replace(chain, members=((), new), signs=(Sign("=", new[0].token),))
