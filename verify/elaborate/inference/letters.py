"""Which undeclared names are whole numbers, families or functions, and what their indices run over."""

import re
from collections.abc import Collection, Container, Sequence
from dataclasses import replace

from verify.elaborate.context import Context, Definition, Key, Slot, key_of, symbol_of
from verify.elaborate.formula import Uses
from verify.elaborate.formula.binders.sums import unknown_extent
from verify.syntax.layout import Row, names_in, parse, text_of
from verify.terms import INFINITY, Bind, Kind, Role, Symbol, Term, apply, children, mentions, op_of, subterms

_UNIT = Definition(Role.VARIABLE, "i", parse(r"\sqrt{-1}"))


def lettered(context: Context, uses: Uses, terms: Sequence[Term]) -> Context:
    dependences = _dependences(uses)
    names: dict[Key, Symbol | Definition] = {}
    guessed: dict[Key, str] = {}
    complex_keys = {key for symbol, key in uses.seen.items() if _is_complex(symbol, uses)}
    for key in _keys(context, uses, dependences):
        symbol = replace(symbol_of(key), kind=uses.kinds.get(key, Kind.REAL))
        if key[0] is Role.FUNCTION:
            name, arguments = symbol.name.replace("{}", ""), ", ".join(map(text_of, dependences.get(key[1], ())))
            guessed[key] = f"{name} = {name}({arguments})" if arguments else f"`{name}` is a function"
            symbol = replace(symbol, kind=Kind.COMPLEX) if key in complex_keys else symbol
        elif symbol.kind is Kind.NATURAL and _may_be_zero(symbol, terms):
            symbol = replace(symbol, kind=Kind.INTEGER)
        elif key in complex_keys:
            symbol, guessed[key] = replace(symbol, kind=Kind.COMPLEX), rf"{symbol.name} \in \mathbb{{C}}"
        names[key] = symbol
    if context.stated:
        context = _with_kin(context, names, guessed)
    for key in _unknowns_beside_i(names, terms):
        names[key], guessed[key] = replace(symbol_of(key), kind=Kind.COMPLEX), rf"{key[1]} \in \mathbb{{C}}"
    if _has_unit(names, terms, uses.definitions, context.stated):
        names[Role.VARIABLE, "i"], guessed[Role.VARIABLE, "i"] = _UNIT, r"i := \sqrt{-1}"
    names = {key: meaning for key, meaning in names.items() if key not in context.names}
    extents = _extents(context, uses)
    return replace(
        context,
        names={**context.names, **names},
        inferred=context.inferred.union(names),
        guessed={**context.guessed, **{key: text for key, text in guessed.items() if key in names}},
        extents={**context.extents, **extents},
        loose_extents=context.loose_extents.union(extents),
        dependences={**dependences, **context.dependences},
        densities=context.densities | uses.densities,
        differentiated=context.differentiated | uses.differentiated,
        integrated=uses.integrated or context.integrated,
    )


def _keys(context: Context, uses: Uses, dependences: Collection[str]) -> list[Key]:
    """In a stated claim, a name that also stands alone multiplies. On a page it may do both."""
    functions = {
        name for name, is_sure in uses.called.items() if is_sure or name not in uses.alone or not context.stated
    }
    not_variables = (functions - uses.alone.keys()).union(dependences)
    not_functions = uses.called.keys() - functions.union(dependences)
    keys = dict.fromkeys(
        [*uses.seen.values(), *((Role.FUNCTION, name) for name in (*uses.called, *dependences) if name)]
    )
    excluded = {Role.VARIABLE: not_variables, Role.FUNCTION: not_functions, Role.FAMILY: set()}
    return [(role, name) for role, name in keys if name not in excluded[role]]


def _may_be_zero(symbol: Symbol, terms: Sequence[Term]) -> bool:
    r"""Whether a given says `n \ge 0` of what would otherwise start at 1."""
    facts = {apply("ge", replace(symbol, kind=kind), 0) for kind in (Kind.NATURAL, Kind.INTEGER, Kind.REAL)}
    return any(op_of(term) == "and" and not facts.isdisjoint(children(term)) for term in terms)


def _is_complex(symbol: Symbol, uses: Uses) -> bool:
    return "complex" in uses.described.get(symbol, ()) or symbol.kind is Kind.COMPLEX


def _unknowns_beside_i(names: dict[Key, Symbol | Definition], terms: Sequence[Term]) -> list[Key]:
    """The unknown of an equation is complex if its roots are written with the imaginary unit."""
    solved = [term for term in terms if term.op in ("iff", "implies") and mentions(term, "imaginary")]
    unknowns = {key_of(symbol) for term in solved if len(term.free) == 1 for symbol in term.free}
    return [key for key in unknowns if key in names]


