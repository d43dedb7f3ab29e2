from itertools import pairwise

import pytest

from verify.sources import Directive, Formula, read_file, read_text
from verify.syntax.tokens import untokenize


def shown(document):
    return [p.error or untokenize(p.tokens).strip() for p in document.blocks if isinstance(p, Formula)]


def formulas(text):
    return shown(read_text("\\documentclass{article}" + text, ".tex", "notes.tex"))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        (r"\newcommand{\sq}[1]{#1^2} $\sq x+\sq{y}$", "x^2+y^2"),
        (r"\newcommand*\p[2][2]{#2^#1} $\p x+\p[3]y$", "x^2+y^3"),
        (r"\newcommandx{\f}[2][1=x,2={a,b}]{#1;#2} $\f+\f[y]$", "x;a,b+y;a,b"),
        (r"\def\f#1#2{#2#1} $\f ab$", "ba"),
        (r"\def\E[#1]{E(#1)} $\E[X]$", "E(X)"),
        (r"\DeclareMathOperator*{\tr}{tr} $\tr A$", r"\operatorname{tr} A"),
        (r"\DeclarePairedDelimiter\abs{|}{|} $\abs*{x}$", r"\left|x\right|"),
        (r"\NewDocumentCommand\f{O{1}m}{#1+#2} $\f x$", "1+x"),
        (r"\let\old\times \renewcommand{\times}{\!\old} $a\times b$", r"a\!\times b"),
        (r"\def\a{1}\providecommand\a{2} $\a$", "1"),
        (r"\def\outer{\def\inner##1{##1+1}}\outer $\inner x$", "x+1"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be x \ee", r"\begin{equation} x \end{equation}"),
        (r"\newenvironment{eq}{\[}{\]} \begin{eq}x\end{eq}", "x"),
        (r"$x \text{ if $y$}$", r"x \text{ if $y$}"),
        ("$$x % + y\n$$", "x"),
    ],
)
def test_expansion(text, expanded):
    assert formulas(text) == [expanded]


@pytest.mark.parametrize(
    "text",
    [
        "% $a$",
        r"\verb|$a$|",
        r"\begin{verbatim}$a$\end{verbatim}",
        r"\iffalse $a$ \ifx\a\b\fi $b$ \fi",
        r"\newenvironment{draft}{\begin{comment}}{\end{comment}} \begin{draft}$a$\end{draft}",
        r"\newcommand{\unused}{$a$}",
        r"\$a\$",
        r"\end{document} $a$",
    ],
)
def test_what_is_not_set_is_not_read(text):
    assert formulas(text) == []


def test_an_argument_keeps_its_place_and_a_body_takes_that_of_its_use():
    document = read_text("\\def\\f#1{=#1}\n% given: x > 0\n$a \\f{\n  x}$", ".tex", "a.tex")
    (formula,) = (p for p in document.blocks if isinstance(p, Formula))
    assert [t[:3] for t in formula.tokens if t.text != " "] == [("a", 3, 2), ("=", 3, 4), ("x", 4, 3)]
    assert [(p.text, p.formula.line) for p in document.blocks if isinstance(p, Directive)] == [("x > 0", 2)]


NAMES = [f"\\m{a}{b}" for a in "abcdefg" for b in "abcdef"]
DOUBLING = "".join(f"\\def{a}{{{b}{b}}}" for a, b in pairwise(NAMES))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{\a} $\a$", "calls itself"),
        (r"\def\a#1{\a{#1#1}} $\a x$", "calls itself"),
        (DOUBLING + r"$\maa$", "expands to more than"),
        ("$" + "{" * 100_000 + "$\n\n", "longer than"),
        ("$a\n\n", "never closed"),
        (r"\def\f#1{#1} $\f$", "missing"),
    ],
    ids=range(6),
)
def test_a_bad_formula_spares_the_next(text, cause):
    bad, good = formulas(text + " $b$")
    assert cause in bad
    assert good == "b"


BOOK = {
    "book.tex": "\\documentclass{book}\\usepackage{amsmath,mine}\n\\begin{document}\\include{parts/one}\\end{document}",
    "mine.sty": r"\newcommand{\two}{2}",
    "parts/one.tex": "\\chapter{One}\n$\\two$",
}


