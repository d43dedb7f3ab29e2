"""Imports point up the list in the manual's page on the architecture."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = re.findall(r"^  (\w+)(?:/|\.py) ", (ROOT / "docs" / "architecture.md").read_text("utf-8"), re.MULTILINE)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def test_the_page_lists_every_package():
    assert set(LAYERS) == {path.stem for path in (ROOT / "verify").glob("[a-z]*") if path.name != "py.typed"}


def test_no_package_imports_from_one_below_it():
    upward = []
    for path in (ROOT / "verify").rglob("*.py"):
        layer = Path(path.relative_to(ROOT / "verify").parts[0]).stem
        for package, name, *_ in (f"{module}.".split(".") for module in imports(path) if layer in LAYERS):
            is_below = package == "verify" and name in LAYERS[LAYERS.index(layer) + 1 :]
            if is_below or (package in ("reductions", "cases") and layer != "cli"):
                upward.append(f"{path.relative_to(ROOT)} imports {package}.{name}")
    assert not upward


def test_the_kernel_is_small_and_stands_alone():
    script = "import sys, verify.kernel\nfor one in [*sys.modules.values()]: print(getattr(one, '__file__', ''))"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, cwd=ROOT)
    ours = [path for path in map(Path, loaded.stdout.splitlines()) if path.is_relative_to(ROOT / "verify")]
    assert {path.parent.name for path in ours} == {"verify", "kernel", "sorts", "terms"}
    assert set((ROOT / "verify" / "kernel").glob("*.py")) <= set(ours)
    named = {module.split(".")[0] for path in ours if path.parent.name != "verify" for module in imports(path)}
    assert named - sys.stdlib_module_names == {"verify", "flint", "quicktions"}
    counted = [path for path in ours if path.name != "table.py" and path.parent.name != "verify"]
    assert sum(len(path.read_text("utf-8").splitlines()) for path in counted) <= 3000
