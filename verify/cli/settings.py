"""`[tool.lemmalint]` in the nearest pyproject.toml that has it.

A project that is being checked may be a stranger's, so no setting names code, an output path or an address.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verify.cli.errors import UsageError
from verify.engine.task import LEAST_MEGABYTES
from verify.reports import FORMATS

RANGES = {"jobs": (1, 1024), "time-limit": (0.1, 86400), "memory-limit": (LEAST_MEGABYTES, 2**20)}


def _number(key: str, *kinds: type) -> tuple[str, Callable[[Any], bool]]:
    least, most = RANGES[key]
    noun = "a number" if float in kinds else "a whole number"
    return f"{noun} from {least} to {most}", lambda value: type(value) in kinds and least <= value <= most


_SWITCH = ("true or false", lambda value: isinstance(value, bool))
ALLOWED: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "strict": _SWITCH,
    "repairs": _SWITCH,
    "cache": _SWITCH,
    "format": (f"one of {', '.join(FORMATS)}", lambda value: value in FORMATS),
    "exclude": ("a list of patterns", lambda value: isinstance(value, list) and all(type(p) is str for p in value)),
    "jobs": _number("jobs", int),
    "time-limit": _number("time-limit", int, float),
    "memory-limit": _number("memory-limit", int),
}


@dataclass(frozen=True)
class Settings:
    values: dict[str, Any] = field(default_factory=dict)
    folder: Path = Path()


def find_settings(start: Path) -> Settings:
    for folder in (start, *start.parents):
        if (table := _table(folder / "pyproject.toml")) is not None:
            return Settings(table, folder)
        if (folder / ".git").exists():
            break
    return Settings()


def _table(path: Path) -> dict[str, Any] | None:
    try:
        text = path.read_text("utf-8-sig", errors="replace")
    except OSError:
        return None
    if "lemmalint" not in text.replace("\0", ""):  # a fault in a file that says nothing to us is not ours to report
        return None
    if "\0" in text:
        raise UsageError(f"{path}: TOML must be saved as UTF-8, not UTF-16")
    import tomllib

    try:
        tools = tomllib.loads(text).get("tool")
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: {error}") from None
    if not isinstance(tools, dict) or "lemmalint" not in tools:
        return None
    if not isinstance(table := tools["lemmalint"], dict):
        raise UsageError(f"{path}: tool.lemmalint must be a table")
    for key, value in table.items():
        if key not in ALLOWED:
            raise UsageError(f"{path}: [tool.lemmalint] has no setting {key!r}; there are {', '.join(ALLOWED)}")
        expected, accepts = ALLOWED[key]
        if not accepts(value):
            raise UsageError(f"{path}: [tool.lemmalint] {key} must be {expected}")
    return table
