"""Commands of LaTeX and its packages that stand for other tokens, as far as that bears on the mathematics."""

import re
from collections.abc import Callable

from verify.sources.definitions import NO_VALUE, Macros, entry_name, toggle_name
from verify.sources.stream import Stream
from verify.syntax.tokens import Token, untokenize

# Those that only draw, count or file something.
PRELUDE = r"""
\def\empty{} \def\@empty{} \def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{} \def\@firstofone#1{#1}
\def\mathchoice#1#2#3#4{#1} \def\mathpalette#1#2{#2} \def\texorpdfstring#1#2{#1} \def\ensurestackMath#1{#1}
\def\qopname#1#2#3{\operatorname{#3}} \def\AtBeginDocument#1{#1} \def\unexpanded#1{#1} \def\vdotswithin#1{\vdots}
\def\addtocontents#1#2{} \def\addcontentsline#1#2#3{} \def\addtocounter#1#2{} \def\setcounter#1#2{}
\def\stepcounter#1{} \def\refstepcounter#1{} \def\setlength#1#2{} \def\aftergroup#1{} \def\noalign#1{}
\newcommand\hyperref[2][]{#2} \def\hyperlink#1#2{#2} \def\hypertarget#1#2{#2} \newcommand\tcboxmath[2][]{#2}
\newcommand\stackon[3][]{\overset{#3}{#2}} \newcommand\stackunder[3][]{\underset{#3}{#2}} \newcommand\MoveEqLeft[1][]{}
\def\scalebox#1#2{\mbox{#2}} \def\resizebox#1#2#3{\mbox{#3}} \def\mathmakebox[#1]{}
\def\toggletrue#1{\csname toggle@#1true\endcsname} \def\togglefalse#1{\csname toggle@#1false\endcsname}
\def\booltrue#1{\csname#1true\endcsname} \def\boolfalse#1{\csname#1false\endcsname}
\def\setboolean#1#2{\csname#1#2\endcsname} \def\settoggle#1#2{\csname toggle@#1#2\endcsname}
"""

Primitive = Callable[[Stream, Macros], list[Token]]


def _text(tokens: list[Token]) -> str:
    return untokenize(tokens).strip()


def _letters(stream: Stream) -> str:
    return re.sub(r"^\\detokenize\{(.*)\}$", r"\1", stream.word())


def _branching(test: Callable[[Stream, Macros], bool | None], branches: str = "TF") -> Primitive:
    """A test that takes its branches as arguments. If it cannot be decided, both are read."""

    def chosen(stream: Stream, macros: Macros) -> list[Token]:
        truth = test(stream, macros)
        found = {branch == "T": stream.argument() for branch in branches}
        if truth is None:
            opener, closer = (stream.latest._replace(text=text) for text in (r"\ifundecided", r"\fi"))
            return [opener, opener._replace(text=r"\relax"), *found[True], *found[False], closer]
        return found.get(truth, [])

    return chosen


def _is_on(name: str, macros: Macros) -> bool | None:
    switch = macros.get(rf"\if{name}")
    return switch.body[0].text == r"\iftrue" if switch and switch.body else None


def _condition(stream: Stream, macros: Macros) -> bool | None:
    r"""That of `\ifthenelse`, if it is a single plain test."""
    text = _text(stream.argument())
    text, negations = re.subn(r"^\\(?:NOT|not)\b\s*", "", text)
    truth = None
    if equal := re.fullmatch(r"\\equal\s*\{(.*)\}\s*\{([^{}]*)\}|\\isempty\s*\{(.*)\}", text):
        sides = [equal[1] or equal[3] or "", equal[2] or ""]
        texts = [_text([*macros[side].body]) if side in macros else side for side in sides]
        truth = None if re.search(r"\\(?:AND|OR|and|or)\b", text) else texts[0] == texts[1]
    elif switch := re.fullmatch(r"\\boolean\s*\{(\w+)\}", text):
        truth = _is_on(switch[1], macros)
    return truth if truth is None else truth != bool(negations)


def _is_next(stream: Stream, macros: Macros) -> list[Token]:
    wanted, yes, no = stream.word(), stream.argument(), stream.argument()
    stream.skips_spaces()
    return yes if stream.peek().text == wanted else no


def _is_starred(stream: Stream, macros: Macros) -> list[Token]:
    yes, no = stream.argument(), stream.argument()
    return yes if stream.skips("*") else no


def _entry(stream: Stream, macros: Macros) -> list[Token]:
    """A term of the glossary. What follows it in square brackets is set straight after it."""
    use = stream.latest
    stream.skips("*")
    stream.option()
    key = stream.word()
    inserted = stream.option() if stream.peek().text == "[" else None
    if entry_name(key) in macros:
        return [use._replace(text=entry_name(key)), *(inserted or ())]
    return [use._replace(text=text) for text in (r"\text", "{", *key, "}")] + (inserted or [])


def _general_fraction(stream: Stream, macros: Macros) -> list[Token]:
    use = stream.latest
    opener, closer, thickness, _, top, bottom = (stream.argument() for _ in range(6))
    left, right, bar = (use._replace(text=text) for text in ("{", "}", r"\atop" if thickness else r"\over"))
    return [*opener, left, *top, bar, *bottom, right, *closer]


_XPARSE = {
    "NoValue": lambda stream, _: stream.word() == NO_VALUE,
    "Value": lambda stream, _: stream.word() != NO_VALUE,
    "Boolean": lambda stream, _: stream.word() == r"\BooleanTrue",
    "Blank": lambda stream, _: not stream.word(),
}
_GLOSSARY = "gls Gls GLS glspl Glspl glssymbol glsname glstext glsentryname glsentrytext glsentrysymbol acrshort"

PRIMITIVES: dict[str, Primitive] = {
    **{rf"\If{name}{ends}": _branching(test, ends) for name, test in _XPARSE.items() for ends in ("TF", "T", "F")},
    **dict.fromkeys((r"\ifblank", r"\ifstrempty"), _branching(lambda stream, _: not stream.word())),
    **{"\\" + name: _entry for name in _GLOSSARY.split()},
    r"\notblank": _branching(lambda stream, _: bool(stream.word())),
    r"\ifstrequal": _branching(lambda stream, _: stream.word() == stream.word()),
    r"\IfSubStr": _branching(lambda stream, _: _letters(stream).find(_letters(stream)) >= 0),
    r"\ifthenelse": _branching(_condition),
    r"\iftoggle": _branching(lambda stream, macros: _is_on(toggle_name(stream.word()), macros)),
    r"\ifbool": _branching(lambda stream, macros: _is_on(stream.word(), macros)),
    r"\ifdef": _branching(lambda stream, macros: stream.word() in macros),
    r"\@ifundefined": _branching(lambda stream, macros: "\\" + stream.word() not in macros),
    r"\@ifnextchar": _is_next,
    r"\@ifstar": _is_starred,
    r"\genfrac": _general_fraction,
    r"\detokenize": lambda stream, _: [t._replace(text=c) for t in stream.argument() for c in t.text],
}
