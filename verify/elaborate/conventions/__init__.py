"""What authors leave unsaid, in one table. A convention fills in only where the text is silent, and is listed.

The meanings of single names, such as e or I, come earlier, in `formula.naming`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeVar, cast

from verify.elaborate.conventions import (
    densities,
    doubts,
    entropies,
    finite,
    formal,
    impulses,
    interchanges,
    notations,
    ranges,
    shorthand,
    unrolling,
    workings,
)
from verify.elaborate.conventions.proposals import Subject, Variant, together
from verify.elaborate.equations import Equation
from verify.elaborate.formula import Guess
from verify.terms import Given

__all__ = ["CONVENTIONS", "Force", "Subject", "Variant", "proposed", "together"]

Proposal = TypeVar("Proposal", Given, Equation, Variant, Guess)


class Force(Enum):
    CONFIRMS = auto()  # a step that holds under it is confirmed
    RESCUES = auto()  # the same, once no slip was found in the step as it was read
    ASKS = auto()  # such a step is open, and the reason asks whether that was meant
    DOUBTS = auto()  # a failure is only suspect
    NONE = auto()


@dataclass(frozen=True)
class Convention:
    says: str
    gives: type  # a hypothesis, an equation, another reading, or a doubt
    propose: Callable[[Subject], Iterable[object]]
    on_a_page: Force
    in_a_claim: Force  # which is read to the letter

    def force(self, is_stated: bool) -> Force:
        return self.in_a_claim if is_stated else self.on_a_page


_CONFIRMS, _RESCUES, _ASKS, _DOUBTS, _NONE = Force

CONVENTIONS = (
    Convention("a standard deviation is positive", Given, ranges.deviations, _CONFIRMS, _CONFIRMS),
    Convention("the limits of a sum are in order", Given, ranges.ordered_limits, _CONFIRMS, _CONFIRMS),
    Convention("σ is positive, and Σ and Λ are positive definite", Given, ranges.scales, _CONFIRMS, _ASKS),
    Convention("a factor under a root or a logarithm is positive", Given, ranges.radicands, _CONFIRMS, _NONE),
    Convention("the constants of an estimate are positive", Given, ranges.constants, _CONFIRMS, _NONE),
    Convention("a rate 1 − c under a power is not negative", Given, ranges.rates, _CONFIRMS, _NONE),
    Convention("the r of r e^{iθ}, and an s beside σ, are positive", Given, ranges.lengths, _CONFIRMS, _NONE),
    Convention("a p beside 1 − p is a probability", Given, ranges.probabilities, _CONFIRMS, _NONE),
    Convention("the U, V and Q of a decomposition are orthonormal", Equation, shorthand.orthonormal, _CONFIRMS, _NONE),
    Convention("z* is the conjugate of a complex z", Equation, shorthand.conjugates, _CONFIRMS, _NONE),
    Convention("an index lies in its range", Given, ranges.index_bounds, _CONFIRMS, _NONE),
    Convention("a matrix has the one size that the step names", Given, ranges.sizes, _CONFIRMS, _NONE),
    Convention("an accent acts alike on all functions", Equation, shorthand.transforms, _CONFIRMS, _NONE),
    Convention("y′ and ẏ are derivatives of a defined y", Equation, workings.derivatives, _CONFIRMS, _NONE),
    Convention("a recurrence holds at each index", Equation, workings.recurrences, _CONFIRMS, _NONE),
    Convention("a recurrence runs from its first member", Equation, unrolling.unrolled, _CONFIRMS, _NONE),
    Convention("a bare f is f(x)", Equation, shorthand.without_arguments, _CONFIRMS, _NONE),
    Convention("x̄ is the mean of the xᵢ", Equation, shorthand.means, _CONFIRMS, _NONE),
    Convention("μ_X and σ_X are moments of X", Equation, shorthand.moments, _CONFIRMS, _NONE),
    Convention("xᵢ is a component of a bold x", Equation, shorthand.components, _CONFIRMS, _NONE),
    Convention("aᵢⱼ is an entry of A", Equation, shorthand.entries, _CONFIRMS, _NONE),
    Convention("a sum over k runs to K", Equation, shorthand.counts, _CONFIRMS, _NONE),
    Convention("a density is named after its law", Equation, densities.named_densities, _CONFIRMS, _NONE),
    Convention("integrals and series commute", Equation, interchanges.swapped, _CONFIRMS, _NONE),
    Convention("a letter that is used as a whole number is one", Variant, notations.counted, _CONFIRMS, _CONFIRMS),
    Convention("n is whole", Variant, notations.whole_n, _CONFIRMS, _ASKS),
    Convention("i or j is the imaginary unit", Variant, notations.imaginary_units, _CONFIRMS, _CONFIRMS),
    Convention("a comma in a number is a decimal one", Variant, notations.decimal_commas, _CONFIRMS, _CONFIRMS),
    Convention("H is entropy, and I mutual information", Variant, entropies.joint_entropies, _CONFIRMS, _CONFIRMS),
    Convention("densities are marginals of one law", Variant, finite.finite_model, _CONFIRMS, _NONE),
    Convention("δ sifts", Variant, impulses.sifting, _CONFIRMS, _NONE),
    Convention("an equation has some shapes that fit", Variant, formal.any_shapes, _RESCUES, _NONE),
    Convention("a derivative has the layout that fits", Variant, notations.fitting_layout, _CONFIRMS, _ASKS),
    Convention("a derivative has the other layout", Variant, notations.other_layout, _ASKS, _ASKS),
    Convention("arithmetic has another base or unit of angle", Variant, notations.other_units, _CONFIRMS, _ASKS),
    Convention("π(n) counts primes", Variant, notations.prime_counts, _ASKS, _ASKS),
    Convention(
        "letters are positive or small, matrices definite, sums not empty", Variant, ranges.allowances, _ASKS, _NONE
    ),
    Convention("the k of kπ is some integer", Guess, doubts.loose_letters, _NONE, _DOUBTS),
    Convention("γ and φ are constants", Guess, doubts.constants, _NONE, _DOUBTS),
    Convention("a repeated index is summed over", Guess, doubts.repeated_indices, _NONE, _DOUBTS),
    Convention("a run of letters is a word", Guess, doubts.words, _NONE, _DOUBTS),
)


def proposed(subject: Subject, gives: type[Proposal], force: Force) -> list[Proposal]:
    rows: list[Convention] = [
        row for row in CONVENTIONS if row.gives is gives and row.force(subject.context.stated) is force
    ]
    return cast(list[Proposal], [*dict.fromkeys(one for row in rows for one in row.propose(subject))])
