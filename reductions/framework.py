"""What a problem and a reduction are."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from verify.evidence.cnf import Cnf, Model
from verify.evidence.result import Drawing

Instance = TypeVar("Instance")
Witness = TypeVar("Witness")
Decoder = Callable[[Model], Witness]


class Spurious(Exception):
    """Raised by a decoder whose model is no witness, with clauses that all witnesses meet and the model does not.

    This lets an encoding add constraints on demand when there are too many to list.
    """

    def __init__(self, clauses: Iterable[Sequence[int]]) -> None:
        self.clauses = list(clauses)


class Problem(ABC, Generic[Instance, Witness]):
    """A question of the form "has this instance a witness?". `faults` defines it; the rest must agree with that."""

    @property
    def name(self) -> str:
        return type(self).__name__

    @abstractmethod
    def faults(self, instance: Instance, witness: Witness) -> Iterable[str]:
        """The plain checker: yield a phrase for each way in which `witness` fails, and nothing if it is a witness."""

    @abstractmethod
    def candidates(self, instance: Instance) -> Iterable[Witness]:
        """Finitely many values, among which is a witness if there is any. Brute force tries them all."""

    def encode(self, instance: Instance, cnf: Cnf) -> Decoder[Witness] | None:
        """Add clauses that have a model if there is a witness, and return the function that reads it off a model.

        Without an encoding, brute force decides.
        """
        return None

    def instances(self, size: int) -> Iterable[Instance]:
        """Every instance of exactly this size, the simplest first. Only the source of a reduction needs them."""
        raise NotImplementedError(f"{self.name} does not list its instances")

    def count(self, size: int) -> int | None:
        """How many `instances` yields, if that is known without listing them."""
        return None

    def read(self, text: str, suffix: str) -> Instance:
        """The instance in a file. Raises `Malformed`."""
        raise NotImplementedError(f"{self.name} has no file format")

    def write(self, instance: Instance) -> str | None:
        """Text from which `read` gets the instance back."""
        return None

    def show(self, instance: Instance, witness: Witness) -> str:
        return str(witness)

    def draw(self, title: str, instance: Instance, witness: Witness | None) -> Drawing | None:
        return None

    def accepts(self, instance: Instance, witness: Witness) -> bool:
        return not any(True for _ in self.faults(instance, witness))


@dataclass(frozen=True)
class Reduction:
    """`translate` maps a source instance to a target instance. `forward` and `backward` carry witnesses across.

    Each witness map takes the source instance and a witness: of that instance, or of its translation.
    """

    source: Problem[Any, Any]
    target: Problem[Any, Any]
    translate: Callable[[Any], Any]
    forward: Callable[[Any, Any], Any]
    backward: Callable[[Any, Any], Any]

    @property
    def title(self) -> str:
        return f"{self.source.name} reduces to {self.target.name}"
