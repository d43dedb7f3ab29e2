"""Expectations, the named laws, and the facts that tie random symbols to them."""

from collections.abc import Callable

from verify.operators import sorts
from verify.operators.binders import body_field, like_body
from verify.operators.differentials import linear, linear_in_first, zero_like
from verify.operators.notation import Level, Printed, Printer, Printing, function, infix, named, template
from verify.operators.record import Operator, define
from verify.operators.sorts import always, is_scalar, loose_shape
from verify.terms import ONE, Apply, Bind, Kind, Shape, Term, apply


def _centred(x: Term) -> Term:
    return x - apply("expectation", x)


def _covariance(x: Term, y: Term) -> Term:
    return apply("expectation", _centred(x) * (_centred(y) if is_scalar(y) else apply("transpose", _centred(y))))


def _covariance_shape(x: Term, y: Term) -> Shape:
    result = (loose_shape(x)[0], loose_shape(y)[0])
    for shape in map(loose_shape, (x, y)):
        sorts.fit(shape, (shape[0], ONE), result)
    return result


def _print_conditional(show: Printer, term: Apply | Bind) -> Printed:
    body, known = show(term.args[0]), ", ".join(map(show, term.args[1:]))
    return (rf"\mathbb{{E}}\left[{body} \mid {known}\right]" if show.is_latex else f"E[{body} | {known}]"), Level.ATOM


def _print_iid(show: Printer, term: Apply | Bind) -> Printed:
    sign = r" \overset{iid}{\sim} " if show.is_latex else " iid ~ "
    return ", ".join(map(show, term.args[1:])) + sign + show(term.args[0]), Level.RELATION


def _fact(name: str, printing: Printing) -> Operator:
    return Operator(name, printing, sorts.any_to_scalar, always(Kind.BOOLEAN))


def _law(name: str, title: str, domain: Callable[..., tuple[Term, ...]]) -> Operator:
    printing = function(rf"\mathrm{{{title}}}", title)
    return Operator(f"{name}_law", printing, sorts.scalars, always(Kind.REAL), domain=domain)


def _positive(*parameters: Term) -> tuple[Term, ...]:
    return tuple(apply("gt", parameter, 0) for parameter in parameters)


def _is_chance(p: Term) -> tuple[Term, ...]:
    return apply("ge", p, 0), apply("le", p, 1)


def _semidefinite(mean: Term, variance: Term) -> tuple[Term, ...]:
    return (apply("ge" if is_scalar(variance) else "loewner_ge", variance, zero_like(variance)),)


define(
    Operator(
        "expectation",
        template(r"\mathbb{E}\left[#1\right]", "E[#1]"),
        sorts.like_first,
        sorts.field,
        derivative=linear,
        averages=True,
    ),
    Operator(
        "variance",
        named("Var"),
        lambda x: _covariance_shape(x, x),
        sorts.field,
        meaning=lambda x: _covariance(x, x),
        averages=True,
    ),
    Operator("covariance", named("Cov"), _covariance_shape, sorts.field, meaning=_covariance, averages=True),
    Operator(
        "probability",
        function(r"\mathbb{P}", "P"),
        sorts.scalars,
        always(Kind.REAL),
        meaning=lambda event: apply("expectation", apply("indicator", event)),
        averages=True,
    ),
    Operator("conditional", _print_conditional, sorts.like_first, sorts.field, derivative=linear_in_first),
    Operator(
        "average",
        template(r"\mathbb{E}_{#1 \sim #3}\left[#2\right]", "E_{#1~#3}[#2]"),
        like_body,
        body_field,
        derivative=linear_in_first,
    ),
    _fact("distributed", infix(r"\sim", "~", Level.RELATION)),
    _fact("iid", _print_iid),
    _fact("independent", infix(r"\perp", "⊥", Level.RELATION)),
    Operator("normal_law", function(r"\mathcal{N}", "N"), sorts.like_first, always(Kind.REAL), domain=_semidefinite),
    _law("exponential", "Exp", _positive),
    _law("gamma", "Gamma", _positive),
    _law("beta", "Beta", _positive),
    _law("uniform", "Uniform", lambda low, high: (apply("lt", low, high),)),
    _law("bernoulli", "Bernoulli", _is_chance),
    _law("binomial", "Binomial", lambda n, p: (apply("integer", n), apply("ge", n, 0), *_is_chance(p))),
    _law("poisson", "Poisson", lambda mean: (apply("ge", mean, 0),)),
    Operator("law_of", template("#1", "#1"), sorts.like_first, sorts.field),
)
