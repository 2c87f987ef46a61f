// Finding the server, and helping when it is not there.
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { resolvePath } from "./settings";

const [SCRIPTS, NAME] = process.platform === "win32" ? ["Scripts", "limner.exe"] : ["bin", "limner"];
const OFFER = "Install it now? That downloads under 100 MB of Python packages.";

export class ServerNotFound extends Error {}
class ServerNotInstalled extends ServerNotFound {}

/** `own` is the server that the extension has installed. One that the user has installed comes first. */
export function findServer(own: string | undefined): string {
  const chosen = vscode.workspace.getConfiguration("limner").get<unknown>("server.path");
  if (typeof chosen === "string" && chosen && chosen !== "limner") {
    const place = resolvePath(chosen);
    if (!place) {
      throw new ServerNotFound("limner.server.path is a relative path, which needs a trusted workspace.");
    }
    const found = serverAt(place);
    if (!found) {
      throw new ServerNotFound("There is no server at limner.server.path. Locate one, or clear that setting.");
    }
    return found;
  }
  const found = foldersOfPrograms()
    .map((folder) => path.join(folder, NAME))
    .find(isExecutable);
  const server = found ?? own;
  if (!server) {
    throw new ServerNotInstalled("The server for this version of the extension is not installed.");
  }
  return server;
}

export function foldersOfPrograms(): string[] {
  // An editor that the desktop has started often lacks the folder of pipx and uv on its PATH.
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), path.join(os.homedir(), ".local", "bin")];
  return folders.filter((folder) => path.isAbsolute(folder));
}

export async function offerRemedy(problem: ServerNotFound): Promise<void> {
  const commands = {
    Install: "limner.server.install",
    "Locate…": "limner.server.locate",
    "Try again": "limner.server.restart",
  };
  const choice = await (problem instanceof ServerNotInstalled
    ? vscode.window.showWarningMessage(`Limner: ${problem.message} ${OFFER}`, "Install", "Locate…")
    : vscode.window.showErrorMessage(`Limner: ${problem.message}`, "Locate…", "Try again"));
  if (choice) {
    await vscode.commands.executeCommand(commands[choice]);
  }
}

export async function locateServer(): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: "Limner: Locate server",
    prompt: "The path of a checkout of Limner, or of the limner executable.",
    ignoreFocusOut: true,
    validateInput: (text) => (serverAt(resolvePath(text.trim()) ?? "") ? undefined : "There is no server there."),
  });
  if (typed) {
    const settings = vscode.workspace.getConfiguration("limner");
    await settings.update("server.path", resolvePath(typed.trim()), vscode.ConfigurationTarget.Global);
  }
}

/** `place` is the executable, its folder, a virtual environment, or a checkout that has one. */
export function serverAt(place: string): string | undefined {
  const below = [[], [NAME], [SCRIPTS, NAME], [".venv", SCRIPTS, NAME]];
  return place ? below.map((names) => path.join(place, ...names)).find(isExecutable) : undefined;
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
