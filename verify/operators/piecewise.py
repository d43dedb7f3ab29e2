"""Functions with kinks and jumps, and the parts of a complex number."""

from functools import reduce
from math import gcd

from flint import fmpq

from verify.numbers import Value, matrices, scalars
from verify.numbers.matrices import scalar
from verify.operators.differentials import flat_where, linear, times
from verify.operators.notation import Level, function, named, template
from verify.operators.record import Changes, Operator, define
from verify.sorts import is_complex
from verify.terms import ZERO, Term, apply, children


def _abs_rule(term: Term, changes: Changes) -> Term:
    (x,), change = children(term), changes[0] or ZERO
    return (apply("re", apply("conj", x) * change) if is_complex(x) else times(x, change)) / term


def _extreme(name: str, beats: str) -> Operator:
    choose = scalars.greatest if name == "max" else scalars.least

    def rule(term: Term, changes: Changes) -> Term:
        args, branches = children(term), []
        for k, arg in enumerate(args):
            wins = apply("and", *(apply(beats, arg, other) for other in args[:k] + args[k + 1 :]))
            branches += [changes[k] or ZERO, wins]
        return apply("cases", *branches)

    def value(*args: Value) -> Value:
        return reduce(choose, map(scalar, args))

    return Operator(name, function("\\" + name, name), value, derivative=rule)


def _mod(a: Value, m: Value) -> Value:
    return scalar(a) - m * scalars.floor(scalars.divide(a, scalar(m)))


def _off_integers(x: Term) -> Term:
    return apply("not", apply("integer", x))


define(
    Operator("abs", template(r"\left|#1\right|", "|#1|"), lambda x: abs(scalar(x)), derivative=_abs_rule),
    Operator(
        "sign",
        named("sign"),
        lambda x: fmpq(scalars.sign(scalar(x))),
        derivative=flat_where(lambda x: apply("ne", x, 0)),
        is_jumpy=True,
    ),
    Operator(
        "floor",
        template(r"\left\lfloor #1 \right\rfloor", "⌊#1⌋"),
        lambda x: scalars.floor(scalar(x)),
        derivative=flat_where(_off_integers),
        is_jumpy=True,
    ),
    Operator(
        "ceil",
        template(r"\left\lceil #1 \right\rceil", "⌈#1⌉"),
        lambda x: -scalars.floor(-scalar(x)),
        derivative=flat_where(_off_integers),
        is_jumpy=True,
    ),
    _extreme("max", "gt"),
    _extreme("min", "lt"),
    Operator(
        "mod",
        template(r"@1 \bmod @2", "@1 mod @2", Level.SUM),
        _mod,
        meaning=lambda a, m: a - m * apply("floor", a / m),
        is_jumpy=True,
    ),
    Operator("gcd", function(r"\gcd", "gcd"), lambda *args: fmpq(gcd(*(scalars.integer(scalar(arg)) for arg in args)))),
    Operator(
        "re", named("Re"), lambda z: matrices.each(lambda x: x if isinstance(x, fmpq) else x.real, z), derivative=linear
    ),
    Operator(
        "im",
        named("Im"),
        lambda z: matrices.each(lambda x: fmpq(0) if isinstance(x, fmpq) else x.imag, z),
        derivative=linear,
    ),
    Operator(
        "conj", template(r"\overline{#1}", "conj(#1)"), lambda z: matrices.each(scalars.conjugate, z), derivative=linear
    ),
)
