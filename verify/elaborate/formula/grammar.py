"""Sums, products and factors. Each kind of factor is handed to the module that knows it."""

from dataclasses import replace

from verify.elaborate.formula import adjacency, atoms, congruences, logic
from verify.elaborate.formula.binders import derivatives, integrals, limits, sums
from verify.elaborate.formula.brackets import enclosed
from verify.elaborate.formula.dots.ellipses import DOTS, Run, listing, with_runs
from verify.elaborate.formula.functions import calls, compositions, convolutions, standard
from verify.elaborate.formula.naming import names, scripts
from verify.elaborate.formula.probability import events, moments
from verify.elaborate.formula.reader import END, Cursor, Reader, Refused, stop
from verify.elaborate.formula.shapes import alike, is_column, multiplied, total, vector_product
from verify.operators import is_scalar
from verify.syntax.layout import Form, Node, Row, has_sign, text_of, unmarked
from verify.syntax.layout.vocabulary import ADDITIVE, BIG
from verify.syntax.tokens import Unreadable
from verify.terms import INFINITY, Kind, Term, apply, op_of

_TIMES = (r"\cdot", r"\times", "*", r"\bullet")
_LOOSE = {r"\otimes": "kron", r"\odot": "hadamard", r"\circ": "hadamard", r"\bmod": "mod", r"\pmod": "mod"}
_MAX_IN_A_ROW = 40  # of operators that nest to the left


