"""Messages for standard error."""

import sys

from verify.reports.wording import printable


class UsageError(Exception):
    """A bad call. The command prints the message and exits with status 2."""


def complain(level: str, message: str) -> None:
    print(f"lemmalint: {level}: {printable(message)}", file=sys.stderr)
