"""Repairs, ignored rows, baselines, and what a marker sees."""

import json
import subprocess
from pathlib import Path

import pytest

PAPER = r"""\newcommand{\step}{\gamma}\newcommand{\sq}[1]{\left(#1\right)^2}
Café:
\begin{align*}
\sq{w - \step} &= (w - \step)(w - \step) \\
  &= %s \\
  &= w(w - 2\step) + \step^2
\end{align*}
"""
RIGHT = r"w^2 - 2\step  w + \step^2"
WRONG = PAPER % r"w^2 + 2\step  w + \step^2"


@pytest.mark.parametrize(
    "slip",
    [
        r"w^2 + 2\step  w + \step^2",
        r"w^2 - \step  w + \step^2",
        r"w^3 - 2\step  w + \step^2",
        r"w^2 - 2\step  w + \step",
    ],
)
def test_fix_gives_back_the_authors_line(lemmalint, slip):
    Path("a.tex").write_text(PAPER % slip)
    assert lemmalint("check", "a.tex", "--fix").status == 0
    assert Path("a.tex").read_text() == PAPER % RIGHT


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r\n"), ("utf-8", "\r")]
)
def test_fix_keeps_the_encoding_and_line_ends(lemmalint, encoding, end):
    Path("a.tex").write_bytes(WRONG.replace("\n", end).encode(encoding))
    lemmalint("check", "a.tex", "--fix")
    assert Path("a.tex").read_bytes() == (PAPER % RIGHT).replace("\n", end).encode(encoding)


def test_fix_reaches_a_notebook_and_an_included_file(lemmalint):
    def notebook(text):
        return json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(True)}]}, indent=1)

    Path("a.ipynb").write_text(notebook(WRONG))
    Path("main.tex").write_text(r"\documentclass{book}\begin{document}\input{part}\end{document}")
    Path("part.tex").write_text(WRONG)
    assert lemmalint("check", "a.ipynb", "main.tex", "--fix").status == 0
    assert (Path("a.ipynb").read_text(), Path("part.tex").read_text()) == (notebook(PAPER % RIGHT), PAPER % RIGHT)


@pytest.mark.parametrize(
    "text",
    [
        "$$(a + b)^2 = a^2 - 2ab + b^2$$\n",  # either side may be the wrong one
        "$$(a + b)(a + b) = (a + b)^2 = a^2 - 2ab + b^2 = a(a - 2b) + b^2$$\n",  # the slip is carried on
    ],
)
def test_a_doubtful_repair_is_only_printed(lemmalint, text):
    Path("a.md").write_text(text)
    assert "1 repair not applied" in lemmalint("check", "a.md", "--fix").err
    assert Path("a.md").read_text() == text
    subprocess.run(["git", "apply", "-p0"], input=lemmalint("check", "a.md", "--diff").out, text=True, check=True)
    assert Path("a.md").read_text() == text.replace("- 2ab", "+ 2ab")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "\\begin{align}\n2 + 2 &= 5 \\\\ % lemmalint: ignore a joke\n3 + 3 &= 7\n\\end{align}"),
        ("a.md", "\n$2 + 2 = 5$ <!-- lemmalint: ignore: a joke -->\n$3 + 3 = 7$"),
        ("a.md", "$$\\begin{aligned}\n2 + 2 &= 5 \\\\ % lemmalint: ignore a joke\n3 + 3 &= 7\n\\end{aligned}$$"),
        ("a.md", "$$2 + 2 = 5$$\n<!-- lemmalint: ignore a joke -->\n$$3 + 3 = 7$$"),
    ],
)
def test_a_comment_silences_just_its_row(lemmalint, name, text):
    Path(name).write_text(text)
    for _ in range(2):  # the second run is from the cache
        run = lemmalint("check", name, "--format", "jsonl")
        assert [record["line"] for record in run.records] == [3]
        assert "1 ignored step" in run.err and "silences nothing" not in run.err
    assert "2 + 2 = 5 — a joke" in lemmalint("check", name, "-v").out
    Path(name).write_text(text.replace("5", "4"))
    assert f"{name}:2: `lemmalint: ignore` silences nothing" in lemmalint("check", name).err


