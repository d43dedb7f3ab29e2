"""The server, through a real client."""

import asyncio
import sys

import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

CHAIN = r"""Some 𝒳 words.

\begin{align*}
(a+b)^3 &= (a+b)(a+b)^2 \\
 &= (a+b)(a^2 + 2ab + b^2) \\
 &= a^3 + 3a^2b + 3ab^2 + b^3
\end{align*}
"""
SLIPPED = CHAIN.replace("+ 2ab", "- 2ab")
EVERYWHERE = types.Range(types.Position(0, 0), types.Position(10_000, 0))


@pytest_lsp.fixture(config=ClientServerConfig([sys.executable, "-m", "verify.cli", "lsp"]))
async def client(lsp_client: LanguageClient):
    @lsp_client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)
    def refresh(params):
        return None

    await lsp_client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()


class Editor:
    def __init__(self, client, path, text):
        self.client, self.uri, self.text, self.version = client, path.as_uri(), text, 1
        self.id = types.TextDocumentIdentifier(self.uri)
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(self.uri, "", 1, text)))

    def type(self, text):
        self.text, self.version = text, self.version + 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def marks(self, *lines, uri=None):
        """Wait until just those lines, from 1, are marked."""
        await until(lambda: self.marked(uri) == [*lines])
        return self.client.diagnostics[uri or self.uri]

    def marked(self, uri=None):
        found = self.client.diagnostics.get(uri or self.uri)
        return None if found is None else sorted(one.range.start.line + 1 for one in found if one.code)

    async def hints(self, count):
        async with asyncio.timeout(60):
            ask = types.InlayHintParams(self.id, EVERYWHERE)
            while len(found := await self.client.text_document_inlay_hint_async(ask)) != count:
                await asyncio.sleep(0.02)
        return found

    async def apply(self, title):
        ask = types.CodeActionParams(self.id, EVERYWHERE, types.CodeActionContext([]))
        [action] = [one for one in await self.client.text_document_code_action_async(ask) if title in one.title]
        [edit] = action.edit.changes[self.uri]
        lines = self.text.split("\n")
        line, start, end = lines[edit.range.start.line].encode("utf-16-le"), edit.range.start, edit.range.end
        new = line[: 2 * start.character] + edit.new_text.encode("utf-16-le") + line[2 * end.character :]
        lines[start.line] = new.decode("utf-16-le")
        self.type("\n".join(lines))


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


async def test_a_typed_slip_is_marked_explained_and_mended(client, tmp_path):
    editor = Editor(client, tmp_path / "unsaved.tex", CHAIN)
    assert [hint.label for hint in await editor.hints(3)] == ["✓"] * 3
    editor.type(SLIPPED)
    [mark] = await editor.marks(5)
    assert SLIPPED.split("\n")[4][mark.range.start.character : mark.range.end.character] == "-"
    hover = await client.text_document_hover_async(types.HoverParams(editor.id, types.Position(4, 12)))
    assert all(word in hover.contents.value for word in ("suspect", "a² - 2a b + b²", "at ", "given"))
    await editor.apply("Write `+`")
    assert editor.text == CHAIN
    await editor.hints(3)
    assert editor.marked() == []


async def test_quick_fixes_in_markdown(client, tmp_path):
    text = "# Roots\n\n\n<!-- role: claim -->\n$$\\sqrt{x^2} \\ge x$$\n\n𝒳: $7 \\cdot 8 = 54$\n"
    editor = Editor(client, tmp_path / "notes.md", text)
    await editor.marks(7)
    await editor.apply("Write `56`")
    assert "𝒳: $7 \\cdot 8 = 56$" in editor.text
    await editor.marks()
    editor.type(text)
    await editor.marks(7)
    await editor.apply("Ignore")
    await editor.marks()
    assert editor.text.endswith("54$ <!-- lemmalint: ignore -->\n")
    editor.type("<!-- given: x \\in \\mathbb{R} -->\n\n<!-- role: claim -->\n$$x^3 + x \\ge x^2$$\n")
    await editor.marks(4)
    await editor.apply("Add `given")
    await editor.hints(1)
    assert editor.marked() == []


async def test_half_typed_tex_hides_no_finding(client, tmp_path):
    editor = Editor(client, tmp_path / "draft.tex", "Start.\n" + SLIPPED)
    await editor.marks(6)
    await editor.hints(1)
    editor.type("Start.\n\\begin{verbatim}\n" + SLIPPED)
    await until(lambda: any("never closed" in one.message for one in client.diagnostics[editor.uri]))
    assert editor.marked() == [7]


async def test_a_project_follows_its_unsaved_macros(client, tmp_path):
    root = "\\documentclass{book}\\newcommand{\\two}{2}\n\\begin{document}\n\\input{part}\n\\end{document}\n"
    (tmp_path / "main.tex").write_text(root)
    (part := tmp_path / "part.tex").write_text(CHAIN.replace("2ab", "\\two ab"))
    main = Editor(client, tmp_path / "main.tex", root)
    main.type(root.replace("{2}", "{3}"))
    await main.marks(5, uri=part.as_uri())
    chapter = Editor(client, part, part.read_text())
    await chapter.hints(1)
    main.type(root)
    await chapter.hints(3)
    assert chapter.marked() == []


async def test_long_work_shows_progress_and_can_be_cancelled(client, tmp_path):
    long = "".join(f"\\section{{{k}}}\n" + CHAIN.replace("+b", f"+{k}b") for k in range(4000))
    editor = Editor(client, tmp_path / "long.tex", long)
    await until(lambda: any(client.progress_reports.values()))
    [(token, reports)] = client.progress_reports.items()
    client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    await until(lambda: reports[-1].kind == "end")
    assert len(await client.text_document_inlay_hint_async(types.InlayHintParams(editor.id, EVERYWHERE))) < 3000
    editor.type(long + "\n")
    editor.type(SLIPPED)  # the long pass is stale now
    await editor.marks(5)
    await editor.hints(1)
