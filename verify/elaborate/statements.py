"""A stated claim with its givens, as problems for the judge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from verify.elaborate.context import Context
from verify.elaborate.doubts import doubts_about
from verify.elaborate.formula import Guess, read_with
from verify.elaborate.givens import declare, given_term, read_given
from verify.elaborate.inference import How, infer_from
from verify.elaborate.inference.letters import index_bounds
from verify.elaborate.lists import check_within_lists
from verify.elaborate.steps import Step, steps_of
from verify.operators import kind_of, latex
from verify.syntax.layout import Row, is_name, lines_of, listed, names_in, parse, split, text_of, with_words
from verify.syntax.layout.vocabulary import RELATIONS
from verify.syntax.tokens import Token, Unreadable
from verify.syntax.typed import parse_typed
from verify.terms import Basis, Given, Kind, Problem, Role, apply, children, op_of

_IMAGINARY = {
    text: parse(rf"{unit} := \sqrt{{-1}}") for unit in "ij" for text in (f"{unit}^2 = -1", rf"{unit} = \sqrt{{-1}}")
}
_WEAKER = {"gt": "ge", "lt": "le", "loewner_gt": "loewner_ge"}


@dataclass(frozen=True)
class Unread:
    reason: str
    text: str
    token: Token | None = None


@dataclass(frozen=True)
class Link:
    outcome: Problem | Unread
    sign: Token
    span: tuple[int, int]


def read_statement(claim: str, givens: Sequence[str] = ()) -> list[Problem | Unread]:
    """One outcome for each link of the claim's chain."""
    parsed = [(parse_typed(text), Given(text)) for text in givens]
    outcomes = [link.outcome for link in read_stated(parse_typed(claim), parsed)]
    if len(outcomes) == 1 and isinstance(outcomes[0], Unread):
        return [replace(outcomes[0], text=claim if len(claim) < 500 else claim[:500] + " …")]
    return outcomes


def read_stated(row: Row, givens: Sequence[tuple[Row, Given]]) -> list[Link]:
    if spelled := {word for given, _ in givens if (word := _defined_word(given))}:
        row, givens = with_words(row, spelled), [(with_words(given, spelled), shown) for given, shown in givens]
    try:
        steps, conditions = steps_of(row)
    except Unreadable as error:
        token = error.token or (row[0].token if row else Token(""))
        return [Link(Unread(error.reason, text_of(row), token), token, lines_of(row))]
    givens = [*givens, *((condition, Given(text_of(condition))) for condition in conditions)]
    givens = [(_IMAGINARY.get(text_of(given), given), shown) for given, shown in givens]
    rows = [given for given, _ in givens]
    context = _context(rows, steps)
    defining = [_as_definition(given, context) for given in rows]
    doubts = [
        Guess(f"`{text_of(old)}` is a definition") for old, new in zip(rows, defining, strict=True) if new is not old
    ]
    if doubts:
        rows, context = defining, _context(defining, steps)
    others = [*rows, *(step.mentions for step in steps)]
    known = []
    for given, (_, shown) in zip(rows, givens, strict=True):
        try:
            reading = read_given(given, context, others)
        except Unreadable as error:
            known.append(
                replace(shown, text=rf"{shown.text} \quad \text{{(not read: {error.reason})}}", basis=Basis.UNREAD)
            )
            continue
        is_definition = not reading.facts and any(node.sign in (":=", "=:") for node in given)
        basis = Basis.DEFINED if is_definition else shown.basis
        known.append(replace(shown, facts=reading.facts, basis=basis, abbreviation=reading.abbreviation))
        doubts += reading.guesses if not is_definition else ()
    known = _without_repeats(known)
    return [Link(_problem(step, context, known, doubts), step.token, lines_of(step.row)) for step in steps]


def _defined_word(row: Row) -> str:
    """The name in `MSE := …` or `KL(p, q) := …`, which would otherwise be a product of letters."""
    (head, *_), signs = split(row, (":=",))
    letters = head[:-1] if head and head[-1].bracket else head
    is_word = len(letters) > 1 and all(len(node.name) == 1 for node in letters)
    return "".join(node.name for node in letters) if signs and is_word else ""


def _without_repeats(givens: Sequence[Given]) -> list[Given]:
    """A law asks for a positive rate, say, which another given has usually stated."""
    facts = {fact for given in givens for fact in given.facts}
    seen = {apply(_WEAKER[op_of(fact)], *children(fact)) for fact in facts if op_of(fact) in _WEAKER}
    result = []
    for given in givens:
        is_law = any(op_of(fact) in ("distributed", "iid") for fact in given.facts)
        result.append(replace(given, facts=tuple(fact for fact in given.facts if not is_law or fact not in seen)))
        seen.update(given.facts)
    return result


def _context(givens: Sequence[Row], steps: Sequence[Step]) -> Context:
    formulas: list[How] = [*(partial(given_term, row=given) for given in givens), *(step.term for step in steps)]
    return infer_from(formulas, declare(givens, Context(stated=True)))


def _as_definition(row: Row, context: Context) -> Row:
    """`f(x) = x^2` for an undeclared `x` defines, and so does `y = x^2` beside y', or a derivative or integral in x."""
    (left, *rest), signs = split(row, RELATIONS)
    if [sign.sign for sign in signs] != ["="] or not left or not left[0].name or left[0].name in names_in(rest[0]):
        return row
    is_function = len(left) == 2 and (Role.FUNCTION, text_of(left[:1])) in context.names and left[1].bracket == "( )"
    parameters = [text_of(part) for part in listed(left[1].inside)] if is_function else []
    is_general = all(
        name in names_in(rest[0]) and not context.is_declared((Role.VARIABLE, name)) for name in parameters
    )
    variables = context.differentiated.union(context.integrated)
    varies = is_name(left) and text_of(left) not in variables and not variables.isdisjoint(names_in(rest[0]))
    is_primed = any((Role.VARIABLE, text_of(left) + primes) in context.inferred for primes in ("'", "''"))
    varies = varies or (is_primed and text_of(left) in tuple("fguy") and "x" in names_in(rest[0]))
    if (parameters and is_general) or varies or text_of(left) in context.dependences:
        return (*left, replace(signs[0], text=":="), *rest[0])
    return row


def _problem(step: Step, context: Context, givens: Sequence[Given], doubts: Sequence[Guess]) -> Problem | Unread:
    try:
        reading = read_with(step.term, context)
        if kind_of(reading.term) is not Kind.BOOLEAN:
            raise Unreadable("the formula states nothing: it has no relation sign", step.token)
        check_within_lists(reading.term, givens, context)
    except Unreadable as error:
        return Unread(error.reason, text_of(step.row), error.token or step.token)
    implied = [
        Given(latex(fact), Basis.DEFINED, (fact,)) for fact in (*reading.facts, *index_bounds(reading.term, context))
    ]
    doubts = [*doubts, *doubts_about(reading.term, step.row, givens, context)]
    guessed = [
        Given(guess.text, Basis.DEFINED if guess.is_instance else Basis.GUESSED)
        for guess in dict.fromkeys((*doubts, *reading.guesses))
    ]
    return Problem(reading.term, (*givens, *implied, *guessed))
