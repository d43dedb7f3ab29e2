"""Tokens to nodes: groups, commands with their arguments, scripts and environments."""

import re
from dataclasses import replace

from verify.reading.layout import packages
from verify.reading.layout import vocabulary as known
from verify.reading.layout.brackets import matched, unmarked
from verify.reading.layout.lettering import accented, in_font, with_bare_words, word, words
from verify.reading.layout.nodes import GROUP, ROUND, Form, Node, Row, grouped, has_sign, split, text_of
from verify.reading.tokens import Token, Unreadable, tokenize, untokenize

MAX_NESTING = 30
_END = Token("")
_DEFINING = re.compile(r"\bdef|\\Delta|\\triangle")
_INITIAL = re.compile(r"\\math(?:cal|bb)\{([A-Z])\}")
_SYMBOLIC = re.compile(r"\s*(\\(bf|it|rm|sf|cal) .*|\(\w([-+]\d)?\)|[\d.]*\d|[-+=])\s*")  # mathematics, set as text
_GAP = re.compile(r"[\d.]+ ?(em|cm|in)|\d\d+ ?(pt|mm)")
_THOUSANDS = r"(\{,\}|\\,)\d{3}(?!\d)"
_OPERATOR_LETTERS = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}  # under which `k = 1` starts a range
_TIMES = frozenset(("*", "/", r"\cdot", r"\times"))
_REPEATING = re.compile(r"\.?\\bar(?:\{(\d+)\}| ?(\d))")
_IN_LAW = re.compile(r"(\\\w+)?[{ ]*(d|D|L|law|dist|distr)\.?[ }]*")
_EXPONENT = re.compile(r"[eE]([-+]?)\d+")


def too_deep(token: Token) -> Unreadable:
    return Unreadable(f"the formula is nested more than {MAX_NESTING} deep", token)


