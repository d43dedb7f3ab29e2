"""Tokens to nodes: groups, commands with their arguments, scripts and environments."""

import re
from dataclasses import replace

from verify.syntax.layout import packages
from verify.syntax.layout import vocabulary as known
from verify.syntax.layout.brackets import finished, matched, unmarked
from verify.syntax.layout.dirac import KET
from verify.syntax.layout.infixes import with_infix
from verify.syntax.layout.lettering import accented, in_font, with_bare_words, word, words
from verify.syntax.layout.nodes import GROUP, ROUND, Form, Node, Row, grouped, has_sign, split, text_of
from verify.syntax.layout.numerals import number
from verify.syntax.layout.tape import END, Tape
from verify.syntax.tokens import Token, Unreadable, untokenize
from verify.terms import Span

MAX_NESTING = 30
_DEFINING = re.compile(r"\bdef|\\Delta|\\triangle")
_SYMBOLIC = re.compile(r"\s*(\\(bf|it|rm|sf|cal) .*|\(\w([-+]\d)?\)|[\d.]*\d|[-+=])\s*")  # mathematics, set as text
_GAP = re.compile(r"[\d.]+ ?(em|cm|in)|\d\d+ ?(pt|mm)")
_OPERATOR_LETTERS = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}  # under which `k = 1` starts a range
_TIMES = frozenset(("*", "/", r"\cdot", r"\times"))
_LENGTH = re.compile(r"=?[-+]?[\d.]* ?(?:pt|em|ex|mu|mm|cm|in|\\)?")
_IN_LAW = re.compile(r"(\\\w+)?[{ ]*(d|D|L|law|dist|distr)\.?[ }]*")


def too_deep(token: Token) -> Unreadable:
    return Unreadable(f"the formula is nested more than {MAX_NESTING} deep", token)


def _is_at_margin(before: list[Token]) -> bool:
    """Whether only spacing stands between here and the start of the line, where an arrow says that a line goes on."""
    texts = (token.text for token in reversed(before) if token.text not in (" ", r"\quad", r"\,"))
    return next(texts, "&") in ("&", "\\\\")


