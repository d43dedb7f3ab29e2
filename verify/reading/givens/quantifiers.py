"""A given with a free index holds for every index."""

from collections.abc import Sequence

from verify.reading.context import Slot
from verify.reading.formula import Reader, indices, logic
from verify.reading.formula.ranges import free_in
from verify.reading.formula.reader import joined_by, rational, shifted
from verify.reading.formula.sets import space
from verify.reading.givens.facts import facts_of, note_pointwise
from verify.reading.givens.forms import Clause, Is
from verify.reading.layout import Row, grouped, has_sign, listed, names_in, split, text_of, walk
from verify.reading.layout.nodes import CURLY
from verify.reading.layout.vocabulary import BIG, RELATIONS
from verify.terms import INFINITY, ONE, ZERO, Apply, Kind, Role, Symbol, Term, apply, as_term


def quantified(reader: Reader, clause: Clause, others: Sequence[Row]) -> list[Term]:
    """`others` are the formulas beside it, which may restrict an index or show where a sequence starts."""
    row = clause.subject + clause.rest
    letters = _free_indices(reader, clause)
    if not letters:
        facts = facts_of(reader, clause)
        conditions = [
            logic.conjunction(reader, part)
            for part in clause.qualifiers
            if has_sign(part, RELATIONS) and names_in(part) & names_in(row)
        ]
        if clause.qualifiers and clause.form is not Is.DEFINITION and not has_sign(clause.subject, (r"\dots",)):
            note_pointwise(reader, clause)
        return [apply("implies", joined_by("and", conditions), fact) if conditions else fact for fact in facts]
    variables = {letter: reader.placeholder(letter, kind=Kind.INTEGER) for letter in letters}
    limits = [*clause.qualifiers, *(other for other in others if _restricts(other, letters))]
    with reader.binding(variables):
        facts = facts_of(reader, clause)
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


def _free_indices(reader: Reader, clause: Clause) -> list[str]:
    row = clause.subject + clause.rest
    if (has_sign(row, (r"\dots", r"\forall")) and clause.form is not Is.MEMBER) or has_sign(
        clause.subject, (r"\dots",)
    ):
        return []
    context = reader.context
    sizes = [size for symbol in context.symbols for size in symbol.shape]
    sizes += [high for (name, _), (_, high) in context.extents.items() if context.is_declared((Role.FAMILY, name))]
    fixed = {symbol.name for size in sizes for symbol in size.free}
    fixed |= {name for node in walk(row) if node.sign in BIG for name in names_in(node.sup)}
    named = {name for part in clause.qualifiers for name in names_in(split(part, RELATIONS)[0][0])}
    lowered = [
        inner.name
        for node in walk(row)
        if node.bracket
        or (
            node.name
            and node.text not in ("I", r"\mathbf{1}", r"\mathbb{1}", r"\mathcal{N}", r"\chi")
            and len(node.word) < 2
        )
        for inner in walk(node.sub + indices.raised(node))
    ]
    usual = indices.INDEX_LETTERS if context.stated else set("ijkl")
    return [name for name in dict.fromkeys(lowered) if name in (usual - fixed) | named and free_in(row, name)]


def _restricts(row: Row, letters: list[str]) -> bool:
    r"""Whether it is a given on the index alone, such as `i \ne j` or `n \ge 2`."""
    members, signs = split(row, RELATIONS)
    is_plain = all(not node.sub or node.text.startswith(r"\mathbb") for node in walk(row)) and len(row) < 12
    subjects = [text_of(part) for member in members[:2] for part in listed(member)]
    return bool(signs) and is_plain and any(letter in subjects for letter in letters) and not has_sign(row, (":=",))


def _narrow(reader: Reader, row: Row, extents: dict[str, tuple[Term, Term]]) -> list[Term]:
    """Take a range into the extents, or give back any other condition."""
    members, signs = split(row, RELATIONS)
    subjects = [text_of(part) for part in listed(members[0])]
    if not signs:
        return []
    if len(signs) == 1 and signs[0].sign in ("=", r"\in") and (signs[0].sign == r"\in" or has_sign(row, (r"\dots",))):
        extent = space(reader, members[1] if signs[0].sign == r"\in" else (grouped(members[1], CURLY),)).extent
        if extent:
            is_everything = extent[1] == INFINITY
            extents |= {
                name: (extent[0], extents[name][1])
                if is_everything and extent[0] == ZERO
                else extents[name]
                if is_everything
                else extent
                for name in subjects
                if name in extents
            }
            return []
    if len(signs) == 1 and signs[0].sign in (r"\ge", ">") and subjects[0] in extents and text_of(members[1]).isdigit():
        low = shifted(reader.formula(members[1]), signs[0].sign == ">")
        extents |= {name: (low, extents[name][1]) for name in subjects if name in extents}
        return []
    return [logic.conjunction(reader, row)]


def _extent(reader: Reader, variable: Symbol, row: Row, others: Sequence[Row]) -> tuple[Term, Term]:
    """All the values at which each subscript is in range."""
    offsets = {term: offset for term in reader.indexed if (offset := _offset(term, variable)) is not None}
    lowest, highest = min(offsets.values(), default=0), max(offsets.values(), default=0)
    for use in (use for term in offsets for use in reader.indexed[term]):
        if extent := _declared_extent(reader, use):
            return shifted(extent[0], -lowest), extent[1] if extent[1] == INFINITY else shifted(extent[1], -highest)
    families = {node.name for node in walk(row) if node.name and variable.name.partition("#")[0] in names_in(node.sub)}
    written = [
        int(text)
        for other in others
        for node in walk(other)
        if node.name in families and (text := text_of(node.sub)).isdigit() and len(text) < 4
    ]
    from_zero = any(node.sign in BIG and text_of(node.sub).endswith("= 0") for other in others for node in walk(other))
    if written and (min(written) == 0 or lowest != highest):
        return as_term(min(*written, 1) - lowest), INFINITY
    return ZERO if from_zero and lowest == 0 else ONE, INFINITY


def _declared_extent(reader: Reader, use: Slot | tuple[Term, Term]) -> tuple[Term, Term] | None:
    first, second = use
    if isinstance(first, Term) and isinstance(second, Term):
        return first, second
    if isinstance(first, str) and isinstance(second, int) and (first, second) not in reader.context.loose_extents:
        return reader.context.extents.get((first, second))
    return None


def _offset(term: Term, variable: Symbol) -> int | None:
    if term == variable:
        return 0
    if isinstance(term, Apply) and term.op == "add" and len(term.args) == 2 and term.args[0] == variable:
        value = rational(term.args[1])
        return None if value is None else int(value)
    return None
