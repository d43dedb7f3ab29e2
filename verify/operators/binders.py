"""Sums, products, extremes, integrals and limits. Their values are the evaluator's forms."""

from verify.operators.differentials import NotDifferentiable, linear_in_first, only_where, times, total
from verify.operators.notation import Level, Printed, Printer, Printing, template
from verify.operators.record import Changes, Operator, define
from verify.operators.regions import conditions_on
from verify.sorts import is_infinite
from verify.terms import (
    ONE,
    TRUE,
    ZERO,
    Apply,
    Bind,
    Term,
    apply,
    bind,
    fresh,
    substitute,
)


def _product_rule(term: Term, changes: Changes) -> Term:
    assert isinstance(term, Bind)
    change = changes[0]
    if change is None or any(changes[1:]) or any(map(is_infinite, term.args)):
        raise NotDifferentiable("the range of a product varies or is infinite")
    j = fresh(term.variable, term.free | change.free | {term.variable})
    factor = apply("cases", change, apply("eq", term.variable, j), term.body, TRUE)
    return bind("sum", j, bind("product", term.variable, factor, *term.args), *term.args)


def _extreme_rule(term: Term, changes: Changes) -> Term:
    """The change of the one term that attains the extreme."""
    assert isinstance(term, Bind)
    change = changes[0]
    if change is None or any(changes[1:]):
        raise NotDifferentiable("the range of an extreme varies")
    attains = apply("eq", term.body, term)
    is_alone = apply("eq", bind("sum", term.variable, attains, *term.args), 1)
    return only_where(is_alone, bind("sum", term.variable, apply("cases", change, attains, 0, TRUE), *term.args))


def _leibniz_rule(term: Term, changes: Changes) -> Term:
    assert isinstance(term, Bind)
    (low, high), (inside, of_low, of_high) = term.args, changes
    parts = [bind("integral", term.variable, inside, low, high)] if inside else []
    if of_high:
        parts.append(times(substitute(term.body, {term.variable: high}), of_high))
    if of_low:
        parts.append(-times(substitute(term.body, {term.variable: low}), of_low))
    return total(parts)


def _antiderivative_rule(term: Term, changes: Changes) -> Term:
    assert isinstance(term, Bind)
    if changes[0] or changes[1] is None:
        raise NotDifferentiable("an antiderivative is fixed only up to a function of its other variables")
    return times(substitute(term.body, {term.variable: term.args[0]}), changes[1])


def _print_limit(show: Printer, term: Apply | Bind) -> Printed:
    side = "" if term.args[1] == ZERO or is_infinite(term.args[0]) else "^+" if term.args[1] == ONE else "^-"
    return template(rf"\lim_{{#1 \to #3{side}}} %2", f"lim_{{#1→#3{side}}} %2", Level.PREFIX)(show, term)


def _print_optimum(latex: str, plain: str) -> Printing:
    def printing(show: Printer, term: Apply | Bind) -> Printed:
        if len(term.args) == 1 and isinstance(term, Bind):
            condition = apply("and", *conditions_on(term, term.variable))
            bound = Bind(term.op, term.variable, term.body, (condition,))
            return template(f"{latex}_{{#1 : #3}} %2", f"{plain}_{{#1: #3}} %2", Level.PREFIX)(show, bound)
        within = (r" \in [#3, #4]", "∈[#3, #4]") if len(term.args) == 2 else ("", "")
        return template(f"{latex}_{{#1{within[0]}}} %2", f"{plain}_{{#1{within[1]}}} %2", Level.PREFIX)(show, term)

    return printing


def _print_forall(show: Printer, term: Apply | Bind) -> Printed:
    within = (r" \in \{#3, \dots, #4\}", " ∈ {#3, …, #4}") if term.args else ("", "")
    return template(rf"\forall #1{within[0]}: #2", f"∀ #1{within[1]}: #2", Level.IFF)(show, term)


def _extreme(name: str, short: str) -> Operator:
    return Operator(
        name,
        template(rf"\{short}_{{#3 \le #1 \le #4}} %2", f"{short}_{{#3≤#1≤#4}} %2", Level.PREFIX),
        derivative=_extreme_rule,
    )


define(
    Operator("sum", template(r"\sum_{#1=#3}^{#4} %2", "Σ_{#1=#3}^@4 %2", Level.PREFIX), derivative=linear_in_first),
    Operator("product", template(r"\prod_{#1=#3}^{#4} %2", "Π_{#1=#3}^@4 %2", Level.PREFIX), derivative=_product_rule),
    _extreme("maximum", "max"),
    _extreme("minimum", "min"),
    Operator("forall", _print_forall, is_jumpy=True),
    Operator(
        "tabulate", template(r"\left(#2\right)_{#1=1}^{#3}", "(#2)_{#1=1}^@3", Level.POWER), derivative=linear_in_first
    ),
    Operator(
        "integral", template(r"\int_{#3}^{#4} %2 \,d#1", "∫_@3^@4 %2 d#1", Level.PREFIX), derivative=_leibniz_rule
    ),
    Operator("antiderivative", template(r"\int %2 \,d#1", "∫ %2 d#1", Level.PREFIX), derivative=_antiderivative_rule),
    Operator("limit", _print_limit, is_jumpy=True),
    Operator("supremum", _print_optimum(r"\sup", "sup")),
    Operator("infimum", _print_optimum(r"\inf", "inf")),
    *(
        Operator(f"arg{end}", _print_optimum(rf"\operatorname*{{arg{end}}}", f"arg{end}"), is_jumpy=True)
        for end in ("max", "min")
    ),
)