class Builder(Tape):
    """Reads normalised tokens. Rows stay flat, with their brackets unmatched, until they are `finished`."""

    def __init__(self, tokens: list[Token], depth: int = 0) -> None:
        super().__init__(tokens)
        self.depth = depth

    def row(self) -> Row:
        return matched(self._nodes(""))

    def _nodes(self, closer: str, opener: Token = END) -> list[Node]:
        nodes: list[Node] = []
        spaced = 0  # thin spaces since the last node; three make a gap
        while (token := self.peek()).text != closer:
            if token is END:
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
                base = nodes.pop() if nodes else Node(Form.SIGN, "", token)
                nodes.append(self._placed(self._scripted(base), base.span[:2] if base.span else token.start))
            elif new := self._next(nodes[-1] if nodes else None):
                new = new if new[1:] else [self._placed(new[0], token.start)]
                nodes += [replace(new[0], spaced=True), *new[1:]] if spaced else new
                spaced = 0
        self.index += 1
        return with_infix(with_bare_words(nodes))

    def _placed(self, node: Node, start: tuple[int, int]) -> Node:
        """The node reaches from there to the last token that was taken."""
        node.span = Span(*start, *self.last.end)
        return node

    def _next(self, previous: Node | None) -> list[Node]:
        token = self.peek()
        if token.text.isdigit() or (token.text == "." and self.ahead(2)[1:].isdigit()):
            return [number(self)]
        nodes = self._unit()
        if token.text != "{" and token.text not in known.FONTS:
            return nodes
        is_scripted = self.peek().text in ("^", "_", "'") and token.text == "{"
        is_argument = (
            token.text == "{" and previous is not None and (previous.word or previous.sign in ("/", *known.MODULI))
        )
        is_factor = token.text == "{" and has_sign(tuple(nodes[1:-1]), known.ADDITIVE) and nodes[0].sign != "+"
        is_factor = is_factor and not _TIMES.isdisjoint((self.peek().text, previous.sign if previous else ""))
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
            script = self.peek().text
            if nodes[0].sup or (script == "_" and nodes[0].sub):
                return [grouped(tuple(nodes))]
        return nodes

    def _descend(self, token: Token) -> None:
        self.depth += 1
        if self.depth > 2 * MAX_NESTING:
            raise too_deep(token)

    def _unit(self) -> list[Node]:
        """What TeX takes as one argument."""
        token = self.take()
        text = token.text
        if (text in known.SIGNS and text not in (r"\label", r"\remark", "\\\\")) or text in (
            r"\left.",
            r"\right|",
            r"\atop",
        ):
            return [Node(Form.SIGN, text, token)]
        if text in known.GREEK or text == KET or (text.isascii() and text.isalpha()):
            return [Node(Form.NAME, text, token, span=Span(*token.start, *token.end))]
        if text.isascii() and text.isdigit():
            return [Node(Form.NUMBER, text, token, span=Span(*token.start, *token.end))]
        self._descend(token)
        nodes = self._nodes("}", token) if text == "{" else self._command(token)
        self.depth -= 1
        return nodes

    def _argument(self, owner: Token) -> Row:
        if self.peek().text in ("", "}", "^", "_", r"\end"):
            return (Node(Form.BROKEN, f"`{owner.text}` lacks an argument", owner),)
        if owner.text in ("^", r"\sqrt", r"\surd") and self.peek().text == "(":
            return self._inner(self.raw("(", ")"), owner)
        return finished(self._unit())

    def _radicand(self, root: Token) -> Row:
        r"""TeX puts only the 1 of `\sqrt12` under the root, and `√x²` does not show where the root ends."""
        first = self.peek().text
        row = (number(self),) if root.text == r"\surd" and first.isdigit() else self._argument(root)
        runs_on = first.isdigit() and re.match(r"\.?\d", self.ahead(2))
        if runs_on or (root.text == r"\surd" and first not in "({" and self.ahead(1) == "^"):
            return (Node(Form.BROKEN, "it is not clear where the root ends; add braces", root),)
        return row

    def _inner(self, tokens: list[Token], owner: Token) -> Row:
        self._descend(owner)
        self.depth -= 1
        return unmarked(Builder(tokens, self.depth + 1).row())

    def _scripted(self, base: Node) -> Node:
        token = self.take()
        if token.text == "'":
            return replace(grouped((base,)), primes=1) if base.sup else replace(base, primes=base.primes + 1)
        is_digit = self.peek().text.isdigit()
        is_negative = (
            token.text == "^" and self.peek().text == "-" and (base.text == "e" or self.ahead(2)[1:].isdigit())
        )
        script = self._argument(token)
        if is_negative:  # TeX raises only the sign of `x^-1`, but nobody means that
            is_digit = self.peek().text.isdigit()
            script += self._argument(token)
        # The 3 of `\log_34` is a base, as it is printed.
        is_base = base.word == "log" and token.text == "_" and text_of(script) != "1"
        if is_digit and re.match(r"\.?\d", self.ahead(2)) and not is_base:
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
            degree = self._inner(self.raw("[", "]"), token)
            return [Node(Form.COMMAND, r"\sqrt", token, (self._radicand(token), degree)[: 2 if degree else 1])]
        if text in known.FONTS:
            self.accept("*")
            return in_font(text, self._unit())
        if text in known.ACCENTS:
            return [accented(text, self._argument(token), token)]
        if text in packages.COMMANDS and (row := self._of_package(token)) is not None:
            return [*row]
        if text[1:] in known.CIRCULAR and re.match(r"\[\d\]\(", self.ahead(4)):  # the power of the physics package
            return [replace(word(text[1:], token), sup=self._inner(self.raw("[", "]"), token))]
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
        self.accept("*")
        is_ordered = "#0" in forms[min(forms)] and re.match(r"\[\w\]", self.ahead(3))
        order = self.raw("[", "]") if is_ordered else []
        arguments: list[list[Token]] = []
        while self.ahead(1) == "{" or (len(arguments) < min(forms) and self.peek().text == "{"):
            arguments.append(self.raw())
            if len(forms) == 1 and len(arguments) in forms:
                break
        if len(arguments) not in forms:
            self.index = start
            return None
        return self._inner(packages.filled(forms[len(arguments)], command, order, arguments), command)

    def _typesetting(self, token: Token) -> list[Node]:
        text = token.text
        if text == "\\\\":
            if re.match(r"\[-?[\d.]+ ?[a-z]{2}\]", self.ahead(10)):
                self.raw("[", "]")
            return [Node(Form.SIGN, text, token)]
        if text in known.HIDING or text in known.REFERENCES or text == r"\label":
            self.accept("*")
            self.raw("[", "]")
            note = untokenize(self.raw())
            if text == r"\label":
                return [Node(Form.SIGN, text, token, ((Node(Form.TEXT, note, token),),))]
            if text in known.REFERENCES:
                return [Node(Form.TEXT, f"{text}{{{note}}}", token)]
            return [Node(Form.SIGN, r"\quad", token)] if text == r"\hspace" and _GAP.fullmatch(note.strip()) else []
        if text in known.MARGINS:
            return self._remark(token)
        if text in known.SKIPS:
            self.peek()
            ahead = [inner.text for inner in self.tokens[self.index : self.index + 12]]
            length = _LENGTH.match("".join(part if len(part) == 1 else "\\" for part in ahead))
            self.index += length.end() if length else 0
            return []
        if text == r"\hookrightarrow" and _is_at_margin(self.tokens[: self.index - 1]):
            return []
        if text in known.WRAPPERS:
            if text == r"\smash":
                self.raw("[", "]")
            return self._unit()
        if text == r"\underbrace":
            nodes = self._unit()
            if self.accept("_") or self.accept("^"):
                while self.raw()[-1:] and self.last.text != "}" and len(self.last.text) > 1 and self.ahead(1) == "{":
                    pass  # a command such as `\text` takes its own argument along
            return nodes
        if not text.startswith("\\") or text == r"\end":
            return [Node(Form.BROKEN, f"`{text}` is out of place" if text else "an argument is missing", token)]
        arguments = []
        while self.ahead(1) == "{":
            arguments.append(self._argument(token))
        return [Node(Form.BROKEN, f"the command `{text}` is unknown", token, tuple(arguments))]

    def _remark(self, token: Token) -> list[Node]:
        while self.raw("[", "]"):
            pass
        note = Node(Form.TEXT, untokenize(self.raw()), token)
        if token.text == r"\marginnote":
            self.raw("[", "]")
        return [
            Node(Form.SIGN, r"\remark", token, ((note,),)),
            *[Node(Form.SIGN, "\\\\", token)] * ("inter" in token.text),
        ]

    def _stacked(self, token: Token) -> list[Node]:
        if token.text == r"\noted":
            base, _, note = self._unit(), self.raw("[", "]"), self.raw()
        else:
            note, base = self.raw(), self._unit()
        if len(base) == 1 and base[0].sign in known.RELATIONS | known.ARROWS:
            text = untokenize(note)
            sign = ":=" if base[0].sign == "=" and _DEFINING.search(text) and "ref" not in text else base[0].sign
            sign = r"\sim" if sign == "=" and _IN_LAW.fullmatch(text) else sign
            return [replace(base[0], text=sign, args=((Node(Form.TEXT, text, token),),))]
        if token.text == r"\underset" and base and (base[-1].word or base[-1].sign in known.BIG):
            return [*base[:-1], replace(base[-1], sub=self._inner(note, token))]
        if token.text == r"\underset" and any(inner.text in (r"\times", r"\text") for inner in note):
            return base  # its shape, or a caption
        return [Node(Form.BROKEN, f"`{token.text}` is read only on a relation or an operator", token)]

    def _text(self, token: Token) -> list[Node]:
        nodes: list[Node] = []
        pieces: list[list[Token]] = [[]]
        for inner in self.raw():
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
        is_script = [inner.text for inner in self.tokens[max(self.index - 3, 0) : self.index - 1]] == ["_", "{"]
        name, star, _ = untokenize(self.raw()).partition("*")
        has_option = name in ("array", "aligned", "alignedat") or (star and name in known.MATRICES)
        if has_option and re.match(r"\[[tbclr]\]", self.ahead(3)):
            self.index += 3
        if name in ("array", "subarray", "IEEEeqnarray", "empheq") or ("align" in name and name.endswith("at")):
            self.raw("[", "]")
            self.raw()
        nodes = self._nodes(r"\end", token)
        if self.index <= len(self.tokens):
            self.raw()
        if name == "subarray" or (name == "array" and is_script):
            return [replace(node, text=",") if node.sign == "\\\\" else node for node in nodes]
        if name in known.ALIGNMENTS and not opened:
            return nodes
        if name not in known.MATRICES and name not in known.CASES and name not in known.ALIGNMENTS:
            return [Node(Form.BROKEN, f"the environment `{name}` is unknown", token, (finished(nodes),))]
        lines = [split(line, ("&",))[0] for line in split(tuple(nodes), ("\\\\",))[0] if unmarked(line)]
        cells = tuple(tuple(grouped(finished(list(cell))) for cell in line) for line in lines)
        if name in known.CASES:
            return [Node(Form.GRID, "cases", token, cells)]
        grid = Node(
            Form.GRID, "array" if name in ("array", "matrix", *known.ALIGNMENTS) else name.lower(), token, cells
        )
        return [grouped((grid,), known.MATRICES[name]) if known.MATRICES.get(name) else grid]
