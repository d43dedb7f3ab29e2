import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from verify.cli import main

CASES = """# Roots
## Loses the sign
<!-- expect: refuted -->
$$\\sqrt{x^2} = x$$

## Wishful
<!-- expect: proved -->
$$(a+b)^2 = a^2 + b^2$$
"""


def run_pytest(folder, *words):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_pytest_collects_cases_only_when_asked(tmp_path):
    (tmp_path / "roots.md").write_text(CASES)
    assert "no tests ran" in run_pytest(tmp_path)
    output = run_pytest(tmp_path, "--lemmalint")
    assert "1 failed, 1 passed" in output
    assert "roots.md::Wishful" in output
    assert "expected proved" in output


def test_a_project_keeps_its_own_names(tmp_path):
    (tmp_path / "cases").mkdir()
    for name in ("verify.py", "cases/mine.py"):
        (tmp_path / name).write_text("OWN = True")
    (tmp_path / "test_own.py").write_text("import verify, cases.mine\ndef test(): assert verify.OWN and cases.mine.OWN")
    assert "1 passed" in run_pytest(tmp_path)


@pytest.mark.parametrize(
    ("cell", "verdicts"),
    [
        ("%lemmalint 2x = x + x", ["proved"]),
        ("%%lemmalint\ngiven: x \\ge 0\n|x| = x\n", ["proved"]),
        ("%%lemmalint\n<!-- role: claim -->\n$$|x| = \\sqrt{x^2} = x$$\n", ["proved", "refuted"]),
        ("%%lemmalint\n2 + 2 = 4\n(3)(3) = 9\n", ["proved", "proved"]),
        ("%%lemmalint\n(x + 1)^2 = x^2\n + 2x + 1\n= x(x + 2) + 1\n", ["proved"]),
        ("%%lemmalint\ngiven: $x > 0$\n|x| = x\n", ["proved"]),
        ("%%lemmalint\ngiven: $x > 0$\n$$|x| + x = x + x = 2x$$\n", ["proved", "proved"]),
        ("%lemmalint \\frac{2}{1+1} = x^{0}", ["proved"]),
    ],
)
def test_the_magic_in_ipython(cell, verdicts, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    main_module = sys.modules["__main__"]
    monkeypatch.setitem(sys.modules, "__main__", main_module)  # the shell replaces it
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.run_cell("%load_ext verify\nx = 5")
    result = shell.run_cell(cell).result
    page = shell.display_formatter.formatters["text/html"]
    page.enabled = True
    assert sorted(re.findall(r'class="badge">(\w+)', page(result))) == verdicts


def test_the_pre_commit_hook_fails_on_a_slip(tmp_path, capsys):
    [hook] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    assert [bool(re.search(hook["files"], name)) for name in ("a.Rmd", "b.tex", "c.py")] == [True, True, False]
    (tmp_path / "roots.md").write_text(CASES)
    assert main([*shlex.split(hook["entry"])[1:], str(tmp_path / "roots.md")]) == 1
    assert "roots.md:4: refuted" in capsys.readouterr().out
