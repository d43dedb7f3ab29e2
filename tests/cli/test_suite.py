import re
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs" / "suites.md").read_text(encoding="utf-8")
HEAD = "from verify.suites import *\n"
TRUE = HEAD + "@case('sums', expect='proved')\ndef small(): return equal(1 + 1, 2)\n"


@pytest.fixture
def write(lemmalint):
    def write(name, text):
        (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    return write


def block(language):
    return re.search(rf"(?s)```{language}\n(.*?)```", MANUAL)[1]


def test_the_manual_is_right_and_nothing_is_left_behind(lemmalint, write, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    write("mine/roots.md", block("markdown"))
    write("mine/coins.py", "import neighbour\n" + block("python"))
    write("mine/neighbour.py", "")
    write("mine/script.py", "open('ran', 'w')")
    before = set(Path().rglob("*"))
    run = lemmalint("suite", "mine")
    assert (run.status, f"$ lemmalint suite mine\n{run.out}") == (0, block("console"))
    assert run.err == "1 statistical case, with seed 0: the chance of any false alarm is about 1e-06\n"
    assert set(Path().rglob("*")) == before


def test_a_case_that_goes_wrong_fails_alone(lemmalint, write):
    bodies = {
        "raises": "return 1 / 0",
        "exits": "raise SystemExit(0)",
        "crashes": "import os; os._exit(0)",
        "hangs": "while True: pass",
        "checks_nothing": "pass",
        "is_false": "return equal(1, 2)",
        "chatters_and_moves": "import os; print('hello'); os.chdir('..'); return equal(1, 1)",
        "stays": "import os; return equal(os.path.exists('a.py'), True)",
    }
    cases = "".join(f"@case('t', expect='proved')\ndef {name}():\n    {body}\n" for name, body in bodies.items())
    write("a.py", f"{HEAD}{cases}@case('t', expect='open')\ndef raises_too(): return [][0]\n")
    run = lemmalint("suite", "a.py", "--format", "jsonl", "--time-limit", "0.2", "-j", "1")
    assert (run.status, run.verdicts) == (1, ["open"] * 5 + ["refuted", "proved", "proved", "suspect"])
    assert run.records[0]["reason"] == "The case raised ZeroDivisionError at line 4: division by zero"
    assert "ran out of time" in run.records[3]["reason"]
    assert "7 not as expected" in run.err


def test_a_page_with_a_wrong_expectation_fails(lemmalint, write):
    write("a.md", "<!-- expect: proved -->\n$$1 + 1 = 3$$\n")
    run = lemmalint("suite", "a.md", "--no-repairs")
    assert run.status == 1
    assert "a.md:2:" in run.out and "expected proved" in run.out


def test_each_bad_path_is_an_error_and_the_rest_still_runs(lemmalint, write):
    bad = {
        "prose.md": ("$$x = x$$", "no cases"),
        "typo.md": ("<!-- expect: provd -->\n$$x = x$$", "line 1"),
        "syntax.py": (HEAD + "def (", "SyntaxError"),
        "raises.py": (HEAD + "import no_such_module", "ModuleNotFoundError at line 2"),
        "verdict.py": (HEAD + "case('t', expect='true')", "expect must be one of"),
        "table.csv": ("", "not a kind of file"),
    }
    for name, (text, _) in bad.items():
        write(name, text)
    write("good.py", TRUE)
    Path("empty").mkdir()
    run = lemmalint("suite", *bad, "empty", "missing", "good.py", "--format", "jsonl")
    assert (run.status, run.verdicts) == (2, ["proved"])
    causes = {**{name: cause for name, (_, cause) in bad.items()}, "empty": "no cases", "missing": "no such file"}
    for name, cause in causes.items():
        assert re.search(f"error: {name}: .*{cause}", run.err)
    assert lemmalint("suite", "empty").status == 2


def test_ids_order_and_selection(lemmalint, write):
    write("My_Notes/1.md", "# Title\n## Euler's sums\n## Later\n### Zero\n<!-- expect: proved -->\n$$0 = 0$$\n")
    loop = "for n in (1, 2):\n    @case('eulers-sums', expect='proved')\n    def one_of_two(): return equal(1, 1)\n"
    write("My_Notes/2.py", f"{HEAD}cited('eulers-sums', 'all', 'It is so.', beyond='all n')\n{loop}")

    def ids(*words):
        return lemmalint("suite", "My_Notes", "My_Notes/2.py", "--list", *words).out.replace("my-notes/", "").split()

    assert ids() == ["eulers-sums/one-of-two", "eulers-sums/one-of-two~2", "eulers-sums/all", "later/zero"]
    assert ids("-k", "Sums and not one_of or zero") == ["eulers-sums/all", "later/zero"]
    assert ids("-k", "two ~", "-k", "zero") == ["eulers-sums/one-of-two~2", "later/zero"]
    assert lemmalint("suite", "My_Notes/2.py", "-k", "nothing").status == 2
    theorem = lemmalint("suite", "My_Notes/2.py", "--format", "jsonl").records[-1]
    assert (theorem["verdict"], theorem["evidence"]["shown"]) == ("open", [["checked", "proved: one of two"]] * 2)


def test_folders_have_neighbours_of_their_own(lemmalint, write):
    for n in (1, 2):
        write(f"f{n}/helper.py", f"N = {n}")
        write(f"f{n}/a.py", f"{HEAD}import helper\n@case('t', expect='proved')\ndef own(): return equal(helper.N, {n})")
    assert lemmalint("suite", ".", "-j", "1", "--format", "jsonl").verdicts == ["proved", "proved"]


def test_the_seed_and_the_depth_reach_a_case(lemmalint, write):
    body = "return equal(0, 0, draw=run.rng.integers(10**9), depth=run.depth(1, 2))"
    write("a.py", HEAD + "".join(f"@case('t', expect='tested')\ndef {name}(run): {body}\n" for name in ("x1", "x2")))

    def last(*words):
        return dict(lemmalint("suite", "a.py", "-j1", "--format", "jsonl", *words).records[-1]["evidence"]["shown"])[
            "at"
        ]

    usual = last()
    assert last("-k", "x2", "--thorough") == usual.replace("depth = 1", "depth = 2") != usual != last("--seed", "1")


def test_a_report_does_not_replace_a_file_of_cases(lemmalint, write):
    write("a.py", TRUE)
    assert lemmalint("suite", ".", "-o", "a.py").status == 2
    assert Path("a.py").read_text() == TRUE
