"""Functions, families and derivatives."""

from verify.numbers import Value
from verify.numbers.matrices import scalar
from verify.numbers.scalars import integer
from verify.operators.differentials import NotDifferentiable, differential, times, total
from verify.operators.notation import Level, Printed, Printer, template
from verify.operators.record import Changes, Operator, define
from verify.sorts import ShapeError, is_scalar, loose_shape, same_shape
from verify.terms import (
    ONE,
    SCALAR,
    Apply,
    Bind,
    Kind,
    Number,
    Shape,
    Symbol,
    Term,
    apply,
    bind,
    children,
    fresh,
    rewrite,
    substitute,
)


def as_lambda(function: Term) -> Bind | None:
    """The function written out, if it is a `lambda` or a derivative of one."""
    match function:
        case Bind("lambda"):
            return function
        case Apply("partial", (inner, Number(slot))) if written := as_lambda(inner):
            variables, body = uncurried(written)
            if slot > len(variables):
                return None
            variable = variables[int(slot) - 1]
            body = bind("derivative", variable, body, variable)
            for variable in reversed(variables[1:]):
                body = bind("lambda", variable, body)
            return Bind("lambda", variables[0], body)
    return None


def uncurried(function: Term) -> tuple[list[Symbol], Term]:
    variables = []
    while isinstance(function, Bind) and function.op == "lambda":
        variables.append(function.variable)
        function = function.body
    return variables, function


def _applied(function: Term, *args: Term) -> Term | None:
    if (written := as_lambda(function)) is None:
        return None
    variables, body = uncurried(written)
    return substitute(body, dict(zip(variables, args, strict=True))) if len(variables) == len(args) else None


def beta_reduce(term: Term) -> Term:
    """Carry out each call of a function that is written out."""

    def reduced(node: Term) -> Term:
        is_call = isinstance(node, Apply) and node.op in ("call", "member")
        return (_applied(*children(node)) if is_call else None) or node

    return rewrite(term, reduced)


def _rate_shape(output: Shape, variable: Shape) -> Shape:
    if same_shape(variable, SCALAR):
        return output
    if same_shape(output, SCALAR):
        return variable
    jacobian = (output[0], variable[0])
    if output[1] != ONE or variable[1] != ONE:
        raise ShapeError(output, variable, jacobian)
    return jacobian


def _call_shape(function: Term, *args: Term) -> Shape:
    match function:
        case Apply("partial", (inner, Number(slot))):
            return _rate_shape(_call_shape(inner, *args), loose_shape(args[int(slot) - 1]))
    return loose_shape(function)


def _chain_rule(term: Term, changes: Changes) -> Term:
    function, *args = children(term)
    if changes[0]:
        raise NotDifferentiable("the function itself varies")
    parts = []
    for slot, change in enumerate(changes[1:], 1):
        if change:
            rate = apply("call", apply("partial", function, slot), *args)
            parts.append(
                apply("inner", rate, change) if is_scalar(term) and not is_scalar(change) else times(rate, change)
            )
    return total(parts)


def _derivative(variable: Symbol, body: Term, at: Term) -> Term | None:
    """The differentials along each entry of the variable, laid out as a matrix."""
    rows, columns = variable.shape
    i, j = (fresh(Symbol(name, kind=Kind.INTEGER), body.free | at.free | variable.free) for name in "ij")
    down, across = apply("column", apply("identity", rows), i), apply("row", apply("identity", columns), j)
    try:
        if is_scalar(variable):
            rate = differential(body, variable, ONE)
        elif is_scalar(body) and columns == ONE:
            rate = bind("tabulate", i, differential(body, variable, down), rows)
        elif is_scalar(body):
            row = apply("transpose", bind("tabulate", j, differential(body, variable, down * across), columns))
            rate = bind("tabulate", i, row, rows)
        elif columns == loose_shape(body)[1] == ONE:
            rate = apply("transpose", bind("tabulate", i, apply("transpose", differential(body, variable, down)), rows))
        else:
            return None
    except NotDifferentiable:
        return None
    return rate if at == variable else substitute(rate, {variable: at})


def _print_derivative(show: Printer, term: Apply | Bind) -> Printed:
    assert isinstance(term, Bind)
    if is_scalar(term.variable):
        latex, plain = r"\frac{\partial}{\partial #1} %2", "∂/∂#1 %2"
    else:
        latex, plain = r"\nabla_{#1} %2", "∇_#1 %2"
    if term.args != (term.variable,):
        latex, plain = rf"\left. {latex} \right|_{{#1 = #3}}", f"[{plain}]_{{#1=#3}}"
    return template(latex, plain, Level.PREFIX)(show, term)


def _print_call(show: Printer, term: Apply | Bind) -> Printed:
    function, *args = term.args
    slots = []
    while isinstance(function, Apply) and function.op == "partial":
        function, slot = function.args
        slots.append(show(slot))
    name = show(function, Level.POWER)
    if len(args) == 1 and is_scalar(args[0]):
        name += "'" * len(slots)
    else:
        name = "".join(rf"\partial_{{{slot}}} " if show.is_latex else f"∂_{slot} " for slot in slots) + name
    return f"{name}({', '.join(map(show, args))})", Level.POWER


def _print_member(show: Printer, term: Apply | Bind) -> Printed:
    family, index = show(term.args[0], Level.POWER), ",".join(map(show, term.args[1:]))
    if "_" in family:
        family = f"({family})"
    return (f"{family}_{{{index}}}" if show.is_latex or len(index) > 1 else f"{family}_{index}"), Level.ATOM


def _print_pick(show: Printer, term: Apply | Bind) -> Printed:
    values = ", ".join(map(show, term.args[1:]))
    return (rf"({values}, \dots)_{{{show(term.args[0])}}}" if show.is_latex else f"({values}, …)"), Level.ATOM


def _pick(i: Value, *values: Value) -> Value:
    return values[(integer(scalar(i)) - 1) % len(values)]


define(
    Operator("lambda", template(r"#1 \mapsto #2", "#1 ↦ #2", Level.IFF)),
    Operator("partial", template(r"\partial_{#2} @1", "∂_#2 @1")),
    Operator("call", _print_call, derivative=_chain_rule, meaning=_applied),
    Operator("member", _print_member, meaning=_applied),
    Operator("pick", _print_pick, _pick),
    Operator("derivative", _print_derivative, meaning=_derivative),
)
