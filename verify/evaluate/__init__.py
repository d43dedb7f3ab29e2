"""The trusted core: term × point → value, undefined or unknown."""

from verify.evaluate.env import Env, Point, Run, literal
from verify.evaluate.precision import EstimatedAnswer, holds_at, settled, value_at
from verify.evaluate.values import is_true, value

__all__ = ["Env", "EstimatedAnswer", "Point", "Run", "holds_at", "is_true", "literal", "settled", "value", "value_at"]
