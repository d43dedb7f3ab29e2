import copy
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from verify.cli import main
from verify.evidence.atoms import with_atoms
from verify.evidence.verdicts import is_live
from verify.replay import Status, recheck
from verify.terms import INFINITY, Kind, Problem, Role, Symbol, apply, as_term, bind

ROOT = Path(__file__).parents[2]
SQUARE = [r"A, B \in \mathbb{R}^{n \times n}"]
CLAIMS = {
    "root": (r"\sqrt{x^2} = x", []),
    "product": ("AB = BA", SQUARE),
    "gradient": (r"\nabla_A \operatorname{tr}(AB) = B", SQUARE),
    "sum": (r"\sum_{k=1}^n f(k) = n f(n)", [r"f: \mathbb{R} \to \mathbb{R}"]),
    "integral": (r"\int_0^a x^2 \, dx = a^3", []),
    "chance": ("E[X^2] = E[X]^2", [r"X \text{ random}"]),
    "identity": ("(x + 1)^2 = x^2 + 2x + 1 = x (x + 2) + 1", []),
    "inverse": ("(AB)^{-1} = B^{-1} A^{-1}", SQUARE),
    "solver": (r"x^4 + y^4 + 2 \ge 4xy", []),
    "logic": (r"(p \land q) \implies (p \lor q)", [r"p, q \in \{0, 1\}"]),
    "number": (r"2^{10} > 10^3", []),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    lines = (json.dumps({"id": name, "claim": claim, "given": givens}) for name, (claim, givens) in CLAIMS.items())
    (folder / "claims.jsonl").write_text("\n".join(lines))
    options = ["--no-cache", "--no-repairs", "--output", str(folder / "report.jsonl")]
    assert main(["check", str(folder / "claims.jsonl"), *options]) == 1
    return folder / "report.jsonl"


@pytest.fixture
def records(report):
    return {record["id"]: record for record in map(json.loads, report.read_text().splitlines())}


def test_a_true_report_holds_and_names_its_solvers(report, capsys):
    assert main(["replay", str(report)]) == 0
    output = capsys.readouterr().out
    assert "11 hold, 0 fail" in output
    assert "1 rest on z3, which was run again: solver" in output


def test_a_changed_witness_fails(records, tmp_path, capsys):
    records["root"]["evidence"]["data"]["point"][0][1] = ["0x1", "0x1"]
    (tmp_path / "changed.jsonl").write_text(json.dumps(records["root"]))
    assert main(["replay", str(tmp_path / "changed.jsonl")]) == 1
    assert "root: refuted: fails: the witness is no counterexample" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("root", ("evidence", "shown", 0, 1), "x = -7"),
        ("root", ("statement", "given"), [r"x \ge 0"]),
        ("root", ("statement", "claim"), r"\sqrt{x^2} = |x|"),
        ("root", ("verdict",), "proved"),
        ("root", ("evidence",), None),
        ("root", ("evidence", "data", "problem", "claim", "op"), "system"),
        ("product", ("evidence", "data", "point"), []),
        ("logic", ("evidence", "data", "derivation", "premises", 0, "rule"), "hypothesis"),
        ("inverse", ("evidence", "data", "derivation", "notes", "point"), []),
        ("solver", ("evidence", "data", "derivation", "notes", "certificate"), {"made": "up"}),
        ("solver", ("evidence", "data", "derivation", "prover"), "os"),
        ("solver", ("evidence", "trusts"), []),
        ("identity", ("links", 1, "verdict"), "refuted"),
    ],
)
def test_evidence_that_does_not_fit_its_statement_fails(records, name, path, value):
    changed = place = copy.deepcopy(records[name])
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    assert recheck(changed).status is Status.FAILS


def test_a_step_that_rests_on_the_page_holds(tmp_path, capsys):
    page = "Let $u = x + 1$. Then\n\n$$(x + 1)^2 - 1 = u^2 - 1 = x^2 + 2x$$\n"
    (tmp_path / "page.md").write_text(page)
    assert main(["check", str(tmp_path / "page.md"), "--output", str(tmp_path / "page.jsonl")]) == 0
    assert main(["replay", str(tmp_path / "page.jsonl")]) == 0
    assert "2 hold, 0 fail" in capsys.readouterr().out


