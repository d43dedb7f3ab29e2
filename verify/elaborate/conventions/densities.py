r"""Densities that are named after their laws, such as `\mathrm{Gam}(x; a, b)`. The formulas hold on their supports."""

import re
from collections.abc import Callable, Iterator

from verify.elaborate.conventions.proposals import Subject
from verify.elaborate.equations import Equation
from verify.operators import is_scalar, latex, loose_shape, shape_error
from verify.terms import PI, Basis, Given, Symbol, Term, apply, children, op_of, subterms


def _normal(x: Term, mean: Term, variance: Term) -> Term:
    if is_scalar(x):
        return apply("exp", -((x - mean) ** 2) / (2 * variance)) / apply("sqrt", 2 * PI * variance)
    form = apply("transpose", x - mean) * apply("inverse", variance) * (x - mean)
    return apply("exp", -form / 2) / apply("sqrt", (2 * PI) ** loose_shape(x)[0] * apply("det", variance))


_DENSITIES: dict[tuple[str, int], Callable[..., Term]] = {
    ("N|Normal", 3): _normal,
    ("Beta?", 3): lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / apply("beta", a, b),
    ("Gam(?:ma)?", 3): lambda x, a, rate: rate**a * x ** (a - 1) * apply("exp", -rate * x) / apply("gamma", a),
    ("Bin(?:om(?:ial)?)?", 3): lambda k, n, p: apply("binomial", n, k) * p**k * (1 - p) ** (n - k),
    ("Poi(?:s|ss|sson)?", 2): lambda k, mean: mean**k * apply("exp", -mean) / apply("factorial", k),
    ("Ber(?:n|noulli)?", 2): lambda k, p: p**k * (1 - p) ** (1 - k),
}
_NAME = re.compile(r"\\math(?:rm|cal)\{(\w+)\}(?:\^\{\\mid[ ,]*\})?(?:\{\})*")


def named_densities(subject: Subject) -> Iterator[Equation]:
    """The usual formula for each of those in the claim, for any point."""
    for part in (part for part in subterms(subject.claim) if op_of(part) == "call"):
        function, point, *parameters = children(part)
        if not (isinstance(function, Symbol) and (name := _NAME.fullmatch(function.name))):
            continue
        for (pattern, count), density in _DENSITIES.items():
            if re.fullmatch(pattern, name[1]) and count == 1 + len(parameters):
                letters = [
                    Symbol(name, loose_shape(one)) for name, one in zip("xab", (point, *parameters), strict=False)
                ]
                left, right = apply("call", function, *letters), density(*letters)
                if not shape_error(right):
                    given = Given(latex(apply("eq", left, right)), Basis.GUESSED)
                    yield Equation(left, right, given, frozenset(letters), is_binding=True)
