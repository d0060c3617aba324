"""Drives `chip8 lsp` as an editor does. In a test's text, `‸` marks the cursor."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from itertools import count
from urllib.parse import unquote

import pytest
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

PATIENCE = 60  # Seconds. Only a server that hangs needs them.
VERSIONS = count(1)


class Editor:
    def __init__(self, client, folder):
        self.client = client
        self.folder = folder
        self.texts = {}
        self.cursor = None

    def uri(self, name):
        return name if name.startswith("untitled:") else (self.folder / name).as_uri()

    def name(self, uri):
        return unquote(uri.removeprefix(self.folder.as_uri() + "/"))

    def save(self, name, text, encoding="utf-8"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode(encoding))

    def type(self, text, name="game.8o"):
        """Open the file with this text, or change it to this text. Nothing is saved."""
        uri, version = self.uri(name), next(VERSIONS)
        if "‸" in text:
            lines = re.split("\r\n|\r|\n", text[: text.index("‸")])
            column = len(lines[-1].encode("utf-16-le", "surrogatepass")) // 2
            self.cursor = types.TextDocumentIdentifier(uri), types.Position(len(lines) - 1, column)
            text = text.replace("‸", "")
        if name in self.texts:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version, uri)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, [change])
            )
        else:
            item = types.TextDocumentItem(uri, "octo", version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def close(self, name):
        del self.texts[name]
        document = types.TextDocumentIdentifier(self.uri(name))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    async def ask(self, method, **more):
        """A request about the last cursor."""
        method = f"textDocument/{method}"
        _, _, parameters, _ = types.METHOD_TO_TYPES[method]
        more["text_document"], position = self.cursor
        if "position" in parameters.__annotations__:
            more["position"] = position
        request = self.client.protocol.send_request_async(method, parameters(**more))
        return await asyncio.wait_for(request, PATIENCE)

    async def diagnostics(self):
        """By file. The server works in order, so they are out once a later request is answered."""
        uri = self.uri(next(iter(self.texts)))
        command = types.ExecuteCommandParams("octo.programsOf", [uri])
        await asyncio.wait_for(self.client.workspace_execute_command_async(command), PATIENCE)
        return {self.name(uri): list(each) for uri, each in self.client.diagnostics.items() if each}

    def text(self, name):
        return self.texts.get(name) or (self.folder / name).read_bytes().decode("utf-8-sig")

    def split(self, uri, span):
        """The text before, in and after a range, counted in UTF-16 as the protocol has it."""
        text = self.text(self.name(uri))
        lines = [line.encode("utf-16-le") for line in re.findall("[^\r\n]*(?:\r\n|\r|\n|$)", text)]
        start, end = (
            sum(map(len, lines[: at.line])) + 2 * at.character for at in (span.start, span.end)
        )
        whole = b"".join(lines)
        return [part.decode("utf-16-le") for part in (whole[:start], whole[start:end], whole[end:])]

    def show(self, location):
        """Such as `game.8o:3:draw`."""
        _, marked, _ = self.split(location.uri, location.range)
        return f"{self.name(location.uri)}:{location.range.start.line + 1}:{marked}"

    async def rename(self, new_name):
        """The new text of each file that changes."""
        texts = {}
        for uri, edits in (await self.ask("rename", new_name=new_name)).changes.items():
            text = self.text(self.name(uri))
            for edit in sorted(edits, key=lambda each: each.range.start, reverse=True):
                before, old, _ = self.split(uri, edit.range)
                text = before + edit.new_text + text[len(before + old) :]
            texts[self.name(uri)] = text
        return texts


@asynccontextmanager
async def started(folder, *options, plain=False):
    command = [sys.executable, "-m", "chip8", "lsp", *options]
    client = await ClientServerConfig(command).start()
    capabilities = client_capabilities("visual-studio-code")
    capabilities.workspace.did_change_watched_files = None  # This client cannot register watchers.
    if plain:
        capabilities.text_document.hover = capabilities.text_document.document_symbol = None
    workspace = types.WorkspaceFolder(folder.as_uri(), "games")
    await client.initialize_session(
        types.InitializeParams(capabilities, workspace_folders=[workspace])
    )
    try:
        yield Editor(client, folder)
    finally:
        await asyncio.wait_for(client.shutdown_session(), PATIENCE)
        await client.stop()


@pytest.fixture
def start_editor(tmp_path):
    """For a server of its own, with options."""
    return lambda *options, folder="", **how: started(tmp_path.resolve() / folder, *options, **how)


@pytest.fixture(scope="session")
async def shared_editor(tmp_path_factory):
    async with started(tmp_path_factory.mktemp("C# games é").resolve()) as editor:
        yield editor


@pytest.fixture
async def editor(shared_editor):
    """Each test has a folder in the workspace of one server."""
    editor = Editor(shared_editor.client, shared_editor.folder / str(next(VERSIONS)))
    editor.folder.mkdir()
    yield editor
    for name in list(editor.texts):
        editor.close(name)
    assert editor.client.messages == []  # The server shows one for each exception.
