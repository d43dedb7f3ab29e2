"""The signs and ranges that go unsaid."""

from collections.abc import Iterable, Iterator
from functools import reduce

from verify.elaborate.conventions.proposals import Subject, Variant, guessed
from verify.kernel.forms import flattened
from verify.operators import ORDERS, is_infinite, is_random, is_scalar, kind_of, loose_shape, same_size, zero_like
from verify.terms import (
    INFINITY,
    ONE,
    Bind,
    Given,
    Kind,
    Role,
    Symbol,
    Term,
    apply,
    bind,
    children,
    letters,
    mentions,
    op_of,
    subterms,
)

_CONSTANTS = (r"\eta", r"\epsilon", r"\varepsilon", r"\delta", "C")
_OF_ESTIMATES = (r"\alpha", r"\beta", r"\gamma", *"LRBGKD")
_OF_POSITIVES = ("log", "logb", "sqrt", "gamma", "beta", "polygamma")


def _symbol(name: Term) -> Symbol:
    symbol = name if isinstance(name, Symbol) else children(name)[0]
    assert isinstance(symbol, Symbol)
    return symbol


def _letter(name: Term) -> str:
    return _symbol(name).name.partition("_")[0].replace("{}", "").rstrip("}").rpartition("{")[2]


def _names(subject: Subject) -> list[Term]:
    """Its letters, and the members of families whose indices are free, unless the text gives them a range."""
    claim = subject.claim
    symbols = sorted((s for s in letters(claim) if s.role is Role.VARIABLE and not s.opaque), key=lambda s: s.name)
    members = [part for part in subterms(claim) if op_of(part) == "member" and part.free <= claim.free]
    names = [*symbols, *(member for member in members if isinstance(children(member)[0], Symbol))]
    return [name for name in names if not subject.is_spoken_for(name)]


def _is_real(name: Term) -> bool:
    return is_scalar(name) and kind_of(name) is Kind.REAL


def _is_square(name: Term) -> bool:
    return not is_scalar(name) and same_size(*loose_shape(name))


def _positive(name: Term) -> Given:
    return guessed(apply("gt" if is_scalar(name) else "loewner_gt", name, zero_like(name)))


def deviations(subject: Subject) -> Iterator[Given]:
    """The letters whose squares are variances."""
    parts = [part for term in (subject.claim, *subject.facts) for part in subterms(term)]
    variances = [part.children[1] for part in parts if part.op == "normal_law"]
    variances += [fact for fact in subject.facts if any(side.op == "variance" for side in fact.children)]
    squares = {part for variance in variances for part in subterms(variance)}
    return (_positive(name) for name in _names(subject) if _is_real(name) and name**2 in squares)


def ordered_limits(subject: Subject) -> Iterator[Given]:
    """A sum that starts just after k, as the rest of a longer one does, may be empty."""
    for part in subterms(subject.claim):
        if part.op in ("sum", "product") and not any(map(is_infinite, ends := part.children[1:])):
            low, high = ends
            is_open = low.free and high.free and low.free != high.free and low.free | high.free <= subject.claim.free
            if is_open and not any(low.free | high.free <= fact.free for fact in subject.facts):
                yield guessed(
                    apply("le", low.children[0] if low.children[1:] == (ONE,) and low.op == "add" else low, high)
                )


def scales(subject: Subject) -> Iterator[Given]:
    """A matrix with two different subscripts, as Σ₁₂ has, is a block that need not be definite."""
    for name in _names(subject):
        is_whole = len(set(_symbol(name).name.partition("_")[2]) - set("{},")) < 2
        is_covariance = _is_square(name) and _letter(name) in (r"\Sigma", r"\Lambda") and is_whole
        if is_covariance or (_is_real(name) and _letter(name) == r"\sigma"):
            yield _positive(name)


def constants(subject: Subject) -> Iterator[Given]:
    """η, ε, δ and C in any inequality; beside a norm or a mean, also the other usual names of constants."""
    if subject.claim.op in ORDERS:
        usual = _CONSTANTS + _OF_ESTIMATES * mentions(subject.claim, "norm", "spectral", "expectation")
        names = (name for name in _names(subject) if _is_real(name) and not _symbol(name).random)
        yield from (_positive(name) for name in names if _letter(name) in usual)


