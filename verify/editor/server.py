"""The protocol's messages, and the loop that keeps the analysis going."""

import asyncio
import os
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from verify.editor.analysis import Analysis, Pass
from verify.editor.sheets import Sheet
from verify.editor.views import View
from verify.engine.task import Options, Unreachable
from verify.inputs.paths import DOCUMENT_SUFFIXES

_TICK, _LONG = 0.004, 0.5  # seconds
_TEX = ("latex", "tex", "plaintex", "latex-expl3")  # as editors name the language


class Server(LanguageServer):
    def __init__(self, options: Options, jobs: int | None) -> None:
        super().__init__("lemmalint", version("lemmalint"), types.TextDocumentSyncKind.Full)
        self.analysis = Analysis(options, jobs, self.publish)
        self._published: dict[str, list[types.Diagnostic]] = {}  # by URI
        self._tokens: dict[Pass, str] = {}  # of the passes whose progress is shown
        self._loop: asyncio.Task[None] | None = None

    def wake(self) -> None:
        if self._loop is None or self._loop.done():
            self._loop = asyncio.ensure_future(self._work())

    async def _work(self) -> None:
        try:
            while self.analysis.is_busy:
                self.analysis.advance()
                self._show_progress()
                await asyncio.sleep(_TICK)
        except Unreachable as error:
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"lemmalint: {error}"))

    def view(self, uri: str) -> View:
        """A file that is open is checked by itself, and any other by the open documents that include it."""
        sheets, codec = self.analysis.sheets, self.workspace.position_codec
        if sheet := sheets.get(uri):
            steps = [(step, step.place) for step in sheet.steps if step.place and step.place.path == sheet.path]
            return View(uri, steps, sheet.lines, codec, sheet.suffix)
        path = to_fs_path(uri)
        included = ([(s, s.place) for s in one.steps if s.place and s.place.path == path] for one in sheets.values())
        return View(uri, next(filter(None, included), []), (), codec)

    def publish(self, changed: Sheet) -> None:
        sheets = self.analysis.sheets
        paths = {step.place.path for step in changed.steps if step.place and step.verdict.is_finding}
        others = filter(None, map(from_fs_path, paths - {changed.path, *(sheet.path for sheet in sheets.values())}))
        for uri in {changed.uri, *others, *(self._published.keys() - sheets.keys())}:
            view, sheet = self.view(uri), sheets.get(uri)
            is_doubled = not sheet and any(one.path == to_fs_path(uri) for one in sheets.values())
            found = [] if is_doubled else view.diagnostics()
            found += [view.warning(notice, sheet.path) for notice in sheet.notices] if sheet else []
            if found != self._published.get(uri) or sheet:
                self._published[uri] = found
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri, found, sheet.version if sheet else None)
                )
        if (can := self.client_capabilities.workspace) and can.inlay_hint and can.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)

    def _show_progress(self) -> None:
        progress, passes = self.work_done_progress, self.analysis.passes
        for ended in [one for one in self._tokens if one not in passes]:
            progress.end(self._tokens.pop(ended), types.WorkDoneProgressEnd())
        if not ((can := self.client_capabilities.window) and can.work_done_progress):
            return
        for one in (one for one in passes if time.monotonic() > one.start + _LONG):
            if one not in self._tokens:
                self._tokens[one] = token = str(uuid4())
                self.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token))
                title = f"Checking {os.path.basename(one.sheet.path)}"
                progress.begin(token, types.WorkDoneProgressBegin(title, cancellable=True, percentage=0))
            elif progress.tokens[self._tokens[one]].cancelled():
                self.analysis.cancel(one.sheet)
            elif one.shown != one.done:
                one.shown = one.done
                progress.report(self._tokens[one], types.WorkDoneProgressReport(percentage=100 * one.done // one.total))


def serve(options: Options, jobs: int | None) -> None:
    server = Server(options, jobs)
    analysis = server.analysis

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        server.wake()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        path = (document.uri.startswith("file:") and to_fs_path(document.uri)) or os.path.abspath(uuid4().hex)
        suffix = Path(path).suffix.lower()
        suffix = suffix if suffix in DOCUMENT_SUFFIXES else ".tex" if document.language_id in _TEX else ".md"
        with suppress(KeyError):
            analysis.forget(analysis.sheets[document.uri])
        sheet = Sheet(document.uri, path, suffix)
        sheet.change(document.text, document.version)
        analysis.update(sheet)
        server.wake()

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        if (sheet := analysis.sheets.get(params.text_document.uri)) and params.content_changes:
            sheet.change(params.content_changes[-1].text, params.text_document.version)
            analysis.update(sheet)
            server.publish(sheet)
            server.wake()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if sheet := analysis.sheets.get(params.text_document.uri):
            analysis.forget(sheet)
            server.publish(sheet)
            server.wake()

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def saved(params: object) -> None:
        analysis.refresh()
        server.wake()

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        return server.view(params.text_document.uri).hover(params.position)

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    def hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        return server.view(params.text_document.uri).hints(params.range)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        is_open = params.text_document.uri in analysis.sheets
        return [*server.view(params.text_document.uri).actions(params.range)] if is_open else []

    try:
        server.start_io(stdout=open(os.dup(1), "wb"))  # noqa: SIM115 (the server closes it)
    finally:
        analysis.close()
