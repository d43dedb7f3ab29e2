"""A name with its scripts: which of them belong to the name, which index it, and which are left to act on it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.elaborate.context import Definition
from verify.elaborate.formula.naming import indices, scripts
from verify.elaborate.formula.naming.usual import as_binomial, by_custom
from verify.elaborate.formula.reader import Cursor, Reader, stop
from verify.elaborate.formula.shapes import hole, is_vector
from verify.operators import is_complex, is_scalar, kind_of, loose_shape
from verify.syntax.layout import Form, Node, Row, listed, names_in, split, text_of, transformed
from verify.syntax.layout.nodes import ROUND, SQUARE
from verify.syntax.layout.vocabulary import GREEK
from verify.terms import FALSE, IMAGINARY, ONE, PI, TRUE, ZERO, Apply, Kind, Role, Symbol, Term, apply, children

IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathbb{I}", r"\mathrm{Id}")
SIZES = frozenset("ndpmk")  # subscripts that make `I` the identity
ONES = (r"\mathbf{1}", r"\mathbb{1}")
_SETS = tuple(rf"\mathbb{{{letter}}}" for letter in "RNZQC")
_IMAGINARY_UNITS = (r"\mathrm{i}", r"\mathrm{j}", r"\imath", r"\jmath")
_BARRED = re.compile(r"\\bar\{(.*)\}")


def has_label(reader: Reader, node: Node) -> bool:
    r"""Whether the superscript is part of the name: `x^*`, `x^{(i)}`, `x^\mathrm{new}`."""
    if len(node.sup) != 1 or node.text == "e":
        is_acronym = len(node.sup) > 2 and all(len(mark.latex) == 1 and mark.name.isupper() for mark in node.sup)
        is_marked = bool(node.sup) and (node.sup[-1].sign in ("*", r"\star") or node.sup[0].sign == r"\otimes")
        return (is_marked and (text_of(node.sup) == "**" or not reader.context.stated)) or (
            is_acronym and node.text != "e"
        )
    mark, inside = node.sup[0], indices.raised(node)
    if mark.sign in ("*", r"\star", r"\perp") or mark.form is Form.TEXT or len(mark.word) > 1:
        return not mark.has_scripts and mark.word not in ("log", "ln")
    if mark.sign in ("+", "-") and not reader.context.stated:
        return mark.sign == "-" or not node.text.rstrip("}").rpartition("{")[2].lstrip("\\")[0].isupper()
    if not inside:
        return False
    if all(len(part) == 1 and part[0].form in (Form.NAME, Form.NUMBER) for part in listed(inside)):
        return True
    is_step = len(inside) == 3 and inside[1].sign in ("+", "-") and inside[2].form is Form.NUMBER
    is_known = any(pattern.key in reader.context.names for pattern in indices.patterns(reader, node))
    return is_known or (is_step and inside[0].name in indices.INDEX_LETTERS - {"n", "m"})


def variable(reader: Reader, node: Node) -> Term:
    if not node.sup or has_label(reader, node):
        return _named(reader, node)
    if (whole := _known(reader, node)) is not None:
        return whole
    if (choices := as_binomial(reader, node)) is not None:
        return choices
    base = _named(reader, node.without_sup)
    match base:
        case Apply("entry", (whole, i, j)) if (
            node.sub and not is_vector(whole) and _acts_on_matrix(reader, node, whole)
        ):
            return apply("entry", scripts.powered(reader, whole, node.sup), i, j)
    return scripts.powered(reader, base, node.sup)


def bracketed_entry(reader: Reader, cursor: Cursor) -> Term | None:
    """`x[i]`, `A[i, j]` or `A(i, j)`, of a declared vector or matrix, as a program would write them."""
    node, bracket = cursor.peek(), cursor.peek(1)
    if bracket.bracket not in (ROUND, SQUARE) or node.has_scripts or not reader.knows(node.name):
        return None
    parts = listed(bracket.inside)
    if not all(len(part) == 1 and not part[0].has_scripts and indices.may_index(reader, part) for part in parts):
        return None
    whole = _whole(reader, node)
    if whole is None or len(parts) != 2 - is_vector(whole) or not all(is_scalar(reader.formula(p)) for p in parts):
        return None
    cursor.index += 2
    reader.guess(f"`{text_of((node, bracket.bare))}` is an entry")
    return scripts.scripted(reader, indices.part_of(reader, whole, bracket.inside), bracket)


def _acts_on_matrix(reader: Reader, node: Node, whole: Term) -> bool:
    """Whether the superscript of an entry, as in `A^T_{ij}` or `A^{-1}_{ij}`, is that of the matrix."""
    if scripts.is_transpose_mark(node.sup) or text_of(node.sup) in ("+", r"\dagger"):
        return True
    is_inverse, is_typed_first = text_of(node.sup) == "-1", node.sup[0].token.start < node.sub[0].token.start
    if len(set(loose_shape(whole))) > 1 or not (is_inverse or is_typed_first):
        return False
    options = [
        ("entry", f"`{node.latex}` is a power of the entry"),
        ("matrix", f"`{node.latex}` is an entry of the power"),
    ]
    return reader.choose(f"power {node.latex}", dict(options[::-1] if is_inverse else options)) == "matrix"


def _known(reader: Reader, node: Node) -> Term | None:
    """What is bound, declared or defined under exactly this name."""
    name = node.latex
    # Of a bound `x_i` and a bound index i, the one that was bound later hides the other.
    letters = names_in(node.sub + node.sup) if reader.locals and (node.sub or node.sup) else ()
    for bound in reversed(reader.locals):
        if bound == name:
            return reader.local(name)
        if bound in letters and indices.is_counter(reader, bound):
            return None
    is_dependent = name in reader.context.dependences and not reader.is_expanding((Role.FUNCTION, name))
    if is_dependent and not reader.context.is_declared((Role.VARIABLE, name)):
        return _dependent(reader, node)
    meaning = reader.lookup((Role.VARIABLE, name))
    if isinstance(meaning, Definition):
        return IMAGINARY if meaning.is_imaginary else reader.expand(meaning, {}, node)
    return meaning


def _dependent(reader: Reader, node: Node) -> Term:
    key = (Role.FUNCTION, node.latex)
    function = reader.lookup(key)
    reader.uses.dependences.setdefault(key[1], {}).update(dict.fromkeys(reader.context.dependences[key[1]]))
    with reader.expanding(key, {}, node):
        arguments = [reader.formula(row) for row in reader.context.dependences[key[1]]]
    return apply("call", function if isinstance(function, Symbol) else reader.undeclared(key), *arguments)


def _ranked(reader: Reader, node: Node) -> Term:
    """`x_{(1)}` and `x_{(n)}` are the least and the greatest of x₁, …, xₙ."""
    low, high = reader.context.extents.get((f"{node.text}_{{#}}", 0), (None, None))
    whole = _whole(reader, node)
    low, high = (ONE, loose_shape(whole)[0]) if whole is not None and is_vector(whole) else (low, high)
    rank = reader.formula(node.sub[0].inside)
    if low is None or high is None or rank not in (low, high):
        raise stop("the order statistic {} is read only as the least or the greatest of a list", node)
    i = reader.placeholder("i", kind=Kind.INTEGER)
    with reader.binding({"i": i}):
        member = reader.formula((node.scripted((Node(Form.NAME, "i", node.token),)),))
    return reader.close("minimum" if rank == low else "maximum", i, member, low, high)


def _named(reader: Reader, node: Node) -> Term:
    is_ranked = len(node.sub) == 1 and node.sub[0].bracket == ROUND and len(node.sub[0].inside) < 4
    if is_ranked and not reader.knows(node.latex) and _has_members(reader, node):
        return _ranked(reader, node)
    is_declared = reader.knows(node.latex) or not (node.has_scripts or node.text.startswith(r"\bar"))
    if reader.context.stated and not reader.knows(node.latex) and (term := by_custom(reader, node)) is not None:
        return term
    for way in (_known, _member, _derived) if is_declared else (_member, _derived, _known):
        if (term := way(reader, node)) is not None:
            return term
    if (term := _conventional(reader, node)) is not None:
        return term
    if node.text in _SETS:
        raise stop("the set {} stands where a quantity must", node)
    if moving := [reader.locals[name] for name in parameters_in(reader, node.sub)]:
        return apply("call", reader.undeclared((Role.FUNCTION, node.latex)), *moving)
    return reader.undeclared((Role.VARIABLE, node.latex))


def _has_members(reader: Reader, node: Node) -> bool:
    return (Role.FAMILY, f"{node.text}_{{#}}") in reader.context.names or _whole(reader, node) is not None


def unbound(node: Node, bound: Sequence[str]) -> str:
    """Its name, which is the same whichever letter a sum gives its index."""
    blank = (Node(Form.SIGN, r"\cdot"),)
    sub = transformed(
        node.sub, lambda inner: blank if inner.latex in bound and inner.latex in indices.INDEX_LETTERS else None
    )
    return node.scripted(sub, node.sup, node.primes).latex


def parameters_in(reader: Reader, script: Row) -> list[str]:
    r"""The bound variables that a script depends on. The `x` of `\mu_x` is only a label."""
    bound = sorted(names_in(script) & reader.locals.keys())
    return [
        name for name in bound if name == "t" or name in GREEK or "bold" in name or indices.is_counter(reader, name)
    ]


def _member(reader: Reader, node: Node) -> Term | None:
    ways = indices.patterns(reader, node) if node.sub or node.sup else []
    for pattern in sorted(ways, key=lambda way: -len(way.indices)):
        meaning = reader.context.names.get(pattern.key)
        is_loose = pattern.key in reader.context.inferred and isinstance(meaning, Symbol) and is_scalar(meaning)
        if is_loose and _is_component(reader, node):
            continue
        meaning = reader.lookup(pattern.key)
        if isinstance(meaning, Definition):
            values = [indices.index(reader, row) for row in pattern.indices]
            return reader.expand(meaning, dict(zip(meaning.parameters, values, strict=True)), node)
        if meaning is not None:
            return indices.member(reader, meaning, pattern)
    return None


def _whole(reader: Reader, node: Node) -> Term | None:
    """The vector or matrix that the node's subscript may pick from."""
    stem = node.without_sub
    term = _known(reader, stem) or (_member(reader, stem) if stem.sup else None)
    return term if term is not None and not is_scalar(term) else None


