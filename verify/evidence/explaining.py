"""A proof in words and formulas."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from verify.kernel import (
    Assume,
    Cancel,
    Cases,
    Cite,
    Combination,
    Congruence,
    Contradiction,
    Derivation,
    Detach,
    Hypothesis,
    Induction,
    Instantiate,
    Live,
    Monotone,
    Refutation,
    Sequent,
    Split,
    Substitute,
    Theorem,
    Transitivity,
    Trusted,
)
from verify.kernel.certificates import gap_of
from verify.kernel.forms import joined
from verify.kernel.signs import ALLOWED
from verify.operators import plain
from verify.terms import FALSE, Term

_MOST_STEPS, _WIDEST = 12, 100


def summary(derivation: Derivation) -> str:
    match derivation.rule:
        case Combination(products=()):
            return "It holds once both sides are in normal form, as the kernel checked."
        case Refutation():
            return "No truth values make it false: the kernel checked a DRUP refutation of its negation."
    return "The kernel checked each step of its proof."


def lemmas_of(derivation: Derivation) -> dict[str, None]:
    match derivation.rule:
        case Trusted(notes=notes):
            own = notes["lemmas"]
        case Cite(lemma):
            own = [lemma]
        case rule:
            own = rule.lemmas if isinstance(rule, Combination) else ()
    return dict.fromkeys((*own, *(name for premise in derivation.premises for name in lemmas_of(premise))))


def steps_of(theorem: Theorem) -> list[tuple[str, str]]:
    """Labelled lines. A proof of one plain step needs none."""
    if _is_plain(theorem.derivation):
        return []
    lines = [*islice(_lines(theorem.sequent, theorem.derivation, 0), _MOST_STEPS + 1)]
    lines[_MOST_STEPS:] = ["…"] * (len(lines) > _MOST_STEPS)
    return [("" if place else "proof", line) for place, line in enumerate(lines)]


def _lines(goal: Sequent, node: Derivation, depth: int) -> Iterator[str]:
    """Each case and side condition is set in under the step that opens it. A plain side condition is left out."""
    premises, is_cases = node.rule.premises(goal), isinstance(node.rule, Cases)
    if sentence := _sentence(goal, node, premises):
        yield "· " * depth + sentence
    for place, (premise, proof) in enumerate(zip(premises, node.premises, strict=True)):
        is_aside = place > 0 and not isinstance(node.rule, Cases | Split | Induction | Congruence | Transitivity)
        if is_cases:
            yield "· " * depth + f"If {_shown(premise.hypotheses[-1])}:"
        if not (is_aside and _is_plain(proof) and not isinstance(proof.rule, Trusted)):
            yield from _lines(premise, proof, depth + (is_cases or is_aside))


def _is_plain(node: Derivation) -> bool:
    if isinstance(node.rule, Live):
        return _is_plain(node.premises[0])
    return not node.premises and not (isinstance(node.rule, Combination) and node.rule.products)


def _sentence(goal: Sequent, node: Derivation, premises: list[Sequent]) -> str:
    left = " and ".join(_shown(premise.claim) for premise in premises[:2]) if node.premises else ""
    match node.rule:
        case Combination(products=products):
            return _arithmetic(goal.claim, products)
        case Trusted(prover):
            return f"The {prover} prover shows {_shown(goal.claim)}."
        case Hypothesis():
            return f"{_shown(goal.claim)} is known."
        case Refutation():
            return f"No truth values make {_shown(goal.claim)} false."
        case Cite(lemma) if lemma != "trichotomy":
            return f"Use {_shown(premises[0].hypotheses[-1])} ({lemma})."
        case Instantiate() | Detach():
            return f"By {_shown(node.rule.hypothesis)}, we have {_shown(premises[0].hypotheses[-1])}."
        case Assume():
            return f"Assume {_shown(goal.claim.children[0])}, to show {_shown(premises[0].claim)}."
        case Contradiction():
            return f"Suppose instead that {_shown(premises[0].hypotheses[-1])}."
        case Induction(variable):
            return f"By induction on {plain(variable)}: the case 1, and then the step."
        case Substitute(equation):
            return f"Put in {_shown(equation)}, which leaves {left}."
        case Cancel() | Congruence() | Monotone() | Transitivity() if premises:
            return f"It is enough to show {left}."
    return ""


def _arithmetic(claim: Term, products: tuple[tuple[Term, ...], ...]) -> str:
    facts = dict.fromkeys(_shown(one) for factors in products for one in factors if one.op in ALLOWED)
    if claim == FALSE:
        return f"Then {' and '.join(facts)} cannot hold."
    if not products:
        return f"{_shown(claim)} holds in normal form."
    terms = (joined("mul", [_factor(*pair) for pair in Counter(factors).items()]) for factors in products)
    since = f", since {' and '.join(facts)}" if facts else ""
    return f"The left side of {_shown(claim)} less the right has the sign of {' + '.join(map(_shown, terms))}{since}."


def _factor(factor: Term, count: int) -> Term:
    value = gap_of(factor) if factor.op in ALLOWED else factor
    return value if count == 1 else value**count


def _shown(term: Term) -> str:
    text = re.sub(r"#(\d)", lambda found: "κνρ"[int(found[1]) % 3], plain(term))
    return text if len(text) <= _WIDEST else text[: _WIDEST - 1] + "…"
