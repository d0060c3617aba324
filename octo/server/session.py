"""The open texts and their diagnostics. One thread does all the work, and drops outdated jobs."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from octo.errors import Diagnostic
from octo.program import KIT
from octo.server.analysis import Place
from octo.server.edited import real_path
from octo.server.programs import Programs
from octo.server.view import View, path_of
from octo.text import printable

Result = TypeVar("Result")

# Work slows the reading of messages, so after an edit it waits for about as long as the next one
# takes to read. Edits that have piled up are then all read before any is analysed.
_PAUSE_PER_CHARACTER = 1e-7  # Seconds: about 2 ms for a usual source, and 30 for a large one.


class OutdatedError(JsonRpcException):
    CODE = types.LSPErrorCodes.ContentModified
    MESSAGE = "the text has changed"


class Server(LanguageServer):
    def __init__(self, version: str, programs: Programs) -> None:
        # pygls would apply partial changes with a form feed or U+2028 as the end of a line.
        super().__init__("chip8", version, types.TextDocumentSyncKind.Full)
        self.programs = programs
        self.revision = 0
        self._quiet_until = 0.0
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._published: set[str] = set()

    def _work(self, job: Callable[[View], Result]) -> asyncio.Future[Result]:
        """Run a job on the texts as they are now. It raises `OutdatedError` if they change."""
        revision, workspace = self.revision, self.workspace
        documents = {path_of(each.uri): each for each in workspace.text_documents.values()}
        unsaved = {path: document.source for path, document in documents.items()}
        uris = {path: document.uri for path, document in documents.items()}
        folders = [each.uri for each in workspace.folders.values()]
        folders = folders or ([workspace.root_uri] if workspace.root_uri else [])
        uris |= {path_of(folder): folder for folder in folders}

        def interrupt() -> None:
            if self.revision != revision:
                raise OutdatedError

        def run() -> Result:
            interrupt()
            time.sleep(max(self._quiet_until - time.monotonic(), 0))
            interrupt()
            programs = self.programs
            programs.unsaved, programs.interrupt = unsaved, interrupt
            programs.folders = [path_of(folder) for folder in folders]
            result = job(View(programs, uris, workspace.position_codec, self.client_capabilities))
            interrupt()
            return result

        return asyncio.wrap_future(self._worker.submit(run))

    async def answer(self, uri: str, job: Callable[[View], Result]) -> Result:
        """Run a job about one text. If another changes, retry: the editor will not ask again."""
        version = self.workspace.get_text_document(uri).version
        while True:
            try:
                return await self._work(job)
            except OutdatedError:
                if self.workspace.get_text_document(uri).version != version:
                    raise

    async def check(self) -> None:
        self.revision += 1
        documents = self.workspace.text_documents
        versions = {document.uri: document.version for document in documents.values()}
        size = max((len(document.source) for document in documents.values()), default=0)
        self._quiet_until = time.monotonic() + size * _PAUSE_PER_CHARACTER
        with suppress(OutdatedError):
            found = await self._work(_diagnostics)
            for uri in [*found, *self._published.difference(found)]:
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri, found.get(uri, []), versions.get(uri))
                )
            self._published = set(found)


_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


def _diagnostics(view: View) -> dict[str, list[types.Diagnostic]]:
    """The errors, warnings and notes by URI. An open file is listed even if it has none."""
    paths = view.programs.unsaved
    found: dict[str, list[types.Diagnostic]] = {view.uri(path): [] for path in paths}
    programs = dict.fromkeys(each for path in paths for each in view.programs.including(path))
    # A part of the kit is no program, even if nothing includes it.
    own = (program for program in programs if program.path.parent != real_path(KIT))
    for diagnostic in (each for program in own for each in program.diagnostics):
        location, message = _location(view, diagnostic), printable(diagnostic.message)
        shown = found.setdefault(location.uri, [])
        if any(each.range == location.range and each.message == message for each in shown):
            continue  # Programs that share a file may share its mistakes.
        notes = [
            types.DiagnosticRelatedInformation(_location(view, note), printable(note.message))
            for note in diagnostic.notes
        ]
        severity = _SEVERITIES[diagnostic.severity]
        shown.append(
            types.Diagnostic(
                location.range, message, severity, source="octo", related_information=notes
            )
        )
    return found


def _location(view: View, diagnostic: Diagnostic) -> types.Location:
    path = real_path(diagnostic.file)
    start = view.lines(path).starts[diagnostic.line - 1] + diagnostic.column - 1
    return view.location(Place(path, start, start + diagnostic.length))
