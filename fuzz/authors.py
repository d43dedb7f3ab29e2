"""An author of short pages, who knows what each sentence means. This imports nothing of ours.

The author makes a step by a move that may be right or wrong. Whether it is right is settled afterwards, by exact
evaluation under just the hypotheses that still hold.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from random import Random

from fuzz.expressions import BINDERS, FAMILIES, Definitions, Expression, edited, pasted, places, renamed, value, written

_FREE = ("x", "y", "t")
_SETTING = ("Let ${}$.", "Assume that ${}$.", "Suppose ${}$.", "We define ${}$.", "Throughout, let ${}$.")
_NOT_SETTING = (
    "It is not true that ${}$.",
    "We do not assume ${}$.",
    "Is it true that ${}$?",
    "We cannot conclude that ${}$.",
    "One might wonder whether ${}$.",
    "## Before\n\nAssume that ${}$.\n\n## After",
    "Case 1: ${}$. This is easy.\n\nCase 2: otherwise.",
    "If ${}$, there is nothing to do. Otherwise, we go on.",
    "We want to show that ${}$.",
)


@dataclass
class Page:
    prose: list[str] = field(default_factory=list)
    givens: list[str] = field(default_factory=list)  # what holds at the step, as a user would state it
    left: Expression = 0
    right: Expression = 0
    definitions: Definitions = field(default_factory=dict)
    points: list[dict[str, Expression]] = field(default_factory=list)  # that meet the hypotheses

    @cached_property
    def sides(self) -> list[list[Fraction]]:
        return [[value(side, point, self.definitions) for point in self.points] for side in (self.left, self.right)]

    @property
    def is_true(self) -> bool:
        return self.sides[0] == self.sides[1]

    @property
    def claim(self) -> str:
        return f"{written(self.left)} = {written(self.right)}"

    @property
    def text(self) -> str:
        """The step is the second link of its chain, on the last line."""
        return "\n\n".join([*self.prose, f"Then\n$$S = {self.claim}$$"])


class _Author:
    def __init__(self, seed: int) -> None:
        self.draw, self.page = Random(seed), Page()
        self.values: dict[str, Expression] = {}  # the equations that hold
        self.mentioned: list[tuple[str, Expression]] = []  # those too that do not
        self.definitions: dict[str, tuple[str, Expression]] = {}
        self.is_positive: set[str] = set()

    def expression(self, letters: tuple[str, ...], depth: int, index: str = "", may_bind: bool = False) -> Expression:
        draw = self.draw
        usable = [name for name in self.definitions if name not in FAMILIES or index]
        if depth == 0:
            if usable and letters and draw.random() < 0.4:
                name = draw.choice(usable)
                return "at", name, draw.choice((index, ("+", index, 1))) if name in FAMILIES else draw.choice(letters)
            return draw.choice((*letters, *letters, draw.randint(2, 5)))
        if may_bind and draw.random() < 0.6:
            if draw.random() < 0.5:
                letter = draw.choice("km")
                return "sum", letter, draw.choice(("n", 3)), self.expression((*letters, letter), depth - 1, letter)
            letter = draw.choice(_FREE)
            return "int", letter, draw.choice((1, 2)), self.expression((*letters, letter, letter), depth - 1)
        if depth == 1 and draw.random() < 0.25:
            return "square", self.expression(letters, 0, index)
        sides = (self.expression(letters, draw.randrange(depth), index, may_bind) for _ in range(2))
        return draw.choice("+-**"), *sides

    def introduce(self) -> None:
        draw, page = self.draw, self.page
        # What has ended comes first, since a new section would end the rest too.
        for template in draw.sample(_NOT_SETTING, draw.choice((0, 1, 1))):
            letter, new = draw.choice(_FREE[:2]), draw.choice((draw.randint(0, 3), "t", ("*", 2, "t")))
            self.mentioned.append((letter, new))
            page.prose.append(template.format(f"{letter} = {written(new)}"))
        for name in draw.sample(("f", *FAMILIES), draw.choice((0, 1, 1, 2))):
            letter = draw.choice("km" if name in FAMILIES else _FREE)
            body = draw.choice("+*"), letter, self.expression((letter, "y"), 1)
            self.definitions[name] = letter, body
            head = written(("at", name, letter))
            page.prose.append(f"Define ${head} = {written(body)}$.")
            page.givens.append(f"{head} := {written(body)}")
        for letter in draw.sample(("q", "x"), draw.choice((0, 1, 1, 2))):
            for _ in range(draw.choice((1, 1, 2)) if letter == "q" else 1):  # a name may be given a new meaning
                new = draw.choice("+*"), draw.choice(("y", "t")), draw.choice(("y", draw.randint(2, 4)))
                self.mentioned.append((letter, new))
                page.prose.append(
                    draw.choice(_SETTING[:1] if letter == "q" else _SETTING).format(f"{letter} = {written(new)}")
                )
            self.values[letter] = new
            page.givens.append(f"{letter} = {written(new)}")
        for letter in draw.sample(("y", "t", "w"), draw.choice((0, 1))):
            self.is_positive.add(letter)
            page.prose.append(draw.choice(("Let ${} > 0$.", "<!-- given: {} > 0 -->")).format(letter))
            page.givens.append(f"{letter} > 0")

    def moved(self, whole: Expression) -> Expression:
        path, part = self.draw.choice(list(places(whole)))
        options = [pasted(whole, letter, new) for letter, new in self.mentioned]
        match part:
            case ("at", name, argument):
                letter, body = self.definitions[name]
                options += [edited(whole, path, pasted(body, letter, argument))] * 3
            case ("*", a, ("+" | "-" as sign, b, c)) | ("*", ("+" | "-" as sign, b, c), a):
                options += [edited(whole, path, (sign, ("*", a, b), ("*", a, c)))] * 3
            case ("+" | "*" as sign, a, b):
                options.append(edited(whole, path, (sign, b, a)))
            case ("square", a):
                options.append(edited(whole, path, ("*", a, a)))
            case (binder, letter, high, (sign, a, b)) if binder in BINDERS and sign in "+-*":
                split = sign, a if sign == "*" else (binder, letter, high, a), (binder, letter, high, b)
                options += [edited(whole, path, split)] * 2
                options.append(
                    edited(whole, path, renamed(part, letter, self.draw.choice("km" if binder == "sum" else _FREE)))
                )
        return self.draw.choice([option for option in options if option != whole and _is_closed(option)] or [whole])

    def spoiled(self, whole: Expression) -> Expression:
        path, part = self.draw.choice(list(places(whole)))
        is_signed = isinstance(part, tuple) and part[0] in ("+", "-")
        new = ({"+": "-", "-": "+"}[part[0]], *part[1:]) if is_signed else ("*", 2, part)
        return edited(whole, path, part + 1 if isinstance(part, int) else new)

    def point(self) -> dict[str, Expression]:
        point = {letter: Fraction(self.draw.randint(-999, 999), 97) for letter in _FREE}
        point |= {letter: abs(point.get(letter, 0)) + Fraction(1, 7) for letter in self.is_positive}
        return {**point, "n": self.draw.randint(3, 6), **self.values}


def _is_closed(expression: Expression, bound: str = "") -> bool:
    """Whether every index stands within its sum."""
    if not isinstance(expression, tuple):
        return expression not in tuple("km") or expression in bound
    inner = bound + expression[1] if expression[0] == "sum" else bound
    return all(_is_closed(part, inner) for path, part in places(expression) if len(path) == 1)


def page_of(seed: int) -> Page:
    author = _Author(seed)
    author.introduce()
    page, letters = author.page, (*_FREE, *author.values)
    while page.left == page.right:
        page.left = page.right = author.expression(letters, 3, may_bind=True)
        for _ in range(author.draw.randint(1, 4)):
            page.right = author.moved(page.right)
        page.right = author.spoiled(page.right) if author.draw.random() < 0.25 else page.right
    page.definitions, page.points = author.definitions, [author.point() for _ in range(3)]
    return page
