"""What authors leave unsaid about their letters, and what their use of a letter gives away."""

from collections.abc import Callable, Container, Iterator
from dataclasses import replace

from verify.documents.forms.matching import flattened
from verify.documents.forms.rewriting import letters
from verify.operators import OPERATORS, is_scalar, kind_of, latex, loose_shape, same_size, zero_like
from verify.terms import (
    IMAGINARY,
    ONE,
    PI,
    Apply,
    Basis,
    Bind,
    Given,
    Kind,
    Problem,
    Role,
    Symbol,
    Term,
    apply,
    children,
    mentions,
    op_of,
    rewrite,
    substitute,
    subterms,
)

_SCALES = (r"\sigma",)
_COVARIANCES = (r"\Sigma", r"\Lambda")
_GENERAL = ("A", "B", "X", "Y")  # matrices that nobody takes to be symmetric, outside a quadratic form
_OF_POSITIVES = ("log", "logb", "sqrt", "gamma", "beta", "polygamma")


def _symbol(name: Term) -> Symbol:
    symbol = name if isinstance(name, Symbol) else children(name)[0]
    assert isinstance(symbol, Symbol)
    return symbol


def _letter(name: Term) -> str:
    return _symbol(name).name.partition("_")[0].replace("{}", "").rstrip("}").rpartition("{")[2]


def _names(claim: Term) -> list[Term]:
    """Its letters, and the members of families whose indices are free."""
    symbols = [s for s in letters(claim) if s.role is Role.VARIABLE and not s.opaque]
    members = [part for part in subterms(claim) if op_of(part) == "member" and part.free <= claim.free]
    return sorted(symbols, key=lambda symbol: symbol.name) + [m for m in members if isinstance(children(m)[0], Symbol)]


def _is_real(name: Term) -> bool:
    return is_scalar(name) and kind_of(name) is Kind.REAL


def _is_square(name: Term) -> bool:
    return not is_scalar(name) and same_size(*loose_shape(name))


def _guess(fact: Term) -> Given:
    return Given(latex(fact), Basis.GUESSED, (fact,))


def _positive(name: Term) -> Given:
    return _guess(apply("gt" if is_scalar(name) else "loewner_gt", name, zero_like(name)))


def implied(claim: Term) -> list[Given]:
    """A factor under a root or a logarithm is positive, as is σ; Σ is a covariance; an index lies in its range."""
    under = {name for part in subterms(claim) for name in _must_be_positive(part)}
    positive = [
        name
        for name in _names(claim)
        if (_is_real(name) and (name in under or _letter(name) in _SCALES))
        or (_is_square(name) and (name in under or _letter(name) in _COVARIANCES) and not _is_block(_symbol(name)))
    ]
    return [*map(_positive, positive), *map(_guess, dict.fromkeys((*_index_bounds(claim), *_sizes(claim))))]


def _is_block(symbol: Symbol) -> bool:
    """Whether it is named like Σ₁₂, which lies off the diagonal."""
    script = symbol.name.partition("_")[2].strip("{}").replace(",", "")
    return len(script) == 2 and script[0] != script[1]


def _must_be_positive(part: Term) -> Iterator[Term]:
    is_real_power = op_of(part) == "pow" and kind_of(children(part)[1]) > Kind.INTEGER
    pending = (
        list(children(part)[: 1 + (op_of(part) == "beta")]) if op_of(part) in _OF_POSITIVES or is_real_power else []
    )
    while pending:
        yield (term := pending.pop())
        if op_of(term) in ("mul", "div", "det") or (op_of(term) == "add" and op_of(part) in ("gamma", "beta")):
            pending += children(term)
        elif op_of(term) == "pow" and op_of(children(term)[0]) == "det":
            pending.append(children(term)[0])


def index_slots(term: Term) -> Iterator[tuple[tuple[Term, int], Term]]:
    """Each index in the term, with the family and the place that it stands in."""
    for part in subterms(term):
        if op_of(part) in ("member", "entry"):
            family, *indices = children(part)
            yield from (((family, place), index) for place, index in enumerate(indices))


def ranges_of(claim: Term) -> dict[tuple[Term, int], Term]:
    """The last index of each family that a sum or product runs through from 1."""
    binders = [p for p in subterms(claim) if isinstance(p, Bind) and p.op in ("sum", "product") and p.args[0] == ONE]
    binders = [binder for binder in binders if isinstance(binder.args[1], Symbol) and binder.args[1] in claim.free]
    return {slot: b.args[1] for b in binders for slot, index in index_slots(b.body) if index == b.variable}


