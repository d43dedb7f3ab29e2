"""The manual's examples. With UPDATE_MANUAL=1, the output that they print is written into the pages."""

import doctest
import os
import re
import shlex
from pathlib import Path

import pytest

from verify.cli import main
from verify.cli.settings import ALLOWED, find_settings

ROOT = Path(__file__).parents[1]
SAVED = re.compile(r"Save this as `(.+?)`:\n\n```\w*\n(.*?)```", re.DOTALL)
SESSION = re.compile(r"(```console\n\$ lemmalint ([^\n]*)\n).*?```", re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/kernel.md"])
def test_a_page_shows_what_its_commands_print(page, tmp_path, monkeypatch, capsys):
    def session(example):
        main(shlex.split(example[2]))
        return example[1] + "".join(capsys.readouterr()) + "```"

    text = (ROOT / page).read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for name, contents in SAVED.findall(text):
        Path(name).write_text(contents, "utf-8")
    actual, count = SESSION.subn(session, text)
    if os.environ.get("UPDATE_MANUAL"):
        (ROOT / page).write_text(text := actual, "utf-8")
    assert count
    assert text == actual


def test_the_python_examples():
    outcome = doctest.testfile(str(ROOT / "docs" / "integrations.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_the_settings_shown_are_all_that_there_are(tmp_path):
    shown = re.search(r"```toml\n(.*?)```", (ROOT / "docs" / "commands.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "pyproject.toml").write_text(shown.replace("# jobs", "jobs"))
    assert find_settings(tmp_path).values.keys() == ALLOWED.keys()
