import pytest


@pytest.mark.parametrize(
    ("words", "status", "verdict"),
    [
        ([r"\sqrt{x^2} = x", "--given", r"x \ge 0"], 0, "proved"),
        ([r"\sqrt{x^2} = x"], 1, "refuted"),
        (["-x=|x|", "-g", "-1>x"], 0, "proved"),
        ([r"x = \frac{1}{"], 3, "open"),
        ([r"x = \frac{1}{", "--strict"], 1, "open"),
    ],
)
def test_the_status_follows_the_verdict(lemmalint, words, status, verdict):
    run = lemmalint("claim", *words)
    assert (run.status, run.out.split(":")[0]) == (status, verdict)


def test_the_worst_link_decides_a_chain(lemmalint):
    claim = "(x+1)^2 = x^2 + 2x + 1 = x^2 + 1 = 1 + x^2"
    [record] = lemmalint("claim", claim, "--format", "jsonl").records
    assert (record["verdict"], record["link"]) == ("refuted", 1)
    assert [link["verdict"] for link in record["links"]] == ["proved", "refuted", "proved"]
    assert record["statement"] == {"claim": claim, "given": []}


def test_a_finding_comes_with_its_repair_unless_that_is_turned_off(lemmalint):
    words = ("claim", "(a-b)^2 = a^2 + 2ab + b^2", "--format", "jsonl")
    assert lemmalint(*words).records[0]["repair"]["verdict"] == "proved"
    assert lemmalint(*words, "--no-repairs").records[0]["repair"] is None


@pytest.mark.parametrize(
    "words", [[], ["prove"], ["claim"], ["claim", " "], ["claim", "x=x", "--jobs", "0"], ["check"], ["check", "--what"]]
)
def test_a_bad_call_is_status_2_with_a_message(lemmalint, words):
    run = lemmalint(*words)
    assert (run.status, run.out) == (2, "")
    assert "error" in run.err


def test_a_scheduler_address_of_no_known_kind_is_a_bad_call(lemmalint):
    run = lemmalint("claim", "x = x", "--scheduler", "pigeon://127.0.0.1")
    assert run.status == 2
    assert "pigeon" in run.err


def test_version(lemmalint):
    assert lemmalint("--version").out.startswith("lemmalint 0.")
