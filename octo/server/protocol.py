"""Connects each message of the Language Server Protocol to the feature that answers it."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from lsprotocol import types

from octo.assembler.analysis import Analysis
from octo.assembler.includes import BINARIES, PICTURES
from octo.server import colors, completion, hover, navigation, rename
from octo.server.positions import Lines
from octo.server.programs import OptionsFor, Programs
from octo.server.session import OutdatedError, Result, Server, path_of
from octo.server.view import Cursor, View


def serve(version: str, options_for: OptionsFor) -> None:
    """Serve one editor on standard input and output, until it leaves."""
    server = Server(version, Programs(options_for))
    _follow_changes(server)
    _answer_requests(server)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
    try:
        server.start_io()
    finally:
        server.revision += 1  # Python waits for the worker, so its work must stop.


def _is_unexpected(record: logging.LogRecord) -> bool:
    """pygls logs a traceback with every answer that is an error."""
    error = record.exc_info[1] if record.exc_info else None
    return error is not None and not isinstance(error, OutdatedError | rename.RefusedError)


def _follow_changes(server: Server) -> None:
    @server.feature(types.INITIALIZED)
    def watch_files(_: types.InitializedParams) -> None:
        workspace = server.client_capabilities.workspace
        watching = workspace and workspace.did_change_watched_files
        if watching and watching.dynamic_registration:
            suffixes = ".8o", ".json", ".rc", *PICTURES, *BINARIES
            pattern = "**/*.{" + ",".join(suffix[1:] for suffix in suffixes) + "}"
            options = {"watchers": [{"globPattern": pattern}]}
            wish = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([wish]))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    async def text_changed(_: types.DidChangeTextDocumentParams) -> None:
        await server.check()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    async def text_opened(_: types.DidOpenTextDocumentParams) -> None:
        server.programs.forget_folders()
        await server.check()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    async def files_changed(_: Any) -> None:
        server.programs.forget_folders()
        server.programs.forget_analyses()
        await server.check()


def _answer_requests(server: Server) -> None:
    async def at_cursor(params: Any, job: Callable[[View, Cursor], Result]) -> Result:
        uri, position = params.text_document.uri, params.position
        return await server.answer(uri, lambda view, path: job(view, view.cursor(path, position)))

    async def programs_of(uri: str) -> list[Analysis]:
        return await server.answer(uri, lambda view, path: view.programs.including(path))

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def describe(params: types.HoverParams) -> types.Hover | None:
        return await at_cursor(params, hover.hover)

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definitions(params: types.DefinitionParams) -> list[types.Location]:
        return await at_cursor(params, navigation.definitions)

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location]:
        wanted = params.context.include_declaration
        return await at_cursor(params, partial(navigation.references, with_definitions=wanted))

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def prepare_rename(params: types.PrepareRenameParams) -> types.Range:
        return await at_cursor(params, lambda view, at: view.range(rename.renamable(at).place))

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    async def rename_name(params: types.RenameParams) -> types.WorkspaceEdit:
        return await at_cursor(params, partial(rename.rename, new_name=params.new_name))

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([":"]))
    async def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
        """At once, since an answer that comes after its word hides those for the next words."""
        uri = params.text_document.uri
        analysis = server.programs.latest.get(path_of(uri)) or (await programs_of(uri))[0]
        document = server.workspace.get_text_document(uri)
        lines = Lines(document.source, document.position_codec)
        return completion.complete(analysis, path_of(uri), lines, params.position)

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    async def outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        return await server.answer(params.text_document.uri, navigation.outline)

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, colors.LEGEND)
    async def semantic_tokens(params: types.SemanticTokensParams) -> types.SemanticTokens:
        return await server.answer(params.text_document.uri, colors.semantic_tokens)

    @server.command("octo.programsOf")
    async def program_paths(uri: str) -> list[str]:
        """What to play or assemble when the cursor is in this file."""
        return [str(program.path) for program in await programs_of(uri)]
