"""Imports point up the list in the manual's page on the architecture."""

import ast
import re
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


def test_the_kernel_knows_only_terms():
    modules = {module for path in (ROOT / "verify" / "kernel").glob("*.py") for module in imports(path)}
    assert {module.split(".")[1] for module in modules if module.startswith("verify.")} == {
        "kernel",
        "operators",
        "terms",
    }
