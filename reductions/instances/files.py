"""Instances in files: DIMACS graphs and formulas, edge lists, and lists of sets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reductions.instances.formulas import CnfFormula
from reductions.instances.graphs import Graph, SetSystem

MOST_VERTICES, MOST_EDGES = 500, 10_000
MOST_VARIABLES, MOST_CLAUSES = 500, 1_000
MOST_ELEMENTS, MOST_SETS = 60, 500

_TITLE = re.compile(
    r"(?i)(?:source|target|src|dst|from|to|node|vertex|edges?|list|graph|start|end|head|tail)[_.]?\w?:?"
)


class Malformed(ValueError):
    """A file that holds no instance, or one past a limit."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line, self.cause = line, cause


@dataclass(frozen=True)
class _Line:
    number: int
    words: list[str]

    def fault(self, cause: str) -> Malformed:
        return Malformed(self.number, cause)

    def integer(self, word: str, what: str, low: int, high: int) -> int:
        if not re.fullmatch(r"[+-]?[0-9]+", word):
            raise self.fault(f"the {what} must be an integer, not {word[:20]!r}")
        if len(word) > 20 or not low <= int(word) <= high:
            raise self.fault(f"the {what} must be from {low:,} to {high:,}, not {word[:20]}")
        return int(word)

    def limit(self, count: int, most: int, what: str) -> None:
        if count > most:
            raise self.fault(f"there are more than {most:,} {what}, which is the limit")


def read_graph(text: str, suffix: str = "") -> Graph:
    """DIMACS, if the suffix or a `p` line says so, and else an edge list."""
    return _dimacs_graph(text) if _is_dimacs(text, suffix) else _edge_list(text)


def write_graph(graph: Graph) -> str:
    places = graph.places
    edges = (f"e {places[u] + 1} {places[v] + 1}\n" for u, v in graph.edges)
    return f"p edge {len(graph.vertices)} {len(graph.edges)}\n" + "".join(edges)


def read_formula(text: str, width: int) -> CnfFormula:
    """DIMACS CNF, with at most `width` distinct literals a clause. A clause may span lines."""
    header, body = _dimacs(text, ("cnf",), "p cnf VARIABLES CLAUSES")
    variables = header.integer(header.words[2], "number of variables", 0, MOST_VARIABLES)
    declared = header.integer(header.words[3], "number of clauses", 0, MOST_CLAUSES)
    clauses: list[tuple[int, ...]] = []
    clause: dict[int, None] = {}
    for line in body:
        for word in line.words:
            if literal := line.integer(word, "literal", -variables, variables):
                clause[literal] = None
            else:
                clauses.append(tuple(clause))
                clause = {}
            if len(clause) > width:
                raise line.fault(f"the clause has more than {width} literals; each clause ends with 0")
        if len(clauses) + bool(clause) > declared:
            raise line.fault(f"there are more clauses than the {declared} that the header declares")
    if clause:  # The format lets the last clause go without its 0.
        clauses.append(tuple(clause))
    if len(clauses) < declared:
        raise header.fault(f"the header declares {declared} clauses, but the file has {len(clauses)}")
    return CnfFormula(variables, tuple(clauses))


def write_formula(formula: CnfFormula) -> str:
    clauses = (" ".join(map(str, (*clause, 0))) + "\n" for clause in formula.clauses)
    return f"p cnf {formula.variables} {len(formula.clauses)}\n" + "".join(clauses)


def read_sets(text: str, suffix: str = "") -> SetSystem:
    """One set a line, of integers from 1, after an optional `elements N`; or the edges of a DIMACS graph."""
    if _is_dimacs(text, suffix):
        graph = _dimacs_graph(text, MOST_ELEMENTS, MOST_SETS)
        places = graph.places
        return SetSystem(len(places), tuple(tuple(sorted({places[u] + 1, places[v] + 1})) for u, v in graph.edges))
    size = 0
    sets: dict[tuple[int, ...], None] = {}
    for line in _lines(re.sub("[{}]", " ", text)):
        if line.words[0] == "elements" and len(line.words) == 2 and not size and not sets:
            size = line.integer(line.words[1], "number of elements", 1, MOST_ELEMENTS)
        else:
            sets[tuple(sorted({line.integer(word, "element", 1, size or MOST_ELEMENTS) for word in line.words}))] = None
            line.limit(len(sets), MOST_SETS, "sets")
    if not size and not sets:
        raise Malformed(1, "the file has no sets")
    return SetSystem(size or max(map(max, sets)), tuple(sets))


