"""A file's bytes → the tasks that check it, or an account of one of its lines."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from verify.decide.decisions import Decision
from verify.decide.ignoring import ignores_in, silenced
from verify.decide.passages import passages
from verify.decide.places import in_files
from verify.document.outliner import outline_of
from verify.engine.checker import Checker
from verify.engine.task import Input, Item, Notice, Unchecked
from verify.operators import plain
from verify.sources import BadFile, Line, decoded, read_text
from verify.sources.files import DISK, Archive, Files
from verify.sources.roots import is_root
from verify.terms import Given

_KINDS = (".tex", ".md", ".markdown", ".qmd", ".rmd", ".ipynb")


def check_document(path: str, data: bytes, checker: Checker, name: str, files: Files = DISK) -> Iterator[Item]:
    """The suffix of `name` gives the kind of file."""
    try:
        document = read_text(decoded(data), Path(name).suffix, path, files)
    except BadFile as error:
        yield Notice(f"{path}: {error}", is_error=True)
        return
    outline = outline_of(document)
    for line, message in outline.mistakes:
        document.warn(line, message)
    read = set(document.read)
    yield from (Input(other, is_checked=other in read) for other in dict.fromkeys(document.inputs))
    yield from map(Notice, dict.fromkeys(document.warnings))
    for line, role, text in outline.passed:
        yield Unchecked(role, document.lines[line - 1].path, document.lines[line - 1].number, text[:2000])
    ignores = [*ignores_in(outline, document.lines)]
    yield from silenced((), [ignore for number, ignore in ignores if number < 0])
    for task in passages(outline, document.lines, ignores):
        known = task.recalled(checker)
        yield from [task] if known is None else known


def check_archive(path: str, data: bytes, checker: Checker) -> Iterator[Item]:
    """Its roots, and then each document that none of them includes."""
    try:
        archive = Archive(path, data)
    except BadFile as error:
        yield Notice(f"{path}: {error}", is_error=True)
        return
    documents = {
        str(name): content for name, content in sorted(archive.members.items()) if name.suffix.lower() in _KINDS
    }
    if not documents:
        yield Notice(f"{path}: it holds no document ({' '.join(_KINDS)})", is_error=True)
    included: set[str] = set()
    for name in sorted(documents, key=lambda name: not is_root(documents[name].decode("latin-1"))):
        for item in () if name in included else check_document(name, documents[name], checker, name, archive):
            if isinstance(item, Input):
                included.update([str(item.path)] * item.is_checked)
            else:
                yield item


def explain(path: str, data: bytes, line: int, checker: Checker) -> str:
    """The role of each relation on the line, what the page offered it, and each reading that was tried."""
    try:
        document = read_text(decoded(data), Path(path).suffix, path)
    except BadFile as error:
        return f"{path}: {error}"
    accounts = []
    for task in passages(outline_of(document), document.lines):
        if any((origin.path, origin.number) == (path, line) for origin in task.lines.values()):
            found = [replace(d, result=in_files(d.result, task.lines)) for d in task.decisions(checker)]
            near = [
                (d, p) for d in found if (p := d.result.place) and p.path == path and p.span[0] <= line <= p.span[1]
            ]
            chosen = [d for d, place in near if place.line == line] or [d for d, _ in near]
            accounts += ["\n".join(account(decision, task.lines)) for decision in chosen]
    return "\n\n".join(accounts) or f"{path}:{line}: no relation stands here"


def account(decision: Decision, lines: Mapping[int, Line]) -> Iterator[str]:
    def shown(given: Given) -> str:
        return _shown(replace(given, line=lines[given.line].number) if given.line and given.line in lines else given)

    result = decision.result
    where = f"{result.place.path}:{result.place.line}" if result.place else ""
    yield f"{where}: {result.verdict if decision.is_reported else 'not reported'}: {result.plain}"
    yield f"  role     {decision.role}"
    if result.reason:
        yield f"  reason   {result.reason}"
    if not decision.candidates:
        yield from (f"  given    {_shown(given)}" for given in result.givens)
    for candidate in decision.candidates[:1]:
        yield from (f"  context  {shown(equation.source)}" for equation in candidate.reading.equations)
    readings = [one for main in decision.candidates for one in (main, *([] if main.confirmation else main.rivals))]
    for number, candidate in enumerate((one for one in readings if one.trials), 1):
        yield f"  reading {number}"
        yield from (f"    unknown  {atom}" for atom in candidate.reading.meaning.atoms)
        listed: set[Given] = set()
        for trial in candidate.trials:
            outcome = "fails" if trial.fails else trial.result.verdict if trial.result else "open"
            yield f"    {outcome:8} {plain(trial.goal.claim)}"
            if note := trial.result.reason if outcome == "open" and trial.result else trial.note:
                yield f"      why    {note}"
            new = [given for given in trial.problem.givens if given not in listed or given.basis != "guessed"]
            yield from (f"      given  {shown(given)}" for given in new)
            listed.update(new)


def _shown(given: Given) -> str:
    return f"{given.text}   ({given.basis}{f', line {given.line}' if given.line else ''})"
