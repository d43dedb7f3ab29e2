"""Why a step is open, in the author's own notation."""

from verify.elaborate.spelling import is_internal, written
from verify.operators import is_scalar, shape_error
from verify.tactics.candidates import Candidate
from verify.tactics.screening import Outlook
from verify.terms import Role, Symbol, children, letters


def advice(candidate: Candidate) -> str:
    if candidate.reading.step.is_approximate:
        return "An approximation is not checked."
    best, atoms = candidate.best, candidate.reading.meaning.atoms
    trials = [trial for trial in candidate.trials if not trial.is_part]
    if unknown := [atom for atom in atoms if "unknown" in atom]:
        return rf"It was not read in full: {unknown[0]}; define it with \newcommand."
    if shape_error(candidate.claim):
        names = _listed({symbol for symbol in letters(candidate.claim) if not is_scalar(symbol)}) or "its letters"
        return f"The shapes that were guessed for {names} do not fit; declare them with `given:`."
    if judged := next((trial.result for trial in trials if trial.result and not trial.fails), None):
        return judged.reason if not any(map(is_internal, best.claim.free)) else _unread(atoms)
    if candidate.has_bounds_for_all_its_letters:
        return "The page bounds each of its terms, but no way was found from those bounds to this one."
    if best.lonely and candidate.claim == candidate.reading.claim:
        symbol = min(best.lonely, key=lambda symbol: _likelihood(symbol, candidate))
        if symbol.opaque or not written(symbol):
            return _unread(atoms)
        return f"Only one side has {written(symbol)}, and no definition or bound on the page ties it to the rest."
    if undecided := next((trial for trial in trials if trial.outlook is Outlook.UNKNOWN), None):
        is_plain = not any(map(is_internal, undecided.goal.symbols))
        return f"No proof was found, and no point could be checked: {undecided.note}." if is_plain else _unread(atoms)
    if not letters(candidate.claim):
        return "It does not hold as it was read, but the text may not be claiming it."
    return (
        f"It does not hold for all {_listed(set(letters(candidate.claim)))}, so it rests on a relation that was not"
        " found on the page; state that with `given:`, or mark the step with `role: claim` to see a counterexample."
    )


def _listed(symbols: set[Symbol]) -> str:
    return ", ".join(sorted({written(symbol) for symbol in symbols if not symbol.opaque} - {""}))


def _unread(atoms: tuple[str, ...]) -> str:
    return (
        f"No proof was found, and {atoms[0]}." if atoms else "No proof was found, and too few points could be checked."
    )


def _likelihood(symbol: Symbol, candidate: Candidate) -> tuple[object, ...]:
    """The lowest is likeliest to stand for something: a function or an accented name, on the shorter side."""
    side = min((len(letters(side)) for side in children(candidate.claim) if symbol in side.free), default=99)
    is_accented = symbol.name.startswith((r"\hat", r"\bar"))
    return not written(symbol), symbol.role is not Role.FUNCTION, side, not is_accented, symbol.name
