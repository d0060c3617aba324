// Runs the TextMate grammar in the engine that VS Code uses.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

/** @param {string} name */
const read = (name) => fs.readFileSync(path.join(__dirname, name), "utf8");
const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
  loadGrammar: async () => JSON.parse(read("octo.tmLanguage.json")),
});

/**
 * Each piece of the text that has a scope, with the innermost one.
 * @param {string} text
 */
async function scopes(text) {
  const grammar = await registry.loadGrammar("source.octo");
  assert.ok(grammar);
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter((token) => token.scopes.length > 1)
      .map((token) => `${line.slice(token.startIndex, token.endIndex)} ${token.scopes.at(-1)}`)
      .map((piece) => piece.replace(/\.octo$/, ""));
  });
}

const CASES = {
  ": draw-ship": [": storage.type", "draw-ship entity.name.function"],
  ": exit": [": storage.type", "exit entity.name.function"],
  ":const 2x+y! -0x1F": [
    ":const storage.type",
    "2x+y! variable.other.constant",
    "-0x1F constant.numeric",
  ],
  "vA <<= x": ["vA variable.language", "<<= keyword.operator"],
  "if x -key then": [
    "if keyword.control",
    "-key keyword.other.instruction",
    "then keyword.control",
  ],
  ":INCLUDE": [":INCLUDE keyword.control.directive"],
  "clear-screen draw-sprite v10 0B1 2x loop: a:=b": [],
  'clear# not "a string': [
    "clear keyword.other.instruction",
    '# not "a string comment.line.number-sign',
  ],
  '"#\\"\\q\nloop" 1.5': [
    '" string.quoted.double',
    "# string.quoted.double",
    '\\" constant.character.escape',
    "\\q invalid.illegal.escape",
    "loop string.quoted.double",
    '" string.quoted.double',
    "1.5 constant.numeric",
  ],
};

for (const [text, expected] of Object.entries(CASES)) {
  test(JSON.stringify(text), async () => assert.deepEqual(await scopes(text), expected));
}

test("every keyword of the assembler and its preprocessor has a scope", async () => {
  const rules = read("../../octo/assembler/grammar.lark").replace(/\/\/.*/g, "");
  const keywords = [...rules.matchAll(/"([^"{}()\s]+)"(?=[\s)?])/g)].map((match) => match[1]);
  const directives = read("../../octo/assembler/preprocess/project.py").match(
    /DIRECTIVES = "(.+)"/,
  );
  assert.ok(keywords.length > 100 && directives?.[1]);
  for (const keyword of [...keywords, ...directives[1].split("|").map((name) => `:${name}`)]) {
    const pieces = await scopes(keyword);
    assert.ok(pieces[0]?.startsWith(`${keyword} `), keyword);
  }
});
