"""Whether the variables of a point have the laws and the independence that facts ask of them.

Finite variables are compared by their tables. Of the others, only what their construction shows is affirmed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import lcm, prod
from typing import TYPE_CHECKING

from flint import fmpq

from verify.evaluate.env import Env
from verify.evaluate.probability.draws import drawn
from verify.evaluate.probability.laws import Normal, Uniform
from verify.evaluate.probability.polynomials import Random, atoms_of, terms_of
from verify.evaluate.probability.space import Space
from verify.evaluate.values import value
from verify.numbers import Scalar, Unknown, matrices
from verify.numbers.matrices import entries, scalar
from verify.numbers.scalars import are_equal, integer, truth
from verify.operators import beta_reduce, is_infinite, is_random, plain
from verify.operators.functions import uncurried
from verify.terms import Apply, Bind, Kind, Number, Role, Symbol, Term, apply, children, op_of, substitute, subterms

if TYPE_CHECKING:
    from verify.evaluate.probability.expansion import Expansion

Table = dict[tuple[fmpq, ...], fmpq]


def truth_of(fact: Apply | Bind, expansion: Expansion, env: Env) -> Random:
    if isinstance(fact, Bind):
        return prod(map(scalar, expansion.each(fact, indices_to_check(fact, env), env)), start=fmpq(1))
    if fact.op == "distributed":
        return truth(_has_law(fact.args[0], fact.args[1], expansion, env))
    if fact.op == "independent":
        return truth(_are_independent(fact.args, expansion, env))
    if fact.op == "mutual":
        low, high = (integer(scalar(value(end, env))) for end in fact.args[1:])
        env.spend(50 * max(high - low, 0))
        return truth(_are_independent([apply("member", fact.args[0], k) for k in range(low, high + 1)], expansion, env))
    law, *variables = fact.args
    samples = [_a_member(x, env) if _is_family(x) else x for x in variables]
    return truth(all(_has_law(x, law, expansion, env) for x in samples) and _are_independent(variables, expansion, env))


def table(xs: Sequence[Random], space: Space) -> Table | None:
    """The joint distribution, if it is finite."""
    if len(dice := space.dice(roots := space.roots_of(*xs))) < len(roots):
        return None
    found: Table = {}
    for chance, outcome in space.outcomes(dice):
        values = tuple(space.at(x, outcome) for x in xs)
        if not all(isinstance(x, fmpq) for x in (chance, *values)):
            raise Unknown("a distribution is not known exactly")
        found[values] = found.get(values, 0) + chance
    return found


def _is_family(term: Term) -> bool:
    return isinstance(term, Symbol) and term.role is Role.FAMILY


def _written(term: Term, env: Env) -> Term:
    return beta_reduce(
        env.specialise(substitute(term, {s: env.point[s] for s in term.free if s.random and s in env.point}))
    )


def _draws(term: Term) -> list[Apply]:
    return [part for part in subterms(term) if isinstance(part, Apply) and part.op == "draw"]


def _a_member(family: Term, env: Env) -> Term:
    """One member of a family whose indices serve only to give each member draws of its own."""
    indices, body = uncurried(_written(family, env))
    uses = [part for part in subterms(apply("and", body)) if not set(indices).isdisjoint(children(part))]
    draws = _draws(body)
    is_keyed = all(draw.args[2:] == tuple(indices) and not draw.args[0].free | draw.args[1].free for draw in draws)
    if not (indices and is_keyed and set(uses) <= set(draws)):
        raise Unknown(f"the members of {plain(family)} are not known to be independent copies")
    return apply("member", family, *[1] * len(indices))


def _are_independent(variables: Sequence[Term], expansion: Expansion, env: Env) -> bool:
    """Mutually."""
    if any(map(_is_family, variables)):
        keys = [{draw.args[1] for draw in _draws(_written(x, env))} for x in variables]
        if all(not op_of(key) and not key.free for own in keys for key in own) and not _overlap(keys):
            return True
        raise Unknown("a family is not known to be independent of the rest")
    space, xs = expansion.space, [entries(expansion.of(x, env)) for x in variables]
    if not _overlap([set(space.roots_of(*x)) for x in xs]):
        return True
    if (joint := table([entry for x in xs for entry in x], space)) is not None:
        product: Table = {(): fmpq(1)}
        for x in xs:
            product = {a + b: p * q for a, p in product.items() for b, q in (table(x, space) or {}).items()}
        return joint == product
    if all(_is_gaussian(x, space) for x in xs):
        return all(are_equal(_covariance(a, b, space), fmpq(0)) for x, y in combinations(xs, 2) for a in x for b in y)
    raise Unknown("two variables are not known to be independent")


def _overlap(sets: Sequence[set[Term] | set[int]]) -> bool:
    return any(count > 1 for count in Counter(x for members in sets for x in members).values())


def _has_law(variable: Term, law: Term, expansion: Expansion, env: Env) -> bool:
    space, x = expansion.space, expansion.of(variable, env)
    if op_of(law) == "law_of":
        first, second = (_written(one, env) for one in (variable, law.children[0]))
        if first.op == second.op == "draw" and first.children[0] == second.children[0] and not first.free:
            return True
        model = expansion.of(children(law)[0], env)
    elif is_random(law):
        raise Unknown(f"{plain(law)} has a random parameter")
    elif op_of(written := _written(variable, env)) == "draw" and children(written)[0] == env.specialise(law):
        return True
    else:
        model = drawn(op_of(law), [value(parameter, env) for parameter in children(law)], space)
    if matrices.size(x) != matrices.size(model):
        return False
    if (wanted := table(entries(model), space)) is not None and (found := table(entries(x), space)) is not None:
        return found == wanted
    # A mixture of variables that all have one law has that law.
    branches = space.outcomes(space.dice(space.roots_of(*entries(x))))
    if all(_is_like([space.at(a, outcome) for a in entries(x)], entries(model), space) for _, outcome in branches):
        return True
    raise Unknown(f"{plain(variable)} is not known to have its law")


def _is_gaussian(xs: Sequence[Random], space: Space) -> bool:
    return all(len(m) == 1 and isinstance(space.law(m[0]), Normal) for x in xs for m in terms_of(x) if m)


def _offset(x: Random) -> Scalar:
    return terms_of(x).get((), fmpq(0))


def _covariance(a: Random, b: Random, space: Space) -> Scalar:
    shared = [(c * terms_of(b).get(m, 0), law) for m, c in terms_of(a).items() if m and (law := space.law(m[0]))]
    return sum((weight * law.moment(2) for weight, law in shared), fmpq(0))


def _is_like(xs: Sequence[Random], ys: Sequence[Random], space: Space) -> bool:
    """Whether both are Gaussian with the same moments, or the same linear function of like sources."""
    if _is_gaussian([*xs, *ys], space):
        pairs = list(zip(xs, ys, strict=True))
        return all(are_equal(_offset(x), _offset(y)) for x, y in pairs) and all(
            are_equal(_covariance(a, b, space), _covariance(c, d, space)) for a, c in pairs for b, d in pairs
        )
    if len(xs) > 1 or any(len(atoms_of(z)) != 1 or max(map(len, terms_of(z))) > 1 for z in (*xs, *ys)):
        return False
    (x,), (y,) = xs, ys
    first, second = (space.law(atoms_of(z)[0]) for z in (x, y))
    if first is None or second is None or type(first) is not type(second):
        return False
    a, b = (terms_of(z)[tuple(atoms_of(z))] for z in (x, y))
    if isinstance(first, Uniform) and are_equal(a, -b):
        return are_equal(_offset(x) + a, _offset(y))
    return all(map(are_equal, (a, _offset(x), *first.parameters), (b, _offset(y), *second.parameters)))


def indices_to_check(fact: Bind, env: Env) -> range:
    """The range; or, of an endless one, enough to see every joint distribution that the body has.

    That is so if the index only picks from lists, which repeat, or labels draws, which are alike unless named.
    """
    if fact.args and not any(map(is_infinite, fact.args)):
        low, high = (integer(scalar(value(end, env))) for end in fact.args)
        return range(low, high + 1)
    function = _written(Bind("lambda", fact.variable, fact.body), env)
    assert isinstance(function, Bind)
    index, parts = function.variable, [*subterms(apply("and", function.body))]
    uses = [
        part for part in parts if index in children(part) or (isinstance(part, Symbol) and index in part.free - {part})
    ]
    start = integer(scalar(value(fact.args[0], env))) if fact.args and not is_infinite(fact.args[0]) else None
    is_whole = bool(fact.args) or index.kind in (Kind.NATURAL, Kind.INTEGER)
    picks = [len(children(part)) - 1 for part in uses if op_of(part) == "pick" and index not in children(part)[1:]]
    labels = [x for part in parts if _is_labelled(part, index) for x in children(part)[-2:][op_of(part) == "draw" :]]
    named = [int(x.value) for x in labels if isinstance(x, Number)]
    inner = [part for part in parts if isinstance(part, Bind) and part.variable in labels]
    if (
        not is_whole
        or sum(op_of(part) != "pick" and _is_labelled(part, index) for part in uses) + len(picks) < len(uses)
        or not all(isinstance(x, Number | Symbol) for x in labels)
        or any(part.op != "forall" or part.args != tuple(map(env.specialise, fact.args)) for part in inner)
        or (inner and picks)
    ):
        raise Unknown(f"{plain(fact)} ranges over infinitely many values")
    first = min([1, *named]) if start is None else start
    return range(first, max([first - 1, *named]) + 1 + lcm(*picks))


def _is_labelled(part: Term, index: Symbol) -> bool:
    """Whether an index can be only a label here: the key of a member's draw, or a side of an equation."""
    args = children(part)
    if op_of(part) == "draw":
        return len(args) == 3 and index not in args[0].free | args[1].free
    return op_of(part) in ("eq", "ne") and all(isinstance(x, Number | Symbol) for x in args)
