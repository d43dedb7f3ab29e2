"""Which undeclared names are random: nobody takes the expectation of a constant."""

from collections.abc import Sequence

from verify.elaborate.context import Context
from verify.elaborate.formula import Uses
from verify.operators import is_random
from verify.terms import Apply, Kind, Role, Symbol, Term, children, mentions, op_of, subterms

_AVERAGES = ("expectation", "variance", "covariance", "probability", "conditional")
_NOISE = (r"\varepsilon", r"\epsilon", r"\xi")


def random_symbols(
    terms: Sequence[Term], undeclared: Sequence[Symbol], declared: Sequence[Symbol], uses: Uses, context: Context
) -> set[Symbol]:
    # A declared size says nothing of chance, unless the givens of a claim name other symbols as the random ones.
    is_settled = context.stated and any(symbol.random for symbol in declared)
    likely = [symbol for symbol in (undeclared if is_settled else declared) if _rank(symbol) <= 3]
    candidates = {
        symbol
        for symbol in (*likely, *(() if is_settled else undeclared))
        if symbol.role is not Role.FUNCTION
        and (symbol.kind not in (Kind.NATURAL, Kind.INTEGER) or _rank(symbol) <= 1)
        and "constant" not in uses.described.get(symbol, ())
    }
    subjects: list[tuple[Term, set[Symbol]]] = []
    for term in terms:
        outside = _outside(term)
        for part in subterms(term):
            if isinstance(part, Apply) and part.op in _AVERAGES:
                subjects += [(event, outside) for arg in part.args for event in _events(arg)]
    bounded = {one for term in terms if not mentions(term, *_AVERAGES) for one in term.free if one.name in _NOISE}
    found: set[Symbol] = set()
    for subject, outside in sorted(subjects, key=lambda pair: len(_outside(pair[0]) & candidates)):
        inside = _outside(subject) & candidates
        is_constant = len(inside) == 1 and min(map(_rank, inside)) == 5
        if inside and not is_constant and not is_random(subject) and found.isdisjoint(inside):
            best = min((symbol in outside, _rank(symbol)) for symbol in inside)
            found |= {symbol for symbol in inside if (symbol in outside, _rank(symbol)) == best}
        found |= {
            symbol for symbol in inside - outside if _rank(symbol) == 0 and not (is_settled and symbol in bounded)
        }
    return found


def _events(term: Term) -> list[Term]:
    is_compound = op_of(term) in ("and", "or", "not", "indicator")
    return [event for part in children(term) for event in _events(part)] if is_compound else [term]


def _outside(term: Term) -> set[Symbol]:
    """The symbols that stand outside every expectation."""
    if isinstance(term, Symbol):
        return {term}
    if op_of(term) in _AVERAGES:
        return set()
    return {symbol for child in children(term) for symbol in _outside(child) if symbol in term.free}


def _rank(symbol: Symbol) -> int:
    """How much the name looks like that of a random variable, from 0, the most."""
    letter = symbol.name.partition("_")[0].rstrip("}'").rpartition("{")[2]
    if letter in tuple("XYZ") or letter in _NOISE:
        return 0
    if letter in tuple("UVW") or symbol.name.startswith((r"\hat", r"\bar")):
        return 1
    return 2 if letter in tuple("xyz") else 3 if letter.isupper() else 4 if letter not in (*"abcknpt", r"\mu") else 5
