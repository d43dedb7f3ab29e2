"""A given with a free index holds for every index."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from verify.elaborate.context import Definition
from verify.elaborate.formula import Reader, logic
from verify.elaborate.formula.dots.ellipses import DOTS
from verify.elaborate.formula.naming import indices
from verify.elaborate.formula.reader import joined_by, shifted
from verify.elaborate.formula.sets import space
from verify.elaborate.formula.uses import Extent
from verify.elaborate.givens.classes import of_class
from verify.elaborate.givens.facts import facts_of, note_pointwise
from verify.elaborate.givens.forms import Clause, Is
from verify.syntax.layout import Form, Row, free_in, grouped, has_sign, is_name, listed, names_in, split, text_of, walk
from verify.syntax.layout.nodes import CURLY
from verify.syntax.layout.scope import is_binder
from verify.syntax.layout.vocabulary import BIG, RELATIONS
from verify.terms import INFINITY, ONE, SCALAR, ZERO, Kind, Shape, Symbol, Term, apply, as_term
from verify.terms.offsets import offset

_SIZED = ("I", r"\mathbf{1}", r"\mathbb{1}", r"\mathcal{N}", r"\chi")  # names whose subscript is a size


def quantified(reader: Reader, clause: Clause, others: Sequence[Row], siblings: Sequence[Row]) -> list[Term]:
    """`others` are the formulas beside it, which may restrict an index or show where a sequence starts.

    `siblings` are the other clauses of its own given, such as the `i < j` of `A_{ij} = 0, i < j`.
    """
    if clause.form is Is.CLASSED:
        return of_class(reader, clause, others)
    row = clause.subject + clause.rest
    letters = _free_indices(reader, clause)
    letters = [letter for letter in letters if not _is_particular(reader, clause, letter, others)]
    if not letters or _one_index_suffices(reader, clause, letters, others):
        return _at_one_point(reader, clause, others)
    variables = {letter: reader.placeholder(letter, kind=Kind.INTEGER) for letter in letters}
    on_values = tuple(row for row in clause.qualifiers if _is_on_values(row, clause, letters))
    limits = [row for row in clause.qualifiers if row not in on_values]
    limits += [other for other in others if _restricts(other, letters)]
    limits += [part for part in siblings if _is_plain(part) and any(free_in(part, letter) for letter in letters)]
    with reader.binding(variables):
        facts = _at_one_point(reader, replace(clause, qualifiers=on_values), others)
        extents = {letter: _extent(reader, variable, row, others) for letter, variable in variables.items()}
        premises = [premise for limit in limits for premise in _narrow(reader, limit, extents)]
    result = []
    for fact in facts:
        if not fact.free.isdisjoint(variables.values()):
            fact = apply("implies", joined_by("and", premises), fact) if premises else fact
            for letter, variable in reversed(variables.items()):
                fact = reader.close("forall", variable, fact, *extents[letter]) if variable in fact.free else fact
        result.append(fact)
    return result


def _is_on_values(qualifier: Row, clause: Clause, letters: Sequence[str]) -> bool:
    """As the ε > 0 of "for all i and ε > 0"."""
    names = names_in(qualifier)
    return names.isdisjoint(letters) and any(free_in(clause.subject, name) for name in _subjects(qualifier))


def _subjects(qualifier: Row) -> list[str]:
    members = split(qualifier, RELATIONS)[0]
    return [part[0].latex for part in listed(members[len(members) > 2]) if is_name(part)]


def _at_one_point(reader: Reader, clause: Clause, others: Sequence[Row]) -> list[Term]:
    if universal := _for_all_values(reader, clause, others):
        return universal
    facts, letters = facts_of(reader, clause), names_in(clause.subject + clause.rest)
    if not facts or not clause.qualifiers or has_sign(clause.subject, (DOTS,)):
        return facts
    note_pointwise(reader, clause)
    # The range of an index that a sum has bound says nothing more.
    rows = [row for row in clause.qualifiers if names_in(row) & letters or not names_in(row) & indices.INDEX_LETTERS]
    premises = [logic.conjunction(reader, row) for row in rows if _is_condition(row)]
    return [apply("implies", joined_by("and", premises), fact) if premises else fact for fact in facts]


def _for_all_values(reader: Reader, clause: Clause, others: Sequence[Row]) -> list[Term]:
    """A relation that is said to hold for all values of some letters, or of the arguments of its functions."""
    if clause.form is not Is.RELATION or has_sign(clause.subject, (DOTS,)):
        return []
    calls = [b for a, b in pairwise(walk(clause.subject)) if a.name in ("f", "g", "h") and b.bracket]
    arguments = frozenset().union(*(names_in(call.inside) for call in calls))
    names, shapes, conditions = [], dict[str, Shape](), []
    for qualifier in clause.qualifiers:
        (subject, *_), signs = split(qualifier, RELATIONS)
        is_all = not signs or text_of(qualifier[len(subject) + 1 :]).startswith(r"\mathbb{R}")
        if is_all and signs and (within := space(reader, qualifier[len(subject) + 1 :])).shape != SCALAR:
            shapes |= {text_of(part): within.shape for part in listed(subject)}
            is_whole_space = not (qualifier[-1].sub or qualifier[len(subject) + 2 :])
            conditions += [qualifier] * (not is_whole_space)
        else:
            conditions.append(qualifier)
        names += [part[0].latex for part in listed(subject) if is_name(part) and (is_all or part[0].name in arguments)]
        is_own = reader.context.stated and not has_sign(qualifier, (r"\in",))
        names += [one for one in _subjects(qualifier) if is_own and not any(free_in(other, one) for other in others)]
    names = [name for name in names if name not in indices.INDEX_LETTERS - {"t"} and free_in(clause.subject, name)]
    variables = {name: reader.placeholder(name, shapes.get(name) or reader.shape_for(name)) for name in names}
    if not variables:
        return []
    with reader.binding(variables):
        fact = logic.conjunction(reader, clause.subject)
        premises = [logic.conjunction(reader, row) for row in conditions if _is_condition(row)]
    premises = [premise for premise in premises if any(part.free for part in premise.children)]
    fact = apply("implies", joined_by("and", premises), fact) if premises else fact
    for variable in reversed(variables.values()):
        fact = reader.close("forall", variable, fact)
    return [fact]


def _is_particular(reader: Reader, clause: Clause, letter: str, others: Sequence[Row]) -> bool:
    """The k of `x_k = M` may be one index, if the claim names it too."""
    if clause.form is not Is.RELATION or any(letter in names_in(split(q, RELATIONS)[0][0]) for q in clause.qualifiers):
        return False
    compared = [name for part in clause.qualifiers for name in names_in(part) if free_in(clause.subject, name)]
    if picks_one(clause.subject, letter) or (compared and any(free_in(other, letter) for other in others)):
        return True
    (left, *rest), signs = split(clause.subject, RELATIONS)
    is_value = [sign.sign for sign in signs] == ["="] and is_name(left) and not free_in(rest[0], letter)
    if is_value and text_of(left[0].sub) == letter and any(free_in(other, letter) for other in others):
        reader.guess(f"`{text_of(clause.subject)}` is about one index", is_partial=True)
        return True
    return False


def picks_one(row: Row, letter: str) -> bool:
    """Whether it sets one member against its whole family, as x_k = max xᵢ does. For every k, that would say little."""
    members = split(row, RELATIONS)[0]
    own = [member for member in members if free_in(member, letter)]
    if len(own) != 1 or len(members) < 2:
        return False
    families = {node.name for node in walk(own[0]) if node.name and letter in names_in(node.sub)}
    for member in (member for member in members if member is not own[0]):
        kin = [node for node in walk(member) if node.name in families]
        if any(not node.sub or any(not free_in(member, name) for name in names_in(node.sub)) for node in kin):
            return True
        if kin and has_sign(tuple(walk(member)), (DOTS,)):
            return True
    return False


def _free_indices(reader: Reader, clause: Clause) -> list[str]:
    """A letter that is a size or an upper limit is not one: `x_n > 0` is then about the last entry."""
    context, row = reader.context, clause.subject + clause.rest
    if has_sign(row, (DOTS, r"\forall")):
        return []
    sizes = [size for symbol in context.symbols for size in symbol.shape]
    sizes += [high for slot, (_, high) in context.extents.items() if slot not in context.loose_extents]
    fixed = {symbol.name for size in sizes for symbol in size.free}
    fixed |= {name for node in walk(row) if node.sign in BIG for name in names_in(node.sup)}
    allowed = (indices.INDEX_LETTERS if context.stated else frozenset("ijkl")) - fixed
    allowed |= {name for part in clause.qualifiers for name in names_in(split(part, RELATIONS)[0][0])}
    indexed = [
        node for node in walk(row) if node.bracket or (node.name and node.text not in _SIZED and not node.word[1:])
    ]
    lowered = dict.fromkeys(inner.name for node in indexed for inner in walk(node.sub + indices.raised(node)))
    return [name for name in lowered if name in allowed and free_in(row, name)]


def _one_index_suffices(reader: Reader, clause: Clause, letters: list[str], others: Sequence[Row]) -> bool:
    """Whether the other formulas have its sequences only at its own indices, as in one step of an iteration."""
    own = [node for node in walk(clause.subject + clause.rest) if node.name and names_in(node.sub) & {*letters}]
    families, scripts = {node.name for node in own}, {node.sub for node in own}
    if (
        not reader.context.stated
        or not own
        or clause.form is Is.DRAWN
        or clause.qualifiers
        or any(
            slot.partition("_")[0] in families
            for slot, _ in reader.context.extents.keys() - reader.context.loose_extents
        )
        or any(
            isinstance(one, Definition) and one.name.partition("_")[0] in families
            for one in reader.context.names.values()
        )
    ):
        return False
    nodes = [node for other in others for node in walk(other) if node.sub or not (node.sup and node.name in families)]
    indexed = [
        node for node in nodes if node.name in families or (node.name and names_in(node.sub) & indices.INDEX_LETTERS)
    ]
    return all(node.sub in scripts for node in indexed) and not any(
        is_binder(node) or node.sign == DOTS for node in nodes
    )


def _restricts(row: Row, letters: list[str]) -> bool:
    r"""Whether it is a given on the index alone, such as `i \ne j` or `n \ge 2`."""
    members, signs = split(row, RELATIONS - {":="})
    subjects = [text_of(part) for member in members[:-1] for part in listed(member)]
    is_about = any(letter in subjects for letter in letters) or frozenset() < names_in(row) <= {*letters}
    return (bool(signs) or _is_condition(row)) and _is_plain(row) and is_about


def _is_plain(row: Row) -> bool:
    return all(not node.sub or node.text.startswith(r"\mathbb") for node in walk(row))


def _is_condition(row: Row) -> bool:
    """Unlike the bare `i` of "for all i"."""
    return has_sign(row, RELATIONS | {r"\mid"}) or any(node.form is Form.TEXT for node in row)


def _narrow(reader: Reader, row: Row, extents: dict[str, Extent]) -> list[Term]:
    """Take a range into the extents, or give back any other condition."""
    members, signs = split(row, RELATIONS)
    subjects = [name for name in map(text_of, listed(members[0])) if name in extents]
    match [sign.sign for sign in signs], members[-1]:
        case [], _ if not _is_condition(row):
            return []
        case [r"\ge" | ">" as sign], (low,) if subjects and low.latex.isdigit():
            extent: Extent | None = shifted(reader.formula((low,)), sign == ">"), INFINITY
        case [r"\in"], within:
            extent = space(reader, within).extent
        case ["="], within if has_sign(within, (DOTS,)):
            extent = space(reader, (grouped(within, CURLY),)).extent
        case ["="], within if subjects and has_sign(within, (",",)):
            return [reader.formula(row)]
        case _:
            extent = None
    if extent is None:
        return [logic.conjunction(reader, row)]
    # ℕ may start at 0, and a range that is known already may start later.
    is_vague = extent == (-INFINITY, INFINITY) or (extent == (ONE, INFINITY) and signs[0].sign == r"\in")
    for name in subjects if not is_vague else ():
        if extent != (ONE, INFINITY) or extents[name][0] == ZERO:
            extents[name] = extent[0], extents[name][1] if extent[1] == INFINITY else extent[1]
    return []


def _extent(reader: Reader, variable: Symbol, row: Row, others: Sequence[Row]) -> Extent:
    """All the values at which each subscript is in range. A sequence starts where the other formulas show."""
    context, letter = reader.context, variable.name.partition("#")[0]
    offsets = {term: shift for term in reader.indexed if (shift := offset(term, variable)) is not None}
    lowest, highest = min(offsets.values(), default=0), max(offsets.values(), default=0)
    slots = [slot for term in offsets for slot in reader.indexed[term].slots if slot not in context.loose_extents]
    known = [extent for term in offsets for extent in reader.indexed[term].extents]
    for low, high in (*known, *filter(None, map(context.extents.get, slots))):
        return shifted(low, -lowest), high if high == INFINITY else shifted(high, -highest)
    families = {node.name for node in walk(row) if node.name and letter in names_in(node.sub)}
    nodes = [node for other in others for node in walk(other)]
    written = {text_of(node.sub) for node in nodes if node.name in families}
    if "0" in written or (lowest != highest and any(map(str.isdigit, written))):
        return as_term(("0" not in written) - lowest), INFINITY
    from_zero = any(node.sign in BIG and text_of(node.sub).endswith("= 0") for node in nodes)
    return ZERO if from_zero and lowest == 0 else ONE, INFINITY
