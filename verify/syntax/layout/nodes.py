"""A formula as it stands on the page: rows of names, signs and brackets, with their scripts. It has no meaning yet."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

from verify.syntax.tokens import Token, joined
from verify.terms import Span


class Form(IntEnum):
    NAME = auto()  # `x`, `\hat{\beta}`, `\mathrm{sin}`; a word typed as bare letters has them as its argument
    NUMBER = auto()
    SIGN = auto()
    TEXT = auto()  # words
    BRACKET = auto()  # the text is both delimiters, with a space between; braces that only group are "{ }"
    COMMAND = auto()  # `\frac`, `\sqrt`, `\binom`, or an accent over more than a name
    GRID = auto()  # each argument is a line, made of one "{ }" for each cell
    BROKEN = auto()  # the text is the reason


@dataclass(slots=True)
class Node:
    """Never changed once made. It is not frozen, since that would triple the cost of making one."""

    form: Form
    text: str
    token: Token = field(compare=False, default=Token(""))
    args: tuple[Row, ...] = ()
    sub: Row = ()
    sup: Row = ()
    primes: int = 0
    spaced: bool = field(compare=False, default=False)  # a visible space stands before it
    span: Span | None = field(compare=False, default=None)  # with its scripts and arguments
    variant: str = field(compare=False, default="")  # of a numeral whose comma may be a decimal one
    # The text again, under the name of its form and otherwise empty. The `word` of `\operatorname{tr}` is "tr".
    sign: str = field(init=False, compare=False, repr=False)
    name: str = field(init=False, compare=False, repr=False)
    word: str = field(init=False, compare=False, repr=False)
    bracket: str = field(init=False, compare=False, repr=False)
    _latex: str = field(init=False, compare=False, repr=False, default="")

    def __post_init__(self) -> None:
        self.sign = self.text if self.form is Form.SIGN else ""
        self.name = self.text if self.form is Form.NAME else ""
        self.word = self.name[8:-1] if self.name.startswith("\\mathrm{") else ""
        self.bracket = self.text if self.form is Form.BRACKET else ""

    def __hash__(self) -> int:
        return hash(self.latex)

    @property
    def latex(self) -> str:
        if not self._latex:
            self._latex = _text_of_node(self)
        return self._latex

    def scripted(self, sub: Row = (), sup: Row = (), primes: int = 0) -> Node:
        """The same nucleus, with those scripts and no others."""
        if sub is self.sub and sup is self.sup and primes == self.primes:
            return self
        return Node(self.form, self.text, self.token, self.args, sub, sup, primes, self.spaced, self.span)

    @property
    def without_sup(self) -> Node:
        return self.scripted(self.sub, (), self.primes)

    @property
    def without_sub(self) -> Node:
        return self.scripted((), self.sup, self.primes)

    @property
    def command(self) -> str:
        return self.text if self.form is Form.COMMAND else ""

    @property
    def inside(self) -> Row:
        return self.args[0]

    @property
    def has_scripts(self) -> bool:
        return bool(self.sub or self.sup or self.primes)

    @property
    def bare(self) -> Node:
        return self.scripted()

    @property
    def rows(self) -> tuple[Row, ...]:
        return (*self.args, self.sub, self.sup)


Row = tuple[Node, ...]

ROUND, SQUARE, CURLY, GROUP = "( )", "[ ]", r"\{ \}", "{ }"
BARS, DOUBLE_BARS, ANGLES = r"\lvert \rvert", r"\lVert \rVert", r"\langle \rangle"
FLOOR, CEILING, EVALUATION = r"\lfloor \rfloor", r"\lceil \rceil", r"\left. \right|"
INTERVALS = (ROUND, SQUARE, "( ]", "[ )")
ARGUMENTS = (ROUND, SQUARE, CURLY, GROUP)  # these only group


def grouped(row: Row, bracket: str = GROUP) -> Node:
    return Node(Form.BRACKET, bracket, row[0].token if row else Token(""), (row,))


def walk(row: Row) -> Iterator[Node]:
    """Each node, parents first and from left to right."""
    pending = list(reversed(row))
    while pending:
        yield (node := pending.pop())
        if node.args or node.sub or node.sup:
            for inner in reversed(node.rows):
                pending += inner[::-1]


def transformed(row: Row, change: Callable[[Node], Row | None]) -> Row:
    """The row, with each node for which `change` gives a row replaced by it."""
    result: list[Node] = []
    for node in row:
        if (new := change(node)) is not None:
            result += new
        else:
            *args, sub, sup = (transformed(inner, change) for inner in node.rows)
            result.append(replace(node, args=tuple(args), sub=sub, sup=sup))
    return tuple(result)


def names_in(row: Row) -> frozenset[str]:
    if len(row) == 1 and not (row[0].args or row[0].sub or row[0].sup):
        return frozenset([row[0].name] if row[0].name else ())
    return frozenset([node.name for node in walk(row) if node.name])


def lines_of(row: Row) -> tuple[int, int]:
    lines = [node.token.line for node in walk(row)] or [0]
    return min(lines), max(lines)


def span_of(row: Sequence[Node]) -> Span | None:
    first, last = (row[0].span, row[-1].span) if row else (None, None)
    return Span(*first[:2], *last[2:]) if first and last else None


def split(row: Row, signs: Container[str]) -> tuple[list[Row], list[Node]]:
    """The parts of the row between those signs, and the signs."""
    cuts = [index for index, node in enumerate(row) if node.sign in signs]
    if not cuts:
        return [row], []
    parts = [row[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(row)], strict=True)]
    return parts, [row[index] for index in cuts]


def listed(row: Row) -> list[Row]:
    """The parts of the row between commas."""
    return split(row, (",",))[0]


def without_modulus(row: Row) -> Row:
    r"""The row before a closing `\pmod n` or `(\bmod n)`."""
    if row and row[-1].bracket == ROUND and has_sign(row[-1].inside[:1], (r"\bmod", r"\pmod")):
        return row[:-1]
    return split(row, (r"\pmod",))[0][0]


def is_name(row: Row) -> bool:
    return len(row) == 1 and bool(row[0].name)


def has_sign(row: Row, signs: Container[str]) -> bool:
    for node in row:  # noqa: SIM110  (a generator would cost three times as much, and this runs all the time)
        if node.sign in signs:
            return True
    return False


def text_of(row: Row) -> str:
    """LaTeX for the row, the same for all its spellings."""
    if len(row) < 2:
        return row[0].latex.strip() if row else ""
    return joined([node.latex for node in row]).strip()


_OPERATOR_WORDS = frozenset(("sin", "cos", "tan", "tanh", "exp", "log", "ln", "det", "max", "min", "sup", "inf", "lim"))
_SPACED = frozenset(("=", "<", ">", ":=", r"\le", r"\ge", r"\ne", r"\in", r"\sim", r"\mid", r"\succ", r"\succeq"))


def _text_of_node(node: Node) -> str:
    if not (node.sub or node.sup or node.primes):
        return _nucleus(node)
    sub, sup = text_of(node.sub), text_of(node.sup)
    if sub:
        sub = f"_{sub}" if len(sub) == 1 else f"_{{{sub}}}"
    if sup:
        sup = f"^{sup}" if len(sup) == 1 else f"^{{{sup}}}"
    return _nucleus(node) + sub + "'" * node.primes + sup


def _nucleus(node: Node) -> str:
    args = [text_of(row) for row in node.args]
    match node.form:
        case Form.SIGN if node.text in _SPACED:
            return f" {node.text} "
        case Form.NAME if node.word in _OPERATOR_WORDS:
            return "\\" + node.word
        case Form.TEXT:
            return rf"\text{{ {node.text} }}"
        case Form.BRACKET:
            opener, closer = node.text.split()
            return joined((opener, args[0], closer))
        case Form.COMMAND if node.text == r"\sqrt" and len(args) == 2:
            return rf"\sqrt[{args[1]}]{{{args[0]}}}"
        case Form.COMMAND:
            return node.text + "".join(f"{{{arg}}}" for arg in args)
        case Form.GRID:
            lines = r" \\ ".join(" & ".join(text_of(cell.inside) for cell in line) for line in node.args)
            return rf"\begin{{{node.text}}} {lines} \end{{{node.text}}}"
        case Form.BROKEN:
            return joined((node.token.text, *(f"{{{arg}}}" for arg in args)))
    return node.text
