// Runs the extension against stand-ins for VS Code and its language client.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const { compileFunction } = require("node:vm");

const WORKSPACE = path.resolve("/workspace");
// The file in the editor, and the program that the language server says includes it.
const INCLUDED = path.join(WORKSPACE, "score.8o");
const MAIN = path.join(WORKSPACE, "game.8o");

/** Activates the extension without waiting. Every client takes a moment to start. */
function activate(/** @type {string} */ command, /** @type {boolean} */ isTrusted) {
  /** @type {LanguageClient[]} */
  const clients = [];
  class LanguageClient {
    running = false;
    /** @param {any[]} options */
    constructor(...options) {
      this.server = options[2];
      clients.push(this);
    }
    isRunning = () => this.running;
    start = async () => {
      await new Promise(setImmediate);
      this.running = true;
    };
    dispose = async () => {
      this.running = false;
    };
  }
  /** @type {Record<string, Function>} */
  const listeners = {};
  /** @type {any} */
  const anything = new Proxy(() => {}, { get: () => anything });
  const workspace = {
    isTrusted,
    workspaceFolders: [{ uri: { fsPath: WORKSPACE } }],
    getConfiguration: () => ({
      get: (/** @type {string} */ name, /** @type {unknown} */ usual) =>
        name === "command" ? command : usual,
    }),
    onDidChangeConfiguration: (/** @type {Function} */ listener) => {
      listeners.settings = listener;
    },
    onDidGrantWorkspaceTrust: (/** @type {Function} */ listener) => {
      listeners.trust = listener;
    },
    saveAll: async () => true,
  };
  /** @type {Record<string | symbol, unknown>} */
  const parts = {
    workspace,
    window: { activeTextEditor: { document: { uri: { fsPath: INCLUDED } } } },
    commands: { registerCommand: anything, executeCommand: async () => [MAIN] },
    debug: {
      registerDebugAdapterDescriptorFactory: anything,
      registerDebugConfigurationProvider(/** @type {string} */ _, /** @type {any} */ provider) {
        listeners.launch = provider.resolveDebugConfiguration;
      },
    },
  };
  const vscode = new Proxy(parts, { get: (_, name) => parts[name] ?? anything });
  /** @type {Record<string, unknown>} */
  const modules = { vscode, "vscode-languageclient/node": { LanguageClient } };
  /** @type {any} */
  const module = {};
  const source = fs.readFileSync(path.join(__dirname, "extension.js"), "utf8");
  const load = (/** @type {string} */ name) => modules[name] ?? require(name);
  compileFunction(source, ["require", "module", "__dirname"])(load, module, __dirname);
  return { clients, listeners, started: module.exports.activate({ subscriptions: [] }) };
}

test("a setting changed during start-up leaves one client", async () => {
  const { clients, listeners, started } = activate("chip8", true);

  await Promise.all([started, listeners.settings({ affectsConfiguration: () => true })]);

  assert.deepEqual(
    clients.map((client) => client.running),
    [false, true],
  );
});

test("F5 waits for a language server that is starting again", async () => {
  const { clients, listeners, started } = activate("chip8", true);
  await started;

  listeners.trust();
  await new Promise(setImmediate);
  assert.ok(!clients.some((client) => client.running));
  const configuration = await listeners.launch(undefined, {});

  assert.equal(configuration.program, MAIN);
});

for (const [command, isTrusted, expected] of /** @type {[string, boolean, string][]} */ ([
  ["chip8", true, "chip8"],
  ["bin/chip8", false, "bin/chip8"],
  ["bin/chip8", true, path.join(WORKSPACE, "bin/chip8")],
])) {
  test(`${command} starts outside a workspace whose trust is ${isTrusted}`, async () => {
    const { clients, started } = activate(command, isTrusted);

    await started;

    assert.equal(clients[0].server.command, expected);
    assert.equal(clients[0].server.options.cwd, __dirname);
  });
}
