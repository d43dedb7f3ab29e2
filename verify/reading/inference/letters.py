"""Which undeclared names are whole numbers, families or functions, and what their indices run over."""

from collections.abc import Sequence
from dataclasses import replace

from verify.reading.context import Context, Definition, Key, Slot, symbol_of
from verify.reading.formula import Uses
from verify.reading.layout import Row, parse, text_of
from verify.terms import ONE, ZERO, Apply, Kind, Role, Symbol, Term, children, mentions, op_of, subterms

_UNIT = Definition(Role.VARIABLE, "i", parse(r"\sqrt{-1}"))


def lettered(context: Context, uses: Uses, terms: Sequence[Term]) -> Context:
    names: dict[Key, Symbol | Definition] = {}
    guessed: dict[Key, str] = {}
    dependences = _dependences(context, uses)
    functions = {
        name for name, is_certain in uses.called.items() if is_certain or name not in uses.alone or not context.stated
    }
    facts = [fact for term in terms if op_of(term) == "and" for fact in children(term)]
    from_zero = {
        low.name
        for fact in facts
        if op_of(fact) == "ge" and children(fact)[1] == ZERO and isinstance(low := children(fact)[0], Symbol)
    }
    complex_keys = {
        key
        for symbol, key in uses.seen.items()
        if "complex" in uses.described.get(symbol, ()) or symbol.kind is Kind.COMPLEX
    }
    for key in dict.fromkeys(
        [*uses.seen.values(), *((Role.FUNCTION, name) for name in (*uses.called, *dependences) if name)]
    ):
        role, name = key
        is_function = name in functions or name in dependences
        if role is Role.FUNCTION and (is_function or name not in uses.called):
            arguments = ", ".join(map(text_of, dependences.get(name, ())))
            guessed[key] = (
                f"{name} = {name}({arguments})"
                if arguments
                else f"`{symbol_of(key).name.replace('{}', '')}` is a function"
            )
        elif role is Role.FUNCTION or (
            role is Role.VARIABLE and is_function and (name not in uses.alone or name in dependences)
        ):
            continue
        names[key] = replace(symbol_of(key), kind=uses.kinds.get(key, Kind.REAL))
        if uses.kinds.get(key) is Kind.NATURAL and name in from_zero:
            names[key] = replace(symbol_of(key), kind=Kind.INTEGER)
        if key in complex_keys and context.stated:
            names[key], guessed[key] = replace(symbol_of(key), kind=Kind.COMPLEX), rf"{name} \in \mathbb{{C}}"
    if context.stated:
        context = _with_kin(context, names, guessed)
    if _has_unit(names, terms):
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
        integrated=tuple(uses.integrated) or context.integrated,
    )


def _with_kin(context: Context, names: dict[Key, Symbol | Definition], guessed: dict[Key, str]) -> Context:
    """Declared `x_1` and `x_2` are members of the family `x_i`, if a formula has one."""
    for key, family in list(names.items()):
        stem = key[1].removesuffix("{#}")
        kin = {
            other: meaning
            for other, meaning in context.names.items()
            if other[0] is Role.VARIABLE
            and other[1].startswith(stem)
            and other[1].removeprefix(stem).strip("{}").isdigit()
        }
        if key[0] is not Role.FAMILY or not kin or not isinstance(family, Symbol):
            continue
        sorts = {
            replace(one, name=family.name, role=Role.FAMILY) if isinstance(one, Symbol) else None
            for one in kin.values()
        }
        if len(sorts) == 1 and (sort := sorts.pop()) is not None:
            names[key] = sort
            context = context.without(*(name for _, name in kin))
        else:
            guessed[key] = f"the family `{stem}i` has nothing to do with `{next(iter(kin))[1]}`"
    return context


def _has_unit(names: dict[Key, Symbol | Definition], terms: Sequence[Term]) -> bool:
    """An undeclared `i` in the exponent of e is no real number."""
    i = Symbol("i")
    if names.get((Role.VARIABLE, "i"), i) != i:
        return False
    powers = (part for term in terms for part in subterms(term) if isinstance(part, Apply) and part.op == "exp")
    return any(
        i in power.free or ((Role.VARIABLE, "i") not in names and mentions(power, "imaginary")) for power in powers
    )


def _dependences(context: Context, uses: Uses) -> dict[str, tuple[Row, ...]]:
    """If z varies with y, and y with x, then z varies with x through y alone."""
    direct = {name: {text_of(row): row for row in rows} for name, rows in uses.dependences.items()}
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
    for letter, ranges in uses.ranges:
        slots = [(name, place) for name, place in ranges if isinstance(name, str) and isinstance(place, int)]
        slots += [(letter, 0)] if letter and not context.stated else []
        for low, high in ranges:
            if isinstance(low, Term) and isinstance(high, Term):
                written = dict.fromkeys(slots, (low, high)) | written
        if letter:
            merged = list(dict.fromkeys(other for slot in slots for other in groups.get(slot, [slot])))
            groups |= dict.fromkeys(merged, merged)
            letters = dict.fromkeys(slots, letter) | letters
    written |= context.extents
    result = {}
    for slot, group in groups.items():
        unknown = ONE, Symbol(f"N_{{{letters[group[0]]}}}", kind=Kind.NATURAL)
        result[slot] = next((written[other] for other in (slot, *group) if other in written), unknown)
    return {slot: extent for slot, extent in result.items() if slot not in context.extents}