def rates(subject: Subject) -> Iterator[Given]:
    """In an inequality, where the exponent counts steps."""
    claim = subject.claim
    for base, count in (part.children for part in subterms(claim) if claim.op in ORDERS and part.op == "pow"):
        is_rate = base.op == "add" and base.children[0] == ONE and [one.op for one in base.children[1:]] == ["neg"]
        is_counted = isinstance(count, Symbol) and count.name in tuple("kKtT") and count in claim.free
        if is_rate and is_counted and base.free <= claim.free and _is_real(base) and not is_random(base):
            yield guessed(apply("ge", base, 0))


def lengths(subject: Subject) -> Iterator[Given]:
    products = [part.children for part in subterms(flattened(subject.claim)) if part.op == "mul"]
    moduli = {
        one for factors in products if mentions(factors[-1], "imaginary") and factors[-1].op == "exp" for one in factors
    }
    has_sigma = any(_letter(symbol) == r"\sigma" for symbol in letters(subject.claim))
    for name in filter(_is_real, _names(subject)):
        is_deviation = _letter(name) == "s" and has_sigma and name**2 in subterms(subject.claim)
        yield from [_positive(name)] * (is_deviation or (_letter(name) == "r" and name in moduli))


def probabilities(subject: Subject) -> Iterator[Given]:
    sums = [part.children for part in subterms(flattened(subject.claim)) if part.op == "add"]
    for name in (addends[1].children[0] for addends in sums if addends[0] == ONE and addends[1].op == "neg"):
        is_named = (isinstance(name, Symbol) or name.op == "member") and _letter(name) == "p"
        if is_named and _is_real(name) and not subject.is_spoken_for(name):
            for bound in (apply("gt", name, 0), apply("lt", name, 1)):
                indices = sorted(name.free - subject.claim.free, key=hash)
                yield guessed(reduce(lambda fact, index: bind("forall", index, fact), indices, bound))


def radicands(subject: Subject) -> Iterator[Given]:
    """Not the one unknown of an equation, whose roots outside the domain are just what to look out for."""
    under = {name for part in subterms(subject.claim) for name in _must_be_positive(part)}
    is_solving = subject.step.sign is not None and subject.step.sign.sign in (r"\iff", r"\implies")
    if not (is_solving and len(subject.claim.free) == 1):
        yield from (
            _positive(name) for name in _names(subject) if name in under and (_is_real(name) or _is_square(name))
        )


def _must_be_positive(part: Term) -> Iterator[Term]:
    is_real_power = op_of(part) == "pow" and kind_of(children(part)[1]) > Kind.INTEGER
    pending = (
        list(children(part)[: 1 + (op_of(part) == "beta")]) if op_of(part) in _OF_POSITIVES or is_real_power else []
    )
    while pending:
        yield (term := pending.pop())
        if op_of(term) in ("mul", "div", "det") or (op_of(term) == "add" and op_of(part) in ("gamma", "beta")):
            pending += children(term)
        elif op_of(term) == "pow" and op_of(children(term)[0]) == "det":
            pending.append(children(term)[0])


def index_slots(term: Term) -> Iterator[tuple[tuple[Term, int], Term]]:
    """Each index in the term, with the family and the place that it stands in."""
    for part in subterms(term):
        if op_of(part) in ("member", "entry"):
            family, *indices = children(part)
            yield from (((family, place), index) for place, index in enumerate(indices))


def ranges_of(claim: Term) -> dict[tuple[Term, int], Term]:
    """The last index of each family that a sum or product runs through from 1."""
    binders = [p for p in subterms(claim) if isinstance(p, Bind) and p.op in ("sum", "product") and p.args[0] == ONE]
    binders = [binder for binder in binders if isinstance(binder.args[1], Symbol) and binder.args[1] in claim.free]
    return {slot: b.args[1] for b in binders for slot, index in index_slots(b.body) if index == b.variable}


