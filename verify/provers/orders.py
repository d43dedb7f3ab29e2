"""The sides of an order, whichever way round it is written. Loewner orders count too."""

from verify.terms import Term, children, op_of


def ascending(order: Term) -> tuple[Term, Term]:
    """The lesser side first. The sides of any other relation stay as they are."""
    left, right = children(order)
    return (right, left) if op_of(order).endswith(("gt", "ge")) else (left, right)


def slack(order: Term) -> Term:
    low, high = ascending(order)
    return high - low


def is_strict(order: Term) -> bool:
    return op_of(order).endswith(("lt", "gt"))