def _with_kin(context: Context, names: dict[Key, Symbol | Definition], guessed: dict[Key, str]) -> Context:
    """Declared `x_1` and `x_2` are members of the family `x_i`, if a formula has one."""
    for key in [key for key in names if key[0] is Role.FAMILY]:
        stem = key[1].removesuffix("{#}")
        kin = [
            name for role, name in context.names if not role and re.fullmatch(rf"{re.escape(stem)}\{{?\d+\}}?", name)
        ]
        meanings = [context.names[Role.VARIABLE, name] for name in kin]
        # That x₁ is an integer says nothing of x₃.
        sorts = {
            replace(one, name=stem[:-1], role=Role.FAMILY, kind=max(one.kind, Kind.REAL))
            for one in meanings
            if isinstance(one, Symbol)
        }
        if kin and len(sorts) <= 1:
            # Their definitions become facts about the family.
            names[key], context = sorts.pop() if sorts else names[key], context.without(*kin)
        elif kin:
            guessed[key] = f"the family `{stem}i` has nothing to do with `{kin[0]}`"
    return context


def _has_unit(names: dict[Key, Symbol | Definition], terms: Sequence[Term], used: Container[Key], stated: bool) -> bool:
    """An undeclared `i` is no real number in the exponent of e, nor in a lone equation that has no other index."""
    i, key = Symbol("i"), (Role.VARIABLE, "i")
    if key not in names:
        return key in used  # an earlier round took it for the unit
    having = [term for term in terms if i in term.free]
    is_alone = not any(symbol.name in tuple("jkn") for term in having for symbol in term.free)
    if stated and having and is_alone and all(op_of(term) in ("eq", "iff", "implies") for term in having):
        return True
    return any(op_of(part) == "exp" and _is_operand(i, part) for term in having for part in subterms(term))


def _is_operand(symbol: Symbol, term: Term) -> bool:
    """Whether it is a factor or a term there, and not only an index."""
    return any(op_of(part) in ("mul", "div", "neg", "exp") and symbol in children(part) for part in subterms(term))


def _dependences(uses: Uses) -> dict[str, tuple[Row, ...]]:
    """If z varies with y, and y with x, then z varies with x through y alone."""
    direct = {
        name: {text_of(row): row for row in rows if name not in names_in(row)}
        for name, rows in uses.dependences.items()
    }
    result = {}
    for name, variables in direct.items():
        if not any(name in direct.get(other, ()) and other in result for other in variables):
            result[name] = tuple(
                row for text, row in variables.items() if not any(text in direct.get(other, ()) for other in variables)
            )
    return {name: rows for name, rows in result.items() if rows}


def _extents(context: Context, uses: Uses) -> dict[Slot, tuple[Term, Term]]:
    """The families that one index runs through have one range."""
    written: dict[Slot, tuple[Term, Term]] = {}
    groups: dict[Slot, list[Slot]] = {}
    letters: dict[Slot, str] = {}
    for letter, indexed in uses.ranges:
        # On a page, a letter with no limits has one range.
        slots = [*indexed.slots, *([(letter, 0)] if letter and not context.stated else [])]
        if indexed.extents:
            written = dict.fromkeys(slots, indexed.extents[0]) | written
        if letter:
            merged = list(dict.fromkeys(other for slot in slots for other in groups.get(slot, [slot])))
            groups |= dict.fromkeys(merged, merged)
            letters = dict.fromkeys(slots, letter) | letters
    written |= context.extents
    result = {}
    for slot, group in groups.items():
        unknown = unknown_extent(letters[group[0]])
        result[slot] = next((written[other] for other in (slot, *group) if other in written), unknown)
    return {slot: extent for slot, extent in result.items() if slot not in context.extents}


def index_bounds(claim: Term, context: Context) -> list[Term]:
    """An undeclared index stays within the range of the sums over its family, as i does in Σⱼ δᵢⱼ xⱼ = xᵢ."""
    ranges: dict[tuple[Term, int], set[tuple[Term, ...]]] = {}
    for total in (part for part in subterms(claim) if isinstance(part, Bind) and part.op in ("sum", "product")):
        for slot, index in _indices(total.body):
            if index == total.variable:
                ranges.setdefault(slot, set()).add(total.args)
    limits = {symbol for known in ranges.values() for ends in known for end in ends for symbol in end.free}
    loose = {
        symbol for symbol in claim.free - limits if symbol.name in tuple("ijkl") and key_of(symbol) in context.inferred
    }
    highs = {slot: high for slot, known in ranges.items() for _, high in known if len(known) == 1 and high != INFINITY}
    bounds = (apply("le", index, highs[slot]) for slot, index in _indices(claim) if index in loose and slot in highs)
    return [bound for bound in dict.fromkeys(bounds) if bound.free <= claim.free]


def _indices(term: Term) -> list[tuple[tuple[Term, int], Term]]:
    members = [children(part) for part in subterms(term) if op_of(part) == "member"]
    return [((family, place), index) for family, *indices in members for place, index in enumerate(indices)]
