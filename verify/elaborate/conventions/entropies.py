"""Conditional entropy and mutual information, as sums of joint entropies."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from verify.elaborate.conventions.proposals import Subject, Variant, worded
from verify.kernel.forms import flattened, parts_of
from verify.operators import kind_of, latex
from verify.terms import ZERO, Kind, Role, Symbol, Term, apply, rewrite, subterms

# The name of a function shows its separators, if one of them is a bar.
_NAME = re.compile(r"(?:\\math\w+\{)?(?P<letter>[HI])\}?(?:\^\{(?P<marks>[,;: ]*\\mid[, ]*)\})?(?:\{\})*")


def joint_entropies(subject: Subject) -> Iterator[Variant]:
    names = [match for part in subterms(subject.claim) if (match := _name_of(part))]
    if any(name["marks"] for name in names) or len({name["letter"] for name in names}) > 1:
        yield Variant(worded("`H` is entropy, and `I` mutual information"), partial(rewrite, rule=_spelled))


def _name_of(term: Term) -> re.Match[str] | None:
    """That of a call whose arguments are variables, and not events."""
    if term.op != "call" or not isinstance(head := term.children[0], Symbol):
        return None
    return None if any(kind_of(part) is Kind.BOOLEAN for part in term.children[1:]) else _NAME.fullmatch(head.name)


def _spelled(term: Term) -> Term:
    if not (name := _name_of(term)):
        return term
    arguments, marks = term.children[1:], (name["marks"] or "").split()
    count = marks.index(r"\mid") + 1 if marks else len(arguments)
    subjects, given = arguments[:count], arguments[count:]
    stem = name[0].partition("^")[0].replace("{}", "").replace("I", "H")
    if name["letter"] == "H":
        return _joint(stem, arguments) - _joint(stem, given)
    if len(subjects) != 2:
        return term
    apart = _joint(stem, (subjects[0], *given)) + _joint(stem, (subjects[1], *given))
    return apart - _joint(stem, arguments) - _joint(stem, given)


def _joint(stem: str, variables: Sequence[Term]) -> Term:
    """Side by side, as in H(XY), variables are a pair."""
    factors = (parts_of(flattened(variable), "mul") for variable in variables)
    listed = sorted(
        {one for variable, parts in zip(variables, factors, strict=True) for one in _apart(variable, parts)}, key=latex
    )
    return apply("call", Symbol(stem + "{}" * (len(listed) - 1), role=Role.FUNCTION), *listed) if listed else ZERO


def _apart(variable: Term, factors: Sequence[Term]) -> Sequence[Term]:
    return factors if all(latex(factor)[0].isupper() for factor in factors) else (variable,)
