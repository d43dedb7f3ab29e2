"""Slips of the pen. That one such edit makes a failed step true is the best sign that it was meant as a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify.diagnose.repairs.edits import EditKind, Site
from verify.diagnose.repairs.search import RepairSearch
from verify.elaborate.context import bare_letter
from verify.elaborate.conventions.proposals import guessed
from verify.engine.checker import Checker, described
from verify.engine.records import Record, repair_of, repair_record
from verify.evidence.result import Judge, Repair, Result, Verdict
from verify.kernel.forms import joined
from verify.operators import is_scalar, latex, plain, shape_error, zero_like
from verify.syntax.layout.dirac import KET
from verify.tactics.screening import Outlook, is_costly, screened
from verify.terms import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Given,
    Kind,
    Number,
    Problem,
    Role,
    Symbol,
    Term,
    apply,
    children,
    letters,
    mentions,
    one_sided,
    op_of,
    size_of,
    subterms,
)

_WORK = 10_000
_SHORT = 7  # parts
_OTHER_ORDERS = {"lt": ("le", "gt"), "gt": ("ge", "lt"), "le": ("ge",), "ge": ("le",)}


def slip(problem: Problem, sides: Sequence[int], checker: Checker) -> Repair | None:
    def search() -> Record | None:
        found = _slip(problem, checker.judge, sides)
        return repair_record(found) if found else None

    record = checker.query(("slip", described(problem), sides), search)
    return repair_of(record) if record else None


def _slip(problem: Problem, judge: Judge, sides: Sequence[int]) -> Repair | None:
    """An edit of one of those sides. In a short step, one that makes the sides the same explains nothing."""
    claim = problem.claim
    for other in _other_orders(problem):
        # A few points are too little to tell the direction of an inequality.
        if judge(other).verdict is Verdict.PROVED:
            unsaid = ", ".join(given.text for given in other.givens[len(problem.givens) :])
            summary = f"write {plain(other.claim)}" + (f", given {unsaid}" if unsaid else "")
            return Repair(summary, latex(other.claim), unsaid)
    if op_of(claim) != "eq" and one_sided(claim):
        return None  # a hypothesis bounds the letter that drops out, and many a change of sign loosens the step enough
    is_long = all(size_of(side) >= _SHORT for side in children(claim)) or bool(shape_error(claim))
    miscalled = partial(_heads, one_sided(claim))
    kinds: tuple[EditKind, ...] = (
        (_limits, _signs, _numbers, _marks, _twins, _factors, _pluses, *[_roots] * mentions(claim, "sqrt"), miscalled)
        if op_of(claim) == "eq"
        else (_signs,)
    )
    # Which states the kets are is seldom in the equations, and special ones explain many a transpose.
    kinds = tuple(kind for kind in kinds if not (kind is _marks and has_kets(claim)))
    shared = set.intersection(*(set(subterms(side)) for side in children(claim)))

    def strictly(edited: Problem) -> Result:
        """An edit that makes a side vanish has not mended the step but emptied it."""
        pairs = zip(children(claim), children(edited.claim), strict=False)
        is_emptied = any(new != old and _vanishes(new, edited) and not _vanishes(old, edited) for old, new in pairs)
        is_struck = bool(claim.free) and _zeros(edited.claim) > _zeros(claim)
        return Result(Verdict.OPEN, "") if is_struck or (is_emptied and len(shared) > 2) else judge(edited)

    def on_side(kind: EditKind, group: Sequence[int]) -> EditKind:
        return lambda site: kind(site) if site.path[0] in group and site.parent not in shared else iter(())

    # Each edit within a series or an integral has to work it out anew, so a closed form comes first.
    closed = [k for k in sides if not is_costly(Problem(children(claim)[k]))]
    groups = filter(None, (closed, [k for k in sides if k not in closed]))
    edits = [on_side(kind, group) for group in groups for kind in kinds]
    # Points at which densities sum to 1 are dear, and most steps hold without that.
    lean = replace(problem, givens=tuple(map(_without_sum_rules, problem.givens)))
    repairs = (
        RepairSearch(one, strictly, None, _WORK).by_edit(edits, is_long) for one in dict.fromkeys((lean, problem))
    )
    return next(filter(None, repairs), None)


def _zeros(claim: Term) -> int:
    return sum(part.children.count(ZERO) for part in subterms(claim) if part.op not in ("sum", "product"))


def has_kets(claim: Term) -> bool:
    return any(symbol.name.startswith(KET) for symbol in claim.free)


def _other_orders(problem: Problem) -> Iterator[Problem]:
    """A strict sign may be wrong even for the positive values that the author had in mind."""
    relations = _OTHER_ORDERS.get(op_of(problem.claim), ())
    others = [replace(problem, claim=Apply(relation, children(problem.claim))) for relation in relations]
    yield from others
    if op_of(problem.claim) in ("lt", "gt"):
        reals = (s for s in letters(problem.claim) if s.kind is Kind.REAL and is_scalar(s) and not (s.role or s.opaque))
        usual = [guessed(apply("gt", symbol, 0)) for symbol in sorted(reals, key=lambda symbol: symbol.name)]
        yield from [replace(others[0], givens=(*problem.givens, *usual))] * bool(usual)


def _without_sum_rules(given: Given) -> Given:
    rules = [
        fact for fact in given.facts if fact.op == "eq" and ONE in fact.children and mentions(fact, "sum", "integral")
    ]
    return replace(given, facts=tuple(fact for fact in given.facts if fact not in rules))


def _vanishes(side: Term, problem: Problem) -> bool:
    return screened(replace(problem, claim=apply("eq", side, zero_like(side))), tries_proof=False)[0] is Outlook.HOLDS


def _limits(site: Site) -> Iterator[Term]:
    """The end of a sum, the place of a binomial coefficient, or the order of a difference quotient is one off."""
    if isinstance(limit := site.parent, Bind) and limit.op == "limit" and site.term.op == "div":
        top, bottom = site.term.children
        step = limit.variable
        yield from (top / new for old, new in ((step, step**2), (step**2, step)) if bottom == old)
    if op_of(site.parent) == "binomial" and site.term.free:
        yield from (site.term - 1, site.term + 1)
    if op_of(site.parent) in ("sum", "product") and site.path[-1] and isinstance(site.term, Number):
        yield from (Number(site.term.value + step) for step in (-1, 1))


def _signs(site: Site) -> Iterator[Term]:
    if op_of(site.term) == "neg":
        yield children(site.term)[0]
    elif op_of(site.parent) in ("add", "eq", "exp") and site.term != ZERO:
        yield -site.term


def _numbers(site: Site) -> Iterator[Term]:
    if isinstance(site.term, Number) and op_of(site.parent) in (
        "add",
        "neg",
        "mul",
        "div",
        "pow",
        "matrix_power",
        "eq",
    ):
        yield from (Number(x) for x in (site.term.value - 1, site.term.value + 1) if x)


def _marks(site: Site) -> Iterator[Term]:
    """A transpose, a square or a root that is missing or too many, or a fraction upside down."""
    term = site.term
    if op_of(term) == "div" and all(part.free and is_scalar(part) for part in children(term)):
        yield apply("div", *reversed(children(term)))
    if isinstance(term, Apply) and term.op in ("transpose", "sqrt", "inverse"):
        yield term.args[0]
    elif not is_scalar(term):
        is_symmetric = isinstance(term, Symbol) and bare_letter(term.name) in ("D", "Lambda", "Sigma")  # by custom
        yield from [apply("transpose", term)] * (
            op_of(site.parent) not in ("transpose", "inverse") and not is_symmetric
        )
    elif op_of(site.parent) in ("mul", "div", "sum", "add") and not isinstance(term, Number):
        yield from [term**2] * (op_of(term) in ("", "add", "member", "entry", "norm"))


def _roots(site: Site) -> Iterator[Term]:
    """A root that is missing, in a step that has others."""
    if site.term.op in ("add", "mul", "div") and is_scalar(site.term) and site.parent.op != "sqrt":
        yield apply("sqrt", site.term)


def _twins(site: Site) -> Iterator[Term]:
    """A letter in the wrong case, or an index set as an exponent."""
    match site.term:
        case Symbol(name):
            yield from (other for other in site.scope if other.name != name and other.name.lower() == name.lower())
        case Apply("pow", (Symbol(role=Role.VARIABLE) as base, Symbol() as index)):
            yield from (other for other in site.scope if other.name == f"{base.name}_{index.name}")
            families = (head for head in site.heads if head.role is Role.FAMILY and head.name == base.name)
            yield from (apply("member", family, index) for family in families)


def _heads(lonely: frozenset[Symbol], site: Site) -> Iterator[Term]:
    """A function that only one side has, for one that both have."""
    if site.term.op == "call" and (head := site.term.children[0]) in lonely:
        others = (one for one in site.heads if one.role is Role.FUNCTION and not one.opaque and one not in lonely)
        is_plain = isinstance(head, Symbol) and not head.opaque and len(lonely) == 1
        yield from (apply("call", other, *site.term.children[1:]) for other in others if is_plain)


def _pluses(site: Site) -> Iterator[Term]:
    """A plus that is missing before a sum."""
    *factors, last = children(site.term) if op_of(site.term) == "mul" else (site.term,)
    if factors and op_of(last) == "sum" and is_scalar(site.term):
        yield joined("mul", factors) + last


def _factors(site: Site) -> Iterator[Term]:
    """A matrix left out at the end of a product."""
    if op_of(site.term) == "mul" and not is_scalar(site.term):
        for part in subterms(site.term):
            if op_of(part) == "inverse" and isinstance(children(part)[0], Symbol):
                yield from (site.term * factor for factor in (part, *children(part)))
