"""Errors in the code of a problem or a map, reported as findings rather than tracebacks."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import verify
from reductions.framework import Spurious
from verify.evidence.cnf import Undecided

Value = TypeVar("Value")
_NOT_OWN = (Path(__file__).parents[1], Path(verify.__file__).parent, Path(traceback.__file__).parent)


class Defect(Exception):
    """Code raised, or an encoding disagrees with its plain checker. The reduction itself may still be right."""


def call(what: str, function: Callable[..., Value], *arguments: Any) -> Value:
    try:
        return function(*arguments)
    except (Spurious, Undecided):
        raise
    except (Exception, SystemExit) as error:
        raise Defect(f"{what} raised {described(error)}") from error


def described(error: BaseException) -> str:
    """The error, with the last line of the user's own code that led to it."""
    text = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    places = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    own = [
        (path, line) for path, line in places if path.suffix == ".py" and not any(map(path.is_relative_to, _NOT_OWN))
    ]
    return f"{text} ({own[-1][0].name}, line {own[-1][1]})" if own else text
