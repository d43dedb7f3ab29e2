"""Classical inequalities, at the terms of a step."""

import re
from collections.abc import Iterator

from verify.document.classes import FunctionClass
from verify.document.topics import Trade
from verify.elaborate.context import Context
from verify.kernel.forms import flattened, joined, parts_of
from verify.operators import is_scalar, latex, loose_shape
from verify.terms import INFINITY, ONE, Basis, Bind, Given, Role, Symbol, Term, apply, bind, fresh, letters, subterms

JENSEN = {FunctionClass.CONVEX: "le", FunctionClass.STRONGLY_CONVEX: "le", FunctionClass.CONCAVE: "ge"}
_OPTIMA = {"supremum": "le", "infimum": "ge"}
_PROJECTION = re.compile(r"\\Pi|\\mathrm\{[Pp]roj\}")
_SIZE = re.compile(r"\\left\|")
_STARRED = re.compile(r"[^_^]+[_^](?:\*|\{\\star\})")


def lemmas_on(claim: Term, context: Context) -> Iterator[Given]:
    parts = [part for part in subterms(claim) if part.free <= claim.free]
    for part in (part for part in parts if isinstance(part, Bind) and part.op in _OPTIMA and not part.args):
        fact = bind("forall", part.variable, apply(_OPTIMA[part.op], part.body, part))
        yield Given(rf"\text{{no value lies beyond the {part.op}}}", Basis.DEFINED, (fact,))
    for total in (part for part in parts if not context.stated and _is_a_divergence(part)):
        yield Given(r"\text{a divergence between two laws is not negative}", Basis.GUESSED, (apply("ge", total, 0),))
    for function in sorted({part.children[0] for part in parts if _is_projected(part)}, key=hash):
        x, y = (fresh(Symbol(name, loose_shape(function)), claim.free) for name in "xy")
        fact = apply("le", length(apply("call", function, x) - apply("call", function, y)), length(x - y))
        text = rf"{latex(function)} \text{{ projects on a convex set}}"
        yield from [Given(text, Basis.GUESSED, (bind("forall", x, bind("forall", y, fact)),))] * (not context.stated)
    if Trade.MINIMA in context.trades and Trade.MAXIMA not in context.trades and not context.stated:
        optima = [one for one in letters(claim) if _STARRED.fullmatch(one.name) and not one.role]
        yield from _of_minimiser(optima[0], parts) if len(optima) == 1 else ()


def _is_a_divergence(term: Term) -> bool:
    """Σ q log(q/p) over all values, where the two are named as densities are."""
    if not isinstance(term, Bind) or term.op not in ("sum", "integral") or term.body.op != "mul":
        return False
    share, *rest = term.body.children
    is_whole = term.args == (-INFINITY, INFINITY) or any(
        (isinstance(end, Symbol) and end.opaque) or _SIZE.match(latex(end)) for end in term.args
    )
    ratio = rest[0].children[0] if len(rest) == 1 and rest[0].op == "log" else ONE
    are_laws = all(one.name.lstrip("{")[0] in "pqPQ" for one in term.body.free if one.role is Role.FUNCTION)
    return (
        is_whole
        and are_laws
        and ratio.op == "div"
        and ratio.children[0] == share
        and all(_is_a_density(one, term.variable) for one in ratio.children)
    )


def _is_a_density(term: Term, variable: Symbol) -> bool:
    """In that variable alone: a joint density has to be divided by the marginal of its other arguments."""
    joint, *marginal = term.children if term.op == "div" else (term,)
    others = {point for point in joint.children[1:] if variable not in point.free}
    return all(one.op == "call" for one in (joint, *marginal)) and others == {
        x for one in marginal for x in one.children[1:]
    }


def _is_projected(term: Term) -> bool:
    function, *points = term.children if term.op == "call" else (term,)
    is_named = isinstance(function, Symbol) and bool(_PROJECTION.match(function.name))
    return is_named and [*map(loose_shape, points)] == [loose_shape(function)]


def _of_minimiser(optimum: Symbol, parts: list[Term]) -> Iterator[Given]:
    """It minimises the objective, and lies in the set that the iterates are projected on."""
    for function, *points in (part.children for part in parts if part.op == "call"):
        if not isinstance(function, Symbol) or [*map(loose_shape, points)] != [optimum.shape]:
            continue
        x = fresh(Symbol("x", optimum.shape), optimum.free)
        if points == [optimum] and function.name in tuple("fF") and is_scalar(function):
            fact = apply("le", apply("call", function, optimum), apply("call", function, x))
            yield Given(
                rf"{optimum.name} \text{{ minimises }} {function.name}", Basis.GUESSED, (bind("forall", x, fact),)
            )
        elif _PROJECTION.match(function.name) and function.shape == optimum.shape:
            fact = apply("le", length(apply("call", function, x) - optimum), length(x - optimum))
            text = rf"{latex(function)} \text{{ projects on a convex set that has }} {optimum.name}"
            yield Given(text, Basis.GUESSED, (bind("forall", x, fact),))


def jensen(f: Symbol, relation: str, claim: Term) -> Iterator[Term]:
    """At each expectation at which the claim takes f, and at each weighted sum if the weights are those of a mean."""
    is_averaged = any(part.op in ("sum", "expectation") and f in part.free for part in subterms(claim))
    parts = subterms(flattened(claim)) if is_averaged else ()
    for call in (part for part in parts if part.op == "call" and part.children[:-1] == (f,)):
        if (mean := call.children[1]).op == "expectation" and len(mean.children) == 1 and call.free <= claim.free:
            yield apply(relation, call, apply("expectation", apply("call", f, mean.children[0])))
        scale, total = _weighted(call.children[1])
        if isinstance(total, Bind) and total.op == "sum" and call.free <= claim.free:
            (weight, point), index = _weighted(total.body), total.variable
            is_mean = apply("eq", scale * bind("sum", index, weight, *total.args), 1)
            is_mean = apply("and", is_mean, bind("forall", index, apply("ge", scale * weight, 0), *total.args))
            mean = scale * bind("sum", index, weight * apply("call", f, point), *total.args)
            yield apply("implies", is_mean, apply(relation, call, mean))


def _weighted(term: Term) -> tuple[Term, Term]:
    """Its last factor, after the product of the others."""
    if term.op == "div":
        weight, point = _weighted(term.children[0])
        return weight / term.children[1], point
    *weights, point = parts_of(term, "mul")
    return (joined("mul", weights), point) if weights and all(map(is_scalar, weights)) else (ONE, term)


def length(term: Term) -> Term:
    return apply("abs", term) if is_scalar(term) else apply("norm", term, 2)