class Builder:
    """Reads normalised tokens. Rows stay flat, with their brackets unmatched, until they are `_finished`."""

    def __init__(self, tokens: list[Token], depth: int = 0) -> None:
        self.tokens = tokens
        self.index = 0
        self.depth = depth

    def row(self) -> Row:
        return matched(self._nodes(""))

    def _peek(self) -> Token:
        while self.index < len(self.tokens) and self.tokens[self.index].text == " ":
            self.index += 1
        return self.tokens[self.index] if self.index < len(self.tokens) else _END

    def _take(self) -> Token:
        token = self._peek()
        self.index += 1
        return token

    def _accept(self, text: str) -> bool:
        if found := self._peek().text == text:
            self.index += 1
        return found

    def _ahead(self, count: int) -> str:
        return "".join(token.text for token in self.tokens[self.index : self.index + count])

    def _raw(self, opener: str = "{", closer: str = "}") -> list[Token]:
        """The tokens of the next argument, unread."""
        if not self._accept(opener):
            return [self._take()] if opener == "{" else []
        start, level = self.index, 1
        while level and (token := self._take()) is not _END:
            level += (token.text == opener) - (token.text == closer)
        return self.tokens[start : self.index - 1]

    def _nodes(self, closer: str, opener: Token = _END) -> list[Node]:
        nodes: list[Node] = []
        spaced = 0  # thin spaces since the last node; three make a gap
        while (token := self._peek()).text != closer:
            if token is _END:
                return [Node(Form.BROKEN, f"`{opener.text}` is never closed", opener), *with_bare_words(nodes)]
            if token.text == r"\,":
                self.index += 1
                spaced += 1
                nodes += [Node(Form.SIGN, r"\quad", token)] if spaced == 3 else []
            elif token.text in known.FONT_SWITCHES:
                self.index += 1
                self._descend(token)
                nodes += in_font(known.FONT_SWITCHES[token.text], self._nodes(closer, opener))
                self.depth -= 1
                return nodes
            elif token.text in ("^", "_", "'"):
                nodes.append(self._scripted(nodes.pop() if nodes else Node(Form.SIGN, "", token)))
            elif new := self._next(nodes[-1] if nodes else None):
                nodes += [replace(new[0], spaced=True), *new[1:]] if spaced else new
                spaced = 0
        self.index += 1
        return _with_infix(with_bare_words(nodes))

    def _next(self, previous: Node | None) -> list[Node]:
        token = self._peek()
        if token.text.isdigit() or (token.text == "." and self._ahead(2)[1:].isdigit()):
            return [self._number()]
        nodes = self._unit()
        if token.text != "{" and token.text not in known.FONTS:
            return nodes
        is_scripted = self._peek().text in ("^", "_", "'") and token.text == "{"
        is_argument = (
            token.text == "{" and previous is not None and (previous.word or previous.sign in ("/", *known.MODULI))
        )
        is_factor = token.text == "{" and has_sign(tuple(nodes[1:-1]), known.ADDITIVE) and nodes[0].sign != "+"
        is_factor = is_factor and not _TIMES.isdisjoint((self._peek().text, previous.sign if previous else ""))
        is_angle = is_scripted and previous is not None and previous.word in known.CIRCULAR
        # Braces are invisible, so they group only where something needs them as one piece.
        if is_angle and len(nodes) == 1 and nodes[0].name:
            return [grouped(tuple(nodes))]
        if (
            len(nodes) > 1
            and (is_scripted or is_argument or is_factor)
            and not any(node.sign in known.MARKS for node in nodes)
        ):
            row = matched(nodes)
            if not any(node.form is Form.BROKEN for node in row):
                nodes = (
                    list(row)
                    if len(row) == 1
                    else [grouped(row, ROUND if previous and previous.sign in known.MODULI else GROUP)]
                )
        if is_scripted and len(nodes) == 1 and nodes[0].has_scripts:
            script = self._peek().text
            if nodes[0].sup or (script == "_" and nodes[0].sub):
                return [grouped(tuple(nodes))]
        return nodes

    def _number(self) -> Node:
        first, text = self._peek(), ""
        while True:
            ahead = self._ahead(7)
            if self._ahead(1).isdigit() or ("." not in text and re.match(r"\.\d", ahead)):
                text += self._take().text
            elif "." not in text and re.match(r"\{,\}\d", ahead) and (text == "0" or not re.match(_THOUSANDS, ahead)):
                self.index += 3
                text += "."
            elif separator := re.match(_THOUSANDS, ahead):
                self.index += 3 if separator.group(1) == "{,}" else 1
            else:
                break
        if (repeating := _REPEATING.match(self._ahead(20))) and ("." in text) != ahead.startswith("."):
            self.index += len(tokenize(repeating[0]))
            return _repeating(text, repeating[1] or repeating[2], first)
        # `2e-1` is 2e − 1, but nobody writes `1e-3` or `2.5e3` for a multiple of e.
        if (power := _EXPONENT.match(ahead)) and (text == "1" or "." in text or not power.group(1)):
            self.index += power.end()
            text += power.group()
        return Node(Form.NUMBER, text, first)

    def _descend(self, token: Token) -> None:
        self.depth += 1
        if self.depth > 2 * MAX_NESTING:
            raise too_deep(token)

    def _unit(self) -> list[Node]:
        """What TeX takes as one argument."""
        token = self._take()
        text = token.text
        if (text in known.SIGNS and text not in (r"\label", "\\\\")) or text in (r"\left.", r"\right|", r"\atop"):
            return [Node(Form.SIGN, text, token)]
        if text in known.GREEK or (text.isascii() and text.isalpha()):
            return [Node(Form.NAME, text, token)]
        if text.isascii() and text.isdigit():
            return [Node(Form.NUMBER, text, token)]
        self._descend(token)
        nodes = self._nodes("}", token) if text == "{" else self._command(token)
        self.depth -= 1
        return nodes

    def _argument(self, owner: Token) -> Row:
        if self._peek().text in ("", "}", "^", "_", r"\end"):
            return (Node(Form.BROKEN, f"`{owner.text}` lacks an argument", owner),)
        if owner.text in ("^", r"\sqrt", r"\surd") and self._peek().text == "(":
            return self._inner(self._raw("(", ")"), owner)
        return _finished(self._unit())

    def _radicand(self, root: Token) -> Row:
        r"""TeX puts only the 1 of `\sqrt12` under the root, and `√x²` does not show where the root ends."""
        first = self._peek().text
        row = (self._number(),) if root.text == r"\surd" and first.isdigit() else self._argument(root)
        runs_on = first.isdigit() and re.match(r"\.?\d", self._ahead(2))
        if runs_on or (root.text == r"\surd" and first not in "({" and self._ahead(1) == "^"):
            return (Node(Form.BROKEN, "it is not clear where the root ends; add braces", root),)
        return row

    def _inner(self, tokens: list[Token], owner: Token) -> Row:
        self._descend(owner)
        self.depth -= 1
        return unmarked(Builder(tokens, self.depth + 1).row())

    def _scripted(self, base: Node) -> Node:
        token = self._take()
        if token.text == "'":
            return replace(grouped((base,)), primes=1) if base.sup else replace(base, primes=base.primes + 1)
        is_digit = self._peek().text.isdigit()
        is_negative = (
            token.text == "^" and self._peek().text == "-" and (base.text == "e" or self._ahead(2)[1:].isdigit())
        )
        script = self._argument(token)
        if is_negative:  # TeX raises only the sign of `x^-1`, but nobody means that
            is_digit = self._peek().text.isdigit()
            script += self._argument(token)
        if is_digit and re.match(r"\.?\d", self._ahead(2)):
            script = (Node(Form.BROKEN, f"only one digit belongs to `{token.text}`; add braces", token),)
        while token.text == "^" and script and script[0].sign == "'":
            base, script = replace(base, primes=base.primes + 1), script[1:]
        if script and (base.sup if token.text == "^" else base.sub):
            return Node(Form.BROKEN, f"`{token.text}` is used twice on one base; add braces", token, ((base,), script))
        if token.text == "_" and base.sign == "=" and _IN_LAW.fullmatch(text_of(script)):
            return replace(base, text=r"\sim")
        if token.text == "_" and base.sign in known.COMPARISONS - {"="}:
            return Node(Form.BROKEN, f"`{base.text}` with a subscript is not a relation that is known", base.token)
        if token.text == "_" and base.name in _OPERATOR_LETTERS and has_sign(script, ("=",)):
            base = replace(base, form=Form.SIGN, text=_OPERATOR_LETTERS[base.name])
        return replace(base, sup=base.sup or script) if token.text == "^" else replace(base, sub=base.sub or script)

    def _command(self, token: Token) -> list[Node]:
        text = token.text
        if text in (r"\frac", r"\binom"):
            return [Node(Form.COMMAND, text, token, (self._argument(token), self._argument(token)))]
        if text in (r"\sqrt", r"\surd"):
            degree = self._inner(self._raw("[", "]"), token)
            return [Node(Form.COMMAND, r"\sqrt", token, (self._radicand(token), degree)[: 2 if degree else 1])]
        if text in known.FONTS:
            self._accept("*")
            return in_font(text, self._unit())
        if text in known.ACCENTS:
            return [accented(text, self._argument(token), token)]
        if text in packages.COMMANDS and (row := self._of_package(token)) is not None:
            return [*row]
        if text[1:] in known.CIRCULAR and re.match(r"\[\d\]\(", self._ahead(4)):  # the power of the physics package
            return [replace(word(text[1:], token), sup=self._inner(self._raw("[", "]"), token))]
        if text[1:] in known.WORDS and text[0] == "\\":
            return [word(text[1:], token)]
        if text in (r"\overset", r"\underset", r"\noted"):
            return self._stacked(token)
        if text == r"\begin":
            return self._environment(token)
        if text == r"\text":
            return self._text(token)
        if text == r"\substack":
            return [replace(node, text=",") if node.sign == "\\\\" else node for node in self._unit()]
        if text == r"\prime":
            return [Node(Form.SIGN, "'", token)]
        return self._typesetting(token)

    def _of_package(self, command: Token) -> Row | None:
        """None, with nothing taken, if the command does not have the arguments of any of its forms."""
        start, forms = self.index, packages.COMMANDS[command.text]
        self._accept("*")
        is_ordered = "#0" in forms[min(forms)] and re.match(r"\[\w\]", self._ahead(3))
        order = self._raw("[", "]") if is_ordered else []
        arguments: list[list[Token]] = []
        while self._ahead(1) == "{" or (len(arguments) < min(forms) and self._peek().text == "{"):
            arguments.append(self._raw())
            if len(forms) == 1 and len(arguments) in forms:
                break
        if len(arguments) not in forms:
            self.index = start
            return None
        return self._inner(packages.filled(forms[len(arguments)], command, order, arguments), command)

    def _typesetting(self, token: Token) -> list[Node]:
        text = token.text
        if text == "\\\\":
            if re.match(r"\[-?[\d.]+ ?[a-z]{2}\]", self._ahead(10)):
                self._raw("[", "]")
            return [Node(Form.SIGN, text, token)]
        if text in known.HIDING or text in known.REFERENCES or text == r"\label":
            self._accept("*")
            self._raw("[", "]")
            note = untokenize(self._raw())
            if text == r"\label":
                return [Node(Form.SIGN, text, token, ((Node(Form.TEXT, note, token),),))]
            if text in known.REFERENCES:
                return [Node(Form.TEXT, f"{text}{{{note}}}", token)]
            return [Node(Form.SIGN, r"\quad", token)] if text == r"\hspace" and _GAP.fullmatch(note.strip()) else []
        if text in known.WRAPPERS:
            if text == r"\smash":
                self._raw("[", "]")
            return self._unit()
        if text == r"\underbrace":
            nodes = self._unit()
            if self._accept("_") or self._accept("^"):
                self._raw()
            return nodes
        if not text.startswith("\\") or text == r"\end":
            return [Node(Form.BROKEN, f"`{text}` is out of place" if text else "an argument is missing", token)]
        arguments = []
        while self._ahead(1) == "{":
            arguments.append(self._argument(token))
        return [Node(Form.BROKEN, f"the command `{text}` is unknown", token, tuple(arguments))]

    def _stacked(self, token: Token) -> list[Node]:
        if token.text == r"\noted":
            base, _, note = self._unit(), self._raw("[", "]"), self._raw()
        else:
            note, base = self._raw(), self._unit()
        if len(base) == 1 and base[0].sign in known.RELATIONS | known.ARROWS:
            text = untokenize(note)
            sign = ":=" if base[0].sign == "=" and _DEFINING.search(text) and "ref" not in text else base[0].sign
            sign = r"\sim" if sign == "=" and _IN_LAW.fullmatch(text) else sign
            return [replace(base[0], text=sign, args=((Node(Form.TEXT, text, token),),))]
        if token.text == r"\underset" and base and (base[-1].word or base[-1].sign in known.BIG):
            return [*base[:-1], replace(base[-1], sub=self._inner(note, token))]
        return [Node(Form.BROKEN, f"`{token.text}` is read only on a relation or an operator", token)]

    def _text(self, token: Token) -> list[Node]:
        nodes: list[Node] = []
        pieces: list[list[Token]] = [[]]
        for inner in self._raw():
            if inner.text in ("$", r"\(", r"\)"):
                pieces.append([])
            else:
                pieces[-1].append(inner)
        for index, piece in enumerate(pieces):
            text = untokenize(piece).replace(r"\,", " ")
            if index % 2 or _SYMBOLIC.fullmatch(text):
                nodes += self._inner(piece, token)
            else:
                nodes += words(text, token)
        return nodes

    def _environment(self, token: Token) -> list[Node]:
        opened = self.index > 1 and r"\{" in (inner.text for inner in self.tokens[max(self.index - 3, 0) : self.index])
        name, star, _ = untokenize(self._raw()).partition("*")
        has_option = name in ("array", "aligned", "alignedat") or (star and name in known.MATRICES)
        if has_option and re.match(r"\[[tbclr]\]", self._ahead(3)):
            self.index += 3
        if name in ("array", "subarray", "alignat", "alignedat"):
            self._raw()
        nodes = self._nodes(r"\end", token)
        if self.index <= len(self.tokens):
            self._raw()
        if name in known.ALIGNMENTS and not opened:
            return nodes
        if name not in known.MATRICES and name not in known.CASES and name not in known.ALIGNMENTS:
            return [Node(Form.BROKEN, f"the environment `{name}` is unknown", token, (_finished(nodes),))]
        lines = [split(line, ("&",))[0] for line in split(tuple(nodes), ("\\\\",))[0] if unmarked(line)]
        cells = tuple(tuple(grouped(_finished(list(cell))) for cell in line) for line in lines)
        if name in known.CASES:
            return [Node(Form.GRID, "cases", token, cells)]
        grid = Node(
            Form.GRID, "array" if name in ("array", "matrix", *known.ALIGNMENTS) else name.lower(), token, cells
        )
        return [grouped((grid,), known.MATRICES[name]) if known.MATRICES.get(name) else grid]


