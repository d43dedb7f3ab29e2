"""`lemmalint lsp`."""

import argparse

from verify.cli.errors import UsageError
from verify.cli.options import add_running_options
from verify.editor.server import serve
from verify.engine.task import Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the only transport; some clients always pass this")
    add_running_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.scheduler:
        raise UsageError("the language server runs on this machine alone")
    serve(Options(args.time_limit, args.memory_limit, args.repairs, args.cache, plots=False), args.jobs)
    return 0