def _is_component(reader: Reader, node: Node) -> bool:
    if not node.sub or (whole := _whole(reader, node)) is None:
        return False
    parts = indices.items(node.sub, 1 if is_vector(whole) else 2)
    if reader.context.stated:
        return text_of(node.sub) != "0" and not any(inner.word or inner.form is Form.TEXT for inner in node.sub)
    # On a page, μ_n or Σ_1 is more often a name than an entry.
    runs = any(indices.is_running(reader, part) or text_of(part) in tuple("ijkl") for part in parts)
    return runs and len(parts) == (1 if is_vector(whole) else 2)


def _derived(reader: Reader, node: Node) -> Term | None:
    """A component, a transpose, a conjugate, or a member of a family that is new."""
    if _is_component(reader, node) and (whole := _whole(reader, node)) is not None:
        return indices.part_of(reader, whole, node.sub)
    if node.primes and not node.sup and (term := _primed(reader, node)) is not None:
        return term
    if not reader.knows(node.latex) and (term := _conjugate(reader, node)) is not None:
        return term
    if _is_delta(reader, node):
        return apply("indicator", apply("eq", *(indices.index(reader, row) for row in indices.items(node.sub, 2))))
    if (node.sub or node.sup) and not _is_constant_matrix(reader, node):
        for pattern in indices.patterns(reader, node)[:1]:
            if any(indices.is_running(reader, row) for row in pattern.indices):
                return indices.member(reader, reader.undeclared(pattern.key), pattern)
    return None


