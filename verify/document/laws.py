r"""What the prose says of random variables, in symbols: "X has mean 0" becomes `\mathbb{E}[X] = 0`."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations

from verify.document.sentences import MARK, NAMES, introduced
from verify.syntax.layout import Row, has_sign, listed, split, text_of

_Hint = tuple[int, str]  # in LaTeX, with the position of the formula that it is about

_VALUE = r"(?:⟦\d+⟧|-?\d+(?:\.\d+)?|zero\b|one\b)"
_IN_WORDS = {"zero": "0", "one": "1"}
_QUANTITY = r"(mean|expectation|expected value|variance|standard deviation|rate|parameter|(?:success )?probability)s?"
_STATED = re.compile(rf"{_QUANTITY} ({_VALUE}(?: and {_VALUE})?)")
_DESCRIBED = re.compile(
    rf"(?P<lead>\w+ )?{NAMES}(?P<words>(?: (?:is|are|be|follows?)(?: [\w.,-]+){{1,8}}?)?) (?:with|ha(?:s|ve|ving))"
    rf"(?: common)? (?P<values>{_STATED.pattern}(?:(?:,| ,)?(?: and)? {_STATED.pattern})?)"
)
_STANDARD = re.compile(rf"{NAMES} (?:is|are|be) (?:an? |independent |iid )*standard (?:normal|gaussian)", re.I)
_TWO_VALUED = re.compile(
    rf"{NAMES} (?:can )?(?:only )?(?:takes?(?: on)?(?: only)?(?: the)?(?: two)? values|is (?:always )?either)"
    rf" ({_VALUE}) (?:and|or) ({_VALUE})(?! ?(?:,|and|or) {_VALUE}(?: ?,| and| or|$))"
)
_AVERAGE = re.compile(rf"{MARK} (?:is|be) the (?:sample )?(?:average|mean) of (?:a (?:random )?sample of )?(\d+)\b")
_POPULATION = re.compile(
    r"(?:independent|iid),?(?: and)? normal(?:ly distributed)?,? with mean (-?[\d.]*\d)(?: \w+)?,? and"
    r" (standard deviation|variance) ([\d.]*\d)"
)
_DENSITY = re.compile(
    rf"\b(?:density|pdf)(?: function)?(?: is)? {MARK} (?:for|on) {MARK} ,? ?and (?:zero|0) (?:else|other)"
)
_MOMENTS = {
    "mean": r"\mathbb{E}[@] = #",
    "variance": r"\operatorname{Var}(@) = #",
    "standard deviation": r"\operatorname{Var}(@) = (#)^2",
}
_SYNONYMS = {"expectation": "mean", "expected value": "mean", "success probability": "probability"}
# The words that name a law, with those that name its parameters.
_LAWS = (
    (r"(?<!log-)(?<!log )\b(?:normal|gaussian)", ("mean", "variance"), r"\mathcal{N}(@, @)"),
    (r"(?<!log-)(?<!log )\b(?:normal|gaussian)", ("mean", "standard deviation"), r"\mathcal{N}(@, (@)^2)"),
    (r"(?<!double )\bexponential", ("rate",), r"\mathrm{Exp}(@)"),
    (r"(?<!double )\bexponential", ("mean",), r"\mathrm{Exp}(1/(@))"),
    (r"\bpoisson(?! process)", ("mean|rate|parameter",), r"\mathrm{Poisson}(@)"),
    (r"\bbernoulli", ("mean|parameter|probability",), r"\mathrm{Bernoulli}(@)"),
)


def hints(text: str, rows: Sequence[Row], before: str) -> Iterator[_Hint]:
    """`before` is the sentence before."""
    yield from (*_averages(text, rows, before), *_densities(text, rows))
    text = re.sub(r"\bzero.mean\b", "mean 0", text).replace("unit variance", "variance 1")
    for match in _DESCRIBED.finditer(text):
        if match["lead"] not in ("of ", "on ", "to ", "between ") and not re.search(r"\bnot\b", match["words"]):
            yield from _parameters(match, rows)
    for match in _STANDARD.finditer(text):
        yield from ((place, rf"{name} \sim \mathcal{{N}}(0, 1)") for place, name in _subjects(match, rows))
    for match in re.finditer(rf"{MARK} (?:is|forms) an? martingale.difference", text):
        member = row[0].inside if (row := rows[int(match[1])])[0].bracket else row
        yield from [(int(match[1]), rf"\mathbb{{E}}[{text_of(member)}] = 0")] * (len(member) == 1)
    for match in _TWO_VALUED.finditer(text):
        values = ", ".join(_latex(value, rows) for value in match.groups()[-2:])
        yield from ((place, rf"{name} \in \{{{values}\}}") for place, name in _subjects(match, rows))
    for match in re.finditer(rf"{MARK} (?:is|be) independent of {MARK}", text):
        for a, b in zip(introduced(rows[int(match[1])]), introduced(rows[int(match[2])]), strict=False):
            yield int(match[2]), rf"{a} \perp {b}"


def _averages(text: str, rows: Sequence[Row], before: str) -> Iterator[_Hint]:
    """The mean of a number of independent normal values has their law, with a smaller variance."""
    average, population = _AVERAGE.search(text), _POPULATION.search(f"{before} {text}")
    if average and population and (name := introduced(rows[int(average[1])])):
        variance = f"{population[3]}{'' if population[2] == 'variance' else '^2'}"
        yield int(average[1]), rf"{name[0]} \sim \mathcal{{N}}({population[1]}, {variance} / {average[2]})"


def _densities(text: str, rows: Sequence[Row]) -> Iterator[_Hint]:
    """A density that is zero outside an interval has the integral 1 over that."""
    for match in _DENSITY.finditer(text):
        (_, *formula), bounds = split(rows[int(match[1])], ("=",))[0], split(rows[int(match[2])], ("<", r"\le"))[0]
        if len(formula) == 1 and len(bounds) == 3:
            low, variable, high = map(text_of, bounds)
            yield int(match[2]), rf"\int_{{{low}}}^{{{high}}} {text_of(formula[0])} \, \mathrm{{d}}{variable} = 1"


def relations(words: str, subjects: Sequence[tuple[int, Row]]) -> Iterator[_Hint]:
    """What the words say of those variables together."""
    for place, row in subjects:
        if family := _family(row):
            is_free = re.search(r"(?<!linearly )(?<!conditionally )(?<!pairwise )\bindependent\b(?! of)", words)
            yield from [(place, rf"{family} \text{{ independent}}")] * bool(is_free)
        if re.search(r"\brademacher(?: random)?(?: variables?| signs?)?\W*$", words, re.IGNORECASE):
            names = [family] if family else introduced(row)
            yield from ((place, rf"{name} \text{{ Rademacher}}") for name in names)
    subjects = [(place, row) for place, row in subjects if not _family(row)] if "iid" not in words else subjects
    pairs = list(combinations([(place, name) for place, row in subjects for name in introduced(row)], 2))
    if re.search(r"(?<!linearly )(?<!conditionally )\bindependent\b(?! of)", words):
        yield from ((place, rf"{a} \perp {b}") for (_, a), (place, b) in pairs)
    if re.search(r"\buncorrelated\b", words):
        yield from ((place, rf"\operatorname{{Cov}}({a}, {b}) = 0") for (_, a), (place, b) in pairs)
    if re.search(r"\biid\b", words):
        yield from ((place, rf"{text_of(row)} \text{{ iid}}") for place, row in subjects if len(introduced(row)) > 1)


def _family(row: Row) -> str:
    r"""`X_1, \dots, X_n` or `X_i`, if the row introduces such."""
    listing = split(row, (r"\in", r"\sim"))[0][0]
    is_indexed = has_sign(listing, (r"\dots",)) or (len(listing) == 1 and text_of(listing[0].sub) in tuple("ijkt"))
    return text_of(listing) if introduced(row) and is_indexed and row[0].sub else ""


def _subjects(match: re.Match[str], rows: Sequence[Row]) -> list[tuple[int, str]]:
    r"""Each name with its place. `X_1, \dots, X_n` is the one name `X_i`."""
    found = []
    for place in map(int, re.findall(MARK, match["names"])):
        names, first = introduced(rows[place]), listed(rows[place])[0]
        is_family = names and has_sign(rows[place], (r"\dots",)) and first[0].sub
        found += [(place, name) for name in ([f"{first[0].name}_i"] if is_family else names)]
    return found


def _latex(value: str, rows: Sequence[Row]) -> str:
    return text_of(rows[int(mark[1])]) if (mark := re.fullmatch(MARK, value)) else _IN_WORDS.get(value, value)


def _parameters(match: re.Match[str], rows: Sequence[Row]) -> Iterator[_Hint]:
    """One value is that of all the variables, and several are theirs in turn."""
    subjects = _subjects(match, rows)
    for k, (place, name) in enumerate(subjects):
        stated = {}
        for quantity, written in _STATED.findall(match["values"]):
            values = re.findall(_VALUE, written)
            stated[_SYNONYMS.get(quantity, quantity)] = _latex(values[k if len(values) == len(subjects) else 0], rows)
        for quantity, value in stated.items():
            if quantity in _MOMENTS:
                yield place, _MOMENTS[quantity].replace("@", name).replace("#", value)
        for pattern, wanted, law in _LAWS:
            values = [value for one in wanted for quantity, value in stated.items() if re.fullmatch(one, quantity)]
            if len(values) == len(wanted) and re.search(pattern, match["words"].lower()):
                yield place, rf"{name} \sim " + reduce(lambda text, value: text.replace("@", value, 1), values, law)
                break
