"""The named distributions, and what each asks of its parameters."""

from dataclasses import replace

from verify.elaborate.formula.reader import Reader, rational, stop
from verify.elaborate.formula.shapes import alike, is_column, with_shape
from verify.operators import is_random, is_scalar, loose_shape
from verify.operators.regions import simplex
from verify.syntax.layout import Form, Row, listed, split, text_of
from verify.terms import ONE, SCALAR, ZERO, Apply, Kind, Shape, Symbol, Term, apply

_NAMES = {
    "normal": "N Normal Norm Gaussian MVN",
    "exponential": "Exp Exponential Expo",
    "gamma": "Gamma Gam Ga",
    "beta": "Beta Bet",
    "uniform": "U Uniform Unif",
    "bernoulli": "Bernoulli Bern Ber",
    "binomial": "Binomial Bin Binom B",
    "poisson": "Poisson Pois Poiss Poi Po",
    "geometric": "Geometric Geom Geo",
    "laplace": "Laplace Lap",
    "categorical": "Categorical Cat",
}
_LAWS = {name.lower(): law for law, names in _NAMES.items() for name in names.split()}
_COUNTS = {"exponential": 1, "bernoulli": 1, "poisson": 1, "geometric": 1, "categorical": 1}


def is_named_law(row: Row) -> bool:
    """Otherwise it is another variable, whose law is meant."""
    if len(row) != 1:
        return bool(row)
    return row[0].name == r"\chi" or len(row[0].word) > 1 or (row[0].name in ("t", "F") and bool(row[0].sub))


def law(reader: Reader, row: Row, shape: Shape | None = None) -> tuple[Term, list[Term]]:
    """The law, and the conditions on its parameters. `shape` is that of the variable, if it is known."""
    if not is_named_law(row):
        other = reader.formula(row)
        is_listed = is_column(other) and not is_scalar(other) and not is_random(other)
        return (
            (apply("categorical_law", other), simplex(other, Symbol("k", kind=Kind.INTEGER, serial=1)))
            if is_listed
            else (apply("law_of", other), [])
        )
    is_chi_squared = row[0].name == r"\chi" and text_of(row[0].sup) == "2" and len(row) == 1 + (not row[0].sub)
    if is_chi_squared and (freedom := row[0].sub or (row[-1].inside if row[-1].bracket else ())):
        return apply("gamma_law", reader.want(reader.formula(freedom), Kind.NATURAL) / 2, ONE / 2), []
    title = _title(row)
    if title not in _LAWS or row[-1].bracket not in ("( )", "[ ]") or row[-1].has_scripts or _is_variant(row, title):
        raise stop("the distribution {} is not one that is known", row)
    if shape not in (None, SCALAR) and not reader.context.has_matrices:
        reader.context = replace(reader.context, has_identity=True)
    inside = row[-1].inside
    is_interval = (
        len(inside) == 1 and inside[0].bracket and len(listed(inside[0].inside)) == 2 and "{" not in inside[0].text
    )
    parts = split(inside[0].inside if is_interval else inside, (",", ";"))[0]
    name, values = _LAWS[title], [reader.formula(part) for part in parts]
    values = [ZERO, *values] if name == "laplace" and len(values) == 1 else values
    if len(values) != _COUNTS.get(name, 2):
        raise stop(f"{{}} does not take {len(values)} parameters", row)
    if name == "normal" and text_of(parts[1]) == r"\sigma":
        reader.guess(r"the `\sigma` of a normal law is its variance, not its standard deviation")
    if title == "b" and text_of(parts[0]) in ("a", r"\alpha"):
        reader.guess("`B` is the binomial law, not the Beta law")
    if name == "normal":
        values = _normal_parameters(values[0], values[1], shape)
    if name == "geometric":
        reader.guess("a geometric variable counts the trials, and so starts at 1")
    if name == "categorical":
        reader.describe(values[0], "vector")
        return apply("categorical_law", *values), simplex(values[0], Symbol("k", kind=Kind.INTEGER, serial=1))
    if name == "binomial":
        reader.want(values[0], Kind.NATURAL)
    conditions = [part for part in _conditions(name, *values) if any(rational(side) is None for side in part.args)]
    return apply(f"{name}_law", *values), [*conditions]


def spelled(reader: Reader, row: Row) -> Row:
    """The law that a name stands for, if the page has given it one."""
    if (named := reader.context.laws.get(text_of(row))) is None:
        return row
    reader.guess(f"`{text_of(row)}` is `{text_of(named)}`")
    return named


def _title(row: Row) -> str:
    return "".join(node.text.rstrip("}").rpartition("{")[2].lstrip("\\") for node in row[:-1]).lower()


def law_name(row: Row) -> str:
    return _LAWS.get(_title(row), "")


def _is_variant(row: Row, title: str) -> bool:
    """A mark on the name makes another law, such as the inverse Gamma. Only a normal law may show its dimension."""
    is_sized = _LAWS[title] == "normal" and len(row[-2].sub) == 1 and row[-2].sub[0].form in (Form.NAME, Form.NUMBER)
    return any(node.sup or node.primes or (node.sub and not is_sized) for node in row[:-1])


def _normal_parameters(mean: Term, variance: Term, shape: Shape | None) -> list[Term]:
    size = shape[0] if shape else loose_shape(variance)[0] if is_scalar(mean) else loose_shape(mean)[0]
    return [with_shape(mean, (size, ONE)), with_shape(variance, (size, size))]


def _conditions(name: str, first: Term, second: Term = ZERO) -> list[Apply]:
    match name:
        case "normal" if isinstance(second, Symbol):
            return [Apply("ge" if is_scalar(second) else "loewner_ge", tuple(alike([second, ZERO])))]
        case "exponential" | "poisson":
            return [Apply("gt", (first, ZERO))]
        case "laplace":
            return [Apply("gt", (second, ZERO))]
        case "geometric":
            return [Apply("gt", (first, ZERO)), Apply("le", (first, ONE))]
        case "gamma" | "beta":
            return [Apply("gt", (first, ZERO)), Apply("gt", (second, ZERO))]
        case "uniform":
            return [Apply("gt", (second, ZERO)) if first == ZERO else Apply("lt", (first, second))]
        case "bernoulli" | "binomial":
            chance = first if name == "bernoulli" else second
            return [Apply("ge", (chance, ZERO)), Apply("le", (chance, ONE))]
    return []
