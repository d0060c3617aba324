"""Times the language server from an edit to its diagnostics, beside a run of `chip8 asm`.

    python benchmarks/server.py chip8Archive/src

It then types into the largest source faster than that can be checked, asking for colours after
each key as an editor does. If stale work queued up, the wait after the last key would grow with
the number of keys.
"""

import argparse
import asyncio
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path
from statistics import median
from time import perf_counter

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from octo.filetypes import decode_text

CHIP8 = [sys.executable, "-m", "chip8"]
SECONDS_BETWEEN_KEYS = 0.05


class Typist:
    def __init__(self) -> None:
        self.client = LanguageClient("benchmark", "1")
        self._versions = count(1)
        self._checked: asyncio.Queue[int | None] = asyncio.Queue()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def receive(params: types.PublishDiagnosticsParams) -> None:
            self._checked.put_nowait(params.version)

    def edit(self, uri: str, text: str) -> int:
        version = next(self._versions)
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(version, uri),
                [types.TextDocumentContentChangeWholeDocument(text)],
            )
        )
        return version

    async def wait_for(self, version: int) -> None:
        while await self._checked.get() != version:
            pass

    async def milliseconds(self, source: Path, keys: int) -> float:
        """From the last of some keys, which begin a new line with a mistake, to its diagnostics."""
        uri, text = source.resolve().as_uri(), decode_text(source.read_bytes(), source)
        document, version = types.TextDocumentIdentifier(uri), next(self._versions)
        item = types.TextDocumentItem(uri, "octo", version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self.wait_for(version)
        requests = []
        for key in range(1, keys + 1):
            await asyncio.sleep(SECONDS_BETWEEN_KEYS)
            start = perf_counter()
            version = self.edit(uri, f"{text}\nv0 := {'x' * key}")
            colors = types.SemanticTokensParams(document)
            requests.append(
                asyncio.ensure_future(self.client.text_document_semantic_tokens_full_async(colors))
            )
        await self.wait_for(version)
        elapsed = perf_counter() - start
        await asyncio.gather(*requests, return_exceptions=True)
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))
        return elapsed * 1000


def asm_milliseconds(source: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        start = perf_counter()
        command = [*CHIP8, "asm", source, "-o", Path(scratch, "out.ch8")]
        subprocess.run(command, capture_output=True, check=False)
        return (perf_counter() - start) * 1000


async def measure(sources: list[Path]) -> None:
    typist = Typist()
    await typist.client.start_io(*CHIP8, "lsp")
    await typist.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    times = {each: (await typist.milliseconds(each, 1), asm_milliseconds(each)) for each in sources}
    largest = max(sources, key=lambda source: source.stat().st_size)
    slowest = max(times, key=times.__getitem__)
    rows = {
        f"median of {len(times)}": [median(column) for column in zip(*times.values(), strict=True)],
        f"slowest: {slowest.name}": times[slowest],
    }
    for keys in (1, 10, 100):
        waits = [await typist.milliseconds(largest, keys) for _ in range(3)]
        rows[f"largest: {largest.name}, key {keys}"] = [median(waits), times[largest][1]]
    print(f"{'':40}{'server, ms':>12}{'asm, ms':>10}{'ratio':>8}")
    for name, (server, asm) in rows.items():
        print(f"{name:40}{server:12.0f}{asm:10.0f}{server / asm:8.2f}")
    await typist.client.shutdown_async(None)
    typist.client.exit(None)
    await typist.client.stop()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="searched for .8o files at any depth")
    folder = parser.parse_args().folder
    if not (sources := sorted(folder.rglob("*.8o"))):
        sys.exit(f"there is no source under {folder}")
    asyncio.run(measure(sources))


if __name__ == "__main__":
    main()
