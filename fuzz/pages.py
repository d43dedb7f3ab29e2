"""Attacks the promise along the path that users take, from text: python -m fuzz.pages FIRST_SEED COUNT."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fuzz.authors import Page, page_of
from fuzz.expressions import BINDERS, places, renamed
from verify.decide.claims import decided
from verify.decide.documents import check_document
from verify.elaborate.statements import read_claim
from verify.engine.cache import Cache
from verify.engine.checker import Checker
from verify.engine.task import Options, Task
from verify.evidence.result import Result, Verdict


def _checker() -> Checker:
    return Checker(Options(seconds=float("inf"), repairs=False), Cache(None))


def checked(text: str) -> Verdict:
    """That of the last step. One that is taken for a definition stays open."""
    checker = _checker()
    items = check_document("page.md", text.encode(), checker, "page.md")
    outputs = [output for item in items for output in (item.run(checker) if isinstance(item, Task) else [item])]
    return [Verdict.OPEN, *(output.verdict for output in outputs if isinstance(output, Result))][-1]


def claimed(claim: str, givens: Sequence[str]) -> Verdict:
    return decided(read_claim(claim, givens), _checker())[1].verdict


def faults(page: Page, verdict: Verdict, seed: int) -> Iterator[str]:
    """Each page is held to the promise, and to one of three properties."""
    if verdict is Verdict.REFUTED if page.is_true else verdict.is_confirmed:
        yield f"the page is {verdict}"
    bound = [part[1] for _, part in places(("+", page.left, page.right)) if type(part) is tuple and part[0] in BINDERS]
    if seed % 3 == 0 and bound:
        new = "j" if bound[0] in "km" else "s"
        other = replace(page, left=renamed(page.left, bound[0], new), right=renamed(page.right, bound[0], new))
        if other.sides == page.sides and (again := checked(other.text)) is not verdict:
            yield f"it is {verdict}, and {again} with {new} for the bound {bound[0]}"
    elif seed % 3 == 1 and verdict.is_finding:
        if not checked(replace(page, prose=[*page.prose, "Assume that $r > 1$. Let $v = r^2$."]).text).is_finding:
            yield "an unrelated hypothesis hides the finding"
    else:
        stated = claimed(page.claim, page.givens)
        if stated is Verdict.REFUTED if page.is_true else stated.is_confirmed:
            yield f"the claim is {stated}"
        if (verdict.is_confirmed and stated.is_finding) or (verdict.is_finding and stated.is_confirmed):
            yield f"the page is {verdict}, and the claim {stated}"


def main(first: int, count: int) -> int:
    outcomes: Counter[str] = Counter()
    for seed in range(first, first + count):
        verdict = checked((page := page_of(seed)).text)
        outcomes[f"{page.is_true}, {verdict}".lower()] += 1
        for fault in faults(page, verdict, seed):
            outcomes["WRONG"] += 1
            print(f"{seed}: WRONG: the step is {page.is_true}: {fault}\n{page.text}\n", flush=True)
    print(dict(sorted(outcomes.items())))
    return int("WRONG" in outcomes)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
