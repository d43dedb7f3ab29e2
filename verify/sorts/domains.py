"""Where a term is defined, as terms. It is computed on our own tree, before any library sees it."""

from collections.abc import Callable
from functools import lru_cache

from verify.sorts.kinds import AVERAGES, is_complex, is_infinite, is_random, kind_of
from verify.sorts.shapes import is_scalar, loose_shape, zero_like
from verify.terms import (
    IMAGINARY,
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Bind,
    Kind,
    Number,
    Term,
    apply,
    as_term,
    letters,
    mentions,
)

Conditions = tuple[Term, ...]


def domain_of(term: Term) -> Conditions:
    """What the operator at the root needs of its arguments."""
    return _RULES[term.op](*term.children) if term.op in _RULES else ()


@lru_cache(maxsize=1 << 14)
def conditions(term: Term) -> Conditions:
    """Conditions that hold wherever the term is defined, innermost first.

    Parts that need not be evaluated are left out: the body of a binder, the later branches of `cases`, and whatever
    an expectation averages.
    """
    if not isinstance(term, Apply | Bind) or term.op in (*AVERAGES, "conditional"):
        return ()
    needed = term.args[1:2] if term.op == "cases" else term.args
    if isinstance(term, Bind) and term.op == "derivative" and term.args == (term.variable,):
        needed = (term.body,)
    return tuple(dict.fromkeys([*(found for arg in needed for found in conditions(arg)), *domain_of(term)]))


def solving_conditions(claim: Term) -> list[Term]:
    """In `iff` and `implies`, a relation with an undefined side is false. So each must put the other in its domain.

    A zero divisor counts only where there is one unknown. Among several it is a thin exception, and so a hypothesis.
    """
    if claim.op not in ("iff", "implies") or is_random(claim):
        return []
    directions = (claim.children, claim.children[::-1])[: 1 + (claim.op == "iff")]
    return [
        Apply("implies", (premise, condition))
        for premise, conclusion in directions
        for condition in (conditions(conclusion) if not mentions(conclusion, "or", "implies", "iff", "not") else ())
        if condition not in conditions(premise) and _bounds_a_solution(condition, claim)
    ]


def _bounds_a_solution(condition: Term, claim: Term) -> bool:
    unknowns = [symbol for symbol in letters(condition) if symbol.kind is Kind.REAL]
    if not unknowns or not all(map(is_scalar, condition.free)) or any(symbol.role for symbol in condition.free):
        return False
    return condition.op in ("lt", "le", "gt", "ge") or (condition.op == "ne" and len(claim.free) == 1)


def _power(x: Term, y: Term) -> Conditions:
    nonzero = apply("ne", x, 0)
    if isinstance(y, Number) and y.value.denominator == 1:
        return (nonzero,) * (y.value < 0)
    if kind_of(y) <= Kind.NATURAL or (isinstance(x, Number) and x.value > 0):
        return ()
    at_zero = apply("or", apply("eq", y, 0), apply("gt", apply("re", y), 0)) if is_complex(y) else apply("ge", y, 0)
    if is_complex(x) or kind_of(y) is Kind.INTEGER:
        return (apply("or", nonzero, at_zero),)
    if isinstance(y, Number):
        return (apply("ge" if y.value > 0 else "gt", x, 0),)
    return apply("or", apply("ge", x, 0), apply("integer", y)), apply("or", nonzero, at_zero)


def _root(x: Term, n: Term) -> Conditions:
    natural, sign = (apply("integer", n), apply("ge", n, 1)) * (kind_of(n) is not Kind.NATURAL), apply("ge", x, 0)
    if is_complex(x) or (isinstance(n, Number) and n.value % 2 == 1):
        return natural
    return *natural, sign if isinstance(n, Number) else apply("or", sign, apply("integer", (n + 1) / 2))


def _matrix_power(a: Term, k: Term) -> Conditions:
    regular = apply("ne", apply("det", a), 0)
    if isinstance(k, Number) and k.value.denominator == 1:
        return (regular,) * (k.value < 0)
    return (apply("integer", k), apply("or", apply("ge", k, 0), regular)) * (kind_of(k) > Kind.NATURAL)


def _between(*bounds: tuple[str, int], poles: tuple[Term, ...] = ()) -> Callable[[Term], Conditions]:
    """Within those bounds on the real line, and off the poles in the plane."""
    return lambda x: tuple(apply(op, x, end) for op, end in ([("ne", p) for p in poles] if is_complex(x) else bounds))


