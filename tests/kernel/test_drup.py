import random
from itertools import combinations, product

import dratify
import pytest

from verify.evidence.bounded import Failure, for_all, no_model
from verify.evidence.cnf import Cnf, Undecided
from verify.evidence.result import Verdict
from verify.evidence.sat import Satisfied, Unsatisfiable, restore, solve
from verify.kernel import drup


def formula(variables, clauses):
    cnf = Cnf()
    for _ in range(variables):
        cnf.choice()
    for clause in clauses:
        cnf.add(*clause)
    return cnf


def pigeonhole(holes):
    cnf = Cnf()
    seats = [[cnf.choice() for _ in range(holes)] for _ in range(holes + 1)]
    for row in seats:
        cnf.add(*row)
    for (a, b), hole in product(combinations(seats, 2), range(holes)):
        cnf.add(-a[hole], -b[hole])
    return cnf


def random_clause(rng, variables, width):
    return [rng.choice((-1, 1)) * rng.randint(1, variables) for _ in range(width)]


def has_model(variables, clauses):
    models = map(set, product(*((v, -v) for v in range(1, variables + 1))))
    return any(not any(map(model.isdisjoint, clauses)) for model in models)


def accepts(cnf, proof):
    try:
        drup.check(cnf.clauses, proof)
    except drup.BadProof:
        return False
    return True


def second_opinion(cnf, proof):
    return dratify.check_proof(dratify.parse_dimacs(cnf.dimacs()), "\n".join(proof), check_rat=False).ok


def test_answers_agree_with_brute_force():
    rng, seen = random.Random(1), set()
    for _ in range(300):
        clauses = [random_clause(rng, 6, rng.choice((1, 2, 3, 3, 3, 3))) for _ in range(rng.randint(0, 25))]
        answer = solve(formula(6, clauses))
        assert isinstance(answer, Satisfied) == has_model(6, clauses)
        seen.add(type(answer))
    assert seen == {Satisfied, Unsatisfiable}


def test_no_proof_refutes_a_satisfiable_formula():
    rng = random.Random(2)
    for _ in range(400):
        clauses = [random_clause(rng, 5, 3) for _ in range(16)]
        proof = []
        for _ in range(25):
            line = " ".join(map(str, [*random_clause(rng, 5, rng.randint(1, 3)), 0]))
            # Keep the lines that pass, so that the proof gets as far as it can.
            try:
                drup.check(clauses, [*proof, line])
            except drup.BadProof as error:
                proof += [line] * ("ends before" in str(error))
            else:
                assert not has_model(5, clauses)
                break


def test_the_checker_agrees_with_an_independent_one_on_corrupted_proofs():
    rng, cnf = random.Random(3), pigeonhole(4)
    whole = solve(cnf).proof
    assert accepts(cnf, whole) and second_opinion(cnf, whole)
    lemmas, outcomes = [line for line in whole if not line.startswith("d")], []
    for _ in range(200):
        proof, place = list(lemmas), rng.randrange(len(lemmas) - 1)
        first, *rest = proof[place].split()
        proof[place : place + 1] = rng.choice(([], [" ".join(rest)], [" ".join([str(-int(first)), *rest])]))
        outcomes.append(accepts(cnf, proof))
        assert outcomes[-1] == second_opinion(cnf, proof)
    assert 0 < sum(outcomes) < 100


@pytest.mark.parametrize(
    ("proof", "cause"),
    [
        ([], "ends before"),
        (["0"], "line 1 of the proof does not follow"),
        (["d 1 2 0", "1 0", "0"], "line 2 of the proof does not follow"),
        (["1 x 0"], "not a list of integers"),
        (["1"], "one 0"),
        (["1 0 2 0"], "one 0"),
    ],
)
def test_a_bad_proof_gets_its_cause(proof, cause):
    clauses = [[1, 2], [1, -2], [-1, 2], [-1, -2]]
    drup.check(clauses, ["c a comment", "1 0"])
    with pytest.raises(drup.BadProof, match=cause):
        drup.check(clauses, proof)


@pytest.mark.parametrize("clauses", [[[]], [[1], [-1]]])
def test_a_plain_contradiction_still_has_a_proof(clauses, capfd):
    cnf = formula(1, clauses)
    assert second_opinion(cnf, solve(cnf).proof)
    assert capfd.readouterr().out == ""


def test_a_spent_budget_is_no_answer():
    with pytest.raises(Undecided, match="10 conflicts"):
        solve(pigeonhole(7), conflicts=10)


@pytest.mark.parametrize("literal", [0, 3, 2**40, "x", 1.0])
def test_a_stray_literal_never_reaches_the_solver(literal):
    with pytest.raises(Undecided, match="no literal"):
        solve(formula(2, [[literal]]))


@pytest.mark.parametrize("stored", [{"true": [2]}, {"drup": ["0"]}, {"true": "1"}, None])
def test_a_stored_answer_is_checked(stored):
    cnf = formula(2, [[1], [1, 2]])
    assert restore(cnf, {"true": [1]}).model == {1, -2}
    with pytest.raises(Undecided):
        restore(cnf, stored)


def test_the_counter_counts():
    for count, bits in product(range(6), product((-1, 1), repeat=4)):
        cnf = formula(4, [[sign * v] for v, sign in enumerate(bits, 1)])
        cnf.at_least(count, [1, 2, 3, 4])
        assert isinstance(solve(cnf), Satisfied) == (bits.count(1) >= count)


def test_no_cases_prove_nothing():
    assert for_all("nothing", [], lambda case: None).verdict is Verdict.OPEN


def test_a_model_refutes_only_when_it_is_confirmed():
    assert no_model("x", formula(1, [[1]]), lambda model: None).verdict is Verdict.OPEN
    assert no_model("x", formula(1, [[1]]), lambda model: Failure("It fails.")).verdict is Verdict.REFUTED


def test_the_evidence_holds_the_proof():
    data = no_model("x", pigeonhole(3), lambda model: None).evidence.data
    assert isinstance(restore(pigeonhole(3), data), Unsatisfiable)
