from contextlib import closing

import pytest

import verify.judge
from verify.engine.cache import Cache
from verify.engine.checker import Checker
from verify.engine.task import Options
from verify.terms import Given, Problem, Symbol, apply

X = Symbol("x")


def problem(bound=0, line=1):
    return Problem(apply("eq", apply("abs", X), X), (Given("x is large", facts=(apply("ge", X, bound),), line=line),))


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("verify.engine.limits.signal.setitimer", lambda *_: (0, 0))  # the clocks are pytest's
    with closing(Cache(tmp_path / "db")) as cache:
        yield cache


def test_a_step_is_judged_again_when_its_context_changes_but_not_when_it_moves(cache, monkeypatch):
    judged, judge = [], verify.judge.judge
    monkeypatch.setattr(verify.judge, "judge", lambda problem: judged.append(problem) or judge(problem))
    checker = Checker(Options(), cache)
    assert checker.judge(problem()).verdict == "proved"
    assert checker.judge(problem(line=9)).givens == problem(line=9).givens
    assert len(judged) == 1
    assert checker.judge(problem(bound=-1)).verdict == "refuted"


def test_a_call_that_ended_a_worker_is_open_and_is_not_remembered(cache):
    result = Checker(Options(), cache, fatal={".1": "ran out of time", ".2": "again"}).judge(problem())
    assert (result.verdict, result.reason, result.is_transient) == ("open", "ran out of time", True)
    assert Checker(Options(), cache).judge(problem()).verdict == "proved"


def test_the_search_alone_gets_a_turn_after_a_call_has_ended_a_worker(cache):
    result = Checker(Options(), cache, fatal={".1": "ran out of time"}).judge(problem(bound=-1))
    assert (result.verdict, result.is_transient) == ("refuted", True)
