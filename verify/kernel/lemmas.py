"""A lemma of the table, and its instances."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from verify.kernel.table import ANY_SIZE, TABLE
from verify.sorts import is_infinite, kind_of, loose_shape, shape_error
from verify.terms import Apply, Bind, Kind, Symbol, Term, letters, rewrite, substitute

Values = dict[Symbol, Term]
_ASSOCIATIVE = ("add", "mul", "and", "or", "vstack", "hstack")


@dataclass(frozen=True)
class Lemma:
    """Where its premises hold and the left side of its conclusion is defined, so is the right, and it holds."""

    name: str
    use: str
    conclusion: Term
    premises: tuple[Term, ...]

    @cached_property
    def pattern(self) -> Term:
        """The left side, or the function that it is the derivative of."""
        left = self.conclusion.children[0]
        return left.children[0] if self.use == "slope" else left

    @cached_property
    def letters(self) -> list[Symbol]:
        return sorted(letters(Apply("and", (self.conclusion, *self.premises))), key=lambda letter: letter.name)

    def at(self, values: Values) -> list[Term]:
        """The conclusion, and then the premises."""
        parts = [substitute(part, values) for part in (self.conclusion, *self.premises)]
        return [rewrite(part, _called) for part in parts] if any(letter.role for letter in values) else parts


def _called(term: Term) -> Term:
    match term:
        case Apply("call", (Bind("lambda", variable, body), argument)):
            return substitute(body, {variable: argument})
    return term


def matched(patterns: Sequence[Term], terms: Sequence[Term]) -> Values | None:
    """The values of the letters that make the patterns those terms."""
    values: Values = {}
    return values if _match_all(patterns, terms, values) else None


def _match_all(patterns: Sequence[Term], terms: Sequence[Term], values: Values) -> bool:
    return len(patterns) == len(terms) and all(_match(*pair, values) for pair in zip(patterns, terms, strict=True))


def _match(pattern: Term, term: Term, values: Values) -> bool:
    match pattern, term:
        case Symbol(), _ if pattern in values or pattern in ANY_SIZE:
            return values.get(pattern, term) == term
        case Symbol(), _:
            return _is_of_sort(pattern, term, values) and values.setdefault(pattern, term) == term
        case Bind(op, index, Apply("call", (Symbol() as function, at))), Bind() if op == term.op and at == index:
            whole = Bind("lambda", term.variable, term.body, ())
            return _match(function, whole, values) and _match_all(pattern.args, term.args, values)
        case Bind(), Bind() if pattern.op == term.op and _match_all(pattern.args, term.args, values):
            inner = values | {pattern.variable: term.variable}
            is_match = _match(pattern.body, term.body, inner)
            new = {letter: inner[letter] for letter in inner.keys() - values.keys() - {pattern.variable}}
            values |= new
            return is_match and all(term.variable not in values[letter].free for letter in pattern.free & values.keys())
        case Apply(op, (_, _)), Apply(other, (first, *rest)) if op == other in _ASSOCIATIVE and len(rest) > 1:
            others = Apply(op, tuple(rest))
            return not shape_error(others) and _match_all(pattern.children, (first, others), values)
        case Apply(), Apply():
            return pattern.op == term.op and _match_all(pattern.children, term.children, values)
    return pattern == term


def _is_of_sort(letter: Symbol, term: Term, values: Values) -> bool:
    if bool(letter.role) != (term.op == "lambda") or is_infinite(term) or (isinstance(term, Symbol) and term.role):
        return False
    value = term.children[0] if letter.role else term
    is_of_kind = kind_of(value) is letter.kind or Kind.INTEGER <= letter.kind >= kind_of(value)
    return is_of_kind and _match_all(letter.shape, loose_shape(value), values)


LEMMAS = {name: Lemma(name, use, rest[0], (*rest[1:],)) for use, rows in TABLE.items() for name, *rest in rows}


@cache
def lemmas_on(op: str, use: str) -> list[Lemma]:
    return [one for one in LEMMAS.values() if one.use == use and one.pattern.op == op]
