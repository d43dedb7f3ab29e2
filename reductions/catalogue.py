"""Reductions by name: the bundled ones, and `file.py:name`."""

import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from reductions.blum_rivest import BLUM_RIVEST
from reductions.checking.blame import Defect, call
from reductions.framework import Reduction
from reductions.pitt_valiant import pitt_valiant
from reductions.textbook import SAT_TO_COLOURING, SAT_TO_INDEPENDENT_SET, more_colours

# The names of Pitt-Valiant, with their numbers of colours. These also have a symbolic check.
COLOURS: Mapping[str, int] = {"pitt-valiant": 3, **{f"pitt-valiant-{k}": k for k in range(2, 7)}}

BUNDLED: Mapping[str, Reduction] = {
    **{name: pitt_valiant(k) for name, k in COLOURS.items()},
    "blum-rivest": BLUM_RIVEST,
    "3sat-to-colouring": SAT_TO_COLOURING,
    "3sat-to-independent-set": SAT_TO_INDEPENDENT_SET,
    **{f"colouring-3-to-{k}": more_colours(k) for k in range(4, 7)},
}


class NotFound(LookupError):
    """The name gives no reduction."""


def find(name: str) -> Reduction:
    """For `file.py:name`, this runs the file."""
    if name in BUNDLED:
        return BUNDLED[name]
    file, _, attribute = name.rpartition(":")
    if not file.endswith(".py"):
        raise NotFound(f"unknown reduction {name!r}; give FILE.py:NAME or one of {', '.join(BUNDLED)}")
    found = {key: value for key, value in vars(_run(Path(file))).items() if isinstance(value, Reduction)}
    if attribute not in found:
        raise NotFound(f"{file} has no Reduction named {attribute!r}; it has {', '.join(found) or 'none'}")
    return found[attribute]


def _run(path: Path) -> ModuleType:
    if not path.is_file():
        raise NotFound(f"{path}: no such file")
    module = ModuleType(f"_reduction_{path.stem}")
    module.__file__ = str(path)
    # As for a script, the file may import its neighbours; and dataclasses look their module up by name.
    sys.path.append(str(path.resolve().parent))
    sys.modules[module.__name__] = module
    try:
        # Compiled afresh: cached bytecode can miss an edit made within a second.
        call(f"running {path}", lambda: exec(compile(path.read_bytes(), str(path), "exec"), vars(module)))
    except Defect as defect:
        raise NotFound(str(defect)) from None
    return module
