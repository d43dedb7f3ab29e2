import io
import os
import sys
from pathlib import Path

import pytest

TRUE = "$$(a+b)^2 = a^2 + 2ab + b^2$$\n"
FALSE = "Text.\n\n<!-- role: claim -->\n$$(a+b)^2 = a^2 + b^2$$\n"


def write(**files):
    for name, text in files.items():
        path = Path(name.replace("__", "/").replace("_", "."))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())


def test_a_finding_is_placed_and_fails_the_run(lemmalint):
    write(good_md=TRUE, bad_md=FALSE)
    assert lemmalint("check", "good.md").status == 0
    run = lemmalint("check", "good.md", "bad.md")
    assert run.status == 1
    assert run.out.startswith("bad.md:4: refuted: ")
    assert run.out.endswith("2 steps: 1 proved, 0 tested, 1 refuted, 0 suspect, 0 open\n")
    assert "\x1b" not in run.out + run.err


def test_files_that_cannot_be_read_outrank_a_finding_and_the_rest_are_checked(lemmalint):
    write(bad_md=FALSE, binary_md="\0\1\2", paper_pdf="")
    run = lemmalint("check", "gone.md", "binary.md", "paper.pdf", "bad.md")
    assert run.status == 2
    assert [line.split(": ")[2] for line in run.err.splitlines()] == ["gone.md", "binary.md", "paper.pdf"]
    assert run.out.endswith("1 refuted, 0 suspect, 0 open; 3 files could not be read\n")


def test_a_folder_gives_its_documents_in_order_and_leaves_out_what_is_not_its_own(lemmalint):
    write(b_MD=TRUE, a__c_qmd=TRUE, _git__d_md=FALSE, env__pyvenv_cfg="", env__e_md=FALSE, old__f_md=FALSE)
    write(binary_txt="\0", data_jsonl="{}")
    run = lemmalint("check", ".", "b.MD", "--exclude", "old/", "--format", "jsonl")
    assert [record["path"] for record in run.records] == ["b.MD", "binary.txt", "a/c.qmd"]
    assert (run.status, run.verdicts) == (0, ["proved", "open", "proved"])


def test_an_included_file_is_reported_once_with_its_roots_macros_and_rechecked_when_it_changes(lemmalint):
    root = "\\documentclass{article}\\newcommand{\\two}{2}\n\\begin{document}\n\\input{a}\n\\end{document}\n"
    write(main_tex=root, a_tex="% role: claim\n\\[ x + x = \\two x \\]\n")
    assert lemmalint("check", ".", "--format", "jsonl").verdicts == ["proved"]
    write(a_tex="% role: claim\n\\[ x + x = \\two x^3 \\]\n")
    assert lemmalint("check", "main.tex", "--format", "jsonl").verdicts == ["refuted"]
    assert lemmalint("check", "main.tex", "--output", "a.tex").status == 2
    assert Path("a.tex").read_text().startswith("% role")


@pytest.mark.parametrize("text", [FALSE, "% role: claim\n\\[ 2x = x \\]", '{"claim": "2x = x"}'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_standard_input_may_be_of_any_kind(lemmalint, monkeypatch, text, encoding):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding))))
    [record] = lemmalint("check", "-", "--format", "jsonl").records
    assert (record["path"], record["verdict"]) == ("-", "refuted")


def test_the_cache_changes_no_byte_of_a_report(lemmalint):
    write(notes_md="<!-- given: a > 0 -->\n" + TRUE + FALSE)
    words = ("check", "notes.md", "--format", "jsonl")
    assert lemmalint(*words) == lemmalint(*words) == lemmalint(*words, "--no-cache")
    write(notes_md="Moved down.\n\n<!-- given: a > 0 -->\n" + TRUE + FALSE)
    moved = lemmalint(*words)
    assert moved == lemmalint(*words, "--no-cache")
    assert [given["line"] for given in moved.records[-1]["given"]] == [3]


def test_a_report_on_the_current_folder_is_titled_with_its_name(lemmalint):
    write(thesis__good_md=TRUE)
    os.chdir("thesis")
    assert "<h1>thesis</h1>" in lemmalint("check", ".", "--format", "html").out


def test_output_takes_its_format_from_its_suffix(lemmalint):
    write(bad_md=FALSE)
    run = lemmalint("check", "bad.md", "--output", "report.xml")
    assert (run.status, run.out) == (1, "")
    assert "1 refuted" in run.err
    assert "<failure" in Path("report.xml").read_text("utf-8")


@pytest.mark.parametrize("output", ["bad.md", "./bad.md", "link.html", "gone/report.html", "."])
def test_output_never_replaces_an_input_and_leaves_nothing_when_it_fails(lemmalint, output):
    write(bad_md=FALSE)
    os.symlink("bad.md", "link.html")
    assert lemmalint("check", "bad.md", "--output", output).status == 2
    assert Path("bad.md").read_text() == FALSE
    assert sorted(os.listdir()) == ["bad.md", "link.html"]


def test_explain_shows_a_lines_context(lemmalint):
    write(notes_md="<!-- given: a > 17 -->\n" + TRUE)
    run = lemmalint("check", "--explain", "notes.md:2")
    assert run.status == 0
    assert "17" in run.out
    assert lemmalint("check", "--explain", "notes.md").status == 2


def test_settings_apply_from_a_folder_above_and_the_command_line_outranks_them(lemmalint):
    write(pyproject_toml='[tool.lemmalint]\nstrict = true\nexclude = ["sub/drafts"]\n')
    write(sub__list_jsonl="broken", sub__drafts__bad_md=FALSE)
    os.chdir("sub")
    assert lemmalint("check", ".", "list.jsonl").status == 1
    assert lemmalint("check", ".", "list.jsonl", "--no-strict").status == 0


@pytest.mark.parametrize(
    "line", ['output = "report.html"', 'scheduler = "127.0.0.1:1"', 'plugins = ["a"]', "jobs = true", "strict = "]
)
def test_a_setting_that_is_unknown_or_wrong_is_refused(lemmalint, line):
    write(pyproject_toml=f"[tool.lemmalint]\n{line}\n")
    run = lemmalint("claim", "x = x")
    assert run.status == 2
    assert "pyproject.toml" in run.err


def test_settings_in_utf_16_are_refused_and_not_passed_over(lemmalint):
    Path("pyproject.toml").write_text("[tool.lemmalint]\nstrict = true\n", "utf-16")
    run = lemmalint("claim", "x = x")
    assert run.status == 2
    assert "UTF-8" in run.err
