"""Expectations, the named laws, and the facts that tie random symbols to them."""

from verify.operators.differentials import linear, linear_in_first
from verify.operators.notation import Level, Printed, Printer, Printing, function, infix, named, template
from verify.operators.record import Operator, define
from verify.sorts import is_scalar
from verify.terms import Apply, Bind, Term, apply


def _centred(x: Term) -> Term:
    return x - apply("expectation", x)


def _covariance(x: Term, y: Term) -> Term:
    return apply("expectation", _centred(x) * (_centred(y) if is_scalar(y) else apply("transpose", _centred(y))))


def _print_conditional(show: Printer, term: Apply | Bind) -> Printed:
    body, known = show(term.args[0]), ", ".join(map(show, term.args[1:]))
    return (rf"\mathbb{{E}}\left[{body} \mid {known}\right]" if show.is_latex else f"E[{body} | {known}]"), Level.ATOM


def _print_iid(show: Printer, term: Apply | Bind) -> Printed:
    sign = r" \overset{iid}{\sim} " if show.is_latex else " iid ~ "
    return ", ".join(map(show, term.args[1:])) + sign + show(term.args[0]), Level.RELATION


def _fact(name: str, printing: Printing) -> Operator:
    return Operator(name, printing)


def _law(name: str, title: str) -> Operator:
    printing = function(rf"\mathrm{{{title}}}", title)
    return Operator(f"{name}_law", printing)


define(
    Operator("expectation", template(r"\mathbb{E}\left[#1\right]", "E[#1]"), derivative=linear),
    Operator("variance", named("Var"), meaning=lambda x: _covariance(x, x)),
    Operator("covariance", named("Cov"), meaning=_covariance),
    Operator(
        "probability",
        function(r"\mathbb{P}", "P"),
        meaning=lambda event: apply("expectation", apply("indicator", event)),
    ),
    Operator("conditional", _print_conditional, derivative=linear_in_first),
    Operator(
        "average", template(r"\mathbb{E}_{#1 \sim #3}\left[#2\right]", "E_{#1~#3}[#2]"), derivative=linear_in_first
    ),
    _fact("distributed", infix(r"\sim", "~", Level.RELATION)),
    _fact("iid", _print_iid),
    _fact("independent", infix(r"\perp", "⊥", Level.RELATION)),
    _fact(
        "mutual",
        template(r"#1_{#2}, \dots, #1_{#3} \text{ independent}", "#1_@2, …, #1_@3 independent", Level.RELATION),
    ),
    Operator("entropy", function("H", "H")),
    Operator("normal_law", function(r"\mathcal{N}", "N")),
    _law("exponential", "Exp"),
    _law("gamma", "Gamma"),
    _law("beta", "Beta"),
    _law("uniform", "Uniform"),
    _law("bernoulli", "Bernoulli"),
    _law("binomial", "Binomial"),
    _law("poisson", "Poisson"),
    _law("geometric", "Geom"),
    _law("laplace", "Laplace"),
    _law("categorical", "Categorical"),
    Operator("law_of", template("#1", "#1")),
)
