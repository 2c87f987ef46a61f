// Finding the server, and helping when it is not there.
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { resolvePath } from "./settings";

const [SCRIPTS, NAME] = process.platform === "win32" ? ["Scripts", "limner.exe"] : ["bin", "limner"];
const HOW_TO_INSTALL = "Run “pipx install .” in a checkout of Limner, or run “make” there and locate the checkout.";

export class ServerNotFound extends Error {}

export function findServer(): string {
  const chosen = vscode.workspace.getConfiguration("limner").get<unknown>("server.path");
  if (typeof chosen === "string" && chosen && chosen !== "limner") {
    const place = resolvePath(chosen);
    if (!place) {
      throw new ServerNotFound("limner.server.path is a relative path, which needs a trusted workspace.");
    }
    const found = serverAt(place);
    if (!found) {
      throw new ServerNotFound(`There is no server at limner.server.path. ${HOW_TO_INSTALL}`);
    }
    return found;
  }
  // An editor that the desktop has started often lacks the folder of pipx and uv on its PATH.
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), path.join(os.homedir(), ".local", "bin")];
  const found = folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, NAME))
    .find(isExecutable);
  if (!found) {
    throw new ServerNotFound(`The server is not installed. ${HOW_TO_INSTALL}`);
  }
  return found;
}

export async function offerToLocate(problem: ServerNotFound): Promise<void> {
  const choice = await vscode.window.showErrorMessage(`Limner: ${problem.message}`, "Locate…", "Try again");
  if (choice) {
    await vscode.commands.executeCommand(choice === "Try again" ? "limner.server.restart" : "limner.server.locate");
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
function serverAt(place: string): string | undefined {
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
