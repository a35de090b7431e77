// Fills VS Code's commit box, which never shows a hook's draft, from `gitmsg suggest --json`.

const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");

const TIMEOUT_MS = 30_000;

// The subject last put in each commit box. Drafting again replaces it instead of finishing it.
const lastDrafts = new Map();

exports.activate = (context) => {
  const run = (source) => draft(source).catch((error) => void vscode.window.showErrorMessage(explain(error)));
  context.subscriptions.push(vscode.commands.registerCommand("gitmsg.draft", run));
};

// `source` is the source control whose button was pressed, and absent from the command palette.
async function draft(source) {
  const repository = await chooseRepository(source);
  if (!repository) return;
  const { inputBox, rootUri } = repository;
  const [line] = splitMessage(inputBox.value);
  const typed = line === lastDrafts.get(rootUri.fsPath) ? "" : line;
  const { drafts, body } = await vscode.window.withProgress({ location: vscode.ProgressLocation.SourceControl }, () =>
    suggest(rootUri.fsPath, typed),
  );
  const items = drafts.map(({ subject }) => ({ label: asText(subject), subject }));
  const picked = await vscode.window.showQuickPick(items, { placeHolder: "Pick a subject for the staged change" });
  // The user may have gone on typing meanwhile, and their words come first.
  const [lineNow, rest] = splitMessage(inputBox.value);
  if (!picked || lineNow !== line) return;
  inputBox.value = picked.subject + (rest.trim() || !body ? rest : `\n\n${body.trimEnd()}`);
  lastDrafts.set(rootUri.fsPath, picked.subject);
}

async function chooseRepository(source) {
  const { repositories } = vscode.extensions.getExtension("vscode.git").exports.getAPI(1);
  if (repositories.length === 0) throw new Error("gitmsg: open a folder with a git repository first");
  const pressed = repositories.find(({ rootUri }) => rootUri.fsPath === source?.rootUri?.fsPath);
  if (pressed || repositories.length === 1) return pressed ?? repositories[0];
  const items = repositories.map((repository) => ({ label: asText(repository.rootUri.fsPath), repository }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Pick a repository" }))?.repository;
}

async function suggest(cwd, typed) {
  const program = vscode.workspace.getConfiguration("gitmsg").get("path");
  const args = ["suggest", "--json", `--prefix=${typed}`];
  const { stdout } = await promisify(execFile)(program, args, { cwd, timeout: TIMEOUT_MS });
  return JSON.parse(stdout);
}

// The first line, and the rest with its line break.
function splitMessage(message) {
  const end = message.search(/\r?\n|$/);
  return [message.slice(0, end), message.slice(end)];
}

// A list would draw `$(name)` as an icon.
function asText(label) {
  return label.replaceAll("$(", "\\$(");
}

function explain(error) {
  if (error.code === "ENOENT") return `gitmsg: cannot find ${error.path}; install it, or set gitmsg.path to where it is`;
  if (error.killed) return "gitmsg: no answer in time; run `gitmsg doctor` in a terminal";
  return error.stderr?.trim() || error.message;
}