def _is_delta(reader: Reader, node: Node) -> bool:
    parts = indices.items(node.sub, 2)
    if node.text != r"\delta" or len(parts) != 2 or not all(indices.may_index(reader, part) for part in parts):
        return False
    options = {"delta": f"`{node.latex}` is the Kronecker delta", "name": f"`{node.latex}` is a name"}
    return bool(names_in(node.sub)) and (reader.context.stated or reader.choose(r"\delta", options) == "delta")


def _primed(reader: Reader, node: Node) -> Term | None:
    stem = replace(node, primes=0)
    if len(reader.context.dependences.get(stem.latex, ())) == 1:
        function, argument = children(_dependent(reader, stem))
        for _ in range(min(node.primes, 20)):
            function = apply("partial", function, 1)
        return apply("call", function, argument)
    base = _known(reader, stem) or _member(reader, stem)
    if base is None or is_scalar(base):
        return None
    options = {"transpose": "a prime on a vector or matrix transposes it", "name": "a prime makes a new name"}
    if node.primes == 1 and reader.choose("'", options) == "transpose":
        return apply("transpose", base)
    return Symbol(node.latex, loose_shape(base), max(Kind.REAL, kind_of(base)))


def _conjugate(reader: Reader, node: Node) -> Term | None:
    barred = _BARRED.fullmatch(node.text)
    is_starred = text_of(node.sup) == "*"
    if not barred and not is_starred:
        return None
    base = _known(reader, replace(node, text=barred[1]) if barred else node.without_sup)
    if base is not None and is_complex(base):
        return apply("conj", base) if barred else scripts.starred(reader, base)
    if base is not None and barred and kind_of(base) is Kind.BOOLEAN and is_scalar(base) and reader.context.stated:
        reader.guess(f"`{node.latex}` is a negation")
        return apply("not", base)
    return None


