"""A letter that equations tie to a variable moves with it, and a name for a random term is random."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from verify.elaborate.equations import Equation, is_plain_name
from verify.kernel.logic import speaks_of_chance
from verify.operators import is_random, is_scalar, plain
from verify.terms import (
    ZERO,
    Bind,
    Kind,
    Role,
    Symbol,
    Term,
    apply,
    letters,
    rewrite,
    substitute,
    subterms,
    with_children,
)

Ties = Mapping[Symbol, tuple[Symbol, ...]]  # each name, with the variables that it moves with
_Formulas = Mapping[Symbol, frozenset[Symbol]]  # each name, with the letters of its definition

ANALYTIC = ("derivative", "limit", "integral", "antiderivative")
_CONSTANTS = ("a", "b", "c", "k", "C")  # by custom, these do not move


def _head(equation: Equation) -> Symbol | None:
    """The letter, family or function that the equation gives a value."""
    head = (*equation.left.children, equation.left)[0]
    return head if is_plain_name(equation.left) and equation.left.op != "entry" and isinstance(head, Symbol) else None


def may_depend(claim: Term) -> bool:
    """Whether anything in it varies or is averaged, so that it matters what its names stand for."""
    return speaks_of_chance(claim) or any(isinstance(part, Bind) or part.op == "call" for part in subterms(claim))


def random_names(claim: Term, equations: Sequence[Equation]) -> dict[Symbol, Term]:
    """Each name that was read as a constant though it stands for something random, with the symbol that it is."""
    found: dict[Symbol, Term] = {}
    for _ in range(3) if equations and speaks_of_chance(claim) else ():
        for equation in equations:
            if (head := _head(equation)) and head.role is not Role.FUNCTION:
                sides = (rewrite(substitute(side, found), _if_sure) for side in (equation.left, equation.right))
                found |= {head: replace(head, random=True)} if [*map(is_random, sides)] == [False, True] else {}
    return found


def _if_sure(term: Term) -> Term:
    """A random sequence starts at a point that is not, so a name for a function of that is no more random."""
    return ZERO if term.op == "member" and term.children[1:] == (ZERO,) else term


def ties(claim: Term, equations: Sequence[Equation], is_partial: bool) -> Ties:
    """A partial derivative holds fixed the y of a model y = Xβ + ε, whose ε takes up any change in β."""
    formulas: dict[Symbol, frozenset[Symbol]] = {}
    for equation in equations:
        if equation.is_binding and (head := _head(equation)) and head not in equation.right.free:
            formulas.setdefault(head, letters(equation.right) - letters(equation.left))
    found: dict[Symbol, dict[Symbol, None]] = {}
    for body, names, is_strict in _bodies(claim, equations, is_partial) if formulas else ():
        for name in sorted(letters(body) & formulas.keys(), key=hash):
            used = _used(name, formulas, names)
            others = {one for one in used if one.name not in names and one not in formulas}
            if name.name in names or not (
                is_strict or name.role is Role.FUNCTION or others <= letters(claim) | letters(body)
            ):
                continue
            for inner in (one for one in used if one in formulas and one.name not in names):
                variables = (one for one in _used(inner, formulas, names) if one.name in names and not one.role)
                found.setdefault(inner, {}).update(dict.fromkeys(variables))
    return {name: tuple(variables) for name, variables in found.items() if variables}


def _bodies(claim: Term, equations: Sequence[Equation], is_partial: bool) -> Iterator[tuple[Term, set[str], bool]]:
    """Each term in which some letters vary, with their names, and whether all that they bear on must follow."""
    for part in (part for part in subterms(claim) if isinstance(part, Bind)):
        is_strict = not (is_partial and part.op == "derivative") and not part.op.startswith(("arg", "sup", "inf"))
        yield claim if part.op == "antiderivative" else part.body, {part.variable.name}, is_strict
    for equation in equations:
        if equation.left.op == "call" and equation.universal and _head(equation) in claim.free:
            yield equation.right, {letter.name for letter in equation.universal}, False


def _used(name: Symbol, formulas: _Formulas, variables: set[str]) -> list[Symbol]:
    """The name, and all that its definition rests on, down to the variables."""
    used = [name]
    for one in used:
        used += sorted(formulas.get(one, frozenset()).difference(used), key=hash) if one.name not in variables else ()
    return used


def moving(term: Term, tied: Ties, bound: Mapping[str, Symbol] | None = None) -> Term:
    """With each tied name as a function of its variables too, which are the bound ones under a binder."""
    bound = bound or {}
    if term.free.isdisjoint(tied):
        return term
    if isinstance(term, Bind):
        inner = {name: variables for name, variables in tied.items() if name != term.variable}
        body = moving(term.body, inner, {**bound, term.variable.name: term.variable})
        return with_children(term, (body, *(moving(arg, tied, bound) for arg in term.args)))
    head, *arguments = term.children if term.op in ("call", "member") else (term,)
    name = next((one for one in head.free if one in tied and (one == head or head.op == "partial")), None)
    if name is None:
        return with_children(term, (moving(child, tied, bound) for child in term.children))
    # Empty braces keep apart the functions of one name that take different numbers of arguments.
    function = replace(name, name=name.name + "{}" * len(tied[name]) * bool(name.role), role=Role.FUNCTION)
    arguments = [
        *(moving(argument, tied, bound) for argument in arguments),
        *(bound.get(v.name, v) for v in tied[name]),
    ]
    return apply("call", substitute(head, {name: function}), *arguments)


def changed(equation: Equation, change: Callable[[Term], Term], tied: Ties) -> Equation:
    """With both sides changed. The definition of a tied name holds for all values of its variables."""
    left, right = change(equation.left), change(equation.right)
    if (left, right) == (equation.left, equation.right):
        return equation
    variables = tied.get(head, ()) if equation.is_binding and (head := _head(equation)) else ()
    return replace(equation, left=left, right=right, universal=equation.universal.union(variables))


def unsolved_tie(claim: Term, facts: Iterable[Term], is_partial: bool) -> str:
    """Why it is unclear what moves, if an equation such as p + q = 1 ties a letter to a variable, defining neither."""
    equations = [fact for fact in facts if fact.op == "eq" and all(map(is_scalar, fact.free))]
    equations = [fact for fact in equations if not any(isinstance(part, Bind) for part in subterms(fact))]
    for binder in (part for part in subterms(claim) if isinstance(part, Bind) and part.op in ANALYTIC):
        name = binder.variable.name
        linked = [one for fact in equations for one in fact.free if one.name == name and not one.role][:1]
        for one in () if binder.op == "derivative" and is_partial else linked:
            tying = (fact for fact in equations if one in fact.free and not _only_places(fact, name))
            linked += {other for fact in tying for other in fact.free if _may_move(other)}.difference(linked)
        if fixed := sorted(binder.body.free.intersection(linked[1:]), key=hash):
            letter, variable = plain(fixed[0]), plain(binder.variable)
            return f"An equation ties {letter} to {variable}; say how it moves, with `{fixed[0].name} := …`."
    return ""


def _only_places(fact: Term, name: str) -> bool:
    """Whether it gives the variable a value, and so only says where a derivative is taken."""
    left, right = fact.children
    return isinstance(left, Symbol) and left.name == name and len(right.free) != 1


def _may_move(symbol: Symbol) -> bool:
    return symbol.role is Role.VARIABLE and symbol.kind >= Kind.REAL and symbol.name not in _CONSTANTS
