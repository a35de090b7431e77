// Runs the extension with the real git and the gitmsg on the PATH. Only VS Code is a stand-in.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const { contributes } = require("./package.json");

function repository(t, file = "ledger.py") {
  const fsPath = fs.mkdtempSync(path.join(os.tmpdir(), "a repo "));
  t.after(() => fs.rmSync(fsPath, { recursive: true }));
  execFileSync("git", ["init", "-q"], { cwd: fsPath });
  if (file) fs.writeFileSync(path.join(fsPath, file), file.endsWith(".py") ? "def total(rows):\n    return sum(rows)\n" : "\0");
  execFileSync("git", ["add", "-A"], { cwd: fsPath });
  return { rootUri: { fsPath }, inputBox: { value: "" } };
}

// Loads the extension afresh, and gives its command and the errors that it shows.
function start(repositories, { pick = (items) => items[0], program } = {}) {
  const [commands, errors] = [{}, []];
  const vscode = {
    ProgressLocation: {},
    commands: { registerCommand: (name, run) => (commands[name] = run) },
    extensions: { getExtension: () => ({ exports: { getAPI: () => ({ repositories }) } }) },
    workspace: {
      getConfiguration: (section) => ({
        get: (key) => program ?? contributes.configuration.properties[`${section}.${key}`].default,
      }),
    },
    window: {
      withProgress: (_options, task) => task(),
      showQuickPick: async (items) => pick(items),
      showErrorMessage: (text) => errors.push(text),
    },
  };
  const load = Module._load;
  Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
  delete require.cache[require.resolve("./extension.js")];
  require("./extension.js").activate({ subscriptions: [] });
  Module._load = load;
  return { draft: commands[contributes.commands[0].command], errors };
}

test("an empty box gets the best draft, and drafting again replaces it", async (t) => {
  const repo = repository(t);
  const best = execFileSync("gitmsg", ["suggest", "--json"], { cwd: repo.rootUri.fsPath });
  const subjects = JSON.parse(best).drafts.map(({ subject }) => subject);
  let turn = 0;
  const { draft } = start([repo], { pick: (items) => items[turn++] });
  for (const subject of subjects.slice(0, 2)) {
    await draft();
    assert.equal(repo.inputBox.value, subject);
  }
});

test("the user's first words and body stay, as text", async (t) => {
  const repo = repository(t);
  repo.inputBox.value = "--dry $(pwd) 合計 \r\n\r\nWhy it matters.";
  const { draft, errors } = start([repo]);
  await draft();
  assert.match(repo.inputBox.value, /^--dry \$\(pwd\) 合計.*\r\n\r\nWhy it matters\.$/);
  assert.deepEqual(errors, []);
});

test("cancelling, or typing meanwhile, leaves the box alone", async (t) => {
  const repo = repository(t);
  await start([repo], { pick: () => undefined }).draft();
  assert.equal(repo.inputBox.value, "");
  await start([repo], { pick: (items) => ((repo.inputBox.value = "Mine"), items[0]) }).draft();
  assert.equal(repo.inputBox.value, "Mine");
});

test("of several repositories, the one pressed or picked is described", async (t) => {
  const [first, second] = [repository(t, "one.png"), repository(t, "two.png")];
  const { draft } = start([first, second]);
  await draft({ rootUri: second.rootUri });
  assert.equal(first.inputBox.value, "");
  assert.match(second.inputBox.value, /two/);
  await draft();
  assert.match(first.inputBox.value, /one/);
});

test("a failure names its cause and changes nothing", async (t) => {
  const repo = repository(t, null);
  repo.inputBox.value = "Mine";
  for (const [{ draft, errors }, cause] of [
    [start([repo]), /staged/],
    [start([repo], { program: "no-such-gitmsg" }), /gitmsg\.path/],
    [start([]), /open a folder/],
  ]) {
    await draft();
    assert.match(errors.join(), cause);
    assert.equal(repo.inputBox.value, "Mine");
  }
});