class Grammar(Reader):
    def formula(self, row: Row) -> Term:
        if not (row := unmarked(row)):
            raise Unreadable("a formula or a part of one is empty")
        return self.nested(row[0].token, self._formula, row)

    def _formula(self, row: Row) -> Term:
        if logic.is_logical(row):
            return logic.formula(self, row, self._sum)
        return (has_sign(row, (r"\mid",)) and congruences.divides(self, row)) or self.placed(self._sum(row), row)

    def _sum(self, row: Row) -> Term:
        cursor = Cursor(row)
        if _has_additive_dots(row):
            return self._sum_with_dots(cursor)
        if (remainder := congruences.remainder(self, row)) is not None:
            return remainder
        if limits.covers_all(self, row):
            return limits.evaluated(self, row[:-1], row[-1])
        terms = [self.addend(cursor)]
        while cursor.peek().sign in ADDITIVE:
            terms.append(self.addend(cursor))
        if cursor.peek() is not END:
            raise _unexpected(cursor.peek())
        return total(terms)

    def _sum_with_dots(self, cursor: Cursor) -> Term:
        rows = []
        while cursor.peek() is not END:
            signed = cursor.peek().sign in ADDITIVE
            term = cursor.term_at(cursor.index + signed)
            rows.append(term if text_of(term) == DOTS else cursor.row[cursor.index : cursor.index + signed + len(term)])
            cursor.index += signed + len(term)
        if any(row.sign in BIG for part in rows for row in part[:2]) and len(rows) > 2:
            self.guess("each sum beside the dots ends at the next sign")
        return total([item.bound(self, "sum") if isinstance(item, Run) else item for item in listing(self, rows)])

    def addend(self, cursor: Cursor) -> Term:
        start = cursor.index
        if cursor.peek().sign not in ADDITIVE:
            return self.placed(self.product(cursor), cursor.row, start, cursor.index)
        sign = cursor.take()
        if sign.has_scripts:
            raise _unexpected(sign)
        is_negative = sign.sign == "-"
        if sign.sign in (r"\pm", r"\mp"):
            options = {"upper": r"`\pm` has its upper sign", "lower": r"`\pm` has its lower sign"}
            is_negative = ((self.branch or self.choose(r"\pm", options)) == "upper") == (sign.sign == r"\mp")
        term = self.nested(sign.token, self.addend, cursor) if cursor.peek().sign in ADDITIVE else self.addend(cursor)
        return self.placed(-term, cursor.row, start, cursor.index) if is_negative else term

    def product(self, cursor: Cursor) -> Term:
        start = cursor.index
        term = self._times(cursor)
        for _ in range(_MAX_IN_A_ROW):
            node = cursor.peek()
            if node.sign == r"\rvert":
                cursor.take()
                term = limits.evaluated_before(self, cursor, start, node)
            elif node.sign in _LOOSE:
                cursor.take()
                op, right = _LOOSE[node.sign], self._times(cursor)
                if node.sign == r"\circ" and is_scalar(term):
                    raise stop("{} is read only between matrices, or between functions that are applied", node)
                if node.sign == r"\otimes" and is_column(term) and is_column(right):
                    self.guess(r"`\otimes` between vectors is the Kronecker product, not the outer one")
                term = apply(op, *(alike([term, right]) if op == "hadamard" else (term, right)))
            else:
                return term
        raise Refused(f"more than {_MAX_IN_A_ROW} operators stand in a row", cursor.peek().token)

    def _times(self, cursor: Cursor) -> Term:
        dots = _dots_in_product(cursor)
        before, self.in_ellipsis = self.in_ellipsis, self.in_ellipsis or dots is not None
        try:
            factors = self._factors(cursor)
        finally:
            self.in_ellipsis = before
        if dots is None:
            return multiplied([factor for factor in factors if factor is not None])
        items = with_runs(self, factors, dots)
        return multiplied([item.bound(self, "product") if isinstance(item, Run) else item for item in items])

    def _factors(self, cursor: Cursor) -> list[Term | None]:
        """`None` stands for dots."""
        factors = self._adjacent(cursor)
        slashes = 0
        while (sign := cursor.peek()).sign in (*_TIMES, "/"):
            cursor.take()
            if sign.has_scripts or (slashes := slashes + (sign.sign == "/")) > _MAX_IN_A_ROW:
                raise _unexpected(sign)
            start = cursor.index
            right = self._signed(cursor)
            first, second = ([factor for factor in side if factor is not None] for side in (factors, right))
            if sign.sign == "*" and not any(all(map(is_scalar, side)) for side in (first, second)):
                self.guess("`*` is the product of matrices, not of their entries")
            if sign.sign == r"\bullet" and not any(all(map(is_scalar, side)) for side in (first, second)):
                raise stop("{} is read only beside a scalar", sign)
            if sign.sign == r"\cdot" and first and second:
                self.uses.dots.append((first[-1], second[-1]))
            if None in right or (sign.sign != "/" and all(map(is_scalar, second))):
                factors += right
            elif sign.sign == "/":
                if None in factors:
                    raise Refused("the reach of `/` beside dots is unclear; add brackets", sign.token)
                count = self._divisor_length(cursor.row[start + (cursor.row[start].sign == "-") : cursor.index], second)
                factors = [multiplied(first) / multiplied(second[:count]), *second[count:]]
            elif None not in factors and is_column(multiplied(first)) and is_column(multiplied(second)):
                factors = [vector_product(self, sign, *alike([multiplied(first), multiplied(second)]))]
            else:
                factors += right
        return factors

    def _signed(self, cursor: Cursor) -> list[Term | None]:
        """The factors after a sign that multiplies or divides. The minus of `a / -b / c` belongs to b alone."""
        if cursor.peek().sign == "-" and not cursor.peek().has_scripts and cursor.peek(1).sign not in (*ADDITIVE, DOTS):
            cursor.take()
            first, *rest = self._adjacent(cursor)
            return [None if first is None else -first, *rest]
        return [self.addend(cursor)] if cursor.peek().sign in ADDITIVE else self._adjacent(cursor)

    def _divisor_length(self, row: Row, factors: list[Term]) -> int:
        """How many of the factors after a slash are under it: `1/2x` can be read in two ways."""
        if len(factors) == 1:
            return 1
        is_run_on = all(node.name and not node.word and not node.spaced for node in row[1:])
        is_wide = self.reaches((Node(Form.SIGN, "/"), *row[:1]), row[1:], is_run_on and all(map(is_scalar, factors)))
        return len(factors) if is_wide else 1

    def _adjacent(self, cursor: Cursor) -> list[Term | None]:
        factors: list[Term | None] = []
        previous = END
        while not factors or cursor.at_factor:
            node = cursor.peek()
            if node.sign == DOTS and _dots_in_product(cursor):
                cursor.take()
                factors.append(None)
            elif previous.form is node.form is Form.NUMBER and not previous.has_scripts and not node.has_scripts:
                raise stop("{} follows another number with no sign between them", node)
            elif previous.form is Form.NUMBER and (whole := factors[-1]) and adjacency.is_mixed(self, previous, node):
                factors[-1] = whole + self.factor(cursor)
            else:
                if self.context.stated and factors and adjacency.is_odd_product(previous, node):
                    self.guess(f"`{previous.latex} {node.latex}` is a product")
                factors.append(self.factor(cursor))
            previous = cursor.row[cursor.index - 1]
        if len(factors) == 1 and self.context.stated and adjacency.may_round(cursor.row, cursor.index - 1):
            self.guess(f"the brackets of `{previous.latex}` only group")
        return factors

    def factor(self, cursor: Cursor) -> Term:
        start = cursor.index
        if not cursor.at_factor:
            raise _unexpected(cursor.peek(), cursor.row[-1])
        try:
            term = self.nested(cursor.peek().token, self._primary, cursor)
        except Unreadable as error:
            if self.context.stated or isinstance(error, Refused):
                raise
            cursor.index = start
            term = atoms.atom(self, cursor, error)
        return self.placed(self._postfixed(cursor, term), cursor.row, start, cursor.index)

    def _postfixed(self, cursor: Cursor, term: Term) -> Term:
        if cursor.peek().sign == r"\%":
            percent = cursor.take()
            if cursor.at_factor:
                raise stop(r"{} is read only as a percentage; write `\bmod` for a remainder", percent)
            return term / 100
        if cursor.peek().sign != "!":
            return term
        mark = cursor.take()
        op = "factorial"
        if cursor.peek().sign == "!" and not mark.has_scripts:
            mark, op = cursor.take(), "double_factorial"
        if op_of(term) in ("", "member"):
            self.want(term, Kind.INTEGER)
        return scripts.scripted(self, apply(op, term), mark)

    def _primary(self, cursor: Cursor) -> Term:
        node = cursor.peek()
        if sums.is_spelled_with_a_letter(self, cursor):
            cursor.replace(node := replace(node, form=Form.SIGN, text=sums.LETTERS[node.text]))
        if node.form is Form.NAME or node.form is Form.NUMBER:
            if node.args and adjacency.is_spelled_out(self, cursor):
                cursor.replace(*node.inside[:-1], node.inside[-1].scripted(node.sub, node.sup, node.primes))
            for read in (
                derivatives.slashed,
                sums.extreme,
                limits.limit,
                moments.operator,
                events.probability,
                standard.function,
                names.bracketed_entry,
                calls.call,
            ):
                if (term := read(self, cursor)) is not None:
                    return term
            node = cursor.take()
            return names.variable(self, node) if node.name else enclosed.number(self, node)
        if node.sign in BIG:
            return sums.big_operator(self, cursor)
        if node.sign == r"\int":
            return integrals.integral(self, cursor)
        if (
            term := derivatives.derivative(self, cursor)
            or compositions.composed(self, cursor)
            or convolutions.convolved(self, cursor)
        ) is not None:
            return term
        cursor.take()
        if node.sign == r"\infty" and not node.has_scripts:
            return INFINITY
        if node.sign == r"\neg":
            return apply("not", self.factor(cursor))
        if node.form in (Form.BRACKET, Form.COMMAND, Form.GRID):
            return enclosed.enclosed(self, node)
        raise _unexpected(node)


def _has_additive_dots(row: Row) -> bool:
    return any(
        node.sign == DOTS
        and row[index - 1].sign in ADDITIVE
        and (index + 1 == len(row) or row[index + 1].sign in ADDITIVE)
        for index, node in enumerate(row)
        if index
    )


def _dots_in_product(cursor: Cursor) -> Node | None:
    for index in range(cursor.index, len(cursor.row)):
        node = cursor.row[index]
        if node.sign == DOTS:
            return node
        if node.sign in ADDITIVE or node.sign in BIG or node.sign in (",", r"\int"):
            break
    return None


def _unexpected(node: Node, last: Node = END) -> Unreadable:
    if node is END:
        return Refused(f"the formula ends after `{last.latex}`", last.token)
    if node.form is Form.BROKEN:
        return Unreadable(node.text, node.token)
    if node.form is Form.TEXT:
        return Unreadable(f"the words “{node.text}” are not mathematics", node.token)
    return stop("reading stopped at {}" if node.text else "the script {} has no base", node)