@pytest.mark.parametrize("name", ["book.tex", "parts/one.tex"])
def test_a_book_and_its_chapter_read_alike(tmp_path, name):
    write(tmp_path, BOOK)
    document = read_file(tmp_path / name)
    (formula,) = (p for p in document.blocks if isinstance(p, Formula))
    assert shown(document) == ["2"]
    assert document.lines[formula.line - 1][:2] == (str(tmp_path / "parts/one.tex"), 2)
    assert str(tmp_path / "mine.sty") in document.inputs


@pytest.mark.parametrize(
    ("name", "warning"),
    [("absent", "no such file"), ("main", "includes itself"), ("../secret", "outside"), ("link", "outside")],
)
def test_an_include_that_is_not_followed(tmp_path, name, warning):
    write(tmp_path, {"secret.tex": "$s$", "paper/main.tex": f"\\documentclass{{article}}\n\\input{{{name}}} $a$"})
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "secret.tex")
    document = read_file(tmp_path / "paper/main.tex")
    assert shown(document) == ["a"]
    assert len(document.warnings) == 1
    assert "main.tex:2" in document.warnings[0]
    assert warning in document.warnings[0]


@pytest.mark.parametrize(("opener", "closer"), [(r"\iffalse", r"\fi"), (r"\begin{verbatim}", r"\end{verbatim}")])
def test_what_hides_the_rest_of_the_file_is_named(opener, closer):
    text = f"\\documentclass{{article}}\n{opener}\n$a=b$\n"
    (warning,) = read_text(text, ".tex", "notes.tex").warnings
    assert warning.startswith(f"notes.tex:2: {opener} is never closed")
    assert not read_text(text + closer, ".tex", "notes.tex").warnings


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        (r"\def\v{a} {\def\v{b} $\v$} $\v$", ["b", "a"]),
        (r"\def\v{a} {\gdef\v{b}} $\v$", ["b"]),
        (r"\def\v{a} \begin{proof}\renewcommand{\v}{b}\end{proof} $\v$", ["a"]),
        (r"\newif\iflong \iflong $a$ \else $b$ \fi \longtrue \iflong $c$ \else $d$ \fi", ["b", "c"]),
        (r"\iffalse \iftrue $a$ \fi $b$ \else $c$ \fi", ["c"]),
        (r"\ifdefined\v $a$ \else $b$ \fi \def\v{} \ifx\v\undefined $c$ \else $d$ \fi", ["b", "d"]),
        (r"\def\n{3} \ifnum\n>2 $a$ \else $b$ \fi", ["a"]),
        (r"\ifvoid0 $a$ \else $b$ \fi", ["a", "b"]),
        (r"\expandafter\def\csname v1\endcsname{w} $\csname v1\endcsname$", ["w"]),
        (r"\makeatletter\def\my@v{w}\def\v{\my@v}\makeatother $\v$", ["w"]),
        (r"\def\v{\mathchoice{a}{b}{c}{d}} $\v$", ["a"]),
        (r"\newglossaryentry{lr}{name={\eta},description={rate}} $\gls{lr}$", [r"\eta"]),
        ("$a$\n\\endinput\n$b$", ["a"]),
    ],
)
def test_tex_decides_what_is_read(text, expanded):
    assert [formula.strip("{}") for formula in formulas(text)] == expanded


@pytest.mark.parametrize(
    "command",
    [
        r"\import{parts/}{one}",
        r"\subimport{parts/}{one.tex}",
        r"\InputIfFileExists{parts/one}{}{}\InputIfFileExists{absent}{}{}",
        r'\input{"parts/one"}',
        r"\input parts/one ",
        r"\newcommand{\chap}[1]{\input{parts/#1}}\chap{one}",
    ],
)
def test_an_include_is_followed_however_it_is_written(tmp_path, command):
    write(tmp_path, {"main.tex": rf"\documentclass{{book}}{command}", "parts/one.tex": "$a=b$"})
    document = read_file(tmp_path / "main.tex")
    assert (shown(document), document.warnings) == (["a=b"], [])


def test_a_chapter_has_the_macros_of_an_earlier_one_and_of_a_root_that_includes_it_indirectly(tmp_path):
    root = r"\documentclass{book}\def\u{p}\begin{document}\input{body}\end{document}"
    body = r"\input{parts/one}\input{parts/two}"
    write(tmp_path, {"main.tex": root, "body.tex": body, "parts/one.tex": r"\def\v{q}", "parts/two.tex": r"$\u\v$"})
    assert shown(read_file(tmp_path / "parts/two.tex")) == ["pq"]
