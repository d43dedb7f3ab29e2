"""What to do with a polynomial that is known to vanish: eliminate an atom if possible, and otherwise keep it."""

from collections.abc import Iterator
from functools import reduce
from operator import mul

from quicktions import Fraction

from verify.operators import is_complex, is_random, kind_of
from verify.provers.algebra.irreducibles import inverted
from verify.provers.algebra.polynomials import Atom, Poly
from verify.provers.algebra.ratios import poly_term, power_term, quotient
from verify.provers.algebra.scopes import BOUND_PREFIX
from verify.provers.simplifier import Knowledge
from verify.terms import Kind, Symbol, Term, apply, children, op_of, subterms


def digest(poly: Poly, fact: Term, defined: Term | None, knowledge: Knowledge) -> None:
    """`defined` is the left side of the fact as written, which an author most likely means to eliminate."""
    signer = knowledge.simplifier.signer
    if not poly:
        return
    factors = [factor for factor, power in knowledge.simplifier.factorise(poly)[1] if power > 0]
    if not (factors := [factor for factor in factors if not signer.is_nonzero(factor) or len(factors) == 1]):
        knowledge.is_absurd = True
        return
    poly = reduce(mul, factors)
    solutions = sorted(_solutions(poly, defined, knowledge), key=lambda solution: solution[:2])
    if solutions and not _is_invertible(solutions[-1][1]):
        _, atom, value = solutions[-1]
        angles = [*_angle_from(atom.term, value, knowledge)]
        knowledge.substitute(atom, value)
        knowledge.learn(angles)
        return
    if poly not in knowledge.equations.values():
        knowledge.equations[fact] = poly
    if len(factors) > 1:
        choices = apply("or", *(apply("eq", poly_term(factor), 0) for factor in factors))
        knowledge.formulas[choices] = None
    if not reduce_powers(poly, knowledge) and fact not in knowledge.inverted:
        inverses = [*_undone(poly, knowledge)][:1]
        knowledge.inverted.update([fact, *map(knowledge.simplifier.simplify, inverses)])
        knowledge.learn(inverses)


def reduce_powers(poly: Poly, knowledge: Knowledge) -> bool:
    """Let an equation in one atom reduce the high powers of that atom."""
    if len(poly.atoms) != 1 or (atom := poly.atoms[0]).divisible or atom.period or _is_invertible(atom):
        return False
    coefficients = {int(power): part.offset for power, part in poly.by_power(atom).items()}
    leading = coefficients.pop(degree := max(coefficients))
    if degree < 2 or min(coefficients, default=0) < 0:
        return False
    knowledge.powers[atom.term] = degree, {power: -value / leading for power, value in coefficients.items()}
    knowledge.equations[apply("eq", poly_term(poly), 0)] = poly
    return True


def _angle_from(term: Term, value: Term, knowledge: Knowledge) -> Iterator[Term]:
    """The angle itself, from its sine or cosine, if its range tells the branch."""
    if op_of(term) in ("sin", "cos") and not is_complex(term):
        angle = knowledge.simplifier.simplify(apply("arcsin", term))
        if term not in subterms(angle):
            yield apply("eq", angle, apply("arcsin", value))


def _is_invertible(atom: Atom) -> bool:
    return op_of(atom.term) == "log"


def _solutions(poly: Poly, defined: Term | None, knowledge: Knowledge) -> Iterator[tuple[tuple[bool, ...], Atom, Term]]:
    """Each atom that the equation is linear in, with how much it is preferred and with its value."""
    simplifier = knowledge.simplifier
    for atom in poly.atoms:
        term, parts = atom.term, poly.by_power(atom)
        if atom.divisible or not term.free or op_of(term) in ("abs", "add") or not {1} <= parts.keys() <= {0, 1}:
            continue
        if any(other != atom and term in subterms(other.term) for other in poly.atoms):
            continue
        is_entangled = op_of(term) in ("sin", "cos") and sum(op_of(a.term) in ("sin", "cos") for a in poly.atoms) > 1
        if is_entangled or not simplifier.signer.is_nonzero(parts[1]):
            continue
        value = quotient(-parts.get(0, Poly({})), parts[1]).term
        if (is_random(value) and not is_random(term)) or (is_complex(value) and not is_complex(term)):
            continue
        if kind_of(term) <= Kind.INTEGER and not simplifier.is_integer(value):
            continue
        is_symbol = isinstance(term, Symbol)
        is_spoken_for = is_symbol and term in simplifier.spoken_for
        if is_spoken_for and is_random(term):
            continue
        is_bound = isinstance(term, Symbol) and term.name.startswith(BOUND_PREFIX)
        preference = (not _is_invertible(atom), is_bound, not is_spoken_for, is_symbol, parts[1].number is not None)
        yield (*preference, kind_of(term) > Kind.INTEGER, term == defined), atom, value


def _undone(poly: Poly, knowledge: Knowledge) -> Iterator[Term]:
    """Consequences that undo a root, an absolute value, an exponential or a logarithm."""
    signer = knowledge.simplifier.signer
    if signer.is_real(poly) and (alike := inverted(poly, signer)):
        yield apply("eq", alike, 0)
    for atom in reversed(poly.atoms):
        parts = poly.by_power(atom)
        if not atom.term.free or len(parts.keys() - {0}) != 1 or not signer.is_real(poly):
            continue
        power = max(parts.keys() - {0})
        if not signer.is_nonzero(parts[power]):
            continue
        value = quotient(-parts.get(0, Poly({})), parts[power]).term
        if atom.cyclic and -1 not in signer.signs(Poly.of(atom, power)):
            degree = Fraction(atom.period, 1) / power
            raised = apply("eq", power_term(atom, power) ** degree.numerator, value**degree.numerator)
            yield apply("and", apply("ge", value, 0), raised)
        elif atom.divisible and not atom.period:
            logs = apply("eq", apply("log", power_term(atom, power)), apply("log", value))
            yield apply("and", apply("gt", value, 0), logs)
        elif op_of(atom.term) == "log" and power == 1:
            yield apply("eq", children(atom.term)[0], apply("exp", value))
