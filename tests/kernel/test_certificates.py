"""What the kernel checks by itself, and that no certificate carries over to a false statement."""

import copy
from contextlib import suppress
from functools import cache
from random import Random

import pytest

from verify.elaborate.statements import read_claim
from verify.evidence import verdicts
from verify.evidence.derivations import derivation_from_json, derivation_to_json
from verify.evidence.result import Verdict
from verify.judge import judge
from verify.kernel import Cite, Combination, Contradiction, Derivation, Rejected, Sequent, check
from verify.kernel.lemmas import LEMMAS
from verify.operators import plain
from verify.provers.certificates import certified, normalised
from verify.search import Survey
from verify.sorts import shape_error
from verify.terms import FALSE, Number, Symbol, apply, rewrite, subterms
from verify.terms.storage import to_json

SQUARE = r"A, B \in \mathbb{R}^{n \times n}"
VECTORS = r"u, v \in \mathbb{R}^n"
CLAIMS = [
    (r"\frac{1}{x - 1} - \frac{1}{x + 1} = \frac{2}{x^2 - 1}",),
    (r"\sqrt{a^2 b} = a \sqrt{b}", "a > 0"),
    (r"\log \frac{x^2}{y} = 2 \log x - \log y",),
    (r"\sin 3x = 3 \sin x - 4 \sin^3 x",),
    (r"\Gamma(x + 2) = x (x + 1) \Gamma(x)", "x > 0"),
    (r"(3 - y)^{100} = (y - 3)^{100}",),
    (r"\sqrt{7 + 4 \sqrt{3}} = 2 + \sqrt{3}",),
    (r"t^5 = 5t + 3", "t^2 = t + 1"),
    (r"\max(a, b) + \min(a, b) = a + b",),
    (r"|x| \cdot |x - 2| = 2x - x^2", r"0 \le x", r"x \le 2"),
    (r"x^2 + 5 y^2 \ge 4 x y",),
    (r"a c \le b c + 1", r"a \le b", "c > 0"),
    (r"a + c < d + 2", "a < b", r"b + c \le d + 2"),
    (r"e^{2x} \ge 1 + 2x",),
    (r"x^2 - x = 6 \iff x = 3 \lor x = -2",),
    (r"|x - 1| < 3 \iff -2 < x \land x < 4",),
    (r"3x + 2y = 6 \iff y = 3 - \frac{3}{2} x",),
    (r"(p \implies q) \land (q \implies r) \implies (p \implies r)", r"p, q, r \in \{0, 1\}"),
    (r"\sum_{k=1}^n (2k - 1) = n^2",),
    (r"\sum_{k=1}^n (f(k + 1) - f(k)) = f(n + 1) - f(1)", r"f: \mathbb{R} \to \mathbb{R}"),
    (r"\sum_{i=1}^n (u_i - v_i)^2 = u^\top u - 2 u^\top v + v^\top v", VECTORS),
    (r"\int_0^a (3x^2 + 2x) \, dx = a^3 + a^2",),
    (r"\frac{d}{dx} x^2 e^{3x} = (2x + 3x^2) e^{3x}",),
    (r"\operatorname{tr}(A B^\top + 2 A) = \operatorname{tr}(B A^\top) + 2 \operatorname{tr}(A)", SQUARE),
    (r"A (I + B A)^{-1} = (I + A B)^{-1} A", SQUARE),
    (r"\nabla_u (u - v)^\top A (u - v) = 2 A (u - v)", SQUARE, VECTORS, r"A \succ 0"),
    (r"\det(2 A B) = 2^n \det(B) \det(A)", SQUARE),
    (r"\operatorname{Var}(3X + 1) = 9 E[X^2] - 9 E[X]^2", r"X \text{ random}"),
    (r"E[(X + Y)^2] = E[X^2] + E[Y^2]", r"X \perp Y", "E[X] = 0"),
    (r"E[X (X - 1)] = \lambda^2", r"X \sim \operatorname{Poisson}(\lambda)"),
]
TURNED = {"le": "gt", "ge": "lt", "lt": "gt", "gt": "le", "and": "or", "or": "and", "sin": "cos", "max": "min"}


@cache
def proof_of(text, *givens):
    goal = verdicts.sequent_of(read_claim(text, givens)[0].problem)
    return goal, normalised(goal, 10_000) or certified(goal, 10_000)


def is_accepted(goal, stored):
    with suppress(Rejected, KeyError, TypeError, ValueError, IndexError, AttributeError):
        return bool(check(goal, derivation_from_json(stored), lambda *_: False))
    return False


