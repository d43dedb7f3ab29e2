"""What `head := body` defines: a name, a family or a function."""

from verify.elaborate.context import Definition
from verify.elaborate.formula import Reader
from verify.elaborate.formula.functions import calls
from verify.elaborate.formula.naming import indices, names
from verify.elaborate.formula.probability import densities
from verify.operators import is_scalar
from verify.syntax.layout import Form, Node, Row, free_in, has_sign, is_name, names_in, split, text_of, walk
from verify.syntax.layout.nodes import ROUND, SQUARE
from verify.terms import Role, Symbol


def definitions_of(reader: Reader, left: Row, right: Row) -> list[Definition]:
    """None if the left side is no head, or is better taken as a fact: a recurrence, or an entry of a vector."""
    if not (0 < len(left) <= 2 and left[0].name and right):
        return []
    head = left[0]
    if left[1:]:
        parameters = _parameters(reader, head, left[1], right)
        found = _indexed(reader, head, right, parameters) if parameters else None
        name = calls.barred(head.latex, left[1].inside) if parameters else ""
        return [found or Definition(Role.FUNCTION, name, right, parameters)] if name and _is_head(reader, head) else []
    root = (Role.VARIABLE, head.without_sup.latex)
    if text_of(head.sup) == "2" and not (reader.knows(root[1]) and isinstance(reader.context.names.get(root), Symbol)):
        roots = definitions_of(reader, (head.without_sup,), (Node(Form.COMMAND, r"\sqrt", head.token, (right,)),))
        return [Definition(Role.VARIABLE, head.latex, right), *roots] if roots else []
    is_recurrence = reader.context.stated and any(
        names_in(node.sub + indices.raised(node)) for node in _kin(head, right)
    )
    if not _is_head(reader, head) or is_recurrence or is_entry(reader, head) or is_declared_member(reader, head):
        return []
    return [_indexed(reader, head, right, ()) or Definition(Role.VARIABLE, head.latex, right)]


def _is_head(reader: Reader, head: Node) -> bool:
    return text_of(head.sup) in ("", "+", "-", r"\dagger") or names.has_label(reader, head)


def _parameters(reader: Reader, head: Node, bracket: Node, body: Row) -> tuple[str, ...]:
    if bracket.bracket not in (ROUND, SQUARE) or bracket.has_scripts:
        return ()
    parts = split(bracket.inside, (",", ";", r"\mid", r"\|"))[0]
    if not all(map(is_name, parts)) or len(set(parts)) < len(parts):
        return ()
    parameters, stated = tuple(map(text_of, parts)), reader.context.stated
    # A density is another function for each list of variables, and an entropy H(X) is no function of a number.
    is_density = head.text in densities.NAMES and has_sign(bracket.inside, (r"\mid",))
    is_density = is_density or densities.is_usual_name(head.text, reader.context)
    is_functional = not stated and not any(free_in(body, name) for name in parameters)
    return () if is_density or is_functional else parameters


def _kin(head: Node, body: Row) -> list[Node]:
    """The other members of the head's family that the body has."""
    is_indexed = head.sub or indices.raised(head)
    return [node for node in walk(body) if is_indexed and node.name == head.name and (node.sub or indices.raised(node))]


def _indexed(reader: Reader, head: Node, body: Row, parameters: tuple[str, ...]) -> Definition | None:
    """The definition for every index, if the head's indices are letters that the body uses."""
    if (pattern := indices.pattern_of(reader, head)) is None or _kin(head, body):
        return None
    letters = [text_of(row) for row in pattern.indices if is_name(row)]
    used = {letter for letter in letters if free_in(body, letter) or (reader.context.stated and letter in tuple("ijk"))}
    if len(used) < len(pattern.indices):
        return None
    return Definition(Role.FUNCTION if parameters else Role.FAMILY, pattern.key[1], body, (*letters, *parameters))


def is_entry(reader: Reader, head: Node) -> bool:
    whole = reader.context.names.get((Role.VARIABLE, head.without_sub.latex))
    is_indexed = text_of(head.sub) not in ("", "0") and (reader.context.stated or names_in(head.sub) <= set("ijkl"))
    return is_indexed and isinstance(whole, Symbol) and not is_scalar(whole)


def is_declared_member(reader: Reader, head: Node) -> bool:
    pattern, context = indices.pattern_of(reader, head), reader.context
    return pattern is not None and context.is_declared(pattern.key) and isinstance(context.names[pattern.key], Symbol)
