"""Why a step is open, and which single `given` would most likely settle it."""

from verify.document.steps import APPROXIMATE
from verify.documents.deciding.screening import Outlook
from verify.documents.deciding.trials import Inquiry
from verify.documents.forms.rewriting import letters
from verify.operators import is_scalar, latex, plain, shape_error
from verify.terms import Role, Symbol, children


def advice(inquiry: Inquiry) -> str:
    if inquiry.step.sign in APPROXIMATE:
        return "An approximation is not checked."
    best = min((inquiry.start, *inquiry.forms), key=lambda form: form.distance)
    unknown = [atom for atom in inquiry.reading.atoms if "unknown" in atom]
    trials = [trial for trial in inquiry.trials if not trial.is_part]
    if unknown:
        return rf"It was not read in full: {unknown[0]}; define it with \newcommand."
    if error := shape_error(inquiry.claim):
        first, second = ("×".join(map(plain, shape)) for shape in (error.first, error.second))
        name = min((s for s in letters(inquiry.claim) if not is_scalar(s)), key=lambda s: s.name, default=Symbol("A"))
        return (
            rf"The guessed shapes {first} and {second} do not fit; try `given: {latex(name)} \in \mathbb{{R}}^{{…}}`."
        )
    if judged := next((trial.result for trial in trials if trial.result and not trial.fails), None):
        return judged.reason
    if best.lonely and not inquiry.step.premise:
        return _about_lonely(min(best.lonely, key=lambda symbol: _likelihood(symbol, inquiry)), inquiry)
    if undecided := next((trial for trial in trials if trial.outlook is Outlook.UNKNOWN), None):
        return f"No proof was found, and no point could be checked: {undecided.note}."
    names = ", ".join(sorted({*map(plain, letters(inquiry.claim))}))
    return (
        f"It does not hold for all {names}, so it rests on a relation that was not found on the page;"
        " state that with `given:`, or mark the step with `role: claim` to see a counterexample."
    )


def _likelihood(symbol: Symbol, inquiry: Inquiry) -> tuple[object, ...]:
    """The lowest is likeliest to stand for something: a function or an accented name, on the shorter side."""
    side = min((len(letters(side)) for side in children(inquiry.claim) if symbol in side.free), default=99)
    return symbol.role is not Role.FUNCTION, side, not symbol.name.startswith((r"\hat", r"\bar")), symbol.name


def _about_lonely(symbol: Symbol, inquiry: Inquiry) -> str:
    if symbol.opaque:
        cause = next(iter(inquiry.reading.atoms), f"nothing is known of {plain(symbol)}")
        return f"Only one side has {plain(symbol)}, and {cause}; state its value with `given:`."
    name = latex(symbol).replace("{}", "") + {Role.FUNCTION: "(…)", Role.FAMILY: "_i"}.get(symbol.role, "")
    given = rf"{name} \sim …" if symbol.random and symbol.role is Role.VARIABLE else f"{name} := …"
    return f"Only one side has {plain(symbol)}, and nothing found on the page settles it; try `given: {given}`."
