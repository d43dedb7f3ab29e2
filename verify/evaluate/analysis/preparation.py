"""What comes before any enclosure: writing the point into a binder, and charging for the work."""

from collections.abc import Callable

from flint import ctx

from verify.evaluate import Env
from verify.evaluate.analysis.asymptotics import MEANS
from verify.numbers import OverBudget
from verify.terms import Bind, Term, mentions

_MOST_BITS = 1024
_WORK_OF_A_PART = 4


def prepared(term: Term, env: Env) -> tuple[Bind, Env]:
    assert isinstance(term, Bind)
    if ctx.prec > _MOST_BITS and term.op != "limit":
        raise OverBudget("an integral or a series cannot be enclosed any more tightly")
    if mentions(term.body, *MEANS):
        from verify.evaluate.chance import without_means

        term, env = without_means(term, env)
    binder = env.specialise(term)
    assert isinstance(binder, Bind)
    return binder, env


def spender(env: Env) -> Callable[[int], None]:
    """Charges for the parts that an expansion handles."""
    return lambda parts: env.spend(_WORK_OF_A_PART * parts)
