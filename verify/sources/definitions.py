"""The commands that define macros."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from verify.sources.stream import END, Stream
from verify.syntax.tokens import Token, Unreadable, tokenize, untokenize


class Parameter(NamedTuple):
    default: tuple[Token, ...] | None = None  # it is optional
    closer: str = ""  # it runs up to this token
    is_star: bool = False
    opener: str = "["  # of one that is optional


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()
    opener: str = ""  # a token that must follow the name, as in `\def\E[#1]`
    is_final: bool = False  # the body is a built-in command, whatever that name comes to mean later
    fault: str = ""  # why it cannot be expanded


Macros = dict[str, Macro]
NO_VALUE = r"\NoValue"


def entry_name(key: str) -> str:
    return rf"\gls@{key}"


def toggle_name(name: str) -> str:
    return f"toggle@{name}"


def _name(stream: Stream) -> str:
    stream.skips("*")
    tokens = [token for token in stream.argument() if token.text != " "]
    return tokens[0].text if tokens and tokens[0].text[0] == "\\" else "".join(token.text for token in tokens)


def _count(stream: Stream) -> int:
    digits = "".join(token.text for token in stream.option() or ()).strip() or "0"
    if digits not in tuple("0123456789"):
        raise Unreadable("the number of arguments is not a digit")
    return int(digits)


def _latex_macro(stream: Stream) -> Macro:
    parameters = [Parameter()] * _count(stream)
    if (default := stream.option()) is not None:
        parameters[:1] = [Parameter(tuple(default))]
    return Macro(tuple(stream.argument()), tuple(parameters))


def _command(stream: Stream, macros: Macros) -> Macros:
    return {_name(stream): _latex_macro(stream)}


def _provided(stream: Stream, macros: Macros) -> Macros:
    return {name: macro for name, macro in _command(stream, macros).items() if name not in macros}


def _environment(stream: Stream, macros: Macros) -> Macros:
    name, opening = _name(stream), _latex_macro(stream)
    return {rf"\begin{{{name}}}": opening, rf"\end{{{name}}}": Macro(tuple(stream.argument()))}


def _theorem(stream: Stream, macros: Macros) -> Macros:
    name = _name(stream)
    stream.option()
    title = stream.word().lower()
    return {rf"\{side}{{{name}}}": Macro(tuple(tokenize(rf"\{side}{{{title}}}")), is_final=True) for side in _SIDES}


def _with_defaults(stream: Stream, macros: Macros) -> Macros:
    r"""`\newcommandx{\f}[2][1=x,2=y]{…}`, of the xargs package."""
    name, parameters = _name(stream), [Parameter()] * _count(stream)
    defaults = Stream([*(stream.option() or ()), Token(",")])
    while defaults.peek().text:
        key, *value = [token for token in defaults.until(",") if token.text != " "] or [Token("")]
        if key.text in tuple("123456789"[: len(parameters)]):
            braced = len(value) > 2 and (value[1].text, value[-1].text) == ("{", "}")
            parameters[int(key.text) - 1] = Parameter(tuple(value[2:-1] if braced else value[1:]))
    return {name: Macro(tuple(stream.argument()), tuple(parameters))}


def _document_command(stream: Stream, macros: Macros) -> Macros:
    name, kinds, parameters = _name(stream), Stream(stream.argument()), []
    body = tuple(stream.argument())
    while kind := kinds.take().text:
        if kind in ("m", "s"):
            parameters.append(Parameter(is_star=kind == "s"))
        elif kind in ("o", "O", "g", "G", "d", "D"):
            opener = kinds.take().text if kind in "dD" else "[" if kind in "oO" else "{"
            closer = kinds.take().text if kind in "dD" else "]" if kind in "oO" else "}"
            default = tuple(kinds.argument()) if kind.isupper() else (Token(NO_VALUE),)
            parameters.append(Parameter(default, closer, opener=opener))
        elif kind not in (" ", "+", "!"):
            return {name: Macro((), fault=f"{name} has an argument of type {kind}, which is not supported")}
    return {name: Macro(body, tuple(parameters))}


def _def(stream: Stream, macros: Macros) -> Macros:
    name = _name(stream)
    opener, *closers = "\0".join(token.text for token in stream.until("{") if token.text != " ").split("#")
    marks = [opener.strip("\0"), *(closer.strip("\0")[1:].strip("\0") for closer in closers)]
    body = tuple(stream.until("}"))
    if any("\0" in mark for mark in marks):
        return {name: Macro((), fault=f"{name} has an argument that ends in several tokens, which is not supported")}
    return {name: Macro(body, tuple(Parameter(closer=mark) for mark in marks[1:]), marks[0])}


def _let(stream: Stream, macros: Macros) -> Macros:
    name = _name(stream)
    stream.skips("=")
    stream.skips_spaces()
    other = stream.take()
    if other.text in (r"\relax", r"\undefined"):
        other = Token(name)
    return {name: macros.get(other.text) or Macro((other,), is_final=True)}


def _switches(name: str) -> Macros:
    r"""For `\ifdraft`, `\drafttrue` and `\draftfalse` define it anew."""
    setters = {
        rf"\{name[3:]}{state}": Macro(tuple(map(Token, (r"\def", name, "{", rf"\if{state}", "}"))))
        for state in ("true", "false")
    }
    return {**setters, name: Macro((Token(r"\iffalse"),))}


def _glossary_entry(stream: Stream, macros: Macros) -> Macros:
    key, options, found = stream.word(), Stream([*stream.argument(), Token(",")]), {}
    while options.peek().text:
        option = Stream(options.until(","))
        with suppress(Unreadable):
            name = untokenize(option.until("=")).strip()
            found[name] = list(iter(option.take, END))
    body = found.get("text") or found.get("name") or []
    # It may be used inside a formula or outside.
    if any(token.text in ("$", r"\(") for token in body):
        body = [Token(r"\ensuremath"), Token("{"), *(t for t in body if t.text not in ("$", r"\(", r"\)")), Token("}")]
    return {entry_name(key): Macro(tuple(body))}


def _acronym(stream: Stream, macros: Macros) -> Macros:
    stream.option()
    key, short, _ = stream.word(), stream.argument(), stream.argument()
    return {entry_name(key): Macro((Token(r"\text"), Token("{"), *short, Token("}")))}


def _operator(stream: Stream, macros: Macros) -> Macros:
    return {_name(stream): Macro((Token(r"\operatorname"), Token("{"), *stream.argument(), Token("}")))}


def _delimiters(stream: Stream, macros: Macros) -> Macros:
    name, opener, closer = _name(stream), stream.argument(), stream.argument()
    body = (Token(r"\left"), *opener, Token("#"), Token("3"), Token(r"\right"), *closer)
    return {name: Macro(body, (Parameter(is_star=True), Parameter(()), Parameter()))}


def _delimiters_around(stream: Stream, macros: Macros) -> Macros:
    r"""`\DeclarePairedDelimiterX`, whose own arguments come after the star and the size."""
    name, count, opener, closer = _name(stream), min(_count(stream), 7), stream.argument(), stream.argument()
    body = stream.argument()
    pairs = zip([END, *body], body, strict=False)
    inside = (Token(str(int(t.text) + 2)) if before.text == "#" and t.text.isdecimal() else t for before, t in pairs)
    whole = (Token(r"\left"), *opener, *inside, Token(r"\right"), *closer)
    return {name: Macro(whole, (Parameter(is_star=True), Parameter(()), *[Parameter()] * count))}


_SIDES = ("begin", "end")

DEFINERS: dict[str, Callable[[Stream, Macros], Macros]] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\DeclareRobustCommand", r"\newrobustcmd"), _command),
    **dict.fromkeys((r"\newcommandx", r"\renewcommandx"), _with_defaults),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
    **dict.fromkeys((rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Declare", "Provide")), _document_command),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    r"\providecommand": _provided,
    r"\newtheorem": _theorem,
    r"\let": _let,
    r"\newif": lambda stream, _: _switches(_name(stream)),
    r"\newtoggle": lambda stream, _: _switches(rf"\if{toggle_name(stream.word())}"),
    **dict.fromkeys((r"\newbool", r"\newboolean"), lambda stream, _: _switches(rf"\if{stream.word()}")),
    r"\newglossaryentry": _glossary_entry,
    r"\newacronym": _acronym,
    r"\DeclarePairedDelimiterX": _delimiters_around,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _delimiters,
}
