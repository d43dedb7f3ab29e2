"""Terms as JSON, for saved reports and cache keys."""

from collections.abc import Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from quicktions import Fraction

from verify.terms.problem import Basis, Given, Problem
from verify.terms.tree import Apply, Bind, Kind, Number, Role, Symbol, Term


def to_json(term: Term) -> Any:
    match term:
        case Number(value):
            # Python refuses to write very long integers in decimal.
            return [hex(value.numerator), hex(value.denominator)]
        case Symbol(name, shape, kind, role, random, opaque, serial):
            sort = {"shape": [*map(to_json, shape)], "kind": kind.name, "role": role.name}
            return {"name": name, **sort, "random": random, "opaque": opaque, **({"serial": serial} if serial else {})}
        case Apply(op, args):
            return {"op": op, "args": [*map(to_json, args)]}
        case Bind(op, variable, body, args):
            return {"op": op, "variable": to_json(variable), "body": to_json(body), "args": [*map(to_json, args)]}
    raise TypeError(term)


@lru_cache(maxsize=1 << 15)
def fingerprint(term: Term) -> str:
    """A short text that is the same in every process, and differs for any other term."""
    parts = (term.variable, *term.children) if isinstance(term, Bind) else term.children
    content = [isinstance(term, Bind), term.op, *map(fingerprint, parts)] if term.op else to_json(term)
    return blake2b(repr(content).encode(errors="surrogatepass"), digest_size=16).hexdigest()


def from_json(data: Any) -> Term:
    """Raises ValueError on anything that `to_json` does not write."""
    match data:
        case [str(numerator), str(denominator)] if int(denominator, 16):
            return Number(Fraction(int(numerator, 16), int(denominator, 16)))
        case {"name": str(name), "shape": [rows, columns], "kind": str(kind), "role": str(role), **flags} if (
            kind in Kind.__members__ and role in Role.__members__
        ):
            shape = (from_json(rows), from_json(columns))
            random, opaque = bool(flags.get("random")), bool(flags.get("opaque"))
            return Symbol(name, shape, Kind[kind], Role[role], random, opaque, int(str(flags.get("serial", 0))))
        case {"op": str(op), "variable": variable, "body": body, "args": list(args)}:
            if isinstance(bound := from_json(variable), Symbol):
                return Bind(op, bound, from_json(body), tuple(map(from_json, args)))
        case {"op": str(op), "args": list(args)}:
            return Apply(op, tuple(map(from_json, args)))
    raise ValueError("not a stored term")


def problem_to_json(problem: Problem) -> Any:
    return {"claim": to_json(problem.claim), "givens": [*map(_given_to_json, problem.givens)]}


def _given_to_json(given: Given) -> Any:
    terms = {"facts": [*map(to_json, given.facts)], "abbreviation": [*map(to_json, given.abbreviation or ())]}
    return {"text": given.text, "basis": given.basis.value, **terms}


def problem_from_json(data: Any) -> Problem:
    match data:
        case {"claim": claim, "givens": list(givens)}:
            return Problem(from_json(claim), tuple(map(_given_from_json, givens)))
    raise ValueError("not a stored problem")


def _given_from_json(data: Any) -> Given:
    match data:
        case {"text": str(text), "basis": str(basis), "facts": list(facts), "abbreviation": list(pair)}:
            abbreviation = (from_json(pair[0]), from_json(pair[1])) if len(pair) == 2 else None
            return Given(text, Basis(basis), tuple(map(from_json, facts)), abbreviation=abbreviation)
    raise ValueError("not a stored given")


def point_to_json(point: Mapping[Symbol, Term]) -> Any:
    return [[to_json(symbol), to_json(term)] for symbol, term in point.items()]


def point_from_json(data: Any) -> dict[Symbol, Term]:
    point = {}
    for pair in data if isinstance(data, list) else [None]:
        match pair:
            case [name, term] if isinstance(symbol := from_json(name), Symbol):
                point[symbol] = from_json(term)
            case _:
                raise ValueError("not a stored point")
    return point
