"""A random term at a point, as a polynomial in atoms, or as a `Matrix` of such polynomials."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, reduce
from math import prod

from flint import fmpq

from verify.evaluate.env import Env, literal
from verify.evaluate.probability import facts
from verify.evaluate.probability.algebra import by_cofactors, connective, multiplied
from verify.evaluate.probability.conditioning import conditioned
from verify.evaluate.probability.draws import drawn
from verify.evaluate.probability.laws import MAX_ORDER, Unspecified
from verify.evaluate.probability.means import Means
from verify.evaluate.probability.polynomials import Random, atoms_of, is_complex, total, varies
from verify.evaluate.probability.signs import compared, extent, is_of_kind
from verify.evaluate.probability.space import Space, hole
from verify.evaluate.values import value
from verify.numbers import Matrix, OverBudget, TooClose, Undefined, Unknown, Value, matrices
from verify.numbers.matrices import each, entries, matrix, paired, rows_of, scalar, size
from verify.numbers.scalars import divide, floor, integer, is_zero, sign
from verify.operators import (
    OPERATORS,
    ORDERS,
    domain_of,
    is_infinite,
    is_random,
    kind_of,
    loose_shape,
    meaning_of,
    plain,
    zero_like,
)
from verify.terms import (
    TWO,
    Apply,
    Bind,
    Kind,
    Number,
    Symbol,
    Term,
    apply,
    children,
    mentions,
    op_of,
    substitute,
    with_children,
)

# These only add, multiply and move entries, so their own rules serve for polynomials. The number is how many
# arguments may be random.
_ON_POLYNOMIALS = {
    **dict.fromkeys(("add", "inner", "vstack", "hstack", "kron", "hadamard"), 1 << 30),
    **dict.fromkeys(("neg", "transpose", "trace", "entry", "row", "column", "vec", "diag", "diagonal"), 1),
}
_CONNECTIVES = ("indicator", "not", "and", "or", "xor", "implies", "iff")
_ON_SCALARS = {"matrix_sqrt": "sqrt", "matrix_exp": "exp", "eig_min": "add", "eig_max": "add"}
_ON_SCALARS |= dict.fromkeys(("spectral", "nuclear", "singular_min"), "abs")
MAX_COFACTORS = 4
MAX_TERMS = 100

_meaning = lru_cache(maxsize=1 << 10)(meaning_of)


@lru_cache(maxsize=1 << 12)
def _has_chance(term: Term) -> bool:
    return is_random(term) or mentions(term, "draw")


class Expansion:
    """The random terms of one evaluation, over the same atoms. Each is checked to be defined almost surely."""

    def __init__(self, env: Env) -> None:
        self.space = Space(env)
        self.means = Means(self.space)
        self._draws: dict[tuple[Term, ...], Value] = {}
        self._done: dict[tuple[Term, Env], Value] = {}

    def of(self, term: Term, env: Env) -> Value:
        if not _has_chance(term):
            return value(term, env)
        while env.parent and env.variable not in term.free:
            env = env.parent
        if (term, env) not in self._done:
            env.spend(8)
            self._done[term, env] = self._expanded(term, env)
        return self._done[term, env]

    def unspecified(self, symbol: Symbol, env: Env) -> int:
        """Let a random symbol that the point leaves out be a source with no law. `env` is the outermost scope."""
        self._done[symbol, env] = source = self.space.source(Unspecified(self.space.do))
        return atoms_of(source)[0]

    def is_sure(self, event: Random) -> bool:
        """Whether an indicator is 1 almost surely."""
        if not varies(event):
            return not is_zero(event)
        failure = self.means.of(1 - event)
        if failure == 0 or failure > 0:
            return bool(failure == 0)
        raise TooClose("a relation fails with a probability that could not be told from 0")

    def _expanded(self, term: Term, env: Env) -> Value:
        match term:
            case Symbol() if term in env.point and term not in env.bindings():
                return self._of_sort(term, self.of(env.point[term], env), env)
            case Symbol() | Apply("expectation" | "entropy"):
                return value(term, env)
            case Apply("draw", (Apply(op, parameters) as law, *keys)) if not any(map(_has_chance, parameters)):
                name = (env.specialise(law), *(literal(fmpq(self._count(key, env))) for key in keys))
                if name not in self._draws and not name[0].free:
                    self._draws[name] = drawn(op, [value(parameter, env) for parameter in parameters], self.space)
                if name in self._draws:
                    return self._draws[name]
            case Apply("member", (Symbol() as family, *_)):
                return self._of_sort(family, self.of(self._called(term, env), env), env)
            case Apply("call" | "member"):
                return self.of(self._called(term, env), env)
            case Apply("conditional", (body, *given)):
                known = [x for y in given for x in entries(self.of(y, env))]
                return each(lambda x: conditioned(x, known, self.space, self.means), self.of(body, env))
            case Apply("distributed" | "iid" | "independent" | "mutual") | Bind("forall"):
                return facts.truth_of(term, self, env)
            case Apply("pick", (index, *values)) if not _has_chance(index):
                return self.of(values[(self._count(index, env) - 1) % len(values)], env)
            case Apply("cases"):
                with suppress(Undefined):
                    return self._cases(term, env)
                return self._opaque(term, env)
            case Apply("pow", (Apply("norm", (_, Number(p))) as norm, Number(k))) if p > 1 and k > 0 and k % p == 0:
                # A power that undoes the root of a norm leaves a polynomial.
                return self.of(children(_meaning(norm) or norm)[0] ** (k / p), env)
            case Apply("norm", (x, p)) if p == TWO and kind_of(x) <= Kind.REAL:
                return self.space.do("sqrt", self.of(apply("inner", x, x), env))
            case Apply("abs", (z,)) if kind_of(z) is Kind.COMPLEX:
                return self.of(apply("sqrt", apply("re", z) ** 2 + apply("im", z) ** 2), env)
            case Apply(op, args) if OPERATORS[op].value:
                return self._applied(term, [self.of(arg, env) for arg in args], env)
            case Bind("sum" | "product" | "maximum" | "minimum" | "tabulate") if not any(map(is_infinite, term.args)):
                return self._unrolled(term, env)
            case Apply() | Bind() if meaning := _meaning(term):
                if isinstance(term, Bind) and term.args == (term.variable,):
                    self.of(term.body, env)  # a derivative is undefined where its body is
                return self.of(meaning, env)
            case Bind("integral" | "sum" | "product" | "limit"):
                return self._opaque(term, env)
        raise Unknown(f"{plain(term)} cannot be evaluated")

    def _of_sort(self, symbol: Symbol, found: Value, env: Env) -> Value:
        fits = size(found) == tuple(self._count(length, env) for length in symbol.shape)
        if not fits or not all(is_of_kind(x, symbol.kind, self.space) for x in entries(found)):
            raise Unknown(f"the value of {plain(symbol)} is not known to be of its sort")
        return found

    def _called(self, term: Apply, env: Env) -> Term:
        """A call or a member, with the point's function written into it."""
        function, *args = term.args
        written = substitute(function, {s: env.point[s] for s in function.free if s in env.point and s.role})
        if term.op == "member":
            args = [arg if _has_chance(arg) else literal(fmpq(self._count(arg, env))) for arg in args]
        if (body := meaning_of(apply(term.op, written, *args))) is None:
            raise Unknown(f"{plain(function)} has no value")
        return body

    def _count(self, term: Term, env: Env) -> int:
        if varies(found := scalar(self.of(term, env))):
            raise Unknown(f"{plain(term)} is a random index")
        return integer(found)

    def _applied(self, term: Apply, args: list[Value], env: Env) -> Value:
        op, space, rule = term.op, self.space, OPERATORS[term.op].value
        assert rule is not None
        random = [k for k, arg in enumerate(args) if any(map(varies, entries(arg)))]
        if not random or random[-1] < _ON_POLYNOMIALS.get(op, 0):
            return rule(*args)
        if op == "mul":
            return reduce(self._times, args)
        if op in ("eq", "ne", *ORDERS):
            signs = ORDERS.get(op, (0,))
            holds = prod(entries(paired(lambda x, y: compared(x - y, signs, space), *args)), start=fmpq(1))
            return 1 - holds if op == "ne" else holds
        if op == "pick":
            index, *values = args
            reduce(lambda a, b: paired(lambda x, y: x, a, b), values)  # the shapes must agree
            cells = [zip(*rows, strict=True) for rows in zip(*map(rows_of, values), strict=True)]
            return matrix((space.do(op, scalar(index), *cell) for cell in row) for row in cells)
        if op == "pow" and random == [0] and isinstance(k := args[1], fmpq) and k.q == 1 and 0 <= k <= MAX_ORDER:
            return space.power(scalar(args[0]), int(k))
        if op == "matrix_power" and isinstance(k := args[1], fmpq) and k.q == 1 and 0 < k <= MAX_ORDER:
            return reduce(self._times, args[:1] * int(k))
        is_finite = space.only_die(*(x for arg in args for x in entries(arg))) is not None
        if op in _CONNECTIVES or not is_finite:
            self._require_domain(term, env)
        if op in ("det", "inverse") and not is_finite and matrices.side(args[0]) <= MAX_COFACTORS:
            return by_cofactors(op, rows_of(args[0]), space)
        if op in _CONNECTIVES:
            return connective(op, [*map(scalar, args)])
        if op == "div":
            divisor = scalar(args[1])
            return self._times(args[0], space.do(op, 1, divisor) if varies(divisor) else divide(fmpq(1), divisor))
        if op == "pow" and random == [1] and not space.dice(space.roots_of(args[1])) and _is_positive(args[0]):
            return space.do("exp", scalar(args[1]) * space.do("log", args[0]))
        if not any(isinstance(arg, Matrix) for arg in args):
            return space.do(_ON_SCALARS.get(op, op), *args)
        inputs: list[Random] = []
        return self._entrywise(apply(op, *(_holes(arg, inputs) for arg in args)), inputs, term, env)

    def _times(self, a: Value, b: Value) -> Value:
        return multiplied(a, b, self.space)

    def _require_domain(self, term: Term, env: Env) -> None:
        for condition in domain_of(term):
            try:
                if not self.is_sure(scalar(self.of(condition, env))):
                    raise Undefined(f"{plain(term)} is undefined with positive probability")
            except TooClose:
                env.estimated()

    def _cases(self, term: Apply, env: Env) -> Value:
        """Raises `Undefined` also for a branch that is undefined only where it is not chosen."""
        pieces, left = [], fmpq(1)
        for branch, condition in zip(term.args[::2], term.args[1::2], strict=True):
            holds = scalar(self.of(apply("indicator", condition), env))
            if varies(holds) or not is_zero(holds):
                pieces.append(self._times(self.space.times(left, holds), self.of(branch, env)))
                if not varies(left := self.space.times(left, 1 - holds)) and is_zero(left):
                    break
        if not self.is_sure(1 - left):
            raise Undefined("no case applies")
        return reduce(matrices.add, pieces)

    def _unrolled(self, term: Bind, env: Env) -> Value:
        low, high = (literal(fmpq(1)), *term.args) if term.op == "tabulate" else term.args
        if term.op == "sum" and varies(last := scalar(self.of(high, env))):
            if (most := extent(last, self.space)[1]) is None or not self.is_sure(
                scalar(self.of(apply("integer", high), env))
            ):
                raise Unknown(f"{plain(term)} has a random number of terms")
            counted = apply("indicator", apply("le", term.variable, high)) * term.body
            return self._unrolled(Bind("sum", term.variable, counted, (low, literal(floor(most)))), env)
        parts = list(self.each(term, range(self._count(low, env), self._count(high, env) + 1), env))
        if not parts and term.op in ("sum", "product"):
            return value(
                zero_like(term.body) if term.op == "sum" else apply("identity", loose_shape(term.body)[0]), env
            )
        if not parts:
            raise Undefined(f"the range of {plain(term)} is empty")
        if term.op in ("maximum", "minimum"):
            return self.space.do(term.op[:3], *map(scalar, parts)) if len(parts) > 1 else parts[0]
        if term.op == "tabulate":
            return matrices.stack(*parts)
        if term.op == "sum" and not any(isinstance(part, Matrix) for part in parts):
            return total(parts)
        return reduce(matrices.add if term.op == "sum" else self._times, parts)

    def each(self, term: Bind, indices: range, env: Env) -> Iterator[Value]:
        if indices.stop - indices.start > MAX_TERMS:
            raise OverBudget("a random term has too many parts")
        env.spend(10 * len(indices))
        return (self.of(term.body, env.bound(term.variable, fmpq(k))) for k in indices)

    def _opaque(self, term: Term, env: Env) -> Value:
        """The term as one function of the random variables in it, for the evaluator to run on their values."""
        inputs: list[Random] = []

        def hollowed(part: Term, bound: frozenset[Symbol]) -> Term:
            if not any(symbol.random for symbol in part.free):
                return part
            is_leaf = not is_random(part) or op_of(part) in ("", "member", "conditional")
            if is_leaf and part.free.isdisjoint(bound):
                return _holes(self.of(part, env), inputs)
            if is_leaf:
                raise Unknown(f"{plain(term)} cannot be evaluated")
            inner = bound | {part.variable} if isinstance(part, Bind) else bound
            return with_children(part, (hollowed(child, inner) for child in children(part)))

        template = env.specialise(hollowed(term, frozenset()))
        template = substitute(template, {s: _holes(x, inputs) for s, x in env.bindings().items() if s in template.free})
        if self.space.only_die(*inputs) is None and len(self.space.dice(self.space.roots_of(*inputs))) != len(
            self.space.roots_of(*inputs)
        ):
            env.estimated()  # where it is defined has not been checked
        return self._entrywise(template, inputs, term, env)

    def _entrywise(self, template: Term, inputs: list[Random], term: Term, env: Env) -> Value:
        if any(map(is_complex, inputs)):
            raise Unknown(f"{plain(term)} cannot be evaluated for complex values")
        rows, columns = (self._count(extent, env) for extent in loose_shape(term))
        self.space.env.spend(rows * columns * len(inputs))
        if rows == columns == 1:
            return self.space.function(template, inputs)
        return matrices.filled(
            rows, columns, lambda i, j: self.space.function(apply("entry", template, i + 1, j + 1), inputs)
        )


def _is_positive(x: Value) -> bool:
    return not isinstance(x, Matrix) and not is_complex(x) and sign(x) > 0


def _holes(x: Value, inputs: list[Random]) -> Term:
    """A term of holes for the entries, which are added to `inputs`."""

    def taken(entry: Random) -> Term:
        inputs.append(entry)
        return hole(len(inputs) - 1)

    if not isinstance(x, Matrix):
        return taken(x)
    return apply("vstack", *(apply("hstack", *map(taken, row)) for row in x.rows))
