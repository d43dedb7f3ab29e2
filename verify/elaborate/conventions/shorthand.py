"""Names that stand for something without the page's saying so, such as x̄ for a mean or f for f(x)."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from verify.document.topics import Trade
from verify.elaborate.context import bare_letter
from verify.elaborate.conventions.proposals import Subject
from verify.elaborate.conventions.ranges import index_slots, is_unnamed, ranges_of
from verify.elaborate.equations import Equation, indices_in
from verify.operators import is_random, is_scalar, latex, shape_error
from verify.terms import (
    ONE,
    Basis,
    Given,
    Kind,
    Role,
    Symbol,
    Term,
    apply,
    bind,
    children,
    letters,
    mentions,
    one_sided,
    op_of,
    substitute,
    subterms,
)

_MEAN = re.compile(r"\\bar\{(.*)\}")
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|vec)\{(.*)\}")
_UNWRITTEN_LIMIT = re.compile(r"N_\{(.*)\}")


def _meaning(find: Callable[[Term], Iterator[tuple[Term, Term]]]) -> Callable[[Subject], Iterator[Equation]]:
    """A convention, from what finds names with their values. An index in a name stands for every one."""

    def propose(subject: Subject) -> Iterator[Equation]:
        for name, value in find(subject.claim):
            if not shape_error(fact := apply("eq", name, value)):
                source = Given(latex(fact), Basis.GUESSED)
                yield Equation(name, value, source, frozenset(indices_in(name)), is_binding=True)

    return propose


def _stem(symbol: Term) -> str:
    return symbol.name.replace("{}", "") if isinstance(symbol, Symbol) else ""


def without_arguments(subject: Subject) -> Iterator[Equation]:
    """After `f(x, y) = …`, a bare f is f(x, y), and so is the f of ∂f/∂x."""
    for definition in subject.equations:
        if op_of(definition.left) == "call" and definition.universal:
            yield from _as_bare(subject.claim, definition)


def _as_bare(claim: Term, definition: Equation) -> Iterator[Equation]:
    function, *arguments = children(definition.left)
    parameters = {symbol.name: symbol for argument in arguments for symbol in letters(argument)}
    if not parameters or function in definition.right.free:
        return
    for symbol in one_sided(claim):
        if symbol == function or _stem(symbol) != _stem(function):
            continue
        if symbol.role is Role.VARIABLE:
            yield replace(definition, left=symbol, universal=frozenset())
        for part in subterms(claim):
            if op_of(part) == "derivative" and op_of(call := _innermost(part)) == "call" and symbol in children(call):
                names = [_stem(argument).rstrip("'") for argument in children(call)[1:]]
                if set(names) <= parameters.keys():
                    yield replace(definition, left=apply("call", symbol, *(parameters[name] for name in names)))


def _innermost(derivative: Term) -> Term:
    return _innermost(children(derivative)[0]) if op_of(derivative) == "derivative" else derivative


def transforms(subject: Subject) -> Iterator[Equation]:
    """After x̂(ω) = ∫ x(t) … dt, ŷ is the same integral of y."""
    functions = sorted((one for one in subject.claim.free if one.role is Role.FUNCTION), key=hash)
    for definition in (one for one in subject.equations if one.left.op == "call" and one.universal):
        head, sources = definition.left.children[0], [one for one in definition.right.free if one.role]
        if not (isinstance(head, Symbol) and len(sources) == 1 and _unaccented(head) == sources[0]):
            continue
        for other in functions if mentions(definition.right, "integral", "sum") else ():
            if other != head and other.name.partition("{")[0] == head.name.partition("{")[0]:
                left, right = (
                    substitute(side, {head: other, sources[0]: _unaccented(other)})
                    for side in (definition.left, definition.right)
                )
                source = replace(definition.source, text=latex(apply("eq", left, right)), basis=Basis.GUESSED)
                yield replace(definition, left=left, right=right, source=source)


def _unaccented(function: Symbol) -> Symbol:
    return replace(function, name=re.sub(r"^\\(?:hat|tilde)\{(.*?)\}", r"\1", function.name))


@_meaning
def means(claim: Term) -> Iterator[tuple[Term, Term]]:
    """Beside a sum of the x_i, x̄ is their mean."""
    barred = {match[1]: s for s in letters(claim) if (match := _MEAN.fullmatch(s.name)) and s.role is Role.VARIABLE}
    for (family, place), count in ranges_of(claim).items():
        if isinstance(family, Symbol) and family.name in barred and not place:
            i = Symbol("i", kind=Kind.INTEGER)
            member = apply("member", family, i) if family.role is Role.FAMILY else apply("entry", family, i, 1)
            yield barred[family.name], bind("sum", i, member, 1, count) / count


@_meaning
def moments(claim: Term) -> Iterator[tuple[Term, Term]]:
    """Beside a random X, μ_X is its mean and σ_X its standard deviation. Those of X₁ and X₂ are μ₁ and Σ₁₂."""
    # A step with such a name for a whole side says what it stands for, which is no claim.
    introduced = {symbol for side in children(claim) if len(letters(side)) == 1 for symbol in letters(side)}
    names = [part for part in subterms(claim) if _is_named(part) and part.free <= claim.free]
    variables = {_subscript(x) or bare_letter(latex(x)).lower(): x for x in names if is_random(x)}
    for name in (name for name in names if not is_random(name) and introduced.isdisjoint(name.free)):
        letter, label = bare_letter(latex(name)), _subscript(name)
        pair = [variables[one] for one in label if one in variables and one.isdigit()]
        if letter == "mu" and label in variables:
            yield name, apply("expectation", variables[label])
        elif letter == "sigma" and label in variables and is_scalar(variables[label]):
            yield name, apply("sqrt", apply("variance", variables[label]))
        elif letter == "Sigma" and len(label) == len(pair) == 2:
            yield name, apply("covariance", *pair) if pair[0] != pair[1] else apply("variance", pair[0])


def _is_named(term: Term) -> bool:
    return (isinstance(term, Symbol) and not (term.role or term.opaque)) or op_of(term) == "member"


def _subscript(name: Term) -> str:
    return re.sub(r"\\(?:mathbf|boldsymbol)|[{}, ]", "", latex(name).partition("_")[2]).lower()


def conjugates(subject: Subject) -> Iterator[Equation]:
    """Where the page has set z = x + iy, z* is its conjugate."""
    for value in subject.equations:
        if isinstance(z := value.left, Symbol) and mentions(value.right, "imaginary"):
            for starred in (one for one in letters(subject.claim) if one.name == f"{z.name}^*" and is_scalar(z)):
                fact = apply("eq", starred, apply("conj", value.right))
                yield Equation(starred, fact.children[1], replace(value.source, text=latex(fact), basis=Basis.GUESSED))


def orthonormal(subject: Subject) -> Iterator[Equation]:
    if Trade.DECOMPOSITIONS in subject.context.trades:
        for factor in sorted(letters(subject.claim), key=lambda symbol: symbol.name):
            if bare_letter(factor.name) in tuple("UVQ") and not factor.role and ONE not in factor.shape:
                left, right = apply("transpose", factor) * factor, apply("identity", factor.shape[1])
                yield Equation(left, right, Given(latex(apply("eq", left, right)), Basis.GUESSED), is_binding=True)


@_meaning
def components(claim: Term) -> Iterator[tuple[Term, Term]]:
    """Beside a bold x, the plain x_i are its components, and a sum runs over all of them."""
    bold = {match[1]: s for s in letters(claim) if (match := _BOLD.fullmatch(s.name)) and s.role is Role.VARIABLE}
    ranges, i = ranges_of(claim), Symbol("i", kind=Kind.INTEGER)
    for family, _ in dict.fromkeys(slot for slot, _ in index_slots(claim)):
        whole = bold.get(family.name) if isinstance(family, Symbol) and family.role is Role.FAMILY else None
        if whole and whole.shape[0] != ONE == whole.shape[1]:
            yield apply("member", family, i), apply("entry", whole, i, 1)
            count, length = ranges.get((family, 0)), whole.shape[0]
            if isinstance(count, Symbol) and count != length and (is_unnamed(length) or _index_of(count)):
                yield count, length


@_meaning
def entries(claim: Term) -> Iterator[tuple[Term, Term]]:
    matrices = {
        bare_letter(s.name): s for s in letters(claim) if ONE not in s.shape and "_" not in s.name and not s.role
    }
    i, j = (Symbol(name, kind=Kind.INTEGER) for name in "ij")
    for family in dict.fromkeys(family for (family, place), _ in index_slots(claim) if place == 1):
        if isinstance(family, Symbol) and is_scalar(family) and (whole := matrices.get(_stem(family).upper())):
            yield apply("member", family, i, j), apply("entry", whole, i, j)


def _index_of(count: Symbol) -> str:
    """The index of the sums without limits that run to this count."""
    return match[1] if (match := _UNWRITTEN_LIMIT.fullmatch(count.name)) else ""


@_meaning
def counts(claim: Term) -> Iterator[tuple[Term, Term]]:
    """Where no limits are written, k runs to K, and i to n or N."""
    alone = {symbol.name: symbol for symbol in one_sided(claim) if symbol.role is Role.VARIABLE}
    for count in sorted(letters(claim), key=lambda symbol: symbol.name):
        if index := _index_of(count):
            names = [index.upper(), *("nN" if index == "i" else "")]
            yield from [(alone[name], count) for name in names if name in alone][:1]
