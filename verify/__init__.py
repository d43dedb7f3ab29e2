"""Checks mathematics as people write it. The Python interface is `claim`, `check` and `check_text`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.api import Options, Step, Steps, Verdict, check, check_text, claim

__all__ = ["Options", "Step", "Steps", "Verdict", "check", "check_text", "claim"]


def __getattr__(name: str) -> Any:
    """Loads the interface on first use, since every command and worker imports this package."""
    if name not in __all__:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    from verify import api

    return getattr(api, name)


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext verify` brings in `%%lemmalint`."""
    from verify.integrations.magic import lemmalint

    shell.register_magic_function(lemmalint, "line_cell")
