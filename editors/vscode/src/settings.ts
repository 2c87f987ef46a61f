import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

/** `~` is the home. A relative path starts in the workspace, so it counts only once that is trusted. */
export function resolvePath(given: string): string | undefined {
  const expanded = given.replace(/^~(?=$|[\\/])/, () => os.homedir());
  if (path.isAbsolute(expanded)) {
    return expanded;
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  return folder && vscode.workspace.isTrusted ? path.resolve(folder.uri.fsPath, expanded) : undefined;
}

/**
 * The settings for the server, which checks them. VS Code leaves out what an untrusted workspace has set
 * (`restrictedConfigurations`); this also leaves out the user's own paths that lead into such a workspace.
 */
export function serverSettings(): Record<string, unknown> {
  const section = vscode.workspace.getConfiguration().get("limner");
  const settings = JSON.parse(JSON.stringify(section)) as Record<string, unknown>;
  if (!vscode.workspace.isTrusted) {
    for (const key of ["jdk", "models", "model"]) {
      const value = settings[key];
      if (typeof value === "string" && value && !resolvePath(value) && !(key === "model" && isHubName(value))) {
        delete settings[key];
      }
    }
    const writer = settings.writer as { model?: unknown; url?: unknown } | undefined;
    if (typeof writer?.model === "string" && !writer.url && !resolvePath(writer.model) && !isHubName(writer.model)) {
      delete writer.model;
    }
  }
  return settings;
}

function isHubName(name: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(name);
}