def _finished(nodes: list[Node]) -> Row:
    return unmarked(matched(nodes))


def _repeating(start: str, period: str, token: Token) -> Node:
    r"""`0.1\overline{6}` as the sum 0.1 + 6/90."""
    denominator = "9" * len(period) + "0" * len(start.partition(".")[2])
    first, top, bottom = (Node(Form.NUMBER, digits, token) for digits in (start, period, denominator))
    return grouped(
        (first, Node(Form.SIGN, "+", token), Node(Form.COMMAND, r"\frac", token, ((top,), (bottom,)))), ROUND
    )


def _ends_word(node: Node) -> bool:
    r"""The rest of a name in two fonts, such as `\mathbb{V}\mathrm{ar}`."""
    return len(node.word) > 1 and node.word.islower() and node.word not in known.WORDS and not node.spaced


def _with_infix(nodes: list[Node]) -> list[Node]:
    r"""With `a \over b` as a fraction, `\arg\max` as one word, and `\{` before an array as cases."""
    result: list[Node] = []
    for index, node in enumerate(nodes):
        if node.sign in (r"\over", r"\choose", r"\atop"):
            command = {r"\over": r"\frac", r"\choose": r"\binom"}.get(node.sign, node.sign)
            return [Node(Form.COMMAND, command, node.token, (_finished(result), _finished(nodes[index + 1 :])))]
        if result and result[-1].word == "arg" and node.word in ("max", "min"):
            result[-1] = replace(node, text=rf"\mathrm{{arg{node.word}}}", args=(), sub=node.sub or result[-1].sub)
        elif result and (initial := _INITIAL.fullmatch(result[-1].latex)) and _ends_word(node):
            whole = word(initial[1] + node.word, result[-1].token)
            result[-1] = replace(node, text=whole.text, token=whole.token, args=(), spaced=result[-1].spaced)
        elif result and result[-1].sign == r"\{" and node.form is Form.GRID and node.text == "array":
            closed = index + 1 < len(nodes) and nodes[index + 1].sign == r"\}"
            result[-1:] = [result[-1], node] if closed else [replace(node, text="cases")]
        else:
            result.append(node)
    return result
