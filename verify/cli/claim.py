"""`lemmalint claim`."""

import argparse
import re

from verify.cli.errors import UsageError
from verify.cli.options import add_output_options, add_running_options, open_runner
from verify.cli.output import emit
from verify.evidence.result import Verdict
from verify.inputs.claims import Claim

OPEN_STATUS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("claim", metavar="LATEX", help=r"a claim or chain, such as '\sqrt{x^2} = x'")
    parser.add_argument(
        "-g",
        "--given",
        action="append",
        default=[],
        metavar="LATEX",
        help=r"a hypothesis, declaration or definition, such as 'x \ge 0'; repeat it for more",
    )
    add_output_options(parser)
    add_running_options(parser)


def protected(word: str) -> str:
    """A formula may start with a minus sign. After a space, it no longer looks like an option."""
    return f" {word}" if re.match(r"-(?!-[a-z-]*(=|$)|[a-z]+\d*$|$)", word) else word


def run(args: argparse.Namespace) -> int:
    if not args.claim.strip():
        raise UsageError("the claim is empty; put it in single quotes, as in 'x^2 \\ge 0'")
    task = Claim(args.claim.strip(), tuple(map(str.strip, args.given)))
    with open_runner(args) as runner:
        tally = emit(args, runner.run([task]), title="Claim", show_all=True)
    return tally.status(args.strict) or (OPEN_STATUS if tally.verdicts[Verdict.OPEN] else 0)
