"""Why a step is open, and which single `given` would most likely settle it."""

from verify.operators import is_scalar, latex, plain, shape_error
from verify.tactics.candidates import Candidate
from verify.tactics.screening import Outlook
from verify.terms import Role, Symbol, children, letters


def advice(candidate: Candidate) -> str:
    if candidate.reading.step.is_approximate:
        return "An approximation is not checked."
    best = candidate.best
    unknown = [atom for atom in candidate.reading.meaning.atoms if "unknown" in atom]
    trials = [trial for trial in candidate.trials if not trial.is_part]
    if unknown:
        return rf"It was not read in full: {unknown[0]}; define it with \newcommand."
    if error := shape_error(candidate.claim):
        first, second = ("×".join(map(plain, shape)) for shape in (error.first, error.second))
        name = min((s for s in letters(candidate.claim) if not is_scalar(s)), key=lambda s: s.name, default=Symbol("A"))
        return (
            rf"The guessed shapes {first} and {second} do not fit; try `given: {latex(name)} \in \mathbb{{R}}^{{…}}`."
        )
    if judged := next((trial.result for trial in trials if trial.result and not trial.fails), None):
        return judged.reason
    if best.lonely and candidate.claim == candidate.reading.claim:
        return _about_lonely(min(best.lonely, key=lambda symbol: _likelihood(symbol, candidate)), candidate)
    if undecided := next((trial for trial in trials if trial.outlook is Outlook.UNKNOWN), None):
        return f"No proof was found, and no point could be checked: {undecided.note}."
    names = ", ".join(sorted({*map(plain, letters(candidate.claim))}))
    return (
        f"It does not hold for all {names}, so it rests on a relation that was not found on the page;"
        " state that with `given:`, or mark the step with `role: claim` to see a counterexample."
    )


def _likelihood(symbol: Symbol, candidate: Candidate) -> tuple[object, ...]:
    """The lowest is likeliest to stand for something: a function or an accented name, on the shorter side."""
    side = min((len(letters(side)) for side in children(candidate.claim) if symbol in side.free), default=99)
    return symbol.role is not Role.FUNCTION, side, not symbol.name.startswith((r"\hat", r"\bar")), symbol.name


def _about_lonely(symbol: Symbol, candidate: Candidate) -> str:
    if symbol.opaque:
        cause = next(iter(candidate.reading.meaning.atoms), f"nothing is known of {plain(symbol)}")
        return f"Only one side has {plain(symbol)}, and {cause}; state its value with `given:`."
    name = latex(symbol).replace("{}", "") + {Role.FUNCTION: "(…)", Role.FAMILY: "_i"}.get(symbol.role, "")
    given = rf"{name} \sim …" if symbol.random and symbol.role is Role.VARIABLE else f"{name} := …"
    return f"Only one side has {plain(symbol)}, and nothing found on the page settles it; try `given: {given}`."
