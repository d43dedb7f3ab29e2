import pytest

from reductions import CnfFormula, Colouring, Malformed, Satisfiability, SetSplitting, SetSystem, complete_graph
from reductions.instances.files import read_graph

GRAPHS, FORMULAS, SETS = Colouring(), Satisfiability(), SetSplitting()


@pytest.mark.parametrize(
    "text",
    [
        "c a triangle\np edge 3 3\ne 1 2\ne 1 3\ne 2 3\n",
        "p col 3 6\r\ne 1 2\r\ne 2 1\r\n\r\ne 1 3\r\ne 3 1\r\ne\t2 3\r\ne 3 2",
        "# a triangle\n0 1\n0,2\n1\t2  # last\n",
        '"1";"2"\n"1";"3"\n"2";"3"\n',
        "c p {}\nc e {'weight': 2}\np e {}\ne p\n",
    ],
)
def test_a_triangle_as_people_write_it(text):
    assert GRAPHS.write(GRAPHS.read(text, "")) == GRAPHS.write(complete_graph(3))


def test_clauses_may_span_and_share_lines():
    expected = CnfFormula(3, ((1, -2), (), (3, -3)))
    assert FORMULAS.read("c hello\np cnf 3 3\n1\n-2 1 0 0 3 -3 0\n%\n0\n", ".cnf") == expected
    assert FORMULAS.read("p cnf 3 3\n1 -2 0\n0\n3 -3", "") == expected


def test_sets_from_a_list_or_a_graph():
    assert SETS.read("{2, 1}\n1 2\n3 1 2\n", "") == SetSystem(3, ((1, 2), (1, 2, 3)))
    assert SETS.read("p edge 4 1\ne 2 1\n", ".col") == SetSystem(4, ((1, 2),))


@pytest.mark.parametrize("problem", [GRAPHS, FORMULAS, SETS])
def test_what_is_written_reads_back(problem):
    for instance in problem.instances(2):
        assert problem.read(problem.write(instance), "") == instance


@pytest.mark.parametrize(
    ("problem", "suffix", "text", "line", "cause"),
    [
        (GRAPHS, ".col", "", 1, "expected the header"),
        (GRAPHS, ".col", "c hello\ne 1 2\n", 2, "expected the header"),
        (GRAPHS, ".col", "p edge 2 1\ne 1 3\n", 2, "from 1 to 2, not 3"),
        (GRAPHS, ".col", "p edge 2 1\n\ne 1 two\n", 3, "must be an integer"),
        (GRAPHS, ".col", "p edge 2 1\ne 1\n", 2, "expected an edge"),
        (GRAPHS, ".col", "p edge 4 5\ne 1 2\n", 1, "declares 5 edges, but the file has 1"),
        (GRAPHS, ".col", "p edge 1000000000 0\n", 1, "from 0 to 500"),
        (GRAPHS, ".col", f"p edge {'9' * 5000} 0\n", 1, "from 0 to 500"),
        (GRAPHS, ".txt", "1 2\n1 2 3\n", 2, "two vertices"),
        (GRAPHS, ".csv", "\nu,v\n1,2\n", 2, "a heading"),
        (GRAPHS, ".csv", "Source,Target\nann,bob\n", 1, "a heading"),
        (GRAPHS, ".txt", "# nothing\n", 1, "no edges"),
        (GRAPHS, ".txt", "".join(f"0 {v}\n" for v in range(1, 600)), 500, "more than 500 vertices"),
        (FORMULAS, ".cnf", "p cnf 4 1\n1 2 3 4 0\n", 2, "more than 3 literals"),
        (FORMULAS, ".cnf", "p cnf 2 1\n1 -3 0\n", 2, "from -2 to 2"),
        (FORMULAS, ".cnf", "p cnf 2 1\n1 0\n2 0\n", 3, "more clauses"),
        (FORMULAS, ".cnf", "p cnf 2 2\n1 0\n", 1, "declares 2 clauses"),
        (SETS, "", "elements 2\n1 3\n", 2, "from 1 to 2"),
        (SETS, "", "0 1\n", 1, "from 1 to 60"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_instance_gets_its_line_and_cause(problem, suffix, text, line, cause):
    with pytest.raises(Malformed, match=cause) as caught:
        problem.read(text, suffix)
    assert caught.value.line == line


@pytest.mark.parametrize("title", ["Node1,Node2", "Petersen graph", "left right", "src;dst"])
def test_a_title_row_is_no_edge(title):
    with pytest.raises(Malformed, match="heading"):
        read_graph(f"{title}\na b\nb c\n")
    assert len(read_graph("Oslo Bergen\nRome Milan\n").edges) == 2
