"""Measure how soon the language server marks a slip that is typed into a long document.

    python benchmarks/editor.py [--steps N]

The document is opened and checked to its end. Then slips are typed, one at a time, from its first chain to its last.
Each time runs from the edit to the diagnostic on that row, in a real client. The exit status is 1 past the target.
"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

TARGET, SLIPS = 0.3, 20


def document(steps: int) -> list[str]:
    lines = [r"\documentclass{article}", r"\newcommand{\sq}[1]{\left(#1\right)^2}", r"\begin{document}"]
    for k in range(2, steps // 4 + 2):
        a, b = k, 3 * k + 1
        lines += [rf"\section{{Part {k}}}"] * (k % 10 == 2)
        lines += [
            "We expand the square, and collect the terms in $x$.",
            r"\begin{align*}",
            rf"\sq{{{a}x + {b}y}} - xy &= ({a}x + {b}y)({a}x + {b}y) - xy \\",
            rf"  &= {a * a}x^2 + {a * b}xy + {a * b}xy + {b * b}y^2 - xy \\",
            rf"  &= {a * a}x^2 + {2 * a * b}xy - xy + {b * b}y^2 \\",
            rf"  &= {a * a}x^2 + {2 * a * b - 1}xy + {b * b}y^2",
            r"\end{align*}",
            "",
        ]
    return [*lines, r"\end{document}", ""]


async def measure(steps: int, folder: str) -> list[float]:
    client, news = LanguageClient("benchmark", "1"), asyncio.Queue[types.PublishDiagnosticsParams]()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: news.put_nowait(params))
    await client.start_io(sys.executable, "-m", "verify.cli", "lsp", env=os.environ | {"LEMMALINT_CACHE_DIR": folder})
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    uri, lines, start = Path(folder, "long.tex").as_uri(), document(steps), time.perf_counter()
    item = types.TextDocumentItem(uri, "latex", 0, "\n".join(lines))
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    whole = types.Range(types.Position(0, 0), types.Position(len(lines), 0))
    ask = types.InlayHintParams(types.TextDocumentIdentifier(uri), whole)
    while len(await client.text_document_inlay_hint_async(ask) or ()) < steps:
        await asyncio.sleep(0.25)
    print(f"{steps} steps checked in {time.perf_counter() - start:.1f} s")
    rows, times = [k for k, line in enumerate(lines) if "xy - xy" in line], []
    for version, row in enumerate(rows[:: max(1, len(rows) // SLIPS)], 1):
        text = "\n".join([*lines[:row], lines[row].replace("xy - xy", "xy + xy"), *lines[row + 1 :]])
        changes, start = [types.TextDocumentContentChangeWholeDocument(text)], time.perf_counter()
        named = types.VersionedTextDocumentIdentifier(version, uri)
        client.text_document_did_change(types.DidChangeTextDocumentParams(named, changes))
        while not any(mark.range.start.line == row for mark in (await news.get()).diagnostics):
            pass
        times.append(time.perf_counter() - start)
        await asyncio.sleep(0.5)  # so that the next slip is typed while the whole is being read again
        changes = [types.TextDocumentContentChangeWholeDocument("\n".join(lines))]
        client.text_document_did_change(types.DidChangeTextDocumentParams(named, changes))
        await asyncio.sleep(0.5)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=1000)
    with tempfile.TemporaryDirectory() as folder:
        times = asyncio.run(measure(parser.parse_args().steps // 4 * 4, folder))
    print(f"{len(times)} slips marked in {statistics.median(times):.2f} s (median), and {max(times):.2f} s at most")
    return int(max(times) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
