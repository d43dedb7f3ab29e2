"""What SymPy calls the functions that it has too, with the same arguments."""

_ALIKE = "sin cos tan cot sec csc sinh cosh tanh coth sech csch exp log sign floor re im factorial binomial gamma beta"
SYMPY_NAMES = {
    **{name: name for name in f"{_ALIKE} polygamma erf erfc".split()},
    **{"arcsin": "asin", "arccos": "acos", "arctan": "atan", "arsinh": "asinh", "arcosh": "acosh", "artanh": "atanh"},
    **{"abs": "Abs", "ceil": "ceiling", "max": "Max", "min": "Min", "mod": "Mod"},
    **{"conj": "conjugate", "double_factorial": "factorial2"},
}