def test_a_step_that_is_shown_with_decimals_or_in_its_own_notation_holds(tmp_path):
    page = "We have\n\n$$u = 1 / (1 - 0.8) = 5$$\n\n$$q = \\sum_y p(x, y) = p(x)$$\n"
    (tmp_path / "page.md").write_text(page)
    main(["check", str(tmp_path / "page.md"), "--output", str(tmp_path / "page.jsonl")])
    records = [*map(json.loads, (tmp_path / "page.jsonl").read_text().splitlines())]
    assert [recheck(record).status for record in records] == [Status.HOLDS] * 2
    assert "shown_as" in records[1]["evidence"]["data"]
    assert all(recheck(record | {"plain": "1 = 2"}).status is Status.FAILS for record in records)


def test_a_point_with_atoms_for_its_series_shows_a_proof_to_be_live():
    x, k, a = Symbol("x"), Symbol("k", kind=Kind.INTEGER), Symbol("a", role=Role.FAMILY)
    series = bind("sum", k, apply("member", a, k) * x**k, 0, INFINITY)
    problem = Problem(apply("eq", apply("member", a, 1) * x + series, series + x * apply("member", a, 1)))
    point = dict.fromkeys(with_atoms(problem).symbols, as_term(3)) | {a: bind("lambda", k, 1)}
    assert is_live(problem, point)


def test_a_python_case_is_not_rechecked():
    record = {"version": 1, "verdict": "proved", "id": "own/case", "expected": "proved", "evidence": None}
    assert recheck(record).status is Status.NOT_RECHECKED


def test_what_is_no_report_is_refused(tmp_path, capsys):
    (tmp_path / "notes.jsonl").write_text('{"claim": "x = x"}')
    assert main(["replay", str(tmp_path / "notes.jsonl")]) == 2
    assert "notes.jsonl:1: not a record" in capsys.readouterr().err


def test_sympy_alone_sees_each_counterexample(report, capsys):
    assert main(["replay", str(report), "--sympy"]) == 0
    script = capsys.readouterr().out
    assert "verify" not in script
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    gaps = [line for line in output.splitlines() if line.startswith("gap:")]
    assert len(gaps) == 6
    assert all(set(gap) & set("123456789") for gap in gaps)


def test_a_checked_proof_replays_with_the_provers_and_the_search_deleted(records, tmp_path):
    shutil.copytree(ROOT / "verify", tmp_path / "verify", ignore=shutil.ignore_patterns("provers", "search"))
    checked = [json.dumps(one) for one in records.values() if one["evidence"].get("trusts") == []]
    (tmp_path / "report.jsonl").write_text("\n".join(checked))
    script = "import sys; sys.modules.update(z3=None, sympy=None); from verify.cli import main; sys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", script, "replay", "report.jsonl"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "4 hold, 0 fail" in done.stdout


def page_record(tmp_path):
    (tmp_path / "page.md").write_text("Let $u = x + 1$. Then\n\n$$z = u^2 - 1 = x^2 + 2x$$\n")
    assert main(["check", str(tmp_path / "page.md"), "--output", str(tmp_path / "page.jsonl")]) == 0
    return json.loads((tmp_path / "page.jsonl").read_text())


def test_the_whole_way_from_the_step_is_checked(tmp_path):
    record = page_record(tmp_path)
    assert "the kernel checked the whole proof" in recheck(record).note
    assert recheck(record | {"read": "1 = 2", "plain": "1 = 2"}).status is Status.FAILS
    assert recheck(record | {"given": []}).status is Status.FAILS
    record["evidence"]["data"]["derivation"]["is_reversed"] = True
    assert recheck(record).status is Status.FAILS


def test_a_report_of_format_1_replays_whole(capsys):
    """It was saved by the release that wrote that format."""
    path = Path(__file__).with_name("format-1.jsonl")
    records = [*map(json.loads, path.read_text().splitlines())]
    assert {record["version"] for record in records} == {1}
    assert main(["replay", str(path)]) == 0
    assert f"{len(records)} hold, 0 fail" in capsys.readouterr().out
    proof = next(record for record in records if record["verdict"] == "proved")
    assert recheck(proof | {"statement": {"claim": "1 = 2", "given": []}}).status is Status.FAILS