def _index_bounds(claim: Term) -> Iterator[Term]:
    ranges = ranges_of(claim)
    for slot, index in index_slots(claim):
        if isinstance(index, Symbol) and index in claim.free and ranges.get(slot, index) != index:
            yield apply("le", index, ranges[slot])


def is_unnamed(size: Term) -> bool:
    """Whether it is a size that was inferred, and named after its matrix."""
    return isinstance(size, Symbol) and size.name.startswith(("n_{", "m_{"))


def _sizes(claim: Term) -> Iterator[Term]:
    """Matrices whose size the page never gave have the one size that the step names, as in tr(I_n)."""
    limits = {arg for part in subterms(claim) if isinstance(part, Bind) for arg in part.args}
    indices = {symbol for _, index in index_slots(claim) for symbol in index.free}
    naturals = {symbol for symbol in claim.free - limits - indices if symbol.kind is Kind.NATURAL and not symbol.role}
    unnamed = {size for symbol in claim.free for size in symbol.shape if size in naturals and is_unnamed(size)}
    if len(unnamed) == 1 and len(named := naturals - unnamed) == 1:
        yield apply("eq", *unnamed, *named)


def other_units(claim: Term) -> Iterator[tuple[Term, Given]]:
    """A calculation shows which logarithm its author means, whether angles are in degrees, and what i is."""

    def changed(ops: tuple[str, ...], change: Callable[[str, Term], Term]) -> Term:
        return rewrite(claim, lambda part: change(op_of(part), children(part)[0]) if op_of(part) in ops else part)

    others = {
        r"\log = \log_2": changed(("log",), lambda _, x: apply("logb", x, 2)),
        r"\log = \log_{10}": changed(("log",), lambda _, x: apply("logb", x, 10)),
        "angles are in degrees": changed(("sin", "cos", "tan"), lambda op, x: apply(op, x * PI / 180)),
    }
    if claim.free:
        units = (symbol for symbol in map(Symbol, "ij") if symbol in claim.free)
        others = {rf"{unit.name} := \sqrt{{-1}}": substitute(claim, {unit: IMAGINARY}) for unit in units}
    return ((other, Given(text, Basis.GUESSED)) for text, other in others.items() if other != claim)


def is_accented(symbol: Symbol) -> bool:
    """Such a name mostly stands for something that is computed from the others."""
    return symbol.name.startswith((r"\bar", r"\hat", r"\tilde")) or symbol.name.endswith("^*")


def allowances(claim: Term, free: Container[Term]) -> list[list[Given]]:
    """Hypotheses that go unsaid so often that a step which needs one of them is no slip.

    Beside vectors, y may be a label, which is 1 or −1. The page has said that the `free` names may be any real numbers.
    """
    names = [name for name in _names(claim) if name not in free]
    reals = [name for name in names if _is_real(name)]
    squares = [n for n in names if _is_square(n) and (_letter(n) not in _GENERAL or _is_in_form(n, claim))]
    usual = [*map(_positive, (*reals, *squares))]
    labels = [name for name in reals if _letter(name) == "y" and mentions(claim, "norm", "inner", "transpose")]
    found = [usual, [_guess(apply("eq", apply("abs", name), 1)) for name in labels]]
    if op_of(claim) != "eq" or mentions(claim, "abs", "sqrt", "max", "min"):
        found.append([*usual, *(_guess(apply("lt", name, 1)) for name in reals)])
    return [givens for givens in found if givens]


def _is_in_form(matrix: Term, claim: Term) -> bool:
    """Whether it stands between a vector and that vector's transpose."""
    products = [children(part) for part in subterms(flattened(claim)) if op_of(part) == "mul"]
    triples = (triple for args in products for triple in zip(args, args[1:], args[2:], strict=False))
    return any(
        matrix in middle.free | {middle} and first == apply("transpose", last) for first, middle, last in triples
    )


def without_chance(problem: Problem) -> Problem:
    """A claim that takes no averages holds of random values if it holds of all values, which is quicker to check."""
    if any(
        isinstance(part, Apply) and (OPERATORS[part.op].averages or part.op == "conditional")
        for part in subterms(problem.claim)
    ):
        return problem
    fixed: dict[Symbol, Term] = {symbol: replace(symbol, random=False) for symbol in problem.symbols if symbol.random}
    givens = [given for given in problem.givens if not any(map(_needs_chance, given.facts))]
    givens = [replace(given, facts=tuple(substitute(fact, fixed) for fact in given.facts)) for given in givens]
    return replace(problem, claim=substitute(problem.claim, fixed), givens=tuple(givens))


def _needs_chance(fact: Term) -> bool:
    ops = {op_of(part) for part in subterms(fact)} - {""}
    return any(OPERATORS[op].averages or op in ("distributed", "iid", "independent", "conditional") for op in ops)
