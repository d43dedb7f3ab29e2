"""Relations, connectives and cases. Truth values are the numbers 0 and 1."""

from collections.abc import Callable

from verify import sorts
from verify.numbers import Matrix, Scalar, TooClose, Undefined, Unknown, Value, matrices, spectra
from verify.numbers.matrices import scalar
from verify.numbers.scalars import NO, YES, are_equal, compare, is_integer, is_zero, truth
from verify.operators.differentials import flat_where, only_where
from verify.operators.notation import Level, Printed, Printer, Printing, infix, template
from verify.operators.record import Changes, Operator, define
from verify.sorts import ORDERS, zero_like
from verify.terms import TRUE, Apply, Bind, Term, apply, children

LOEWNER_ORDERS = tuple(f"loewner_{name}" for name in ORDERS)
RELATIONS = ("eq", "ne", *ORDERS, *LOEWNER_ORDERS)


def _in_every_entry(test: Callable[[Scalar, Scalar], bool], a: Value, b: Value) -> bool:
    """One entry that certainly fails settles it, however doubtful the others are."""
    if not isinstance(a, Matrix) and not isinstance(b, Matrix):
        return test(a, b)
    if matrices.size(a) != matrices.size(b):
        raise matrices.misfit("one side is {} and the other {}", a, b)
    doubt, holds = None, True
    for x, y in zip(matrices.entries(a), matrices.entries(b), strict=True):
        try:
            holds = test(x, y) and holds
        except Unknown as unknown:
            doubt = unknown if doubt is None or isinstance(doubt, TooClose) else doubt
    if holds and doubt:
        raise doubt
    return holds


def _relation(name: str, latex: str, plain: str, test: Callable[[Value, Value], bool]) -> Operator:
    def apart(a: Term, b: Term) -> Term:
        return apply("ne", a, b) if sorts.is_scalar(a) else apply("or")

    return Operator(
        name,
        infix(latex, plain, Level.RELATION),
        lambda a, b: truth(test(a, b)),
        derivative=flat_where(apart),
        is_jumpy=True,
    )


def _order(name: str, latex: str, plain: str) -> Operator:
    signs = ORDERS[name]
    return _relation(name, latex, plain, lambda a, b: _in_every_entry(lambda x, y: compare(x, y) in signs, a, b))


def as_bool(x: Value) -> bool:
    if x is YES or x is NO:
        return x is YES
    if is_zero(scalar(x)):
        return False
    if is_zero(scalar(x) - 1):
        return True
    raise Undefined("a truth value must be 0 or 1")


def _connective(name: str, printing: Printing, rule: Callable[..., bool]) -> Operator:
    def flat(term: Term, changes: Changes) -> Term:
        # Each argument's own change is 0 where it is steady, and undefined where it jumps.
        return apply("mul", 0, *(change for change in changes if change))

    def value(*args: Value) -> Value:
        return truth(rule(*map(as_bool, args)))

    return Operator(name, printing, value, flat, is_jumpy=True)


def _print_cases(show: Printer, term: Apply | Bind) -> Printed:
    pairs = list(zip(term.args[::2], term.args[1::2], strict=True))
    if show.is_latex:
        rows = [show(v) + (r" & \text{otherwise}" if c == TRUE else r" & \text{if } " + show(c)) for v, c in pairs]
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Level.PREFIX
    return "{" + "; ".join(show(v) + (" otherwise" if c == TRUE else f" if {show(c)}") for v, c in pairs) + "}", 10


def _cases_rule(term: Term, changes: Changes) -> Term:
    """The derivative of the selected branch, where the conditions that select it are steady."""
    args, steady, branches = children(term), list[Term](), list[Term]()
    for k in range(0, len(args), 2):
        if wobble := changes[k + 1]:
            steady.append(apply("lt", wobble, 1))  # it is 0 where defined, and unlike "= 0" this is steady in turn
        change = changes[k] or zero_like(args[k])
        branches += [only_where(apply("and", *steady), change) if steady else change, args[k + 1]]
    return apply("cases", *branches)


define(
    _relation("eq", "=", "=", lambda a, b: _in_every_entry(are_equal, a, b)),
    _relation("ne", r"\ne", "≠", lambda a, b: not _in_every_entry(are_equal, a, b)),
    _order("lt", "<", "<"),
    _order("le", r"\le", "≤"),
    _order("gt", ">", ">"),
    _order("ge", r"\ge", "≥"),
    _relation("loewner_lt", r"\prec", "≺", lambda a, b: spectra.is_above(b, a, strictly=True)),
    _relation("loewner_le", r"\preceq", "⪯", lambda a, b: spectra.is_above(b, a, strictly=False)),
    _relation("loewner_gt", r"\succ", "≻", lambda a, b: spectra.is_above(a, b, strictly=True)),
    _relation("loewner_ge", r"\succeq", "⪰", lambda a, b: spectra.is_above(a, b, strictly=False)),
    _connective("not", template(r"\neg @1", "¬@1", Level.NOT), lambda p: not p),
    _connective("and", infix(r"\land", "∧", Level.AND, empty="1"), lambda *args: all(args)),
    _connective("or", infix(r"\lor", "∨", Level.OR, empty="0"), lambda *args: any(args)),
    _connective("xor", infix(r"\oplus", "⊕", Level.OR), lambda *args: sum(args) % 2 == 1),
    _connective("implies", infix(r"\implies", "⟹", Level.IMPLIES), lambda p, q: q or not p),
    _connective("iff", infix(r"\iff", "⟺", Level.IFF), lambda p, q: p == q),
    _connective("indicator", template(r"\mathbb{1}\{#1\}", "1{#1}", Level.POWER), lambda p: p),
    Operator(
        "integer",
        template(r"#1 \in \mathbb{Z}", "#1 ∈ ℤ", Level.RELATION),
        lambda x: truth(is_integer(scalar(x))),
        is_jumpy=True,
    ),
    Operator("cases", _print_cases, derivative=_cases_rule),
)
