// A session through the client with which VS Code's own adapters are tested. test_adapter.py runs it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const [python, folder] = process.argv.slice(2);
const [game, score] = [join(folder, "game.8o"), join(folder, "lib", "score.8o")];
const thread = { threadId: 1 };

const adapter = spawn(python, ["-m", "chip8", "dap"], { stdio: ["pipe", "pipe", "inherit"] });
const client = new DebugClient(python, "", "chip8");
client.defaultTimeout = 60_000;
client.connect(adapter.stdout, adapter.stdin);

const stopsAt = (request, reason, path, line) =>
  Promise.all([request, client.assertStoppedLocation(reason, { path, line })]);

await client.hitBreakpoint({ program: game }, { path: score, line: 5 });
await stopsAt(client.stepOutRequest(thread), "step", game, 12);
await stopsAt(client.nextRequest(thread), "step", game, 13);
await stopsAt(client.stepBackRequest(thread), "step", game, 12);
await stopsAt(client.reverseContinueRequest(thread), "breakpoint", score, 5);
await stopsAt(client.restartRequest({}), "breakpoint", score, 5);
const hover = await client.evaluateRequest({ expression: "lives", context: "hover" });
assert.match(hover.body.result, /^3 /);

const [[status]] = await Promise.all([once(adapter, "exit"), client.disconnectRequest()]);
assert.equal(status, 0);
process.exit(); // The client's timeouts would keep Node waiting.