def write_sets(system: SetSystem) -> str:
    return f"elements {system.size}\n" + "".join(" ".join(map(str, members)) + "\n" for members in system.sets)


def _lines(text: str) -> Iterator[_Line]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        # Spreadsheets put commas or semicolons between cells, and may quote them.
        if words := re.findall(r'[^\s,;"]+', re.split("[#%]", line, maxsplit=1)[0]):
            yield _Line(number, words)


def _is_dimacs(text: str, suffix: str) -> bool:
    return suffix.lower() in (".col", ".cnf") or bool(re.search(r"(?m)^[ \t]*p[ \t]+(edges?|col|cnf)[ \t]+\d", text))


def _dimacs(text: str, formats: tuple[str, ...], form: str) -> tuple[_Line, Iterator[_Line]]:
    # The SATLIB files close with a line `%`, and then a stray 0.
    text = re.sub(r"\n%\s+0\s*\Z", "", text)
    lines = (line for line in _lines(text) if line.words[0][0] != "c")
    header = next(lines, _Line(1, [""]))
    if len(header.words) != 4 or header.words[0] != "p" or header.words[1] not in formats:
        raise header.fault(f"expected the header `{form}`")
    return header, lines


def _dimacs_graph(text: str, most_vertices: int = MOST_VERTICES, most_edges: int = MOST_EDGES) -> Graph:
    header, body = _dimacs(text, ("edge", "edges", "col"), "p edge VERTICES EDGES")
    n = header.integer(header.words[2], "number of vertices", 0, most_vertices)
    declared = header.integer(header.words[3], "number of edges", 0, most_edges)
    edges = []
    for line in body:
        match line.words:
            case ["e", u, v]:
                edges.append((line.integer(u, "vertex", 1, n), line.integer(v, "vertex", 1, n)))
                line.limit(len(edges), most_edges, "edges")
            case ["n", _, _]:
                pass  # the weight of a vertex
            case _:
                raise line.fault("expected an edge, `e U V`")
    graph = Graph(range(1, n + 1), edges)
    # Published files differ on whether an edge counts once or in both directions.
    if declared not in (len(edges), len(graph.edges), 2 * len(graph.edges)):
        raise header.fault(f"the header declares {declared} edges, but the file has {len(edges)}")
    return graph


def _edge_list(text: str) -> Graph:
    vertices: dict[str, None] = {}
    edges = []
    for line in _lines(text):
        u, *rest = line.words
        # NetworkX writes the attributes of an edge after it, in braces.
        if not rest or (rest[1:] and not rest[1].startswith("{")):
            raise line.fault("expected an edge: two vertices on a line, or a DIMACS header before `e U V` lines")
        edges.append((u, rest[0]))
        vertices.update(dict.fromkeys(edges[-1]))
        line.limit(len(vertices), MOST_VERTICES, "vertices")
        line.limit(len(edges), MOST_EDGES, "edges")
    if not edges:
        raise Malformed(1, "the file has no edges")
    if _is_heading(edges[0], {vertex for edge in edges[1:] for vertex in edge}):
        raise next(_lines(text)).fault("this looks like a heading, not an edge; put a # before it")
    are_numbers = all(map(str.isdecimal, vertices))
    return Graph(sorted(vertices, key=lambda name: (len(name), name)) if are_numbers else vertices, edges)


def _is_heading(first: tuple[str, str], others: set[str]) -> bool:
    """Two words that no edge has: over numbers or short names, or with a word that titles have."""
    is_over_numbers = all(map(str.isdecimal, others)) and not any(map(str.isdecimal, first))
    is_over_letters = max(map(len, others), default=0) <= 2 < max(map(len, first)) and not first[0].isdecimal()
    is_apart = others.isdisjoint(first) and first[0] != first[1]
    return is_apart and ((bool(others) and (is_over_numbers or is_over_letters)) or _is_titled(first, others))


def _is_titled(first: tuple[str, str], others: set[str]) -> bool:
    return any(map(_TITLE.fullmatch, first)) and not any(map(_TITLE.fullmatch, others))
