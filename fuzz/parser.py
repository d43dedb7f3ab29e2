"""Fuzz the reader of formulas: `pip install atheris; python -m fuzz.parser -max_total_time=60`.

A formula is read or refused with a reason. Any other exception is a fault, and so is a term that cannot be printed or
that has a variable left over from a binder.
"""

import re
from contextlib import suppress

import atheris

from fuzz.harness import fuzz, sections

with atheris.instrument_imports(include=["verify.elaborate"]):
    from verify.elaborate.context import Context
    from verify.elaborate.formula import read_link
    from verify.elaborate.formula.reader import has_placeholder
    from verify.elaborate.givens import declare, read_given
    from verify.elaborate.inference import infer
    from verify.elaborate.statements import read_statement
    from verify.operators import kind_of, latex, shape_error
    from verify.syntax.chains import chains
    from verify.syntax.layout import packages, vocabulary
    from verify.syntax.tokens import Unreadable, tokenize
    from verify.terms import Problem, Term

PHRASES = r"""
\frac \frac{d}{dx} \frac{\partial}{\partial{x_i}} \nabla_x \nabla \partial \sum \sum_{i=1}^n \sum_i
\prod_{k=0}^\infty \int \int_0^1 \,dx \lim_{x\to0} \max \max_i \min_{x\in{S}} \arg\min_w \sqrt \binom \sin \log \exp
\det \operatorname{tr} \operatorname{diag} \mathbb{E} \mathrm{Var} \mathrm{Cov} \Pr \mathbb{1} \mathbf \mathrm \text
\hat \bar \left \right \big \| \{ \} \langle \rangle \lfloor \rfloor \mid \dots ,\dots, +\dots+ \vdots \cdot \otimes
\circ \pm \le \succeq \ne := \in \sim \to \perp \overset{iid}{\sim} \land \neg \iff \implies \forall \pmod \cup \quad
\\ \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} \begin{aligned} \end{aligned} \text{if} \text{for}
\text{random} \text{otherwise} \over \infty \pi \Gamma \delta \Delta \mathbb{R} \mathbb{N} \in\mathbb{R}^n
\in\mathbb{R}^{n\times{n}} \mathcal{N}(0,1) \{1,\dots,n\} [0,1] ^\top ^{-1} ^{(i)} ^2 _i _{ij} _{n+1} _1 x_i f(x)
p(x|y) (x+1) {x} |_{x=0} _a^b ² ≤ β √ ̂ ½
"""
WORDS = [
    *PHRASES.split(),
    *sorted({*vocabulary.SIGNS, *vocabulary.WRAPPERS, *vocabulary.FONTS, *vocabulary.SHORTHANDS, *packages.COMMANDS}),
    *(rf"\text{{ {word} }}" for word in sorted(vocabulary.PROSE)),
    *"{}()[]|^_,;:'=\n\n\nxnidAEIP012 ",
]


def seeds() -> list[str]:
    """A claim, and a given on each further line."""
    found = [(re.findall(r"\$\$(.+?)\$\$", text, re.DOTALL), re.findall("given:(.*)-->", text)) for text in sections()]
    return ["\n".join([" ".join(claim.split()), *givens]) for claims, givens in found for claim in claims]


def check(*terms: Term) -> None:
    for term in terms:
        assert not has_placeholder(term)
        latex(term), shape_error(term), kind_of(term)


def read(text: str) -> None:
    """The length says which way, so that each input costs one reading."""
    (read_as_page if len(text) % 3 == 0 else read_as_claim)(*text.split("\n"))


def read_as_claim(claim: str, *givens: str) -> None:
    for outcome in read_statement(claim, givens):
        if isinstance(outcome, Problem):
            check(outcome.claim, *outcome.facts)


def read_as_page(*lines: str) -> None:
    found = [chain for line in lines for chain in chains(tokenize(line))]
    rows = [chain.row for chain in found]
    page = infer(rows, declare(rows[1:], Context()))
    for chain in found:
        with suppress(Unreadable):
            check(*read_given(chain.row, page).facts)
        for left, sign, right in zip(chain.members, chain.signs, chain.members[1:], strict=False):
            with suppress(Unreadable):
                check(read_link(left, sign.text, right, page).term)


if __name__ == "__main__":
    fuzz(read, seeds(), WORDS, length=200)