def test_a_baseline_follows_moved_lines_and_accepts_nothing_new(lemmalint, monkeypatch):
    Path("book").mkdir()
    Path("book/a.md").write_text("$$6 + 7 = 2 + 12$$")
    assert lemmalint("check", "book", "--write-baseline", "old.json").status == 0
    monkeypatch.chdir("book")
    Path("a.md").write_text("More words.\n\n$$6+7=2+12$$")
    run = lemmalint("check", "a.md", "--baseline", "../old.json")
    assert (run.status, "1 accepted finding" in run.out) == (0, True)
    Path("a.md").write_text("$$6 + 7 = 2 + 12$$\n# Again\n$$6 + 7 = 2 + 12$$")
    assert lemmalint("check", "a.md", "--baseline", "../old.json").status == 1


def test_a_baseline_never_replaces_another_file(lemmalint):
    Path("a.tex").write_text(WRONG)
    run = lemmalint("check", ".", "--write-baseline", "a.tex")
    assert (run.status, "not a baseline" in run.err, Path("a.tex").read_text()) == (2, True, WRONG)


def test_each_file_of_a_folder_gets_a_line(lemmalint):
    for name, rest in {"a": "$$4n = 8$$\n$$n = 2$$", "b": "$$4n = 12$$\n$$n = 3$$"}.items():
        Path(f"{name}.md").write_text(f"Solve $4n - 2 = 10$.\n{rest}")
    Path("c.md").write_text("No idea.")
    assert lemmalint("check", ".").out.splitlines()[-5:-2] == [
        "a.md:2: first wrong step; 1 later step follows from a slip",
        "b.md: no slip found, 2 of 2 steps confirmed",
        "c.md: no step was checked",
    ]


def test_open_steps_are_summed_up_and_findings_come_last(lemmalint):
    Path("a.md").write_text(
        "$$1 + 1 = 3$$\n\n" + "".join(f"# {k}\n$$a + b = b + a = a + c^{k}$$\n" for k in range(2, 9))
    )
    out = lemmalint("check", "a.md").out
    assert out.index("7 open: only one side has") < out.index("a.md:1: suspect")
    assert lemmalint("check", "a.md", "-v").out.count(": open:") == 7


def test_a_named_file_is_excluded_only_on_request(lemmalint):
    Path("pyproject.toml").write_text('[tool.lemmalint]\nexclude = ["drafts"]')
    Path("drafts/old").mkdir(parents=True)
    Path("drafts/old/a.tex").write_text(WRONG)
    assert [lemmalint("check", "drafts/old/a.tex", *more).status for more in ([], ["--force-exclude"])] == [1, 0]


def test_code_scanning_gets_places_in_the_repository(lemmalint, monkeypatch):
    for folder in (".git", "notes"):
        Path(folder).mkdir()
    monkeypatch.chdir("notes")
    raw = json.dumps({"cells": [{"cell_type": "markdown", "source": ["é \\\\ $2 \\cdot 3 = 7$"]}]})
    Path("a.ipynb").write_text(raw)
    [run] = json.loads(lemmalint("check", "a.ipynb", "--format", "sarif").out)["runs"]
    [result] = run["results"]
    where = result["locations"][0]["physicalLocation"]
    assert where["artifactLocation"]["uri"] == "notes/a.ipynb"
    assert raw[where["region"]["startColumn"] - 1 : where["region"]["endColumn"] - 1] == "7"
    assert result["partialFingerprints"]["primaryLocationLineHash"]
    assert all(rule["help"]["text"] and rule["fullDescription"]["text"] for rule in run["tool"]["driver"]["rules"])


def test_the_page_sets_theorems_with_what_they_rest_on(lemmalint):
    proof = "\\section{Squares}\\begin{lemma}Squares expand.\\end{lemma}\\begin{proof}%s\\end{proof}"
    Path("a.tex").write_text(proof % WRONG)
    page = " ".join(lemmalint("check", "a.tex", "--format", "html").out.split())
    assert page.index("Squares</h2>") < page.index("Squares expand.") < page.index("line 5 (suspect)</a>")
    assert "1 of 3 steps confirmed" in page
    assert (page.count('class="rows chain"'), page.count('class="tick"')) == (1, 3)
