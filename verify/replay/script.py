"""A counterexample as a few lines of SymPy, for a sceptic to run without lemmalint.

Every identifier is generated, and no text of the report reaches the script outside a comment.
"""

from verify.engine.records import Record
from verify.evaluate import Point
from verify.evidence.restating import restated
from verify.operators import RELATIONS, is_infinite, is_scalar, meaning_of, plain, zero_like
from verify.operators.functions import as_lambda, uncurried
from verify.operators.sympy_names import SYMPY_NAMES
from verify.replay.rechecking import stored_problem
from verify.replay.saved import name_of
from verify.terms import Apply, Bind, Number, Problem, Symbol, Term, children, op_of, substitute, subterms
from verify.terms.storage import point_from_json


class Unwritable(Exception):
    """The term uses something that has no short form in SymPy."""


_FUNCTIONS = SYMPY_NAMES | {"sqrt": "sqrt", "root": "real_root", "logb": "log", "zeta": "zeta", "gcd": "gcd"}
_CONSTANTS = {"pi": "pi", "imaginary": "I", "euler_gamma": "EulerGamma", "infinity": "oo"}
_TESTS = {"eq": "Eq", "ne": "Ne", "lt": "Lt", "le": "Le", "gt": "Gt", "ge": "Ge"}
_CONNECTIVES = {"and": "And", "or": "Or", "not": "Not", "xor": "Xor", "implies": "Implies", "iff": "Equivalent"}
# `M` makes a matrix of a scalar, and `U` a scalar of a 1×1 matrix.
_ON_MATRICES = {
    "identity": "eye({0})",
    "zeros": "zeros({0}, {1})",
    "ones": "ones({0}, {1})",
    "transpose": "M({0}).T",
    "inverse": "M({0}).inv()",
    "pinv": "M({0}).pinv()",
    "trace": "M({0}).trace()",
    "det": "M({0}).det()",
    "rank": "Integer(M({0}).rank())",
    "entry": "M({0})[{1} - 1, {2} - 1]",
    "row": "M({0}).row({1} - 1)",
    "column": "M({0}).col({1} - 1)",
    "kron": "kronecker_product(M({0}), M({1}))",
    "hadamard": "M({0}).multiply_elementwise(M({1}))",
    "vec": "M({0}).vec()",
    "diag": "diag(*M({0}))",
    "diagonal": "M({0}).diagonal().T",
    "inner": "(M({0}).T * M({1})).trace()",
    "matrix_power": "M({0}) ** {1}",
    "matrix_sqrt": "M({0}) ** Rational(1, 2)",
    "matrix_exp": "M({0}).exp()",
    "eig_min": "min(spectrum(M({0})))",
    "eig_max": "max(spectrum(M({0})))",
    "spectral": "sqrt(max(spectrum(M({0}).T * M({0}))))",
}
_HELPERS = {
    "M(": "M = lambda a: a if isinstance(a, MatrixBase) else Matrix([[a]])",
    "U(": "U = lambda a: a[0] if isinstance(a, MatrixBase) and a.shape == (1, 1) else a",
    "spectrum(": "spectrum = lambda a: [re(x) for x in a.evalf(40).eigenvals()]",
}
_LAWS = {"exponential_law": "Exponential({name}, {0})", "gamma_law": "Gamma({name}, {0}, 1 / {1})"}
_LAWS |= {"beta_law": "Beta({name}, {0}, {1})", "uniform_law": "Uniform({name}, {0}, {1})"}
_LAWS |= {"bernoulli_law": "Bernoulli({name}, {0})", "binomial_law": "Binomial({name}, {0}, {1})"}
_LAWS |= {"geometric_law": "Geometric({name}, {0})", "laplace_law": "Laplace({name}, {0}, {1})"}
_LAWS |= {"poisson_law": "Poisson({name}, {0})", "normal_law": "Normal({name}, {0}, sqrt({1}))"}


