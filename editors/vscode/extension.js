// Starts `chip8 lsp` and `chip8 dap`, and runs `chip8` on the program that is being edited.

const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const EXPORTS = [
  { label: "Web page", description: ".html", command: "asm" },
  { label: "Octo cartridge", description: ".gif", command: "asm" },
  { label: "Cassette", description: ".wav", command: "asm" },
  { label: "Intel HEX", description: ".hex", command: "asm" },
  { label: "Manual with a listing", description: ".pdf", command: "listing" },
];

/** @type {LanguageClient | undefined} */
let client;
/** Starts and stops wait for each other, so that there is never a second client. */
let lastChange = Promise.resolve();

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("octo.play", () => withProgram((file) => run("play", file))),
    vscode.commands.registerCommand("octo.assemble", () => withProgram((file) => run("asm", file))),
    vscode.commands.registerCommand("octo.export", () => withProgram(exportProgram)),
    vscode.debug.registerDebugConfigurationProvider("chip8", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("chip8", {
      createDebugAdapterDescriptor() {
        const { command, options } = commandLine("dap");
        return new vscode.DebugAdapterExecutable(command, ["dap"], options);
      },
    }),
    // VS Code's own guess at the name under the pointer would end at a hyphen.
    vscode.languages.registerEvaluatableExpressionProvider("octo", {
      provideEvaluatableExpression(document, position) {
        const word = document.getWordRangeAtPosition(position, /[^\s"#]+/);
        return word && new vscode.EvaluatableExpression(word);
      },
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("octo")) await stopServerAnd(startServer);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => stopServerAnd(startServer)),
  );
  await stopServerAnd(startServer);
}

function deactivate() {
  return stopServerAnd(async () => {});
}

/** @param {() => Promise<void>} next */
function stopServerAnd(next) {
  const stop = () => (client?.isRunning() ? client.dispose() : undefined);
  lastChange = lastChange.then(stop).then(next, next);
  return lastChange;
}

/**
 * The program and arguments for one of `chip8`'s commands, by the user's settings.
 * @param {string} name
 */
function commandLine(name) {
  const settings = vscode.workspace.getConfiguration("octo");
  const platform = settings.get("platform", "");
  const defines = settings.get("defines", []).flatMap((define) => ["-D", define]);
  const command = settings.get("command", "chip8");
  const folder = vscode.workspace.isTrusted && vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const isPath = path.basename(command) !== command;
  return {
    command: folder && isPath ? path.resolve(folder, command) : command,
    // Windows looks for a program in its working directory first, so that is not the workspace.
    options: { cwd: __dirname },
    args: [name, ...defines, ...(platform ? ["--platform", platform] : [])],
  };
}

async function startServer() {
  const server = commandLine("lsp");
  client = new LanguageClient("octo", "Octo", server, {
    documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "octo" })),
  });
  try {
    await client.start();
  } catch {
    const line = [server.command, ...server.args].join(" ");
    const message = `Could not start "${line}". Is the setting octo.command the path of chip8?`;
    vscode.window.showErrorMessage(message, "Open Settings").then((choice) => {
      if (choice) vscode.commands.executeCommand("workbench.action.openSettings", "octo.");
    });
  }
}

/**
 * Saves, and acts on the program that includes the current file, or else on the file itself.
 * @param {(file: string) => Promise<void>} action
 */
async function withProgram(action) {
  const document = vscode.window.activeTextEditor?.document;
  const uri = document?.isUntitled ? await vscode.workspace.save(document.uri) : document?.uri;
  if (!uri || !(await vscode.workspace.saveAll())) return;
  await lastChange; // The server starts again when F5 makes the user trust the folder.
  /** @type {string[]} */
  const programs = client?.isRunning()
    ? await vscode.commands.executeCommand("octo.programsOf", uri.toString())
    : [];
  const file =
    programs.length > 1
      ? await vscode.window.showQuickPick(programs, { title: "Which program?" })
      : (programs[0] ?? uri.fsPath);
  if (file) await action(file);
}

/**
 * Completes a launch configuration. Without a launch file, F5 passes an empty one.
 * @param {vscode.WorkspaceFolder | undefined} _folder
 * @param {vscode.DebugConfiguration} given
 */
async function resolveDebugConfiguration(_folder, given) {
  let program = given.program;
  if (!program) {
    await withProgram(async (file) => {
      if (given.noDebug) await run("play", file);
      else program = file;
    });
  }
  if (!program) return undefined; // That ends the launch without a message.
  const args = [...commandLine("dap").args.slice(1), ...(given.args ?? [])];
  const name = given.name ?? path.basename(program);
  return { ...given, type: "chip8", request: "launch", name, program, args };
}

/** @param {string} file */
async function exportProgram(file) {
  const format = await vscode.window.showQuickPick(EXPORTS, { title: "Export as" });
  if (!format) return;
  const { dir, name } = path.parse(file);
  const output = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.file(path.join(dir, name + format.description)),
    filters: { [format.label]: [format.description.slice(1)] },
  });
  if (output) await run(format.command, file, "-o", output.fsPath);
}

/**
 * Runs a command in the terminal panel. No shell reads the names of the files.
 * @param {string} name
 * @param {string} file
 * @param {string[]} options
 */
async function run(name, file, ...options) {
  const { command, args } = commandLine(name);
  const execution = new vscode.ProcessExecution(command, [...args, file, ...options], {
    cwd: path.dirname(file),
  });
  const title = `${name} ${path.basename(file)}`;
  const definition = { type: "chip8", command: name, file }; // Tasks that differ may run at once.
  const task = new vscode.Task(definition, vscode.TaskScope.Workspace, title, "chip8", execution);
  task.presentationOptions = { clear: true, showReuseMessage: false };
  await vscode.tasks.executeTask(task);
}

module.exports = { activate, deactivate };
