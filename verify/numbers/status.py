"""Why a term has no value. "None exists" and "could not compute it" must never be confused."""


class Undefined(Exception):
    """Certainly no value exists, as for 1/0."""


class Misfit(Exception):
    """Certainly the shapes do not fit."""


class Unknown(Exception):
    """Neither true, false nor undefined: the evaluator could not tell."""


NO_VALUE = (Undefined, Misfit, Unknown)


class TooClose(Unknown):
    """Two tight enclosures overlap. The numbers may well be equal, but that is not certified."""


class Estimated(Unknown):
    """Only uncertified numerics are to be had."""


class OverBudget(Unknown):
    """The work allowed has been spent, so more precision will not help."""
