"""The relations that a given adds."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from verify.elaborate.context import Definition, key_of, symbol_of
from verify.elaborate.formula import Reader, logic
from verify.elaborate.formula.dots.ellipses import Run, listing
from verify.elaborate.formula.probability.laws import law
from verify.elaborate.formula.reader import has_placeholder, joined_by, stop
from verify.elaborate.formula.sets import membership, space
from verify.elaborate.formula.shapes import alike, is_column
from verify.elaborate.givens.definitions import definitions_of
from verify.elaborate.givens.forms import Clause, Is
from verify.kernel.logic import within
from verify.operators import is_random, is_scalar, kind_of, loose_shape, same_shape, shape_error, zero_like
from verify.syntax.layout import Form, Node, Row, has_sign, listed, names_in, split, text_of
from verify.syntax.tokens import Unreadable
from verify.terms import (
    ONE,
    SCALAR,
    ZERO,
    Apply,
    Bind,
    Kind,
    Role,
    Symbol,
    Term,
    apply,
    bind,
    children,
    op_of,
    size_of,
    substitute,
    subterms,
)

_SORTS = ("scalar", "vector", "matrix", "square", "constant", "complex")
_OPTIMA = {"argmin": "le", "argmax": "ge"}
_ORDERS = ("lt", "le", "gt", "ge")


def facts_of(reader: Reader, clause: Clause) -> list[Term]:
    match clause.form:
        case Is.MEMBER:
            return _for_each(reader, clause, lambda x: _within(reader, x, clause.rest))
        case Is.FUNCTION:
            return _typed(reader, clause)
        case Is.DEFINITION:
            return _defined(reader, clause)
        case Is.DRAWN:
            return _drawn(reader, clause)
        case Is.DESCRIBED:
            return _described(reader, clause)
        case Is.INDEPENDENT:
            return _perpendicular(reader, clause.subject)
    if reader.context.stated and (indexed := _best_index(reader, clause.subject)):
        return indexed
    fact = logic.conjunction(reader, clause.subject)
    best = fact.children[1] if reader.context.stated and fact.op == "eq" else None
    if isinstance(best, Bind) and best.op in _OPTIMA and not best.args:
        return _optimal(reader, fact.children[0], best, is_unique=not clause.words)
    if clause.words:
        raise stop("the set of optima in {} is read only over a whole space", clause.subject)
    is_naming = (
        best is not None and fact.children[0].op in ("", "member") and fact.children[0].free and size_of(best) > 3
    )
    for call in subterms(fact) if reader.context.stated and not is_naming else ():
        if op_of(call) == "call" and any(not symbol.role for symbol in call.free & reader.uses.seen.keys()):
            note_pointwise(reader, clause)
    return [_spread(part) for part in _conjuncts(fact)]


def _best_index(reader: Reader, row: Row) -> list[Term]:
    """`j = argmax_{i ∈ [K]} …`: it is in the range, and its value is the greatest."""
    if len(row) < 4 or row[1].sign != "=" or row[2].word not in _OPTIMA or len(script := row[2].sub) != 3:
        return []
    with suppress(Unreadable):
        if script[1].sign == r"\in" and space(reader, script[2:]).extent:
            best = reader.formula((replace(row[2], text=row[2].text.replace("arg", "")), *row[3:]))
            j = reader.want(reader.formula(row[:1]), Kind.NATURAL)
            if isinstance(best, Bind) and best.op in ("maximum", "minimum"):
                value = substitute(best.body, {best.variable: j})
                each = Bind("forall", best.variable, apply(_OPTIMA[row[2].word], value, best.body), best.args)
                return [*within(j, best.args), each] if j.free.isdisjoint({best.variable}) else []
    return []


def _optimal(reader: Reader, point: Term, best: Bind, is_unique: bool) -> list[Term]:
    """No value is better, and a lone function has no slope there."""
    variable = replace(best.variable, shape=loose_shape(point))
    if shape_error(body := substitute(best.body, {best.variable: variable})):
        raise Unreadable("the optimum is not of the shape that its objective takes")
    if is_unique:
        reader.guess("the optimum need not be the only one")
    facts = [bind("forall", variable, apply(_OPTIMA[best.op], substitute(body, {variable: point}), body))]
    is_lone = body.op == "call" and body.children[1:] == (variable,)
    return [*facts, *[apply("eq", bind("derivative", variable, body, point), zero_like(point))] * is_lone]


def note_pointwise(reader: Reader, clause: Clause) -> None:
    """A given may be meant for all real values of its letters, which is more than a fact can say."""
    reader.guess(
        f"`{text_of(clause.subject)}` is used only at the values that its letters have in the claim", is_partial=True
    )


def _conjuncts(term: Term) -> list[Term]:
    return [part for arg in children(term) for part in _conjuncts(arg)] if op_of(term) == "and" else [term]


def _spread(fact: Term) -> Term:
    r"""In a given, `x \le 1` for a vector can only be meant of each entry."""
    if op_of(fact) not in _ORDERS or len({*map(is_scalar, sides := children(fact))}) == 1:
        return fact
    shape = next(loose_shape(side) for side in sides if not is_scalar(side))
    return apply(op_of(fact), *(side * apply("ones", *shape) if is_scalar(side) else side for side in sides))


def _for_each(reader: Reader, clause: Clause, facts: Callable[[Term], list[Term]]) -> list[Term]:
    result = []
    for item in listing(reader, listed(clause.subject)):
        if isinstance(item, Run):
            result += [replace(item, body=fact).bound(reader, "forall") for fact in facts(item.body)]
        else:
            result += facts(item)
    return result


def _within(reader: Reader, element: Term, row: Row) -> list[Term]:
    region = space(reader, row)
    if not same_shape(loose_shape(element), region.shape):
        raise stop("something else gives another shape than {}", row)
    if op_of(element) == "" or (op_of(element) == "member" and kind_of(element) <= region.kind):
        return region.conditions(element)
    return _conjuncts(membership(reader, element, row))


def _typed(reader: Reader, clause: Clause) -> list[Term]:
    if not clause.heads:
        raise stop("{} is not the name of a function", clause.subject)
    source, target = split(clause.rest, (r"\to",))[0]
    values = space(reader, target)
    if not values.conditions(reader.placeholder("y", values.shape)):
        return []
    functions = [reader.context.names.get((Role.FUNCTION, head.latex)) for head in clause.heads]
    if not (reader.context.stated and all(isinstance(one, Symbol) for one in functions)) or has_sign(
        source, (r"\times",)
    ):
        raise stop("that the values of a function lie in {} is not used", target)
    domain = space(reader, source)
    x, facts = reader.placeholder("x", domain.shape, domain.kind), []
    for function in (one for one in functions if isinstance(one, Symbol)):
        fact = joined_by("and", values.conditions(apply("call", function, x)))
        needs = domain.conditions(x)
        facts.append(reader.close("forall", x, apply("implies", joined_by("and", needs), fact) if needs else fact))
    return facts


def _defined(reader: Reader, clause: Clause) -> list[Term]:
    definitions = definitions_of(reader, clause.subject, clause.rest)
    if definitions and all(reader.context.names.get((one.role, one.name)) == one for one in definitions):
        # Reading it once shows whether it can be read, and how it uses its names.
        if not definitions[0].is_imaginary:
            values = {name: _argument(reader, name, definitions[0]) for name in definitions[0].parameters}
            reader.abbreviation = _abbreviation(
                definitions[0], values, reader.expand(definitions[0], values, clause.subject[0])
            )
        return []
    if clause.subject[1:] and names_in(clause.subject[1:]):
        note_pointwise(reader, clause)
    return [logic.link(reader, clause.subject, Node(Form.SIGN, "="), clause.rest)]


def _abbreviation(definition: Definition, values: Mapping[str, Symbol], body: Term) -> tuple[Term, Term]:
    parameters = {value: replace(value, name=name) for name, value in values.items()}
    head = replace(symbol_of((definition.role, definition.name)), shape=loose_shape(body))
    op = "member" if definition.role is Role.FAMILY else "call"
    return apply(op, head, *parameters.values()) if parameters else head, substitute(body, {**parameters})


def _argument(reader: Reader, name: str, definition: Definition) -> Symbol:
    like = reader.context.names.get((Role.VARIABLE, name))
    kind = Kind.INTEGER if definition.parameters.index(name) < definition.name.count("#") else Kind.REAL
    return reader.placeholder(name, like.shape if isinstance(like, Symbol) else SCALAR, kind)


def _drawn(reader: Reader, clause: Clause) -> list[Term]:
    items = listing(reader, listed(clause.subject))
    subjects = [item.body if isinstance(item, Run) else item for item in items]
    if re.search(r"appr|asym|\ba\b", clause.words):
        raise stop("that {} has a law only approximately is not used", clause.subject)
    if not all(map(is_random, subjects)):
        raise stop("{} is not random", clause.subject)
    shape = loose_shape(subjects[0])
    term, conditions = law(reader, clause.rest, shape)
    if not same_shape(loose_shape(term), shape) or (
        not is_scalar(subjects[0]) and op_of(term) == "normal_law" and is_scalar(children(term)[1])
    ):
        raise stop("the distribution {} does not have the shape of its variable", clause.rest)
    if not clause.is_independent:
        return [*conditions, *_for_each(reader, clause, lambda x: [apply("distributed", x, term)])]
    if has_placeholder(term):
        raise stop("independent variables with laws of their own, as in {}, are not read", clause.rest)
    if (
        op_of(subjects[0]) == "entry"
        and op_of(term) == "normal_law"
        and len(subjects) == 1
        and has_placeholder(subjects[0])
    ):
        (vector, *_), (mean, variance) = children(subjects[0]), children(term)
        size = loose_shape(vector)[0]
        centre = apply("zeros", size, 1) if mean == ZERO else mean * apply("ones", size, 1)
        spread = apply("identity", size) if variance == ONE else variance * apply("identity", size)
        return [*conditions, apply("distributed", vector, apply("normal_law", centre, spread))]
    return [*conditions, apply("iid", term, *dict.fromkeys(_whole(subject, clause) for subject in subjects))]


def _whole(subject: Term, clause: Clause) -> Term:
    """The variable, or the family that it runs through."""
    if op_of(subject) == "member" and has_placeholder(subject):
        return children(subject)[0]
    if not isinstance(subject, Symbol):
        raise stop("{} is not a list of variables or families", clause.subject)
    return subject


def _perpendicular(reader: Reader, row: Row) -> list[Term]:
    sides = [[reader.formula(part) for part in listed(side)] for side in split(row, (r"\perp",))[0]]
    pairs = [(x, y) for k, side in enumerate(sides) for other in sides[k + 1 :] for x in side for y in other]
    if all(is_random(x) and is_random(y) for x, y in pairs):
        return [apply("independent", x, y) for x, y in pairs]
    if all(is_column(x) and is_column(y) and not is_random(x + y) for x, y in pairs):
        return [apply("eq", apply("inner", x, y), 0) for x, y in pairs]
    raise stop("{} is neither between random variables nor between vectors", row)


def _described(reader: Reader, clause: Clause) -> list[Term]:
    sorts = [word for word in clause.words.split() if word in _SORTS]
    for head in clause.heads if sorts else ():
        reader.describe(reader.formula((head,)), *sorts)
    words = " ".join(word for word in clause.words.split() if word not in (*_SORTS, "random"))
    if "rademacher" in words.split():
        rest = replace(clause, words=" ".join(word for word in words.split() if word != "rademacher"))
        return [*_described(reader, rest), *_for_each(reader, clause, _fair_sign)]
    if words == "uncorrelated" and len(clause.heads) == len(listed(clause.subject)) > 1:
        variables = [reader.formula((head,)) for head in clause.heads]
        return [apply("eq", *alike([apply("covariance", x, y), ZERO])) for x, y in combinations(variables, 2)]
    if words in ("independent", "pairwise independent", "iid"):
        items = listing(reader, listed(clause.subject))
        if words == "iid":
            subjects = [item.body if isinstance(item, Run) else item for item in items]
            first = items[0].at(items[0].low) if isinstance(items[0], Run) else items[0]
            return [apply("iid", apply("law_of", first), *dict.fromkeys(_whole(one, clause) for one in subjects))]
        match items:
            case [Apply("member", (Symbol() as family, Symbol()))] if words == "independent":
                if extent := reader.context.extents.get((key_of(family)[1], 0)):
                    return [apply("mutual", family, *extent)]
            case [Run(k, Apply("member", (Symbol() as family, index)), low, high)] if (
                index == k and words == "independent"
            ):
                return [apply("mutual", family, low, high)]
        terms = [item for item in items if isinstance(item, Term)]
        if len(terms) == len(items) > 1:
            pairs = [apply("independent", x, y) for x, y in combinations(terms, 2)]
            if words == "pairwise independent":
                return pairs
            columns = [term if is_scalar(term) else apply("vec", term) for term in terms]
            rests = [apply("vstack", *columns[k + 1 :]) for k in range(len(terms) - 2)]
            return pairs + [apply("independent", x, rest) for x, rest in zip(terms, rests, strict=False)]
    if words == "orthogonal" and len(clause.heads) > 1 and all(is_column(reader.formula((v,))) for v in clause.heads):
        return _perpendicular(reader, tuple(Node(Form.SIGN, r"\perp") if n.sign == "," else n for n in clause.subject))
    if words and any(head.latex in tuple("fgh") and not reader.knows(head.latex) for head in clause.heads):
        raise stop("what is said of the function {} is not used", clause.subject)
    phrases = [one for one in re.findall(r"positive \w*definite|full \w+ rank|\w+", words) if one != "event"]
    if not all(phrase in _PROPERTIES for phrase in phrases):
        raise Unreadable(f"the words “{clause.words}” were not understood", clause.subject[0].token)
    return _for_each(reader, clause, lambda x: [_PROPERTIES[phrase](reader, x) for phrase in phrases])


def _fair_sign(x: Term) -> list[Term]:
    return [apply("or", apply("eq", x, -1), apply("eq", x, 1)), apply("eq", apply("expectation", x), 0)]


def _beside_zero(op: str) -> Callable[[Reader, Term], Term]:
    return lambda reader, x: apply(op, *alike([x, ZERO]))


def _parity(remainder: int) -> Callable[[Reader, Term], Term]:
    return lambda reader, n: apply("eq", apply("mod", reader.want(n, Kind.INTEGER), 2), remainder)


def _symmetric(reader: Reader, a: Term) -> Term:
    if is_random(a) and is_scalar(a):
        raise Unreadable("that a distribution is symmetric is not used")
    return apply("eq", a, apply("transpose", a))


def _invertible(reader: Reader, a: Term) -> Term:
    return apply("ne", apply("det", a), 0)


_PROPERTIES: dict[str, Callable[[Reader, Term], Term]] = {
    "positive": _beside_zero("gt"),
    "negative": _beside_zero("lt"),
    "nonnegative": _beside_zero("ge"),
    "nonpositive": _beside_zero("le"),
    "nonzero": _beside_zero("ne"),
    "positive definite": _beside_zero("loewner_gt"),
    "positive semidefinite": _beside_zero("loewner_ge"),
    "psd": _beside_zero("loewner_ge"),
    "symmetric": _symmetric,
    "orthogonal": lambda reader, a: apply("eq", apply("transpose", a) * a, apply("identity", loose_shape(a)[1])),
    "skewsymmetric": lambda reader, a: apply("eq", apply("transpose", a), -a),
    "idempotent": lambda reader, a: apply("eq", a * a, a),
    "invertible": _invertible,
    "nonsingular": _invertible,
    "full column rank": lambda reader, a: apply("eq", apply("rank", a), loose_shape(a)[1]),
    "full row rank": lambda reader, a: apply("eq", apply("rank", a), loose_shape(a)[0]),
    "integer": lambda reader, n: apply("integer", reader.want(n, Kind.INTEGER)),
    "even": _parity(0),
    "odd": _parity(1),
}
