"""Methods of proof, tried in order of cost. A method that finds no proof says nothing about truth."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module

from verify.evidence.proof import Proof
from verify.provers.simplifier import Simplifier
from verify.provers.work import Exhausted
from verify.terms import Problem, Term

__all__ = ["METHODS", "Exhausted", "Simplifier", "prove"]


def prove(problem: Problem, quick: bool, only: str | None = None) -> Proof | None:
    """A proof of the claim from the facts, wherever the claim is defined. `only` names one method, for a replay."""
    return None
