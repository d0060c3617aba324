"""The language server. This file connects each message of the protocol to its answer.

session.py    keeps the open texts, runs the work on a thread, and publishes diagnostics
programs.py   finds the programs that include a file, and keeps their analyses
analysis.py   assembles a program, and notes what each name in it means
edited.py     reads a program's files as the editor has them
view.py       converts between the editor's positions and ours
the others    answer one kind of request each
"""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from lsprotocol import types

from octo.server import colors, completion, hover, navigation, rename
from octo.server.edited import DATA
from octo.server.programs import OptionsFor, Programs
from octo.server.session import OutdatedError, Server
from octo.server.view import Lines, RefusedError, View, path_of

Feature = Callable[[View, Any], object]  # From a request's parameters to its answer.

_FEATURES: dict[str, Feature] = {
    types.TEXT_DOCUMENT_DEFINITION: navigation.definitions,
    types.TEXT_DOCUMENT_REFERENCES: navigation.references,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: navigation.outline,
    types.TEXT_DOCUMENT_FOLDING_RANGE: navigation.folds,
    types.TEXT_DOCUMENT_PREPARE_RENAME: rename.prepare,
    types.TEXT_DOCUMENT_RENAME: rename.rename,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: colors.semantic_tokens,
}
_WHILE_TYPING = {
    types.TEXT_DOCUMENT_COMPLETION: completion.complete,
    types.TEXT_DOCUMENT_SIGNATURE_HELP: completion.signature,
}
_OPTIONS = {
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: colors.LEGEND,
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions([":", '"', "/"]),
    types.TEXT_DOCUMENT_SIGNATURE_HELP: types.SignatureHelpOptions([" "]),
}


def serve(version: str, options_for: OptionsFor, quirk_notes: hover.QuirkNotes) -> bool:
    """Serve one editor on standard input and output, until it leaves.

    Returns whether it sent `shutdown` first, which decides the exit status.
    """
    server = Server(version, Programs(options_for))
    features = _FEATURES | {types.TEXT_DOCUMENT_HOVER: partial(hover.hover, quirk_notes)}
    for method, feature in features.items():
        server.feature(method, _OPTIONS.get(method))(partial(_respond, server, feature))
    for method, helper in _WHILE_TYPING.items():
        server.feature(method, _OPTIONS[method])(partial(_while_typing, server, helper))
    server.feature(types.WORKSPACE_SYMBOL)(_workspace_symbols)
    server.command("octo.programsOf")(_programs_of)
    server.feature(types.INITIALIZED)(_watch_files)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_text_changed)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_files_changed)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_files_changed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_files_changed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_files_changed)
    shutdowns: list[None] = []
    server.feature(types.SHUTDOWN)(lambda params: shutdowns.append(None))
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
    try:
        server.start_io()
    finally:
        server.revision += 1  # Python waits for the worker, so its work must stop.
    return bool(shutdowns)


async def _respond(server: Server, feature: Feature, params: Any) -> object:
    return await server.answer(params.text_document.uri, lambda view: feature(view, params))


async def _while_typing(server: Server, helper: Callable[..., object], params: Any) -> object:
    """Answer from the last analysis. A late answer would hide those for the words after it."""
    document = server.workspace.get_text_document(params.text_document.uri)
    path = path_of(document.uri)
    analysis = server.programs.latest.get(path)
    analysis = analysis or await server.answer(document.uri, lambda view: view.program(path))
    lines = Lines(document.source, document.position_codec)
    return helper(analysis, path, lines, params.position)


async def _workspace_symbols(server: Server, params: types.WorkspaceSymbolParams) -> object:
    return await server.answer("", lambda view: navigation.workspace_symbols(view, params.query))


async def _programs_of(server: Server, uri: str) -> list[str]:
    """What to play or assemble when the cursor is in this file."""
    path = path_of(uri)
    return await server.answer(
        uri, lambda view: [str(view.spelling(each.path)) for each in view.programs.including(path)]
    )


def _watch_files(server: Server, _: types.InitializedParams) -> None:
    workspace = server.client_capabilities.workspace
    watching = workspace and workspace.did_change_watched_files
    if watching and watching.dynamic_registration:
        suffixes = ",".join(suffix[1:] for suffix in (".8o", ".json", ".rc", *DATA))
        options = {"watchers": [{"globPattern": "**/*.{" + suffixes + "}"}]}
        wish = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([wish]))


async def _text_changed(server: Server, _: object) -> None:
    await server.check()


async def _files_changed(server: Server, _: object) -> None:
    server.programs.forget()
    await server.check()


def _is_unexpected(record: logging.LogRecord) -> bool:
    """pygls logs a traceback with every answer that is an error."""
    error = record.exc_info[1] if record.exc_info else None
    return error is not None and not isinstance(error, OutdatedError | RefusedError)
