"""Conditional entropy and mutual information, as sums of joint entropies."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from verify.elaborate.conventions.proposals import Subject, Variant, guessed, worded
from verify.kernel.forms import flattened, parts_of
from verify.operators import ORDERS, kind_of, latex
from verify.terms import ZERO, Kind, Role, Symbol, Term, apply, rewrite, subterms

# The name of a function shows its separators, if one of them is a bar.
_NAME = re.compile(r"(?:\\math\w+\{)?(?P<letter>[HI])\}?(?:\^\{(?P<marks>[,;: ]*\\mid[, ]*)\})?(?:\{\})*")
_MOST_VARIABLES = 4


def joint_entropies(subject: Subject) -> Iterator[Variant]:
    names = [match for part in subterms(subject.claim) if (match := _name_of(part))]
    if any(name["marks"] for name in names) or len({name["letter"] for name in names}) > 1:
        bounds = [*dict.fromkeys(_bounds(subject.claim))] if subject.claim.op in ORDERS else []
        givens = (*worded("`H` is entropy, and `I` mutual information"), *map(guessed, bounds))
        yield Variant(givens, partial(rewrite, rule=spelled))


def _bounds(claim: Term) -> Iterator[Term]:
    """Shannon's elemental inequalities in its variables: no information is negative."""
    calls = [part for part in subterms(rewrite(claim, spelled)) if is_entropy(part) and part.free <= claim.free]
    variables = sorted({one for call in calls for one in call.children[1:]}, key=latex)
    stem = next((_parts(call, name)[0] for call in calls if (name := _name_of(call))), "")
    for x, y in combinations(variables, 2) if len(variables) <= _MOST_VARIABLES else ():
        rest = [one for one in variables if one not in (x, y)]
        for given in (some for count in range(len(rest) + 1) for some in combinations(rest, count)):
            apart = _joint(stem, (x, *given)) + _joint(stem, (y, *given))
            yield apply("le", _joint(stem, (x, y, *given)) + _joint(stem, given), apart)
    for x in variables if len(variables) <= _MOST_VARIABLES else ():
        yield apply("le", _joint(stem, [one for one in variables if one != x]), _joint(stem, variables))


def _name_of(term: Term) -> re.Match[str] | None:
    """That of a call whose arguments are variables, and not events."""
    if term.op != "call" or not isinstance(head := term.children[0], Symbol):
        return None
    return None if any(kind_of(part) is Kind.BOOLEAN for part in term.children[1:]) else _NAME.fullmatch(head.name)


def is_entropy(term: Term) -> bool:
    return bool((name := _name_of(term)) and name["letter"] == "H")


def _parts(call: Term, name: re.Match[str]) -> tuple[str, tuple[Term, ...], tuple[Term, ...]]:
    """How the page spells H, the arguments before the bar, and those after it."""
    arguments, marks = call.children[1:], (name["marks"] or "").split()
    count = marks.index(r"\mid") + 1 if marks else len(arguments)
    return name[0].partition("^")[0].replace("{}", "").replace("I", "H"), arguments[:count], arguments[count:]


def spelled(term: Term) -> Term:
    if not (name := _name_of(term)):
        return term
    (stem, subjects, given), arguments = _parts(term, name), term.children[1:]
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
