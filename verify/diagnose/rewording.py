"""The small edits that could be made to a row as its author typed it, each as new text and as the row that results."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

from verify.syntax.layout import Form, Node, Row, parse, text_of, walk
from verify.syntax.layout.vocabulary import RELATIONS
from verify.terms import Span

_TWINS = {r"\sin": r"\cos", r"\sinh": r"\cosh", r"\max": r"\min"}
_TWINS |= {new: old for old, new in _TWINS.items()}
_SIZE = re.compile(r"\\(?:left|[bB]igg?l?)\s*$")
_TRANSPOSE = re.compile(
    r"\^\s*(?:\{\s*(?:T|\\top|\\intercal|\\math\w\w ?\{?T\}?)\s*\}|T|\\top|\\intercal|\\math\w\w\{T\})"
)
_MARKS = ("2", "T", r"\top", r"\intercal", r"\mathrm{T}", "-1")


@dataclass(frozen=True)
class Edit:
    span: Span
    text: str
    row: Row  # the whole side, with the edit


class Typescript:
    """The lines that a step is written on."""

    def __init__(self, lines: Mapping[int, str]) -> None:
        self.lines, self._all = lines, "\n".join(lines.values())

    def at(self, span: Span | None) -> str:
        """Nothing, unless it is on one line."""
        is_there = span is not None and span.line == span.end_line and span.end_column <= len(self.line(span)) + 1
        return self.line(span)[span.column - 1 : span.end_column - 1] if span and is_there else ""

    def line(self, span: Span) -> str:
        return self.lines.get(span.line, "")

    def before(self, span: Span) -> str:
        return self.line(span)[max(0, span.column - 20) : span.column - 1]

    def after(self, span: Span) -> str:
        return self.line(span)[span.end_column - 1 :]

    def spelling(self, script: str) -> str:
        """A superscript, as these lines have it."""
        if script == r"\top":
            return next(iter(_TRANSPOSE.findall(self._all)), r"^\top")
        is_braced = len(script) > 1 or self._all.count(f"^{{{script}}}") > self._all.count(f"^{script}")
        return f"^{{{script}}}" if is_braced else f"^{script}"


@dataclass(frozen=True)
class _Site:
    """A node that the author typed by itself, and that no macro made along with others."""

    row: Row
    index: int
    span: Span
    page: Typescript
    whole: Callable[[Row], Row]  # the side, from a new version of this row
    is_bare: bool  # it is an argument without braces

    @property
    def node(self) -> Node:
        return self.row[self.index]

    @property
    def text(self) -> str:
        return self.page.at(self.span)

    @property
    def opens_term(self) -> bool:
        return not self.node.sign and (self.index == 0 or self.row[self.index - 1].sign in ("+", "-", *RELATIONS))

    def edit(self, text: str, nodes: Sequence[Node], span: Span | None = None, count: int = 1) -> Edit:
        """With those nodes in the place of `count` old ones, and that text in the place of the span."""
        span = span or self.span
        if self.is_bare and (span != self.span or len(text) > 1):
            line = self.page.line(span)
            start, end = (
                line[self.span.column - 1 : span.column - 1],
                line[span.end_column - 1 : self.span.end_column - 1],
            )
            span, text = self.span, f"{{{start}{text}{end}}}"
        text = " " * bool(re.search(r"\\[a-zA-Z]+$", self.page.before(span)) and text[:1].isalpha()) + text
        text += " " * bool(re.search(r"\\[a-zA-Z]+$", text) and self.page.after(span)[:1].isalpha())
        return Edit(span, text, self.whole((*self.row[: self.index], *nodes, *self.row[self.index + count :])))

    def prefixed(self, text: str, nodes: Sequence[Node]) -> Edit:
        return self.edit(text, (*nodes, self.node), self.span._replace(end_column=self.span.column))

    def opening(self, length: int) -> Span:
        return self.span._replace(end_column=self.span.column + length)


def edits_by_size(row: Row, other: Row, page: Typescript, numbers: Sequence[str]) -> Iterator[list[Edit]]:
    """One character changed, then one mark more or less, then one factor. What the `other` side shares comes last."""
    shared = {node for node in walk(other) if any(node.rows)}
    sites = [
        *_sites(row, None, page, lambda new: new, shared, False),
        *_sites(row, None, page, lambda n: n, shared, True),
    ]
    names = {site.node: site.text for site in _sites(other + row, None, page, tuple, set(), False) if site.node.name}
    factors = {node: text for node, text in names.items() if not (node.word or node.sup)}
    yield [edit for site in sites for edit in (*_signs(site), *_digits(site, numbers), *_twins(site))]
    yield [edit for kind in (_scripts, _minuses, _roots) for site in sites for edit in kind(site)]
    yield [edit for site in sites for edit in (*_coefficients(site, numbers), *_swaps(site))]
    yield [edit for site in sites for edit in _letters(site, factors)]


def rescalings(row: Row, page: Typescript, letters: Container[str]) -> Iterator[Edit]:
    """One of those letters with a square more or less, and then a constant doubled or halved."""
    sites = [*_sites(row, None, page, lambda new: new, set(), False)]
    for site in (site for site in sites if site.node.name in letters and text_of(site.node.sup) in ("", "2")):
        yield from islice(_scripts(site), 1)
    scripts = (script for node in walk(row) for script in (node.sub, node.sup if node.sub else ()))
    indices = {node.span for script in scripts for node in walk(script)}  # and the limits of sums
    for site in (site for site in sites if site.node.text.isdigit() and site.node.span not in indices):
        if page.before(site.span).rstrip("{").endswith("^"):
            continue
        value = int(site.node.text[:12])
        yield from (
            edit
            for edit in _digits(site, ())
            if edit.text.strip("{ }") in (str(2 * value), str(value / 2).removesuffix(".0"))
        )


def turned(sign: Node, page: Typescript) -> Iterator[Edit]:
    """An inequality the other way round, or no longer strict."""
    span = Span(*sign.token.start, *sign.token.end)
    text = page.at(span)
    others = {"<": (">", r"\le"), ">": ("<", r"\ge"), "≤": ("≥",), "≥": ("≤",)}.get(text, ())
    if re.fullmatch(r"\\[lg]e(?:q|qslant)?", text):
        others = ("\\" + "lg"[text[1] == "l"] + text[2:],)
    for new in others:
        yield Edit(span, new + " " * (len(new) > 1 and page.after(span)[:1].isalpha()), parse(new))


def _sites(
    row: Row, outer: Span | None, page: Typescript, whole: Callable[[Row], Row], shared: set[Node], are_shared: bool
) -> Iterator[_Site]:
    """Those within the `shared` nodes, or else the others."""
    for index, node in enumerate(row):
        is_shared = node in shared
        if is_shared and not are_shared:
            continue
        span = node.span
        is_own = span is not None and (outer is None or span[:2] > outer[:2])
        is_own = is_own and all(near.span is None or not _overlap(near.span, span) for near in _beside(row, index))
        if span and is_own and page.at(span) and is_shared == are_shared:
            is_bare = (
                len(row) == 1 and outer is not None and not re.search(r"[{(\[|&] *$|\\[lr]\w+ *$", page.before(span))
            )
            size = _SIZE.search(page.before(span)) if node.bracket else None
            span = span._replace(column=span.column - len(size[0])) if size else span
            yield _Site(row, index, span, page, whole, is_bare and not (outer and page.at(outer)[-1:] in ")]|"))
        for place, inner in enumerate(node.rows):

            def rebuilt(new: Row, index: int = index, place: int = place) -> Row:
                rows = [new if k == place else old for k, old in enumerate(row[index].rows)]
                changed = replace(row[index], args=tuple(rows[:-2]), sub=rows[-2], sup=rows[-1])
                return whole((*row[:index], changed, *row[index + 1 :]))

            is_index = place == len(node.args) and bool(node.name)  # it is part of the name
            if (
                not is_index
                and node.form not in (Form.TEXT, Form.BROKEN)
                and not (node.name and place < len(node.args))
            ):
                yield from _sites(
                    inner, span or outer, page, rebuilt, *((set(), False) if is_shared else (shared, are_shared))
                )


def _beside(row: Row, index: int) -> Row:
    return (*row[max(0, index - 1) : index], *row[index + 1 : index + 2])


def _overlap(first: Span, second: Span | None) -> bool:
    return second is not None and first[:2] < second[2:] and second[:2] < first[2:]


def _signs(site: _Site) -> Iterator[Edit]:
    if site.text in ("+", "-") and site.text == site.node.sign:
        new = "+" if site.text == "-" else "-"
        is_leading = new == "+" and (site.index == 0 or site.row[site.index - 1].sign in RELATIONS)
        yield site.edit("", ()) if is_leading else site.edit(new, parse(new))


def _digits(site: _Site, numbers: Sequence[str]) -> Iterator[Edit]:
    old = site.node.text
    if site.node.form is Form.NUMBER and site.text.startswith(old) and re.fullmatch(r"\d{1,12}(\.\d{1,12})?", old):
        value = Decimal(old)
        near = (value - 1, value + 1, 2 * value, *[value / 2] * (not value % 2))
        for new in dict.fromkeys((*numbers, *(f"{one:f}" for one in near if one > 0))):
            if new != old and not (new == "1" and _is_idle(site)):
                yield site.edit(new, [replace(site.node, text=new)], site.opening(len(old)))


def _is_idle(site: _Site) -> bool:
    """Whether nobody would write a 1 there: in a product, or as an exponent."""
    is_factor = any(near.name or near.bracket or near.command for near in site.row[site.index + 1 : site.index + 2])
    return is_factor or (len(site.row) == 1 and bool(re.search(r"\^\{?$", site.page.before(site.span))))


def _twins(site: _Site) -> Iterator[Edit]:
    if (old := rf"\{site.node.word}") in _TWINS and site.text.startswith(old):
        new = parse(_TWINS[old])[0].scripted(site.node.sub, site.node.sup)
        yield site.edit(_TWINS[old], [new], site.opening(len(old)))


def _scripts(site: _Site) -> Iterator[Edit]:
    """A square, a transpose or an inverse that is missing, or too many."""
    node, end = site.node, site.span._replace(column=site.span.end_column)
    if not node.sup and (node.bracket or node.name or node.form is Form.NUMBER):
        for script in ("2", r"\top", "-1")[: 1 if node.form is Form.NUMBER or node.word else None]:
            yield site.edit(site.page.spelling(script), [node.scripted(node.sub, parse(script), node.primes)], end)
    elif text_of(node.sup) in _MARKS and (
        typed := re.search(r"\^\s*(\{([^{}]|\{.\})*\}|\\\w+(\{.\})?|\w)$", site.text)
    ):
        yield site.edit("", [node.without_sup], end._replace(column=end.column - len(typed[0])))


def _minuses(site: _Site) -> Iterator[Edit]:
    if site.opens_term and (site.index == 0 or site.row[site.index - 1].sign in RELATIONS):
        yield site.prefixed("-", parse("-"))


def _roots(site: _Site) -> Iterator[Edit]:
    """Over a factor, or over what braces group for no other purpose."""
    node, page = site.node, site.page
    if node.command == r"\sqrt" and len(node.inside) == len(node.args) == 1 and not node.has_scripts:
        yield from [site.edit(page.at(node.inside[0].span), node.inside)] * bool(page.at(node.inside[0].span))
    brace = re.search(r"(?<![\^_}a-zA-Z])\{ *$", page.before(site.span))
    ends = (
        k
        for k, last in enumerate(site.row)
        if k >= site.index and last.span and re.match(r" *\}", page.after(last.span))
    )
    if brace and (end := next(ends, None)) is not None:
        start, inside = site.span.column - len(brace[0]), site.row[site.index : end + 1]
        root = Node(Form.COMMAND, r"\sqrt", node.token, (inside,))
        yield site.edit(r"\sqrt", [root], site.span._replace(column=start, end_column=start), len(inside))
    elif not (node.sign or node.word):
        yield site.edit(rf"\sqrt{{{site.text}}}", [Node(Form.COMMAND, r"\sqrt", node.token, ((node,),))])


def _coefficients(site: _Site, numbers: Sequence[str]) -> Iterator[Edit]:
    if site.opens_term and site.node.form is not Form.NUMBER:
        yield from (
            site.prefixed(new, parse(new)) for new in dict.fromkeys(("2", *numbers, r"\frac{1}{2}")) if new != "1"
        )
    elif site.opens_term and _is_idle(site) and site.row[1:]:
        yield site.edit("", ())


def _swaps(site: _Site) -> Iterator[Edit]:
    """Two factors in the other order, or a fraction upside down."""
    node, page = site.node, site.page
    for later in site.row[site.index + 1 : site.index + 2]:
        if node.name and later.name and not (node.word or later.word) and later.span and page.at(later.span):
            gap = page.line(site.span)[site.span.end_column - 1 : later.span.column - 1] or " " * (
                "\\" in page.at(later.span)
            )
            span = site.span._replace(end_column=later.span.end_column)
            yield from [site.edit(page.at(later.span) + gap + site.text, (later, node), span, 2)] * (
                span.line == later.span.line
            )
    if node.command == r"\frac" and (parts := re.fullmatch(r"(\\\w+)(\{[^{}]*\})(\{[^{}]*\})", site.text)):
        yield site.edit(parts[1] + parts[3] + parts[2], [replace(node, args=node.args[::-1])])


def _letters(site: _Site, factors: Mapping[Node, str]) -> Iterator[Edit]:
    """Another letter of the step in its place, or before it; or the letter left out."""
    if site.node in factors:
        yield from (site.edit(text, [node]) for node, text in factors.items() if node != site.node)
        yield from [site.edit("", ())] * any(not near.sign for near in _beside(site.row, site.index))
    is_after_a_number = site.index > 0 and site.row[site.index - 1].form is Form.NUMBER and not site.node.sign
    if (site.opens_term and site.node.form is not Form.NUMBER) or is_after_a_number:
        yield from (site.prefixed(text + " " * (len(text) > 1), [node]) for node, text in factors.items())
