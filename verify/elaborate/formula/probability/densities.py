"""Densities. `p(x|y)` is the joint `p_{x,y}(x, y)` over the marginal `p_y(y)`, so the product rule is algebra."""

import re

from verify.document.topics import Trade
from verify.elaborate.context import Context
from verify.elaborate.formula.dots.ellipses import Run, column, listing
from verify.elaborate.formula.naming.indices import is_counter
from verify.elaborate.formula.reader import Reader
from verify.operators import latex
from verify.syntax.layout import Form, Node, Row, has_sign, listed, split, text_of, transformed
from verify.terms import ONE, Apply, Role, Symbol, Term, apply, subterms

NAMES = ("p", "q", "P", "Q", r"\mathrm{p}", r"\mathrm{P}", r"\mathrm{Pr}", r"\mathbb{P}")
_JOINT = re.compile(r"(\w|\\pi|\\math\w+\{\w\w?\}|\{.*?\})_\{(.*)\}")
_GIVEN = (r"\mid", ";", r"\|")


def is_usual_name(name: str, context: Context) -> bool:
    """Whether it names a density even with no bar. In a text on algebra, p and q are polynomials."""
    is_algebra = Trade.POLYNOMIALS in context.trades and Trade.CHANCE not in context.trades
    return name in NAMES and not (context.stated or is_algebra)


def density(reader: Reader, node: Node, name: str, bracket: Node, extra: list[Row]) -> Term | None:
    """None unless the call is plainly one of a density, whose arguments say which."""
    is_conditional = has_sign(bracket.inside, (r"\mid",))
    variables = [] if extra else _variables(node.sub, bracket.inside)
    if is_conditional and (node.text in NAMES or (node.text in ("f", r"\pi") and (variables or not node.sub))):
        reader.uses.densities.add(node.text)
    is_named = node.text in reader.context.densities or is_usual_name(node.text, reader.context)
    # With no bar, Q(s, a) and q_π(s, a) are mostly other functions.
    is_named = is_named and (node.text in reader.context.densities or node.text != "Q")
    is_named = is_named and not (
        node.text == "q" and node.sub and has_sign(bracket.inside, (",",)) and not is_conditional
    )
    if node.primes or node.sup or not (is_named or (is_conditional and node.text in reader.uses.densities)):
        return None
    if node.sub and node.text not in NAMES and not variables:
        return None
    subject, *conditions = split(bracket.inside, _GIVEN)[0]
    if variables:
        values = [reader.formula(row) for part in (subject, *conditions) for row in listed(part)]
        named, count = [*zip(variables, values, strict=True)], len(listed(subject))
        return _conditional(reader, node.text, dict(named[:count]), dict(named[count:]), {})
    slots, known = _slots(reader, listed(subject)), _slots(reader, [row for part in conditions for row in listed(part)])
    if slots is None or known is None:
        return None
    name = name.replace("#", r"\cdot")
    parameters = {f"{k}": reader.formula(row) for k, row in enumerate(extra)}
    return _conditional(reader, name, slots, known, parameters)


def _variables(script: Row, arguments: Row) -> list[str]:
    """Those that the subscript of `P_{Y|X}(y|x)` names, one for each argument, as their values are spelled."""
    counts = [len(listed(part)) for part in split(arguments, (r"\mid",))[0]]
    groups = [[node for node in part if node.sign != ","] for part in split(script, (r"\mid",))[0]]
    names = [node.latex.lower() for group in groups for node in group if node.name in tuple("UVWXYZ")]
    is_plain = not has_sign(arguments, ("=", ";", r"\|", r"\dots")) and len({*names}) == sum(counts)
    return names if is_plain and [*map(len, groups)] == counts else []


def _conditional(
    reader: Reader, name: str, slots: dict[str, Term], known: dict[str, Term], parameters: dict[str, Term]
) -> Term:
    reader.atoms[f"the density `{name}` is not given"] = None
    joint = _joint(reader, name, slots | known, parameters)
    return joint / _joint(reader, name, known, parameters) if known else joint


def _slots(reader: Reader, rows: list[Row]) -> dict[str, Term] | None:
    """Each argument under the name of its variable: `y = 1` is the value 1 of `y`."""
    if any(text_of(row) == r"\dots" for row in rows):
        items = listing(reader, rows)
        return {latex(term := column(reader, [item]) if isinstance(item, Run) else item): term for item in items}
    slots = {}
    for row in rows:
        sides = split(row, ("=",))[0]
        if len(sides) > 2 or len(sides[0]) != 1 or not sides[0][0].name:
            return None
        slots[_slot_name(reader, sides[0])] = reader.formula(sides[-1])
    return slots


def _slot_name(reader: Reader, row: Row) -> str:
    """The same whichever letter a sum gives its index."""

    def blank(node: Node) -> Row | None:
        is_index = node.name in reader.locals and is_counter(reader, node.name) and node is not row[0]
        return (Node(Form.SIGN, r"\bullet"),) if is_index else None

    return text_of(transformed(row, blank))


def _joint(reader: Reader, name: str, slots: dict[str, Term], parameters: dict[str, Term]) -> Term:
    if not slots:
        return ONE
    order = sorted(slots)
    function = Symbol(
        f"{{{name}}}_{{{';'.join(order)}}}" if "_" in name else f"{name}_{{{';'.join(order)}}}",
        role=Role.FUNCTION,
        opaque=True,
    )
    term = apply("call", function, *(slots[slot] for slot in order), *parameters.values())
    reader.densities[term] = name, slots, parameters
    return term


def slots_of(function: Term) -> tuple[str, list[str]] | None:
    """The name and the variables of a joint density."""
    is_unknown = isinstance(function, Symbol) and function.opaque and function.role is Role.FUNCTION
    match = _JOINT.fullmatch(function.name) if isinstance(function, Symbol) and is_unknown else None
    return (match[1], match[2].split(";")) if match else None


def marginals(reader: Reader, op: str, variable: Symbol, value: Term, body: Term, limits: tuple[Term, Term]) -> None:
    """The sum rule, as a fact for each density of the body that has the variable for one of its arguments."""
    for part in subterms(body) if reader.densities else ():
        if isinstance(part, Apply) and part in reader.densities:
            name, slots, parameters = reader.densities[part]
            rest = {slot: term for slot, term in slots.items() if variable not in term.free}
            if len(rest) == len(slots) - 1 and value in slots.values():
                marginal = _joint(reader, name, rest, parameters)
                reader.facts[apply("eq", reader.close(op, variable, part, *limits), marginal)] = None