def index_bounds(subject: Subject) -> Iterator[Given]:
    ranges = ranges_of(claim := subject.claim)
    for slot, index in index_slots(claim):
        if isinstance(index, Symbol) and index in claim.free and ranges.get(slot, index) != index:
            yield guessed(apply("le", index, ranges[slot]))


def is_unnamed(size: Term) -> bool:
    """Whether it is a size that was inferred, and named after its matrix."""
    return isinstance(size, Symbol) and size.name.startswith(("n_{", "m_{"))


def sizes(subject: Subject) -> Iterator[Given]:
    """Matrices whose size the page never gave have the one size that the step names, as in tr(I_n) or Σᵢ Aᵢᵢ."""
    claim = subject.claim
    limits = {arg for part in subterms(claim) if isinstance(part, Bind) for arg in part.args}
    indices = {symbol for _, index in index_slots(claim) for symbol in index.free}
    naturals = {symbol for symbol in claim.free - limits - indices if symbol.kind is Kind.NATURAL and not symbol.role}
    unnamed = {size for symbol in claim.free for size in symbol.shape if size in naturals and is_unnamed(size)}
    if len(unnamed) == 1 and len(named := naturals - unnamed) == 1 and next(iter(named)).name not in ("t", "T"):
        yield guessed(apply("eq", *unnamed, *named))
    for (whole, place), count in ranges_of(claim).items():
        if isinstance(whole, Symbol) and not whole.role and is_unnamed(size := whole.shape[place]) and size != count:
            yield guessed(apply("eq", size, count))


def allowances(subject: Subject) -> Iterable[Variant]:
    """Hypotheses that go unsaid so often that a step which needs one of them is no slip."""
    claim, names = subject.claim, _names(subject)
    reals = [name for name in names if _is_real(name)]
    usual = [_positive(name) for name in names if _is_real(name) or _may_be_definite(name, claim)]
    usual += _positive_members(subject) if claim.op in ORDERS else ()
    found = [usual, [guessed(apply("eq", apply("abs", name), 1)) for name in reals if _is_lost_square(name, claim)]]
    if op_of(claim) != "eq" or mentions(claim, "abs", "sqrt", "max", "min"):
        found.append([*usual, *(guessed(apply("lt", name, 1)) for name in reals)])
    ranges = [
        part.children[1:] for part in subterms(claim) if part.op in ("sum", "product") and part.free <= claim.free
    ]
    found.append([guessed(apply("le", *ends)) for ends in ranges if _may_be_empty(*ends)])
    return [Variant(tuple(givens)) for givens in found if givens]


def _positive_members(subject: Subject) -> Iterator[Given]:
    """Of the families that a sum runs through, as weights do."""
    claim = subject.claim
    for member in (part for part in subterms(claim) if part.op == "member" and not part.free <= claim.free):
        if isinstance(member.children[0], Symbol) and _is_real(member) and not subject.is_spoken_for(member):
            indices = sorted(member.free - claim.free, key=hash)
            yield guessed(
                reduce(lambda fact, k: bind("forall", k, fact, ONE, INFINITY), indices, apply("gt", member, 0))
            )


def _may_be_empty(low: Term, high: Term) -> bool:
    return bool(high.free) and not is_infinite(low) and not (low == ONE and isinstance(high, Symbol))


def _may_be_definite(matrix: Term, claim: Term) -> bool:
    """A, B, X and Y name general matrices, unless they stand in a quadratic form."""
    products = [part.children for part in subterms(flattened(claim)) if part.op == "mul"]
    triples = (triple for args in products for triple in zip(args, args[1:], args[2:], strict=False))
    forms = (middle for first, middle, last in triples if first == apply("transpose", last))
    return _is_square(matrix) and (_letter(matrix) not in tuple("ABXY") or any(matrix in subterms(m) for m in forms))


def _is_lost_square(name: Term, claim: Term) -> bool:
    """Whether it stands within a square on one side and is never squared on the other, as a sign ±1 may."""
    squares = ([part.children[0] for part in subterms(side) if part.op == "pow"] for side in claim.children)
    return sorted(any(name in subterms(base) for base in bases) for bases in squares) == [False, True]
