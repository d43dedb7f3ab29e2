import json
import pickle

import pytest

from fuzz.claims import generated
from verify.terms import ONE, Kind, Symbol, bind, substitute
from verify.terms.storage import from_json, to_json

i, n, m = (Symbol(name, kind=Kind.NATURAL) for name in "inm")


def test_substitution_captures_no_variable():
    total = substitute(bind("sum", i, i * m, 1, n), {m: i})
    assert total.variable != i
    assert total.body == total.variable * i


def test_substitution_reaches_shapes():
    assert substitute(Symbol("v", (n, ONE)), {n: m}) == Symbol("v", (m, ONE))


def test_terms_survive_storage():
    for claim in (generated(seed).problem.claim for seed in range(60)):
        assert from_json(json.loads(json.dumps(to_json(claim)))) == claim
        assert pickle.loads(pickle.dumps(claim)) == claim


@pytest.mark.parametrize("data", [None, ["0x1", "0x0"], {"op": 3, "args": []}, {"name": "x"}])
def test_what_is_no_stored_term_is_refused(data):
    with pytest.raises(ValueError, match="not a stored term"):
        from_json(data)