def false_variants(goal):
    """The statement with one hypothesis left out or one part changed, where the evaluator finds a counterexample."""
    variants = [Sequent(tuple(one for one in goal.hypotheses if one != left), goal.claim) for left in goal.hypotheses]
    for old in subterms(goal.claim):
        new = apply(TURNED[old.op], *old.children) if old.op in TURNED else old + 1 if isinstance(old, Number) else old
        new = old.children[0] if old.op in ("neg", "transpose", "abs") else new
        changed = rewrite(goal.claim, lambda part, old=old, new=new: new if part == old else part)
        variants += [Sequent(goal.hypotheses, changed)] * (new != old and not shape_error(changed))
    if goal.claim.op == "eq":
        variants.append(Sequent(goal.hypotheses, apply("eq", 2 * goal.claim.children[0], goal.claim.children[1])))
    for variant in variants:
        survey = Survey(verdicts.problem_of(variant))
        survey.extend(20, 10_000)
        yield from [variant] * bool(survey.failure)


def mutated(stored, terms, rng):
    """With one entry replaced, left out or doubled."""
    places, pending = [], [whole := copy.deepcopy(stored)]
    while pending:
        node = pending.pop()
        keys = range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ()
        places += [(node, key) for key in keys]
        pending += [node[key] for key in keys if key != "term"]
    node, key = rng.choice(places)
    term = {"term": to_json(rng.choice(terms))}
    if key == "term":
        node[key] = term["term"]
    elif key == "rule":
        node[key] = rng.choice(
            ["hypothesis", "split", "assume", "suppose not", "combination", "pointwise", "congruence"]
        )
    elif isinstance(node[key], str):
        node[key] = rng.choice([*LEMMAS])
    elif key in ("lemmas", "products"):
        node[key].append(rng.choice([*LEMMAS]) if key == "lemmas" else [term] * rng.choice([1, 2]))
    elif isinstance(node, list):
        node[key : key + 1] = rng.choice([[], [node[key]] * 2])
    else:
        node[key] = node[key][::-1] if len(node[key]) > 1 else []
    return whole


@pytest.mark.parametrize("statement", CLAIMS, ids=lambda statement: statement[0])
def test_the_kernel_checks_it_to_the_leaves(statement):
    goal, derivation = proof_of(*statement)
    assert is_accepted(goal, derivation_to_json(derivation))
    result = judge(verdicts.problem_of(goal))
    assert (result.verdict, result.evidence.trusts) == (Verdict.PROVED, ())


def test_ten_thousand_certificates_prove_no_false_statement():
    rng, count = Random(0), 0
    for goal, derivation in (proof_of(*statement) for statement in CLAIMS):
        stored, variants = derivation_to_json(derivation), [*false_variants(goal)]
        assert variants, plain(goal.claim)
        for variant in variants:
            assert not is_accepted(variant, stored), plain(variant.claim)
            assert not certified(variant, 1_500)
        for variant in rng.choices(variants, k=340):
            terms = [part for term in (variant.claim, *variant.hypotheses) for part in subterms(term)]
            assert not is_accepted(variant, mutated(stored, terms, rng))
            count += 1
    assert count >= 10_000


x, y, X = Symbol("x"), Symbol("y"), Symbol("X", random=True)


@pytest.mark.parametrize(
    ("rule", "goal"),
    [
        (Combination((), ((1 / x, apply("eq", x * y, 0)),)), Sequent((apply("eq", x * y, 0),), apply("eq", y, 0))),
        (Combination((), ((apply("sqrt", x),) * 2,)), Sequent((), apply("ge", x, 0))),
        (Combination(("square root",), ((apply("sqrt", x),) * 2,)), Sequent((), apply("ge", x, 0))),
        (Combination((), ((apply("gt", x, 0),),)), Sequent((), apply("gt", x, 0))),
        (Combination(), Sequent((apply("ge", x, 0),), FALSE)),
        (Cite("trichotomy", (X,)), Sequent((), apply("eq", X, 0))),
        (Cite("trichotomy", (apply("arcsin", x),)), Sequent((), apply("le", x, 1))),
        (Cite("square root", (x,)), Sequent((), apply("ge", x, 0))),
        (
            Cite("tangent of log", (x,)),
            Sequent((), apply("implies", apply("eq", y, 0), apply("le", apply("log", x), x))),
        ),
        (Contradiction(), Sequent((), apply("gt", X, 0))),
    ],
)
def test_a_misuse_is_rejected(rule, goal):
    with pytest.raises(Rejected):
        rule.premises(goal)


def test_a_cited_value_must_be_shown_to_be_defined():
    premises = Cite("tangent of log", (x,)).premises(Sequent((), apply("gt", x, 0)))
    assert premises[1].claim == apply("gt", x, 0)
    assert not premises[1].hypotheses


def test_a_rejected_certificate_proves_nothing():
    problem = read_claim("x^2 = x x")[0].problem
    result = verdicts.by_the_kernel(problem, Derivation(Contradiction()), {})
    assert result.verdict is Verdict.OPEN
    assert "the kernel rejects it" in result.reason


def test_a_proof_is_told_in_words():
    shown = judge(read_claim(r"x^2 = 9 \iff x = 3 \lor x = -3")[0].problem).evidence.shown
    assert shown[0] == ("proof", "Assume x² = 9, to show x = 3 ∨ x = -3.")
    assert ("", "If x = -3:") in shown
