"""Inequalities between norms, traces, eigenvalues, determinants and ranks."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from verify.evidence.proof import Proof
from verify.operators import LOEWNER_ORDERS, ORDERS, is_complex, is_scalar, loose_shape, zero_like
from verify.provers import prove_goal
from verify.provers.matrices import spectral_bounds
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.gram import Gram
from verify.provers.matrices.indices import in_entries, in_products, is_about_entries
from verify.provers.matrices.norm_bounds import Lemmas, NormBounds
from verify.provers.matrices.polynomials import Misfit, evaluated_parts
from verify.provers.matrices.squares import is_nonnegative
from verify.provers.orders import ascending, is_strict, slack
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, ZERO, Apply, Symbol, Term, apply, children, mentions, op_of, subterms


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if (
        not isinstance(claim, Apply)
        or claim.op not in (*ORDERS, *LOEWNER_ORDERS)
        or any(map(is_complex, subterms(claim)))
    ):
        return None
    low, high = ascending(claim)
    if claim.op in LOEWNER_ORDERS and not is_scalar(low):
        if not all(simplifier.is_zero(side - apply("transpose", side)) for side in claim.args):
            return None
        z = simplifier.fresh(Symbol("z", (loose_shape(low)[0], ONE)), claim)
        simplifier = simplifier.assuming(apply("ne", z, zero_like(z))) if is_strict(claim) else simplifier
        low, high = (apply("inner", z, side * z) for side in (low, high))
    if not (is_scalar(low) and is_scalar(high)):
        return None
    goal = apply("lt" if is_strict(claim) else "le", low, high)
    goals = [goal]
    if mentions(goal, "sum", "maximum"):
        goals.append(apply(op_of(goal), *(in_products(simplifier.simplify(side), simplifier) for side in (low, high))))
    if not (goals := [each for each in goals if any(map(_is_measure, evaluated_parts(each)))]):
        return None
    simplifier = simplifier.in_case(*spectral_bounds.given_forms(Algebra.of(simplifier), goal))
    for way in WAYS:
        for each in reversed(goals):
            with suppress(Misfit):
                if summary := simplifier.work.attempt(partial(way, Algebra.of(simplifier), each)):
                    return Proof("", summary)
    return None


def _is_measure(part: Term) -> bool:
    """A scalar that is made of matrices. The component of a vector says too little to start from."""
    is_component = op_of(part) == "entry" and isinstance(x := children(part)[0], Symbol) and ONE in x.shape
    return is_scalar(part) and not is_component and not all(map(is_scalar, children(part)))


def _by_squares(algebra: Algebra, goal: Term) -> str | None:
    (low, high), strictly = children(goal), is_strict(goal)
    if is_nonnegative(algebra, algebra.expand(high - low), strictly):
        return "The difference of the sides is a sum of Gram forms."
    if is_nonnegative(algebra, algebra.expand(high**2 - low**2), strictly) and algebra.simplifier.holds(
        apply("ge", high, 0)
    ):
        return "The greater side is not negative, and the difference of the squares is a sum of Gram forms."
    return None


def _by_loewner_order(algebra: Algebra, goal: Term) -> str | None:
    """λ_max(A) ≤ c says that A ⪯ c I, and ‖A‖ ≤ c that AᵀA ⪯ c² I."""
    simplifier, (low, high), strictly = algebra.simplifier, children(goal), is_strict(goal)
    for atom in simplifier.atoms(high - low):
        if op_of(atom) not in ("eig_min", "eig_max", "spectral"):
            continue
        rest, *slopes = simplifier.coefficients(high - low, atom) or [ZERO]
        sign = 1 if op_of(atom) == "eig_min" else -1
        if not slopes or any(slope != ZERO for slope in slopes[:-1]) or simplifier.signs(slopes[-1]) != {sign}:
            continue
        a, bound = algebra.expand(children(atom)[0]), algebra.constant(-rest / slopes[-1])
        limit = algebra.constant(bound.constant, a.columns)
        if op_of(atom) != "spectral":
            ways = [[(a - limit).scaled(sign)]] if len(slopes) == 1 else []
        elif len(slopes) == 1 and simplifier.holds(apply("ge", bound.term(), 0)):
            ways = [[limit - a, limit + a]] if a.is_square else []
            ways.append([limit.scaled(bound.constant) - algebra.product(a.star, a)])
        else:
            ways = [[limit - algebra.product(a.star, a)]] if len(slopes) == 2 else []
        if any(all(is_nonnegative(algebra, gap, strictly) for gap in gaps) for gaps in ways):
            return "The bound on the spectrum is a Loewner order, whose gap is a sum of Gram forms."
    return None


def _by_entries(algebra: Algebra, goal: Term) -> str | None:
    simplifier = algebra.simplifier
    if not is_about_entries(goal):
        return None
    sides = [simplifier.simplify(side) for side in children(goal)]
    restated = [simplifier.simplify(in_entries(side, simplifier)) for side in sides]
    if restated == sides or _by_entries in algebra.in_progress:
        return None
    algebra.in_progress.add(_by_entries)
    try:
        proof = prove_goal(apply(op_of(goal), *restated), simplifier)
    finally:
        algebra.in_progress.discard(_by_entries)
    return f"In terms of entries: {proof.summary[0].lower()}{proof.summary[1:]}" if proof else None


def _by_table(table: Callable[[Algebra, Term], Lemmas], algebra: Algebra, goal: Term) -> str | None:
    simplifier, groups = algebra.simplifier, dict[str, dict[Term, None]]()
    for name, fact in table(algebra, goal):
        groups.setdefault(name, {})[fact] = None
        if _is_instance(simplifier, goal, fact):
            simplifier.uses(name)
            return "It is an instance of a classical inequality."

    def suffice(names: list[str]) -> bool:
        return simplifier.in_case(*(fact for name in names for fact in groups[name])).holds(goal)

    if not groups or not suffice(needed := list(groups)):
        return None
    for name in list(needed) if len(needed) > 1 else ():
        others = [other for other in needed if other != name]
        needed = others if simplifier.work.attempt(partial(suffice, others), share=0.2) else needed
    for name in needed:
        simplifier.uses(name)
    return "It follows by arithmetic from classical inequalities."


def _is_instance(simplifier: Simplifier, goal: Term, fact: Term) -> bool:
    """Whether the gap of the goal is a multiple of that of the fact, plus something nonnegative."""
    if op_of(fact) != "le":
        return False
    wanted, known = slack(goal), slack(fact)
    for atom in simplifier.atoms(known)[-2:]:
        ours, theirs = (simplifier.coefficients(gap, atom) or [] for gap in (wanted, known))
        if len(ours) == len(theirs) > 1 and simplifier.is_nonzero(theirs[-1]):
            multiple = ours[-1] / theirs[-1]
            allowed = {1} if op_of(goal) == "lt" else {0, 1}
            if -1 not in simplifier.signs(multiple) and simplifier.signs(wanted - multiple * known) <= allowed:
                return True
    return False


def _parts(algebra: Algebra, goal: Term) -> list[Term]:
    facts = (fact for fact in algebra.simplifier.facts if fact.free & goal.free and not mentions(fact, "eig_min"))
    found = (part for term in (goal, *facts) for part in evaluated_parts(term))
    return [part for part in dict.fromkeys(found) if not any(map(is_complex, children(part)))]


def of_norms(algebra: Algebra, goal: Term) -> Lemmas:
    return NormBounds(algebra, _parts(algebra, goal)).lemmas()


def _gram(algebra: Algebra, goal: Term) -> Gram:
    parts = _parts(algebra, goal)
    scalars = [
        algebra.simplifier.simplify(part)
        for part in parts
        if op_of(part) in ("norm", "inner", "trace", "entry", "mul") and is_scalar(part)
    ]
    return Gram(algebra, apply("add", *map(algebra.simplifier.simplify, children(goal)), *scalars))


def of_gram_forms(algebra: Algebra, goal: Term) -> Lemmas:
    return spectral_bounds.cauchy_schwarz(_gram(algebra, goal), _parts(algebra, goal))


def of_traces(algebra: Algebra, goal: Term) -> Lemmas:
    if traces := list(spectral_bounds.traces(_gram(algebra, goal))):
        yield from (*traces, *of_gram_forms(algebra, goal))


def of_spectra(algebra: Algebra, goal: Term) -> Lemmas:
    parts = _parts(algebra, goal)
    parts += [part for side in children(goal) for part in evaluated_parts(algebra.simplifier.simplify(side))]
    for table in (spectral_bounds.eigenvalues, spectral_bounds.determinants, spectral_bounds.ranks):
        yield from table(algebra, parts)


TABLES = (of_spectra, of_norms, of_gram_forms, of_traces)
WAYS: tuple[Callable[[Algebra, Term], str | None], ...] = (
    _by_squares,
    _by_loewner_order,
    *(partial(_by_table, table) for table in TABLES),
    _by_entries,
)