def _whole(*args: Term) -> Conditions:
    return tuple(apply("integer", n) for n in args if kind_of(n) > Kind.INTEGER)


def _from(lowest: int, n: Term) -> Conditions:
    return (*_whole(n), apply("ge", n, lowest)) * (kind_of(n) > Kind.NATURAL)


def _index(i: Term, count: Term) -> Conditions:
    return (*_whole(i), *[apply("ge", i, 1)] * (kind_of(i) is not Kind.NATURAL), apply("le", i, count)) * (i != ONE)


def _no_pole(*args: Term) -> Conditions:
    signs = (
        (x, apply("gt", apply("re", x) if is_complex(x) else x, 0)) for x in args if kind_of(x) is not Kind.NATURAL
    )
    return tuple(apply("or", positive, apply("not", apply("integer", x))) for x, positive in signs)


def _truths(*args: Term) -> Conditions:
    return tuple(apply("or", apply("eq", p, 0), apply("eq", p, 1)) for p in args if kind_of(p) is not Kind.BOOLEAN)


def _semidefinite(a: Term) -> Conditions:
    return (apply("ge" if is_scalar(a) else "loewner_ge", a, zero_like(a)),)


_GROUPS: dict[str, Callable[..., Conditions]] = {
    "div mod": lambda a, b: (apply("ne", b, 0),),
    "pow": _power,
    "sqrt": _between(("ge", 0)),
    "root": _root,
    "log": _between(("gt", 0), poles=(ZERO,)),
    "logb": lambda x, b: (*(apply("ne" if is_complex(t) else "gt", t, 0) for t in (x, b)), apply("ne", b, 1)),
    "tan sec": lambda x: (apply("ne", apply("cos", x), 0),),
    "cot csc": lambda x: (apply("ne", apply("sin", x), 0),),
    "tanh sech": lambda x: (apply("ne", apply("cosh", x), 0),) * is_complex(x),
    "coth csch": lambda x: (apply("ne", apply("sinh", x), 0),),
    "arcsin arccos": _between(("ge", -1), ("le", 1)),
    "arctan": _between(poles=(1 * IMAGINARY, -1 * IMAGINARY)),
    "arcosh": _between(("ge", 1)),
    "artanh": _between(("gt", -1), ("lt", 1), poles=(ONE, as_term(-1))),
    "factorial": lambda n: _from(0, n),
    "double_factorial": lambda n: _from(-1, n),
    "binomial": lambda x, k: _whole(k),
    "gcd": _whole,
    "gamma": _no_pole,
    "beta": lambda a, b: _no_pole(a, b, a + b),
    "polygamma": lambda k, x: (*_from(0, k) * (k != ZERO), *_no_pole(x)),
    "zeta": lambda s: (apply("ne", s, 1),),
    "not and or xor implies iff indicator": _truths,
    "maximum minimum": lambda body, *ends: (apply("le", *ends),) * (not any(map(is_infinite, ends))),
    "entry": lambda a, i, j: (*_index(i, loose_shape(a)[0]), *_index(j, loose_shape(a)[1])),
    "row": lambda a, i: _index(i, loose_shape(a)[0]),
    "column": lambda a, j: _index(j, loose_shape(a)[1]),
    "inverse": lambda a: (apply("ne", apply("det", a), 0),),
    "matrix_power": _matrix_power,
    "matrix_sqrt": lambda a: (apply("loewner_ge", a, zero_like(a)),),
    "norm": lambda a, p: (apply("ne", p, 0),) * (not isinstance(p, Number) and p != INFINITY),
    "eig_min eig_max": lambda a: (apply("eq", a, apply("transpose", a)),),
    "normal_law": lambda mean, variance: _semidefinite(variance),
    "exponential_law gamma_law beta_law": lambda *parameters: tuple(apply("gt", one, 0) for one in parameters),
    "uniform_law": lambda low, high: (apply("lt", low, high),),
    "bernoulli_law": lambda p: (apply("ge", p, 0), apply("le", p, 1)),
    "binomial_law": lambda n, p: (apply("integer", n), apply("ge", n, 0), apply("ge", p, 0), apply("le", p, 1)),
    "poisson_law": _semidefinite,
    "laplace_law": lambda centre, scale: (apply("gt", scale, 0),),
    "geometric_law": lambda p: (apply("gt", p, 0), apply("le", p, 1)),
}
_RULES = {op: rule for ops, rule in _GROUPS.items() for op in ops.split()}
