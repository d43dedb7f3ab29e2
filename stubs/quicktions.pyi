# quicktions is the standard library's module, compiled. It ships no types of its own.
from fractions import Fraction as Fraction
