import json

import pytest

from verify.sources import BadFile, Directive, Formula, Heading, decoded, read_text
from verify.syntax.tokens import untokenize


def formulas(text, suffix=".md"):
    blocks = read_text(text, suffix, "notes" + suffix).blocks
    return [p.error or untokenize(p.tokens).strip() for p in blocks if isinstance(p, Formula) and (p.tokens or p.error)]


@pytest.mark.parametrize(
    "text",
    [
        "so $a=b$ holds",
        "$$a=b$$",
        "so\n$$\na=b\n$$\nholds",
        r"\(a=b\)",
        r"\[a=b\]",
        r"\\[a=b\\]",
        "$`a=b`$",
        "{math}`a=b`",
        "```math\na=b\n```",
        "```{math}\n:label: one\na=b\n```",
        ":::{math}\na=b\n:::",
        "```{note}\n$a=b$\n```",
        "::: {.callout-note}\n$a=b$\n:::",
        "> $$\n> a=b\n> $$",
        "- item\n\n    $$a=b$$",
        "$$\n\na=b\n\n$$",
        "It costs $5 or $6, and $a=b$.",
        r"It costs \$5, and $a=b$.",
    ],
)
def test_each_way_to_write_mathematics(text):
    assert formulas(text) == ["a=b"]


@pytest.mark.parametrize(
    "text",
    [
        "`$a=b$`",
        "``a ` $a=b$``",
        "```python\n$a=b$\n```",
        "~~~\n$$a=b$$\n~~~",
        "````\n```\n$a=b$\n```\n````",
        "```{r}\nx$a=b$c\n```",
        "```{code-cell} python\n$a=b$\n```",
        "text\n\n    $a=b$\n\n    $c=d$\n",
        "<!-- $a=b$ -->",
        "<pre>\n\n$a=b$\n</pre>",
        "---\ntitle: $a=b$\n---\n",
    ],
)
def test_code_and_comments_are_not_mathematics(text):
    assert formulas(text) == []


def test_an_environment_needs_no_dollars():
    assert formulas(r"\begin{align*}a&=b\end{align*}") == [r"\begin{align*}a&=b\end{align*}"]


def test_a_lost_delimiter_spoils_only_its_own_display():
    assert formulas("$$ a = b\n\nThen we have\n\n$$c=d$$") == ["$$ is never closed", "c=d"]


@pytest.mark.parametrize("text", ["$$a$$ {#eq-one}", "$$a$$ (eq-one)", "$$a$$\n:eqlabel:`eq-one`"])
def test_a_label_after_a_display(text):
    assert [p.label for p in read_text(text, ".qmd", "a.qmd").blocks if isinstance(p, Formula)] == ["eq-one"]


@pytest.mark.parametrize(
    "definition",
    [r"$\newcommand{\half}[1]{#1/2}$", r"\newcommand{\half}[1]{#1/2}", "---\nmath:\n  '\\half': '#1/2'\n---"],
)
def test_macros(definition):
    assert formulas(definition + "\n\n$\\half{x}$") == ["x/2"]


def test_headings_and_directives():
    blocks = read_text("# One\n\nTwo\n---\n<!-- given: x > 0\n role: claim -->", ".md", "a.md").blocks
    assert [p for p in blocks if isinstance(p, Heading)] == [Heading(1, "One"), Heading(2, "Two")]
    said = [(p.name, p.text, p.formula.line) for p in blocks if isinstance(p, Directive)]
    assert said == [("given", "x > 0", 5), ("role", "claim", 6)]


def test_a_notebook_counts_the_lines_of_its_file():
    cells = [
        {"cell_type": "markdown", "source": "$\\def\\one{1}$"},
        {"cell_type": "code", "source": ["'$x=y$'"]},
        {"cell_type": "markdown", "source": ["$$\n", "a = \\one\n", "$$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    assert formulas(text, ".IPYNB") == ["a = 1"]
    document = read_text(text, ".ipynb", "a.ipynb")
    sign = next(t for p in document.blocks if isinstance(p, Formula) for t in p.tokens if t.text == "=")
    line = document.lines[sign.line - 1]
    assert (line.cell, text.split("\n")[line.number - 1].strip()) == (3, '"a = \\\\one\\n",')


@pytest.mark.parametrize("text", ["{", "[]", '{"cells": [1]}', "[" * 100_000])
def test_a_broken_notebook(text):
    with pytest.raises(BadFile, match="notebook"):
        read_text(text, ".ipynb", "a.ipynb")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends(encoding):
    assert decoded("a × b\r\nc".encode(encoding)) == "a × b\nc"


def test_a_binary_file():
    with pytest.raises(BadFile, match="binary"):
        decoded(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")


def test_a_bracket_that_is_never_closed_hides_no_later_display():
    text = "\\[ a = b\n\n$$c=d$$"
    assert formulas(text) == ["c=d"]
    assert read_text(text, ".md", "notes.md").warnings == [r"notes.md:1: \[ is never closed, so it is taken as prose"]


@pytest.mark.parametrize("opener", ["```python", "<pre>", "<!--"])
def test_what_hides_the_rest_of_the_file_is_named(opener):
    (warning,) = read_text(f"$a=b$\n\n{opener}\n\n$$c=d$$", ".md", "notes.md").warnings
    assert warning.startswith("notes.md:3:") and "never closed" in warning


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and so $a=b$",
        "See [the page](http://example.org/$x), where $a=b$",
        "1. Run\n\n   ```sh\n   echo $x=$y\n   ```\n\n   so $a=b$",
        '!!! note "Title"\n\n    so $a=b$',
        "??? proof\n    $$a=b$$",
        "Text[^1]\n\n[^1]: First.\n\n    so $a=b$",
    ],
)
def test_only_what_a_renderer_would_typeset_is_a_formula(text):
    assert formulas(text) == ["a=b"]


def test_dollars_within_text_do_not_end_a_formula():
    assert len(formulas(r"$$a = b \text{ if $b > 0$} + c$$")) == 1


@pytest.mark.parametrize("include", ["{{< include _part.md >}}", "```{include} _part.md\n```"])
def test_an_included_page_is_read(tmp_path, include):
    (tmp_path / "_part.md").write_text("$$a=b$$")
    blocks = read_text(include, ".qmd", str(tmp_path / "notes.qmd")).blocks
    assert [untokenize(block.tokens) for block in blocks if isinstance(block, Formula)] == ["a=b"]


def test_one_stray_byte_spoils_nothing_around_it():
    assert decoded("β ".encode() + b"\x96" + " γ".encode()) == "β – γ"


def test_another_encoding_is_named_as_the_cause():
    with pytest.raises(BadFile, match="save it as UTF-8"):
        decoded("теорема доказана".encode("cp1251"))