def _is_constant_matrix(reader: Reader, node: Node) -> bool:
    is_sized = reader.context.stated and text_of(node.sub) in SIZES - reader.locals.keys()
    is_identity = node.text in IDENTITIES and (reader.context.has_matrices or node.text != "I" or is_sized)
    is_identity = is_identity and text_of(node.sub) != "1" and (Role.VARIABLE, "I_1") not in reader.context.names
    return (is_identity or node.text in (*ONES, r"\mathbf{0}")) and not node.primes and not node.sup


def _conventional(reader: Reader, node: Node) -> Term | None:
    if _is_constant_matrix(reader, node):
        if node.text in IDENTITIES:
            return apply("identity", sizes(reader, node.sub)[0] if node.sub else hole(reader))
        if node.latex in ONES and not any(map(is_vector, reader.context.symbols)):
            reader.guess(f"`{node.latex}` is a vector of ones, not the identity")
        return filled(reader, node)
    if node.has_scripts:
        return None
    if node.text in ("e", r"\mathrm{e}"):
        return apply("exp", 1)
    if node.text == "i" and reader.context.has_complex:
        reader.guess(r"i := \sqrt{-1}")
        return IMAGINARY
    if node.word.lower() in ("true", "false"):
        return TRUE if node.word.lower() == "true" else FALSE
    return IMAGINARY if node.text in _IMAGINARY_UNITS else PI if node.text == r"\pi" else None


def filled(reader: Reader, node: Node) -> Term:
    """A vector or matrix of ones or of zeros."""
    op = "ones" if "1" in node.text else "zeros"
    if node.sub:
        return apply(op, *sizes(reader, node.sub))
    return apply(op, hole(reader), 1) if op == "ones" else ZERO


def sizes(reader: Reader, script: Row) -> tuple[Term, Term]:
    parts = split(script, (r"\times", ","))[0]
    if len(parts) == 1 and len(script) == 2 and all(node.name for node in script):
        parts = [(node,) for node in script]
    if len(parts) > 2:
        raise stop("{} has more than two dimensions", script)
    rows, columns, *_ = *(indices.index(reader, part) for part in parts), ONE
    return rows, columns
