"""A file's bytes → the tasks that check it, or an account of one of its lines."""

from collections.abc import Iterator
from pathlib import Path

from verify.document.outliner import outline_of
from verify.documents.deciding.decisions import Decision
from verify.documents.passages import passages
from verify.engine.checker import Checker
from verify.engine.task import Input, Item, Notice
from verify.operators import plain
from verify.sources import BadFile, decoded, read_text
from verify.terms import Given


def check_document(path: str, data: bytes, checker: Checker, name: str) -> Iterator[Item]:
    """The suffix of `name` gives the kind of file."""
    try:
        document = read_text(decoded(data), Path(name).suffix, path)
    except BadFile as error:
        yield Notice(f"{path}: {error}", is_error=True)
        return
    outline = outline_of(document)
    for line, message in outline.mistakes:
        document.warn(line, message)
    yield from map(Input, dict.fromkeys(document.inputs))
    yield from map(Notice, document.warnings)
    yield from passages(outline, document.lines)


def explain(path: str, data: bytes, line: int, checker: Checker) -> str:
    """The role of each relation on the line, what the page offered it, and each reading that was tried."""
    try:
        document = read_text(decoded(data), Path(path).suffix, path)
    except BadFile as error:
        return f"{path}: {error}"
    accounts = []
    for task in passages(outline_of(document), document.lines):
        if any((origin.path, origin.number) == (path, line) for origin in task.lines.values()):
            near = [
                d
                for d in task.decisions(checker)
                if (p := d.result.place) and p.path == path and p.span[0] <= line <= p.span[1]
            ]
            accounts += [d for d in near if d.result.place and d.result.place.line == line] or near
    return (
        "\n\n".join("\n".join(account(decision)) for decision in accounts) or f"{path}:{line}: no relation stands here"
    )


def account(decision: Decision) -> Iterator[str]:
    result = decision.result
    where = f"{result.place.path}:{result.place.line}" if result.place else ""
    yield f"{where}: {result.verdict if decision.is_reported else 'not reported'}: {result.plain}"
    yield f"  role     {decision.role}"
    if result.reason:
        yield f"  reason   {result.reason}"
    if not decision.inquiries:
        yield from (f"  given    {_shown(given)}" for given in result.givens)
    for inquiry in decision.inquiries[:1]:
        yield from (f"  context  {_shown(equation.given)}" for equation in inquiry.equations)
    for number, inquiry in enumerate(decision.inquiries, 1):
        yield f"  reading {number}"
        yield from (f"    unknown  {atom}" for atom in inquiry.reading.atoms)
        listed: set[Given] = set()
        for trial in inquiry.trials:
            outcome = "fails" if trial.fails else trial.result.verdict if trial.result else "open"
            yield f"    {outcome:8} {plain(trial.problem.claim)}"
            if note := trial.result.reason if outcome == "open" and trial.result else trial.note:
                yield f"      why    {note}"
            new = [given for given in trial.problem.givens if given not in listed or given.basis != "guessed"]
            yield from (f"      given  {_shown(given)}" for given in new)
            listed.update(new)


def _shown(given: Given) -> str:
    return f"{given.text}   ({given.basis}{f', line {given.line}' if given.line else ''})"
