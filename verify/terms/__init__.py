"""The typed tree that everything else works on."""

from verify.terms.problem import Basis, Effort, Given, Problem
from verify.terms.spans import Span
from verify.terms.tree import (
    FALSE,
    IMAGINARY,
    INFINITY,
    ONE,
    PI,
    SCALAR,
    TRUE,
    TWO,
    ZERO,
    Apply,
    Bind,
    Kind,
    Number,
    Role,
    Shape,
    Symbol,
    Term,
    TermLike,
    apply,
    as_term,
    bind,
    from_digits,
)
from verify.terms.walk import (
    apart,
    children,
    fresh,
    letters,
    mentions,
    one_sided,
    op_of,
    rewrite,
    size_of,
    substitute,
    subterms,
    with_children,
)
