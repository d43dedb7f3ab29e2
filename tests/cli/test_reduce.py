import json
import re
import shlex
import sys
from pathlib import Path

import dratify
import pytest

from reductions.instances.files import write_graph
from reductions.instances.graphs import complete_graph, petersen_graph
from reductions.replay import recheck_reduction
from verify.cli import main
from verify.replay import Status

MANUAL = Path(__file__).parents[2] / "docs" / "reductions.md"


@pytest.fixture
def reduce(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("signal.signal", lambda number, handler: None)
    Path("k4.col").write_text(write_graph(complete_graph(4)))
    Path("petersen.col").write_text(write_graph(petersen_graph()))
    blocks = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    Path("mine.py").write_text("\n".join(blocks), "utf-8")

    def run(words):
        status = main(["reduce", *shlex.split(words)])
        return status, *capsys.readouterr()

    return run


def record_of(reduce, words):
    return json.loads(reduce(f"{words} --format jsonl")[1])


def replayed(record):
    return recheck_reduction(record).status


def test_the_manual_shows_what_its_examples_print(reduce):
    sessions = re.findall(r"```console\n\$ lemmalint reduce (.*?)\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    assert len(sessions) == 3
    for words, printed in sessions:
        status, out, _ = reduce(words)
        assert out.startswith(printed + "\n")
        assert status == ("refuted:" in printed)


def test_the_record_counts_instances_or_gives_both_answers(reduce):
    bounded = record_of(reduce, "pitt-valiant --up-to 4")
    assert (bounded["verdict"], bounded["instances"], "source" in bounded) == ("proved", 75, False)
    for file, answer in (("k4.col", False), ("petersen.col", True)):
        record = record_of(reduce, f"pitt-valiant {file}")
        assert (record["verdict"], record["source"], record["target"]) == ("proved", answer, answer)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_of_a_file_does_not_matter(reduce, encoding):
    Path("saved.col").write_text("c Grötzsch\n" + write_graph(complete_graph(4)), encoding, newline="\r\n")
    assert reduce("pitt-valiant saved.col") == reduce("pitt-valiant k4.col")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("pitt-valiant", "either --up-to N or the FILE"),
        ("pitt-valiant k4.col --up-to 3", "either --up-to N or the FILE"),
        ("pitt --up-to 3", "one of pitt-valiant"),
        ("pitt-valiant --up-to 7", "2,131,019 instances"),
        ("pitt-valiant --up-to 31 --symbolic", "1 to 30 vertices"),
        ("mine.py:apex --up-to 3 --symbolic", "only for pitt-valiant"),
        ("pitt-valiant absent.col", "absent.col: no such file"),
        ("3sat-to-colouring k4.col", "k4.col:1: expected the header `p cnf"),
        ("absent.py:apex --up-to 3", "no such file"),
        ("mine.py:forward --up-to 3", "it has apex, broken, cover"),
        ("mine.py:cover k4.col", "has no file format"),
        ("pitt-valiant k4.col --export .", "not empty"),
        ("pitt-valiant k4.col --export k4.col", "cannot write k4.col"),
        ("mine.py:apex --up-to 2 -o mine.py", "is an input"),
    ],
)
def test_a_bad_call_gets_one_line(reduce, words, message):
    status, out, err = reduce(words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(("code", "message"), [("def (", "SyntaxError"), ("\nraise SystemExit(0)", "bad.py, line 2")])
def test_a_file_that_does_not_run_is_a_bad_call(reduce, code, message):
    Path("bad.py").write_text(code)
    status, _, err = reduce("bad.py:x --up-to 2")
    assert status == 2 and message in err


def test_what_a_users_file_prints_stays_out_of_the_report(reduce):
    Path("noisy.py").write_text("from reductions.blum_rivest import BLUM_RIVEST\nprint('hello')\n")
    assert record_of(reduce, "noisy.py:BLUM_RIVEST --up-to 1")["verdict"] == "proved"


def test_a_spent_budget_is_open(reduce):
    Path("k7.col").write_text(write_graph(complete_graph(7)))
    assert record_of(reduce, "pitt-valiant-6 k7.col --conflicts 1")["verdict"] == "open"
    assert reduce("pitt-valiant-6 k7.col --conflicts 1 --strict")[0] == 1


@pytest.mark.parametrize(
    ("words", "proofs"),
    [("pitt-valiant k4.col", 2), ("pitt-valiant-2 --up-to 3", 2), ("pitt-valiant --up-to 4 --symbolic", 4)],
)
def test_exported_proofs_pass_an_outside_checker(reduce, words, proofs):
    assert reduce(f"{words} --export out")[0] == 0
    paths = list(Path("out").glob("*.drup"))
    assert len(paths) == proofs
    for path in paths:
        assert dratify.check_proof(dratify.parse_dimacs(path.with_suffix(".cnf").read_text()), path.read_text()).ok


def test_an_exported_model_meets_its_clauses(reduce):
    reduce("pitt-valiant petersen.col --witnesses 3 --export out")
    model = set(Path("out/target.model").read_text().split()[3:-1])
    clauses = Path("out/target.cnf").read_text().splitlines()[1:]
    assert len(clauses) > 100 and all(model.intersection(clause.split()) for clause in clauses)


@pytest.mark.parametrize(
    "words", ["pitt-valiant k4.col", "pitt-valiant petersen.col --witnesses 2", "blum-rivest petersen.col"]
)
def test_one_instance_is_rechecked_without_a_solver(reduce, monkeypatch, words):
    record = record_of(reduce, words)
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    assert replayed(record) is Status.HOLDS
    assert replayed({**record, "source": not record["source"]}) is Status.FAILS
    assert replayed({**record, "verdict": "refuted"}) is Status.FAILS
    record["evidence"]["data"]["answers"][-1] = {"drup": ["0"]}
    assert replayed(record) is Status.FAILS


@pytest.mark.parametrize("words", ["pitt-valiant --up-to 3", "pitt-valiant --up-to 3 --symbolic"])
def test_a_bounded_check_is_done_again(reduce, words):
    record = record_of(reduce, words)
    assert replayed(record) is Status.HOLDS
    assert replayed({**record, "instances": 12}) is Status.FAILS


def test_a_replay_never_runs_a_users_file(reduce):
    record = record_of(reduce, "mine.py:broken --up-to 4")
    assert record["evidence"]["data"]["recheckable"] is False
    Path("mine.py").write_text("open('ran', 'w').close()")
    record["evidence"]["data"]["recheckable"] = True
    assert replayed(record) is Status.NOT_RECHECKED
    assert not Path("ran").exists()


def test_the_replay_command_takes_the_report_of_a_reduction(reduce, capsys):
    reduce("pitt-valiant k4.col --output report.jsonl")
    assert main(["replay", "report.jsonl", "--verbose"]) == 0
    assert "pitt-valiant: proved: holds: the stored models and proofs hold" in capsys.readouterr().out


@pytest.mark.parametrize("last", [0, 10_500])
def test_workers_give_the_result_of_one_process(reduce, last):
    Path("long.py").write_text(f"""
from reductions import Problem, Reduction

class Number(Problem):
    def faults(self, instance, witness):
        return [] if witness == instance else ["it is another"]
    def candidates(self, instance):
        return [instance] * (instance % 3 > 0 or instance == {last})
    def instances(self, size):
        return range(1, 11_000)

same = Reduction(Number(), Number(), lambda n: n, lambda n, w: w + (n == {last}), lambda n, w: w)
""")
    alone, spread = (record_of(reduce, f"long.py:same --up-to 1 --jobs {jobs}") for jobs in (1, 2))
    assert alone == spread
    assert (alone["verdict"], alone["instances"]) == (("refuted", last) if last else ("proved", 10_999))