def script_of(record: Record) -> str | None:
    """One cell of a script, if the record has a counterexample."""
    match record:
        case {"evidence": {"kind": "witness" | "estimate", "data": {"problem": _, "point": point} as data}}:
            try:
                script = _script(restated(stored_problem(data)), point_from_json(point))
            except (Unwritable, ValueError, KeyError, IndexError) as error:
                script = f"# {_comment(str(error))}\n"
            return f"# %%\n# {_comment(name_of(record))}\n{script}"
    return None


def _script(problem: Problem, point: Point) -> str:
    claim = problem.claim
    writer = _Writer(point)
    lines = [
        f"{writer.name(s)} = {writer.code(point[s])}  # {_comment(plain(s))}"
        for s in sorted(claim.free, key=_order)
        if not s.role
    ]
    if op_of(claim) in (*RELATIONS, "iff", "implies"):
        lines += [
            f"{label} = {writer.code(side)}" for label, side in zip(("left", "right"), children(claim), strict=True)
        ]
        lines += [
            'print("left: ", N(left, 30))',
            'print("right:", N(right, 30))',
            'print("gap:  ", N(left - right, 30))',
        ]
    else:
        lines.append(f"print({writer.test(claim)})")
    body = "\n".join(lines)
    head = [
        f"# {_comment(plain(claim))}",
        "from sympy import *",
        *(["from sympy import stats"] if "stats." in body else []),
    ]
    return "\n".join([*head, *(line for mark, line in _HELPERS.items() if mark in body), body, ""])


def _order(symbol: Symbol) -> tuple[bool, str]:
    return not is_scalar(symbol), symbol.name


def _comment(text: str) -> str:
    # On the first two lines, "coding:" or "coding=" in a comment would choose how Python decodes the file.
    return "".join(filter(str.isprintable, text)).replace("coding", "cod ing")


