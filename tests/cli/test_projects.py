"""Whole projects, and the account of what was not checked."""

import io
import tarfile
import zipfile
from pathlib import Path

import pytest

FILES = {
    "main.tex": r"\documentclass{article}\newcommand{\sq}[1]{(#1)^2}\begin{document}\input{parts/one}\end{document}",
    "parts/one.tex": r"We have \[ \sq{u+1} = u^2 + 2u + 1 = u^2 + 3u + 1 \]",
}


def packed(name, files):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w") as archive:
            for path, text in files.items():
                archive.writestr(path, text)
        return
    with tarfile.open(name, "w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))


@pytest.mark.parametrize("name", ["paper.zip", "paper.tar.gz"])
def test_an_archive_is_a_project(lemmalint, name):
    packed(name, FILES)
    run = lemmalint("check", "--format", "jsonl", name)
    assert [(record["path"], record["verdict"]) for record in run.records] == [
        (f"{name}/parts/one.tex", verdict) for verdict in ("proved", "suspect")
    ]


def test_an_archive_neither_writes_nor_reads_outside_itself(lemmalint, tmp_path):
    Path("secret.tex").write_text("$$1 + 1 = 3$$")
    packed("paper.tar.gz", {"../main.tex": r"\documentclass{article}\input{../secret} $$2 + 2 = 4$$"})
    run = lemmalint("check", "--format", "jsonl", "paper.tar.gz")
    assert run.verdicts == ["proved"]
    assert "secret was not read" in run.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["paper.tar.gz", "secret.tex"]


def test_a_broken_archive_gets_a_message(lemmalint):
    Path("paper.zip").write_bytes(b"PK\x03\x04 and no more")
    run = lemmalint("check", "paper.zip")
    assert run.status == 2
    assert "cannot be unpacked" in run.err


def test_what_is_no_step_is_counted_and_can_be_listed(lemmalint):
    Path("notes.md").write_text("Define $$g := 2u.$$\nAssume $$u > 0.$$\nThen $$g + g = 4u.$$\n")
    assert lemmalint("check", "notes.md").out.rstrip().endswith("not checked: 1 definition, 1 assumption")
    listed = lemmalint("check", "-v", "notes.md").out
    assert "notes.md:1: " in listed
    assert "notes.md:2: " in listed


def test_a_document_with_displays_and_no_step_says_so(lemmalint):
    Path("notes.md").write_text("Define $$g := 2u.$$\n")
    run = lemmalint("check", "notes.md")
    assert "NOTHING WAS CHECKED" in run.out + run.err
