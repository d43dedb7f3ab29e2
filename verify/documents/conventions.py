"""What authors leave unsaid about their letters, and what their use of a letter gives away."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.documents.rewriting import letters
from verify.operators import OPERATORS, is_scalar, kind_of, latex, same_size, zero_like
from verify.terms import (
    ONE,
    Apply,
    Basis,
    Given,
    Kind,
    Problem,
    Role,
    Symbol,
    Term,
    apply,
    children,
    op_of,
    substitute,
    subterms,
)

_SCALES = (r"\sigma",)
_COVARIANCES = (r"\Sigma", r"\Lambda")
_OF_POSITIVES = ("log", "logb", "sqrt", "gamma", "beta", "polygamma")


def _letter(symbol: Symbol) -> str:
    return symbol.name.partition("_")[0].rstrip("}").rpartition("{")[2]


def _plain(symbols: Iterable[Symbol]) -> list[Symbol]:
    return sorted((s for s in symbols if s.role is Role.VARIABLE and not s.opaque), key=lambda s: s.name)


def _is_square(symbol: Symbol) -> bool:
    return symbol.shape[0] != ONE and same_size(*symbol.shape)


def _guess(fact: Term) -> Given:
    return Given(latex(fact), Basis.GUESSED, (fact,))


def _positive(symbol: Symbol) -> Given:
    return _guess(apply("gt" if is_scalar(symbol) else "loewner_gt", symbol, zero_like(symbol)))


def implied(claim: Term) -> list[Given]:
    """A factor of what stands under a root or a logarithm is positive, as is σ; and Σ is a covariance matrix."""
    under = {symbol for part in subterms(claim) for symbol in _must_be_positive(part)}
    return [
        _positive(symbol)
        for symbol in _plain(letters(claim))
        if (is_scalar(symbol) and symbol.kind is Kind.REAL and (symbol in under or _letter(symbol) in _SCALES))
        or (_is_square(symbol) and _letter(symbol) in _COVARIANCES and not _is_block(symbol))
    ]


def _is_block(symbol: Symbol) -> bool:
    script = symbol.name.partition("_")[2].strip("{}").replace(",", "")
    return len(script) == 2 and script[0] != script[1]


def _must_be_positive(part: Term) -> Iterator[Term]:
    is_real_power = op_of(part) == "pow" and kind_of(children(part)[1]) > Kind.INTEGER
    pending = list(children(part)[:1]) if op_of(part) in _OF_POSITIVES or is_real_power else []
    while pending:
        yield (term := pending.pop())
        pending += children(term) if op_of(term) in ("mul", "div") else ()


def allowances(claim: Term) -> list[list[Given]]:
    """Hypotheses that go unsaid so often that a step which needs one of them is no slip."""
    symbols = _plain(letters(claim))
    reals = [symbol for symbol in symbols if is_scalar(symbol) and symbol.kind is Kind.REAL]
    usual = [_positive(symbol) for symbol in symbols if symbol in reals or _is_square(symbol)]
    found = [usual]
    if op_of(claim) != "eq" or any(op_of(part) in ("abs", "sqrt", "max", "min") for part in subterms(claim)):
        found.append([*usual, *(_guess(apply("lt", symbol, 1)) for symbol in reals)])
    return [givens for givens in found if givens]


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
