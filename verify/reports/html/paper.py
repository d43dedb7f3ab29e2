"""The steps of documents, arranged as their authors have them: sections, theorems and chains."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from verify.evidence.result import Result


@dataclass(frozen=True)
class Stretch:
    """A theorem with its proof, or the running text between two such."""

    theorem: str  # its wording, with LaTeX in backticks
    chains: list[list[Result]]

    @property
    def steps(self) -> list[Result]:
        return [step for chain in self.chains for step in chain]

    @property
    def unconfirmed(self) -> list[Result]:
        return [step for step in self.steps if not step.verdict.is_confirmed]


def is_in_a_paper(result: Result) -> bool:
    return "outline" in result.extra


def headings_of(result: Result) -> tuple[str, ...]:
    return (*([result.place.path] if result.place else []), *result.extra.get("outline", {}).get("headings", ()))


def stretches(steps: Iterable[Result]) -> Iterator[Stretch]:
    for theorem, own in groupby(steps, key=lambda step: step.extra["outline"]["theorem"]):
        chains: list[list[Result]] = []
        for step in own:
            if chains and chains[-1][-1].extra["outline"]["right"] == step.extra["outline"]["left"]:
                chains[-1].append(step)
            else:
                chains.append([step])
        yield Stretch(theorem, chains)