class _Writer:
    def __init__(self, point: Point) -> None:
        self._functions = {symbol: term for symbol, term in point.items() if symbol.role}
        self._names: dict[Symbol, str] = {}

    def name(self, symbol: Symbol) -> str:
        return self._names.setdefault(symbol, f"v{len(self._names) + 1}")

    def code(self, term: Term) -> str:
        match term:
            case Number(value):
                return f"S({value})" if value.denominator == 1 else f"Rational({value.numerator}, {value.denominator})"
            case Symbol():
                return self.name(term)
            case Bind():
                return self._binder(term)
        assert isinstance(term, Apply)
        if term.op in _TESTS or term.op in _CONNECTIVES:
            return f"Piecewise((1, {self.test(term)}), (0, True))"
        if term.op in ("call", "member") and (function := as_lambda(substitute(term.args[0], self._functions))):
            variables, body = uncurried(function)
            return f"(lambda {', '.join(map(self.name, variables))}: {self.code(body)})({self._list(term.args[1:])})"
        return self._application(term)

    def test(self, term: Term) -> str:
        op, args = op_of(term), children(term)
        if op in _TESTS and is_scalar(args[0]):
            return f"{_TESTS[op]}({self._list(args)})"
        if op in ("eq", "ne"):
            return f"{_TESTS[op]}(M({self.code(args[0] - args[1])}).norm(), 0)"
        if op in _CONNECTIVES:
            return f"{_CONNECTIVES[op]}({', '.join(map(self.test, args))})"
        return f"Ne({self.code(term)}, 0)"

    def _list(self, terms: tuple[Term, ...]) -> str:
        return ", ".join(map(self.code, terms))

    def _application(self, term: Apply) -> str:
        op, args = term.op, term.args
        if op in _FUNCTIONS:
            return f"{_FUNCTIONS[op]}({self._list(args)})"
        if op in _ON_MATRICES:
            return f"U({_ON_MATRICES[op].format(*map(self.code, args))})"
        match op, args:
            case "add" | "div" | "pow", _:
                return "(" + {"add": " + ", "div": " / ", "pow": " ** "}[op].join(map(self.code, args)) + ")"
            case "mul", (first, second, *rest):
                product = f"({self.code(first)} * {self.code(Apply('mul', (second, *rest)) if rest else second)})"
                return product if all(map(is_scalar, args)) else f"U{product}"
            case "neg", (x,):
                return f"(-{self.code(x)})"
            case "indicator" | "mul", (x,):
                return self.code(x)
            case "vstack", _ if all(
                is_scalar(row) or (op_of(row) == "hstack" and all(map(is_scalar, children(row)))) for row in args
            ):
                rows = (f"[{self._list((row,) if is_scalar(row) else children(row))}]" for row in args)
                return f"Matrix([{', '.join(rows)}])"
            case "vstack" | "hstack", _:
                return f"Matrix.{op}({', '.join(f'M({self.code(arg)})' for arg in args)})"
            case "cases", _:
                pairs = (f"({self.code(v)}, {self.test(c)})" for v, c in zip(args[::2], args[1::2], strict=True))
                return f"Piecewise({', '.join(pairs)})"
            case "polynomial_root", (k, *coefficients):
                return f"Poly([{self._list(tuple(coefficients[::-1]))}], Dummy()).real_roots()[{self.code(k)} - 1]"
            case "integer", (x,):
                return self.code(Apply("eq", (x, Apply("floor", (x,)))))
            case "pick", (index, *values):
                return self._pick(index, values)
            case "expectation", (x,):
                return f"stats.E({self.code(x)})" if is_scalar(x) else f"U(M({self.code(x)}).applyfunc(stats.E))"
            case "draw", (Apply() as law, *key):
                return self._draw(law, tuple(key))
        if op in _CONSTANTS:
            return _CONSTANTS[op]
        if meaning := meaning_of(term):
            return self.code(meaning)
        raise Unwritable(f"SymPy has no short form for {plain(term)}")

    def _pick(self, index: Term, values: list[Term]) -> str:
        if not any(op_of(part) == "draw" for part in subterms(index)):
            return f"[{self._list(tuple(values))}][({self.code(index)} - 1) % {len(values)}]"
        weighted = (
            f"{self.code(v)} * Piecewise((1, Eq({self.code(index)}, {k})), (0, True))" for k, v in enumerate(values, 1)
        )
        return f"({' + '.join(weighted)})"

    def _draw(self, law: Apply, key: tuple[Term, ...]) -> str:
        name = f"'r' + '_'.join(map(str, [{self._list(key)}]))"
        if law.op == "table_law":
            return f"stats.FiniteRV({name}, dict(enumerate([{self._list(law.args)}], 1)))"
        if law.op not in _LAWS or not is_scalar(law):
            raise Unwritable(f"SymPy has no short form for {plain(law)}")
        return "stats." + _LAWS[law.op].format(*map(self.code, law.args), name=name)

    def _binder(self, term: Bind) -> str:
        x, body, args = self.name(term.variable), self.code(term.body), [*map(self.code, term.args)]
        is_finite = not any(map(is_infinite, term.args))

        def with_symbol(form: str, assumption: str = "real") -> str:
            return f"(lambda {x}: {form})(Dummy({assumption}=True))"

        match term.op, args:
            case "sum" | "product" | "maximum" | "minimum", [low, high] if is_finite:
                parts = f"[{body} for {x} in Range({low}, {high} + 1)]"
                if term.op == "sum":
                    return f"sum({parts}, {self.code(zero_like(term.body))})"
                return {"product": f"prod({parts})", "maximum": f"Max(*{parts})", "minimum": f"Min(*{parts})"}[term.op]
            case "sum" | "product" | "integral", [low, high]:
                assumption = "real" if term.op == "integral" else "integer"
                return with_symbol(f"{term.op.title()}({body}, ({x}, {low}, {high}))", assumption)
            case "tabulate", [count]:
                return f"U(Matrix.vstack(*[M({body}) for {x} in Range(1, {count} + 1)]))"
            case "limit", [at, side]:
                return with_symbol(f"limit({body}, {x}, {at}, ['-', '+-', '+'][{side} + 1])")
            case "derivative", [at] if is_scalar(term.variable):
                return f"(lambda {x}, at: diff({body}, {x}).subs({x}, at))(Dummy(real=True), {at})"
        if meaning := meaning_of(term):
            return self.code(meaning)
        raise Unwritable(f"SymPy has no short form for {plain(term)}")
