"""Results of every kind, and one whose every text tries to be more than text."""

from verify.evidence.result import Drawing, Evidence, Place, Plot, Repair, Result, Series, Verdict
from verify.reports import Report, render
from verify.terms import Basis, Given

XS = tuple(step / 4 for step in range(-8, 9))
SIDES = (Series("√(x²)", XS, tuple(map(abs, XS))), Series("x", XS, XS))

TRACES = Result(
    Verdict.REFUTED,
    "It is false at the point shown.",
    r"\operatorname{tr}(ABC) = \operatorname{tr}(BAC)",
    "tr(ABC) = tr(BAC)",
    (Given(r"A, B, C \in \mathbb{R}^{n \times n}", line=9),),
    Evidence("witness", (("at", "n = 2, A = [[0,1],[0,0]]"), ("left", "1"), ("right", "0"))),
    repair=Repair("swap A and C", r"\operatorname{tr}(ABC) = \operatorname{tr}(BCA)"),
    place=Place("notes.md", 14, (13, 14), 4, r"  &= \operatorname{tr}(BAC)"),
)
ROOT = Result(
    Verdict.SUSPECT,
    "It is false in a guessed context.",
    r"\sqrt{x^2} = x",
    "√(x²) = x",
    (Given(r"x \in \mathbb{R}", Basis.GUESSED),),
    figures=(
        Plot("Both sides", "x", "", SIDES, shaded=((-2, 0),)),
        Drawing("A triangle", ("1", "2", "3"), ((0, 1), (1, 2), (0, 2)), (0, 1, 1)),
    ),
    place=Place("my notes.md", 20, (20, 20)),
)
QUOTIENT = Result(
    Verdict.PROVED, "It cancels.", "x/x = 1", "x/x = 1", conditions=("x ≠ 0",), place=Place("notes.md", 3, (3, 3))
)
LONG = Result(Verdict.TESTED, "It holds at 40 points.", " + ".join(["x^2"] * 60) + " = 60 x^2", "sum", id="long")
UNREAD = Result(Verdict.OPEN, r"\foo is not known.", r"\foo{x} = 1", place=Place("notes.md", 30, (30, 30), cell=2))
RESULTS = (QUOTIENT, LONG, ROOT, TRACES, UNREAD)

MARKUP = '</title></svg><script>document.title="run"</script><img src=x>\x1b[31m\f\n::error::x,%0A [a](b) \ud800 $x$'
HOSTILE = Result(
    Verdict.REFUTED,
    MARKUP,
    r"x + \text{<script>document.title='run'</script>}",
    MARKUP,
    (Given(r"\href{javascript:alert(1)}{x}"), Given(MARKUP)),
    Evidence("witness", ((MARKUP, f"[[{MARKUP}]] [[<img src=x>]]"),)),
    (MARKUP,),
    Repair(MARKUP, MARKUP, MARKUP),
    (Plot(MARKUP, MARKUP, MARKUP, (Series(MARKUP, (0, 1), (0, 1)),)), Drawing(MARKUP, (MARKUP,), ())),
    MARKUP,
    Place(MARKUP.replace("\ud800", ""), 1, (1, 1), 1, MARKUP),
    extra={"group": [MARKUP], "parting": [MARKUP, MARKUP]},
)


def rendered(format, results=RESULTS, **options):
    return "".join(render(format, results, Report(**options)))
